//! Finds scrcpy's server on this machine, and runs it on the device from a temporary file.

use std::io::{self, Read};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use tapsight_screen::one_line;

use super::no_stream;
use super::protocol::{Version, server_version};
use crate::adb::AdbShell;
use crate::{Device, DeviceError};

/// Baseline is the profile that OpenH264 decodes best. A smaller picture would lose small text, so none is taken instead.
const OPTIONS: &str = "tunnel_forward=true audio=false clipboard_autosync=false power_on=false max_fps=20 \
    downsize_on_error=false video_codec_options=profile=1";
const MOST_LOG_BYTES: u64 = 4096;

pub(super) fn find() -> Result<PathBuf, DeviceError> {
    if let Some(named) = std::env::var_os("SCRCPY_SERVER_PATH").filter(|path| !path.is_empty()) {
        return Ok(named.into());
    }
    let program =
        which::which("scrcpy").and_then(which::CanonicalPath::new).map_err(|_| no_stream("scrcpy is not installed"))?;
    let mut places =
        ["scrcpy-server", "../share/scrcpy/scrcpy-server"].map(|place| program.with_file_name(place)).into_iter();
    places
        .find(|place| place.is_file())
        .ok_or_else(|| no_stream("its file scrcpy-server is not found; set SCRCPY_SERVER_PATH"))
}

/// A running server. It ends when these are closed.
#[derive(Debug)]
pub(super) struct Running {
    pub name: String,
    pub version: Version,
    pub shell: TcpStream,
    pub video: TcpStream,
    pub control: TcpStream,
}

pub(super) fn start(device: &Device, adb: &AdbShell, file: &Path) -> Result<Running, DeviceError> {
    let id = format!("{:08x}", UNIX_EPOCH.elapsed().unwrap_or_default().subsec_nanos());
    let copy = format!("/data/local/tmp/tapsight-scrcpy-{id}.jar");
    let outcome = match device.feed(file, &format!("tee {copy} >/dev/null")) {
        Err(DeviceError::Unreadable(path, cause)) => return Err(no_stream(format!("{path} cannot be read ({cause})"))),
        outcome => outcome.and_then(|_| run(device, adb, &copy, &id)),
    };
    // A server that has started needs its file no longer.
    device.send(&format!("rm -f {copy}"), true, device.timeouts.command).and(outcome)
}

fn run(device: &Device, adb: &AdbShell, copy: &str, id: &str) -> Result<Running, DeviceError> {
    let command = format!("CLASSPATH={copy} app_process / com.genymobile.scrcpy.Server");
    // It starts only for a client of its own version, and names that version to any other.
    let complaint = device.query(&format!("{command} 0"))?.text();
    let name = server_version(&complaint).ok_or_else(|| failed(&complaint))?.to_owned();
    let version = Version::of(&name).ok_or_else(|| no_stream(format!("its version, {name}, is neither 3 nor 4")))?;

    let display = device.display().ids.map_or(0, |ids| ids.logical);
    let line = format!("exec:{command} {name} scid={id} display_id={display} {OPTIONS}");
    let shell = adb.open_service(device, &line)?.ok_or_else(|| no_stream("the device does not start it"))?;
    shell.set_read_timeout(Some(Duration::from_millis(1))).map_err(no_stream)?;
    let (socket, mut video, mut log) = (format!("localabstract:scrcpy_{id}"), None, Vec::new());
    device.wait_until(device.timeouts.command, || {
        video = adb.open_service(device, &socket)?;
        Ok(video.is_some() || (&shell).take(MOST_LOG_BYTES).read_to_end(&mut log).is_ok())
    })?;
    let mut video = video.ok_or_else(|| failed(&String::from_utf8_lossy(&log)))?;
    let mut greet = || -> io::Result<()> {
        video.set_read_timeout(Some(device.timeouts.command))?;
        video.read_exact(&mut [0])?;
        video.set_read_timeout(None)
    };
    greet().map_err(no_stream)?;
    let control = adb.open_service(device, &socket)?.ok_or_else(|| no_stream("it takes no touches"))?;
    Ok(Running { name, version, shell, video, control })
}

fn failed(log: &str) -> DeviceError {
    let said = log.lines().find(|line| line.contains("ERROR")).or(log.lines().next()).unwrap_or("it says nothing");
    no_stream(format!("its server does not start ({})", one_line(said).chars().take(200).collect::<String>()))
}
