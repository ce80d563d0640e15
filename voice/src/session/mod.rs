//! A listening session. One thread holds the conversation and another the device, so that "stop" and a prompt's
//! answer never wait for an action.

mod conversation;
mod events;
mod listening;
mod orders;
mod pointing;
mod recorder;
mod recording;
mod steering;
mod teacher;
mod worker;

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tapsight_agent::{Agent, GoalOptions};
use tapsight_dictionary::Dictionary;

use crate::Hint;
pub use conversation::BLACK_SCREEN;
use conversation::Conversation;
pub use events::{Event, Input, Mode, Overlay, Status, Target};
use worker::{Report, Worker};

/// How often a prompt's time is checked.
const TICK: Duration = Duration::from_millis(50);

/// How a session behaves. Start from the default and change what you need.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The mode that it starts in.
    pub mode: Mode,
    /// How alike a fuzzy match must be, from 0 to 1.
    pub threshold: f64,
    /// How long an offer to learn stands.
    pub prompt_time: Duration,
    /// Added to the first offer's time, for a display that shows something else first.
    pub prompt_delay: Duration,
    /// What ends "stop listening".
    pub wake_phrase: String,
    /// The policy that says what needs confirming, and how "go to" is pursued.
    pub errand: GoalOptions,
    /// Where each saved scenario gets a folder.
    pub scenario_folder: PathBuf,
    /// Whether the display is at first to speak outcomes and questions.
    pub speaks: bool,
}

impl Default for Options {
    fn default() -> Self {
        let (prompt_time, threshold) = (Duration::from_secs(3), crate::Context::default().threshold);
        Self {
            mode: Mode::Rabbit,
            threshold,
            prompt_time,
            prompt_delay: Duration::ZERO,
            wake_phrase: "start listening".into(),
            errand: GoalOptions::default(),
            scenario_folder: ".".into(),
            speaks: false,
        }
    }
}

enum Message {
    Input(Input),
    Report(Report),
    DroppedSpeech,
}

/// What the threads share.
#[derive(Default)]
struct Shared {
    hint: Mutex<Hint>,
    /// The action under way is to end.
    is_stopped: AtomicBool,
    /// Someone is speaking, so the processor is better spent on that than on watching the screen.
    is_speaking: AtomicBool,
    /// The speech comes from a microphone, so it goes stale.
    is_live: AtomicBool,
}

/// A handle on a running session. Clones are handles on the same one.
#[derive(Clone)]
pub struct Session {
    messages: Sender<Message>,
    shared: Arc<Shared>,
}

impl Session {
    /// Starts it. The events end when it has ended, after [`Input::End`] or an interrupt.
    pub fn start(mut agent: Agent, dictionary: Dictionary, options: Options) -> (Self, Receiver<Event>) {
        let ((messages, inbox), (jobs, work), (events, outbox)) = (channel(), channel(), channel());
        let shared = Arc::new(Shared::default());
        let matcher = agent.matcher().another();
        let worker = Worker::new(agent, options.errand.clone(), messages.clone(), shared.clone());
        let worker = std::thread::spawn(move || worker.run(&work));
        let mut conversation = Conversation::new(dictionary, matcher, options, jobs, events.clone(), shared.clone());
        std::thread::spawn(move || {
            while !conversation.is_over() {
                let message = match inbox.recv_timeout(TICK) {
                    Err(RecvTimeoutError::Disconnected) | Ok(Message::Report(Report::Interrupted)) => break,
                    message => message.ok(),
                };
                conversation.take(message);
            }
            if conversation.is_over() {
                conversation.tell(Event::Ended);
            }
            // The device's settings are put back before anyone is told that it is over.
            drop(conversation);
            worker.join().ok();
            drop(events);
        });
        (Self { messages, shared }, outbox)
    }

    /// Tells it what the user did. After its end this does nothing.
    pub fn give(&self, input: Input) {
        self.messages.send(Message::Input(input)).ok();
    }

    /// Words from the present screen, to prime the speech model with.
    pub fn hint(&self) -> Hint {
        self.shared.hint.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}
