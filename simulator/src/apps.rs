//! The installed apps, each served from its own loopback origin.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use tiny_http::{Header, Request, Response, Server};

/// The package of our own demo app.
pub const DEMO_APP: &str = "dev.tapsight.demo";
/// The package under which Actual Budget's web build is installed.
pub const BUDGET_APP: &str = "org.actualbudget.app";
pub(crate) const LAUNCHER: &str = "com.android.launcher3";
pub(crate) const SYSTEM_UI: &str = "com.android.systemui";

const FOLDERS: [(&str, &str); 4] = [
    (LAUNCHER, "apps/launcher"),
    (SYSTEM_UI, "apps/system"),
    (DEMO_APP, "apps/demo"),
    (BUDGET_APP, "node_modules/@actual-app/web/build"),
];
const ICONS: &str = "node_modules/@material-design-icons/svg/filled";

pub(crate) struct App {
    pub package: &'static str,
    pub origin: String,
}

fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

pub(crate) fn serve() -> Result<Vec<App>> {
    let serve_one = |(package, name): (&'static str, &str)| {
        let root = folder(name);
        ensure!(root.is_dir() && folder(ICONS).is_dir(), "the phone's apps are not installed; run `make setup`");
        let server = Server::http("127.0.0.1:0").map_err(|error| anyhow!(error))?;
        let origin = format!("http://{}", server.server_addr());
        std::thread::spawn(move || server.incoming_requests().for_each(|request| _ = respond(&root, request)));
        Ok(App { package, origin })
    };
    FOLDERS.into_iter().map(serve_one).collect()
}

fn respond(root: &Path, request: Request) -> std::io::Result<()> {
    let path = request.url().split('?').next().unwrap_or_default().trim_start_matches('/').replace("%20", " ");
    let file = path
        .strip_prefix("system-icons/")
        .map_or_else(|| root.join(&path), |icon| folder(ICONS).join(icon.trim_start_matches('/')));
    // A single-page app answers every other address with its one page.
    let file =
        Some(file).filter(|file| file.is_file() && !path.contains("..")).unwrap_or_else(|| root.join("index.html"));
    let kind = match file.extension().and_then(|extension| extension.to_str()).unwrap_or_default() {
        "html" => "text/html; charset=utf-8",
        "js" | "mjs" => "text/javascript",
        "css" => "text/css",
        "svg" => "image/svg+xml",
        "wasm" => "application/wasm",
        _ => "application/octet-stream",
    };
    // The last two let a page use SharedArrayBuffer.
    let headers = [
        ("Content-Type", kind),
        ("Cross-Origin-Opener-Policy", "same-origin"),
        ("Cross-Origin-Embedder-Policy", "require-corp"),
    ];
    let headers = headers.into_iter().filter_map(|(name, value)| Header::from_bytes(name, value).ok());
    request.respond(headers.fold(Response::from_file(std::fs::File::open(file)?), Response::with_header))
}
