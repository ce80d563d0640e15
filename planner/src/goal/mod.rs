//! A goal's sentence, as the intents that it holds. This is English, and nothing of what apps call things.

mod clauses;
mod entries;
mod framing;
mod grammar;
mod statements;
#[cfg(test)]
mod tests;
mod typing;
mod wish;

pub(crate) use grammar::{is_adding, is_deleting, is_editing};
pub(crate) use wish::{Kind, Wish};

use crate::values::Entry;
use crate::{Secrets, Step};

/// A longer goal is refused.
pub const MAX_GOAL_CHARS: usize = 2000;

/// Why a sentence is no goal.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GoalError {
    /// It has no words.
    #[error("the goal is empty; say what is wanted, as in \"open the settings\"")]
    Empty,
    /// It is over [`MAX_GOAL_CHARS`].
    #[error("a goal has at most {MAX_GOAL_CHARS} characters; pursue it in parts")]
    TooLong,
    /// A quotation never ends.
    #[error("the goal opens a quotation and does not close it; add the closing mark")]
    OpenQuote,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Gesture {
    Tap,
    DoubleTap,
    Hold,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Intent {
    /// Touches what a phrase names or describes.
    Touch(Gesture, String),
    /// Something to be found in the app, and opened or done.
    Wish(Box<Wish>),
    /// Types the entry, into every field if the flag is set.
    Fill(Entry, bool),
    /// Types what the screen shows beside a label.
    Transcribe {
        label: String,
        field: String,
    },
    /// Sends the form that was filled.
    Send,
    /// Answers Android's permission prompt, with a grant if true. Where none is meant, it is this wish instead.
    Permit(bool, Box<Wish>),
    /// Opens the one thing on the screen that is folded up.
    Unfold,
    /// Scrolls this way until nothing moves.
    ScrollToEnd(tapsight_screen::Direction),
    Plain(Box<Step>),
    /// It cannot be understood, for this reason.
    Unclear(&'static str),
}

/// What a user wants, in one sentence or several.
#[derive(Clone, Debug, PartialEq)]
pub struct Goal {
    pub(crate) sentence: String,
    /// Each with its own words, for messages.
    pub(crate) intents: Vec<(String, Intent)>,
}

impl std::str::FromStr for Goal {
    type Err = GoalError;

    fn from_str(sentence: &str) -> Result<Self, GoalError> {
        if sentence.chars().nth(MAX_GOAL_CHARS).is_some() {
            return Err(GoalError::TooLong);
        }
        let clauses = clauses::split(&framing::strip(clauses::tokens(sentence)?));
        if clauses.is_empty() {
            return Err(GoalError::Empty);
        }
        let (mut intents, mut topic) = (Vec::<(String, Intent)>::new(), None);
        let mut clauses = statements::merged(clauses.into_iter().map(framing::strip).collect());
        // "Look through the list and tap X" says how X is found, which the search knows.
        if clauses.len() > 1
            && clauses::strip(&clauses[0], "look through,go through,browse through,navigate through").is_some()
        {
            clauses.remove(0);
        }
        for clause in framing::with_finding_first(clauses) {
            let clause = framing::resolve_pronouns(clause, topic.as_deref());
            for intent in grammar::intents(&clause) {
                topic = intent.topic().or(topic);
                match (intents.last_mut(), intent) {
                    // "... and save it" is the end of what came before, which may save by itself.
                    (Some((_, Intent::Wish(wish))), Intent::Send) if wish.kind != Kind::Open => wish.must_finish = true,
                    (_, intent) => intents.push((clauses::joined(&clause), intent)),
                }
            }
        }
        Ok(Self { sentence: sentence.to_owned(), intents })
    }
}

impl Intent {
    /// What a later "it" would mean.
    fn topic(&self) -> Option<String> {
        match self {
            Self::Wish(wish) => wish.topic(),
            _ => None,
        }
    }
}

impl Goal {
    /// Why a part of it cannot be understood, if one cannot. Nothing is touched for such a goal.
    pub fn unclear_part(&self) -> Option<String> {
        self.intents.iter().find_map(|(said, intent)| match intent {
            Intent::Unclear(cause) => Some(format!("{said:?} cannot be understood: {cause}")),
            _ => None,
        })
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.intents.iter().flat_map(|(_, intent)| match intent {
            Intent::Fill(entry, _) => std::slice::from_ref(entry),
            Intent::Wish(wish) => &wish.entries,
            _ => &[],
        })
    }

    pub(crate) fn denies_permissions(&self) -> bool {
        let said = self.sentence.to_lowercase();
        self.intents.iter().any(|(_, intent)| matches!(intent, Intent::Permit(false, _)))
            || ["allowing", "granting"].iter().any(|verb| said.contains(&format!("without {verb}")))
    }

    /// Adds the values that it gives for a password or the like.
    pub fn add_secrets_to(&self, secrets: &mut Secrets) {
        self.entries().for_each(|entry| secrets.consider(&entry.name, &entry.value));
    }
}
