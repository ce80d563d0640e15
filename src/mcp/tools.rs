//! The tools, as a client is told of them and as their calls are read.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rmcp::model::{Tool, ToolAnnotations};
use serde::Deserialize;
use serde_json::{Value, json};
use tapsight_screen::Direction;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Call {
    Look {
        #[serde(default)]
        picture: bool,
    },
    Tap {
        target: Option<String>,
        number: Option<usize>,
        #[serde(default)]
        long: bool,
    },
    Type {
        text: String,
        into: Option<String>,
    },
    Swipe {
        direction: Direction,
    },
    Press {
        key: String,
    },
    Open {
        app: String,
    },
    WaitFor {
        target: String,
        #[serde(default)]
        gone: bool,
        seconds: Option<u64>,
    },
    Do {
        goal: String,
        #[serde(default)]
        with: BTreeMap<String, String>,
        max_steps: Option<usize>,
    },
    RunScenario {
        path: PathBuf,
        #[serde(default)]
        env: BTreeMap<String, String>,
    },
}

pub fn all() -> Vec<Tool> {
    let of = |kind: &str, about: &str| json!({"type": kind, "description": about});
    let texts =
        |about: &str| json!({"type": "object", "additionalProperties": {"type": "string"}, "description": about});
    let target = of(
        "string",
        "A label, an icon's name, or a phrase such as \"the second Delete\" or \"Edit next to Groceries\"",
    );
    let tool = |name: &'static str, about: &'static str, required: &[&str], properties: Value| {
        let schema =
            json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false});
        Tool::new(name, about, rmcp::model::object(schema))
            .annotate(ToolAnnotations::new().read_only(["look", "wait_for"].contains(&name)))
    };
    vec![
        tool(
            "look",
            "List the screen's elements, one a line.",
            &[],
            json!({"picture": of("boolean", "Also give the screenshot, with the elements numbered")}),
        ),
        tool(
            "tap",
            "Tap an element. If the target is absent or ambiguous, nothing is touched.",
            &[],
            json!({"target": target, "number": of("integer", "Its number in the latest list, instead of a target"), "long": of("boolean", "Touch and hold")}),
        ),
        tool(
            "type",
            "Type text, and read it back.",
            &["text"],
            json!({"text": {"type": "string"}, "into": of("string", "The field's label; without it, at the caret")}),
        ),
        tool(
            "swipe",
            "Move a finger across the screen. Up shows what lies below.",
            &["direction"],
            json!({"direction": {"type": "string", "enum": Direction::ALL}}),
        ),
        tool(
            "press",
            "Press a key.",
            &["key"],
            json!({"key": of("string", "back, home, recents, enter, backspace, volume up and so on")}),
        ),
        tool(
            "open",
            "Open an app or a link.",
            &["app"],
            json!({"app": of("string", "A package, an app's name, or a link")}),
        ),
        tool(
            "wait_for",
            "Wait until an element shows.",
            &["target"],
            json!({"target": target, "gone": of("boolean", "Wait until it has gone instead"), "seconds": of("integer", "How long, up to 300; 15 by default")}),
        ),
        tool(
            "do",
            "Pursue a goal such as \"switch to the dark theme\" over several steps. It leaves alone what pays, deletes, sends or signs out, unless the goal asks for that.",
            &["goal"],
            json!({"goal": {"type": "string"}, "with": texts("Values for fields, by their names"), "max_steps": of("integer", "40 by default")}),
        ),
        tool(
            "run_scenario",
            "Run a Maestro flow, or a folder of them.",
            &["path"],
            json!({"path": {"type": "string"}, "env": texts("Its variables")}),
        ),
    ]
}
