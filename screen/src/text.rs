//! Text as it was read.

use serde::{Deserialize, Serialize};

use crate::Rect;

/// One line of text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TextLine {
    /// What it says. U+FFFD stands for a word in a script that was not asked for.
    pub text: String,
    /// The box of its ink.
    #[serde(rename = "box")]
    pub bounds: Rect,
    /// How sure the reading is, from 0 to 1.
    #[serde(serialize_with = "crate::element::rounded")]
    pub confidence: f32,
    /// Whether it lies, dimmed, behind a dialog, sheet or menu. Such a line belongs to no element.
    #[serde(default, rename = "covered", skip_serializing_if = "std::ops::Not::not")]
    pub is_covered: bool,
    /// The box of each word, where the reader knows them. Not in JSON.
    #[serde(skip)]
    pub words: Vec<Rect>,
    /// Only a space parts it from the run before it on its row, as when one word has another colour. Not in JSON.
    #[serde(skip)]
    pub is_continuation: bool,
}

impl TextLine {
    /// A line that was read with this confidence.
    pub fn new(text: impl Into<String>, bounds: Rect, confidence: f32) -> Self {
        Self { text: text.into(), bounds, confidence, is_covered: false, words: Vec::new(), is_continuation: false }
    }

    /// These of its words as a line of their own, if their boxes are known.
    pub fn part(&self, words: std::ops::Range<usize>) -> Option<Self> {
        let boxes = self.words.get(words.clone())?;
        let text = self.text.split(' ').take(words.end).skip(words.start).collect::<Vec<_>>().join(" ");
        let bounds = boxes.iter().copied().reduce(Rect::union)?;
        let is_continuation = self.is_continuation && words.start == 0;
        Some(Self { text, bounds, words: boxes.to_vec(), is_continuation, ..*self })
    }
}

/// `text` with single spaces and no control characters, so that what a device says cannot steer a terminal.
pub fn one_line(text: &str) -> String {
    text.split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}
