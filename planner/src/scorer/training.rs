//! Turns training's screens into the scorer's inputs. `examples/scorer_features.rs` runs it; it is no part of the API.

use serde::Deserialize;
use tapsight_models::ScorerInput;

use super::{Context, Label, Scene, features};
use crate::Goal;
use crate::goal::Intent;

/// A step on the way: the screen's title, the control, and whether it is the goal's item or target.
#[derive(Deserialize)]
struct Taken {
    title: String,
    label: Label,
    is_item: bool,
    is_target: bool,
}

#[derive(Deserialize)]
struct Example {
    goal: String,
    way: Vec<Taken>,
    scene: Scene,
}

/// The inputs for one line of JSON: one for each label, and one for scrolling on. None if the goal is not one wish.
pub fn inputs(line: &str) -> serde_json::Result<Vec<ScorerInput>> {
    let Example { goal, way, scene } = serde_json::from_str(line)?;
    let intents = goal.parse::<Goal>().map(|goal| goal.intents).unwrap_or_default();
    let [(_, Intent::Wish(wish))] = &intents[..] else { return Ok(Vec::new()) };
    let context = way.iter().fold(Context::default(), |context, taken| Context {
        item: context.item.clone().or(taken.is_item.then(|| taken.label.text.clone())),
        has_committed: context.has_committed || taken.is_target,
        ..context.after(wish, &taken.title, &taken.label)
    });
    Ok(features::inputs(wish, &context, &scene))
}
