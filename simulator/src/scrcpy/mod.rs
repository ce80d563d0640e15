//! scrcpy's server, as `app_process` would run it: a video socket and a control socket.

mod camera;
mod control;
mod encoder;
mod video;

use std::io::Write;
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::channel;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::Habit;
use crate::run::Shared;

const WAIT_FOR_CLIENT: Duration = Duration::from_secs(30);

/// Runs until the client closes a socket. `file` is the class path.
pub(crate) fn serve(shared: &Shared, file: &str, client: &str, options: &[&str]) -> Result<()> {
    ensure!(shared.phone().files.contains_key(file), "Aborted");
    let version = match () {
        () if shared.has(Habit::Scrcpy4) => "4.1",
        () if shared.has(Habit::UnknownScrcpy) => "5.0",
        () => "3.3.1",
    };
    ensure!(client == version, "[server] ERROR: The server version ({version}) does not match the client ({client})");
    let option = |name: &str| options.iter().find_map(|option| option.strip_prefix(name)?.strip_prefix('='));
    ensure!(option("tunnel_forward") == Some("true") && option("audio") == Some("false"), "not simulated: {options:?}");

    let (name, (listener, connections)) = (format!("scrcpy_{}", option("scid").context("no scid")?), channel());
    shared.sockets().insert(name.clone(), listener);
    let accept = || -> Result<[UnixStream; 2]> {
        let mut video = connections.recv_timeout(WAIT_FOR_CLIENT)?;
        video.write_all(&[0])?;
        Ok([video, connections.recv_timeout(WAIT_FOR_CLIENT)?])
    };
    let outcome = accept().and_then(|[video, control]| {
        let has_ended = AtomicBool::new(false);
        std::thread::scope(|scope| {
            scope.spawn(|| {
                control::obey(shared, &control, option("clipboard_autosync") == Some("false")).ok();
                has_ended.store(true, Ordering::Relaxed);
            });
            let outcome = video::send(shared, &video, version.starts_with('4'), &has_ended);
            control.shutdown(std::net::Shutdown::Both).ok();
            outcome
        })
    });
    shared.sockets().remove(&name);
    outcome
}
