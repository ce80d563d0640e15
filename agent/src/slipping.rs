//! Noticing that a touch may have hit another row, because a list reordered itself just then, and timing the next.

use std::time::Duration;

use tapsight_executor::is_unchanged;
use tapsight_planner::Control;
use tapsight_screen::{Element, Frame, Rect, Role};

use crate::{Agent, AgentError, Sight};

/// A list that the touch itself reordered stays still for this long.
const RESTLESS_WITHIN: Duration = Duration::from_secs(3);
const BETWEEN_LOOKS: Duration = Duration::from_millis(15);
const SAMPLES: [i32; 2] = [24, 6];
/// In levels of green: the least that tells ink from paper, and the most that compression changes on average.
const LEAST_CONTRAST: u8 = 60;
const NOISE: u32 = 8;

/// Whether an area's pixels have left it and show higher or lower. This is cheap enough to ask after every touch.
fn has_shifted(area: Rect, before: &Frame, after: &Frame) -> bool {
    let area = area.intersection(before.bounds());
    if area.is_empty() || before.bounds() != after.bounds() {
        return false;
    }
    let [across, down] = SAMPLES;
    let place = |at: i32| (area.left + area.width() * (at % across) / across, area.height() * (at / across) / down);
    let places: Vec<_> = (0..across * down).map(place).collect();
    let level = |frame: &Frame, top: i32, (x, y): (i32, i32)| frame.pixels()[(x as u32, (top + y) as u32)][1];
    let wanted: Vec<_> = places.iter().map(|&at| level(before, area.top, at)).collect();
    let is_at = |top| {
        let differences = places.iter().zip(&wanted).map(|(&at, old)| u32::from(level(after, top, at).abs_diff(*old)));
        differences.sum::<u32>() < NOISE * wanted.len() as u32
    };
    let has_ink = wanted.iter().any(|other| other.abs_diff(wanted[0]) > LEAST_CONTRAST);
    has_ink && !is_at(area.top) && (0..=after.height() as i32 - area.height()).any(is_at)
}

impl Agent {
    /// A list that keeps reordering is calmest just after it has moved, and a stream is quick enough to use that.
    pub(crate) fn after_the_next_move(&mut self, sight: Sight) -> Result<Sight, AgentError> {
        let Some(area) = self.restless.take().filter(|_| self.device.is_streaming()) else { return Ok(sight) };
        let (start, known) = (self.now(), self.device.capture()?);
        while self.since(start) < RESTLESS_WITHIN {
            self.device.clock().sleep(BETWEEN_LOOKS);
            let frame = self.device.capture()?;
            if !is_unchanged(&known, &frame, area) {
                self.calmed = Some(area);
                return self.perceive_next(frame);
            }
        }
        self.glance()
    }

    /// Fails if, in the `first` frame after a touch, its target has given its place to another, and then moves again by itself.
    pub(crate) fn check_aim(
        &mut self,
        target: &Element,
        control: &Control,
        before: &Frame,
        first: Frame,
    ) -> Result<(), AgentError> {
        self.restless = self.calmed.take();
        if !has_shifted(target.lines.first().map_or(target.bounds, |line| line.bounds), before, &first) {
            return Ok(());
        }
        let screen = self.perceive_next(first)?.screen;
        let moved = control.find_again(&screen).filter(|now| !now.bounds.contains(target.point));
        let is_heir = |other: &&Element| {
            other.role == target.role && other.role != Role::Text && other.bounds.contains(target.point)
        };
        let Some((moved, heir)) = moved.zip(screen.elements.iter().find(is_heir)) else { return Ok(()) };
        let (start, mut place) = (self.now(), None);
        while self.since(start) < RESTLESS_WITHIN {
            // The touch's own animation may still have been running in the first frame.
            let Some(now) = moved.find_again(&self.look()?.screen) else { break };
            if !place.get_or_insert(now.bounds).contains(now.point) {
                self.restless = Some(target.bounds);
                return Err(AgentError::MayHaveMissed { target: control.to_string(), other: heir.to_string() });
            }
        }
        Ok(())
    }
}
