//! Whether a frame of sound is part of speech.

/// The voice detector's frame: 16 ms.
pub(super) const FRAME: usize = 256;
const LEAST_LOUDNESS: f32 = 0.002;
/// In noise the detector loses a word's soft consonants, and with them short words such as "skip". So for this many
/// frames after a voice, a faint sign of one is enough, and so is a hiss this many times the room's.
const TRAILING_FRAMES: usize = 36;
const FAINT_VOICE: f32 = 0.35;
const OVER_THE_ROOM: f32 = 1.5;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sound {
    Voice,
    /// What may belong to the voice before it.
    Trailing,
    Quiet,
}

pub(super) struct Activity {
    detector: Box<earshot::Detector>,
    /// The usual hiss while nobody speaks.
    room: f32,
    since_voice: usize,
}

fn loudness(samples: impl Iterator<Item = f32>) -> f32 {
    (samples.map(|sample| sample * sample).sum::<f32>() / FRAME as f32).sqrt()
}

impl Activity {
    pub(super) fn new() -> Self {
        Self { detector: earshot::Detector::default_boxed(), room: 0.0, since_voice: TRAILING_FRAMES }
    }

    pub(super) fn of(&mut self, frame: &[f32; FRAME]) -> Sound {
        let (chance, is_audible) =
            (self.detector.predict_f32(frame), loudness(frame.iter().copied()) >= LEAST_LOUDNESS);
        let hiss = loudness(frame.windows(2).map(|pair| pair[1] - pair[0]));
        self.since_voice = if chance >= 0.5 && is_audible { 0 } else { self.since_voice.saturating_add(1) };
        match self.since_voice {
            0 => Sound::Voice,
            1..TRAILING_FRAMES
                if is_audible && (chance >= FAINT_VOICE || hiss > OVER_THE_ROOM * self.room + LEAST_LOUDNESS) =>
            {
                Sound::Trailing
            }
            1..TRAILING_FRAMES => Sound::Quiet,
            _ => {
                self.room += (hiss - self.room) * if hiss < 2.0 * self.room || self.room == 0.0 { 0.15 } else { 0.02 };
                Sound::Quiet
            }
        }
    }
}
