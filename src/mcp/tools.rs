//! The tools. Their schemas and descriptions come from the types that their calls are read into.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use rmcp::model::{Tool, ToolAnnotations};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Deserialize;
use tapsight_screen::Direction;

use super::answer::Answer;

const READERS: [&str; 5] = ["look", "wait_for", "assert", "compare", "logs"];

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Call {
    /// List the screen's elements, one a line.
    Look {
        /// Also give the screenshot, with the elements numbered
        #[serde(default)]
        picture: bool,
    },
    /// Tap an element. If the target is absent or ambiguous, nothing is touched.
    Tap {
        /// A label, an icon's name, or a phrase such as "the second Delete" or "Edit next to Groceries"
        target: Option<String>,
        /// Its number in the latest list, instead of a target
        number: Option<usize>,
        /// The id of the list that the number is from. If the screen has changed since, nothing is touched
        list: Option<u64>,
        /// x and y in the screen's pixels, instead of a target
        point: Option<[i32; 2]>,
        /// Touch and hold
        #[serde(default)]
        long: bool,
    },
    /// Type text, and read it back.
    Type {
        text: String,
        /// The field's label; without it, at the caret
        into: Option<String>,
        /// Empty that field first
        #[serde(default)]
        clear: bool,
        /// Mask the text from now on, as a password is by itself
        #[serde(default)]
        secret: bool,
    },
    /// Move a finger across the screen. Up shows what lies below.
    Swipe {
        #[schemars(with = "String", extend("enum" = Direction::ALL))]
        direction: Direction,
        /// Go on until this target shows, or the list ends
        until: Option<String>,
    },
    /// Hold one element, move it onto another and let go.
    Drag {
        /// A target, or "x,y"
        from: String,
        /// A target, or "x,y"
        to: String,
    },
    /// Zoom with two fingers. This needs scrcpy.
    Pinch {
        /// From 0.2 to 5; over 1 zooms in
        scale: f32,
        /// A target, or "x,y"; without it, the middle of the screen
        on: Option<String>,
    },
    /// Press a key.
    Press {
        /// back, home, recents, enter, backspace, volume up and so on; or "hide keyboard"
        key: String,
    },
    /// Open an app or a link.
    Open {
        /// A package, an app's name, a link, or the path of an APK to install first
        app: String,
        /// Stop the app first
        #[serde(default)]
        restart: bool,
    },
    /// Wait until an element shows.
    WaitFor {
        /// A label, an icon's name, or a phrase such as "the second Delete" or "Edit next to Groceries"
        target: String,
        /// Wait until it has gone instead
        #[serde(default)]
        gone: bool,
        /// How long, up to 300; 15 by default
        seconds: Option<u64>,
    },
    /// Check an element, giving the screen 5 s. A saved flow checks it too.
    Assert {
        target: String,
        /// Check that it does not show instead
        #[serde(default)]
        absent: bool,
        checked: Option<bool>,
        selected: Option<bool>,
        enabled: Option<bool>,
    },
    /// Say what has changed since an earlier list, in texts, states, places and colours.
    Compare {
        /// The id of one of the last eight lists
        list: u64,
    },
    /// Give the app's crashes and log lines that are new since the last call of this.
    Logs {
        /// The most log lines; 40 by default
        lines: Option<usize>,
    },
    /// List the devices, or choose one.
    Device { serial: Option<String> },
    /// Write the steps and assertions so far as a Maestro flow, with a variable for each secret.
    SaveFlow {
        /// A file ending in .yaml
        path: PathBuf,
        name: Option<String>,
        /// Only what was done after the list with this id was given
        since: Option<u64>,
        /// Keep the steps that crashed the app, so that the flow fails until that is mended
        #[serde(default)]
        keep_crashes: bool,
        /// Replace a file that exists
        #[serde(default)]
        overwrite: bool,
    },
    /// Pursue a goal such as "switch to the dark theme" over several steps. It leaves alone what pays, deletes, sends or signs out, unless the goal asks for that.
    Do {
        goal: String,
        /// Values for fields, by their names
        #[serde(default)]
        with: BTreeMap<String, String>,
        /// 40 by default
        max_steps: Option<usize>,
    },
    /// Run a Maestro flow, or a folder of them.
    RunScenario {
        path: PathBuf,
        /// Its variables
        #[serde(default)]
        env: BTreeMap<String, String>,
    },
}

fn schema_of<T: JsonSchema>() -> schemars::Schema {
    SchemaSettings::default()
        .with(|settings| settings.inline_subschemas = true)
        .into_generator()
        .into_root_schema_for::<T>()
}

/// One tool for each variant of [`Call`], whose schema is an object with the tool's name as its only property.
pub fn all() -> Vec<Tool> {
    let answer = Arc::new(schema_of::<Answer>().as_object().cloned().unwrap_or_default());
    let tool = |variant: &serde_json::Value| {
        let (name, arguments) = variant["properties"].as_object()?.iter().next()?;
        let tool = Tool::new(name.clone(), variant["description"].as_str()?.to_owned(), arguments.as_object()?.clone());
        let (reads, is_local) = (READERS.contains(&name.as_str()), ["device", "save_flow"].contains(&name.as_str()));
        // Whatever works an app may have it send or delete something.
        let hints = ToolAnnotations::new().read_only(reads).destructive(!reads && name != "device");
        Some(
            tool.with_raw_output_schema(answer.clone())
                .annotate(hints.idempotent(reads || is_local).open_world(!reads && !is_local)),
        )
    };
    schema_of::<Call>().as_value()["oneOf"].as_array().into_iter().flatten().filter_map(tool).collect()
}
