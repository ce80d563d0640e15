//! The device's side of the adb protocol. Command lines run in the host's `sh`, so quoting is really tested.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::unix::net::UnixStream;
use std::process::{Command, Stdio};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use crate::run::{Owned, Shared};

const VERSION: u32 = 0x0100_0001;
const MOST_PAYLOAD: u32 = 1 << 20;
const CHUNK: usize = 1 << 19;
const BANNER: &str =
    "device::ro.product.name=simulated;ro.product.model=Simulated;ro.product.device=simulated;features=cmd";

/// Starts an adbd, and gives its port.
pub(crate) fn listen(shared: &Arc<Shared>) -> io::Result<u16> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let (port, shared, faults) = (listener.local_addr()?.port(), shared.clone(), shared.faults().clone());
    thread::spawn(move || {
        for socket in listener.incoming().flatten().filter(|_| !shared.faults().unplugged) {
            let (shared, sending) = (shared.clone(), Mutex::new(()));
            let link = Arc::new(Link {
                socket,
                sending,
                shared,
                is_old: faults.old_android,
                is_unauthorised: faults.unauthorised,
            });
            thread::spawn(move || link.serve());
        }
    });
    Ok(port)
}

enum Service {
    Shell(Owned),
    Socket(UnixStream),
}

impl Service {
    /// Of shells, only `exec:` has one.
    fn input(&mut self) -> Option<&mut dyn Write> {
        match self {
            Self::Shell(shell) => Some(shell.0.stdin.as_mut()?),
            Self::Socket(socket) => Some(socket),
        }
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        if let Self::Socket(socket) = self {
            socket.shutdown(Shutdown::Both).ok();
        }
    }
}

struct Link {
    socket: TcpStream,
    sending: Mutex<()>,
    shared: Arc<Shared>,
    is_old: bool,
    is_unauthorised: bool,
}

impl Link {
    fn send(&self, kind: &[u8; 4], ids: [u32; 2], body: &[u8]) -> io::Result<()> {
        let code = u32::from_le_bytes(*kind);
        let checksum =
            if matches!(kind, b"CNXN" | b"AUTH") { body.iter().map(|&byte| u32::from(byte)).sum() } else { 0 };
        let header = [code, ids[0], ids[1], body.len() as u32, checksum, !code].map(u32::to_le_bytes);
        let _turn = self.sending.lock().unwrap_or_else(PoisonError::into_inner);
        (&self.socket).write_all(&[header.as_flattened(), body].concat())
    }

    fn serve(self: Arc<Self>) -> io::Result<()> {
        self.socket.set_nodelay(true)?;
        // Dropping a stream's entry ends its service and its thread.
        let mut streams: HashMap<u32, (Sender<()>, Service)> = HashMap::new();
        for ours in 1.. {
            let mut header = [[0; 4]; 6];
            (&self.socket).read_exact(header.as_flattened_mut())?;
            let [_, theirs, target, length, ..] = header.map(u32::from_le_bytes);
            let mut body = vec![0; length.min(MOST_PAYLOAD) as usize];
            (&self.socket).read_exact(&mut body)?;
            match &header[0] {
                // After its signatures the server offers its public key, and waits for a user who never answers.
                b"AUTH" if theirs == 3 => {}
                b"CNXN" | b"AUTH" if self.is_unauthorised => self.send(b"AUTH", [1, 0], &[7; 20])?,
                b"CNXN" => self.send(
                    b"CNXN",
                    [VERSION, MOST_PAYLOAD],
                    format!("{BANNER}{}", if self.is_old { "" } else { ",shell_v2" }).as_bytes(),
                )?,
                b"OPEN" => match String::from_utf8_lossy(&body).trim_end_matches('\0').split_once(':') {
                    Some((service, line)) if service.starts_with("shell") || service == "exec" => {
                        streams.insert(ours, self.open([ours, theirs], service.contains("v2"), line)?);
                    }
                    Some(("localabstract", name)) => match self.connect([ours, theirs], name)? {
                        Some(stream) => _ = streams.insert(ours, stream),
                        None => self.send(b"CLSE", [0, theirs], &[])?,
                    },
                    _ => self.send(b"CLSE", [0, theirs], &[])?,
                },
                b"OKAY" => _ = streams.get(&target).map(|(acknowledge, _)| acknowledge.send(())),
                b"WRTE" => {
                    // A service that has ended no longer wants its input.
                    streams
                        .get_mut(&target)
                        .and_then(|(_, service)| service.input())
                        .map(|input| input.write_all(&body));
                    self.send(b"OKAY", [target, theirs], &[])?;
                }
                b"CLSE" => _ = streams.remove(&target),
                _ => {}
            }
        }
        Ok(())
    }

    fn open(self: &Arc<Self>, ids: [u32; 2], has_packets: bool, line: &str) -> io::Result<(Sender<()>, Service)> {
        let folder = &self.shared.folder;
        // The outer shell reports the status as the last byte of standard error, since the child is not this thread's to wait for.
        let wrapper = if has_packets { r#"sh -c "$0"; printf "\\$(printf %o $?)" >&2"# } else { r#"sh -c "$0" 2>&1"# };
        let mut shell = Command::new("/bin/sh");
        shell
            .args(["-c", wrapper, line])
            .env_clear()
            .env("PATH", folder.join("bin"))
            .current_dir(folder.join("storage"));
        let mut shell = Owned(shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?);
        shell.0.stdin.take_if(|_| has_packets);
        let pipes = shell.0.stdout.take().zip(shell.0.stderr.take());
        self.send(b"OKAY", ids, &[])?;
        let ((acknowledge, acknowledged), link) = (channel(), self.clone());
        thread::spawn(move || {
            pipes.map(|(stdout, stderr)| link.relay(ids, has_packets, stdout, stderr, &acknowledged))
        });
        Ok((acknowledge, Service::Shell(shell)))
    }

    /// `None` if nothing listens under this name.
    fn connect(self: &Arc<Self>, ids: [u32; 2], name: &str) -> io::Result<Option<(Sender<()>, Service)>> {
        let (mut ours, theirs) = UnixStream::pair()?;
        if self.shared.sockets().get(name).is_none_or(|listener| listener.send(theirs).is_err()) {
            return Ok(None);
        }
        self.send(b"OKAY", ids, &[])?;
        let ((acknowledge, acknowledged), link, service) =
            (channel(), self.clone(), Service::Socket(ours.try_clone()?));
        thread::spawn(move || {
            let mut chunk = vec![0; CHUNK];
            while let Ok(length @ 1..) = ours.read(&mut chunk) {
                link.send(b"WRTE", ids, &chunk[..length])?;
                acknowledged.recv().map_err(io::Error::other)?;
            }
            link.send(b"CLSE", ids, &[])
        });
        Ok(Some((acknowledge, service)))
    }

    fn relay(
        &self,
        ids: [u32; 2],
        has_packets: bool,
        mut stdout: impl Read,
        mut stderr: impl Read,
        acknowledged: &Receiver<()>,
    ) -> io::Result<()> {
        let write = |id: u8, data: &[u8]| {
            let header = [&[id][..], &(data.len() as u32).to_le_bytes()].concat();
            self.send(b"WRTE", ids, &[if has_packets { &header[..] } else { &[] }, data].concat())?;
            acknowledged.recv().map_err(io::Error::other)
        };
        let mut chunk = Vec::with_capacity(CHUNK);
        while stdout.by_ref().take(CHUNK as u64).read_to_end(&mut chunk)? > 0 {
            write(1, &chunk)?;
            let mut faults = self.shared.faults();
            if chunk.len() == CHUNK && faults.dropped_frames > 0 {
                faults.dropped_frames -= 1;
                return self.socket.shutdown(Shutdown::Both);
            }
            chunk.clear();
        }
        stderr.read_to_end(&mut chunk)?;
        if let Some((status, errors)) = chunk.split_last() {
            write(2, errors)?;
            write(3, &[*status])?;
        }
        self.send(b"CLSE", ids, &[])
    }
}
