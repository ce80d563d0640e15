//! Flows within flows, loops, retries, conditions and scripts.

use super::{Run, Stop};
use crate::language::command::{Body, Condition, Control, Variables};
use crate::problem::Place;
use crate::report::Status;
use crate::script::is_true;
use crate::{Flow, Loader, yaml};

/// Maestro's cap.
const MOST_RETRIES: usize = 3;
/// A flow that is named by a variable can run itself, which no check before the run can see.
const MOST_DEPTH: usize = 40;
/// What `onFlowComplete` gets when the flow has used up its own time.
const CLEAN_UP: std::time::Duration = std::time::Duration::from_secs(30);

impl Run<'_> {
    pub(super) fn flow(&mut self, flow: &Flow) -> Result<(), Stop> {
        self.define_all(&flow.env)?;
        let app = flow.app.as_ref().map(|app| self.value(app)).transpose()?;
        // A shared flow often names its app by a variable that only some callers set.
        let app = app.filter(|app| app != "undefined").or(self.app.clone());
        app.iter().for_each(|app| self.agent.crash_watch().watch(app));
        let outer = std::mem::replace(&mut self.app, app);
        let outcome = match std::mem::take(&mut self.steps_to_skip) {
            0 => self.steps(&flow.on_start).and_then(|()| self.steps(&flow.steps)),
            skipped => {
                let (earlier, rest) = flow.steps.split_at(skipped.min(flow.steps.len()));
                earlier.iter().for_each(|step| self.recorder.skip(step));
                self.steps(rest)
            }
        };
        let completed = if matches!(outcome, Err(Stop::Device(_))) {
            Ok(())
        } else {
            let deadline = self.deadline;
            self.deadline = deadline.max(self.agent.now() + CLEAN_UP);
            let completed = self.steps(&flow.on_complete);
            self.deadline = deadline;
            completed
        };
        self.app = outer;
        outcome.and(completed)
    }

    fn define_all(&mut self, env: &Variables) -> Result<(), Stop> {
        env.iter().try_for_each(|(name, value)| self.define(name, &self.value(value)?))
    }

    fn scoped(&mut self, env: &Variables, work: impl FnOnce(&mut Self) -> Result<(), Stop>) -> Result<(), Stop> {
        self.script.enter().map_err(Stop::Broken)?;
        let outcome = self.define_all(env).and_then(|()| work(self));
        outcome.and(self.script.leave().map_err(Stop::Broken))
    }

    fn body(&mut self, body: &Body, env: &Variables, place: &Place) -> Result<(), Stop> {
        if self.recorder.depth() > MOST_DEPTH {
            return Err(Stop::Broken(format!("flows run each other over {MOST_DEPTH} deep; use `repeat` for a loop")));
        }
        self.scoped(env, |run| match body {
            Body::Steps(steps) => run.steps(steps),
            Body::Flow(flow) => run.flow(flow),
            Body::Named(name) => {
                let mut loader = Loader::default();
                let flow = loader.load(&place.resolve(&run.value(name)?));
                match (loader.problems().find(|problem| problem.is_error), flow) {
                    (None, Some(flow)) => run.flow(&flow),
                    (problem, _) => Err(Stop::Broken(problem.map(ToString::to_string).unwrap_or_default())),
                }
            }
        })
    }

    pub(super) fn control(&mut self, control: &Control, place: &Place) -> Result<Status, Stop> {
        match control {
            Control::Run { when, .. } | Control::RunScript { when, .. } if !self.holds(when)? => {
                return Ok(Status::Skipped);
            }
            Control::Run { body, env, .. } => self.body(body, env, place)?,
            Control::RunScript { file, env, .. } => {
                let file = self.value(file)?;
                let source =
                    yaml::read_text(&place.resolve(&file)).map_err(|cause| Stop::Broken(format!("{file} {cause}")))?;
                self.scoped(env, |run| {
                    run.script.run(&source).map(drop).map_err(|cause| Stop::Broken(format!("{file}: {cause}")))
                })?;
                // A script may have made a server change what shows, so the look-up clock starts again.
                self.last_action = self.agent.now();
            }
            Control::Evaluate(script) => {
                self.value(script)?;
                self.last_action = self.agent.now();
            }
            Control::Repeat { times, while_, steps } => {
                let (times, mut rounds) = (times.as_ref().map_or(Ok(usize::MAX), |times| self.value(times))?, 0);
                while rounds < times && self.holds(while_)? {
                    self.check_time()?;
                    self.steps(steps)?;
                    rounds += 1;
                }
                return Ok(if rounds == 0 { Status::Skipped } else { Status::Passed });
            }
            Control::Retry { retries, body, env } => {
                for _ in 0..self.value(retries)?.min(MOST_RETRIES) {
                    match self.body(body, env, place) {
                        Err(Stop::Unmet(_)) => self.recorder.forgive(),
                        outcome => return outcome.map(|()| Status::Passed),
                    }
                }
                self.body(body, env, place)?;
            }
        }
        Ok(Status::Passed)
    }

    fn holds(&mut self, condition: &Condition) -> Result<bool, Stop> {
        self.is_in_a_condition = true;
        let outcome = self.require(condition, self.patience(true));
        self.is_in_a_condition = false;
        match outcome {
            Err(Stop::Unmet(_)) => Ok(false),
            outcome => outcome.map(|()| true),
        }
    }

    pub(super) fn require(&mut self, condition: &Condition, patience: std::time::Duration) -> Result<(), Stop> {
        if let Some(platform) = &condition.platform
            && !self.value(platform)?.trim().eq_ignore_ascii_case("android")
        {
            return Err(Stop::Unmet("the platform is Android".into()));
        }
        if let Some(value) =
            condition.script.as_ref().map(|script| self.value(script)).transpose()?.filter(|value| !is_true(value))
        {
            return Err(Stop::Unmet(format!("the condition gave {value:?}")));
        }
        condition.visible.iter().try_for_each(|selector| self.wait_for(selector, patience, true).map(drop))?;
        condition.not_visible.iter().try_for_each(|selector| self.wait_until_gone(selector, patience))
    }
}
