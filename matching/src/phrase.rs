//! The grammar of a phrase: "[the] [second] [Delete] [button] [next to Groceries]".

use tapsight_screen::{Direction, Role};

use crate::words::words;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Order {
    /// From 0, in reading order.
    Nth(usize),
    Last,
    Furthest(Direction),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Relation {
    Beside,
    Toward(Direction),
}

/// One way to read a phrase.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Phrase {
    /// Empty where only a role is given.
    pub name: String,
    /// The roles that its noun could mean; empty for any.
    pub roles: &'static [Role],
    pub order: Option<Order>,
    pub anchor: Option<(Relation, String)>,
}

const ORDINALS: [&str; 10] =
    ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];
#[rustfmt::skip]
const RELATIONS: &[(&str, Relation)] = &[
    ("to the left of", Relation::Toward(Direction::Left)), ("left of", Relation::Toward(Direction::Left)),
    ("to the right of", Relation::Toward(Direction::Right)), ("right of", Relation::Toward(Direction::Right)),
    ("below", Relation::Toward(Direction::Down)), ("under", Relation::Toward(Direction::Down)), ("beneath", Relation::Toward(Direction::Down)),
    ("above", Relation::Toward(Direction::Up)), ("over", Relation::Toward(Direction::Up)),
    ("next to", Relation::Beside), ("beside", Relation::Beside), ("near", Relation::Beside), ("for", Relation::Beside),
];
/// People call things by looser names than the detector does.
#[rustfmt::skip]
const NOUNS: &[(&str, &[Role])] = &[
    ("radio button", &[Role::Radio]), ("text field", &[Role::Field]), ("text box", &[Role::Field]), ("check box", &[Role::Checkbox]),
    ("button", &[Role::Button, Role::Icon]), ("icon", &[Role::Icon]), ("field", &[Role::Field]), ("textbox", &[Role::Field]),
    ("input", &[Role::Field]), ("box", &[Role::Field, Role::Checkbox]), ("switch", &[Role::Switch]), ("toggle", &[Role::Switch, Role::Checkbox]),
    ("checkbox", &[Role::Checkbox]), ("radio", &[Role::Radio]), ("option", &[Role::Radio, Role::Row]), ("tab", &[Role::Tab]), ("row", &[Role::Row]),
    ("item", &[Role::Row]), ("link", &[Role::Link]), ("slider", &[Role::Slider]), ("image", &[Role::Image]), ("card", &[Role::Image]),
];

impl Phrase {
    /// Whether a label opens with another position word than this one's: "Last quarter" is no first "quarter".
    pub(crate) fn is_contradicted_by(&self, label: &str) -> bool {
        let opening = |text: &str| words(text).first().and_then(|word| order(word));
        self.order.is_some()
            && opening(label).is_some_and(|own| ![self.order, opening(&self.name)].contains(&Some(own)))
    }
}

fn order(word: &str) -> Option<Order> {
    let numbered = || {
        ["st", "nd", "rd", "th"]
            .iter()
            .find_map(|ending| word.strip_suffix(ending)?.parse::<usize>().ok()?.checked_sub(1))
    };
    match word {
        "last" => Some(Order::Last),
        "top" | "upper" | "topmost" => Some(Order::Furthest(Direction::Up)),
        "bottom" | "lower" | "lowest" => Some(Order::Furthest(Direction::Down)),
        "left" | "leftmost" => Some(Order::Furthest(Direction::Left)),
        "right" | "rightmost" => Some(Order::Furthest(Direction::Right)),
        _ => ORDINALS.iter().position(|ordinal| *ordinal == word).or_else(numbered).map(Order::Nth),
    }
}

/// Words, with a quoted run kept as one.
fn tokens(text: &str) -> Vec<String> {
    let text = text.replace(['“', '”'], "\"");
    let parts = text.split('"').enumerate().flat_map(|(at, part)| match at % 2 {
        0 => part.split_whitespace().map(str::to_owned).collect(),
        _ => vec![format!("\"{part}\"")],
    });
    parts.collect()
}

fn opens_with(tokens: &[String], words: &str) -> bool {
    let count = words.split(' ').count();
    tokens.len() >= count && tokens.iter().zip(words.split(' ')).all(|(token, word)| token.eq_ignore_ascii_case(word))
}

/// Every reading but the literal one, those that keep most of the words as the name first.
pub(crate) fn readings(text: &str) -> Vec<Phrase> {
    let tokens = tokens(text);
    let mut readings = subjects(&tokens);
    for at in 1..tokens.len() {
        let Some(&(words, relation)) = RELATIONS.iter().find(|(words, _)| opens_with(&tokens[at..], words)) else {
            continue;
        };
        let anchor = tokens[at + words.split(' ').count()..].join(" ");
        if !anchor.is_empty() {
            readings.extend(
                subjects(&tokens[..at])
                    .into_iter()
                    .map(|subject| Phrase { anchor: Some((relation, anchor.clone())), ..subject }),
            );
        }
    }
    readings.retain(|reading| *reading != Phrase { name: text.trim().to_owned(), ..Phrase::default() });
    readings
}

fn subjects(tokens: &[String]) -> Vec<Phrase> {
    let tokens = &tokens[usize::from(tokens.len() > 1 && opens_with(tokens, "the"))..];
    let ordered = tokens.split_first().and_then(|(first, rest)| Some((Some(order(&first.to_lowercase())?), rest)));
    let mut subjects = Vec::new();
    for (order, tokens) in [(None, tokens)].into_iter().chain(ordered).filter(|(_, tokens)| !tokens.is_empty()) {
        let subject =
            |name: &[String], roles| Phrase { name: name.join(" ").replace('"', ""), roles, order, anchor: None };
        subjects.push(subject(tokens, &[]));
        let noun = NOUNS.iter().find_map(|&(noun, roles)| {
            let start = tokens.len().checked_sub(noun.split(' ').count())?;
            opens_with(&tokens[start..], noun).then(|| subject(&tokens[..start], roles))
        });
        subjects.extend(noun);
    }
    subjects
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn every_part_is_understood() {
        let anchor = Some((Relation::Toward(Direction::Left), "Total due".into()));
        let whole = Phrase { name: "Edit".into(), roles: &[Role::Icon], order: Some(Order::Nth(1)), anchor };
        assert!(readings("The 2nd Edit icon to the left of Total due").contains(&whole));
    }

    proptest! {
        #[test]
        fn quoted_words_are_never_grammar(name in "((the|first|below|next to|button|x) ){0,3}(button|last|y)") {
            prop_assert_eq!(readings(&format!("\"{name}\"")), [Phrase { name, ..Phrase::default() }]);
        }
    }
}
