//! Maestro's rule for `text` and `id`: a regular expression that matches the whole value, or the value itself.

use std::cell::Cell;

use fancy_regex::Regex;
use tapsight_matching::reads_as;

use super::java;

pub(crate) struct Pattern<'a> {
    source: &'a str,
    /// `None` where it is no valid expression, and so is taken literally.
    regex: Option<Regex>,
    text: String,
    has_given_up: Cell<bool>,
}

impl<'a> Pattern<'a> {
    pub(crate) fn new(source: &'a str) -> Self {
        let translated = java::translate(source);
        // Checked alone too, since "a)(b" would be valid once it is wrapped.
        let regex = Regex::new(&translated).and_then(|_| Regex::new(&format!(r"(?ism)\A(?:{translated})\z"))).ok();
        Self {
            source,
            regex,
            text: java::unescaped(source).unwrap_or_else(|| source.to_owned()),
            has_given_up: false.into(),
        }
    }

    /// A warning if it is no valid expression.
    pub(crate) fn warning(&self) -> Option<String> {
        self.regex.is_none().then(|| format!("\"{}\" is no valid pattern, so it is taken literally; mend it, or put a \\ before each bracket and sign that is meant as text", self.source))
    }

    /// The text that it was probably written from.
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// Fails if a match was too costly to finish, since that is no proof of absence.
    pub(super) fn finish(self) -> Result<(), String> {
        if self.has_given_up.get() {
            Err(format!("the pattern \"{}\" takes too long to match; simplify it", self.source))
        } else {
            Ok(())
        }
    }

    pub(super) fn matches(&self, value: &str) -> bool {
        [value, &value.replace('\n', " ")].into_iter().any(|value| match &self.regex {
            Some(regex) => {
                value == self.source
                    || regex.is_match(value).inspect_err(|_| self.has_given_up.set(true)).unwrap_or(false)
            }
            None => value.to_lowercase() == self.source.to_lowercase(),
        })
    }

    /// As [`Pattern::matches`], for text that was read from pixels, where look-alikes and typography are forgiven.
    pub(super) fn matches_reading(&self, reading: &str) -> bool {
        let swapped = |from: &[char], to: &str| self.matches(&reading.replace(from, to));
        self.matches(reading)
            || reads_as(&self.text, reading)
            || swapped(&['I'], "l")
            || swapped(&['\''], "’")
            || self.matches(&reading.replace("...", "…"))
            || reading
                .match_indices('l')
                .any(|(at, _)| self.matches(&format!("{}I{}", &reading[..at], &reading[at + 1..])))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn the_whole_value_must_match_in_any_case_and_across_lines() {
        for (pattern, value, expected) in [
            ("sign in", "Sign In", true),
            ("Sign", "Sign in", false),
            ("Sign.*", "Sign\nin", true),
            ("a|b", "ab", false),
            ("Price ($5)", "Price ($5)", true),
            ("(open", "(Open", true),
            ("two lines", "two\nlines", true),
            ("(?!no).*", "yes", true),
        ] {
            assert_eq!(Pattern::new(pattern).matches(value), expected, "{pattern} on {value}");
        }
    }

    #[test]
    fn javas_syntax_means_what_it_does_in_java() {
        for (pattern, value, other) in [
            (r"\QError (1):\E.*", "Error (1): all failed", "Error 1: all failed"),
            (r"\p{Alpha}+\h\p{Digit}", "Row 7", "Rowa7"),
            (r"\P{Punct}\p{IsCyrillic}\p{javaLetter}", "aжé", ".жé"),
            (r"\w+", "abc", "é"),
            (r"(?U)\w+", "é", "-"),
            (r"(?iu)a\<\0101\u00e9\uD83D\uDE00", "a<Aé😀", "aAé😀"),
            (r"[\d&&[^5]]++\R[]a]", "12\n]", "15\n]"),
            (r"(?<n>a)\k<n>", "aa", "ab"),
            (r"(?-i)Save", "Save", "save"),
        ] {
            let compiled = Pattern::new(pattern);
            assert!(compiled.warning().is_none() && compiled.matches(value) && !compiled.matches(other), "{pattern}");
        }
        assert!(Pattern::new("(open").warning().is_some());
    }

    #[test]
    fn a_misreading_is_forgiven_and_another_word_is_not() {
        for (pattern, reading, expected) in [
            ("Item 10", "ltem 1O", true),
            ("Inbox.*", "lnbox (3)", true),
            ("Don’t.*", "Don't ask", true),
            ("Loading…", "Loading...", true),
            ("Sign in", "Sign up", false),
            ("Delete", "Delete?", false),
            ("List", "Lists", false),
            ("file", "fill", false),
        ] {
            assert_eq!(Pattern::new(pattern).matches_reading(reading), expected, "{pattern} on {reading}");
        }
    }

    proptest! {
        #[test]
        fn any_quoted_text_matches_itself_and_no_more(text in "[ -DF-~é€]{1,12}") {
            let quoted = format!(r"\Q{text}\E");
            let (pattern, longer) = (Pattern::new(&quoted), format!("{text}x"));
            prop_assert!(pattern.warning().is_none() && pattern.matches(&text) && !pattern.matches(&longer));
        }

        #[test]
        fn any_text_that_is_saved_in_a_flow_matches_itself_and_no_other(text in "[ -~]{1,12}", at in 0..12_usize) {
            let saved: String = serde_json::from_str(&tapsight_agent::FlowWriter::exact_text(&text)).unwrap();
            let mut other = text.clone();
            other.replace_range(at % text.len()..=at % text.len(), "§");
            let pattern = Pattern::new(&saved);
            prop_assert!(pattern.matches(&text) && !pattern.matches(&other) && pattern.text() == text);
        }

        #[test]
        fn another_amount_never_matches(a in 0..3000_u32, b in 0..3000_u32) {
            let [pattern, reading] = [a, b].map(|cents| format!("Total {}.{:02}", cents / 100, cents % 100));
            prop_assert_eq!(Pattern::new(&pattern).matches_reading(&reading), a == b);
        }
    }
}
