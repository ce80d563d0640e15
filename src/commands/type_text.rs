use anyhow::Result;
use tapsight_agent::{Action, Locator, Typed};

use super::{Outcome, phrase};
use crate::output;
use crate::settings::Settings;

#[derive(clap::Args)]
pub struct Args {
    /// What to type. A line break presses Enter
    #[arg(allow_hyphen_values = true)]
    text: String,
    /// The field, by its hint, caption or text; without it, the one that has the focus
    #[arg(long, value_name = "PHRASE", value_parser = phrase)]
    into: Option<String>,
}

pub fn run(args: Args, settings: &Settings) -> Result<Outcome> {
    let action = Action::Type { text: args.text.clone(), into: args.into.map(Locator::Phrase), erase: 0 };
    let check = match settings.agent()?.perform(&action)?.typed {
        Some(Typed::ReadBack) => "read them back",
        Some(Typed::Mended) => "read them back, after typing lost keys again",
        Some(Typed::Masked) => "the field masks them",
        _ => "could not read them back",
    };
    // The text itself is left out, since it may be a password.
    output::print(format_args!("typed {} characters; {check}", args.text.chars().count()))?;
    Ok(Outcome::Done)
}
