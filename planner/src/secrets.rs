//! Values that must not leave the process. Every outlet masks through [`Secrets::find_in`], and nothing masks earlier.

use std::collections::HashSet;
use std::ops::Range;

use tapsight_screen::{Rect, Screen};

const MASK: &str = "••••";
/// A variable is secret if its name holds one of these.
const TELLTALES: [&str; 7] = ["password", "passwd", "passcode", "passphrase", "secret", "token", "credential"];
/// Or if one of these is a whole word of its name.
const TELLTALE_WORDS: [&str; 7] = ["key", "apikey", "pin", "otp", "pass", "pwd", "cvv"];
/// Masking a shorter value would garble every number in the report.
const MIN_CHARS: usize = 3;
/// A reading of a secret may be wrong in one character of this many.
const CHARS_PER_SLIP: usize = 6;
/// A field shows only part of a long value, so any run of this length counts.
const TELLING_RUN: usize = 12;
/// A longer value is found by its runs alone, which costs less.
const MAX_MISREAD_CHARS: usize = 64;

/// Values to mask.
#[derive(Clone, Default)]
pub struct Secrets(Vec<String>);

impl std::fmt::Debug for Secrets {
    fn fmt(&self, to: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        to.write_str("Secrets")
    }
}

/// Each letter and digit of a text with its place, in lower case and with look-alikes as one.
fn letters(text: &str) -> (Vec<char>, Vec<Range<usize>>) {
    let fold = |character: char| match character.to_lowercase().next().unwrap_or(character) {
        'i' | '1' => 'l',
        '0' => 'o',
        other => other,
    };
    let kept = text.char_indices().filter(|(_, character)| character.is_alphanumeric());
    kept.map(|(at, character)| (fold(character), at..at + character.len_utf8())).unzip()
}

/// The runs of `text` that are at most `slips` edits away from `secret`. Of runs that overlap, the nearest is kept.
fn near_copies(secret: &[char], text: &[char], slips: usize) -> Vec<Range<usize>> {
    // For each prefix of the secret: the fewest edits that end here, and where that run starts.
    let mut column: Vec<(usize, usize)> = (0..=secret.len()).map(|edits| (edits, 0)).collect();
    let mut found: Vec<(usize, Range<usize>)> = Vec::new();
    for (end, letter) in (1..).zip(text) {
        let mut diagonal = std::mem::replace(&mut column[0], (0, end));
        for (row, wanted) in (1..).zip(secret) {
            let steps = [(diagonal, wanted != letter), (column[row], true), (column[row - 1], true)];
            let best = steps.into_iter().map(|((edits, start), costs)| (edits + usize::from(costs), start)).min();
            diagonal = std::mem::replace(&mut column[row], best.unwrap_or_default());
        }
        match (column[secret.len()], found.last_mut()) {
            ((edits, _), _) if edits > slips => {}
            ((edits, start), Some(last)) if start < last.1.end && edits <= last.0 => *last = (edits, start..end),
            ((_, start), Some(last)) if start < last.1.end => {}
            ((edits, start), _) => found.push((edits, start..end)),
        }
    }
    found.into_iter().map(|(_, run)| run).collect()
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
        if value.trim().chars().count() >= MIN_CHARS
            && value != "undefined"
            && !self.0.iter().any(|known| known == value)
        {
            self.0.push(value.to_owned());
        }
    }

    /// Adds all of another's values.
    pub fn add_all(&mut self, other: &Self) {
        other.0.iter().for_each(|value| self.add(value));
    }

    /// Where a text shows a secret: as it is, quoted, in another letter case, slightly misread or cut off.
    /// The ranges are of bytes, in order, and do not touch.
    pub fn find_in(&self, text: &str) -> Vec<Range<usize>> {
        let (shown, places) = letters(if self.0.is_empty() { "" } else { text });
        let mut found = Vec::new();
        for secret in &self.0 {
            let (quoted, wanted) = (format!("{secret:?}"), letters(secret).0);
            for copy in [secret, &quoted[1..quoted.len() - 1]] {
                found.extend(text.match_indices(copy).map(|(at, _)| at..at + copy.len()));
            }
            let parts: HashSet<&[char]> = wanted.windows(TELLING_RUN).collect();
            let cut_off = (0..).zip(shown.windows(TELLING_RUN)).filter(|(_, run)| parts.contains(run));
            let mut runs: Vec<_> = cut_off.map(|(at, _)| at..at + TELLING_RUN).collect();
            if (MIN_CHARS..=MAX_MISREAD_CHARS).contains(&wanted.len()) {
                runs.extend(near_copies(&wanted, &shown, wanted.len() / CHARS_PER_SLIP));
            }
            found.extend(runs.into_iter().map(|run| places[run.start].start..places[run.end - 1].end));
        }
        found.sort_by_key(|range| range.start);
        found.dedup_by(|next, last| {
            let touches = next.start <= last.end;
            last.end = if touches { last.end.max(next.end) } else { last.end };
            touches
        });
        found
    }

    /// Replaces each secret in the text with dots.
    pub fn mask(&self, text: &mut String) {
        self.find_in(text).into_iter().rev().for_each(|range| text.replace_range(range, MASK));
    }

    /// The text with each secret replaced by dots.
    pub fn masked(&self, mut text: String) -> String {
        self.mask(&mut text);
        text
    }

    /// Whether a text holds one.
    pub fn shows_in(&self, line: &str) -> bool {
        !self.find_in(line).is_empty()
    }

    /// The parts of a screen's picture that show one.
    pub fn areas_on(&self, screen: &Screen) -> Vec<Rect> {
        let elements = screen.elements.iter().map(|element| (element.text(), element.bounds));
        let covered = screen.texts.iter().filter(|line| line.is_covered).map(|line| (line.text.clone(), line.bounds));
        elements.chain(covered).filter(|(text, _)| self.shows_in(text)).map(|(_, bounds)| bounds.grown(4, 4)).collect()
    }

    /// The screen with dots for each text that shows one.
    pub fn hidden_on(&self, screen: &Screen) -> Screen {
        let mut screen = screen.clone();
        for element in &mut screen.elements {
            // A secret may wrap, so that no one line holds enough of it.
            let shows_one = self.shows_in(&element.text());
            let texts = element.lines.iter_mut().map(|line| &mut line.text).chain([&mut element.label]);
            texts.for_each(|text| if shows_one { *text = MASK.into() } else { self.mask(text) });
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

    fn masked(secret: &str, text: &str) -> String {
        let mut secrets = Secrets::default();
        secrets.consider("adminPassword", secret);
        secrets.consider("KEYBOARD", text);
        secrets.masked(text.to_owned())
    }

    #[test]
    fn a_secret_is_found_in_any_case_and_cut_off_and_other_words_are_left() {
        assert_eq!(masked("Tr0ub4dor&3", "Hello TROUB4DOR 3!"), "Hello ••••!");
        assert_eq!(masked("sk-4f9ab27c81d35e60aa17", "…c81d35e60aa17 is set"), "…•••• is set");
        assert_eq!(masked("4826", "Order 4827 of 482"), "Order 4827 of 482");
    }

    proptest! {
        #[test]
        fn a_secret_is_masked_bare_and_quoted(value in "[A-Z][!-~]{3,12}") {
            prop_assert_eq!(masked(&value, &format!("ŧŧŧ {value} ŋŋŋ {value:?}")), "ŧŧŧ •••• ŋŋŋ \"••••\"");
        }

        #[test]
        fn a_reading_with_one_slip_is_masked(value in "[a-z2-9]{6,20}", at in 0..20_usize, wrong in "[a-z]?", lost in 0..2_usize) {
            let (mut reading, at) = (value.clone(), at % value.len());
            reading.replace_range(at..at + lost, &wrong);
            let left = masked(&value, &reading);
            prop_assert!(left.contains(MASK) && left.replace(MASK, "").len() <= 1, "{left}");
        }
    }
}
