//! Turns a frame into a screen of elements.
//!
//! `regions` finds boxes with nothing attached. `content` says what is in them and `affordance` how they can be used;
//! neither sees the other's answer. `fusion` joins the two. [`compare`] says how two screens differ.
//!
//! ```no_run
//! use tapsight_perception::{Options, Perceiver};
//! use tapsight_screen::Frame;
//!
//! let screen = Perceiver::new(&Options::default())?.see(&Frame::open("screenshot.png")?)?;
//! for element in &screen.elements {
//!     println!("{element}");
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod affordance;
mod compare;
mod content;
mod difference;
mod fusion;
mod maps;
mod options;
mod patch;
mod perceiver;
mod pool;
mod regions;
mod whole_texts;

pub use compare::{Change, ChangeKind, Shot, compare, draw_changes};
pub use content::{Template, TemplateError};
pub use options::{Detector, Options};
pub use perceiver::{Perceiver, Work};
pub use tapsight_models::{Accelerator, ModelError};
pub use whole_texts::{WholeText, whole_texts};
