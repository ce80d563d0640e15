//! A frame's maps from those of the frame before, with the networks run only on the bands that changed.

use std::ops::Range;

use tapsight_models::ModelError;
use tapsight_screen::{Frame, Point, Rect};

use super::motion::{Motion, row_hashes};
use super::network::{COARSE_CELL, PHONE_WIDTH, STEP, input_for};
use super::{Map, MapNetwork, Maps, Zone, fine, marks, zone_chance};

/// In the pixels of the networks' input: what a band has above and below the rows that are taken from it, and the
/// lowest band that the detector learned on.
const CONTEXT: i32 = 24;
const LOWEST_BAND: i32 = 160;
/// A taller change that no scroll explains may be a menu, a sheet or a keyboard, which only a whole look can tell.
const TALLEST_CHANGE: i32 = 96;
/// Bands that add up to more of the frame than this save too little.
const MOST_IN_BANDS: f32 = 0.65;
/// Each scroll moves the maps by whole cells, and the rounding adds up.
const MOST_SCROLLS: usize = 8;
/// A line or mark that has less than this share of its height left in view is taken out of the maps.
const STILL_IN_VIEW: f32 = 0.7;
const NOTHING: f32 = -10.0;

/// What is kept of a frame, to see the next one by.
pub(crate) struct Earlier {
    rows: Vec<u64>,
    width: u32,
    maps: Maps,
    controls: Vec<Rect>,
    scrolls: usize,
}

impl Earlier {
    /// `None` unless the maps are the usual ones of an upright phone, the only kind whose bands the detector knows.
    pub(crate) fn of(frame: &Frame, maps: Maps, controls: Vec<Rect>) -> Option<Self> {
        let is_phone =
            input_for(frame).width() == PHONE_WIDTH && maps.coarse.columns as i32 * COARSE_CELL == PHONE_WIDTH;
        is_phone.then(|| Self { rows: row_hashes(frame), width: frame.width(), maps, controls, scrolls: 0 })
    }

    /// For maps that [`Earlier::update`] gave.
    pub(crate) fn followed_by(self, maps: Maps, controls: Vec<Rect>) -> Self {
        Self { maps, controls, ..self }
    }

    /// The frame's maps, unless it needs a whole look.
    pub(crate) fn update(&mut self, network: &mut MapNetwork, frame: &Frame) -> Result<Option<Maps>, ModelError> {
        if !network.knows_bands() || (frame.width(), frame.height() as usize) != (self.width, self.rows.len()) {
            return Ok(None);
        }
        let (rows, input) = (row_hashes(frame), input_for(frame));
        let motion = Motion::between(&std::mem::replace(&mut self.rows, rows), &self.rows);
        self.scrolls += usize::from(!motion.scrolled.is_empty());
        let Some(stale) = self.stale_rows(&motion, input).filter(|_| self.scrolls <= MOST_SCROLLS) else {
            return Ok(None);
        };
        let mut maps = self.maps.clone();
        for (map, (from, inks)) in maps.each().into_iter().zip([
            (&self.maps.coarse, &[][..]),
            (&self.maps.fine, &[fine::LINE, fine::ICON]),
            (&self.maps.marks, &[marks::MARK]),
        ]) {
            scroll(map, from, &motion, inks);
        }
        for rows in stale {
            let (kept, band) = (Rect { top: rows.start, bottom: rows.end, ..input }, band_around(&rows, input));
            let part = network.run_on(frame, input, band)?;
            if shows_an_overlay(&part.coarse) {
                return Ok(None);
            }
            maps.paste(part, band, kept);
        }
        maps.take_areas_from(&self.maps.coarse);
        Ok(Some(maps))
    }

    /// The rows of the input to look at again: those that changed, with every control that they touch.
    fn stale_rows(&self, motion: &Motion, input: Rect) -> Option<Vec<Range<i32>>> {
        let (map, shrink) = (&self.maps.coarse, self.rows.len() as f32 / input.height() as f32);
        let in_input =
            |rows: &Range<i32>| (rows.start as f32 / shrink) as i32..(rows.end as f32 / shrink).ceil() as i32;
        let mut changed = joined(motion.changed.iter().cloned(), (STEP as f32 * shrink) as i32);
        let tallest = TALLEST_CHANGE + (motion.shift.abs() as f32 / shrink) as i32;
        if changed.iter().map(|rows| in_input(rows).len() as i32).sum::<i32>() > tallest {
            return None;
        }
        // Nothing in a clock or a keyboard's suggestions is offered.
        let is_the_systems = |row: i32| {
            let cell = map.at(map.cell_at(Point::new(self.width as i32 / 2, row)));
            zone_chance(cell, Zone::SystemBar) + zone_chance(cell, Zone::Keyboard) > 0.5
        };
        changed.retain(|rows| !(is_the_systems(rows.start) && is_the_systems(rows.end - 1)));
        let moved = |control: &Rect| {
            let top = control.top - motion.shift;
            let has_scrolled = top < motion.scrolled.end && top + control.height() > motion.scrolled.start;
            if has_scrolled { top..top + control.height() } else { control.top..control.bottom }
        };
        let controls = self.controls.iter().map(moved);
        let touched = controls.filter(|rows| changed.iter().any(|new| rows.start <= new.end && new.start <= rows.end));
        let in_cells = changed.iter().cloned().chain(touched).map(|rows| {
            let rows = in_input(&rows);
            let [top, bottom] = [rows.start / COARSE_CELL - 1, rows.end / COARSE_CELL + 2];
            (top * COARSE_CELL).max(0)..(bottom * COARSE_CELL).min(input.bottom)
        });
        let stale = joined(in_cells, 4 * CONTEXT);
        let cost: i32 = stale.iter().map(|rows| band_around(rows, input).height()).sum();
        (cost as f32 <= MOST_IN_BANDS * input.height() as f32).then_some(stale)
    }
}

/// In order, with those that are at most `gap` apart made one.
fn joined(spans: impl Iterator<Item = Range<i32>>, gap: i32) -> Vec<Range<i32>> {
    let mut spans: Vec<_> = spans.collect();
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, last| {
        let is_near = next.start - last.end <= gap;
        last.end = if is_near { last.end.max(next.end) } else { last.end };
        is_near
    });
    spans
}

/// An input that holds the rows with their context, and starts at a coarse cell's edge.
fn band_around(rows: &Range<i32>, input: Rect) -> Rect {
    let wanted = (rows.end + CONTEXT).min(input.bottom) - (rows.start - CONTEXT).max(0);
    let height = ((wanted + STEP - 1) / STEP * STEP).max(LOWEST_BAND).min(input.height());
    let top = ((rows.start + rows.end - height) / 2 / COARSE_CELL * COARSE_CELL).clamp(0, input.bottom - height);
    Rect { top, bottom: top + height, ..input }
}

fn shows_an_overlay(map: &Map) -> bool {
    (0..map.len()).filter(|&cell| zone_chance(map.at(cell), Zone::Overlay) > 0.5).count() > map.columns
}

/// Fills the scrolled rows of `map` from `earlier`. `inks` are the channels of things that cannot be seen in part.
fn scroll(map: &mut Map, earlier: &Map, motion: &Motion, inks: &[usize]) {
    let (shift, view) = (motion.shift as f32, [motion.scrolled.start as f32, motion.scrolled.end as f32]);
    for row in 0..map.rows {
        let middle = map.centre(row * map.columns)[1];
        if !motion.scrolled.contains(&(middle as i32)) {
            continue;
        }
        let source = earlier.cell_at(Point::new(0, (middle + shift) as i32));
        for (cell, from) in (row * map.columns..).zip(source..).take(map.columns) {
            map.at_mut(cell).copy_from_slice(earlier.at(from));
            if inks.is_empty() || inks.iter().any(|&ink| earlier.at(from)[ink] > -2.0) {
                let [_, top, _, bottom] = earlier.vote(from).map(|edge| edge - shift);
                // The bar that a list passes under hides what lies beyond it.
                let shown = if shift > 0.0 { [top.max(view[0]), bottom] } else { [top, bottom.min(view[1])] };
                map.set_rows_of_vote(cell, shown);
                if shown[1] - shown[0] < STILL_IN_VIEW * (bottom - top) {
                    inks.iter().for_each(|&ink| map.at_mut(cell)[ink] = NOTHING);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn any_band_holds_its_rows_and_is_a_size_that_the_networks_take(first in 0..96_i32, count in 1..96_i32, steps in 19..30_i32) {
            let input = Rect::new(0, 0, PHONE_WIDTH, steps * STEP);
            let rows = first * COARSE_CELL..((first + count) * COARSE_CELL).min(input.bottom);
            prop_assume!(!rows.is_empty());
            let band = band_around(&rows, input);
            prop_assert!(band.top >= 0 && band.top <= rows.start && rows.end <= band.bottom && band.bottom <= input.bottom);
            prop_assert_eq!((band.top % COARSE_CELL, band.height() % STEP), (0, 0));
        }
    }
}
