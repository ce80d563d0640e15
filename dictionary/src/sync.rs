//! Sync with a hub. Nothing is sent until [`Dictionary::turn_sync_on`] has been called.

use std::time::Duration;

use rusqlite::OptionalExtension;

use crate::store::{KEY, correction, find, key, put};
use crate::wire::{Change, MOST_CHANGES, Reply, Request};
use crate::{Dictionary, DictionaryError, Entry, Response};

const PATIENCE: Duration = Duration::from_secs(20);
/// How often a hub that says "too many requests" is asked again.
const MOST_RETRIES: usize = 5;
const FORGET_HUB: &str =
    "DELETE FROM facts WHERE name IN ('hub', 'token', 'cursor', 'globals_version'); DELETE FROM globals";

/// An account on a hub.
#[derive(Clone, PartialEq)]
pub struct Account {
    hub: String,
    token: String,
}

/// What a sync did.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Synced {
    /// Changes that the hub acknowledged.
    pub sent: usize,
    /// Changes from the account's other machines.
    pub received: usize,
}

impl Account {
    /// Checks their form, and does not connect.
    pub fn new(hub: &str, token: &str) -> Result<Self, DictionaryError> {
        let url = url::Url::parse(hub.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or_else(|| {
            DictionaryError::Hub(format!("{hub:?} is no address; give one like https://hub.example.com"))
        })?;
        match token.trim() {
            token if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) => {
                Err(DictionaryError::Hub("that is no token; ask the hub's administrator for one".into()))
            }
            token => Ok(Self { hub: url.as_str().trim_end_matches('/').to_owned(), token: token.to_owned() }),
        }
    }

    /// The hub's address.
    pub fn hub(&self) -> &str {
        &self.hub
    }

    /// Posts a body, or without one deletes.
    fn call(&self, route: &str, body: Option<&Request>) -> Result<String, DictionaryError> {
        let fault = |what: String| DictionaryError::Hub(format!("the hub at {} {what}", self.hub));
        let config =
            ureq::Agent::config_builder().tls_config(tapsight_models::system_tls()).timeout_global(Some(PATIENCE));
        let agent = config.http_status_as_error(false).max_redirects(0).build().new_agent();
        let (url, bearer, mut retries) = (format!("{}{route}", self.hub), format!("Bearer {}", self.token), 0);
        loop {
            let reply = match body {
                Some(body) => agent
                    .post(&url)
                    .header("Authorization", &bearer)
                    .content_type("application/json")
                    .send(serde_json::json!(body).to_string()),
                None => agent.delete(&url).header("Authorization", &bearer).call(),
            };
            let read = reply.and_then(|mut reply| Ok((reply.status().as_u16(), reply.body_mut().read_to_string()?)));
            match read.map_err(|error| fault(format!("cannot be reached ({error}); changes wait here until it can")))? {
                (200..300, text) => return Ok(text),
                (429, _) if retries < MOST_RETRIES => std::thread::sleep(Duration::from_secs(1)),
                (status, text) => {
                    let said = serde_json::from_str::<serde_json::Value>(&text)
                        .ok()
                        .and_then(|json| Some(json["error"].as_str()?.to_owned()));
                    let said: String = said
                        .unwrap_or_else(|| "check its address".into())
                        .chars()
                        .filter(|c| !c.is_control())
                        .take(300)
                        .collect();
                    return Err(fault(format!("refuses ({status}): {said}")));
                }
            }
            retries += 1;
        }
    }

    /// Asks the hub whether this account may sync, and tells it nothing.
    pub fn check(&self) -> Result<(), DictionaryError> {
        self.call("/v1/sync", Some(&Request { cursor: i64::MAX, ..Request::default() })).map(drop)
    }

    /// Has the hub erase all that it holds of this account's.
    pub fn erase(&self) -> Result<(), DictionaryError> {
        self.call("/v1/corrections", None).map(drop)
    }
}

impl Dictionary {
    /// The account that it syncs with, if sync is on.
    pub fn account(&self) -> Result<Option<Account>, DictionaryError> {
        Ok(self.fact("hub")?.zip(self.fact("token")?).map(|(hub, token)| Account { hub, token }))
    }

    /// Call this only once the user has consented. All that is fit to share goes with the next sync.
    pub fn turn_sync_on(&mut self, account: &Account) -> Result<(), DictionaryError> {
        let db = self.write()?;
        let known: Option<String> =
            db.query_row("SELECT value FROM facts WHERE name = 'last_hub'", [], |row| row.get(0)).optional()?;
        db.execute_batch(FORGET_HUB)?;
        // What was deleted before this hub ever had it is none of its business.
        db.execute("DELETE FROM shared WHERE deleted AND ?", [known.as_ref() != Some(&account.hub)])?;
        db.execute("UPDATE shared SET pending = 1 WHERE NOT deleted", [])?;
        db.execute(
            "REPLACE INTO facts VALUES ('hub', ?1), ('last_hub', ?1), ('token', ?2)",
            (&account.hub, &account.token),
        )?;
        Ok(db.commit()?)
    }

    /// Forgets the account and the global words. The speaker's own entries stay.
    pub fn turn_sync_off(&mut self) -> Result<(), DictionaryError> {
        let db = self.write()?;
        db.execute_batch(FORGET_HUB)?;
        Ok(db.commit()?)
    }

    /// Has the hub erase all that it holds of the account's, and turns sync off so that nothing goes back to it.
    pub fn erase_from_hub(&mut self) -> Result<(), DictionaryError> {
        self.account()?.ok_or(DictionaryError::SyncIsOff)?.erase()?;
        self.connection.execute("DELETE FROM facts WHERE name = 'last_hub'", [])?;
        self.turn_sync_off()
    }

    /// How many changes the hub has yet to acknowledge.
    pub fn waiting(&self) -> Result<i64, DictionaryError> {
        Ok(self.connection.query_row("SELECT count(*) FROM shared WHERE pending", [], |row| row.get(0))?)
    }

    /// Sends what is waiting, and takes in what is new. If it fails or is killed, the next call goes on from there.
    pub fn sync(&mut self) -> Result<Synced, DictionaryError> {
        let mut synced = Synced::default();
        loop {
            let account = self.account()?.ok_or(DictionaryError::SyncIsOff)?;
            let change = |row: &rusqlite::Row| Ok(Change::new(correction(row)?, row.get(3)?, row.get(4)?));
            let changes = self
                .connection
                .prepare("SELECT * FROM shared WHERE pending LIMIT ?")?
                .query_map([MOST_CHANGES as i64], change)?
                .collect::<Result<_, _>>()?;
            let request = Request {
                cursor: self.fact("cursor")?.unwrap_or(0),
                globals_version: self.fact("globals_version")?.unwrap_or(0),
                changes,
            };
            let reply: Reply = serde_json::from_str(&account.call("/v1/sync", Some(&request))?).map_err(|_| {
                DictionaryError::Hub(format!("{} does not answer as a hub does; check its address", account.hub))
            })?;
            synced.received += self.take_in(&request, &reply)?;
            synced.sent += request.changes.len();
            if request.changes.len() < MOST_CHANGES && !(reply.has_more && reply.cursor > request.cursor) {
                return Ok(synced);
            }
        }
    }

    fn take_in(&mut self, request: &Request, reply: &Reply) -> Result<usize, DictionaryError> {
        let (db, mut count) = (self.write()?, 0);
        for sent in &request.changes {
            // One that has changed again meanwhile is still waiting.
            let (kind, original, correction) = key(&sent.correction);
            db.execute(
                &format!("UPDATE shared SET pending = 0 WHERE {KEY} AND changed = ?4"),
                (kind, original, correction, sent.changed),
            )?;
        }
        for change in reply.changes.iter().filter(|change| change.fault().is_none()) {
            let (kind, original, correction) = key(&change.correction);
            let newer = "INSERT INTO shared VALUES (?1, ?2, ?3, ?4, ?5, 0) ON CONFLICT DO UPDATE SET changed = ?4, deleted = ?5, pending = 0 WHERE (?4, ?5) > (changed, deleted) OR (changed > ?6 AND NOT pending)";
            let horizon = reply.horizon.unwrap_or(i64::MAX);
            if db.execute(newer, (kind, original, correction, change.changed, change.deleted, horizon))? == 0 {
                continue;
            } else if change.deleted {
                db.execute(
                    &format!("DELETE FROM entries WHERE {KEY} AND response = 'accepted' AND verified"),
                    (kind, original, correction),
                )?;
            } else {
                let own = find(&db, &change.correction)?
                    .unwrap_or_else(|| Entry::new(&change.correction, Response::Accepted, true));
                put(&db, &Entry { response: Response::Accepted, verified: true, ..own })?;
            }
            // A change of our own comes back if the hub has dated it anew.
            let is_own = |sent: &Change| sent.correction == change.correction && sent.deleted == change.deleted;
            count += usize::from(!request.changes.iter().any(is_own));
        }
        if let Some(globals) = &reply.globals {
            db.execute("DELETE FROM globals", [])?;
            for word in globals.iter().filter(|word| word.kind == crate::Kind::Word && word.fault().is_none()) {
                db.execute("INSERT OR IGNORE INTO globals VALUES (?, ?)", (&word.original, &word.correction))?;
            }
        }
        db.execute(
            "REPLACE INTO facts VALUES ('cursor', ?), ('globals_version', ?)",
            (reply.cursor, reply.globals_version),
        )?;
        db.commit()?;
        Ok(count)
    }
}
