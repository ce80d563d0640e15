//! Looks at a device, acts on it and checks the result. This is tapsight as a library.
//!
//! ```no_run
//! use tapsight_agent::{Agent, Target, Touch};
//! use tapsight_executor::{Device, Server};
//! use tapsight_perception::{Options, Perceiver};
//!
//! let device = Device::connect(Server::from_env()?, None)?;
//! let mut agent = Agent::new(device, Perceiver::new(&Options::default())?)?;
//! agent.type_text("ada@example.com", Some(&Target::from("Email")))?;
//! agent.touch(&Target::from("Sign in"), Touch::Tap)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agent;
mod error;
mod opening;
mod pursuing;
mod read_back;
mod scrolling;
mod stepping;
mod target;
mod touching;
mod typing;

pub use agent::{Agent, Sight};
pub use error::AgentError;
pub use pursuing::{Attempt, Errand, default_policy};
pub use stepping::Glimpse;
pub use target::Target;
pub use touching::{Aim, Touch};
pub use typing::Typed;
