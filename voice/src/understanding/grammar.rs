//! The verbs, and the commands that every screen has.

use tapsight_dictionary::sound_likeness;
use tapsight_matching::Matcher;
use tapsight_screen::{Direction, Element, Key, Rect, Role};

use super::{Certainty, Context, Order, ScenarioOrder, Understanding};
use crate::spoken::{goal_in, number, spelled};
use crate::{Registry, Verb, normalised};

/// What can be said on any screen, for a list.
pub const ALWAYS: &str = "back; home; recents; notifications; volume up; volume down; enter; scroll down; swipe left; drag 3 to 5; \
    set SLIDER to 50; open APP; go to PLACE; type TEXT; dictate; spell a b c; delete a word; repeat; undo; show numbers; \
    tap number 3; show grid; tap grid 5; what can I say; A and then B; send; cancel; confirm; turtle mode; rabbit mode; stop; \
    stop listening; do GOAL; describe NAME; record a scenario; assert NAME; assert the screen; remove step 3; replace step 3; \
    play step 3; play from step 3; play the scenario; finish the scenario; continue the scenario; save the scenario; \
    forget WORDS; speak outcomes; stop speaking";

/// The first words of answers and endings, which that list leaves out.
const UNLISTED: &str = "hide start yes no learn dont number grid verify";

const VERBS: [(&str, Verb); 5] = [
    ("long press on,long press,press and hold,tap and hold,touch and hold,hold", Verb::LongPress),
    ("turn on,switch on,enable,check,tick", Verb::TurnOn),
    ("turn off,switch off,disable,uncheck,untick", Verb::TurnOff),
    ("focus on,focus", Verb::Focus),
    ("tap on,tap,click on,click,press on,press,touch,hit,push,select,choose,pick,toggle", Verb::Tap),
];
/// What a speech model makes of a clipped "tap".
const LIKE_TAP: &str = "tab top hack half her pat pad have tape cap tapp taps tapped tapping type tip tat tack tag tad hap pap chap trap stop app at that ta";
/// With no verb, the words may be any talk, so they must be nearer.
const BARE_MARGIN: f64 = 0.18;

pub(super) struct Reader<'a> {
    pub registry: &'a Registry,
    pub context: &'a Context,
    pub matcher: &'a mut Matcher,
}

fn after<'a>(said: &'a str, openings: &str) -> Option<&'a str> {
    openings.split(',').find_map(|opening| said.strip_prefix(opening)?.strip_prefix(' '))
}

/// Whether a word is a verb for tapping.
pub(crate) fn taps(word: &str) -> bool {
    VERBS.iter().any(|(openings, verb)| *verb == Verb::Tap && openings.split(',').any(|opening| opening == word))
}

/// Whether a word opens some command that is no tap.
pub(crate) fn opens_another_command(word: &str) -> bool {
    let always = ALWAYS.split("; ").filter(|phrase| phrase.starts_with(char::is_lowercase));
    let phrases = always.chain(VERBS.iter().flat_map(|(openings, _)| openings.split(','))).chain(UNLISTED.split(' '));
    !taps(word) && phrases.filter_map(|phrase| phrase.split(' ').next()).any(|first| first == word)
}

fn exact(order: Order) -> Option<Understanding> {
    Some(Understanding::of(Certainty::Exact, vec![order]))
}

/// One of the nine parts of an area, counted from 1 row by row.
fn cell(area: Rect, number: usize) -> Option<Rect> {
    let (row, column) = (1..=9).contains(&number).then(|| ((number as i32 - 1) / 3, (number as i32 - 1) % 3))?;
    let (x, y) = (|at| area.left + area.width() * at / 3, |at| area.top + area.height() * at / 3);
    Some(Rect::new(x(column), y(row), x(column + 1), y(row + 1)))
}

fn polite(heard: &str) -> String {
    let said = normalised(heard);
    let said = after(&said, "please,now").unwrap_or(&said);
    said.strip_suffix(" please").unwrap_or(said).to_owned()
}

impl Reader<'_> {
    fn fixed(&self) -> impl Iterator<Item = (&'static str, Order)> {
        let key = |name: &str| name.parse().map_or(Order::Help, Order::Press);
        let phrases = [
            ("back,go back", Order::Press(Key::BACK)),
            ("home,go home,home screen", Order::Press(Key::HOME)),
            ("recents,recent apps,show recents,show recent apps", key("recents")),
            ("notifications,show notifications,open notifications", key("notifications")),
            ("volume up,louder,turn the volume up", key("volume up")),
            ("volume down,quieter,turn the volume down", key("volume down")),
            ("enter,press enter,new line", Order::Press(Key::ENTER)),
            ("backspace", Order::Press(Key::BACKSPACE)),
            ("scroll down,page down,scroll", Order::Scroll(Direction::Down, None)),
            ("scroll up,page up", Order::Scroll(Direction::Up, None)),
            ("scroll left", Order::Scroll(Direction::Left, None)),
            ("scroll right", Order::Scroll(Direction::Right, None)),
            ("swipe up", Order::Swipe(Direction::Up)),
            ("swipe down", Order::Swipe(Direction::Down)),
            ("swipe left", Order::Swipe(Direction::Left)),
            ("swipe right", Order::Swipe(Direction::Right)),
            ("dictate,start dictation,start dictating", Order::Dictate),
            ("delete a word,delete word,delete last word,delete the last word", Order::DeleteWord),
            ("repeat,repeat that,do that again", Order::Repeat),
            ("undo,undo that", Order::Undo),
            ("show numbers,show the numbers", Order::ShowNumbers),
            ("show grid,show the grid", Order::ShowGrid(self.registry.screen().bounds())),
            ("hide numbers,hide grid,hide the numbers,hide the grid", Order::Hide),
            ("what can i say,show commands", Order::Help),
            ("speak outcomes,speak the outcomes", Order::Speak(true)),
            ("stop speaking", Order::Speak(false)),
        ];
        phrases.into_iter().flat_map(|(phrases, order)| phrases.split(',').map(move |phrase| (phrase, order.clone())))
    }

    /// Whether it matches word for word, if only ambiguously.
    pub(super) fn is_exact(&mut self, heard: &str) -> bool {
        self.exactly(&polite(heard), heard).is_some()
    }

    pub(super) fn read(&mut self, heard: &str) -> Understanding {
        let said = polite(heard);
        self.exactly(&said, heard).or_else(|| self.nearly(&said)).unwrap_or_default()
    }

    /// Each way to part it into a verb and a name.
    fn verbs(said: &str) -> impl Iterator<Item = (Verb, &str)> {
        let trailing = [(" on", Verb::TurnOn), (" off", Verb::TurnOff)]
            .into_iter()
            .filter_map(|(end, verb)| Some((verb, after(said, "turn,switch")?.strip_suffix(end)?)));
        let leading = VERBS.iter().flat_map(move |(openings, verb)| {
            openings.split(',').filter_map(move |opening| Some((*verb, after(said, opening)?)))
        });
        leading.chain(trailing)
    }

    fn exactly(&mut self, said: &str, heard: &str) -> Option<Understanding> {
        if let Some((_, order)) = self.fixed().find(|(phrase, _)| *phrase == said) {
            return exact(order);
        }
        if let Some(order) = self.on_the_grid(said).or_else(|| ScenarioOrder::read(said).map(Order::Scenario)) {
            return exact(order);
        }
        let shown = after(said, "open,go to,show").map(|name| (Verb::Tap, name, true));
        let readings =
            Self::verbs(said).map(|(verb, name)| (verb, name, true)).chain([(Verb::Tap, said, false)]).chain(shown);
        for (verb, name, has_verb) in readings {
            let numbered = self.numbered(name, has_verb);
            let is_a_number = numbered.is_some() && (self.context.numbers.is_some() || name.starts_with("number "));
            let mut named = || Some(self.named(verb, name)).filter(|named| !named.is_empty() && !is_a_number);
            if let Some(elements) = named().or(numbered.clone().map(|element| vec![element])) {
                return Some(Understanding::of(
                    Certainty::Exact,
                    elements.into_iter().map(|element| used(verb, element)).collect(),
                ));
            }
        }
        let screen = self.registry.screen();
        let takes_text = screen.keyboard.is_some()
            || screen.elements.is_empty()
            || screen.elements.iter().any(|element| element.role == Role::Field);
        if (after(said, "type,write").is_some() || heard.trim().to_lowercase().starts_with("type ")) && takes_text {
            // As it was written, less the full stop that a speech model ends everything with.
            let mut words = heard
                .trim()
                .splitn(2 + usize::from(after(&normalised(heard), "please,now").is_some()), char::is_whitespace);
            let text = words.by_ref().last()?.trim();
            let spoken = text.strip_suffix('.').filter(|rest| !rest.contains(". ") && !self.context.is_typed);
            return exact(Order::Type(spoken.unwrap_or(text).to_owned()));
        }
        if let Some(letters) = after(said, "spell").filter(|_| takes_text) {
            return exact(Order::Type(spelled(&letters.split(' ').collect::<Vec<_>>())));
        }
        if let Some(goal) = goal_in(heard) {
            return exact(Order::Pursue(goal.to_owned()));
        }
        let forgetting =
            after(said, "forget").filter(|words| !["it", "that"].contains(words) && !words.starts_with("about "));
        self.pointed_at(said)
            .or_else(|| self.aimed(said).or(forgetting.map(|words| Order::Forget(words.into()))).and_then(exact))
    }

    /// Asserting and describing, which take plain text and greyed controls too.
    fn pointed_at(&mut self, said: &str) -> Option<Understanding> {
        let asserted = after(said, "assert,verify").map(|name| (Order::Assert as fn(_) -> _, name));
        let (order, name) = asserted.or_else(|| Some((Order::Describe, after(said, "describe")?)))?;
        let mut elements = self.shown(name);
        if elements.is_empty() {
            elements = match self.numbered(name, true) {
                Some(element) => vec![element],
                None => self.alike(Verb::Tap, name, self.context.threshold, true).1,
            };
        }
        Some(Understanding::of(Certainty::Exact, elements.into_iter().map(|each| order(Box::new(each))).collect()))
    }

    fn numbered(&self, name: &str, has_verb: bool) -> Option<Element> {
        let digits = after(name, "number").or(Some(name).filter(|_| has_verb || self.context.numbers.is_some()))?;
        let at = number(digits)?.checked_sub(1)?;
        self.context.numbers.as_ref().map_or_else(|| self.registry.numbered().nth(at), |fixed| fixed.get(at)).cloned()
    }

    /// While the grid shows, a number narrows it and "tap" ends it. "Tap grid 5 3" needs no showing.
    fn on_the_grid(&self, said: &str) -> Option<Order> {
        let (taps, rest) = after(said, "tap,click,press")
            .map_or((said == "tap", if said == "tap" { "" } else { said }), |rest| (true, rest));
        let (area, cells) = match after(rest, "grid") {
            Some(cells) => (self.registry.screen().bounds(), cells),
            None => (self.context.grid?, rest),
        };
        let digits = cells
            .split_whitespace()
            .map(number)
            .collect::<Option<Vec<_>>>()?
            .iter()
            .map(usize::to_string)
            .collect::<String>();
        let area = digits.bytes().try_fold(area, |area, digit| cell(area, usize::from(digit - b'0')))?;
        (!said.is_empty()).then_some(if taps { Order::TapAt(area.centre()) } else { Order::ShowGrid(area) })
    }

    fn the_one(&mut self, name: &str) -> Option<Element> {
        let name = after(name, "the").unwrap_or(name);
        let named = Some(self.named(Verb::Tap, name)).filter(|named| !named.is_empty());
        let found = named
            .or_else(|| self.numbered(name, true).map(|element| vec![element]))
            .unwrap_or_else(|| self.alike(Verb::Tap, name, self.context.threshold, true).1);
        <[Element; 1]>::try_from(found).ok().map(|[only]| only)
    }

    /// Dragging, setting a slider, and scrolling one area.
    fn aimed(&mut self, said: &str) -> Option<Order> {
        if let Some(rest) = after(said, "scroll") {
            let (name, toward) = rest.rsplit_once(' ').and_then(|(name, way)| Some((name, way.parse().ok()?)))?;
            return Some(Order::Scroll(toward, Some(self.the_one(name)?.bounds)));
        }
        let (verb, (what, to)) = said
            .split_once(' ')
            .and_then(|(verb, rest)| Some((verb, rest.rsplit_once(" to ").or_else(|| rest.rsplit_once(" 2 "))?)))?;
        if ["drag", "move"].contains(&verb) {
            return Some(Order::Drag(self.the_one(what)?.point, self.the_one(to)?.point));
        }
        let sliders: Vec<_> =
            self.registry.numbered().filter(|element| element.role == Role::Slider).cloned().collect();
        let words = [("minimum", 0), ("half", 50), ("maximum", 100)]
            .iter()
            .find(|(word, _)| word.starts_with(to) && to.len() > 2)
            .map(|(_, share)| *share);
        let percent = words
            .or(to.trim_end_matches(" percent").parse().ok())
            .filter(|percent| (0..=100).contains(percent) && ["set", "slide"].contains(&verb))?;
        let what = after(what, "the").unwrap_or(what);
        let is_named = |slider: &&Element| {
            sound_likeness(&crate::registry::name(slider), what.trim_end_matches(" slider")) >= self.context.threshold
        };
        let slider = match (sliders.iter().find(is_named), &sliders[..]) {
            (Some(slider), _) => slider.clone(),
            (None, [only]) if what == "slider" => only.clone(),
            _ => self.numbered(what, true).filter(|element| element.role == Role::Slider)?.clone(),
        };
        Some(Order::TapAt(slider.point_at(percent as f32 / 100.0)))
    }

    fn nearly(&mut self, said: &str) -> Option<Understanding> {
        let threshold = self.context.threshold;
        let mut readings: Vec<_> = Self::verbs(said).map(|(verb, name)| (verb, name, threshold, true)).collect();
        if readings.is_empty() {
            let misheard = said.split_once(' ').filter(|(first, _)| LIKE_TAP.split(' ').any(|word| word == *first));
            let run_on = ["tap", "tab", "top", "cap"]
                .iter()
                .find_map(|verb| said.strip_prefix(verb))
                .filter(|rest| rest.starts_with(char::is_alphabetic));
            readings.extend(
                misheard
                    .map(|(_, name)| name)
                    .into_iter()
                    .chain(run_on)
                    .map(|name| (Verb::Tap, name, threshold + 0.05, false)),
            );
            readings.extend(after(said, "open,go to,show").map(|name| (Verb::Tap, name, threshold + 0.1, false)));
            readings.push((Verb::Tap, said, threshold + BARE_MARGIN, false));
        }
        let mut best = (0.0, Vec::new());
        for (verb, name, least, has_verb) in readings {
            let (score, elements) = self.alike(verb, name, least, has_verb);
            if score > best.0 {
                best = (score, elements.into_iter().map(|element| used(verb, element)).collect());
            }
        }
        for (phrase, order) in
            self.fixed().filter(|(phrase, _)| phrase.len() > 6 && !tapsight_matching::are_opposed(phrase, said))
        {
            let score = super::naming::likeness(said, phrase);
            if score > best.0 && score >= threshold + 0.1 {
                best = (score, vec![order]);
            }
        }
        let is_brief = |name: &&str| name.split(' ').count() <= 4;
        match (
            after(said, "open,launch,start").filter(is_brief),
            after(said, "go to,navigate to,take me to").filter(is_brief),
        ) {
            _ if !best.1.is_empty() => Some(Understanding::of(Certainty::Fuzzy, best.1)),
            (Some(app), _) => exact(Order::Open(after(app, "the").unwrap_or(app).trim_end_matches(" app").to_owned())),
            (_, Some(place)) => exact(Order::Pursue(format!("go to {place}"))),
            _ => None,
        }
    }
}

fn used(verb: Verb, element: Element) -> Order {
    match (verb, element.role) {
        (_, Role::Region) => Order::Scroll(Direction::Down, Some(element.bounds)),
        (Verb::Tap, Role::Field) => Order::Use(Verb::Focus, Box::new(element)),
        _ => Order::Use(verb, Box::new(element)),
    }
}
