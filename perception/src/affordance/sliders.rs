//! Gives each slider its track and its value.

use tapsight_screen::{Rect, Role};

use super::{Judgement, LEAST_CONFIDENCE};
use crate::maps::{Map, Maps, chance, fine};

/// In dp: the shortest track, and the widest break in one, as at a thumb that stands free of it.
const SHORTEST: f32 = 40.0;
const WIDEST_BREAK: f32 = 40.0;

/// The pieces of track in the map, with those of one line joined.
fn tracks(map: &Map, dp: f32) -> Vec<(Rect, Vec<usize>)> {
    let groups = map.groups(|cell| cell[fine::TRACK] > 0.0).into_iter();
    let mut pieces: Vec<_> = groups.map(|cells| (map.bounds(&cells), cells)).collect();
    pieces.sort_by_key(|(bounds, _)| bounds.left);
    let mut tracks: Vec<(Rect, Vec<usize>)> = Vec::new();
    for (piece, cells) in pieces {
        let continues = |track: Rect| track.gap_down(piece) < 0 && (track.gap_across(piece) as f32) < WIDEST_BREAK * dp;
        match tracks.iter_mut().find(|(track, _)| continues(*track)) {
            Some((track, known)) => {
                *track = track.union(piece);
                known.extend(cells);
            }
            None => tracks.push((piece, cells)),
        }
    }
    tracks.retain(|(track, _)| track.width() as f32 > SHORTEST * dp);
    tracks
}

/// Where the thumb best parts the cells that say that they are before it from those that say after. Each is given as its
/// place and that chance.
fn thumb(mut cells: Vec<(f32, f32)>, track: Rect) -> f32 {
    cells.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut lead, mut best) = (0.0, (0.0, track.left as f32));
    for (at, (x, passed)) in cells.iter().enumerate() {
        lead += passed - 0.5;
        let next = cells.get(at + 1).map(|(next, _)| *next);
        if lead > best.0 && next != Some(*x) {
            best = (lead, next.map_or(track.right as f32, |next| (x + next) / 2.0));
        }
    }
    best.1
}

pub(super) fn apply(maps: &Maps, controls: &mut Vec<Judgement>) {
    let map = &maps.fine;
    if !map.has(fine::TRACK) || !controls.iter().any(|control| control.role == Role::Slider) {
        return;
    }
    for (track, cells) in tracks(map, maps.dp()) {
        // A long slider may come in pieces, which its track makes one.
        let is_it = |control: &mut Judgement| {
            control.role == Role::Slider && control.bounds.gap_down(track) < 0 && control.bounds.gap_across(track) < 0
        };
        let pieces = controls.extract_if(.., is_it);
        let Some(mut slider) = pieces.max_by(|a, b| a.confidence().total_cmp(&b.confidence())) else { continue };
        let sides = cells.iter().map(|&cell| (map.centre(cell)[0], chance(map.at(cell)[fine::PASSED]))).collect();
        slider.track = Some((track, (thumb(sides, track) - track.left as f32) / track.width() as f32));
        slider.bounds = slider.bounds.union(track);
        slider.uses.iter_mut().for_each(|each| each.confidence = each.confidence.max(LEAST_CONFIDENCE));
        controls.push(slider);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn a_stray_cell_does_not_move_the_thumb(passed in 0..=100, stray in 0..100) {
            let says = |column: i32, row: i32| (column < passed) != (column == stray && row == 0);
            let cells = (0..300).map(|at| ((at / 3) as f32 + 0.5, if says(at / 3, at % 3) { 0.9 } else { 0.1 })).collect();
            prop_assert_eq!(thumb(cells, Rect::new(0, 0, 100, 3)), passed as f32);
        }
    }
}
