//! Looks at a device, acts on it and checks the result. Every front end goes through it.
//!
//! A [`Locator`] names an element and an [`Action`] says what to do. [`Agent::perform`] locates, asks the gate, acts and
//! waits for the effect, and gives an [`Event`]. [`Agent::wait_until`] is the one loop that waits.
//!
//! ```no_run
//! use tapsight_agent::{Action, Agent};
//!
//! let mut agent = Agent::connect()?;
//! agent.type_into("Email", "ada@example.com")?;
//! let event = agent.perform(&Action::Tap("Sign in".into()))?;
//! println!("{event}");
//! # Ok::<(), tapsight_agent::AgentError>(())
//! ```
#![allow(clippy::disallowed_methods, reason = "this is the crate through which the others reach the device")]

mod action;
mod agent;
mod compat;
mod crashes;
mod error;
mod event;
mod flow_writer;
mod gestures;
mod goal;
mod hierarchy;
mod lanes;
mod locator;
mod notifications;
mod opening;
mod perform;
mod read_back;
mod scrolling;
mod sliding;
mod slipping;
mod typing;
mod waiting;

pub use action::Action;
pub use agent::{Agent, Sight, Snapshot, Vision};
#[allow(deprecated)]
pub use compat::*;
pub use crashes::CrashWatch;
pub use error::AgentError;
pub use event::Event;
pub use flow_writer::FlowWriter;
pub use gestures::PINCH_SCALES;
pub use goal::{Attempt, GoalOptions, TakenStep, default_policy};
pub use locator::{Located, Locator, Selector};
pub use perform::StepOptions;
pub use typing::Typed;
pub use waiting::Look;
