//! Takes a step toward the most promising move.

use tapsight_matching::Matcher;
use tapsight_screen::{Direction, Role, State};

use super::choices::Choice;
use super::ranking::{is_opener, rank};
use super::{Aim, Pursuit, Turn, Visit};
use crate::goal::{Manner, Wish};
use crate::terms::Cover;
use crate::{Control, Move, Next, Step};

/// A move is given up after this many steps more than its way should have taken.
const SLACK: usize = 14;

impl Wish {
    /// The same for any two sentences that ask for the same.
    pub(super) fn identity(&self) -> String {
        format!("{:?} {:?}", self.manner, self.terms.needed)
    }
}

impl Pursuit {
    /// What the current screen's own texts supply. Any text may name the setting that an option belongs to.
    fn context_here(&self, wish: &Wish) -> Cover {
        let view = &self.navigator.view;
        let title = crate::layout::heading(&view.screen).map(|title| wish.terms.spelled(&title.label).cover);
        let texts = view.controls.iter().filter(|control| control.role == Role::Text && wish.manner != Manner::Reach);
        let core = wish.terms.spelled(&wish.core).cover;
        let texts = texts
            .map(|text| wish.terms.spelled(&text.label))
            .filter(|fit| fit.precision >= 0.5 && (wish.manner != Manner::Choose || !fit.cover.holds(core)));
        texts.fold(title.unwrap_or_default(), |all, fit| all | fit.cover)
    }

    pub(super) fn visit(&mut self, wish: &Wish) -> &mut Visit {
        let context = self.context_here(wish);
        let has_more = self.navigator.view.may_scroll() && self.navigator.can_scroll(Direction::Down);
        let visit = self.progress.visits.entry(self.navigator.view.page).or_default();
        (visit.context, visit.has_more) = (visit.context | context, has_more && visit.scrolls != usize::MAX);
        visit.is_full = self.navigator.view.is_full();
        if !self.navigator.can_scroll(Direction::Down) {
            visit.scrolls = usize::MAX;
        }
        visit
    }

    /// An overlay that asks something, and is not a menu.
    pub(super) fn is_dialog(&self) -> bool {
        let asks = |control: &Control| {
            control.affirms() || control.declines() || control.role.is_toggle() || control.role == Role::Field
        };
        self.navigator.view.screen.overlay.is_some() && self.navigator.view.controls.iter().any(asks)
    }

    /// With `only_looks`, nothing is touched but what shows more: menus, tabs and rows.
    pub(super) fn search(&mut self, wish: &Wish, only_looks: bool, matcher: &mut Matcher) -> Turn {
        self.visit(wish);
        let mut has_failed_plainly = false;
        'plan: loop {
            let ways = self.navigator.ways();
            // Meanings cost more than all the rest of a decision, and cannot beat a label that spells out the wish.
            let mut choices = self.allowed_choices(wish, &ways, only_looks, &mut Matcher::without_meaning())?;
            let is_plain = choices.first().is_some_and(|best| best.is_plain(wish) && !has_failed_plainly);
            match is_plain {
                true => choices.truncate(1),
                false => choices = self.allowed_choices(wish, &ways, only_looks, matcher)?,
            }
            if choices.first().is_none_or(|best| best.value < 1.0) && self.navigator.should_hide_keyboard() {
                return Ok(Step::HideKeyboard.because("it may cover what is wanted"));
            }
            self.take_advice(wish, &mut choices);
            for choice in choices {
                let (way, key) = (&ways[&choice.page], (choice.page, choice.made.clone()));
                let made = way.first.as_ref().unwrap_or(&choice.made);
                let spent = self.progress.spent.entry(key.clone()).or_default();
                *spent += 1;
                let is_patient = *spent <= way.length + SLACK || matches!(made, Move::Scroll(_));
                let Some(step) = self.navigator.step_for(made)?.filter(|_| is_patient) else {
                    if way.first.is_some() && is_patient {
                        continue 'plan;
                    }
                    self.progress.tried.insert(key);
                    continue;
                };
                let is_there = way.first.is_none() && crate::navigator::move_of(&step).as_ref() == Some(made);
                match self.step_toward(wish, &choice, step, is_there, matcher) {
                    Some(next) => return Ok(next),
                    None if is_there || way.first.is_none() => _ = self.progress.tried.insert(key),
                    None => {
                        self.navigator.barred.insert((self.navigator.view.page, made.clone()));
                        continue 'plan;
                    }
                }
            }
            if !is_plain {
                return Ok(Next::Stuck(format!("{}, and nothing is left to try", self.gap())));
            }
            has_failed_plainly = true;
        }
    }

    /// `None` if the step must not be taken.
    fn step_toward(
        &mut self,
        wish: &Wish,
        choice: &Choice,
        step: Step,
        is_there: bool,
        matcher: &mut Matcher,
    ) -> Option<Next> {
        let page = self.navigator.view.page;
        let context = self.progress.visits.get(&page).map(|visit| visit.context).unwrap_or_default();
        let toggle = step.control().and_then(|control| control.toggle(&self.navigator.view.controls)).cloned();
        let rank = step.control().and_then(|control| rank(wish, control, toggle.is_some(), context, matcher));
        if let Some(control) = step.control() {
            let is_final = rank.is_some_and(|rank| rank.is_final);
            let commits = toggle.is_some()
                || (control.affirms()
                    && !is_there
                    && self.navigator.view.controls.iter().any(|other| other.role == Role::Field));
            if (commits && !is_final) || self.refusal(control, is_final, matcher).is_some() {
                return None;
            }
        }
        let missing = wish.terms.missing(context);
        let sought = if missing.is_empty() { &wish.terms.phrase } else { &missing };
        let reason = match (&choice.target, &step) {
            (Some((_, rank)), _) if is_there && rank.is_final => format!("it is what {:?} names", wish.terms.phrase),
            (Some((control, _)), _) if is_there && is_opener(control) => {
                format!("it opens a menu, which may hold {sought:?}")
            }
            (Some((_, rank)), _) if is_there && rank.is_lead => format!("it comes nearest to {sought:?}"),
            (Some((target, rank)), _) if rank.is_final || choice.value > 4.0 => format!("the way to {target} is known"),
            (Some((target, _)), _) if !is_there => format!("{target} promises more than anything here"),
            (_, Step::Back) => format!("{sought:?} is not here"),
            _ => format!("to look for {sought:?}"),
        };
        Some(match (step, toggle) {
            (Step::Tap(control), Some(toggle)) => {
                let is_on = toggle.is(State::Checked);
                let wanted = match wish.manner {
                    Manner::Set(wanted) => wanted.unwrap_or(!is_on),
                    Manner::Reach if !control.label.to_lowercase().starts_with("show") => {
                        return Some(Next::Done(format!("{toggle} is on the screen")));
                    }
                    _ => true,
                };
                self.progress.tried.insert((page, Move::Tap(control.key())));
                self.navigator.map.achieve(&wish.identity(), page, &Move::Tap(control.key())).ok()?;
                match is_on == wanted {
                    true => Next::Done(format!("{toggle} is already {}", if is_on { "on" } else { "off" })),
                    false => self.take(Step::Tap(toggle.clone()), Aim::Toggle(toggle, wanted), reason),
                }
            }
            (Step::Tap(control), _) => {
                self.take(Step::Tap(control.clone()), Aim::Probe(control, rank.unwrap_or_default()), reason)
            }
            (step, _) => {
                if is_there {
                    self.progress.tried.insert((page, choice.made.clone()));
                }
                if step == Step::Scroll(Direction::Down) {
                    self.progress
                        .visits
                        .entry(page)
                        .and_modify(|visit| visit.scrolls = visit.scrolls.saturating_add(1));
                }
                step.because(reason)
            }
        })
    }

    /// Moves the model's pick to the front, when no label has a word of the wish.
    fn take_advice(&mut self, wish: &Wish, choices: &mut Vec<Choice>) {
        let Some(adviser) = self.adviser.as_mut().filter(|_| choices.first().is_some_and(|best| best.value < 1.5))
        else {
            return;
        };
        let here = choices.iter().enumerate().filter(|(_, choice)| choice.page == self.navigator.view.page);
        let (places, controls): (Vec<_>, Vec<_>) =
            here.filter_map(|(at, choice)| Some((at, &choice.target.as_ref()?.0))).unzip();
        if let Some(picked) = adviser.choose(&self.secrets.masked(wish.terms.phrase.clone()), &controls) {
            let choice = choices.remove(places[picked]);
            choices.insert(0, choice);
        }
    }
}
