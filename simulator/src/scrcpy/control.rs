//! The control socket: keys, text, fingers and the clipboard.

use std::collections::{BTreeMap, VecDeque};
use std::io::{Read, Write};
use std::os::unix::net::UnixStream;
use std::sync::mpsc::channel;
use std::time::{Duration, UNIX_EPOCH};

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

use crate::android::input;
use crate::display::{RATIO, STATUS_BAR, pixels};
use crate::phone::Phone;
use crate::run::Shared;

const DOWN: u64 = 0;
const UP: u64 = 1;
const MOVE: u64 = 2;
const MOST_TEXT_BYTES: u64 = 300;

enum Message {
    Key { action: u64, code: u64 },
    Text(String),
    Touch(Touch),
    GetClipboard,
    SetClipboard { sequence: u64, pastes: bool, text: String },
}

#[derive(Clone, Copy)]
struct Touch {
    action: u64,
    finger: u64,
    at: [f64; 2],
    screen: (u32, u32),
    /// When it came, which keeps a gesture's speed true however slowly Chromium takes it.
    time: Duration,
}

fn numbers<const N: usize>(source: &mut impl Read, lengths: [usize; N]) -> Result<[u64; N]> {
    let mut numbers = [[0; 8]; N];
    numbers.iter_mut().zip(lengths).try_for_each(|(number, length)| source.read_exact(&mut number[8 - length..]))?;
    Ok(numbers.map(u64::from_be_bytes))
}

fn text(source: &mut impl Read, most: u64) -> Result<String> {
    let [length] = numbers(source, [4])?;
    ensure!(length <= most, "the text is too long");
    Ok(std::io::read_to_string(source.take(length))?)
}

fn read(source: &mut impl Read) -> Result<Message> {
    Ok(match numbers(source, [1])? {
        [0] => numbers(source, [1, 4, 4, 4]).map(|[action, code, ..]| Message::Key { action, code })?,
        [1] => Message::Text(text(source, MOST_TEXT_BYTES)?),
        [2] => {
            let [action, finger, x, y, width, height, ..] = numbers(source, [1, 8, 4, 4, 2, 2, 2, 4, 4])?;
            let (at, screen) = ([x, y].map(|side| f64::from(side as i32)), (width as u32, height as u32));
            Message::Touch(Touch { action, finger, at, screen, time: UNIX_EPOCH.elapsed()? })
        }
        [8] => numbers(source, [1]).map(|_| Message::GetClipboard)?,
        [9] => {
            let [sequence, pastes] = numbers(source, [8, 1])?;
            Message::SetClipboard { sequence, pastes: pastes != 0, text: text(source, 1 << 18)? }
        }
        [other] => bail!("not simulated: message {other}"),
    })
}

/// The fingers that are down.
#[derive(Default)]
struct Hand {
    fingers: BTreeMap<u64, [f64; 2]>,
    /// A lone finger that has not moved, which may yet be a tap or a long press.
    waiting: Option<Touch>,
    /// Pixels of the screen to one of the page.
    zoom: f64,
}

impl Hand {
    fn dispatch(&self, phone: &mut Phone, kind: &str, time: Duration) -> Result<()> {
        let point = |(id, [x, y]): (usize, &[f64; 2])| json!({"id": id, "x": x / self.zoom, "y": (y - f64::from(pixels(STATUS_BAR))) / self.zoom});
        let points: Vec<Value> = self.fingers.values().enumerate().map(point).collect();
        let event = json!({"type": kind, "touchPoints": points, "timestamp": time.as_secs_f64()});
        // Chromium scales touches wrongly just after a screenshot, so the stream takes none until the fingers lift.
        if !std::mem::replace(&mut phone.is_touched, !points.is_empty()) {
            phone.evaluate("new Promise(requestAnimationFrame)")?;
        }
        phone.call("Input.dispatchTouchEvent", event).map(drop)
    }

    /// A move that `is_overtaken` by another is only noted.
    fn take(&mut self, phone: &mut Phone, touch: Touch, is_overtaken: bool) -> Result<()> {
        if touch.screen != phone.display.size() || (touch.action != DOWN && !self.fingers.contains_key(&touch.finger)) {
            return Ok(());
        }
        match (touch.action, self.waiting.take()) {
            (DOWN, None) if self.fingers.is_empty() => self.waiting = Some(touch),
            (UP, Some(down)) => {
                self.fingers.clear();
                return input::stroke(phone, down.at, touch.at, touch.time.saturating_sub(down.time));
            }
            (MOVE, Some(down)) if down.at == touch.at => self.waiting = Some(down),
            (_, Some(down)) => {
                self.zoom = phone.evaluate("visualViewport.scale")?.as_f64().unwrap_or(1.0) * RATIO;
                self.dispatch(phone, "touchStart", down.time)?;
            }
            _ => {}
        }
        self.fingers.insert(touch.finger, touch.at);
        match touch.action {
            _ if self.waiting.is_some() || is_overtaken => Ok(()),
            DOWN => self.dispatch(phone, "touchStart", touch.time),
            MOVE => self.dispatch(phone, "touchMove", touch.time),
            _ => {
                self.fingers.clear();
                self.dispatch(phone, "touchEnd", touch.time)
            }
        }
    }
}

pub(super) fn obey(shared: &Shared, mut socket: &UnixStream, answers_clipboard: bool) -> Result<()> {
    let ((sender, messages), mut source) = (channel(), socket.try_clone()?);
    std::thread::spawn(move || while read(&mut source).is_ok_and(|message| sender.send(message).is_ok()) {});
    let (mut hand, mut queue) = (Hand::default(), VecDeque::new());
    let is_move = |message: &Message| matches!(message, Message::Touch(Touch { action: MOVE, .. }));
    while let Some(message) = queue.pop_front().or_else(|| messages.recv().ok()) {
        let (faults, mut phone) = (shared.faults().clone(), shared.phone());
        queue.extend(messages.try_iter());
        let is_overtaken = is_move(&message) && queue.front().is_some_and(is_move);
        match message {
            Message::Key { action: UP, code } => input::key(&mut phone, &code.to_string())?,
            Message::Text(text) => input::type_text(&mut phone, &text, &faults)?,
            Message::Touch(touch) => hand.take(&mut phone, touch, is_overtaken)?,
            Message::GetClipboard if answers_clipboard && !phone.clipboard.is_empty() => {
                let text = phone.clipboard.as_bytes();
                socket.write_all(&[&[0], &(text.len() as u32).to_be_bytes()[..], text].concat())?;
            }
            Message::SetClipboard { sequence, pastes, text } => {
                if pastes {
                    phone.call("Input.insertText", json!({"text": text}))?;
                }
                phone.clipboard = text;
                if sequence != 0 {
                    socket.write_all(&[&[1], &sequence.to_be_bytes()[..]].concat())?;
                }
            }
            Message::Key { .. } | Message::GetClipboard => {}
        }
    }
    shared.phone().is_touched = false;
    Ok(())
}
