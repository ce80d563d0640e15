//! Typing into a field, and reading it back.

use std::time::{Duration, Instant};

use tapsight_executor::is_unchanged;
use tapsight_screen::{Action, Affordance, Element, Key, Rect, Role, TextLine};

use crate::read_back::{Verdict, judge};
use crate::{Agent, AgentError, Sight, Target};

/// Nothing is retyped on a reading less sure than this.
const SURE_READING: f32 = 0.7;
const BLINK: Duration = Duration::from_secs(1);

/// What the screen showed after typing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Typed {
    /// The text, perhaps reformatted or spread over several boxes.
    ReadBack,
    /// The text, after lost keys were typed again.
    Mended,
    /// Dots, as for a password.
    Masked,
    /// Nothing that settles it, so nothing was typed again.
    Unconfirmed,
}

impl Agent {
    /// Types at the end of the field that `into` names, or at the caret of whichever has the focus.
    pub fn type_text(&mut self, text: &str, into: Option<&Target>) -> Result<Typed, AgentError> {
        self.device.check_typable(text)?;
        let before = match into {
            Some(target) => self.focus(target)?,
            None => self.look()?,
        };
        self.act_from(&before.frame, &Action::Type(text.to_owned()))?;
        // Enter and Tab move on, so the field may be gone.
        if text.trim().is_empty() || text.contains(['\n', '\r', '\t']) {
            return Ok(Typed::Unconfirmed);
        }
        let erase = match self.read_back(text, &before)? {
            Verdict::Shown => return Ok(Typed::ReadBack),
            Verdict::Masked => return Ok(Typed::Masked),
            Verdict::Unsure => return Ok(Typed::Unconfirmed),
            // Such text arrives in one piece, and may hold what no reader here can read.
            Verdict::Wrong(_) if !text.is_ascii() => return Ok(Typed::Unconfirmed),
            Verdict::Wrong(erase) => erase,
        };
        self.device.perform(&Action::Press(vec![Key::BACKSPACE; erase]))?;
        self.device.type_slowly(text)?;
        self.await_stillness()?;
        match self.read_back(text, &before)? {
            Verdict::Shown => Ok(Typed::Mended),
            Verdict::Wrong(_) => Err(AgentError::Mistyped),
            Verdict::Masked | Verdict::Unsure => Ok(Typed::Unconfirmed),
        }
    }

    fn focus(&mut self, target: &Target) -> Result<Sight, AgentError> {
        let is_field = |element: &Element| element.affords(Affordance::Type);
        let mut sight = self.look()?;
        if sight.screen.keyboard.is_some()
            && target.find_among(&sight.frame, &sight.screen, &mut self.matcher, &is_field).element().is_none()
        {
            // The field may lie under the keyboard.
            self.hide_keyboard()?;
            sight = self.look_after_acting()?;
        }
        let (field, sight) = match self.aim(sight.clone(), target, &is_field) {
            // A field without a frame looks like text or a row. A button is never touched: that could send something.
            Err(unmatched @ AgentError::Unmatched { .. }) => self
                .aim(sight, target, &|element| matches!(element.role, Role::Field | Role::Text | Role::Row))
                .map_err(|_| unmatched)?,
            aimed => aimed?,
        };
        self.act_from(&sight.frame, &Action::Tap(field.point))?;
        self.device.perform(&Action::Press(vec![Key::END]))?;
        self.look_after_acting()
    }

    /// A caret that touches the last letter can hide it, so a text is wrong only if it stays so through a blink.
    fn read_back(&mut self, typed: &str, before: &Sight) -> Result<Verdict, AgentError> {
        let (mut verdict, start) = (self.read_once(typed, before)?, Instant::now());
        while matches!(verdict, Verdict::Wrong(_)) && start.elapsed() < BLINK {
            let frame = self.device.capture()?;
            self.keep(frame);
            verdict = Some(self.read_once(typed, before)?).filter(|again| *again == Verdict::Shown).unwrap_or(verdict);
        }
        Ok(verdict)
    }

    fn read_once(&mut self, typed: &str, before: &Sight) -> Result<Verdict, AgentError> {
        let after = match self.look_after_acting() {
            // The last digit of a PIN may lead to a secure screen.
            Err(AgentError::Device(tapsight_executor::DeviceError::SecureScreen)) => return Ok(Verdict::Unsure),
            after => after?,
        };
        let is_new = |line: &&TextLine| !is_unchanged(&before.frame, &after.frame, line.bounds);
        let joined = |lines: &mut dyn Iterator<Item = &TextLine>| {
            lines.map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ")
        };
        let fields = after.screen.elements.iter().filter(|element| element.affords(Affordance::Type));
        let changed: Vec<(&Element, &TextLine)> =
            fields.flat_map(|field| field.lines.iter().filter(is_new).map(move |line| (field, line))).collect();
        // A label that floats up is new too; the value is the last line.
        let Some(&(field, line)) =
            changed.last().filter(|last| changed.iter().all(|(field, _)| field.bounds == last.0.bounds))
        else {
            let everything = joined(&mut after.screen.live_texts().filter(is_new));
            return Ok(Some(judge(typed, "", &everything))
                .filter(|verdict| !matches!(verdict, Verdict::Wrong(_)))
                .unwrap_or(Verdict::Unsure));
        };
        let place = Rect { left: field.bounds.left, right: field.bounds.right, ..line.bounds };
        let old = joined(
            &mut before
                .screen
                .live_texts()
                .filter(|old| old.bounds.is_level_with(place) && old.bounds.gap_across(place) < 0),
        );
        Ok(match judge(typed, &old, &line.text) {
            // A full field shows only the end of its text, and a wrapped one has more lines.
            Verdict::Wrong(_) | Verdict::Unsure
                if judge(typed, "", &field.text()) == Verdict::Shown && changed.len() > 1 =>
            {
                Verdict::Shown
            }
            Verdict::Wrong(_)
                if line.confidence < SURE_READING
                    || changed.len() > 2
                    || line.bounds.width() * 10 > field.bounds.width() * 7 =>
            {
                Verdict::Unsure
            }
            verdict => verdict,
        })
    }
}
