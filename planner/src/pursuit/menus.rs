//! Menus that a tap opens in the page itself, with no scrim to set them apart.

use std::collections::HashSet;

use tapsight_matching::words;
use tapsight_screen::Role;

use super::Pursuit;
use super::candidates::Candidate;
use super::rows::holds_a_value;
use crate::Control;
use crate::goal::is_deleting;
use crate::navigator::{View, keeps_half_of};

/// A longer label is a sentence.
const MAX_WORDS: usize = 5;

/// The keys of a menu's rows, and whether what opened it was taken for the wish's target.
#[derive(Clone, Debug, Default)]
pub(super) struct Menu {
    pub rows: HashSet<String>,
    pub was_the_target: bool,
    /// One of its rows deletes, so the others are commands too.
    pub has_commands: bool,
    /// It is a form's drop-down, whose rows change a value and lead nowhere.
    pub has_options: bool,
}

/// The short labels that have come up in one column under a control, while the page around them has stayed.
pub(super) fn opened_by<'a>(head: &Control, before: &View, view: &'a View) -> Vec<&'a Control> {
    let is_new = |now: &&Control| {
        !now.is_icon
            && now.label.contains(char::is_alphabetic)
            && before.controls.iter().all(|old| old.label != now.label)
    };
    let (new, mut rows): (Vec<_>, Vec<&Control>) = (view.controls.iter().filter(is_new).collect(), Vec::new());
    for row in new.iter().filter(|row| row.label.split(' ').count() <= MAX_WORDS && row.point.y > head.point.y) {
        let above = rows.last().map_or(head.bounds, |last| last.bounds);
        let reach = 2 * row.bounds.height().max(above.height());
        let is_in_line = row.bounds.gap_across(above) < if rows.is_empty() { reach } else { 0 };
        rows.extend((is_in_line && (-reach / 4..reach).contains(&(row.bounds.top - above.bottom))).then_some(row));
    }
    let is_in_place = view.screen.overlay.is_some() == before.screen.overlay.is_some()
        && head.role != Role::Tab
        && view.controls.iter().any(|now| now.bounds.contains(head.point))
        && keeps_half_of(&before.controls, &view.controls);
    let is_a_list = rows.len() >= 2
        && 2 * rows.len() >= new.len()
        && rows.iter().all(|row| !row.role.is_toggle() && !row.affirms() && !row.declines())
        && view.screen.keyboard.is_none_or(|_| before.screen.keyboard.is_some());
    if is_in_place && is_a_list { rows } else { Vec::new() }
}

impl Pursuit {
    pub(super) fn note_menu(&mut self, head: &Candidate, before: &View, was_the_target: bool) {
        let view = &self.navigator.view;
        let rows = opened_by(&head.control, before, view);
        let has_commands = rows.iter().any(|row| words(&row.label).first().is_some_and(|verb| is_deleting(verb)));
        let has_options = holds_a_value(&head.control, before) && keeps_half_of(&before.controls, &view.controls);
        // A list of options repeats the chosen one, and may open upward.
        let is_an_option = |now: &&Control| {
            now.bounds.gap_across(head.control.bounds) < 0
                && !now.bounds.contains(head.control.point)
                && before.controls.iter().all(|old| old.label != now.label || old.bounds.overlap(now.bounds) < 0.5)
        };
        let rows = if has_options { view.controls.iter().filter(is_an_option).collect() } else { rows };
        let rows: HashSet<_> = rows.into_iter().map(Control::key).collect();
        if !rows.is_empty() && !view.is_drawer() {
            self.progress.menus.insert(view.page, Menu { rows, was_the_target, has_commands, has_options });
        }
    }

    /// The menu that is open on the screen.
    pub(super) fn open_menu(&self) -> Option<&Menu> {
        let view = &self.navigator.view;
        self.progress.menus.get(&view.page).filter(|menu| menu.rows.iter().any(|key| view.control(key).is_some()))
    }
}
