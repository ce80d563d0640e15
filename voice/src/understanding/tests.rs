use proptest::prelude::*;
use tapsight_dictionary::{Response, lessons};
use tapsight_screen::{Role, Screen, State};

use super::*;

fn registry() -> Registry {
    let buttons = "Sign in,Facebook,Delete account,Unlock,Order 2,Edit,Edit,Bus 7,Verse 8,Burst 7,"
        .split(',')
        .map(|label| (Role::Button, label));
    let others = [
        (Role::Switch, "Wi-Fi"),
        (Role::Field, "Name"),
        (Role::Slider, "Volume"),
        (Role::Text, "Welcome"),
        (Role::Button, "Upload"),
    ];
    let place = |(row, (role, label)): (i32, (Role, &str))| {
        let mut element = Element::new(role, Rect::new(0, row * 50, 300, row * 50 + 40)).labelled(label);
        element.id = format!("id{row}");
        element.state.extend((label == "Upload").then_some(State::Disabled));
        element
    };
    Registry::of(Screen::new(300, 900, (0..).zip(buttons.chain(others)).map(place).collect()))
}

fn read(heard: &str, context: &Context, dictionary: Option<&Dictionary>) -> String {
    let understood = understand(heard, &registry(), context, dictionary, &mut Matcher::without_meaning()).unwrap();
    let brief = |order: &Order| match order {
        Order::Use(verb, element) => {
            format!(" {} {}", verb.word(), if element.label.is_empty() { &element.id } else { &element.label })
        }
        Order::Type(text) => format!(" type {text}"),
        other => format!(" {other}"),
    };
    format!("{:?}{}", understood.certainty, understood.orders.iter().map(brief).collect::<String>())
}

#[test]
fn utterances_are_matched_or_refused() {
    for (heard, expected) in [
        ("Tap Sign in.", "Exact tap Sign in"),
        ("please click on sign in", "Exact tap Sign in"),
        ("sign in", "Exact tap Sign in"),
        ("tap sine in", "Fuzzy tap Sign in"),
        ("top sign in", "Fuzzy tap Sign in"),
        ("tap sign out", "None"),
        ("tap book", "None"),
        ("tap lock", "None"),
        ("tap create account", "None"),
        ("tap order two", "Exact tap Order 2"),
        ("tap order to", "Fuzzy tap Order 2"),
        ("tap order three", "None"),
        ("tap edit", "Ambiguous tap Edit tap Edit"),
        ("tap the second edit", "Fuzzy tap Edit"),
        ("tap number eleven", "Exact tap id10"),
        ("turn wifi off", "Exact turn off Wi-Fi"),
        ("turn on sign in", "None"),
        ("name", "Exact focus Name"),
        ("tap upload", "None"),
        ("welcome", "None"),
        ("Type Hello, World.", "Exact type Hello, World"),
        ("spell capital a dee alpha", "Exact type Ada"),
        ("set volume to fifty percent", "Exact tap at 150,670"),
        ("drag 1 to Unlock", "Exact drag from 150,20 to 150,170"),
        ("tap grid 9 1", "Exact tap at 216,650"),
        ("Go back.", "Exact press back"),
        ("scrawl down", "Fuzzy scroll down"),
        ("open the calculator app", "Exact open calculator"),
        ("go to the settings", "Exact go to the settings"),
        ("I was about to sign in when it rang", "None"),
        ("", "None"),
    ] {
        assert_eq!(read(heard, &Context::default(), None), expected, "{heard}");
    }
    assert_eq!(read("tap sine in", &Context { threshold: 0.95, ..Context::default() }, None), "None");
}

#[test]
fn shown_numbers_keep_their_elements() {
    let earlier = Element::new(Role::Button, Rect::new(0, 0, 9, 9)).labelled("Earlier");
    assert_eq!(read("one", &Context { numbers: Some(vec![earlier]), ..Context::default() }, None), "Exact tap Earlier");
    assert_eq!(read("one", &Context::default(), None), "None");
}

#[test]
fn a_correction_beats_a_fuzzy_match_and_never_an_exact_one() {
    let (mut dictionary, context) = (Dictionary::in_memory().unwrap(), Context::default());
    assert_eq!(read("tap burse 7", &context, Some(&dictionary)), "Fuzzy tap Burst 7");
    for (heard, meant) in [("mute burse 1", "mute bus 1"), ("mute verse 1", "mute bus 1"), ("tap verse 8", "tap bus 7")]
    {
        dictionary.learn(&lessons(heard, meant), Response::Accepted, false).unwrap();
    }
    assert_eq!(read("tap burse 7", &context, Some(&dictionary)), "Exact tap Bus 7");
    assert_eq!(read("press verse seven", &context, Some(&dictionary)), "Exact tap Bus 7");
    assert_eq!(read("tap verse 8", &context, Some(&dictionary)), "Exact tap Verse 8");
}

#[test]
fn only_what_can_be_acted_on_has_commands() {
    let registry = registry();
    let phrases = |id| registry.with_id(id).map(|command| command.phrase.as_str()).collect::<Vec<_>>();
    assert_eq!(
        [phrases("id10"), phrases("id11"), phrases("id14"), phrases("id15")],
        [vec!["tap number 11"], vec!["turn on wi fi", "turn off wi fi"], vec![], vec![]]
    );
    let confidence = |phrase| registry.with_phrase(phrase).next().unwrap().confidence;
    assert!(confidence("Tap Sign in") > confidence("tap number 11"));
}

proptest! {
    #[test]
    fn any_run_of_its_own_words_stays_on_the_screen(heard in "((tap|type|set|drag|scroll|grid|number|to|volume|edit|the|please|down|0|9|99999999999999999999|\\PC) ?){0,7}") {
        let registry = registry();
        let context = Context { grid: Some(registry.screen().bounds()), ..Context::default() };
        for order in understand(&heard, &registry, &context, None, &mut Matcher::without_meaning()).unwrap().orders {
            if let Order::TapAt(point) | Order::Drag(_, point) = order {
                prop_assert!(registry.screen().bounds().contains(point));
            }
        }
    }
}
