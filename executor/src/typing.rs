//! Typing: ASCII through `input text`, and everything else through the ADBKeyboard input method.

use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use tapsight_screen::Key;

use crate::{Device, DeviceError, quote};

const ADB_KEYBOARD: &str = "com.android.adbkeyboard/.AdbIME";
const MOST_CHARACTERS: usize = 10_000;
/// Android drops key events that have waited too long, so a long text goes in parts.
const PART_CHARACTERS: usize = 100;

#[derive(Debug, PartialEq)]
enum Part {
    Text(String),
    Key(Key),
}

/// Splits text into what one `input` call can carry. `input text` reads "%s" as a space and has no escape for it.
fn parts(text: &str, most: usize) -> Vec<Part> {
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

impl Device {
    /// Fails as typing `text` would, without touching the device's screen.
    pub fn check_typable(&self, text: &str) -> Result<(), DeviceError> {
        if text.chars().nth(MOST_CHARACTERS).is_some() {
            return Err(DeviceError::TextTooLong(MOST_CHARACTERS));
        }
        if let Some(control) = text.chars().find(|c| c.is_control() && !"\r\n\t".contains(*c)) {
            return Err(DeviceError::Untypable(control));
        }
        match text.chars().find(|character| !character.is_ascii()) {
            Some(foreign) if !self.lists_keyboard("ime list -a -s")? => Err(DeviceError::NeedsKeyboard(foreign)),
            _ => Ok(()),
        }
    }

    /// Types one character a call, for a field that loses keys when they come fast.
    pub fn type_slowly(&self, text: &str) -> Result<(), DeviceError> {
        self.type_in_parts(text, 1)
    }

    pub(crate) fn type_text(&self, text: &str) -> Result<(), DeviceError> {
        self.type_in_parts(text, PART_CHARACTERS)
    }

    fn type_in_parts(&self, text: &str, most: usize) -> Result<(), DeviceError> {
        self.check_typable(text)?;
        let send = |send_text: &dyn Fn(&str) -> Result<(), DeviceError>| {
            parts(text, most).iter().try_for_each(|part| match part {
                Part::Text(run) => send_text(run),
                Part::Key(key) => self.press(&[*key]),
            })
        };
        if text.is_ascii() {
            return send(&|run| self.inject(&format!("input text {}", quote(&run.replace(' ', "%s"))), Duration::ZERO));
        }
        self.with_adb_keyboard(|| {
            send(&|run| {
                self.run(&format!("am broadcast -a ADB_INPUT_B64 --es msg {}", quote(&STANDARD.encode(run)))).map(drop)
            })
        })
    }

    fn lists_keyboard(&self, command: &str) -> Result<bool, DeviceError> {
        Ok(self.query(command)?.text().lines().any(|line| line.trim() == ADB_KEYBOARD))
    }

    /// Does `work` with ADBKeyboard as the input method, then puts the user's back, whatever happened.
    fn with_adb_keyboard(&self, work: impl FnOnce() -> Result<(), DeviceError>) -> Result<(), DeviceError> {
        let previous = self.query("settings get secure default_input_method")?.text().trim().to_owned();
        if previous == ADB_KEYBOARD {
            return work();
        }
        let mut restore =
            if previous.contains('/') { format!("ime set {}", quote(&previous)) } else { "ime reset".to_owned() };
        if !self.lists_keyboard("ime list -s")? {
            restore += &format!("; ime disable {ADB_KEYBOARD}");
        }
        let outcome = self.run(&format!("ime enable {ADB_KEYBOARD}; ime set {ADB_KEYBOARD}")).and_then(|_| {
            // A broadcast that comes before the keyboard has bound to the field is lost.
            let is_bound =
                |dump: String| dump.contains(&format!("mCurId={ADB_KEYBOARD}")) && dump.contains("mBoundToMethod=true");
            self.wait_until(Duration::from_secs(2), || Ok(is_bound(self.query("dumpsys input_method")?.text())))?;
            work()
        });
        let restored = self.send(&restore, true, self.timeouts.command);
        outcome.and(restored.map(drop))
    }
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
