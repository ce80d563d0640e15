//! Renamed labels, and the patch that would put them into the flows.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tapsight_agent::FlowWriter;

use super::{Report, ReportError, write_whole};
use crate::yaml;

pub(super) const FILE: &str = "suggestions.patch";

/// A text of a flow that was not found, and the label with which the flow ran on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Suggestion {
    /// The flow's file.
    pub file: String,
    /// The text's line, from 1.
    pub line: usize,
    /// The text as the flow has it.
    pub old: String,
    /// The label that took its place.
    pub label: String,
}

impl fmt::Display for Suggestion {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(to, "text \"{}\" was not found, so the flow ran on with \"{}\"", self.old, self.label)
    }
}

impl Suggestion {
    /// The line with the new label, if the old text stands on it as a whole value.
    fn applied_to(&self, line: &str) -> Option<String> {
        let spellings =
            [serde_json::json!(self.old).to_string(), format!("'{}'", self.old.replace('\'', "''")), self.old.clone()];
        let places = spellings.iter().flat_map(|spelling| line.match_indices(spelling.as_str()));
        let values = places.map(|(at, found)| (&line[..at], &line[at + found.len()..])).filter(|(before, after)| {
            before.trim_end().ends_with(':')
                && after.trim_start().chars().next().is_none_or(|next| ",}#".contains(next))
        });
        // `label: Save` may stand beside `text: Save`.
        let (before, after) = values.min_by_key(|(before, _)| !before.trim_end().ends_with("text:"))?;
        Some(format!("{before}{}{after}", FlowWriter::exact_text(&self.label)))
    }
}

impl Report {
    /// Writes its suggestions into the results folder, for `patch -p0`, and gives that file. `None` if there are none.
    pub fn write_patch(&self) -> Result<Option<PathBuf>, ReportError> {
        let mut by_file: BTreeMap<&str, Vec<&Suggestion>> = BTreeMap::new();
        self.flows
            .iter()
            .flat_map(|flow| &flow.suggestions)
            .for_each(|each| by_file.entry(&each.file).or_default().push(each));
        let (patch, path) =
            (by_file.iter().filter_map(|(file, all)| patch(file, all)).collect::<String>(), self.folder.join(FILE));
        if patch.is_empty() {
            return Ok(None);
        }
        write_whole(&path, |file| Ok(file.write_all(patch.as_bytes())?)).map(|()| Some(path))
    }
}

fn patch(file: &str, suggestions: &[&Suggestion]) -> Option<String> {
    let old = std::fs::read_to_string(file)
        .map_err(|error| log::warn!("{file} cannot be patched ({error}); change it by hand"))
        .ok()?;
    let mut lines: Vec<String> = old.split_inclusive('\n').map(String::from).collect();
    for suggestion in suggestions {
        if let Some(line) = lines.get_mut(suggestion.line.saturating_sub(1)) {
            *line = suggestion.applied_to(line).unwrap_or_else(|| line.clone());
        }
    }
    let new = Some(lines.concat())
        .filter(|new| *new != old && yaml::parse(new.trim_start_matches('\u{feff}'), Path::new(file)).is_ok());
    new.is_none().then(|| {
        log::warn!("{file} cannot be patched, since a text spans lines or the file has changed; change it by hand")
    });
    // The tab ends a name that has a space in it.
    let name = format!("{file}\t");
    Some(similar::TextDiff::from_lines(&old, &new?).unified_diff().header(&name, &name).to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_value_changes_however_it_is_written() {
        let suggestion = Suggestion { file: String::new(), line: 1, old: "On".into(), label: "Go (1.5)".into() };
        for (line, expected) in [
            ("- tapOn: On # On\r\n", "- tapOn: @ # On\r\n"),
            ("- tapOn: {label: On, text: 'On', index: 1}", "- tapOn: {label: On, text: @, index: 1}"),
            ("    text: \"On\"\n", "    text: @\n"),
        ] {
            assert_eq!(suggestion.applied_to(line).unwrap(), expected.replace('@', r#""Go \\(1\\.5\\)""#));
        }
    }
}
