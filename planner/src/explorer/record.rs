//! What an exploration has tried. It is saved with the report, so that another run can go on from it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Control, Move, PageId, Secrets};

/// What a move did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// It opened this screen.
    Led(PageId),
    /// It changed the screen that it is on.
    Changed,
    /// Nothing showed.
    Nothing,
    /// It brought this other package to the front.
    Left(String),
    /// It opened a screen that forbids screenshots.
    Black,
    /// The app crashed or stopped responding.
    Crashed,
    /// The policy forbids it, as this kind of harm.
    Refused(String),
    /// Its control could not be found again.
    Skipped,
}

/// A move that was made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trial {
    /// The move.
    #[serde(rename = "move")]
    pub made: Move,
    /// What it last did.
    pub outcome: Outcome,
    /// How often it was made.
    pub count: usize,
    /// Hashes of the last few views of the screen on which it was made.
    views: Vec<u32>,
}

impl Trial {
    pub(super) fn was_made_on(&self, view: u32) -> bool {
        self.views.contains(&view)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Visited {
    trials: Vec<Trial>,
    fields: Vec<Control>,
}

/// The screens that were visited, and the moves made on each.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    screens: BTreeMap<PageId, Visited>,
    starts: Vec<PageId>,
}

impl Record {
    /// The screens that were visited.
    pub fn pages(&self) -> impl Iterator<Item = PageId> {
        self.screens.keys().copied()
    }

    /// The screen that the app first opened on, and then the one that it opens on now, if that is another.
    pub fn starts(&self) -> &[PageId] {
        &self.starts
    }

    /// With dots for any secret in its controls' names.
    pub fn masked(&self, secrets: &Secrets) -> Self {
        let mut record = self.clone();
        for visited in record.screens.values_mut() {
            visited.trials.iter_mut().for_each(|trial| trial.made = trial.made.masked(secrets));
            visited.fields.iter_mut().for_each(|field| *field = field.masked(secrets));
        }
        record
    }

    /// The moves made on a screen.
    pub fn trials(&self, page: PageId) -> &[Trial] {
        self.screens.get(&page).map_or(&[], |visited| &visited.trials)
    }

    pub(super) fn trial(&self, page: PageId, made: &Move) -> Option<&Trial> {
        self.trials(page).iter().find(|trial| trial.made == *made)
    }

    pub(super) fn fields(&self, page: PageId) -> impl Iterator<Item = &Control> {
        self.screens.get(&page).into_iter().flat_map(|visited| &visited.fields)
    }

    pub(super) fn visit(&mut self, page: PageId) {
        self.screens.entry(page).or_default();
    }

    /// Forgets the moves whose controls could not be found again, and gives them.
    pub(super) fn take_skipped(&mut self) -> Vec<(PageId, Move)> {
        let mut skipped = Vec::new();
        for (&page, visited) in &mut self.screens {
            skipped.extend(
                visited
                    .trials
                    .extract_if(.., |trial| trial.outcome == Outcome::Skipped)
                    .map(|trial| (page, trial.made)),
            );
        }
        skipped
    }

    pub(super) fn start_at(&mut self, page: PageId) {
        self.starts.truncate(1);
        if self.starts != [page] {
            self.starts.push(page);
        }
    }

    pub(super) fn note_field(&mut self, page: PageId, field: &Control) {
        let fields = &mut self.screens.entry(page).or_default().fields;
        if !fields.iter().any(|known| known.key() == field.key()) {
            fields.push(Control { detail: String::new(), ..field.clone() });
        }
    }

    pub(super) fn note(&mut self, page: PageId, made: &Move, outcome: Outcome, view: u32) {
        let trials = &mut self.screens.entry(page).or_default().trials;
        let at = trials.iter().position(|trial| trial.made == *made).unwrap_or_else(|| {
            trials.push(Trial { made: made.clone(), outcome: Outcome::Skipped, count: 0, views: Vec::new() });
            trials.len() - 1
        });
        let trial = &mut trials[at];
        // A control that has ever worked is not dead. A scroll that does nothing has met the end.
        let is_news = !matches!(outcome, Outcome::Nothing | Outcome::Skipped)
            || matches!(made, Move::Scroll(_))
            || trial.outcome == Outcome::Skipped;
        trial.views.retain(|other| *other != view);
        trial.views.insert(0, view);
        trial.views.truncate(8);
        trial.count += 1;
        if is_news {
            trial.outcome = outcome;
        }
    }
}
