//! A JSON Schema of flows, for editors.

use serde_json::{Map, Value, json};

use super::table::{COMMANDS, CONDITION, SELECTOR, with_common};

fn field(name: &str) -> Value {
    let to = |definition: &str| json!({"$ref": format!("#/definitions/{definition}")});
    match name {
        "visible" | "notVisible" | "element" | "from" | "to" | "cropOn" | "below" | "above" | "leftOf" | "rightOf"
        | "containsChild" | "childOf" => to("selector"),
        "containsDescendants" => json!({"type": "array", "items": to("selector")}),
        "ignore" => json!({"anyOf": [{"type": "array", "items": to("selector")}, to("selector")]}),
        "when" | "while" => to("condition"),
        "commands" | "onFlowStart" | "onFlowComplete" => to("commands"),
        "env" | "with" | "permissions" | "arguments" | "properties" => {
            json!({"type": ["object", "null"], "additionalProperties": {"anyOf": [to("value"), {"type": "null"}]}})
        }
        "points" | "files" | "tags" | "allow" => {
            json!({"anyOf": [{"type": "array", "items": to("value")}, to("value")]})
        }
        _ => to("value"),
    }
}

fn object<'a>(fields: impl Iterator<Item = &'a str>, is_open: bool) -> Value {
    let properties: Map<_, _> = fields.map(|name| (name.to_owned(), field(name))).collect();
    json!({"type": "object", "properties": properties, "additionalProperties": is_open})
}

/// A JSON Schema (draft 7) that fits each document of a flow: its header, and its list of commands.
pub fn schema() -> Value {
    let forms = COMMANDS.iter().map(|syntax| {
        let full = if syntax.fields().any(|name| name == "containsChild") {
            field("element")
        } else {
            object(syntax.fields(), syntax.name == "inputText")
        };
        let forms: Vec<_> = [Some(full), syntax.shorthand.map(field), syntax.is_bare.then(|| json!({"type": "null"}))]
            .into_iter()
            .flatten()
            .collect();
        (syntax.name.to_owned(), json!({"anyOf": forms}))
    });
    let bare: Vec<_> = COMMANDS.iter().filter(|syntax| syntax.is_bare).map(|syntax| syntax.name).collect();
    let keyed = json!({"type": "object", "properties": forms.collect::<Map<_, _>>(), "additionalProperties": false, "minProperties": 1, "maxProperties": 1});
    let header = object("appId url name tags env properties onFlowStart onFlowComplete".split(' '), true);
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "tapsight flow",
        "anyOf": [header, field("commands")],
        "definitions": {
            "value": {"type": ["string", "number", "boolean"]},
            "selector": {"anyOf": [field("text"), object(with_common(SELECTOR), false)]},
            "condition": object(with_common(CONDITION), false),
            "commands": {"type": "array", "items": {"anyOf": [{"enum": bare}, keyed]}},
        },
    })
}
