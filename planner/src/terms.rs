//! The words that a goal needs to see, and how well a text supplies them.

use tapsight_matching::{Matcher, are_opposed, are_synonyms, reads_as, same_word, words};

const GRAMMAR: &str = "a an the my your our this that these those please to of for in into on at as and or with from by is are \
    be it its me i you where which what how all some any there here below above can want need";
/// Nouns that name a kind of place or control. A label may hold them, but need not.
const PLACES: &str = "page screen form option choice chooser picker selector menu folder dialog popup box tab section panel view \
    list setting preference type mode button icon link item entry window sheet drawer detail app application feature \
    switch toggle checkbox field bar";
const SAME_MEANING: f32 = 0.76;
/// Two words that an icon set lists for one shape need only be this near.
const LISTED_MEANING: f32 = 0.42;
const MOST_TERMS: usize = 32;

pub(crate) fn is_in(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

/// The words that carry a text's meaning. "Log in" and its like are one word, however they are spelled.
pub(crate) fn units(text: &str) -> Vec<String> {
    let mut units: Vec<String> = Vec::new();
    for word in words(text) {
        match units.last_mut() {
            Some(verb) if is_in("sign log", verb) && is_in("in on out off up into", &word) => {
                *verb += word.trim_end_matches("to")
            }
            _ => units.push(word),
        }
    }
    let meaningful: Vec<_> = units.iter().filter(|word| !is_in(GRAMMAR, word)).cloned().collect();
    if meaningful.is_empty() { units } else { meaningful }
}

fn is_place(word: &str) -> bool {
    PLACES.split_ascii_whitespace().any(|place| word == place || word.strip_suffix('s') == Some(place))
}

/// A set of a goal's needed words.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Cover(u32);

impl std::ops::BitOr for Cover {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Cover {
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn holds(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }

    /// How much of `whole` it holds, from 0 to 1.
    pub(crate) fn share_of(self, whole: Self) -> f32 {
        (self.0 & whole.0).count_ones() as f32 / whole.0.count_ones().max(1) as f32
    }
}

/// What a text has of a goal.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Fit {
    pub cover: Cover,
    /// The share of the text's own words that the goal accounts for.
    pub precision: f32,
    /// A word was matched by meaning.
    pub is_loose: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Terms {
    /// As it was said.
    pub phrase: String,
    pub needed: Vec<String>,
    /// Words of the goal that a label need not repeat.
    spare: Vec<String>,
}

impl Terms {
    pub(crate) fn new(phrase: &str, verb: &str) -> Self {
        let (mut spare, mut needed): (Vec<_>, Vec<_>) = units(phrase).into_iter().partition(|word| is_place(word));
        if needed.is_empty() && !spare.is_empty() {
            // In "the settings page" the first names the place, and in "the app settings" the second.
            needed.push(spare.remove(spare.iter().position(|word| !word.starts_with("app")).unwrap_or(0)));
        }
        spare.extend(words(verb));
        needed.truncate(MOST_TERMS - 1);
        Self { phrase: phrase.replace('"', ""), needed, spare }
    }

    pub(crate) fn all(&self) -> Cover {
        Cover((1 << self.needed.len()) - 1)
    }

    pub(crate) fn missing(&self, cover: Cover) -> String {
        let missing = self.needed.iter().enumerate().filter(|(at, _)| cover.0 & (1 << at) == 0);
        missing.map(|(_, word)| word.as_str()).collect::<Vec<_>>().join(" ")
    }

    /// Whether a text is the phrase word for word, its small words too.
    pub(crate) fn is_said_by(&self, text: &str) -> bool {
        let phrase = words(&self.phrase);
        phrase.strip_prefix(&["the".to_owned()]).unwrap_or(&phrase) == words(text)
    }

    /// By spelling alone.
    pub(crate) fn spelled(&self, text: &str) -> Fit {
        self.fit_by(text, &mut |_, _| false)
    }

    pub(crate) fn fit(&self, text: &str, matcher: &mut Matcher) -> Fit {
        let is_short = text.split_whitespace().count() <= 5;
        // Embedding each word of every label would cost more than all the rest of a decision.
        let is_near = is_short && matcher.likeness(&self.phrase, text) >= 0.4;
        self.fit_by(text, &mut |wanted, shown| {
            let is_word = |word: &str| word.len() > 2 && word.chars().all(char::is_alphabetic);
            let is_listed = is_short && are_synonyms(wanted, shown);
            (is_listed || is_near)
                && is_word(wanted)
                && is_word(shown)
                && !are_opposed(wanted, shown)
                && matcher.likeness(&spaced(wanted), &spaced(shown))
                    >= if is_listed { LISTED_MEANING } else { SAME_MEANING }
        })
    }

    fn fit_by(&self, text: &str, means: &mut dyn FnMut(&str, &str) -> bool) -> Fit {
        let shown = units(text);
        let (mut fit, mut explained) = (Fit::default(), vec![false; shown.len()]);
        let mut mark = |terms: std::ops::Range<usize>, words: std::ops::Range<usize>| {
            terms.for_each(|at| fit.cover.0 |= 1 << at);
            explained[words].fill(true);
        };
        for (term, wanted) in self.needed.iter().enumerate() {
            for (at, word) in shown.iter().enumerate() {
                if same_word(wanted, word) || (wanted.len() == word.len() && reads_as(wanted, word)) {
                    mark(term..term + 1, at..at + 1);
                } else if shown.get(at + 1).is_some_and(|next| {
                    same_word(wanted, &format!("{word}{next}"))
                        && !same_word(wanted, next)
                        && wanted.len() > word.len() + 1
                }) {
                    mark(term..term + 1, at..at + 2);
                } else if self.needed.get(term + 1).is_some_and(|next| format!("{wanted}{next}") == *word) {
                    mark(term..term + 2, at..at + 1);
                }
            }
        }
        for (term, wanted) in self.needed.iter().enumerate() {
            let is_open = fit.cover.0 & (1 << term) == 0;
            if let Some(at) = (0..shown.len()).find(|&at| is_open && !explained[at] && means(wanted, &shown[at])) {
                (fit.cover.0, explained[at], fit.is_loose) = (fit.cover.0 | (1 << term), true, true);
            }
        }
        if fit.cover.is_empty() {
            return fit;
        }
        let rest = shown
            .iter()
            .zip(&explained)
            .filter(|(word, is)| !**is && !self.spare.iter().any(|spare| same_word(spare, word)));
        let rest: Vec<_> = rest.map(|(word, _)| word.as_str()).collect();
        // "Don't save" and "Light theme" hold words of "save" and "dark theme", and are the last things wanted.
        if !rest.is_empty() && are_opposed(&self.missing(fit.cover), &rest.join(" ")) && rest.len() <= 2 {
            return Fit::default();
        }
        let unexplained: f32 = rest.iter().map(|word| if is_place(word) || word.len() == 1 { 0.3 } else { 1.0 }).sum();
        let matched = (shown.len() - rest.len()) as f32;
        fit.precision = matched / (matched + unexplained);
        fit
    }
}

fn spaced(unit: &str) -> String {
    let parted = ["sign", "log"].iter().find_map(|verb| Some((verb, unit.strip_prefix(verb)?)));
    parted
        .filter(|(_, rest)| is_in("in on out off up", rest))
        .map_or(unit.to_owned(), |(verb, rest)| format!("{verb} {rest}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_supplies_words_whatever_their_endings_and_spacing() {
        for (goal, text, missing) in [
            ("the device administrators", "Device admin apps", ""),
            ("the wi-fi settings", "WiFi", ""),
            ("the wordlist chooser", "Word list", ""),
            ("the wordlist chooser", "Random words", "wordlist"),
            ("the recently opened apps", "Recent apps", "opened"),
            ("the sign-in form", "Sign out", "signin"),
            ("the dark theme", "Light theme", "dark theme"),
            ("save", "Don't save", "save"),
            ("order 17", "Order 71", "17"),
        ] {
            let terms = Terms::new(goal, "");
            assert_eq!(terms.missing(terms.spelled(text).cover), missing, "{goal} in {text}");
        }
    }
}
