//! Decides what to do next: toward a goal ([`Pursuit`]), or through an unknown app ([`Explorer`]). Both learn into one
//! [`AppMap`] and obey one [`Policy`]. It knows English and Android's dialogs, has learned what apps call
//! things, and touches no device.
//!
//! ```
//! use tapsight_matching::Matcher;
//! use tapsight_planner::{AppMap, Brief, Effect, Next, Observation, Pursuit};
//! use tapsight_screen::{Element, Rect, Role, Screen};
//!
//! let row = |label, top| Element::new(Role::Row, Rect::new(0, top, 400, top + 60)).labelled(label);
//! let screen = Screen::new(400, 800, vec![row("Sound", 200), row("Display", 260)]);
//! let mut pursuit = Pursuit::new(&"open the display settings".parse()?, Brief::default(), AppMap::in_memory()?);
//! let next = pursuit.next(&Observation::new(&screen, Effect::NotTaken), &mut Matcher::without_meaning())?;
//! assert!(matches!(next, Next::Take(decision) if decision.step.to_string() == "tap the row \"Display\""));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adviser;
mod answers;
mod brief;
mod calendar;
mod compat;
mod control;
mod dates;
mod drawer;
mod explorer;
mod form;
mod gate;
mod goal;
mod languages;
mod layout;
mod map;
mod navigator;
mod policy;
mod pursuit;
mod route;
mod scorer;
mod secrets;
mod step;
mod terms;
#[cfg(test)]
mod tests;
mod values;

pub use adviser::Adviser;
pub use brief::Brief;
pub use compat::*;
pub use control::Control;
pub use explorer::{Explorer, Outcome, Record, Trial};
pub use gate::Gate;
pub use goal::{Goal, GoalError, MAX_GOAL_CHARS};
pub use map::{AppMap, MapError, Move, Page, PageId};
pub use policy::Policy;
pub use pursuit::{Ending, Pursuit};
pub use route::Route;
#[doc(hidden)]
pub use scorer::training;
pub use secrets::Secrets;
pub use step::{Decision, Effect, Next, Observation, Step, is_home_screen};
pub use values::Values;
