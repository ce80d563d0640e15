use std::path::PathBuf;

use anyhow::Result;
use tapsight_scenarios::Loader;

use super::Outcome;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// Flows, or folders in and under which every flow is checked
    #[arg(required_unless_present = "schema")]
    paths: Vec<PathBuf>,
    /// Print the JSON Schema of flows, for an editor
    #[arg(long, conflicts_with = "paths")]
    schema: bool,
}

pub fn run(args: &Args) -> Result<Outcome> {
    if args.schema {
        output::print(serde_json::to_string_pretty(&tapsight_scenarios::schema())?)?;
        return Ok(Outcome::Done);
    }
    let mut loader = Loader::default();
    let flows: usize = args.paths.iter().map(|path| loader.check(path)).sum();
    loader.problems().for_each(output::note);
    let errors = loader.problems().filter(|problem| problem.is_error).count();
    output::print(format_args!("flows: {flows}, errors: {errors}, warnings: {}", loader.problems().count() - errors))?;
    Ok(if errors == 0 { Outcome::Done } else { Outcome::Unusable })
}
