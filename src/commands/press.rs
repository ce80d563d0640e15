use anyhow::Result;
use tapsight_agent::Action;

use super::Outcome;
use crate::settings::Settings;

#[derive(clap::Args)]
pub struct Args {
    /// back, home, recents, enter, tab, backspace, volume-up and so on; a KeyEvent code; or hide-keyboard
    #[arg(required = true, value_parser = press)]
    keys: Vec<Action>,
}

fn press(name: &str) -> Result<Action, String> {
    match name.to_lowercase().replace([' ', '_'], "-").as_str() {
        "hide-keyboard" => Ok(Action::HideKeyboard),
        _ => name.parse().map(Action::press).map_err(|choices| format!("{choices}, hide-keyboard")),
    }
}

pub fn run(args: Args, settings: &Settings) -> Result<Outcome> {
    let mut agent = settings.agent()?;
    args.keys.iter().try_for_each(|key| agent.perform(key).map(drop))?;
    Ok(Outcome::Done)
}
