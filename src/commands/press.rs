use anyhow::Result;
use tapsight_screen::{Action, Key};

use super::Outcome;
use crate::settings::Settings;

#[derive(clap::Args)]
pub struct Args {
    /// back, home, recents, enter, tab, backspace, volume-up and so on; a KeyEvent code; or hide-keyboard
    #[arg(required = true, value_parser = press)]
    keys: Vec<Press>,
}

#[derive(Clone)]
enum Press {
    Key(Key),
    /// Back, but only if the keyboard is up.
    HideKeyboard,
}

fn press(name: &str) -> Result<Press, String> {
    match name.to_lowercase().replace([' ', '_'], "-").as_str() {
        "hide-keyboard" => Ok(Press::HideKeyboard),
        _ => name.parse().map(Press::Key).map_err(|choices| format!("{choices}, hide-keyboard")),
    }
}

pub fn run(args: Args, settings: &Settings) -> Result<Outcome> {
    let mut agent = settings.agent()?;
    for press in args.keys {
        match press {
            Press::Key(key) => agent.act(&Action::Press(vec![key]))?,
            Press::HideKeyboard => _ = agent.hide_keyboard()?,
        }
    }
    Ok(Outcome::Done)
}
