//! Whether a text that was not found may be on the screen all the same.

use tapsight_agent::{Agent, Sight};
use tapsight_executor::View;
use tapsight_screen::TextLine;

use super::Pattern;
use crate::language::selector::{Filter, Selector};

const FOREIGN: char = '\u{fffd}';
/// A reading below the first may have a wrong letter, and one below the second may be any text.
const SURE_READING: f32 = 0.8;
const LEGIBLE: f32 = 0.5;
const ALIKE: f64 = 0.6;

/// Why absence cannot be vouched for. `views` answer for the texts that they list.
pub(super) fn doubt(selector: &Selector, agent: &Agent, sight: &Sight, views: &[View]) -> Option<String> {
    let source =
        selector.filters.iter().find_map(|filter| if let Filter::Text(text) = filter { Some(text) } else { None })?;
    let (pattern, is_latin) = (Pattern::new(source), source.chars().all(|c| !c.is_alphabetic() || c < '\u{250}'));
    let has_text = |view: &&View| !view.text.is_empty() || !view.description.is_empty();
    let is_listed = |line: &TextLine| {
        views.iter().filter(has_text).any(|view| {
            view.bounds.contains(line.bounds.centre()) && view.bounds.area() * 2 < sight.frame.bounds().area()
        })
    };
    let unlisted: Vec<_> = sight.screen.live_texts().filter(|line| !is_listed(line)).collect();
    let may_be_it = |line: &&&TextLine| {
        let is_alike = || {
            strsim::normalized_levenshtein(&pattern.text().replace(".*", "").to_lowercase(), &line.text.to_lowercase())
                >= ALIKE
        };
        (!is_latin && (line.text.contains(FOREIGN) || line.confidence < LEGIBLE))
            || (line.confidence < SURE_READING && is_alike())
    };
    // Another script may also be read as Latin letters, or not be seen as text at all.
    let is_mostly_listed =
        views.iter().any(|view| has_text(&view)) && unlisted.len() * 2 <= sight.screen.live_texts().count();
    match unlisted.iter().find(may_be_it) {
        Some(line) if is_latin => Some(format!(
            "the text at {},{} could not be read for certain, and may be it: \"{}\"",
            line.bounds.centre().x,
            line.bounds.centre().y,
            line.text
        )),
        None if is_mostly_listed || agent.can_read(source) => None,
        _ => Some("its script cannot be read here; name its language with --lang".into()),
    }
}
