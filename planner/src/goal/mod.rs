//! A goal's sentence, as the things that it asks for.

mod clauses;
mod grammar;
#[cfg(test)]
mod tests;

use crate::terms::Terms;
use crate::values::Entry;
use crate::{Secrets, Step};

/// A longer goal is refused.
pub const MOST_GOAL_CHARACTERS: usize = 2000;

/// Why a sentence is no goal.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GoalError {
    /// It has no words.
    #[error("the goal is empty; say what is wanted, as in \"open the settings\"")]
    Empty,
    /// It is over [`MOST_GOAL_CHARACTERS`].
    #[error("a goal has at most {MOST_GOAL_CHARACTERS} characters; pursue it in parts")]
    TooLong,
    /// A quotation never ends.
    #[error("the goal opens a quotation and does not close it; add the closing mark")]
    OpenQuote,
}

/// How a wish is met.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Manner {
    /// By being there.
    Reach,
    /// By picking an option.
    Choose,
    /// By a toggle's being on or off; `None` flips it.
    Set(Option<bool>),
    /// By using a control that has its verb.
    Do,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Wish {
    pub manner: Manner,
    pub terms: Terms,
    /// The words that the last control itself must have: the verb, or the option.
    pub core: String,
    /// What is typed, if the thing named turns out to be a field or a form.
    pub entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Gesture {
    Tap,
    DoubleTap,
    Hold,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Intent {
    Touch(Gesture, String),
    Seek(Wish),
    /// Types the entry, into every field if the flag is set.
    Fill(Entry, bool),
    /// Fills a search box or a search form from these words, and sends it.
    Search(String),
    /// Sends the form that was filled.
    Send,
    /// Opens the one thing on the screen that is folded up.
    Unfold,
    Plain(Box<Step>),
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
        if sentence.chars().nth(MOST_GOAL_CHARACTERS).is_some() {
            return Err(GoalError::TooLong);
        }
        let clauses = clauses::split(sentence)?;
        if clauses.is_empty() {
            return Err(GoalError::Empty);
        }
        let read = |clause: &Vec<clauses::Token>| {
            let said = clauses::joined(clause);
            grammar::intents(clause).into_iter().map(move |intent| (said.clone(), intent))
        };
        Ok(Self { sentence: sentence.to_owned(), intents: clauses.iter().flat_map(read).collect() })
    }
}

impl Goal {
    pub(crate) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.intents.iter().flat_map(|(_, intent)| match intent {
            Intent::Fill(entry, _) => std::slice::from_ref(entry),
            Intent::Seek(wish) => &wish.entries,
            _ => &[],
        })
    }

    pub(crate) fn denies_permissions(&self) -> bool {
        let said = tapsight_matching::words(&self.sentence).join(" ");
        ["deny", "refuse", "decline", "dont allow", "not allow", "without allowing"]
            .iter()
            .any(|refusal| said.contains(refusal))
    }

    /// Adds the values that it gives for a password or the like.
    pub fn add_secrets_to(&self, secrets: &mut Secrets) {
        self.entries().for_each(|entry| secrets.consider(&entry.name, &entry.value));
    }
}
