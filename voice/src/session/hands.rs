//! The thread that has the device: it carries jobs out, and between them watches the screen.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use tapsight_agent::{Agent, AgentError, Errand, Sight};
use tapsight_executor::{DeviceError, is_same};
use tapsight_planner::{Effect, Goal, Step};
use tapsight_screen::Action;

use super::{Message, Shared};

const BETWEEN_LOOKS: Duration = Duration::from_millis(500);

#[derive(Clone, Debug)]
pub(super) enum Job {
    Step(Box<Step>),
    Act(Action),
    Open(String),
    Pursue(Goal),
}

pub(super) struct Scene {
    pub sight: Sight,
    pub package: Option<String>,
    pub is_physical: bool,
}

pub(super) enum Report {
    Scene(Box<Scene>),
    /// The device has the job's input.
    Sent,
    /// Whether the screen changed and what was done, or why it failed. The scene after it has been reported.
    Finished(Result<(bool, Vec<Job>), String>),
    Lost(String),
    Interrupted,
}

pub(super) struct Hands {
    agent: Agent,
    errand: Errand,
    messages: Sender<Message>,
    shared: Arc<Shared>,
    sight: Option<Sight>,
    is_physical: bool,
}

impl Hands {
    pub(super) fn new(agent: Agent, errand: Errand, messages: Sender<Message>, shared: Arc<Shared>) -> Self {
        Self { agent, errand, messages, shared, sight: None, is_physical: false }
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
                Ok(job) => finished = Some(self.work(job).unwrap_or_else(|error| Err(error.to_string()))),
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
                self.agent.glimpse()?.sight
            }
            Some(_) if has_acted => self.agent.glance()?,
            Some(_) if self.shared.is_speaking.load(Ordering::Relaxed) => {
                return Ok(self.agent.device().check_interrupt()?);
            }
            Some(known) => match self.agent.device().capture()? {
                frame if is_same(&known.frame, &frame) => return Ok(()),
                frame => self.agent.perceive(frame)?,
            },
        };
        let package = self.agent.device().foreground()?;
        self.sight = Some(sight.clone());
        self.report(Report::Scene(Box::new(Scene { sight, package, is_physical: self.is_physical })));
        Ok(())
    }

    fn work(&mut self, job: Job) -> Result<Result<(bool, Vec<Job>), String>, AgentError> {
        let Some(mut sight) = self.sight.clone() else { return Ok(Err("the device is not connected".into())) };
        if sight.frame.is_black() {
            // The display may only have timed out.
            self.agent.device().wake()?;
        }
        let action = match &job {
            Job::Act(action) => action.clone(),
            Job::Step(step) => match &**step {
                Step::Tap(control) | Step::Hold(control) => {
                    let Some((point, fresh)) = self.agent.relocate(control, sight)? else {
                        return Ok(Err(format!("{control} has gone")));
                    };
                    sight = fresh;
                    if matches!(**step, Step::Tap(_)) { Action::Tap(point) } else { Action::LongPress(point) }
                }
                other => {
                    self.report(Report::Sent);
                    let has_changed = self.agent.take(other, &sight, "")? == Effect::Changed;
                    return Ok(Ok((has_changed, vec![job])));
                }
            },
            Job::Open(app) => {
                self.agent.open(app)?;
                self.report(Report::Sent);
                return Ok(Ok((
                    true,
                    self.agent
                        .device()
                        .foreground()?
                        .map(|package| Job::Act(Action::Launch(package)))
                        .into_iter()
                        .collect(),
                )));
            }
            Job::Pursue(goal) => {
                let is_stopped = &self.shared.is_stopped;
                let attempt = self.agent.pursue(goal, &self.errand, &mut |_, _| {
                    if is_stopped.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                })?;
                if !attempt.is_reached {
                    return Ok(Err(attempt.account));
                }
                self.report(Report::Sent);
                return Ok(Ok((
                    attempt.steps > 0,
                    attempt.route.into_iter().map(|step| Job::Step(Box::new(step))).collect(),
                )));
            }
        };
        if self.shared.is_stopped.load(Ordering::Relaxed) {
            return Ok(Err("it was stopped".into()));
        }
        self.agent.device().perform(&action)?;
        self.report(Report::Sent);
        Ok(Ok((self.agent.await_effect(&sight.frame)?, vec![job])))
    }
}
