//! An account's corrections, and the words that enough accounts agree on.

use std::collections::BTreeMap;

use sqlx::{AnyConnection, query, query_as, query_scalar};
use tapsight_dictionary::wire::{Change, MOST_CHANGES, Reply, Request};
use tapsight_dictionary::{Correction, Kind};

use crate::admin::hashed;
use crate::{QUORUM, Store};

const MOST_GLOBALS: i64 = 10_000;
/// How far ahead of the hub's a client's clock may be and still be believed.
const MAX_CLOCK_LEAD_MILLIS: i64 = 5 * 60 * 1000;

fn now() -> i64 {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64
}

/// Whose token it is, and how things stood when it was checked.
#[derive(Clone, Copy)]
pub(crate) struct Caller {
    pub id: i64,
    pub may_sync: bool,
    sequence: i64,
    globals_version: i64,
}

/// How things stand after an account's changes.
#[derive(Clone, Copy)]
pub(crate) struct Kept {
    sequence: i64,
    moved_globals: bool,
}

/// Moves the count of accounts behind each word. They come sorted, so that two copies of the hub cannot deadlock.
async fn recount(db: &mut AnyConnection, steps: BTreeMap<(String, String), i64>) -> sqlx::Result<bool> {
    let mut has_crossed = false;
    for ((original, correction), step) in steps.into_iter().filter(|(_, step)| *step != 0) {
        let sql = "INSERT INTO words VALUES ($1, $2, $3, 0) ON CONFLICT (original, correction) DO UPDATE SET accounts = words.accounts + $3 RETURNING accounts";
        let count: i64 = query_scalar(sql).bind(&original).bind(&correction).bind(step).fetch_one(&mut *db).await?;
        has_crossed |= (count >= QUORUM) != (count - step >= QUORUM);
        if count == 0 {
            let sql = "DELETE FROM words WHERE original = $1 AND correction = $2 AND withdrawn = 0";
            query(sql).bind(&original).bind(&correction).execute(&mut *db).await?;
        }
    }
    if has_crossed {
        query("UPDATE hub SET globals_version = globals_version + 1").execute(db).await?;
    }
    Ok(has_crossed)
}

/// Takes the account's lock, and so puts its changes in one order. Gives the last of `count` new sequence numbers.
async fn reserve(db: &mut AnyConnection, account: i64, count: usize) -> sqlx::Result<i64> {
    query_scalar("UPDATE accounts SET sequence = sequence + $1 WHERE id = $2 RETURNING sequence")
        .bind(count as i64)
        .bind(account)
        .fetch_one(db)
        .await
}

/// Keeps those changes that are newer than what it has.
pub(crate) async fn keep(db: &mut AnyConnection, account: i64, changes: &[Change]) -> sqlx::Result<Kept> {
    let (mut steps, now) = (BTreeMap::new(), now());
    let horizon = now + MAX_CLOCK_LEAD_MILLIS;
    let last = reserve(db, account, changes.len()).await?;
    for (sequence, Change { correction: key, changed, deleted, .. }) in (last - changes.len() as i64 + 1..).zip(changes)
    {
        let sql = "SELECT changed, deleted FROM corrections WHERE account = $1 AND kind = $2 AND original = $3 AND correction = $4";
        let known: Option<(i64, i64)> = query_as(sql)
            .bind(account)
            .bind(key.kind.name())
            .bind(&key.original)
            .bind(&key.correction)
            .fetch_optional(&mut *db)
            .await?;
        // A time from the future counts as now when it arrives, and as none once it is stored.
        let believed = known.filter(|(changed, _)| *changed <= horizon);
        let on_arrival = believed.map_or(now, |(changed, _)| now.max(changed + 1));
        let new = (if *changed > horizon { on_arrival } else { *changed }, i64::from(*deleted));
        if believed.is_some_and(|known| known >= new) {
            continue;
        }
        let sql = "INSERT INTO corrections VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (account, kind, original, correction) DO UPDATE SET changed = $5, deleted = $6, sequence = $7";
        query(sql)
            .bind(account)
            .bind(key.kind.name())
            .bind(&key.original)
            .bind(&key.correction)
            .bind(new.0)
            .bind(new.1)
            .bind(sequence)
            .execute(&mut *db)
            .await?;
        if key.kind == Kind::Word {
            *steps.entry((key.original.clone(), key.correction.clone())).or_default() +=
                known.map_or(1, |(_, was_deleted)| was_deleted) - new.1;
        }
    }
    Ok(Kept { sequence: last, moved_globals: recount(db, steps).await? })
}

impl Store {
    pub(crate) async fn caller(&self, token: &str) -> sqlx::Result<Option<Caller>> {
        let sql = "SELECT accounts.id, may_sync, sequence, globals_version FROM accounts, hub WHERE token_hash = $1";
        let row: Option<(i64, i64, i64, i64)> = query_as(sql).bind(hashed(token)).fetch_optional(&self.readers).await?;
        Ok(row.map(|(id, may_sync, sequence, globals_version)| Caller {
            id,
            may_sync: may_sync != 0,
            sequence,
            globals_version,
        }))
    }

    async fn keep(&self, account: i64, changes: &[Change]) -> sqlx::Result<Kept> {
        if let Some(queue) = &self.queue {
            return queue.keep(account, changes.to_vec()).await;
        }
        let mut db = self.write().await?;
        let kept = keep(&mut db, account, changes).await?;
        db.commit().await.map(|()| kept)
    }

    pub(crate) async fn sync(&self, caller: Caller, request: &Request) -> sqlx::Result<Reply> {
        let Kept { sequence, moved_globals } = if request.changes.is_empty() {
            Kept { sequence: caller.sequence, moved_globals: false }
        } else {
            self.keep(caller.id, &request.changes).await?
        };
        let mut reply = Reply::default();
        reply.horizon = Some(now() + MAX_CLOCK_LEAD_MILLIS);
        // A cursor from the future is of a database that has since been restored from a backup.
        let cursor = if request.cursor > sequence && request.cursor != i64::MAX { 0 } else { request.cursor };
        (reply.cursor, reply.globals_version) = (sequence, caller.globals_version);
        if cursor < sequence {
            let sql = "SELECT kind, original, correction, changed, deleted, sequence FROM corrections WHERE account = $1 AND sequence > $2 AND sequence <= $3 ORDER BY sequence LIMIT $4";
            let rows: Vec<(String, String, String, i64, i64, i64)> = query_as(sql)
                .bind(caller.id)
                .bind(cursor)
                .bind(sequence)
                .bind(MOST_CHANGES as i64)
                .fetch_all(&self.readers)
                .await?;
            reply.has_more = rows.len() == MOST_CHANGES;
            reply.cursor = rows.last().filter(|_| reply.has_more).map_or(sequence, |row| row.5);
            let change =
                |(kind, original, correction, changed, deleted, _): &(String, String, String, i64, i64, i64)| {
                    Change::new(Correction::new(Kind::named(kind), original, correction), *changed, *deleted != 0)
                };
            reply.changes = rows.iter().map(change).collect();
        }
        // They may be newer than their version says, which costs the client one more copy and nothing else.
        if moved_globals || request.globals_version != caller.globals_version {
            let sql = "SELECT original, correction FROM words WHERE accounts >= $1 AND withdrawn = 0 ORDER BY accounts DESC, original, correction LIMIT $2";
            let words: Vec<(String, String)> =
                query_as(sql).bind(QUORUM).bind(MOST_GLOBALS).fetch_all(&self.readers).await?;
            reply.globals = Some(
                words.iter().map(|(original, correction)| Correction::new(Kind::Word, original, correction)).collect(),
            );
        }
        Ok(reply)
    }

    /// Erases all of an account's corrections, and their weight behind any word.
    pub(crate) async fn erase(&self, account: i64) -> sqlx::Result<()> {
        let mut db = self.write().await?;
        reserve(&mut db, account, 0).await?;
        let sql = "SELECT original, correction FROM corrections WHERE account = $1 AND kind = 'word' AND deleted = 0";
        let words: Vec<(String, String)> = query_as(sql).bind(account).fetch_all(&mut *db).await?;
        query("DELETE FROM corrections WHERE account = $1").bind(account).execute(&mut *db).await?;
        recount(&mut db, words.into_iter().map(|word| (word, -1)).collect()).await?;
        db.commit().await
    }
}
