//! The commands of one screen.

use serde::Serialize;
use tapsight_matching::words;
use tapsight_screen::{Affordance, Element, Role, Screen, State};

use crate::Hint;

/// A longer label is said by its first words.
const MOST_WORDS: usize = 6;

/// What a command does to its element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verb {
    /// Touches it.
    Tap,
    /// Puts the caret in it.
    Focus,
    /// Moves through it.
    Scroll,
    /// Touches and holds it.
    LongPress,
    /// Checks it, unless it is checked.
    TurnOn,
    /// Unchecks it, unless it is unchecked.
    TurnOff,
}

impl Verb {
    /// As it is said.
    pub fn word(self) -> &'static str {
        ["tap", "focus", "scroll", "long press", "turn on", "turn off"][self as usize]
    }
}

/// Something that can be said.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Command {
    /// The verb and the label, or the verb and the number where there is no label.
    pub phrase: String,
    /// What it does.
    pub action: Verb,
    /// The element's id.
    pub element: String,
    /// The element's number on this screen, from 1.
    pub number: usize,
    /// From 0 to 1: higher for a sure affordance, a sure reading, and a label of 2 to 20 characters.
    pub confidence: f64,
}

/// A screen and its commands. Each screen gets a new one.
#[derive(Clone, Debug, Default)]
pub struct Registry {
    screen: Screen,
    /// The place among the screen's elements of each numbered one.
    numbered: Vec<usize>,
    commands: Vec<Command>,
}

fn verbs(element: &Element) -> impl Iterator<Item = (Verb, f32)> {
    let usable = element.uses.iter().filter(|_| !element.is(State::Disabled));
    usable.flat_map(|each| {
        let verbs: &[Verb] = match (each.affordance, element.role) {
            (Affordance::Tap, Role::Switch | Role::Checkbox) => &[Verb::TurnOn, Verb::TurnOff],
            (Affordance::Tap, _) if !element.affords(Affordance::Type) => &[Verb::Tap],
            (Affordance::Type, _) => &[Verb::Focus],
            (Affordance::LongPress, _) => &[Verb::LongPress],
            (Affordance::Scroll, _) | (Affordance::Swipe, Role::Region) => &[Verb::Scroll],
            _ => &[],
        };
        verbs.iter().map(|&verb| (verb, each.confidence))
    })
}

fn is_acronym(word: &str) -> bool {
    (2..=3).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_uppercase())
}

fn label(element: &Element) -> &str {
    element.caption.as_ref().filter(|_| element.role == Role::Field).unwrap_or(&element.label)
}

/// What an element is called aloud; empty if nothing.
pub(crate) fn name(element: &Element) -> String {
    words(label(element))
        .into_iter()
        .filter(|word| !word.contains('\u{fffd}'))
        .take(MOST_WORDS)
        .collect::<Vec<_>>()
        .join(" ")
}

impl Registry {
    /// The commands of this screen.
    pub fn of(screen: Screen) -> Self {
        let numbered: Vec<_> =
            (0..screen.elements.len()).filter(|&at| verbs(&screen.elements[at]).next().is_some()).collect();
        let mut commands = Vec::new();
        for (number, element) in (1..).zip(numbered.iter().map(|&at| &screen.elements[at])) {
            let name = name(element);
            let reading = element.lines.first().map_or(if name.is_empty() { 0.5 } else { 0.8 }, |line| line.confidence);
            let brevity = if (2..=20).contains(&name.chars().count()) { 1.0 } else { 0.4 };
            let name = if name.is_empty() { format!("number {number}") } else { name };
            commands.extend(verbs(element).map(|(action, sureness)| Command {
                phrase: format!("{} {name}", action.word()),
                action,
                element: element.id.clone(),
                number,
                confidence: f64::from(50.0 * sureness + 30.0 * reading + 20.0 * brevity).round() / 100.0,
            }));
        }
        commands.dedup_by(|a, b| a.number == b.number && a.action == b.action);
        Self { screen, numbered, commands }
    }

    /// The screen that it was made from.
    pub fn screen(&self) -> &Screen {
        &self.screen
    }

    /// Every command, in reading order.
    pub fn commands(&self) -> &[Command] {
        &self.commands
    }

    /// The commands with this phrase, letter case and punctuation aside.
    pub fn with_phrase(&self, phrase: &str) -> impl Iterator<Item = &Command> {
        let phrase = words(phrase).join(" ");
        self.commands.iter().filter(move |command| command.phrase == phrase)
    }

    /// The commands of the element with this id.
    pub fn with_id(&self, id: &str) -> impl Iterator<Item = &Command> {
        self.commands.iter().filter(move |command| command.element == id)
    }

    /// The elements that can be acted on, in the order of their numbers.
    pub fn numbered(&self) -> impl Iterator<Item = &Element> {
        self.numbered.iter().map(|&at| &self.screen.elements[at])
    }

    /// What the speech model should expect.
    pub fn hint(&self) -> Hint {
        let texts = self.screen.elements.iter().filter(|element| element.role == Role::Text);
        let mut labels: Vec<String> = Vec::new();
        let second_lines =
            self.numbered().flat_map(|element| element.lines.iter().skip(1).map(|line| line.text.as_str()));
        // An acronym is said by its letters. Any longer word in capitals is only styled so.
        let written = |text: &str| {
            let word = |word: &str| {
                if is_acronym(word) && (text.len() == 3 || text.contains(char::is_lowercase)) {
                    word.to_owned()
                } else {
                    word.to_lowercase()
                }
            };
            text.replace('&', " and ")
                .replace('/', " slash ")
                .split(|c: char| !c.is_alphanumeric() && c != '\'')
                .filter(|word| !word.is_empty())
                .take(MOST_WORDS)
                .map(word)
                .collect::<Vec<_>>()
                .join(" ")
        };
        for name in self
            .numbered()
            .chain(texts)
            .map(label)
            .chain(second_lines)
            .chain(
                self.numbered().filter_map(|element| element.label.split(' ').next().filter(|first| is_acronym(first))),
            )
            .map(written)
            .filter(|name| name.contains(char::is_alphabetic))
        {
            if !labels.contains(&name) {
                labels.push(name);
            }
        }
        Hint { labels }
    }
}
