//! Something wrong in a flow or workspace, with its place.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Place {
    /// The file, as the user named it.
    pub file: Arc<Path>,
    /// From 1.
    pub line: usize,
}

impl Place {
    pub(crate) fn start_of(file: &Path) -> Self {
        Self { file: file.into(), line: 1 }
    }

    pub(crate) fn error(&self, message: impl fmt::Display) -> Problem {
        Problem { place: self.clone(), message: message.to_string(), is_error: true }
    }

    pub(crate) fn warning(&self, message: impl fmt::Display) -> Problem {
        Problem { is_error: false, ..self.error(message) }
    }

    /// A path that the file gives, which counts from the file's own folder.
    pub(crate) fn resolve(&self, path: &str) -> std::path::PathBuf {
        self.file.with_file_name("").join(path.strip_prefix("./").unwrap_or(path))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.file.display(), self.line)
    }
}

/// An error, which keeps a flow from running, or a warning of a step that may fail when it is reached.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[error("{place}: {}{message}", if *.is_error { "" } else { "warning: " })]
#[non_exhaustive]
pub struct Problem {
    /// Where it is.
    pub place: Place,
    /// What is wrong, and how to mend it.
    pub message: String,
    /// False for a warning.
    pub is_error: bool,
}

/// "did you mean ...?" if one of the choices is near, and otherwise `fallback`.
pub(crate) fn hint<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>, fallback: &str) -> String {
    let word: String = word.to_lowercase().chars().take(60).collect();
    let nearest = choices.into_iter().map(|choice| (strsim::jaro_winkler(&word, &choice.to_lowercase()), choice));
    let nearest = nearest.filter(|(likeness, _)| *likeness > 0.8).max_by(|a, b| a.0.total_cmp(&b.0));
    nearest.map_or_else(|| fallback.to_owned(), |(_, choice)| format!("did you mean `{choice}`?"))
}
