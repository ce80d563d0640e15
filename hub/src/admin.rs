//! What an administrator does. It needs the database itself; no route offers it.

use serde::Serialize;
use sha2::{Digest, Sha256};
use sqlx::{query, query_as};
use tapsight_dictionary::{Correction, Kind};

use crate::{HubError, QUORUM, Store};

/// An account, without its corrections.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AccountSummary {
    /// Its name.
    pub name: String,
    /// Whether it may sync.
    pub may_sync: bool,
    /// How many corrections it holds.
    pub corrections: i64,
}

/// A word's correction that some account has verified.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Candidate {
    /// What was heard.
    pub original: String,
    /// What was meant.
    pub correction: String,
    /// How many accounts hold it.
    pub accounts: i64,
    /// Everyone who syncs gets it.
    pub is_global: bool,
    /// An administrator has barred it.
    pub is_withdrawn: bool,
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A token is 256 random bits, so a slow hash would add nothing.
pub(crate) fn hashed(token: &str) -> String {
    hex(&Sha256::digest(token))
}

fn new_token() -> Result<String, HubError> {
    let mut secret = [0; 32];
    getrandom::fill(&mut secret)
        .map_err(|error| HubError::Refused(format!("this system gives no random numbers: {error}")))?;
    Ok(hex(&secret))
}

fn known(rows: u64, name: &str) -> Result<(), HubError> {
    if rows == 0 {
        Err(HubError::Refused(format!("there is no account {name:?}; `tapsight hub accounts` lists them")))
    } else {
        Ok(())
    }
}

impl Store {
    /// Makes an account, and gives its token, which cannot be had again.
    pub async fn add_account(&self, name: &str, may_sync: bool) -> Result<String, HubError> {
        if !(1..=100).contains(&name.trim().chars().count()) || name.contains(char::is_control) {
            return Err(HubError::Refused("an account's name has from 1 to 100 printable characters".into()));
        }
        let (token, mut db) = (new_token()?, self.write().await?);
        // This lock keeps two administrators from taking one id.
        query("UPDATE hub SET version = version").execute(&mut *db).await?;
        let sql = "INSERT INTO accounts VALUES ((SELECT coalesce(max(id), 0) + 1 FROM accounts), $1, $2, $3, 0) ON CONFLICT (name) DO NOTHING";
        match query(sql)
            .bind(name.trim().to_lowercase())
            .bind(hashed(&token))
            .bind(i64::from(may_sync))
            .execute(&mut *db)
            .await?
            .rows_affected()
        {
            0 => Err(HubError::Refused(format!(
                "the account {name:?} exists; `tapsight hub renew` gives it a new token"
            ))),
            _ => Ok(db.commit().await.map(|()| token)?),
        }
    }

    /// Gives an account a new token. The old one stops working.
    pub async fn renew_token(&self, name: &str) -> Result<String, HubError> {
        let token = new_token()?;
        let done = query("UPDATE accounts SET token_hash = $1 WHERE name = $2")
            .bind(hashed(&token))
            .bind(name.to_lowercase())
            .execute(&self.readers)
            .await?;
        known(done.rows_affected(), name).map(|()| token)
    }

    /// Grants or withdraws an account's sync.
    pub async fn allow_sync(&self, name: &str, may_sync: bool) -> Result<(), HubError> {
        let done = query("UPDATE accounts SET may_sync = $1 WHERE name = $2")
            .bind(i64::from(may_sync))
            .bind(name.to_lowercase())
            .execute(&self.readers)
            .await?;
        known(done.rows_affected(), name)
    }

    /// Every account, by name.
    pub async fn accounts(&self) -> Result<Vec<AccountSummary>, HubError> {
        let sql = "SELECT name, may_sync, (SELECT count(*) FROM corrections WHERE account = accounts.id AND deleted = 0) FROM accounts ORDER BY name";
        let rows: Vec<(String, i64, i64)> = query_as(sql).fetch_all(&self.readers).await?;
        Ok(rows
            .into_iter()
            .map(|(name, may_sync, corrections)| AccountSummary { name, may_sync: may_sync != 0, corrections })
            .collect())
    }

    /// The words that at least this many accounts hold, the most held first.
    pub async fn candidates(&self, least: i64) -> Result<Vec<Candidate>, HubError> {
        let sql = "SELECT original, correction, accounts, withdrawn FROM words WHERE accounts >= $1 ORDER BY accounts DESC, original, correction";
        let rows: Vec<(String, String, i64, i64)> = query_as(sql).bind(least).fetch_all(&self.readers).await?;
        let candidate = |(original, correction, accounts, withdrawn)| Candidate {
            original,
            correction,
            accounts,
            is_global: accounts >= QUORUM && withdrawn == 0,
            is_withdrawn: withdrawn != 0,
        };
        Ok(rows.into_iter().map(candidate).collect())
    }

    /// Bars a word from being global however many accounts hold it, or lifts that bar.
    pub async fn withdraw(&self, original: &str, correction: &str, is_withdrawn: bool) -> Result<(), HubError> {
        let (word, mut db) = (Correction::new(Kind::Word, original, correction), self.write().await?);
        let sql = "UPDATE words SET withdrawn = $1 WHERE original = $2 AND correction = $3";
        if query(sql)
            .bind(i64::from(is_withdrawn))
            .bind(&word.original)
            .bind(&word.correction)
            .execute(&mut *db)
            .await?
            .rows_affected()
            == 0
        {
            return Err(HubError::Refused(format!(
                "no account holds {original:?} as {correction:?}; `tapsight hub candidates` lists the words"
            )));
        }
        query("UPDATE hub SET globals_version = globals_version + 1").execute(&mut *db).await?;
        Ok(db.commit().await?)
    }
}
