//! The one record of a step.

use std::fmt;
use std::time::Duration;

use tapsight_planner::Effect;
use tapsight_screen::{Element, Frame};

use crate::{Action, Sight, Typed};

/// What one action did. Display and Debug give its description, which is masked.
#[derive(Clone)]
#[non_exhaustive]
pub struct Event {
    /// What was asked for, in words, with secrets masked.
    pub meant: String,
    /// What was done, in words, with secrets masked.
    pub description: String,
    /// Why, if the caller said, with secrets masked.
    pub reason: String,
    /// The action as it can be done again: aimed at the control that was chosen, and with its text unmasked.
    pub action: Action,
    /// The element that was chosen.
    pub element: Option<Element>,
    /// The screen that was acted on.
    pub before: Sight,
    /// The screen once it had settled.
    pub after: Frame,
    /// Whether anything showed, if only for a moment.
    pub has_changed: bool,
    /// What reading typed text back found.
    pub typed: Option<Typed>,
    /// The time spent on finding the element and waiting for it.
    pub time_locating: Duration,
    /// The time from then until the screen had settled.
    pub time_acting: Duration,
}

impl Event {
    /// As the planner takes it.
    pub fn effect(&self) -> Effect {
        if self.has_changed { Effect::Changed } else { Effect::Unchanged }
    }
}

impl fmt::Display for Event {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        to.write_str(&self.description)
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        to.debug_tuple("Event").field(&self.description).finish()
    }
}
