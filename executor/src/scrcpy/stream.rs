//! One connection to scrcpy's server, which must show what `screencap` does before it is believed.

use std::net::TcpStream;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use tapsight_screen::{Frame, Input, Key};

use super::control::Control;
use super::video::Video;
use super::{lock, lossy, no_stream, server};
use crate::adb::AdbShell;
use crate::screencap::Screencap;
use crate::{Device, DeviceError, FrameSource, Preview, input};

/// A picture that arrives this soon after an input was taken before it.
const LAG: Duration = Duration::from_millis(80);
/// An encoder repeats a still picture a few times, 100 ms apart, and then sends nothing.
const QUIET: Duration = Duration::from_millis(500);
/// What moves does so in each frame of the display, so this long without a picture suggests that it has stopped.
const PAUSE: Duration = Duration::from_millis(35);
/// The screen may change between a screenshot and the picture that it is compared with.
const COMPARISONS: usize = 3;

#[derive(Debug)]
struct Times {
    /// Only a picture that arrives after this is news.
    known_until: Instant,
    /// An input has been sent, and nothing has shown since that the stream is alive.
    is_unanswered: bool,
}

#[derive(Debug)]
pub(super) struct Stream {
    pub version: String,
    video: Video,
    control: Mutex<TcpStream>,
    _shell: TcpStream,
    display_flag: String,
    /// The server tells no one when the device refuses its touches.
    is_input_refused: bool,
    times: Mutex<Times>,
}

impl Stream {
    pub(super) fn start(
        device: &Device,
        adb: &AdbShell,
        file: &Path,
        mut screenshot: Frame,
        screencap: &Screencap,
    ) -> Result<Self, DeviceError> {
        let running = server::start(device, adb, file)?;
        let size = (screenshot.width(), screenshot.height());
        let video = Video::start(running.video, running.version, size).map_err(no_stream)?;
        // KEYCODE_UNKNOWN needs the same permission as a touch, and no app acts on it.
        let is_input_refused = input::press(device, &[Key(0)]) == Err(DeviceError::InputRefused);
        let display_flag = device.display().flag();
        let stream = Self {
            version: running.name,
            video,
            control: Mutex::new(running.control),
            _shell: running.shell,
            display_flag,
            is_input_refused,
            times: Mutex::new(Times { known_until: Instant::now() - QUIET, is_unanswered: false }),
        };
        stream.video.wait(Instant::now() + device.timeouts.command, |_| true);
        for round in 0..COMPARISONS {
            stream.check(device)?;
            screenshot = if round == 0 { screenshot } else { screencap.capture(device)? };
            if lossy::agrees(
                &screenshot,
                &stream.video.picture().ok_or_else(|| no_stream("it sends no picture"))?.frame,
            ) {
                return Ok(stream);
            }
        }
        Err(no_stream("its picture is not the one that screencap gives"))
    }

    /// Fails if it is of no more use.
    pub(super) fn check(&self, device: &Device) -> Result<(), DeviceError> {
        if device.display().flag() != self.display_flag {
            self.video.give_up("another display is now in use");
        }
        self.video.end().map_or(Ok(()), |cause| Err(no_stream(cause)))
    }

    /// The latest picture, at once, unless an input has still to show in it.
    pub(super) fn latest_frame(&self, device: &Device, screencap: &Screencap) -> Result<Option<Frame>, DeviceError> {
        if lock(&self.times).is_unanswered {
            return self.next_frame(device, screencap, &mut |_| {});
        }
        Ok(self.video.picture().map(|picture| picture.frame))
    }

    /// A picture that is newer than the last one given and than the last input, unless the screen is still. If the
    /// motion seems to have ended, the last one goes to `preview` meanwhile.
    pub(super) fn next_frame(
        &self,
        device: &Device,
        screencap: &Screencap,
        preview: Preview,
    ) -> Result<Option<Frame>, DeviceError> {
        let mut times = lock(&self.times);
        let since = times.known_until;
        let latest = self.video.wait(since + PAUSE, |picture| picture.arrived > since);
        latest.filter(|picture| picture.arrived == since).inspect(|picture| preview(&picture.frame));
        let Some(picture) = self.video.wait(since + QUIET, |picture| picture.arrived > since) else { return Ok(None) };
        // An input without effect sends no picture, but nor does an encoder that has hung.
        if std::mem::take(&mut times.is_unanswered) && picture.arrived <= since {
            let screenshot = screencap.capture(device)?;
            if !lossy::agrees(&screenshot, &picture.frame) {
                let newer =
                    self.video.wait(Instant::now() + device.timeouts.settle, |newer| newer.arrived > picture.arrived);
                let newer = newer.filter(|newer| newer.arrived > picture.arrived);
                if newer.is_none() {
                    self.video.give_up("it no longer follows the screen");
                }
                return Ok(newer.map(|newer| newer.frame));
            }
        }
        times.known_until = since.max(picture.arrived);
        Ok(Some(picture.frame))
    }

    pub(super) fn send(&self, device: &Device, input: &Input) -> Result<(), DeviceError> {
        if self.is_input_refused {
            return Err(DeviceError::InputRefused);
        }
        let outcome = Control { socket: &lock(&self.control), video: &self.video, device }.send(input);
        *lock(&self.times) = Times { known_until: Instant::now() + LAG, is_unanswered: true };
        outcome
    }
}
