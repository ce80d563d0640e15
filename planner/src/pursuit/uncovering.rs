//! A drawer that stays open over the page which one of its rows has opened.

use tapsight_screen::{Screen, TextLine};

use super::rows::heads_a_section;
use super::{Aim, Pursuit};
use crate::{Control, Effect, Observation, Step, drawer};

/// Fewer lines than this may come and go by misreading.
const MIN_NEWS: usize = 2;

/// The line under a row's own, in its column.
fn line_after<'a>(row: &Control, screen: &'a Screen) -> Option<&'a str> {
    let in_its_column = screen.texts.iter().filter(|line| line.bounds.gap_across(row.bounds) < 0);
    let own = in_its_column.clone().find(|line| row.label.contains(&line.text))?;
    let below = in_its_column.filter(|line| line.bounds.top > own.bounds.bottom);
    Some(below.min_by_key(|line| line.bounds.top).map_or("", |line: &TextLine| &line.text))
}

impl Pursuit {
    /// The tap that closes the drawer, if the last one has left that open and seems to have changed the page under it.
    pub(super) fn uncovering(&self, seen: &Observation) -> Option<Step> {
        let view = &self.navigator.view;
        let (Some(Aim::Look(row) | Aim::Commit(row)), Some(panel), None) =
            (&self.progress.aim, view.screen.overlay, &self.uncovered_by)
        else {
            return None;
        };
        let beside = drawer::beside(seen.screen, panel);
        let news = beside.iter().filter(|line| !view.beside.contains(line)).count()
            + view.beside.iter().filter(|old| !beside.contains(old)).count();
        let is_another_page = news >= MIN_NEWS && 3 * news >= 2 * (beside.len() + view.beside.len());
        // Little of a page may show beside the drawer.
        let is_a_named_leaf = !row.fit.spelled.is_empty()
            && news > 0
            && !heads_a_section(&row.control, view)
            && line_after(&row.control, seen.screen) == line_after(&row.control, &view.screen);
        let is_open = view.is_drawer() && self.navigator.known_drawer_on(seen.screen).is_some();
        let has_led = seen.effect == Effect::Changed && !row.control.is_icon && (is_another_page || is_a_named_leaf);
        view.menu_icon().filter(|_| is_open && has_led && self.progress.work.is_none()).cloned().map(Step::Tap)
    }
}
