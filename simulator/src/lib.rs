//! A simulated Android phone: a small adbd that the real adb server connects to, with headless Chromium as its screen.
//!
//! The `tapsight-simulator` binary is the phone. [`Simulator`] starts one and drives its control port, through which
//! tests read an app's true state and switch [`Faults`] on.

mod adb_server;
mod adbd;
mod android;
mod apps;
mod browser;
mod client;
mod control;
mod desktop;
mod display;
mod faults;
mod phone;
mod run;
mod scrcpy;
mod shim;
mod speech;

pub use android::Habit;
pub use apps::{BUDGET_APP, DEMO_APP, TASKS_APP, WEB_APP, task_names};
pub use client::Simulator;
pub use desktop::Desktop;
pub use faults::Faults;
pub use run::{Leads, Running};
pub use shim::run_as_shim;
pub use speech::speak;
