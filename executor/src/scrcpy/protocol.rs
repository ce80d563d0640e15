//! scrcpy's wire format, versions 3 and 4. Numbers are big-endian.

use std::io::{self, Read};

use tapsight_screen::{Key, Point};

/// More than any key frame or clipboard.
const MOST_BYTES: u32 = 32 << 20;
const DEVICE_NAME_BYTES: usize = 64;
/// A key's, and a finger's.
pub(super) const DOWN: u8 = 0;
pub(super) const UP: u8 = 1;
pub(super) const MOVE: u8 = 2;
pub(super) const GET_CLIPBOARD: [u8; 2] = [8, 0];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Version {
    Three,
    Four,
}

impl Version {
    pub(super) fn of(name: &str) -> Option<Self> {
        match name.split_once('.')?.0 {
            "3" => Some(Self::Three),
            "4" => Some(Self::Four),
            _ => None,
        }
    }
}

/// From "The server version (4.1) does not match the client (0)".
pub(super) fn server_version(complaint: &str) -> Option<&str> {
    let name = complaint.split_once("server version (")?.1.split_once(')')?.0;
    name.chars().all(|c| c.is_ascii_alphanumeric() || ".-".contains(c)).then_some(name)
}

fn bytes<const N: usize>(source: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    source.read_exact(&mut bytes).map(|()| bytes)
}

fn body(source: &mut impl Read, length: [u8; 4]) -> io::Result<Vec<u8>> {
    let length = u32::from_be_bytes(length);
    if length > MOST_BYTES {
        return Err(io::Error::other("it sent a packet of an impossible size"));
    }
    let mut body = vec![0; length as usize];
    source.read_exact(&mut body).map(|()| body)
}

/// Reads what comes before the first packet.
pub(super) fn read_video_header(source: &mut impl Read, version: Version) -> io::Result<()> {
    bytes::<DEVICE_NAME_BYTES>(source)?;
    if &bytes(source)? != b"h264" {
        return Err(io::Error::other("it does not send H.264"));
    }
    // The size is passed over, since each picture has its own.
    if version == Version::Three { bytes::<8>(source).map(drop) } else { Ok(()) }
}

/// The H.264 of the next packet.
pub(super) fn read_packet(source: &mut impl Read, version: Version) -> io::Result<Vec<u8>> {
    loop {
        let ([flags, ..], length) = (bytes::<8>(source)?, bytes(source)?);
        // From version 4 on, the top bit marks a new size, which has no body.
        if version == Version::Three || flags & 0x80 == 0 {
            return body(source, length);
        }
    }
}

/// What the device says on the control socket.
#[derive(Debug, PartialEq)]
pub(super) enum Answer {
    Clipboard(String),
    ClipboardIsSet,
}

pub(super) fn read_answer(source: &mut impl Read) -> io::Result<Answer> {
    match bytes(source)? {
        [0] => {
            let length = bytes(source)?;
            Ok(Answer::Clipboard(String::from_utf8_lossy(&body(source, length)?).into_owned()))
        }
        [1] => bytes::<8>(source).map(|_| Answer::ClipboardIsSet),
        _ => Err(io::Error::other("it sent a message of an unknown kind")),
    }
}

fn with_length(text: &str) -> Vec<u8> {
    [&(text.len() as u32).to_be_bytes(), text.as_bytes()].concat()
}

/// The key going down and up again.
pub(super) fn key_press(key: Key) -> Vec<u8> {
    [DOWN, UP].map(|action| [&[0, action][..], &u32::from(key.0).to_be_bytes(), &[0; 8]].concat()).concat()
}

/// At most 300 ASCII characters, as key presses.
pub(super) fn text(text: &str) -> Vec<u8> {
    [vec![1], with_length(text)].concat()
}

/// The server drops a touch unless `video` is the size of its latest picture.
pub(super) fn touch(action: u8, finger: u64, at: Point, video: (u32, u32)) -> Vec<u8> {
    let pressure = if action == UP { 0 } else { u16::MAX };
    let place = [at.x, at.y].map(i32::to_be_bytes);
    let sizes = [video.0 as u16, video.1 as u16, pressure].map(u16::to_be_bytes);
    [&[2, action][..], &finger.to_be_bytes(), place.as_flattened(), sizes.as_flattened(), &[0; 8]].concat()
}

/// A sequence number other than 0 asks for [`Answer::ClipboardIsSet`].
pub(super) fn set_clipboard(text: &str, pastes: bool) -> Vec<u8> {
    [&[9][..], &1_u64.to_be_bytes(), &[pastes.into()], &with_length(text)].concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn the_top_bit_is_a_configuration_in_version_3_and_a_new_size_in_version_4() {
        let packets = [0x80, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0x40, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 7];
        assert_eq!(read_packet(&mut &packets[..], Version::Three).unwrap(), [0x40, 0]);
        assert_eq!(read_packet(&mut &packets[..], Version::Four).unwrap(), [7]);
    }

    #[test]
    fn a_version_comes_from_the_servers_complaint_and_is_one_plain_word() {
        let complaint = "[server] ERROR: The server version (3.3.4) does not match the client (0)";
        assert_eq!(server_version(complaint).and_then(Version::of), Some(Version::Three));
        assert_eq!(server_version("The server version (4.1; reboot) does not match"), None);
        assert_eq!([Version::of("2.7"), Version::of("30.1")], [None, None]);
    }

    proptest! {
        #[test]
        fn any_bytes_are_read_or_refused(noise in prop::collection::vec(prop_oneof![Just(0), any::<u8>()], 0..100)) {
            for version in [Version::Three, Version::Four] {
                prop_assert!(read_packet(&mut &noise[..], version).map_or(true, |packet| packet.len() + 12 <= noise.len()));
            }
            read_answer(&mut &noise[..]).ok();
        }

        #[test]
        fn any_text_comes_back_from_the_clipboard(copied in "\\PC{0,30}") {
            let answer = [&[0], &set_clipboard(&copied, false)[10..]].concat();
            prop_assert_eq!(read_answer(&mut &answer[..]).unwrap(), Answer::Clipboard(copied));
        }
    }
}
