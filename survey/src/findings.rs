//! What an exploration found, as `graph.json` holds it.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use tapsight_planner::{Explorer, Move, Outcome, PageId, Record};
use tapsight_screen::{Rect, Role};

use crate::SurveyError;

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
    /// Controls that do nothing, lead nowhere visible, are hard to hit or to see, or were left alone.
    pub flaws: Vec<Flaw>,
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
    pub(crate) signature: String,
    /// The screen and the move that brought it on. A crash at launch has none.
    pub(crate) trigger: Option<(PageId, Move)>,
}

/// What is the matter with a control.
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
}

/// A control that deserves a look.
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

    /// Brings the edges, and the flaws that moves have shown, up to date.
    pub(crate) fn catch_up(&mut self, explorer: &Explorer) {
        let secrets = explorer.secrets();
        self.record = explorer.record().masked(secrets);
        self.flaws.retain(|flaw| matches!(flaw.kind, FlawKind::Small | FlawKind::Faint));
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
                    (Outcome::Nothing, Move::Tap(_), Some(control))
                        if control.role != Role::Text && control.state.is_empty() =>
                    {
                        (FlawKind::Dead, "")
                    }
                    (Outcome::Black, ..) => (FlawKind::Black, ""),
                    (Outcome::Refused(harm), Move::Tap(_), _) => (FlawKind::Avoided, harm.as_str()),
                    _ => continue,
                };
                let bounds = control.filter(|_| page.is_in_first_view(made)).map(|control| control.bounds);
                self.flaws.extend(control.map(|control| Flaw {
                    kind,
                    screen: id,
                    control: control.to_string(),
                    bounds,
                    detail: detail.into(),
                }));
            }
        }
    }
}
