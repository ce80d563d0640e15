//! Keeps track of an app's drawers from one screen to the next.

use tapsight_screen::{Rect, Screen, TextLine};

use super::view::is_a_drawer;
use super::{Navigator, keeps_half_of};
use crate::{Control, Move, PageId, Step, drawer};

/// Two icons of one shape are told apart by their places, since either may go unseen.
pub(super) fn is_in_its_place(icon: &Control, other: &Control) -> bool {
    icon.label == other.label && icon.role == other.role && icon.bounds.contains(other.point)
}

impl Navigator {
    /// To a goal a drawer is one page, whichever of its sections are open.
    pub(super) fn same_drawer(&self, tapped: &Control, screen: &Screen, controls: &[Control]) -> Option<PageId> {
        let reopened = self.drawer_icons.iter().find(|(icon, _)| is_in_its_place(icon, tapped)).map(|(_, page)| *page);
        let id = if self.view.is_drawer() { self.view.page } else { reopened? };
        let known = self.map.page(id).controls.iter().filter(|known| known.revealed_by.is_none());
        let first: Vec<_> = known.map(|known| known.control.clone()).collect();
        let is_alike = self.dropped.as_ref().is_some_and(|menu| menu.is_open)
            || keeps_half_of(&first, controls)
            || self.view.is_drawer() && keeps_half_of(&self.view.controls, controls);
        (self.takes_shortcuts && is_a_drawer(screen) && is_alike).then_some(id)
    }

    /// The drawer that the menu icon has just opened, or that is still open.
    pub(super) fn drawer_on(&self, screen: &Screen, controls: &[Control], step: Option<&Step>) -> Option<Rect> {
        let was_open = self.view.screen.overlay.filter(|_| self.view.is_drawer());
        // A drawer that is a part of the page scrolls away with it.
        let has_scrolled_away = || {
            let is_kept = |old: &Control| !old.is_icon && controls.iter().any(|now| now.label == old.label);
            matches!(step, Some(Step::Scroll(_))) && !self.view.controls.iter().any(is_kept)
        };
        let is_due = |panel: &Rect| {
            step.and_then(Step::control).is_some_and(Control::is_the_menu_icon)
                && drawer::is_news(screen, *panel, &self.view.screen.texts)
                || was_open.is_some_and(|old| old.overlap(*panel) > 0.8) && !has_scrolled_away()
        };
        // A section may have too few rows to show its edge, and then the drawer's cross shows that it is still there.
        let is_its_cross = |old: &Control| {
            old.is_icon
                && old.cancels()
                && controls.iter().any(|now| now.label == old.label && now.bounds.contains(old.point))
        };
        let remains = |panel: &Rect| self.view.controls.iter().any(is_its_cross) && !drawer::is_overrun(screen, *panel);
        drawer::side_panel(screen)
            .filter(is_due)
            .or(was_open.filter(remains))
            .filter(|_| screen.overlay.is_none() || is_a_drawer(screen))
    }

    /// Remembers the first side drawer that the menu icon opens.
    pub(super) fn note_side_drawer(&mut self, screen: &Screen, step: Option<&Step>) {
        let is_due = self.side_drawer.is_none() && step.and_then(Step::control).is_some_and(Control::is_the_menu_icon);
        if let Some(panel) = screen.overlay.filter(|panel| is_due && panel.width() * 8 < screen.width as i32 * 7) {
            let is_its_own =
                |line: &&TextLine| panel.contains(line.bounds.centre()) && line.bounds.top > screen.height as i32 / 10;
            self.side_drawer = Some((panel, screen.texts.iter().filter(is_its_own).cloned().collect()));
        }
    }

    /// A side drawer that has been seen before, and is known by its rows. One may stay open from page to page.
    pub(crate) fn known_drawer_on(&self, screen: &Screen) -> Option<Rect> {
        let (panel, lines) = self.side_drawer.as_ref().filter(|_| self.takes_shortcuts)?;
        let is_under_a_dialog = screen.overlay.is_some_and(|area| {
            area.left > panel.left + panel.width() / 8 && area.right < screen.width as i32 * 29 / 30
        });
        (!is_under_a_dialog && drawer::shows_again(screen, *panel, lines)).then_some(*panel)
    }

    /// The icon that opened a drawer on one page is taken to do so on each that has it.
    pub(crate) fn drawers_from(&self, id: PageId) -> Vec<(Move, PageId)> {
        let page = self.map.page(id);
        let opening = |(icon, drawer): &(Control, PageId)| {
            let made = Move::Tap(page.controls.iter().find(|known| is_in_its_place(icon, &known.control))?.key.clone());
            (id != *drawer && page.exits().iter().all(|(exit, _)| *exit != made)).then_some((made, *drawer))
        };
        self.drawer_icons.iter().filter_map(opening).collect()
    }
}
