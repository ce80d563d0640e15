//! Whether one command is a second try at another, and what that teaches.

use rphonetic::{DoubleMetaphone, Encoder};
use strsim::normalized_levenshtein;

use crate::{Correction, Kind};

const ALIKE_IN_SOUND: f64 = 0.5;
/// Each group is of sounds that are easily taken for one another.
const NEAR_SOUNDS: [&str; 4] = ["PF", "SXJ", "MN", "T0"];

/// How alike two texts sound, from 0 to 1, wherever their spaces are.
pub fn sound_likeness(a: &str, b: &str) -> f64 {
    let [a, b] = [a, b]
        .map(|text| text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect::<String>());
    let spelling = normalized_levenshtein(&a, &b);
    if !a.is_ascii() || !b.is_ascii() {
        return spelling;
    }
    let [a, b] = [a, b].map(|text| DoubleMetaphone::new(None).encode(&text));
    if a.is_empty() || b.is_empty() {
        return spelling;
    }
    let blurred = |code: &str| {
        let blur =
            |sound| NEAR_SOUNDS.iter().find(|group| group.contains(sound)).and_then(|group| group.chars().next());
        code.chars().map(|sound| blur(sound).unwrap_or(sound)).collect::<String>()
    };
    let sound = (normalized_levenshtein(&a, &b) + normalized_levenshtein(&blurred(&a), &blurred(&b))) / 2.0;
    // The code has no vowels, so the shorter it is the less it says.
    let weight = (0.3 + 0.075 * a.len().min(b.len()) as f64).min(0.65);
    spelling.max(weight * sound + (1.0 - weight) * spelling)
}

/// The words of each that the other lacks, in any order.
fn differences<'a>(a: &'a str, b: &'a str) -> (Vec<&'a str>, Vec<&'a str>) {
    let mut only_b: Vec<_> = b.split_whitespace().collect();
    let mut is_shared = |word: &str| {
        only_b.iter().position(|other| other.eq_ignore_ascii_case(word)).map(|at| only_b.remove(at)).is_some()
    };
    (a.split_whitespace().filter(|word| !is_shared(word)).collect(), only_b)
}

/// Whether two commands are so alike that one may be a mishearing of the other. Word order is ignored.
pub fn are_similar(a: &str, b: &str) -> bool {
    let (only_a, only_b) = differences(a, b);
    let longer = a.split_whitespace().count().max(b.split_whitespace().count());
    let unshared = only_a.len().max(only_b.len());
    match longer {
        0 => false,
        1 | 2 => unshared == 0 || matches!((&only_a[..], &only_b[..]), ([a], [b]) if are_alike(a, b)),
        3..=5 => unshared <= 1,
        _ => unshared <= 2,
    }
}

fn are_alike(a: &str, b: &str) -> bool {
    let near = |word: &str| word.replace('v', "b").replace("er", "u");
    sound_likeness(a, b).max(sound_likeness(&near(a), &near(b))) >= ALIKE_IN_SOUND
}

/// What accepting `meant` for `heard` teaches: the whole phrase, and the word if only one differs. A number or an
/// opposite is never learned as a word, since it would change commands that were heard rightly.
pub fn lessons(heard: &str, meant: &str) -> Vec<Correction> {
    let mut lessons = vec![Correction::new(Kind::Phrase, heard, meant)];
    if let (only_heard, only_meant) = differences(heard, meant)
        && let ([heard], [meant]) = (&only_heard[..], &only_meant[..])
        && !tapsight_matching::are_opposed(heard, meant)
    {
        lessons.push(Correction::new(Kind::Word, heard, meant));
    }
    lessons.retain(|lesson| lesson.fault().is_none());
    lessons
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn the_share_of_words_that_is_needed_follows_the_length() {
        for (a, b, expected) in [
            ("set channel 1 to -6", "set channel 2 to -6", true),
            ("mute channel 1", "mute channel 2", true),
            ("send track 4 to verse 7", "send track 4 to bus 7", true),
            ("set channel 1 to -6", "mute channel 1", false),
            ("a b c d e", "a b c x y", false),
            ("a b c d e f", "f e d c x y", true),
            ("a b c d e f", "a b c d", true),
            ("a b c d e f g", "a b c d", false),
            ("tap prophet", "tap profile", true),
            ("mute verse", "mute bus", true),
            ("tap orders", "tap game", false),
            ("tap lists", "lists", false),
        ] {
            assert_eq!([are_similar(a, b), are_similar(b, a)], [expected; 2], "{a} and {b}");
        }
    }

    #[test]
    fn numbers_and_opposites_are_learned_only_as_phrases() {
        let kinds = |heard, meant| lessons(heard, meant).iter().map(|lesson| lesson.kind).collect::<Vec<_>>();
        assert_eq!(kinds("send to verse 7", "send to bus 7"), [Kind::Phrase, Kind::Word]);
        assert_eq!(kinds("mute channel 1", "mute channel 2"), [Kind::Phrase]);
        assert_eq!(kinds("mute channel to", "mute channel 2"), [Kind::Phrase]);
        assert_eq!(kinds("turn on sync", "turn off sync"), [Kind::Phrase]);
    }

    proptest! {
        #[test]
        fn likeness_is_mutual_and_a_share(a in "[a-zé0-9 ]{0,12}", b in "\\PC{0,12}") {
            prop_assert_eq!(sound_likeness(&a, &b), sound_likeness(&b, &a));
            prop_assert!((0.0..=1.0).contains(&sound_likeness(&a, &b)) && sound_likeness(&a, &a) == 1.0);
        }
    }
}
