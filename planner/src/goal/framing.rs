//! What people say around a goal: politeness, the app's name, their reasons, and "it".

use super::clauses::{Token, strip as strip_phrase};
use crate::terms::is_grammar;

const OPENINGS: &str = "please,kindly,now,just,first,next ,,finally,also,hey,can you,could you,would you,will you,can i,i want you to,\
    i want to,i wanted to,i need to,i would like to,id like to,id want to,i would love to,i wish to,i have to,i am going to,i wanna,\
    i decided to,help me to,help me,let me,lets,try to,go ahead and,make sure to,be sure to,:,,";
const REASONS: &str = "so that,so i,so we,because,since i,as i,in order to,thanks,thank you";
/// An app's name is at most this many words.
const MAX_APP_WORDS: usize = 4;

/// The tokens without their framing, unless nothing else is there.
pub(super) fn strip(original: Vec<Token>) -> Vec<Token> {
    let mut tokens = original.clone();
    // In "I am hungry, so open the menu" the reason comes first.
    let is_so = |pair: &[Token]| pair[0].is(",") && pair[1].is("so thus");
    if let Some(at) = tokens
        .windows(2)
        .position(is_so)
        .filter(|&at| tokens[0].is("i im my") && !tokens[at + 2..].first().is_none_or(|next| next.is("that")))
    {
        tokens.drain(..at + 2);
    }
    while let Some(app) = app_phrase(&tokens) {
        tokens.drain(app);
    }
    while let Some(skipped) = strip_phrase(&tokens, OPENINGS)
        .map(|(_, rest)| tokens.len() - rest.len())
        .or(tokens.first().filter(|first| first.is(",")).map(|_| 1))
    {
        tokens.drain(..skipped);
    }
    // In "open the menu, I am hungry" it comes last.
    let is_an_aside = |at: usize| tokens[at - 1].is(",") && tokens[at].is("i im") && !tokens[0].is("i im my in on");
    let is_reason = |at: &usize| strip_phrase(&tokens[*at..], REASONS).is_some() || is_an_aside(*at);
    tokens.truncate((2..tokens.len()).find(is_reason).unwrap_or(tokens.len()));
    while tokens.pop_if(|last| last.is(", . please pls")).is_some() {}
    if tokens.is_empty() { original } else { tokens }
}

/// Where "in the Clock app" or its like stands.
fn app_phrase(tokens: &[Token]) -> Option<std::ops::Range<usize>> {
    (1..tokens.len()).filter(|&end| tokens[end].is("app application")).find_map(|end| {
        let is_preposition = |at: &usize| tokens[*at].is("in on within using inside from of");
        let start = (end.saturating_sub(MAX_APP_WORDS + 2)..end).rev().find(is_preposition)?;
        let ends_there = tokens.get(end + 1).is_none_or(|next| start == 0 || next.is(", . and to by then so as"));
        (ends_there && end - start > 1 && !tokens[start..end].iter().any(|token| token.is(", to")))
            .then_some(start..end + 1)
    })
}

/// Puts the topic of the clause before in the place of "it", where that is the verb's object.
pub(super) fn resolve_pronouns(mut clause: Vec<Token>, topic: Option<&str>) -> Vec<Token> {
    let is_about_the_form =
        clause.first().is_some_and(|verb| verb.is("save submit confirm send apply")) && clause.len() == 2;
    // "That email" is "it".
    if let [_, that, kind, rest @ ..] = &clause[..]
        && topic.is_some()
        && that.is("that")
        && !kind.is_name()
        && rest.first().is_none_or(|next| is_grammar(&next.text))
    {
        clause.splice(1..3, [Token::word("it")]);
    }
    let pronoun = clause.iter_mut().take(3).find(|token| token.is("it him her them"));
    if let Some((pronoun, topic)) = pronoun.zip(topic).filter(|_| !is_about_the_form) {
        *pronoun = Token { text: topic.to_owned(), is_quoted: true };
    }
    clause
}

/// To "look for the note and share it" is to find that note, which takes no search box.
pub(super) fn with_finding_first(mut clauses: Vec<Vec<Token>>) -> Vec<Vec<Token>> {
    for at in 1..clauses.len() {
        let is_about_it = clauses[at].iter().take(3).any(|token| token.is("it them that"));
        if is_about_it && strip_phrase(&clauses[at - 1], "look for the,search for the").is_some() {
            clauses[at - 1].splice(..2, [Token::word("find")]);
        }
    }
    clauses
}
