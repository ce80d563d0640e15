//! Speech to text, with Whisper.

use tapsight_models::{ModelError, speech_model};
use whisper_rs::{FullParams, SamplingStrategy, WhisperContext, WhisperContextParameters, WhisperError, WhisperState};

use super::RATE;
use crate::VoiceError;

/// Whisper was trained on 30 s, or 1,500 positions. It needs only this many, and some to spare, for a short utterance.
const LEAST_POSITIONS: usize = 256;
const POSITIONS_A_SECOND: usize = 50;
/// Given noise, it writes something all the same, with tokens that are on average less likely than this.
const LEAST_LOG_PROBABILITY: f32 = -1.6;

/// A loaded speech model.
pub struct Transcriber {
    context: WhisperContext,
    state: WhisperState,
}

fn fault(error: WhisperError) -> VoiceError {
    ModelError::Speech(format!("the speech model failed ({error}); check --speech-model")).into()
}

/// With a short context Whisper may say it all again, and again until it is cut off.
fn without_echo(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    let bare = |at: usize| words[at].trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
    let repeats = |period: usize| {
        (period..words.len()).all(|at| {
            bare(at) == bare(at - period) || (at + 1 == words.len() && bare(at - period).starts_with(&bare(at)))
        })
    };
    let is_sentence =
        |period: usize| words[period - 1].ends_with(['.', ',']) && !bare(0).starts_with(|c: char| c.is_ascii_digit());
    let period = (1..words.len()).find(|&period| is_sentence(period) && repeats(period));
    words[..period.unwrap_or(words.len())].join(" ")
}

impl Transcriber {
    /// Loads a model by any name that [`speech_model`] takes.
    pub fn load(model: &str) -> Result<Self, VoiceError> {
        // Otherwise it prints its every step.
        whisper_rs::install_logging_hooks();
        let context = WhisperContext::new_with_params(speech_model(model)?, WhisperContextParameters::default())
            .map_err(fault)?;
        Ok(Self { state: context.create_state().map_err(fault)?, context })
    }

    /// The words of one utterance, leaning toward those of `hint`. Empty if it has none.
    pub fn transcribe(&mut self, samples: &[f32], hint: &str) -> Result<String, VoiceError> {
        let (hint, seconds) = (hint.replace('\0', ""), samples.len().div_ceil(RATE));
        // There are never more tokens than bytes, and a smaller buffer would not be reported safely.
        let prompt = self.context.tokenize(&hint, hint.len() + 1).map_err(fault)?;
        let mut params = FullParams::new(SamplingStrategy::Greedy { best_of: 1 });
        params.set_n_threads(std::thread::available_parallelism().map_or(2, |cores| cores.get().min(4)) as i32);
        params.set_audio_ctx((seconds * POSITIONS_A_SECOND + 96).next_multiple_of(64).clamp(LEAST_POSITIONS, 1500) as i32);
        params.set_max_tokens(6 + 6 * seconds as i32);
        params.set_tokens(&prompt);
        params.set_language(Some("en"));
        params.set_temperature_inc(0.0);
        params.set_no_context(true);
        params.set_no_timestamps(true);
        params.set_single_segment(true);
        params.set_suppress_nst(true);
        params.set_print_progress(false);
        self.state.full(params, &[samples, &[0.0; RATE / 4]].concat()).map_err(fault)?;
        let Some(segment) = self.state.get_segment(0) else { return Ok(String::new()) };
        let likelihoods: Vec<f32> = (0..segment.n_tokens())
            .filter_map(|at| segment.get_token(at))
            .map(|token| token.token_data().plog)
            .collect();
        let is_speech = likelihoods.iter().sum::<f32>() >= LEAST_LOG_PROBABILITY * likelihoods.len() as f32;
        Ok(if is_speech { without_echo(&segment.to_str_lossy().map_err(fault)?) } else { String::new() })
    }
}

#[cfg(test)]
mod tests {
    use super::without_echo;

    #[test]
    fn an_echo_is_cut_and_a_repeated_word_is_not() {
        assert_eq!(without_echo(" Tap sign in. Tap sign in. Tap si"), "Tap sign in.");
        assert_eq!(without_echo("Type very, very good."), "Type very, very good.");
        assert_eq!(without_echo("5, 5"), "5, 5");
    }
}
