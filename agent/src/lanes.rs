//! Where else on a screen a list may lie, when a stroke through the middle moves nothing.

use tapsight_screen::{Affordance, Direction, Rect, Role};

use crate::Sight;

/// Two colours this close in each channel are the same ground.
const SAME_GROUND: u8 = 6;

/// The areas that may scroll this way, from the top down. A sideways stroke on a list's row may delete it, so only what
/// looks like a strip of cards, chips or tabs is offered.
pub(crate) fn lanes(sight: &Sight, toward: Direction) -> Vec<Rect> {
    let (screen, is_upright) = (&sight.screen, matches!(toward, Direction::Up | Direction::Down));
    let moves = if is_upright { Affordance::Scroll } else { Affordance::Swipe };
    let panes = screen.elements.iter().filter(|element| element.role == Role::Region && element.affords(moves));
    let mut found: Vec<Rect> = panes.map(|pane| pane.bounds).collect();
    if !is_upright {
        let is_in_a_row = |area: &Rect| {
            let mut rows = screen.elements.iter().filter(|element| matches!(element.role, Role::Row | Role::Slider));
            rows.any(|row| row.bounds.width() * 4 > screen.width as i32 * 3 && row.bounds.contains(area.centre()))
        };
        let level_with = |line: Rect| screen.live_texts().filter(move |other| other.bounds.is_level_with(line));
        let strips = screen.live_texts().map(|line| line.bounds).filter(|line| level_with(*line).count() >= 3);
        found.extend(cut_off_bands(sight));
        found.extend(
            strips.map(|line| Rect { left: 0, right: screen.width as i32, ..line }).filter(|strip| !is_in_a_row(strip)),
        );
    }
    let open = screen
        .overlay
        .unwrap_or(Rect { bottom: screen.keyboard.map_or(screen.height as i32, |keys| keys.top), ..screen.bounds() });
    let mut lanes: Vec<Rect> = Vec::new();
    for lane in found.into_iter().map(|lane| lane.intersection(open)).filter(|lane| !lane.is_empty()) {
        if lanes.iter().all(|known| {
            lane.overlap(*known) < 0.5 && (known.height() * 3 > open.height() || !known.contains(lane.centre()))
        }) {
            lanes.push(lane);
        }
    }
    lanes.sort_by_key(|lane| lane.top);
    lanes
}

/// The bands in which something runs into the left or right edge without spanning the screen.
fn cut_off_bands(sight: &Sight) -> Vec<Rect> {
    let whole = sight.frame.bounds();
    let rows: Vec<&[[u8; 3]]> = sight.frame.rows(whole).map(|row| row.as_chunks().0).collect();
    let mut edges: Vec<[u8; 3]> = rows.iter().filter_map(|row| row.first().copied()).collect();
    edges.sort_unstable();
    let ground = edges.chunk_by(|a, b| a == b).max_by_key(|same| same.len()).map_or([0; 3], |same| same[0]);
    let is_ground = |pixel: &[u8; 3]| pixel.iter().zip(ground).all(|(a, b)| a.abs_diff(b) <= SAME_GROUND);
    let has_a_gap = |row: &[[u8; 3]]| row.windows((row.len() / 80).max(1)).any(|run| run.iter().all(is_ground));
    let is_cut = |row: &&[[u8; 3]]| !row.first().into_iter().chain(row.last()).all(is_ground) && has_a_gap(row);
    let marked: Vec<(i32, bool)> = (0..).zip(rows.iter().map(is_cut)).collect();
    let bands = marked.chunk_by(|a, b| a.1 == b.1).filter(|band| band[0].1 && band.len() as i32 > whole.width() / 20);
    bands.map(|band| Rect { top: band[0].0, bottom: band[0].0 + band.len() as i32, ..whole }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use tapsight_screen::{Frame, Point, Screen};

    proptest! {
        #[test]
        fn cards_that_the_edge_cuts_are_a_lane_and_a_bar_is_not(top in 60..300, height in 20..90) {
            let boxes = [Rect::new(0, 0, 200, 40), Rect::new(8, top, 120, top + height), Rect::new(128, top, 240, top + height)];
            let shade = |at: i32| if boxes.iter().any(|each| each.contains(Point::new(at % 200, at / 200))) { 200 } else { 255 };
            let frame = Frame::from_rgb(200, 400, (0..200 * 400).flat_map(|at| [shade(at); 3]).collect()).unwrap();
            let sight = Sight { frame, screen: Screen::new(200, 400, Vec::new()) };
            prop_assert_eq!(lanes(&sight, Direction::Right), [Rect::new(0, top, 200, top + height)]);
        }
    }
}
