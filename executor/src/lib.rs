//! An Android device: frames out, input in. Every call has a deadline, and no thread outlives its [`Device`].
//!
//! A [`Device`] is made of a [`Shell`], a [`FrameSource`], an [`InputSink`] and a [`Clock`]. [`Device::connect`] takes
//! them from the adb server.
//!
//! ```no_run
//! use tapsight_executor::{Device, Server};
//! use tapsight_screen::Input;
//!
//! let mut device = Device::connect(Server::from_env()?, None)?;
//! let before = device.capture()?;
//! device.perform(&Input::Tap(before.bounds().centre()))?;
//! let after = device.settle(Some(&before))?.frame;
//! # Ok::<(), tapsight_executor::DeviceError>(())
//! ```

mod adb;
mod apps;
mod device;
mod display;
mod error;
mod input;
mod inspection;
mod media;
mod packages;
mod parse;
mod readiness;
mod scrcpy;
mod screencap;
mod seams;
mod server;
mod settings;
mod shell;
mod stillness;
mod strokes;
mod typing;
mod wire;

pub use apps::Extra;
pub use device::{Device, Timeouts, interrupt};
pub use error::DeviceError;
pub use packages::package_of;
pub use parse::devices::Listing;
pub use parse::hierarchy::View;
pub use parse::logcat::Crash;
pub use scrcpy::Capture;
pub use seams::{Clock, FrameSource, InputSink, Part, Preview, Shell};
pub use server::{Server, find_adb};
pub use settings::Switch;
pub use shell::{Output, quote};
pub use stillness::{Settled, changed_area, is_same, is_still, is_unchanged};
pub use strokes::{pinch_within, scroll_within, side_by_side, swipe_within};
