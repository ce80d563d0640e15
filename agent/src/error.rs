//! Why an agent did not do what it was asked.

use tapsight_executor::DeviceError;
use tapsight_matching::Match;
use tapsight_perception::ModelError;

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
    /// A field shows something else than was typed, twice over.
    #[error(
        "the field loses part of the text, even when it is typed slowly; it may limit the length or the characters"
    )]
    Mistyped,
}

impl AgentError {
    /// Whether the tools worked and the screen did not have what was wanted.
    pub fn is_about_the_screen(&self) -> bool {
        !matches!(self, Self::Device(_) | Self::Model(_) | Self::Map(_))
            || matches!(self, Self::Device(DeviceError::NoSuchApp(_)))
    }
}
