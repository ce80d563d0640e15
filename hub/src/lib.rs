//! The server through which a team shares corrections. All its state is in its database, so any number of copies can
//! serve one PostgreSQL.

mod admin;
mod connections;
mod metrics;
mod queue;
mod routes;
mod store;
mod sync;

use std::num::NonZeroU32;

pub use admin::{AccountSummary, Candidate};
pub use store::Store;

/// A word becomes global once this many accounts have verified it.
pub const QUORUM: i64 = 5;

/// Why the hub cannot do something. Each message names the fix.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum HubError {
    /// The database cannot be reached, or refuses.
    #[error("the hub's database cannot be used ({0}); check --database")]
    Database(#[from] sqlx::Error),
    /// An administrator asked for something that cannot be.
    #[error("{0}")]
    Refused(String),
    /// The socket failed.
    #[error("the hub cannot listen ({0}); choose another address with --listen")]
    Socket(#[from] std::io::Error),
}

/// Serves until the process ends. Each account may make `rate` requests a second, and so may each address that has no
/// valid token.
pub async fn serve(store: Store, listener: tokio::net::TcpListener, rate: NonZeroU32) -> Result<(), HubError> {
    connections::serve(listener, routes::router(store, rate)).await;
    Ok(())
}
