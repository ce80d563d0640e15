//! The thread that decodes the stream, and its latest picture.

use std::io::{self, BufReader, ErrorKind};
use std::net::{Shutdown, TcpStream};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Instant;

use tapsight_screen::Frame;

use super::protocol::{self, Version};
use super::{decoder, lock, lossy};

#[derive(Clone, Debug)]
pub(super) struct Picture {
    /// At the size of a screenshot.
    pub frame: Frame,
    pub video_size: (u32, u32),
    pub arrived: Instant,
}

#[derive(Debug, Default)]
struct Latest {
    picture: Option<Picture>,
    /// Why no more will come.
    end: Option<String>,
}

#[derive(Debug, Default)]
struct Shared {
    latest: Mutex<Latest>,
    news: Condvar,
}

#[derive(Debug)]
pub(super) struct Video {
    socket: TcpStream,
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

impl Video {
    /// `size` is a screenshot's, either way up.
    pub(super) fn start(socket: TcpStream, version: Version, size: (u32, u32)) -> io::Result<Self> {
        let (source, shared) = (socket.try_clone()?, Arc::new(Shared::default()));
        let told = shared.clone();
        let thread = std::thread::spawn(move || {
            let Err(error) = decode(source, version, size, &told);
            let has_closed = error.kind() == ErrorKind::UnexpectedEof;
            lock(&told.latest).end = Some(if has_closed { "it has ended".into() } else { error.to_string() });
            told.news.notify_all();
        });
        Ok(Self { socket, shared, thread: Some(thread) })
    }

    fn latest(&self) -> MutexGuard<'_, Latest> {
        lock(&self.shared.latest)
    }

    pub(super) fn picture(&self) -> Option<Picture> {
        self.latest().picture.clone()
    }

    pub(super) fn end(&self) -> Option<String> {
        self.latest().end.clone()
    }

    pub(super) fn give_up(&self, cause: &str) {
        self.latest().end.get_or_insert(cause.into());
    }

    /// The latest picture, once it is one that `suffices` or the deadline has passed.
    pub(super) fn wait(&self, deadline: Instant, suffices: impl Fn(&Picture) -> bool) -> Option<Picture> {
        let waits = |latest: &mut Latest| latest.end.is_none() && !latest.picture.as_ref().is_some_and(&suffices);
        let left = deadline.saturating_duration_since(Instant::now());
        let waited = self.shared.news.wait_timeout_while(self.latest(), left, waits);
        waited.unwrap_or_else(PoisonError::into_inner).0.picture.clone()
    }
}

impl Drop for Video {
    fn drop(&mut self) {
        self.socket.shutdown(Shutdown::Both).ok();
        self.thread.take().map(JoinHandle::join);
    }
}

fn decode(
    source: TcpStream,
    version: Version,
    size: (u32, u32),
    shared: &Shared,
) -> io::Result<std::convert::Infallible> {
    let (mut source, mut decode, mut held) = (BufReader::new(source), decoder::new()?, None);
    protocol::read_video_header(&mut source, version)?;
    loop {
        let Some(decoded) = decode(&protocol::read_packet(&mut source, version)?)? else { continue };
        let video_size = (decoded.width(), decoded.height());
        let sized = lossy::at_size(decoded, size).ok_or_else(|| io::Error::other("its size is not the screen's"))?;
        let frame = held.map_or(sized.clone(), |held| lossy::steadied(&held, &sized));
        held = Some(frame.clone());
        lock(&shared.latest).picture = Some(Picture { frame, video_size, arrived: Instant::now() });
        shared.news.notify_all();
    }
}
