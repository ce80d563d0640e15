//! What the speech model is led to expect.

use crate::normalised;
use crate::understanding::{opens_another_command, taps};

/// Whisper's prompt costs time.
const MOST_PROMPT_BYTES: usize = 420;

/// The labels of a screen, to prime the speech model with.
#[derive(Clone, Debug, Default)]
pub struct Hint {
    pub(crate) labels: Vec<String>,
}

impl Hint {
    pub(crate) fn prompt(&self) -> String {
        let mut length = 0;
        let brief = self.labels.iter().filter(|label| label.split(' ').count() < 6).take_while(|label| {
            length += label.len() + 2;
            length < MOST_PROMPT_BYTES
        });
        let brief: Vec<_> = brief.map(String::as_str).collect();
        format!(
            " Buttons: {}. Go back. Scroll down. Show numbers. Tap {}.",
            brief.join(", "),
            brief.first().unwrap_or(&"3")
        )
    }

    /// Whether a transcript may be a tap on a label that was misheard.
    pub(crate) fn leaves_doubt(&self, heard: &str) -> bool {
        let said = normalised(heard);
        let (first, rest) = said.split_once(' ').unwrap_or((&said, ""));
        let is_label =
            |words: &str| self.labels.iter().any(|label| normalised(label).replace(' ', "") == words.replace(' ', ""));
        let is_number = rest.trim_start_matches("number ").starts_with(|c: char| c.is_ascii_digit())
            || first.parse::<u32>().is_ok();
        let is_clear = is_label(&said) || (taps(first) && is_label(rest)) || is_number || said.contains("and then");
        !is_clear && !opens_another_command(first)
    }
}
