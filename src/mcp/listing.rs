//! The numbered lists that a client has been given.

use std::collections::VecDeque;

use anyhow::{Context, Result, ensure};
use tapsight_agent::{Locator, Sight, Snapshot};
use tapsight_planner::{Control, Secrets};
use tapsight_screen::{Element, Role};

use super::answer::{Entry, Listed};

/// Each holds a frame of megabytes.
const LISTS_KEPT: usize = 8;

struct List {
    id: u64,
    seen: Snapshot,
    /// In the order of the screen's elements.
    entries: Vec<Entry>,
}

#[derive(Default)]
pub struct Listing {
    /// The latest is last.
    lists: VecDeque<List>,
    /// A number is not given to a second element of one screen.
    last_number: usize,
}

fn notes(Sight { frame, screen, .. }: &Sight) -> Vec<String> {
    let notes = [
        (frame.is_black(), "it is black, as the app forbids screenshots"),
        (screen.overlay.is_some(), "a dialog or menu is open"),
        (screen.keyboard.is_some(), "the keyboard is up"),
    ];
    notes.iter().filter(|note| note.0).map(|note| note.1.to_owned()).collect()
}

/// What an element is known by while it scrolls or is filled. Like icons go by their rows.
fn identity(element: &Element, sight: &Sight) -> (Role, String) {
    let has_twin = sight.screen.elements.iter().filter(|other| other.label == element.label).count() > 1;
    (
        element.role,
        match &element.caption {
            Some(caption) => caption.clone(),
            None if has_twin || element.role == Role::Icon => {
                format!("{} {}", element.label, Control::of(element, &sight.screen).detail)
            }
            None => element.label.clone(),
        },
    )
}

impl List {
    /// For each element of a later sight, its entry here.
    fn counterparts(&self, sight: &Sight) -> Vec<Option<&Entry>> {
        let known = self.seen.sight.screen.elements.iter().map(|element| identity(element, &self.seen.sight));
        let mut known: Vec<_> = known.zip(&self.entries).collect();
        let take = |element| {
            let wanted = identity(element, sight);
            known.iter().position(|(other, _)| *other == wanted).map(|at| known.remove(at).1)
        };
        sight.screen.elements.iter().map(take).collect()
    }
}

impl Listing {
    pub fn latest_id(&self) -> u64 {
        self.lists.back().map_or(0, |list| list.id)
    }

    pub fn sight_of(&self, id: u64) -> Result<&Sight> {
        let list = self.lists.iter().find(|list| list.id == id);
        Ok(&list.with_context(|| format!("there is no list {id} among the last {LISTS_KEPT}"))?.seen.sight)
    }

    /// Whether this shows the elements of the latest list, in the same states.
    pub fn has(&self, sight: &Sight) -> bool {
        let shown = |sight: &Sight| {
            sight.screen.elements.iter().map(|each| Entry::of(0, each, &Secrets::default())).collect::<Vec<_>>()
        };
        self.lists
            .back()
            .is_some_and(|list| shown(&list.seen.sight) == shown(sight) && notes(&list.seen.sight) == notes(sight))
    }

    pub fn numbered(&self, number: usize, id: Option<u64>) -> Result<Locator> {
        let list = self.lists.back().context("look first, to get the numbers")?;
        ensure!(
            id.is_none_or(|id| id == list.id),
            "that number is of an old list, so nothing was touched; the latest is {}",
            list.id
        );
        let at = list
            .entries
            .iter()
            .position(|entry| entry.number == number)
            .context("the latest list has no such number")?;
        let screen = &list.seen.sight.screen;
        ensure!(screen.elements[at].role != Role::Region, "that is an area; swipe instead");
        Ok(Control::for_element(&screen.elements[at], screen).into())
    }

    /// Makes this the latest list. If it `may_be_brief` and a third of the last one is still there, only the changes are given.
    pub fn add(&mut self, seen: Snapshot, secrets: &Secrets, may_be_brief: bool) -> Listed {
        let (elements, last) = (&seen.sight.screen.elements, self.lists.back());
        let is_same_layer = |last: &&List| {
            last.seen.package == seen.package
                && last.seen.sight.screen.overlay.is_some() == seen.sight.screen.overlay.is_some()
        };
        let known = last.filter(|_| may_be_brief).filter(is_same_layer).map(|last| last.counterparts(&seen.sight));
        let known = known.filter(|known| 3 * known.iter().flatten().count() >= elements.len().max(1));
        if known.is_none() {
            self.last_number = 0;
        }
        let entry = |(at, element)| {
            let number =
                known.as_ref().and_then(|known| known.get(at).copied().flatten()).map(|old: &Entry| old.number);
            self.last_number += usize::from(number.is_none());
            Entry::of(number.unwrap_or(self.last_number), element, secrets)
        };
        let entries: Vec<_> = elements.iter().enumerate().map(entry).collect();
        let old = last.filter(|_| known.is_some()).map_or(&[][..], |last| &last.entries);
        let mut gone: Vec<_> =
            old.iter().map(|old| old.number).filter(|old| entries.iter().all(|new| new.number != *old)).collect();
        gone.sort_unstable();
        let is_new = last.is_none_or(|last| last.entries != entries || last.seen.package != seen.package);
        let listed = Listed {
            id: self.latest_id() + u64::from(is_new),
            package: seen.package.clone(),
            notes: notes(&seen.sight),
            is_whole: known.is_none(),
            elements: entries.iter().filter(|entry| !old.contains(entry)).cloned().collect(),
            gone,
        };
        if !is_new {
            self.lists.pop_back();
        } else if self.lists.len() == LISTS_KEPT {
            self.lists.pop_front();
        }
        self.lists.push_back(List { id: listed.id, seen, entries });
        listed
    }

    /// The lists of another device say nothing of this one. Their ids are not used again.
    pub fn forget(&mut self) {
        self.lists.iter_mut().for_each(|list| (list.entries, list.seen.package) = (Vec::new(), None));
    }
}
