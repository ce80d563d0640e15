//! The dictionary's SQLite file. Each change is on disk before its call returns, and processes may share the file.

use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use rusqlite::{Connection, OptionalExtension, Row, Transaction, TransactionBehavior, params};

use crate::{Correction, DictionaryError, Entry, Kind, Response, Statistics, sound_likeness};

const VERSION: i64 = 1;
/// `shared` has the latest change to each correction that is or was fit to share, and whether the hub lacks it.
const SCHEMA: &str = "
    CREATE TABLE entries (
        kind TEXT NOT NULL, original TEXT NOT NULL, correction TEXT NOT NULL, response TEXT NOT NULL,
        confidence REAL NOT NULL, created INTEGER NOT NULL, uses INTEGER NOT NULL, last_used INTEGER,
        verified INTEGER NOT NULL, PRIMARY KEY (kind, original, correction)) WITHOUT ROWID;
    CREATE TABLE shared (
        kind TEXT NOT NULL, original TEXT NOT NULL, correction TEXT NOT NULL, changed INTEGER NOT NULL,
        deleted INTEGER NOT NULL, pending INTEGER NOT NULL, PRIMARY KEY (kind, original, correction)) WITHOUT ROWID;
    CREATE INDEX outbox ON shared (pending) WHERE pending;
    CREATE TABLE globals (original TEXT PRIMARY KEY, correction TEXT NOT NULL) WITHOUT ROWID;
    CREATE TABLE prompts (response TEXT NOT NULL, millis INTEGER NOT NULL);
    CREATE TABLE facts (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;
    PRAGMA user_version = 1;";
pub(crate) const KEY: &str = "kind = ?1 AND original = ?2 AND correction = ?3";

/// One speaker's corrections.
pub struct Dictionary {
    pub(crate) connection: Connection,
}

pub(crate) fn now() -> i64 {
    UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64
}

pub(crate) fn key(correction: &Correction) -> (&str, &str, &str) {
    (correction.kind.name(), &correction.original, &correction.correction)
}

/// From a row that begins with the key.
pub(crate) fn correction(row: &Row) -> rusqlite::Result<Correction> {
    Ok(Correction { kind: Kind::named(&row.get::<_, String>(0)?), original: row.get(1)?, correction: row.get(2)? })
}

fn entry(row: &Row) -> rusqlite::Result<Entry> {
    let (response, confidence, created) = (Response::named(&row.get::<_, String>(3)?), row.get(4)?, row.get(5)?);
    Ok(Entry {
        correction: correction(row)?,
        response,
        confidence,
        created,
        uses: row.get(6)?,
        last_used: row.get(7)?,
        verified: row.get(8)?,
    })
}

pub(crate) fn find(db: &Connection, correction: &Correction) -> rusqlite::Result<Option<Entry>> {
    db.prepare_cached(&format!("SELECT * FROM entries WHERE {KEY}"))?.query_row(key(correction), entry).optional()
}

pub(crate) fn put(db: &Connection, entry: &Entry) -> rusqlite::Result<()> {
    let (kind, original, correction) = key(&entry.correction);
    let values = params![
        kind,
        original,
        correction,
        entry.response.name(),
        entry.confidence,
        entry.created,
        entry.uses,
        entry.last_used,
        entry.verified
    ];
    db.prepare_cached("REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?.execute(values).map(drop)
}

/// Queues a change for the hub if the correction has become fit to share, or has ceased to be.
pub(crate) fn queue(db: &Connection, correction: &Correction) -> rusqlite::Result<()> {
    let is_fit = find(db, correction)?.is_some_and(|entry| entry.verified && entry.response == Response::Accepted);
    let (kind, original, correction) = key(correction);
    // A clock that has gone back must not make a change look older than the one that it follows.
    let sql = match is_fit {
        true => "INSERT INTO shared VALUES (?1, ?2, ?3, ?4, 0, 1) ON CONFLICT DO UPDATE SET changed = max(?4, changed + 1), deleted = 0, pending = 1 WHERE deleted".into(),
        false => format!("UPDATE shared SET changed = max(?4, changed + 1), deleted = 1, pending = 1 WHERE {KEY} AND NOT deleted"),
    };
    db.prepare_cached(&sql)?.execute((kind, original, correction, now())).map(drop)
}

impl Entry {
    pub(crate) fn new(correction: &Correction, response: Response, verified: bool) -> Self {
        let confidence =
            ((0.5 + sound_likeness(&correction.original, &correction.correction) * 0.4) * 100.0).round() / 100.0;
        Self {
            correction: correction.clone(),
            response,
            confidence,
            created: now(),
            uses: 0,
            last_used: None,
            verified,
        }
    }
}

impl Dictionary {
    /// The dictionary in this file, which is made if need be.
    pub fn open(path: &Path) -> Result<Self, DictionaryError> {
        let mut file = std::fs::OpenOptions::new();
        // It may come to hold a hub's token.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut file, 0o600);
        // Closing any handle on a file drops the locks that SQLite holds on it, so one that exists is not opened.
        let made = std::fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| file.write(true).create_new(true).open(path));
        let opened = match made.map(drop) {
            Err(error) if !path.is_file() => Err(DictionaryError::Store(error.to_string())),
            _ => Self::over(Connection::open(path)?),
        };
        opened.map_err(|error| match error {
            DictionaryError::Store(cause) => DictionaryError::Store(format!("{}: {cause}", path.display())),
            other => other,
        })
    }

    /// An empty dictionary that is kept nowhere.
    pub fn in_memory() -> Result<Self, DictionaryError> {
        Self::over(Connection::open_in_memory()?)
    }

    fn over(connection: Connection) -> Result<Self, DictionaryError> {
        connection.busy_timeout(Duration::from_secs(30))?;
        let mut dictionary = Self { connection };
        let transaction = dictionary.write()?;
        match transaction.query_row("PRAGMA user_version", [], |row| row.get(0))? {
            0 => transaction.execute_batch(SCHEMA)?,
            VERSION => {}
            newer => {
                return Err(DictionaryError::Store(format!(
                    "its format is version {newer}, which needs a newer tapsight"
                )));
            }
        }
        transaction.commit()?;
        // Another process may be making the same switch, and either mode is correct.
        dictionary.connection.execute_batch("PRAGMA journal_mode = WAL").ok();
        Ok(dictionary)
    }

    pub(crate) fn write(&mut self) -> rusqlite::Result<Transaction<'_>> {
        self.connection.transaction_with_behavior(TransactionBehavior::Immediate)
    }

    /// Records the answer to these lessons. Running out never undoes an earlier answer, nor does a later try unverify one.
    pub fn learn(&mut self, lessons: &[Correction], response: Response, verified: bool) -> Result<(), DictionaryError> {
        let db = self.write()?;
        for lesson in lessons.iter().filter(|lesson| lesson.fault().is_none()) {
            let mut entry = find(&db, lesson)?.unwrap_or_else(|| Entry::new(lesson, response, verified));
            if response != Response::Ignored {
                entry.verified = verified || (entry.verified && entry.response == response);
                entry.response = response;
            }
            put(&db, &entry)?;
            queue(&db, lesson)?;
        }
        Ok(db.commit()?)
    }

    /// Whether these lessons are worth a prompt: none was rejected, and they are not all known and as well verified.
    pub fn should_offer(&self, lessons: &[Correction], could_verify: bool) -> Result<bool, DictionaryError> {
        let known = lessons.iter().map(|lesson| find(&self.connection, lesson)).collect::<Result<Vec<_>, _>>()?;
        let is = |entry: &Option<Entry>, response| entry.as_ref().is_some_and(|entry| entry.response == response);
        let is_settled = |entry: &Option<Entry>| {
            is(entry, Response::Accepted) && entry.as_ref().is_some_and(|entry| entry.verified || !could_verify)
        };
        Ok(!known.iter().any(|entry| is(entry, Response::Rejected)) && !known.iter().all(is_settled))
    }

    /// Counts a prompt, and how long it stood.
    pub fn count_prompt(&self, response: Response, stood: Duration) -> Result<(), DictionaryError> {
        Ok(self
            .connection
            .execute("INSERT INTO prompts VALUES (?, ?)", (response.name(), stood.as_millis() as i64))
            .map(drop)?)
    }

    /// Counts a command that succeeded through these corrections.
    pub fn count_rescue(&mut self, used: &[Correction]) -> Result<(), DictionaryError> {
        let db = self.write()?;
        for (kind, original, correction) in used.iter().map(key) {
            let sql = format!(
                "UPDATE entries SET uses = uses + 1, last_used = ?4, confidence = round(confidence + (1 - confidence) / 4, 2) WHERE {KEY}"
            );
            db.execute(&sql, (kind, original, correction, now()))?;
        }
        db.execute("INSERT INTO facts VALUES ('rescued', 1) ON CONFLICT DO UPDATE SET value = value + 1", [])?;
        Ok(db.commit()?)
    }

    /// Every entry, the newest first.
    pub fn entries(&self) -> Result<Vec<Entry>, DictionaryError> {
        self.newest(usize::MAX)
    }

    /// The newest entries, up to this many.
    pub fn newest(&self, count: usize) -> Result<Vec<Entry>, DictionaryError> {
        let mut all = self
            .connection
            .prepare("SELECT * FROM entries ORDER BY created DESC, kind, original, correction LIMIT ?")?;
        Ok(all.query_map([i64::try_from(count).unwrap_or(-1)], entry)?.collect::<Result<_, _>>()?)
    }

    /// Removes the entries for an original, or only the one with this correction. Gives how many there were.
    pub fn remove(&mut self, original: &str, only: Option<&str>) -> Result<usize, DictionaryError> {
        let (db, plain) = (self.write()?, Correction::new(Kind::Phrase, original, only.unwrap_or_default()));
        let sql =
            "DELETE FROM entries WHERE original = ?1 AND ?2 IN ('', correction) RETURNING kind, original, correction";
        let removed: Vec<_> =
            db.prepare(sql)?.query_map((&plain.original, &plain.correction), correction)?.collect::<Result<_, _>>()?;
        removed.iter().try_for_each(|each| queue(&db, each))?;
        db.commit()?;
        Ok(removed.len())
    }

    pub(crate) fn fact<T: rusqlite::types::FromSql>(&self, name: &str) -> rusqlite::Result<Option<T>> {
        self.connection.query_row("SELECT value FROM facts WHERE name = ?", [name], |row| row.get(0)).optional()
    }

    /// How learning has gone.
    pub fn statistics(&self) -> Result<Statistics, DictionaryError> {
        let count = |response: Response| {
            self.connection.query_row("SELECT count(*) FROM prompts WHERE response = ?", [response.name()], |row| {
                row.get::<_, i64>(0)
            })
        };
        let (accepted, rejected, ignored) =
            (count(Response::Accepted)?, count(Response::Rejected)?, count(Response::Ignored)?);
        let median = "SELECT millis FROM prompts WHERE response != 'ignored' ORDER BY millis LIMIT 1 OFFSET ?";
        let median_response_ms =
            self.connection.query_row(median, [(accepted + rejected) / 2], |row| row.get(0)).optional()?;
        let rescued = self.fact("rescued")?.unwrap_or(0);
        Ok(Statistics {
            prompts: accepted + rejected + ignored,
            accepted,
            rejected,
            ignored,
            median_response_ms,
            rescued,
        })
    }
}
