//! Links that stand in one line with marks between them, which perception takes for one text.

use tapsight_screen::{Element, Role, Screen, TextLine};

use crate::Control;

/// A longer part is a sentence.
const MAX_WORDS: usize = 4;

fn parts_of(line: &TextLine) -> Vec<TextLine> {
    let words: Vec<_> = line.text.split(' ').enumerate().collect();
    let runs: Vec<_> = words.split(|(_, word)| ["|", "/"].contains(word)).collect();
    let is_a_link = |run: &&[(usize, &str)]| {
        run.len() <= MAX_WORDS && run.first().is_some_and(|(_, word)| word.starts_with(char::is_uppercase))
    };
    // Two parts are as often one name, as in "Play / Pause".
    if runs.len() < 3 || !runs.iter().all(is_a_link) {
        return Vec::new();
    }
    runs.into_iter().filter_map(|run| line.part(run.first()?.0..run.last()?.0 + 1)).collect()
}

/// Puts a link for each part in the place of such a text.
pub(super) fn divide(screen: &Screen, controls: &mut Vec<Control>) {
    for element in screen.elements.iter().filter(|each| matches!(each.role, Role::Text | Role::Slider | Role::Row)) {
        let parts = if let [line] = &element.lines[..] { parts_of(line) } else { Vec::new() };
        let link = |part: &TextLine| Control::of(&Element::new(Role::Link, part.bounds).labelled(&part.text), screen);
        if let Some(at) = controls.iter().position(|whole| whole.bounds == element.bounds && !parts.is_empty()) {
            controls.splice(at..=at, parts.iter().map(link));
        }
    }
}
