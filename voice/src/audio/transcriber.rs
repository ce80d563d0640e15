//! Speech to text, with Whisper.

use tapsight_dictionary::sound_likeness;
use tapsight_models::{ModelError, speech_model};
use whisper_rs::{
    FullParams, SamplingStrategy, WhisperContext, WhisperContextParameters, WhisperError, WhisperState, WhisperTokenId,
};

use super::RATE;
use super::constrained::Search;
use crate::{Hint, VoiceError, normalised};

/// Whisper was trained on 30 s, or 1,500 positions. Clear speech needs far fewer; a brief utterance that stays in doubt
/// gets a second try with more, which stands noise better.
const POSITIONS: [usize; 2] = [256, 576];
const BRIEF: usize = 7 * RATE / 2;
const POSITIONS_A_SECOND: usize = 50;
/// Given noise, it writes something all the same, with tokens that are on average less likely than this.
const LEAST_LOG_PROBABILITY: f32 = -1.6;

/// A label is taken for what was said if it is less likely than the free transcript by no more than this, in nats.
const MARGIN: f32 = 6.0;
/// A short label fits many sounds, so it gets less.
const MARGIN_A_LETTER: f32 = 1.1;
const LEAST_LIKENESS: f64 = 0.42;
const MOST_PROMPT_TOKENS: usize = 160;

/// A loaded speech model.
pub struct Transcriber {
    context: WhisperContext,
    state: WhisperState,
    threads: usize,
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

fn is_a_loop(text: &str) -> bool {
    let words = tapsight_matching::words(text);
    words.len() > 3 && words.iter().all(|word| *word == words[0] && word.starts_with(char::is_alphabetic))
}

/// Whether the free transcript lets a label stand. Asked about labels that were not said, Whisper still has a favourite,
/// so the two must sound somewhat alike; and what was plainly heard never becomes its opposite, or another number.
fn bears_out(heard: &str, command: &str, chance: f32) -> bool {
    let [said, meant] = [heard, command].map(normalised);
    let [said_digits, digits] =
        [&said, &meant].map(|text| text.chars().filter(char::is_ascii_digit).collect::<String>());
    let name = |text: &str| text.split_once(' ').map_or("", |(_, rest)| rest).to_owned();
    let is_alike = sound_likeness(&name(&said), &name(&meant)) >= LEAST_LIKENESS
        || sound_likeness(&said, &meant) >= LEAST_LIKENESS + 0.25;
    let is_other_number = !said_digits.is_empty() && said_digits != digits;
    let is_ending =
        said.contains(' ') && name(&meant).len() > name(&said).len() && name(&meant).ends_with(&name(&said));
    (is_alike || chance > -2.0) && !is_other_number && !is_ending && !tapsight_matching::are_opposed(heard, command)
}

impl Transcriber {
    /// Loads a model by any name that [`speech_model`] takes.
    pub fn load(model: &str) -> Result<Self, VoiceError> {
        // Otherwise it prints its every step.
        whisper_rs::install_logging_hooks();
        let context = WhisperContext::new_with_params(speech_model(model)?, WhisperContextParameters::default())
            .map_err(fault)?;
        let threads = std::thread::available_parallelism().map_or(2, |cores| cores.get().min(4));
        Ok(Self { state: context.create_state().map_err(fault)?, context, threads })
    }

    fn tokens(&self, text: &str) -> Result<Vec<WhisperTokenId>, WhisperError> {
        // There are never more tokens than bytes, and a smaller buffer would not be reported safely.
        self.context.tokenize(&text.replace('\0', ""), text.len() + 1)
    }

    /// The words of one utterance, leaning toward the hint's. Empty if it has none.
    pub fn transcribe(&mut self, samples: &[f32], hint: &Hint) -> Result<String, VoiceError> {
        let mut prompt = self.tokens(&hint.prompt()).map_err(fault)?;
        prompt.drain(..prompt.len().saturating_sub(MOST_PROMPT_TOKENS));
        let mut heard = String::new();
        for positions in POSITIONS.into_iter().take(if samples.len() <= BRIEF { 2 } else { 1 }) {
            let (words, likelihood, count) = self.freely(samples, &prompt, positions).map_err(fault)?;
            if is_a_loop(&words) {
                // The prompt is what sets it going round.
                prompt = self.tokens(&Hint::default().prompt()).map_err(fault)?;
                continue;
            }
            let words = if likelihood >= LEAST_LOG_PROBABILITY * count as f32 { words } else { String::new() };
            if !hint.leaves_doubt(&words) {
                return Ok(words);
            } else if count > 0 && samples.len() <= BRIEF {
                let (chance, label) = self.likeliest_label(hint, prompt.len(), likelihood).map_err(fault)?;
                let is_near = |label: &usize| likelihood - chance < MARGIN_A_LETTER * hint.labels[*label].len() as f32;
                if let Some(command) = label
                    .filter(is_near)
                    .map(|label| format!("Tap {}.", hint.labels[label]))
                    .filter(|command| bears_out(&words, command, chance))
                {
                    return Ok(command);
                }
            }
            heard = if words.is_empty() { heard } else { words };
        }
        Ok(heard)
    }

    /// The words, their log-probability, and their number of tokens.
    fn freely(
        &mut self,
        samples: &[f32],
        prompt: &[WhisperTokenId],
        positions: usize,
    ) -> Result<(String, f32, usize), WhisperError> {
        let seconds = samples.len().div_ceil(RATE);
        let mut params = FullParams::new(SamplingStrategy::Greedy { best_of: 1 });
        params.set_n_threads(self.threads as i32);
        params.set_audio_ctx((seconds * POSITIONS_A_SECOND + 96).next_multiple_of(64).clamp(positions, 1500) as i32);
        params.set_max_tokens(6 + 5 * seconds as i32);
        params.set_tokens(prompt);
        params.set_language(Some("en"));
        params.set_temperature_inc(0.0);
        params.set_no_context(true);
        params.set_no_timestamps(true);
        params.set_single_segment(true);
        params.set_suppress_nst(true);
        params.set_print_progress(false);
        self.state.full(params, &[samples, &[0.0; RATE / 4]].concat())?;
        let Some(segment) = self.state.get_segment(0) else { return Ok(Default::default()) };
        let tokens = (0..segment.n_tokens()).filter_map(|at| segment.get_token(at));
        Ok((
            without_echo(&segment.to_str_lossy()?),
            tokens.map(|token| token.token_data().plog).sum(),
            segment.n_tokens() as usize,
        ))
    }

    /// The label for which "Tap LABEL." is nearly as likely as the free transcript, if there is one. The decoder still
    /// holds the sound and the prompt.
    fn likeliest_label(
        &mut self,
        hint: &Hint,
        prompt_length: usize,
        free: f32,
    ) -> Result<(f32, Option<usize>), WhisperError> {
        let mut spellings = Vec::new();
        for (at, label) in hint.labels.iter().enumerate() {
            let capital: String =
                label.chars().take(1).flat_map(char::to_uppercase).chain(label.chars().skip(1)).collect();
            let letters = label.chars().map(String::from).collect::<Vec<_>>().join(" ");
            let spelled = Some(letters).filter(|_| label.chars().all(char::is_uppercase));
            for spelling in [label.to_lowercase(), capital].into_iter().chain(spelled) {
                spellings.push((at, self.tokens(&format!(" {spelling}"))?));
            }
        }
        let (endings, verb) = (
            [self.tokens(".")?, self.tokens("!")?, self.tokens("?")?, vec![self.context.token_eot()]].concat(),
            self.tokens(" Tap")?[0],
        );
        // The prompt's mark and its tokens come first, then the start and any language and task.
        let place = prompt_length + if self.context.is_multilingual() { 4 } else { 2 };
        let best = (free.max(-MARGIN * 2.0) - MARGIN, None);
        let mut search = Search { state: &mut self.state, threads: self.threads, endings: &endings, best, steps: 0 };
        let so_far = search.after(self.context.token_not(), place)?(verb);
        if so_far > best.0 {
            search.follow(
                verb,
                place + 1,
                so_far,
                &spellings.iter().map(|(at, tokens)| (*at, &tokens[..])).collect::<Vec<_>>(),
            )?;
        }
        Ok(search.best)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_echo_is_cut_and_a_repeated_word_is_not() {
        assert_eq!(without_echo(" Tap sign in. Tap sign in. Tap si"), "Tap sign in.");
        assert_eq!(without_echo("Type very, very good."), "Type very, very good.");
        assert_eq!(without_echo("5, 5"), "5, 5");
        assert!(is_a_loop("Tap tap tap tap") && !is_a_loop("0 0 0 0") && !is_a_loop("Tap tap to pay"));
    }

    #[test]
    fn a_label_never_stands_for_its_ending_its_opposite_or_another_number() {
        assert!(bears_out("Tap confer.", "Tap confirm.", -3.0));
        for (heard, command) in
            [("Tap mail.", "Tap gmail."), ("Tap sign out.", "Tap sign in."), ("Tap order 7.", "Tap order 17.")]
        {
            assert!(!bears_out(heard, command, -1.0), "{heard}");
        }
    }
}
