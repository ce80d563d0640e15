//! The loop that pursues a goal: look, decide, act.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use tapsight_models::{ChatModel, Ollama};
use tapsight_planner::{
    Adviser, AppMap, Brief, Effect, Ending, Gate, Goal, GoalError, MapError, Next, Policy, Pursuit, Route, Secrets,
    Step, Values, is_home_screen,
};

use crate::{Action, Agent, AgentError, CrashWatch, StepOptions};

type Ask<'a> = &'a dyn Fn(&str, &str) -> bool;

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
    /// A model on the server at `OLLAMA_HOST`, to ask where the scorer is unsure.
    pub language_model: Option<String>,
    /// How long that may take over one question.
    pub model_timeout: Duration,
    /// A model on an OpenAI-compatible server, to ask instead.
    pub llm: Option<ChatModel>,
    /// Whether the model is also shown the screen.
    pub llm_sees_pictures: bool,
    /// A route that met this goal before, to follow by sight.
    pub route: Option<Route>,
    /// Whether it may plan again where that route breaks.
    pub may_replan: bool,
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
            llm: None,
            llm_sees_pictures: false,
            route: None,
            may_replan: true,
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

    fn pursuit(&self, goal: &Goal, app: &str, asks_first: bool) -> Result<Pursuit, MapError> {
        let ollama = || {
            Ollama::new(self.language_model.as_ref()?, self.model_timeout)
                .inspect_err(|error| log::warn!("{error}"))
                .ok()
        };
        let adviser =
            self.llm.clone().map(Adviser::chat).or_else(|| ollama().map(Adviser::new)).filter(|_| self.may_replan);
        let mut brief = self.brief(app);
        brief.asks_first = asks_first;
        let pursuit = Pursuit::new(goal, brief, self.map(app)?)
            .advised_by(adviser.map(|adviser| adviser.showing_pictures(self.llm_sees_pictures)));
        Ok(self.route.iter().fold(pursuit, |pursuit, route| pursuit.following(route, self.may_replan)))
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
    /// Which of the three ways it ended.
    pub ending: Ending,
    /// What showed each part of the goal to be met. This and the rest have secrets masked.
    pub evidence: Vec<String>,
    /// The steps that may have changed the app's data.
    pub changes: Vec<String>,
    /// Every step that was taken.
    pub history: Vec<TakenStep>,
    /// The route in a form to keep, for [`GoalOptions::route`].
    pub route_to_keep: Route,
    /// Where it left the route that it was given, if it did.
    pub departure: Option<String>,
}

/// What is kept of a step's [`Event`](crate::Event).
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct TakenStep {
    /// What was done.
    pub step: String,
    /// Why.
    pub reason: String,
    /// Whether anything showed.
    pub changed: bool,
    /// How long it took.
    pub seconds: f64,
}

impl Attempt {
    /// The ending, its account and what was changed, as a sentence.
    pub fn summary(&self) -> String {
        let ending = match self.ending {
            Ending::Reached => "reached",
            Ending::Unconfirmed => "done but unconfirmed",
            _ => "not reached",
        };
        let changes =
            self.changes.iter().filter(|_| !self.is_reached).map(|change| format!("\n  {change}")).collect::<String>();
        let account = if self.account.is_empty() { String::new() } else { format!(": {}", self.account) };
        format!(
            "{ending}{account}{}{changes}",
            if changes.is_empty() { "" } else { "\nThese steps may have changed the app:" }
        )
    }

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
        self.pursue_with(goal, options, tell, None)
    }

    /// As [`Agent::pursue`], where a step that the policy names is taken only if `ask` agrees, whatever the goal asks
    /// for. That is given the step and its kind of harm.
    pub fn pursue_asking(
        &mut self,
        goal: &Goal,
        options: &GoalOptions,
        tell: &mut dyn FnMut(&str, &str) -> ControlFlow<()>,
        ask: Ask,
    ) -> Result<Attempt, AgentError> {
        self.pursue_with(goal, options, tell, Some(ask))
    }

    fn pursue_with(
        &mut self,
        goal: &Goal,
        options: &GoalOptions,
        tell: &mut dyn FnMut(&str, &str) -> ControlFlow<()>,
        ask: Option<Ask>,
    ) -> Result<Attempt, AgentError> {
        self.device.pass_lock_screen()?;
        self.settle()?;
        let (mut seen, mut crashes) = (self.snapshot()?, CrashWatch::new(&self.device)?);
        let first_app = seen.package.clone().unwrap_or_default();
        let mut pursuit = options.pursuit(goal, &first_app, ask.is_some())?;
        let (mut app, mut effect, mut history, mut steps) = (first_app.clone(), Effect::NotTaken, Vec::new(), 0);
        let mut has_opened_an_app = false;
        // An ending that the planner does not know of comes with its own verdict.
        let (ending, account) = loop {
            if let Some(package) = seen.package.clone().filter(|package| *package != app) {
                crashes.watch(&app);
                if let Some(crash) = crashes.check(&self.device)? {
                    break (Some(Ending::NotReached), crash.to_string());
                } else if is_home_screen(&app) || has_opened_an_app {
                    pursuit.enter(&package, options.map(&package)?);
                    app = package;
                }
            }
            pursuit.add_secrets(&self.secrets);
            let decision = match pursuit.next(&seen.observation(effect), &mut self.matcher)? {
                Next::Done(account) | Next::Stuck(account) => break (None, account),
                Next::Take(decision) => decision,
            };
            self.secrets.add_all(pursuit.secrets());
            if decision.step != Step::Wait {
                let step = self.secrets.masked(decision.step.to_string());
                let mut is_declined = |ask: Ask| {
                    let harm =
                        Gate::new(options.policy.clone()).check(&decision.step, &seen.sight.screen, &mut self.matcher);
                    harm.is_some_and(|harm| !ask(&step, &harm))
                };
                if steps >= options.most_steps {
                    break (None, format!("after {steps} steps, {}", pursuit.gap()));
                } else if ask.is_some_and(&mut is_declined) || tell(&step, &decision.reason).is_break() {
                    break (Some(pursuit.ending()), "it was stopped".into());
                }
                steps += 1;
            }
            effect = match self
                .perform_with(&Action::for_step(&decision.step, &app), &StepOptions::decided(&decision, &seen.sight))
            {
                Err(error) if error.is_missed_target() => Effect::NotTaken,
                Err(error @ (AgentError::Refused { .. } | AgentError::Unmatched { .. })) => {
                    break (Some(Ending::NotReached), error.to_string());
                }
                Err(error) => return Err(error),
                Ok(event) if decision.step == Step::Wait => event.effect(),
                Ok(event) => {
                    history.push(TakenStep::of(&event));
                    event.effect()
                }
            };
            (seen, has_opened_an_app) = (self.snapshot()?, matches!(decision.step, Step::Open(_)));
        };
        if let Some(step) = pursuit
            .closing_step()
            .filter(|step| ending.is_none() && tell(&step.to_string(), "to close what was opened").is_continue())
        {
            match self.perform(&Action::for_step(&step, &app)) {
                // It has closed by itself.
                Err(error) if error.is_missed_target() => {}
                closed => history.push(TakenStep::of(&closed?)),
            }
        }
        let (ending, secrets) = (ending.unwrap_or(pursuit.ending()), pursuit.secrets().clone());
        Ok(Attempt {
            is_reached: ending == Ending::Reached,
            account: secrets.masked(account),
            app: first_app,
            route: pursuit.route(),
            steps,
            ending,
            evidence: pursuit.evidence(),
            changes: pursuit.changes(),
            history,
            route_to_keep: pursuit.route_to_keep(),
            departure: pursuit.departure().map(String::from),
            secrets,
        })
    }
}

impl TakenStep {
    fn of(event: &crate::Event) -> Self {
        let seconds = (event.time_locating + event.time_acting).as_millis() as f64 / 1000.0;
        Self { step: event.description.clone(), reason: event.reason.clone(), changed: event.has_changed, seconds }
    }
}
