//! Which move is most likely to show something new.

use std::collections::HashMap;

use tapsight_screen::{Affordance, Direction, Role, State};

use super::{Explorer, Outcome, SLACK, Trial};
use crate::layout::{hash, pattern};
use crate::navigator::Way;
use crate::{Control, Move, PageId};

/// What one step of travel costs, in a move's value.
const PER_STEP: f32 = 0.07;
const MOST_SCROLLS: usize = 12;
/// A list with this many like rows is sampled.
const LONG_LIST: usize = 8;

fn are_alike(a: &Control, b: &Control) -> bool {
    let is_near = |a: i32, b: i32, of: i32| (a - b).abs() * 4 <= of;
    let height = a.bounds.height();
    a.role == b.role
        && is_near(a.bounds.left, b.bounds.left, height)
        && is_near(height, b.bounds.height(), height)
        && (!a.is_icon || a.label == b.label)
}

/// What a label has done on all other screens.
#[derive(Default)]
struct Reputation {
    tries: usize,
    nothing: usize,
}

impl Explorer {
    /// The moves that are left, the best first. Those on screens with no known way to them lie behind a restart.
    pub(super) fn choices(&self, ways: &HashMap<PageId, Way>) -> Vec<(PageId, Move)> {
        let mut reputations: HashMap<&Move, Reputation> = HashMap::new();
        for trial in self.record.pages().flat_map(|page| self.record.trials(page)) {
            let reputation = reputations.entry(&trial.made).or_default();
            reputation.tries += 1;
            reputation.nothing += usize::from(trial.outcome == Outcome::Nothing);
        }
        let afresh = self.record.starts().last().map(|&start| self.navigator.ways_from(start, &[])).unwrap_or_default();
        let mut choices = Vec::new();
        for page in self.record.pages().filter(|page| self.navigator.map.pages().contains_key(page)) {
            let Some(length) = ways.get(&page).map(|way| way.length).or(afresh.get(&page).map(|way| way.length + 3))
            else {
                continue;
            };
            for (made, value) in self.moves_on(page) {
                let known = reputations.get(&made).filter(|_| {
                    (made.key().is_some() || made == Move::Pull) && self.record.trial(page, &made).is_none()
                });
                let worn =
                    known.map_or(0.0, |known| (0.2 + 0.06 * known.nothing as f32 + 0.04 * known.tries as f32).min(0.6));
                let chance = (hash(&format!("{} {made:?}", self.seed)) % 100) as f32 / 2000.0;
                if self.spent.get(&(page, made.clone())).is_none_or(|spent| *spent <= length + SLACK) {
                    // Without this, two controls at the ends of a list would each draw it away from the other.
                    let resolve = f32::from(self.heading_for.as_ref() == Some(&(page, made.clone()))) * 0.4;
                    choices.push((value + resolve - worn - PER_STEP * length as f32 + chance, page, made));
                }
            }
        }
        choices.sort_by(|a, b| b.0.total_cmp(&a.0));
        choices.into_iter().map(|(_, page, made)| (page, made)).collect()
    }

    fn moves_on(&self, id: PageId) -> Vec<(Move, f32)> {
        let (page, view) = (self.navigator.map.page(id), &self.navigator.view);
        let is_here = id == view.page;
        let stored = page
            .controls
            .iter()
            .filter(|known| !is_here || view.control(&known.key).is_none())
            .map(|known| (&known.control, is_here || known.revealed_by.is_some()));
        let controls: Vec<_> =
            view.controls.iter().filter(|_| is_here).map(|control| (control, false)).chain(stored).collect();
        let sampled: Vec<(&Control, &Trial)> =
            self.record.trials(id).iter().filter_map(|trial| Some((page.control(&trial.made)?, trial))).collect();
        // A control that did nothing may work once the screen around it is different.
        let openness = |made: &Move| match self.record.trial(id, made) {
            None => Some(0.0),
            Some(trial)
                if is_here
                    && trial.outcome == Outcome::Nothing
                    && trial.count < 3
                    && !trial.was_made_on(view.fingerprint) =>
            {
                Some(0.35 + 0.2 * trial.count as f32)
            }
            Some(_) => None,
        };
        // Rows that differ only in their numbers are one row, and scrolling brings nothing but more of them.
        let mut patterns: HashMap<String, usize> = HashMap::new();
        controls
            .iter()
            .filter(|(control, _)| control.role == Role::Row)
            .for_each(|(row, _)| *patterns.entry(pattern(&row.label)).or_default() += 1);
        let is_feed = patterns.values().any(|count| *count >= LONG_LIST);
        let mut moves = Vec::new();
        for &(control, is_hidden) in &controls {
            let is_figure =
                control.role != Role::Field && !control.label.is_empty() && pattern(&control.label).is_empty();
            if is_feed && (is_figure || !page.is_in_first_view(&Move::Tap(control.key()))) {
                continue;
            }
            let like_rows = controls.iter().filter(|(other, _)| are_alike(control, other)).count();
            let samples = |is_hold: bool| {
                sampled.iter().filter(move |(other, trial)| {
                    are_alike(control, other)
                        && matches!(trial.made, Move::Hold(_)) == is_hold
                        && other.key() != control.key()
                })
            };
            let outcomes: Vec<_> = samples(false).map(|(_, trial)| &trial.outcome).collect();
            let has_twin = !control.label.is_empty()
                && control.role != Role::Field
                && samples(false).any(|(other, _)| pattern(&other.label) == pattern(&control.label));
            let repeats = outcomes.iter().enumerate().any(|(at, outcome)| {
                matches!(outcome, Outcome::Led(_) | Outcome::Left(_)) && outcomes[..at].contains(outcome)
            });
            let idle = outcomes.iter().filter(|outcome| matches!(outcome, Outcome::Nothing | Outcome::Changed)).count();
            let has_led = outcomes.iter().any(|outcome| matches!(outcome, Outcome::Led(_)));
            if has_twin || (like_rows >= LONG_LIST && (repeats || (idle >= 6 && !has_led))) {
                continue;
            }
            let value = match control.role {
                Role::Text
                    if control.is_icon
                        || control.label.split_whitespace().count() > 4
                        || control.label == page.title()
                        || idle >= 3 =>
                {
                    continue;
                }
                Role::Text => 0.1,
                Role::Field => 1.1,
                _ if control.leads_up() => 0.3,
                // These close the screen, so all else on it comes first.
                _ if control.declines() => 0.55,
                _ if control.affirms() => 0.75,
                _ if control.is(State::Disabled) || control.is(State::Selected) => 0.5,
                Role::Slider | Role::Link => 0.6,
                role if role.is_toggle() => 0.7,
                _ => 1.0,
            };
            let value = value - 0.04 * idle as f32 - 0.3 * f32::from(repeats) - 0.3 * f32::from(is_hidden);
            let made = if control.role == Role::Field { Move::Fill(control.key()) } else { Move::Tap(control.key()) };
            moves.extend(openness(&made).map(|less| (made, value - less)));
            if control.role == Role::Row
                && !is_hidden
                && samples(true).next().is_none()
                && self.record.trial(id, &Move::Hold(control.key())).is_none()
            {
                moves.push((Move::Hold(control.key()), 0.25));
            }
        }
        let down = Move::Scroll(Direction::Down);
        let has_pager = is_here
            && view
                .screen
                .elements
                .iter()
                .any(|element| element.affords(Affordance::Swipe) && element.role == Role::Region);
        match self.record.trial(id, &down) {
            Some(trial)
                if trial.outcome == Outcome::Changed
                    && trial.count < MOST_SCROLLS
                    && !is_feed
                    && controls.len() < 60 =>
            {
                moves.push((down, 0.8 - 0.08 * trial.count as f32))
            }
            _ => moves.extend(
                openness(&down).map(|less| (down, if is_here && view.may_scroll() { 0.85 } else { 0.35 } - less)),
            ),
        }
        let sideways = [
            (Move::Swipe(Direction::Left), if has_pager { 0.8 } else { 0.3 }),
            (Move::Swipe(Direction::Right), 0.15),
            (Move::Scroll(Direction::Up), 0.15),
        ];
        // Where Back leads from the first screen, only trying tells.
        let back = (self.navigator.trail.first() == Some(&id)).then_some((Move::Back, 0.45));
        let untried = sideways
            .into_iter()
            .filter(|_| !page.is_overlay())
            .chain(back)
            .filter(|(made, _)| self.record.trial(id, made).is_none());
        moves.extend(untried);
        if is_here && view.pull().is_some() && self.record.trial(id, &Move::Pull).is_none() {
            moves.push((Move::Pull, 0.7));
        }
        moves
    }
}
