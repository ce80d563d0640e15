//! An Android device behind the adb server: frames out, actions in. Every call has a deadline and starts no thread.
//!
//! ```no_run
//! use tapsight_executor::{Device, Server};
//! use tapsight_screen::Action;
//!
//! let mut device = Device::connect(Server::from_env()?, None)?;
//! let before = device.capture()?;
//! device.perform(&Action::Tap(before.bounds().centre()))?;
//! let after = device.settle(Some(&before))?.frame;
//! # Ok::<(), tapsight_executor::DeviceError>(())
//! ```

mod apps;
mod capture;
mod device;
mod error;
mod input;
mod inspection;
mod media;
mod packages;
mod parse;
mod readiness;
mod server;
mod settings;
mod shell;
mod stillness;
mod typing;
mod wire;

pub use device::{Device, Timeouts, interrupt};
pub use error::DeviceError;
pub use input::{scroll_within, swipe_within};
pub use packages::package_of;
pub use parse::devices::Listing;
pub use parse::hierarchy::View;
pub use parse::logcat::Crash;
pub use server::{Server, find_adb};
pub use settings::Switch;
pub use shell::{Output, quote};
pub use stillness::{Settled, changed_area, is_same, is_still, is_unchanged};
