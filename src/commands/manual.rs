use anyhow::Result;
use clap::CommandFactory;

use super::Outcome;
use crate::{Cli, output};

#[derive(clap::Args)]
pub struct Completions {
    shell: clap_complete::Shell,
}

#[derive(clap::Args)]
pub struct Pages {
    /// Write a page for every command into this folder, instead of printing the first
    folder: Option<std::path::PathBuf>,
}

pub fn completions(args: &Completions) -> Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "tapsight", &mut script);
    output::print(String::from_utf8_lossy(&script))?;
    Ok(Outcome::Done)
}

pub fn pages(args: &Pages) -> Result<Outcome> {
    match &args.folder {
        Some(folder) => {
            std::fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(Cli::command(), folder))?
        }
        None => clap_mangen::Man::new(Cli::command()).render(&mut std::io::stdout())?,
    }
    Ok(Outcome::Done)
}
