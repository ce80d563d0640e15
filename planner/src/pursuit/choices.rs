//! The moves that are worth trying for a wish, here or on any known screen, best first.

use std::collections::HashMap;

use tapsight_matching::Matcher;
use tapsight_screen::{Affordance, Direction, Role};

use super::Pursuit;
use super::ranking::{Rank, is_opener, rank};
use crate::goal::Wish;
use crate::navigator::Way;
use crate::{Control, Move, PageId};

/// What one step of travel costs, in a move's value.
const PER_STEP: f32 = 0.1;
/// Of the remembered screens that have a word of the wish, only this many of the nearest are weighed.
const MOST_REMEMBERED: usize = 8;

pub(super) struct Choice {
    pub page: PageId,
    pub made: Move,
    pub value: f32,
    pub target: Option<(Control, Rank)>,
    is_proven: bool,
}

impl Choice {
    /// Whether it has met the wish before, or its label is the wish and nothing else.
    pub(super) fn is_plain(&self, wish: &Wish) -> bool {
        let spells_it = |rank: &Rank| rank.is_final && rank.fit.cover == wish.terms.all() && rank.fit.precision == 1.0;
        self.is_proven || self.target.as_ref().is_some_and(|(_, rank)| spells_it(rank))
    }
}

impl Pursuit {
    /// The untried controls of the current screen that may be touched for this wish.
    pub(super) fn ranked_here(&self, wish: &Wish, matcher: &mut Matcher) -> Vec<(Control, Rank)> {
        let view = &self.navigator.view;
        let context = self.progress.visits.get(&view.page).map(|visit| visit.context).unwrap_or_default();
        let title =
            crate::layout::heading(&view.screen).filter(|title| title.role == Role::Text).map(|title| title.bounds);
        let is_title =
            |control: &Control| Some(control.bounds) == title && (view.screen.overlay.is_none() || self.is_dialog());
        let untried = view.controls.iter().filter(|control| !is_title(control) && !self.has_tried(view.page, control));
        let ranked = |control: &Control| {
            let is_toggle = control.toggle(&view.controls).is_some();
            Some((control.clone(), rank(wish, control, is_toggle, context, matcher)?))
        };
        untried.filter_map(ranked).collect()
    }

    fn has_tried(&self, page: PageId, control: &Control) -> bool {
        let made = Move::Tap(control.key());
        // A bar of tabs is the same on every screen that has it.
        let is_shared = |(other, tried): &(PageId, Move)| {
            *tried == made && self.navigator.map.page(*other).exits().iter().any(|(exit, _)| exit == tried)
        };
        self.progress.tried.contains(&(page, made.clone()))
            || (control.role == Role::Tab && self.progress.tried.iter().any(is_shared))
    }

    fn choices(
        &mut self,
        wish: &Wish,
        ways: &HashMap<PageId, Way>,
        matcher: &mut Matcher,
    ) -> Result<Vec<Choice>, crate::MapError> {
        let (map, view, visits) = (&self.navigator.map, &self.navigator.view, &self.progress.visits);
        let tap = |page, (control, rank): (Control, Rank)| Choice {
            page,
            made: Move::Tap(control.key()),
            value: rank.value,
            target: Some((control, rank)),
            is_proven: false,
        };
        let mut choices: Vec<_> =
            self.ranked_here(wish, matcher).into_iter().map(|ranked| tap(view.page, ranked)).collect();

        let spelled = wish.terms.needed.iter().flat_map(|term| map.pages_with(term));
        let mut hits: HashMap<PageId, usize> = HashMap::new();
        spelled
            .filter(|page| ways.contains_key(page) && !visits.contains_key(page))
            .for_each(|page| *hits.entry(page).or_default() += 1);
        let mut remembered: Vec<_> =
            hits.into_iter().map(|(page, hits)| (std::cmp::Reverse(hits), ways[&page].length, page)).collect();
        remembered.sort_unstable();
        let remembered = remembered.into_iter().take(MOST_REMEMBERED).map(|(.., page)| page);
        let mut visited: Vec<_> = visits.keys().copied().filter(|page| ways.contains_key(page)).collect();
        visited.sort_unstable();
        for id in visited.into_iter().chain(remembered) {
            let (page, visit) = (map.page(id), visits.get(&id));
            let context = visit.map_or_else(|| wish.terms.spelled(page.title()).cover, |visit| visit.context);
            let controls: Vec<_> = page.controls.iter().map(|known| known.control.clone()).collect();
            let is_open = |control: &&Control| {
                let is_in_view = id == view.page && view.control(&control.key()).is_some();
                let is_spelled = !wish.terms.spelled(&control.label).cover.is_empty();
                let is_title = control.role == Role::Text && control.label == page.title();
                !is_in_view && !is_title && !self.has_tried(id, control) && (visit.is_some() || is_spelled)
            };
            for control in controls.iter().filter(is_open) {
                let is_hidden = id == view.page || !page.is_in_first_view(&Move::Tap(control.key()));
                let is_toggle = control.role.is_toggle()
                    || controls.iter().any(|other| other.role.is_toggle() && other.label == control.label);
                let ranked = rank(wish, control, is_toggle, context, matcher).map(|rank| Rank {
                    value: rank.value - if is_hidden && !rank.is_lead { 4.0 } else { 1.0 } * PER_STEP,
                    ..rank
                });
                choices.extend(ranked.map(|rank| tap(id, (control.clone(), rank))));
            }
            if let Some(visit) = visit.filter(|visit| visit.has_more) {
                // A list whose rows have a word of the wish is followed to its end.
                let rows = controls
                    .iter()
                    .filter(|row| row.role == Role::Row && !wish.terms.spelled(&row.label).cover.is_empty());
                let is_data = controls.iter().filter(|row| row.detail.contains(|c: char| c.is_ascii_digit())).count()
                    * 2
                    > controls.len();
                let value = if rows.count() >= 4 {
                    3.5
                } else {
                    (if is_data || !visit.is_full { 0.35 } else { 0.75 }) + visit.context.share_of(wish.terms.all())
                        - 0.09 * visit.scrolls as f32
                };
                choices.push(Choice {
                    page: id,
                    made: Move::Scroll(Direction::Down),
                    value,
                    target: None,
                    is_proven: false,
                });
            }
        }
        choices.extend(self.ways_out().into_iter().filter(|choice| ways.contains_key(&choice.page)));
        if let Some((page, made)) = map
            .achievement(&wish.identity())?
            .filter(|known| ways.contains_key(&known.0) && !self.progress.tried.contains(known))
        {
            let known = choices
                .iter()
                .find(|choice| choice.page == page && choice.made == made)
                .map(|choice| choice.target.clone());
            let target = known
                .unwrap_or_else(|| map.page(page).control(&made).map(|control| (control.clone(), Rank::default())));
            choices.push(Choice {
                page,
                made,
                value: 4.0 + PER_STEP * ways[&page].length as f32 + 2.0,
                target,
                is_proven: true,
            });
        }
        for choice in &mut choices {
            let is_lead = choice.target.as_ref().is_some_and(|(_, rank)| rank.is_lead && !rank.fit.cover.is_empty());
            let drift = visits.get(&choice.page).filter(|_| !is_lead).map_or(0.0, |visit| visit.drift);
            choice.value -= drift + PER_STEP * ways[&choice.page].length as f32;
        }
        choices.sort_by(|a, b| b.value.total_cmp(&a.value));
        Ok(choices)
    }

    /// Moves that no label recommends: out of the first screen, up, across a pager, and past a notice.
    fn ways_out(&self) -> Vec<Choice> {
        let (view, root) = (&self.navigator.view, self.navigator.trail[0]);
        let page = self.navigator.map.page(root);
        let mut moves = vec![(root, Move::Back, if page.is_overlay() { 0.2 } else { -0.6 })];
        // The app's own arrow leads to the parent screen, even where Back would leave the app.
        let arrow = page.controls.iter().find(|known| known.control.leads_up());
        moves.extend(arrow.map(|arrow| (root, Move::Tap(arrow.key.clone()), 0.45)));
        if self.progress.visits.get(&view.page).is_some_and(|visit| visit.scrolls == 0) && view.may_scroll() {
            moves.push((view.page, Move::Scroll(Direction::Up), if view.page == root { 0.1 } else { -0.4 }));
        }
        if view.screen.elements.iter().any(|element| element.role == Role::Region && element.affords(Affordance::Swipe))
        {
            moves.push((view.page, Move::Swipe(Direction::Left), 0.0));
        }
        if view.pull().is_some() && !self.progress.tried.iter().any(|(_, made)| *made == Move::Pull) {
            moves.push((view.page, Move::Pull, 0.6));
        }
        let is_input = |control: &Control| control.role == Role::Field || control.role.is_toggle();
        let buttons: Vec<_> = view.controls.iter().filter(|control| control.role != Role::Text).collect();
        let is_notice = !view.controls.iter().any(is_input)
            && buttons.len() <= 3
            && !buttons.iter().any(|button| button.declines());
        let passes = |control: &&&Control| {
            (view.screen.overlay.is_some() && control.declines() && view.page == root)
                || (is_notice && control.affirms())
        };
        moves.extend(
            buttons
                .iter()
                .filter(passes)
                .map(|button| (view.page, Move::Tap(button.key()), if button.declines() { 0.3 } else { 0.25 })),
        );
        let untried = moves.into_iter().filter(|(page, made, _)| !self.progress.tried.contains(&(*page, made.clone())));
        untried.map(|(page, made, value)| Choice { page, made, value, target: None, is_proven: false }).collect()
    }

    pub(super) fn allowed_choices(
        &mut self,
        wish: &Wish,
        ways: &HashMap<PageId, Way>,
        only_looks: bool,
        matcher: &mut Matcher,
    ) -> Result<Vec<Choice>, crate::MapError> {
        let (mut choices, view) = (self.choices(wish, ways, matcher)?, &self.navigator.view);
        let shows_more =
            |control: &Control| is_opener(control) || matches!(control.role, Role::Tab | Role::Row | Role::Icon);
        // What is sought may be headed for, and is touched by its own intent once it shows.
        let is_ahead =
            |choice: &Choice, control: &Control| choice.page != view.page || view.control(&control.key()).is_none();
        choices.retain(|choice| {
            choice.target.as_ref().is_none_or(|(control, rank)| {
                !only_looks || shows_more(control) || (rank.is_final && is_ahead(choice, control))
            })
        });
        Ok(choices)
    }
}
