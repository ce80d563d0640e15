//! One file a subcommand, and the arguments that several share.

pub mod check;
#[cfg(feature = "voice")]
pub mod console;
pub mod devices;
#[cfg(feature = "voice")]
pub mod dictionary;
pub mod diff;
pub mod doctor;
pub mod drag;
pub mod explore;
pub mod find;
#[cfg(feature = "hub")]
pub mod hub;
#[cfg(not(all(feature = "hub", feature = "mcp", feature = "voice")))]
pub mod left_out;
#[cfg(feature = "voice")]
pub mod list_commands;
#[cfg(feature = "voice")]
pub mod listen;
pub mod manual;
pub mod merge;
pub mod open;
pub mod pinch;
pub mod press;
pub mod pursue;
#[cfg(feature = "voice")]
pub mod say;
pub mod scroll;
pub mod see;
pub mod swipe;
pub mod tap;
pub mod test;
pub mod type_text;

use std::path::Path;

#[cfg(not(feature = "hub"))]
pub use left_out as hub;
#[cfg(not(feature = "mcp"))]
pub use left_out as mcp;
#[cfg(not(feature = "voice"))]
pub use {left_out as console, left_out as dictionary, left_out as list_commands, left_out as listen, left_out as say};

use anyhow::{Context, Result, ensure};
use tapsight_agent::Locator;
use tapsight_matching::MOST_PHRASE_CHARACTERS;
use tapsight_perception::Template;
use tapsight_screen::Frame;

/// The exit status.
#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Done = 0,
    NotFound = 1,
    Unusable = 2,
    Interrupted = 130,
}

fn open_image(path: &Path) -> Result<Frame> {
    Frame::open(path).with_context(|| path.display().to_string())
}

fn open_screenshot(path: &Path) -> Result<Frame> {
    let frame = open_image(path)?;
    ensure!(
        !frame.is_black(),
        "{}: the picture is black, as when an app forbids screenshots (FLAG_SECURE); use a build without that flag",
        path.display()
    );
    Ok(frame)
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

fn open_template(path: &Path) -> Result<Locator> {
    Ok(Locator::Picture(Template::new(&open_image(path)?).with_context(|| path.display().to_string())?))
}

fn variable(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .filter(|(name, _)| !name.is_empty())
        .map(|(name, value)| (name.to_owned(), value.to_owned()))
        .ok_or("write it as NAME=VALUE")
}

pub fn phrase(text: &str) -> Result<String, String> {
    match text.trim().chars().count() {
        0 => Err("a phrase cannot be empty; give the element's text or its icon's name".into()),
        1..=MOST_PHRASE_CHARACTERS => Ok(text.to_owned()),
        _ => Err(format!("a phrase has at most {MOST_PHRASE_CHARACTERS} characters; give its first few words")),
    }
}
