use anyhow::Result;
use tapsight_agent::Locator;

use super::{Outcome, phrase};
use crate::settings::Settings;

#[derive(clap::Args)]
pub struct Args {
    /// The element to hold and move, such as "Groceries"
    #[arg(value_parser = phrase)]
    from: String,
    /// The element to drop it on
    #[arg(value_parser = phrase)]
    onto: String,
}

pub fn run(args: Args, settings: &Settings) -> Result<Outcome> {
    if !settings.agent()?.drag(Locator::Phrase(args.from), Locator::Phrase(args.onto))?.has_changed {
        log::warn!("nothing changed on the screen");
    }
    Ok(Outcome::Done)
}
