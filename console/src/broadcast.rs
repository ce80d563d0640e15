//! Sends the session's events to every open page, and keeps what a page that opens later needs.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use axum::extract::ws::Message;
use serde_json::json;
use tapsight_voice::{ALWAYS, Event, Status};
use tokio::sync::broadcast;

use crate::Shared;

const PICTURE_SIDE: u32 = 540;
const MOST_ENTRIES_SHOWN: usize = 200;

pub(crate) struct Broadcast {
    sender: broadcast::Sender<Message>,
    latest: Mutex<BTreeMap<&'static str, Message>>,
}

impl Default for Broadcast {
    fn default() -> Self {
        let always = json!({"event": "always", "phrases": ALWAYS.split("; ").collect::<Vec<_>>()});
        Self {
            sender: broadcast::channel(256).0,
            latest: Mutex::new([("always", Message::text(always.to_string()))].into()),
        }
    }
}

impl Broadcast {
    /// With a name, it replaces the last of that name for pages to come.
    fn send(&self, name: Option<&'static str>, message: Message) {
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        latest.extend(name.map(|name| (name, message.clone())));
        // No page may be open.
        self.sender.send(message).ok();
    }

    pub(crate) fn join(&self) -> (Vec<Message>, broadcast::Receiver<Message>) {
        let latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        (latest.values().cloned().collect(), self.sender.subscribe())
    }
}

impl Shared {
    pub(crate) fn publish(&self, event: &Event) {
        let name = match event {
            Event::Screen { frame, .. } => {
                frame
                    .thumbnail(PICTURE_SIDE, &[])
                    .into_iter()
                    .for_each(|jpeg| self.broadcast.send(Some("picture"), Message::binary(jpeg)));
                Some("screen")
            }
            Event::State { .. } => Some("state"),
            _ => None,
        };
        let mut json = json!(event);
        json["notes"] = json!(event.sound());
        self.broadcast.send(name, Message::text(json.to_string()));
        if matches!(event, Event::Answered { .. } | Event::Command { status: Status::Done, .. }) {
            self.publish_dictionary(None);
        }
    }

    /// First removes this original and correction, if they are given.
    pub(crate) fn publish_dictionary(&self, removal: Option<(&str, &str)>) {
        let mut dictionary = self.dictionary.lock().unwrap_or_else(PoisonError::into_inner);
        let removed = removal.map_or(Ok(0), |(original, correction)| dictionary.remove(original, Some(correction)));
        let json = match removed.and_then(|_| Ok((dictionary.newest(MOST_ENTRIES_SHOWN)?, dictionary.statistics()?))) {
            Ok((entries, statistics)) => json!({"event": "dictionary", "entries": entries, "statistics": statistics}),
            Err(error) => json!({"event": "notice", "text": error.to_string(), "is_trouble": true}),
        };
        self.broadcast.send(None, Message::text(json.to_string()));
    }
}
