//! Matching a phrase to an icon's names.

use tapsight_models::icon_names;
use tapsight_screen::Screen;

use crate::words::{is_filler, words};

const OWN_NAME: f32 = 0.88;
const FIRST_SYNONYM: f32 = 0.85;
const PER_RANK: f32 = 0.008;
/// "New event" for a plus sign.
const VERB_WITH_OBJECT: f32 = 0.68;
/// Verbs that do no harm if their object turns out to be another.
const HARMLESS_VERBS: [&str; 13] = [
    "add", "new", "create", "search", "filter", "sort", "refresh", "edit", "close", "dismiss", "clear", "expand",
    "collapse",
];
const OVERLAYS: [&str; 4] = ["dialog", "popup", "sheet", "drawer"];
const OPENING_VERBS: [&str; 4] = ["open", "show", "view", "toggle"];

/// Whether two words are listed as one: by the icon sets, as a shape's name and another, or as the same side of a choice.
pub fn are_synonyms(a: &str, b: &str) -> bool {
    let is = |name: &str, word: &str| name.chars().filter(|c| *c != ' ').eq(word.chars());
    let lists = |a, b| icon_names().iter().any(|icon| is(icon.name, a) && icon.synonyms.iter().any(|name| is(name, b)));
    crate::opposites::are_one_choice(a, b) || lists(a, b) || lists(b, a)
}

pub(crate) fn is_an_arrow(shape: &str) -> bool {
    let names =
        icon_names().iter().filter(|icon| icon.name == shape).flat_map(|icon| icon.synonyms.iter().chain([&icon.name]));
    names.flat_map(|name| name.split(' ')).any(|word| ["arrow", "chevron"].contains(&word))
}

/// How well the phrase names the shape. An accessibility label may go on to give a state, as in "Wi-Fi. Off".
pub(crate) fn names(phrase: &str, shape: &str, screen: &Screen) -> Option<f32> {
    let phrase = words(phrase.split(". ").next().unwrap_or(phrase));
    let said: Vec<&str> = phrase.iter().map(String::as_str).filter(|word| !is_filler(word)).collect();
    let synonyms = icon_names().iter().find(|icon| icon.name == shape).map_or(&[][..], |icon| &icon.synonyms);
    let score = |said: &[&str]| {
        let is_said = |name: &str| name.split([' ', '-']).eq(said.iter().copied());
        let rank = synonyms.iter().position(|synonym| is_said(synonym));
        if is_said(shape) { Some(OWN_NAME) } else { rank.map(|rank| FIRST_SYNONYM - PER_RANK * rank.min(8) as f32) }
    };
    let is_shown = |object: &&str| {
        (screen.overlay.is_some() && OVERLAYS.contains(object))
            || screen
                .live_texts()
                .flat_map(|line| words(&line.text))
                .any(|word| word.trim_end_matches('s') == object.trim_end_matches('s'))
    };
    score(&said).or_else(|| match &said[..] {
        [verb, thing @ ..] if OPENING_VERBS.contains(verb) => score(thing).map(|score| score - 0.05),
        // The object must be on the screen: a plus sign among alarms does not add an account.
        [verb, object @ ..] if HARMLESS_VERBS.contains(verb) && object.iter().all(is_shown) => {
            score(&[verb]).map(|_| VERB_WITH_OBJECT)
        }
        _ => None,
    })
}
