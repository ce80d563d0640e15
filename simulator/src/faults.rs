//! What can be wrong, or merely different, on demand.

use serde::{Deserialize, Serialize};

/// The default is a healthy physical phone on Android 14.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Faults {
    /// `getprop` says that it is an emulator.
    pub emulator: bool,
    /// Phones attached from now on have no shell v2, and raw frames have the 12-byte header.
    pub old_android: bool,
    /// Phones attached from now on never accept the computer's key.
    pub unauthorised: bool,
    /// No new connection is taken.
    pub unplugged: bool,
    /// Raw frames come in a pixel format that no parser knows.
    pub unknown_pixel_format: bool,
    /// There are two displays, and the first is off.
    pub foldable: bool,
    /// The app's window is black in screenshots.
    pub secure: bool,
    /// Touches are in this size and not in the frame's.
    pub override_size: Option<(u32, u32)>,
    /// `screencap` never ends.
    pub hang: bool,
    /// The connection drops in the middle of this many frames.
    pub dropped_frames: u32,
    /// Each frame takes up to this many more milliseconds, at random.
    pub frame_delay: u64,
    /// This script runs in the app right after each frame is taken.
    pub after_each_frame: Option<String>,
    /// `input` is refused for want of a permission.
    pub refuse_input: bool,
    /// Of several characters typed at once, the one at this index is lost.
    pub lose_key: Option<usize>,
    /// Of several characters typed at once, the one at this index comes after the next.
    pub swap_keys: Option<usize>,
    /// The ADBKeyboard input method is installed.
    pub adb_keyboard: bool,
    /// `dumpsys input_method` claims that input is shown when no keyboard is drawn.
    pub stale_keyboard_flag: bool,
    /// Booting ends after this many questions about it.
    pub booting: u32,
    /// The display is off until a key wakes it.
    pub asleep: bool,
    /// A lock screen asks for a PIN.
    pub locked: bool,
    /// `uiautomator dump` never finds the screen idle.
    pub never_idle: bool,
}
