//! What an utterance orders.

mod grammar;
mod naming;
mod scenario;
#[cfg(test)]
mod tests;

use std::time::Duration;

use serde::Serialize;
use tapsight_dictionary::{Correction, Dictionary};
use tapsight_matching::Matcher;
use tapsight_planner::Control;
use tapsight_screen::{Direction, Element, Key, Point, Rect, Screen};

use crate::{MOST_UTTERANCE_CHARACTERS, Registry, Verb, VoiceError, normalised};
pub use grammar::ALWAYS;
pub(crate) use grammar::{opens_another_command, taps};
pub use scenario::ScenarioOrder;

/// Something to do.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Order {
    /// Use an element.
    Use(Verb, Box<Element>),
    /// Tap a place.
    TapAt(Point),
    /// Press a key.
    Press(Key),
    /// Bring into view what lies this way, in this area or else the largest.
    Scroll(Direction, Option<Rect>),
    /// Flick a finger this way.
    Swipe(Direction),
    /// Hold, move and let go.
    Drag(Point, Point),
    /// Open an app.
    Open(String),
    /// Pursue this goal.
    Pursue(String),
    /// Type at the caret.
    Type(String),
    /// Type all that is said from now on.
    Dictate,
    /// Erase the last word.
    DeleteWord,
    /// Do the last thing again.
    Repeat,
    /// Take the last thing back.
    Undo,
    /// Number the elements, and keep those numbers.
    ShowNumbers,
    /// Part this area in nine.
    ShowGrid(Rect),
    /// Put the numbers or the grid away.
    Hide,
    /// List what can be said.
    Help,
    /// Touch and hold a place.
    HoldAt(Point),
    /// Move a finger from one place to another, in this time.
    Stroke(Point, Point, Duration),
    /// Have the scenario assert that an element shows.
    Assert(Box<Element>),
    /// Say what an element is, and what a scenario calls it.
    Describe(Box<Element>),
    /// Record, edit, play or save a scenario.
    Scenario(ScenarioOrder),
    /// Remove from the dictionary what was learned for these words.
    Forget(String),
    /// Have outcomes and questions spoken, or not.
    Speak(bool),
}

impl Order {
    /// The element that it uses.
    pub fn element(&self) -> Option<&Element> {
        match self {
            Self::Use(_, element) | Self::Assert(element) | Self::Describe(element) => Some(element),
            _ => None,
        }
    }

    /// The text that tells its element from others of that name: what shares its row, or else the nearest above it.
    pub(crate) fn row_on(&self, screen: &Screen) -> Option<String> {
        let element = self.element()?;
        let above =
            screen.live_texts().filter(|line| line.bounds.bottom <= element.point.y && line.text != element.label);
        let nearest = above.min_by_key(|line| (element.point.y - line.bounds.bottom) / line.bounds.height().max(1));
        Some(Control::of(element, screen).detail)
            .filter(|row| !row.is_empty())
            .or(nearest.map(|line| line.text.clone()))
    }

    /// How it is offered among several choices on this screen.
    pub fn as_choice(&self, screen: &Screen) -> String {
        self.row_on(screen).map_or(self.to_string(), |row| format!("{row}: {self}"))
    }
}

impl std::fmt::Display for Order {
    fn fmt(&self, to: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Use(verb, element) => write!(to, "{} the {element}", verb.word()),
            Self::TapAt(Point { x, y }) => write!(to, "tap at {x},{y}"),
            Self::Press(key) => write!(to, "press {}", key.name().unwrap_or("a key")),
            Self::Scroll(toward, _) => write!(to, "scroll {toward}"),
            Self::Swipe(finger) => write!(to, "swipe {finger}"),
            Self::Drag(start, end) => write!(to, "drag from {},{} to {},{}", start.x, start.y, end.x, end.y),
            Self::Open(app) => write!(to, "open {app}"),
            Self::Pursue(goal) => to.write_str(goal),
            Self::Type(text) => write!(to, "type {} characters", text.chars().count()),
            Self::Dictate => to.write_str("dictate until \"stop\""),
            Self::DeleteWord => to.write_str("delete a word"),
            Self::Repeat => to.write_str("repeat"),
            Self::Undo => to.write_str("undo"),
            Self::ShowNumbers => to.write_str("show numbers"),
            Self::ShowGrid(_) => to.write_str("show the grid: 1 to 9, row by row"),
            Self::Hide => to.write_str("hide numbers and grid"),
            Self::Help => to.write_str("list what can be said"),
            Self::HoldAt(Point { x, y }) => write!(to, "long press at {x},{y}"),
            Self::Stroke(start, end, _) => write!(to, "swipe from {},{} to {},{}", start.x, start.y, end.x, end.y),
            Self::Assert(element) => write!(to, "assert the {element}"),
            Self::Describe(element) => write!(to, "describe the {element}"),
            Self::Scenario(order) => order.fmt(to),
            Self::Forget(words) => write!(to, "forget {words}"),
            Self::Speak(is_on) => to.write_str(if *is_on { "speak outcomes" } else { "stop speaking" }),
        }
    }
}

/// How well an utterance matched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Certainty {
    /// Word for word, or through a learned correction.
    Exact,
    /// Nearly.
    Fuzzy,
    /// Several commands equally.
    Ambiguous,
    /// Nothing.
    #[default]
    None,
}

/// What was made of an utterance.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Understanding {
    /// How well it matched.
    pub certainty: Certainty,
    /// One order; several if it is ambiguous; or none.
    pub orders: Vec<Order>,
    /// The learned corrections that it took.
    pub used: Vec<Correction>,
}

impl Understanding {
    fn of(certainty: Certainty, orders: Vec<Order>) -> Self {
        Self {
            certainty: [Certainty::None, certainty, Certainty::Ambiguous][orders.len().min(2)],
            orders,
            used: Vec::new(),
        }
    }

    /// The order, if there is just one.
    pub fn order(&self) -> Option<&Order> {
        self.orders.first().filter(|_| self.orders.len() == 1)
    }
}

/// What bears on an utterance, besides the screen.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Context {
    /// How alike a fuzzy match must be, from 0 to 1.
    pub threshold: f64,
    /// The elements as they were when their numbers were shown.
    pub numbers: Option<Vec<Element>>,
    /// The area that the grid covers, while it shows.
    pub grid: Option<Rect>,
    /// The words were typed, so a full stop at their end is meant.
    pub is_typed: bool,
}

impl Default for Context {
    fn default() -> Self {
        Self { threshold: 0.7, numbers: None, grid: None, is_typed: false }
    }
}

/// Matches one command. A learned correction outranks a fuzzy match, and never an exact one.
pub fn understand(
    heard: &str,
    registry: &Registry,
    context: &Context,
    dictionary: Option<&Dictionary>,
    matcher: &mut Matcher,
) -> Result<Understanding, VoiceError> {
    if heard.chars().nth(MOST_UTTERANCE_CHARACTERS).is_some() {
        return Ok(Understanding::default());
    }
    let mut reader = grammar::Reader { registry, context, matcher };
    let own = reader.read(heard);
    // Any words at all make a goal or an app's name, so that is no sign of having heard rightly.
    let is_open_ended =
        |understood: &Understanding| matches!(understood.order(), Some(Order::Open(_) | Order::Pursue(_)));
    let Some(dictionary) = dictionary.filter(|_| is_open_ended(&own) || !reader.is_exact(heard)) else {
        return Ok(own);
    };
    let rewrites = dictionary.rewrites(&normalised(heard))?;
    let readings: Vec<_> = rewrites
        .into_iter()
        .map(|rewrite| Understanding { used: rewrite.used, ..reader.read(&rewrite.text) })
        .collect();
    let first = |certainty| readings.iter().find(|reading| reading.certainty == certainty).cloned();
    let lesser =
        || first(Certainty::Fuzzy).or_else(|| first(Certainty::Ambiguous)).filter(|_| own.certainty == Certainty::None);
    Ok(first(Certainty::Exact).or_else(lesser).unwrap_or(own))
}
