//! The thread that has the device: it carries jobs out, and between them watches the screen.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use tapsight_agent::{Action, Agent, AgentError, GoalOptions, Sight, StepOptions, Typed};
use tapsight_executor::DeviceError;
use tapsight_planner::{Gate, Goal, Secrets};

use super::recorder::Playback;
use super::{Message, Shared};

const BETWEEN_SCREENSHOTS: Duration = Duration::from_millis(500);
/// A stream's frame costs the phone nothing more.
const BETWEEN_FRAMES: Duration = Duration::from_millis(100);

pub(super) enum Job {
    /// An action, and whether the speaker has confirmed it. If not, it must pass the gate.
    Perform(Action, bool),
    /// Has the agent mask this text from now on. It is not answered.
    Hide(String),
    Pursue(Goal),
    /// Saves the screen here, for a visual check.
    Shoot(PathBuf),
    Play(Box<Playback>),
}

pub(super) struct Scene {
    pub sight: Sight,
    pub package: Option<String>,
    pub is_physical: bool,
}

pub(super) enum Outcome {
    Done {
        has_changed: bool,
        actions: Vec<Action>,
        /// The text that was typed shows as dots.
        is_masked: bool,
        /// What there is to say of it, if more than the order itself.
        account: Option<String>,
    },
    /// The gate stopped it, for this kind of harm.
    Refused(String),
    Failed(String),
}

pub(super) enum Report {
    Scene(Box<Scene>),
    /// The device has the job's input.
    Sent,
    /// All that the agent knows to be secret, such as text that a field has just masked.
    Secrets(Secrets),
    /// A goal or a playback is about to take the step with this number.
    Step(usize, String),
    /// A goal asks this, and waits for the answer.
    Asking(String, Sender<bool>),
    /// The scene after it has been reported.
    Finished(Outcome),
    Lost(String),
    Interrupted,
}

fn done(account: &str) -> Outcome {
    Outcome::Done { has_changed: false, actions: Vec::new(), is_masked: false, account: Some(account.into()) }
}

pub(super) struct Worker {
    agent: Agent,
    goal_options: GoalOptions,
    messages: Sender<Message>,
    shared: Arc<Shared>,
    sight: Option<Sight>,
    is_physical: bool,
}

impl Worker {
    pub(super) fn new(agent: Agent, goal_options: GoalOptions, messages: Sender<Message>, shared: Arc<Shared>) -> Self {
        Self { agent, goal_options, messages, shared, sight: None, is_physical: false }
    }

    fn report(&self, report: Report) {
        self.messages.send(Message::Report(report)).ok();
    }

    pub(super) fn run(mut self, jobs: &Receiver<Job>) {
        let mut finished = None;
        loop {
            match self.watch(finished.is_some()) {
                Ok(()) => {}
                Err(AgentError::Device(DeviceError::Interrupted)) => return self.report(Report::Interrupted),
                Err(error) => {
                    self.sight = None;
                    self.report(Report::Lost(error.to_string()));
                }
            }
            finished.take().into_iter().for_each(|outcome| self.report(Report::Finished(outcome)));
            let pause = if self.agent.device().is_streaming() { BETWEEN_FRAMES } else { BETWEEN_SCREENSHOTS };
            match jobs.recv_timeout(pause) {
                Ok(job) => finished = self.work(job),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    /// Reports the screen if it is new. A device that was lost is woken again, which also reconnects it.
    fn watch(&mut self, has_acted: bool) -> Result<(), AgentError> {
        let sight = match &self.sight {
            None => {
                self.agent.device().wake()?;
                self.is_physical = !self.agent.device().is_emulator()?;
                self.agent.snapshot()?.sight
            }
            Some(_) if has_acted => self.agent.glance()?,
            Some(_) if self.shared.is_speaking.load(Ordering::Relaxed) => {
                return Ok(self.agent.device().check_interrupt()?);
            }
            Some(known) => match self.agent.glance_if_changed(&known.frame)? {
                Some(sight) => sight,
                None => return Ok(()),
            },
        };
        let package = self.agent.device().foreground()?;
        self.sight = Some(sight.clone());
        self.report(Report::Scene(Box::new(Scene { sight, package, is_physical: self.is_physical })));
        Ok(())
    }

    fn work(&mut self, job: Job) -> Option<Outcome> {
        let outcome = match (job, self.sight.clone()) {
            (Job::Hide(text), _) => {
                self.agent.secrets().add(&text);
                return None;
            }
            (_, None) => Ok(Outcome::Failed("the device is not connected".into())),
            _ if self.shared.is_stopped.load(Ordering::Relaxed) => Ok(Outcome::Failed("it was stopped".into())),
            (Job::Perform(action, is_confirmed), Some(sight)) => self.perform(&action, is_confirmed, &sight),
            (Job::Pursue(goal), _) => self.pursue(&goal),
            (Job::Shoot(path), _) => self.shoot(&path),
            (Job::Play(playback), _) => Ok(self.play(&playback)),
        };
        Some(outcome.unwrap_or_else(|error| match error {
            AgentError::Refused { harm, .. } => Outcome::Refused(harm),
            other => Outcome::Failed(other.to_string()),
        }))
    }

    fn perform(&mut self, action: &Action, is_confirmed: bool, sight: &Sight) -> Result<Outcome, AgentError> {
        if sight.frame.is_black() {
            // The display may only have timed out.
            self.agent.device().wake()?;
        }
        let (gate, messages) = (Gate::new(self.goal_options.policy.clone()), self.messages.clone());
        let (tell, is_typing) =
            (|| _ = messages.send(Message::Report(Report::Sent)), matches!(action, Action::Type { .. }));
        let mut options = StepOptions::on(sight);
        options.gate = Some(&gate).filter(|_| !is_confirmed);
        // Whether typed text is a secret shows only once it is typed, so nothing is said of it before then.
        options.on_sent = if is_typing { None } else { Some(&tell) };
        let event = self.agent.perform_with(action, &options)?;
        if is_typing {
            self.report_sent();
        }
        let is_masked = event.typed == Some(Typed::Masked);
        Ok(Outcome::Done { has_changed: event.has_changed, actions: vec![event.action], is_masked, account: None })
    }

    fn pursue(&mut self, goal: &Goal) -> Result<Outcome, AgentError> {
        let (is_stopped, mut count) = (&self.shared.is_stopped, 0);
        let report = |report| self.messages.send(Message::Report(report)).ok();
        let mut tell = |step: &str, _: &str| {
            if is_stopped.load(Ordering::Relaxed) {
                return ControlFlow::Break(());
            }
            count += 1;
            report(Report::Step(count, step.to_owned()));
            ControlFlow::Continue(())
        };
        let ask = |step: &str, harm: &str| {
            let (answer, answered) = channel();
            report(Report::Asking(format!("{step}? That is marked \"{harm}\"."), answer));
            answered.recv().unwrap_or(false)
        };
        let attempt = self.agent.pursue_asking(goal, &self.goal_options, &mut tell, &ask)?;
        self.report(Report::Secrets(attempt.secrets.clone()));
        if !attempt.is_reached {
            return Ok(Outcome::Failed(attempt.summary()));
        }
        self.report_sent();
        let account = Some(attempt.summary());
        Ok(Outcome::Done { has_changed: attempt.steps > 0, actions: attempt.actions(), is_masked: false, account })
    }

    fn shoot(&mut self, path: &Path) -> Result<Outcome, AgentError> {
        let usual = std::mem::replace(&mut self.agent.device().wants_exact_frames, true);
        let sight = self.agent.look();
        self.agent.device().wants_exact_frames = usual;
        let sight = sight?;
        if !self.agent.secrets().areas_on(&sight.screen).is_empty() {
            return Ok(Outcome::Failed("the screen shows a secret, which its picture would keep".into()));
        }
        Ok(sight
            .frame
            .save(path)
            .map_or_else(|error| Outcome::Failed(error.to_string()), |()| done("the screen is to look like this")))
    }

    fn play(&mut self, playback: &Playback) -> Outcome {
        for (number, text, plan) in &playback.steps {
            if self.shared.is_stopped.load(Ordering::Relaxed) {
                return Outcome::Failed("it was stopped".into());
            }
            self.report(Report::Step(*number, text.clone()));
            let report =
                tapsight_scenarios::run(plan, std::slice::from_mut(&mut self.agent), &playback.options, &|_| {});
            let failure = report.map_or_else(
                |error| Some(error.to_string()),
                |report| report.flows.into_iter().find_map(|flow| flow.failure),
            );
            if let Some(failure) = failure {
                // Its place is in a temporary file.
                let cause = failure
                    .split_once(".yaml:")
                    .and_then(|(_, rest)| rest.split_once(": "))
                    .map_or(&*failure, |(_, cause)| cause);
                return Outcome::Failed(format!("step {number} failed: {cause}"));
            }
            self.watch(true).ok();
        }
        done("played with no failure")
    }

    fn report_sent(&mut self) {
        let secrets = self.agent.secrets().clone();
        self.report(Report::Secrets(secrets));
        self.report(Report::Sent);
    }
}
