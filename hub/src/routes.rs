//! The HTTP routes, which `openapi.json` describes.

use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::{ConnectInfo, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::routing::{delete, get, post};
use axum::{Json, Router};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use serde_json::json;
use tapsight_dictionary::wire::{self, MOST_CHANGES};

use crate::Store;
use crate::metrics::Metrics;
use crate::sync::Caller;

/// Room for the most changes, each with the longest texts.
const MOST_BODY_BYTES: usize = 512 << 10;
const BODY_TIME: Duration = Duration::from_secs(20);
const MOST_STRANGERS: usize = 10_000;

struct Hub {
    store: Store,
    accounts: DefaultKeyedRateLimiter<i64>,
    strangers: DefaultKeyedRateLimiter<IpAddr>,
    metrics: Metrics,
}

struct Refusal(StatusCode, String);

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let retry = (self.0 == StatusCode::TOO_MANY_REQUESTS).then_some([(header::RETRY_AFTER, "1")]);
        (self.0, retry, Json(json!({"error": self.1}))).into_response()
    }
}

impl From<sqlx::Error> for Refusal {
    fn from(error: sqlx::Error) -> Self {
        log::warn!("the database: {error}");
        Self(StatusCode::SERVICE_UNAVAILABLE, "its database is unavailable; try again later".into())
    }
}

impl Hub {
    async fn admit(&self, headers: &HeaderMap, address: SocketAddr) -> Result<Caller, Refusal> {
        let token = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let token =
            token.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map_or("", |(_, token)| token.trim());
        if self.strangers.len() > MOST_STRANGERS {
            self.strangers.retain_recent();
        }
        match self.store.caller(token).await? {
            Some(caller) if self.accounts.check_key(&caller.id).is_ok() => Ok(caller),
            None if self.strangers.check_key(&address.ip()).is_ok() => {
                Err(Refusal(StatusCode::UNAUTHORIZED, "the token is unknown; ask its administrator for one".into()))
            }
            _ => Err(Refusal(StatusCode::TOO_MANY_REQUESTS, "too many requests; wait a second".into())),
        }
    }
}

async fn sync(
    State(hub): State<Arc<Hub>>,
    ConnectInfo(address): ConnectInfo<SocketAddr>,
    request: Request,
) -> Result<Json<wire::Reply>, Refusal> {
    let (head, body) = request.into_parts();
    let caller = hub.admit(&head.headers, address).await?;
    if !caller.may_sync {
        return Err(Refusal(
            StatusCode::FORBIDDEN,
            "this account may not sync; ask its administrator. Learning goes on locally".into(),
        ));
    }
    let body = tokio::time::timeout(BODY_TIME, axum::body::to_bytes(body, MOST_BODY_BYTES)).await;
    let body = body.map_err(|_| Refusal(StatusCode::REQUEST_TIMEOUT, "the body did not arrive in 20 s".into()))?;
    let body = body
        .map_err(|_| Refusal(StatusCode::PAYLOAD_TOO_LARGE, "a body has at most 512 KiB; send fewer changes".into()))?;
    let request: wire::Request = serde_json::from_slice(&body)
        .map_err(|error| Refusal(StatusCode::BAD_REQUEST, format!("{error}; see /openapi.json")))?;
    if request.changes.len() > MOST_CHANGES {
        return Err(Refusal(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("a request has at most {MOST_CHANGES} changes; send fewer"),
        ));
    } else if let Some(fault) = request.changes.iter().find_map(wire::Change::fault) {
        return Err(Refusal(StatusCode::BAD_REQUEST, fault.into()));
    }
    Ok(Json(hub.store.sync(caller, &request).await?))
}

/// An account that may no longer sync may still erase.
async fn erase(
    State(hub): State<Arc<Hub>>,
    ConnectInfo(address): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
) -> Result<StatusCode, Refusal> {
    hub.store.erase(hub.admit(&headers, address).await?.id).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn health(State(hub): State<Arc<Hub>>) -> Result<Json<serde_json::Value>, Refusal> {
    sqlx::query("SELECT version FROM hub").fetch_one(&hub.store.readers).await?;
    Ok(Json(json!({"status": "ok"})))
}

async fn measure(State(hub): State<Arc<Hub>>, request: Request, next: Next) -> Response {
    let start = Instant::now();
    let response = next.run(request).await;
    hub.metrics.count(response.status().as_u16(), start.elapsed());
    response
}

pub(crate) fn router(store: Store, rate: NonZeroU32) -> Router {
    let quota = Quota::per_second(rate);
    let hub = Arc::new(Hub {
        store,
        accounts: RateLimiter::keyed(quota),
        strangers: RateLimiter::keyed(quota),
        metrics: Metrics::default(),
    });
    let metrics = |State(hub): State<Arc<Hub>>| async move {
        ([(header::CONTENT_TYPE, crate::metrics::CONTENT_TYPE)], hub.metrics.to_string())
    };
    Router::new()
        .route("/v1/sync", post(sync))
        .route("/v1/corrections", delete(erase))
        .layer(axum::middleware::from_fn_with_state(hub.clone(), measure))
        .route("/health", get(health))
        .route("/metrics", get(metrics))
        .route(
            "/openapi.json",
            get(|| async { ([(header::CONTENT_TYPE, "application/json")], include_str!("../openapi.json")) }),
        )
        .with_state(hub)
}
