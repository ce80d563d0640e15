//! Typing into a field, and reading it back.

use std::time::Duration;

use tapsight_executor::{is_same, is_unchanged};
use tapsight_planner::Control;
use tapsight_screen::{Affordance, Element, Frame, Input, Key, Point, Rect, Role, Screen, TextLine};

use crate::read_back::{Verdict, judge};
use crate::{Action, Agent, AgentError, Event, Located, Locator, Look, Sight, StepOptions};

/// Nothing is retyped on a reading less sure than this.
const SURE_READING: f32 = 0.7;
const BLINK: Duration = Duration::from_secs(1);

/// What the screen showed after typing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Typed {
    /// The text, perhaps reformatted or spread over several boxes.
    ReadBack,
    /// The text, after lost keys were typed again or a completion was deleted.
    Mended,
    /// Dots, as for a password.
    Masked,
    /// Nothing that settles it, so nothing was typed again.
    Unconfirmed,
}

impl Agent {
    /// Types at the end of a field, and reads the text back.
    pub fn type_into(&mut self, field: impl Into<Locator>, text: &str) -> Result<Event, AgentError> {
        self.perform(&Action::Type { text: text.to_owned(), into: Some(field.into()), erase: 0 })
    }

    /// The keys that put the caret after all the text of the field that was last touched.
    pub fn keys_to_end_of_field(&self, screen: &Screen) -> Vec<Key> {
        let touched = screen.elements.iter().filter(|element| {
            element.role != Role::Region && self.touched.is_some_and(|point| element.bounds.contains(point))
        });
        // End goes only to the end of a line. Two lines may be one and a label, unless the first is full.
        let is_wrapped =
            touched.min_by_key(|element| element.bounds.area()).is_some_and(|field| match &field.lines[..] {
                [first, _] => first.bounds.width() * 2 > field.bounds.width(),
                lines => lines.len() > 2,
            });
        is_wrapped.then_some(Key::PAGE_DOWN).into_iter().chain([Key::END]).collect()
    }

    /// The field, if one is named, and the sight to act on.
    pub(crate) fn aim_at_field(
        &mut self,
        text: &str,
        into: Option<&Locator>,
        mut sight: Sight,
        timeout: Duration,
    ) -> Result<(Option<Element>, Sight), AgentError> {
        self.device.check_typable(text)?;
        let Some(locator) = into else { return Ok((None, sight)) };
        let is_field = |located| matches!(located, Located::Found(element) if element.affords(Affordance::Type));
        if sight.screen.keyboard.is_some()
            && matches!(locator, Locator::Phrase(_))
            && !is_field(self.locate_field(locator, &Look::thorough(&sight))?)
        {
            // The field may lie under the keyboard.
            self.perform_with(&Action::HideKeyboard, &StepOptions::on(&sight))?;
            sight = self.look_after_acting()?;
        }
        self.aim_by(Self::locate_field, locator, sight, timeout).map(|(field, sight)| (Some(field), sight))
    }

    /// Types at the caret, or into a field at a point after erasing so many characters. Says whether the screen changed.
    pub(crate) fn enter_text(
        &mut self,
        text: &str,
        field: Option<(Control, Point, usize)>,
        sight: &Sight,
        skips_read_back: bool,
    ) -> Result<(bool, Typed), AgentError> {
        let mut before = sight.clone();
        if let Some((field, point, erase)) = field {
            (self.focus, self.touched) = (Some(field), Some(point));
            self.device.perform(&Input::Tap(point))?;
            self.wait_for_effect(&sight.frame)?;
            self.device.perform(&Input::Press(
                [self.keys_to_end_of_field(&sight.screen), vec![Key::BACKSPACE; erase]].concat(),
            ))?;
            if erase > 0 {
                self.settle()?;
            }
            before = self.glance()?;
        }
        self.secrets.consider(self.focus.as_ref().map_or("", |field| &field.label), text);
        self.device.perform(&Input::Type(text.to_owned()))?;
        let has_changed = self.wait_for_effect(&before.frame)?;
        let typed = match () {
            // Nothing can be seen there, so it may be a PIN.
            () if before.frame.is_black() => Typed::Masked,
            // Enter and Tab move on, so the field may be gone.
            () if skips_read_back || text.trim().is_empty() || text.contains(['\n', '\r', '\t']) => Typed::Unconfirmed,
            () => self.check_and_mend(text, &before)?,
        };
        if typed == Typed::Masked {
            self.secrets.add(text);
        }
        // One narrow letter looks like no more than the caret.
        let has_erased = text.is_empty() && !is_same(&sight.frame, &before.frame);
        Ok((has_changed || has_erased || matches!(typed, Typed::ReadBack | Typed::Mended), typed))
    }

    fn check_and_mend(&mut self, text: &str, before: &Sight) -> Result<Typed, AgentError> {
        let (mut verdict, mut success) = (self.read_back(text, before)?, Typed::ReadBack);
        // Text that is not ASCII arrives in one piece, and may hold what no reader here can read.
        if verdict.is_fault() && text.is_ascii() {
            match verdict {
                Verdict::Wrong(erase) | Verdict::LostMark(erase) | Verdict::OtherNumber(Some(erase)) => {
                    self.device.perform(&Input::Press(vec![Key::BACKSPACE; erase]))?;
                    self.device.type_slowly(text)?;
                }
                // A completion stays selected, so that typing on replaces it.
                Verdict::Completed(_) => self.device.perform(&Input::Press(vec![Key::DELETE]))?,
                _ => {}
            }
            self.settle()?;
            (verdict, success) = (self.read_back(text, before)?, Typed::Mended);
        }
        match verdict {
            Verdict::Shown => Ok(success),
            Verdict::Masked => Ok(Typed::Masked),
            Verdict::Wrong(_) if text.is_ascii() => Err(AgentError::Mistyped),
            Verdict::OtherNumber(_) | Verdict::Completed(_) if text.is_ascii() => {
                let shown = self.latest_sight().map(|after| match changed_lines(before, after).last() {
                    Some((_, line)) => line.text.clone(),
                    None => new_text(before, after),
                });
                Err(AgentError::Altered(self.secrets.masked(shown.unwrap_or_default())))
            }
            _ => Ok(Typed::Unconfirmed),
        }
    }

    /// A caret that touches the last letter can hide it, so a text is wrong only if it stays so through a blink.
    fn read_back(&mut self, typed: &str, before: &Sight) -> Result<Verdict, AgentError> {
        let verdict = read(typed, before, &self.glance()?);
        if !verdict.is_fault() {
            return Ok(verdict);
        }
        let shows = |look: &Look| (read(typed, before, look.sight) == Verdict::Shown).then_some(Verdict::Shown);
        match self.wait_until(BLINK, |_, look| Ok(shows(look).ok_or(AgentError::Mistyped))) {
            Err(AgentError::Mistyped) => Ok(verdict),
            outcome => outcome,
        }
    }
}

fn new_text(before: &Sight, after: &Sight) -> String {
    let new = after.screen.live_texts().filter(|line| !is_unchanged(&before.frame, &after.frame, line.bounds));
    new.map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ")
}

/// The lines of fields that differ from before.
fn changed_lines<'a>(before: &Sight, after: &'a Sight) -> Vec<(&'a Element, &'a TextLine)> {
    let fields = after.screen.elements.iter().filter(|element| element.affords(Affordance::Type));
    let lines = fields.flat_map(|field| field.lines.iter().map(move |line| (field, line)));
    lines.filter(|(_, line)| !is_unchanged(&before.frame, &after.frame, line.bounds)).collect()
}

/// Whether the last characters of a line are much paler than its first: a suggestion, and no part of the value.
fn ends_in_a_hint(line: &TextLine, count: usize, frame: &Frame) -> bool {
    let strength = |area: Rect| {
        let greens = || frame.rows(area).flat_map(|row| row.iter().skip(1).step_by(3));
        greens().max().zip(greens().min()).map_or(0, |(most, least)| u32::from(most - least))
    };
    let tail = line.bounds.width() * count as i32 / line.text.chars().count().max(1) as i32;
    strength(Rect { left: line.bounds.right - tail / 2, ..line.bounds }) * 10 < strength(line.bounds) * 7
}

/// What the change between two sights says about a text that was typed.
fn read(typed: &str, before: &Sight, after: &Sight) -> Verdict {
    let joined =
        |lines: &mut dyn Iterator<Item = &TextLine>| lines.map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ");
    let changed = changed_lines(before, after);
    // A label that floats up is new too; the value is the last line.
    let Some(&(field, line)) =
        changed.last().filter(|last| changed.iter().all(|(field, _)| field.bounds == last.0.bounds))
    else {
        return Some(judge(typed, "", &new_text(before, after)))
            .filter(|verdict| !verdict.is_fault() || matches!(verdict, Verdict::OtherNumber(_)))
            // What the field held is not known, so nothing is erased.
            .map(|verdict| if verdict.is_fault() { Verdict::OtherNumber(None) } else { verdict })
            .unwrap_or(Verdict::Unsure);
    };
    let place = Rect { left: field.bounds.left, right: field.bounds.right, ..line.bounds };
    let old = joined(
        &mut before
            .screen
            .live_texts()
            .filter(|old| old.bounds.is_level_with(place) && old.bounds.gap_across(place) < 0),
    );
    match judge(typed, &old, &line.text) {
        // A full field shows only the end of its text, and a wrapped one has more lines.
        Verdict::Wrong(_) | Verdict::Unsure
            if matches!(judge(typed, "", &field.text()), Verdict::Shown | Verdict::LostMark(_))
                && changed.len() > 1 =>
        {
            Verdict::Shown
        }
        Verdict::Completed(count) if ends_in_a_hint(line, count, &after.frame) => Verdict::Shown,
        fault
            if fault.is_fault()
                && (line.confidence < SURE_READING
                    || changed.len() > 2
                    || line.bounds.width() * 10 > field.bounds.width() * 7) =>
        {
            Verdict::Unsure
        }
        verdict => verdict,
    }
}
