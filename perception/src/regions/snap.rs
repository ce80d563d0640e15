//! Fits an estimated box to its ink at full resolution. The same line then gives the same crop wherever it has
//! scrolled to, so its reading can be reused.

use std::ops::Range;

use tapsight_screen::{Frame, Rect};

use crate::patch::Patch;

pub(crate) fn line(frame: &Frame, estimate: Rect) -> Rect {
    let height = estimate.height();
    with_dots(frame, fit(frame, estimate, [height * 2, height * 4 / 10], [height * 3 / 10, height / 8]))
}

/// In a word with no tall letter, such as "mini", the dots and accents stand well clear of the rest.
fn with_dots(frame: &Frame, line: Rect) -> Rect {
    let (height, room) = (line.height() as usize, line.height() * 6 / 10);
    let (patch, background) =
        (Patch::of(frame, Rect { top: line.top - room, ..line }), Patch::of(frame, line.grown(2, 2)).background());
    let threshold = (patch.levels.iter().map(|level| level.abs_diff(background)).max().unwrap_or(0) / 3).max(10);
    let inked = |row: &[u8]| row.iter().filter(|level| level.abs_diff(background) > threshold).count();
    let upward: Vec<usize> = patch.rows().take(room as usize).rev().map(inked).collect();
    let gap = upward.iter().take_while(|count| **count == 0).count();
    let dots = upward[gap..].iter().take_while(|count| (1..=patch.width / 4).contains(count)).count();
    // The tails of a line above, or a frame, have no blank row over them.
    let are_dots = dots > 1 && gap * 3 <= height && upward.get(gap + dots) == Some(&0);
    if are_dots { Rect { top: (line.top - (gap + dots) as i32).max(0), ..line } } else { line }
}

pub(crate) fn icon(frame: &Frame, estimate: Rect) -> Rect {
    let side = estimate.width().max(estimate.height());
    fit(frame, estimate, [side * 3 / 10; 2], [side / 8; 2])
}

/// `room` is how far an edge may move out, and `gap` the widest blank that it may cross; each across, then down.
fn fit(frame: &Frame, estimate: Rect, room: [i32; 2], gap: [i32; 2]) -> Rect {
    let (room, gap) = (room.map(|room| room.max(2) as usize), gap.map(|gap| gap.max(1) as usize));
    let area = estimate.grown(room[0] as i32, room[1] as i32);
    let patch = Patch::of(frame, area);
    let (columns, rows) = (room[0]..patch.width - room[0], room[1]..patch.height() - room[1]);
    let background = Patch::of(frame, estimate.grown(room[1] as i32 / 2 + 1, room[1] as i32 / 2 + 1)).background();
    let inside = patch.rows().take(rows.end).skip(rows.start).flat_map(|row| &row[columns.clone()]);
    let threshold = (inside.map(|level| level.abs_diff(background)).max().unwrap_or(0) / 3).max(10);
    let is_ink = |level: &u8| level.abs_diff(background) > threshold;

    let inked_rows: Vec<bool> = patch.rows().map(|row| row[columns.clone()].iter().any(is_ink)).collect();
    let rows = extent(&inked_rows, rows, gap[1]);
    let mut inked_columns = vec![false; patch.width];
    for row in patch.rows().take(rows.end).skip(rows.start) {
        inked_columns.iter_mut().zip(row).for_each(|(inked, level)| *inked |= is_ink(level));
    }
    // A border or a caret runs past the line both above and below.
    let beyond = [rows.start.saturating_sub(2), (rows.end + 1).min(patch.height() - 1)]
        .map(|row| &patch.levels[row * patch.width..]);
    for (column, inked) in inked_columns.iter_mut().enumerate().filter(|(column, _)| !columns.contains(column)) {
        *inked &= !beyond.iter().all(|row| is_ink(&row[column]));
    }
    let columns = extent(&inked_columns, columns, gap[0]);
    let fitted = Rect::new(
        area.left + columns.start as i32,
        area.top + rows.start as i32,
        area.left + columns.end as i32,
        area.top + rows.end as i32,
    );
    Some(fitted.intersection(frame.bounds())).filter(|fitted| !fitted.is_empty()).unwrap_or(estimate)
}

/// Where the ink that `estimate` holds ends. An end that runs out of room, as on a photograph, stays as estimated.
fn extent(inked: &[bool], estimate: Range<usize>, gap: usize) -> Range<usize> {
    let Some(first) = estimate.clone().find(|&at| inked[at]) else { return estimate };
    let last = estimate.clone().rfind(|&at| inked[at]).unwrap_or(first);
    let (mut start, mut end) = (first, last);
    while let Some(next) = (start.saturating_sub(gap + 1)..start).find(|&at| inked[at]) {
        start = next;
    }
    while let Some(next) = (end + 1..inked.len().min(end + gap + 2)).rfind(|&at| inked[at]) {
        end = next;
    }
    (if start == 0 { first } else { start })..(if end == inked.len() - 1 { last } else { end }) + 1
}

#[cfg(test)]
mod tests {
    use super::*;
    use image::{Rgb, RgbImage};
    use proptest::prelude::*;
    use tapsight_screen::Point;

    #[test]
    fn a_dot_belongs_to_its_word_and_a_frame_does_not() {
        let body = Rect::new(40, 50, 156, 90);
        for (above, top) in [(Rect::new(70, 34, 78, 42), 34), (Rect::new(0, 38, 200, 42), 50)] {
            let is_ink = |at: Point| above.contains(at) || (body.contains(at) && at.x % 8 < 4);
            let frame = RgbImage::from_fn(200, 130, |x, y| {
                Rgb([if is_ink(Point::new(x as i32, y as i32)) { 20 } else { 230 }; 3])
            });
            assert_eq!(line(&frame.into(), body), Rect { top, ..body });
        }
    }

    proptest! {
        #[test]
        fn any_near_estimate_snaps_to_the_ink(errors in [-4..=4, -3..=3, -4..=4, -3..=3], dark in any::<bool>()) {
            let ink = Rect::new(40, 30, 156, 54);
            let is_stroke = |x: i32, y: i32| ink.contains(Point::new(x, y)) && x % 8 < 4;
            let frame = RgbImage::from_fn(200, 90, |x, y| Rgb([if is_stroke(x as i32, y as i32) == dark { 20 } else { 230 }; 3])).into();
            let estimate = Rect::new(ink.left + errors[0], ink.top + errors[1], ink.right + errors[2], ink.bottom + errors[3]);
            prop_assert_eq!(line(&frame, estimate), ink);
        }
    }
}
