//! What is there, with no meaning attached: text, icons by their shape, template matches and colours.

mod colour;
mod icons;
mod reader;
mod runs;
mod template;
mod text;

use tapsight_models::{ModelError, Weights};
use tapsight_screen::{Frame, Rect, TextLine};

pub(crate) use colour::{Paint, commonest_colour};
pub use template::{Template, TemplateError};

use crate::regions::{Regions, icon_at, line_through};

#[derive(Clone, Debug)]
pub(crate) struct Icon {
    pub bounds: Rect,
    pub name: Option<String>,
}

#[derive(Default)]
pub(crate) struct Content {
    pub lines: Vec<TextLine>,
    pub covered_lines: Vec<TextLine>,
    pub icons: Vec<Icon>,
    pub lines_read: usize,
}

pub(crate) struct ContentReader {
    text: text::TextReader,
    icons: Option<icons::IconNamer>,
}

/// Drops a lone character at either end of a line where an icon was seen, such as a chevron read as ">".
fn without_end_icons(line: TextLine, icons: &[Icon]) -> TextLine {
    let is_icon = |(text, word): (&str, &Rect)| {
        text.chars().count() == 1 && icons.iter().any(|icon| icon.bounds.overlap(*word) > 0.3)
    };
    let marks: Vec<bool> = line.text.split(' ').zip(&line.words).map(is_icon).collect();
    match marks[..] {
        [first, .., last] if first || last => {
            line.part(usize::from(first)..marks.len() - usize::from(last)).unwrap_or(line)
        }
        _ => line,
    }
}

impl ContentReader {
    /// Without weights, Tesseract reads every line and icons stay unnamed.
    pub(crate) fn new(weights: Option<&Weights>, language: Option<&str>) -> Result<Self, ModelError> {
        Ok(Self {
            text: text::TextReader::new(weights, language)?,
            icons: weights.map(icons::IconNamer::load).transpose()?,
        })
    }

    pub(crate) fn can_read(&self, text: &str) -> bool {
        self.text.can_read(text)
    }

    pub(crate) fn read(&mut self, frame: &Frame, regions: &Regions) -> Result<Content, ModelError> {
        let name_icons = || match &mut self.icons {
            Some(namer) => namer.name(frame, &regions.icons),
            None => Ok(regions.icons.iter().map(|&bounds| Icon { bounds, name: None }).collect()),
        };
        let (icons, text) = rayon::join(name_icons, || self.text.read(frame, &regions.lines));
        let (mut icons, (lines, lines_read)) = (icons?, text?);
        let (covered_lines, covered_read) = self.text.read_covered(frame, &regions.covered_lines)?;
        let mut lines: Vec<_> =
            lines.into_iter().flat_map(|line| runs::split(frame, without_end_icons(line, &icons))).collect();
        self.add_lone_numbers(frame, &icons, &mut lines)?;
        self.add_unread_icons(frame, &regions.lines, &lines, &mut icons)?;
        // Where both layers claim one mark, a known shape outranks a stray letter, and a word outranks a shape.
        let is_stray = |line: &TextLine| line.text.chars().count() <= 2;
        lines.retain(|line| {
            !(is_stray(line) && icons.iter().any(|icon| icon.name.is_some() && icon.bounds.overlap(line.bounds) > 0.5))
        });
        lines
            .retain(|line| !(is_stray(line) && regions.marks.iter().any(|mark| line.bounds.share_within(*mark) > 0.6)));
        icons.retain(|icon| {
            !lines.iter().any(|line| icon.bounds.share_within(line.bounds) > 0.6 && icon.name.is_none())
        });
        Ok(Content { lines, covered_lines, icons, lines_read: lines_read + covered_read })
    }

    /// A small icon may look like a short line to the detector, in which nothing is then read.
    fn add_unread_icons(
        &mut self,
        frame: &Frame,
        boxes: &[Rect],
        lines: &[TextLine],
        icons: &mut Vec<Icon>,
    ) -> Result<(), ModelError> {
        let Some(namer) = &mut self.icons else { return Ok(()) };
        let is_unread = |line: &&Rect| {
            line.width() < 4 * line.height() && lines.iter().all(|read| read.bounds.overlap(**line) == 0.0)
        };
        let start = |line: &Rect| icon_at(frame, Rect { right: line.right.min(line.left + line.height()), ..*line });
        let mut bounds: Vec<_> = icons.iter().map(|icon| icon.bounds).collect();
        for square in boxes.iter().filter(is_unread).map(start) {
            if bounds.iter().all(|other| other.overlap(square) == 0.0) {
                bounds.push(square);
            }
        }
        if bounds.len() > icons.len() {
            // The others go along, so that the namer goes on remembering them.
            let added = namer.name(frame, &bounds)?.split_off(icons.len());
            icons.extend(added.into_iter().filter(|icon| icon.name.is_some()));
        }
        Ok(())
    }

    /// A digit on its own, as on a keypad or a counter, looks like an icon to the detector, or half like a line.
    fn add_lone_numbers(&mut self, frame: &Frame, icons: &[Icon], lines: &mut Vec<TextLine>) -> Result<(), ModelError> {
        let is_scrap_of = |line: &TextLine, whole: Rect| {
            line.bounds.share_within(whole) > 0.6 && whole.share_within(line.bounds) < 0.7
        };
        let is_unread = |bounds: Rect, lines: &[TextLine]| {
            lines.iter().all(|line| line.bounds.overlap(bounds) == 0.0 || is_scrap_of(line, bounds))
        };
        let unnamed = icons.iter().filter(|icon| icon.name.is_none() && is_unread(icon.bounds, lines));
        let boxes: Vec<Rect> = unnamed.map(|icon| line_through(frame, icon.bounds)).collect();
        for number in self.text.read_numbers(frame, &boxes)? {
            if is_unread(number.bounds, lines) {
                lines.retain(|line| !is_scrap_of(line, number.bounds));
                lines.push(number);
            }
        }
        Ok(())
    }
}
