//! Matching a phrase to one text by its letters.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::Basis;
use crate::opposites::{are_opposite_words, is_negation};
use crate::words::{has_digit, is_filler, plain, words};

/// A reading surer than this has no wrong letter, so a word that differs by one is another word.
const SURE_READING: f32 = 0.8;

/// A phrase, in the forms in which it is compared.
pub(crate) struct Wanted<'a> {
    pub raw: &'a str,
    pub plain: String,
    pub words: Vec<String>,
}

impl<'a> Wanted<'a> {
    pub(crate) fn new(raw: &'a str) -> Self {
        Self { raw: raw.trim(), plain: plain(raw), words: words(raw) }
    }

    /// How well `text`, read with this confidence, spells the phrase.
    pub(crate) fn spelled_by(&self, text: &str, confidence: f32) -> Option<(Basis, f32)> {
        let shown = words(text);
        if plain(text) == self.plain {
            Some((Basis::Text, if text == self.raw { 1.02 } else { 1.0 }))
        } else if shown.is_empty() || self.words.is_empty() {
            None
        } else if shown == self.words {
            Some((Basis::Text, 0.98))
        } else if look_alike(&self.words, &shown) {
            Some((Basis::Spelling, 0.95))
        } else if differ_by_a_slip(&self.words, &shown, confidence) || self.is_cut_short_as(text, &shown) {
            Some((Basis::Spelling, 0.9))
        } else {
            self.is_part_of(text, &shown).then_some((Basis::Part, 0.7))
        }
    }

    /// "Notification sett…" for "Notification settings". What is hidden must hold no number.
    fn is_cut_short_as(&self, text: &str, shown: &[String]) -> bool {
        let (whole, start) = (self.words.join(" "), shown.join(" "));
        let hidden = whole.strip_prefix(&start).filter(|_| text.ends_with("..") || text.ends_with('…'));
        hidden.is_some_and(|hidden| start.len() >= 6 && start.len() >= hidden.len() && !has_digit(hidden))
    }

    /// The phrase opens the text, is one item of it, or is two or more of its words. "Account" is no part of
    /// "Delete account", nor "log" of "Log out": there the other words change what it is.
    fn is_part_of(&self, text: &str, shown: &[String]) -> bool {
        let count = self.words.len();
        let Some(at) = shown.windows(count).position(|run| look_alike(&self.words, run)) else { return false };
        let (before, after) = (&shown[..at], &shown[at + count..]);
        let has_particle =
            after.first().is_some_and(|next| ["out", "off", "up", "down", "all"].contains(&next.as_str()))
                || after == ["in"]
                || after == ["on"];
        let is_an_item = plain(text)
            .replace(" and ", "&")
            .replace(" - ", "&")
            .split(['&', ',', '/', '•', '|', '?', ':', '('])
            .any(|item| look_alike(&self.words, &words(item)));
        let is_negated = !text.contains('?') && before.iter().any(|word| is_negation(word));
        if has_particle || is_negated || self.words.iter().all(|word| is_filler(word)) {
            return false;
        }
        let is_stray_mark = before.len() == 1 && before[0].chars().count() == 1;
        ((at == 0 || is_stray_mark) && shown.len() <= count + 4)
            || is_an_item
            || (count >= 2
                && shown.len() <= 4 * count
                && !self.words.iter().all(|word| word.len() < 3 || has_digit(word)))
    }
}

/// A word with its accents dropped and each set of look-alikes as one letter.
fn skeleton(word: &str) -> String {
    let is_number = !word.chars().any(|c| c.is_alphabetic() && !"ilo".contains(c));
    let letters = word.nfd().filter(|&c| !(is_combining_mark(c) && c < '\u{370}')).map(|character| match character {
        'i' | 'ı' | '1' | 'ł' => 'l',
        '0' | 'ø' => 'o',
        '5' if !is_number => 's',
        other => other,
    });
    letters.collect::<String>().replace("rn", "m").replace("vv", "w")
}

/// Whether `reading`, which was read from pixels, is `text` but for letter case, look-alikes, accents and spaces.
pub fn reads_as(text: &str, reading: &str) -> bool {
    let [text, reading] =
        [text, reading].map(|each| plain(each).replace('·', "•").split(' ').map(str::to_owned).collect::<Vec<_>>());
    look_alike(&text, &reading)
}

/// The same but for look-alikes and spaces. A space between digits counts: "1 2" is not "12".
fn look_alike(a: &[String], b: &[String]) -> bool {
    let joined = |words: &[String]| {
        let parts = words.iter().enumerate().map(|(at, word)| {
            let parts_digits = at > 0
                && words[at - 1].ends_with(|c: char| c.is_ascii_digit())
                && word.starts_with(|c: char| c.is_ascii_digit());
            format!("{}{}", if parts_digits { " " } else { "" }, skeleton(word))
        });
        parts.collect::<String>()
    };
    joined(a) == joined(b)
}

/// One long word has a letter dropped, doubled or swapped, or, in a doubtful reading, changed.
fn differ_by_a_slip(wanted: &[String], shown: &[String], confidence: f32) -> bool {
    let mut different = wanted.iter().zip(shown).filter(|(a, b)| skeleton(a) != skeleton(b));
    let (Some((a, b)), None, true) = (different.next(), different.next(), wanted.len() == shown.len()) else {
        return false;
    };
    if has_digit(a) || has_digit(b) || are_opposite_words(a, b) || strsim::osa_distance(&skeleton(a), &skeleton(b)) > 1
    {
        return false;
    }
    let letters = |word: &str, doubled: bool| {
        let mut letters: Vec<char> = word.chars().collect();
        if doubled {
            letters.dedup()
        } else {
            letters.sort_unstable()
        }
        letters
    };
    let shortest = a.chars().count().min(b.chars().count());
    let is_plural = a.strip_suffix('s') == Some(b) || b.strip_suffix('s') == Some(a);
    let is_typing_slip = is_plural || letters(a, true) == letters(b, true) || letters(a, false) == letters(b, false);
    (shortest >= 4 && confidence < SURE_READING)
        || (shortest >= 5 && is_typing_slip)
        || (shortest >= 9 && a.len() != b.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn basis(phrase: &str, text: &str) -> Option<Basis> {
        Wanted::new(phrase).spelled_by(text, 1.0).map(|(basis, _)| basis)
    }

    #[test]
    fn misreadings_and_slips_are_forgiven() {
        for (phrase, text) in [
            ("Sign in", "Sign ln"),
            ("Item 10", "ltem 1O"),
            ("wifi", "Wi-Fi"),
            ("cafe", "Café"),
            ("setings", "Settings"),
            ("notification settings", "Notification se..."),
            ("notification settings", "Notification se.."),
        ] {
            assert_eq!(basis(phrase, text), Some(Basis::Spelling), "{phrase} and {text}");
        }
        assert_eq!(Wanted::new("folder").spelled_by("Foider", 0.4).map(|found| found.0), Some(Basis::Spelling));
    }

    #[test]
    fn another_word_is_never_a_misreading() {
        for (phrase, text) in [
            ("Sign in", "Sign up"),
            ("folder", "Holder"),
            ("mute", "Unmute"),
            ("import", "Export"),
            ("book", "Facebook"),
            ("save", "Don't save"),
            ("account", "Delete account"),
            ("log", "Log out"),
            ("new", "News"),
            ("contact", "Contract"),
            ("6", "-6"),
            ("12", "1 2"),
            ("C", "C++"),
            ("save changes", "Don't save changes"),
            ("delete", "Delete all"),
        ] {
            assert_eq!(basis(phrase, text), None, "{phrase} and {text}");
        }
    }

    #[test]
    fn a_start_or_an_item_is_a_part() {
        for (phrase, text) in
            [("network", "Network & internet"), ("internet", "Network & internet"), ("sign up", "No account? Sign up")]
        {
            assert_eq!(basis(phrase, text), Some(Basis::Part), "{phrase} and {text}");
        }
    }

    proptest! {
        #[test]
        fn another_number_never_matches(a in 0..99_999_u32, b in 0..99_999_u32, confidence in 0.0..1.0_f32) {
            let [wanted, shown] = [a, b].map(|cents| format!("Total {}.{:02}", cents / 100, cents % 100));
            prop_assert_eq!(Wanted::new(&wanted).spelled_by(&shown, confidence).is_some(), a == b);
        }
    }
}
