//! The console's page in Chromium, through to the app's true state.

use std::io::{Read, Write};
use std::time::{Duration, Instant};

use serde_json::json;
use tapsight_simulator::Desktop;

use crate::support::{Phone, Served, play, scratch, speech, write_wav};

fn serve(phone: &Phone) -> Served {
    Served::start(phone.command().args(["console", "--port", "0", "--prompt-time", "120"]))
}

#[track_caller]
fn shows(page: &mut Desktop, selector: &str, text: &str) {
    let (start, script) = (Instant::now(), format!("document.querySelector({selector:?})?.innerText ?? ''"));
    while !page.evaluate(&script).unwrap().as_str().unwrap().contains(text) {
        assert!(
            start.elapsed() < Duration::from_secs(120),
            "no {text:?} in {selector}: {}",
            page.evaluate("document.body.innerText").unwrap()
        );
        std::thread::sleep(Duration::from_millis(100));
    }
}

fn press(page: &mut Desktop, key: &str, modifiers: u8) {
    let text = if key == "Enter" { "\r" } else { "" };
    page.call(
        "Input.dispatchKeyEvent",
        json!({"type": "keyDown", "key": key, "code": key, "text": text, "modifiers": modifiers}),
    )
    .unwrap();
}

fn enter(page: &mut Desktop, words: &str) {
    page.evaluate("document.getElementById('text').focus()").unwrap();
    page.call("Input.insertText", json!({"text": words})).unwrap();
    press(page, "Enter", 0);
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
    let mut page = Desktop::open(&console.url, Some(&wav)).unwrap();
    shows(&mut page, "#bubbles > .done:first-child", "Sign out");
    assert_eq!(phone.js("[state.settings['Dark theme'], state.user]"), json!([true, null]));
    let bubbles = page
        .evaluate(
            "[...document.querySelectorAll('.heard')].map(each => each.innerText.toLowerCase().replace(/[.,]/g, ''))",
        )
        .unwrap();
    assert_eq!(bubbles, json!(["tap sign out", "tap settings", "go back", "turn on dark theme", "tap settings"]));
}

#[test]
fn the_page_learns_records_and_is_accessible() {
    let phone = Phone::at("home");
    let console = serve(&phone);
    let mut page = Desktop::open(&console.url, None).unwrap();
    shows(&mut page, "#commands", "tap lists");
    page.evaluate("document.getElementById('record').click()").unwrap();
    enter(&mut page, "tap lest");
    page.evaluate("var corners = new Map(); new MutationObserver(() => corners.set(document.querySelector('.corner').innerText.slice(0, 12), null)).observe(document.getElementById('bubbles'), {childList: true, subtree: true})").unwrap();
    enter(&mut page, "tap lists");
    shows(&mut page, "#bubbles > :first-child .corner", "🧠");
    assert_eq!(page.evaluate("[...corners.keys()].at(-2)").unwrap(), "Command sent");
    shows(&mut page, "#commands", "tap groceries");
    for scheme in ["dark", "light"] {
        assert_eq!(page.violations(scheme).unwrap(), [""; 0]);
        std::fs::write(scratch(&format!("console-{scheme}.png")), page.screenshot().unwrap()).unwrap();
    }
    press(&mut page, "KeyY", 1);
    shows(&mut page, "#entries", "lest → lists");

    enter(&mut page, "<b>tap</b> nothing");
    shows(&mut page, "#bubbles", "<b>tap</b> nothing");

    let place = page.evaluate("(box => [box.x + box.width * 0.4, box.y + box.height * 0.2])(document.getElementById('picture').getBoundingClientRect())").unwrap();
    for kind in ["mousePressed", "mouseReleased"] {
        page.call(
            "Input.dispatchMouseEvent",
            json!({"type": kind, "x": place[0], "y": place[1], "button": "left", "clickCount": 1}),
        )
        .unwrap();
    }
    phone.until("state.events.join() === 'Opened Groceries'");
    page.evaluate("document.getElementById('record').click(); document.querySelector('#entries button').click()")
        .unwrap();
    shows(&mut page, "#scenario", "Groceries");
    assert_eq!(page.violations("light").unwrap(), [""; 0]);
    assert_eq!(phone.run(&["dictionary", "--json"]).stdout.lines().count(), 1);

    let flow = page.evaluate("document.querySelector('pre').innerText").unwrap();
    phone.go("home");
    play(&phone, flow.as_str().unwrap().split_once("---\n").unwrap().1).succeeds();
    assert_eq!(phone.js("state.events.length"), 2);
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
