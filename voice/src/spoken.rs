//! Words as they are said, whoever wrote them down.

use tapsight_matching::words;
use text2num::{Language, replace_numbers_in_text};

/// A longer utterance matches nothing.
pub const MOST_UTTERANCE_CHARACTERS: usize = 1000;
const ALPHABET: &str = "alpha bravo charlie delta echo foxtrot golf hotel india juliet kilo lima mike november oscar papa quebec \
    romeo sierra tango uniform victor whiskey xray yankee zulu";
const LETTER_NAMES: &str =
    "ay bee see dee ee ef gee aitch eye jay kay el em en oh pee cue are es tee you vee doubleyou ex why zed";
const NO_VERBS: &str = "i you we they he she it me us them not a an the this that these those my your our their his her \
    any some all so as what whatever something anything everything nothing people more";
const SIGNS: [(&str, &str); 8] = [
    ("at", "@"),
    ("dot", "."),
    ("period", "."),
    ("space", " "),
    ("dash", "-"),
    ("hyphen", "-"),
    ("underscore", "_"),
    ("slash", "/"),
];

/// Lower case, no punctuation, and numbers as digits.
pub fn normalised(text: &str) -> String {
    let plain = words(&text.replace('%', " percent")).join(" ");
    // An ordinal is a place, as in "the second Delete", and stays a word.
    let is_ordinal = |word: &str| ["first", "second", "third"].contains(&word) || word.ends_with("th");
    let runs = plain.split(' ').collect::<Vec<_>>();
    let counted = runs.chunk_by(|a, b| is_ordinal(a) == is_ordinal(b)).map(|run| match is_ordinal(run[0]) {
        true => run.join(" "),
        false => replace_numbers_in_text(&run.join(" "), &Language::english(), 0.0),
    });
    let mut said: Vec<String> = Vec::new();
    for word in counted.collect::<Vec<_>>().join(" ").split_whitespace() {
        match said.last_mut() {
            Some(sign)
                if ["minus", "negative"].contains(&sign.as_str()) && word.starts_with(|c: char| c.is_ascii_digit()) =>
            {
                *sign = format!("-{word}")
            }
            _ => said.push(if word == "okay" { "ok" } else { word }.to_owned()),
        }
    }
    said.join(" ")
}

/// The goal of "do GOAL", as it was written. A goal opens with a verb, which keeps questions and "do not" out.
pub(crate) fn goal_in(text: &str) -> Option<&str> {
    let (first, rest) = text.trim().split_once(char::is_whitespace)?;
    let is_talk = |word: &String| NO_VERBS.split_whitespace().any(|other| other == word);
    let is_goal = first.trim_end_matches([',', ':', '.']).eq_ignore_ascii_case("do") && !is_talk(words(rest).first()?);
    is_goal.then_some(rest.trim())
}

/// The commands of "A and then B", as they were written. A goal takes all that follows it.
pub fn clauses(text: &str) -> Vec<String> {
    let tokens: Vec<&str> = text.split_whitespace().collect();
    let is = |at: usize, word: &str| {
        tokens.get(at).is_some_and(|token| token.trim_matches([',', '.']).eq_ignore_ascii_case(word))
    };
    let mut clauses = vec![Vec::<&str>::new()];
    for (at, token) in tokens.iter().enumerate() {
        match clauses.last_mut() {
            Some(clause) if goal_in(&clause[..clause.len().min(2)].join(" ")).is_some() => clause.push(*token),
            _ if is(at, "and") && is(at + 1, "then") => {}
            _ if is(at, "then") && at > 0 && is(at - 1, "and") => clauses.push(Vec::new()),
            Some(clause) => clause.push(*token),
            None => {}
        }
    }
    clauses
        .iter()
        .map(|clause| clause.join(" ").trim_end_matches(',').to_owned())
        .filter(|clause| !clause.is_empty())
        .collect()
}

/// A number, also by a word that sounds like one.
pub(crate) fn number(word: &str) -> Option<usize> {
    let alike = [("won", 1), ("to", 2), ("too", 2), ("tree", 3), ("free", 3), ("for", 4), ("fore", 4), ("ate", 8)];
    word.parse().ok().or(alike.iter().find(|(name, _)| *name == word).map(|(_, number)| *number))
}

/// The text of "capital a, bravo, 7, at".
pub(crate) fn spelled(said: &[&str]) -> String {
    let (mut text, mut is_capital) = (String::new(), false);
    for &word in said {
        let place =
            [ALPHABET, LETTER_NAMES].iter().find_map(|names| names.split_whitespace().position(|name| name == word));
        let sign = SIGNS.iter().find(|(name, _)| *name == word).map(|(_, sign)| sign.to_string());
        let letters =
            sign.or(place.map(|place| char::from(b'a' + place as u8).into())).unwrap_or_else(|| word.to_owned());
        match std::mem::replace(&mut is_capital, word == "capital") {
            _ if is_capital => {}
            true => text += &letters.to_uppercase(),
            false => text += &letters,
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn numbers_become_digits_and_letters_a_word() {
        assert_eq!(normalised("Set Channel twenty-one to minus six."), "set channel 21 to -6");
        assert_eq!(normalised("Okay, the second one, 50%"), "ok the second 1 50 percent");
        assert_eq!(spelled(&["capital", "a", "dee", "alpha", "7", "at", "x", "dot"]), "Ada7@x.");
        assert_eq!(clauses("Tap Lists, and then go back. And then"), ["Tap Lists", "go back."]);
        assert_eq!(clauses("Back and then do add milk and then tick it"), ["Back", "do add milk and then tick it"]);
        assert_eq!(
            ["Do, add milk.", "Do you want tea?", "do not disturb"].map(goal_in),
            [Some("add milk."), None, None]
        );
    }

    proptest! {
        #[test]
        fn clauses_lose_nothing_but_their_joints(parts in prop::collection::vec("[e-z]{1,3}( [e-z]{1,3}){0,3}", 0..5)) {
            prop_assert_eq!(clauses(&parts.join(" and then ")), parts);
        }

        #[test]
        fn any_text_is_normalised_to_single_spaces(text in "(\\PC|one |hundred |point |minus |fifth ){0,16}") {
            let said = normalised(&text);
            prop_assert_eq!(said.split_whitespace().collect::<Vec<_>>().join(" "), said);
        }
    }
}
