use anyhow::Result;
use tapsight_executor::{DeviceError, Server};
use tapsight_screen::one_line;

use super::Outcome;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// Print one line of JSON for each device
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Outcome> {
    let devices = Server::from_env()?.devices()?;
    anyhow::ensure!(!devices.is_empty(), DeviceError::NoDevice);
    if args.json {
        devices.iter().try_for_each(output::print_json)?;
    } else {
        let rows =
            devices.iter().map(|each| [&each.serial, &each.state, each.model.as_deref().unwrap_or("")].map(one_line));
        output::print_table(
            &[["SERIAL", "STATE", "MODEL"].map(String::from)].into_iter().chain(rows).collect::<Vec<_>>(),
        )?;
    }
    devices.iter().filter_map(|each| each.problem()).for_each(output::note);
    Ok(Outcome::Done)
}
