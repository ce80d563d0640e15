//! A flow file: its header, its steps, and the flows that it runs.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::command::{Step, Text, Variables};
use super::parse::variables;
use super::values::Late;
use crate::problem::{Place, Problem};
use crate::yaml::{self, Node, Value};

const MOST_INCLUDE_DEPTH: usize = 32;

/// A parsed flow.
#[derive(Debug)]
pub struct Flow {
    pub(crate) place: Place,
    pub(crate) name: String,
    pub(crate) tags: Vec<String>,
    pub(crate) properties: Variables,
    /// `None` for a flow of a web page.
    pub(crate) app: Option<Text>,
    pub(crate) env: Variables,
    pub(crate) on_start: Vec<Step>,
    pub(crate) steps: Vec<Step>,
    pub(crate) on_complete: Vec<Step>,
}

impl Flow {
    /// The name in its header, or its file's.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many steps it has, without those that they hold.
    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    /// Its file.
    pub fn file(&self) -> &Path {
        &self.place.file
    }
}

/// Reads flows, each file once, and gathers every problem in them.
#[derive(Default)]
pub struct Loader {
    loaded: HashMap<PathBuf, Result<Arc<Flow>, Problem>>,
    including: Vec<(PathBuf, Arc<Path>)>,
    problems: BTreeSet<Problem>,
}

impl Loader {
    /// The flow in a file. It is whole only if [`Loader::has_errors`] is false afterwards.
    pub fn load(&mut self, path: &Path) -> Option<Arc<Flow>> {
        self.include(path, &Place::start_of(path)).map_err(|problem| self.note(problem)).ok()
    }

    /// The problems so far, by file and line.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.problems.iter()
    }

    /// Whether any problem keeps a flow from running.
    pub fn has_errors(&self) -> bool {
        self.problems().any(|problem| problem.is_error)
    }

    /// Every flow file that was read.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.loaded.keys().map(PathBuf::as_path)
    }

    pub(crate) fn note(&mut self, problem: Problem) {
        self.problems.insert(problem);
    }

    pub(super) fn include(&mut self, path: &Path, from: &Place) -> Result<Arc<Flow>, Problem> {
        let real = path
            .canonicalize()
            .map_err(|error| from.error(format!("{} cannot be read ({error}); check the path", path.display())))?;
        if let Some(start) = self.including.iter().position(|(open, _)| *open == real) {
            let circle: Vec<_> = self.including[start..]
                .iter()
                .map(|(_, shown)| &**shown)
                .chain([path])
                .map(|file| file.display().to_string())
                .collect();
            return Err(from
                .error(format!("flows run each other in a circle ({}); use `repeat` for a loop", circle.join(" > "))));
        }
        if self.including.len() == MOST_INCLUDE_DEPTH {
            return Err(from.error(format!("flows run each other over {MOST_INCLUDE_DEPTH} deep; join some of them")));
        }
        if let Some(known) = self.loaded.get(&real) {
            return known.clone();
        }
        self.including.push((real.clone(), path.into()));
        let flow = self.parse(path).map(Arc::new);
        self.including.pop();
        self.loaded.insert(real, flow.clone());
        flow
    }

    fn parse(&mut self, path: &Path) -> Result<Flow, Problem> {
        let (place, documents) = (Place::start_of(path), yaml::read(path)?);
        let [header @ Node { value: Value::Map(_), .. }, commands @ Node { value: Value::List(_), .. }] =
            &documents[..]
        else {
            let at = documents.get(2).or(documents.get(1)).map_or(&place, |document| &document.place);
            return Err(
                at.error("a flow is a header with `appId:`, a line of `---`, then commands that each start with `- `")
            );
        };
        let app = header.get("appId").map(Late::parse).transpose()?;
        if app.is_none() {
            let url =
                header.get("url").ok_or_else(|| header.place.error("the header needs `appId:`, the app's package"))?;
            self.note(url.place.warning(
                "a flow with `url` is for a desktop browser, so its app commands fail; give `appId` for Android",
            ));
        }
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        Ok(Flow {
            name: tapsight_screen::one_line(header.get("name").map_or(Ok(&*stem), Node::text)?),
            tags: header.get("tags").map_or(Ok(Vec::new()), Node::texts)?,
            properties: variables(header.get("properties"))?,
            env: variables(header.get("env"))?,
            on_start: self.steps(header.get("onFlowStart")),
            steps: self.steps(Some(commands)),
            on_complete: self.steps(header.get("onFlowComplete")),
            place,
            app,
        })
    }
}
