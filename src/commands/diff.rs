use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use tapsight_perception::{Change, Shot, compare, draw_changes};

use super::{Outcome, is_same_file, open_screenshot};
use crate::output;
use crate::settings::Settings;

#[derive(clap::Args)]
pub struct Args {
    /// The earlier screenshot
    before: PathBuf,
    /// The later one
    after: PathBuf,
    /// Print the changes as one line of JSON
    #[arg(long)]
    json: bool,
    /// Save both pictures side by side, with the changes boxed and numbered
    #[arg(long, value_name = "FILE")]
    draw: Option<PathBuf>,
}

pub fn run(args: &Args, settings: &Settings) -> Result<Outcome> {
    let overwrites = |drawing: &PathBuf| is_same_file(drawing, &args.before) || is_same_file(drawing, &args.after);
    ensure!(!args.draw.as_ref().is_some_and(overwrites), "--draw would overwrite a screenshot; name another file");
    let (before, after) = (open_screenshot(&args.before)?, open_screenshot(&args.after)?);
    let mut perceiver = settings.perceiver()?;
    let (was, is) = (perceiver.see(&before)?, perceiver.see(&after)?);
    let changes = compare(&Shot::new(&before, &was), &Shot::new(&after, &is));
    if let Some(path) = &args.draw {
        draw_changes(&before, &after, &changes).save(path).with_context(|| path.display().to_string())?;
    }
    if args.json {
        output::print_json(
            &json!({"same": changes.is_empty(), "changes": changes.iter().map(described).collect::<Vec<_>>()}),
        )?;
    } else if changes.is_empty() {
        output::print("the screens are the same")?;
    } else {
        (1..).zip(&changes).try_for_each(|(number, change)| output::print(format_args!("{number}. {change}")))?;
    }
    Ok(if changes.is_empty() { Outcome::Done } else { Outcome::NotFound })
}

fn described(change: &Change) -> serde_json::Value {
    let mut fields = json!(change);
    fields["description"] = change.to_string().into();
    fields
}
