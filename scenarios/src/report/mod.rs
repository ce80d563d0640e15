//! What ran, as `results.json` in a folder, and as JUnit XML and HTML made from that.

mod html;
mod journal;
mod junit;
mod patch;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use chrono::{DateTime, SubsecRound, Utc};
use serde::{Deserialize, Serialize};

use crate::Flow;
pub(crate) use journal::Journal;
pub use patch::Suggestion;

/// The version of `results.json`.
const FORMAT: u64 = 1;
const RESULTS: &str = "results.json";
const MOST_MISSING_SHARDS: usize = 1000;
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
    /// Further pictures that explain its failure: each one's caption, and its file in the same folder.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<(String, String)>,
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
    /// Those tries in full.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier_tries: Vec<FlowResult>,
    /// The last lines that the app had logged when it failed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub app_log: Vec<String>,
    /// The renamed labels with which it ran on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suggestions: Vec<Suggestion>,
    /// Logcat's account of the crash or ANR that ended it.
    pub crash_log: Option<String>,
    /// The steps of its last try, each before those that it holds.
    pub steps: Vec<StepResult>,
}

impl FlowResult {
    pub(crate) fn of(flow: &Flow, device: &str) -> Self {
        Self {
            tags: flow.tags.clone(),
            device: device.to_owned(),
            ..Self::named(flow.name(), &flow.file().display().to_string())
        }
    }

    fn named(name: &str, file: &str) -> Self {
        Self {
            name: name.to_owned(),
            file: file.to_owned(),
            tags: Vec::new(),
            properties: Vec::new(),
            device: String::new(),
            // Strict JUnit importers refuse fractions of a second.
            started: Utc::now().trunc_subsecs(0),
            seconds: 0.0,
            verdict: Verdict::Passed,
            failure: None,
            earlier_failures: Vec::new(),
            earlier_tries: Vec::new(),
            app_log: Vec::new(),
            suggestions: Vec::new(),
            crash_log: None,
            steps: Vec::new(),
        }
    }

    pub(crate) fn not_run(flow: &Flow, verdict: Verdict, cause: &dyn Display) -> Self {
        Self { verdict, failure: Some(format!("not run: {cause}")), ..Self::of(flow, "") }
    }

    /// Stands for what should have run and left no result.
    fn lost(name: &str, file: &str, cause: &str) -> Self {
        Self { verdict: Verdict::Error, failure: Some(cause.to_owned()), ..Self::named(name, file) }
    }

    /// The pictures that explain its first failure, with their captions.
    pub fn evidence(&self, folder: &Path) -> Vec<(String, PathBuf)> {
        let failed = self.steps.iter().find(|step| step.status == Status::Failed && !step.evidence.is_empty());
        let pictures = failed.filter(|_| !self.verdict.is_pass()).into_iter().flat_map(|step| &step.evidence);
        pictures.map(|(caption, name)| (caption.clone(), folder.join(PICTURES).join(name))).collect()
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
    /// The shares of a suite that it holds, each as its number and their count.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    shards: Vec<(u64, u64)>,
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

/// Writes a whole file or nothing.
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
    /// Deletes the results of the folder's last run, so that they cannot pass for those of the next.
    pub fn clear(folder: &Path) -> Result<(), ReportError> {
        let pictures = std::fs::read_dir(folder.join(PICTURES)).into_iter().flatten().flatten();
        let pictures =
            pictures.filter(|entry| entry.file_name().to_str().is_some_and(is_picture_name)).map(|entry| entry.path());
        let mut old = [RESULTS, journal::FILE, patch::FILE]
            .map(|name| folder.join(name))
            .into_iter()
            .filter(|path| path.is_file())
            .chain(pictures);
        old.try_for_each(|path| std::fs::remove_file(&path).map_err(ReportError::at(&path)))
    }

    fn new(name: &str, shard: Option<(u64, u64)>, folder: &Path) -> Self {
        let (name, folder) = (name.to_owned(), folder.to_owned());
        Self {
            version: FORMAT,
            name,
            flows: Vec::new(),
            shards: Vec::from_iter(shard),
            sources: vec![folder.clone()],
            folder,
        }
    }

    /// Reads a results folder, or the `results.json` or the journal in one. The flows that a killed run did not finish
    /// are errors.
    pub fn open(path: &Path) -> Result<Self, ReportError> {
        let file = if path.is_dir() { path.join(RESULTS) } else { path.to_owned() };
        let journal = file.with_file_name(journal::FILE);
        if journal.is_file() && (file == journal || (path.is_dir() && !file.exists())) {
            return journal::read(&journal);
        }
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
        self.shards.extend(other.shards);
        self
    }

    /// This report with an error for the shares of its suite that it lacks.
    pub fn with_missing_shards(mut self) -> Self {
        for count in self.shards.iter().map(|shard| shard.1).collect::<BTreeSet<_>>() {
            let held: BTreeSet<_> = self.shards.iter().filter(|shard| shard.1 == count).map(|shard| shard.0).collect();
            for number in (1..=count).filter(|number| !held.contains(number)).take(MOST_MISSING_SHARDS) {
                let cause = "its results are missing; give its folder too, or run it again";
                self.flows.push(FlowResult::lost(&format!("shard {number}/{count}"), "", cause));
            }
        }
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
        write_whole(path, |file| Ok(file.write_all(junit::xml(self)?.as_bytes())?))
    }

    /// Writes it as one page that holds its pictures.
    pub fn write_html(&self, path: &Path) -> Result<(), ReportError> {
        write_whole(path, |file| html::write(self, file))
    }
}
