//! What an exploration found, as `graph.json` holds it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tapsight_planner::{Explorer, Move, Outcome, PageId, Record};
use tapsight_screen::{Rect, Role};

use crate::confirming::Suspect;
use crate::{Change, SurveyError};

pub(crate) const FILE: &str = "graph.json";
const VERSION: u32 = 1;

/// The screens, moves, crashes and flaws of an app. Secrets are masked.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Findings {
    pub(crate) version: u32,
    /// The package.
    pub app: String,
    /// How many steps were taken, over all runs.
    pub steps: usize,
    /// Why it stopped; empty while it runs.
    pub stopped: String,
    /// The screens, by their numbers in the app's map.
    pub screens: BTreeMap<PageId, FoundScreen>,
    /// The moves that lead from one screen to another.
    pub edges: Vec<Edge>,
    /// One for each distinct stack.
    pub crashes: Vec<FoundCrash>,
    /// What was seen to be wrong and seen again from a fresh launch; and what was left alone or could not be seen.
    pub flaws: Vec<Flaw>,
    /// What differs from the earlier report, if one was given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<Change>>,
    /// The flows that were written, if they were asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suite: Option<Suite>,
    /// What has been seen once.
    #[serde(default)]
    pub(crate) suspects: Vec<Suspect>,
    /// The title of the screen on which the setup flow begins.
    #[serde(default)]
    pub(crate) before_setup: Option<String>,
    pub(crate) map: String,
    pub(crate) record: Record,
}

/// A screen.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FoundScreen {
    /// Its heading; empty if it has none.
    pub title: String,
    /// Its picture, relative to the report, unless the disk budget was spent.
    pub picture: Option<String>,
    /// The width and height of its frame.
    pub size: [u32; 2],
    /// The texts that it showed at first.
    #[serde(default)]
    pub texts: Vec<String>,
    /// The controls that it showed at first. A report may be too old to have them.
    #[serde(default)]
    pub controls: Option<Vec<FoundControl>>,
}

/// A control with a name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FoundControl {
    /// What it looks like.
    pub role: Role,
    /// Its text, its icon's name or its caption.
    pub label: String,
    /// Its place, in hundredths of the screen's width and height.
    pub percent: [i32; 2],
    /// Whether it is greyed out, if the pixels settle that.
    pub is_disabled: Option<bool>,
}

/// A step on the way to a crash or a flaw.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FoundStep {
    /// What is done, in words.
    pub text: String,
    /// The screen that it is done on, relative to the report.
    pub picture: Option<String>,
    /// The left, top, right and bottom of what is touched, in shares of the picture.
    #[serde(rename = "box")]
    pub bounds: Option<[f32; 4]>,
}

/// Flows that visit the screens. Each of their visits has passed twice.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Suite {
    /// Their files.
    pub flows: Vec<PathBuf>,
    /// The variables that they must be run with.
    pub variables: Vec<String>,
    /// The screens that could not be reached and known again.
    pub left_out: Vec<PageId>,
}

/// A move between two screens.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Edge {
    /// Where it is made.
    pub from: PageId,
    /// Where it leads.
    pub to: PageId,
    /// What is done.
    pub action: String,
}

/// A crash, or a failure to respond.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FoundCrash {
    /// The exception, signal or reason.
    pub cause: String,
    /// It did not respond, rather than crash.
    pub is_anr: bool,
    /// Its lines of the log, the first time.
    pub log: String,
    /// How often it happened.
    pub count: usize,
    /// The scenario that leads to it, relative to the report.
    pub scenario: String,
    /// Whether that brought it on again from a fresh launch; `None` if it has not been replayed.
    pub is_reproduced: Option<bool>,
    /// The steps of that replay.
    #[serde(default)]
    pub steps: Vec<FoundStep>,
    pub(crate) signature: String,
    /// The screen and the move that brought it on. A crash at launch has none.
    pub(crate) trigger: Option<(PageId, Move)>,
}

/// What is the matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FlawKind {
    /// A tap changed nothing.
    Dead,
    /// It is hard to hit.
    Small,
    /// It is hard to see.
    Faint,
    /// It opens a screen that forbids screenshots.
    Black,
    /// The policy kept the explorer from it.
    Avoided,
    /// A text is cut off.
    CutOff,
    /// Two texts lie on top of each other.
    Overlap,
    /// A page stays empty.
    Blank,
    /// A spinner does not end.
    Spinner,
    /// A program's own words show: an error, `null` or a key that was not translated.
    RawText,
    /// The keyboard covers the field that it types into.
    HiddenField,
}

/// Something that deserves a look.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Flaw {
    /// What is the matter.
    pub kind: FlawKind,
    /// Its screen.
    pub screen: PageId,
    /// Its role and label.
    pub control: String,
    /// Its box in the screen's picture, if it is in it.
    #[serde(rename = "box")]
    pub bounds: Option<Rect>,
    /// The measurement, or the kind of harm.
    pub detail: String,
    /// The other screens that have it too.
    #[serde(default)]
    pub also_on: Vec<PageId>,
    /// The picture that its box is in, where that is not its screen's.
    #[serde(default)]
    pub picture: Option<String>,
    /// The flow that leads to it, relative to the report.
    #[serde(default)]
    pub scenario: Option<String>,
    /// That flow's steps.
    #[serde(default)]
    pub steps: Vec<FoundStep>,
}

impl Flaw {
    pub(crate) fn new(
        kind: FlawKind,
        screen: PageId,
        control: impl ToString,
        bounds: Option<Rect>,
        detail: impl Into<String>,
    ) -> Self {
        let (also_on, picture, scenario, steps) = Default::default();
        Self {
            kind,
            screen,
            control: control.to_string(),
            bounds,
            detail: detail.into(),
            also_on,
            picture,
            scenario,
            steps,
        }
    }

    /// Whether they are one flaw, whatever their numbers and screens. Only their titles tell empty pages apart.
    pub(crate) fn repeats(&self, other: &Self) -> bool {
        let letters =
            |flaw: &Self| flaw.control.chars().filter(|c| c.is_alphabetic()).collect::<String>().to_lowercase();
        self.kind == other.kind && letters(self) == letters(other)
    }

    pub(crate) fn note_on(&mut self, screen: PageId) {
        if self.screen != screen && !self.also_on.contains(&screen) {
            self.also_on.push(screen);
        }
    }
}

impl Findings {
    pub(crate) fn new(app: &str, map: String) -> Self {
        Self { version: VERSION, app: app.to_owned(), map, ..Self::default() }
    }

    /// The findings in a report's folder.
    pub fn open(folder: &Path) -> Result<Self, SurveyError> {
        let fault = |cause: String| SurveyError::Unresumable(folder.join(FILE), cause);
        let bytes = std::fs::read(folder.join(FILE)).map_err(|error| fault(error.to_string()))?;
        let json: serde_json::Value = serde_json::from_slice(&bytes).map_err(|error| fault(error.to_string()))?;
        match json["version"] == VERSION {
            true => serde_json::from_value(json).map_err(|error| fault(error.to_string())),
            false => Err(fault(format!("its format is version {}, which needs a newer tapsight", json["version"]))),
        }
    }

    /// Faint labels of one contrast share a style, and are one thing to mend. The rest of them need no replay.
    pub(crate) fn add_confirmed(&mut self, confirmed: Vec<Flaw>) {
        let is_folded = |flaws: &mut Vec<Flaw>, flaw: &Flaw| {
            let is_alike =
                |known: &&mut Flaw| [known.kind, flaw.kind] == [FlawKind::Faint; 2] && known.detail == flaw.detail;
            flaws.iter_mut().find(is_alike).map(|known| known.note_on(flaw.screen)).is_some()
        };
        for flaw in confirmed {
            if !is_folded(&mut self.flaws, &flaw) {
                self.flaws.push(flaw);
            }
        }
        self.suspects.retain(|suspect| !is_folded(&mut self.flaws, &suspect.flaw));
    }

    /// Brings the edges, and the flaws that moves have shown, up to date.
    pub(crate) fn catch_up(&mut self, explorer: &Explorer) {
        let secrets = explorer.secrets();
        self.record = explorer.record().masked(secrets);
        self.flaws.retain(|flaw| !matches!(flaw.kind, FlawKind::Black | FlawKind::Avoided));
        self.edges.clear();
        for (&id, page) in explorer.map().pages().iter().filter(|(id, _)| self.screens.contains_key(id)) {
            for trial in explorer.record().trials(id) {
                let (made, control) = (&trial.made, page.control(&trial.made).map(|control| control.masked(secrets)));
                let control = control.as_ref();
                let (kind, detail) = match (&trial.outcome, made, control) {
                    (Outcome::Led(to), Move::Tap(_) | Move::Hold(_) | Move::Swipe(_), _) => {
                        let action = match (made, control) {
                            (Move::Hold(_), Some(control)) => format!("hold {control}"),
                            (_, Some(control)) => format!("tap {control}"),
                            _ => "swipe".into(),
                        };
                        self.edges.extend(self.screens.contains_key(to).then_some(Edge { from: id, to: *to, action }));
                        continue;
                    }
                    (Outcome::Black, ..) => (FlawKind::Black, ""),
                    (Outcome::Refused(harm), Move::Tap(_), _) => (FlawKind::Avoided, harm.as_str()),
                    _ => continue,
                };
                let bounds = control.filter(|_| page.is_in_first_view(made)).map(|control| control.bounds);
                let Some(flaw) = control.map(|control| Flaw::new(kind, id, control, bounds, detail)) else { continue };
                match self.flaws.iter_mut().find(|known| known.repeats(&flaw)) {
                    Some(known) => known.note_on(id),
                    None => self.flaws.push(flaw),
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn faint_labels_of_one_contrast_are_one_finding() {
        let mut findings = Findings::default();
        let faint = |screen, label, detail| Flaw::new(FlawKind::Faint, screen, label, None, detail);
        findings.add_confirmed(vec![faint(1, "Next", "2.6"), faint(2, "Back", "2.6"), faint(2, "Skip", "1.9")]);
        let found: Vec<_> = findings.flaws.iter().map(|flaw| (flaw.control.as_str(), &flaw.also_on[..])).collect();
        assert_eq!(found, [("Next", &[2][..]), ("Skip", &[])]);
    }
}
