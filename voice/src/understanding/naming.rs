//! Which element some spoken words name.

use tapsight_dictionary::sound_likeness;
use tapsight_matching::{Basis, Match, are_opposed};
use tapsight_screen::{Element, Role, State};

use super::grammar::Reader;
use crate::registry::name;
use crate::spoken::number;
use crate::{Verb, normalised};

/// Scores this close are a tie.
const TIE: f64 = 0.06;
/// What two texts do not share must itself sound this alike: "create account" is no slip for "delete account".
const LEAST_REMAINDER: f64 = 0.52;
/// What the matcher's finds count as: a part of a label or a place, and a meaning.
const BY_LETTERS: f64 = 0.9;
const BY_MEANING: f64 = 0.72;

/// How alike two normalised texts sound; 0 if they differ in a number, as opposites, or in that one only ends the other.
pub(super) fn likeness(said: &str, label: &str) -> f64 {
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    let heard_as_digits = || {
        said.split(' ')
            .map(|word| number(word).map_or(word.to_owned(), |number| number.to_string()))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let said = if digits(label).is_empty() {
        said.replace('2', "to").replace('4', "for")
    } else if digits(said).is_empty() {
        heard_as_digits()
    } else {
        said.to_owned()
    };
    let [whole_said, whole_label] = [&said, label].map(|text| text.replace(' ', ""));
    let only = |these: &str, others: &str| {
        these.split(' ').filter(|word| !others.split(' ').any(|other| other == *word)).collect::<Vec<_>>().join(" ")
    };
    let (only_said, only_label) = (only(&said, label), only(label, &said));
    let is_slight = |rest: &str| rest.len() <= 3 && !["all", "not", "off", "out", "up", "on", "in"].contains(&rest);
    let is_same_rest = match (only_said.is_empty(), only_label.is_empty()) {
        (false, false) => sound_likeness(&only_said, &only_label) >= LEAST_REMAINDER,
        _ => is_slight(&only_said) && is_slight(&only_label),
    };
    match whole_said == whole_label {
        true => 1.0,
        false
            if digits(&said) != digits(label)
                || whole_label.ends_with(&whole_said)
                || are_opposed(&said, label)
                || !is_same_rest =>
        {
            0.0
        }
        false => sound_likeness(&said, label),
    }
}

/// All that an element may be called.
fn names(element: &Element) -> Vec<String> {
    let first_line = element.lines.first().map(|line| &line.text);
    let own = [Some(&element.label), first_line, element.caption.as_ref()].into_iter().flatten().cloned();
    own.chain([name(element), element.label.replace('/', " slash ")])
        .map(|text| normalised(&text))
        .filter(|name| !name.is_empty())
        .collect()
}

impl Reader<'_> {
    fn takes(&self, verb: Verb, element: &Element) -> bool {
        let has_command =
            self.registry.numbered().any(|other| other.bounds == element.bounds && other.role == element.role);
        match verb {
            Verb::TurnOn | Verb::TurnOff => has_command && element.role.is_toggle(),
            Verb::Focus => has_command && element.role == Role::Field,
            _ => has_command,
        }
    }

    /// Keeps one of those that are the same to a finger, such as a row and its switch.
    fn distinct(mut elements: Vec<Element>) -> Vec<Element> {
        let all = elements.clone();
        let is_same = |a: &Element, b: &Element| {
            a.bounds.contains(b.point)
                || b.bounds.contains(a.point)
                || (a.label == b.label && a.role != b.role && a.bounds.is_level_with(b.bounds))
        };
        let rank = |element: &Element| (element.lines.is_empty(), element.bounds.area(), element.bounds.left);
        elements.retain(|element| !all.iter().any(|other| is_same(element, other) && rank(other) < rank(element)));
        elements
    }

    /// Those that are called just that, or whose icon is.
    pub(super) fn named(&mut self, verb: Verb, said: &str) -> Vec<Element> {
        let (bare, whole) = (said.strip_prefix("the ").unwrap_or(said).replace(' ', ""), said.replace(' ', ""));
        let is_called = |element: &&Element| {
            names(element).iter().map(|name| name.replace(' ', "")).any(|name| name == whole || name == bare)
        };
        let mut called: Vec<_> =
            self.registry.numbered().filter(|element| self.takes(verb, element)).filter(is_called).cloned().collect();
        // An element's own words come before its caption.
        let is_own = |element: &Element| [&whole, &bare].contains(&&normalised(&element.label).replace(' ', ""));
        if called.iter().any(is_own) {
            called.retain(is_own);
        }
        // Written words come before the name of a shape.
        if called.iter().any(|element| !element.lines.is_empty()) {
            called.retain(|element| !element.lines.is_empty() || element.role != Role::Icon);
        }
        Self::distinct(called)
    }

    /// All that are called just that, whether or not they can be used.
    pub(super) fn shown(&self, said: &str) -> Vec<Element> {
        let is_called = |element: &&Element| {
            element.role != Role::Region
                && names(element).iter().any(|name| name == said || Some(&**name) == said.strip_prefix("the "))
        };
        Self::distinct(self.registry.screen().elements.iter().filter(is_called).cloned().collect())
    }

    /// The best score from `least` on, and the elements that tie for it. After a clear verb, plain text may be
    /// touched too, since it may be a control that was not seen as one.
    pub(super) fn alike(&mut self, verb: Verb, said: &str, least: f64, has_verb: bool) -> (f64, Vec<Element>) {
        let screen = self.registry.screen();
        let is_touched = matches!(verb, Verb::Tap | Verb::LongPress | Verb::Focus);
        let is_text = |element: &Element| {
            is_touched && least < 0.85 && element.role == Role::Text && !element.is(State::Disabled)
        };
        let takers: Vec<_> =
            screen.elements.iter().filter(|element| self.takes(verb, element) || is_text(element)).collect();
        let score = |element: &Element| {
            let synonyms = tapsight_models::icon_names()
                .iter()
                .filter(|icon| element.lines.is_empty() && element.icon.as_deref() == Some(icon.name));
            let by_synonym = synonyms.flat_map(|icon| &icon.synonyms).map(|name| likeness(said, name) - 0.1);
            // One that is spelled rightly is left to the matcher, which aims at that line.
            let by_line = element.lines.iter().skip(1).map(|line| likeness(said, &normalised(&line.text)) - 0.11);
            let best = names(element)
                .iter()
                .map(|name| likeness(said, name))
                .chain(by_synonym)
                .chain(by_line)
                .fold(0.0, f64::max);
            best - if element.role == Role::Text { 0.08 } else { 0.0 }
        };
        let mut scored: Vec<(f64, Element)> = takers.iter().map(|&element| (score(element), element.clone())).collect();
        if has_verb && scored.iter().all(|(score, _)| *score < BY_LETTERS) {
            let found = match self
                .matcher
                .find_among(screen, said, &|element| takers.iter().any(|taker| std::ptr::eq(*taker, element)))
            {
                Match::Found(only) => vec![*only],
                Match::Ambiguous(equals) => equals,
                Match::NotFound(_) => Vec::new(),
            };
            let is_an_ending = |element: &Element| {
                names(element)
                    .iter()
                    .any(|name| name.ends_with(said) && !name.ends_with(&format!(" {said}")) && name != said)
            };
            let found = found
                .into_iter()
                .filter(|each| !is_an_ending(&each.element) && (each.basis != Basis::Meaning || said.contains(' ')));
            scored.extend(
                found.map(|each| (if each.basis == Basis::Meaning { BY_MEANING } else { BY_LETTERS }, each.element)),
            );
        }
        let best = scored.iter().map(|(score, _)| *score).fold(0.0, f64::max);
        let mut ties: Vec<_> = scored
            .into_iter()
            .filter(|(score, _)| best >= least && *score > best - TIE)
            .map(|(_, element)| element)
            .collect();
        ties.sort_by_key(|element| (element.bounds.top, element.bounds.left));
        ties.dedup_by_key(|element| element.bounds);
        (if ties.is_empty() { 0.0 } else { best }, Self::distinct(ties))
    }
}
