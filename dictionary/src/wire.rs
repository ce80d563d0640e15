//! What a client and a hub say to each other, as JSON.
//!
//! Each correction of an account is a register in which the later change wins, and a deletion wins a tie. So a request
//! can be sent any number of times, and all of an account's machines come to agree.

use serde::{Deserialize, Serialize};

use crate::Correction;

/// The most changes in one request or reply.
pub const MOST_CHANGES: usize = 200;

/// A correction was added or deleted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Change {
    /// The texts.
    #[serde(flatten)]
    pub correction: Correction,
    /// When, in milliseconds since 1970.
    pub changed: i64,
    /// It was deleted.
    pub deleted: bool,
}

impl Change {
    /// A change at this time.
    pub fn new(correction: Correction, changed: i64, deleted: bool) -> Self {
        Self { correction, changed, deleted }
    }

    /// What makes it unfit to keep, if anything.
    pub fn fault(&self) -> Option<&'static str> {
        self.correction.fault().or((!(0..1 << 53).contains(&self.changed)).then_some("`changed` is no time"))
    }
}

/// The body of `POST /v1/sync`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Request {
    /// The last reply's cursor; 0 at first.
    pub cursor: i64,
    /// The last reply's `globals_version`; 0 at first.
    pub globals_version: i64,
    /// The client's changes.
    pub changes: Vec<Change>,
}

/// Its answer, which acknowledges all the request's changes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reply {
    /// How far `changes` go.
    pub cursor: i64,
    /// The account's changes since the request's cursor.
    pub changes: Vec<Change>,
    /// There are more; ask again.
    pub has_more: bool,
    /// Changes whenever the global words do.
    pub globals_version: i64,
    /// All global words, the most verified first, unless the client has them already.
    pub globals: Option<Vec<Correction>>,
    /// The latest time that the hub believes. A change that is dated later loses to any that follows it.
    #[serde(default)]
    pub horizon: Option<i64>,
}
