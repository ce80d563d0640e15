//! Which element of a screen a phrase means.
//!
//! A phrase is tried against content in rising order of doubt: the same text, the same but for misreading, an icon's
//! names, part of a label, then meaning. It knows English, not apps. Where it doubts, it says so and does not guess.
//!
//! ```
//! use tapsight_matching::{Match, Matcher};
//! use tapsight_screen::{Element, Rect, Role, Screen};
//!
//! let button = |top| Element::new(Role::Button, Rect::new(0, top, 200, top + 50)).labelled("Delete");
//! let screen = Screen::new(400, 800, vec![button(100), button(300)]);
//! let mut matcher = Matcher::without_meaning();
//! assert!(matches!(matcher.find(&screen, "delete"), Match::Ambiguous(_)));
//! assert_eq!(matcher.find(&screen, "the second Delete").element().map(|e| e.bounds.top), Some(300));
//! ```

mod description;
mod icons;
mod matcher;
mod meaning;
mod opposites;
mod outcome;
mod phrase;
mod place;
mod spelling;
mod words;

pub use icons::are_synonyms;
pub use matcher::{MOST_PHRASE_CHARACTERS, Matcher};
pub use opposites::{are_one_choice, are_opposed};
pub use outcome::{Basis, Candidate, Match};
pub use phrase::{describes_a_look, describes_a_place};
pub use spelling::reads_as;
pub use words::{same_word, words};
