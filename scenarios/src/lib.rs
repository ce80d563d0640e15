//! Runs Maestro's flows by sight, and reports on them.
//!
//! A [`Loader`] reads flows and workspaces into a [`Plan`], [`run`] plays that on agents, and the [`Report`] is
//! written as JUnit XML or HTML.
//!
//! ```no_run
//! use tapsight_scenarios::{Loader, RunOptions, Selection, run};
//! # fn with(agent: tapsight_agent::Agent) -> Result<(), Box<dyn std::error::Error>> {
//!
//! let mut loader = Loader::default();
//! let plan = loader.plan(&[".maestro".into()], &Selection::default());
//! loader.problems().for_each(|problem| eprintln!("{problem}"));
//! if !loader.has_errors() {
//!     run(&plan, &mut [agent], &RunOptions::default(), &|_| {})?.write_junit("report.xml".as_ref())?;
//! }
//! # Ok(())
//! # }
//! ```

mod compat;
mod language;
mod problem;
mod report;
mod routes;
mod run;
mod script;
mod select;
mod suite;
mod workspace;
mod yaml;

#[allow(deprecated)]
pub use compat::FlowWriter;
pub use language::{Flow, Loader, schema};
pub use problem::{Place, Problem};
pub use report::{FlowResult, Report, ReportError, Status, StepResult, Suggestion, Verdict};
pub use suite::{Event, RunOptions, run};
pub use workspace::{Plan, Selection};
