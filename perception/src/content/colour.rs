//! The colour of a region.

use tapsight_screen::{Colour, Frame, Rect};

const SAMPLES_A_SIDE: usize = 12;

/// The colour that most of a grid of samples share, give or take compression.
pub(crate) fn commonest_colour(frame: &Frame, area: Rect) -> Colour {
    let step = |side: i32| (side as usize / SAMPLES_A_SIDE).max(1);
    let rows = frame.rows(area).step_by(step(area.height()));
    let mut samples: Vec<[u8; 3]> =
        rows.flat_map(|row| row.as_chunks().0.iter().copied().step_by(step(area.width()))).collect();
    let bucket = |colour: &[u8; 3]| colour.map(|level| level >> 3);
    samples.sort_unstable_by_key(|colour| (bucket(colour), *colour));
    let commonest = samples.chunk_by(|a, b| bucket(a) == bucket(b)).max_by_key(|alike| alike.len());
    Colour(commonest.map_or([0; 3], |alike| alike[alike.len() / 2]))
}
