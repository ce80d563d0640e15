use std::path::PathBuf;

use anyhow::Result;
use tapsight_voice::{ALWAYS, Registry};

use super::{Outcome, open_image};
use crate::output;
use crate::settings::Settings;

#[derive(clap::Args)]
pub struct Args {
    /// List them for this screenshot instead of the device's screen
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

/// The commands of a screenshot, or of the device's screen. A black one has none, and says so.
pub fn registry(image: Option<&PathBuf>, settings: &Settings) -> Result<Registry> {
    let (frame, screen) = match image.map(|path| open_image(path)).transpose()? {
        Some(frame) => settings.perceiver()?.see(&frame).map(|screen| (frame, screen))?,
        None => settings.agent()?.snapshot().map(|seen| (seen.sight.frame, seen.sight.screen))?,
    };
    if frame.is_black() {
        output::note(tapsight_voice::BLACK_SCREEN);
    }
    Ok(Registry::of(screen))
}

pub fn run(args: &Args, settings: &Settings) -> Result<Outcome> {
    let registry = registry(args.image.as_ref(), settings)?;
    if args.json {
        output::print_json(
            &serde_json::json!({"commands": registry.commands(), "always": ALWAYS.split("; ").collect::<Vec<_>>()}),
        )?;
        return Ok(Outcome::Done);
    }
    let rows = registry
        .commands()
        .iter()
        .map(|each| [each.number.to_string(), each.phrase.clone(), format!("{:.2}", each.confidence)]);
    output::print_table(&[["#", "SAY", "SURE"].map(String::from)].into_iter().chain(rows).collect::<Vec<_>>())?;
    output::print(format_args!("\nOn any screen: {ALWAYS}"))?;
    Ok(Outcome::Done)
}
