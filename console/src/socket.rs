//! One page's WebSocket. Text is JSON; bytes are 16-bit sound from the page, and JPEGs of the screen to it.

use std::sync::Arc;

use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use serde::Deserialize;
use tapsight_voice::Input;

use crate::Shared;

const MOST_MESSAGE_BYTES: usize = 64 << 10;

#[derive(Deserialize)]
#[serde(untagged)]
enum Request {
    Remove { remove: (String, String) },
    Session(Input),
}

pub(crate) async fn upgrade(State(shared): State<Arc<Shared>>, upgrade: WebSocketUpgrade) -> Response {
    let upgrade = upgrade.max_message_size(MOST_MESSAGE_BYTES).max_frame_size(MOST_MESSAGE_BYTES);
    upgrade.on_upgrade(|socket| async move {
        converse(socket, &shared).await;
        shared.sound.send(Vec::new()).ok();
    })
}

/// Ends when the page goes or falls behind. It then connects again, and is sent the present state.
async fn converse(mut socket: WebSocket, shared: &Shared) -> Option<()> {
    let (present, mut news) = shared.broadcast.join();
    for message in present {
        socket.send(message).await.ok()?;
    }
    shared.publish_dictionary(None);
    loop {
        tokio::select! {
            message = news.recv() => socket.send(message.ok()?).await.ok()?,
            message = socket.recv() => match message?.ok()? {
                Message::Binary(bytes) => _ = shared.sound.send(tapsight_voice::from_pcm(&bytes)),
                Message::Text(text) => match serde_json::from_str(&text).ok()? {
                    Request::Remove { remove: (original, correction) } => shared.publish_dictionary(Some((&original, &correction))),
                    Request::Session(input) => shared.session.give(input),
                },
                _ => {}
            },
        }
    }
}
