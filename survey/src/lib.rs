//! Explores an app on a device, reproduces its crashes, and reports on what it found.
//!
//! ```no_run
//! # fn with(mut agent: tapsight_agent::Agent) -> Result<(), tapsight_survey::SurveyError> {
//! let findings = tapsight_survey::explore(&mut agent, "org.example.notes", &Default::default(), &mut |_| {})?;
//! println!("{} screens, {} crashes", findings.screens.len(), findings.crashes.len());
//! # Ok(())
//! # }
//! ```

mod audit;
mod changes;
mod confirming;
mod crashes;
mod findings;
mod overprint;
mod raw_text;
mod replay;
mod report;
mod suite;
mod targets;
mod walk;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub use changes::{Change, ChangeKind};
pub use findings::{Edge, Findings, Flaw, FlawKind, FoundControl, FoundCrash, FoundScreen, FoundStep, Suite};
use tapsight_agent::{AgentError, GoalOptions};
pub use walk::explore;

/// How an app is explored. Start from the default and change what you need.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The budget of steps, the values for fields, the policy, and where the map is kept.
    pub errand: GoalOptions,
    /// The budget of time.
    pub most_time: Option<Duration>,
    /// No more pictures are saved once they take this many bytes.
    pub most_bytes: u64,
    /// Decides between moves that promise the same.
    pub seed: u64,
    /// Where the report goes.
    pub folder: PathBuf,
    /// Goes on from the report that is in the folder.
    pub resumes: bool,
    /// A flow that brings the app from its launch to where exploring starts.
    pub setup: Option<PathBuf>,
    /// That flow's variables.
    pub variables: Vec<(String, String)>,
    /// Where to write flows that between them visit every screen.
    pub flows: Option<PathBuf>,
    /// The report on an earlier build, to compare with.
    pub earlier: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        let mut errand = GoalOptions::default();
        errand.most_steps = 500;
        Self {
            errand,
            most_time: None,
            most_bytes: 200 << 20,
            seed: 0,
            folder: "tapsight-exploration".into(),
            resumes: false,
            setup: None,
            variables: Vec::new(),
            flows: None,
            earlier: None,
        }
    }
}

/// Why an exploration could not be made or saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SurveyError {
    /// The device or the map cannot be used.
    #[error(transparent)]
    Agent(#[from] AgentError),
    /// The report cannot be written.
    #[error("{0} cannot be written ({1}); name another folder with --output")]
    Unwritable(PathBuf, String),
    /// There is nothing to go on from.
    #[error("{0} cannot be resumed ({1}); leave out --resume to start again")]
    Unresumable(PathBuf, String),
    /// The setup flow has a mistake, or failed the first time.
    #[error("the setup flow does not pass ({0}); mend it with `tapsight test`")]
    Setup(String),
    /// The earlier report cannot be read.
    #[error("{0} cannot be compared with ({1}); give --compare the folder of an earlier report")]
    Incomparable(PathBuf, String),
    /// Writing flows would replace this one.
    #[error("{0} is from an earlier run; move those flows, or give --write-flows another folder")]
    FlowsExist(PathBuf),
}

/// Replaces a file in one move, so that a run which is killed leaves the last whole one.
fn write(path: &Path, bytes: &[u8]) -> Result<(), SurveyError> {
    let draft = path.with_extension("part");
    let written = std::fs::create_dir_all(path.with_file_name("")).and_then(|()| std::fs::write(&draft, bytes));
    written
        .and_then(|()| std::fs::rename(&draft, path))
        .map_err(|error| SurveyError::Unwritable(path.into(), error.to_string()))
}
