//! Links that stand in one line with bars between them, which the detector takes for one control.

use tapsight_screen::{Element, Role, TextLine};

fn parts_of(line: &TextLine) -> Vec<TextLine> {
    let words: Vec<_> = line.text.split(' ').enumerate().collect();
    let runs = words.split(|(_, word)| *word == "|");
    runs.filter_map(|run| line.part(run.first()?.0..run.last()?.0 + 1)).collect()
}

/// One link for each part of the element's line, or else the element itself.
pub(super) fn divided(element: Element) -> Vec<Element> {
    let parts = match (&element.lines[..], element.role) {
        ([line], Role::Link | Role::Button) => parts_of(line),
        _ => Vec::new(),
    };
    if parts.len() < 2 {
        return vec![element];
    }
    let link = |part: TextLine| {
        let mut link = Element::new(Role::Link, part.bounds).used(element.uses.clone());
        link.lines = vec![part];
        link
    };
    parts.into_iter().map(link).collect()
}
