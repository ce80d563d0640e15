//! Operates an Android device by sight: it looks at the screen and touches it.
//!
//! ```no_run
//! use std::time::Duration;
//! use tapsight::{Agent, GoalOptions};
//!
//! let mut phone = Agent::connect()?;
//! phone.open("Demo")?;
//! phone.type_into("Email", "ada@example.com")?;
//! phone.type_into("Password", "open sesame")?;
//! phone.tap("Sign in")?;
//! phone.wait_for("Orders", Duration::from_secs(10))?;
//! phone.assert_not_visible("Wrong email or password")?;
//! phone.reach("switch to the dark theme", &GoalOptions::default())?;
//! tapsight::run_flow(&mut phone, "flows/checkout.yaml", &Default::default())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A phrase such as `"Edit next to Groceries"` is one kind of [`Locator`]. Where it fits no element or several, the call
//! fails and nothing is touched. [`Agent::perform`] does any [`Action`] and gives an [`Event`], and
//! [`Agent::wait_until`] waits for any condition.
//!
//! The library needs none of this package's features, so depend on it with `default-features = false`.

use std::path::Path;

pub use tapsight_agent::{
    Action, Agent, AgentError, Attempt, Event, FlowWriter, GoalOptions, Located, Locator, Sight, StepOptions, Typed,
};
pub use tapsight_executor::{Device, DeviceError, Server};
pub use tapsight_perception::{Options as PerceiverOptions, Perceiver, Template};
pub use tapsight_planner::{Ending, Goal};
use tapsight_scenarios::{Loader, ReportError, Selection};
pub use tapsight_scenarios::{Report, RunOptions};
pub use tapsight_screen::{Direction, Element, Frame, Key, Point, Rect, Role, Screen, State};

/// Why [`run_flow`] did not pass.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FlowError {
    /// The flow cannot be read, or has mistakes. Each line names one, with its place.
    #[error("{0}")]
    Invalid(String),
    /// It ran and failed.
    #[error("{}{}", failures(.0), .0.summary())]
    Failed(Box<Report>),
    /// Its results cannot be written.
    #[error(transparent)]
    Report(#[from] ReportError),
}

fn failures(report: &Report) -> String {
    report.flows.iter().filter_map(|flow| Some(format!("{}\n", flow.failure.as_ref()?))).collect()
}

/// Runs a Maestro flow, or a folder of them, and fails unless all pass.
pub fn run_flow(agent: &mut Agent, path: impl AsRef<Path>, options: &RunOptions) -> Result<Report, FlowError> {
    let mut loader = Loader::default();
    let plan = loader.plan(&[path.as_ref().to_owned()], &Selection::default());
    if loader.has_errors() {
        return Err(FlowError::Invalid(loader.problems().map(ToString::to_string).collect::<Vec<_>>().join("\n")));
    } else if plan.flows().next().is_none() {
        return Err(FlowError::Invalid(format!("there is no flow at {}; check the path", path.as_ref().display())));
    }
    let report = tapsight_scenarios::run(&plan, std::slice::from_mut(agent), options, &|_| {})?;
    if report.passed() { Ok(report) } else { Err(FlowError::Failed(Box::new(report))) }
}
