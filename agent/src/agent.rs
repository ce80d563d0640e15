//! The agent, and how it looks.

use std::time::{Duration, Instant};

use tapsight_executor::{Capture, Device, DeviceError, Server, is_same};
use tapsight_matching::Matcher;
use tapsight_perception::{ModelError, Options, Perceiver};
use tapsight_planner::{Control, Effect, Observation, Secrets};
use tapsight_screen::{Frame, Point, Rect, Screen};

use crate::hierarchy::Hierarchy;
use crate::{AgentError, CrashWatch};

/// A frame this young is as good as a new one, which takes about as long to get.
pub(crate) const FRESH: Duration = Duration::from_millis(250);

/// What turns a frame into a screen: a [`Perceiver`], or a test's stand-in.
pub trait Vision: Send {
    /// The frame's texts and elements.
    fn see(&mut self, frame: &Frame) -> Result<Screen, ModelError>;

    /// The same for the next frame of one display, where what did not change need not be looked at again.
    fn see_next(&mut self, frame: &Frame) -> Result<Screen, ModelError> {
        self.see(frame)
    }

    /// Starts on a frame that is likely to be asked for next, if that is cheap.
    fn preview(&mut self, _frame: &Frame) {}

    /// Whether it could read this text's letters if they showed.
    fn can_read(&self, _text: &str) -> bool {
        true
    }
}

impl Vision for Perceiver {
    fn see(&mut self, frame: &Frame) -> Result<Screen, ModelError> {
        Perceiver::see(self, frame)
    }

    fn see_next(&mut self, frame: &Frame) -> Result<Screen, ModelError> {
        Perceiver::see_next(self, frame)
    }

    fn preview(&mut self, frame: &Frame) {
        // An error comes again when the frame is asked for.
        _ = (!self.asks_a_model()).then(|| Perceiver::see_next(self, frame));
    }

    fn can_read(&self, text: &str) -> bool {
        Perceiver::can_read(self, text)
    }
}

/// A frame and what was seen in it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sight {
    /// The pixels.
    pub frame: Frame,
    /// Their texts and elements.
    pub screen: Screen,
}

/// The screen, and whose it is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Snapshot {
    /// What shows. A black screen has no elements.
    pub sight: Sight,
    /// The package in front, where the device says.
    pub package: Option<String>,
}

impl Snapshot {
    /// As the planner takes it, after a step with this effect.
    pub fn observation(&self, effect: Effect) -> Observation<'_> {
        let mut observation = Observation::new(&self.sight.screen, effect);
        (observation.package, observation.is_black) = (self.package.as_deref(), self.sight.frame.is_black());
        observation.frame = Some(&self.sight.frame);
        observation
    }
}

/// Operates one device by sight.
pub struct Agent {
    pub(crate) device: Device,
    pub(crate) matcher: Matcher,
    pub(crate) vision: Box<dyn Vision>,
    pub(crate) secrets: Secrets,
    pub(crate) hierarchy: Hierarchy,
    pub(crate) crashes: CrashWatch,
    /// The field that was last touched, which text without a target goes into.
    pub(crate) focus: Option<Control>,
    /// Where the last touch went.
    pub(crate) touched: Option<Point>,
    latest: Option<Sight>,
    /// The latest frame and when it was taken, until something looks at it.
    pub(crate) unseen: Option<(Frame, Instant)>,
    pub(crate) passing: Vec<Frame>,
    /// The frame on which the last action came to rest, and when that arrived.
    pub(crate) rested: Option<(Frame, Instant)>,
    /// How long the last check before a touch took.
    pub(crate) check_time: Duration,
    /// The place in a list where a touch may have missed, for as long as that list keeps moving.
    pub(crate) restless: Option<Rect>,
    /// The same, from a move of that list until the touch that was timed by it. A second wait would outdate the aim.
    pub(crate) calmed: Option<Rect>,
}

impl Agent {
    /// An agent on the device that `ANDROID_SERIAL` names, or on the only one attached.
    pub fn connect() -> Result<Self, AgentError> {
        let serial = std::env::var("ANDROID_SERIAL").ok().filter(|serial| !serial.is_empty());
        let device = Device::connect_with(Server::from_env()?, serial.as_deref(), Capture::Auto)?;
        Self::new(device, Perceiver::new(&Options::default())?)
    }

    /// Takes over a device, waiting for it to boot and waking its display.
    pub fn new(device: Device, perceiver: Perceiver) -> Result<Self, AgentError> {
        Self::with_vision(device, perceiver, Matcher::default())
    }

    /// As [`Agent::new`], with another way to see and to match.
    pub fn with_vision(device: Device, vision: impl Vision + 'static, matcher: Matcher) -> Result<Self, AgentError> {
        device.wake()?;
        let (secrets, hierarchy, crashes, focus, touched, latest, unseen, passing) = Default::default();
        Ok(Self {
            device,
            matcher,
            vision: Box::new(vision),
            secrets,
            hierarchy,
            crashes,
            focus,
            touched,
            latest,
            unseen,
            passing,
            rested: None,
            check_time: Duration::ZERO,
            restless: None,
            calmed: None,
        })
    }

    /// The device, for questions such as what is in front, and for its time-outs.
    pub fn device(&mut self) -> &mut Device {
        &mut self.device
    }

    /// Its matcher, which has the embedder if that is loaded.
    pub fn matcher(&mut self) -> &mut Matcher {
        &mut self.matcher
    }

    /// The values that its events mask. What is typed into a password field is added by itself.
    pub fn secrets(&mut self) -> &mut Secrets {
        &mut self.secrets
    }

    /// The present moment, by the device's clock.
    pub fn now(&self) -> Instant {
        self.device.clock().now()
    }

    /// How long ago `earlier` was, by the device's clock.
    pub fn since(&self, earlier: Instant) -> Duration {
        self.device.clock().since(earlier)
    }

    /// Waits for a still screen and sees it. A locked or black screen is an error, not an empty screen.
    pub fn look(&mut self) -> Result<Sight, AgentError> {
        self.device.pass_lock_screen()?;
        self.settle()?;
        self.look_after_acting()
    }

    /// Sees the screen as it is, still or not. A black screen has no elements.
    pub fn glance(&mut self) -> Result<Sight, AgentError> {
        let frame = match self.unseen.take().filter(|(_, taken)| self.since(*taken) < FRESH) {
            Some((frame, _)) => frame,
            None => self.device.capture()?,
        };
        self.perceive_next(frame)
    }

    /// Sees the screen only if it differs from `known`, so that watching an idle device costs little.
    pub fn glance_if_changed(&mut self, known: &Frame) -> Result<Option<Sight>, AgentError> {
        Some(self.device.capture()?)
            .filter(|frame| !is_same(known, frame))
            .map(|frame| self.perceive_next(frame))
            .transpose()
    }

    /// Sees the screen as the last action left it, or else once it is still. A black screen is no error.
    pub fn snapshot(&mut self) -> Result<Snapshot, AgentError> {
        let sight = match self.look_after_acting() {
            Err(AgentError::Device(DeviceError::SecureScreen)) => self.glance()?,
            sight => sight?,
        };
        Ok(Snapshot { sight, package: self.device.foreground()? })
    }

    /// Sees any frame.
    pub fn perceive(&mut self, frame: Frame) -> Result<Sight, AgentError> {
        Ok(self.latest.insert(Sight { screen: self.vision.see(&frame)?, frame }).clone())
    }

    /// Sees a frame of the device, looking again only at what changed since the last.
    pub(crate) fn perceive_next(&mut self, frame: Frame) -> Result<Sight, AgentError> {
        Ok(self.latest.insert(Sight { screen: self.vision.see_next(&frame)?, frame }).clone())
    }

    /// Whether it could read this text's letters if they showed.
    pub fn can_read(&self, text: &str) -> bool {
        self.vision.can_read(text)
    }

    /// What it saw last, such as the screen on which a target was not found.
    pub fn latest_sight(&self) -> Option<&Sight> {
        self.latest.as_ref()
    }

    /// Waits for the screen to stop moving, and says whether it did in time.
    pub fn settle(&mut self) -> Result<bool, AgentError> {
        let settled = self.device.settle(None)?;
        self.keep(settled.frame);
        Ok(settled.is_still)
    }

    pub(crate) fn keep(&mut self, frame: Frame) {
        self.unseen = Some((frame, self.now()));
    }

    /// Sees the frame that was just taken. For use within one step, when no time has passed since.
    pub(crate) fn look_after_acting(&mut self) -> Result<Sight, AgentError> {
        let Some((mut frame, _)) = self.unseen.take() else { return self.look() };
        if frame.is_black() {
            // The display may have timed out, or an app may be between two windows.
            self.device.wake()?;
            self.device.pass_lock_screen()?;
            frame = self.device.settle(Some(&frame))?.frame;
        }
        if frame.is_black() {
            return Err(DeviceError::SecureScreen.into());
        }
        self.perceive_next(frame)
    }
}
