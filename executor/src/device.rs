//! A device: its parts, its time-outs, and the calls that go straight to a part.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tapsight_screen::{Frame, Input, Key, one_line};

use crate::adb::AdbShell;
use crate::display::Display;
use crate::scrcpy::Streamed;
use crate::seams::SystemClock;
use crate::{Capture, Clock, DeviceError, FrameSource, InputSink, Output, Server, Shell, shell};

const MAX_TYPED_CHARS: usize = 10_000;
const POLL: Duration = Duration::from_millis(100);
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Makes every device call in the process fail from now on, after putting back what it changed. For Ctrl-C.
pub fn interrupt() {
    INTERRUPTED.store(true, Ordering::Relaxed);
}

/// How long a device is given.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Timeouts {
    /// For one command, such as a screenshot. Also for coming back after a drop.
    pub command: Duration,
    /// For Android to finish starting.
    pub boot: Duration,
    /// For an action's first visible effect. After this the action is taken to have none.
    pub reaction: Duration,
    /// For the screen to stop moving. A video never does.
    pub settle: Duration,
}

impl Default for Timeouts {
    fn default() -> Self {
        let seconds = Duration::from_secs;
        Self { command: seconds(15), boot: seconds(120), reaction: Duration::from_millis(700), settle: seconds(4) }
    }
}

/// One attached device.
#[derive(Debug)]
pub struct Device {
    serial: String,
    pub(crate) shell: Box<dyn Shell>,
    frames: Box<dyn FrameSource>,
    input: Box<dyn InputSink>,
    clock: Box<dyn Clock>,
    pub(crate) display: Mutex<Display>,
    /// Each changed setting, and the command that puts it back.
    pub(crate) undo: Mutex<Vec<(&'static str, String)>>,
    /// How long it is given; change them at any time.
    pub timeouts: Timeouts,
    /// While this is set, frames are screenshots even where there is a stream, whose pixels are only near the truth.
    pub wants_exact_frames: bool,
}

impl Device {
    /// The device with this serial, or the only one attached. Its frames are exact screenshots.
    pub fn connect(server: Server, serial: Option<&str>) -> Result<Self, DeviceError> {
        Self::connect_with(server, serial, Capture::Screencap)
    }

    /// As [`Device::connect`], with a choice of where frames come from. Touches go the same way.
    pub fn connect_with(server: Server, serial: Option<&str>, capture: Capture) -> Result<Self, DeviceError> {
        let shell = AdbShell::connect(server, serial)?;
        let streamed = Streamed::new(shell.clone(), capture);
        Ok(Self::from_parts(&shell.serial.clone(), shell, streamed.clone(), streamed, SystemClock))
    }

    /// A device made of these parts instead of adb's.
    pub fn from_parts(
        serial: &str,
        shell: impl Shell + 'static,
        frames: impl FrameSource + 'static,
        input: impl InputSink + 'static,
        clock: impl Clock + 'static,
    ) -> Self {
        Self {
            serial: serial.to_owned(),
            shell: Box::new(shell),
            frames: Box::new(frames),
            input: Box::new(input),
            clock: Box::new(clock),
            display: Mutex::default(),
            undo: Mutex::default(),
            timeouts: Timeouts::default(),
            wants_exact_frames: false,
        }
    }

    /// The clock that its waits go by.
    pub fn clock(&self) -> &dyn Clock {
        &*self.clock
    }

    /// What the display shows now. A secure window gives a black frame; see [`Frame::is_black`].
    pub fn capture(&mut self) -> Result<Frame, DeviceError> {
        self.frame()
    }

    /// Starts its video stream, and says what sends it. [`DeviceError::NoStream`] says why there is none.
    pub fn stream_name(&self) -> Result<String, DeviceError> {
        self.frames.stream_name(self)
    }

    /// Whether its frames come from a video stream just now.
    pub fn is_streaming(&self) -> bool {
        self.frames.is_streaming()
    }

    pub(crate) fn frame(&self) -> Result<Frame, DeviceError> {
        self.check_interrupt()?;
        self.frames.capture(self).inspect(|frame| self.display().note_frame(frame))
    }

    /// The next frame, or the next two at least `gap` apart if that is hardly slower.
    pub(crate) fn frames(&self, gap: Duration, preview: crate::Preview) -> Result<Vec<Frame>, DeviceError> {
        self.check_interrupt()?;
        let frames = self.frames.capture_ahead(self, gap, preview)?;
        frames.iter().for_each(|frame| self.display().note_frame(frame));
        Ok(frames)
    }

    /// Sends the input, without waiting for its effect.
    pub fn perform(&mut self, input: &Input) -> Result<(), DeviceError> {
        self.check_interrupt()?;
        match input {
            Input::Launch(package) => self.launch_with(package, &[]),
            Input::Stop(package) => self.stop(package),
            Input::OpenLink(link) => self.open_link_in(link, None),
            Input::Type(text) => self.check_typable(text).and_then(|()| self.input.send(self, input)),
            _ => self.input.send(self, input),
        }
    }

    pub(crate) fn press(&self, key: Key) -> Result<(), DeviceError> {
        self.input.send(self, &Input::Press(vec![key]))
    }

    /// Fails as typing `text` would, without touching the device's screen.
    pub fn check_typable(&self, text: &str) -> Result<(), DeviceError> {
        if text.chars().nth(MAX_TYPED_CHARS).is_some() {
            return Err(DeviceError::TextTooLong(MAX_TYPED_CHARS));
        }
        match text.chars().find(|c| c.is_control() && !"\r\n\t".contains(*c)) {
            Some(control) => Err(DeviceError::Untypable(control)),
            None => self.input.check_typable(self, text),
        }
    }

    /// Types one character a call, for a field that loses keys when they come fast.
    pub fn type_slowly(&self, text: &str) -> Result<(), DeviceError> {
        self.check_typable(text)?;
        self.input.type_slowly(self, text)
    }

    /// Its serial in adb.
    pub fn serial(&self) -> &str {
        &self.serial
    }

    /// Runs a command line that changes something. It is never run twice. [`quote`](crate::quote) its words.
    pub fn run(&self, command: &str) -> Result<Output, DeviceError> {
        self.check_interrupt()?;
        self.send(command, false, self.timeouts.command)
    }

    /// As [`Device::run`], for a `program` that some makers forbid. Android's refusal names the permission that it wants.
    pub(crate) fn run_privileged(&self, program: &str, command: &str) -> Result<Output, DeviceError> {
        const WANTED: [&str; 5] =
            ["CLEAR_APP_USER_DATA", "_RUNTIME_PERMISSIONS", "WRITE_SECURE_SETTINGS", "WRITE_SETTINGS", "MOCK_LOCATION"];
        let output = self.run(command)?;
        let text = output.text();
        if text.contains("SecurityException") && WANTED.iter().any(|permission| text.contains(permission)) {
            return Err(DeviceError::Refused(program.to_owned()));
        }
        Ok(output)
    }

    /// Whether its Android is older than this API level.
    pub(crate) fn is_before(&self, level: u32) -> Result<bool, DeviceError> {
        Ok(self.property("ro.build.version.sdk")?.parse::<u32>().is_ok_and(|own| own < level))
    }

    /// Runs a command line that only reads, and runs it again if the connection drops under it.
    pub fn query(&self, command: &str) -> Result<Output, DeviceError> {
        self.check_interrupt()?;
        self.send(command, true, self.timeouts.command)
    }

    /// One of Android's system properties; empty if it is not set.
    pub fn property(&self, name: &str) -> Result<String, DeviceError> {
        Ok(one_line(&String::from_utf8_lossy(&self.query(&format!("getprop {}", shell::quote(name)))?.stdout)))
    }

    /// Runs a command line with a file as its standard input, and gives all that it prints.
    pub(crate) fn feed(&self, file: &std::path::Path, command: &str) -> Result<String, DeviceError> {
        self.shell.run_with_file(self, command, file).map(|output| output.text())
    }

    /// Fails once [`interrupt`] has been called. For loops that go a while without a command.
    pub fn check_interrupt(&self) -> Result<(), DeviceError> {
        if INTERRUPTED.load(Ordering::Relaxed) { Err(DeviceError::Interrupted) } else { Ok(()) }
    }

    /// Whether `holds` came true within `patience`.
    pub(crate) fn wait_until(
        &self,
        patience: Duration,
        mut holds: impl FnMut() -> Result<bool, DeviceError>,
    ) -> Result<bool, DeviceError> {
        let deadline = self.clock.now() + patience;
        while !holds()? {
            if self.clock.now() >= deadline {
                return Ok(false);
            }
            self.check_interrupt()?;
            self.clock.sleep(POLL);
        }
        Ok(true)
    }

    /// Goes ahead even after an interrupt, so that settings can be put back.
    pub(crate) fn send(&self, command: &str, is_repeatable: bool, timeout: Duration) -> Result<Output, DeviceError> {
        self.shell.run(self, command, is_repeatable, timeout)
    }
}
