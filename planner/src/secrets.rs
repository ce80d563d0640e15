//! Values that must not reach a log or a report.

use tapsight_screen::{Rect, Screen};

const MASK: &str = "••••";
/// A variable is secret if its name holds one of these.
const TELLTALES: [&str; 7] = ["password", "passwd", "passcode", "passphrase", "secret", "token", "credential"];
/// Or if one of these is a whole word of its name.
const TELLTALE_WORDS: [&str; 7] = ["key", "apikey", "pin", "otp", "pass", "pwd", "cvv"];
/// Masking a shorter value would garble every number in the report.
const SHORTEST: usize = 3;

/// Values to mask. The longest comes first, so that one secret within another leaves no remainder.
#[derive(Clone, Default)]
pub struct Secrets(Vec<String>);

impl std::fmt::Debug for Secrets {
    fn fmt(&self, to: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        to.write_str("Secrets")
    }
}

impl Secrets {
    /// Whether a variable or field of this name holds a secret.
    pub fn is_secret_name(name: &str) -> bool {
        let name = name.to_lowercase();
        TELLTALES.iter().any(|word| name.contains(word))
            || name.split(|c: char| !c.is_alphanumeric()).any(|word| TELLTALE_WORDS.contains(&word))
    }

    /// Adds the value if its name says that it is secret.
    pub fn consider(&mut self, name: &str, value: &str) {
        if Self::is_secret_name(name) {
            self.add(value);
        }
    }

    /// Adds a value, unless it is too short to mask.
    pub fn add(&mut self, value: &str) {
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

    /// Replaces each secret in the text with dots.
    pub fn mask(&self, text: &mut String) {
        for secret in &self.0 {
            if text.contains(secret) {
                *text = text.replace(secret, MASK);
            }
        }
    }

    /// The text with each secret replaced by dots.
    pub fn masked(&self, mut text: String) -> String {
        self.mask(&mut text);
        text
    }

    /// Whether a text holds one, letter case aside.
    pub fn shows_in(&self, line: &str) -> bool {
        self.0.iter().any(|secret| line.to_lowercase().contains(&secret.to_lowercase()))
    }

    /// The parts of a screen's picture that show one.
    pub fn areas_on(&self, screen: &Screen) -> Vec<Rect> {
        let showing = screen.elements.iter().filter(|element| self.shows_in(&element.text()));
        showing.map(|element| element.bounds.grown(4, 4)).collect()
    }

    /// The screen with dots for each text that shows one.
    pub fn hidden_on(&self, screen: &Screen) -> Screen {
        let mut screen = screen.clone();
        for element in &mut screen.elements {
            let shows_one = self.shows_in(&element.text());
            let texts = element.lines.iter_mut().map(|line| &mut line.text).chain([&mut element.label]);
            texts.filter(|_| shows_one).for_each(|text| *text = MASK.into());
            element.caption.take_if(|caption| self.shows_in(caption));
        }
        screen.texts.retain(|line| !self.shows_in(&line.text));
        screen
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
