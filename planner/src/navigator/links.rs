//! Several small controls that perception takes for one: links in a line, and a drop-down's options.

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

/// The lines of a box that has just come up against a drop-down, if they are its options.
fn options_in(element: &Element, opener: &Control, before: &Screen) -> Vec<TextLine> {
    let Some(first) = element.lines.first().map(|line| line.bounds) else { return Vec::new() };
    let is_an_option = |line: &TextLine| {
        line.text.split(' ').count() <= MAX_WORDS && (line.bounds.left - first.left).abs() < 2 * first.height()
    };
    let is_old =
        |line: &TextLine| before.texts.iter().any(|old| old.bounds.overlap(line.bounds) > 0.8 && old.text == line.text);
    let is_its_list = element.lines.len() >= 2
        && element.bounds.gap_across(opener.bounds) < 0
        && element.bounds.gap_down(opener.bounds) < 3 * opener.bounds.height()
        && element.lines.iter().all(is_an_option)
        && !element.lines.iter().all(is_old);
    if is_its_list { element.lines.clone() } else { Vec::new() }
}

/// A short text with an arrow close after it is one drop-down.
pub(super) fn join_arrows(controls: &mut Vec<Control>) {
    let is_its_arrow = |text: &Control, arrow: &Control| {
        let reach = text.bounds.right..text.bounds.right + text.bounds.height();
        arrow.is_icon
            && matches!(arrow.label.as_str(), "dropdown" | "chevron down")
            && text.role == Role::Text
            && !text.is_icon
            && text.percent[1] > 12
            && text.label.split(' ').count() <= MAX_WORDS
            && arrow.bounds.is_level_with(text.bounds)
            && reach.contains(&arrow.bounds.left)
    };
    let all = controls.clone();
    controls.retain(|arrow| !all.iter().any(|text| is_its_arrow(text, arrow)));
    for text in controls.iter_mut() {
        if let Some(arrow) = all.iter().find(|arrow| is_its_arrow(text, arrow)) {
            (text.role, text.bounds.right) = (Role::Button, arrow.bounds.right);
        }
    }
}

/// Puts a link for each part in the place of the whole. `tapped` is what was last touched, on the screen `before`.
pub(super) fn divide(screen: &Screen, controls: &mut Vec<Control>, tapped: Option<&Control>, before: &Screen) {
    let is_a_drop_down = |opener: &&Control| {
        let is_its_arrow = |arrow: &Element| {
            matches!(arrow.icon.as_deref(), Some("dropdown" | "chevron down")) && opener.bounds.contains(arrow.point)
        };
        before.elements.iter().any(is_its_arrow)
            && screen.keyboard.is_none()
            // One that has no value yet shows only dashes.
            && (!opener.label.contains(char::is_alphanumeric) || screen
                .texts
                .iter()
                .any(|line| opener.bounds.contains(line.bounds.centre()) && opener.label.contains(&line.text)))
    };
    let opener = tapped.filter(is_a_drop_down);
    for element in screen.elements.iter().filter(|each| each.role != Role::Region) {
        let parts = match (&element.lines[..], opener) {
            ([line], _) if element.role != Role::Field => parts_of(line),
            (_, Some(opener)) if !element.role.is_toggle() => options_in(element, opener, before),
            _ => Vec::new(),
        };
        let Some(at) = controls.iter().position(|whole| whole.bounds == element.bounds && !parts.is_empty()) else {
            continue;
        };
        let link = |part: &TextLine| {
            let link = Control::of(&Element::new(Role::Link, part.bounds).labelled(&part.text), screen);
            Control {
                caption: String::new(),
                twin: controls
                    .iter()
                    .filter(|other| other.label == link.label && other.bounds != element.bounds)
                    .count(),
                ..link
            }
        };
        let links: Vec<_> = parts.iter().map(link).collect();
        controls.splice(at..=at, links);
    }
}
