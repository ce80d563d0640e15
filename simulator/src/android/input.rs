//! `input`: touches go to the system's page or the app's, and keys to the app's.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

use crate::Faults;
use crate::apps::LAUNCHER;
use crate::display::{NATURAL_SIZE, NAVIGATION_BAR, RATIO, STATUS_BAR, pixels};
use crate::phone::{ADB_KEYBOARD, Phone};
use crate::run::Shared;

const LONG_PRESS: Duration = Duration::from_millis(400);
const TOUCH_SLOP: f64 = 20.0;
const FRAME: Duration = Duration::from_millis(16);

pub(super) fn run(shared: &Shared, words: &[&str]) -> Result<()> {
    let faults = shared.faults().clone();
    ensure!(
        !faults.refuse_input,
        "java.lang.SecurityException: Injecting input events requires the caller to have the INJECT_EVENTS permission."
    );
    let (display, words) = if let ["-d", display, rest @ ..] = words { (*display, rest) } else { ("0", words) };
    let mut phone = shared.phone();
    let scale = faults.override_size.map_or(1.0, |(width, _)| f64::from(NATURAL_SIZE.0) / f64::from(width));
    let point = |x: &str, y: &str| anyhow::Ok([x.parse::<f64>()? * scale, y.parse::<f64>()? * scale]);
    let is_lit = !faults.asleep && display == if faults.foldable { "1" } else { "0" };
    match words {
        ["keyevent", codes @ ..] => codes.iter().try_for_each(|code| match *code {
            "224" | "26" => {
                let mut faults = shared.faults();
                faults.asleep = *code == "26" && !faults.asleep;
                Ok(())
            }
            code => key(&mut phone, code),
        }),
        ["text", text] => type_text(&mut phone, &text.replace("%s", " "), &faults),
        ["tap" | "swipe" | "motionevent", ..] if !is_lit => Ok(()),
        ["tap", x, y] => stroke(&mut phone, point(x, y)?, point(x, y)?, Duration::ZERO),
        ["swipe" | "draganddrop", x, y, to_x, to_y, millis @ ..] => stroke(
            &mut phone,
            point(x, y)?,
            point(to_x, to_y)?,
            Duration::from_millis(millis.first().unwrap_or(&"300").parse()?),
        ),
        ["motionevent", "DOWN", x, y] => point(x, y).map(|from| phone.finger = Some((from, Instant::now()))),
        ["motionevent", "MOVE", ..] => Ok(()),
        ["motionevent", "UP", x, y] => {
            let (from, since) = phone.finger.take().context("no finger is down")?;
            stroke(&mut phone, from, point(x, y)?, since.elapsed())
        }
        _ => super::unknown(words),
    }
}

pub(super) fn broadcast_text(shared: &Shared, encoded: &str) -> Result<String> {
    let mut phone = shared.phone();
    if phone.setting("secure default_input_method") == ADB_KEYBOARD {
        phone.call("Input.insertText", json!({"text": String::from_utf8(STANDARD.decode(encoded)?)?}))?;
    }
    Ok("Broadcast completed: result=0\n".into())
}

pub(crate) fn stroke(phone: &mut Phone, from: [f64; 2], to: [f64; 2], duration: Duration) -> Result<()> {
    let has_keyboard = phone.catch_up()?;
    let app_bottom =
        if has_keyboard { phone.display.keyboard_top() } else { phone.display.size().1 - pixels(NAVIGATION_BAR) };
    let is_still = (from[0] - to[0]).hypot(from[1] - to[1]) < TOUCH_SLOP;
    if !(f64::from(pixels(STATUS_BAR))..f64::from(app_bottom)).contains(&from[1]) {
        return if is_still { touch_system(phone, from, has_keyboard) } else { Ok(()) };
    }
    let zoom = phone.evaluate("visualViewport.scale")?.as_f64().unwrap_or(1.0) * RATIO;
    let at = |share: f64| {
        let [x, y] = [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share);
        json!({"x": x / zoom, "y": (y - f64::from(pixels(STATUS_BAR))) / zoom})
    };
    // Stated times keep a gesture's speed true however slowly Chromium takes the events.
    let start = std::time::UNIX_EPOCH.elapsed()?;
    let touch = |phone: &mut Phone, kind: &str, points: serde_json::Value, after: Duration| {
        phone
            .call(
                "Input.dispatchTouchEvent",
                json!({"type": kind, "touchPoints": points, "timestamp": (start + after).as_secs_f64()}),
            )
            .map(drop)
    };
    touch(phone, "touchStart", json!([at(0.0)]), Duration::ZERO)?;
    if is_still && duration >= LONG_PRESS {
        // Lifting a held touch would fire `click`; a right click gives the `contextmenu` that a phone's browser would.
        std::thread::sleep(LONG_PRESS);
        for kind in ["mousePressed", "mouseReleased"] {
            phone.call(
                "Input.dispatchMouseEvent",
                json!({"type": kind, "button": "right", "clickCount": 1, "x": at(0.0)["x"], "y": at(0.0)["y"]}),
            )?;
        }
        return touch(phone, "touchCancel", json!([]), duration);
    }
    let steps = if is_still { 0 } else { (duration.as_millis() / FRAME.as_millis() / 2).clamp(4, 30) as u32 };
    for step in 1..=steps {
        let after = duration * step / steps;
        std::thread::sleep((start + after).saturating_sub(std::time::UNIX_EPOCH.elapsed()?));
        touch(phone, "touchMove", json!([at(f64::from(step) / f64::from(steps))]), after)?;
    }
    touch(phone, "touchEnd", json!([]), duration)
}

fn touch_system(phone: &mut Phone, [x, y]: [f64; 2], has_keyboard: bool) -> Result<()> {
    phone.display.arrange_system(has_keyboard)?;
    let script = format!("document.elementFromPoint({}, {})?.closest('[data-key]')?.dataset.key", x / RATIO, y / RATIO);
    let system = phone.display.system.clone();
    match phone.display.browser.evaluate(&system, &script)?.as_str() {
        Some(code) if code.starts_with(|c: char| c.is_ascii_digit()) => key(phone, code),
        Some(letter) => type_text(phone, letter, &Faults::default()),
        None => Ok(()),
    }
}

pub(crate) fn key(phone: &mut Phone, code: &str) -> Result<()> {
    let (name, virtual_code, text) = match code.trim_start_matches("KEYCODE_") {
        "3" | "HOME" => return phone.launch(LAUNCHER),
        "4" | "BACK" => return back(phone),
        "66" | "ENTER" => ("Enter", 13, "\r"),
        "61" | "TAB" => ("Tab", 9, ""),
        "62" | "SPACE" => (" ", 32, " "),
        "67" | "DEL" => ("Backspace", 8, ""),
        "112" | "FORWARD_DEL" => ("Delete", 46, ""),
        "111" | "ESCAPE" => ("Escape", 27, ""),
        "122" | "MOVE_HOME" => ("Home", 36, ""),
        "123" | "MOVE_END" => ("End", 35, ""),
        "93" | "PAGE_DOWN" => ("PageDown", 34, ""),
        "19" => ("ArrowUp", 38, ""),
        "20" => ("ArrowDown", 40, ""),
        "21" => ("ArrowLeft", 37, ""),
        "22" => ("ArrowRight", 39, ""),
        _ => return Ok(()),
    };
    press(phone, name, virtual_code, text)
}

fn press(phone: &mut Phone, name: &str, virtual_code: u32, text: &str) -> Result<()> {
    phone.call(
        "Input.dispatchKeyEvent",
        json!({"type": "keyDown", "key": name, "windowsVirtualKeyCode": virtual_code, "text": text}),
    )?;
    phone
        .call("Input.dispatchKeyEvent", json!({"type": "keyUp", "key": name, "windowsVirtualKeyCode": virtual_code}))
        .map(drop)
}

fn back(phone: &mut Phone) -> Result<()> {
    let has_keyboard = phone.catch_up()?;
    if phone.evaluate(&format!("android.back({has_keyboard})"))? == true { Ok(()) } else { phone.launch(LAUNCHER) }
}

pub(crate) fn type_text(phone: &mut Phone, text: &str, faults: &Faults) -> Result<()> {
    if !text.is_ascii() {
        bail!("java.lang.NullPointerException: Attempt to get length of null array");
    }
    let mut characters: Vec<char> = text.chars().collect();
    if let Some(at) = faults.swap_keys.filter(|at| at + 1 < characters.len()) {
        characters.swap(at, at + 1);
    }
    if let Some(at) = faults.lose_key.filter(|&at| at < characters.len() && characters.len() > 1) {
        characters.remove(at);
    }
    characters.into_iter().try_for_each(|character| press(phone, &character.to_string(), 0, &character.to_string()))
}
