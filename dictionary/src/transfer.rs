//! Export and import, as JSON.

use serde::{Deserialize, Serialize};

use crate::store::{find, put, queue};
use crate::{Correction, Dictionary, DictionaryError, Entry, Response};

const VERSION: u32 = 1;
/// No import is held to this size.
#[deprecated(note = "an import may be of any size")]
pub const MOST_IMPORT_BYTES: usize = 64 << 20;

#[derive(Serialize, Deserialize)]
struct Export {
    version: u32,
    entries: Vec<Entry>,
}

impl Dictionary {
    /// Every entry, as a document that [`Dictionary::import`] reads.
    pub fn export(&self) -> Result<String, DictionaryError> {
        serde_json::to_string_pretty(&Export { version: VERSION, entries: self.entries()? })
            .map_err(|error| DictionaryError::Store(error.to_string()))
    }

    /// Adds all of an export or none of it, and gives how many entries were new. An answer given here stands.
    pub fn import(&mut self, text: &str) -> Result<usize, DictionaryError> {
        self.import_from(text.as_bytes())
    }

    /// As [`Dictionary::import`], from UTF-8 of any length. What is no export is refused at its first wrong byte.
    pub fn import_from(&mut self, json: impl std::io::Read) -> Result<usize, DictionaryError> {
        let export: Export = serde_json::from_reader(std::io::BufReader::new(json))
            .map_err(|error| DictionaryError::Import(error.to_string()))?;
        if export.version != VERSION {
            return Err(DictionaryError::Import(format!(
                "its format is version {}, which needs a newer tapsight",
                export.version
            )));
        }
        let (db, mut count) = (self.write()?, 0);
        for (number, mut entry) in (1..).zip(export.entries) {
            entry.correction =
                Correction::new(entry.correction.kind, &entry.correction.original, &entry.correction.correction);
            if let Some(fault) = entry.correction.fault() {
                return Err(DictionaryError::Import(format!("in entry {number}, {fault}")));
            }
            if find(&db, &entry.correction)?
                .is_none_or(|own| own.response == Response::Ignored && entry.response != own.response)
            {
                put(&db, &Entry { confidence: entry.confidence.clamp(0.0, 1.0), ..entry.clone() })?;
                queue(&db, &entry.correction)?;
                count += 1;
            }
        }
        db.commit()?;
        Ok(count)
    }
}
