//! Whether a typed text has landed where it should, and what to do if not.

use tapsight_screen::{Role, TextLine};

use super::Pursuit;
use crate::form::Field;
use crate::navigator::View;
use crate::terms::Fit;
use crate::{Control, Move, Next, Step};

/// Less than this before a value is a unit or a country's code.
const MIN_OLD_TEXT: usize = 3;

impl Pursuit {
    /// The step that replaces a field's text after all, if old text that was not seen now stands before the new.
    pub(super) fn retyping(&self, step: &Step) -> Option<Step> {
        let Step::Type { field: Some(typed_into), text, erase: 0 } = step else { return None };
        let field = self
            .navigator
            .view
            .fields()
            .into_iter()
            .find(|field| field.control.bounds.overlap(typed_into.bounds) > 0.5)?;
        let kept = field.shown.trim_start_matches(&field.name).strip_suffix(text.as_str())?;
        (kept.chars().filter(|c| c.is_alphanumeric()).count() >= MIN_OLD_TEXT).then(|| field.fill(text))
    }

    /// Keys that no field takes may still scroll the page. Then no keyboard has come up, and the text shows nowhere.
    pub(super) fn has_missed_its_field(&self, step: &Step, before: &View) -> bool {
        let (Step::Type { field: Some(field), text, .. }, view) = (step, &self.navigator.view) else { return false };
        let text_of = |view: &View| {
            let lines = view.screen.live_texts().filter(|line| field.bounds.contains(line.bounds.centre()));
            lines.map(|line| line.text.clone()).collect::<String>()
        };
        let is_as_it_was = !text_of(view).is_empty() && text_of(view) == text_of(before);
        let has_gone = field.label.is_empty()
            && view.controls.iter().all(|now| now.role != Role::Field || !now.bounds.contains(field.point));
        (is_as_it_was || has_gone)
            && view.screen.keyboard.is_none()
            && !self.secrets.shows_in(text)
            && view.screen.texts.iter().all(|line| Fit::between(text, &line.text).spelled.is_empty())
    }

    /// Another field of the form, if that has taken the text and the one that was meant has not.
    pub(super) fn other_field_with_the_text(&self, step: &Step, before: &View) -> Option<Control> {
        let Step::Type { field: Some(meant), text, .. } = step else { return None };
        let (old, mut now) = (before.fields(), self.navigator.view.fields());
        now.retain(|field| Fit::between(text, &field.shown).is_whole());
        let [taker] = &now[..] else { return None };
        let was_another = |was: &Field| {
            was.name == taker.name
                && was.name != was.shown
                && was.shown != taker.shown
                && !was.name.is_empty()
                && was.name != meant.label
                && !was.control.bounds.contains(meant.point)
        };
        old.iter().any(was_another).then(|| taker.control.clone())
    }

    /// Declines a question that has come up in place of the text, which is then typed again.
    pub(super) fn decline_interruption(&mut self, step: &Step, before: &View) -> Option<Next> {
        let (Step::Type { field: Some(field), .. }, view) = (step, &self.navigator.view) else { return None };
        let is_new = |line: &&TextLine| before.screen.texts.iter().all(|old| old.text != line.text);
        view.screen
            .live_texts()
            .filter(is_new)
            .find(|line| line.text.ends_with('?') && view.screen.keyboard.is_none())?;
        let no = view.controls.iter().find(|each| each.declines() && before.control(&each.key()).is_none())?.clone();
        self.progress.tried.insert((view.page, Move::Tap(no.key()))).then_some(())?;
        self.filled.remove(&(before.page, field.key()));
        self.changes.0.pop();
        Some(Step::Tap(no).because("a question has come in the way"))
    }

    /// Goes on with the search if the first field that was typed into turns out to be none.
    pub(super) fn judge_lost_text(&mut self) -> Option<Next> {
        let has_no_keyboard = self.navigator.view.screen.keyboard.is_none();
        match self.progress.work.take_if(|work| has_no_keyboard && work.checks.is_empty() && work.typed.len() == 1) {
            Some(work) => {
                let target = Some(&work.target.control).filter(|target| target.role == Role::Field);
                self.progress.tried.extend(target.map(|field| (work.origin.page, Move::Tap(field.key()))));
                self.changes.0.pop();
                None
            }
            None => Some(self.fail("the text did not appear on the screen".into())),
        }
    }
}
