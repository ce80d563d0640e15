//! All that was seen in one frame.

use serde::{Deserialize, Serialize};

use crate::{Element, Rect, TextLine};

/// The texts and elements of one frame. The keyboard and the system bars are left out, and what lies
/// behind a dialog has no element.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Screen {
    /// The frame's width.
    pub width: u32,
    /// The frame's height.
    pub height: u32,
    /// Every line of text, in reading order, with the covered ones last.
    pub texts: Vec<TextLine>,
    /// Every element, in reading order, with scrolling regions last.
    pub elements: Vec<Element>,
    /// The box of the dialog, sheet, menu or drawer that is open.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub overlay: Option<Rect>,
    /// The box of the on-screen keyboard.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub keyboard: Option<Rect>,
}

impl Screen {
    /// A screen of these elements and their lines.
    pub fn new(width: u32, height: u32, elements: Vec<Element>) -> Self {
        let texts = elements.iter().flat_map(|element| element.lines.clone()).collect();
        Self { width, height, texts, elements, overlay: None, keyboard: None }
    }

    /// The lines that no dialog, sheet or menu covers.
    pub fn live_texts(&self) -> impl Iterator<Item = &TextLine> {
        self.texts.iter().filter(|line| !line.is_covered)
    }

    /// The box of the whole screen.
    pub fn bounds(&self) -> Rect {
        Rect::new(0, 0, self.width as i32, self.height as i32)
    }
}
