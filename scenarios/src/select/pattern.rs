//! Maestro's rule for `text` and `id`: a regular expression that matches the whole value, or the value itself.

use fancy_regex::Regex;
use tapsight_matching::reads_as;

pub(super) struct Pattern<'a> {
    source: &'a str,
    /// `None` where it is no valid expression, and so is taken literally.
    regex: Option<Regex>,
}

impl<'a> Pattern<'a> {
    pub(super) fn new(source: &'a str) -> Self {
        // Checked alone too, since "a)(b" would be valid once it is wrapped.
        let regex = Regex::new(source).and_then(|_| Regex::new(&format!(r"(?ism)\A(?:{source})\z"))).ok();
        Self { source, regex }
    }

    pub(super) fn matches(&self, value: &str) -> bool {
        [value, &value.replace('\n', " ")].into_iter().any(|value| match &self.regex {
            Some(regex) => value == self.source || regex.is_match(value).unwrap_or(false),
            None => value.to_lowercase() == self.source.to_lowercase(),
        })
    }

    /// As [`Pattern::matches`], for text that was read from pixels, where look-alikes and typography are forgiven.
    pub(super) fn matches_reading(&self, reading: &str) -> bool {
        let swapped = |from: &[char], to: &str| self.matches(&reading.replace(from, to));
        self.matches(reading)
            || reads_as(self.source, reading)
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
        fn another_amount_never_matches(a in 0..3000_u32, b in 0..3000_u32) {
            let [pattern, reading] = [a, b].map(|cents| format!("Total {}.{:02}", cents / 100, cents % 100));
            prop_assert_eq!(Pattern::new(&pattern).matches_reading(&reading), a == b);
        }
    }
}
