//! One connection to the adb server, with a deadline.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

/// A request's length is four hex digits.
const MOST_REQUEST_BYTES: usize = 0xFFFF;

#[derive(Debug)]
pub(crate) enum WireError {
    /// The server answered FAIL, so the request did nothing.
    Refused(String),
    Io(io::Error),
}

impl From<io::Error> for WireError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

pub(crate) struct Wire {
    stream: TcpStream,
    deadline: Instant,
}

impl Wire {
    pub(crate) fn open(address: &str, patience: Duration) -> io::Result<Self> {
        let deadline = Instant::now() + patience;
        let mut outcome = Err(ErrorKind::NotFound.into());
        for candidate in address.to_socket_addrs()? {
            outcome = outcome.or_else(|_: io::Error| TcpStream::connect_timeout(&candidate, patience));
        }
        let stream = outcome?;
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(patience))?;
        Ok(Self { stream, deadline })
    }

    pub(crate) fn request(&mut self, service: &str) -> Result<(), WireError> {
        if service.len() > MOST_REQUEST_BYTES {
            return Err(WireError::Refused("the command is over adb's limit of 64 KiB".into()));
        }
        self.stream.write_all(format!("{:04x}{service}", service.len()).as_bytes())?;
        match &self.bytes::<4>()? {
            b"OKAY" => Ok(()),
            b"FAIL" => Err(WireError::Refused(self.text()?)),
            _ => Err(not_adb().into()),
        }
    }

    /// A reply that starts with its length.
    pub(crate) fn text(&mut self) -> io::Result<String> {
        let length = usize::from_str_radix(&String::from_utf8_lossy(&self.bytes::<4>()?), 16).map_err(|_| not_adb())?;
        let mut text = vec![0; length];
        self.read_exact(&mut text)?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    pub(crate) fn upload(&mut self, source: &mut impl Read) -> io::Result<()> {
        io::copy(source, &mut self.stream).map(drop)
    }

    pub(crate) fn into_stream(self) -> TcpStream {
        self.stream
    }

    fn bytes<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        self.read_exact(&mut bytes).map(|()| bytes)
    }
}

fn not_adb() -> io::Error {
    io::Error::new(ErrorKind::InvalidData, "what answers there is not adb")
}

impl Read for Wire {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        if left.is_zero() {
            return Err(ErrorKind::TimedOut.into());
        }
        self.stream.set_read_timeout(Some(left))?;
        self.stream.read(buffer).map_err(|error| match error.kind() {
            ErrorKind::WouldBlock => ErrorKind::TimedOut.into(),
            _ => error,
        })
    }
}
