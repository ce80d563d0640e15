//! The conversation's side of the recorder.

use tapsight_agent::{Action, FlowWriter};
use tapsight_planner::Control;
use tapsight_screen::{Affordance, Element, Role};

use super::conversation::{Bubble, Conversation};
use super::orders::Work;
use super::recorder::Recorder;
use super::worker::Job;
use super::{Event, Target};
use crate::{Order, ScenarioOrder};

const NO_SCENARIO: &str = "there is no scenario yet; say \"record a scenario\"";

impl Conversation {
    /// What can be pointed at. Of those at one point, a click means the first.
    pub(super) fn pointable(&self) -> Vec<&Element> {
        let mut elements: Vec<_> =
            self.registry.screen().elements.iter().filter(|each| each.role != Role::Region).collect();
        elements.sort_by_key(|element| (!element.affords(Affordance::Tap), element.bounds.area()));
        elements
    }

    pub(super) fn targets(&self, elements: &[&Element]) -> Vec<Target> {
        let (screen, secrets) = (self.registry.screen(), &self.memory.secrets);
        let (writer, controls) = (FlowWriter::new("", "", secrets), Control::all_of(screen));
        let target = |element: &&Element| {
            let known =
                controls.iter().find(|control| control.bounds == element.bounds && control.role == element.role);
            let control = known.filter(|_| element.role != Role::Field).cloned();
            let control = control.unwrap_or_else(|| Control::for_element(element, screen));
            Target {
                bounds: element.bounds,
                label: secrets.masked(control.label.clone()),
                role: element.role,
                state: element.state.clone(),
                selector: writer.selector(&control.into()),
            }
        };
        elements.iter().map(target).collect()
    }

    pub(super) fn describe(&self, element: &Element) -> String {
        let describe = |target: &Target| {
            let states: String = target.state.iter().map(|state| format!(", {state}")).collect();
            format!("{} {:?}{states}; a scenario calls it {}", target.role, target.label, target.selector)
        };
        self.targets(&[element]).iter().map(describe).collect()
    }

    fn recorder(&mut self) -> Result<&mut Recorder, String> {
        let recorder = self.memory.recorder.as_mut().ok_or(NO_SCENARIO)?;
        recorder.add_secrets(&self.memory.secrets);
        Ok(recorder)
    }

    pub(super) fn show_recording(&self) {
        self.memory.recorder.iter().for_each(|recorder| self.tell(recorder.event()));
    }

    pub(super) fn record_assertion(&mut self, element: &Element) -> Result<Work, String> {
        let screen = self.registry.screen().clone();
        self.recorder()?.add_assertion(element, &screen)?;
        self.show_recording();
        Ok(Work::Done(None))
    }

    pub(super) fn obey_scenario(&mut self, order: &ScenarioOrder) -> Result<Work, String> {
        let mut detail = None;
        match order {
            ScenarioOrder::Begin => {
                let app = self.scene.as_ref().and_then(|scene| scene.package.as_deref()).unwrap_or_default();
                self.memory.recorder = Some(Recorder::begin(app)?);
            }
            ScenarioOrder::Continue => self.recorder()?.is_on = true,
            ScenarioOrder::Finish => {
                let recorder = self.recorder()?;
                (recorder.is_on, recorder.replacing) = (false, None);
                let yaml = recorder.yaml();
                self.tell(Event::Scenario { yaml });
            }
            ScenarioOrder::AssertScreen => return Ok(Work::Job(Job::Shoot(self.recorder()?.next_picture()))),
            ScenarioOrder::Remove(step) => self.recorder()?.remove(*step)?,
            ScenarioOrder::Replace(step) => {
                let recorder = self.recorder()?;
                recorder.replacing = Some(recorder.place_of(*step)?);
                detail = Some(format!("what you do next replaces step {step}"));
            }
            ScenarioOrder::Rewrite(step, yaml) => self.recorder()?.rewrite(*step, yaml)?,
            ScenarioOrder::Play(step) => return self.play(*step, 1),
            ScenarioOrder::PlayFrom(step) => return self.play(*step, usize::MAX),
            ScenarioOrder::Save => {
                let folder = self.options.scenario_folder.clone();
                detail = Some(format!("saved as {}", self.recorder()?.save(&folder)?.display()));
            }
        }
        self.show_recording();
        Ok(Work::Done(detail))
    }

    fn play(&mut self, first: usize, count: usize) -> Result<Work, String> {
        let mut playback = self.recorder()?.playback(first, count)?;
        playback.options.errand = self.options.errand.clone();
        self.show_recording();
        Ok(Work::Job(Job::Play(Box::new(playback))))
    }

    /// Makes steps of a command that is done.
    pub(super) fn record(&mut self, bubble: &Bubble, actions: Vec<Action>, is_masked: bool) {
        let Ok(recorder) = self.recorder() else { return };
        match &bubble.order {
            Some(Order::Scenario(ScenarioOrder::AssertScreen)) => recorder.add_visual_check(),
            _ if !recorder.is_listening() || actions.is_empty() => return,
            // Where the keys were touched would spell out a password.
            _ if bubble.is_on_keyboard => {
                return self.notice("the phone's own keyboard is not recorded; type from here instead", true);
            }
            Some(Order::Type(text)) if is_masked || bubble.is_secret => recorder.add_secret_text(text),
            _ => recorder.add(actions),
        }
        self.show_recording();
    }
}
