//! Text as a person compares it.

use std::borrow::Cow;

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

/// No letter case, one kind of quote and dash, single spaces.
pub(crate) fn plain(text: &str) -> String {
    if text.is_ascii() {
        return tapsight_screen::one_line(&text.to_ascii_lowercase());
    }
    let folded = text.nfkc().flat_map(char::to_lowercase).filter_map(|character| match character {
        '‘' | '’' => Some('\''),
        '“' | '”' => Some('"'),
        '–' | '—' | '−' => Some('-'),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{feff}' => None,
        other => Some(other),
    });
    tapsight_screen::one_line(&folded.collect::<String>())
}

/// The words of a text, in lower case and without punctuation. A number keeps its sign, currency and separators.
pub fn words(text: &str) -> Vec<String> {
    let characters: Vec<char> = plain(text).replace('&', " and ").replace('\'', "").chars().collect();
    let is_currency = |c: &char| "$€£¥₹₽₩¢".contains(*c);
    let kept = characters.iter().enumerate().map(|(at, &character)| {
        let (before, after) = (at.checked_sub(1).map(|at| &characters[at]), characters.get(at + 1));
        let [follows_digit, leads_digit] = [before, after].map(|other| other.is_some_and(char::is_ascii_digit));
        let belongs = match character {
            '.' | ',' | ':' | '/' => follows_digit && leads_digit,
            '-' => (leads_digit || after.is_some_and(is_currency)) && !before.is_some_and(|c| c.is_alphabetic()),
            '+' | '#' => before.is_some_and(|c| c.is_alphabetic() || *c == '+'),
            '%' | '\u{fffd}' => true,
            other => {
                other.is_alphanumeric() || is_currency(&other) || unicode_normalization::char::is_combining_mark(other)
            }
        };
        if belongs { character } else { ' ' }
    });
    kept.collect::<String>().split_whitespace().map(str::to_owned).collect()
}

fn stem(word: &str) -> Cow<'_, str> {
    Stemmer::create(Algorithm::English).stem(word)
}

/// Whether two of [`words`] are one but for an ending, or one is the usual start of the other, as "admin" is.
pub fn same_word(a: &str, b: &str) -> bool {
    if a == b || a.as_bytes().first() != b.as_bytes().first() || has_digit(a) || has_digit(b) {
        return a == b;
    }
    // A shorter remainder may be a word of its own, as in "bookmark".
    let shortens =
        |short: &str, long: &str| short.len() >= 5 && long.starts_with(short) && long.len() - short.len() >= 6;
    let (stem_a, stem_b) = (stem(a), stem(b));
    stem_a == stem_b || shortens(&stem_a, b) || shortens(&stem_b, a)
}

pub(crate) fn has_digit(word: &str) -> bool {
    word.chars().any(|character| character.is_ascii_digit())
}

pub(crate) fn is_filler(word: &str) -> bool {
    ["the", "a", "an", "my", "your", "this", "that", "please"].contains(&word)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn numbers_stay_whole() {
        assert_eq!(
            words("Total: −$1,019.99 (Wi-Fi & C++), don’t…"),
            ["total", "-$1,019.99", "wi", "fi", "and", "c++", "dont"]
        );
    }

    #[test]
    fn an_ending_makes_no_other_word_and_a_shared_start_does() {
        for (a, b, is_same) in [
            ("categories", "category", true),
            ("stopped", "stop", true),
            ("admin", "administrators", true),
            ("notes", "notifications", false),
            ("news", "new", false),
            ("book", "bookmark", false),
        ] {
            assert_eq!(same_word(a, b), is_same, "{a} and {b}");
        }
    }

    proptest! {
        #[test]
        fn case_and_spacing_change_no_word(text in "[a-zé0-9 .,:$&'-]{0,30}") {
            prop_assert_eq!(words(&format!(" {}\n", text.to_uppercase().replace(' ', " \u{a0}"))), words(&text));
        }
    }
}
