//! Released names that the core has replaced. Each is a thin wrapper over [`Agent::perform`] and its kin.
#![allow(deprecated)]

use std::time::Duration;

use tapsight_matching::Match;
use tapsight_planner::{Control, Effect, Step};
use tapsight_screen::{Element, Frame, Input, Point};

/// The former name of [`Snapshot`](crate::Snapshot).
pub use crate::agent::Snapshot as Glimpse;
/// The former name of [`GoalOptions`](crate::GoalOptions).
pub use crate::goal::GoalOptions as Errand;
/// The former name of [`Locator`](crate::Locator).
pub use crate::locator::Locator as Target;
/// The state of [`Agent::confirm`].
pub use crate::perform::Moving as Aim;
use crate::{Action, Agent, AgentError, Sight, StepOptions, Typed};

/// A way to touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[deprecated(note = "use `Action::Tap` and its kin")]
pub enum Touch {
    /// Once.
    Tap,
    /// Twice, quickly.
    DoubleTap,
    /// And hold.
    LongPress,
}

impl Agent {
    /// Touches the target, and gives the element that was touched.
    #[deprecated(note = "use `tap` or `perform`")]
    pub fn touch(&mut self, target: &Target, touch: Touch) -> Result<Element, AgentError> {
        let action = match touch {
            Touch::Tap => Action::Tap,
            Touch::DoubleTap => Action::DoubleTap,
            Touch::LongPress => Action::LongPress,
        };
        self.perform(&action(target.clone()))?.element.ok_or_else(|| AgentError::Gone(target.to_string()))
    }

    /// Types at the end of the field that `into` names, or at the caret.
    #[deprecated(note = "use `type_into` or `perform`")]
    pub fn type_text(&mut self, text: &str, into: Option<&Target>) -> Result<Typed, AgentError> {
        let event = self.perform(&Action::Type { text: text.to_owned(), into: into.cloned(), erase: 0 })?;
        Ok(event.typed.unwrap_or(Typed::Unconfirmed))
    }

    /// Looks for a target on the screen, and touches nothing.
    #[deprecated(note = "use `locate` or `wait_for`")]
    pub fn find(&mut self, target: &Target) -> Result<Match, AgentError> {
        let Sight { frame, screen } = self.look()?;
        Ok(target.find(&frame, &screen, &mut self.matcher))
    }

    /// Sends an input, and waits for the screen to settle.
    #[deprecated(note = "use `perform`")]
    pub fn act(&mut self, action: &Input) -> Result<(), AgentError> {
        let before = self.device.capture()?;
        self.act_from(&before, action).map(drop)
    }

    /// As [`Agent::act`], given the frame that is showing. Says whether the screen changed.
    #[deprecated(note = "use `perform_with`")]
    pub fn act_from(&mut self, before: &Frame, action: &Input) -> Result<bool, AgentError> {
        self.unseen = None;
        self.device.perform(action)?;
        self.wait_for_effect(before)
    }

    /// Waits for the screen to settle after something was done through [`Agent::device`]. Says whether it changed.
    #[deprecated(note = "use `perform`")]
    pub fn await_effect(&mut self, before: &Frame) -> Result<bool, AgentError> {
        self.wait_for_effect(before)
    }

    /// The frame from before the last action, then those that showed while it settled.
    #[deprecated(note = "use `wait_until_visible`")]
    pub fn passing_frames(&self) -> &[Frame] {
        &self.passing
    }

    /// Closes the keyboard if it is up, and says whether it was.
    #[deprecated(note = "use `perform` with `Action::HideKeyboard`")]
    pub fn hide_keyboard(&mut self) -> Result<bool, AgentError> {
        let was_up = self.device.hide_keyboard()?;
        self.settle().map(|_| was_up)
    }

    /// Sees the screen as the last action left it.
    #[deprecated(note = "use `snapshot`")]
    pub fn glimpse(&mut self) -> Result<Glimpse, AgentError> {
        self.snapshot()
    }

    /// Takes a step that was decided on `sight`, in the app of this package.
    #[deprecated(note = "use `perform_with` and `Action::for_step`")]
    pub fn take(&mut self, step: &Step, sight: &Sight, app: &str) -> Result<Effect, AgentError> {
        self.take_with(step, app, &StepOptions::on(sight))
    }

    /// As [`Agent::take`], for a text that need not arrive whole.
    #[deprecated(note = "use `perform_with` and `Action::for_step`")]
    pub fn take_unread(&mut self, step: &Step, sight: &Sight, app: &str) -> Result<Effect, AgentError> {
        self.take_with(step, app, &StepOptions { skips_read_back: true, ..StepOptions::on(sight) })
    }

    fn take_with(&mut self, step: &Step, app: &str, options: &StepOptions) -> Result<Effect, AgentError> {
        match self.perform_with(&Action::for_step(step, app), options) {
            Err(error) if error.is_missed_target() => Ok(Effect::NotTaken),
            event => Ok(event?.effect()),
        }
    }

    /// Where a control is once it holds still; `None` if it has gone.
    #[deprecated(note = "use `aim`")]
    pub fn relocate(&mut self, control: &Control, sight: Sight) -> Result<Option<(Point, Sight)>, AgentError> {
        match self.aim(&control.clone().into(), sight, Duration::ZERO) {
            Err(error) if error.is_missed_target() => Ok(None),
            aimed => aimed.map(|(element, sight)| Some((element.point, sight))),
        }
    }

    /// Gives the sight to act on if the element is still where it was seen. Otherwise find it afresh, and call this
    /// again with the same `aim`.
    #[deprecated(note = "use `aim`")]
    pub fn confirm(
        &mut self,
        aim: &mut Option<Aim>,
        element: &Element,
        sight: Sight,
    ) -> Result<Option<Sight>, AgentError> {
        self.at_rest(aim, element, sight)
    }
}
