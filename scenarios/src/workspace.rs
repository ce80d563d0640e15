//! Which flows run, and in what order: folders, `config.yaml`, tags and shards.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::{GlobBuilder, GlobMatcher};
use twox_hash::XxHash3_64;

use crate::language::values::Scalar;
use crate::problem::{Place, Problem, hint};
use crate::yaml::{self, Node};
use crate::{Flow, Loader};

const MOST_FOLDER_DEPTH: usize = 16;

/// What narrows a run.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Selection {
    /// A workspace config to use instead of each folder's own.
    pub config: Option<PathBuf>,
    /// If there are any, a flow needs one of them.
    pub include_tags: Vec<String>,
    /// A flow with one of these is left out.
    pub exclude_tags: Vec<String>,
    /// This share (from 1) of so many. A flow's share depends only on its own path.
    pub shard: Option<(u64, u64)>,
}

/// Flows that run one after another on one device.
#[derive(Clone, Debug)]
pub(crate) struct Sequence {
    pub flows: Vec<Arc<Flow>>,
    pub stops_at_a_failure: bool,
}

/// The flows to run, and the workspace's settings.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub(crate) sequences: Vec<Sequence>,
    pub(crate) disables_animations: bool,
    pub(crate) disables_retries: bool,
    pub(crate) shard: Option<(u64, u64)>,
    output_folder: Option<PathBuf>,
}

#[derive(Default)]
struct Config {
    /// Each glob, and whether it includes.
    globs: Vec<(GlobMatcher, bool)>,
    include_tags: Vec<String>,
    exclude_tags: Vec<String>,
    order: Vec<Node>,
    stops_at_a_failure: bool,
    disables_animations: bool,
    disables_retries: bool,
    output_folder: Option<PathBuf>,
}

fn is_config(path: &Path) -> bool {
    path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("config"))
}

/// Every YAML file in and under a folder, in order. Hidden folders other than `.maestro` belong to other tools.
fn yaml_files(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let mut entries: Vec<_> =
        std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    entries.sort();
    let files = entries.into_iter().flat_map(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_ours = (!name.starts_with('.') || name == ".maestro") && name != "node_modules";
        match path.is_dir() {
            true if is_ours && depth < MOST_FOLDER_DEPTH && !path.is_symlink() => yaml_files(&path, depth + 1),
            false if is_ours && (name.ends_with(".yaml") || name.ends_with(".yml")) => vec![path],
            _ => Vec::new(),
        }
    });
    files.collect()
}

impl Config {
    fn read(path: &Path) -> Result<Self, Problem> {
        let documents = yaml::read(path)?;
        let Some(root) = documents.first() else { return Ok(Self::default()) };
        root.entries()?;
        let at = |keys: &[&str]| keys.iter().try_fold(root, |node, key| node.get(key));
        let texts = |key| at(&[key]).map_or(Ok(Vec::new()), Node::texts);
        let flag = |keys: &[&str]| {
            at(keys).map(|node| bool::read(node.text()?).map_err(|cause| node.place.error(cause))).transpose()
        };
        let glob = |node: &Node| {
            let text = node.text()?;
            let pattern =
                GlobBuilder::new(text.trim_start_matches('!').trim_start_matches("./")).literal_separator(true).build();
            Ok((pattern.map_err(|error| node.place.error(error))?.compile_matcher(), !text.starts_with('!')))
        };
        Ok(Self {
            globs: at(&["flows"]).map_or(&[][..], Node::items).iter().map(glob).collect::<Result<_, Problem>>()?,
            include_tags: texts("includeTags")?,
            exclude_tags: texts("excludeTags")?,
            order: at(&["executionOrder", "flowsOrder"]).map_or(&[][..], Node::items).to_vec(),
            stops_at_a_failure: flag(&["executionOrder", "continueOnFailure"])? == Some(false),
            disables_animations: flag(&["platform", "android", "disableAnimations"])? == Some(true),
            disables_retries: flag(&["disableRetries"])? == Some(true),
            output_folder: at(&["testOutputDir"])
                .map(|node| node.text().map(|folder| node.place.resolve(folder)))
                .transpose()?,
        })
    }

    fn takes(&self, relative: &Path) -> bool {
        let any = |includes| self.globs.iter().any(|(glob, is)| *is == includes && glob.is_match(relative));
        let is_default = self.globs.iter().all(|(_, includes)| !includes) && relative.components().count() == 1;
        (is_default || any(true)) && !any(false)
    }
}

impl Loader {
    /// Reads a flow, or every flow and config in and under a folder, and gives the number of flows.
    pub fn check(&mut self, path: &Path) -> usize {
        let files = if path.is_dir() { yaml_files(path, 0) } else { vec![path.to_owned()] };
        let (configs, flows): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| is_config(file));
        if flows.is_empty() && configs.is_empty() {
            self.note(Place::start_of(path).error("this folder holds no .yaml or .yml file; check the path"));
        }
        configs.iter().filter_map(|config| Config::read(config).err()).for_each(|problem| self.note(problem));
        flows.iter().for_each(|flow| _ = self.load(flow));
        flows.len()
    }

    /// What to run for these files and folders. It is whole only if [`Loader::has_errors`] is false afterwards.
    pub fn plan(&mut self, paths: &[PathBuf], selection: &Selection) -> Plan {
        let mut plan = Plan { shard: selection.shard, ..Plan::default() };
        for path in paths {
            let (configs, files): (Vec<_>, Vec<_>) = yaml_files(path, 0).into_iter().partition(|file| is_config(file));
            let config = selection.config.clone().or(configs.into_iter().find(|config| config.parent() == Some(path)));
            let config = config
                .and_then(|config| Config::read(&config).map_err(|problem| self.note(problem)).ok())
                .unwrap_or_default();
            let key = |flow: &Flow| {
                flow.file()
                    .strip_prefix(path)
                    .ok()
                    .filter(|_| path.is_dir())
                    .or(flow.file().file_name().map(Path::new))
                    .map(|key| key.to_string_lossy().replace('\\', "/"))
            };
            let chosen =
                files.into_iter().filter(|file| file.strip_prefix(path).is_ok_and(|relative| config.takes(relative)));
            let chosen: Vec<_> = if path.is_dir() { chosen.collect() } else { vec![path.clone()] };
            let mut flows: Vec<_> = chosen.iter().filter_map(|file| self.load(file)).collect();

            let ordered = if path.is_dir() { self.take_ordered(&mut flows, &config.order) } else { Vec::new() };
            let sequences =
                [ordered].into_iter().chain(flows.into_iter().map(|flow| vec![flow])).filter_map(|mut flows| {
                    flows.retain(|flow| has_wanted_tags(flow, &config, selection));
                    let hash = XxHash3_64::oneshot(key(flows.first()?)?.as_bytes());
                    let is_ours = selection.shard.is_none_or(|(share, count)| hash % count.max(1) + 1 == share);
                    is_ours.then_some(Sequence { flows, stops_at_a_failure: config.stops_at_a_failure })
                });
            plan.sequences.extend(sequences);
            plan.disables_animations |= config.disables_animations;
            plan.disables_retries |= config.disables_retries;
            plan.output_folder = plan.output_folder.or(config.output_folder);
        }
        plan
    }

    fn take_ordered(&mut self, flows: &mut Vec<Arc<Flow>>, order: &[Node]) -> Vec<Arc<Flow>> {
        let mut take = |node: &Node| {
            let name = node.text()?;
            let is_named =
                |flow: &Arc<Flow>| flow.name == name || flow.file().file_stem().is_some_and(|stem| stem == name);
            let advice = || hint(name, flows.iter().map(|flow| flow.name()), "name a flow that `flows` includes");
            let at = flows
                .iter()
                .position(is_named)
                .ok_or_else(|| node.place.warning(format!("no flow is called {name:?}; {}", advice())))?;
            Ok(flows.remove(at))
        };
        order.iter().filter_map(|node| take(node).map_err(|problem| self.note(problem)).ok()).collect()
    }
}

fn has_wanted_tags(flow: &Flow, config: &Config, selection: &Selection) -> bool {
    let [include, exclude] =
        [[&config.include_tags, &selection.include_tags], [&config.exclude_tags, &selection.exclude_tags]]
            .map(|lists| [&lists[0][..], &lists[1][..]].concat());
    let has_any = |tags: &[String]| tags.iter().any(|tag| flow.tags.contains(tag));
    (include.is_empty() || has_any(&include)) && !has_any(&exclude)
}

impl Plan {
    /// The flows, in the order in which one device would run them.
    pub fn flows(&self) -> impl Iterator<Item = &Flow> {
        self.sequences.iter().flat_map(|sequence| &sequence.flows).map(Arc::as_ref)
    }

    /// The workspace's `testOutputDir`.
    pub fn output_folder(&self) -> Option<&Path> {
        self.output_folder.as_deref()
    }
}
