//! The report's page, with the graph laid out in columns by distance from the start.

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;

use serde_json::{Value, json};
use tapsight_planner::PageId;

use crate::findings::FILE;
use crate::{Findings, SurveyError, write};

const WIDTH: usize = 150;
const COLUMN: usize = 290;

fn depths(findings: &Findings) -> Vec<(PageId, usize)> {
    let (mut depths, mut order) = (BTreeMap::new(), Vec::new());
    for &root in
        findings.record.starts().iter().chain(findings.screens.keys()).filter(|id| findings.screens.contains_key(id))
    {
        let mut queue = VecDeque::from([(root, 0)]);
        while let Some((id, depth)) = queue.pop_front() {
            if depths.insert(id, ()).is_none() {
                order.push((id, depth));
                queue.extend(findings.edges.iter().filter(|edge| edge.from == id).map(|edge| (edge.to, depth + 1)));
            }
        }
    }
    order
}

fn graph(findings: &Findings) -> Value {
    let (mut bottoms, mut places) = (BTreeMap::new(), BTreeMap::new());
    let mut nodes = Vec::new();
    for (id, depth) in depths(findings) {
        let (screen, bottom) = (&findings.screens[&id], bottoms.entry(depth).or_insert(0));
        let (x, y, height) =
            (depth * COLUMN + 20, *bottom + 40, WIDTH * screen.size[1] as usize / screen.size[0].max(1) as usize);
        *bottom = y + height;
        places.insert(id, (x, y + height / 2));
        let crashes = findings.crashes.iter().any(|crash| crash.trigger.as_ref().is_some_and(|(page, _)| *page == id));
        nodes.push(json!({"id": id, "x": x, "y": y, "height": height, "screen": screen, "crashes": crashes}));
    }
    let edges = findings.edges.iter().filter_map(|edge| {
        let (&(from_x, from_y), &(to_x, to_y)) = (places.get(&edge.from)?, places.get(&edge.to)?);
        let (start, bend) = (from_x + WIDTH, (COLUMN - WIDTH) / 2);
        let path =
            format!("M{start},{from_y} C{},{from_y} {},{to_y} {to_x},{to_y}", start + bend, to_x as i64 - bend as i64);
        Some(json!({"path": path, "action": edge.action, "is_forward": to_x > from_x}))
    });
    json!({"nodes": nodes, "edges": edges.collect::<Vec<_>>(), "width": bottoms.len() * COLUMN, "height": bottoms.values().max().map_or(0, |y| y + 20)})
}

pub(crate) fn save(findings: &Findings, folder: &Path) -> Result<(), SurveyError> {
    let render = || {
        let mut templates = minijinja::Environment::new();
        // The name's ending turns escaping on.
        templates.add_template("report.html", include_str!("report.html"))?;
        let place = |flaw: &crate::Flaw| json!({"flaw": flaw, "screen": findings.screens.get(&flaw.screen)});
        let page = json!({"findings": findings, "graph": graph(findings), "flaws": findings.flaws.iter().map(place).collect::<Vec<_>>()});
        templates.get_template("report.html")?.render(minijinja::value::Serde(&page))
    };
    let page = render().map_err(|error: minijinja::Error| SurveyError::Unwritable(folder.into(), error.to_string()))?;
    write(&folder.join(FILE), json!(findings).to_string().as_bytes())?;
    write(&folder.join("report.html"), page.as_bytes())
}
