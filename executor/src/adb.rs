//! The shell of a device behind the adb server: choosing the device, and reconnecting when it drops.

use std::io::ErrorKind;
use std::net::TcpStream;
use std::path::Path;
use std::time::Duration;

use crate::packages::unreadable;
use crate::parse::devices::Listing;
use crate::wire::WireError;
use crate::{Device, DeviceError, Output, Server, Shell, Timeouts, shell};

#[derive(Clone, Debug)]
pub(crate) struct AdbShell {
    server: Server,
    pub serial: String,
    /// From Android 7 on, output comes in packets that keep the two streams apart and give the exit status.
    has_packets: bool,
}

enum Failure {
    /// The command never reached the device, so it is safe to send again.
    Unsent,
    /// The command may have run.
    CutOff,
    Final(DeviceError),
}

impl Shell for AdbShell {
    fn run(
        &self,
        device: &Device,
        command: &str,
        is_repeatable: bool,
        timeout: Duration,
    ) -> Result<Output, DeviceError> {
        for last_try in [false, false, true] {
            match self.attempt(command, timeout) {
                Ok(output) => return Ok(output),
                Err(Failure::Final(error)) => return Err(error),
                Err(Failure::CutOff) if !is_repeatable => break,
                Err(_) if last_try || !self.reconnect(device)? => break,
                Err(_) => {}
            }
        }
        Err(DeviceError::Dropped(self.serial.clone()))
    }

    fn run_with_file(&self, device: &Device, command: &str, file: &Path) -> Result<Output, DeviceError> {
        let opened = std::fs::File::open(file).and_then(|source| Ok((source.metadata()?.len(), source)));
        let (size, mut source) = opened.map_err(|error| unreadable(file, &error))?;
        // `exec:` cannot end its input, so something must stop reading after the file. `head -c` came with Android 10.
        let line = match device.is_before(29)? {
            false => format!("head -c {size} | {command}"),
            true if command.contains(&format!(" -S {size} ")) => command.to_owned(),
            true => format!("dd ibs=1 obs=65536 count={size} 2>/dev/null | {command}"),
        };
        let mut wire = self.server.open(device.timeouts.boot)?;
        let mut send = || -> Result<Output, WireError> {
            wire.request(&format!("host:transport:{}", self.serial))?;
            wire.request(&format!("exec:{line}"))?;
            wire.upload(&mut source)?;
            Ok(shell::read_bare(&mut wire)?)
        };
        send().map_err(|_| DeviceError::Dropped(self.serial.clone()))
    }

    fn tell_emulator(&self, words: &[&str]) -> Result<bool, DeviceError> {
        self.server.run_adb(&[&["-s", &self.serial, "emu"], words].concat())
    }
}

impl AdbShell {
    pub(crate) fn connect(server: Server, serial: Option<&str>) -> Result<Self, DeviceError> {
        let serial = choose(server.devices()?, serial)?;
        let features = server.ask(&format!("host-serial:{serial}:features"), Timeouts::default().command)?;
        Ok(Self { server, serial, has_packets: features.split(',').any(|feature| feature == "shell_v2") })
    }

    /// A lasting connection to one of the device's services; `None` if the device refuses it.
    pub(crate) fn open_service(&self, device: &Device, service: &str) -> Result<Option<TcpStream>, DeviceError> {
        let mut wire = self.server.open(device.timeouts.command)?;
        wire.request(&format!("host:transport:{}", self.serial))
            .map_err(|_| DeviceError::Dropped(self.serial.clone()))?;
        Ok(wire.request(service).ok().map(|()| wire.into_stream()))
    }

    fn attempt(&self, command: &str, timeout: Duration) -> Result<Output, Failure> {
        // Only the program is named, since its arguments may be a password.
        let program = command.split(' ').next().unwrap_or_default().to_owned();
        let failure = |error: WireError, otherwise| match error {
            WireError::Io(cause) if cause.kind() == ErrorKind::TimedOut => {
                Failure::Final(DeviceError::TimedOut(self.serial.clone(), program.clone(), timeout.as_secs()))
            }
            WireError::Refused(cause) if cause.contains("unauthorized") => {
                Failure::Final(DeviceError::Unauthorised(self.serial.clone()))
            }
            WireError::Refused(cause) if cause.contains("limit") => {
                Failure::Final(DeviceError::Failed(program.clone(), cause))
            }
            _ => otherwise,
        };
        let mut wire = self.server.open(timeout).map_err(Failure::Final)?;
        wire.request(&format!("host:transport:{}", self.serial)).map_err(|error| failure(error, Failure::Unsent))?;
        let service = if self.has_packets { "shell,v2,raw" } else { "exec" };
        wire.request(&format!("{service}:{command}")).map_err(|error| failure(error, Failure::CutOff))?;
        let output = if self.has_packets { shell::read_packets(wire) } else { shell::read_bare(wire) };
        output.map_err(|error| failure(error.into(), Failure::CutOff))
    }

    fn reconnect(&self, device: &Device) -> Result<bool, DeviceError> {
        let is_networked = self.serial.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
        device.wait_until(device.timeouts.command, || {
            let listed = self.server.devices()?.into_iter().find(|listing| listing.serial == self.serial);
            if listed.is_none() && is_networked {
                // The server retries a listed device by itself, but forgets it after a while. A refusal shows in the next listing.
                self.server.ask(&format!("host:connect:{}", self.serial), device.timeouts.command).ok();
            }
            Ok(listed.is_some_and(|listing| listing.is_ready()))
        })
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
