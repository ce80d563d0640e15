//! Voice control. The commands that can be said are a pure function of a screen ([`Registry`]); [`understand`] matches
//! words to them; an [`Ear`] turns sound into words; and a [`Session`] runs it all on a device, and learns from retries.
//!
//! ```
//! use tapsight_matching::Matcher;
//! use tapsight_screen::{Element, Rect, Role, Screen};
//! use tapsight_voice::{Certainty, Registry, understand};
//!
//! let button = Element::new(Role::Button, Rect::new(0, 0, 200, 50)).labelled("Sign in");
//! let registry = Registry::of(Screen::new(400, 800, vec![button]));
//! assert_eq!(registry.commands()[0].phrase, "tap sign in");
//! let understood = understand("Press sine in.", &registry, &Default::default(), None, &mut Matcher::without_meaning())?;
//! assert_eq!(understood.certainty, Certainty::Fuzzy);
//! # Ok::<(), tapsight_voice::VoiceError>(())
//! ```

mod audio;
mod hint;
mod registry;
mod session;
mod spoken;
mod understanding;

pub use audio::{
    Ear, Hearing, MOST_WAV_SECONDS, Microphone, RATE, Resampler, Sound, Speaker, Transcriber, from_pcm, read_wav,
};
pub use hint::Hint;
pub use registry::{Command, Registry, Verb};
pub use session::{BLACK_SCREEN, Event, Input, Mode, Options, Overlay, Session, Status, Target};
pub use spoken::{MOST_UTTERANCE_CHARACTERS, clauses, normalised};
pub use understanding::{ALWAYS, Certainty, Context, Order, ScenarioOrder, Understanding, understand};

/// Why voice control cannot go on. Each message names the fix.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum VoiceError {
    /// The speech model is missing or failed.
    #[error(transparent)]
    Model(#[from] tapsight_models::ModelError),
    /// The dictionary cannot be used.
    #[error(transparent)]
    Dictionary(#[from] tapsight_dictionary::DictionaryError),
    /// A recording or a microphone cannot be used.
    #[error("{0}")]
    Audio(String),
}
