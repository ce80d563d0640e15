//! The values in a clause, and the words that say what each is for.

use super::clauses::{Token, bare};
use crate::terms::is_grammar;
use crate::values::Entry;

const FIELD_WORDS: &str = "the a an its it my both all each every text textbox textboxes field fields box boxes input inputs area \
    textarea below above and , : with as to into in of is named called titled saying using value new";
/// After one of these comes a value, however it is written.
pub(super) const NAMING_WORDS: &str = "named called titled saying reading :";
const PREPOSITIONS: &str = "to in into on at for from under as by of";
const MONEY: &str = "euro euros dollar dollars bucks quid";
const DETERMINERS: &str = "the my a an this that our your another new";

pub(super) fn field_name(tokens: &[Token]) -> String {
    bare(&tokens.iter().filter(|token| !token.is(FIELD_WORDS)).cloned().collect::<Vec<_>>())
}

/// Where a value or a name that starts at `start` ends. In "Go to gym" the "to" is its own, and in "Milk to my list" not.
pub(super) fn end_of_name(tokens: &[Token], start: usize) -> usize {
    let ends = |at: &usize| {
        let leads_on = tokens.get(at + 1).is_none_or(|next| next.is(DETERMINERS) || next.is_name());

        tokens[start].is_quoted
            || tokens[*at].is_quoted
            || tokens[*at].is(", and with")
            || tokens[*at].is(NAMING_WORDS)
            || (tokens[*at].is("that which")
                && tokens.get(at + 1).is_some_and(|verb| verb.text.ends_with('s'))
                && at + 2 < tokens.len())
            || (tokens[*at].is(PREPOSITIONS) && leads_on)
    };
    (start + 1..tokens.len()).find(ends).unwrap_or(tokens.len())
}

/// Each quoted value, named by the words before it (the username "ada") or else after it ("ada" as the username).
pub(super) fn quoted(tokens: &[Token]) -> Vec<Entry> {
    let is_value = |at: &usize| {
        let lead = tokens[..*at].iter().rev().find(|token| !token.is("the"));
        let follows_a_value = tokens[..*at].iter().any(|token| token.is_quoted);
        tokens[*at].is_quoted && !(follows_a_value && lead.is_some_and(|lead| lead.is("into in as for")))
    };
    named(tokens, &(0..tokens.len()).filter(is_value).map(|at| at..at + 1).collect::<Vec<_>>())
}

/// Each thing that may be a value: what is quoted, what "called" or the like brings, and what opens with a capital or
/// a digit. Which of them are typed shows only on the way, since others name an item or an option.
pub(super) fn candidates(tokens: &[Token]) -> Vec<Entry> {
    let (mut runs, mut at) = (Vec::new(), 0);
    while at < tokens.len() {
        let is_brought = at > 0
            && (tokens[at - 1].is(NAMING_WORDS) || (at > 1 && tokens[at - 1].is("that") && tokens[at - 2].is_name()));
        if at > 0 && !is_brought && unit_after(tokens, at).is_some() {
            runs.push(at..at + 1);
        } else if tokens[at].is_name() || (is_brought && !tokens[at].is(NAMING_WORDS)) {
            runs.push(at..end_of_name(tokens, at));
        }
        at = runs.last().map_or(0, |run| run.end).max(at + 1);
    }
    let mut entries = named(tokens, &runs);
    entries.sort_by_key(|entry| !entry.is_the_name);
    entries
}

/// The "minutes" of "25 minutes".
fn unit_after(tokens: &[Token], at: usize) -> Option<&Token> {
    tokens
        .get(at + 1)
        .filter(|unit| tokens[at].is_number() && !unit.is_name() && !is_grammar(&unit.text) && !unit.is(", :"))
}

/// Where a bare value is to go, as in "milk to the weekly shop".
pub(super) fn place(tokens: &[Token]) -> Option<String> {
    let rest = &tokens[end_of_name(tokens, 0).min(tokens.len())..];
    let (link, rest) = rest.split_first().filter(|_| !tokens[0].is(DETERMINERS))?;
    let place = rest.split(|token| token.is(", and with under as at") || token.is(NAMING_WORDS)).next()?;
    link.is("to on onto in into").then(|| bare(place))
}

/// What follows the verb, as in "add milk to my list". After "a" or "the" the first word says what kind of thing it is.
pub(super) fn bare_object(tokens: &[Token]) -> Option<Entry> {
    let start = tokens.iter().position(|token| !token.is(DETERMINERS) && !token.is("all every each"))?;
    let (kind, value) = tokens[start..end_of_name(tokens, start)].split_at(usize::from(start > 0));
    (!value.is_empty()).then(|| Entry { is_guess: true, ..Entry::new(&bare(kind), &bare(value)) })
}

fn named(tokens: &[Token], runs: &[std::ops::Range<usize>]) -> Vec<Entry> {
    let entry = |(index, run): (usize, &std::ops::Range<usize>)| {
        let before = &tokens[index.checked_sub(1).map_or(0, |last| runs[last].end)..run.start];
        let after = &tokens[run.end..runs.get(index + 1).map_or(tokens.len(), |next| next.start)];
        let before = before.rsplit(|token| token.is("and , with")).next().unwrap_or(before);
        let after = after
            .split(|token| token.is("and , with"))
            .next()
            .filter(|after| after.first().is_some_and(|word| word.is("into in as for")));
        // In `"Oslo" as the city and zip "0150"` the words before the second value are its own.
        let name = after
            .map(|after| field_name(&after[1..]))
            .filter(|name| !name.is_empty() && (index + 1 == runs.len() || tokens[run.start].is_quoted));
        let unit = unit_after(tokens, run.start).filter(|_| run.len() == 1);
        let name = name.or(unit.map(|unit| if unit.is(MONEY) { "amount".into() } else { unit.text.clone() }));
        Entry {
            is_quoted: tokens[run.start].is_quoted,
            is_the_name: before.last().is_some_and(|last| last.is("called named titled")),
            ..Entry::new(&name.unwrap_or_else(|| field_name(before)), &bare(&tokens[run.clone()]))
        }
    };
    runs.iter().enumerate().map(entry).collect()
}
