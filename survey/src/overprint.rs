//! Two texts that lie on each other at different heights, which are seen as one tall line.

use std::ops::Range;

use tapsight_screen::{Frame, Rect, TextLine};

/// A line that reads better than this is one text.
const SURE_READING: f32 = 0.95;
/// In levels of green.
const INK: u8 = 60;
const NOISE: u8 = 10;
/// Shorter lines have too few letters at their ends to show a band. In heights of the line.
const SHORTEST: i32 = 5;

/// How many pixels of each row differ from the paper.
fn ink_by_row(frame: &Frame, area: Rect, paper: u8) -> Vec<usize> {
    frame
        .rows(area)
        .map(|row| row.iter().skip(1).step_by(3).filter(|level| level.abs_diff(paper) > INK).count())
        .collect()
}

/// The rows that the bodies of the letters fill.
fn band(ink: &[usize]) -> Option<Range<i32>> {
    let most = *ink.iter().max().filter(|most| **most > 0)?;
    let is_full = |count: &usize| count * 5 >= most * 2;
    Some(ink.iter().position(is_full)? as i32..ink.iter().rposition(is_full)? as i32 + 1)
}

/// Whether its two ends stand at different heights on plain paper, and some stretch between them has both.
pub(crate) fn is_overprinted(line: &TextLine, frame: &Frame) -> bool {
    let area = line.bounds.intersection(frame.bounds());
    let (height, fifth) = (area.height(), area.width() / 5);
    if line.confidence > SURE_READING || height < 10 || area.width() < SHORTEST * height {
        return false;
    }
    let above =
        Rect { top: area.top - height / 8, bottom: area.top - height / 8 + 1, ..area }.intersection(frame.bounds());
    let Some(paper) = frame.rows(above).next().and_then(|row| row.get(1).copied()) else { return false };
    let ink = |part: i32| {
        ink_by_row(frame, Rect { left: area.left + part * fifth, right: area.left + (part + 1) * fifth, ..area }, paper)
    };
    let Some((left, right)) = band(&ink(0)).zip(band(&ink(4))) else { return false };
    let (tops, bottoms) = (right.start - left.start, right.end - left.end);
    let spans_both = |part| {
        band(&ink(part)).is_some_and(|both| {
            both.start <= left.start.min(right.start) + height / 10 && both.end >= left.end.max(right.end) - height / 10
        })
    };
    frame.rows(above).flat_map(|row| row.iter().skip(1).step_by(3)).all(|level| level.abs_diff(paper) <= NOISE)
        && tops.signum() == bottoms.signum()
        && tops.abs().min(bottoms.abs()) * 5 >= height
        && (1..4).any(spans_both)
}

#[cfg(test)]
mod tests {
    use image::{Rgb, RgbImage};
    use tapsight_screen::Point;

    use super::*;

    /// Whether texts with these boxes, drawn as upright strokes, are taken to lie on each other.
    fn judged(texts: [Rect; 2]) -> bool {
        let is_ink = |x: u32, y: u32| {
            x.is_multiple_of(3) && texts.iter().any(|text| text.contains(Point::new(x as i32, y as i32)))
        };
        let frame = RgbImage::from_fn(400, 100, |x, y| Rgb([if is_ink(x, y) { 20 } else { 250 }; 3])).into();
        is_overprinted(&TextLine::new("garbled", texts[0].union(texts[1]), 0.6), &frame)
    }

    #[test]
    fn texts_overlap_where_they_share_a_stretch_and_not_where_one_is_raised_smaller_or_after_the_other() {
        let first = Rect::new(20, 30, 240, 50);
        assert!(judged([first, Rect::new(120, 42, 380, 62)]));
        assert!(!judged([first, Rect::new(240, 30, 380, 40)]));
        assert!(!judged([first, Rect::new(240, 40, 380, 50)]));
        assert!(!judged([Rect::new(20, 30, 164, 50), Rect::new(236, 42, 380, 62)]));
    }
}
