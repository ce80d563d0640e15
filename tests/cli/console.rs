//! The console's page in Chromium, through to the app's true state.

use std::io::{Read, Write};

use serde_json::json;
use tapsight_simulator::DEMO_APP;

use crate::page::{Page, moments};
use crate::support::{Phone, Served, Workspace, all_text_in, speech, text, write_wav};

fn serve(phone: &Phone) -> Served {
    Served::start(phone.command().args(["console", "--port", "0", "--prompt-time", "120"]))
}

/// Where on the page the mirror shows the element with this label.
fn mirrored(page: &mut Page, phone: &Phone, label: &str) -> [f64; 2] {
    let screen = phone.run(&["see", "--json"]).screen();
    let point = screen
        .elements
        .iter()
        .rfind(|each| each.label == label || each.caption.as_deref() == Some(label))
        .unwrap_or_else(|| panic!("no {label} in {:?}", screen.texts))
        .point;
    let (across, down) = (f64::from(point.x) / f64::from(screen.width), f64::from(point.y) / f64::from(screen.height));
    let script = format!(
        "(box => [box.x + box.width * {across}, box.y + box.height * {down}])(picture.getBoundingClientRect())"
    );
    serde_json::from_value(page.js(&script)).unwrap()
}

#[test]
fn live_speech_runs_a_whole_session_without_keyboard_or_mouse() {
    let phone = Phone::at("home");
    let console = serve(&phone);
    let said = [
        "Turtle mode.",
        "Tap settings.",
        "Send it.",
        "Rabbit mode.",
        "Turn on dark theme, and then go back.",
        "Stop listening.",
        "Tap orders.",
        "Start listening.",
        "Tap settings.",
        "Tap sign out.",
        "Confirm.",
    ];
    let wav = write_wav("session.wav", &[vec![0.0; 48_000], speech(&said, 1.8)].concat(), 16_000, 1);
    let mut page = Page::with_microphone(&console.url, &wav);
    page.until("level.value > 0.5").shows("#bubbles > .done:first-child", "Sign out");
    assert_eq!(phone.js("[state.settings['Dark theme'], state.user]"), json!([true, null]));
    let bubbles = page
        .js("[...document.querySelectorAll('.heard')].map(each => each.innerText.toLowerCase().replace(/[.,]/g, ''))");
    assert_eq!(bubbles, json!(["tap sign out", "tap settings", "go back", "turn on dark theme", "tap settings"]));
    page.shows("#hearing", "silent");
}

#[test]
fn a_recording_of_clicks_outlasts_a_reload_holds_no_password_and_passes() {
    let (phone, workspace) = (Phone::at("signin"), Workspace::new());
    let console =
        Served::start(phone.command().args(["console", "--port", "0", "--scenario-dir", text(workspace.0.path())]));
    let mut page = Page::open(&console.url);
    let steps = |page: &mut Page, count: usize| _ = page.until(&format!("steps.children.length == {count}"));
    let click = |page: &mut Page, label: &str, count: usize| {
        let place = mirrored(page, &phone, label);
        steps(page.click_at(place, json!({})), count);
    };
    page.shows("#commands", "tap sign in").click("#record");
    let button = mirrored(&mut page, &phone, "Sign in");
    page.mouse("mouseMoved", button, json!({"button": "none"})).shows("#pointed", "Sign in · button\n\"Sign in\"");
    click(&mut page, "Email", 2);
    steps(page.fill("#typed", "ada@example.com"), 3);
    click(&mut page, "Password", 4);
    steps(page.fill("#typed", "open sesame"), 5);
    click(&mut page, "Sign in", 6);
    page.reload();
    steps(page.shows("#commands", "tap orders").click("[data-order=assert_screen]"), 7);
    click(&mut page, "Orders", 8);
    let [from, to] = ["Order 8", "Order 2"].map(|label| mirrored(&mut page, &phone, label));
    let at = moments();
    page.mouse("mousePressed", from, at(0.0)).mouse("mouseMoved", to, at(0.1));
    steps(page.mouse("mouseReleased", to, at(1.5)), 9);
    phone.until("document.querySelector('main').scrollTop > 100");
    page.click("[value=assert]");
    click(&mut page, "Order 12", 10);
    let place = mirrored(&mut page, &phone, "Order 12");
    page.mouse("mouseMoved", place, json!({"button": "none"})).is_accessible("recorder");
    page.click("#record").click("[data-order=save]").shows("#bubbles", "saved as").reload();
    page.shows("#variables", "-e PASSWORD=");
    assert!(
        ![all_text_in(workspace.0.path()), page.js("document.body.textContent").to_string()]
            .concat()
            .contains("\"open sesame")
    );
    assert!(!workspace.read("scenario-1/flow.yaml").contains("sesame"));

    drop(console);
    phone.0.reset(DEMO_APP).unwrap();
    workspace.test(&phone, &["scenario-1/flow.yaml", "-e", "PASSWORD=open sesame"]).succeeds();
    assert_eq!(phone.js("state.page"), "orders");
}

#[test]
fn the_page_finds_a_restarted_console_unless_its_token_is_new() {
    let phone = Phone::at("home");
    let mut console = serve(&phone);
    let (url, mut page) = (console.url.clone(), Page::open(&console.url));
    let port = url.split([':', '/']).nth(4).unwrap();
    page.shows("#commands", "tap lists").fill("#text", "tap zebra").shows("#bubbles", "No match");
    console.kill();
    page.shows("#notice", "Trying again");
    console = Served::start(phone.command().args(["console", "--port", port]));
    page.shows("#notice", "Connected").fill("#text", "tap lists").shows("#bubbles > .done", "tap lists");
    assert_eq!((page.js("bubbles.children.length"), phone.js("state.page")), (json!(1), json!("lists")));
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&phone.1.path().join("console.json").metadata().unwrap()) & 0o77,
        0
    );

    // Minutes of sound at once are what a computer that has slept finds waiting.
    let flood = "new Promise(done => { const link = new WebSocket(`ws://${location.host}/socket${location.search}`);
        link.onopen = () => done(Array.from({length: 300}, () => link.send(Int16Array.from({length: 32000}, (_, at) => 9000 * Math.sin(at / 9)))).length) })";
    page.js(flood);
    page.shows("#notice", "speech was dropped");

    console.kill();
    console = Served::start(phone.command().args(["console", "--port", port, "--new-token"]));
    page.shows("#notice", "a new token");
    assert_ne!(console.url, url);
}

#[test]
fn it_answers_only_its_own_page_with_its_token() {
    let phone = Phone::new();
    let console = serve(&phone);
    let (host, query) = console.url.trim_start_matches("http://").split_once('/').unwrap();
    let status = |path: &str, headers: &str| {
        let (mut link, mut answer) = (std::net::TcpStream::connect(host).unwrap(), [0; 12]);
        write!(link, "GET /{path} HTTP/1.1\r\n{headers}\r\n\r\n").unwrap();
        link.read_exact(&mut answer).unwrap();
        String::from_utf8_lossy(&answer[9..]).into_owned()
    };
    let socket = format!(
        "Host: {host}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA=="
    );
    assert_eq!(status(query, &format!("Host: {host}")), "200");
    assert_eq!(status("?token=guess", &format!("Host: {host}")), "401");
    assert_eq!(status(query, "Host: elsewhere.example"), "403");
    assert_eq!(status("socket", &socket), "401");
    assert_eq!(status(&format!("socket{query}"), &format!("{socket}\r\nOrigin: http://elsewhere.example")), "403");
    assert_eq!(status(&format!("socket{query}"), &format!("{socket}\r\nOrigin: http://{host}")), "101");
}
