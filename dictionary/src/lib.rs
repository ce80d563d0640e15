//! What a speaker has taught: which misheard words and phrases mean which others, and their sync with a hub.
//!
//! ```
//! use tapsight_dictionary::{Dictionary, Response, are_similar, lessons};
//!
//! let (heard, meant) = ("send track 4 to verse 7", "send track 4 to bus 7");
//! assert!(are_similar(heard, meant));
//! let mut dictionary = Dictionary::in_memory()?;
//! dictionary.learn(&lessons(heard, meant), Response::Accepted, false)?;
//! assert_eq!(dictionary.rewrites("mute verse 2")?[0].text, "mute bus 2");
//! # Ok::<(), tapsight_dictionary::DictionaryError>(())
//! ```

mod entry;
mod lookup;
mod similarity;
mod store;
mod sync;
mod transfer;
pub mod wire;

pub use entry::{Correction, Entry, Kind, MOST_CHARACTERS, Response, Statistics};
pub use lookup::Rewrite;
pub use similarity::{are_similar, lessons, sound_likeness};
pub use store::Dictionary;
pub use sync::{Account, Synced};
#[allow(deprecated)]
pub use transfer::MOST_IMPORT_BYTES;

/// Why the dictionary or the hub cannot be used. Each message names the fix.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DictionaryError {
    /// The file cannot be read or written.
    #[error("the dictionary cannot be used ({0}); check its folder and disk, or set TAPSIGHT_DATA")]
    Store(String),
    /// A file is no export.
    #[error("{0}; nothing was imported. Give a file that `tapsight dictionary export` wrote")]
    Import(String),
    /// The user has not turned sync on.
    #[error("sync is off; turn it on with `tapsight dictionary sync on --hub URL`")]
    SyncIsOff,
    /// The hub cannot be reached, or refuses.
    #[error("{0}")]
    Hub(String),
}

impl From<rusqlite::Error> for DictionaryError {
    fn from(error: rusqlite::Error) -> Self {
        Self::Store(error.to_string())
    }
}
