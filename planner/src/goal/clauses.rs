//! Parts a sentence into clauses of one verb each. What is quoted stays as it is.

use super::GoalError;
use crate::terms::is_in;

/// After "and" or a comma these begin a new clause, if more follows. "Sound and display" is one name.
const VERBS: &str = "tap click press hit touch hold type enter fill write input select choose pick check uncheck tick untick \
    turn switch enable disable open go navigate scroll swipe set change search expand close add create delete remove save \
    submit send confirm sign log use make rename show see focus mark find view list read play call share move edit sort \
    filter start stop complete finish archive push reply forward wait deny allow get take put bring restore \
    pin update correct fix";
/// These do so even alone.
const BARE_VERBS: &str = "save submit confirm cancel authenticate login";

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Token {
    pub text: String,
    pub is_quoted: bool,
}

impl Token {
    pub(super) fn word(text: &str) -> Self {
        Self { text: text.to_owned(), is_quoted: false }
    }

    /// A plain number, perhaps with a currency's sign.
    pub(super) fn is_number(&self) -> bool {
        !self.is_quoted
            && self.text.trim_start_matches(['$', '€', '£']).replace(',', "").parse::<f64>().is_ok_and(f64::is_finite)
    }

    pub(super) fn is(&self, list: &str) -> bool {
        !self.is_quoted && is_in(list, &self.text.to_lowercase().replace(['\'', '’'], ""))
    }

    /// Quoted, capitalised, or with a digit or an @ in it: something of the user's, and no word of the language.
    pub(super) fn is_name(&self) -> bool {
        let is_capitalised = self.text.starts_with(char::is_uppercase) && !self.is("i im id ive");
        self.is_quoted || is_capitalised || self.text.contains(|c: char| c.is_ascii_digit() || c == '@')
    }
}

/// The first of these comma-parted phrases that the tokens open with, and the tokens after it.
pub(super) fn strip<'a, 'b>(tokens: &'a [Token], phrases: &'b str) -> Option<(&'b str, &'a [Token])> {
    phrases.split(',').find_map(|phrase| {
        let (opening, rest) = tokens.split_at_checked(phrase.split(' ').count())?;
        opening.iter().zip(phrase.split(' ')).all(|(token, word)| token.is(word)).then_some((phrase, rest))
    })
}

/// The tokens before and after the last of these words, if there are some on both sides.
pub(super) fn split_at<'a>(tokens: &'a [Token], words: &str) -> Option<(&'a [Token], &'a [Token])> {
    let at = tokens.iter().rposition(|token| token.is(words)).filter(|&at| at > 0 && at + 1 < tokens.len())?;
    Some((&tokens[..at], &tokens[at + 1..]))
}

/// The tokens as a phrase, with the quoted ones in quotes.
pub(super) fn joined(tokens: &[Token]) -> String {
    let shown =
        tokens.iter().map(|token| if token.is_quoted { format!("\"{}\"", token.text) } else { token.text.clone() });
    shown.collect::<Vec<_>>().join(" ").replace(" ,", ",").replace(" :", ":")
}

/// The tokens as a value.
pub(super) fn bare(tokens: &[Token]) -> String {
    let spaced =
        |(at, token): (usize, &Token)| [if at == 0 || token.is(", :") { "" } else { " " }, &token.text].concat();
    tokens.iter().enumerate().map(spaced).collect()
}

pub(super) fn tokens(mut rest: &str) -> Result<Vec<Token>, GoalError> {
    let mut tokens = Vec::new();
    let plain = Token::word;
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
                // People leave the space out after a comma, and before a quotation.
                let is_a_break = |(at, c): &(usize, char)| {
                    let after = &rest[at + c.len_utf8()..];
                    c.is_whitespace()
                        || (rest[..*at].ends_with(',') && c.is_alphabetic())
                        || (rest[..*at].ends_with([':', ',']) && "\"'“".contains(*c) && !after.is_empty())
                };
                let (word, after) =
                    rest.split_at(rest.char_indices().find(is_a_break).map_or(rest.len(), |(at, _)| at));
                let stem = word.trim_end_matches([',', ';', '.', '!', '?', ':']);
                tokens.extend(Some(plain(stem)).filter(|_| !stem.is_empty()));
                tokens.extend(word[stem.len()..].chars().last().map(|mark| {
                    plain(match mark {
                        ',' => ",",
                        ':' => ":",
                        _ => ".",
                    })
                }));
                rest = after;
            }
        }
    }
    Ok(tokens)
}

pub(super) fn split(tokens: &[Token]) -> Vec<Vec<Token>> {
    let mut clauses: Vec<Vec<Token>> = vec![Vec::new()];
    for (at, token) in tokens.iter().enumerate() {
        let rest = &tokens[at + 1..];
        let opens_clause = match strip(rest, "please,can you,could you").map_or(rest, |(_, rest)| rest) {
            [verb, ..] if verb.is(BARE_VERBS) => true,
            [verb, object, ..] => verb.is(VERBS) && !object.is(". , and"),
            _ => false,
        };
        // "Find and click it" is one deed.
        let is_half_a_verb =
            matches!(clauses.last().map(Vec::as_slice), Some([verb]) if verb.is("find press tap touch"));
        if token.is(". then") || (token.is("and ,") && opens_clause && !is_half_a_verb) {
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
    clauses
}
