//! A map's SQLite file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};
use serde_json::{from_str, to_string};
use twox_hash::XxHash3_64;

use super::{Known, Move, Page, PageId};
use crate::Secrets;
use crate::layout::Layout;

const VERSION: i64 = 1;
const SCHEMA: &str = "
    CREATE TABLE screens (id INTEGER PRIMARY KEY AUTOINCREMENT, layout TEXT NOT NULL, controls TEXT NOT NULL);
    CREATE TABLE steps (screen INTEGER NOT NULL, move TEXT NOT NULL, leads_to INTEGER NOT NULL, PRIMARY KEY (screen, move));
    CREATE TABLE goals (hash INTEGER PRIMARY KEY, screen INTEGER NOT NULL, move TEXT NOT NULL);
    CREATE TABLE identity AS SELECT hex(randomblob(8)) AS value;
    PRAGMA user_version = 1;";

/// An app map cannot be read or written.
#[derive(Clone, Debug, thiserror::Error)]
#[error("the app map {} cannot be used: {cause}; move it away to start a new one, or set TAPSIGHT_DATA", .path.display())]
pub struct MapError {
    path: PathBuf,
    cause: String,
}

type Fault = Box<dyn std::error::Error>;

pub(super) struct Store {
    connection: Connection,
    path: PathBuf,
    /// Masked in all that is written.
    pub secrets: Secrets,
}

fn prepare(mut connection: Connection) -> Result<Connection, Fault> {
    connection.busy_timeout(Duration::from_secs(10))?;
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    match transaction.query_row("PRAGMA user_version", [], |row| row.get(0))? {
        0 => transaction.execute_batch(SCHEMA)?,
        VERSION => {}
        newer => return Err(format!("its format is version {newer}, which needs a newer tapsight").into()),
    }
    transaction.commit()?;
    // Another process may be making the same switch, and either mode is correct.
    connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL").ok();
    Ok(connection)
}

/// A goal's own words may be private, so only their hash is kept.
fn hashed(wish: &str) -> i64 {
    XxHash3_64::oneshot(wish.as_bytes()) as i64
}

impl Store {
    pub(super) fn open(path: &Path) -> Result<Self, MapError> {
        Self::at(path, || {
            std::fs::create_dir_all(path.with_file_name(""))?;
            prepare(Connection::open(path)?)
        })
    }

    pub(super) fn in_memory() -> Result<Self, MapError> {
        Self::at(Path::new("in memory"), || prepare(Connection::open_in_memory()?))
    }

    fn at(path: &Path, connect: impl FnOnce() -> Result<Connection, Fault>) -> Result<Self, MapError> {
        let connection = connect().map_err(|cause| MapError { path: path.into(), cause: cause.to_string() })?;
        Ok(Self { connection, path: path.into(), secrets: Secrets::default() })
    }

    fn with<T>(&self, work: impl FnOnce(&Connection) -> Result<T, Fault>) -> Result<T, MapError> {
        work(&self.connection).map_err(|cause| MapError { path: self.path.clone(), cause: cause.to_string() })
    }

    pub(super) fn identity(&self) -> Result<String, MapError> {
        self.with(|db| Ok(db.query_row("SELECT value FROM identity", [], |row| row.get(0))?))
    }

    pub(super) fn pages(&self) -> Result<BTreeMap<PageId, Page>, MapError> {
        self.with(|db| {
            let (mut pages, mut screens) = (BTreeMap::new(), db.prepare("SELECT id, layout, controls FROM screens")?);
            let mut rows = screens.query([])?;
            while let Some(row) = rows.next()? {
                let (layout, controls) = (from_str(row.get_ref(1)?.as_str()?)?, from_str(row.get_ref(2)?.as_str()?)?);
                pages.insert(row.get(0)?, Page { layout, controls, exits: Vec::new() });
            }
            let mut steps = db.prepare("SELECT screen, move, leads_to FROM steps ORDER BY rowid")?;
            let mut rows = steps.query([])?;
            while let Some(row) = rows.next()? {
                let exit = (from_str(row.get_ref(1)?.as_str()?)?, row.get(2)?);
                if pages.contains_key(&exit.1) {
                    pages.entry(row.get(0)?).and_modify(|page: &mut Page| page.exits.push(exit));
                }
            }
            Ok(pages)
        })
    }

    pub(super) fn add_page(&self) -> Result<PageId, MapError> {
        self.with(|db| {
            Ok(db
                .prepare_cached("INSERT INTO screens (layout, controls) VALUES (?, '[]')")?
                .insert([to_string(&Layout::default())?])?)
        })
    }

    pub(super) fn update_page(&self, id: PageId, page: &Page) -> Result<(), MapError> {
        self.with(|db| {
            let masked = |known: &Known| Known {
                key: self.secrets.masked(known.key.clone()),
                control: known.control.masked(&self.secrets),
                revealed_by: known.revealed_by.as_ref().map(|made| made.masked(&self.secrets)),
            };
            let controls: Vec<_> = page.controls.iter().map(masked).collect();
            let values =
                params![to_string(&page.layout.masked(&self.secrets, &page.controls))?, to_string(&controls)?, id];
            Ok(db.execute("UPDATE screens SET layout = ?, controls = ? WHERE id = ?", values).map(drop)?)
        })
    }

    pub(super) fn set_exit(&self, from: PageId, made: &Move, to: Option<PageId>) -> Result<(), MapError> {
        let made = &made.masked(&self.secrets);
        self.with(|db| {
            match to {
                Some(to) => db.execute("REPLACE INTO steps VALUES (?, ?, ?)", params![from, to_string(made)?, to])?,
                None => {
                    db.execute("DELETE FROM steps WHERE screen = ? AND move = ?", params![from, to_string(made)?])?
                }
            };
            Ok(())
        })
    }

    pub(super) fn achievement(&self, wish: &str) -> Result<Option<(PageId, Move)>, MapError> {
        self.with(|db| {
            let row = db.query_row("SELECT screen, move FROM goals WHERE hash = ?", [hashed(wish)], |row| {
                <(PageId, String)>::try_from(row)
            });
            Ok(row.optional()?.map(|(page, made)| from_str(&made).map(|made| (page, made))).transpose()?)
        })
    }

    pub(super) fn achieve(&self, wish: &str, page: PageId, made: &Move) -> Result<(), MapError> {
        self.with(|db| {
            Ok(db
                .execute(
                    "REPLACE INTO goals VALUES (?, ?, ?)",
                    params![hashed(wish), page, to_string(&made.masked(&self.secrets))?],
                )
                .map(drop)?)
        })
    }
}
