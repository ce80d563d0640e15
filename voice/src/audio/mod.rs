//! Sound in and out. Everything inside is mono floats at [`RATE`].

mod activity;
mod constrained;
mod devices;
mod ear;
mod resampling;
mod transcriber;
mod wav;

pub use devices::{Microphone, Sound, Speaker};
pub use ear::{Ear, Hearing};
pub use resampling::{Resampler, from_pcm};
pub use transcriber::Transcriber;
pub use wav::{MOST_WAV_SECONDS, read_wav};

/// Samples a second.
pub const RATE: usize = 16_000;
