//! What a device can be sent.

use std::str::FromStr;
use std::time::Duration;

use crate::Point;
use crate::element::named_enum;

named_enum! {
    /// A direction on the screen.
    Direction {
        /// Toward the top.
        Up = "up",
        /// Toward the bottom.
        Down = "down",
        /// Toward the left.
        Left = "left",
        /// Toward the right.
        Right = "right",
    }
}

impl Direction {
    /// The other way.
    pub fn opposite(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

/// A key, by its code in Android's `KeyEvent`. It parses from a name such as "back" or "volume up", or from a code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(pub u16);

impl Key {
    /// The system's Back.
    pub const BACK: Self = Self(4);
    /// The system's Home.
    pub const HOME: Self = Self(3);
    /// Enter.
    pub const ENTER: Self = Self(66);
    /// Tab.
    pub const TAB: Self = Self(61);
    /// Erases the character before the caret.
    pub const BACKSPACE: Self = Self(67);
    /// Erases the selection, or else the character after the caret.
    pub const DELETE: Self = Self(112);
    /// Moves the caret down by a page, as far as the text goes.
    pub const PAGE_DOWN: Self = Self(93);
    /// Moves the caret to the end of the line.
    pub const END: Self = Self(123);
    /// Turns the display on, and does nothing if it is on.
    pub const WAKE: Self = Self(224);

    /// Its name, if it has one.
    pub fn name(self) -> Option<&'static str> {
        Self::NAMES.iter().find(|(_, code)| *code == self.0).map(|(name, _)| *name)
    }

    #[rustfmt::skip]
    const NAMES: &[(&str, u16)] = &[
        ("back", 4), ("home", 3), ("recents", 187), ("enter", 66), ("tab", 61), ("space", 62), ("backspace", 67),
        ("delete", 112), ("escape", 111), ("end", 123), ("menu", 82), ("search", 84), ("up", 19), ("down", 20),
        ("left", 21), ("right", 22), ("center", 23), ("page up", 92), ("page down", 93), ("volume up", 24),
        ("volume down", 25), ("mute", 164), ("play pause", 85), ("power", 26), ("wake", 224), ("sleep", 223),
        ("notifications", 83),
    ];
}

impl FromStr for Key {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim().to_lowercase().replace(['_', '-'], " ");
        let name = name.strip_prefix("keycode ").unwrap_or(&name);
        let named = Self::NAMES.iter().find(|(known, _)| *known == name).map(|&(_, code)| code);
        named.or_else(|| name.parse().ok()).map(Self).ok_or_else(|| {
            let names: Vec<_> = Self::NAMES.iter().map(|(name, _)| *name).collect();
            format!("{text:?} is no key; give a KeyEvent code or one of: {}", names.join(", "))
        })
    }
}

/// One touch, key press or launch, as the device gets it. Points are in the pixels of its latest frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// A touch.
    Tap(Point),
    /// Two quick touches.
    DoubleTap(Point),
    /// A held touch.
    LongPress(Point),
    /// A finger's straight stroke.
    Swipe {
        /// Where it lands.
        from: Point,
        /// Where it lifts.
        to: Point,
        /// How long it takes. A short stroke flings a list onward.
        duration: Duration,
    },
    /// A touch that is held, moved and let go.
    Drag {
        /// Where it lands.
        from: Point,
        /// Where it lifts.
        to: Point,
    },
    /// Two fingers' straight strokes at once, as for a pinch.
    TwoFingers {
        /// Where each lands.
        from: [Point; 2],
        /// Where each lifts.
        to: [Point; 2],
        /// How long they move.
        duration: Duration,
    },
    /// Keys, one after another.
    Press(Vec<Key>),
    /// Text for the field that has the focus.
    Type(String),
    /// Brings a package to the front, starting it if need be.
    Launch(String),
    /// Stops a package.
    Stop(String),
    /// Opens a link in whichever app takes it.
    OpenLink(String),
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_parse_in_any_usual_spelling() {
        for spelling in ["volume up", "Volume-Up", "KEYCODE_VOLUME_UP", "24"] {
            assert_eq!(spelling.parse(), Ok(Key(24)));
        }
        assert!("4; reboot".parse::<Key>().unwrap_err().contains("back, home"));
    }
}
