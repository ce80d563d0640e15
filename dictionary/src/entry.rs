//! What the dictionary holds.

use serde::{Deserialize, Serialize};

/// The longest original or correction.
pub const MOST_CHARACTERS: usize = 200;

/// What a correction replaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// One word, in any command.
    Word,
    /// A whole command.
    Phrase,
}

impl Kind {
    /// Its name in JSON and in the database.
    pub fn name(self) -> &'static str {
        if self == Self::Word { "word" } else { "phrase" }
    }

    /// The kind of this name; any other name is a phrase.
    pub fn named(name: &str) -> Self {
        if name == "word" { Self::Word } else { Self::Phrase }
    }
}

/// The answer to a prompt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Response {
    /// It is applied from now on.
    Accepted,
    /// It is not offered again.
    Rejected,
    /// The prompt ran out.
    Ignored,
}

impl Response {
    /// Its name in JSON and in the database.
    pub fn name(self) -> &'static str {
        ["accepted", "rejected", "ignored"][self as usize]
    }

    pub(crate) fn named(name: &str) -> Self {
        [Self::Accepted, Self::Rejected].into_iter().find(|each| each.name() == name).unwrap_or(Self::Ignored)
    }
}

/// What was heard, and what was meant.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Correction {
    /// What it replaces.
    pub kind: Kind,
    /// What was heard.
    pub original: String,
    /// What was meant.
    pub correction: String,
}

impl Correction {
    /// Both texts are kept in lower case, with single spaces.
    pub fn new(kind: Kind, original: &str, correction: &str) -> Self {
        let plain = |text: &str| text.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
        Self { kind, original: plain(original), correction: plain(correction) }
    }

    /// What makes it unfit to keep, if anything.
    pub fn fault(&self) -> Option<&'static str> {
        let texts = [&self.original, &self.correction];
        if texts.iter().any(|text| !(1..=MOST_CHARACTERS).contains(&text.chars().count())) {
            Some("a text must have from 1 to 200 characters")
        } else if *self != Self::new(self.kind, &self.original, &self.correction)
            || texts.iter().any(|text| text.contains(char::is_control))
        {
            Some("a text must be in lower case, with single spaces and no control characters")
        } else if self.kind == Kind::Word
            && texts.iter().any(|text| text.contains(|c: char| c == ' ' || c.is_ascii_digit()))
        {
            Some("a word has no space and no digit")
        } else {
            (self.original == self.correction).then_some("the correction must differ from the original")
        }
    }
}

/// A correction and its history. Times are milliseconds since 1970.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entry {
    /// The texts.
    #[serde(flatten)]
    pub correction: Correction,
    /// How its prompt was answered.
    pub response: Response,
    /// From 0.5 to 1: higher the more alike the two sound, and with each use.
    pub confidence: f64,
    /// When it was first offered.
    pub created: i64,
    /// How many commands it has rescued.
    pub uses: i64,
    /// When it last did.
    pub last_used: Option<i64>,
    /// It was made on a physical phone whose screen then changed. Any other is hypothetical, and stays local.
    pub verified: bool,
}

/// How learning has gone.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Statistics {
    /// Prompts that were shown.
    pub prompts: i64,
    /// Those that were accepted.
    pub accepted: i64,
    /// Those that were rejected.
    pub rejected: i64,
    /// Those that ran out.
    pub ignored: i64,
    /// The median time to an answer.
    pub median_response_ms: Option<i64>,
    /// Commands that succeeded through a correction.
    pub rescued: i64,
}
