//! The English of one clause: a verb of gesture, choice or motion, and what it is aimed at.

use super::clauses::{Token, bare, joined};
use super::{Gesture, Intent, Manner, Wish};
use crate::Step;
use crate::terms::{Terms, is_in, units};
use crate::values::Entry;

#[derive(Clone, Copy)]
enum Verb {
    Touch(Gesture),
    Type,
    Fill,
    Search,
    Seek(Manner),
    Assign,
}

/// The longer of two that begin alike comes first.
#[rustfmt::skip]
const VERBS: &[(&str, Verb)] = &[
    ("long press,long-press,press and hold,touch and hold,tap and hold,hold", Verb::Touch(Gesture::Hold)),
    ("double tap,double-tap,double click,double-click", Verb::Touch(Gesture::DoubleTap)),
    ("tap,click,press,hit,touch,push,focus into,focus in,focus", Verb::Touch(Gesture::Tap)),
    ("type in,type,enter,write,input,put", Verb::Type),
    ("fill in,fill out,fill", Verb::Fill),
    ("search for,look up", Verb::Search),
    ("turn on,switch on,enable,activate,tick", Verb::Seek(Manner::Set(Some(true)))),
    ("turn off,switch off,disable,deactivate,untick,uncheck,deselect,unselect", Verb::Seek(Manner::Set(Some(false)))),
    ("toggle,flip", Verb::Seek(Manner::Set(None))),
    ("switch to,change to,select,choose,pick,use", Verb::Seek(Manner::Choose)),
    ("set up,go to,go into,go back to,navigate to,take me to,get to,return to,scroll down to,scroll up to,scroll to,bring up,\
      pull up,look at,look for,show me,open up,open,show,see,view,list,display,visit,browse,read,find,check out,check,review,\
      manage,configure,access,reach,expand", Verb::Seek(Manner::Reach)),
    ("set,change,switch,adjust", Verb::Assign),
];
const KINDS: &str = "link button tab icon checkbox switch row item option field";
const FIELD_WORDS: &str = "the a an its my both all each every text textbox textboxes field fields box boxes input inputs \
    area textarea below above and , with as to into in of is named called titled saying using value";

fn strip<'a>(tokens: &'a [Token], phrases: &'a str) -> Option<(&'a str, &'a [Token])> {
    phrases.split(',').find_map(|phrase| {
        let (verb, rest) = tokens.split_at_checked(phrase.split(' ').count())?;
        verb.iter().zip(phrase.split(' ')).all(|(token, word)| token.is(word)).then_some((phrase, rest))
    })
}

fn split_at<'a>(tokens: &'a [Token], words: &str) -> Option<(&'a [Token], &'a [Token])> {
    let at = tokens.iter().rposition(|token| token.is(words)).filter(|&at| at > 0 && at + 1 < tokens.len())?;
    Some((&tokens[..at], &tokens[at + 1..]))
}

fn seek(manner: Manner, verb: &str, phrase: &str, core: &str, entries: Vec<Entry>) -> Intent {
    Intent::Seek(Wish { manner, terms: Terms::new(phrase, verb), core: core.to_owned(), entries })
}

pub(super) fn intents(clause: &[Token]) -> Vec<Intent> {
    // "Close it by tapping X" says how.
    let means = clause.windows(3).position(|run| run[0].is("by") && run[1].is("clicking tapping pressing"));
    if let Some(at) = means {
        return vec![touch(Gesture::Tap, &clause[at + 2..])];
    }
    if let Some(intent) = plain(clause) {
        return vec![intent];
    }
    if let [verb, thing @ .., state] = clause
        && verb.is("turn switch set")
        && state.is("on off")
        && !thing.is_empty()
    {
        return vec![seek(Manner::Set(Some(state.is("on"))), "", &bare(thing), "", Vec::new())];
    }
    let known = VERBS.iter().find_map(|&(phrases, verb)| Some((verb, strip(clause, phrases)?)));
    let Some((verb, (said, object))) = known.filter(|(_, (_, object))| !object.is_empty()) else { return deed(clause) };
    match verb {
        Verb::Touch(gesture) => vec![touch(gesture, object)],
        Verb::Type => typing(object),
        Verb::Fill => match split_at(object, "with") {
            Some((name, value)) if object.iter().filter(|token| token.is_quoted).count() <= 2 && value.len() == 1 => {
                vec![Intent::Fill(Entry { name: field_name(name), value: bare(value) }, false)]
            }
            _ if object.iter().any(|token| token.is_quoted) => typing(object),
            _ => deed(clause),
        },
        Verb::Search => vec![Intent::Search(joined(object))],
        Verb::Seek(Manner::Reach)
            if said == "expand" && object.iter().all(|token| token.is("the section panel group below above it")) =>
        {
            vec![Intent::Unfold]
        }
        Verb::Seek(Manner::Choose) => choices(said, object),
        Verb::Seek(_) if said == "check" && object.iter().any(|token| token.is("box checkbox")) => {
            vec![seek(Manner::Set(Some(true)), said, &bare(object), "", Vec::new())]
        }
        Verb::Seek(manner) => vec![seek(manner, said, &bare(object), "", Vec::new())],
        Verb::Assign => match split_at(object, "to as") {
            Some((name, value)) => {
                let entry = Entry { name: bare(name), value: bare(value) };
                vec![seek(Manner::Choose, said, &format!("{} {}", entry.value, entry.name), &bare(value), vec![entry])]
            }
            None => vec![seek(Manner::Reach, said, &bare(object), "", Vec::new())],
        },
    }
}

fn plain(clause: &[Token]) -> Option<Intent> {
    let said = joined(clause).to_lowercase();
    let step = match said.split(' ').filter(|word| !is_in("the key to", word)).collect::<Vec<_>>()[..] {
        ["back"] | ["go" | "navigate" | "press", "back"] => Step::Back,
        ["press" | "hit", "enter" | "return"] => Step::Enter,
        ["hide" | "close", "keyboard"] => Step::HideKeyboard,
        ["scroll", way] => Step::Scroll(way.parse().ok()?),
        ["swipe", way] => Step::Swipe(way.parse().ok()?),
        ["submit"] | ["submit" | "send", "form"] | ["submit", "it"] => return Some(Intent::Send),
        _ => return None,
    };
    Some(Intent::Plain(Box::new(step)))
}

fn touch(gesture: Gesture, object: &[Token]) -> Intent {
    let object = strip(object, "on").map_or(object, |(_, rest)| if rest.is_empty() { object } else { rest });
    let phrase = match strip(object, "the").map_or(object, |(_, rest)| rest) {
        // The matcher takes the kind after the name.
        [kind, name] | [kind, _, name] if kind.is(KINDS) && name.is_quoted => joined(&[name.clone(), kind.clone()]),
        _ => joined(object),
    };
    Intent::Touch(gesture, phrase)
}

fn field_name(tokens: &[Token]) -> String {
    bare(&tokens.iter().filter(|token| !token.is(FIELD_WORDS)).cloned().collect::<Vec<_>>())
}

/// Each quoted value, named by the words before it (the username "ada") or else after it ("ada" as the username).
fn entries(tokens: &[Token]) -> Vec<Entry> {
    let is_value = |at: usize| {
        let lead = tokens[..at].iter().rev().find(|token| !token.is("the"));
        let follows_a_value = tokens[..at].iter().any(|token| token.is_quoted);
        tokens[at].is_quoted && !(follows_a_value && lead.is_some_and(|lead| lead.is("into in as for")))
    };
    let places: Vec<usize> = (0..tokens.len()).filter(|&at| is_value(at)).collect();
    let entry = |(index, &at): (usize, &usize)| {
        let before = &tokens[if index == 0 { 0 } else { places[index - 1] + 1 }..at];
        let after = &tokens[at + 1..places.get(index + 1).copied().unwrap_or(tokens.len())];
        let before =
            if index == 0 { before } else { before.rsplit(|token| token.is("and , with")).next().unwrap_or(before) };
        let after = after
            .split(|token| token.is("and , with"))
            .next()
            .filter(|after| after.first().is_some_and(|word| word.is("into in as for")));
        let name = after.map(|after| field_name(&after[1..])).filter(|name| !name.is_empty());
        Entry { name: name.unwrap_or_else(|| field_name(before)), value: tokens[at].text.clone() }
    };
    places.iter().enumerate().map(entry).collect()
}

fn typing(object: &[Token]) -> Vec<Intent> {
    let is_for_all = object.iter().any(|token| token.is("both all each every"));
    let mut entries = entries(object);
    if entries.is_empty() {
        let (value, name) = split_at(object, "into in as").unwrap_or((object, &[]));
        entries.push(Entry { name: field_name(name), value: bare(value) });
    }
    let is_for_all = is_for_all && entries.len() == 1;
    entries.into_iter().map(|entry| Intent::Fill(entry, is_for_all)).collect()
}

fn choices(verb: &str, object: &[Token]) -> Vec<Intent> {
    if let [only] = object
        && only.is("nothing")
    {
        return Vec::new();
    }
    if let Some((option, setting)) = split_at(object, "as for from in") {
        return vec![seek(
            Manner::Choose,
            verb,
            &format!("{} {}", bare(option), bare(setting)),
            &bare(option),
            Vec::new(),
        )];
    }
    let is_list = object.iter().any(|token| token.is(","));
    let options = object.split(|token| is_list && token.is(", and")).filter(|option| !option.is_empty());
    let choice = |option: &[Token]| {
        // In "the dark theme" the last word names the setting, and those before it the option.
        let phrase = bare(option);
        let needed = Terms::new(&phrase, "").needed;
        seek(
            Manner::Choose,
            verb,
            &phrase,
            &needed[..needed.len().saturating_sub(1).max(1).min(needed.len())].join(" "),
            Vec::new(),
        )
    };
    options.map(choice).collect()
}

/// Any other verb is the app's own, and is looked for among its labels.
fn deed(clause: &[Token]) -> Vec<Intent> {
    let brings_values = clause.first().is_some_and(|verb| verb.is("add create make new rename sign log post"));
    let first_value = clause.iter().position(|token| token.is_quoted).unwrap_or(0);
    let lead = clause[..first_value].iter().position(|token| token.is("named called titled saying with as to using"));
    let start = lead.or(Some(first_value).filter(|_| brings_values)).filter(|&start| start > 0).unwrap_or(clause.len());
    let (deed, values) = (bare(&clause[..start]), entries(&clause[start..]));
    let verb = units(&deed).into_iter().next().unwrap_or_default();
    vec![seek(Manner::Do, "new", &deed, &verb, values)]
}
