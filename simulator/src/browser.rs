//! Headless Chromium over its DevTools socket, with no route but loopback.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::net::TcpStream;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};

use crate::run::Owned;

const PATIENCE: Duration = Duration::from_secs(60);
const FLAGS: &str = "--headless --disable-features=OverscrollHistoryNavigation --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --disable-extensions --disable-lcd-text --hide-scrollbars --mute-audio \
    --disable-dev-shm-usage --no-proxy-server --remote-debugging-port=0 --font-render-hinting=none \
    --disable-renderer-backgrounding --disable-backgrounding-occluded-windows --disable-background-timer-throttling";
/// Chromium takes DejaVu for any font that it lacks, unless fontconfig says otherwise.
const FONTS: &str = "<fontconfig><include>/etc/fonts/fonts.conf</include><match target='pattern'>\
    <edit name='family' mode='append_first' binding='weak'><string>Roboto</string></edit></match></fontconfig>";

/// A window of its own, so that it is never throttled as a background tab.
#[derive(Clone, Debug)]
pub(crate) struct Page {
    target: String,
    session: String,
}

pub(crate) struct Browser {
    socket: WebSocket<TcpStream>,
    calls: u64,
    /// The page whose painting is watched, and a hash of its latest small picture.
    watched: (String, u64),
    /// The screen that each page has been given, by its session.
    metrics: HashMap<String, Value>,
}

impl Browser {
    pub(crate) fn launch(profile: &Path, more_flags: &[String]) -> Result<(Self, Owned)> {
        std::fs::create_dir_all(profile)?;
        std::fs::write(profile.join("fonts.conf"), FONTS)?;
        // The whole browser spends five seconds of a core on starting a user interface that nobody sees.
        let names = std::env::var("CHROMIUM")
            .into_iter()
            .chain(["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"].map(String::from));
        let program = names
            .filter_map(|name| which::which(name).ok())
            .next()
            .context("Chromium is missing; run `make setup`, or set CHROMIUM")?;
        let is_root = profile.metadata()?.uid() == 0;
        let mut command = Command::new(program);
        command.args(FLAGS.split_whitespace()).args(more_flags).args(is_root.then_some("--no-sandbox"));
        command
            .arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost")
            .arg(format!("--user-data-dir={}", profile.display()));
        command
            .env("FONTCONFIG_FILE", profile.join("fonts.conf"))
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let (mut process, deadline) = (Owned(command.arg("about:blank").spawn()?), Instant::now() + PATIENCE);
        loop {
            if let Some((port, path)) =
                std::fs::read_to_string(profile.join("DevToolsActivePort")).unwrap_or_default().split_once('\n')
            {
                let stream = TcpStream::connect(format!("127.0.0.1:{port}"))?;
                stream.set_nodelay(true)?;
                return Ok((
                    Self {
                        socket: tungstenite::client(format!("ws://127.0.0.1:{port}{path}"), stream)?.0,
                        calls: 0,
                        watched: Default::default(),
                        metrics: HashMap::new(),
                    },
                    process,
                ));
            }
            ensure!(Instant::now() < deadline && process.0.try_wait()?.is_none(), "Chromium did not start");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    pub(crate) fn call(&mut self, page: Option<&Page>, method: &str, params: Value) -> Result<Value> {
        self.call_within(PATIENCE, page, method, params).with_context(|| method.to_owned())
    }

    /// Chromium never answers a call that a page was given while it changed documents, so this asks until it does.
    fn insist(&mut self, page: &Page, method: &str, params: Value, suffices: impl Fn(&Value) -> bool) -> Result<Value> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            match self.call_within(Duration::from_secs(4), Some(page), method, params.clone()) {
                Ok(reply) if suffices(&reply) => return Ok(reply),
                outcome => ensure!(Instant::now() < deadline, "{method} kept giving {outcome:?}"),
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    fn call_within(&mut self, patience: Duration, page: Option<&Page>, method: &str, params: Value) -> Result<Value> {
        self.socket.get_ref().set_read_timeout(Some(patience))?;
        self.calls += 1;
        let mut request = json!({"id": self.calls, "method": method, "params": params});
        if let Some(page) = page {
            request["sessionId"] = json!(page.session);
        }
        self.socket.send(Message::text(request.to_string()))?;
        loop {
            let mut reply: Value = serde_json::from_slice(&self.socket.read()?.into_data())?;
            match (reply["id"] == self.calls, reply.get("error")) {
                (true, Some(error)) => bail!("{error}"),
                (true, None) => return Ok(reply["result"].take()),
                (false, _) if reply["method"] == "Page.screencastFrame" => self.note_paint(reply)?,
                (false, _) => {}
            }
        }
    }

    fn note_paint(&mut self, event: Value) -> Result<()> {
        // A screenshot paints the page at another scale.
        let width = self.metrics.get(&self.watched.0).and_then(|metrics| metrics["width"].as_f64());
        if event["sessionId"] == self.watched.0 && event["params"]["metadata"]["deviceWidth"].as_f64() == width {
            self.watched.1 = BuildHasherDefault::<DefaultHasher>::new().hash_one(event["params"]["data"].as_str());
        }
        let params = json!({"sessionId": event["params"]["sessionId"]});
        let thanks =
            json!({"id": 0, "method": "Page.screencastFrameAck", "params": params, "sessionId": event["sessionId"]});
        Ok(self.socket.send(Message::text(thanks.to_string()))?)
    }

    /// A number that stands for the page's picture, as heard of during other calls. It costs far less than a screenshot.
    pub(crate) fn likeness(&mut self, page: &Page) -> Result<u64> {
        if self.watched.0 != page.session {
            self.watched = (page.session.clone(), fastrand::u64(..));
            self.call(Some(page), "Page.startScreencast", json!({"quality": 70}))?;
        }
        Ok(self.watched.1)
    }

    pub(crate) fn new_page(&mut self) -> Result<Page> {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let target = text(
            &self.call(None, "Target.createTarget", json!({"url": "about:blank", "newWindow": true}))?["targetId"],
        );
        let session =
            text(&self.call(None, "Target.attachToTarget", json!({"targetId": target, "flatten": true}))?["sessionId"]);
        Ok(Page { target, session })
    }

    /// Goes to the address, and waits until its page has loaded.
    pub(crate) fn navigate(&mut self, page: &Page, url: &str) -> Result<()> {
        self.call(Some(page), "Page.navigate", json!({"url": url}))?;
        self.observe(page, "location.protocol !== 'about:' && document.readyState === 'complete' || undefined")
            .map(drop)
    }

    /// The value of a script that can safely run again, once it has one.
    pub(crate) fn observe(&mut self, page: &Page, script: &str) -> Result<Value> {
        let has_value = |reply: &Value| !reply["result"]["value"].is_null();
        Ok(self.insist(page, "Runtime.evaluate", json!({"expression": script, "returnByValue": true}), has_value)?["result"]["value"].take())
    }

    pub(crate) fn close_page(&mut self, page: &Page) -> Result<()> {
        self.metrics.remove(&page.session);
        self.call(None, "Target.closeTarget", json!({"targetId": page.target})).map(drop)
    }

    pub(crate) fn evaluate(&mut self, page: &Page, script: &str) -> Result<Value> {
        let mut reply = self.call(
            Some(page),
            "Runtime.evaluate",
            json!({"expression": script, "returnByValue": true, "awaitPromise": true}),
        )?;
        ensure!(
            reply["exceptionDetails"].is_null(),
            "the script threw: {}",
            reply["exceptionDetails"]["exception"]["description"]
        );
        Ok(reply["result"]["value"].take())
    }

    /// Gives the page a screen of these metrics.
    pub(crate) fn emulate(&mut self, page: &Page, metrics: Value) -> Result<()> {
        self.metrics.insert(page.session.clone(), metrics.clone());
        self.insist(page, "Emulation.setDeviceMetricsOverride", metrics, |_| true).map(drop)
    }

    pub(crate) fn screenshot(&mut self, page: &Page) -> Result<Vec<u8>> {
        let first = self.calls + 1;
        let reply = self.insist(page, "Page.captureScreenshot", json!({"optimizeForSpeed": true}), |_| true)?;
        // A screenshot scales the page and puts it back. One taken during another puts back the scaled state, and then
        // every touch lands elsewhere.
        if let Some(metrics) = self.metrics.get(&page.session).filter(|_| self.calls > first).cloned() {
            self.emulate(page, metrics)?;
        }
        Ok(STANDARD.decode(reply["data"].as_str().unwrap_or_default())?)
    }

    pub(crate) fn close(&mut self) -> Result<()> {
        self.call(None, "Browser.close", json!({})).map(drop)
    }
}
