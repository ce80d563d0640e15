//! The thread that has the device: it carries jobs out, and between them watches the screen.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use tapsight_agent::{Action, Agent, AgentError, GoalOptions, Sight, StepOptions};
use tapsight_executor::DeviceError;
use tapsight_planner::{Gate, Goal, Secrets};

use super::{Message, Shared};

const BETWEEN_LOOKS: Duration = Duration::from_millis(500);

pub(super) enum Job {
    /// An action, and whether the speaker has confirmed it. If not, it must pass the gate.
    Perform(Action, bool),
    Pursue(Goal),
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
    /// The scene after it has been reported.
    Finished(Outcome),
    Lost(String),
    Interrupted,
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
            match jobs.recv_timeout(BETWEEN_LOOKS) {
                Ok(job) => finished = Some(self.work(job)),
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

    fn work(&mut self, job: Job) -> Outcome {
        let outcome = match (job, self.sight.clone()) {
            (_, None) => return Outcome::Failed("the device is not connected".into()),
            _ if self.shared.is_stopped.load(Ordering::Relaxed) => return Outcome::Failed("it was stopped".into()),
            (Job::Perform(action, is_confirmed), Some(sight)) => self.perform(&action, is_confirmed, &sight),
            (Job::Pursue(goal), _) => self.pursue(&goal),
        };
        outcome.unwrap_or_else(|error| match error {
            AgentError::Refused { harm, .. } => Outcome::Refused(harm),
            other => Outcome::Failed(other.to_string()),
        })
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
        Ok(Outcome::Done { has_changed: event.has_changed, actions: vec![event.action] })
    }

    fn pursue(&mut self, goal: &Goal) -> Result<Outcome, AgentError> {
        let is_stopped = &self.shared.is_stopped;
        let attempt = self.agent.pursue(goal, &self.goal_options, &mut |_, _| {
            if is_stopped.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        if !attempt.is_reached {
            return Ok(Outcome::Failed(attempt.summary()));
        }
        self.report_sent();
        Ok(Outcome::Done { has_changed: attempt.steps > 0, actions: attempt.actions() })
    }

    fn report_sent(&mut self) {
        let secrets = self.agent.secrets().clone();
        self.report(Report::Secrets(secrets));
        self.report(Report::Sent);
    }
}
