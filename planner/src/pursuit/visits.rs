//! What the search knows of each screen: from arriving there, and from the map.

use std::collections::{HashMap, HashSet};

use tapsight_screen::{Role, Screen};

use super::Pursuit;
use super::candidates::{Candidate, LIKELY, MIN_TARGET};
use super::leads::CURIOSITY;
use super::reading;
use super::sections::unfolded_by;
use super::verify::Item;
use crate::goal::Wish;
use crate::navigator::View;
use crate::scorer::Context;
use crate::terms::Fit;
use crate::{Control, MapError, Move, PageId};

/// Of the remembered screens that have a word of the wish, only this many of the nearest are read.
const MAX_REMEMBERED: usize = 8;

/// What is known of a screen for the current intent.
#[derive(Clone, Debug)]
pub(super) struct Visit {
    pub context: Context,
    /// How likely the way to it was to be the right one.
    pub promise: f32,
    /// What each move on it is worth, apart from that.
    pub leads: HashMap<Move, f32>,
    /// Nothing spoke for the control that led to it.
    pub was_a_guess: bool,
    pub scrolls: i32,
    /// The wish's item is one of its rows.
    pub lists_the_item: bool,
    /// The keys of that row and its controls.
    pub the_items_keys: HashSet<String>,
    /// The keys of the controls that have a word of the wish.
    pub named: HashSet<String>,
}

impl Default for Visit {
    fn default() -> Self {
        Self {
            context: Context::default(),
            promise: 1.0,
            leads: HashMap::new(),
            was_a_guess: false,
            scrolls: 0,
            lists_the_item: false,
            the_items_keys: HashSet::new(),
            named: HashSet::new(),
        }
    }
}

impl Pursuit {
    /// Carries what a tap has accounted for over to the screen that it opened.
    pub(super) fn arrive(&mut self, tapped: &Candidate, before: &View, has_changed: bool) {
        if has_changed && super::paging::is_the_next_page(&tapped.control, before) {
            // The next page of a list passes for the same page, whose arrow and whose end are new all the same.
            let (page, again) = (
                self.navigator.view.page,
                [Move::Tap(tapped.control.key()), Move::Scroll(tapsight_screen::Direction::Down)],
            );
            again.into_iter().for_each(|made| _ = self.progress.tried.remove(&(page, made)));
            self.progress.visits.entry(page).or_default().scrolls = 0;
        }
        self.note_section(tapped, before);
        self.note_menu(tapped, before, tapped.score.target > tapped.score.way);
        let inherited = self.progress.inherited.get(&tapped.control.key()).filter(|_| before.is_drawer());
        let lead = (tapped.lead() + inherited.unwrap_or(&0.0)).max(tapped.score.target);
        let page = self.navigator.view.page;
        let promise = self.progress.visits.get(&before.page).map_or(1.0, |parent| parent.promise)
            * (2.0 * lead).clamp(CURIOSITY, 1.0).sqrt();
        // A step that the goal's own words bear out makes up for the guesses before it.
        let known = self.progress.visits.get(&before.page).map(|parent| parent.context.spent).unwrap_or_default();
        let promise = if tapped.control.is_icon || known.holds(tapped.fit.spelled) { promise } else { promise.sqrt() };
        let is_a_whole_part = tapped.control.is_in_the_bottom_bar() || self.navigator.view.is_drawer();
        let promise = if is_a_whole_part { promise.max(LIKELY) } else { promise };
        self.progress.tabs_seen.extend(tapped.control.is_in_the_bottom_bar().then(|| Move::Tap(tapped.control.key())));
        let has_returned = page != before.page
            && !self.navigator.trail.contains(&before.page)
            && self.progress.visits.contains_key(&page);
        // An item that has only lit up is still one of its list's, whose other controls are not its own.
        let is_new = |now: &&Control| {
            now.label.contains(char::is_alphabetic)
                && before.screen.texts.iter().all(|old| !old.text.contains(&now.label))
                && before.controls.iter().all(|old| old.label != now.label)
        };
        let has_only_lit_up = tapped.is_item() && !self.navigator.view.controls.iter().any(|now| is_new(&now));
        let names_its_section =
            !tapped.fit.spelled.is_empty() && !unfolded_by(&tapped.control, before, &self.navigator.view).is_empty();
        let is_in_place = page == before.page
            && (!has_changed
                || has_only_lit_up
                || before.is_drawer()
                    && before.controls.len() == self.navigator.view.controls.len()
                    && !names_its_section
                || (tapped.item.is_none() && lead < LIKELY && !names_its_section));
        if !has_returned && !is_in_place {
            self.forget_other_items(tapped, before);
            let is_repeated = unfolded_by(&tapped.control, before, &self.navigator.view).iter().any(|row| {
                Fit::between(&tapped.control.label, &row.label).is_whole()
                    && !row.label.contains(char::is_numeric)
                    && tapped.score.target >= MIN_TARGET[0]
            });
            let visit = self.progress.visits.entry(page).or_default();
            // A section that has a row of its own name leaves its words to that row.
            let spent = if is_repeated { known } else { tapped.after.spent };
            (visit.context, visit.promise) = (Context { spent, ..tapped.after.clone() }, promise);
            visit.was_a_guess = tapped.lead().max(tapped.score.target) < MIN_TARGET[0];
            self.progress.item =
                tapped.item.as_ref().map(|item| Item::among(item, before)).or(self.progress.item.take());
        }
    }

    /// The pages of a list's items pass for one page. What was tried there for another item says nothing of this one,
    /// and only this item's row leads back to it.
    fn forget_other_items(&mut self, tapped: &Candidate, before: &View) {
        let (page, made) = (self.navigator.view.page, Move::Tap(tapped.control.key()));
        let is_further = |visit: &Visit| !visit.context.spent.holds(tapped.after.spent);
        if page == before.page || !self.progress.visits.get(&page).is_some_and(is_further) {
            return;
        }
        self.progress.visits.remove(&page);
        self.progress.tried.retain(|(on, _)| *on != page);
        let exits = self.navigator.map.page(before.page).exits().iter();
        let others: Vec<_> = exits
            .filter(|(exit, to)| *to == page && *exit != made)
            .map(|(exit, _)| (before.page, exit.clone()))
            .collect();
        self.navigator.barred.extend(others);
    }

    /// Notes the controls that the map remembers for this wish: the one that met it before, and likely targets.
    pub(super) fn recall(&mut self, wish: &Wish) -> Result<(), MapError> {
        let (map, ways) = (&self.navigator.map, self.navigator.ways());
        let mut hits: HashMap<PageId, usize> = HashMap::new();
        let pages = wish.content().places().flat_map(|at| map.pages_with(&wish.words[at].text));
        pages
            .filter(|page| ways.get(page).is_some_and(|way| way.length > 0))
            .for_each(|page| *hits.entry(page).or_default() += 1);
        let mut nearest: Vec<_> =
            hits.into_iter().map(|(page, hits)| (std::cmp::Reverse(hits), ways[&page].length, page)).collect();
        nearest.sort_unstable();
        for (.., id) in nearest.into_iter().take(MAX_REMEMBERED) {
            let controls: Vec<_> = map
                .page(id)
                .controls
                .iter()
                .map(|known| known.control.clone())
                .filter(|control| wish.fit(&control.label).spelled.meets(wish.content()))
                .collect();
            let view = View { controls, screen: Screen::default(), ..View::default() };
            let reading = reading::read(wish, &Context::default(), &view, None);
            let is_title = |control: &Control| control.role == Role::Text && control.label == map.page(id).title();
            let likely = reading
                .candidates
                .iter()
                .filter(|each| (each.is_target(wish, &view) || each.is_item()) && !is_title(&each.control));
            let leads: HashMap<_, _> =
                likely.map(|each| (Move::Tap(each.control.key()), 2.0 * each.lead().max(each.score.target))).collect();
            self.progress.visits.insert(id, Visit { leads, ..Visit::default() });
        }
        if let Some((page, made)) =
            map.achievement(&wish.identity())?.filter(|(page, _)| ways.get(page).is_some_and(|way| way.length > 0))
        {
            self.progress.visits.entry(page).or_default().leads.insert(made, 4.0);
        }
        Ok(())
    }
}
