//! What shows that a place is open.

use super::Pursuit;
use super::candidates::{Candidate, LIKELY};
use super::reading::{self, Reading};
use super::rows::has_arrow;
use super::sections::{has_folded, unfolded_by};
use crate::goal::{Kind, Wish};
use crate::layout::headings;
use crate::navigator::View;
use crate::scorer::Context;
use crate::terms::is_in;
use crate::{Control, Next, Secrets, Step};
use tapsight_screen::{Role, State};

/// Words of a goal that name no place.
const SAY_NOTHING: &str = "have has had was were current information info details contents things entries list app";

/// A search that has made more moves than this has been guessing.
pub(super) const LONG_SEARCH: usize = 5;

/// Whether the page is only the owner of what is wanted, as Garden's is for "the tasks of Garden". A list of tasks that
/// was passed on the way says nothing of it: only its own headings do, and the control that led to it.
fn is_only_its_owner(wish: &Wish, view: &View, context: &Context) -> bool {
    let thing = wish.item - wish.fit(SAY_NOTHING).spelled;
    let mut its_names = headings(&view.screen).map(|heading| &heading.label).chain(context.way.last());
    !thing.is_empty()
        && (wish.names - wish.item)
            .meets(context.spent | wish.fit(view.title().map_or("", |title| &title.label)).spelled)
        && !its_names.any(|name| wish.fit(name).meant().meets(thing))
}

impl Pursuit {
    /// Whether a label names one thing where the goal asks for all of them, and the app has a menu that may list those.
    pub(super) fn has_a_list_to_find(&self, wish: &Wish, label: &str) -> bool {
        let view = &self.navigator.view;
        let has_a_menu = view.menu_icon().is_some() || !self.navigator.drawers.is_empty();
        let is_from_the_menu =
            self.navigator.trail.iter().nth_back(1).is_some_and(|page| self.navigator.drawers.contains(page));
        wish.wants_more_than(label) && has_a_menu && !view.is_drawer() && !is_from_the_menu
    }

    /// Whether the screen that shows is the place that a wish asks for; or why it cannot go on from here.
    pub(super) fn is_there_already(&self, wish: &Wish, context: &Context, reading: &Reading) -> Option<Next> {
        let view = &self.navigator.view;
        if reading.twins.len() > 1 && matches!(wish.kind, Kind::Delete | Kind::Rename) {
            return Some(Next::Stuck(format!(
                "{:?} is ambiguous: {} rows have that name",
                reading.twins[0].label,
                reading.twins.len()
            )));
        }
        let title = view.title()?;
        let fit = wish.fit(&title.label);
        let is_spelled = (fit.spelled | context.spent).holds(wish.content())
            && fit.spelled.meets(wish.content())
            && fit.precision() >= 0.5;
        // The goal has another word for it, and so had the control that led here.
        let is_its_like = fit.meant().holds(wish.content())
            && context.spent.holds(wish.content())
            && fit.explained.len() <= wish.content().len();
        // A page that a mere guess has led to must have the goal's own words.
        let is_a_guess =
            self.progress.visits.get(&view.page).is_some_and(|visit| visit.was_a_guess) && fit.spelled.is_empty();
        // One "Recipe" is not "the dishes", however near the words are.
        let is_one_of_their_like = fit.spelled.is_empty()
            && !title.label.ends_with('s')
            && wish.say(wish.item).strip_suffix('s').is_some_and(|one| self.has_a_list_to_find(wish, one));
        let is_meant = (is_its_like || reading.title >= (1.0 + LIKELY) / 2.0)
            && !is_a_guess
            && !is_one_of_their_like
            && (fit.spelled | context.spent).holds(wish.names)
            && !fit.is_opposed;
        // "Photos and videos" as a title is not enough while a row says "Photos" and no more.
        let is_better = |each: &Candidate| {
            each.is_target(wish, view)
                && !self.has_tried(crate::Move::Tap(each.control.key()))
                && !each.control.is(State::Selected)
                && (!fit.spelled.holds(each.fit.spelled & wish.content())
                    || each.fit.precision() > fit.precision()
                    || each.toggle.is_some())
        };
        // A drop-down in the bar stays the same from page to page, and "Go to…" there asks and does not tell.
        let is_a_switcher = has_arrow(&Control::of(title, &view.screen), view)
            || title.label.ends_with(['…', '.']) && fit.precision() < 1.0;
        // "Garden: Open day" opens the open day, though the bar there may say "Garden".
        let is_about_more = view.opened_by.as_ref().is_some_and(|row| {
            let rest = row.strip_prefix(&title.label).map(|rest| rest.trim_start_matches([':', ' ', '-']));
            view.screen.live_texts().any(|line| Some(line.text.as_str()) == rest)
        });
        // A dialog's title may be a line of the page that shows beside a menu.
        let is_behind = view
            .screen
            .overlay
            .is_some_and(|area| !area.grown(title.bounds.height(), 2 * title.bounds.height()).contains(title.point));
        let is_sound = !is_about_more
            && !is_behind
            && !self.has_a_list_to_find(wish, &title.label)
            && !wish.is_a_modifier_in(&title.label)
            && !is_only_its_owner(wish, view, context)
            && (!is_a_switcher || fit.precision() == 1.0 && fit.spelled.holds(wish.content()));
        (wish.kind == Kind::Open && is_sound && (is_spelled || is_meant) && !reading.candidates.iter().any(is_better))
            .then(|| Next::Done(format!("the screen is titled {:?}", title.label)))
    }

    /// A place is open when the control that names it has led to a new page, and nothing there names it better.
    pub(super) fn judge_opening(
        &mut self,
        wish: &Wish,
        tapped: &Candidate,
        before: &View,
        has_changed: bool,
    ) -> Option<Next> {
        self.arrive(tapped, before, has_changed);
        let (view, control) = (&self.navigator.view, &tapped.control);
        let news = view.controls.iter().filter(|now| before.controls.iter().all(|old| old.label != now.label)).count();
        let gone = before.controls.iter().filter(|old| view.controls.iter().all(|now| now.label != old.label)).count();
        if has_changed && has_folded(control, before, view) {
            return Some(Step::Tap(control.clone()).because("it has only folded its section, so it is put back"));
        } else if !unfolded_by(control, before, view).is_empty() {
            return None;
        }
        // A list that was still gliding shows new rows too.
        let has_only_moved = view.page == before.page
            && view
                .control(&control.key())
                .is_some_and(|now| now.role != Role::Tab && !now.bounds.contains(control.point));
        // A table's heading sorts it, and then about as much goes as comes.
        let has_only_stirred = control.role != Role::Tab
            && view.screen.overlay == before.screen.overlay
            && gone >= 2
            && 3 * gone < before.controls.len()
            && news <= gone + 1
            && view.controls.iter().any(|now| now.bounds.contains(control.point) && now.label.contains(&control.label))
            && view.title().map(|title| &title.label) == before.title().map(|title| &title.label);
        let has_led = has_changed
            && !has_only_stirred
            && !has_only_moved
            && (view.page != before.page
                || news >= 3
                || (gone >= 3 && tapped.fit.precision() == 1.0)
                || (control.role == Role::Tab && view.fingerprint != before.fingerprint));
        if self.error_page().is_some() {
            return None;
        } else if !has_led {
            // A section's heading opens nothing, and to see the section is to have it on the screen.
            let is_a_heading = control.role == Role::Text
                && is_in("see view read find", &wish.verb)
                && tapped.fit.precision() == 1.0
                && tapped.fit.spelled.holds(wish.content());
            return (is_a_heading || control.is(State::Selected)).then(|| {
                Next::Done(format!("{control} is {}", if is_a_heading { "on the screen" } else { "selected" }))
            });
        }
        if !tapped.label.supplies(wish).meets(wish.item) && is_only_its_owner(wish, view, &tapped.after) {
            let context = &mut self.progress.visits.entry(view.page).or_default().context;
            context.spent = context.spent - wish.item;
            return None;
        }
        let left = wish.content() - tapped.after.spent - wish.fit(self.title()).spelled - wish.fit("all every").spelled;
        let reading = reading::read(wish, &tapped.after, view, None);
        let goes_on = |each: &Candidate| {
            let says_it_all = each.fit.spelled.holds(wish.content());
            let says_more = each.fit.spelled.meets(left)
                || (says_it_all && !tapped.fit.spelled.holds(wish.content()))
                || (each.fit.is_exact() && !tapped.fit.is_exact());
            let is_its_heading = each.control.role == Role::Text
                && (tapped.is_item() && each.fit.spelled.holds(tapped.fit.spelled)
                    || headings(&view.screen).any(|heading| heading.bounds == each.control.bounds));
            says_more
                && !is_its_heading
                && before
                    .control(&each.control.key())
                    .is_none_or(|old| old.key() == control.key() && old.bounds != each.control.bounds)
                && (each.is_target(wish, view) || each.lead() >= LIKELY && each.is_safe_to_open())
        };
        let is_headed_by = |words| headings(&view.screen).any(|heading| wish.fit(&heading.label).spelled.holds(words));
        // An item that was passed earlier on the way has been left again, if this page lists it.
        let own_words = wish.item - wish.item_kinds;
        let is_listed_again = |each: &Candidate| {
            each.control.role == Role::Row
                && wish.content() == wish.item
                && !wish.item_kinds.is_empty()
                && !tapped.label.supplies(wish).meets(own_words)
                && each.fit.precision() == 1.0
                && each.fit.spelled == own_words
                && !is_headed_by(own_words)
        };
        // A list that has "Garden" among its rows is not yet "the garden project".
        let is_still_listed = |each: &Candidate| {
            matches!(each.control.role, Role::Row | Role::Link | Role::Tab)
                && each.fit.spelled.meets(left - wish.fit(SAY_NOTHING).spelled)
                && each.fit.precision() >= 0.5
                && !each.control.is(State::Selected)
                && each.toggle.is_none()
        };
        let is_barred = view.fields().iter().any(|field| Secrets::is_secret_name(&field.name))
            && self.brief.values.for_field("password").is_some();
        // "Mail" is only a part of "the mail I have sent", unless the new screen speaks of the rest.
        let shown = view
            .screen
            .live_texts()
            .fold(wish.fit(SAY_NOTHING).spelled, |all, line| all | wish.fit(&line.text).meant());
        let has_a_rival = before.controls.iter().any(|other| {
            other.role == control.role
                && other.label != control.label
                && !tapped.fit.spelled.is_empty()
                && wish.fit(&other.label).spelled == tapped.fit.spelled
        });
        // In "the notes of the garden project" the way has passed "garden", and the last word only says what that is.
        let is_the_owners_kind = left.len() == 1
            && !left.meets(wish.item | wish.names)
            && tapped.fit.spelled.holds(wish.item)
            && !(tapped.after.spent - wish.item - wish.verbs).is_empty();
        // An item's page shows its name, and seldom says what kind of thing it is.
        let is_its_own_page = tapped.is_item()
            && wish.item_kinds.holds(left)
            && shown.holds(wish.names)
            && (wish.names.meets(wish.item) || is_headed_by(tapped.fit.spelled));
        // There the kind's word, as in a trail of pages, only leads away again.
        let is_headed_by_it = is_its_own_page
            && !is_barred
            && is_headed_by(wish.item - wish.item_kinds)
            && wish.content() == wish.item
            && wish.names.meets(wish.item);
        if is_headed_by_it {
            return Some(Next::Done(format!("{control} opened its page")));
        }
        let is_only_a_part = !is_its_own_page
            && (tapped.fit.precision() == 1.0 || has_a_rival)
            && !tapped.label.is_icon
            && !shown.holds(left)
            && !is_the_owners_kind
            && left.len() <= tapped.fit.spelled.len() + 1;
        // A sentence that has one of the goal's words may lead anywhere.
        let is_unnamed = tapped.fit.is_in_passing()
            && tapped.fit.explained.len() > 3
            && !tapped.is_item()
            && !headings(&view.screen).any(|heading| wish.fit(&heading.label).meant().meets(wish.content()));
        // A shape stands for many things, so one that a long search has come upon needs the page to bear it out.
        let is_a_lucky_icon = tapped.label.is_icon
            && self.progress.tried.len() > LONG_SEARCH
            && wish.fit(&control.label).spelled.is_empty()
            && !headings(&view.screen)
                .any(|heading| wish.fit(&heading.label).meant().meets(wish.content() - wish.fit(SAY_NOTHING).spelled));
        (!is_barred
            && !is_a_lucky_icon
            && !is_unnamed
            && !is_only_a_part
            && !reading.candidates.iter().any(|each| goes_on(each) || is_still_listed(each) || is_listed_again(each)))
        .then(|| Next::Done(format!("{control} opened a new screen")))
    }
}
