//! The loop that pursues a goal: look, decide, act.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use tapsight_models::Ollama;
use tapsight_planner::{
    Adviser, AppMap, Brief, Effect, Goal, GoalError, MapError, Next, Policy, Pursuit, Secrets, Step, Values,
    is_home_screen,
};

use crate::{Action, Agent, AgentError, CrashWatch, StepOptions};

/// Leaves alone what costs money, destroys data, sends to other people or signs out.
pub fn default_policy() -> Policy {
    let tables: Result<BTreeMap<String, BTreeMap<String, Vec<String>>>, _> =
        toml::from_str(include_str!("../policy.toml"));
    Policy::default().avoiding(tables.expect("the built-in policy is a table of lists").into_values().flatten())
}

/// How a goal is pursued. Start from the default and change what you need.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GoalOptions {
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

impl Default for GoalOptions {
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

impl GoalOptions {
    /// Adds a value for the field of that name.
    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.values.insert(name, value);
        self
    }

    /// Lifts the policy's ban on a kind of harm, on labels with these words, or on `all`.
    pub fn allow(self, kind: &str) -> Self {
        Self { policy: self.policy.allowing([kind.to_owned()]), ..self }
    }

    /// Gives up after this many steps.
    pub fn max_steps(self, most_steps: usize) -> Self {
        Self { most_steps, ..self }
    }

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

impl Attempt {
    /// The route as actions, such as a [`FlowWriter`](crate::FlowWriter) takes.
    pub fn actions(&self) -> Vec<Action> {
        self.route.iter().map(|step| Action::for_step(step, &self.app)).collect()
    }
}

impl Agent {
    /// Pursues a goal such as "switch to the dark theme", and fails unless the screen shows that it is met.
    pub fn reach(&mut self, goal: &str, options: &GoalOptions) -> Result<Attempt, AgentError> {
        let goal = goal.parse().map_err(|error: GoalError| AgentError::BadInput(error.to_string()))?;
        let attempt = self.pursue(&goal, options, &mut |_, _| ControlFlow::Continue(()))?;
        if attempt.is_reached { Ok(attempt) } else { Err(AgentError::NotReached(Box::new(attempt))) }
    }

    /// Pursues a goal from the current screen. `tell` is given each step and its reason, with secrets masked, before
    /// the step is taken; it can end the pursuit there.
    pub fn pursue(
        &mut self,
        goal: &Goal,
        options: &GoalOptions,
        tell: &mut dyn FnMut(&str, &str) -> ControlFlow<()>,
    ) -> Result<Attempt, AgentError> {
        let model = options.language_model.as_ref().map(|model| Ollama::new(model, options.model_timeout));
        let mut adviser = model.and_then(|model| model.map_err(|error| log::warn!("{error}")).ok()).map(Adviser::new);
        let goal = adviser.as_mut().map_or_else(|| goal.clone(), |adviser| adviser.split(goal));
        self.device.pass_lock_screen()?;
        self.settle()?;
        let (mut seen, mut crashes) = (self.snapshot()?, CrashWatch::new(&self.device)?);
        let first_app = seen.package.clone().unwrap_or_default();
        let mut pursuit = Pursuit::new(&goal, options.brief(&first_app), options.map(&first_app)?).advised_by(adviser);
        let (mut app, mut effect, mut steps) = (first_app.clone(), Effect::NotTaken, 0);
        let (is_reached, account) = loop {
            if let Some(package) = seen.package.clone().filter(|package| *package != app) {
                crashes.watch(&app);
                if let Some(crash) = crashes.check(&self.device)? {
                    break (false, pursuit.secrets().masked(crash.to_string()));
                } else if is_home_screen(&app) {
                    pursuit.enter(&package, options.map(&package)?);
                    app = package;
                }
            }
            let decision = match pursuit.next(&seen.observation(effect), &mut self.matcher)? {
                Next::Done(evidence) => break (true, evidence),
                Next::Stuck(cause) => break (false, cause),
                Next::Take(decision) => decision,
            };
            if decision.step != Step::Wait {
                if steps >= options.most_steps {
                    break (false, format!("after {steps} steps, {}", pursuit.gap()));
                } else if tell(&pursuit.secrets().masked(decision.step.to_string()), &decision.reason).is_break() {
                    break (false, "it was stopped".into());
                }
                steps += 1;
            }
            self.secrets.add_all(pursuit.secrets());
            effect = match self
                .perform_with(&Action::for_step(&decision.step, &app), &StepOptions::decided(&decision, &seen.sight))
            {
                Err(error) if error.is_missed_target() => Effect::NotTaken,
                Err(refusal @ AgentError::Refused { .. }) => break (false, refusal.to_string()),
                event => event?.effect(),
            };
            seen = self.snapshot()?;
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
