//! Shares a phrase such as "red shoes by Acme in size 9" out among the fields of a form.

use tapsight_matching::{Matcher, same_word, words};

use crate::form::Field;
use crate::terms::is_in;
use crate::values::Entry;

const PREPOSITIONS: &str = "by from in with at to on for near under";
const MOST_FIELDS: usize = 6;

/// A value, and the words that say what it is.
#[derive(Debug, Default)]
struct Part<'a> {
    cue: Vec<&'a str>,
    value: Vec<&'a str>,
}

fn parts<'a>(query: &'a str, fields: &[Field], matcher: &mut Matcher) -> Vec<Part<'a>> {
    let mut parts = vec![Part::default()];
    for word in query.split_whitespace() {
        let Some(part) = parts.last_mut() else { break };
        if is_in(PREPOSITIONS, word) && !part.value.is_empty() {
            // "Directed by": the participle belongs to what follows.
            let participle = part.value.pop_if(|last| word == "by" && last.ends_with("ed"));
            parts.push(Part { cue: participle.into_iter().chain([word]).collect(), value: Vec::new() });
        } else {
            part.value.push(word);
        }
    }
    let mut names_a_field = |word: &str| {
        let is_near = |field: &Field| {
            words(&field.name).iter().any(|name| same_word(name, word) || matcher.likeness(name, word) > 0.45)
        };
        word.chars().all(char::is_lowercase) && fields.iter().any(is_near)
    };
    for (at, part) in parts.iter_mut().enumerate().filter(|(_, part)| part.value.len() > 1) {
        if at == 0 {
            // Its last word is the kind of thing that the whole form finds.
            part.cue.extend(part.value.pop_if(|noun| noun.ends_with('s') && noun.chars().all(char::is_lowercase)));
        } else if names_a_field(part.value[0]) {
            part.cue.push(part.value.remove(0));
        }
    }
    parts.retain(|part| !part.value.is_empty());
    parts
}

/// The best total, and the field of each part, with no field used twice.
fn best(scores: &[Vec<f32>], taken: &mut Vec<usize>) -> (f32, Vec<usize>) {
    let Some(row) = scores.get(taken.len()) else { return (0.0, taken.clone()) };
    let mut leader = (f32::MIN, Vec::new());
    for (field, score) in row.iter().enumerate() {
        if !taken.contains(&field) {
            taken.push(field);
            let (rest, order) = best(scores, taken);
            taken.pop();
            leader = if score + rest > leader.0 { (score + rest, order) } else { leader };
        }
    }
    leader
}

/// `None` unless the phrase has several parts and the form a named field for each.
pub(super) fn assign(query: &str, fields: &[Field], matcher: &mut Matcher) -> Option<Vec<Entry>> {
    let parts = parts(query, fields, matcher);
    if parts.len() < 2
        || !(parts.len()..=MOST_FIELDS).contains(&fields.len())
        || fields.iter().any(|field| field.name.is_empty())
    {
        return None;
    }
    let mut score = |part: &Part, field: &Field| {
        let is_cued = words(&field.name).iter().any(|name| part.cue.iter().any(|cue| same_word(name, cue)));
        f32::from(is_cued) / 2.0 + matcher.likeness(&[&part.cue[..], &part.value].concat().join(" "), &field.name)
    };
    let scores: Vec<Vec<f32>> =
        parts.iter().map(|part| fields.iter().map(|field| score(part, field)).collect()).collect();
    let entry = |(part, field): (&Part, usize)| Entry::new(&fields[field].name, &part.value.join(" ").replace('"', ""));
    Some(parts.iter().zip(best(&scores, &mut Vec::new()).1).map(entry).collect())
}
