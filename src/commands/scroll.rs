use anyhow::Result;
use tapsight_agent::Locator;
use tapsight_screen::Direction;

use super::{Outcome, phrase};
use crate::output;
use crate::settings::Settings;

#[derive(clap::Args)]
pub struct Args {
    /// Where the content to bring into view lies: up, down, left or right
    #[arg(default_value = "down")]
    direction: Direction,
    /// Go on until this shows, or the list ends
    #[arg(long, value_name = "PHRASE", value_parser = phrase)]
    to: Option<String>,
}

pub fn run(args: Args, settings: &Settings) -> Result<Outcome> {
    let mut agent = settings.agent()?;
    if let Some(phrase) = args.to {
        output::print(format_args!("reached {}", agent.scroll_to(&Locator::Phrase(phrase), args.direction)?))?;
    } else if !agent.scroll(args.direction)? {
        output::note(format_args!("nothing moved: the screen scrolls no further {}", args.direction));
        return Ok(Outcome::NotFound);
    }
    Ok(Outcome::Done)
}
