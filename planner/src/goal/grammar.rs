//! The English of one clause: its verb, and what that is aimed at.

use tapsight_matching::{describes_a_look, describes_a_place};
use tapsight_screen::Direction;

use super::clauses::{Token, bare, joined, split_at, strip};
use super::entries::{self, field_name};
use super::typing::typing;
use super::wish::PLACES;
use super::{Gesture, Intent, Kind, Wish};
use crate::Step;
use crate::terms::is_in;
use crate::values::Entry;

#[derive(Clone, Copy)]
enum Verb {
    Touch(Gesture),
    Type,
    Fill,
    /// Gives something a value, as in "set X to Y".
    Assign,
    Wish(Kind),
}

/// The longer of two that begin alike comes first.
#[rustfmt::skip]
const VERBS: &[(&str, Verb)] = &[
    ("long press,long-press,long click,press and hold,touch and hold,tap and hold", Verb::Touch(Gesture::Hold)),
    ("double tap,double-tap,double click,double-click", Verb::Touch(Gesture::DoubleTap)),
    ("find and click,find and tap,tap,click,press,hit,touch,push,focus into,focus in,focus", Verb::Touch(Gesture::Tap)),
    ("type in,type,enter,input", Verb::Type),
    ("fill in,fill out,fill", Verb::Fill),
    ("search for,search,look up,look for", Verb::Wish(Kind::Search)),
    ("turn on,switch on,enable,activate,tick off,check off,cross off,tick,turn off,switch off,disable,deactivate,untick,uncheck,deselect,\
      unselect,toggle,flip", Verb::Wish(Kind::Toggle)),
    ("switch to,change to,select,choose,pick,use", Verb::Wish(Kind::Choose)),
    ("add,create,new,make a,make an,start a new,set a,set an,set up a,set up an,write a,write an,compose,insert,schedule a", Verb::Wish(Kind::Add)),
    ("delete,remove,erase,discard,get rid of,throw away,throw out,trash,bin,wipe,clear", Verb::Wish(Kind::Delete)),
    ("rename,retitle,change the name of,change the title of", Verb::Wish(Kind::Rename)),
    ("set up,go to,go into,go back to,navigate to,take me to,get to,return to,scroll down to,scroll up to,scroll to,bring up,\
      pull up,look at,show me,open up,open,show,see,view,list,display,visit,browse,read,find,check out,check,review,manage,\
      configure,access,reach,expand,launch", Verb::Wish(Kind::Open)),
    ("set,change,switch,adjust,update,modify,edit", Verb::Assign),
];
const KINDS: &str = "link button tab icon checkbox switch row item option field";
const VERBS_OF_PURPOSE: &str = "enter type select choose pick set search open add create change";
const TOUCHING: &str = "click clicking tap tapping press pressing";

pub(super) fn intents(clause: &[Token]) -> Vec<Intent> {
    if clause.is_empty() {
        return Vec::new();
    }
    // "Close it by tapping X" and "look through the tabs to find and tap X" both end in a touch.
    let is_means = |run: &[Token]| run[0].is("by") && run[1].is(TOUCHING);
    if let Some(at) = clause.windows(3).position(is_means) {
        return vec![touch(Gesture::Tap, &clause[at + 2..])];
    } else if let Some(at) =
        clause.windows(3).position(|run| run[0].is("to") && run[1].is(VERBS_OF_PURPOSE)).filter(|_| clause[0].is("use"))
    {
        // "Use the form to enter X" asks for what follows the means.
        return intents(&clause[at + 1..]);
    } else if let Some((place, rest)) = leading_place(clause) {
        return [vec![wish(Wish::new(Kind::Open, &[Token::word("open")], place, &[]))], intents(rest)].concat();
    } else if let Some(active) = active_voice(clause) {
        return intents(&active);
    } else if let [_, .., to, find] = clause
        && to.is("to")
        && find.is("find")
    {
        return Vec::new();
    } else if let Some(intent) = plain(clause).or_else(|| permission(clause)).or_else(|| unclear(clause)) {
        return vec![intent];
    } else if let [verb, thing @ .., state] = clause
        && !thing.is_empty()
        && is_toggling(verb, thing, state)
    {
        let thing = thing
            .strip_suffix(std::slice::from_ref(&thing[thing.len() - 1]))
            .filter(|_| thing[thing.len() - 1].is("as to"))
            .unwrap_or(thing);
        return vec![wish(Wish::new(Kind::Toggle, std::slice::from_ref(verb), thing, std::slice::from_ref(state)))];
    }
    if let Some(plainer) = reworded(clause) {
        return intents(&plainer);
    } else if let Some(thing) = blank_form(clause) {
        let thing = [&[Token::word("a")], thing].concat();
        return vec![wish(Wish::new(Kind::Add, &[Token::word("add")], &thing, &[]))];
    }
    let known = VERBS.iter().find_map(|&(phrases, verb)| Some((verb, strip(clause, phrases)?.1)));
    let (verb, object) = known.filter(|(_, object)| !object.is_empty()).unwrap_or_else(|| {
        let opening = strip(clause, "sign in,sign out,sign up,log in,log out,log on,log off").or_else(|| {
            strip(clause, "do not,dont,never,stop")
                .filter(|(_, rest)| rest.len() > 1)
                .map(|(said, rest)| (said, &rest[1..]))
        });
        let length = opening.map_or(1, |(_, rest)| clause.len() - rest.len());
        // Whatever the verb, "a list called Food" is something new.
        let is_new = matches!(&clause[length..], [article, rest @ ..]
            if article.is("a an another") && rest.iter().any(|token| token.is("called named titled")));
        (Verb::Wish(if is_new { Kind::Add } else { Kind::Do }), &clause[length..])
    });
    let said = &clause[..clause.len() - object.len()];
    if matches!(verb, Verb::Touch(_) | Verb::Wish(Kind::Open | Kind::Choose))
        && let Some((way, last)) = path(object)
    {
        let taps = way.iter().map(|stop| touch(Gesture::Tap, stop));
        return taps.chain(intents(&[said, &last].concat())).collect();
    }
    match verb {
        Verb::Touch(gesture) => vec![touch(gesture, object)],
        Verb::Type => typing(object),
        Verb::Fill => match split_at(object, "with") {
            Some((name, value)) if !value[1..].iter().any(|token| token.is_quoted) => {
                vec![Intent::Fill(Entry::new(&field_name(name), &bare(value)), false)]
            }
            _ if object.iter().any(|token| token.is_quoted) => typing(object),
            _ => vec![wish(Wish::new(Kind::Do, said, object, &[]))],
        },
        Verb::Assign => vec![assignment(Kind::Choose, said, object)],
        Verb::Wish(Kind::Rename) => vec![assignment(Kind::Rename, said, object)],
        Verb::Wish(Kind::Search) => {
            let object = match object {
                [rest @ .., by, means]
                    if by.is("using with by") && means.is("search searching") && !rest.is_empty() =>
                {
                    rest
                }
                _ => object,
            };
            // "Look up Ada in the contacts" is a search in that place.
            match object
                .windows(3)
                .position(|run| run[0].is_name() && run[1].is("in") && run[2].is("the my"))
                .filter(|&at| object[..at].iter().all(Token::is_name) && at + 3 < object.len())
            {
                Some(at) => vec![
                    wish(Wish::new(Kind::Open, &[Token::word("open")], &object[at + 2..], &[])),
                    search(said, &object[..=at]),
                ],
                None => vec![search(said, object)],
            }
        }
        Verb::Wish(Kind::Open)
            if said[0].is("expand")
                && object.iter().all(|token| token.is("the section panel group below above it")) =>
        {
            vec![Intent::Unfold]
        }
        Verb::Wish(Kind::Open | Kind::Choose)
            if describes_a_place(&joined(object)) || (said[0].is("select") && describes_a_look(&joined(object))) =>
        {
            vec![touch(Gesture::Tap, object)]
        }
        Verb::Wish(Kind::Open)
            if let [the, name @ .., app] = object
                && the.is("the")
                && app.is("app")
                && !name.is_empty() =>
        {
            vec![Intent::Plain(Box::new(Step::Open(bare(name))))]
        }
        Verb::Wish(Kind::Choose) => choices(said, object),
        Verb::Wish(kind @ (Kind::Add | Kind::Do)) => {
            let mut deed = Wish::new(kind, said, object, &[]);
            deed.entries = entries::candidates(object);
            // "Make a" has used up its article.
            let object = &clause[clause.len() - object.len() - usize::from(said[said.len() - 1].is("a an new"))..];
            // In "add milk to Groceries" the name is the place.
            let is_the_value = |own: &Entry| {
                deed.entries.is_empty()
                    || (own.name.is_empty()
                        && !object[0].is_name()
                        && deed.entries.iter().all(|entry| !own.value.contains(&entry.value))
                        && !object.iter().any(|token| token.is_quoted || token.is(entries::NAMING_WORDS)))
            };
            if let Some(own) = entries::bare_object(object).filter(|own| kind == Kind::Add && is_the_value(own)) {
                deed.entries.insert(0, own);
            }
            if let Some(place) = entries::place(object).filter(|_| kind == Kind::Add) {
                deed.place = deed.fit(&place).spelled - deed.fit("list app").spelled;
            }
            vec![wish(deed)]
        }
        Verb::Wish(Kind::Open) if object.len() > 1 && object[0].is("only just") => {
            vec![wish(Wish::new(Kind::Open, said, &object[1..], &[]))]
        }
        Verb::Wish(kind) => vec![wish(Wish::new(kind, said, object, &[]))],
    }
}

/// Whether this verb changes something that is there, as "edit" does.
pub(crate) fn is_editing(word: &str) -> bool {
    VERBS.iter().any(|(phrases, verb)| matches!(verb, Verb::Assign) && phrases.split(',').any(|each| each == word))
        && !is_in("set switch update", word)
}

pub(crate) fn is_deleting(word: &str) -> bool {
    kind_of(word) == Some(Kind::Delete)
}

pub(crate) fn is_adding(word: &str) -> bool {
    kind_of(word) == Some(Kind::Add)
}

/// What a verb of one word asks for, if the grammar knows it.
pub(super) fn kind_of(word: &str) -> Option<Kind> {
    let known = VERBS.iter().find(|(phrases, _)| phrases.split(',').any(|phrase| phrase == word));
    known.and_then(|(_, verb)| if let Verb::Wish(kind) = verb { Some(*kind) } else { None })
}

/// The same clause with the plainest verb, where that takes more than a look at its first words.
fn reworded(clause: &[Token]) -> Option<Vec<Token>> {
    let (verb, object) = clause.split_first()?;
    let find = |first: &str, second: &str| {
        object.windows(2).position(|pair| pair[0].is(first) && pair[1].is(second)).filter(|&at| at > 0)
    };
    let with = |verb: &str, before: &[Token], link: &str, after: &[Token]| {
        Some([&[Token::word(verb)], before, &[Token::word(link)], after].concat())
    };
    // "Make the timer 90 seconds" and "edit it so it serves 6" end in their values.
    let number = object.iter().rposition(Token::is_number).filter(|&at| at > 0 && object.len() - at <= 2);
    match number {
        // "Put milk on the list" adds something new, and "put the file in a folder" moves what is there.
        _ if verb.is("put")
            && !object.first()?.is("the my this that it them on off")
            && split_at(clause, "on onto in into").is_some() =>
        {
            Some([&[Token::word("add")], object].concat())
        }
        // "Forward to Ada the note" has its parts the other way round.
        _ if let [to, rest @ ..] = object
            && to.is("to")
            && verb.is("forward send give assign")
            && let Some(at) =
                rest.iter().position(|token| !token.is_name()).filter(|&at| at > 0 && rest[at].is("the my")) =>
        {
            with(&verb.text, &rest[at..], "to", &rest[..at])
        }
        _ if verb.is("take")
            && let Some(at) = find("out", "of").or(find("off", "the my our of")) =>
        {
            with("remove", &object[..at], "from", &object[at + 1 + usize::from(object[at + 1].is("of"))..])
        }
        _ if verb.is("bring put") && object.len() > 1 && object.iter().any(|token| token.is("back")) => Some(
            [Token::word("restore")]
                .into_iter()
                .chain(object.iter().filter(|token| !token.is("back")).cloned())
                .collect(),
        ),
        _ if verb.is("raise lower increase decrease reduce correct fix") && split_at(object, "to").is_some() => {
            Some([&[Token::word("set")], object].concat())
        }
        // "Make the note Ideas private" sets a switch of that note's.
        _ if let [the, kind, name @ .., state] = object
            && verb.is("make")
            && the.is("the my")
            && !kind.is_name()
            && name.first().is_some_and(Token::is_name)
            && !state.is_name()
            && number.is_none() =>
        {
            with("enable", std::slice::from_ref(state), "for", &object[..object.len() - 1])
        }
        Some(at) if verb.is("make") && (object[0].is("the my our") || object[0].is_name()) => {
            with("set", &object[..at], "to", &object[at..])
        }
        Some(at)
            if verb.is("edit change update")
                && let Some(so) = find("so", "it they").filter(|so| so + 2 < at) =>
        {
            with("set", &[&object[..so], &[Token::word(",")], &object[so + 2..at]].concat(), "to", &object[at..])
        }
        _ => None,
    }
}

/// The "list" of "open the form for a new list". To add one with no value given ends in that form.
fn blank_form(clause: &[Token]) -> Option<&[Token]> {
    let (_, place) = strip(clause, "open the,go to the,show the,show me the")?;
    let said_first = "form for a new,page for a new";
    let thing = match (strip(place, said_first), place) {
        (Some((_, thing)), _) => thing,
        (_, [new, thing @ .., form]) if new.is("new") && form.is("form") => thing,
        _ => return None,
    };
    ((1..=2).contains(&thing.len()) && !thing.iter().any(Token::is_name)).then_some(thing)
}

/// The stops of "Settings > Display > Theme" before its last, and that one.
fn path(object: &[Token]) -> Option<(Vec<Vec<Token>>, Vec<Token>)> {
    let said = Some(bare(object).replace("->", ">")).filter(|_| object.iter().all(|token| !token.is_quoted))?;
    let mut stops: Vec<Vec<_>> =
        said.split(['>', '→', '›']).map(|stop| stop.split_whitespace().map(Token::word).collect()).collect();
    let is_one = stops.len() > 1 && stops.iter().all(|stop| stop.first().is_some_and(|first| !first.is_number()));
    stops.pop().filter(|_| is_one).map(|last| (stops, last))
}

/// The two halves of "in the settings, turn on Wi-Fi".
fn leading_place(clause: &[Token]) -> Option<(&[Token], &[Token])> {
    let comma = clause.iter().position(|token| token.is(",")).unwrap_or(clause.len());
    (clause[0].is("in on under from inside within") && comma > 1)
        .then(|| (&clause[1..comma], clause.get(comma + 1..).unwrap_or_default()))
}

/// "The alarm should be deleted" as "delete the alarm".
fn active_voice(clause: &[Token]) -> Option<Vec<Token>> {
    let at = clause
        .windows(3)
        .position(|run| run[0].is("should must to") && run[1].is("be") && run[2].text.ends_with("ed"))?;
    let subject = clause[..at]
        .strip_suffix(&[Token::word("needs")])
        .or(clause[..at].strip_suffix(&[Token::word("has")]))
        .or(Some(&clause[..at]).filter(|_| !clause[at].is("to")))?;
    let (participle, firsts) = (&clause[at + 2].text, VERBS.iter().flat_map(|(phrases, _)| phrases.split([',', ' '])));
    let verb = firsts
        .into_iter()
        .find(|verb| participle.strip_prefix(verb).is_some_and(|ending| is_in("d ed", ending)))
        .unwrap_or(participle);
    (!subject.is_empty()).then(|| [&[Token::word(verb)], subject, &clause[at + 3..]].concat())
}

fn wish(wish: Wish) -> Intent {
    Intent::Wish(Box::new(wish))
}

/// "Turn X on", "set X to off", "mark X as done".
fn is_toggling(verb: &Token, thing: &[Token], state: &Token) -> bool {
    (verb.is("turn switch set toggle") && state.is("on off"))
        || (verb.is("mark")
            && state.is("done complete completed finished undone incomplete checked")
            && !thing[thing.len() - 1].is("not"))
        || (verb.is("check tick") && state.is("box checkbox off"))
}

fn plain(clause: &[Token]) -> Option<Intent> {
    let said = joined(clause).to_lowercase();
    let step = match said.split(' ').filter(|word| !is_in("the key to on a again", word)).collect::<Vec<_>>()[..] {
        ["back"] | ["go" | "navigate" | "press", "back"] | ["go", "back", "previous", "page" | "screen"] => Step::Back,
        ["press" | "hit", "enter" | "return"] => Step::Enter,
        ["hide" | "close", "keyboard"] => Step::HideKeyboard,
        ["scroll", end @ ("top" | "bottom"), ref of @ ..]
        | ["scroll", "up" | "down", end @ ("top" | "bottom"), ref of @ ..]
            if matches!(of, [] | ["of", _] | ["of", _, _]) =>
        {
            return Some(Intent::ScrollToEnd(if end == "top" { Direction::Up } else { Direction::Down }));
        }
        // "Scroll down to Battery" is a wish, and "scroll down to see more" is a stroke.
        ["scroll", way] | ["scroll", way, "screen" | "page" | "see" | "view" | "read", ..] => {
            Step::Scroll(way.parse().ok()?)
        }
        ["swipe", way, ..] => Step::Swipe(way.parse().ok()?),
        ["wait"] | ["wait", _, "second" | "seconds"] | ["wait", "for", _, "second" | "seconds"] => Step::Wait,
        ["submit" | "save" | "apply"]
        | ["submit" | "send" | "save" | "confirm" | "apply", "form" | "it" | "them" | "changes"] => {
            return Some(Intent::Send);
        }
        _ => return None,
    };
    Some(Intent::Plain(Box::new(step)))
}

/// "Deny the permission", "don't allow the camera", "grant access".
fn permission(clause: &[Token]) -> Option<Intent> {
    let is_about_one = clause.iter().any(|token| token.is("permission permissions access"));
    let (verb, object) = strip(clause, "deny,dont allow,do not allow,refuse,decline,reject,grant,allow")?;
    let otherwise = Wish::new(Kind::Toggle, &clause[..clause.len() - object.len()], object, &[]);
    (is_about_one || !is_in("grant allow refuse decline reject", verb))
        .then(|| Intent::Permit(is_in("grant allow", verb), Box::new(otherwise)))
}

fn unclear(clause: &[Token]) -> Option<Intent> {
    Some(Intent::Unclear(match clause {
        [first, ..] if first.is("if unless until while whenever") => {
            "a goal cannot hold a condition; use a flow's `when` or `repeat`"
        }
        [how, many, ..] if how.is("how") && many.is("many much") => {
            "a goal is something to do, and no question is answered; use `tapsight see` to read the screen"
        }
        [verb, ..] if verb.is("drag draw pinch hover") => "a goal cannot ask for that gesture; use `tapsight swipe`",
        [verb] if verb.is("tap click type enter open set rename choose select search") => {
            "its verb needs something to act on, as in \"open the settings\""
        }
        [verb, .., last] if verb.is("set change rename") && last.is("to as") => {
            "its value is missing, as in \"set Amount to 500\""
        }
        _ => return None,
    }))
}

fn touch(gesture: Gesture, object: &[Token]) -> Intent {
    let object = strip(object, "on their,on its,on his,on her,on,at,their,its,his,her")
        .map_or(object, |(_, rest)| if rest.is_empty() { object } else { rest });
    // "Tap the bin to delete it" ends in its purpose.
    let object = match object {
        [thing @ .., to, _, it] if thing.len() > 1 && to.is("to") && it.is("it them") => thing,
        _ => object,
    };
    let phrase = match strip(object, "the").map_or(object, |(_, rest)| rest) {
        // The matcher takes the kind after the name.
        [kind, .., name]
            if kind.is(KINDS)
                && name.is_quoted
                && object.iter().all(|token| !token.is("of to below above beside under")) =>
        {
            joined(&[name.clone(), kind.clone()])
        }
        [.., naming, name] if naming.is("named called titled") && name.is_quoted => joined(std::slice::from_ref(name)),
        _ => joined(object),
    };
    Intent::Touch(gesture, phrase)
}

/// "Set X to Y", perhaps "from" an old value. Of several "to"s the middle one parts the two, since both may hold one.
fn assignment(kind: Kind, verb: &[Token], object: &[Token]) -> Intent {
    let places = |words| (1..object.len().saturating_sub(1)).filter(|&at| object[at].is(words)).collect::<Vec<_>>();
    let places = [places("to"), places("as into")].into_iter().find(|places| !places.is_empty()).unwrap_or_default();
    let before_a_quote = places.iter().rfind(|&&at| object[at + 1].is_quoted);
    let Some(&at) = before_a_quote.or(places.get(places.len().saturating_sub(1) / 2)) else {
        return match kind {
            Kind::Rename => Intent::Unclear("it needs the new name, as in \"rename Rent to Housing\""),
            // "Set the timer for 5 minutes" has a value all the same.
            _ => wish(Wish {
                entries: entries::candidates(object),
                ..Wish::new(if verb[0].is("edit") { Kind::Do } else { kind }, verb, object, &[])
            }),
        };
    };
    let (name, old) = split_at(&object[..at], "from").filter(|_| kind != Kind::Rename).unwrap_or((&object[..at], &[]));
    let (value, place) = trailing_place(kind, &object[at + 1..]);
    let mut assignment = Wish::new(kind, verb, &[name, place].concat(), value);
    assignment.entries = vec![Entry {
        is_quoted: true,
        ..Entry::new(&bare(name), &bare(if value[0].is_quoted { &value[..1] } else { value }))
    }];
    assignment.old_value = Some(bare(old)).filter(|old| !old.is_empty());
    wish(assignment)
}

/// Parts "Ada in my profile" and "Ada in the general settings", but not "Walk in the park".
fn trailing_place(kind: Kind, value: &[Token]) -> (&[Token], &[Token]) {
    let names_a_screen = value.last().is_some_and(|last| last.is(PLACES) || last.is("settings preferences menu"));
    let begins_it =
        |at: &usize| value[*at].is("in on under") && (names_a_screen || kind == Kind::Choose && value[at + 1].is("my"));
    value.split_at((1..value.len().saturating_sub(1)).rfind(begins_it).unwrap_or(value.len()))
}

/// The query is what is quoted, else what follows "for", else the name at the end, else all of it.
fn search(verb: &[Token], object: &[Token]) -> Intent {
    let query = match (
        object.iter().position(|token| token.is_quoted),
        split_at(object, "for with").filter(|_| verb.len() == 1),
    ) {
        (Some(at), _) => &object[at..=at],
        (_, Some((_, query))) => query,
        _ if verb.len() == 1
            && let [kind, name] = object
            && !kind.is_name()
            && name.is_name() =>
        {
            &object[1..]
        }
        // In "the Oslo office" the last word only says what is sought.
        _ if let [the, name @ .., kind] = object
            && the.is("the")
            && !kind.is_name()
            && !name.is_empty()
            && name.iter().all(Token::is_name) =>
        {
            name
        }
        _ => object,
    };
    let place: Vec<_> = object.iter().filter(|token| !query.contains(token)).cloned().collect();
    let mut search = Wish::new(Kind::Search, &[Token::word("search")], &place, query);
    (search.entries, search.phrase) =
        (vec![Entry { is_quoted: true, ..Entry::new("search", &bare(query)) }], joined(object));
    wish(search)
}

fn choices(verb: &[Token], object: &[Token]) -> Vec<Intent> {
    if matches!(object, [only] if only.is("nothing")) {
        return Vec::new();
    } else if let Some((option, setting)) = split_at(object, "as for from in with") {
        let choice = |option: &[Token]| {
            let entries = vec![Entry { is_quoted: true, ..Entry::new(&field_name(setting), &bare(option)) }];
            wish(Wish { entries, ..Wish::new(Kind::Choose, verb, setting, option) })
        };
        let is_list = object[option.len()].is("from");
        return option
            .split(|token| is_list && token.is(","))
            .filter(|option| !option.is_empty())
            .map(choice)
            .collect();
    }
    let is_list = object.iter().any(|token| token.is(","));
    let options = object.split(|token| is_list && token.is(", and")).filter(|option| !option.is_empty());
    options.map(|option| wish(Wish::new(Kind::Choose, verb, option, &[]))).collect()
}
