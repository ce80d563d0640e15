//! The report's page: one file with its styles, its script and D3, beside the pictures.

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;

use serde_json::{Value, json};
use tapsight_planner::PageId;

use crate::findings::FILE;
use crate::{Findings, Flaw, SurveyError, write};

/// Each screen with the one from which it is first reached, the nearest to the start first.
fn tree(findings: &Findings) -> Vec<(PageId, Option<PageId>)> {
    let mut exits: BTreeMap<PageId, Vec<PageId>> = findings.screens.keys().map(|id| (*id, Vec::new())).collect();
    findings.edges.iter().for_each(|edge| _ = exits.entry(edge.from).and_modify(|exits| exits.push(edge.to)));
    let mut order = Vec::new();
    for &root in findings.record.starts().iter().chain(findings.screens.keys()) {
        let mut queue = VecDeque::from([(root, None)]);
        while let Some((id, parent)) = queue.pop_front() {
            if let Some(exits) = exits.remove(&id) {
                order.push((id, parent));
                queue.extend(exits.into_iter().map(|to| (to, Some(id))));
            }
        }
    }
    order
}

/// As JSON that cannot end the script that holds it.
fn graph(findings: &Findings) -> String {
    let node = |(id, parent): (PageId, Option<PageId>)| {
        let crashes =
            findings.crashes.iter().filter(|crash| crash.trigger.as_ref().is_some_and(|(page, _)| *page == id));
        let is_here = |flaw: &&Flaw| flaw.scenario.is_some() && (flaw.screen == id || flaw.also_on.contains(&id));
        let (screen, faults) =
            (&findings.screens[&id], crashes.count() + findings.flaws.iter().filter(is_here).count());
        json!({"id": id, "parent": parent, "title": screen.title, "picture": screen.picture, "texts": screen.texts, "faults": faults})
    };
    let nodes: Vec<Value> = tree(findings).into_iter().map(node).collect();
    json!({"screens": nodes, "edges": findings.edges}).to_string().replace('<', "\\u003c")
}

pub(crate) fn save(findings: &Findings, folder: &Path) -> Result<(), SurveyError> {
    let render = || {
        let mut templates = minijinja::Environment::new();
        // The name's ending turns escaping on.
        templates.add_template("report.html", include_str!("../page/report.html"))?;
        let place = |flaw: &Flaw| json!({"flaw": flaw, "screen": findings.screens.get(&flaw.screen)});
        let page = json!({
            "findings": findings,
            "graph": graph(findings),
            "flaws": findings.flaws.iter().map(place).collect::<Vec<_>>(),
            "style": include_str!("../page/report.css"),
            "scripts": [include_str!("../page/vendor/d3.min.js"), include_str!("../page/graph.js")],
        });
        templates.get_template("report.html")?.render(minijinja::value::Serde(&page))
    };
    let page = render().map_err(|error: minijinja::Error| SurveyError::Unwritable(folder.into(), error.to_string()))?;
    write(&folder.join(FILE), json!(findings).to_string().as_bytes())?;
    write(&folder.join("report.html"), page.as_bytes())
}
