//! Frames and touches through scrcpy's server, with `screencap` and `input` to fall back on.

mod control;
mod decoder;
mod lossy;
mod protocol;
mod server;
mod stream;
mod video;

use std::path::PathBuf;
use std::str::FromStr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tapsight_screen::{Frame, Input};

use crate::adb::AdbShell;
use crate::input::InputCommand;
use crate::screencap::Screencap;
use crate::{Device, DeviceError, FrameSource, InputSink};
use stream::Stream;

/// Where a device's frames come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Capture {
    /// scrcpy's stream if scrcpy is installed and the stream works, and otherwise `screencap`.
    #[default]
    Auto,
    /// Android's `screencap`, which is exact and slow.
    Screencap,
    /// scrcpy's stream, or an error.
    Scrcpy,
}

impl FromStr for Capture {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.trim().to_lowercase().as_str() {
            "auto" => Ok(Self::Auto),
            "screencap" => Ok(Self::Screencap),
            "scrcpy" => Ok(Self::Scrcpy),
            _ => Err(format!("{name:?} is no way to capture; give auto, screencap or scrcpy")),
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn no_stream(cause: impl std::fmt::Display) -> DeviceError {
    DeviceError::NoStream(cause.to_string())
}

#[derive(Debug)]
enum State {
    /// With the path of scrcpy's server.
    Unstarted(PathBuf),
    Live(Arc<Stream>),
    Off(DeviceError),
}

/// The stream starts when it is first of use, and is not started again once it has failed.
#[derive(Clone, Debug)]
pub(crate) struct Streamed {
    shell: AdbShell,
    is_required: bool,
    screencap: Arc<Screencap>,
    state: Arc<Mutex<State>>,
}

impl Streamed {
    pub(crate) fn new(shell: AdbShell, capture: Capture) -> Self {
        let file = match capture {
            Capture::Screencap => Err(no_stream("the capture is set to screencap")),
            _ => decoder::check_built_in().and_then(|()| server::find()),
        };
        let state = Arc::new(Mutex::new(file.map_or_else(State::Off, State::Unstarted)));
        Self { shell, is_required: capture == Capture::Scrcpy, screencap: Arc::default(), state }
    }

    /// The stream, or else [`DeviceError::NoStream`] or a failure of the device.
    fn stream(&self, device: &Device) -> Result<Arc<Stream>, DeviceError> {
        let mut state = lock(&self.state);
        let outcome = match &*state {
            State::Off(error) => return Err(error.clone()),
            State::Live(stream) => stream.check(device).map(|()| stream.clone()),
            State::Unstarted(file) => match self.screencap.capture(device)? {
                reference if reference.is_black() => return Err(no_stream("a black screen cannot show that it works")),
                reference => Stream::start(device, &self.shell, file, reference, &self.screencap).map(Arc::new),
            },
        };
        match &outcome {
            Ok(stream) => *state = State::Live(stream.clone()),
            Err(error @ DeviceError::NoStream(cause)) => {
                if !self.is_required {
                    log::warn!("scrcpy's stream cannot be used: {cause}. Going on with screencap, which is slower");
                }
                *state = State::Off(error.clone());
            }
            Err(_) => {}
        }
        outcome
    }

    fn stream_if_any(&self, device: &Device) -> Result<Option<Arc<Stream>>, DeviceError> {
        match self.stream(device) {
            Err(DeviceError::NoStream(_)) if !(self.is_required && matches!(*lock(&self.state), State::Off(_))) => {
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    }

    /// `None` where `screencap` must answer.
    fn streamed_frame(
        &self,
        device: &Device,
        take: impl FnOnce(&Stream) -> Result<Option<Frame>, DeviceError>,
    ) -> Result<Option<Frame>, DeviceError> {
        if device.wants_exact_frames {
            return Ok(None);
        }
        let Some(stream) = self.stream_if_any(device)? else { return Ok(None) };
        let frame = take(&stream)?;
        // The stream may have ended meanwhile. It is also black on a display that a fold has turned off.
        Ok(self.stream_if_any(device)?.and(frame).filter(|frame| !frame.is_black()))
    }

    /// The stream, if this text is to be pasted through it. ADBKeyboard comes first, as it leaves the clipboard alone.
    fn paster(&self, device: &Device, text: &str) -> Result<Option<Arc<Stream>>, DeviceError> {
        match InputCommand.check_typable(device, text) {
            Err(lack @ DeviceError::NeedsKeyboard(_)) if !device.is_before(24)? => {
                self.stream_if_any(device)?.ok_or(lack).map(Some)
            }
            outcome => outcome.map(|()| None),
        }
    }
}

impl FrameSource for Streamed {
    fn capture(&self, device: &Device) -> Result<Frame, DeviceError> {
        self.streamed_frame(device, |stream| stream.latest_frame(device, &self.screencap))?
            .map_or_else(|| self.screencap.capture(device), Ok)
    }

    fn capture_ahead(
        &self,
        device: &Device,
        gap: Duration,
        preview: crate::Preview,
    ) -> Result<Vec<Frame>, DeviceError> {
        self.streamed_frame(device, |stream| stream.next_frame(device, &self.screencap, preview))?
            .map_or_else(|| self.screencap.capture_ahead(device, gap, preview), |frame| Ok(vec![frame]))
    }

    fn is_streaming(&self) -> bool {
        matches!(*lock(&self.state), State::Live(_))
    }

    fn stream_name(&self, device: &Device) -> Result<String, DeviceError> {
        Ok(format!("scrcpy {}", self.stream(device)?.version))
    }
}

impl InputSink for Streamed {
    fn send(&self, device: &Device, input: &Input) -> Result<(), DeviceError> {
        let stream = match input {
            Input::TwoFingers { .. } => Some(self.stream(device)?),
            Input::Type(text) if !text.is_ascii() => self.paster(device, text)?,
            _ if self.is_streaming() => self.stream_if_any(device)?,
            _ => None,
        };
        stream.map_or_else(|| InputCommand.send(device, input), |stream| stream.send(device, input))
    }

    fn check_typable(&self, device: &Device, text: &str) -> Result<(), DeviceError> {
        self.paster(device, text).map(drop)
    }

    /// A call of `input` for each character is slow enough for any field.
    fn type_slowly(&self, device: &Device, text: &str) -> Result<(), DeviceError> {
        match self.paster(device, text)? {
            Some(stream) => stream.send(device, &Input::Type(text.to_owned())),
            None => InputCommand.type_slowly(device, text),
        }
    }
}
