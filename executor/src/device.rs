//! Choosing a device, running commands on it, and reconnecting when it drops.

use std::io::ErrorKind;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use tapsight_screen::one_line;

use crate::capture::Display;
use crate::parse::devices::Listing;
use crate::wire::WireError;
use crate::{DeviceError, Output, Server, shell};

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
    pub(crate) server: Server,
    serial: String,
    has_packets: bool,
    pub(crate) display: Display,
    /// Each changed setting, and the command that puts it back.
    pub(crate) undo: Vec<(&'static str, String)>,
    /// How long it is given; change them at any time.
    pub timeouts: Timeouts,
}

enum Failure {
    /// The command never reached the device, so it is safe to send again.
    Unsent,
    /// The command may have run.
    CutOff,
    Final(DeviceError),
}

impl Device {
    /// The device with this serial, or the only one attached.
    pub fn connect(server: Server, serial: Option<&str>) -> Result<Self, DeviceError> {
        let serial = choose(server.devices()?, serial)?;
        let timeouts = Timeouts::default();
        let features = server.ask(&format!("host-serial:{serial}:features"), timeouts.command)?;
        let has_packets = features.split(',').any(|feature| feature == "shell_v2");
        Ok(Self { server, serial, has_packets, display: Display::default(), undo: Vec::new(), timeouts })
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
        let opened = std::fs::File::open(file).and_then(|source| Ok((source.metadata()?.len(), source)));
        let (size, mut source) = opened.map_err(|error| crate::packages::unreadable(file, &error))?;
        let mut wire = self.server.open(self.timeouts.boot)?;
        let mut send = || -> Result<Output, WireError> {
            wire.request(&format!("host:transport:{}", self.serial))?;
            // `exec:` cannot end its input, so `head` does.
            wire.request(&format!("exec:head -c {size} | {command}"))?;
            wire.upload(&mut source)?;
            Ok(shell::read_bare(&mut wire)?)
        };
        send().map(|output| output.text()).map_err(|_| DeviceError::Dropped(self.serial.clone()))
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
        let deadline = Instant::now() + patience;
        while !holds()? {
            if Instant::now() >= deadline {
                return Ok(false);
            }
            self.check_interrupt()?;
            std::thread::sleep(POLL);
        }
        Ok(true)
    }

    /// Goes ahead even after an interrupt, so that settings can be put back.
    pub(crate) fn send(&self, command: &str, repeatable: bool, patience: Duration) -> Result<Output, DeviceError> {
        for last_try in [false, false, true] {
            match self.attempt(command, patience) {
                Ok(output) => return Ok(output),
                Err(Failure::Final(error)) => return Err(error),
                Err(Failure::CutOff) if !repeatable => break,
                Err(_) if last_try || !self.reconnect()? => break,
                Err(_) => {}
            }
        }
        Err(DeviceError::Dropped(self.serial.clone()))
    }

    fn attempt(&self, command: &str, patience: Duration) -> Result<Output, Failure> {
        // Only the program is named, since its arguments may be a password.
        let program = command.split(' ').next().unwrap_or_default().to_owned();
        let failure = |error: WireError, otherwise| match error {
            WireError::Io(cause) if cause.kind() == ErrorKind::TimedOut => {
                Failure::Final(DeviceError::TimedOut(self.serial.clone(), program.clone(), patience.as_secs()))
            }
            WireError::Refused(cause) if cause.contains("unauthorized") => {
                Failure::Final(DeviceError::Unauthorised(self.serial.clone()))
            }
            WireError::Refused(cause) if cause.contains("limit") => {
                Failure::Final(DeviceError::Failed(program.clone(), cause))
            }
            _ => otherwise,
        };
        let mut wire = self.server.open(patience).map_err(Failure::Final)?;
        wire.request(&format!("host:transport:{}", self.serial)).map_err(|error| failure(error, Failure::Unsent))?;
        let service = if self.has_packets { "shell,v2,raw" } else { "exec" };
        wire.request(&format!("{service}:{command}")).map_err(|error| failure(error, Failure::CutOff))?;
        let output = if self.has_packets { shell::read_packets(wire) } else { shell::read_bare(wire) };
        output.map_err(|error| failure(error.into(), Failure::CutOff))
    }

    fn reconnect(&self) -> Result<bool, DeviceError> {
        let is_networked = self.serial.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
        let back = self.wait_until(self.timeouts.command, || {
            let listed = self.server.devices()?.into_iter().find(|listing| listing.serial == self.serial);
            if listed.is_none() && is_networked {
                // The server retries a listed device by itself, but forgets it after a while. A refusal shows in the next listing.
                self.server.ask(&format!("host:connect:{}", self.serial), self.timeouts.command).ok();
            }
            Ok(listed.is_some_and(|listing| listing.is_ready()))
        })?;
        Ok(back)
    }
}

fn choose(mut attached: Vec<Listing>, serial: Option<&str>) -> Result<String, DeviceError> {
    match serial {
        Some(serial) => attached.retain(|listing| listing.serial == serial),
        // A stale offline entry should not force a choice.
        None if attached.iter().any(Listing::is_ready) => attached.retain(|listing| listing.state != "offline"),
        None => {}
    }
    match (&attached[..], serial) {
        ([], Some(serial)) => Err(DeviceError::UnknownDevice(serial.to_owned())),
        ([], None) => Err(DeviceError::NoDevice),
        ([only], _) => only.problem().map_or_else(|| Ok(only.serial.clone()), Err),
        _ => Err(DeviceError::SeveralDevices(attached.into_iter().map(|listing| listing.serial).collect())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse::devices::parse;

    #[test]
    fn an_offline_entry_is_passed_over_but_an_unauthorised_phone_is_not() {
        assert_eq!(choose(parse("a offline\nb device\n"), None), Ok("b".into()));
        assert_eq!(
            choose(parse("a unauthorized\nb device\n"), None),
            Err(DeviceError::SeveralDevices(vec!["a".into(), "b".into()]))
        );
        assert_eq!(
            choose(parse("a offline\nb device\n"), Some("a")),
            Err(DeviceError::NotReady("a".into(), "offline".into()))
        );
    }
}
