//! What a flow can say.

use std::sync::Arc;
use std::time::Duration;

use tapsight_screen::{Direction, Key};

use super::Flow;
use super::selector::Written;
use super::values::{Fingers, Late, Pair, Rotation, Scale, Share};
use crate::problem::Place;

pub(crate) type Text = Late<String>;
pub(crate) type Variables = Vec<(String, Text)>;

#[derive(Debug)]
pub(crate) struct Step {
    pub place: Place,
    /// Its label, or the command as it was written.
    pub title: String,
    pub is_optional: Late<bool>,
    /// How long the screen is given to settle after it.
    pub settle: Option<Late<Duration>>,
    pub command: Command,
}

#[derive(Debug)]
pub(crate) enum Command {
    Gesture(Box<Gesture>),
    Keyboard(Keyboard),
    Check(Box<Check>),
    App(Option<Text>, App),
    System(System),
    Control(Box<Control>),
    Goal(Goal),
    /// For another platform: Maestro does nothing for it on Android either.
    NotForAndroid,
}

impl Command {
    /// Whether it begins by asking the view hierarchy.
    pub(crate) fn needs_hierarchy(&self) -> bool {
        let selector = match self {
            Self::Gesture(gesture) => match &**gesture {
                Gesture::Touch { on, .. } | Gesture::Swipe { from: on, .. } | Gesture::Pinch { on, .. } => on.as_ref(),
                Gesture::Slide { slider: on, .. } | Gesture::Drag { from: on, .. } => Some(on),
                Gesture::ScrollTo(scroll) => Some(&scroll.element),
                Gesture::Stroke { .. } => None,
            },
            Self::Check(check) => match &**check {
                Check::Holds(condition, _) => condition.visible.as_ref().or(condition.not_visible.as_ref()),
                _ => None,
            },
            Self::Keyboard(Keyboard::Copy(from)) => Some(from),
            _ => None,
        };
        selector.is_some_and(Written::needs_hierarchy)
    }
}

#[derive(Debug)]
pub(crate) struct Goal {
    pub sentence: Text,
    pub values: Variables,
    pub allowed: Vec<Text>,
    pub most_steps: Option<Late<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Touch {
    Tap,
    DoubleTap,
    LongPress,
}

#[derive(Debug)]
pub(crate) enum Gesture {
    Touch {
        touch: Touch,
        on: Option<Written>,
        at: Option<Late<Pair>>,
        times: Late<usize>,
        delay: Late<Duration>,
        again_if_unchanged: Late<bool>,
    },
    Swipe {
        from: Option<Written>,
        /// Where in that element it starts.
        at: Option<Late<Pair>>,
        finger: Late<Direction>,
        fingers: Late<Fingers>,
        duration: Late<Duration>,
    },
    Stroke {
        start: Late<Pair>,
        end: Late<Pair>,
        fingers: Late<Fingers>,
        duration: Late<Duration>,
    },
    ScrollTo(ScrollTo),
    Pinch {
        on: Option<Written>,
        scale: Late<Scale>,
    },
    Drag {
        from: Written,
        to: Written,
    },
    Slide {
        slider: Written,
        value: Late<Share>,
    },
}

#[derive(Debug)]
pub(crate) struct ScrollTo {
    pub element: Written,
    pub toward: Late<Direction>,
    pub timeout: Late<Duration>,
    pub speed: Late<usize>,
    pub visible_percent: Late<usize>,
    pub centre: Late<bool>,
}

#[derive(Debug)]
pub(crate) enum Keyboard {
    Type(Text),
    TypeRandom(Random, Late<usize>),
    Erase(Late<usize>),
    Press(Late<Key>),
    Hide,
    Copy(Written),
    SetClipboard(Text),
    Paste,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Random {
    Text,
    Number,
    Email,
    Person,
    City,
    Country,
    Colour,
}

#[derive(Debug)]
pub(crate) enum Check {
    Holds(Condition, Option<Late<Duration>>),
    AnimationEnds(Late<Duration>),
    LooksLike { path: Text, percent: Late<f64>, crop: Option<Written> },
    MatchesBaseline { name: Text, ignored: Vec<Written>, crop: Option<Written> },
    SaveScreenshot { path: Text, crop: Option<Written> },
    ModelAgrees(Text),
    ModelSeesNoDefects,
    ModelReads { query: Text, into: String },
}

/// All its parts must hold.
#[derive(Debug, Default)]
pub(crate) struct Condition {
    pub platform: Option<Text>,
    pub script: Option<Text>,
    pub visible: Option<Written>,
    pub not_visible: Option<Written>,
}

#[derive(Debug)]
pub(crate) enum App {
    Launch { clear: Late<bool>, stop: Late<bool>, permissions: Variables, arguments: Vec<(String, Argument)> },
    Stop,
    Kill,
    Clear,
    Permit(Variables),
}

/// A launch argument.
#[derive(Debug)]
pub(crate) struct Argument {
    pub value: Text,
    /// Then it is text, whatever it reads as.
    pub is_quoted: bool,
}

#[derive(Debug)]
pub(crate) enum System {
    OpenLink {
        link: Text,
        in_browser: Late<bool>,
        auto_verify: Late<bool>,
    },
    StartRecording(Text),
    StopRecording,
    Locate(Late<f64>, Late<f64>),
    Travel {
        points: Vec<Late<Pair>>,
        metres_a_second: Late<f64>,
    },
    AddMedia(Vec<Text>),
    Rotate(Late<Rotation>),
    /// `None` toggles.
    Airplane(Option<Late<bool>>),
    DarkMode(Option<Late<bool>>),
    AssertDarkMode(bool),
}

#[derive(Debug)]
pub(crate) enum Control {
    Run { body: Body, env: Variables, when: Condition },
    Repeat { times: Option<Late<usize>>, while_: Condition, steps: Vec<Step> },
    Retry { retries: Late<usize>, body: Body, env: Variables },
    RunScript { file: Text, env: Variables, when: Condition },
    Evaluate(Text),
}

#[derive(Debug)]
pub(crate) enum Body {
    Steps(Vec<Step>),
    Flow(Arc<Flow>),
    /// A file whose name is a template.
    Named(Text),
}

impl Control {
    pub(crate) fn holds_steps(&self) -> bool {
        matches!(self, Self::Run { .. } | Self::Repeat { .. } | Self::Retry { .. })
    }
}
