//! What can be said to the recorder. It says "scenario", since apps have their own "record", "play" and "save".

use serde::Deserialize;

use crate::spoken::number;

/// Something for the recorder to do. Steps count from 1.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ScenarioOrder {
    /// Begin a new scenario.
    Begin,
    /// Record more steps at its end.
    Continue,
    /// Stop recording.
    Finish,
    /// Add a visual check of the whole screen.
    AssertScreen,
    /// Take a step out.
    Remove(usize),
    /// Put the next thing that is done in a step's place.
    Replace(usize),
    /// Put this YAML in a step's place.
    Rewrite(usize, String),
    /// Play one step.
    Play(usize),
    /// Play the steps from this one on.
    PlayFrom(usize),
    /// Write it into a new folder.
    Save,
}

impl ScenarioOrder {
    pub(super) fn read(said: &str) -> Option<Self> {
        let words: Vec<_> = said.split(' ').filter(|word| !["a", "the"].contains(word)).collect();
        Some(match words[..] {
            ["record", "scenario"] | ["record", "new", "scenario"] => Self::Begin,
            ["continue", "scenario"] => Self::Continue,
            ["finish" | "end", "scenario"] => Self::Finish,
            ["play", "scenario"] => Self::PlayFrom(1),
            ["save", "scenario"] => Self::Save,
            ["assert" | "verify", "screen"] => Self::AssertScreen,
            ["remove" | "delete", "step", step] => Self::Remove(number(step)?),
            ["replace" | "edit", "step", step] => Self::Replace(number(step)?),
            ["play", "step", step] => Self::Play(number(step)?),
            ["play", "from", "step", step] => Self::PlayFrom(number(step)?),
            _ => return None,
        })
    }
}

/// As it is said.
impl std::fmt::Display for ScenarioOrder {
    fn fmt(&self, to: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Begin => to.write_str("record a scenario"),
            Self::Continue => to.write_str("continue the scenario"),
            Self::Finish => to.write_str("finish the scenario"),
            Self::AssertScreen => to.write_str("assert the screen"),
            Self::Remove(step) => write!(to, "remove step {step}"),
            Self::Replace(step) | Self::Rewrite(step, _) => write!(to, "replace step {step}"),
            Self::Play(step) => write!(to, "play step {step}"),
            Self::PlayFrom(1) => to.write_str("play the scenario"),
            Self::PlayFrom(step) => write!(to, "play from step {step}"),
            Self::Save => to.write_str("save the scenario"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::ScenarioOrder::{self, *};
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn any_order_is_read_as_it_is_said(step in 1..10_000_usize) {
            for order in [Begin, Continue, Finish, AssertScreen, Remove(step), Replace(step), Play(step), PlayFrom(step), Save] {
                prop_assert_eq!(ScenarioOrder::read(&order.to_string()), Some(order));
            }
        }
    }
}
