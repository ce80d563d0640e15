//! Controls that would add another kind of thing than the goal's, or add it in another place.

use tapsight_screen::Role;

use super::candidates::{Candidate, RELATED};
use crate::Control;
use crate::goal::{Kind, Wish};
use crate::navigator::View;

/// Of two words whose vectors are this near, one may name the place where the other is kept.
const AKIN: f32 = 0.45;

/// Whether a name begins like the goal's kind of thing and ends otherwise: a "weight unit" is no "weight entry".
fn has_another_head(wish: &Wish, name: &str) -> bool {
    name.rsplit_once(' ').is_some_and(|(start, head)| {
        let shared = ((wish.fit(start).spelled & wish.objects) - wish.fit("new").spelled).places().next_back();
        let next = shared
            .map(|at| at + 1)
            .filter(|at| (wish.objects - wish.names - wish.place).places().any(|own| own == *at));
        next.is_some_and(|at| wish.fit(head).nearness[at] < RELATED)
            && wish.fit(head).meant().is_empty()
            && !wish.is_said_again_by(&format!("add {head}"))
    })
}

impl Candidate {
    /// Whether it is a bare "+" or the like in a part of the app that is named for something else than the goal's kind
    /// of thing. Where the goal starts, the user has chosen the place.
    pub(super) fn is_astray(&self, wish: &Wish, view: &View) -> bool {
        let kind = wish.item_kinds - wish.fit("new another").spelled;
        let is_related = |text: &str| {
            text.starts_with(char::is_uppercase) && kind.places().any(|at| wish.fit(text).nearness[at] >= AKIN)
        };
        let passed = &self.after.way[..self.after.way.len().saturating_sub(1)];
        let is_named = |label: &String| label.starts_with(char::is_uppercase);
        wish.kind == Kind::Add
            && !kind.is_empty()
            && !self.after.spent.meets(kind)
            && !self.after.has_committed
            && passed.iter().any(is_named)
            && !self.after.way.iter().any(|label| is_related(label))
            && !view.screen.live_texts().any(|line| wish.fit(&line.text).meant().meets(kind))
    }

    /// Whether it says "New file" where the goal adds an issue, and the search has come upon it.
    pub(super) fn adds_another_kind(&self, wish: &Wish, view: &View) -> bool {
        let kind = wish.item_kinds - wish.fit("new another").spelled;
        let is_come_upon =
            wish.kind == Kind::Add && !kind.is_empty() && self.after.way.len() > 1 && !self.after.has_committed;
        let Some((verb, thing)) = self.label.text.split_once(' ') else {
            return is_come_upon && view.title().is_some_and(|title| has_another_head(wish, &title.label));
        };
        let is_unrelated = wish.content().places().all(|at| wish.fit(thing).nearness[at] < RELATED);
        is_come_upon
            && wish.is_said_again_by(verb)
            && !wish.is_said_again_by(&self.label.text)
            && (is_unrelated || has_another_head(wish, thing))
    }

    /// Whether it would add something elsewhere than the goal says. Where the goal starts, a place without a name is
    /// taken to be this one, unless it is listed here.
    pub(super) fn is_in_another_place(&self, wish: &Wish, view: &View) -> bool {
        let title = view.title().map(|title| wish.fit(&title.label).meant()).unwrap_or_default();
        let left = wish.place - self.after.spent - (title - wish.names);
        let is_listed = || {
            let names_it = |other: &Control| {
                matches!(other.role, Role::Row | Role::Tab) && wish.fit(&other.label).spelled.holds(left)
            };
            view.controls.iter().any(names_it)
        };
        let is_for_an_item = self.after.item.as_ref().is_some_and(|item| !wish.fit(item).spelled.meets(wish.place));
        !left.is_empty()
            && !is_for_an_item
            && !self.after.has_committed
            && !self.fit.spelled.meets(wish.place)
            && (self.after.way.len() > 1 || left.meets(wish.names) || is_listed())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Goal;
    use crate::goal::Intent;

    #[test]
    fn a_kind_is_known_by_its_last_word() {
        let goal: Goal = "add a weight entry of 75 kg".parse().unwrap();
        let Intent::Wish(wish) = &goal.intents[0].1 else { panic!("{goal:?}") };
        assert!(has_another_head(wish, "new weight unit"));
        assert!(!has_another_head(wish, "new weight entry") && !has_another_head(wish, "weight"));
    }
}
