//! The loop that pursues a goal: look, decide, act.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use tapsight_models::Ollama;
use tapsight_planner::{
    Adviser, AppMap, Brief, Effect, Goal, MapError, Next, Policy, Pursuit, Secrets, Step, Values, is_home_screen,
};

use crate::{Agent, AgentError};

/// Leaves alone what costs money, destroys data, sends to other people or signs out.
pub fn default_policy() -> Policy {
    let tables: Result<BTreeMap<String, BTreeMap<String, Vec<String>>>, _> =
        toml::from_str(include_str!("../policy.toml"));
    Policy::default().avoiding(tables.expect("the built-in policy is a table of lists").into_values().flatten())
}

/// How a goal is pursued. Start from the default and change what you need.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Errand {
    /// It gives up after this many steps.
    pub most_steps: usize,
    /// Values for fields.
    pub values: Values,
    /// What must not be touched unasked.
    pub policy: Policy,
    /// The folder of app maps. Without one, nothing is remembered.
    pub maps: Option<PathBuf>,
    /// A model on the server at `OLLAMA_HOST`, to ask when no label helps.
    pub language_model: Option<String>,
    /// How long that may take over one question.
    pub model_timeout: Duration,
}

impl Default for Errand {
    fn default() -> Self {
        let (values, policy) = (Values::default(), default_policy());
        Self {
            most_steps: 40,
            values,
            policy,
            maps: None,
            language_model: None,
            model_timeout: Duration::from_secs(60),
        }
    }
}

impl Errand {
    /// The map of this package.
    pub fn map(&self, app: &str) -> Result<AppMap, MapError> {
        self.maps
            .as_ref()
            .filter(|_| !app.is_empty())
            .map_or_else(AppMap::in_memory, |folder| AppMap::open(folder, app))
    }

    /// What the planner is told about this package.
    pub fn brief(&self, app: &str) -> Brief {
        let mut brief = Brief::new(app, self.policy.clone());
        brief.values = self.values.clone();
        brief
    }
}

/// How a pursuit ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Attempt {
    /// The screen shows that the goal is met.
    pub is_reached: bool,
    /// The evidence, or else why it ended. Secrets are masked.
    pub account: String,
    /// The package in which it began; empty if the device does not say.
    pub app: String,
    /// The steps without their detours.
    pub route: Vec<Step>,
    /// How many steps were taken.
    pub steps: usize,
    /// The values in the route that must not be shown.
    pub secrets: Secrets,
}

impl Agent {
    /// Pursues a goal from the current screen. `tell` is given each step and its reason, with secrets masked, before
    /// the step is taken; it can end the pursuit there.
    pub fn pursue(
        &mut self,
        goal: &Goal,
        errand: &Errand,
        tell: &mut dyn FnMut(&str, &str) -> ControlFlow<()>,
    ) -> Result<Attempt, AgentError> {
        let model = errand.language_model.as_ref().map(|model| Ollama::new(model, errand.model_timeout));
        let mut adviser = model.and_then(|model| model.map_err(|error| log::warn!("{error}")).ok()).map(Adviser::new);
        let goal = adviser.as_mut().map_or_else(|| goal.clone(), |adviser| adviser.split(goal));
        self.device.pass_lock_screen()?;
        self.await_stillness()?;
        let (mut seen, earlier_crashes) = (self.glimpse()?, self.device.crashes()?);
        let first_app = seen.package.clone().unwrap_or_default();
        let mut pursuit = Pursuit::new(&goal, errand.brief(&first_app), errand.map(&first_app)?).advised_by(adviser);
        let (mut app, mut effect, mut steps) = (first_app.clone(), Effect::NotTaken, 0);
        let (is_reached, account) = loop {
            if let Some(package) = seen.package.clone().filter(|package| *package != app) {
                if let Some(crash) =
                    self.device.crashes()?.iter().find(|crash| crash.package == app && !earlier_crashes.contains(crash))
                {
                    break (false, pursuit.secrets().masked(crash.to_string()));
                } else if is_home_screen(&app) {
                    pursuit.enter(&package, errand.map(&package)?);
                    app = package;
                }
            }
            let decision = match pursuit.next(&seen.observation(effect), &mut self.matcher)? {
                Next::Done(evidence) => break (true, evidence),
                Next::Stuck(cause) => break (false, cause),
                Next::Take(decision) => decision,
            };
            if decision.step != Step::Wait {
                if steps >= errand.most_steps {
                    break (false, format!("after {steps} steps, {}", pursuit.gap()));
                } else if tell(&pursuit.secrets().masked(decision.step.to_string()), &decision.reason).is_break() {
                    break (false, "it was stopped".into());
                }
                steps += 1;
            }
            effect = self.take(&decision.step, &seen.sight, &app)?;
            seen = self.glimpse()?;
        };
        Ok(Attempt {
            is_reached,
            account,
            app: first_app,
            route: pursuit.route(),
            steps,
            secrets: pursuit.secrets().clone(),
        })
    }
}
