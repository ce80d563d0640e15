//! Flows that begin with a fresh launch, and running them.

use std::path::{Component, Path, PathBuf};

use tapsight_agent::{Action, AgentError, FlowWriter};
use tapsight_executor::DeviceError;
use tapsight_planner::{AppMap, Move, PageId, Step};
use tapsight_scenarios::{FlowResult, Loader, RunOptions, Selection, Status, StepResult, Verdict};
use tapsight_screen::Screen;

use crate::walk::Walk;
use crate::{FoundStep, SurveyError, write};

/// The explorer has just been this way, so what does not show soon will not.
const ELEMENT_TIMEOUT: std::time::Duration = std::time::Duration::from_secs(8);

/// The way to a file from a folder, so that a flow can be moved with its setup.
fn relative(file: &Path, folder: &Path) -> std::io::Result<PathBuf> {
    std::fs::create_dir_all(folder)?;
    let (file, folder) = (file.canonicalize()?, folder.canonicalize()?);
    let shared = file.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    Ok(folder.components().skip(shared).map(|_| Component::ParentDir).chain(file.components().skip(shared)).collect())
}

fn title_of(screen: &Screen) -> Result<String, AgentError> {
    let mut map = AppMap::in_memory()?;
    let page = map.place(screen)?;
    Ok(map.pages()[&page].title().to_owned())
}

/// `None` for a step that a tester need not take.
fn in_words(step: &StepResult) -> Option<String> {
    let (command, rest) = step.title.split_once(' ').unwrap_or((&step.title, ""));
    let element =
        step.element.as_deref().map_or(rest, |element| element.rsplit_once(" at ").map_or(element, |(name, _)| name));
    Some(match command {
        "launchApp" => "Start the app afresh".into(),
        "tapOn" => format!("Tap the {element}"),
        "longPressOn" => format!("Hold the {element}"),
        "inputText" => format!("Type {rest}"),
        "scrollUntilVisible" => format!("Scroll to the {element}"),
        "back" => "Go back".into(),
        "assertTrue" | "runFlow" | "waitForAnimationToEnd" | "eraseText" => return None,
        _ => step.title.clone(),
    })
}

/// The steps of a flow that ran from `scenario`, a path within the report.
pub(crate) fn steps_of(result: &FlowResult, scenario: &str) -> Vec<FoundStep> {
    let step = |step: &StepResult| {
        let picture = step.picture.as_ref().map(|name| format!("{}/steps/{name}", scenario.trim_end_matches(".yaml")));
        Some(FoundStep { text: in_words(step)?, picture, bounds: step.element_box })
    };
    result.steps.iter().filter(|step| step.status != Status::Skipped).filter_map(step).collect()
}

impl Walk<'_> {
    /// The shortest known steps from where the app opens.
    pub(crate) fn route(&mut self, to: PageId, then: Option<&Move>) -> Option<Vec<Step>> {
        self.explorer.route(*self.explorer.record().starts().last()?, to, then, self.agent.matcher())
    }

    pub(crate) fn actions(&self, steps: &[Step]) -> Vec<Action> {
        steps.iter().map(|step| Action::for_step(step, &self.findings.app)).collect()
    }

    /// Adds a fresh launch, and the setup flow if its screen shows. The flow is to be kept in `folder`.
    pub(crate) fn add_launch(&self, flow: &mut FlowWriter, folder: &Path) {
        flow.add(&[Action::restart(&self.findings.app)]);
        if let Some(file) = self.options.setup.as_ref().and_then(|setup| relative(setup, folder).ok()) {
            let title = self.findings.before_setup.as_deref().filter(|title| !title.is_empty());
            let condition = title.map(|title| format!(", when: {{visible: {}}}", FlowWriter::exact_text(title)));
            flow.add_command(&format!(
                "runFlow: {{file: {}{}}}",
                serde_json::json!(file),
                condition.unwrap_or_default()
            ));
        }
    }

    /// A flow that launches the app. If that first opened on another screen than it does now, such as a sign-in form, the
    /// flow passes that when it shows.
    pub(crate) fn opening(&mut self, name: &str, folder: &Path) -> FlowWriter {
        let mut flow = FlowWriter::new(&self.findings.app, name, self.explorer.secrets());
        self.add_launch(&mut flow, folder);
        if let [first, now] = self.explorer.record().starts()[..]
            && let Some(entry) =
                self.explorer.route(first, now, None, self.agent.matcher()).filter(|entry| !entry.is_empty())
            && let Some(title) =
                self.explorer.map().pages().get(&first).map(|page| page.title()).filter(|title| !title.is_empty())
        {
            flow.add_if_shown(title, &self.actions(&entry));
        }
        flow
    }

    fn run_file(&mut self, path: &Path, mut how: RunOptions) -> Result<FlowResult, SurveyError> {
        how.variables.extend(self.options.variables.iter().cloned());
        how.errand = self.options.errand.clone();
        let mut loader = Loader::default();
        let plan = loader.plan(&[path.to_owned()], &Selection::default());
        let problem = loader.problems().find(|problem| problem.is_error).map(ToString::to_string);
        let report = tapsight_scenarios::run(&plan, std::slice::from_mut(self.agent), &how, &|_| {});
        let mut report = report.map_err(|error| SurveyError::Unwritable(how.folder.clone(), error.to_string()))?;
        match report.flows.pop() {
            Some(result) if result.verdict == Verdict::Error => self
                .agent
                .device()
                .check_interrupt()
                .and_then(|()| self.agent.device().wake())
                .map(|()| result)
                .map_err(|error: DeviceError| AgentError::from(error).into()),
            result => result.ok_or(SurveyError::Setup(problem.unwrap_or(format!("{} is no flow", path.display())))),
        }
    }

    /// Saves the flow at `path` and runs it, with its results in `results`.
    pub(crate) fn replay(&mut self, flow: &FlowWriter, path: &Path, results: &Path) -> Result<FlowResult, SurveyError> {
        write(path, flow.to_string().as_bytes())?;
        let mut how = RunOptions::default();
        (how.folder, how.variables, how.element_timeout) =
            (results.to_owned(), flow.variables().to_vec(), ELEMENT_TIMEOUT);
        self.run_file(path, how)
    }

    /// After a launch, runs the setup flow if the app shows the screen that it first ran on. Only the first run must pass.
    pub(crate) fn set_up(&mut self, tell: &mut dyn FnMut(&str)) -> Result<(), SurveyError> {
        let Some(setup) = &self.options.setup else { return Ok(()) };
        let loading = || AgentError::Unsure(String::new());
        self.agent
            .wait_until(ELEMENT_TIMEOUT, |_, look| {
                Ok((look.sight.screen.live_texts().count() > 2).then_some(()).ok_or_else(loading))
            })
            .ok();
        let title = self.explorer.secrets().masked(title_of(&self.agent.snapshot()?.sight.screen)?);
        if self.findings.before_setup.as_ref().is_some_and(|known| *known != title && !known.is_empty()) {
            return Ok(());
        }
        tell(&format!("running {}", setup.display()));
        let mut how = RunOptions::default();
        how.folder = self.options.folder.join("setup");
        match self.run_file(setup, how)?.failure {
            Some(failure) if self.findings.before_setup.is_none() => return Err(SurveyError::Setup(failure)),
            Some(failure) => tell(&failure),
            None => _ = self.findings.before_setup.get_or_insert(title),
        }
        Ok(())
    }
}
