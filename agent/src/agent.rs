//! The agent, and how it looks.

use tapsight_executor::{Device, DeviceError};
use tapsight_matching::{Match, Matcher};
use tapsight_perception::Perceiver;
use tapsight_screen::{Action, Frame, Screen};

use crate::{AgentError, Target};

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
    /// The frame that the last action settled on, until something looks at it.
    pub(crate) settled: Option<Frame>,
}

impl Agent {
    /// Takes over a device, waiting for it to boot and waking its display.
    pub fn new(device: Device, perceiver: Perceiver) -> Result<Self, AgentError> {
        device.wake()?;
        Ok(Self { device, matcher: Matcher::default(), perceiver, settled: None })
    }

    /// The device, for questions such as what is in front, and for its time-outs.
    pub fn device(&mut self) -> &mut Device {
        &mut self.device
    }

    /// Waits for a still screen and sees it. A locked or black screen is an error, not an empty screen.
    pub fn look(&mut self) -> Result<Sight, AgentError> {
        self.settled = None;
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
        self.act_from(&before, action)
    }

    /// Closes the keyboard if it is up, and says whether it was.
    pub fn hide_keyboard(&mut self) -> Result<bool, AgentError> {
        let was_up = self.device.hide_keyboard()?;
        self.settled = Some(self.device.settle(None)?.frame);
        Ok(was_up)
    }

    pub(crate) fn act_from(&mut self, before: &Frame, action: &Action) -> Result<(), AgentError> {
        self.settled = None;
        self.device.perform(action)?;
        self.settled = Some(self.device.settle(Some(before))?.frame);
        Ok(())
    }

    /// Sees what the action just before settled on. For use within one step, when no time has passed since.
    pub(crate) fn look_after_acting(&mut self) -> Result<Sight, AgentError> {
        match self.settled.take() {
            Some(frame) => self.see(frame),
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
        Ok(Sight { screen: self.perceiver.see(&frame)?, frame })
    }
}
