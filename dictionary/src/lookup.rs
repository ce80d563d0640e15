//! Applying what was learned.

use rusqlite::OptionalExtension;

use crate::store::{correction, find};
use crate::{Correction, Dictionary, DictionaryError, Kind, Response};

/// Another way to take what was heard.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rewrite {
    /// The command as corrected.
    pub text: String,
    /// The corrections that made it.
    pub used: Vec<Correction>,
}

impl Dictionary {
    fn accepted(&self, kind: Kind, original: &str) -> rusqlite::Result<Vec<Correction>> {
        let sql = "SELECT * FROM entries WHERE kind = ? AND original = ? AND response = 'accepted' ORDER BY confidence DESC, created DESC LIMIT 4";
        self.connection.prepare_cached(sql)?.query_map((kind.name(), original), correction)?.collect()
    }

    /// The speaker's own corrections of a word, or else the hub's unless they have rejected it.
    fn for_word(&self, word: &str) -> rusqlite::Result<Vec<Correction>> {
        let own = self.accepted(Kind::Word, word)?;
        let mut global =
            self.connection.prepare_cached("SELECT 'word', original, correction FROM globals WHERE original = ?")?;
        match global.query_row([word], correction).optional()?.filter(|_| own.is_empty()) {
            Some(global)
                if find(&self.connection, &global)?.is_none_or(|entry| entry.response != Response::Rejected) =>
            {
                Ok(vec![global])
            }
            _ => Ok(own),
        }
    }

    /// What `heard` may mean, the likeliest first: as a whole phrase, with all its words corrected, then with one each.
    pub fn rewrites(&self, heard: &str) -> Result<Vec<Rewrite>, DictionaryError> {
        let whole = |phrase: Correction| Rewrite { text: phrase.correction.clone(), used: vec![phrase] };
        let mut rewrites: Vec<_> = self.accepted(Kind::Phrase, heard)?.into_iter().map(whole).collect();
        let choices = heard.split(' ').map(|word| self.for_word(word)).collect::<Result<Vec<_>, _>>()?;
        let likeliest = choices.iter().filter_map(|choices| choices.first()).cloned().collect();
        for used in [likeliest].into_iter().chain(choices.into_iter().flatten().map(|one| vec![one])) {
            let corrected = heard
                .split(' ')
                .map(|word| used.iter().find(|each| each.original == word).map_or(word, |each| &each.correction));
            let text = corrected.collect::<Vec<_>>().join(" ");
            if text != heard && rewrites.iter().all(|known| known.text != text) {
                rewrites.push(Rewrite { text, used });
            }
        }
        Ok(rewrites)
    }
}
