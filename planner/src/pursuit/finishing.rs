//! Finding and pressing the button that sends a form or confirms a dialog.

use super::candidates::{Candidate, LIKELY};
use super::commit::SURE;
use super::reading::Reading;
use super::rows::has_arrow;
use super::{Aim, Pursuit};
use crate::form::{Field, sender};
use crate::goal::{Intent, Kind, Wish, is_adding};
use crate::navigator::View;
use crate::terms::{Fit, WordSet, is_in};
use crate::{Control, Move, Next, Step};
use tapsight_matching::Matcher;
use tapsight_screen::{Direction, Role};

/// These bound a form, whatever it keeps showing.
const MAX_CONFIRMATIONS: usize = 4;

/// A long one may be cut off before its mark.
fn is_a_question(text: &str) -> bool {
    text.contains('?') || asks_the_user(text)
}

/// Any other question may be the name of a row.
pub(super) fn asks_the_user(text: &str) -> bool {
    ["are you ", "do you "].iter().any(|opening| text.to_lowercase().starts_with(opening))
}

/// A question that the earlier screen did not ask.
pub(super) fn new_question<'a>(view: &'a View, before: &View) -> Option<&'a str> {
    let lines = view.screen.live_texts().map(|line| line.text.as_str());
    lines.filter(|text| is_a_question(text)).find(|text| before.screen.texts.iter().all(|old| old.text != *text))
}

impl Pursuit {
    /// Confirms a dialog or sends a form that this wish has opened. One that was open before is the user's to send,
    /// unless the goal's verb needs it sent.
    pub(super) fn finish(&mut self, wish: &Wish, reading: &Reading, matcher: &mut Matcher) -> Option<Next> {
        let (view, work, start) =
            (self.navigator.view.clone(), self.progress.work.clone()?, self.progress.start.clone()?);
        let (fields, is_overlay) = (view.fields(), view.screen.overlay.is_some());
        let has_scrolled_on = work.scrolls > 0 && !work.typed.is_empty();
        // An editor's area passes for a row or a text.
        let has_typed_below = !fields.is_empty()
            && !is_overlay
            && view.screen.keyboard.is_none()
            && view
                .controls
                .iter()
                .any(|row| matches!(row.role, Role::Row | Role::Text) && work.typed.contains(&row.label));
        // The keyboard hides some fields, and the others are then counted anew.
        let shows_a_value = |field: &Field| work.typed.iter().any(|value| Fit::between(value, &field.shown).is_exact());
        let has_typed_here = work.is_unsent
            && (has_scrolled_on
                || has_typed_below
                || work.as_typed.as_ref().is_some_and(|typed| typed.fingerprint == view.fingerprint)
                    && (wish.kind == Kind::Do || work.origin.fields().len() > 1)
                || fields.iter().any(shows_a_value)
                || fields.iter().any(|field| self.filled.contains(&(view.page, field.control.key()))));
        let is_left_to_the_goal =
            matches!(self.intents.get(1), Some((_, Intent::Touch(..) | Intent::Send | Intent::Plain(_))))
                && work.is_unsent;
        // In "open my account and change the name" an earlier part of the goal has opened it.
        let was_opened_for_it =
            self.intents.len() == 1 && self.route.0.first().is_some_and(|(first, _)| *first != view.page);
        let needs_sending = wish.must_finish
            || (has_typed_here && was_opened_for_it)
            || (has_typed_here && wish.kind != Kind::Choose)
            || (is_overlay && work.typed.is_empty());
        let is_ours =
            |control: &Control| needs_sending || view.page != start.page || start.control(&control.key()).is_none();
        // An empty form is not sent, nor one that lacks what the goal names.
        let is_empty_form = work.typed.is_empty()
            && !work.is_unsent
            && !fields.is_empty()
            && matches!(wish.kind, Kind::Add | Kind::Rename)
            && self.is_inside_the_form();
        let is_incomplete = self.is_inside_the_form()
            && self
                .words_left(wish)
                .meets(wish.names | if wish.kind == Kind::Choose { wish.values } else { WordSet::default() })
            && !work.typed.is_empty()
            && !work.is_unsent;
        let is_the_form = self.is_inside_the_form() && !fields.is_empty() && work.confirmations == 0;
        let lacks_its_name = is_the_form
            && self
                .values_left(wish)
                .iter()
                .any(|entry| entry.is_the_name || wish.kind == Kind::Add && entry.is_quoted && !entry.name.is_empty());
        // A message is not sent without the one whom the goal sends it to.
        let lacks_a_name = wish.kind == Kind::Do
            && !is_overlay
            && view.page != work.origin.page
            && work.confirmations == 0
            && work.typed.is_empty()
            && self.words_left(wish).meets(wish.names);
        if is_left_to_the_goal
            || lacks_a_name
            || self.has_a_wrong_input(wish)
            || lacks_its_name
            || work.has_withheld_its_value(wish)
            || is_empty_form
            || is_incomplete
            || work.confirmations == MAX_CONFIRMATIONS
            || work.looks > 0
            || work.target.control.declines()
        {
            return None;
        } else if wish.kind == Kind::Search {
            let has_the_focus = !work.typed.is_empty() && view.screen.keyboard.is_some();
            return (work.is_unsent && (has_typed_here || has_the_focus))
                .then(|| self.press(Step::Enter, wish, matcher));
        }
        let reaches = |keyboard: tapsight_screen::Rect| {
            view.controls.iter().any(|control| {
                control.role != Role::Field && control.bounds.gap_down(keyboard) < control.bounds.height()
            })
        };
        let may_be_hidden = self.navigator.should_hide_keyboard()
            && (fields.len() > 1
                || work.origin.page == view.page && work.origin.fields().len() > 1
                || view.screen.keyboard.is_some_and(reaches));
        let may_go_on = fields.len() > 1 && !is_overlay && view.is_full() && self.navigator.can_scroll(Direction::Down);
        // A short page beside the app's menu may pass for one that the search has seen.
        let asks_to_delete = wish.kind == Kind::Delete
            && work.confirmations == 0
            && [&work.origin, &start].iter().all(|before| new_question(&view, before).is_some_and(asks_the_user));
        let is_new_question =
            asks_to_delete || view.page != work.origin.page && !self.progress.visits.contains_key(&view.page);
        let has_ticked = self.has_ticked_a_form(wish);
        let says_the_deed = |control: &Control| {
            control.role == Role::Button && control.label.contains(' ') && wish.is_said_again_by(&control.label)
        };
        let asks = is_overlay || view.screen.live_texts().any(|line| is_a_question(&line.text));
        // A page that keeps its tabs may ask under them, with a button that has the item's name.
        let deletes_it_by_name = |each: &Candidate| {
            wish.kind == Kind::Delete
                && asks
                && work.confirmations == 0
                && each.control.role == Role::Button
                && work.origin.control(&each.control.key()).is_none()
                && each.control.label.split_once(' ').is_some_and(|(verb, name)| {
                    wish.is_said_again_by(verb)
                        && work.context.item.as_ref().is_some_and(|item| Fit::between(item, name).is_whole())
                })
        };
        let worth = |each: &Candidate| {
            let repeats_the_verb = (is_overlay
                || wish.kind == Kind::Delete
                    && work.confirmations == 0
                    && each.control.role == Role::Button
                    && view.controls.iter().filter(|other| other.label == each.control.label).count() == 1
                    && view
                        .screen
                        .live_texts()
                        .any(|line| wish.fit(&line.text).spelled.meets(wish.item - wish.item_kinds)))
                && is_new_question
                && each.control.role != Role::Text
                && each.fit.precision() == 1.0
                && each.fit.spelled.meets(wish.verbs);
            // Under a keyboard, the first button past the fields may be one more of the form's parts.
            let is_sender = has_typed_here
                && !may_be_hidden
                && !may_go_on
                && sender(&view.controls, &fields).is_some_and(|button| button.bounds == each.control.bounds);
            let saves_the_tick = has_ticked && each.control.role == Role::Button && each.control.opens_by_affirming();
            each.score.confirms
                + f32::from(
                    each.control.affirms()
                        || repeats_the_verb
                        || deletes_it_by_name(each)
                        || saves_the_tick
                        || has_typed_here && wish.kind == Kind::Do && each.control.label.eq_ignore_ascii_case("send")
                        || has_typed_here
                            && says_the_deed(&each.control)
                            && work.target.control.label != each.control.label,
                ) * LIKELY
                + f32::from(is_sender) * LIKELY * 0.9
        };
        let is_usable = |each: &&Candidate| {
            let control = &each.control;
            let is_button = each.toggle.is_none()
                && !control.declines()
                && !control.leads_up()
                && (control.opens_by_affirming() || !has_arrow(control, &view))
                // A sentence reports what was done, and is nothing to agree to.
                && (control.affirms() || !control.label.ends_with('.'))
                && !matches!(control.role, Role::Field | Role::Slider);
            // "Add label" is a part of the form, and not its button.
            let is_about_a_part = has_typed_here
                && each.fit.precision() < 1.0
                && !control.opens_by_affirming()
                && !wish.is_said_again_by(&control.label)
                && control.label.split_once(' ').is_some_and(|(verb, _)| wish.is_said_again_by(verb));
            // So is "Set new password", where the goal is about something else.
            let sets_another_thing = !is_overlay
                && control.label.to_lowercase().split_once(' ').is_some_and(|(verb, thing)| {
                    is_in("set change", verb) && !wish.fit(thing).meant().meets(wish.content())
                });
            // A form's button stands in the bar or past its inputs. One in their midst heads a column or belongs to a part.
            let is_below = |other: &&Control| {
                (other.role == Role::Field || other.role.is_toggle()) && other.bounds.top > control.bounds.bottom
            };
            let is_in_its_midst = (has_typed_here || has_ticked)
                && !is_overlay
                && control.percent[1] > 15
                && (control.is_icon || !control.opens_by_affirming() && !says_the_deed(control))
                && view.controls.iter().filter(is_below).count() >= if control.is_icon { 1 } else { 3 }
                && fields.iter().all(|field| !field.control.bounds.is_level_with(control.bounds));
            // Between the bar and the form stand its tabs.
            let is_above_it = !is_overlay
                && (has_typed_here || has_ticked)
                && work.scrolls == 0
                && control.percent[1] > 12
                && !control.saves()
                && !says_the_deed(control)
                && !each.fit.spelled.meets(wish.verbs)
                && view.controls.iter().any(|other| is_below(&other))
                && view.controls.iter().all(|other| {
                    !(other.role == Role::Field || other.role.is_toggle()) || other.bounds.top > control.bounds.bottom
                });
            // An icon that the first page's bar had too is the app's, and not this form's. So is a link at its foot.
            let is_the_apps = view.page != start.page
                && start.control(&control.key()).is_some_and(|old| match control.is_icon {
                    true => old.bounds.contains(control.point),
                    false => {
                        !is_overlay
                            && !control.affirms()
                            && !each.fit.spelled.meets(wish.verbs)
                            && !says_the_deed(control)
                            && (control.label.contains(' ') || old.bounds.contains(control.point))
                    }
                });
            // Icons down the left edge are the app's menu.
            let is_in_a_rail = control.is_icon
                && !is_overlay
                && control.percent[0] < 20
                && (control.percent[1] > 15 || work.scrolls > 0);
            // Links down its left side lead to the form's like.
            let is_beside_it = !is_overlay
                && has_typed_here
                && !control.saves()
                && !says_the_deed(control)
                && !each.fit.spelled.meets(wish.verbs)
                && !fields.is_empty()
                && fields.iter().all(|field| field.control.bounds.left > control.point.x)
                && view
                    .controls
                    .iter()
                    .filter(|other| {
                        other.bounds.gap_across(control.bounds) < 0
                            && matches!(other.role, Role::Button | Role::Link | Role::Row)
                    })
                    .count()
                    >= 3;
            // On a page that asks nothing, "yes" is a value in a table.
            let is_unasked = control.label.eq_ignore_ascii_case("yes") && !asks;
            // What comes up after a button is pressed is agreed to only if it asks for that.
            let is_an_answer = match (work.confirmations, asks) {
                _ if !is_new_question
                    || !is_overlay
                        && work.origin.control(&control.key()).is_some_and(|old| old.is_icon == control.is_icon)
                        && !asks =>
                {
                    false
                }
                // A tick in a list says how something stands.
                (1.., _) if control.is_icon && !is_overlay && control.percent[1] > 15 => false,
                _ if control.affirms() => true,
                (0, _) => asks || !fields.is_empty() || control.opens_by_affirming() || each.fit.precision() == 1.0,
                (_, true) => control.opens_by_affirming() || each.fit.precision() == 1.0 || each.score.confirms >= SURE,
                (_, false) => false,
            };
            // An Add keeps no tick, and the Next of a page that an option has led to begins something else.
            let may_keep_a_choice = !work.typed.is_empty()
                || is_overlay
                || control.opens_by_affirming()
                || (view.page == work.origin.page || !fields.is_empty())
                    && (wish.kind == Kind::Add
                        || !tapsight_matching::words(&control.label).first().is_some_and(|verb| is_adding(verb)));
            // Back among the settings after a choice, a long row that opens with "Save" is one more setting.
            let is_a_setting = control.role == Role::Row && !is_new_question && control.label.split(' ').count() > 3;
            is_button
                && !(is_unasked
                    || is_the_apps
                    || is_about_a_part
                    || sets_another_thing
                    || is_in_its_midst
                    || is_above_it
                    || is_in_a_rail
                    || is_beside_it
                    || is_a_setting)
                && is_ours(control)
                && !self.has_tried(Move::Tap(control.key()))
                && (work.is_unsent && may_keep_a_choice || is_an_answer || deletes_it_by_name(each))
                && (control.role != Role::Text || control.affirms())
        };
        match reading
            .candidates
            .iter()
            .filter(is_usable)
            .filter(|each| worth(each) >= LIKELY)
            .max_by(|a, b| worth(a).total_cmp(&worth(b)))
        {
            Some(button) => Some(self.press(Step::Tap(button.control.clone()), wish, matcher)),
            None if has_ticked => self.scroll_form("to look for the form's button".into()),
            None if !has_typed_here || !(needs_sending || view.page != start.page) => None,
            None if may_be_hidden => Some(Step::HideKeyboard.because("it may cover the form's button")),
            None if fields.len() > 1 || work.scrolls > 0 || has_typed_below => {
                self.scroll_form("to look for the form's button".into()).or_else(|| {
                    matches!(wish.kind, Kind::Add | Kind::Rename).then(|| self.press(Step::Enter, wish, matcher))
                })
            }
            // In a message's body Enter only starts a line.
            None if wish.kind == Kind::Do && super::blanks::has_headers(&view) => None,
            None => Some(self.press(Step::Enter, wish, matcher))
                .filter(|_| view.screen.keyboard.is_some() || is_overlay || wish.kind != Kind::Choose),
        }
    }

    /// A switch acts at once, but a form's checkbox or drop-down waits for its button.
    fn has_ticked_a_form(&self, wish: &Wish) -> bool {
        let (view, Some(work)) = (&self.navigator.view, &self.progress.work) else { return false };
        let known = &self.navigator.map.page(view.page).controls;
        let has_fields = known.iter().filter(|known| known.control.role == Role::Field).count() > 1;
        // In a list of settings the box ends its row, and in a list of tasks the goal names it.
        let is_a_forms = |toggle: &Control| {
            toggle.role == Role::Checkbox
                && toggle.percent[0] < 35
                && (wish.is_of_the_item || !wish.fit(&toggle.label).spelled.meets(wish.names) && !work.target.is_item())
        };
        let has_chosen = wish.kind == Kind::Choose
            && work.target.toggle.is_none()
            && work.origin.screen.overlay.is_none()
            && (work.target.control.role == Role::Link || has_fields);
        let has_ticked = work.checks.is_empty()
            && work
                .target
                .toggle
                .as_ref()
                .is_some_and(|toggle| toggle.role != Role::Switch && (has_fields || is_a_forms(toggle)));
        let has_opened_it = self.progress.start.as_ref().is_some_and(|start| start.page != view.page);
        work.is_unsent
            && work.typed.is_empty()
            && work.confirmations == 0
            && view.screen.overlay.is_none()
            && (wish.must_finish && work.checks.is_empty()
                || (has_chosen || has_ticked) && (has_opened_it || wish.must_finish))
    }

    fn press(&mut self, step: Step, wish: &Wish, matcher: &mut Matcher) -> Next {
        let harm = self.work().harm.clone();
        // Where new things are posted, to add one is to post it. A button that says "Send" is another matter.
        let is_its_submit =
            wish.kind == Kind::Add && self.work().is_unsent && step.control().is_some_and(Control::affirms);
        if let Err(refusal) = self.pass_gate(&step, matcher, |this, kind, matcher| {
            harm.as_deref() == Some(kind) || is_its_submit && kind == "send" || this.asks_for(wish, kind, matcher)
        }) {
            return self.fail(refusal);
        }
        let name = step.control().map_or("Enter".into(), Control::to_string);
        self.take(step, Aim::Finish(name), "it confirms what was asked for")
    }
}
