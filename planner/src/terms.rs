//! Words, and which of a goal's words a text supplies.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use tapsight_matching::{are_one_choice, are_opposed, reads_as, same_word, words};
use tapsight_models::{WORD_VECTOR_LENGTH, WordVector, cosine, unit_length, word_vector};

/// Words that only hold a sentence together.
const GRAMMAR: &str = "a an the my your our this that these those please to of for in into on at as and or with from by is are be \
    it its me i you where which what how some any there here can want need do does am was im s so up when pls";
const NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen \
    seventeen eighteen nineteen twenty";
const TENS: &str = "thirty forty fifty sixty seventy eighty ninety hundred";
/// A set of words is 32 bits.
pub(crate) const MAX_WORDS: usize = 32;
/// Two words whose vectors are this near may stand for one another.
const SAME_MEANING: f32 = 0.55;
/// How near two words are that English has for one choice, as "dark" and "night" are.
const SYNONYMS: f32 = 0.75;
/// Opposites have near vectors, so only words that are at least this near need the slower check.
const MAY_BE_OPPOSITE: f32 = 0.3;

pub(crate) fn is_in(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

/// The words that carry a text's meaning. "Log in", "sign in" and their like are one word, and numbers are bare digits.
pub(crate) fn units(text: &str) -> Vec<String> {
    let mut units: Vec<String> = Vec::new();
    for word in words(&text.replace("'s ", " ").replace("’s ", " ")) {
        let spelled = |list: &str| list.split_ascii_whitespace().position(|name| name == word);
        let number = spelled(NUMBERS).or_else(|| Some(30 + 10 * spelled(TENS)?));
        let digits = word.trim_matches(|c: char| !c.is_alphanumeric() && c != '-');
        match (units.last_mut(), number) {
            (Some(verb), _) if is_in("sign log", verb) && is_in("in on out off up into", &word) => {
                *verb += word.trim_end_matches("to")
            }
            (_, Some(number)) => units.push(number.to_string()),
            // "30min" and "50%" are a number and its unit.
            _ if digits.starts_with(|c: char| c.is_ascii_digit()) => {
                let (number, unit) = digits.split_at(digits.find(char::is_alphabetic).unwrap_or(digits.len()));
                units.extend([number, unit].into_iter().filter(|part| !part.is_empty()).map(String::from));
            }
            _ => units.push(word),
        }
    }
    for unit in &mut units {
        match unit.as_str() {
            "login" | "logon" | "signon" => *unit = "signin".into(),
            "logout" | "logoff" | "signoff" => *unit = "signout".into(),
            _ => {}
        }
    }
    let meaningful: Vec<_> = units.iter().filter(|word| !is_in(GRAMMAR, word)).cloned().collect();
    if meaningful.is_empty() { units } else { meaningful }
}

pub(crate) fn is_grammar(word: &str) -> bool {
    is_in(GRAMMAR, word)
}

/// One of [`units`], with its meaning.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Word {
    pub text: String,
    vector: Option<Box<WordVector>>,
}

impl Word {
    pub(crate) fn new(text: &str) -> Self {
        let stems =
            ["", "s", "es", "ed", "ing"].into_iter().filter_map(|ending| word_vector(text.strip_suffix(ending)?));
        Self { text: text.to_owned(), vector: stems.map(Box::new).next() }
    }

    pub(crate) fn all_of(text: &str) -> Vec<Self> {
        units(text).iter().take(MAX_WORDS).map(|unit| Self::new(unit)).collect()
    }

    /// Whether the language's commoner words lack it, as they lack most names.
    pub(crate) fn is_rare(&self) -> bool {
        self.vector.is_none() && self.text.chars().all(char::is_alphabetic)
    }

    pub(crate) fn is_number(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_digit())
    }

    fn is(&self, other: &str) -> bool {
        let is_one_slip_away = || {
            self.text.len() == other.len() && self.text.bytes().zip(other.bytes()).filter(|(a, b)| a != b).count() <= 2
        };
        same_word(&self.text, other) || (self.text.len() > 2 && is_one_slip_away() && reads_as(&self.text, other))
    }

    /// Whether it is no word, but for one letter before a known one: an icon that was read with its label.
    fn is_after_an_icon(&self, known: &Self) -> bool {
        let rest = self.text.get(1..).filter(|rest| rest.len() > 5);
        self.vector.is_none() && known.vector.is_some() && rest.is_some_and(|rest| same_word(&known.text, rest))
    }

    /// How near the two are in meaning, from 0 to 1; or -1 for opposites.
    fn likeness(&self, other: &Self) -> f32 {
        match self.vector.as_ref().zip(other.vector.as_ref()).map_or(0.0, |(a, b)| cosine(&a[..], &b[..])) {
            _ if self.is_number() && other.is_number() => 0.0,
            near @ MAY_BE_OPPOSITE.. if are_opposed(&self.text, &other.text) => -near.signum(),
            near @ MAY_BE_OPPOSITE.. if are_one_choice(&self.text, &other.text) => near.max(SYNONYMS),
            near => near.max(0.0),
        }
    }
}

/// The meaning of some words together.
pub(crate) fn meaning<'a>(words: impl IntoIterator<Item = &'a Word>) -> WordVector {
    let vectors = words.into_iter().filter_map(|word| word.vector.as_ref());
    unit_length(vectors.fold([0.0; WORD_VECTOR_LENGTH], |sum, vector| std::array::from_fn(|at| sum[at] + vector[at])))
}

/// Some of a goal's words, by their places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct WordSet(u32);

impl BitOr for WordSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for WordSet {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for WordSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for WordSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl FromIterator<usize> for WordSet {
    fn from_iter<I: IntoIterator<Item = usize>>(places: I) -> Self {
        Self(places.into_iter().filter(|&at| at < MAX_WORDS).fold(0, |set, at| set | 1 << at))
    }
}

impl WordSet {
    pub(crate) fn places(self) -> impl DoubleEndedIterator<Item = usize> {
        (0..MAX_WORDS).filter(move |at| self.0 & 1 << at != 0)
    }

    pub(crate) fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn holds(self, other: Self) -> bool {
        (other - self).is_empty()
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    /// How much of `whole` it holds, from 0 to 1.
    pub(crate) fn share_of(self, whole: Self) -> f32 {
        (self & whole).len() as f32 / whole.len().max(1) as f32
    }
}

/// What a text has of some wanted words.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fit {
    /// The wanted words that it spells, whatever their endings and spacing.
    pub spelled: WordSet,
    /// For each wanted word, how near the text's nearest is; 1 if it is spelled.
    pub nearness: Vec<f32>,
    /// For each of the text's own words, likewise.
    pub explained: Vec<f32>,
    /// A word of each that the other lacks are opposites, as "light" and "dark" are.
    pub is_opposed: bool,
}

impl Fit {
    pub(crate) fn of(wanted: &[Word], shown: &[Word]) -> Self {
        let (mut nearness, mut explained) = (vec![0.0_f32; wanted.len()], vec![0.0_f32; shown.len()]);
        let joined = |words: &[Word], at: usize| {
            words.get(at..at + 2).filter(|pair| !pair[0].is_number()).map(|pair| pair[0].text.clone() + &pair[1].text)
        };
        let (wanted_pairs, shown_pairs): (Vec<_>, Vec<_>) = (
            (0..wanted.len()).map(|at| joined(wanted, at)).collect(),
            (0..shown.len()).map(|at| joined(shown, at)).collect(),
        );
        let is_pair = |word: &Word, pair: &Option<String>| {
            pair.as_ref().is_some_and(|pair| pair.trim_end_matches('s') == word.text.trim_end_matches('s'))
        };
        for (want, show) in (0..wanted.len()).flat_map(|want| (0..shown.len()).map(move |show| (want, show))) {
            let (wants, shows) = match (&wanted[want], &shown[show]) {
                (a, b) if a.is(&b.text) => (1, 1),
                (a, b) if show == 0 && b.is_after_an_icon(a) => (1, 1),
                (a, _) if is_pair(a, &shown_pairs[show]) => (1, 2),
                (_, b) if is_pair(b, &wanted_pairs[want]) => (2, 1),
                _ => continue,
            };
            nearness[want..want + wants].fill(1.0);
            explained[show..show + shows].fill(1.0);
        }
        let spelled = (0..wanted.len()).filter(|&at| nearness[at] == 1.0).collect();
        let mut is_opposed = false;
        for (want, show) in (0..wanted.len()).flat_map(|want| (0..shown.len()).map(move |show| (want, show))) {
            if nearness[want] < 1.0 && explained[show] < 1.0 {
                let near = wanted[want].likeness(&shown[show]).min(0.99);
                (nearness[want], explained[show], is_opposed) =
                    (nearness[want].max(near), explained[show].max(near), is_opposed || near < 0.0);
            }
        }
        Self { spelled, nearness, explained, is_opposed }
    }

    pub(crate) fn between(wanted: &str, shown: &str) -> Self {
        Self::of(&Word::all_of(wanted), &Word::all_of(shown))
    }

    /// The wanted words that it spells, or has another word for.
    pub(crate) fn meant(&self) -> WordSet {
        (0..self.nearness.len()).filter(|&at| self.nearness[at] >= SAME_MEANING).collect()
    }

    /// The share of the text's own words that are wanted ones.
    pub(crate) fn precision(&self) -> f32 {
        self.explained.iter().filter(|&&near| near == 1.0).count() as f32 / self.explained.len().max(1) as f32
    }

    /// Whether the text is a long one that is mostly about other things.
    pub(crate) fn is_in_passing(&self) -> bool {
        self.explained.len() >= 3 && self.precision() < 0.34
    }

    /// Whether it spells every wanted word.
    pub(crate) fn is_whole(&self) -> bool {
        !self.nearness.is_empty() && self.spelled.len() == self.nearness.len()
    }

    /// Whether the two have the same words and no others.
    pub(crate) fn is_exact(&self) -> bool {
        self.is_whole() && self.precision() == 1.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_supplies_words_whatever_their_endings_and_spacing() {
        for (goal, text, is_whole) in [
            ("the device administrators", "Device admin apps", true),
            ("wi-fi", "WiFi", true),
            ("the wordlist", "Word list", true),
            ("five minutes", "5 minutes", true),
            ("Ada's list", "Lists of Ada", true),
            ("50", "50%", true),
            ("the playlists", "JPlaylists", true),
            ("the election", "Selection", false),
            ("the sign-in form", "Sign out form", false),
            ("notes", "Notifications", false),
            ("order 17", "Order 71", false),
        ] {
            assert_eq!(Fit::between(goal, text).is_whole(), is_whole, "{goal} in {text}");
        }
    }

    #[test]
    fn another_word_may_stand_in_and_an_opposite_may_not() {
        assert_eq!(Fit::between("picture", "Photo").meant().len(), 1);
        let opposite = Fit::between("import contacts", "Export contacts");
        assert!(opposite.is_opposed && opposite.meant().len() == 1);
    }
}
