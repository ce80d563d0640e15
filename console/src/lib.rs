//! The voice console: one page and one WebSocket on loopback, in front of a [`Session`].

mod broadcast;
mod guard;
mod socket;
mod token;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use tapsight_dictionary::Dictionary;
use tapsight_voice::{Event, Session};

use broadcast::Broadcast;
pub use token::TokenError;

const SCRIPTS: [(&str, &str); 8] = [
    ("bubbles", include_str!("../page/bubbles.js")),
    ("console", include_str!("../page/console.js")),
    ("hearing", include_str!("../page/hearing.js")),
    ("link", include_str!("../page/link.js")),
    ("microphone", include_str!("../page/microphone.js")),
    ("mirror", include_str!("../page/mirror.js")),
    ("recorder", include_str!("../page/recorder.js")),
    ("speaking", include_str!("../page/speaking.js")),
];

/// The console cannot listen.
#[derive(Debug, thiserror::Error)]
#[error("the console cannot listen on port {0} ({1}); choose another with --port")]
pub struct ConsoleError(u16, String);

/// A console that has its port and token, and is not yet serving.
pub struct Console {
    listener: TcpListener,
    port: u16,
    token: String,
}

struct Shared {
    port: u16,
    token: String,
    session: Session,
    /// Where the page's microphone goes.
    sound: Sender<Vec<f32>>,
    dictionary: Mutex<Dictionary>,
    broadcast: Broadcast,
}

impl Console {
    /// Takes this port on loopback, or with 0 any free one.
    pub fn bind(port: u16) -> Result<Self, ConsoleError> {
        let fault = |cause: &dyn std::fmt::Display| ConsoleError(port, cause.to_string());
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| fault(&error))?;
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|error| fault(&error))?;
        let port = listener.local_addr().map_err(|error| fault(&error))?.port();
        Ok(Self { listener, port, token: format!("{:032x}", u128::from_le_bytes(secret)) })
    }

    /// The page's address, with its token.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.token)
    }

    /// Serves until the session's events end. What the page's microphone hears goes to `sound`.
    pub fn serve(
        self,
        session: Session,
        events: Receiver<Event>,
        sound: Sender<Vec<f32>>,
        dictionary: Dictionary,
    ) -> Result<(), ConsoleError> {
        let Self { listener, port, token } = self;
        let shared = Arc::new(Shared {
            port,
            token,
            session,
            sound,
            dictionary: Mutex::new(dictionary),
            broadcast: Broadcast::default(),
        });
        // Every request needs the token, and so does each script's import of another.
        let file = |kind: &'static str, text: &str| {
            let text =
                text.replace("TOKEN", &shared.token).replace(".js\";", &format!(".js?token={}\";", shared.token));
            get(move || async move { ([(CONTENT_TYPE, kind)], text) })
        };
        let routes = SCRIPTS
            .iter()
            .fold(Router::new(), |routes, (name, text)| {
                routes.route(&format!("/{name}.js"), file("text/javascript", text))
            })
            .route("/", file("text/html; charset=utf-8", include_str!("../page/index.html")))
            .route("/style.css", file("text/css", include_str!("../page/style.css")))
            .route("/socket", get(socket::upgrade))
            .layer(axum::middleware::from_fn_with_state(shared.clone(), guard::check))
            .with_state(shared.clone());
        let serve = || {
            let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
            listener.set_nonblocking(true)?;
            let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
            runtime.spawn(axum::serve(listener, routes).into_future());
            events.iter().for_each(|event| shared.publish(&event));
            runtime.shutdown_background();
            Ok(())
        };
        serve().map_err(|error: std::io::Error| ConsoleError(port, error.to_string()))
    }
}
