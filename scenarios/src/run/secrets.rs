//! Values that must not reach a log or a report.

const MASK: &str = "••••";
/// A variable is secret if its name holds one of these.
const TELLTALES: [&str; 7] = ["password", "passwd", "passcode", "passphrase", "secret", "token", "credential"];
/// Or if one of these is a whole word of its name.
const TELLTALE_WORDS: [&str; 7] = ["key", "apikey", "pin", "otp", "pass", "pwd", "cvv"];
/// Masking a shorter value would garble every number in the report.
const SHORTEST: usize = 3;

/// The longest first, so that one secret within another leaves no remainder.
#[derive(Default)]
pub(super) struct Secrets(Vec<String>);

impl Secrets {
    pub(super) fn consider(&mut self, name: &str, value: &str) {
        let name = name.to_lowercase();
        if TELLTALES.iter().any(|word| name.contains(word))
            || name.split(['_', '-', '.']).any(|word| TELLTALE_WORDS.contains(&word))
        {
            self.add(value);
        }
    }

    pub(super) fn add(&mut self, value: &str) {
        if value.trim().chars().count() >= SHORTEST
            && value != "undefined"
            && !self.0.iter().any(|known| known == value)
        {
            // Messages quote a text, which escapes its quotes and backslashes; titles fold its spaces.
            let escaped = format!("{value:?}");
            self.0.extend([
                value.to_owned(),
                escaped[1..escaped.len() - 1].to_owned(),
                tapsight_screen::one_line(value),
            ]);
            self.0.retain(|secret| !secret.is_empty());
            self.0.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        }
    }

    pub(super) fn mask(&self, text: &mut String) {
        for secret in &self.0 {
            if text.contains(secret) {
                *text = text.replace(secret, MASK);
            }
        }
    }

    /// Whether a line on the screen shows one, letter case aside.
    pub(super) fn shows_in(&self, line: &str) -> bool {
        self.0.iter().any(|secret| line.to_lowercase().contains(&secret.to_lowercase()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn a_secret_is_masked_bare_and_quoted(value in "[A-Z][!-~]{3,12}") {
            let mut secrets = Secrets::default();
            secrets.consider("adminPassword", &value);
            secrets.consider("KEYBOARD", "typed");
            let mut text = format!("typed {value} and {value:?}");
            secrets.mask(&mut text);
            prop_assert_eq!(text, "typed •••• and \"••••\"");
        }
    }
}
