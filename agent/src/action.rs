//! The one vocabulary of what can be done to a device.

use std::fmt;
use std::time::Duration;

use tapsight_executor::{Extra, Switch};
use tapsight_planner::{Control, Step};
use tapsight_screen::{Direction, Key, Point};

use crate::Locator;

/// Something for [`Agent::perform`](crate::Agent::perform) to do. Points are in the pixels of the screenshot.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Action {
    /// Touch an element.
    Tap(Locator),
    /// Touch it twice, quickly.
    DoubleTap(Locator),
    /// Touch and hold it.
    LongPress(Locator),
    /// Type a text, and read it back.
    Type {
        /// What is typed. A line break presses Enter.
        text: String,
        /// The field, at whose end it goes; or `None` for the caret.
        into: Option<Locator>,
        /// How many characters are erased from that field first.
        erase: usize,
    },
    /// Bring into view what lies this way.
    Scroll(Direction),
    /// Flick a finger this way.
    Swipe(Direction),
    /// Move a finger in a straight line.
    Stroke {
        /// Where it lands.
        from: Point,
        /// Where it lifts.
        to: Point,
        /// How long it takes. A short stroke flings a list onward.
        duration: Duration,
    },
    /// Hold, move and let go.
    Drag {
        /// Where the finger lands.
        from: Point,
        /// Where it lifts.
        to: Point,
    },
    /// Move two fingers at once, each in a straight line. This needs scrcpy.
    TwoFingers {
        /// Where each lands.
        from: [Point; 2],
        /// Where each lifts.
        to: [Point; 2],
        /// How long they move.
        duration: Duration,
    },
    /// Drag upward the bar at this height, in hundredths of the screen.
    PullUp(i32),
    /// Press keys, one after another.
    Press(Vec<Key>),
    /// Close the keyboard, if it is up.
    HideKeyboard,
    /// Open a link, a package, or an app by the end of its package's name or by its name on the home screen.
    Open(String),
    /// Open a link.
    OpenLink {
        /// The link.
        link: String,
        /// The app that is to take it; `None` lets Android choose.
        package: Option<String>,
    },
    /// Bring a package to the front, starting it if need be.
    Launch {
        /// The package.
        package: String,
        /// Whether it is stopped first, so that it starts afresh.
        restarts: bool,
        /// The extras of its intent.
        extras: Vec<(String, Extra)>,
    },
    /// Stop a package.
    Stop(String),
    /// End a package as Android does when memory is short.
    Kill(String),
    /// Wipe a package's data.
    ClearData(String),
    /// Hold the display at this many quarter turns.
    Rotate(u8),
    /// Turn one of the system's switches on or off.
    Set(Switch, bool),
    /// Give the screen time to change.
    Wait,
}

impl Action {
    /// Types at the caret.
    pub fn typing(text: &str) -> Self {
        Self::Type { text: text.to_owned(), into: None, erase: 0 }
    }

    /// Presses one key.
    pub fn press(key: Key) -> Self {
        Self::Press(vec![key])
    }

    /// Brings a package to the front.
    pub fn launch(package: &str) -> Self {
        Self::Launch { package: package.to_owned(), restarts: false, extras: Vec::new() }
    }

    /// Stops a package and starts it afresh.
    pub fn restart(package: &str) -> Self {
        Self::Launch { package: package.to_owned(), restarts: true, extras: Vec::new() }
    }

    /// What the planner's step means in the app of this package.
    pub fn for_step(step: &Step, app: &str) -> Self {
        match step.clone() {
            Step::Tap(control) => Self::Tap(control.into()),
            Step::DoubleTap(control) => Self::DoubleTap(control.into()),
            Step::Hold(control) => Self::LongPress(control.into()),
            Step::Type { field, text, erase } => Self::Type { text, into: field.map(Locator::from), erase },
            Step::Scroll(toward) => Self::Scroll(toward),
            Step::Swipe(finger) => Self::Swipe(finger),
            Step::Pull(height) => Self::PullUp(height),
            Step::Back => Self::press(Key::BACK),
            Step::Enter => Self::press(Key::ENTER),
            Step::HideKeyboard => Self::HideKeyboard,
            Step::Resume => Self::launch(app),
            Step::Restart => Self::restart(app),
            Step::Open(name) => Self::Open(name),
            _ => Self::Wait,
        }
    }

    /// What it is aimed at.
    pub fn locator(&self) -> Option<&Locator> {
        match self {
            Self::Tap(locator) | Self::DoubleTap(locator) | Self::LongPress(locator) => Some(locator),
            Self::Type { into, .. } => into.as_ref(),
            _ => None,
        }
    }

    /// The same action, aimed at what its locator turned out to mean.
    pub(crate) fn aimed_at(mut self, control: &Control) -> Self {
        if let Self::Tap(at) | Self::DoubleTap(at) | Self::LongPress(at) | Self::Type { into: Some(at), .. } = &mut self
        {
            *at = control.clone().into();
        }
        self
    }
}

/// By how much two fingers spread; `None` if they keep their distance.
pub(crate) fn pinch_scale(from: &[Point; 2], to: &[Point; 2]) -> Option<f32> {
    Some(to[0].distance(to[1]) / from[0].distance(from[1]).max(1.0)).filter(|scale| (scale - 1.0).abs() > 0.01)
}

/// Typed text is shown as it is. An [`Event`](crate::Event) masks it.
impl fmt::Display for Action {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tap(locator) => write!(to, "tap {locator}"),
            Self::DoubleTap(locator) => write!(to, "double-tap {locator}"),
            Self::LongPress(locator) => write!(to, "hold {locator}"),
            Self::Type { text, into: Some(field), .. } => write!(to, "type {text:?} into {field}"),
            Self::Type { text, .. } => write!(to, "type {text:?}"),
            Self::Scroll(toward) => write!(to, "scroll {toward}"),
            Self::Swipe(finger) => write!(to, "swipe {finger}"),
            Self::Stroke { from, to: end, .. } => write!(to, "swipe from {},{} to {},{}", from.x, from.y, end.x, end.y),
            Self::Drag { from, to: end } => write!(to, "drag from {},{} to {},{}", from.x, from.y, end.x, end.y),
            Self::TwoFingers { from, to: end, .. } => match pinch_scale(from, end) {
                Some(scale) => write!(to, "pinch to {scale:.1} times the size"),
                None => to.write_str("swipe with two fingers"),
            },
            Self::PullUp(_) => to.write_str("pull the bottom bar up"),
            Self::Press(keys) if keys[..] == [Key::BACK] => to.write_str("go back"),
            Self::Press(keys) => {
                write!(
                    to,
                    "press {}",
                    keys.iter().map(|key| key.name().unwrap_or("a key")).collect::<Vec<_>>().join(", ")
                )
            }
            Self::HideKeyboard => to.write_str("close the keyboard"),
            Self::Open(what) | Self::OpenLink { link: what, .. } => write!(to, "open {what}"),
            Self::Launch { package, restarts, .. } => {
                write!(to, "{} {package}", if *restarts { "restart" } else { "open" })
            }
            Self::Stop(package) | Self::Kill(package) => write!(to, "stop {package}"),
            Self::ClearData(package) => write!(to, "clear the data of {package}"),
            Self::Rotate(turns) => write!(to, "rotate to {} degrees", u16::from(*turns) * 90),
            Self::Set(switch, is_on) => write!(to, "turn {switch:?} {}", if *is_on { "on" } else { "off" }),
            Self::Wait => to.write_str("wait"),
        }
    }
}
