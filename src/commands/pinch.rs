use anyhow::Result;
use tapsight_agent::{Locator, PINCH_SCALES};

use super::{Outcome, phrase};
use crate::settings::Settings;

#[derive(clap::Args)]
pub struct Args {
    /// From 0.2 to 5: 2 zooms in to twice the size, and 0.5 out to half
    #[arg(value_parser = scale)]
    scale: f32,
    /// What to zoom on, instead of the middle of the screen
    #[arg(value_parser = phrase)]
    phrase: Vec<String>,
}

fn scale(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|scale| PINCH_SCALES.contains(scale)).ok_or("give 0.2 to 5, and pinch again for more")
}

pub fn run(args: &Args, settings: &Settings) -> Result<Outcome> {
    let target = (!args.phrase.is_empty()).then(|| Locator::Phrase(args.phrase.join(" ")));
    if !settings.agent()?.pinch(target, args.scale)?.has_changed {
        log::warn!("nothing changed on the screen");
    }
    Ok(Outcome::Done)
}
