//! The tools. Their schemas and descriptions come from the types that their calls are read into.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rmcp::model::{Tool, ToolAnnotations};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Deserialize;
use tapsight_screen::Direction;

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
        /// Touch and hold
        #[serde(default)]
        long: bool,
    },
    /// Type text, and read it back.
    Type {
        text: String,
        /// The field's label; without it, at the caret
        into: Option<String>,
    },
    /// Move a finger across the screen. Up shows what lies below.
    Swipe {
        #[schemars(with = "String", extend("enum" = Direction::ALL))]
        direction: Direction,
    },
    /// Press a key.
    Press {
        /// back, home, recents, enter, backspace, volume up and so on
        key: String,
    },
    /// Open an app or a link.
    Open {
        /// A package, an app's name, or a link
        app: String,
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

/// One tool for each variant of [`Call`], whose schema is an object with the tool's name as its only property.
pub fn all() -> Vec<Tool> {
    let schema = SchemaSettings::default()
        .with(|settings| settings.inline_subschemas = true)
        .into_generator()
        .into_root_schema_for::<Call>();
    let tool = |variant: &serde_json::Value| {
        let (name, arguments) = variant["properties"].as_object()?.iter().next()?;
        let tool = Tool::new(name.clone(), variant["description"].as_str()?.to_owned(), arguments.as_object()?.clone());
        Some(tool.annotate(ToolAnnotations::new().read_only(["look", "wait_for"].contains(&name.as_str()))))
    };
    schema.as_value()["oneOf"].as_array().into_iter().flatten().filter_map(tool).collect()
}
