//! Finds which of a screen's labels the sound fits best, by asking Whisper how likely each is. Free transcription
//! mangles a short or rare word that it recognises well enough once it is the one being asked about.

use whisper_rs::{WhisperError, WhisperState, WhisperTokenId};

/// Each costs a pass of the decoder.
const MOST_STEPS: usize = 24;

/// A branch-and-bound search through the labels' tokens.
pub(super) struct Search<'a> {
    pub state: &'a mut WhisperState,
    pub threads: usize,
    /// The tokens that end a command.
    pub endings: &'a [WhisperTokenId],
    /// The log-probability to beat, and the label that has it.
    pub best: (f32, Option<usize>),
    pub steps: usize,
}

impl Search<'_> {
    /// The log-probability of each token after `token`, which stands at `place`.
    pub(super) fn after(
        &mut self,
        token: WhisperTokenId,
        place: usize,
    ) -> Result<impl Fn(WhisperTokenId) -> f32 + use<>, WhisperError> {
        self.steps += 1;
        self.state.decode(&[token], place, self.threads)?;
        let logits = self.state.get_logits()?.to_vec();
        let most = logits.iter().copied().fold(f32::MIN, f32::max);
        let total = most
            + logits.iter().filter(|logit| **logit > most - 16.0).map(|logit| (logit - most).exp()).sum::<f32>().ln();
        Ok(move |token: WhisperTokenId| logits[token as usize] - total)
    }

    /// `rests` holds each label that is still possible after `token`, with its remaining tokens.
    pub(super) fn follow(
        &mut self,
        token: WhisperTokenId,
        place: usize,
        so_far: f32,
        rests: &[(usize, &[WhisperTokenId])],
    ) -> Result<(), WhisperError> {
        let chance = self.after(token, place)?;
        let ended = so_far + self.endings.iter().map(|&ending| chance(ending).exp()).sum::<f32>().ln();
        if let Some((label, _)) = rests.iter().find(|(_, rest)| rest.is_empty() && ended > self.best.0) {
            self.best = (ended, Some(*label));
        }
        let mut nexts: Vec<_> = rests.iter().filter_map(|(_, rest)| rest.first().copied()).collect();
        nexts.sort_by(|a, b| chance(*b).total_cmp(&chance(*a)).then(a.cmp(b)));
        nexts.dedup();
        for next in nexts {
            if so_far + chance(next) > self.best.0 && self.steps < MOST_STEPS {
                let rests: Vec<_> =
                    rests.iter().filter_map(|(label, rest)| Some((*label, rest.strip_prefix(&[next])?))).collect();
                self.follow(next, place + 1, so_far + chance(next), &rests)?;
            }
        }
        Ok(())
    }
}
