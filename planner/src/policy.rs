//! What the user does not want touched unasked.

use std::collections::BTreeMap;

use tapsight_matching::{Matcher, are_opposed, same_word, words};
use tapsight_screen::{Element, Role, Screen};

use crate::Control;
use crate::terms::is_in;

const SAME_MEANING: f32 = 0.72;
/// In a rule, this stands for any amount of money on a button.
const PRICE: &str = "$";

/// Kinds of harm, each with phrases that announce it. The default forbids nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Policy {
    kinds: BTreeMap<String, Vec<String>>,
    allowed: Vec<String>,
}

fn holds(text: &[String], phrase: &[String], is_same: fn(&str, &str) -> bool) -> bool {
    // "Delete your account" holds "delete account".
    let text: Vec<_> =
        text.iter().filter(|word| !["the", "a", "my", "your", "this"].contains(&word.as_str())).collect();
    !phrase.is_empty() && text.windows(phrase.len()).any(|run| run.iter().zip(phrase).all(|(a, b)| is_same(a, b)))
}

fn has_price(text: &str) -> bool {
    text.contains(['$', '€', '£', '¥', '₹']) && text.contains(|c: char| c.is_ascii_digit() && c != '0')
}

impl Policy {
    /// Sets the phrases of these kinds, and keeps the other kinds.
    pub fn avoiding(mut self, kinds: impl IntoIterator<Item = (String, Vec<String>)>) -> Self {
        self.kinds.extend(kinds);
        self
    }

    /// Lifts the ban on each of these: a kind's name, words of a label, or `all`.
    pub fn allowing(mut self, allowed: impl IntoIterator<Item = String>) -> Self {
        self.allowed.extend(allowed);
        self
    }

    fn rules(&self) -> impl Iterator<Item = (&str, &str)> {
        let is_lifted = |kind: &str| self.allowed.iter().any(|name| name.eq_ignore_ascii_case(kind) || name == "all");
        let kept = self.kinds.iter().filter(move |(kind, _)| !is_lifted(kind));
        kept.flat_map(|(kind, phrases)| phrases.iter().map(move |phrase| (kind.as_str(), phrase.as_str())))
    }

    fn is_allowed(&self, text: &[String]) -> bool {
        self.allowed.iter().any(|phrase| holds(text, &words(phrase), same_word))
    }

    /// The kind of harm that a label or a command announces.
    pub fn harm_in(&self, label: &str, matcher: &mut Matcher) -> Option<&str> {
        let said = words(label);
        // These verbs are nouns too, and before such a word they name a page.
        let is_a_page = matches!(&said[..], [noun, page] if is_in("call order purchase transfer post message email", noun) && is_in("history log settings preferences", page));
        if said.is_empty() || is_a_page || self.is_allowed(&said) {
            return None;
        }
        // "Sent" and "Payments" are places. A verb that orders something has no ending.
        let is_order =
            said.len() <= 4 && !["s", "ed", "ing", "ment", "ion", "sent"].iter().any(|end| said[0].ends_with(end));
        let mut means = |phrase: &str| {
            is_order
                && [label, &said[0]].iter().any(|text| {
                    matcher.likeness(phrase, text) >= SAME_MEANING && !words(phrase).contains(&(*text).to_owned())
                })
                && !are_opposed(phrase, label)
                && !said.iter().all(|word| words(phrase).contains(word))
        };
        let spelled = self.rules().find(|(_, phrase)| holds(&said, &words(phrase), tapsight_matching::reads_as));
        spelled.or_else(|| self.rules().find(|(_, phrase)| *phrase != PRICE && means(phrase))).map(|(kind, _)| kind)
    }

    /// The kind of harm that touching this control may do. An OK is judged by the text around it.
    pub fn harm(&self, control: &Control, screen: &Screen, matcher: &mut Matcher) -> Option<&str> {
        let priced = || self.rules().find(|(_, phrase)| *phrase == PRICE).map(|(kind, _)| kind);
        let is_priced =
            control.role == Role::Button && has_price(&control.label) && control.label.contains(char::is_alphabetic);
        if control.role == Role::Field || self.is_allowed(&words(&control.label)) {
            return None;
        }
        let is_nameless = control.label.is_empty() && screen.overlay.is_some();
        let own = self.harm_in(&control.label, matcher).or_else(|| priced().filter(|_| is_priced));
        if own.is_some() || !(control.affirms() || is_nameless) {
            return own;
        }
        // Outside a dialog only a question or a warning counts: a form may well have a Delete button beside its Save.
        // The notes under an editor's fields are no warnings about its Save.
        let is_an_editor = words(&control.label) == ["save"]
            && screen.elements.iter().filter(|input| input.role == Role::Field || input.role.is_toggle()).count() >= 2;
        let prose = screen.elements.iter().filter(|element| element.role == Role::Text || element.label.ends_with('?'));
        // Nor does a field's caption say what its form does, or a line of links.
        let is_a_caption = |text: &Element| {
            screen.elements.iter().any(|field| field.role == Role::Field && field.bounds.is_level_with(text.bounds))
        };
        let mut prose: Vec<_> = prose.filter(|text| !is_a_caption(text)).map(Element::text).collect();
        prose.retain(|text| text.contains('?') || text.matches(" / ").count() + text.matches(" | ").count() < 2);
        prose.sort_by_key(|text| !text.contains('?'));
        let prose: Vec<_> = prose
            .iter()
            .filter(|text| screen.overlay.is_some() || text.contains('?') || (words(text).len() > 3 && !is_an_editor))
            .collect();
        if prose.iter().any(|text| self.is_allowed(&words(text))) {
            return None;
        }
        prose.iter().find_map(|text| {
            let spelled = self.rules().find(|(_, phrase)| holds(&words(text), &words(phrase), same_word));
            let is_asked = screen.overlay.is_some() && has_price(text);
            spelled
                .map(|(kind, _)| kind)
                .or_else(|| priced().filter(|_| is_asked))
                .or_else(|| self.harm_in(text, matcher))
        })
    }
}
