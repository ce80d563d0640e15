//! The agent, and how it looks.

use std::time::{Duration, Instant};

use tapsight_executor::{Device, DeviceError, is_same};
use tapsight_matching::{Match, Matcher};
use tapsight_perception::Perceiver;
use tapsight_screen::{Action, Frame, Screen};

use crate::{AgentError, Target};

/// A frame this young is as good as a new one, which takes about as long to get.
const FRESH: Duration = Duration::from_millis(250);

/// A frame and what was seen in it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sight {
    /// The pixels.
    pub frame: Frame,
    /// Their texts and elements.
    pub screen: Screen,
}

/// Operates one device by sight.
pub struct Agent {
    pub(crate) device: Device,
    pub(crate) matcher: Matcher,
    perceiver: Perceiver,
    /// The latest frame and when it was taken, until something looks at it.
    unseen: Option<(Frame, Instant)>,
    passing: Vec<Frame>,
}

impl Agent {
    /// Takes over a device, waiting for it to boot and waking its display.
    pub fn new(device: Device, perceiver: Perceiver) -> Result<Self, AgentError> {
        device.wake()?;
        Ok(Self { device, matcher: Matcher::default(), perceiver, unseen: None, passing: Vec::new() })
    }

    /// The device, for questions such as what is in front, and for its time-outs.
    pub fn device(&mut self) -> &mut Device {
        &mut self.device
    }

    /// Waits for a still screen and sees it. A locked or black screen is an error, not an empty screen.
    pub fn look(&mut self) -> Result<Sight, AgentError> {
        self.unseen = None;
        self.device.pass_lock_screen()?;
        let frame = self.device.settle(None)?.frame;
        self.see(frame)
    }

    /// Looks for a target on the screen, and touches nothing.
    pub fn find(&mut self, target: &Target) -> Result<Match, AgentError> {
        let Sight { frame, screen } = self.look()?;
        Ok(target.find(&frame, &screen, &mut self.matcher))
    }

    /// Does an action that needs no target, and waits for the screen to settle. It works on a black screen too.
    pub fn act(&mut self, action: &Action) -> Result<(), AgentError> {
        let before = self.device.capture()?;
        self.act_from(&before, action).map(drop)
    }

    /// As [`Agent::act`], given the frame that is showing. Says whether the screen changed.
    pub fn act_from(&mut self, before: &Frame, action: &Action) -> Result<bool, AgentError> {
        self.unseen = None;
        self.device.perform(action)?;
        self.await_effect(before)
    }

    /// Waits for the screen to settle after something was done through [`Agent::device`]. Says whether it changed.
    pub fn await_effect(&mut self, before: &Frame) -> Result<bool, AgentError> {
        let settled = self.device.settle(Some(before))?;
        let has_changed = !settled.passing.is_empty() || !is_same(before, &settled.frame);
        self.passing = [before.clone()].into_iter().chain(settled.passing).chain([settled.frame.clone()]).collect();
        self.keep(settled.frame);
        Ok(has_changed)
    }

    /// The frame from before the last action, then those that showed while it settled. A toast may be in no other.
    pub fn passing_frames(&self) -> &[Frame] {
        &self.passing
    }

    /// Closes the keyboard if it is up, and says whether it was.
    pub fn hide_keyboard(&mut self) -> Result<bool, AgentError> {
        let was_up = self.device.hide_keyboard()?;
        self.await_stillness().map(|()| was_up)
    }

    /// Sees the screen as it is, still or not. A black screen has no elements.
    pub fn glance(&mut self) -> Result<Sight, AgentError> {
        let frame = match self.unseen.take().filter(|(_, taken)| taken.elapsed() < FRESH) {
            Some((frame, _)) => frame,
            None => self.device.capture()?,
        };
        self.perceive(frame)
    }

    /// Sees any frame.
    pub fn perceive(&mut self, frame: Frame) -> Result<Sight, AgentError> {
        Ok(Sight { screen: self.perceiver.see(&frame)?, frame })
    }

    /// Its matcher, which has the embedder if that is loaded.
    pub fn matcher(&mut self) -> &mut Matcher {
        &mut self.matcher
    }

    pub(crate) fn keep(&mut self, frame: Frame) {
        self.unseen = Some((frame, Instant::now()));
    }

    pub(crate) fn await_stillness(&mut self) -> Result<(), AgentError> {
        let frame = self.device.settle(None)?.frame;
        self.keep(frame);
        Ok(())
    }

    /// Sees the frame that was just taken. For use within one step, when no time has passed since.
    pub(crate) fn look_after_acting(&mut self) -> Result<Sight, AgentError> {
        match self.unseen.take() {
            Some((frame, _)) => self.see(frame),
            None => self.look(),
        }
    }

    pub(crate) fn see(&mut self, mut frame: Frame) -> Result<Sight, AgentError> {
        if frame.is_black() {
            // The display may have timed out, or an app may be between two windows.
            self.device.wake()?;
            self.device.pass_lock_screen()?;
            frame = self.device.settle(Some(&frame))?.frame;
        }
        if frame.is_black() {
            return Err(DeviceError::SecureScreen.into());
        }
        self.perceive(frame)
    }
}
