//! Typing: ASCII through `input text`, and everything else through the ADBKeyboard input method.

use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use tapsight_screen::Key;

use crate::input::{inject, press};
use crate::{Device, DeviceError, quote};

const ADB_KEYBOARD: &str = "com.android.adbkeyboard/.AdbIME";

/// Android drops key events that have waited too long, so a long text goes in parts.
pub(crate) const PART_CHARS: usize = 100;

#[derive(Debug, PartialEq)]
pub(crate) enum Part {
    Text(String),
    Key(Key),
}

/// Splits text into what one `input` call can carry. `input text` reads "%s" as a space and has no escape for it.
pub(crate) fn parts(text: &str, most: usize) -> Vec<Part> {
    let mut parts = Vec::new();
    for character in text.replace("\r\n", "\n").chars() {
        match (character, parts.last_mut()) {
            ('\n' | '\r', _) => parts.push(Part::Key(Key::ENTER)),
            ('\t', _) => parts.push(Part::Key(Key::TAB)),
            (_, Some(Part::Text(run))) if run.len() < most && !(character == 's' && run.ends_with('%')) => {
                run.push(character)
            }
            _ => parts.push(Part::Text(character.into())),
        }
    }
    parts
}

/// Fails if the text needs ADBKeyboard and the device lacks it.
pub(crate) fn check_keyboard(device: &Device, text: &str) -> Result<(), DeviceError> {
    match text.chars().find(|character| !character.is_ascii()) {
        Some(foreign) if !lists_keyboard(device, "ime list -a -s")? => Err(DeviceError::NeedsKeyboard(foreign)),
        _ => Ok(()),
    }
}

pub(crate) fn type_in_parts(device: &Device, text: &str, most: usize) -> Result<(), DeviceError> {
    let send = |send_text: &dyn Fn(&str) -> Result<(), DeviceError>| {
        parts(text, most).iter().try_for_each(|part| match part {
            Part::Text(run) => send_text(run),
            Part::Key(key) => press(device, &[*key]),
        })
    };
    if text.is_ascii() {
        return send(&|run| inject(device, &format!("input text {}", quote(&run.replace(' ', "%s"))), Duration::ZERO));
    }
    with_adb_keyboard(device, || {
        send(&|run| {
            device.run(&format!("am broadcast -a ADB_INPUT_B64 --es msg {}", quote(&STANDARD.encode(run)))).map(drop)
        })
    })
}

fn lists_keyboard(device: &Device, command: &str) -> Result<bool, DeviceError> {
    Ok(device.query(command)?.text().lines().any(|line| line.trim() == ADB_KEYBOARD))
}

/// Does `work` with ADBKeyboard as the input method, then puts the user's back, whatever happened.
fn with_adb_keyboard(device: &Device, work: impl FnOnce() -> Result<(), DeviceError>) -> Result<(), DeviceError> {
    let previous = device.query("settings get secure default_input_method")?.text().trim().to_owned();
    if previous == ADB_KEYBOARD {
        return work();
    }
    let mut restore =
        if previous.contains('/') { format!("ime set {}", quote(&previous)) } else { "ime reset".to_owned() };
    if !lists_keyboard(device, "ime list -s")? {
        restore += &format!("; ime disable {ADB_KEYBOARD}");
    }
    let outcome = device.run(&format!("ime enable {ADB_KEYBOARD}; ime set {ADB_KEYBOARD}")).and_then(|_| {
        // A broadcast that comes before the keyboard has bound to the field is lost.
        let is_bound =
            |dump: String| dump.contains(&format!("mCurId={ADB_KEYBOARD}")) && dump.contains("mBoundToMethod=true");
        device.wait_until(Duration::from_secs(2), || Ok(is_bound(device.query("dumpsys input_method")?.text())))?;
        work()
    });
    let restored = device.send(&restore, true, device.timeouts.command);
    outcome.and(restored.map(drop))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn android_reads_the_parts_as_the_text(text in "([ -~\n\t]|%|%s| ){0,40}", most in 1..20_usize) {
            let arrived = parts(&text, most).into_iter().map(|part| match part {
                Part::Text(run) => run.replace(' ', "%s").replace("%s", " "),
                Part::Key(key) => (if key == Key::ENTER { "\n" } else { "\t" }).to_owned(),
            });
            prop_assert_eq!(arrived.collect::<String>(), text);
        }
    }
}
