//! Finds where speech begins and ends in a stream, and has it written down.

use std::time::Duration;

use super::activity::{Activity, FRAME, Sound};
use super::{RATE, Transcriber};
use crate::{Hint, VoiceError};

/// Kept from before the first and after the last voiced frame, since soft consonants are not taken for voice.
const LEAD_FRAMES: usize = 20;
const TAIL_FRAMES: usize = 10;
/// Less voice than this is a click or a cough.
const LEAST_VOICED_FRAMES: usize = 7;
/// With a longer pause, the speaker is expected to go on after a short silence.
const HASTY_FRAMES: usize = 62;
/// Talk that goes on for longer is cut here.
const MOST_SAMPLES: usize = 20 * RATE;

/// What an [`Ear`] reports.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Hearing {
    /// Someone has begun to speak.
    Began,
    /// The words so far, at a short silence.
    SoFar(String),
    /// The whole utterance; empty if it had no words.
    Ended(String),
}

/// Turns a stream of sound into utterances. Its clock is the stream's own.
pub struct Ear {
    transcriber: Transcriber,
    activity: Activity,
    pause_frames: usize,
    unframed: Vec<f32>,
    utterance: Vec<f32>,
    voiced: usize,
    silent: usize,
    /// The words up to the present silence. They are worked out while the pause runs, so that they are ready at its end.
    words: Option<String>,
    /// The start of the present utterance was lost, so the rest may mean anything.
    is_skipping: bool,
}

impl Ear {
    /// An utterance ends after `pause` of silence.
    pub fn new(transcriber: Transcriber, pause: Duration) -> Self {
        let pause_frames = (pause.as_millis() as usize * RATE / 1000 / FRAME).max(TAIL_FRAMES);
        Self {
            transcriber,
            activity: Activity::new(),
            pause_frames,
            unframed: Vec::new(),
            utterance: Vec::new(),
            voiced: 0,
            silent: 0,
            words: None,
            is_skipping: false,
        }
    }

    /// Takes more of the stream. `hint` gives words to lean toward.
    pub fn hear(
        &mut self,
        samples: &[f32],
        hint: &dyn Fn() -> Hint,
        tell: &mut dyn FnMut(Hearing),
    ) -> Result<(), VoiceError> {
        let mut pending = std::mem::take(&mut self.unframed);
        pending.extend(samples.iter().map(|sample| sample.clamp(-1.0, 1.0)));
        let (frames, rest) = pending.as_chunks::<FRAME>();
        self.unframed = rest.to_vec();
        frames.iter().try_for_each(|frame| self.frame(frame, hint, tell))
    }

    /// Ends the utterance that is under way, as when the stream ends.
    pub fn flush(&mut self, hint: &dyn Fn() -> Hint, tell: &mut dyn FnMut(Hearing)) -> Result<(), VoiceError> {
        self.hear(&vec![0.0; (self.pause_frames + LEAD_FRAMES) * FRAME], hint, tell)
    }

    /// Forgets the utterance that is under way, and hears nothing more until the next pause.
    pub(crate) fn skip_utterance(&mut self) {
        (self.voiced, self.silent, self.utterance, self.words, self.is_skipping) = (0, 0, Vec::new(), None, true);
    }

    /// The words of a whole recording, whatever pauses it has.
    pub fn recording(&mut self, samples: &[f32], hint: &Hint) -> Result<String, VoiceError> {
        let (mut parts, pause) = (Vec::new(), std::mem::replace(&mut self.pause_frames, 3 * RATE / FRAME));
        let mut tell = |hearing| {
            if let Hearing::Ended(words) = hearing {
                parts.push(words);
            }
        };
        // A recording may be of any loudness.
        let gain = (0.5 / samples.iter().fold(0.0, |most, sample| sample.abs().max(most))).min(10.0);
        let samples: Vec<f32> = samples.iter().map(|sample| sample * gain).collect();
        self.activity = Activity::new();
        let outcome =
            self.hear(&samples, &|| hint.clone(), &mut tell).and_then(|()| self.flush(&|| hint.clone(), &mut tell));
        self.pause_frames = pause;
        outcome.map(|()| parts.join(" ").trim().to_owned())
    }

    fn frame(
        &mut self,
        frame: &[f32; FRAME],
        hint: &dyn Fn() -> Hint,
        tell: &mut dyn FnMut(Hearing),
    ) -> Result<(), VoiceError> {
        let sound = self.activity.of(frame);
        let is_voiced = sound == Sound::Voice;
        if self.is_skipping {
            self.silent = if sound == Sound::Quiet { self.silent + 1 } else { 0 };
            self.is_skipping = self.silent < self.pause_frames;
            return Ok(());
        }
        if is_voiced || (sound == Sound::Trailing && self.voiced > 0) {
            (self.voiced, self.silent, self.words) = (self.voiced + usize::from(is_voiced), 0, None);
        } else {
            self.silent += 1;
        }
        // A long hesitation tells Whisper nothing, and costs it time.
        if self.voiced == 0 || self.silent <= 2 * LEAD_FRAMES {
            self.utterance.extend(frame);
        }
        if self.voiced < LEAST_VOICED_FRAMES {
            if self.silent > TAIL_FRAMES {
                self.voiced = 0;
                self.utterance.drain(..self.utterance.len().saturating_sub(LEAD_FRAMES * FRAME));
            }
            return Ok(());
        } else if is_voiced && self.voiced == LEAST_VOICED_FRAMES {
            tell(Hearing::Began);
        }
        let is_over = self.silent >= self.pause_frames || self.utterance.len() >= MOST_SAMPLES;
        if self.words.is_none() && (is_over || (self.silent == TAIL_FRAMES && self.pause_frames <= HASTY_FRAMES)) {
            let words = self.transcriber.transcribe(&self.utterance, &hint())?;
            tell(Hearing::SoFar(words.clone()));
            self.words = Some(words);
        }
        if is_over {
            tell(Hearing::Ended(self.words.take().unwrap_or_default()));
            (self.voiced, self.utterance) = (0, Vec::new());
        }
        Ok(())
    }
}
