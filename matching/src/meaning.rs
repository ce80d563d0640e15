//! Matching by what words mean. An embedding puts "Sign out" next to "Sign in" and "New note" next to "delete the
//! note", so being near is never enough.

use std::collections::HashMap;

use tapsight_models::{Embedder, cosine};

use crate::opposites::have_opposed_words;
use crate::words::{has_digit, is_filler};

const SAME_MEANING: f32 = 0.66;
/// What two texts do not share must itself be this alike.
const SAME_REMAINDER: f32 = 0.55;
const MOST_REMEMBERED: usize = 2000;

pub(crate) enum Meaning {
    NotLoaded,
    Loaded(Box<Embedder>, HashMap<String, Vec<f32>>),
    Unavailable,
}

/// The same word, but for an ending.
fn are_one_word(a: &str, b: &str) -> bool {
    let shared = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count();
    a == b || (shared >= 4 && !has_digit(a) && shared + 1 >= a.len().min(b.len()) && shared + 3 >= a.len().max(b.len()))
}

impl Meaning {
    /// `None` without the embedder.
    pub(crate) fn likeness(&mut self, a: &[String], b: &[String]) -> Option<f32> {
        Some(cosine(&self.vector(a)?, &self.vector(b)?))
    }

    /// Whether two texts with this likeness say the same thing.
    pub(crate) fn confirms(&mut self, a: &[String], b: &[String], likeness: f32) -> bool {
        let only = |these: &[String], others: &[String]| -> Vec<String> {
            these
                .iter()
                .filter(|word| !others.iter().any(|other| are_one_word(word, other)) && !is_filler(word))
                .cloned()
                .collect()
        };
        let (only_a, only_b) = (only(a, b), only(b, a));
        if likeness < SAME_MEANING
            || have_opposed_words(a, b)
            || only_a.iter().chain(&only_b).any(|word| has_digit(word) || word.len() == 1)
        {
            return false;
        }
        // A shared noun makes any two verbs look alike. A shared particle, as in "log in" and "sign in", does not.
        let shares_a_noun = a.iter().any(|word| word.len() > 3 && b.contains(word) && !is_filler(word));
        match (only_a.is_empty(), only_b.is_empty()) {
            (true, true) => true,
            (false, false) => {
                !shares_a_noun || self.likeness(&only_a, &only_b).is_some_and(|likeness| likeness >= SAME_REMAINDER)
            }
            _ => false,
        }
    }

    fn vector(&mut self, words: &[String]) -> Option<Vec<f32>> {
        let without = |error| log::warn!("{error}. Phrases are matched by their spelling only");
        if matches!(self, Self::NotLoaded) {
            *self = Embedder::load()
                .map_err(without)
                .map_or(Self::Unavailable, |embedder| Self::Loaded(Box::new(embedder), HashMap::new()));
        }
        let Self::Loaded(embedder, remembered) = self else { return None };
        let text = words.iter().filter(|word| !is_filler(word)).map(String::as_str).collect::<Vec<_>>().join(" ");
        if let Some(vector) = remembered.get(&text) {
            return Some(vector.clone());
        }
        let vector = embedder.embed(&text).map_err(without).ok()?;
        if remembered.len() >= MOST_REMEMBERED {
            remembered.clear();
        }
        remembered.insert(text, vector.clone());
        Some(vector)
    }
}
