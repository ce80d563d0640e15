//! Command lines for the device's shell, and the packets that bring their output back.

use std::io::{self, ErrorKind, Read};

/// Room for a raw frame at the pixel limit.
const MOST_OUTPUT_BYTES: u64 = 256 << 20;

/// What a command on the device gave.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Output {
    /// Its standard output. Before Android 7 this holds its standard error too.
    pub stdout: Vec<u8>,
    /// Its standard error.
    pub stderr: Vec<u8>,
    /// Its exit status, which is always 0 before Android 7.
    pub status: u8,
}

impl Output {
    /// Both streams as text. Android's commands report failure on either.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&[&self.stdout[..], &self.stderr].concat()).into_owned()
    }
}

/// `word` as exactly one word of a shell command.
pub fn quote(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "._-/:".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// Reads shell v2 packets: an id, a little-endian length, and data. An end without the exit packet is a drop.
pub(crate) fn read_packets(source: impl Read) -> io::Result<Output> {
    let (mut source, mut output) = (source.take(MOST_OUTPUT_BYTES), Output::default());
    loop {
        let mut header = [0; 5];
        source.read_exact(&mut header)?;
        let [id, length @ ..] = header;
        let (length, mut other) = (u32::from_le_bytes(length), Vec::new());
        let sink = match id {
            1 => &mut output.stdout,
            2 => &mut output.stderr,
            _ => &mut other,
        };
        if source.by_ref().take(length.into()).read_to_end(sink)? < length as usize {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        if let (3, &[status]) = (id, &other[..]) {
            return Ok(Output { status, ..output });
        }
    }
}

/// Reads the bare stream of `exec:`.
pub(crate) fn read_bare(source: impl Read) -> io::Result<Output> {
    let mut output = Output::default();
    source.take(MOST_OUTPUT_BYTES).read_to_end(&mut output.stdout)?;
    Ok(output)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn packets_give_both_streams_and_the_status() {
        let bytes = [1, 2, 0, 0, 0, b'1', b'\n', 2, 1, 0, 0, 0, b'!', 3, 1, 0, 0, 0, 3];
        assert_eq!(read_packets(&bytes[..]).unwrap(), Output { stdout: b"1\n".into(), stderr: b"!".into(), status: 3 });
        for length in 0..bytes.len() {
            assert!(read_packets(&bytes[..length]).is_err(), "cut to {length}");
        }
    }

    proptest! {
        #[test]
        fn a_real_shell_gives_a_quoted_word_back(word in "[ -~\t\né€]{0,24}") {
            let line = format!("printf '[%s]' {}", quote(&word));
            let shown = std::process::Command::new("sh").args(["-c", &line]).output().unwrap().stdout;
            prop_assert_eq!(String::from_utf8(shown).unwrap(), format!("[{word}]"));
        }
    }
}
