//! The options, pickers and lower parts of a form, for the words of a wish that no field has taken.

use tapsight_matching::Matcher;
use tapsight_screen::{Direction, Role};

use super::candidates::{Candidate, LIKELY};
use super::reading::Reading;
use super::rows::has_arrow;
use super::{Aim, Pursuit};
use crate::goal::{Kind, Wish};
use crate::terms::WordSet;
use crate::{Move, Next, Step};

const MAX_SCROLLS: usize = 16;

impl Pursuit {
    pub(super) fn choose_option(&mut self, wish: &Wish, reading: &Reading, matcher: &mut Matcher) -> Option<Next> {
        let (view, left, work) = (&self.navigator.view, self.words_left(wish), self.progress.work.as_ref()?);
        // A picker that shows the wanted value is not the option: it opens the list that has it.
        let has_opened_a_list = view.page != work.origin.page
            && work.checks.len() == 1
            && work.target.toggle.is_none()
            && work.confirmations == 0;
        let wanted = left
            | if has_opened_a_list && wish.kind == Kind::Choose { work.target.fit.spelled } else { WordSet::default() };
        let is_option = |each: &&Candidate| {
            let is_spelled = each.fit.precision() == 1.0
                && each.fit.spelled.meets(wanted)
                && (each.fit.spelled.meets(wish.names) || each.toggle.is_some())
                && view.page != work.origin.page;
            let is_of_its_kind = view.page != work.origin.page
                || (each.toggle.is_some() && view.screen.overlay.is_some() && !wish.is_negated());
            let is_answer = each.control.affirms() || each.control.declines() || each.control.role == Role::Field;
            let is_likely = each.is_target(wish, view) && each.label.supplies(wish).meets(wanted);
            let is_offered = work.chooser.is_some()
                && each.fit.precision() == 1.0
                && each.fit.spelled.meets(wanted)
                && !work.labels_of_the_form.contains(&each.control.label);
            (is_offered || (is_spelled || is_likely) && is_of_its_kind && !is_answer)
                && !self.has_tried(Move::Tap(each.control.key()))
                && (wish.kind != Kind::Delete || each.toggle.is_some())
        };
        // Of options that answer the same words only the likeliest is taken, and different ones from the top down.
        let options: Vec<_> = reading.candidates.iter().filter(is_option).collect();
        let rivals = options.iter().filter(|each| {
            options.first().is_some_and(|first| each.label.supplies(wish).meets(first.label.supplies(wish) & wanted))
        });
        let option = (*rivals
            .max_by(|a, b| (a.score.target + a.fit.precision()).total_cmp(&(b.score.target + b.fit.precision())))?)
        .clone();
        let harm = work.harm.clone();
        self.pass_gate(&Step::Tap(option.control.clone()), matcher, |this, kind, matcher| {
            harm.as_deref() == Some(kind) || this.asks_for(wish, kind, matcher)
        })
        .ok()?;
        self.use_control(wish, &option, matcher)
    }

    /// Opens a picker or scrolls, while the goal has words that the form has not taken.
    pub(super) fn look_for_the_rest(&mut self, wish: &Wish, reading: &Reading, matcher: &mut Matcher) -> Option<Next> {
        let (view, left, work) = (self.navigator.view.clone(), self.words_left(wish), self.progress.work.clone()?);
        let is_on_a_form = view.page != work.origin.page || view.screen.overlay.is_some() || !work.typed.is_empty();
        if left.is_empty() || !is_on_a_form || wish.kind == Kind::Search {
            return None;
        }
        let is_among_options = view.screen.overlay.is_some() && work.target.toggle.is_some();
        let is_needed = left.meets(wish.names | wish.values);
        // Any drop-down of the form may have an option that the goal names, and any row one that describes the new thing.
        let is_a_drop_down = |each: &Candidate| {
            wish.kind == Kind::Add
                && view.page != work.origin.page
                && !work.typed.is_empty()
                && !view.fields().is_empty()
                && (has_arrow(&each.control, &view)
                    || each.control.role == Role::Row && left.meets(wish.item - wish.names))
        };
        let is_picker = |each: &&Candidate| {
            let is_spelled =
                each.fit.precision() == 1.0 && each.fit.spelled.meets(left) && each.control.role == Role::Row;
            let is_worth_it =
                is_spelled || each.score.way >= if is_needed { LIKELY / 4.0 } else { LIKELY } || is_a_drop_down(each);
            is_worth_it
                && each.is_safe_to_open()
                && !each.control.leads_up()
                && !self.has_tried(Move::Tap(each.control.key()))
        };
        let picker = reading
            .candidates
            .iter()
            .filter(is_picker)
            .max_by(|a, b| a.score.way.total_cmp(&b.score.way))
            .filter(|_| work.chooser.is_none());
        if let Some(picker) =
            picker.filter(|picker| self.pass_gate(&Step::Tap(picker.control.clone()), matcher, |_, _, _| false).is_ok())
        {
            let work = self.work();
            (work.chooser, work.context.way) = (Some(view.page), picker.after.way.clone());
            work.labels_of_the_form = view.controls.iter().map(|control| control.label.clone()).collect();
            work.context.spent |= picker.fit.spelled - wish.values - wish.names;
            return Some(self.take(
                Step::Tap(picker.control.clone()),
                Aim::Look(Box::new(picker.clone())),
                format!("it may offer {:?}", wish.say(left)),
            ));
        }
        let is_in_a_chooser = work.chooser.is_some_and(|form| form != view.page);
        if !is_in_a_chooser
            && wish.kind == Kind::Add
            && let Some(typing) = self.fill_related_field(wish)
        {
            return Some(typing);
        } else if is_needed && self.navigator.should_hide_keyboard() {
            return Some(Step::HideKeyboard.because("it may cover more of the form"));
        } else if (is_needed || is_in_a_chooser || is_among_options)
            && let Some(scroll) = self.scroll_form(format!("to look for {:?}", wish.say(left)))
        {
            return Some(scroll);
        }
        match self.work().chooser.take() {
            Some(_) if is_in_a_chooser => Some(Step::Back.because(format!("{:?} is not here", wish.say(left)))),
            Some(_) => self.look_for_the_rest(wish, reading, matcher),
            None => None,
        }
    }

    pub(super) fn scroll_form(&mut self, reason: String) -> Option<Next> {
        // A tall empty field may end the screen.
        let is_unsent =
            self.work().is_unsent && !self.work().typed.is_empty() && self.navigator.view.screen.overlay.is_none();
        let may_scroll = (self.navigator.view.is_full() || is_unsent && self.navigator.view.may_scroll())
            && self.navigator.can_scroll(Direction::Down);
        let work = self.work();
        work.scrolls += usize::from(may_scroll);
        (may_scroll && work.scrolls <= MAX_SCROLLS).then(|| Step::Scroll(Direction::Down).because(reason))
    }
}
