//! What can go wrong with a device.

/// Why a device could not be used. Each message names the cause and the fix.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum DeviceError {
    /// No server runs, and there is no adb to start one.
    #[error("adb is not installed; install Android's platform tools (Debian: apt install adb), or set ANDROID_HOME")]
    NoAdb,
    /// A variable that names the server makes no sense.
    #[error("{0}={1:?} names no adb server; give a port, or tcp:HOST:PORT in ADB_SERVER_SOCKET")]
    BadAddress(&'static str, String),
    /// The server cannot be reached or does not answer.
    #[error("the adb server at {0} cannot be used ({1}); restart it with `adb kill-server; adb start-server`")]
    NoServer(String, String),
    /// Nothing is attached.
    #[error("no device is attached; plug in a phone with USB debugging on, or start an emulator")]
    NoDevice,
    /// The serial that was asked for is not attached.
    #[error("the device {0:?} is not attached; `tapsight devices` lists those that are")]
    UnknownDevice(String),
    /// There is a choice, and none was made.
    #[error("several devices are attached ({}); choose one with --device or ANDROID_SERIAL", .0.join(", "))]
    SeveralDevices(Vec<String>),
    /// The device has not accepted this computer's key.
    #[error("{0} is unauthorised; unlock it and accept the \"Allow USB debugging?\" prompt")]
    Unauthorised(String),
    /// The system does not let this user open the USB device.
    #[error("this user has no permission to open {0}; add a udev rule for it and join the plugdev group")]
    NoPermission(String),
    /// The device is attached but is not running Android.
    #[error("{0} is in the state {1:?}; reconnect it, or restart it into Android")]
    NotReady(String, String),
    /// The connection broke and did not come back.
    #[error("the connection to {0} dropped; check its cable or network, then try again")]
    Dropped(String),
    /// A command outlasted its deadline.
    #[error("{0} did not finish `{1}` within {2} s; restart it if it hangs, or raise --timeout if it is slow")]
    TimedOut(String, String, u64),
    /// Android did not finish starting.
    #[error("{0} has not finished booting; wait for its home screen, then try again")]
    StillBooting(String),
    /// The lock screen shows.
    #[error("{0} is locked; unlock it, or turn its screen lock off")]
    Locked(String),
    /// The frame is black.
    #[error(
        "the screen is black: the app forbids screenshots (FLAG_SECURE); use a build without that flag, or leave this screen with `tapsight press back`"
    )]
    SecureScreen,
    /// `screencap` gave no picture.
    #[error("the screenshot failed ({0}); check that `adb exec-out screencap -p` gives a picture")]
    BadFrame(String),
    /// scrcpy's stream was asked for, or is needed for several fingers, and does not work.
    #[error(
        "this needs scrcpy's stream, which cannot be used: {0}; it takes scrcpy 3 or 4, and `tapsight doctor` tries it"
    )]
    NoStream(String),
    /// The device forbids injected input.
    #[error(
        "the device refuses touches from adb; turn on \"USB debugging (Security settings)\" in its developer options and restart it"
    )]
    InputRefused,
    /// The maker's build of Android forbids this command from adb.
    #[error(
        "the device refuses `{0}` from adb; in its developer options turn on \"USB debugging (Security settings)\" or \"Disable permission monitoring\", whichever it has"
    )]
    Refused(String),
    /// The text needs an input method that is not installed.
    #[error(
        "{0:?} cannot be typed, since adb types only ASCII; install scrcpy on this computer, or the ADBKeyboard input method on the device. Nothing was typed"
    )]
    NeedsKeyboard(char),
    /// The text holds a character that no keyboard types.
    #[error("the control character {0:?} cannot be typed; leave it out, or use `tapsight press`. Nothing was typed")]
    Untypable(char),
    /// The text is longer than is typed in one go.
    #[error("the text has over {0} characters; type it in parts. Nothing was typed")]
    TextTooLong(usize),
    /// The package or link opens nothing.
    #[error("nothing on the device opens {0:?}; `adb shell pm list packages` lists its packages")]
    NoSuchApp(String),
    /// A command failed for a reason of its own.
    #[error("`{0}` failed on the device: {1}")]
    Failed(String, String),
    /// A file that was to go to the device cannot be read.
    #[error("{0} cannot be read ({1}); check the path")]
    Unreadable(String, String),
    /// [`interrupt`](crate::interrupt) was called.
    #[error("interrupted")]
    Interrupted,
}
