//! The computer's microphone and speaker.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{SampleFormat, Stream};
use serde::Serialize;

use super::Resampler;
use crate::VoiceError;

const NOTE_SECONDS: f32 = 0.07;

/// The default microphone. It records until this is dropped.
pub struct Microphone(#[expect(dead_code, reason = "dropping it ends the recording")] Stream);

impl Microphone {
    /// Gives `take` each piece, as mono at [`RATE`](super::RATE).
    pub fn open(mut take: impl FnMut(Vec<f32>) + Send + 'static) -> Result<Self, VoiceError> {
        let fault = |cause: &dyn std::fmt::Display| {
            VoiceError::Audio(format!(
                "the microphone cannot be used ({cause}); plug one in, or pipe PCM to `tapsight listen`"
            ))
        };
        let device = cpal::default_host().default_input_device().ok_or_else(|| fault(&"there is none"))?;
        let config = device.default_input_config().map_err(|error| fault(&error))?;
        let mut resampler = Resampler::new(config.sample_rate(), config.channels())?;
        let warn = |error| log::warn!("the microphone: {error}");
        let stream = match config.sample_format() {
            SampleFormat::I16 => {
                let convert = move |data: &[i16], _: &_| {
                    take(resampler.push(&data.iter().map(|&sample| f32::from(sample) / 32768.0).collect::<Vec<_>>()))
                };
                device.build_input_stream(config.config(), convert, warn, None)
            }
            _ => device.build_input_stream(
                config.config(),
                move |data: &[f32], _: &_| take(resampler.push(data)),
                warn,
                None,
            ),
        };
        stream.and_then(|stream| stream.play().map(|()| Self(stream))).map_err(|error| fault(&error))
    }
}

/// How an outcome sounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "Vec<f32>")]
#[non_exhaustive]
pub enum Sound {
    /// Two rising notes.
    Done,
    /// Two falling notes.
    Failed,
    /// One low note.
    Unmatched,
    /// Three notes, for a choice or a confirmation.
    Question,
    /// A high pair, for an offer to learn.
    Offer,
    /// One note, for a change of mode or a command that waits.
    Noted,
}

/// The pitches of its notes.
impl From<Sound> for Vec<f32> {
    fn from(sound: Sound) -> Self {
        match sound {
            Sound::Done => vec![660.0, 880.0],
            Sound::Failed => vec![440.0, 294.0],
            Sound::Unmatched => vec![247.0],
            Sound::Question => vec![587.0, 587.0, 784.0],
            Sound::Offer => vec![1047.0, 1319.0],
            Sound::Noted => vec![523.0],
        }
    }
}

/// The default speaker.
pub struct Speaker {
    _stream: Stream,
    rate: f32,
    queue: Arc<Mutex<VecDeque<f32>>>,
}

impl Speaker {
    /// `None` if the computer has none.
    pub fn open() -> Option<Self> {
        let device = cpal::default_host().default_output_device()?;
        let (config, queue) = (device.default_output_config().ok()?, Arc::new(Mutex::new(VecDeque::new())));
        let (source, channels) = (queue.clone(), usize::from(config.channels()));
        let fill = move |data: &mut [f32], _: &_| {
            let mut source = source.lock();
            data.chunks_mut(channels).for_each(|frame| {
                frame.fill(source.as_mut().ok().and_then(|source| source.pop_front()).unwrap_or(0.0))
            });
        };
        let stream = device.build_output_stream(config.config(), fill, |_| {}, None).ok()?;
        stream.play().ok().map(|()| Self { _stream: stream, rate: config.sample_rate() as f32, queue })
    }

    /// Plays it after whatever is playing.
    pub fn play(&self, sound: Sound) {
        let (length, turn) = (self.rate * NOTE_SECONDS, std::f32::consts::TAU);
        let note = |pitch: f32| {
            (0..length as usize).map(move |at| {
                (turn * pitch * at as f32 / self.rate).sin() * (turn * at as f32 / length / 2.0).sin() / 5.0
            })
        };
        if let Ok(mut queue) = self.queue.lock() {
            queue.extend(Vec::from(sound).into_iter().flat_map(note));
        }
    }
}
