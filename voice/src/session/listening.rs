//! Feeds sound to an ear, and its words to the session.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, TrySendError, sync_channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::{Input, Message, Session};
use crate::{Ear, Hearing, RATE, VoiceError};

/// Live sound that has waited this long is dropped, and no more than this much of it may wait.
const STALE: Duration = Duration::from_secs(10);
/// Live sound waits in pieces of this many samples, so that their number bounds its length.
const PIECE: usize = 256;

/// Sound with the time at which it came, and whether some of it has found no room.
fn queued(sound: Receiver<Vec<f32>>) -> (Receiver<(Vec<f32>, Instant)>, Arc<AtomicBool>) {
    let ((sender, queue), has_overflowed) = (sync_channel(STALE.as_secs() as usize * RATE / PIECE), Arc::default());
    let flag: Arc<AtomicBool> = Arc::clone(&has_overflowed);
    std::thread::spawn(move || {
        let mut rest = Vec::new();
        for samples in sound {
            let ending = samples.is_empty().then(Vec::new);
            rest.extend(samples);
            for piece in rest.chunks_exact(PIECE).map(<[f32]>::to_vec).chain(ending) {
                match sender.try_send((piece, Instant::now())) {
                    Err(TrySendError::Disconnected(_)) => return,
                    Err(TrySendError::Full(_)) => flag.store(true, Ordering::Relaxed),
                    Ok(()) => {}
                }
            }
            rest.drain(..rest.len() - rest.len() % PIECE);
        }
    });
    (queue, has_overflowed)
}

impl Session {
    /// Listens to these pieces of sound on a thread of its own, until they end. An empty piece ends an utterance.
    /// Nothing is dropped, which suits a recording.
    pub fn listen(&self, mut ear: Ear, sound: Receiver<Vec<f32>>) -> JoinHandle<Result<(), VoiceError>> {
        let session = self.clone();
        std::thread::spawn(move || {
            let mut pieces = sound.into_iter().chain([Vec::new()]);
            let outcome = pieces.try_for_each(|piece| session.hear(&mut ear, &piece, &|| false));
            session.shared.is_speaking.store(false, Ordering::Relaxed);
            outcome
        })
    }

    /// As [`Session::listen`], for a microphone: speech that would be acted on late is dropped, with a notice.
    pub fn listen_live(&self, mut ear: Ear, sound: Receiver<Vec<f32>>) -> JoinHandle<Result<(), VoiceError>> {
        let (session, (queue, has_overflowed)) = (self.clone(), queued(sound));
        self.shared.is_live.store(true, Ordering::Relaxed);
        std::thread::spawn(move || {
            let outcome = queue.iter().try_for_each(|(piece, came)| {
                let is_stale = || came.elapsed() > STALE || has_overflowed.load(Ordering::Relaxed);
                session.hear(&mut ear, &piece, &is_stale)?;
                if is_stale() {
                    queue.try_iter().for_each(drop);
                    has_overflowed.store(false, Ordering::Relaxed);
                    ear.skip_utterance();
                    session.messages.send(Message::DroppedSpeech).ok();
                }
                Ok(())
            });
            session.shared.is_speaking.store(false, Ordering::Relaxed);
            outcome
        })
    }

    fn hear(&self, ear: &mut Ear, piece: &[f32], is_stale: &dyn Fn() -> bool) -> Result<(), VoiceError> {
        let mut tell = |hearing: Hearing| {
            if !is_stale() {
                self.give(Input::Hearing(hearing));
            }
        };
        let hint = || self.hint();
        if piece.is_empty() { ear.flush(&hint, &mut tell) } else { ear.hear(piece, &hint, &mut tell) }
    }
}
