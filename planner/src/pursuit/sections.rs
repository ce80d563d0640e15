//! Sections that a tap unfolds or folds in place, as a drawer's do.

use super::Pursuit;
use super::candidates::Candidate;
use super::commit::SURE;
use crate::Control;
use crate::goal::Intent;
use crate::navigator::View;

/// The share of a section's worth that its first row has, which is most often its main page, and that each other has.
const SHARES: [f32; 2] = [0.7, 0.3];

/// A section whose heading is this far down the screen, in hundredths, unfolds past its edge.
const LOW: i32 = 75;

fn named(view: &View) -> impl Iterator<Item = &Control> {
    view.controls.iter().filter(|control| !control.is_icon && control.label.contains(char::is_alphabetic))
}

/// The rows that have come up right under a drawer's row, from the top down.
pub(super) fn unfolded_by<'a>(head: &Control, before: &View, view: &'a View) -> Vec<&'a Control> {
    // Another section may have closed above it, and had rows of the same names.
    let mut old = named(before).skip_while(|row| row.bounds != head.bounds).skip(1);
    let next = old.next().map(Control::key);
    let below = named(view).skip_while(|row| row.key() != head.key()).skip(1);
    let is_in_place = before.is_drawer() && view.is_drawer() && !head.is_icon;
    let is_new = |row: &&Control| before.control(&row.key()).is_none();
    let rows: Vec<_> = below.take_while(|row| is_in_place && Some(row.key()) != next).collect();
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

/// Whether a menu icon has only put away a menu that was there.
pub(super) fn has_hidden_its_menu(icon: &Control, before: &View, view: &View) -> bool {
    let lacks = |view: &View, row: &Control| view.screen.texts.iter().all(|line| !line.text.contains(&row.label));
    let is_at_the_side = |row: &&Control| row.percent[0] < 30;
    let gone = named(before).filter(is_at_the_side).filter(|row| lacks(view, row)).count();
    icon.is_the_menu_icon()
        && before.screen.overlay.is_none()
        && view.screen.overlay.is_none()
        && gone >= 3
        && gone > named(view).filter(is_at_the_side).filter(|row| lacks(before, row)).count()
}

/// The other headings of an accordion, once a tap has put something new between one of them and the next.
fn other_folds<'a>(head: &Control, before: &'a View, view: &View) -> Vec<&'a Control> {
    let (own, height) = (head.bounds, head.bounds.height());
    let is_alike = |other: &&Control| {
        let theirs = other.bounds;
        theirs != own
            && other.role == head.role
            && [theirs.left - own.left, theirs.right - own.right, theirs.height() - height]
                .iter()
                .all(|gap| gap.abs() * 3 < height)
    };
    let alike: Vec<_> = named(before).filter(is_alike).collect();
    let mut below = named(view).skip_while(|now| now.label != head.label).skip(1);
    let has_unfolded = below.next().is_some_and(|next| named(before).all(|old| old.label != next.label))
        && named(view).any(|now| alike.iter().any(|other| other.label == now.label))
        && view.screen.overlay.is_none();
    if has_unfolded { alike } else { Vec::new() }
}

impl Pursuit {
    /// What a section promised is still to be had from its rows.
    pub(super) fn note_section(&mut self, head: &Candidate, before: &View) {
        let rows = unfolded_by(&head.control, before, &self.navigator.view);
        let worth = head.lead().max(head.score.target).min(1.0);
        // After a mere guess, another section is likelier than a row that has none of the goal's words.
        let names_a_part = matches!(self.intents.front(), Some((_, Intent::Wish(wish))) if wish.names_a_part());
        let worth = if names_a_part && worth < SURE && head.fit.spelled.is_empty() { worth / 3.0 } else { worth };
        let view = &self.navigator.view;
        self.progress.folds.extend(other_folds(&head.control, before, view).into_iter().map(Control::key));
        let may_run_on =
            before.is_drawer() && view.is_drawer() && !head.control.is_icon && head.control.percent[1] > LOW;
        self.progress.section_below = may_run_on.then_some(worth);
        self.progress.sections.extend((!rows.is_empty()).then(|| head.control.key()));
        for (at, row) in rows.into_iter().enumerate() {
            self.progress.inherited.insert(row.key(), worth * SHARES[at.min(1)]);
        }
    }
}
