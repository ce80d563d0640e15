//! Touches, keys and text, through scrcpy's control socket.

use std::io::Write;
use std::net::TcpStream;
use std::thread::sleep;
use std::time::{Duration, Instant};

use tapsight_screen::{Input, Point};

use super::protocol::{self, Answer, DOWN, MOVE, UP};
use super::video::Video;
use crate::input::LONG_PRESS;
use crate::typing::{PART_CHARS, Part, parts};
use crate::{Device, DeviceError, is_same};

const BETWEEN_MOVES: Duration = Duration::from_millis(16);
/// Android takes two taps for a double tap if they are from 40 to 300 ms apart.
const BETWEEN_TAPS: Duration = Duration::from_millis(100);
/// Lets a drop target notice what is held over it, and keeps lifting fingers from flinging.
const REST: Duration = Duration::from_millis(200);

pub(super) struct Control<'a> {
    pub socket: &'a TcpStream,
    pub video: &'a Video,
    pub device: &'a Device,
}

impl Control<'_> {
    pub(super) fn send(&self, input: &Input) -> Result<(), DeviceError> {
        let none = Duration::ZERO;
        match *input {
            Input::Tap(at) => self.stroke(&[(at, at)], [none; 3]),
            Input::DoubleTap(at) => {
                self.send(&Input::Tap(at))?;
                sleep(BETWEEN_TAPS);
                self.send(&Input::Tap(at))
            }
            Input::LongPress(at) => self.stroke(&[(at, at)], [LONG_PRESS, none, none]),
            Input::Swipe { from, to, duration } => self.stroke(&[(from, to)], [none, duration, none]),
            Input::Drag { from, to } => self.stroke(&[(from, to)], [LONG_PRESS, LONG_PRESS, REST]),
            Input::TwoFingers { from, to, duration } => {
                self.stroke(&[(from[0], to[0]), (from[1], to[1])], [none, duration, REST])
            }
            Input::Press(ref keys) => keys.iter().try_for_each(|&key| self.write(&protocol::key_press(key))),
            Input::Type(ref text) => self.type_text(text),
            ref other => Err(DeviceError::Failed(format!("{other:?}"), "this version cannot do it".into())),
        }
    }

    fn dropped(&self, _: std::io::Error) -> DeviceError {
        self.video.give_up("its connection has dropped");
        DeviceError::Dropped(self.device.serial().to_owned())
    }

    fn write(&self, message: &[u8]) -> Result<(), DeviceError> {
        { self.socket }.write_all(message).map_err(|error| self.dropped(error))
    }

    /// Each finger lands, waits, moves in a straight line, waits and lifts. It also lifts after an interrupt.
    fn stroke(&self, fingers: &[(Point, Point)], [before, moving, after]: [Duration; 3]) -> Result<(), DeviceError> {
        let picture = self.video.picture().ok_or_else(|| super::no_stream("it sends no picture"))?;
        let (frame, video) = ((picture.frame.width(), picture.frame.height()), picture.video_size);
        let touch = |action, share: f64| {
            let along = |from: i32, to: i32| from + (f64::from(to - from) * share).round() as i32;
            let touches = (0..).zip(fingers).flat_map(|(finger, (from, to))| {
                let at = Point::new(along(from.x, to.x), along(from.y, to.y));
                protocol::touch(action, finger, crate::display::scaled(at, frame, video), video)
            });
            self.write(&touches.collect::<Vec<_>>())
        };
        touch(DOWN, 0.0)?;
        sleep(before);
        let (start, mut share) = (Instant::now(), 0.0);
        let is_moving = !moving.is_zero() || fingers.iter().any(|(from, to)| from != to);
        while is_moving && share < 1.0 && self.device.check_interrupt().is_ok() {
            sleep(BETWEEN_MOVES.min(moving));
            share = start.elapsed().div_duration_f64(moving).min(1.0);
            touch(MOVE, share)?;
        }
        sleep(after);
        touch(UP, share)?;
        self.device.check_interrupt()
    }

    fn type_text(&self, text: &str) -> Result<(), DeviceError> {
        parts(text, if text.is_ascii() { PART_CHARS } else { usize::MAX }).iter().try_for_each(|part| match part {
            Part::Key(key) => self.write(&protocol::key_press(*key)),
            Part::Text(run) if run.is_ascii() && run.len() <= PART_CHARS => self.write(&protocol::text(run)),
            Part::Text(run) => self.paste(run),
        })
    }

    fn paste(&self, text: &str) -> Result<(), DeviceError> {
        let before = self.video.picture();
        self.write(&protocol::GET_CLIPBOARD)?;
        let users = self.set_clipboard(text, true)?;
        // An app reads the clipboard when it likes, and must not find the user's own text there.
        let deadline = Instant::now() + self.device.timeouts.settle;
        self.video.wait(deadline, |now| before.as_ref().is_some_and(|before| !is_same(&before.frame, &now.frame)));
        sleep(REST);
        self.set_clipboard(&users, false).map(drop)
    }

    /// Gives the answer to an earlier question for the clipboard. An empty clipboard gives none.
    fn set_clipboard(&self, text: &str, pastes: bool) -> Result<String, DeviceError> {
        self.write(&protocol::set_clipboard(text, pastes))?;
        self.socket.set_read_timeout(Some(self.device.timeouts.command)).map_err(|error| self.dropped(error))?;
        let mut earlier = String::new();
        while let Answer::Clipboard(text) =
            protocol::read_answer(&mut { self.socket }).map_err(|error| self.dropped(error))?
        {
            earlier = text;
        }
        Ok(earlier)
    }
}
