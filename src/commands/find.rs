use std::path::PathBuf;

use anyhow::Result;
use tapsight_agent::Locator;
use tapsight_matching::Matcher;

use super::{Outcome, open_screenshot, open_template, phrase};
use crate::output;
use crate::settings::Settings;

#[derive(clap::Args)]
pub struct Args {
    /// Such as "Sign in", "back", "the second Delete" or "Edit next to Groceries"
    #[arg(required_unless_present = "template", value_parser = phrase)]
    phrases: Vec<String>,
    /// Look in this screenshot instead of on the device
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,
    /// Look for this picture, cut from a screenshot of any resolution; answered after the phrases
    #[arg(long, value_name = "FILE")]
    template: Vec<PathBuf>,
    /// Print an element or null for each, one a line
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, settings: &Settings) -> Result<Outcome> {
    let phrases = args.phrases.into_iter().map(|phrase| Ok(Locator::Phrase(phrase)));
    let targets = phrases.chain(args.template.iter().map(|path| open_template(path))).collect::<Result<Vec<_>>>()?;
    let (screen, frame) = match &args.image {
        Some(path) => {
            let frame = open_screenshot(path)?;
            (settings.perceiver()?.see(&frame)?, frame)
        }
        None => settings.look().map(|sight| (sight.screen, sight.frame))?,
    };
    let (mut matcher, mut outcome) = (Matcher::default(), Outcome::Done);
    for target in targets {
        let answer = target.find(&frame, &screen, &mut matcher);
        let explanation = answer.explain(&target.to_string());
        match (answer.element(), args.json) {
            (element, true) => output::print_json(&element)?,
            (Some(_), false) => output::print(&explanation)?,
            (None, false) => {}
        }
        if answer.element().is_none() {
            output::note(explanation);
            outcome = Outcome::NotFound;
        }
    }
    Ok(outcome)
}
