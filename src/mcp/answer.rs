//! What a call is answered with: the same facts as structured data and as text.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use tapsight_planner::Secrets;
use tapsight_screen::{Element, Role};

/// An element as it is listed.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Entry {
    pub number: usize,
    pub role: String,
    pub label: String,
    /// Its caption and its other lines
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub more: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub state: Vec<String>,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Listed {
    /// It changes whenever the list does
    pub id: u64,
    pub package: Option<String>,
    /// Whether it is black, has a dialog open or the keyboard up
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// If false, `elements` has only those that are new or changed, and the rest keep their numbers
    pub is_whole: bool,
    pub elements: Vec<Entry>,
    /// The numbers of those that have gone
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gone: Vec<usize>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Answer {
    /// What was done, or why not
    pub outcome: String,
    /// How the app has crashed since the last call
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub crash: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub screen: Option<Listed>,
}

impl Entry {
    pub fn of(number: usize, element: &Element, secrets: &Secrets) -> Self {
        let said = [element.caption.clone().unwrap_or_default(), element.text()].into_iter();
        let more = said.filter(|more| !more.is_empty() && *more != element.label);
        let value = element.value.map(|value| format!("{:.0}%", value * 100.0));
        Self {
            number,
            role: element.role.to_string(),
            label: secrets.masked(element.label.clone()),
            more: more
                .map(|more| secrets.masked(more.strip_prefix(&element.label).unwrap_or(&more).trim().into()))
                .collect(),
            state: element.state.iter().map(ToString::to_string).chain(value).collect(),
        }
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = if self.role == Role::Region.name() { "that scrolls".into() } else { format!("{:?}", self.label) };
        write!(to, "{} {} {name}", self.number, self.role)?;
        self.more.iter().try_for_each(|more| write!(to, " ({more:?})"))?;
        self.state.iter().try_for_each(|state| write!(to, " {state}"))
    }
}

/// As in "3-7, 9".
fn ranges(numbers: &[usize]) -> String {
    let range = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run.iter().map(usize::to_string).collect(),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Listed {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self { is_whole: true, package, .. } => {
                write!(to, "Screen of {}", package.as_deref().unwrap_or("an unknown app"))?
            }
            Self { elements, gone, .. } if elements.is_empty() && gone.is_empty() => {
                to.write_str("No element changed")?
            }
            _ => to.write_str("Changes")?,
        }
        self.notes.iter().try_for_each(|note| write!(to, "; {note}"))?;
        write!(to, "; list {}", self.id)?;
        self.elements.iter().try_for_each(|entry| write!(to, "\n{entry}"))?;
        if self.gone.is_empty() { Ok(()) } else { write!(to, "\nGone: {}", ranges(&self.gone)) }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [Some(self.outcome.clone()), self.crash.clone(), self.screen.as_ref().map(ToString::to_string)];
        to.write_str(parts.into_iter().flatten().collect::<Vec<_>>().join("\n").trim())
    }
}
