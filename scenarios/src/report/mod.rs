//! What ran, as `results.json` in a folder, and as JUnit XML and HTML made from that.

mod html;
mod junit;

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use chrono::{DateTime, SubsecRound, Utc};
use serde::{Deserialize, Serialize};

use crate::Flow;

/// The version of `results.json`.
const FORMAT: u64 = 1;
const RESULTS: &str = "results.json";
/// The folder of the steps' pictures, within the results folder.
pub(crate) const PICTURES: &str = "steps";

/// A report that could not be read or written.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", .path.display())]
pub struct ReportError {
    path: PathBuf,
    cause: String,
}

impl ReportError {
    pub(crate) fn at<E: Display>(path: &Path) -> impl Fn(E) -> Self {
        move |cause| Self { path: path.to_owned(), cause: cause.to_string() }
    }
}

/// How a step ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// It did what it says.
    #[default]
    Passed,
    /// It failed, but was optional.
    Warned,
    /// Its condition did not hold.
    Skipped,
    /// It failed.
    Failed,
}

/// How a flow ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// At the first try.
    Passed,
    /// It passed when it was run again.
    Flaky,
    /// The app or the flow is at fault.
    Failed,
    /// The device was lost, or the run was interrupted.
    Error,
    /// A flow that it follows failed.
    Skipped,
}

impl Verdict {
    /// Whether it passed, at any try.
    pub fn is_pass(self) -> bool {
        matches!(self, Self::Passed | Self::Flaky)
    }
}

/// One step that ran.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StepResult {
    /// Its label, or its command as written.
    pub title: String,
    /// Its file and line.
    pub place: String,
    /// How many steps hold it.
    pub depth: usize,
    /// How it ended.
    pub status: Status,
    /// How long it took.
    pub seconds: f64,
    /// Why it failed.
    pub message: Option<String>,
    /// Warnings, and what its scripts logged.
    pub notes: Vec<String>,
    /// The element that it chose.
    pub element: Option<String>,
    /// That element's left, top, right and bottom, in shares of the picture.
    pub element_box: Option<[f32; 4]>,
    /// Whether pixels were not enough for it.
    pub needed_hierarchy: bool,
    /// What it saw: a file in the `steps` folder.
    pub picture: Option<String>,
}

/// One flow on one device.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FlowResult {
    /// The flow's name.
    pub name: String,
    /// Its file.
    pub file: String,
    /// Its tags.
    pub tags: Vec<String>,
    /// Its header's properties.
    pub properties: Vec<(String, String)>,
    /// The device's serial; empty if it never ran.
    pub device: String,
    /// When its last try began.
    pub started: DateTime<Utc>,
    /// How long that took.
    pub seconds: f64,
    /// How it ended.
    pub verdict: Verdict,
    /// Where and why it did not pass.
    pub failure: Option<String>,
    /// The same for each earlier try.
    pub earlier_failures: Vec<String>,
    /// Logcat's account of the crash or ANR that ended it.
    pub crash_log: Option<String>,
    /// The steps of its last try, each before those that it holds.
    pub steps: Vec<StepResult>,
}

impl FlowResult {
    pub(crate) fn of(flow: &Flow, device: &str) -> Self {
        Self {
            name: flow.name().to_owned(),
            file: flow.file().display().to_string(),
            tags: flow.tags.clone(),
            properties: Vec::new(),
            device: device.to_owned(),
            // Strict JUnit importers refuse fractions of a second.
            started: Utc::now().trunc_subsecs(0),
            seconds: 0.0,
            verdict: Verdict::Passed,
            failure: None,
            earlier_failures: Vec::new(),
            crash_log: None,
            steps: Vec::new(),
        }
    }

    pub(crate) fn not_run(flow: &Flow, verdict: Verdict, cause: &dyn Display) -> Self {
        Self { verdict, failure: Some(format!("not run: {cause}")), ..Self::of(flow, "") }
    }
}

/// The results of a run, or of several that were merged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    version: u64,
    /// The suite's name.
    pub name: String,
    /// Each flow, in the order in which they ended.
    pub flows: Vec<FlowResult>,
    /// Where `results.json` lies.
    #[serde(skip)]
    folder: PathBuf,
    /// The folders that hold its pictures.
    #[serde(skip)]
    sources: Vec<PathBuf>,
}

/// Whether the name is one that a step's picture is given. Nothing else is ever deleted or embedded.
fn is_picture_name(name: &str) -> bool {
    name.strip_suffix(".jpg").is_some_and(|stem| stem.len() == 16 && stem.chars().all(|c| c.is_ascii_hexdigit()))
}

/// Writes a whole file or nothing, so that a run that is killed leaves the last whole report.
fn write_whole(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<(), Box<dyn std::error::Error>>,
) -> Result<(), ReportError> {
    let write = || -> Result<(), Box<dyn std::error::Error>> {
        if path.exists() && !path.is_file() {
            return fill(&mut std::fs::File::create(path)?);
        }
        std::fs::create_dir_all(path.with_file_name(""))?;
        let part = path.with_added_extension("part");
        let mut file = BufWriter::new(std::fs::File::create(&part)?);
        fill(&mut file)?;
        file.flush()?;
        Ok(std::fs::rename(part, path)?)
    };
    write().map_err(ReportError::at(path))
}

impl Report {
    /// An empty report, in place of the folder's last one.
    pub(crate) fn start(name: &str, folder: &Path) -> Result<Self, ReportError> {
        let pictures = folder.join(PICTURES);
        let clear = || -> io::Result<()> {
            std::fs::create_dir_all(&pictures)?;
            let mut old = std::fs::read_dir(&pictures)?
                .flatten()
                .filter(|entry| entry.file_name().to_str().is_some_and(is_picture_name));
            old.try_for_each(|entry| std::fs::remove_file(entry.path()))
        };
        clear().map_err(ReportError::at(&pictures))?;
        let report = Self {
            version: FORMAT,
            name: name.to_owned(),
            flows: Vec::new(),
            folder: folder.to_owned(),
            sources: vec![folder.to_owned()],
        };
        report.save().map(|()| report)
    }

    pub(crate) fn save(&self) -> Result<(), ReportError> {
        write_whole(&self.folder.join(RESULTS), |file| Ok(serde_json::to_writer(file, self)?))
    }

    /// Reads a results folder, or the `results.json` in one.
    pub fn open(path: &Path) -> Result<Self, ReportError> {
        let file = if path.is_dir() { path.join(RESULTS) } else { path.to_owned() };
        let fault = |cause: &dyn Display| {
            ReportError::at(&file)(format!("{cause}; give the results folder of a `tapsight test` run"))
        };
        let bytes = std::fs::read(&file).map_err(|error| fault(&error))?;
        let stored: serde_json::Value = serde_json::from_slice(&bytes).map_err(|error| fault(&error))?;
        if stored["version"].as_u64().is_some_and(|version| version > FORMAT) {
            return Err(ReportError::at(&file)("a newer tapsight wrote it; upgrade this one"));
        }
        let folder = file.with_file_name("");
        Ok(Self {
            sources: vec![folder.clone()],
            folder,
            ..serde_json::from_value(stored).map_err(|error| fault(&error))?
        })
    }

    /// This report with another's flows after its own.
    pub fn merged(mut self, other: Self) -> Self {
        self.flows.extend(other.flows);
        self.sources.extend(other.sources);
        self
    }

    /// Whether every flow passed.
    pub fn passed(&self) -> bool {
        self.flows.iter().all(|flow| flow.verdict.is_pass())
    }

    /// Such as "4 passed (1 flaky), 1 failed".
    pub fn summary(&self) -> String {
        let count = |verdict| self.flows.iter().filter(|flow| flow.verdict == verdict).count();
        let part = |verdict, before: &str, after: &str| {
            Some(count(verdict))
                .filter(|count| *count > 0)
                .map(|count| format!("{before}{count}{after}"))
                .unwrap_or_default()
        };
        let passed = count(Verdict::Passed) + count(Verdict::Flaky);
        let rest = part(Verdict::Error, ", ", " not finished") + &part(Verdict::Skipped, ", ", " skipped");
        format!("{passed} passed{}, {} failed{rest}", part(Verdict::Flaky, " (", " flaky)"), count(Verdict::Failed))
    }

    /// Writes it as JUnit XML, with a suite for each device.
    pub fn write_junit(&self, path: &Path) -> Result<(), ReportError> {
        write_whole(path, |file| Ok(junit::of(self).serialize(file)?))
    }

    /// Writes it as one page that holds its pictures.
    pub fn write_html(&self, path: &Path) -> Result<(), ReportError> {
        write_whole(path, |file| html::write(self, file))
    }
}
