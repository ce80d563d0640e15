//! A scenario that is being recorded and edited.

use std::path::{Path, PathBuf};

use tapsight_agent::{Action, FlowWriter};
use tapsight_planner::Secrets;
use tapsight_scenarios::{Loader, Plan, RunOptions, Selection};
use tapsight_screen::{Element, Screen};
use tempfile::TempDir;

use super::Event;

/// A recording stops growing here.
const MAX_STEPS: usize = 10_000;
const BASELINES: &str = "baselines";

pub(super) struct Recorder {
    pub is_on: bool,
    pub is_saved: bool,
    /// The place among the steps of the one that the next is to replace.
    pub replacing: Option<usize>,
    writer: FlowWriter,
    /// Each is one command, as YAML.
    steps: Vec<String>,
    /// The last steps, if they only scroll. With what follows they may become scrolling until that shows.
    scrolls: Vec<Action>,
    /// The visual checks' pictures, and what a playback writes.
    folder: TempDir,
    pictures: usize,
}

impl Recorder {
    pub(super) fn begin(app: &str) -> Result<Self, String> {
        let folder =
            tempfile::tempdir().and_then(|folder| std::fs::create_dir(folder.path().join(BASELINES)).map(|()| folder));
        let mut recorder = Self {
            is_on: true,
            is_saved: false,
            replacing: None,
            writer: FlowWriter::new(app, "Recorded in the console", &Secrets::default()),
            steps: Vec::new(),
            scrolls: Vec::new(),
            folder: folder.map_err(|error| format!("no temporary folder can be made ({error}); set TMPDIR"))?,
            pictures: 0,
        };
        recorder.add(vec![Action::launch(app)]);
        recorder.is_saved = true;
        Ok(recorder)
    }

    pub(super) fn add_secrets(&mut self, secrets: &Secrets) {
        self.writer.add_secrets(secrets);
    }

    /// Whether what is done next becomes a step.
    pub(super) fn is_listening(&self) -> bool {
        self.is_on || self.replacing.is_some()
    }

    /// Makes steps of what the writer has been given.
    fn keep(&mut self) {
        let place = self.replacing.take().map_or(self.steps.len()..self.steps.len(), |at| at..at + 1);
        self.steps.splice(place, self.writer.take_commands());
        self.steps.truncate(MAX_STEPS);
        (self.is_saved, self.scrolls) = (false, Vec::new());
    }

    pub(super) fn add(&mut self, actions: Vec<Action>) {
        self.steps.truncate(self.steps.len() - self.scrolls.len());
        let (actions, is_last) = ([std::mem::take(&mut self.scrolls), actions].concat(), self.replacing.is_none());
        self.writer.add(&actions);
        self.keep();
        if is_last && actions.iter().all(|action| matches!(action, Action::Scroll(_))) {
            self.scrolls = actions;
        }
    }

    pub(super) fn add_secret_text(&mut self, text: &str) {
        self.writer.add_secret_text(text);
        self.keep();
    }

    pub(super) fn add_assertion(&mut self, element: &Element, screen: &Screen) -> Result<(), String> {
        if !self.writer.add_assertion(element, screen) {
            return Err(format!("the {element} has no name to be found by; assert the screen instead"));
        }
        self.keep();
        Ok(())
    }

    /// Where the next visual check's picture goes.
    pub(super) fn next_picture(&self) -> PathBuf {
        self.folder.path().join(BASELINES).join(format!("screen-{}.png", self.pictures + 1))
    }

    /// Call this once that picture is there.
    pub(super) fn add_visual_check(&mut self) {
        self.pictures += 1;
        self.writer.add_command(&format!("assertScreen: screen-{}", self.pictures));
        self.keep();
    }

    /// The place of the step with this number. Whatever is done with it, the steps stay as they were last shown.
    pub(super) fn place_of(&mut self, number: usize) -> Result<usize, String> {
        (self.scrolls, self.replacing) = (Vec::new(), None);
        let count = self.steps.len();
        number.checked_sub(1).filter(|at| *at < count).ok_or(format!("there is no step {number}; the last is {count}"))
    }

    pub(super) fn remove(&mut self, number: usize) -> Result<(), String> {
        self.replacing = Some(self.place_of(number)?);
        self.keep();
        Ok(())
    }

    pub(super) fn rewrite(&mut self, number: usize, yaml: &str) -> Result<(), String> {
        let (at, yaml) = (self.place_of(number)?, yaml.trim().trim_start_matches("- "));
        self.plan(yaml)?;
        self.replacing = Some(at);
        self.writer.add_command(yaml);
        self.keep();
        Ok(())
    }

    /// A flow of one step, or what is wrong with that step.
    fn plan(&self, step: &str) -> Result<Plan, String> {
        let (path, mut loader) = (self.folder.path().join("step.yaml"), Loader::default());
        std::fs::write(&path, self.writer.with_commands(&[step.to_owned()]).to_string())
            .map_err(|error| error.to_string())?;
        let plan = loader.plan(&[path], &Selection::default());
        loader.problems().find(|problem| problem.is_error).map_or(Ok(plan), |problem| Err(problem.message.clone()))
    }

    /// Up to `count` steps from this number on, each with its number and text, and how they are to be run.
    pub(super) fn playback(&mut self, first: usize, count: usize) -> Result<Playback, String> {
        let (at, mut options) = (self.place_of(first)?, RunOptions::default());
        (options.variables, options.folder) = (self.writer.variables().to_vec(), self.folder.path().join("results"));
        let steps = (first..).zip(&self.steps[at..]).take(count);
        let steps =
            steps.map(|(number, step)| Ok((number, step.clone(), self.plan(step)?))).collect::<Result<_, String>>()?;
        Ok(Playback { steps, options })
    }

    pub(super) fn yaml(&self) -> String {
        self.writer.with_commands(&self.steps).to_string()
    }

    /// Writes the flow and its pictures into a new folder in `parent`, and gives the flow's path.
    pub(super) fn save(&mut self, parent: &Path) -> Result<PathBuf, String> {
        let folder = (1..).map(|number| parent.join(format!("scenario-{number}"))).find(|folder| !folder.exists());
        let folder = folder.unwrap_or_default();
        let write = || {
            std::fs::create_dir_all(&folder)?;
            for name in (1..=self.pictures).map(|number| format!("screen-{number}")) {
                if self.steps.iter().any(|step| step.contains(&name)) {
                    let picture = Path::new(BASELINES).join(name).with_extension("png");
                    std::fs::create_dir_all(folder.join(BASELINES))?;
                    std::fs::copy(self.folder.path().join(&picture), folder.join(picture))?;
                }
            }
            std::fs::write(folder.join("flow.yaml"), self.yaml())
        };
        write().map_err(|error| {
            format!("{} cannot be written ({error}); make room there, and save again", folder.display())
        })?;
        self.is_saved = true;
        Ok(folder.join("flow.yaml"))
    }

    pub(super) fn event(&self) -> Event {
        let flow = self.writer.with_commands(&self.steps);
        Event::Recording {
            steps: self.steps.clone(),
            yaml: flow.to_string(),
            variables: flow.variables().iter().map(|(name, _)| name.clone()).collect(),
            replacing: self.replacing.map(|at| at + 1),
        }
    }
}

/// Each step is a flow of its own, so that "stop" is heard between two.
pub(super) struct Playback {
    pub steps: Vec<(usize, String, Plan)>,
    pub options: RunOptions,
}
