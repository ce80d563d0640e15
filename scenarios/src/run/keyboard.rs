//! Typing, keys and the clipboard. As in Maestro, the clipboard is the flow's own and not the device's.

use tapsight_agent::{Action, Typed};
use tapsight_screen::Key;

use super::{Run, Stop};
use crate::language::command::{Keyboard, Random};

const MOST_KEYS: usize = 10_000;
const CITIES: &str =
    "Accra Bergen Cusco Dublin Hanoi Kyoto Lisbon Nairobi Oslo Perth Quito Riga Seville Toronto Utrecht Vienna";
const COUNTRIES: &str =
    "Argentina Belgium Canada Denmark Egypt Finland Ghana Iceland Japan Kenya Mexico Nepal Peru Spain Uruguay";
const COLOURS: &str =
    "amber black blue crimson gold green grey indigo lime maroon olive orange purple red silver teal white yellow";

/// Where the caret is, as far as the flow's steps tell.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Caret {
    /// Wherever a tap or the app has left it.
    Anywhere,
    /// A long press or a double tap may have selected text.
    Selecting,
    /// Where the flow has put it, by typing, a key or a selection.
    Placed,
}

fn random(kind: Random, length: usize) -> String {
    let letters = |count: usize| std::iter::repeat_with(fastrand::lowercase).take(count).collect::<String>();
    let one_of = |words: &str| fastrand::choice(words.split(' ').collect::<Vec<_>>()).unwrap_or_default().to_owned();
    let name = || {
        let syllables =
            (0..3).flat_map(|_| ["bdklmnrstv", "aeiou"]).filter_map(|sounds| fastrand::choice(sounds.as_bytes()));
        syllables
            .enumerate()
            .map(|(at, &letter)| char::from(if at == 0 { letter.to_ascii_uppercase() } else { letter }))
            .collect::<String>()
    };
    match kind {
        Random::Text => letters(length),
        Random::Number => {
            (0..length).map(|at| char::from(fastrand::u8(if at == 0 { b'1' } else { b'0' }..=b'9'))).collect()
        }
        Random::Email => format!("{}@example.com", letters(10)),
        Random::Person => format!("{} {}", name(), name()),
        Random::City => one_of(CITIES),
        Random::Country => one_of(COUNTRIES),
        Random::Colour => one_of(COLOURS),
    }
}

impl Run<'_> {
    pub(super) fn keyboard(&mut self, command: &Keyboard) -> Result<(), Stop> {
        match command {
            Keyboard::Type(text) => self.type_text(&self.value(text)?),
            Keyboard::TypeRandom(kind, length) => self.type_text(&random(*kind, self.value(length)?.min(MOST_KEYS))),
            Keyboard::Paste => self.type_text(
                &self
                    .clipboard
                    .clone()
                    .ok_or(Stop::Unmet("nothing was copied; use copyTextFrom or setClipboard first".into()))?,
            ),
            Keyboard::Erase(count) => {
                let sight = self.picture_now()?;
                let mut keys = if self.caret == Caret::Anywhere {
                    self.agent.keys_to_end_of_field(&sight.screen)
                } else {
                    Vec::new()
                };
                keys.extend(vec![Key::BACKSPACE; self.value(count)?.min(MOST_KEYS)]);
                self.caret = Caret::Placed;
                self.perform_on(&Action::Press(keys), &sight).map(drop)
            }
            Keyboard::Press(key) => {
                self.caret = Caret::Placed;
                self.perform(&Action::press(self.value(key)?)).map(drop)
            }
            Keyboard::Hide => {
                self.perform(&Action::HideKeyboard)?;
                if self.agent.device().is_keyboard_shown()? {
                    return Err(Stop::Unmet("the keyboard stayed up; tap some plain text instead".into()));
                }
                Ok(())
            }
            Keyboard::SetClipboard(text) => self.copy(self.value(text)?),
            Keyboard::Copy(written) => {
                let element = self.wait_for(written, self.usual_patience(), false)?;
                let text = Some(element.text()).filter(|text| !text.is_empty());
                self.copy(text.ok_or_else(|| Stop::Unmet(format!("the {element} has no text to copy")))?)
            }
        }
    }

    fn copy(&mut self, text: String) -> Result<(), Stop> {
        self.script.set_copied_text(self.clipboard.insert(text)).map_err(Stop::Broken)
    }

    fn type_text(&mut self, text: &str) -> Result<(), Stop> {
        self.caret = Caret::Placed;
        match self.perform(&Action::typing(text))?.typed {
            Some(Typed::Mended) => self.recorder.note("the field lost keys or completed the text, so it was mended"),
            Some(Typed::Unconfirmed) if !text.trim().is_empty() => {
                self.recorder.note("the text could not be read back")
            }
            _ => {}
        }
        Ok(())
    }
}
