//! What follows "type": the text itself, or words that say where on the screen it stands.

use super::Intent;
use super::clauses::{Token, bare, split_at, strip};
use super::entries::{self, field_name};
use crate::values::Entry;

/// The clause without "in capital letters" or its like, and whether that asks for capitals.
fn letter_case(object: &[Token]) -> Option<(Vec<Token>, bool)> {
    (1..object.len()).filter(|&at| object[at].is("in")).find_map(|at| {
        let after = &object[at + 1..];
        let after = strip(after, "all").map_or(after, |(_, rest)| rest);
        let (case, rest) =
            strip(after, "upper case,uppercase,capital letters,capitals,lower case,lowercase,small letters")?;
        let rest = strip(rest, "letters").map_or(rest, |(_, rest)| rest);
        Some(([&object[..at], rest].concat(), case.starts_with(['u', 'c'])))
    })
}

/// "The number of pages" and "an item that ends in x" say what a text is, and are not the text.
fn only_describes(value: &[Token]) -> bool {
    value[0].is("the a an your that")
        && (value.len() == 1
            || value[0].is("your")
            || value[1..].iter().any(|token| token.is("of that which below above shown displayed")))
}

pub(super) fn typing(object: &[Token]) -> Vec<Intent> {
    let (object, has_capitals) = letter_case(object).map_or((object.to_vec(), None), |(rest, case)| (rest, Some(case)));
    let (value, name) = split_at(&object, "into in as").unwrap_or((&object, &[]));
    let before_a_quote = value.split(|token| token.is_quoted).next().unwrap_or(value);
    if let Some((_, label)) = strip(value, "the value of").filter(|(_, label)| !label.is_empty() && !label[0].is_quoted)
    {
        return vec![Intent::Transcribe { label: bare(label), field: field_name(name) }];
    } else if before_a_quote.len() == value.len() && only_describes(value)
        || before_a_quote.iter().any(|token| token.is("that which"))
    {
        return vec![Intent::Unclear("it describes a text; give the text itself, in quotes")];
    }
    let mut entries = entries::quoted(&object);
    if entries.is_empty() {
        entries.push(Entry::new(&field_name(name), &bare(value)));
    }
    let is_for_all = entries.len() == 1
        && object.iter().any(|token| token.is("both all each every"))
        && object.iter().any(|token| token.is("fields boxes inputs field box"));
    let cased = |entry: Entry| match has_capitals {
        Some(true) => Entry { value: entry.value.to_uppercase(), ..entry },
        Some(false) => Entry { value: entry.value.to_lowercase(), ..entry },
        None => entry,
    };
    entries.into_iter().map(|entry| Intent::Fill(cased(entry), is_for_all)).collect()
}
