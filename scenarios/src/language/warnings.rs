//! What a step may say that is valid, and still does not mean what it seems to.

use super::values::{Piece, pieces};
use crate::problem::Problem;
use crate::script::is_true;
use crate::select::Pattern;
use crate::yaml::{Node, Value};

const HOLD_SELECTORS: &str = "visible notVisible element from cropOn ignore below above leftOf rightOf containsChild containsDescendants childOf";

/// The warnings for a step's fields, or for a selector.
pub(super) fn warnings(node: &Node, is_selector: bool) -> Vec<Problem> {
    let entries = match &node.value {
        Value::Text(text) if is_selector && !text.contains("${") => {
            return Vec::from_iter(Pattern::new(text).warning().map(|warning| node.place.warning(warning)));
        }
        Value::List(items) => return items.iter().flat_map(|item| warnings(item, is_selector)).collect(),
        _ => node.entries().unwrap_or_default(),
    };
    let of_field = entries.iter().flat_map(|entry| match (entry.key.as_str(), &entry.value.value) {
        ("text" | "id", _) if is_selector => warnings(&entry.value, true),
        ("when" | "while", _) => warnings(&entry.value, false),
        ("condition" | "true", Value::Text(text)) if is_always_true(text) => vec![
            entry.place.warning("this condition holds no `${...}`, so it is always true; put its expression in one"),
        ],
        (key, _) if HOLD_SELECTORS.split(' ').any(|known| known == key) => warnings(&entry.value, true),
        _ => Vec::new(),
    });
    of_field.collect()
}

fn is_always_true(condition: &str) -> bool {
    is_true(condition)
        && !condition.eq_ignore_ascii_case("true")
        && !pieces(condition).iter().any(|piece| matches!(piece, Piece::Script(_)))
}
