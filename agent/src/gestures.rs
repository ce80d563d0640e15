//! Pinching, and dragging one element onto another.

use std::ops::RangeInclusive;
use std::time::Duration;

use tapsight_executor::{pinch_within, side_by_side};
use tapsight_screen::{Point, Rect};

use crate::{Action, Agent, AgentError, Event, Locator, Look, StepOptions};

/// What one pinch can do on a phone's screen.
pub const PINCH_SCALES: RangeInclusive<f32> = 0.2..=5.0;
const PINCH: Duration = Duration::from_millis(500);

impl Action {
    /// Zooms by `scale` about the centre of `target`. A small target, such as a label on a map, has the fingers around it.
    pub fn pinch(target: Rect, screen: Rect, scale: f32) -> Result<Self, AgentError> {
        if !PINCH_SCALES.contains(&scale) {
            return Err(AgentError::BadInput(format!(
                "a pinch cannot zoom by {scale}; give 0.2 to 5, and pinch again for more"
            )));
        }
        let (centre, least) = (target.centre(), screen.width().min(screen.height()) / 3);
        let reach = |half: i32, before: i32, after: i32| half.max(least).min(before).min(after);
        let across = reach(target.width() / 2, centre.x, screen.right - centre.x);
        let down = reach(target.height() / 2, centre.y, screen.bottom - centre.y);
        let [from, to] = pinch_within(Rect::new(centre.x, centre.y, centre.x, centre.y).grown(across, down), scale);
        Ok(Self::TwoFingers { from, to, duration: PINCH })
    }

    /// A stroke of two fingers side by side.
    pub fn two_finger_stroke(from: Point, to: Point, duration: Duration, screen: Rect) -> Result<Self, AgentError> {
        if let Some(&outside) = [from, to].iter().find(|&&point| !screen.contains(point)) {
            return Err(AgentError::OffScreen(outside, screen));
        }
        let [from, to] = side_by_side(from, to, screen);
        Ok(Self::TwoFingers { from, to, duration })
    }
}

impl Agent {
    /// Zooms by `scale` on an element, or else on the middle of the screen. Above 1 it zooms in. This needs scrcpy.
    pub fn pinch(&mut self, on: Option<Locator>, scale: f32) -> Result<Event, AgentError> {
        let mut sight = self.look()?;
        let mut target = sight.frame.bounds();
        if let Some(locator) = on {
            (target, sight) =
                self.aim(&locator, sight, Duration::ZERO).map(|(element, sight)| (element.bounds, sight))?;
        }
        self.perform_with(&Action::pinch(target, sight.frame.bounds(), scale)?, &StepOptions::on(&sight))
    }

    /// Holds one element, moves it onto another and lets go. Both must show.
    pub fn drag(&mut self, from: impl Into<Locator>, onto: impl Into<Locator>) -> Result<Event, AgentError> {
        let (sight, onto) = (self.look()?, onto.into());
        let (held, sight) = self.aim(&from.into(), sight, Duration::ZERO)?;
        let target = self.locate(&onto, &Look::thorough(&sight))?.into_element(&onto)?;
        self.perform_with(&Action::Drag { from: held.point, to: target.point }, &StepOptions::on(&sight))
    }
}
