//! What a [`Device`] is made of. adb supplies one of each, and a test can supply its own.

use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;
use std::time::{Duration, Instant};

use tapsight_screen::{Frame, Input};

use crate::{Device, DeviceError, Output};

/// What every part must be for a [`Device`] to move between threads.
pub trait Part: Debug + Send + Sync + UnwindSafe + RefUnwindSafe {}

impl<T: Debug + Send + Sync + UnwindSafe + RefUnwindSafe> Part for T {}

/// The device's command line. The [`Device`] is passed for its time-outs and its clock.
pub trait Shell: Part {
    /// Runs a command line within `timeout`. Only one that `is_repeatable` may be sent again after a drop.
    fn run(
        &self,
        device: &Device,
        command: &str,
        is_repeatable: bool,
        timeout: Duration,
    ) -> Result<Output, DeviceError>;

    /// Runs a command line with a file as its standard input.
    fn run_with_file(&self, device: &Device, command: &str, file: &Path) -> Result<Output, DeviceError>;

    /// Sends these words to an emulator's console, and says whether it took them.
    fn tell_emulator(&self, _words: &[&str]) -> Result<bool, DeviceError> {
        Ok(false)
    }
}

/// Is shown a frame while the next is on its way, so that the wait can be spent on seeing it.
pub type Preview<'a> = &'a mut dyn FnMut(&Frame);

/// Where pictures of the display come from.
pub trait FrameSource: Part {
    /// What the display shows now.
    fn capture(&self, device: &Device) -> Result<Frame, DeviceError>;

    /// One frame or more, the oldest first and at least `gap` apart. A source that is slow to hand a frame over may
    /// take the next one meanwhile, and shows the first to `preview` while it waits.
    fn capture_ahead(&self, device: &Device, _gap: Duration, _preview: Preview) -> Result<Vec<Frame>, DeviceError> {
        Ok(vec![self.capture(device)?])
    }

    /// Whether its frames come from a video stream just now.
    fn is_streaming(&self) -> bool {
        false
    }

    /// Starts its video stream, and says what sends it.
    fn stream_name(&self, _device: &Device) -> Result<String, DeviceError> {
        Err(DeviceError::NoStream("this device has none".into()))
    }
}

/// Where touches, keys and text go.
pub trait InputSink: Part {
    /// Sends a touch, keys or text, without waiting for the effect. Apps and links go through the shell instead.
    fn send(&self, device: &Device, input: &Input) -> Result<(), DeviceError>;

    /// Fails if this sink has no way to type a character of `text`.
    fn check_typable(&self, _device: &Device, _text: &str) -> Result<(), DeviceError> {
        Ok(())
    }

    /// Types one character at a time.
    fn type_slowly(&self, device: &Device, text: &str) -> Result<(), DeviceError> {
        text.chars().try_for_each(|character| self.send(device, &Input::Type(character.into())))
    }
}

/// The time by which every wait is measured.
pub trait Clock: Part {
    /// The present moment.
    fn now(&self) -> Instant;

    /// Lets this much time pass.
    fn sleep(&self, duration: Duration);

    /// How long ago `earlier` was.
    fn since(&self, earlier: Instant) -> Duration {
        self.now().saturating_duration_since(earlier)
    }
}

#[derive(Debug)]
pub(crate) struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Instant {
        Instant::now()
    }

    fn sleep(&self, duration: Duration) {
        std::thread::sleep(duration);
    }
}
