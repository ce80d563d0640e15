//! Writes down what each step did. Pictures go straight to disk, so a long run does not grow in memory.

use std::time::Instant;

use tapsight_agent::Sight;
use tapsight_planner::Secrets;
use tapsight_screen::{Element, Frame, Rect};
use twox_hash::XxHash3_64;

use super::{Setting, Stop};
use crate::language::command::{Command, Keyboard, Step};
use crate::report::{FlowResult, PICTURES, Status, StepResult, Suggestion, Verdict};
use crate::{Event, Flow};

const PICTURE_SIDE: u32 = 360;
/// The pictures that explain a failure are few, and are looked at closely.
const EVIDENCE_SIDE: u32 = 540;
/// Past this, only steps that did not pass are kept, so that a loop cannot fill the memory.
const MOST_STEPS: usize = 10_000;

/// A step that is under way.
struct Open {
    result: StepResult,
    start: Instant,
    /// Its place among the flow's steps, before those that it holds.
    index: usize,
    sight: Option<Sight>,
    holds_steps: bool,
    suggestion: Option<Suggestion>,
}

pub(super) struct Recorder<'a> {
    pub secrets: Secrets,
    result: FlowResult,
    start: Instant,
    open: Vec<Open>,
    /// The screen on which the latest action was taken.
    acted_on: Option<Sight>,
    setting: &'a Setting<'a>,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(flow: &Flow, device: &str, setting: &'a Setting<'a>) -> Self {
        (setting.tell)(Event::FlowStarted { device, flow });
        Self {
            secrets: Secrets::default(),
            result: FlowResult::of(flow, device),
            start: Instant::now(),
            open: Vec::new(),
            acted_on: None,
            setting,
        }
    }

    pub(super) fn depth(&self) -> usize {
        self.open.len()
    }

    pub(super) fn begin(&mut self, step: &Step) {
        let holds_steps = matches!(&step.command, Command::Control(control) if control.holds_steps());
        // Whether typed text is a password shows only once it is typed.
        let mut title = if matches!(step.command, Command::Keyboard(Keyboard::Type(_))) {
            "inputText".to_owned()
        } else {
            step.title.clone()
        };
        self.secrets.mask(&mut title);
        (self.setting.tell)(Event::StepStarted {
            device: &self.result.device,
            title: &title,
            depth: self.depth(),
            holds_steps,
        });
        let result = StepResult {
            title: step.title.clone(),
            place: step.place.to_string(),
            depth: self.depth(),
            ..StepResult::default()
        };
        self.open.push(Open {
            result,
            start: Instant::now(),
            index: self.result.steps.len(),
            sight: None,
            suggestion: None,
            holds_steps,
        });
    }

    pub(super) fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        self.open
            .last_mut()
            .into_iter()
            .filter(|step| !step.result.notes.contains(&note))
            .for_each(|step| step.result.notes.push(note.clone()));
    }

    pub(super) fn warn(&mut self, warning: String) {
        self.note(format!("warning: {warning}"));
    }

    pub(super) fn note_hierarchy(&mut self, was_needed: bool, warning: Option<String>) {
        self.open.last_mut().into_iter().for_each(|step| step.result.needed_hierarchy |= was_needed);
        warning.into_iter().for_each(|warning| self.warn(warning));
    }

    pub(super) fn has_picture(&self) -> bool {
        self.open.last().is_some_and(|step| step.sight.is_some())
    }

    /// What the step saw, and what it chose there.
    pub(super) fn picture(&mut self, sight: &Sight, chosen: Option<&Element>) {
        let Some(step) = self.open.last_mut() else { return };
        let (width, height) = (sight.frame.width() as f32, sight.frame.height() as f32);
        let shares = |Rect { left, top, right, bottom }| {
            [left as f32 / width, top as f32 / height, right as f32 / width, bottom as f32 / height]
        };
        (step.result.element, step.result.element_box) =
            chosen.map(|element| (element.to_string(), shares(element.bounds))).unzip();
        step.sight = Some(sight.clone());
    }

    pub(super) fn acts_on(&mut self, sight: &Sight) {
        self.acted_on = Some(sight.clone());
    }

    /// Adds a picture that explains the step's failure, with these areas blanked out.
    pub(super) fn show(&mut self, caption: &str, frame: &Frame, secrets: &[Rect]) {
        let saved = self.save(frame, EVIDENCE_SIDE, secrets).map(|name| (caption.to_owned(), name));
        self.open.last_mut().into_iter().for_each(|step| step.result.evidence.extend(saved.clone()));
    }

    /// Keeps the app's log, and the screens before the last action and now, unless the step has pictures of its own.
    pub(super) fn keep_evidence(&mut self, after: &Sight, log: Vec<String>) {
        if self.result.failure.is_none() {
            self.result.app_log = log;
        }
        if self.open.last().is_some_and(|step| step.result.evidence.is_empty()) {
            for (caption, sight) in self
                .acted_on
                .clone()
                .iter()
                .map(|before| ("Before the last action", before))
                .chain([("At the failure", after)])
            {
                self.show(caption, &sight.frame, &self.secrets.areas_on(&sight.screen));
            }
        }
    }

    /// The step goes on with another label, and fails all the same.
    pub(super) fn suggest(&mut self, suggestion: Suggestion) {
        self.open.last_mut().into_iter().for_each(|step| step.suggestion = Some(suggestion.clone()));
    }

    pub(super) fn suggestions(&self) -> &[Suggestion] {
        &self.result.suggestions
    }

    pub(super) fn skip(&mut self, step: &Step) {
        self.begin(step);
        self.end(Status::Skipped, None);
    }

    /// The failure so far is to be tried again, so it is not the flow's.
    pub(super) fn forgive(&mut self) {
        self.result.failure = None;
    }

    pub(super) fn end(&mut self, mut status: Status, stop: Option<&Stop>) {
        let Some(Open { mut result, start, index, sight, holds_steps, suggestion }) = self.open.pop() else { return };
        // A step that holds the one that failed does not repeat its message.
        let is_first_failure = self.result.failure.is_none();
        result.message = stop.filter(|_| is_first_failure || !holds_steps).map(ToString::to_string);
        match (status, stop) {
            (Status::Failed, Some(stop)) if is_first_failure => {
                self.result.failure = Some(format!("{}: {}: {stop}", result.place, result.title))
            }
            (Status::Warned, _) if holds_steps => self.forgive(),
            _ => {}
        }
        if let Some(suggestion) = suggestion {
            (status, result.message) = (Status::Failed, result.message.or(Some(suggestion.to_string())));
            self.result.suggestions.extend((!self.result.suggestions.contains(&suggestion)).then_some(suggestion));
        }
        let is_kept = self.result.steps.len() < MOST_STEPS
            || (status != Status::Passed && self.result.steps.len() < 2 * MOST_STEPS);
        result.picture = sight
            .filter(|_| is_kept)
            .and_then(|sight| self.save(&sight.frame, PICTURE_SIDE, &self.secrets.areas_on(&sight.screen)));
        (result.status, result.seconds) = (status, start.elapsed().as_secs_f64());
        mask(&self.secrets, &mut result);
        (self.setting.tell)(Event::StepEnded { device: &self.result.device, step: &result, holds_steps });
        if is_kept {
            self.result.steps.insert(index.min(self.result.steps.len()), result);
        }
    }

    /// Saves a small copy with some areas blanked out, under a name that is its own hash.
    fn save(&self, frame: &Frame, side: u32, hidden: &[Rect]) -> Option<String> {
        let save = || -> Result<String, Box<dyn std::error::Error>> {
            let bytes = frame.thumbnail(side, hidden)?;
            let name = format!("{:016x}.jpg", XxHash3_64::oneshot(&bytes));
            let path = self.setting.options.folder.join(PICTURES).join(&name);
            if !path.exists() {
                std::fs::write(path, bytes)?;
            }
            Ok(name)
        };
        save().map_err(|error| log::warn!("a step's picture was not saved: {error}")).ok()
    }

    pub(super) fn finish(mut self, outcome: Result<(), &Stop>, properties: Vec<(String, String)>) -> FlowResult {
        let result = &mut self.result;
        (result.verdict, result.failure) = match outcome {
            Ok(()) => (Verdict::Passed, None),
            Err(stop) => (
                if matches!(stop, Stop::Device(_)) { Verdict::Error } else { Verdict::Failed },
                result.failure.take().or(Some(stop.to_string())),
            ),
        };
        if !result.suggestions.is_empty() {
            let repairs = result.suggestions.iter().map(|each| format!("{}:{}: {each}", each.file, each.line));
            result.failure = Some(repairs.chain(result.failure.take()).collect::<Vec<_>>().join("\n"));
            result.verdict = if outcome.is_ok() { Verdict::Failed } else { result.verdict };
        }
        if outcome.is_ok() {
            result.app_log.clear();
        }
        result.crash_log = if let Err(Stop::Crashed(crash)) = outcome { Some(crash.log.clone()) } else { None };
        (result.properties, result.seconds) = (properties, self.start.elapsed().as_secs_f64());
        let texts = result
            .failure
            .iter_mut()
            .chain(&mut result.crash_log)
            .chain(&mut result.app_log)
            .chain(result.properties.iter_mut().map(|(_, value)| value));
        texts.for_each(|text| self.secrets.mask(text));
        result.steps.iter_mut().for_each(|step| mask(&self.secrets, step));
        self.result
    }
}

fn mask(secrets: &Secrets, step: &mut StepResult) {
    [&mut step.title]
        .into_iter()
        .chain(&mut step.message)
        .chain(&mut step.element)
        .chain(&mut step.notes)
        .for_each(|text| secrets.mask(text));
}
