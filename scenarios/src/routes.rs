//! The file beside a flow that keeps the route of each of its `goal` steps.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use tapsight_planner::Route;

use crate::yaml::read_text;

const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
struct Routes {
    version: u32,
    /// By each goal as the flow has it written, so that no variable's value is in the file.
    #[serde(default)]
    goals: BTreeMap<String, Route>,
}

/// `checkout.routes.json` for `checkout.yaml`.
pub(crate) fn file_for(flow: &Path) -> PathBuf {
    flow.with_extension("routes.json")
}

fn open(file: &Path) -> Result<Routes, String> {
    if !file.exists() {
        return Ok(Routes::default());
    }
    let fault =
        |cause: String| format!("{} cannot be used ({cause}); mend it, or delete it to plan again", file.display());
    let json: serde_json::Value =
        serde_json::from_str(&read_text(file).map_err(fault)?).map_err(|error| fault(error.to_string()))?;
    match json["version"].as_u64() {
        Some(newer) if newer > VERSION.into() => {
            Err(format!("{} is of version {newer}, which needs a newer tapsight", file.display()))
        }
        _ => serde_json::from_value(json).map_err(|error| fault(error.to_string())),
    }
}

pub(crate) fn load(file: &Path, goal: &str) -> Result<Option<Route>, String> {
    Ok(open(file)?.goals.remove(goal))
}

/// Replaces the file in one move. Devices that run the same flow take turns, so that none loses another's route.
pub(crate) fn save(file: &Path, goal: &str, route: Route) -> Result<(), String> {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let mut routes = Routes { version: VERSION, ..open(file)? };
    routes.goals.insert(goal.to_owned(), route);
    let draft = file.with_extension(format!("{}.part", std::process::id()));
    let write = || {
        writeln!(std::fs::File::create(&draft)?, "{}", serde_json::to_string_pretty(&routes)?)?;
        std::fs::rename(&draft, file)
    };
    write().map_err(|error: std::io::Error| format!("the route was not saved in {} ({error})", file.display()))
}
