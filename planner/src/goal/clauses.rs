//! Parts a sentence into clauses of one verb each. What is quoted stays as it is.

use super::GoalError;
use crate::terms::is_in;

/// After "and" or a comma these begin a new clause, if more follows. "Sound and display" is one name.
const VERBS: &str = "tap click press hit touch hold type enter fill write input select choose pick check uncheck tick untick \
    turn switch enable disable open go navigate scroll swipe set change search expand close add create delete remove save \
    submit send confirm sign log use make rename show see focus";
/// These do so even alone.
const BARE_VERBS: &str = "save submit confirm cancel authenticate login";

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Token {
    pub text: String,
    pub is_quoted: bool,
}

impl Token {
    pub(super) fn is(&self, list: &str) -> bool {
        !self.is_quoted && is_in(list, &self.text.to_lowercase())
    }
}

/// The tokens as a phrase, with the quoted ones in quotes.
pub(super) fn joined(tokens: &[Token]) -> String {
    let shown =
        tokens.iter().map(|token| if token.is_quoted { format!("\"{}\"", token.text) } else { token.text.clone() });
    shown.collect::<Vec<_>>().join(" ").replace(" ,", ",")
}

/// The tokens as a value.
pub(super) fn bare(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.text.as_str()).collect::<Vec<_>>().join(" ").replace(" ,", ",")
}

fn tokens(mut rest: &str) -> Result<Vec<Token>, GoalError> {
    let mut tokens = Vec::new();
    let plain = |text: &str| Token { text: text.to_owned(), is_quoted: false };
    while let Some(first) = rest.trim_start().chars().next() {
        rest = rest.trim_start();
        let closer =
            [('"', '"'), ('“', '”'), ('\'', '\''), ('‘', '’')].into_iter().find(|(opener, _)| *opener == first);
        let inside = &rest[first.len_utf8()..];
        // A mark with a letter after it is an apostrophe.
        let ends = |(at, mark): &(usize, &str)| !inside[at + mark.len()..].starts_with(char::is_alphanumeric);
        match closer.map(|(_, closer)| inside.match_indices(closer).find(ends)) {
            Some(Some((end, mark))) => {
                tokens.push(Token { text: inside[..end].to_owned(), is_quoted: true });
                rest = &inside[end + mark.len()..];
            }
            Some(None) if "\"“".contains(first) => return Err(GoalError::OpenQuote),
            _ => {
                let (word, after) = rest.split_at(rest.find(char::is_whitespace).unwrap_or(rest.len()));
                let stem = word.trim_end_matches([',', ';', '.', '!']);
                tokens.extend(Some(plain(stem)).filter(|_| !stem.is_empty()));
                tokens.extend(word[stem.len()..].chars().last().map(|mark| plain(if mark == ',' { "," } else { "." })));
                rest = after;
            }
        }
    }
    Ok(tokens)
}

pub(super) fn split(sentence: &str) -> Result<Vec<Vec<Token>>, GoalError> {
    let tokens = tokens(sentence)?;
    let mut clauses: Vec<Vec<Token>> = vec![Vec::new()];
    for (at, token) in tokens.iter().enumerate() {
        let opens_clause = match &tokens[at + 1..] {
            [verb, ..] if verb.is(BARE_VERBS) => true,
            [verb, object, ..] => verb.is(VERBS) && !object.is(". , and"),
            _ => false,
        };
        if token.is(". then") || (token.is("and ,") && opens_clause) {
            clauses.push(Vec::new());
        } else if let Some(clause) =
            clauses.last_mut().filter(|clause| !clause.is_empty() || !token.is("please now finally and ,"))
        {
            clause.push(token.clone());
        }
    }
    for clause in &mut clauses {
        while clause.pop_if(|last| last.is("and , please")).is_some() {}
    }
    clauses.retain(|clause| clause.iter().any(|token| token.is_quoted || token.text.contains(char::is_alphanumeric)));
    Ok(clauses)
}
