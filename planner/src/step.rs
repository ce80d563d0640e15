//! What the planner is told, and what it answers.

use std::fmt;

use serde::{Deserialize, Serialize};
use tapsight_screen::{Direction, Frame, Screen};

use crate::{Control, Gate};

/// One thing to do on the device.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Step {
    /// Touch a control.
    Tap(Control),
    /// Touch it twice.
    DoubleTap(Control),
    /// Touch and hold it.
    Hold(Control),
    /// Type a text.
    Type {
        /// The field, or `None` for whichever has the focus.
        field: Option<Control>,
        /// What is typed. It may be a secret.
        text: String,
        /// How many characters are erased first.
        erase: usize,
    },
    /// Bring into view what lies this way.
    Scroll(Direction),
    /// Flick a finger this way.
    Swipe(Direction),
    /// Drag the bar at this height, in hundredths of the screen, upward.
    Pull(i32),
    /// The system's Back.
    Back,
    /// The Enter key.
    Enter,
    /// Close the keyboard.
    HideKeyboard,
    /// Bring the app to the front again.
    Resume,
    /// Stop the app and start it afresh.
    Restart,
    /// Give the screen time to change.
    Wait,
    /// Open the app of this name.
    Open(String),
}

impl Step {
    /// The control that it is aimed at.
    pub fn control(&self) -> Option<&Control> {
        match self {
            Self::Tap(control) | Self::DoubleTap(control) | Self::Hold(control) => Some(control),
            Self::Type { field, .. } => field.as_ref(),
            _ => None,
        }
    }

    pub(crate) fn because(self, reason: impl Into<String>) -> Next {
        Next::Take(Box::new(Decision { step: self, reason: reason.into(), gate: Gate::default() }))
    }
}

/// Typed text is shown as it is; mask it with [`Secrets`](crate::Secrets).
impl fmt::Display for Step {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tap(control) => write!(to, "tap {control}"),
            Self::DoubleTap(control) => write!(to, "double-tap {control}"),
            Self::Hold(control) => write!(to, "hold {control}"),
            Self::Type { field: Some(field), text, .. } => write!(to, "type {text:?} into {field}"),
            Self::Type { text, .. } => write!(to, "type {text:?}"),
            Self::Scroll(toward) => write!(to, "scroll {toward}"),
            Self::Swipe(finger) => write!(to, "swipe {finger}"),
            Self::Pull(_) => to.write_str("pull the bottom bar up"),
            Self::Back => to.write_str("go back"),
            Self::Enter => to.write_str("press Enter"),
            Self::HideKeyboard => to.write_str("close the keyboard"),
            Self::Resume => to.write_str("return to the app"),
            Self::Restart => to.write_str("restart the app"),
            Self::Wait => to.write_str("wait"),
            Self::Open(app) => write!(to, "open the app {app:?}"),
        }
    }
}

/// A step and why it was chosen.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// What to do.
    pub step: Step,
    /// Why, in a few words.
    pub reason: String,
    /// What the step must pass at the moment when it is taken, since the screen may change first.
    pub gate: Gate,
}

/// The planner's answer to an [`Observation`].
#[derive(Clone, Debug, PartialEq)]
pub enum Next {
    /// Do this, and observe again.
    Take(Box<Decision>),
    /// The job is done, on this evidence.
    Done(String),
    /// It cannot be done, for this reason.
    Stuck(String),
}

/// What came of the last step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// The screen changed, if only for a moment.
    Changed,
    /// Nothing showed.
    Unchanged,
    /// No step was taken: this is the first look, or the target had gone.
    NotTaken,
}

/// The device, as it is now.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Observation<'a> {
    /// What it shows. A black screen has no elements.
    pub screen: &'a Screen,
    /// What the last step did.
    pub effect: Effect,
    /// The package in front, where the device says.
    pub package: Option<&'a str>,
    /// The app forbids screenshots.
    pub is_black: bool,
    /// The pixels, for a language model that is shown pictures.
    pub frame: Option<&'a Frame>,
}

impl<'a> Observation<'a> {
    /// A screen that can be seen, of an unknown package.
    pub fn new(screen: &'a Screen, effect: Effect) -> Self {
        Self { screen, effect, package: None, is_black: false, frame: None }
    }

    pub(crate) fn is_permission_prompt(&self) -> bool {
        crate::answers::is_permission_prompt(self.screen)
    }

    pub(crate) fn is_outside(&self, app: &str) -> bool {
        self.package.is_some_and(|name| name != app)
    }
}

/// Whether a package is a home screen, as far as its name tells.
pub fn is_home_screen(package: &str) -> bool {
    package.contains("launcher") || package.ends_with(".home")
}
