//! The screens and controls that are new, gone or changed since an earlier report.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};
use tapsight_planner::PageId;

use crate::{Findings, FoundControl, FoundScreen, SurveyError};

/// Under another title, two screens are one if they share this much of their words.
const SAME_SCREEN: f32 = 0.6;
/// Two controls are in one place if they are this near, in hundredths of the screen.
const SAME_PLACE: i32 = 2;

/// How something differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ChangeKind {
    /// The earlier run did not see it.
    New,
    /// This run did not see it.
    Gone,
    /// Both saw it, and it differs.
    Changed,
}

/// One difference between two builds.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Change {
    /// How it differs.
    pub kind: ChangeKind,
    /// Its screen in this report, unless that has gone.
    pub screen: Option<PageId>,
    /// The screen or the control, and what became of it.
    pub what: String,
}

impl fmt::Display for Change {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(to, "{}: {}", ["new", "gone", "changed"][self.kind as usize], self.what)
    }
}

pub(crate) fn open(folder: &Path) -> Result<Findings, SurveyError> {
    Findings::open(folder).map_err(|error| match error {
        SurveyError::Unresumable(path, cause) => SurveyError::Incomparable(path, cause),
        other => other,
    })
}

/// Numbers are data, and differ from run to run.
fn words(text: &str) -> String {
    text.chars().filter(|c| c.is_alphabetic()).collect::<String>().to_lowercase()
}

/// Over [`SAME_SCREEN`] if they are one.
fn likeness(old: &FoundScreen, new: &FoundScreen) -> f32 {
    let [before, after] = [old, new].map(|screen| screen.texts.iter().map(|text| words(text)).collect::<BTreeSet<_>>());
    let shared = before.intersection(&after).count() as f32 / before.union(&after).count().max(1) as f32;
    shared + f32::from(!words(&old.title).is_empty() && words(&old.title) == words(&new.title))
}

/// The controls of one screen that the other lacks, one of each name. A role is too often misread to count.
fn only_in<'a>(these: &'a [FoundControl], other: &FoundScreen) -> Vec<&'a FoundControl> {
    let labels = other.controls.iter().flatten().map(|control| &control.label).chain(&other.texts);
    let mut known: BTreeSet<_> = labels.map(|label| words(label)).chain([String::new()]).collect();
    these.iter().filter(|control| known.insert(words(&control.label))).collect()
}

fn on_one_screen(old: &FoundScreen, new: &FoundScreen) -> Vec<(ChangeKind, String)> {
    let (Some(before), Some(after)) = (&old.controls, &new.controls) else { return Vec::new() };
    let name = |control: &FoundControl| format!("the {} {:?} on {:?}", control.role, control.label, new.title);
    let (mut added, mut changes) = (only_in(after, old), Vec::new());
    for lost in only_in(before, new) {
        let is_in_its_place =
            |other: &&FoundControl| lost.percent.iter().zip(other.percent).all(|(a, b)| (a - b).abs() <= SAME_PLACE);
        changes.push(match added.iter().position(is_in_its_place).map(|at| added.remove(at)) {
            Some(heir) => (ChangeKind::Changed, format!("{} now says {:?}", name(lost), heir.label)),
            None => (ChangeKind::Gone, name(lost)),
        });
    }
    for control in after {
        let mut states = before.iter().filter(|old| old.label == control.label).map(|old| old.is_disabled).peekable();
        if let Some(is_disabled) =
            control.is_disabled.filter(|is| states.peek().is_some() && states.all(|was| was == Some(!is)))
        {
            changes.push((
                ChangeKind::Changed,
                format!("{} is now {}", name(control), if is_disabled { "disabled" } else { "enabled" }),
            ));
        }
    }
    changes.into_iter().chain(added.into_iter().map(|control| (ChangeKind::New, name(control)))).collect()
}

pub(crate) fn between(old: &Findings, new: &Findings) -> Vec<Change> {
    // A screen may have been met in several states, so each is compared with the likest.
    fn likest<'a>(screen: &FoundScreen, among: &'a Findings) -> Option<&'a FoundScreen> {
        let scored = among.screens.values().map(|other| (likeness(screen, other), other));
        scored.filter(|(score, _)| *score > SAME_SCREEN).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, other)| other)
    }
    let (mut changes, name) = (Vec::new(), |screen: &FoundScreen| format!("the screen {:?}", screen.title));
    for (&id, screen) in &new.screens {
        let found = match likest(screen, old) {
            None => vec![(ChangeKind::New, name(screen))],
            Some(was) if !likest(was, new).is_some_and(|heir| std::ptr::eq(heir, screen)) => Vec::new(),
            Some(was) => {
                let is_renamed = words(&was.title) != words(&screen.title);
                let renaming = is_renamed
                    .then(|| (ChangeKind::Changed, format!("{} is now called {:?}", name(was), screen.title)));
                renaming.into_iter().chain(on_one_screen(was, screen)).collect()
            }
        };
        changes.extend(found.into_iter().map(|(kind, what)| Change { kind, screen: Some(id), what }));
    }
    let gone = old.screens.values().filter(|screen| likest(screen, new).is_none());
    changes.extend(gone.map(|screen| Change { kind: ChangeKind::Gone, screen: None, what: name(screen) }));
    changes
}
