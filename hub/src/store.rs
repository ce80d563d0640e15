//! The database. One dialect serves both SQLite and PostgreSQL.

use std::time::Duration;

use sqlx::any::AnyPoolOptions;
use sqlx::{Any, AnyPool, Executor, Transaction};

use crate::HubError;
use crate::queue::Queue;

const VERSION: i64 = 1;
/// `sequence` counts an account's changes, and is the cursor of its machines. `words` counts the accounts that hold each.
const SCHEMA: &str = "
    CREATE TABLE hub (id BIGINT PRIMARY KEY, version BIGINT NOT NULL, globals_version BIGINT NOT NULL);
    CREATE TABLE accounts (
        id BIGINT PRIMARY KEY, name TEXT NOT NULL UNIQUE, token_hash TEXT NOT NULL UNIQUE, may_sync BIGINT NOT NULL,
        sequence BIGINT NOT NULL);
    CREATE TABLE corrections (
        account BIGINT NOT NULL, kind TEXT NOT NULL, original TEXT NOT NULL, correction TEXT NOT NULL,
        changed BIGINT NOT NULL, deleted BIGINT NOT NULL, sequence BIGINT NOT NULL,
        PRIMARY KEY (account, kind, original, correction));
    CREATE INDEX corrections_in_order ON corrections (account, sequence);
    CREATE TABLE words (
        original TEXT NOT NULL, correction TEXT NOT NULL, accounts BIGINT NOT NULL, withdrawn BIGINT NOT NULL,
        PRIMARY KEY (original, correction));
    CREATE INDEX words_by_count ON words (accounts);
    INSERT INTO hub VALUES (1, 1, 1);";

/// A hub's database. Clones share its connections.
#[derive(Clone)]
pub struct Store {
    pub(crate) readers: AnyPool,
    /// SQLite takes one writer at a time, and queues them far better here than by its own retries.
    writers: AnyPool,
    is_sqlite: bool,
    /// PostgreSQL needs none: it joins commits by itself.
    pub(crate) queue: Option<Queue>,
}

impl Store {
    /// Opens a `postgres://` URL, or else the SQLite file at this path, and makes its tables if need be.
    pub async fn open(database: &str) -> Result<Self, HubError> {
        sqlx::any::install_default_drivers();
        let is_sqlite = !database.starts_with("postgres://") && !database.starts_with("postgresql://");
        if is_sqlite && database.contains("://") {
            return Err(HubError::Refused("--database takes a file's path or a postgres:// URL".into()));
        }
        let escaped = database.bytes().map(|byte| {
            if byte.is_ascii_alphanumeric() || byte == b'/' { char::from(byte).into() } else { format!("%{byte:02X}") }
        });
        let url =
            if is_sqlite { format!("sqlite:{}?mode=rwc", escaped.collect::<String>()) } else { database.to_owned() };
        let pool = |size| {
            AnyPoolOptions::new()
                .max_connections(size)
                .acquire_timeout(Duration::from_secs(10))
                .test_before_acquire(false)
                .connect(&url)
        };
        let writers = pool(if is_sqlite { 1 } else { 16 }).await?;
        let store =
            Self { readers: if is_sqlite { pool(4).await? } else { writers.clone() }, writers, is_sqlite, queue: None };
        if is_sqlite {
            // Another process may be making the same switch, and either mode is correct.
            store.writers.execute("PRAGMA journal_mode = WAL").await.ok();
        }
        let mut db = store.write().await?;
        if !is_sqlite {
            // Copies that start together would otherwise each try to make the tables.
            db.execute("DO $$ BEGIN PERFORM pg_advisory_xact_lock(7007); END $$").await?;
        }
        let has_tables = if is_sqlite {
            "SELECT count(*) FROM sqlite_master WHERE name = 'hub'"
        } else {
            "SELECT count(to_regclass('hub'))"
        };
        if sqlx::query_scalar::<_, i64>(has_tables).fetch_one(&mut *db).await? == 0 {
            db.execute(SCHEMA).await?;
        }
        match sqlx::query_scalar("SELECT version FROM hub").fetch_one(&mut *db).await? {
            VERSION => {
                db.commit().await?;
                Ok(Self { queue: is_sqlite.then(|| Queue::start(store.clone())), ..store })
            }
            newer => {
                Err(HubError::Refused(format!("the hub's database is in format {newer}, which needs a newer tapsight")))
            }
        }
    }

    pub(crate) async fn write(&self) -> sqlx::Result<Transaction<'static, Any>> {
        self.writers.begin_with(if self.is_sqlite { "BEGIN IMMEDIATE" } else { "BEGIN" }).await
    }
}
