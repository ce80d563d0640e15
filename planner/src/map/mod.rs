//! An app's screens and the moves between them. All of it is in memory; each change is also written to its file.

mod store;

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use tapsight_matching::same_word;
use tapsight_screen::{Direction, Screen};

use crate::layout::{Layout, Likeness};
use crate::terms::units;
use crate::{Control, Secrets};
pub use store::MapError;
use store::Store;

/// A feed never stops bringing new rows.
const MOST_CONTROLS: usize = 250;

/// Fewer labels than this may recur on another screen by chance.
const MIN_TO_KNOW_BY: usize = 3;

/// A screen's number in its map.
pub type PageId = i64;

/// An action, apart from where its control happens to be.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Move {
    /// A tap on the control with this [`Control::key`].
    Tap(String),
    /// A long press on it.
    Hold(String),
    /// Typing into it.
    Fill(String),
    /// A scroll toward this side.
    Scroll(Direction),
    /// A flick this way.
    Swipe(Direction),
    /// A drag upward on the bar at the bottom, which may be the edge of a sheet.
    Pull,
    /// The system's Back.
    Back,
}

impl Move {
    pub(crate) fn key(&self) -> Option<&str> {
        match self {
            Self::Tap(key) | Self::Hold(key) | Self::Fill(key) => Some(key),
            _ => None,
        }
    }

    /// With dots for any secret in its control's name.
    pub fn masked(&self, secrets: &Secrets) -> Self {
        let mut made = self.clone();
        if let Self::Tap(key) | Self::Hold(key) | Self::Fill(key) = &mut made {
            secrets.mask(key);
        }
        made
    }
}

/// A control, and the move that brought it into view if it was not there at first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Known {
    pub key: String,
    pub control: Control,
    pub revealed_by: Option<Move>,
}

/// One screen of an app, through all its scrolling and changes of content.
#[derive(Clone, Debug, Default)]
pub struct Page {
    pub(crate) layout: Layout,
    pub(crate) controls: Vec<Known>,
    pub(crate) exits: Vec<(Move, PageId)>,
}

impl Page {
    /// Its heading when it was first seen; empty if it had none.
    pub fn title(&self) -> &str {
        &self.layout.title
    }

    /// Whether it is a dialog, sheet or menu.
    pub fn is_overlay(&self) -> bool {
        self.layout.is_overlay
    }

    /// The moves that lead to other screens.
    pub fn exits(&self) -> &[(Move, PageId)] {
        &self.exits
    }

    /// The control that a move is aimed at.
    pub fn control(&self, aimed: &Move) -> Option<&Control> {
        self.known(aimed.key()?).map(|known| &known.control)
    }

    /// Whether the control of this move showed when the screen was first seen.
    pub fn is_in_first_view(&self, aimed: &Move) -> bool {
        aimed.key().and_then(|key| self.known(key)).is_some_and(|known| known.revealed_by.is_none())
    }

    /// Whether these controls are all that it showed at first, in the same columns, and more: a section has opened in place.
    fn has_unfolded_into(&self, controls: &[Control]) -> bool {
        let first: Vec<_> = self
            .controls
            .iter()
            .filter(|known| known.revealed_by.is_none() && !known.control.is_icon && !known.control.label.is_empty())
            .collect();
        let is_still_there = |known: &&Known| {
            controls
                .iter()
                .any(|now| now.label == known.control.label && (now.percent[0] - known.control.percent[0]).abs() <= 2)
        };
        first.len() >= MIN_TO_KNOW_BY && first.iter().all(is_still_there)
    }

    pub(crate) fn known(&self, key: &str) -> Option<&Known> {
        self.controls.iter().find(|known| known.key == key)
    }
}

/// What is known of one app.
pub struct AppMap {
    store: Store,
    pages: BTreeMap<PageId, Page>,
    /// The screens on which each word is in a label.
    index: BTreeMap<String, Vec<PageId>>,
}

impl AppMap {
    /// The map of this package in `folder`, which is made if need be.
    pub fn open(folder: &Path, package: &str) -> Result<Self, MapError> {
        let name: String =
            package.chars().map(|c| if c.is_ascii_alphanumeric() || "._".contains(c) { c } else { '-' }).collect();
        Self::over(Store::open(&folder.join(format!("{name}.sqlite")))?)
    }

    /// An empty map that is kept nowhere.
    pub fn in_memory() -> Result<Self, MapError> {
        Self::over(Store::in_memory()?)
    }

    fn over(store: Store) -> Result<Self, MapError> {
        let mut map = Self { pages: store.pages()?, store, index: BTreeMap::new() };
        for (&id, page) in &map.pages {
            page.controls.iter().for_each(|known| index(&mut map.index, id, &known.control));
        }
        Ok(map)
    }

    /// From now on, what shows one of these is known for this run only and is kept out of the file.
    pub fn keep_out(&mut self, secrets: &Secrets) {
        self.store.secrets.add_all(secrets);
    }

    /// Differs between any two maps, even of one app.
    pub fn identity(&self) -> Result<String, MapError> {
        self.store.identity()
    }

    /// Every screen.
    pub fn pages(&self) -> &BTreeMap<PageId, Page> {
        &self.pages
    }

    pub(crate) fn page(&self, id: PageId) -> &Page {
        &self.pages[&id]
    }

    /// The screens with this word, whatever its ending.
    pub(crate) fn pages_with<'a>(&'a self, wanted: &'a str) -> impl Iterator<Item = PageId> + 'a {
        let start: String = wanted.chars().take(2).collect();
        let near = self.index.range(start.clone()..).take_while(move |(word, _)| word.starts_with(&start));
        near.filter(|(word, _)| same_word(wanted, word)).flat_map(|(_, pages)| pages.iter().copied())
    }

    /// The screen that this is a view of, which is added if it is new.
    pub fn place(&mut self, screen: &Screen) -> Result<PageId, MapError> {
        self.locate(screen, &Control::all_of(screen), None, false, |_| false)
    }

    /// As [`AppMap::place`], knowing the screen before and the move that was made on it. If it `may_unfold`, a screen
    /// that has only gained a section stays the same one. Those that are `ruled_out` are not taken for it.
    pub(crate) fn locate(
        &mut self,
        screen: &Screen,
        controls: &[Control],
        from: Option<(PageId, &Move)>,
        may_unfold: bool,
        ruled_out: impl Fn(PageId) -> bool,
    ) -> Result<PageId, MapError> {
        let seen = Layout::of(screen);
        let stays = |&(id, made): &(PageId, &Move)| {
            (matches!(made, Move::Scroll(_) | Move::Fill(_) | Move::Pull)
                || (may_unfold
                    && matches!(made, Move::Tap(_))
                    && !ruled_out(id)
                    && self.page(id).has_unfolded_into(controls)))
                && self.page(id).is_overlay() == seen.is_overlay
        };
        // Other rows in the same frame are the same screen, unless a tap brought them: then they are a tab or a folder.
        let is_subpage = |id: PageId, likeness| matches!((likeness, from), (Likeness::Structure(_), Some((from, Move::Tap(_) | Move::Swipe(_)))) if from == id);
        let recognised = || {
            let alike = self.pages.iter().filter_map(|(&id, page)| Some((id, page.layout.likeness(&seen)?)));
            alike
                .filter(|(id, _)| !ruled_out(*id))
                .reduce(|best, next| if next.1 > best.1 { next } else { best })
                .filter(|&(id, likeness)| !is_subpage(id, likeness))
        };
        let id = match from.filter(stays).map(|(id, _)| id).or_else(|| recognised().map(|(id, _)| id)) {
            Some(id) => id,
            None => self.store.add_page()?,
        };
        self.add_view(id, &seen, controls, from.filter(|(from, _)| *from == id).map(|(_, made)| made.clone()))
    }

    /// Takes in what shows as a view of this screen.
    pub(crate) fn add_view(
        &mut self,
        id: PageId,
        seen: &Layout,
        controls: &[Control],
        revealed_by: Option<Move>,
    ) -> Result<PageId, MapError> {
        let is_new = !self.pages.contains_key(&id);
        let page = self.pages.entry(id).or_insert_with(|| Page { layout: seen.clone(), ..Page::default() });
        let mut has_news = page.layout.absorb(seen) || is_new;
        for control in controls {
            let key = control.key();
            if page.controls.len() < MOST_CONTROLS && page.known(&key).is_none() {
                index(&mut self.index, id, control);
                // What a field holds is the user's, and no part of the app.
                let label =
                    if control.role == tapsight_screen::Role::Field { String::new() } else { control.label.clone() };
                let detail = if label.is_empty() { String::new() } else { control.detail.clone() };
                page.controls.push(Known {
                    key,
                    control: Control { label, detail, ..control.clone() },
                    revealed_by: revealed_by.clone(),
                });
                has_news = true;
            }
        }
        if has_news {
            self.store.update_page(id, page)?;
        }
        Ok(id)
    }

    /// Records where a move leads, or with `None` that it leads nowhere any more.
    pub fn connect(&mut self, from: PageId, made: &Move, to: Option<PageId>) -> Result<(), MapError> {
        let to = to.filter(|to| *to != from && self.pages.contains_key(to));
        let Some(Page { exits, .. }) = self.pages.get_mut(&from) else { return Ok(()) };
        if exits.iter().find(|(known, _)| known == made).map(|(_, to)| *to) == to {
            return Ok(());
        }
        exits.retain(|(known, _)| known != made);
        exits.extend(to.map(|to| (made.clone(), to)));
        self.store.set_exit(from, made, to)
    }

    /// The move that last met this wish.
    pub(crate) fn achievement(&self, wish: &str) -> Result<Option<(PageId, Move)>, MapError> {
        Ok(self.store.achievement(wish)?.filter(|(page, _)| self.pages.contains_key(page)))
    }

    pub(crate) fn achieve(&self, wish: &str, page: PageId, made: &Move) -> Result<(), MapError> {
        self.store.achieve(wish, page, made)
    }
}

fn index(index: &mut BTreeMap<String, Vec<PageId>>, id: PageId, control: &Control) {
    for word in units(&control.label) {
        let pages = index.entry(word).or_default();
        if pages.last() != Some(&id) {
            pages.push(id);
        }
    }
}
