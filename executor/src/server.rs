//! The adb server: where it is, starting it, and its list of devices.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::DeviceError;
use crate::parse::devices::{self, Listing};
use crate::wire::{Wire, WireError};

const PATIENCE: Duration = Duration::from_secs(10);
const LOOPBACK: &str = "127.0.0.1";

/// The address of an adb server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Server {
    host: String,
    port: u16,
}

/// The adb program, from `PATH`, the Android SDK's folder, or where Android Studio puts the SDK.
pub fn find_adb() -> Option<PathBuf> {
    let places = [
        ("ANDROID_HOME", ""),
        ("ANDROID_SDK_ROOT", ""),
        ("HOME", "Android/Sdk"),
        ("HOME", "Library/Android/sdk"),
        ("LOCALAPPDATA", "Android/Sdk"),
    ];
    let mut sdks =
        places.into_iter().filter_map(|(variable, rest)| Some(PathBuf::from(std::env::var_os(variable)?).join(rest)));
    which::which("adb").ok().or_else(|| sdks.find_map(|sdk| which::which(sdk.join("platform-tools/adb")).ok()))
}

impl Server {
    /// The server at this host and port.
    pub fn at(host: impl Into<String>, port: u16) -> Self {
        Self { host: host.into(), port }
    }

    /// The server that `adb` itself would use, by `ADB_SERVER_SOCKET`, or `ANDROID_ADB_SERVER_ADDRESS` and `_PORT`.
    pub fn from_env() -> Result<Self, DeviceError> {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty()).map(|value| (name, value));
        if let Some((name, socket)) = variable("ADB_SERVER_SOCKET") {
            return Self::from_socket(&socket).ok_or(DeviceError::BadAddress(name, socket));
        }
        let host = variable("ANDROID_ADB_SERVER_ADDRESS").map_or(LOOPBACK.into(), |(_, host)| host);
        match variable("ANDROID_ADB_SERVER_PORT") {
            Some((name, port)) => Ok(Self::at(host, port.parse().map_err(|_| DeviceError::BadAddress(name, port))?)),
            None => Ok(Self::at(host, 5037)),
        }
    }

    fn from_socket(socket: &str) -> Option<Self> {
        let place = socket.strip_prefix("tcp:")?;
        let (host, port) = place.rsplit_once(':').unwrap_or((LOOPBACK, place));
        Some(Self::at(host, port.parse().ok()?))
    }

    /// `host:port`.
    pub fn address(&self) -> String {
        format!("{}:{}", self.host, self.port)
    }

    /// The attached devices. Starts the server if it is local and does not run.
    pub fn devices(&self) -> Result<Vec<Listing>, DeviceError> {
        Ok(devices::parse(&self.ask("host:devices-l", PATIENCE)?))
    }

    pub(crate) fn ask(&self, service: &str, patience: Duration) -> Result<String, DeviceError> {
        let mut wire = self.open(patience)?;
        wire.request(service).and_then(|()| Ok(wire.text()?)).map_err(|error| match error {
            WireError::Refused(cause) => self.fault(cause),
            WireError::Io(cause) => self.fault(cause),
        })
    }

    pub(crate) fn open(&self, patience: Duration) -> Result<Wire, DeviceError> {
        let is_local = [LOOPBACK, "localhost", "[::1]"].contains(&self.host.as_str());
        match Wire::open(&self.address(), patience) {
            Err(error) if error.kind() == ErrorKind::ConnectionRefused && is_local => {
                self.start()?;
                Wire::open(&self.address(), patience)
            }
            outcome => outcome,
        }
        .map_err(|error| self.fault(error))
    }

    fn start(&self) -> Result<(), DeviceError> {
        self.run_adb(&["start-server"]).map(drop)
    }

    /// Runs the adb program on this server's port, and says whether it succeeded.
    pub(crate) fn run_adb(&self, arguments: &[&str]) -> Result<bool, DeviceError> {
        let mut adb = Command::new(find_adb().ok_or(DeviceError::NoAdb)?);
        adb.args(["-P", &self.port.to_string()]).args(arguments).env_remove("ADB_SERVER_SOCKET");
        let mut adb = adb
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .map_err(|error| self.fault(error))?;
        let deadline = Instant::now() + PATIENCE;
        loop {
            if let Some(status) = adb.try_wait().map_err(|error| self.fault(error))? {
                return Ok(status.success());
            }
            if Instant::now() > deadline {
                adb.kill().and_then(|()| adb.wait()).map_err(|error| self.fault(error))?;
                return Err(self.fault(format!("`adb {}` hangs", arguments.join(" "))));
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    fn fault(&self, cause: impl std::fmt::Display) -> DeviceError {
        DeviceError::NoServer(self.address(), tapsight_screen::one_line(&cause.to_string()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_socket_may_leave_out_its_host() {
        assert_eq!(Server::from_socket("tcp:5038"), Some(Server::at(LOOPBACK, 5038)));
        assert_eq!(Server::from_socket("tcp:[::1]:5038"), Some(Server::at("[::1]", 5038)));
        assert_eq!(Server::from_socket("localabstract:adb"), None);
    }
}
