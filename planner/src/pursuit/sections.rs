//! Sections that a tap unfolds or folds in place, as a drawer's do.

use super::Pursuit;
use super::candidates::Candidate;
use crate::Control;
use crate::navigator::View;

/// The share of a section's worth that its first row has, which is most often its main page, and that each other has.
const SHARES: [f32; 2] = [0.7, 0.3];

fn named(view: &View) -> impl Iterator<Item = &Control> {
    view.controls.iter().filter(|control| !control.is_icon && control.label.contains(char::is_alphabetic))
}

/// The rows that have come up right under a drawer's row, from the top down.
pub(super) fn unfolded_by<'a>(head: &Control, before: &View, view: &'a View) -> Vec<&'a Control> {
    // Another section may have closed above it, and had rows of the same names.
    let mut old = named(before).skip_while(|row| row.bounds != head.bounds).skip(1);
    let next = old.next().map(|row| &row.label);
    let below = named(view).skip_while(|row| row.label != head.label).skip(1);
    let is_in_place = before.is_drawer() && view.is_drawer() && !head.is_icon;
    let is_new = |row: &&Control| named(before).all(|old| old.label != row.label);
    let rows: Vec<_> = below.take_while(|row| is_in_place && Some(&row.label) != next).collect();
    // A section that has closed shows what came after it.
    if rows.first().is_some_and(is_new) { rows } else { Vec::new() }
}

/// Whether a heading has stayed in its place, and what lay further down has taken the place of its section.
pub(super) fn has_folded(head: &Control, before: &View, view: &View) -> bool {
    let under = |view: &View| {
        let mut rest = named(view).skip_while(|now| now.label != head.label || !now.bounds.contains(head.point));
        rest.nth(1).cloned()
    };
    under(before).zip(under(view)).is_some_and(|(old, now)| {
        let was_lower = |was: &Control| was.label == now.label && was.bounds.top > now.bounds.bottom;
        old.label != now.label && named(before).any(was_lower) && named(view).all(|other| other.label != old.label)
    })
}

impl Pursuit {
    /// What a section promised is still to be had from its rows.
    pub(super) fn note_section(&mut self, head: &Candidate, before: &View) {
        let rows = unfolded_by(&head.control, before, &self.navigator.view);
        let worth = head.lead().max(head.score.target).min(1.0);
        self.progress.sections.extend((!rows.is_empty()).then(|| head.control.key()));
        for (at, row) in rows.into_iter().enumerate() {
            self.progress.inherited.insert(row.key(), worth * SHARES[at.min(1)]);
        }
    }
}
