//! The installed apps, each served from its own loopback origin.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// The package of our own demo app.
pub const DEMO_APP: &str = "dev.tapsight.demo";
/// The package under which Actual Budget's web build is installed.
pub const BUDGET_APP: &str = "org.actualbudget.app";
/// The package under which MiniWoB++'s tasks are installed. [`Simulator::start_task`](crate::Simulator::start_task) opens one.
pub const TASKS_APP: &str = "org.farama.miniwob";
/// The package under which `--web-app` installs a user's own web build.
pub const WEB_APP: &str = "dev.tapsight.web";
pub(crate) const LAUNCHER: &str = "com.android.launcher3";
pub(crate) const SYSTEM_UI: &str = "com.android.systemui";

const FOLDERS: [(&str, &str); 5] = [
    (LAUNCHER, "apps/launcher"),
    (SYSTEM_UI, "apps/system"),
    (DEMO_APP, "apps/demo"),
    (BUDGET_APP, "node_modules/@actual-app/web/build"),
    (TASKS_APP, "downloads/miniwob/html"),
];
const ICONS: &str = "node_modules/@material-design-icons/svg/filled";

pub(crate) struct App {
    pub package: &'static str,
    pub origin: String,
}

fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

/// The names of MiniWoB++'s tasks.
pub fn task_names() -> Result<Vec<String>> {
    let files = std::fs::read_dir(folder("downloads/miniwob/html/miniwob"))?.flatten();
    let mut names: Vec<_> =
        files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".html")?.to_owned())).collect();
    names.sort();
    Ok(names)
}

pub(crate) fn serve() -> Result<Vec<App>> {
    let serve_one = |(package, name): (&'static str, &str)| {
        let root = folder(name);
        ensure!(root.is_dir() && folder(ICONS).is_dir(), "the phone's apps are not installed; run `make setup`");
        serve_folder(package, root)
    };
    FOLDERS.into_iter().map(serve_one).collect()
}

pub(crate) fn web_app(place: &str) -> Result<App> {
    if !place.contains("://") {
        ensure!(
            Path::new(place).join("index.html").is_file(),
            "{place} has no index.html; name the folder of a web build"
        );
        return serve_folder(WEB_APP, place.into());
    }
    let address = url::Url::parse(place).with_context(|| format!("{place} is no address"))?;
    let is_local = address.scheme() == "http" && matches!(address.host_str(), Some("localhost" | "127.0.0.1"));
    ensure!(is_local, "the phone reaches only this machine; give an address such as http://localhost:3000");
    let sockets = address.socket_addrs(|| None)?;
    TcpStream::connect(&sockets[..]).with_context(|| format!("nothing answers at {place}; start its server first"))?;
    Ok(App { package: WEB_APP, origin: address.into() })
}

fn serve_folder(package: &'static str, root: PathBuf) -> Result<App> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let origin = format!("http://{}", listener.local_addr()?);
    // A pooled server stalls when Chromium opens spare connections and sends nothing on them.
    std::thread::spawn(move || {
        for link in listener.incoming().flatten() {
            let root = root.clone();
            std::thread::spawn(move || respond(&root, &link));
        }
    });
    Ok(App { package, origin })
}

fn respond(root: &Path, mut link: &TcpStream) -> std::io::Result<()> {
    let request: Vec<String> =
        BufReader::new(link).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let target = request.first().and_then(|line| line.split([' ', '?']).nth(1)).unwrap_or_default();
    let path = percent_encoding::percent_decode_str(target).decode_utf8_lossy();
    let path = path.trim_start_matches('/');
    let file = path
        .strip_prefix("system-icons/")
        .map_or_else(|| root.join(path), |icon| folder(ICONS).join(icon.trim_start_matches('/')));
    let file = if file.is_dir() { file.join("index.html") } else { file };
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
    // These let a page use SharedArrayBuffer.
    let isolation = "Cross-Origin-Opener-Policy: same-origin\r\nCross-Origin-Embedder-Policy: require-corp";
    // An app that has no front page opens on a blank one.
    let body = std::fs::read(file).unwrap_or_else(|_| b"<title>App</title>".into());
    let head = format!(
        "HTTP/1.1 200 OK\r\nContent-Type: {kind}\r\nContent-Length: {}\r\nConnection: close\r\n{isolation}\r\n\r\n",
        body.len()
    );
    link.write_all(&[head.as_bytes(), &body].concat())
}
