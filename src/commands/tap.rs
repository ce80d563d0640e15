use std::path::PathBuf;

use anyhow::{Context, Result};
use tapsight_agent::{Action, Locator};
use tapsight_screen::{Direction, State};

use super::{Outcome, open_template, phrase};
use crate::output;
use crate::settings::Settings;

#[derive(clap::Args)]
pub struct Args {
    /// Such as "Sign in", "back", "the second Delete" or "Edit next to Groceries"
    #[arg(required_unless_present = "template", value_parser = phrase)]
    phrase: Vec<String>,
    /// Tap where this picture shows; it may be cut from a screenshot of any resolution
    #[arg(long, value_name = "FILE", conflicts_with = "phrase")]
    template: Option<PathBuf>,
    /// Tap twice
    #[arg(long, conflicts_with = "long")]
    double: bool,
    /// Touch and hold
    #[arg(long)]
    long: bool,
    /// Scroll down to it first, as far as the end of the list
    #[arg(long)]
    scroll: bool,
    /// Print the element as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, settings: &Settings) -> Result<Outcome> {
    let target =
        args.template.map_or_else(|| Ok(Locator::Phrase(args.phrase.join(" "))), |path| open_template(&path))?;
    let (action, done) = match (args.double, args.long) {
        (true, _) => (Action::DoubleTap(target.clone()), "double-tapped"),
        (_, true) => (Action::LongPress(target.clone()), "long-pressed"),
        _ => (Action::Tap(target.clone()), "tapped"),
    };
    let mut agent = settings.agent()?;
    if args.scroll {
        agent.scroll_to(&target, Direction::Down)?;
    }
    let element = agent.perform(&action)?.element.context("nothing was touched")?;
    if element.is(State::Disabled) {
        log::warn!("it looks disabled, so the touch may have done nothing");
    }
    if args.json {
        output::print_json(&element)?
    } else {
        output::print(format_args!("{done} {element}"))?
    }
    Ok(Outcome::Done)
}
