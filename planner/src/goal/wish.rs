//! An intent that has to be found in the app: its kind, and the words that the way there must account for.

use super::clauses::{Token, bare};
use super::entries::end_of_name;
use crate::terms::{Fit, MAX_WORDS, Word, WordSet, is_grammar, is_in, units};
use crate::values::Entry;

/// Each of these turns a toggle's sense around, in a goal as in a label.
const NEGATIVES: &str = "not dont doesnt no never without stop off disable disabled hide mute silence prevent block avoid exclude \
    deactivate untick uncheck unselect deselect unmark undone incomplete rid remove close deny";
/// In "the about page" the last word only says that a place is meant.
pub(super) const PLACES: &str =
    "page screen tab section form dialog window panel chooser picker selector choices options";

/// As a label, these speak of what was typed and not of the item.
const OF_A_FORM: &str = "clear discard";
/// These only end like "cheapest".
const NO_SUPERLATIVES: &str = "request interest forest contest harvest protest digest manifest suggest invest arrest honest conquest midwest pinterest";

/// What the verb says is wanted. The control that is found decides how it is done.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Open,
    Toggle,
    Choose,
    Add,
    Delete,
    Rename,
    Search,
    /// Any other verb, which is the app's own.
    Do,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Wish {
    pub kind: Kind,
    /// The verb as it was said, in lower case.
    pub verb: String,
    /// What follows the verb, as it was said.
    pub phrase: String,
    pub words: Vec<Word>,
    /// Which of the words are the verb, what it acts on, and the value that that gets.
    pub verbs: WordSet,
    pub objects: WordSet,
    pub values: WordSet,
    /// The words that are quoted, capitalised or numbers. No other word can stand for one.
    pub names: WordSet,
    /// The words that must be an item's label for it to be deleted or renamed, with any that may only say its kind.
    pub item: WordSet,
    pub item_kinds: WordSet,
    /// The item as it was said, without its kind, if it has a name.
    pub item_name: Option<String>,
    /// The item is known by what it is about, so its label may say more.
    pub is_topic: bool,
    /// The item is only whose setting is meant, as in "the weight of the parcel Books".
    pub is_of_the_item: bool,
    /// Where something new belongs, as in "add milk to the weekly shop".
    pub place: WordSet,
    /// What may be typed.
    pub entries: Vec<Entry>,
    /// The value that is to be replaced, as in "from 5 to 10".
    pub old_value: Option<String>,
    pub(super) negatives: Vec<String>,
    /// It says "and save", so a form that was open from the start is sent too.
    pub must_finish: bool,
}

/// The "the parcel Books" of "the weight of the parcel Books".
fn owner_in(object: &[Token]) -> Option<&[Token]> {
    let at = (1..object.len()).find(|&at| object[at].is("of for"))?;
    let is_a_name = |token: &Token| (token.is_name() || Word::new(&token.text).is_rare()) && !token.is_number();
    matches!(&object[at + 1..], [the, kind, rest @ ..] if the.is("the my") && !kind.is_name() && rest.iter().take(2).any(is_a_name))
        .then(|| &object[at + 1..])
}

/// The "Books" of "the weight of Books".
fn bare_owner_in(object: &[Token]) -> Option<&[Token]> {
    let at = (1..object.len()).find(|&at| object[at].is("of") && !object[at - 1].is_name())?;
    object.get(at + 1).is_some_and(|name| name.is_name() && !name.is_number()).then(|| &object[at + 1..])
}

impl Wish {
    pub(super) fn new(kind: Kind, verb: &[Token], object: &[Token], value: &[Token]) -> Self {
        let mut wish = Self {
            kind,
            verb: bare(verb).to_lowercase(),
            phrase: bare(object),
            words: Vec::new(),
            verbs: WordSet::default(),
            objects: WordSet::default(),
            values: WordSet::default(),
            names: WordSet::default(),
            item: WordSet::default(),
            item_kinds: WordSet::default(),
            item_name: None,
            is_topic: false,
            is_of_the_item: false,
            place: WordSet::default(),
            entries: Vec::new(),
            old_value: None,
            negatives: tapsight_matching::words(&bare(&[verb, object, value].concat()))
                .into_iter()
                // To tick something off is to tick it.
                .filter(|word| {
                    is_in(NEGATIVES, word)
                        && !(word == "off" && verb.first().is_some_and(|verb| verb.is("tick check cross")))
                })
                .collect(),
            must_finish: false,
        };
        let is_only_a_place = |at: &usize| {
            kind == Kind::Open
                && (object[*at].is(PLACES)
                    || (object[*at].is("list") && object.get(at + 1).is_some_and(|next| next.is("of"))))
                && !object[*at].is_name()
                && object.get(at + 1).is_none_or(|next| next.is("of for in on to with about that where"))
        };
        let about = matches!(object, [the, _, about, _, ..] if the.is("the my that") && about.is("about regarding"))
            .then_some(2);
        let name: Vec<_> = (0..object.len())
            .filter(|at| !is_only_a_place(at) && Some(*at) != about)
            .map(|at| object[at].clone())
            .collect();
        let object = if name.iter().all(|token| token.is("the my a")) { object } else { &name };
        [wish.verbs, wish.objects, wish.values] = [verb, object, value].map(|tokens| wish.add_words(tokens));
        let named = [object, value].concat();
        let names = named.iter().filter(|token| token.is_name()).map(|token| wish.fit(&token.text).spelled);
        wish.names = (names.fold(WordSet::default(), |all, set| all | set)
            // "One" is as often a pronoun as a number.
| wish.words.iter().enumerate().filter(|(_, word)| word.is_number() && word.text != "1").map(|(at, _)| at).collect())
            - wish.verbs;
        if matches!(kind, Kind::Open | Kind::Delete | Kind::Rename) {
            wish.names |= wish.superlatives();
        }
        match about.filter(|_| name.len() > 2 && name[0].is("the my that")) {
            Some(at) => wish.read_topic(&name[at - 1], &name[at..]),
            None => {
                let owner = owner_in(object).or_else(|| bare_owner_in(object).filter(|_| kind == Kind::Choose));
                let owner = owner.filter(|_| matches!(kind, Kind::Choose | Kind::Toggle));
                wish.is_of_the_item = owner.is_some() && (kind == Kind::Toggle || !value.is_empty());
                wish.read_item(owner.filter(|_| wish.is_of_the_item).unwrap_or(object));
            }
        }
        wish
    }

    /// A wish to get to whatever has this name.
    pub(crate) fn to_open(name: &str) -> Self {
        let token = Token::word;
        Self::new(
            Kind::Open,
            &[token("open")],
            &name.replace('"', "").split_whitespace().map(token).collect::<Vec<_>>(),
            &[],
        )
    }

    fn add_words(&mut self, tokens: &[Token]) -> WordSet {
        let (start, text) = (self.words.len(), bare(tokens) + " ");
        let has_only_grammar =
            !tokens.iter().any(Token::is_name) && tapsight_matching::words(&text).iter().all(|word| is_grammar(word));
        self.words.extend(
            units(&text).iter().filter(|_| !has_only_grammar).take(MAX_WORDS - start).map(|unit| Word::new(unit)),
        );
        (start..self.words.len()).collect()
    }

    /// "The message about the winter sale".
    fn read_topic(&mut self, kind: &Token, rest: &[Token]) {
        let topic = self.fit(&bare(&rest[..end_of_name(rest, 0)])).spelled;
        (self.item_kinds, self.is_topic) = (self.fit(&kind.text).spelled - topic, true);
        (self.item, self.names) = (topic | self.item_kinds, self.names | topic);
    }

    /// In "the task Water plants" and "the Dentist event" one word at an end may say what kind of thing it is.
    fn read_item(&mut self, object: &[Token]) {
        // In `reply "Thanks" to the note Ideas` the quoted text is no item.
        let object = match object {
            [text, link, rest @ ..]
                if self.kind == Kind::Do
                    && text.is_quoted
                    && link.is("to on")
                    && rest.len() > 2
                    && rest[0].is("the my")
                    && rest[2].is_name() =>
            {
                rest
            }
            [link, the, ..] if self.kind == Kind::Do && link.is("to from on") && the.is("the my") => &object[1..],
            _ => object,
        };
        // "The photo I took" ends at its relative clause.
        let object = object.split(|token| token.is("i which")).next().unwrap_or(object);
        // In "mark the book Emma as lent" the state is no part of its name.
        let state = object.windows(2).position(|pair| self.kind == Kind::Do && pair[0].is_name() && pair[1].is("as"));
        let object = &object[..state.map_or(object.len(), |at| at + 1)];
        let start = object.iter().position(|token| !token.is("the my this that a an")).unwrap_or(object.len());
        let name = match object.iter().position(|token| token.is_quoted) {
            Some(at) => &object[at..=at],
            // "This note" is whichever shows.
            None if object.iter().take(2).any(|token| token.is("this current it")) => &[],
            None if start < object.len() => {
                &object
                    [start..end_of_name(object, start + usize::from(object.get(start + 1).is_some_and(Token::is_name)))]
            }
            None => &[],
        };
        // "The message by Ada" shows as "Ada". What is deleted from a place is never that place.
        let after = &object[(start + name.len()).min(object.len())..];
        let is_safe = !matches!(self.kind, Kind::Delete | Kind::Rename | Kind::Add);
        if let [link, owner, ..] = after
            && owner.is_name()
            && name.len() == 1
            && !name[0].is_name()
            && start > 0
            && (link.is("by") || (is_safe && link.is("from with")))
        {
            let owner = bare(&after[1..end_of_name(after, 1)]);
            self.item_kinds = self.fit(&bare(name)).spelled;
            (self.item, self.item_name) = (self.fit(&owner).spelled | self.item_kinds, Some(owner));
            return;
        }
        self.item = self.fit(&bare(name)).spelled & self.objects;
        let is_named_after = name.get(1).is_some_and(Token::is_name);
        let ends = [
            name.first().filter(|_| start > 0 || is_named_after),
            name.last().filter(|_| start > 0 || (self.kind == Kind::Open && name[0].is_name())),
        ];
        // So may two words before its name, as in "the shopping list Weekend".
        let second = name.get(1).filter(|_| {
            start > 0 && !name[0].is_name() && name.get(2).is_some_and(|next| next.is_name() && !next.is_number())
        });
        let kinds = ends
            .into_iter()
            .chain([second])
            .flatten()
            .filter(|token| !token.is_name() && !token.is("first last next previous"))
            .map(|token| self.fit(&token.text).spelled);
        self.item_kinds = kinds.fold(WordSet::default(), |all, set| all | set);
        let own: Vec<_> =
            name.iter().filter(|token| !self.fit(&token.text).spelled.meets(self.item_kinds)).cloned().collect();
        self.item_name = own.first().is_some_and(Token::is_name).then(|| bare(&own));
        // `A task "Buy milk"` is a task as much as one without the quotes.
        if let [article, kind, ..] = object
            && self.kind == Kind::Add
            && article.is("a an")
            && !kind.is_name()
            && !kind.is("new")
            && name.first().is_some_and(|name| name.is_quoted)
        {
            self.item_kinds = self.fit(&kind.text).spelled - self.item;
            self.item |= self.item_kinds;
        }
    }

    pub(crate) fn fit(&self, text: &str) -> Fit {
        Fit::of(&self.words, &Word::all_of(text))
    }

    /// The words of a name that is to be given. They are the user's, and say nothing of the way.
    pub(crate) fn new_words(&self) -> WordSet {
        let names = self.entries.iter().filter(|entry| entry.is_the_name);
        match self.kind {
            Kind::Rename => self.values,
            Kind::Add => {
                names.fold(WordSet::default(), |all, name| all | self.fit(&name.value).spelled) - self.item_kinds
            }
            _ => WordSet::default(),
        }
    }

    /// Whether a menu is likely to have one of its words: it names a place or a kind of thing, and not just a setting.
    pub(crate) fn names_a_part(&self) -> bool {
        self.is_of_the_item || !matches!(self.kind, Kind::Choose | Kind::Toggle)
    }

    /// Whether the checkbox before an item's name may be what it asks for. In "staff status for mira" it is not.
    pub(crate) fn may_tick_a_row(&self) -> bool {
        let has_an_owner = self.phrase.split(' ').skip(1).any(|word| is_in("of for", word));
        match self.kind {
            Kind::Toggle | Kind::Choose => !has_an_owner,
            Kind::Do => {
                self.fit("complete finish do mark tick").meant().meets(self.verbs) && !self.names_another_state()
            }
            Kind::Open => self.verb == "check",
            Kind::Add | Kind::Delete | Kind::Rename | Kind::Search => false,
        }
    }

    /// Whether it marks something as other than done, as "mark Emma as not available" does.
    pub(crate) fn names_another_state(&self) -> bool {
        let state = self.phrase.rsplit_once(" as ").map(|(_, state)| self.fit(state).spelled).unwrap_or_default();
        !(state - self.fit("not yet done undone complete incomplete finished checked").spelled).is_empty()
    }

    /// Whether it asks for several things of a kind, and the label has that word only in the singular.
    pub(crate) fn wants_more_than(&self, label: &str) -> bool {
        let Some(things) = self.item.places().next_back().map(|at| self.words[at].text.as_str()) else { return false };
        let said = tapsight_matching::words(label);
        self.kind == Kind::Open
            && things.strip_suffix('s').is_some_and(|one| said.last().is_some_and(|last| last == one))
    }

    /// Whether a label lists other things than those to open, as "Book clubs" does for "the books".
    pub(crate) fn is_a_modifier_in(&self, label: &str) -> bool {
        let [first, head] = &tapsight_matching::words(label)[..] else { return false };
        // These say something about the things themselves.
        let is_an_aspect = crate::terms::is_in("settings options preferences details", head);
        self.wants_more_than(first) && head.ends_with('s') && !is_an_aspect && self.fit(head).meant().is_empty()
    }

    /// Whether it speaks of the user's own data or settings.
    pub(crate) fn is_personal(&self) -> bool {
        matches!(self.kind, Kind::Open | Kind::Choose | Kind::Toggle)
            && self.item_name.is_none()
            && self.phrase.split(' ').any(|word| word.eq_ignore_ascii_case("my"))
    }

    /// Every word but the verb.
    pub(crate) fn content(&self) -> WordSet {
        self.objects | self.values
    }

    pub(crate) fn say(&self, words: WordSet) -> String {
        words.places().filter_map(|at| Some(self.words.get(at)?.text.as_str())).collect::<Vec<_>>().join(" ")
    }

    /// Whether a label, read as a goal, asks for the same deed and names nothing else, as "Delete item" does for "remove Milk".
    pub(crate) fn is_said_again_by(&self, label: &str) -> bool {
        let (said, filler) = (tapsight_matching::words(label), |word: &String| {
            is_in("this item a an new", word) || self.fit(word).spelled.meets(self.item_kinds)
        });
        matches!(&said[..], [verb, rest @ ..] if super::grammar::kind_of(verb) == Some(self.kind) && !is_in(OF_A_FORM, verb) && rest.iter().all(filler))
    }

    pub(crate) fn is_negated(&self) -> bool {
        self.negatives.len() % 2 == 1
    }

    /// Whether it says what not to do, as in "don't delete it".
    pub(crate) fn is_forbidding(&self) -> bool {
        self.negatives.iter().any(|word| is_in("not dont never", word))
    }

    /// How a toggle with this label must end, given how it is. "Hide X" is on where the goal says not to show X.
    pub(crate) fn wants_on(&self, label: &str, is_on: bool) -> bool {
        let said = tapsight_matching::words(label);
        let is_turned = |(at, word): &(usize, &String)| {
            is_in(NEGATIVES, word) && (self.negatives.contains(word) || (*at == 0 && !is_in("close remove stop", word)))
        };
        if is_in("toggle flip", &self.verb) {
            !is_on
        } else {
            (self.negatives.len() + said.iter().enumerate().filter(is_turned).count()).is_multiple_of(2)
        }
    }

    /// Whether its verb asks only to look at the control of this name, so that no toggle is flipped for it.
    pub(crate) fn only_looks(&self, label: &str) -> bool {
        let is_about_showing =
            tapsight_matching::words(label).iter().any(|word| is_in("show shown display visible hide", word));
        let may_flip = match self.verb.as_str() {
            "show" | "display" | "view" | "list" | "see" => {
                is_about_showing || self.fit(label).spelled.places().any(|at| self.words[at].is_number())
            }
            "check" => self.fit(label).meant().holds(self.content()),
            _ => false,
        };
        self.kind == Kind::Open && !may_flip
    }

    /// The words that pick something by comparing, as in "the cheapest offer", which only a language model can do.
    pub(crate) fn superlatives(&self) -> WordSet {
        let is_one = |word: &Word| {
            is_in("most least best worst", &word.text)
                || (word.text.len() > 5 && word.text.ends_with("est") && !is_in(NO_SUPERLATIVES, &word.text))
        };
        self.objects.places().filter(|&at| is_one(&self.words[at])).collect()
    }

    /// Its value as a share of a slider's length: a percentage, or an end of it.
    pub(crate) fn share(&self) -> Option<f32> {
        let share = |word: &Word| match word.text.as_str() {
            "min" | "minimum" | "lowest" => Some(0.0),
            "half" | "halfway" | "middle" => Some(0.5),
            "max" | "maximum" | "full" | "highest" => Some(1.0),
            number => Some(number.parse::<f32>().ok()? / 100.0).filter(|share| (0.0..=1.0).contains(share)),
        };
        self.values.places().find_map(|at| share(&self.words[at]))
    }

    /// Its value, if that is one number.
    pub(crate) fn number(&self) -> Option<f32> {
        let mut numbers = self.values.places().filter_map(|at| self.words[at].text.parse().ok());
        numbers.next().filter(|_| numbers.next().is_none())
    }

    pub(super) fn topic(&self) -> Option<String> {
        let value = self.entries.first().filter(|_| matches!(self.kind, Kind::Add | Kind::Rename | Kind::Search));
        let item = [self.item & self.names, self.item].into_iter().find(|words| !words.is_empty());
        value.map(|entry| entry.value.clone()).or_else(|| {
            item.map(|words| {
                self.say(if self.item_kinds.meets(self.item - words) { self.item - self.item_kinds } else { words })
            })
        })
    }

    /// The same for any two sentences that ask for the same.
    pub(crate) fn identity(&self) -> String {
        format!(
            "{:?} {}",
            self.kind,
            self.say(if self.kind == Kind::Do { self.verbs | self.content() } else { self.content() })
        )
    }
}
