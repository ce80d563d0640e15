//! Pages whose bar shows only the app's name, or none. They go by the heading that they open with.

use std::collections::{HashMap, HashSet};

use tapsight_screen::{Element, Role, Screen};

use crate::PageId;
use crate::layout::{heading, outgrows_the_bar, pattern, subheading};

#[derive(Default)]
pub(super) struct Titles {
    /// What the bar has gone on saying while the page under it changed.
    app_names: HashSet<String>,
    headings: HashMap<PageId, String>,
    large: HashMap<PageId, String>,
}

/// Under a bar with a menu icon: the pattern of the heading that outgrows it, which is empty if there is none.
fn large_heading(screen: &Screen) -> Option<String> {
    let has_a_bar = screen
        .elements
        .iter()
        .any(|icon| icon.icon.as_deref() == Some("menu") && icon.point.y < screen.height as i32 / 10);
    let large = subheading(screen).filter(|text| outgrows_the_bar(text, screen));
    (has_a_bar && screen.overlay.is_none()).then(|| large.map(|text| pattern(&text.label)).unwrap_or_default())
}

/// The heading that a tap has brought.
pub(super) fn new_heading<'a>(before: &Screen, screen: &'a Screen) -> Option<&'a Element> {
    let was_there = |new: &&Element| {
        before.elements.iter().any(|old| old.label == new.label && old.bounds.gap_across(new.bounds) < 0)
            && subheading(before).is_none_or(|old| old.label == new.label)
    };
    subheading(screen).filter(|new| !was_there(new))
}

impl Titles {
    /// Whether a page that opens with this heading cannot be the known one, however alike their frames are.
    pub(super) fn is_another(&self, page: PageId, heading: &Element) -> bool {
        self.headings.get(&page).is_some_and(|known| pattern(known) != pattern(&heading.label))
    }

    /// Whether the large heading that a screen has, or lacks, is not the known page's.
    pub(super) fn rules_out(&self, page: PageId, screen: &Screen) -> bool {
        self.large.get(&page).zip(large_heading(screen)).is_some_and(|(known, now)| *known != now)
    }

    /// Takes in a page as it is first seen.
    pub(super) fn note_large(&mut self, page: PageId, screen: &Screen) {
        if let Some(heading) = large_heading(screen) {
            self.large.entry(page).or_insert(heading);
        }
    }

    /// Takes in a page that a tap has opened.
    pub(super) fn note(&mut self, page: PageId, before: &Screen, screen: &Screen) {
        let Some(new) = new_heading(before, screen) else { return };
        let name = |screen| heading(screen).map(|name| name.label.clone());
        self.app_names.extend(name(screen).filter(|now| {
            name(before).as_ref() == Some(now) && (subheading(before).is_some() || outgrows_the_bar(new, screen))
        }));
        self.headings.entry(page).or_insert_with(|| new.label.clone());
    }

    /// The page's heading, if its bar does not name it.
    pub(super) fn of(&self, page: PageId, screen: &Screen) -> Option<String> {
        let is_named =
            |name: &Element| matches!(name.role, Role::Text | Role::Row) && !self.app_names.contains(&name.label);
        self.headings.get(&page).filter(|_| !heading(screen).is_some_and(is_named)).cloned()
    }
}
