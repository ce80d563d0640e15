//! Runs one flow on one device.

mod checks;
mod control;
mod finding;
mod gestures;
mod goals;
mod keyboard;
mod recorder;
mod screens;
mod suggesting;
mod system;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use tapsight_agent::{Action, Agent, AgentError, CrashWatch, Sight, StepOptions};
use tapsight_executor::{Crash, DeviceError};

use crate::language::command::{Command, Gesture, Step};
use crate::language::values::{Late, Scalar};
use crate::report::{FlowResult, Status};
use crate::script::Script;
use crate::{Event, Flow, RunOptions};

use keyboard::Caret;
use recorder::Recorder;

/// How much of the app's log a failed flow carries.
const LOG_LINES: usize = 40;

/// Why a step did not pass.
#[derive(Debug)]
pub(crate) enum Stop {
    /// The app is not as the flow says. `optional` and `retry` take only this.
    Unmet(String),
    /// The flow cannot go on: a script failed, time is up, or something cannot be done.
    Broken(String),
    Crashed(Crash),
    Device(DeviceError),
}

impl std::fmt::Display for Stop {
    fn fmt(&self, to: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Unmet(message) | Self::Broken(message) => to.write_str(message),
            Self::Crashed(crash) => write!(to, "{crash}"),
            Self::Device(error) => write!(to, "{error}"),
        }
    }
}

impl From<DeviceError> for Stop {
    fn from(error: DeviceError) -> Self {
        use DeviceError::{Failed, NeedsKeyboard, NoStream, NoSuchApp, Refused, SecureScreen, TextTooLong, Untypable};
        match error {
            NoSuchApp(_) | SecureScreen | Failed(..) => Self::Unmet(error.to_string()),
            NeedsKeyboard(_) | NoStream(_) | Refused(_) | Untypable(_) | TextTooLong(_) => {
                Self::Broken(error.to_string())
            }
            _ => Self::Device(error),
        }
    }
}

impl From<AgentError> for Stop {
    fn from(error: AgentError) -> Self {
        match error {
            AgentError::Device(error) => error.into(),
            AgentError::Crashed(crash) => Self::Crashed(*crash),
            AgentError::OffScreen(..) => Self::Unmet(error.to_string()),
            _ if error.is_about_the_screen() => Self::Unmet(error.to_string()),
            _ => Self::Broken(error.to_string()),
        }
    }
}

/// What a flow is run with.
pub(crate) struct Setting<'a> {
    pub options: &'a RunOptions,
    /// The device's place among those of the run, from 0.
    pub shard: usize,
    pub tell: &'a (dyn Fn(Event) + Sync),
}

pub(crate) struct Run<'a> {
    agent: &'a mut Agent,
    options: &'a RunOptions,
    script: Script,
    recorder: Recorder<'a>,
    /// The `appId` of the flow that is running.
    app: Option<String>,
    clipboard: Option<String>,
    recording: Option<PathBuf>,
    caret: Caret,
    steps_to_skip: usize,
    is_optional: bool,
    is_in_a_condition: bool,
    last_action: Instant,
    deadline: Instant,
}

/// The result, and the device's error if that is what ended the flow.
pub(crate) fn run_flow(agent: &mut Agent, flow: &Flow, setting: &Setting) -> (FlowResult, Option<DeviceError>) {
    let serial = agent.device().serial().to_owned();
    let (recorder, now) = (Recorder::new(flow, &serial, setting), agent.now());
    let script = match Script::new(Instant::now() + setting.options.flow_timeout) {
        Ok(script) => script,
        Err(cause) => return (recorder.finish(Err(&Stop::Broken(cause)), Vec::new()), None),
    };
    let mut run = Run {
        agent,
        options: setting.options,
        script,
        recorder,
        app: None,
        clipboard: None,
        recording: None,
        caret: Caret::Anywhere,
        steps_to_skip: setting.options.first_step.saturating_sub(1),
        is_optional: false,
        is_in_a_condition: false,
        last_action: now,
        deadline: now + setting.options.flow_timeout,
    };
    let outcome =
        run.begin(flow, &serial, setting.shard).and_then(|()| run.flow(flow)).and_then(|()| run.check_health());
    let outcome = outcome.and(run.stop_recording());
    let properties =
        flow.properties.iter().filter_map(|(name, value)| Some((name.clone(), run.value(value).ok()?))).collect();
    *run.agent.crash_watch() = CrashWatch::default();
    let result = run.recorder.finish(outcome.as_ref().map(|_| ()), properties);
    (result, if let Err(Stop::Device(error)) = outcome { Some(error) } else { None })
}

impl Run<'_> {
    fn begin(&mut self, flow: &Flow, serial: &str, shard: usize) -> Result<(), Stop> {
        let stem = flow.file().file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let built_in = [
            ("MAESTRO_FILENAME", stem),
            ("MAESTRO_DEVICE_UDID", serial.to_owned()),
            ("MAESTRO_SHARD_ID", (shard + 1).to_string()),
            ("MAESTRO_SHARD_INDEX", shard.to_string()),
        ];
        built_in.iter().try_for_each(|(name, value)| self.define(name, value))?;
        self.options.variables.iter().try_for_each(|(name, value)| self.define(name, value))?;
        self.agent.device().wake()?;
        self.agent.device().pass_lock_screen()?;
        *self.agent.crash_watch() = CrashWatch::new(self.agent.device())?;
        Ok(())
    }

    fn define(&mut self, name: &str, value: &str) -> Result<(), Stop> {
        self.recorder.secrets.consider(name, value);
        self.script.set(name, value).map_err(Stop::Broken)
    }

    fn value<T: Scalar>(&self, field: &Late<T>) -> Result<T, Stop> {
        match field {
            Late::Known(value) => Ok(value.clone()),
            Late::Template(template) => {
                self.script.fill(template).and_then(|text| T::read(&text)).map_err(Stop::Broken)
            }
        }
    }

    fn steps(&mut self, steps: &[Step]) -> Result<(), Stop> {
        let outcome = steps.iter().enumerate().try_for_each(|(at, step)| {
            let acts_once = match &step.command {
                Command::Gesture(gesture) => !matches!(**gesture, Gesture::ScrollTo(_)),
                other => matches!(other, Command::App(..) | Command::Keyboard(_)),
            };
            self.agent
                .expect_hierarchy(acts_once && steps.get(at + 1).is_some_and(|next| next.command.needs_hierarchy()));
            self.step(step)
        });
        self.agent.expect_hierarchy(false);
        outcome
    }

    fn step(&mut self, step: &Step) -> Result<(), Stop> {
        self.recorder.begin(step);
        let usual = (self.agent.device().timeouts, self.agent.device().wants_exact_frames);
        let outcome = self.attempt(step);
        (self.agent.device().timeouts, self.agent.device().wants_exact_frames) = usual;
        // What was not found is better explained by a crash, if there was one.
        let outcome = match outcome {
            Err(Stop::Unmet(message)) => self.check_health().and(Err(Stop::Unmet(message))),
            other => other,
        };
        let is_forgiven = matches!(outcome, Err(Stop::Unmet(_))) && self.value(&step.is_optional).unwrap_or(false);
        if matches!(outcome, Err(Stop::Unmet(_) | Stop::Crashed(_))) && !matches!(step.command, Command::Control(_)) {
            self.gather_evidence(is_forgiven);
        }
        self.script.take_log().into_iter().for_each(|line| self.recorder.note(line));
        let status = match &outcome {
            Ok(status) => *status,
            Err(_) if is_forgiven => Status::Warned,
            Err(_) => Status::Failed,
        };
        self.recorder.secrets.add_all(self.agent.secrets());
        self.recorder.end(status, outcome.as_ref().err());
        if is_forgiven { Ok(()) } else { outcome.map(drop) }
    }

    /// A failure is reported with whatever of this can be had.
    fn gather_evidence(&mut self, is_forgiven: bool) {
        let Ok(after) = self.agent.glance() else { return };
        if !self.recorder.has_picture() {
            self.recorder.picture(&after, None);
        }
        if !is_forgiven {
            let log = self.app.as_ref().and_then(|app| self.agent.device().recent_log(app, LOG_LINES).ok());
            self.recorder.keep_evidence(&after, log.unwrap_or_default());
        }
    }

    fn attempt(&mut self, step: &Step) -> Result<Status, Stop> {
        self.check_time()?;
        self.is_optional = self.value(&step.is_optional)?;
        if let Some(settle) = &step.settle {
            self.agent.device().timeouts.settle = self.value(settle)?.min(Duration::from_secs(30));
        }
        match &step.command {
            Command::Control(control) => return self.control(control, &step.place),
            Command::Check(check) => return self.check(check, &step.place).map(|()| Status::Passed),
            Command::NotForAndroid => {
                self.recorder.note("this does nothing on Android");
                return Ok(Status::Skipped);
            }
            Command::Goal(goal) => self.goal(goal, &step.place)?,
            Command::Gesture(gesture) => self.gesture(gesture)?,
            Command::Keyboard(keyboard) => self.keyboard(keyboard)?,
            Command::App(id, app) => self.app(id.as_ref(), app)?,
            Command::System(system) => self.system(system, &step.place)?,
        }
        self.last_action = self.agent.now();
        self.check_health().map(|()| Status::Passed)
    }

    fn check_time(&mut self) -> Result<(), Stop> {
        self.agent.device().check_interrupt()?;
        if !self.time_left().is_zero() {
            return Ok(());
        }
        Err(Stop::Broken(format!(
            "the flow ran for over {} s; raise --flow-timeout, or look for a loop that never ends",
            self.options.flow_timeout.as_secs()
        )))
    }

    fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(self.agent.now())
    }

    fn check_health(&mut self) -> Result<(), Stop> {
        Ok(self.agent.check_for_crash()?)
    }

    /// Does an action that has no target, and pictures the screen before it.
    fn perform(&mut self, action: &Action) -> Result<tapsight_agent::Event, Stop> {
        let sight = self.picture_now()?;
        self.perform_on(action, &sight)
    }

    fn picture_now(&mut self) -> Result<Sight, Stop> {
        let sight = self.agent.glance()?;
        self.recorder.picture(&sight, None);
        Ok(sight)
    }

    fn perform_on(&mut self, action: &Action, sight: &Sight) -> Result<tapsight_agent::Event, Stop> {
        self.recorder.acts_on(sight);
        Ok(self.agent.perform_with(action, &StepOptions::on(sight))?)
    }
}
