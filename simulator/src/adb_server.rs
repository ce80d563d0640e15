//! The real adb server, on a private port and blind to real devices.

use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::run::Owned;

pub(crate) struct AdbServer {
    pub port: u16,
    home: PathBuf,
}

impl AdbServer {
    pub(crate) fn start(home: &Path) -> Result<(Self, Owned)> {
        let server = Self { port: TcpListener::bind("127.0.0.1:0")?.local_addr()?.port(), home: home.to_owned() };
        let process =
            Owned(server.adb(&["nodaemon", "server"]).spawn().context("adb is missing; `make setup` installs it")?);
        let deadline = Instant::now() + Duration::from_secs(30);
        while TcpStream::connect(("127.0.0.1", server.port)).is_err() {
            ensure!(Instant::now() < deadline, "the adb server did not start");
            std::thread::sleep(Duration::from_millis(20));
        }
        Ok((server, process))
    }

    /// Connects to an adbd, and gives its serial.
    pub(crate) fn attach(&self, adbd_port: u16, wait: bool) -> Result<String> {
        let serial = format!("127.0.0.1:{adbd_port}");
        self.adb(&["connect", &serial]).status()?;
        ensure!(
            !wait || self.adb(&["-s", &serial, "get-state"]).status()?.success(),
            "adb did not connect to the phone"
        );
        Ok(serial)
    }

    pub(crate) fn detach_all(&self) -> Result<()> {
        ensure!(self.adb(&["disconnect"]).status()?.success(), "adb did not disconnect");
        Ok(())
    }

    fn adb(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("adb");
        command.args(arguments).env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command.env("HOME", &self.home).env("TMPDIR", &self.home).env("ANDROID_ADB_SERVER_PORT", self.port.to_string());
        command.envs(["ADB_MDNS", "ADB_EMU", "ADB_USB"].map(|name| (name, "0")));
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command
    }
}
