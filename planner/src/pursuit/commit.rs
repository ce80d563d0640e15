//! Using what a wish asks for, once, and then seeing its options, form and confirmation through.

use tapsight_matching::Matcher;
use tapsight_screen::{Role, State};

use super::candidates::Candidate;
use super::filling::rival_field;
use super::menus;
use super::reading;
use super::scales::{self, Stepper};
use super::sections::unfolded_by;
use super::verify::{Check, Item};
use super::{Aim, Pursuit, Turn};
use crate::form::sender;
use crate::goal::{Intent, Kind, Wish};
use crate::navigator::View;
use crate::scorer::Context;
use crate::terms::WordSet;
use crate::{Control, MapError, Move, Next, PageId, Step};

/// A control that may do harm passes the gate on the scorer's word alone only if that is this sure. Money never does.
pub(super) const SURE: f32 = 0.8;

/// What has been done for a wish since its target was found.
#[derive(Clone, Debug)]
pub(super) struct Work {
    /// The first control that was used, and the screen as it was then.
    pub target: Candidate,
    pub origin: View,
    pub context: Context,
    /// The kind of harm that the goal has been found to ask for.
    pub harm: Option<String>,
    /// What must show before anything is claimed.
    pub checks: Vec<Check>,
    pub evidence: Vec<String>,
    /// The values that were typed.
    pub typed: Vec<String>,
    /// The screen just after the last of them was.
    pub as_typed: Option<View>,
    /// Where a slider or a stepper has stood, and the number that it showed there.
    pub readings: Vec<(f32, f32)>,
    /// The target, if it has to wait until its form is filled.
    waiting: Option<Candidate>,
    /// The choosers that were opened from the form and have not given an option.
    pub chooser: Option<PageId>,
    /// What the form showed before that, since a list that drops down over it may pass for a part of it.
    pub labels_of_the_form: Vec<String>,
    /// Something has been typed or chosen since the last confirmation.
    pub is_unsent: bool,
    pub confirmations: usize,
    pub scrolls: usize,
    /// How often it has waited for evidence, and gone to look for it.
    pub waits: usize,
    pub looks: usize,
    /// The look for it has come to the end of its list, and goes back up.
    pub is_at_the_end: bool,
}

impl Work {
    /// Whether only a setting's name was touched, and the name or number that it is to get has gone nowhere. That may
    /// well show somewhere on the screen.
    pub(super) fn has_withheld_its_value(&self, wish: &Wish) -> bool {
        let is_a_bare_touch = |check: &Check| matches!(check, Check::Used { control, .. } if !wish.fit(&control.label).meant().meets(wish.values));
        wish.kind == Kind::Choose
            && wish.values.meets(wish.names)
            && self.typed.is_empty()
            && self.evidence.is_empty()
            && matches!(&self.checks[..], [only] if is_a_bare_touch(only))
    }
}

impl Pursuit {
    /// Uses the target. `None` if the gate forbids it.
    pub(super) fn commit(&mut self, wish: &Wish, target: &Candidate, matcher: &mut Matcher) -> Option<Next> {
        let (view, control) = (self.navigator.view.clone(), &target.control);
        let is_the_query =
            self.progress.query_box.is_some_and(|query| control.role == Role::Field && query.contains(control.point));
        let has_wandered = !self.progress.tried.is_empty();
        // The "Add" in a drawer's section adds that section's kind of thing.
        let adds_elsewhere = wish.kind == Kind::Add
            && view.is_drawer()
            && self.progress.inherited.contains_key(&control.key())
            && !wish.item_kinds.is_empty()
            && !target.after.spent.meets(wish.item_kinds);
        // A Delete that stood there before the item was found deletes what holds the item.
        let deletes_its_owner = wish.kind == Kind::Delete
            && target.after.item.is_some()
            && target.item.is_none()
            && !control.is_icon
            && view.screen.overlay.is_none()
            && self.progress.item.as_ref().is_some_and(|item| item.was_listed_under(control));
        if is_the_query
            || deletes_its_owner
            || adds_elsewhere
            || (has_wandered && target.lacks_its_owner(wish, &view))
            || (control.is(State::Disabled) && wish.kind == Kind::Open)
        {
            return None;
        } else if let Some(rival) = rival_field(wish, target, &view) {
            let (said, own) = (wish.say(target.fit.spelled), &control.label);
            return Some(self.fail(format!("{said:?} is ambiguous: the form has {own:?} and {rival:?}; name one")));
        } else if wish.only_looks(&control.label)
            && (target.toggle.is_some() || matches!(control.role, Role::Field | Role::Slider))
        {
            if let Some(text) = target.text_apart(wish, &view) {
                let aim = Aim::Commit(Box::new(target.clone()));
                return Some(self.take(Step::Tap(text), aim, "it is what the goal names"));
            }
            let opens = |other: &Control| {
                other.label == control.label && other.role == Role::Row && other.toggle(&view.controls).is_none()
            };
            let has_more_to_show = view.controls.iter().any(opens) || (target.is_item() && wish.verb == "open");
            // Nothing more will show whether it is the right one, and a field's text is no place.
            // "The archived books" are not a box that says "Archive".
            let things = wish.item.places().next_back().filter(|at| wish.words[*at].text.ends_with('s'));
            let is_a_list = things.is_some_and(|at| !target.fit.spelled.holds(WordSet::from_iter([at])))
                && target.fit.precision() == 1.0;
            let is_it = !has_more_to_show
                && !is_a_list
                && (target.fit.precision() == 1.0 && target.after.spent.holds(wish.content())
                    || target.fit.precision() < 1.0 && target.score.target >= SURE && wish.names.is_empty())
                && !(control.role == Role::Field && things.is_some())
                && !(control.role == Role::Field
                    && view.fields().iter().any(|field| {
                        field.control.bounds == control.bounds
                            && field.shown.to_lowercase().starts_with(&field.name.to_lowercase())
                    }));
            return is_it.then(|| Next::Done(format!("{control} is on the screen")));
        }
        let is_spelled = target.fit.precision() == 1.0 && target.fit.spelled.meets(wish.verbs);
        let is_asked_for = |this: &Self, harm: &str, matcher: &mut Matcher| {
            let is_a_deed = matches!(wish.kind, Kind::Do | Kind::Delete | Kind::Add);
            let is_sure =
                target.score.target >= SURE && harm != "money" && (wish.kind == Kind::Do || target.toggle.is_some());
            // The task "Buy milk" buys nothing when it is ticked.
            let is_its_box = wish.kind == Kind::Toggle
                && target.toggle.is_some()
                && target.fit.precision() == 1.0
                && target.fit.spelled.holds(wish.item);
            this.asks_for(wish, harm, matcher)
                || is_its_box
                || ((target.toggle.is_some() || !wish.is_forbidding()) && (is_a_deed && is_spelled || is_sure))
        };
        self.pass_gate(&Step::Tap(control.clone()), matcher, is_asked_for).ok()?;
        if wish.kind == Kind::Open && !target.changes_something() {
            return Some(self.take(
                Step::Tap(control.clone()),
                Aim::Commit(Box::new(target.clone())),
                "it is what the goal names",
            ));
        }
        self.progress.item = target.item.as_ref().map(|item| Item::among(item, &view)).or(self.progress.item.take());
        let work = self.progress.work.insert(Work {
            target: target.clone(),
            context: Context { has_committed: true, ..target.after.clone() },
            harm: self.permitted.clone(),
            checks: Vec::new(),
            evidence: Vec::new(),
            typed: Vec::new(),
            as_typed: None,
            readings: Vec::new(),
            waiting: None,
            chooser: None,
            is_unsent: false,
            confirmations: 0,
            scrolls: 0,
            waits: 0,
            looks: 0,
            is_at_the_end: false,
            labels_of_the_form: Vec::new(),
            origin: view.clone(),
        });
        // A button that sends a form, such as an Add beside a field, comes after that form's values.
        let fields = view.fields();
        let is_beside = fields
            .iter()
            .any(|field| field.control.bounds.is_level_with(control.bounds) && !field.is_search_box(&view.controls));
        let has_own_form = fields.iter().any(|field| !field.is_search_box(&view.controls))
            && sender(&view.controls, &fields).is_some_and(|button| button.bounds == control.bounds);
        if control.role != Role::Field
            && target.toggle.is_none()
            && (is_beside || has_own_form)
            && wish.kind != Kind::Delete
        {
            work.waiting = Some(target.clone());
            if let Some(typing) = self.fill_next_field(wish) {
                return Some(typing);
            }
        }
        self.use_control(wish, target, matcher)
    }

    pub(super) fn work(&mut self) -> &mut Work {
        self.progress.work.as_mut().expect("only called after the commit")
    }

    /// Flips, slides, fills or taps a control, as suits it.
    pub(super) fn use_control(&mut self, wish: &Wish, target: &Candidate, matcher: &mut Matcher) -> Option<Next> {
        let (mut control, is_in_a_dialog) = (target.control.clone(), self.navigator.view.screen.overlay.is_some());
        let has_confirmation = self.navigator.view.controls.iter().any(Control::affirms);
        let is_set = target.shows_the_value(wish, &self.navigator.view);
        let is_an_option = self.work().chooser.is_some()
            && !self.work().labels_of_the_form.contains(&control.label)
            && target.fit.precision() == 1.0;
        let stepped_to = Stepper::of(&control, &self.navigator.view).and(scales::wanted(wish, &control));
        self.progress.tried.insert((self.navigator.view.page, Move::Tap(control.key())));
        let work = self.work();
        (work.waiting, work.context.spent) = (None, work.context.spent | target.after.spent | wish.verbs);
        match (&target.toggle, control.role) {
            (Some(toggle), _) => {
                let (is_on, is_option) = (
                    toggle.is(State::Checked),
                    toggle.role == Role::Radio || target.fit.spelled.meets(wish.values) && wish.kind == Kind::Choose,
                );
                let wanted = is_option && !wish.is_forbidding() || wish.wants_on(&control.label, is_on);
                // In a dialog without an OK, tapping the option that is already chosen is what closes it.
                if is_on == wanted
                    && !(is_in_a_dialog
                        && !has_confirmation
                        && (toggle.role == Role::Radio || wish.kind == Kind::Choose))
                {
                    work.evidence.push(format!("{control} is already {}", if is_on { "on" } else { "off" }));
                    work.is_unsent |= is_in_a_dialog;
                    return self.carry_on(wish, matcher).ok();
                }
                control = toggle.clone();
            }
            _ if is_set => {
                work.evidence.push(format!("the drop-down shows {:?}", control.label));
                work.is_unsent = true;
                return self.carry_on(wish, matcher).ok();
            }
            (_, Role::Field) if !is_an_option => {
                let field =
                    self.navigator.view.fields().into_iter().find(|field| field.control.bounds == control.bounds)?;
                // A form's values each go to their own field, whichever of them caught the eye.
                let has_own_fields = wish.kind == Kind::Add && wish.entries.iter().any(|entry| entry.is_the_name);
                match self.value_for(wish, &field).filter(|_| !has_own_fields) {
                    Some(value) => {
                        let field = self.field_that_suits(wish, &value, field);
                        return Some(self.type_value(wish, &field, &value, "the goal gives its value"));
                    }
                    None => return self.fill_next_field(wish).or_else(|| self.abandon()),
                }
            }
            (_, Role::Slider) => {
                let view = &self.navigator.view;
                let (wanted, readings) =
                    (scales::wanted(wish, &control), Vec::from_iter(scales::sample(&control, view)));
                let share = wanted.and_then(|wanted| scales::next_place(wanted, &readings)).or(wish.share());
                let Some(aimed) = share.and_then(|share| scales::aimed_at(share, &control, view)) else {
                    return self.abandon();
                };
                (control, self.work().readings) = (aimed, readings);
            }
            _ if let Some(number) = stepped_to => {
                (work.readings, work.is_unsent) = (Vec::new(), true);
                work.context.spent |= wish.fit(&number.to_string()).spelled;
                work.checks.push(Check::Stepper(Box::new(control)));
                return self.carry_on(wish, matcher).ok();
            }
            _ => {}
        }
        self.permitted = self.work().harm.clone();
        Some(self.take(Step::Tap(control), Aim::Commit(Box::new(target.clone())), "it is what the goal asks for"))
    }

    /// The target turned out to be of no use before anything was done with it, so the search goes on.
    fn abandon(&mut self) -> Option<Next> {
        self.progress.work.take_if(|work| work.checks.is_empty() && work.typed.is_empty() && work.evidence.is_empty());
        None
    }

    pub(super) fn judge_commit(
        &mut self,
        wish: &Wish,
        used: Candidate,
        before: &View,
        has_changed: bool,
    ) -> Result<Option<Next>, MapError> {
        let intent = Intent::Wish(Box::new(wish.clone()));
        if let Some(evidence) = super::stepping::stepped(&intent, &before.screen, &self.navigator.view.screen) {
            return Ok(Some(Next::Done(evidence)));
        }
        if has_changed && self.progress.work.as_ref().is_none_or(|work| work.target.control == used.control) {
            self.navigator.map.achieve(&wish.identity(), before.page, &Move::Tap(used.control.key()))?;
        }
        if let Some(undoing) = self.progress.work.is_none().then(|| self.put_back(&used, before)).flatten() {
            return Ok(Some(undoing));
        }
        let Some(work) = &mut self.progress.work else {
            return Ok(self.judge_opening(wish, &used, before, has_changed));
        };
        let is_the_target = work.target.control.key() == used.control.key();
        let (view, is_harmless) = (&self.navigator.view, is_the_target && work.harm.is_none() && work.typed.is_empty());
        // A place may be named like a command, and an Add may only ask what to add.
        let is_a_place = wish.kind == Kind::Open
            && view.page != before.page
            && view.screen.overlay.is_none()
            && self.navigator.trail.contains(&before.page);
        let is_a_menu = wish.kind == Kind::Add
            && !(menus::opened_by(&used.control, before, view).is_empty()
                && unfolded_by(&used.control, before, view).is_empty());
        if is_harmless && used.toggle.is_none() && (is_a_place || is_a_menu) {
            self.progress.work = None;
            self.changes.0.pop_if(|_| used.changes_something());
            return Ok(if is_a_place {
                self.judge_opening(wish, &used, before, has_changed)
            } else {
                self.arrive(&used, before, has_changed);
                None
            });
        }
        let is_a_deed = work.harm.is_some() || (is_the_target && !work.typed.is_empty());
        let was_to_open = wish.kind == Kind::Open && used.toggle.is_none();
        let is_plain_text = used.control.role == Role::Text && used.toggle.is_none() && work.typed.is_empty();
        if !has_changed && is_the_target && (is_plain_text || (was_to_open || !used.changes_something()) && !is_a_deed)
        {
            // It was no control after all.
            self.changes.0.pop_if(|_| used.changes_something());
            return Ok(self.abandon());
        }
        let awaits_its_ok = self.navigator.view.page == before.page
            && before.screen.overlay.is_some()
            && self.navigator.view.controls.iter().any(Control::affirms);
        let is_input = used.toggle.is_some() || used.control.role == Role::Slider;
        let is_option = is_input || awaits_its_ok || wish.kind == Kind::Choose || !is_the_target;
        (work.is_unsent, work.chooser) = (is_option, None);
        work.checks.push(Check::after_using(wish, &used, before, has_changed));
        // An option in a menu looks like any row, and shows what it was by closing the menu.
        let has_closed_a_menu = is_option && has_changed && !self.navigator.trail.contains(&before.page);
        let has_opened_a_page = self.navigator.view.page != before.page
            && self.navigator.trail.contains(&before.page)
            && work.typed.is_empty();
        if !used.changes_something() && (has_closed_a_menu || (is_a_deed && !has_opened_a_page)) {
            self.changes.0.push(format!("tap {}", used.control));
        }
        Ok(None)
    }

    /// The next thing that the form or dialog needs, or else the verdict.
    pub(super) fn carry_on(&mut self, wish: &Wish, matcher: &mut Matcher) -> Turn {
        // What a scroll brings into view before anything is sent is the form's own text.
        let work = self.progress.work.as_ref().filter(|work| work.scrolls == 0 || !work.is_unsent);
        if let Some(complaint) = work.and_then(|work| self.complaint(&work.origin)) {
            return Ok(self.fail(format!("the app answers {complaint:?}")));
        }
        if let Some(touch) = self.adjust(wish).or_else(|| self.use_open_calendar(wish)) {
            return Ok(touch);
        }
        self.settle_checks(wish);
        let (title, view) = (wish.fit(self.title()).spelled, self.navigator.view.clone());
        let work = self.work();
        work.context.spent |= title - wish.values;
        let (context, waiting) = (work.context.clone(), work.waiting.clone());
        let (is_inside, reading) = (self.is_inside_the_form(), reading::read(wish, &context, &view, None));
        self.trace(wish, &context, &reading);
        if is_inside
            && let Some(next) = self.choose_option(wish, &reading, matcher).or_else(|| self.fill_next_field(wish))
        {
            return Ok(next);
        } else if let Some(target) = waiting {
            return Ok(match (target.control.find_again(&view.screen), self.navigator.should_hide_keyboard()) {
                (Some(control), _) => self
                    .use_control(wish, &Candidate { control, ..target }, matcher)
                    .unwrap_or_else(|| Next::Stuck(self.gap())),
                (None, true) => Step::HideKeyboard.because("it may cover the form's button"),
                (None, false) => Next::Stuck(format!("{} has gone", target.control)),
            });
        } else if is_inside && let Some(next) = self.look_for_the_rest(wish, &reading, matcher) {
            return Ok(next);
        }
        if let Some(confirming) = self.finish(wish, &reading, matcher) {
            return Ok(confirming);
        } else if let Some(work) = self.take_back_a_mere_look(wish) {
            self.arrive(&work.target, &work.origin, view.fingerprint != work.origin.fingerprint);
            return self.seek(wish, matcher);
        }
        Ok(self.verify(wish))
    }

    /// A target that has only opened a menu or a page without a form was a step on the way, and the search goes on from there.
    fn take_back_a_mere_look(&mut self, wish: &Wish) -> Option<Work> {
        let (view, work) = (&self.navigator.view, self.progress.work.as_ref()?);
        let is_a_look = self.changes.0.len() == self.changes.1
            && work.harm.is_none()
            && work.evidence.is_empty()
            && view.fields().iter().all(|field| field.is_search_box(&view.controls) || work.origin.page == view.page)
            && self.proof(wish, work).is_err();
        self.progress.work.take_if(|_| is_a_look)
    }

    /// Whether the screen is the target's own, or one that the target opened, and has not been sent.
    pub(super) fn is_inside_the_form(&self) -> bool {
        self.progress.work.as_ref().is_some_and(|work| {
            let is_deeper = self.navigator.view.page != work.origin.page;
            work.looks == 0
                && self.navigator.trail.contains(&work.origin.page)
                && (is_deeper || work.confirmations == 0)
        })
    }

    /// The words that something has still to account for.
    pub(super) fn words_left(&self, wish: &Wish) -> WordSet {
        self.progress.work.as_ref().map_or(wish.content(), |work| {
            wish.content() - work.context.spent - wish.fit("new another called named titled").spelled
        })
    }
}
