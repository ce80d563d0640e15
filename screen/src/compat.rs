//! Released names that now have others.

/// The former name of [`Input`](crate::Input).
pub use crate::input::Input as Action;
