use anyhow::Result;

use super::{Outcome, phrase};
use crate::output;
use crate::settings::Settings;

#[derive(clap::Args)]
pub struct Args {
    /// A package, a link, or an app's name
    #[arg(value_parser = phrase)]
    app: String,
    /// Stop the app and start it afresh
    #[arg(long)]
    restart: bool,
}

pub fn run(args: Args, settings: &Settings) -> Result<Outcome> {
    let mut agent = settings.agent()?;
    if args.restart {
        agent.restart(&args.app)?
    } else {
        agent.open(&args.app)?
    }
    output::print(format_args!("opened {}", agent.device().foreground()?.unwrap_or(args.app)))?;
    Ok(Outcome::Done)
}
