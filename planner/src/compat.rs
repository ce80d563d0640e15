//! Released names that the planner no longer uses.

use serde_json::json;

use crate::goal::{Intent, Kind};
use crate::{Adviser, Goal};

/// The former name of [`MAX_GOAL_CHARS`](crate::MAX_GOAL_CHARS).
#[deprecated(note = "use `MAX_GOAL_CHARS`")]
pub const MOST_GOAL_CHARACTERS: usize = crate::MAX_GOAL_CHARS;

impl Adviser {
    /// The goal in smaller steps, if it has only one and the model's answer only adds places to pass through.
    #[deprecated(note = "a pursuit now asks the model at each screen instead")]
    pub fn split(&mut self, goal: &Goal) -> Goal {
        let [(_, Intent::Wish(wish))] = &goal.intents[..] else { return goal.clone() };
        if goal.entries().next().is_some() {
            return goal.clone();
        }
        let task = "Split the user's goal for an Android app into short steps, such as \"open X\" or \"turn on Y\".";
        let shape = json!({"steps": {"type": "array", "items": {"type": "string"}, "maxItems": 8}});
        let answer = self.ask(task, &json!({"goal": goal.sentence}), None, shape);
        let steps = answer.and_then(|answer| serde_json::from_value::<Vec<String>>(answer["steps"].clone()).ok());
        let only_opens =
            |(_, intent): &(String, Intent)| matches!(intent, Intent::Wish(step) if step.kind == Kind::Open);
        let is_sound = |split: &Goal| match split.intents.split_last() {
            Some(((_, Intent::Wish(last)), way)) => last.identity() == wish.identity() && way.iter().all(only_opens),
            _ => false,
        };
        steps.and_then(|steps| steps.join(", then ").parse().ok()).filter(is_sound).unwrap_or_else(|| goal.clone())
    }
}
