//! Accepts connections, and keeps those that say nothing from crowding out those that do.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::ConnectInfo;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Notify, Semaphore};

/// Leaves room for the database within the usual limit of 1,024 open files.
const MAX_CONNECTIONS: usize = 512;
/// How long a request's headers may take, from the connection's start or its last answer.
const HEADER_TIME: Duration = Duration::from_secs(10);
const BEFORE_RETRY: Duration = Duration::from_millis(20);

/// The connections with no request under way: since when, and how to close each.
#[derive(Clone, Default)]
struct Idle(Arc<Mutex<ById>>);
type ById = HashMap<u64, (Instant, Arc<Notify>)>;

impl Idle {
    fn lock(&self) -> MutexGuard<'_, ById> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn close_oldest(&self) {
        let mut idle = self.lock();
        let oldest = idle.iter().min_by_key(|(_, (since, _))| *since).map(|(id, _)| *id);
        if let Some((_, closing)) = oldest.and_then(|id| idle.remove(&id)) {
            closing.notify_one();
        }
    }
}

async fn converse(stream: TcpStream, address: SocketAddr, router: Router, id: u64, idle: Idle) {
    let (closing, router) = (Arc::new(Notify::new()), TowerToHyperService::new(router));
    let rest = || _ = idle.lock().insert(id, (Instant::now(), closing.clone()));
    let service = service_fn(|mut request| {
        idle.lock().remove(&id);
        request.extensions_mut().insert(ConnectInfo(address));
        let (answer, rest) = (router.call(request), &rest);
        async move { answer.await.inspect(|_| rest()) }
    });
    rest();
    stream.set_nodelay(true).ok();
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEADER_TIME);
    tokio::select! {
        _ = http.serve_connection(TokioIo::new(stream), service) => {}
        () = closing.notified() => {}
    }
    idle.lock().remove(&id);
}

pub(crate) async fn serve(listener: TcpListener, router: Router) {
    let (places, idle) = (Arc::new(Semaphore::new(MAX_CONNECTIONS)), Idle::default());
    for id in 0.. {
        let Ok((stream, address)) = listener.accept().await else {
            // The system may allow fewer open files than there are places.
            idle.close_oldest();
            tokio::time::sleep(BEFORE_RETRY).await;
            continue;
        };
        let place = loop {
            if places.available_permits() == 0 {
                idle.close_oldest();
            }
            if let Ok(place) = tokio::time::timeout(BEFORE_RETRY, places.clone().acquire_owned()).await {
                break place;
            }
        };
        let conversation = converse(stream, address, router.clone(), id, idle.clone());
        tokio::spawn(async move {
            conversation.await;
            drop(place);
        });
    }
}
