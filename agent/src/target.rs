//! What an action is aimed at.

use std::fmt;

use tapsight_matching::{Basis, Candidate, Match, Matcher};
use tapsight_perception::Template;
use tapsight_screen::{Element, Frame, Screen};

/// A way to name an element.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Target {
    /// Words, as in "Sign in" or "the second Delete".
    Phrase(String),
    /// A picture of it.
    Picture(Template),
}

impl From<&str> for Target {
    fn from(phrase: &str) -> Self {
        Self::Phrase(phrase.to_owned())
    }
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Phrase(phrase) => write!(formatter, "{phrase:?}"),
            Self::Picture(_) => formatter.write_str("the template"),
        }
    }
}

impl Target {
    /// Looks for the target in a frame and the screen that was seen in it.
    pub fn find(&self, frame: &Frame, screen: &Screen, matcher: &mut Matcher) -> Match {
        self.find_among(frame, screen, matcher, &|_| true)
    }

    pub(crate) fn find_among(
        &self,
        frame: &Frame,
        screen: &Screen,
        matcher: &mut Matcher,
        allows: &dyn Fn(&Element) -> bool,
    ) -> Match {
        match self {
            Self::Phrase(phrase) => matcher.find_among(screen, phrase, allows),
            Self::Picture(template) => {
                let is_offered = |found: &Element| screen.overlay.is_none_or(|overlay| overlay.contains(found.point));
                let found = template.find(frame).into_iter().filter(is_offered);
                Match::among(found.map(|element| Candidate::new(element, Basis::Picture, 1.0)).collect())
            }
        }
    }
}
