//! Waiting for the screen to stop moving.

use std::collections::VecDeque;
use std::time::Duration;

use tapsight_screen::{Frame, Rect};

use crate::{Device, DeviceError, Preview};

/// Frames closer together than this may both fall in one step of an animation.
const LEAST_GAP: Duration = Duration::from_millis(60);
/// Differences up to this are dithering.
const NOISE: u8 = 6;
/// Each is megabytes.
const MOST_PASSING_FRAMES: usize = 6;

/// The frame that ended a wait.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settled {
    /// The latest frame.
    pub frame: Frame,
    /// False if time ran out with the screen still moving.
    pub is_still: bool,
    /// The first few different frames on the way there.
    pub passing: Vec<Frame>,
    /// The first frame that was taken.
    pub first: Frame,
}

/// The box around every pixel of `area` that differs between the frames; all of `area` if their sizes differ.
pub fn changed_area(a: &Frame, b: &Frame, area: Rect) -> Option<Rect> {
    if a.bounds() != b.bounds() {
        return Some(area);
    }
    let area = area.intersection(a.bounds());
    let rows = (area.top..).zip(a.rows(area).zip(b.rows(area))).filter(|(_, (a, b))| a != b);
    let spans = rows.filter_map(|(y, (a, b))| {
        let differs = |(a, b): (&u8, &u8)| a.abs_diff(*b) > NOISE;
        let (first, last) = (a.iter().zip(b).position(differs)?, a.iter().zip(b).rposition(differs)?);
        Some(Rect::new(area.left + first as i32 / 3, y, area.left + last as i32 / 3 + 1, y + 1))
    });
    spans.reduce(Rect::union)
}

/// Whether `area` differs by no more than a caret.
pub fn is_unchanged(a: &Frame, b: &Frame, area: Rect) -> bool {
    changed_area(a, b, area).is_none_or(|changed| changed.width() <= a.width().min(a.height()) as i32 / 120)
}

/// Whether two frames differ by no more than the status bar and a caret. A ticked checkbox is a difference.
pub fn is_same(a: &Frame, b: &Frame) -> bool {
    is_unchanged(a, b, below_status_bar(a))
}

/// Whether two frames differ by no more than the status bar and a caret, spinner or thin progress bar.
pub fn is_still(a: &Frame, b: &Frame) -> bool {
    let spinner = a.width().min(a.height()) as i32 / 7;
    changed_area(a, b, below_status_bar(a))
        .is_none_or(|moved| moved.height() <= spinner && (moved.width() <= spinner || moved.height() <= spinner / 10))
}

fn below_status_bar(frame: &Frame) -> Rect {
    Rect { top: frame.width().max(frame.height()) as i32 / 32, ..frame.bounds() }
}

impl Device {
    /// Captures until the screen is still. With the frame from `before` an action, it first waits for an effect.
    pub fn settle(&mut self, before: Option<&Frame>) -> Result<Settled, DeviceError> {
        self.wait_for_stillness(before, &mut |_| {})
    }

    /// As [`Device::settle`]. A slow phone's frames are shown to `preview` while the next is on its way.
    pub fn settle_with_preview(&mut self, before: Option<&Frame>, preview: Preview) -> Result<Settled, DeviceError> {
        self.wait_for_stillness(before, preview)
    }

    pub(crate) fn wait_for_stillness(&self, before: Option<&Frame>, preview: Preview) -> Result<Settled, DeviceError> {
        let (clock, timeouts) = (self.clock(), self.timeouts);
        let start = clock.now();
        let (mut ready, mut taken) = (VecDeque::new(), None);
        // Gives the next frame, and whether it is the newest that has been taken.
        let mut next_frame = || loop {
            if let Some(frame) = ready.pop_front() {
                return Ok::<_, DeviceError>((frame, ready.is_empty()));
            }
            clock.sleep(taken.map_or(Duration::ZERO, |taken| LEAST_GAP.saturating_sub(clock.since(taken))));
            taken = Some(clock.now());
            ready.extend(self.frames(LEAST_GAP, preview)?);
        };
        let (mut frame, _) = next_frame()?;
        let (mut unchanged_from, mut passing, first) = (before, Vec::new(), frame.clone());
        loop {
            let (next, is_newest) = next_frame()?;
            unchanged_from = unchanged_from.filter(|before| is_same(before, &frame));
            if unchanged_from.is_none() && passing.len() < MOST_PASSING_FRAMES && !is_same(&frame, &next) {
                passing.push(frame.clone());
            }
            let is_still = is_still(&frame, &next);
            let awaits_effect = unchanged_from.is_some() && clock.since(start) < timeouts.reaction;
            if is_newest && ((is_still && !awaits_effect) || clock.since(start) >= timeouts.settle) {
                return Ok(Settled { frame: next, is_still, passing, first });
            }
            frame = next;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use image::{Rgb, RgbImage};
    use tapsight_screen::Point;

    fn with(marks: &[Rect]) -> Frame {
        let inked = |x, y| marks.iter().any(|mark| mark.contains(Point::new(x as i32, y as i32)));
        RgbImage::from_fn(540, 1200, |x, y| Rgb([if inked(x, y) { 0 } else { 255 }; 3])).into()
    }

    #[test]
    fn a_clock_with_a_caret_a_spinner_or_a_progress_bar_is_still() {
        let clock = Rect::new(20, 8, 70, 24);
        for mover in [Rect::new(100, 400, 103, 430), Rect::new(240, 570, 303, 633), Rect::new(0, 100, 540, 105)] {
            assert!(is_still(&with(&[]), &with(&[clock, mover])), "{mover:?}");
        }
    }

    #[test]
    fn a_list_that_drifts_by_a_pixel_is_not() {
        let rows = |shift: i32| with(&[200, 300, 400].map(|top| Rect::new(20, top + shift, 60, top + shift + 20)));
        assert!(!is_still(&rows(0), &rows(1)));
    }

    #[test]
    fn the_changed_area_is_tight() {
        let (mark, whole) = (Rect::new(7, 90, 31, 95), Rect::new(0, 0, 540, 1200));
        assert_eq!(changed_area(&with(&[]), &with(&[mark]), whole), Some(mark));
        assert_eq!(
            changed_area(&with(&[]), &with(&[mark]), Rect::new(10, 0, 20, 999)),
            Some(Rect::new(10, 90, 20, 95))
        );
        assert_eq!(changed_area(&with(&[mark]), &with(&[mark]), whole), None);
    }
}
