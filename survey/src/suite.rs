//! Writes flows that between them visit every screen, and keeps only the visits that pass twice.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use tapsight_agent::FlowWriter;
use tapsight_planner::{PageId, Step};

use crate::walk::Walk;
use crate::{FoundScreen, Suite, SurveyError, write};

/// A flow is given further visits until it has this many steps and assertions.
const FLOW_LENGTH: usize = 30;

/// The screens on the way to one, itself last, each with the steps from the one before.
type Visit = Vec<(PageId, Vec<Step>)>;

fn file(folder: &Path, number: usize) -> PathBuf {
    folder.join(format!("explored-{number}.yaml"))
}

pub(crate) fn check_folder(folder: &Path) -> Result<(), SurveyError> {
    Some(file(folder, 1)).filter(|first| first.exists()).map_or(Ok(()), |first| Err(SurveyError::FlowsExist(first)))
}

/// A text that tells a screen from the one before it, and is unlikely to be data.
fn landmark<'a>(screen: &'a FoundScreen, before: Option<&FoundScreen>) -> Option<&'a String> {
    let is_plain = |text: &&String| text.len() > 2 && text.chars().all(|c| c.is_alphabetic() || " &-?'".contains(c));
    let mut texts =
        [&screen.title].into_iter().filter(|title| screen.texts.contains(title)).chain(&screen.texts).filter(is_plain);
    let is_new = |text: &&String| before.is_none_or(|before| !before.texts.contains(text));
    texts.clone().find(is_new).or(texts.next())
}

/// Routes to all screens form a tree, so a screen lies on the way to each whose route begins with its own.
fn visit(to: PageId, routes: &BTreeMap<PageId, Vec<Step>>) -> Visit {
    let mut passed: Vec<_> = routes.iter().filter(|(_, route)| routes[&to].starts_with(route)).collect();
    passed.sort_by_key(|(_, route)| route.len());
    let starts = [0].into_iter().chain(passed.iter().map(|(_, route)| route.len()));
    passed.iter().zip(starts).map(|((page, route), start)| (**page, route[start..].to_vec())).collect()
}

impl Walk<'_> {
    fn add_visit(&self, flow: &mut FlowWriter, visit: &Visit) {
        let mut before = None;
        for (page, steps) in visit {
            let screen = &self.findings.screens[page];
            flow.add(&self.actions(steps));
            if let Some(text) = landmark(screen, before.replace(screen)) {
                flow.add_command(&format!("assertVisible: {}", FlowWriter::exact_text(text)));
            }
        }
    }

    fn passes(&mut self, visit: &Visit, tell: &mut dyn FnMut(&str)) -> Result<bool, SurveyError> {
        let scratch =
            tempfile::tempdir().map_err(|error| SurveyError::Unwritable(std::env::temp_dir(), error.to_string()))?;
        let mut flow = self.opening("A visit", scratch.path());
        self.add_visit(&mut flow, visit);
        let result = self.replay(&flow, &file(scratch.path(), 1), scratch.path())?;
        let title = visit.last().map_or("", |(page, _)| &self.findings.screens[page].title);
        tell(&format!(
            "the visit to {title:?} {}",
            if result.verdict.is_pass() { "passes" } else { "fails, and is left out" }
        ));
        Ok(result.verdict.is_pass())
    }

    pub(crate) fn write_flows(&mut self, folder: &Path, tell: &mut dyn FnMut(&str)) -> Result<Suite, SurveyError> {
        let known = self.findings.screens.iter().filter(|(_, screen)| landmark(screen, None).is_some());
        let pages: Vec<_> = known.map(|(page, _)| *page).collect();
        let routes: BTreeMap<_, _> =
            pages.into_iter().filter_map(|page| Some((page, self.route(page, None)?))).collect();
        let mut visits: Vec<_> = routes.keys().map(|page| visit(*page, &routes)).collect();
        visits.sort_by_key(|visit| std::cmp::Reverse(visit.len()));
        let (mut kept, mut covered) = (Vec::new(), BTreeSet::new());
        for visit in visits {
            if visit.iter().any(|(page, _)| !covered.contains(page)) && self.passes(&visit, tell)? {
                covered.extend(visit.iter().map(|(page, _)| *page));
                kept.push(visit);
            }
        }
        // The second round meets whatever the first has changed in the app.
        kept.sort_by_key(|visit| visit.iter().map(|(page, _)| *page).collect::<Vec<_>>());
        let (mut batches, mut suite) = (Vec::<Vec<Visit>>::new(), Suite::default());
        let length = |batch: &[Visit]| batch.iter().flatten().map(|(_, steps)| steps.len() + 1).sum::<usize>();
        for visit in kept {
            match (self.passes(&visit, tell)?, batches.last_mut().filter(|batch| length(batch) < FLOW_LENGTH)) {
                (false, _) => {}
                (true, Some(batch)) => batch.push(visit),
                (true, None) => batches.push(vec![visit]),
            }
        }
        for (number, batch) in (1..).zip(&batches) {
            let ends = batch.iter().filter_map(|visit| Some(self.findings.screens[&visit.last()?.0].title.clone()));
            let name =
                format!("Visits {}", ends.filter(|title| !title.is_empty()).take(4).collect::<Vec<_>>().join(", "));
            let mut flow = self.opening(&name, folder);
            for (at, visit) in batch.iter().enumerate() {
                if at > 0 {
                    self.add_launch(&mut flow, folder);
                }
                self.add_visit(&mut flow, visit);
            }
            write(&file(folder, number), flow.to_string().as_bytes())?;
            suite.flows.push(file(folder, number));
            suite.variables.extend(flow.variables().iter().map(|(name, _)| name.clone()));
        }
        suite.variables.extend(
            self.options.variables.iter().filter(|_| self.options.setup.is_some()).map(|(name, _)| name.clone()),
        );
        suite.variables.sort();
        suite.variables.dedup();
        let is_visited = |page: &PageId| batches.iter().flatten().flatten().any(|(visited, _)| visited == page);
        suite.left_out = self.findings.screens.keys().copied().filter(|page| !is_visited(page)).collect();
        Ok(suite)
    }
}
