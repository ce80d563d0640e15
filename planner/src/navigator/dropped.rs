//! Keeps track of a menu that drops down from the bar, while its sections unfold and the page scrolls.

use tapsight_screen::{Element, Rect, Screen, TextLine};

use super::{Navigator, keeps_half_of};
use crate::{Control, Step, drawer};

/// The menu that the bar's icon has last dropped down.
pub(super) struct Dropped {
    icon: Rect,
    /// The lines of the page before it did, and the menu's own before any section had unfolded.
    page: Vec<TextLine>,
    rows: Vec<TextLine>,
    /// Those rows all fitted on the screen.
    is_whole: bool,
    pub is_open: bool,
}

impl Dropped {
    /// Whether its last row shows, with nothing unfolded under it.
    pub(super) fn ends_in(&self, controls: &[Control]) -> bool {
        let last = controls.iter().rfind(|row| !row.is_icon && !row.label.is_empty()).filter(|row| row.percent[1] < 88);
        self.is_open
            && self.is_whole
            && last.zip(self.rows.last()).is_some_and(|(shown, own)| own.text.starts_with(&shown.label))
    }

    /// The first rows that show, wherever the sections have pushed them. A heading of the same words is larger.
    fn rows_on<'a>(&'a self, screen: &'a Screen) -> impl Iterator<Item = &'a TextLine> {
        let is_it = |row: &TextLine, now: &TextLine| {
            now.text.trim_end_matches(drawer::ARROW_MARKS).trim_end()
                == row.text.trim_end_matches(drawer::ARROW_MARKS).trim_end()
                && (now.bounds.left - row.bounds.left).abs() * 3 < row.bounds.height()
                && (now.bounds.height() - row.bounds.height()).abs() * 4 < row.bounds.height()
        };
        self.rows.iter().filter(move |row| screen.texts.iter().any(|now| is_it(row, now)))
    }
}

impl Navigator {
    /// The icon above a menu that is still open may go unseen in one frame.
    pub(super) fn keep_menu_icon(&self, screen: &mut Screen, step: Option<&Step>) {
        let Some(menu) = self.dropped.as_ref().filter(|menu| menu.is_open && matches!(step, Some(Step::Tap(_)))) else {
            return;
        };
        let is_it = |icon: &&Element| icon.icon.as_deref() == Some("menu") && menu.icon.contains(icon.point);
        if keeps_half_of(&self.view.controls, &Control::all_of(screen))
            && !screen.elements.iter().any(|icon| is_it(&icon))
        {
            screen.elements.splice(0..0, self.view.screen.elements.iter().find(is_it).cloned());
        }
    }

    /// The panel of the menu that has just dropped down, or that is still open.
    pub(super) fn dropped_on(&mut self, screen: &Screen, controls: &[Control], step: Option<&Step>) -> Option<Rect> {
        let tapped = step.and_then(Step::control);
        if let Some(icon) = tapped.filter(|icon| icon.is_the_menu_icon() && self.view.screen.overlay.is_none()) {
            let page = self.view.screen.texts.clone();
            // The page that it pushes down may pass for an overlay.
            let is_apart =
                |panel: &Rect| screen.overlay.is_none_or(|area| area.top >= panel.bottom - icon.bounds.height());
            let panel = drawer::dropped_panel(screen, icon.bounds, &page).filter(is_apart);
            self.dropped = panel.map(|panel| {
                let is_a_row =
                    |line: &&TextLine| line.bounds.top > icon.bounds.bottom && panel.contains(line.bounds.centre());
                Dropped {
                    icon: icon.bounds,
                    page,
                    rows: screen.texts.iter().filter(is_a_row).cloned().collect(),
                    is_whole: panel.bottom < screen.height as i32,
                    is_open: true,
                }
            });
            return panel;
        }
        let menu = self.dropped.as_mut()?;
        let was_open = std::mem::take(&mut menu.is_open);
        let shown = menu.rows_on(screen).count();
        let has_unfolded = tapped.is_some_and(|head| menu.rows_on(screen).any(|row| row.text.starts_with(&head.label)));
        // Back may bring a page as it was left, with its menu open.
        let is_open = match step {
            Some(Step::Back) => shown >= 3,
            Some(Step::Scroll(_)) => was_open || shown >= 3,
            _ => was_open && (shown >= 2 || has_unfolded || keeps_half_of(&self.view.controls, controls)),
        };
        let panel = match controls.iter().any(Control::is_the_menu_icon) {
            _ if !is_open => None,
            true => drawer::dropped_panel(screen, menu.icon, &menu.page),
            false => drawer::scrolled_panel(screen, &menu.page).filter(|panel| {
                let is_known = |line: &TextLine| self.view.controls.iter().any(|row| row.label == line.text);
                shown > 0 || screen.texts.iter().any(|line| panel.contains(line.bounds.centre()) && is_known(line))
            }),
        };
        menu.is_open = panel.is_some();
        panel
    }
}
