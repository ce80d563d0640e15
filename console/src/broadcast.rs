//! Sends the session's events to every open page, and keeps what a page that opens later needs.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use axum::extract::ws::Message;
use serde_json::json;
use tapsight_voice::{ALWAYS, Event, Status};
use tokio::sync::broadcast;

use crate::Shared;

const PICTURE_SIDE: u32 = 540;
const MOST_ENTRIES_SHOWN: usize = 200;
const COMMANDS_KEPT: u64 = 20;

/// What a message is the latest of. A page that opens is sent them in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Slot {
    Named(&'static str),
    Command(u64),
    Step(u64),
    Prompt,
}

pub(crate) struct Broadcast {
    sender: broadcast::Sender<Message>,
    latest: Mutex<BTreeMap<Slot, Message>>,
}

impl Default for Broadcast {
    fn default() -> Self {
        let always = json!({"event": "always", "phrases": ALWAYS.split("; ").collect::<Vec<_>>()});
        Self {
            sender: broadcast::channel(256).0,
            latest: Mutex::new([(Slot::Named("always"), Message::text(always.to_string()))].into()),
        }
    }
}

impl Broadcast {
    fn latest(&self) -> MutexGuard<'_, BTreeMap<Slot, Message>> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn send(&self, slot: Option<Slot>, message: Message) {
        let mut latest = self.latest();
        latest.extend(slot.map(|slot| (slot, message.clone())));
        if let Some(Slot::Command(newest)) = slot {
            latest
                .retain(|slot, _| !matches!(slot, Slot::Command(id) | Slot::Step(id) if id + COMMANDS_KEPT <= newest));
        }
        // No page may be open.
        self.sender.send(message).ok();
    }

    /// The present state, closed by a message that says so, and then the news.
    pub(crate) fn join(&self) -> (Vec<Message>, broadcast::Receiver<Message>) {
        let (latest, end) = (self.latest(), Message::text(json!({"event": "caught_up"}).to_string()));
        (latest.values().cloned().chain([end]).collect(), self.sender.subscribe())
    }
}

impl Shared {
    pub(crate) fn publish(&self, event: &Event) {
        let slot = match event {
            Event::Screen { frame, .. } => {
                frame
                    .thumbnail(PICTURE_SIDE, &[])
                    .into_iter()
                    .for_each(|jpeg| self.broadcast.send(Some(Slot::Named("picture")), Message::binary(jpeg)));
                Some(Slot::Named("screen"))
            }
            Event::State { .. } => Some(Slot::Named("state")),
            Event::Targets { .. } => Some(Slot::Named("targets")),
            Event::Recording { .. } => Some(Slot::Named("recording")),
            Event::Speaking { .. } => Some(Slot::Named("speaking")),
            Event::Command { id, .. } => Some(Slot::Command(*id)),
            Event::Step { command, .. } => Some(Slot::Step(*command)),
            Event::Prompt { .. } | Event::Answered { .. } => Some(Slot::Prompt),
            _ => None,
        };
        let mut json = json!(event);
        json["notes"] = json!(event.sound());
        self.broadcast.send(slot, Message::text(json.to_string()));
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
