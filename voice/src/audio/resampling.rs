//! Any rate and number of channels, as mono at Whisper's rate.

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Async, FixedAsync, Resampler as _, SincInterpolationParameters, WindowFunction};

use super::RATE;
use crate::VoiceError;

pub(super) const CHUNK: usize = 512;

/// Converts a stream, a piece at a time.
pub struct Resampler {
    channels: usize,
    filter: Option<Async<f32>>,
    interleaved: Vec<f32>,
    mono: Vec<f32>,
}

impl Resampler {
    /// For interleaved samples at this rate.
    pub fn new(rate: u32, channels: u16) -> Result<Self, VoiceError> {
        if !(4000..=384_000).contains(&rate) || channels == 0 {
            return Err(VoiceError::Audio(format!(
                "{channels} channels at {rate} Hz cannot be used; record at 8,000 to 192,000 Hz"
            )));
        }
        let quality = SincInterpolationParameters::new(64, WindowFunction::Hann2);
        let filter = (rate as usize != RATE)
            .then(|| Async::new_sinc(RATE as f64 / f64::from(rate), 1.0, &quality, CHUNK, 1, FixedAsync::Input));
        let filter = filter.transpose().map_err(|error| VoiceError::Audio(error.to_string()))?;
        Ok(Self { channels: channels.into(), filter, interleaved: Vec::new(), mono: Vec::new() })
    }

    /// What these samples complete. Up to a few hundredths of a second are held back for the next call.
    pub fn push(&mut self, samples: &[f32]) -> Vec<f32> {
        self.interleaved
            .extend(samples.iter().map(|sample| if sample.is_finite() { sample.clamp(-1.0, 1.0) } else { 0.0 }));
        let frames = self.interleaved.chunks_exact(self.channels);
        self.mono.extend(frames.map(|frame| frame.iter().sum::<f32>() / self.channels as f32));
        self.interleaved.drain(..self.interleaved.len() - self.interleaved.len() % self.channels);
        let Some(filter) = &mut self.filter else { return std::mem::take(&mut self.mono) };
        let convert =
            |chunk| filter.process(&InterleavedSlice::new(chunk, 1, CHUNK).ok()?, None).ok().map(|out| out.take_data());
        let converted = self.mono.chunks_exact(CHUNK).filter_map(convert).flatten().collect();
        self.mono.drain(..self.mono.len() - self.mono.len() % CHUNK);
        converted
    }
}

/// Signed 16-bit little-endian samples.
pub fn from_pcm(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|&pair| f32::from(i16::from_le_bytes(pair)) / 32768.0).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tone_keeps_its_pitch_at_any_usual_rate() {
        for (rate, channels) in [(8000, 1), (16_000, 2), (22_050, 1), (44_100, 2), (48_000, 6)] {
            let tone = |at: u32| (440.0 * std::f32::consts::TAU * (at / channels) as f32 / rate as f32).sin() / 2.0;
            let (samples, mut resampler) =
                ((0..rate * channels).map(tone).collect::<Vec<_>>(), Resampler::new(rate, channels as u16).unwrap());
            let out: Vec<f32> = samples.chunks(333).flat_map(|piece| resampler.push(piece)).collect();
            let cycles = out[RATE / 4..RATE * 3 / 4].windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count();
            assert!(cycles.abs_diff(220) <= 1, "{cycles} at {rate}");
        }
    }
}
