//! What goes into a session, and what comes out.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tapsight_dictionary::Response;
use tapsight_screen::{Direction, Element, Frame, Point, Rect, Role, State};

use crate::{Certainty, Command, Hearing, ScenarioOrder, Sound};

/// When a command is carried out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// Once it is sent.
    Turtle,
    /// At once.
    #[default]
    Rabbit,
}

/// Something that the user did.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Input {
    /// From an [`Ear`](crate::Ear).
    #[serde(skip)]
    Hearing(Hearing),
    /// Words, taken as if they had been spoken.
    Say(String),
    /// Words that were typed. They wait in Turtle mode as spoken ones do, and their punctuation is meant.
    Type(String),
    /// Words that are sent at once in either mode. If a draft with other words was waiting, that was edited.
    Send(String),
    /// A tap on the screen's picture.
    Tap(Point),
    /// A long press on it.
    Hold(Point),
    /// A swipe on it: from where, to where, and in how many milliseconds.
    Stroke(Point, Point, u64),
    /// A long press on it that went on to move.
    Drag(Point, Point),
    /// The wheel was turned there, to bring into view what lies this way.
    Wheel(Point, Direction),
    /// Text for the field that has the caret, just as it is.
    Text(String),
    /// The same, for a text that is never shown or recorded.
    Secret(String),
    /// Has the scenario assert what is at this point.
    Assert(Point),
    /// Something for the recorder to do.
    Scenario(ScenarioOrder),
    /// Whether the display is to speak outcomes and questions.
    Speak(bool),
    /// The answer to the prompt that is showing: true to learn.
    Answer(bool),
    /// Changes the mode.
    Mode(Mode),
    /// Begins to record a scenario, or ends it.
    Record(bool),
    /// Ends the session once all that was said has been done.
    #[serde(skip)]
    End,
}

/// How far a command has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// It matches nothing.
    Unmatched,
    /// It waits for the number of a choice.
    Choosing,
    /// It waits for "confirm".
    Confirming,
    /// The device has it.
    Sent,
    /// The screen has settled after it.
    Done,
    /// It could not be done.
    Failed,
    /// It was called off.
    Cancelled,
}

/// What is laid over the screen's picture.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Overlay {
    /// Nothing.
    #[default]
    None,
    /// These elements, numbered from 1.
    Numbers(Vec<Element>),
    /// Nine cells in this area.
    Grid(Rect),
}

/// An element that can be pointed at.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Target {
    /// Its box.
    #[serde(rename = "box")]
    pub bounds: Rect,
    /// Its label, with secrets masked.
    pub label: String,
    /// What it looks like.
    pub role: Role,
    /// The states that show.
    pub state: Vec<State>,
    /// What a scenario calls it.
    pub selector: String,
}

/// Something to show. In JSON its name is in `event`.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields' names say it all")]
pub enum Event {
    /// The device shows something new. `elements` are in the order of their numbers.
    Screen {
        #[serde(skip)]
        frame: Arc<Frame>,
        width: u32,
        height: u32,
        elements: Vec<Element>,
        commands: Vec<Command>,
        is_black: bool,
    },
    /// The session's state, whenever any of it changes. `draft` waits to be sent.
    State {
        mode: Mode,
        is_asleep: bool,
        is_dictating: bool,
        is_recording: bool,
        draft: Option<String>,
        overlay: Overlay,
    },
    /// What is being said.
    Transcript { text: String, is_final: bool },
    /// A command's progress. `element` is the one that it uses.
    Command {
        id: u64,
        heard: String,
        status: Status,
        outcome: Certainty,
        detail: String,
        element: Option<Box<Element>>,
        choices: Vec<String>,
    },
    /// A step of a goal or a playback is about to be taken, for the command with this id.
    Step { command: u64, number: usize, text: String },
    /// The elements of the latest screen. Of those at one point, a click means the first.
    Targets { targets: Vec<Target> },
    /// The scenario, whenever it changes. The next thing done takes the place of the step `replacing`.
    Recording { steps: Vec<String>, yaml: String, variables: Vec<String>, replacing: Option<usize> },
    /// Whether the display is to speak outcomes and questions.
    Speaking { is_on: bool },
    /// An offer to learn, which belongs to the command with this id and stands for `millis`.
    Prompt { command: u64, original: String, correction: String, millis: u64 },
    /// That offer is over, and its answer is on disk.
    Answered { command: u64, response: Response },
    /// What can be said.
    Help { phrases: Vec<String> },
    /// A recording, as a flow.
    Scenario { yaml: String },
    /// Something that the user should know, such as that the device has dropped.
    Notice { text: String, is_trouble: bool },
    /// All that came before [`Input::End`] has been done.
    Ended,
}

impl Event {
    /// How it sounds, if it does.
    pub fn sound(&self) -> Option<Sound> {
        Some(match self {
            Self::Command { status: Status::Done, .. } => Sound::Done,
            Self::Command { status: Status::Unmatched, .. } => Sound::Unmatched,
            Self::Command { status: Status::Choosing | Status::Confirming, .. } => Sound::Question,
            Self::Command { status: Status::Failed, .. } | Self::Notice { is_trouble: true, .. } => Sound::Failed,
            Self::Prompt { .. } => Sound::Offer,
            Self::Answered { response: Response::Ignored, .. } => return None,
            Self::Command { status: Status::Cancelled, .. } | Self::Notice { .. } | Self::Answered { .. } => {
                Sound::Noted
            }
            _ => return None,
        })
    }
}
