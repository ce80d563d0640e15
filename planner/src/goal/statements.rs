//! Goals that first say how things stand: "I have paid the rent, tick it off", "my run was 48 minutes, correct it".

use super::clauses::Token;

const SUBJECTS: &str = "i im ive we weve were my our the";
/// With one of these the clause asks for something itself.
const WISHING: &str = "want wants need needs would like wish should must be";
const COPULAS: &str = "is are was were am im now has have";
const CORRECTING: &str = "fix correct update change adjust";
const ASIDES: &str = "actually really now today yesterday already just again";
const LINKS: &str = "on at to until by in for of";

fn is_statement(clause: &[Token]) -> bool {
    clause.len() > 1 && clause[0].is(SUBJECTS) && !clause.iter().any(|token| token.is(WISHING))
}

fn without(tokens: &[Token], words: &str) -> Vec<Token> {
    tokens.iter().filter(|token| !token.is(words)).cloned().collect()
}

/// "The rent is 900 now" and "update it" as "set the rent to 900".
fn correction(statement: &[Token], request: &[Token]) -> Option<Vec<Token>> {
    let (verb, object) = request.split_first()?;
    let copula = statement.iter().position(|token| token.is(COPULAS))?;
    let rest = without(&without(&statement[copula + 1..], ASIDES), COPULAS);
    let start = rest.iter().position(Token::is_name).unwrap_or(0);
    let subject = without(&statement[..copula], "i we");
    let setting = [without(&rest[..start], LINKS), without(object, "it that this the my our")].concat();
    let is_whole = !(subject.is_empty() && setting.is_empty()) && start < rest.len();
    (verb.is(CORRECTING) && is_whole && !object.iter().any(|token| token.is("to"))).then(|| {
        // The comma ends the item's name.
        let comma = Some(Token::word(",")).filter(|_| !subject.is_empty() && !setting.is_empty());
        let name = subject.into_iter().chain(comma).chain(setting);
        [Token::word("set")].into_iter().chain(name).chain([Token::word("to")]).chain(rest[start..].to_vec()).collect()
    })
}

/// The thing that a statement is about: what I did something to, or else its subject.
fn topic(statement: &[Token]) -> Vec<Token> {
    let start = statement.iter().position(|token| token.is("the my our") || token.is_name());
    let about = start.map_or(&[][..], |start| &statement[start..]);
    without(about.split(|token| token.is(COPULAS)).next().unwrap_or(about), ASIDES)
}

/// Works each statement into the request that follows it.
pub(super) fn merged(clauses: Vec<Vec<Token>>) -> Vec<Vec<Token>> {
    let mut requests: Vec<Vec<Token>> = Vec::new();
    for mut clause in clauses {
        if let Some(mut statement) = requests.pop_if(|last| is_statement(last) && !is_statement(&clause)) {
            // The capital of a sentence makes no name.
            statement[0].text.make_ascii_lowercase();
            let pronoun = clause.iter().take(3).position(|token| token.is("it them"));
            match (correction(&statement, &clause), pronoun, topic(&statement)) {
                (Some(correction), ..) => clause = correction,
                (None, Some(at), topic) if !topic.is_empty() => _ = clause.splice(at..=at, topic),
                _ => {}
            }
        }
        requests.push(clause);
    }
    requests
}
