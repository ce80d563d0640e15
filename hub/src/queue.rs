//! SQLite takes one writer at a time and waits for the disk at each commit, so changes that wait together share one.

use std::sync::Arc;

use tapsight_dictionary::wire::Change;
use tokio::sync::{mpsc, oneshot};

use crate::Store;
use crate::sync::{Kept, keep};

const MOST_IN_A_COMMIT: usize = 64;

struct Job {
    account: i64,
    changes: Vec<Change>,
    answer: oneshot::Sender<Result<Kept, Arc<sqlx::Error>>>,
}

#[derive(Clone)]
pub(crate) struct Queue(mpsc::Sender<Job>);

async fn commit(store: &Store, jobs: &[Job]) -> sqlx::Result<Vec<Kept>> {
    let (mut db, mut kept) = (store.write().await?, Vec::new());
    for job in jobs {
        kept.push(keep(&mut db, job.account, &job.changes).await?);
    }
    db.commit().await.map(|()| kept)
}

impl Queue {
    /// Its task ends when the last clone is dropped.
    pub(crate) fn start(store: Store) -> Self {
        let (sender, mut receiver) = mpsc::channel(MOST_IN_A_COMMIT);
        tokio::spawn(async move {
            let mut jobs = Vec::new();
            while receiver.recv_many(&mut jobs, MOST_IN_A_COMMIT).await > 0 {
                let outcome = commit(&store, &jobs).await.map_err(Arc::new);
                for (at, job) in jobs.drain(..).enumerate() {
                    // A client that has gone will send its changes again.
                    job.answer.send(outcome.as_ref().map(|kept| kept[at]).map_err(Arc::clone)).ok();
                }
            }
        });
        Self(sender)
    }

    /// Answers only once the changes are on the disk.
    pub(crate) async fn keep(&self, account: i64, changes: Vec<Change>) -> sqlx::Result<Kept> {
        let (answer, answered) = oneshot::channel();
        self.0.send(Job { account, changes, answer }).await.map_err(|_| sqlx::Error::WorkerCrashed)?;
        let outcome = answered.await.map_err(|_| sqlx::Error::WorkerCrashed)?;
        outcome.map_err(|error| sqlx::Error::Io(std::io::Error::other(error)))
    }
}
