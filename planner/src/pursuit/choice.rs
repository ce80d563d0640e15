//! Which move of all the known screens the search makes next.

use std::collections::HashMap;

use super::Pursuit;
use crate::navigator::Way;
use crate::{Move, PageId};

/// What a step of travel costs, against the move at its end.
const STEP_COST: f32 = 0.5;

/// What is left of a screen's promise once the way to another has accounted for more of the goal's words.
const BEHIND: f32 = 0.5;

/// A drawer with no more rows than this may leave much of the app to its pages.
const MIN_PARTS: usize = 6;

/// A move that is worth less is not made.
const MIN_WORTH: f32 = 0.0004;

/// A move on some screen, and what it is worth from here.
pub(super) struct Choice {
    pub page: PageId,
    pub made: Move,
    pub worth: f32,
}

impl Pursuit {
    pub(super) fn best_choice(&self, ways: &HashMap<PageId, Way>) -> Option<Choice> {
        let (tried, here) = (&self.progress.tried, &self.navigator.view);
        let visits = self.progress.visits.iter().filter_map(|(page, visit)| Some((*page, visit, ways.get(page)?)));
        let furthest = self.progress.visits.values().map(|visit| visit.context.spent.len()).max().unwrap_or(0);
        let has_item = self.progress.visits.values().any(|visit| visit.context.item.is_some());
        let is_listed = self.progress.visits.values().any(|visit| visit.lists_the_item);
        // An app that has a drawer lists its parts there, so a guess on a page with none of the goal's words is worth less.
        let has_a_drawer = self
            .navigator
            .drawers
            .iter()
            .any(|drawer| self.progress.visits.get(drawer).is_some_and(|visit| visit.leads.len() > MIN_PARTS));
        let choices = visits.flat_map(|(page, visit, way)| {
            let is_untried = move |(made, worth): &(&Move, &f32)| {
                !tried.contains(&(page, (*made).clone())) && (**worth >= 1.0 || !self.progress.tabs_seen.contains(made))
            };
            visit.leads.iter().filter(is_untried).map(move |(made, &worth)| {
                let is_out_of_view = page == here.page && made.key().is_some_and(|key| here.control(key).is_none());
                // What is likely the target is worth as much however unlikely the way to it was.
                let promise = if worth >= 1.0 {
                    1.0
                } else if visit.lists_the_item && made.key().is_some_and(|key| visit.the_items_keys.contains(key)) {
                    visit.promise
                } else {
                    let lags = [
                        visit.context.spent.len() < furthest,
                        has_item && visit.context.item.is_none(),
                        is_listed && !visit.lists_the_item && visit.context.item.is_none(),
                    ];
                    let is_a_guess = has_a_drawer
                        && visit.context.spent.is_empty()
                        && !self.navigator.drawers.contains(&page)
                        && !made.key().is_some_and(|key| visit.named.contains(key));
                    visit.promise
                        * if is_a_guess { BEHIND } else { 1.0 }
                        * BEHIND.powi(lags.into_iter().map(i32::from).sum())
                };
                // Without this, two moves at the ends of a list would each draw it away from the other.
                let resolve =
                    if self.progress.heading_for.as_ref().is_some_and(|(to, sought)| (*to, sought) == (page, made)) {
                        2.0
                    } else {
                        1.0
                    };
                Choice {
                    page,
                    made: made.clone(),
                    worth: worth * promise * resolve
                        / (1.0 + STEP_COST * (way.length + usize::from(is_out_of_view)) as f32),
                }
            })
        });
        // A map's order differs from run to run, and a tie must not.
        let order = |choice: &Choice| {
            (
                here.controls.iter().position(|control| Some(&*control.key()) == choice.made.key()),
                choice.page,
                format!("{:?}", choice.made),
            )
        };
        choices
            .filter(|choice| choice.worth >= MIN_WORTH)
            .max_by(|a, b| a.worth.total_cmp(&b.worth).then_with(|| order(b).cmp(&order(a))))
    }

    /// A control of another page that shows here too is tapped here.
    pub(super) fn brought_here(&mut self, choice: Choice) -> Choice {
        let (here, made) = (self.navigator.view.page, choice.made.clone());
        let control = made.key().and_then(|key| self.navigator.view.control(key));
        if choice.page == here || !control.is_some_and(|control| self.is_shared_with(choice.page, control)) {
            return choice;
        }
        self.progress.tried.insert((choice.page, made));
        Choice { page: here, ..choice }
    }
}
