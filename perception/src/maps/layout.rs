//! What each channel of a map means. Each network's network.py, under models/training, has the same order.

use std::ops::Range;

/// The channels of the coarse map, whose cells are 8 input pixels wide.
pub(crate) mod coarse {
    use super::Range;

    pub const TARGET: usize = 0;
    pub const REACH: usize = 1;
    pub const FOCUS: usize = 5;
    pub const ROLES: Range<usize> = 6..17;
    pub const CHECKED: usize = 17;
    pub const SELECTED: usize = 18;
    pub const DISABLED: usize = 19;
    pub const LONG_PRESS: usize = 20;
    pub const SCROLLS: usize = 21;
    pub const SWIPES: usize = 22;
    pub const ZONES: Range<usize> = 23..28;
    pub const FIT: usize = 28;
    pub const COUNT: usize = 29;
}

/// The channels of the fine map, whose cells are 2 input pixels wide.
pub(crate) mod fine {
    pub const LINE: usize = 0;
    pub const ICON: usize = 1;
    pub const REACH: usize = 2;
    /// Of a slider. A detector of layout 1 lacks this channel and the next.
    pub const TRACK: usize = 6;
    /// Whether a cell of a track lies before the thumb.
    pub const PASSED: usize = 7;
    pub const COUNT: usize = 8;
}

/// The channels of the map of toggles' marks, whose cells are 8 input pixels wide.
pub(crate) mod marks {
    use super::Range;

    pub const MARK: usize = 0;
    pub const REACH: usize = 1;
    pub const KINDS: Range<usize> = 5..8;
    pub const CHECKED: usize = 8;
    pub const COUNT: usize = 9;
}

/// What a part of the screen is, in the order of [`coarse::ZONES`].
#[derive(Clone, Copy)]
pub(crate) enum Zone {
    Covered = 1,
    SystemBar = 2,
    Keyboard = 3,
    Overlay = 4,
}
