use anyhow::Result;
use tapsight_agent::{Target, Typed};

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
    let check = match settings.agent()?.type_text(&args.text, args.into.map(Target::Phrase).as_ref())? {
        Typed::ReadBack => "read them back",
        Typed::Mended => "read them back, after typing lost keys again",
        Typed::Masked => "the field masks them",
        _ => "could not read them back",
    };
    // The text itself is left out, since it may be a password.
    output::print(format_args!("typed {} characters; {check}", args.text.chars().count()))?;
    Ok(Outcome::Done)
}
