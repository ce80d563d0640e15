//! What each place has cost in steps that led nowhere new, so that none takes the whole budget.

use std::collections::HashMap;

use tapsight_screen::Role;

use crate::navigator::{View, keeps_half_of};
use crate::{PageId, Step};

/// This many fruitless steps halve the value of a place's moves.
const PATIENCE: f32 = 5.0;
/// The steps that a new place, and a new dialog or menu, make up for.
const REWARDS: [f32; 2] = [3.0, 0.5];

/// A place is a screen with its dialogs, its menus and the screens that keep most of it, such as a form with a list open.
#[derive(Default)]
pub(super) struct Effort {
    places: HashMap<PageId, PageId>,
    steps: HashMap<PageId, f32>,
}

impl Effort {
    fn place_of(&self, page: PageId) -> PageId {
        self.places.get(&page).copied().unwrap_or(page)
    }

    /// Charges a step to the place that it was taken `for_page`.
    pub(super) fn count(&mut self, step: Option<&Step>, for_page: PageId, before: &View, now: &View) {
        let is_a_tab = step.and_then(Step::control).is_some_and(|control| control.role == Role::Tab);
        let is_a_part = step.and_then(Step::control).is_some()
            && !now.is_drawer()
            && (now.screen.overlay.is_some() || !is_a_tab && keeps_half_of(&before.controls, &now.controls));
        let place = if is_a_part { self.place_of(before.page) } else { now.page };
        let reward = if self.places.contains_key(&now.page) { 0.0 } else { REWARDS[usize::from(is_a_part)] };
        self.places.entry(now.page).or_insert(place);
        let steps = self.steps.entry(self.place_of(for_page)).or_default();
        *steps = (*steps + 1.0 - reward).max(0.0);
    }

    /// The share of their value that a screen's moves have left.
    pub(super) fn share(&self, page: PageId) -> f32 {
        1.0 / (1.0 + self.steps.get(&self.place_of(page)).unwrap_or(&0.0) / PATIENCE)
    }
}
