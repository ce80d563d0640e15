//! What `say`, `listen` and `console` share: their flags, the dictionary, and how a session's events are printed.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use tapsight_dictionary::{Dictionary, DictionaryError};
use tapsight_models::DEFAULT_SPEECH_MODEL;
use tapsight_voice::{Ear, Event, Mode, Options, Status, Transcriber};

use crate::output;
use crate::settings::{Settings, data_folder};

const BETWEEN_SYNCS: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct Recognition {
    /// How alike a fuzzy match must be, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value_t = 0.7, value_parser = share)]
    pub threshold: f64,
    /// tiny.en, base.en, a folder of Whisper's files from Hugging Face, or a ggml file
    #[arg(long, value_name = "NAME", default_value = DEFAULT_SPEECH_MODEL, env = "TAPSIGHT_SPEECH_MODEL")]
    speech_model: String,
    /// The silence that ends a command; raise it for slow or halting speech
    #[arg(long, value_name = "MS", default_value_t = 500, env = "TAPSIGHT_PAUSE", value_parser = clap::value_parser!(u64).range(160..=10_000))]
    pause: u64,
}

#[derive(clap::Args)]
pub struct Listening {
    #[command(flatten)]
    pub recognition: Recognition,
    /// rabbit sends each command at once; turtle waits for "send"
    #[arg(long, default_value = "rabbit", value_parser = ["rabbit", "turtle"], ignore_case = true)]
    mode: String,
    /// How long an offer to learn stands
    #[arg(long, value_name = "SECONDS", default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..=3600))]
    prompt_time: u64,
    /// What ends "stop listening"
    #[arg(long, value_name = "WORDS", default_value = "start listening", value_parser = crate::commands::phrase)]
    wake_phrase: String,
    /// Where each saved scenario gets a folder
    #[arg(long, value_name = "DIR", default_value = ".")]
    scenario_dir: PathBuf,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("give a number from 0 to 1")
}

pub fn dictionary() -> Result<Dictionary> {
    Ok(Dictionary::open(&data_folder()?.join("dictionary.sqlite"))?)
}

/// Syncs now and then for as long as the process runs, while sync is on. A hub that stays away costs one warning.
pub fn sync_in_the_background() -> Result<()> {
    let (mut dictionary, mut has_warned) = (dictionary()?, false);
    std::thread::spawn(move || {
        loop {
            match dictionary.sync() {
                Ok(_) | Err(DictionaryError::SyncIsOff) => has_warned = false,
                Err(error) if !std::mem::replace(&mut has_warned, true) => log::warn!("{error}"),
                Err(_) => {}
            }
            std::thread::sleep(BETWEEN_SYNCS);
        }
    });
    Ok(())
}

impl Recognition {
    pub fn ear(&self) -> Result<Ear> {
        Ok(Ear::new(Transcriber::load(&self.speech_model)?, Duration::from_millis(self.pause)))
    }

    pub fn options(&self, settings: &Settings) -> Result<Options> {
        let mut options = Options::default();
        (options.threshold, options.errand) = (self.threshold, settings.goal_options()?);
        Ok(options)
    }
}

impl Listening {
    pub fn options(&self, settings: &Settings) -> Result<Options> {
        let mut options = self.recognition.options(settings)?;
        options.mode = if self.mode.eq_ignore_ascii_case("turtle") { Mode::Turtle } else { Mode::Rabbit };
        (options.prompt_time, options.wake_phrase) = (Duration::from_secs(self.prompt_time), self.wake_phrase.clone());
        options.scenario_folder = self.scenario_dir.clone();
        Ok(options)
    }
}

/// Prints what a person at a terminal needs of an event.
pub fn print(event: &Event) -> std::io::Result<()> {
    let numbered = |lines: &mut dyn Iterator<Item = String>| {
        (1..).zip(lines).map(|(number, line)| format!("\n  {number}. {line}")).collect::<String>()
    };
    match event {
        Event::Command { status: Status::Sent, .. } => Ok(()),
        Event::Command { heard, status, detail, choices, .. } => {
            let sign = match status {
                Status::Done => "✓",
                Status::Choosing | Status::Confirming => "?",
                _ => "✗",
            };
            output::print(format_args!("{sign} {heard:?}: {detail}{}", numbered(&mut choices.iter().cloned())))
        }
        Event::State { overlay: tapsight_voice::Overlay::Numbers(elements), .. } => {
            output::print(format_args!("Numbers:{}", numbered(&mut elements.iter().map(ToString::to_string))))
        }
        Event::Prompt { original, correction, .. } => {
            output::print(format_args!("🧠 Learn that {original:?} means {correction:?}? ✓ yes  ✗ no"))
        }
        Event::Step { number, text, .. } => output::print(format_args!("  {number}. {text}")),
        Event::Answered { response, .. } => output::print(format_args!("🧠 {}", response.name())),
        Event::Help { phrases } => output::print(phrases.join("\n")),
        Event::Notice { text, .. } => {
            output::note(text);
            Ok(())
        }
        _ => Ok(()),
    }
}
