//! Text lines, icons and toggles' marks, from the cores that a map draws through them.

use tapsight_screen::Rect;

use crate::maps::{Map, fine, marks, rounded};

/// A core spreads over cells above the first logit, and counts if one of them is above the second.
const LINE_LOGITS: (f32, f32) = (-0.4, 0.4);
const MARK_LOGITS: (f32, f32) = (0.0, 0.0);
const ICON_LOGITS: (f32, f32) = (-0.8, -0.2);

/// Each core's own box, and the mean of the boxes that its cells vote for.
fn cores(map: &Map, channel: usize, (spread, peak): (f32, f32), least: usize) -> impl Iterator<Item = (Rect, Rect)> {
    let groups = map.groups(move |cell| cell[channel] > spread).into_iter();
    groups.filter(move |group| group.len() >= least && group.iter().any(|&cell| map.at(cell)[channel] > peak)).map(
        |group| {
            let sum = group
                .iter()
                .map(|&cell| map.vote(cell))
                .fold([0.0; 4], |sum, vote| std::array::from_fn(|side| sum[side] + vote[side]));
            (map.bounds(&group), rounded(sum.map(|edge| edge / group.len() as f32)))
        },
    )
}

pub(super) fn lines(map: &Map) -> Vec<Rect> {
    let mut pieces: Vec<Rect> = cores(map, fine::LINE, LINE_LOGITS, 2)
        .map(|(core, vote)| Rect { top: vote.top, bottom: vote.bottom, ..core })
        .collect();
    pieces.sort_by_key(|piece| piece.left);
    let mut lines: Vec<Rect> = Vec::new();
    for piece in pieces {
        // A core may break at a space; columns stand further apart than that.
        let continues = |line: &&mut Rect| {
            let (low, tall) = (line.height().min(piece.height()), line.height().max(piece.height()));
            -line.gap_down(piece) * 10 > low * 7 && tall * 10 < low * 17 && line.gap_across(piece) * 10 < low * 6
        };
        match lines.iter_mut().find(continues) {
            Some(line) => *line = line.union(piece),
            None => lines.push(piece),
        }
    }
    lines
}

pub(super) fn icons(map: &Map) -> Vec<Rect> {
    cores(map, fine::ICON, ICON_LOGITS, 2).map(|(_, vote)| vote).collect()
}

pub(super) fn toggle_marks(map: &Map) -> Vec<Rect> {
    cores(map, marks::MARK, MARK_LOGITS, 1).map(|(_, vote)| vote).collect()
}

/// Drops each box that lies mostly within a larger one.
pub(super) fn without_repeats(mut boxes: Vec<Rect>) -> Vec<Rect> {
    boxes.sort_by_key(|bounds| std::cmp::Reverse(bounds.area()));
    let mut kept: Vec<Rect> = Vec::new();
    for bounds in boxes {
        if !kept.iter().any(|&larger| bounds.share_within(larger) > 0.6) {
            kept.push(bounds);
        }
    }
    kept
}
