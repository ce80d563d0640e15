//! Stands in for each command whose Cargo feature this build lacks.

use anyhow::{Result, bail};

use super::Outcome;
use crate::settings::Settings;

const FEATURES: [(&str, bool); 3] =
    [("voice", cfg!(feature = "voice")), ("hub", cfg!(feature = "hub")), ("mcp", cfg!(feature = "mcp"))];

#[derive(clap::Args)]
#[command(after_help = "This build lacks this command. Build tapsight with its default features to get it.")]
pub struct Args {
    #[arg(hide = true, trailing_var_arg = true, allow_hyphen_values = true)]
    _ignored: Vec<String>,
}

pub fn run(_: &Args, _: &Settings) -> Result<Outcome> {
    let missing: Vec<_> = FEATURES.iter().filter(|(_, is_on)| !is_on).map(|(name, _)| *name).collect();
    bail!(
        "this command was left out of this build, which lacks the features {}; run `make release`, or install tapsight without --no-default-features. Voice needs CMake, clang and ALSA's headers to build",
        missing.join(", ")
    )
}
