//! Sound in and out. Everything inside is mono floats at [`RATE`].

mod activity;
mod constrained;
mod devices;
mod ear;
mod resampling;
mod transcriber;

pub use devices::{Microphone, Sound, Speaker};
pub use ear::{Ear, Hearing};
pub use resampling::{MOST_WAV_SECONDS, Resampler, from_pcm, read_wav};
pub use transcriber::Transcriber;

/// Samples a second.
pub const RATE: usize = 16_000;
