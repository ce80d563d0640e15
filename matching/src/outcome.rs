//! The answer to "which element is this?".

use tapsight_screen::Element;

/// What a match rests on, from the surest to the least sure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Basis {
    /// The same text, letter case and punctuation aside; or the element's id.
    Text,
    /// The same but for look-alike characters or a slip in a long word.
    Spelling,
    /// One of its icon's names.
    Icon,
    /// The start or one part of a longer text.
    Part,
    /// Its role or place alone, as in "the second switch".
    Kind,
    /// Other words that mean the same.
    Meaning,
    /// A picture of it.
    Picture,
}

/// An element that a phrase may mean.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// The element. Where one of its lines matched, its `point` is on that line.
    pub element: Element,
    /// What the match rests on.
    pub basis: Basis,
    /// For ranking only: higher is better.
    pub score: f32,
}

impl Candidate {
    /// A candidate with this basis and rank.
    pub fn new(element: Element, basis: Basis, score: f32) -> Self {
        Self { element, basis, score }
    }
}

/// What a phrase means on a screen.
#[derive(Clone, Debug, PartialEq)]
pub enum Match {
    /// One element, clearly.
    Found(Box<Candidate>),
    /// Several equally, in reading order.
    Ambiguous(Vec<Candidate>),
    /// None. These come nearest, the best first.
    NotFound(Vec<Candidate>),
}

impl Match {
    /// The answer when all of these fit equally.
    pub fn among(mut equals: Vec<Candidate>) -> Self {
        match equals.len() {
            0 => Self::NotFound(equals),
            1 => Self::Found(Box::new(equals.remove(0))),
            _ => Self::Ambiguous(equals),
        }
    }

    /// The element, if one was found.
    pub fn element(&self) -> Option<&Element> {
        match self {
            Self::Found(found) => Some(&found.element),
            _ => None,
        }
    }

    /// A sentence that says what became of `wanted`, and what to say instead.
    pub fn explain(&self, wanted: &str) -> String {
        let list = |candidates: &[Candidate]| {
            let shown = candidates.iter().take(8).map(|each| format!("\n  {}", each.element)).collect::<String>();
            shown + if candidates.len() > 8 { "\n  ..." } else { "" }
        };
        match self {
            Self::Found(found) => format!("{wanted} is the {}", found.element),
            Self::Ambiguous(equals) => {
                format!(
                    "{wanted} is ambiguous; say which, as in \"the second ...\" or \"... next to ...\". It fits:{}",
                    list(equals)
                )
            }
            Self::NotFound(nearest) if nearest.is_empty() => {
                format!("{wanted} was not found; `tapsight see` lists what is there")
            }
            Self::NotFound(nearest) => format!("{wanted} was not found. The nearest are:{}", list(nearest)),
        }
    }
}
