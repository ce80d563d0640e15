//! Why an agent did not do what it was asked.

use std::time::Duration;

use tapsight_executor::{Crash, DeviceError};
use tapsight_matching::Match;
use tapsight_perception::ModelError;
use tapsight_screen::{Element, Point, Rect};

/// A failed step.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AgentError {
    /// The device cannot be used.
    #[error(transparent)]
    Device(#[from] DeviceError),
    /// A network failed.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// The app map cannot be used.
    #[error(transparent)]
    Map(#[from] tapsight_planner::MapError),
    /// The target is not there, or several things could be it.
    #[error("{}", .outcome.explain(.target))]
    Unmatched {
        /// What was looked for.
        target: String,
        /// What was there instead.
        outcome: Match,
    },
    /// Scrolling reached the end without meeting the target.
    #[error("the list ended after {scrolls} scrolls, and {}", .outcome.explain(.target))]
    EndOfList {
        /// What was looked for.
        target: String,
        /// How far it went.
        scrolls: usize,
        /// What the last screen had instead.
        outcome: Match,
    },
    /// The target never held still.
    #[error("{0} keeps moving, so it was not touched; try again when its animation has ended")]
    Moving(String),
    /// A list reordered itself between the last look and the touch, or just after.
    #[error(
        "{target} moves by itself, and did so as it was touched, so the {other} may have been touched instead; check the app"
    )]
    MayHaveMissed {
        /// What was meant.
        target: String,
        /// What then stood in its place.
        other: String,
    },
    /// A field shows something else than was typed, twice over.
    #[error(
        "the field loses part of the text, even when it is typed slowly; it may limit the length or the characters"
    )]
    Mistyped,
    /// A field shows another number than was typed, or has completed the text and keeps its completion.
    #[error("the field turned the text into {0:?}; type the value as the field is to show it")]
    Altered(String),
    /// A control that an earlier look showed is no longer there.
    #[error("{0} has gone, so nothing was touched")]
    Gone(String),
    /// Whether the target is there cannot be told.
    #[error("{0}")]
    Unsure(String),
    /// What was to go has not.
    #[error("{target} is still there after {:.0} s, as the {element}", .waited.as_secs_f32())]
    StillVisible {
        /// What was waited for.
        target: String,
        /// What it still means.
        element: Box<Element>,
        /// For how long.
        waited: Duration,
    },
    /// The gate stopped an action.
    #[error("it did not {action} (`--allow {harm}` permits it)")]
    Refused {
        /// What was to be done, with secrets masked.
        action: String,
        /// The kind of harm that it might have done.
        harm: String,
    },
    /// A watched app crashed or stopped responding.
    #[error("{0}")]
    Crashed(Box<Crash>),
    /// Nothing shows that a goal was met.
    #[error("{}", .0.summary())]
    NotReached(Box<crate::Attempt>),
    /// A point lies outside the screen.
    #[error("the point {},{} is off the screen; keep it within {}x{}", .0.x, .0.y, .1.width(), .1.height())]
    OffScreen(Point, Rect),
    /// A selector or a goal can never work, whatever shows.
    #[error("{0}")]
    BadInput(String),
}

impl AgentError {
    /// Whether an action's target went away or never held still, so that the action was not done.
    pub fn is_missed_target(&self) -> bool {
        matches!(self, Self::Gone(_) | Self::Moving(_))
    }

    /// Whether the tools worked and the screen did not have what was wanted.
    pub fn is_about_the_screen(&self) -> bool {
        !matches!(self, Self::Device(_) | Self::Model(_) | Self::Map(_) | Self::OffScreen(..) | Self::BadInput(_))
            || matches!(self, Self::Device(DeviceError::NoSuchApp(_)))
    }
}
