//! The grammar of a phrase: "[the] [second] [red] [Delete] [button] [next to Groceries] [at the top right]".

use tapsight_screen::{Direction, Role};

use crate::description::{Region, colour_named};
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
    Within,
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
    pub colour: Option<&'static str>,
    pub region: Option<Region>,
}

const ORDINALS: [&str; 10] =
    ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];
#[rustfmt::skip]
const RELATIONS: &[(&str, Relation)] = &[
    ("to the left of", Relation::Toward(Direction::Left)), ("on the left of", Relation::Toward(Direction::Left)),
    ("left of", Relation::Toward(Direction::Left)), ("left to", Relation::Toward(Direction::Left)), ("before", Relation::Toward(Direction::Left)),
    ("to the right of", Relation::Toward(Direction::Right)), ("on the right of", Relation::Toward(Direction::Right)),
    ("right of", Relation::Toward(Direction::Right)), ("right to", Relation::Toward(Direction::Right)), ("after", Relation::Toward(Direction::Right)),
    ("underneath", Relation::Toward(Direction::Down)), ("on top of", Relation::Toward(Direction::Up)),
    ("at the left of", Relation::Toward(Direction::Left)), ("at the right of", Relation::Toward(Direction::Right)),
    ("in", Relation::Within), ("inside", Relation::Within), ("within", Relation::Within), ("of", Relation::Within), ("besides", Relation::Beside),
    ("adjacent to", Relation::Beside), ("in front of", Relation::Beside),
    ("below", Relation::Toward(Direction::Down)), ("under", Relation::Toward(Direction::Down)), ("beneath", Relation::Toward(Direction::Down)),
    ("above", Relation::Toward(Direction::Up)), ("over", Relation::Toward(Direction::Up)),
    ("next to", Relation::Beside), ("beside", Relation::Beside), ("near", Relation::Beside), ("for", Relation::Beside),
];
/// People call things by looser names than the detector does.
#[rustfmt::skip]
const NOUNS: &[(&str, &[Role])] = &[
    ("radio button", &[Role::Radio]), ("text field", &[Role::Field]), ("text box", &[Role::Field]), ("check box", &[Role::Checkbox]),
    ("text area", &[Role::Field]), ("textarea", &[Role::Field]), ("text input", &[Role::Field]), ("search result", &[Role::Row, Role::Link]), ("tick mark", &[Role::Checkbox]), ("check mark", &[Role::Checkbox]),
    ("button", &[Role::Button, Role::Icon]), ("icon", &[Role::Icon]), ("field", &[Role::Field]), ("textbox", &[Role::Field]),
    ("input", &[Role::Field]), ("box", &[Role::Field, Role::Checkbox]), ("switch", &[Role::Switch]), ("toggle", &[Role::Switch, Role::Checkbox]),
    ("checkbox", &[Role::Checkbox]), ("radio", &[Role::Radio]), ("option", &[Role::Radio, Role::Row]), ("tab", &[Role::Tab]), ("row", &[Role::Row]),
    ("item", &[Role::Row]), ("link", &[Role::Link]), ("slider", &[Role::Slider]), ("image", &[Role::Image]), ("card", &[Role::Image]),
    ("picture", &[Role::Image]), ("photo", &[Role::Image]), ("thumbnail", &[Role::Image]), ("symbol", &[Role::Icon]), ("logo", &[Role::Icon, Role::Image]),
    ("bar", &[Role::Field]), ("text", &[Role::Text, Role::Link, Role::Row, Role::Button, Role::Tab]), ("result", &[Role::Row]), ("suggestion", &[Role::Row]),
];
/// Where only its place tells it from the rest, an "option" is anything at all.
pub(crate) const ANYTHING: &[Role] = &[
    Role::Button,
    Role::Icon,
    Role::Field,
    Role::Switch,
    Role::Checkbox,
    Role::Radio,
    Role::Tab,
    Role::Row,
    Role::Link,
    Role::Image,
    Role::Text,
];
/// These say nothing of which element is meant.
const ASIDES: &[&str] = &[
    "on the web page",
    "of the web page",
    "on the webpage",
    "of the webpage",
    "which says",
    "which reads",
    "that reads",
    "of the screen",
    "on the screen",
    "in the screen",
    "of the page",
    "on the page",
    "in the page",
    "of screen",
    "on screen",
    "of page",
    "which is",
    "that is",
    "located",
    "displayed",
    "present",
    "just",
    "immediately",
    "directly",
    "side",
    "labeled",
    "labelled",
    "that says",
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
    let said = tokens(text);
    // In "the plus icon to add a note" the end says what for.
    let is_noun = |word: &String| {
        NOUNS.iter().any(|(noun, _)| noun.eq_ignore_ascii_case(word)) || ["screen", "corner"].contains(&word.as_str())
    };
    let purpose = said
        .windows(3)
        .position(|run| is_noun(&run[0]) && run[1] == "to" && !["the", "left", "right"].contains(&run[2].as_str()));
    let bare = without_asides(&said[..purpose.map_or(said.len(), |at| at + 1)]);
    let mut readings = related(&said);
    readings.extend(Some(&bare).filter(|bare| **bare != said).into_iter().flat_map(|bare| related(bare)));
    if let Some((rest, region)) = Region::split_from(&bare) {
        readings.extend(related(&rest).into_iter().map(|reading| Phrase { region: Some(region), ..reading }));
    }
    // "The top left corner" means whatever can be touched there.
    let corner = Region::of(&bare).filter(|_| bare.iter().any(|word| word == "corner"));
    readings.extend(corner.map(|region| Phrase {
        roles: &ANYTHING[..ANYTHING.len() - 1],
        region: Some(region),
        ..Phrase::default()
    }));
    readings.retain(|reading| *reading != Phrase { name: text.trim().to_owned(), ..Phrase::default() });
    for reading in readings.iter_mut().filter(|each| {
        each.name.is_empty()
            && each.order.is_none()
            && each.roles.contains(&Role::Row)
            && !each.roles.contains(&Role::Text)
    }) {
        if (reading.anchor.is_some() || reading.region.is_some()) && !said.iter().any(|word| word == "row") {
            reading.roles = ANYTHING;
        }
    }
    readings
}

/// Whether a phrase points at something on the present screen by its order, colour or place, as "the second picture" does.
pub fn describes_a_place(text: &str) -> bool {
    let is_placed = |reading: &Phrase| reading.order.is_some() || reading.colour.is_some();
    // "The sound option in Settings" says where to go, and "the icon in the third row" where to look.
    let is_pointed_at = |reading: &Phrase| match &reading.anchor {
        Some((Relation::Within, holder)) => describes_a_place(holder),
        anchor => anchor.is_some() && !reading.roles.is_empty(),
    };
    readings(text).iter().any(|reading| {
        reading.region.is_some() || is_pointed_at(reading) || (reading.name.is_empty() && is_placed(reading))
    }) || (1..tokens(text).len())
        .any(|at| RELATIONS.iter().any(|(words, _)| words.contains(' ') && opens_with(&tokens(text)[at..], words)))
}

/// Whether a phrase says what its element looks like, as "the share icon" does. Only who sees it would say so.
pub fn describes_a_look(text: &str) -> bool {
    let is_a_look =
        |roles: &[Role]| !roles.is_empty() && roles.iter().all(|role| matches!(role, Role::Icon | Role::Image));
    readings(text).iter().any(|reading| reading.anchor.is_none() && is_a_look(reading.roles))
        || tokens(text)
            .windows(2)
            .any(|pair| ["which", "that"].contains(&pair[0].as_str()) && ["says", "reads"].contains(&pair[1].as_str()))
}

fn without_asides(tokens: &[String]) -> Vec<String> {
    let (mut kept, mut at) = (Vec::new(), 0);
    while let Some(token) = tokens.get(at) {
        match ASIDES.iter().find(|aside| at > 0 && opens_with(&tokens[at..], aside)) {
            Some(aside) => at += aside.split(' ').count(),
            None => {
                let is_a_corner = token.to_lowercase().ends_with("-left") || token.to_lowercase().ends_with("-right");
                kept.extend(token.split(|c| c == '-' && is_a_corner).map(String::from));
                at += 1;
            }
        }
    }
    kept
}

fn related(tokens: &[String]) -> Vec<Phrase> {
    let mut readings = subjects(tokens);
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
    readings
}

fn subjects(tokens: &[String]) -> Vec<Phrase> {
    let tokens = &tokens
        [usize::from(tokens.len() > 1 && ["the", "a", "an"].iter().any(|article| opens_with(tokens, article)))..];
    let ordered = tokens.split_first().and_then(|(first, rest)| Some((Some(order(&first.to_lowercase())?), rest)));
    let mut subjects = Vec::new();
    for (order, tokens) in [(None, tokens)].into_iter().chain(ordered).filter(|(_, tokens)| !tokens.is_empty()) {
        let subject = |name: &[String], roles| Phrase {
            name: name.join(" ").replace('"', ""),
            roles,
            order,
            ..Phrase::default()
        };
        subjects.push(subject(tokens, &[]));
        let noun = NOUNS.iter().find_map(|&(noun, roles)| {
            let start = tokens.len().checked_sub(noun.split(' ').count())?;
            opens_with(&tokens[start..], noun).then(|| subject(&tokens[..start], roles))
        });
        // "Button Save" is "Save button".
        let first = NOUNS.iter().find(|(noun, _)| tokens.len() > 1 && !noun.contains(' ') && opens_with(tokens, noun));
        let coloured = noun.as_ref().zip(colour_named(&tokens[0])).map(|(phrase, colour)| {
            let name =
                phrase.name.split(' ').skip(1).filter(|word| !word.starts_with("colo")).collect::<Vec<_>>().join(" ");
            Phrase { name, colour: Some(colour), ..phrase.clone() }
        });
        // "The input box" says its kind twice.
        let is_said_twice = |noun: &&Phrase| {
            NOUNS.iter().any(|(other, roles)| {
                noun.name.eq_ignore_ascii_case(other) && roles.iter().any(|role| noun.roles.contains(role))
            })
        };
        let twice = noun.as_ref().filter(is_said_twice).map(|noun| Phrase { name: String::new(), ..noun.clone() });
        subjects.extend(
            noun.into_iter().chain(twice).chain(coloured).chain(first.map(|&(_, roles)| subject(&tokens[1..], roles))),
        );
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
        let whole = Phrase {
            name: "Edit".into(),
            roles: &[Role::Icon],
            order: Some(Order::Nth(1)),
            anchor,
            ..Phrase::default()
        };
        assert!(readings("The 2nd Edit icon to the left of Total due").contains(&whole));
    }

    proptest! {
        #[test]
        fn quoted_words_are_never_grammar(name in "((the|first|below|next to|button|x) ){0,3}(button|last|y)") {
            prop_assert_eq!(readings(&format!("\"{name}\"")), [Phrase { name, ..Phrase::default() }]);
        }
    }
}
