//! The vocabulary that every part of tapsight shares. A [`Frame`] is a picture of a device's display, a [`Screen`]
//! is what was seen in it, and an [`Input`] is a touch, key or launch that the device is sent.
//!
//! ```
//! use tapsight_screen::{Element, Point, Rect, Role};
//!
//! let button = Element::new(Role::Button, Rect::new(40, 100, 240, 160)).labelled("Sign in");
//! assert_eq!(button.point, Point::new(140, 130));
//! ```

mod compat;
mod draw;
mod element;
mod frame;
mod geometry;
mod input;
mod screen;
mod text;

pub use compat::*;
pub use draw::draw_numbered;
pub use element::{Affordance, Colour, Cues, Element, Position, Role, Shape, Size, State, StateChance, Use};
pub use frame::{Frame, FrameError, MAX_PIXELS};
pub use geometry::{Point, Rect, in_reading_order};
pub use input::{Direction, Input, Key};
pub use screen::Screen;
pub use text::{TextLine, one_line};
