//! Which rows of a frame are an earlier frame's, in their old place or scrolled.

use std::collections::HashMap;
use std::ops::Range;

use tapsight_screen::{Frame, Rect};
use twox_hash::XxHash3_64;

/// A scroll bar lies within this share of the width, at the right.
const SCROLL_BAR: i32 = 50;
/// This many rows that occur only once must agree on how far they moved.
const FEWEST_WITNESSES: usize = 16;

/// A hash of each row of pixels.
pub(super) fn row_hashes(frame: &Frame) -> Vec<u64> {
    let whole = frame.bounds();
    frame.rows(Rect { right: whole.right - whole.right / SCROLL_BAR, ..whole }).map(XxHash3_64::oneshot).collect()
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Motion {
    /// The rows that show what lay `shift` rows further down. Empty if nothing scrolled.
    pub scrolled: Range<i32>,
    pub shift: i32,
    /// The rows that show something new, from the top.
    pub changed: Vec<Range<i32>>,
}

fn likeliest_shift(earlier: &[u64], now: &[u64]) -> Option<i32> {
    let mut places: HashMap<u64, Option<i32>> = HashMap::new();
    for (row, hash) in (0..).zip(earlier) {
        places.entry(*hash).and_modify(|place| *place = None).or_insert(Some(row));
    }
    let mut shifts: Vec<i32> = (0..)
        .zip(now)
        .filter_map(|(row, hash)| Some((*places.get(hash)?)? - row))
        .filter(|shift| *shift != 0)
        .collect();
    shifts.sort_unstable();
    let witnesses = shifts.chunk_by(PartialEq::eq).max_by_key(|alike| alike.len())?;
    (witnesses.len() >= FEWEST_WITNESSES).then_some(witnesses[0])
}

impl Motion {
    /// Between the row hashes of two frames of one size.
    pub(super) fn between(earlier: &[u64], now: &[u64]) -> Self {
        let (height, shift) = (now.len() as i32, likeliest_shift(earlier, now).unwrap_or(0));
        let was_at =
            |row: i32, then: i32| usize::try_from(then).ok().and_then(|at| earlier.get(at)) == now.get(row as usize);
        let has_moved = |row: &i32| was_at(*row, row + shift) && !was_at(*row, *row);
        let (scrolled, vacated) = match ((0..height).find(has_moved), (0..height).rfind(has_moved)) {
            (Some(first), Some(last)) if shift > 0 => (first..last + 1, last + 1..last + 1 + shift),
            (Some(first), Some(last)) => (first..last + 1, first + shift..first),
            _ => (0..0, 0..0),
        };
        // A blank row where the list has moved away is new, though it looks the same.
        let is_new =
            |row: &i32| vacated.contains(row) || !was_at(*row, if scrolled.contains(row) { row + shift } else { *row });
        let rows: Vec<i32> = (0..height).filter(is_new).collect();
        let changed = rows.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len() as i32).collect();
        Self { scrolled, shift, changed }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn a_list_between_two_bars_scrolls_and_only_its_end_is_new(bar in 1..60_i32, shift in -200..200_i32) {
            prop_assume!(shift != 0);
            let list = bar..500 - bar;
            let frame = |offset: i32| (0..500).map(|row| if list.contains(&row) { 1000 + row + offset } else { row } as u64).collect::<Vec<_>>();
            let motion = Motion::between(&frame(0), &frame(shift));
            let new = if shift > 0 { list.end - shift..list.end } else { list.start..list.start - shift };
            prop_assert_eq!((motion.shift, motion.changed), (shift, vec![new]));
        }

        #[test]
        fn any_row_not_called_changed_is_where_the_motion_says(earlier in prop::collection::vec(0..300_u64, 120), shift in 0..60_usize, edits in prop::collection::vec(0..120_usize, 0..6)) {
            let mut now = earlier.clone();
            now[10..].rotate_left(shift);
            edits.iter().for_each(|&row| now[row] = 999);
            let motion = Motion::between(&earlier, &now);
            for row in (0..120).filter(|row| !motion.changed.iter().any(|rows| rows.contains(row))) {
                let then = row + if motion.scrolled.contains(&row) { motion.shift } else { 0 };
                prop_assert_eq!(now[row as usize], earlier[then as usize]);
            }
        }
    }
}
