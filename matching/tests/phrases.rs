//! Whole phrases against made-up screens. The tests of meaning use the real embedder.

use tapsight_matching::{Basis, Match, Matcher};
use tapsight_screen::{Element, Rect, Role, Screen, TextLine};

fn at(role: Role, row: i32, left: i32, right: i32) -> Element {
    Element::new(role, Rect::new(left, 200 + row * 150, right, 340 + row * 150))
}

fn icon(shape: &str, row: i32, left: i32) -> Element {
    let mut element = at(Role::Icon, row, left, left + 120);
    (element.label, element.icon) = (shape.into(), Some(shape.into()));
    element
}

fn row(title: &str, row: i32) -> Element {
    let mut element = at(Role::Row, row, 0, 1080).labelled(title);
    element.lines = vec![TextLine::new(title, at(Role::Text, row, 40, 300).bounds.grown(0, -50), 1.0)];
    element.point = element.lines[0].bounds.centre();
    element
}

fn list() -> Screen {
    let entries = (0..)
        .zip(["Rent", "Groceries", "Travel"])
        .flat_map(|(at, title)| [row(title, at), icon("edit", at, 800), icon("delete", at, 930)]);
    Screen::new(1080, 2400, entries.chain([row("Holidays", 3)]).collect())
}

fn buttons(labels: &[&str]) -> Screen {
    Screen::new(
        1080,
        2400,
        (0..).zip(labels).map(|(row, label)| at(Role::Button, row, 0, 500).labelled(label)).collect(),
    )
}

/// The label and row of what the phrase finds.
fn found(screen: &Screen, phrase: &str) -> Option<(String, i32)> {
    Matcher::without_meaning()
        .find(screen, phrase)
        .element()
        .map(|element| (element.label.clone(), (element.bounds.top - 200) / 150))
}

#[test]
fn a_description_picks_by_kind_colour_and_part_of_the_screen() {
    let mut screen = list();
    let button = |label, row, colour| {
        let mut button = at(Role::Button, row, 0, 500).labelled(label);
        button.cues = Some(tapsight_screen::Cues::of(
            button.bounds,
            Rect::new(0, 0, 1080, 2400),
            tapsight_screen::Colour(colour),
        ));
        button
    };
    let more = [button("Skip", 4, [30, 90, 220]), button("Next", 12, [30, 90, 220]), button("Quit", 13, [210, 40, 40])];
    screen.elements.extend(more.into_iter().chain([
        at(Role::Image, 6, 0, 400),
        at(Role::Image, 7, 0, 400),
        icon("search", -1, 960),
    ]));
    for (phrase, expected) in [
        ("the second picture", Some(("", 7))),
        ("the blue button at the bottom", Some(("Next", 12))),
        ("red button", Some(("Quit", 13))),
        ("the icon which is right of Groceries", Some(("edit", 1))),
        ("the icon at the top-right corner of the screen", Some(("search", -1))),
        ("the search icon to find a list", Some(("search", -1))),
        ("the top right corner", Some(("search", -1))),
        ("the second button from the bottom", Some(("Next", 12))),
        ("the text box below Quit", None),
        ("the link above Quit", Some(("Next", 12))),
        ("the pencil in the 2nd row", Some(("edit", 1))),
        ("Quit at the top", None),
        ("the green button", None),
        ("the blue button", None),
    ] {
        assert_eq!(found(&screen, phrase), expected.map(|(label, row)| (label.into(), row)), "{phrase}");
    }
}

#[test]
fn position_words_choose_among_twins() {
    for (phrase, label, row) in [
        ("the second Delete", "delete", 1),
        ("last trash icon", "delete", 2),
        ("top edit", "edit", 0),
        ("Edit next to Groceries", "edit", 1),
        ("the pencil to the right of Travel", "edit", 2),
        ("delete below Rent", "delete", 1),
        ("the row above Travel", "Groceries", 1),
        ("3rd row", "Travel", 2),
    ] {
        assert_eq!(found(&list(), phrase), Some((label.into(), row)), "{phrase}");
    }
}

#[test]
fn a_position_that_nothing_holds_is_not_found() {
    for phrase in
        ["the fourth Delete", "Edit next to Holidays", "Edit next to Pets", "delete above Rent", "edit left of Rent"]
    {
        assert!(matches!(Matcher::without_meaning().find(&list(), phrase), Match::NotFound(_)), "{phrase}");
    }
}

#[test]
fn twins_are_ambiguous_and_listed() {
    let outcome = Matcher::without_meaning().find(&list(), "delete");
    assert!(matches!(&outcome, Match::Ambiguous(equals) if equals.len() == 3));
    assert!(outcome.explain("it").contains("icon \"delete\" at 990,420"));
}

#[test]
fn a_label_is_taken_literally_before_it_is_parsed() {
    let screen = buttons(&["Name", "Last name", "Name", "Search for friends", "Search", "Friends"]);
    assert_eq!(found(&screen, "last name"), Some(("Last name".into(), 1)));
    assert_eq!(found(&screen, "search for friends"), Some(("Search for friends".into(), 3)));
}

#[test]
fn a_position_word_never_picks_a_label_that_opens_with_another() {
    let screen = buttons(&["Last quarter moon", "Last name (required)", "Last name (required)"]);
    assert_eq!(found(&screen, "first quarter moon"), None);
    assert_eq!(found(&screen, "second last name"), Some(("Last name (required)".into(), 2)));
}

#[test]
fn a_cross_closes_a_dialog_only_where_one_is_open() {
    let mut screen = Screen::new(1080, 2400, vec![icon("close", 2, 800)]);
    assert_eq!(found(&screen, "dismiss the dialog"), None);
    screen.overlay = Some(Rect::new(100, 450, 980, 1400));
    assert_eq!(found(&screen, "dismiss the dialog"), Some(("close".into(), 2)));
}

#[test]
fn a_control_beats_a_heading_and_a_noun_picks_the_switch() {
    let mut switch = at(Role::Switch, 1, 900, 1040);
    (switch.label, switch.caption) = ("Sync".into(), Some("Sync".into()));
    let screen = Screen::new(1080, 2400, vec![at(Role::Text, 0, 0, 300).labelled("Sync"), row("Sync", 1), switch]);
    let role = |phrase| Matcher::without_meaning().find(&screen, phrase).element().map(|element| element.role);
    assert_eq!((role("sync"), role("the Sync switch")), (Some(Role::Row), Some(Role::Switch)));
}

#[test]
fn icons_answer_to_their_accessibility_labels() {
    let screen = Screen::new(
        1080,
        2400,
        vec![
            icon("back", 0, 0),
            at(Role::Text, 0, 200, 500).labelled("Alarms"),
            icon("more", 0, 900),
            icon("add", 9, 900),
        ],
    );
    for (phrase, shape) in
        [("Navigate up", "back"), ("back button", "back"), ("More options", "more"), ("new alarm", "add")]
    {
        assert_eq!(found(&screen, phrase).map(|found| found.0).as_deref(), Some(shape), "{phrase}");
    }
    assert_eq!(found(&screen, "add account"), None);
}

#[test]
fn other_words_for_the_same_thing_are_understood() {
    let mut matcher = Matcher::default();
    for (phrase, labels) in [
        ("log in", ["Sign in", "Help"]),
        ("sign out", ["Log out", "Settings"]),
        ("remove the account", ["Delete account", "Add account"]),
        ("pictures", ["Photos", "Music"]),
    ] {
        let Match::Found(found) = matcher.find(&buttons(&labels), phrase) else { panic!("{phrase} was not found") };
        assert_eq!((found.element.label.as_str(), found.basis), (labels[0], Basis::Meaning));
    }
}

#[test]
fn a_near_thing_or_an_opposite_is_never_acted_on() {
    let mut matcher = Matcher::default();
    for (phrase, label) in [
        ("sign in", "Sign out"),
        ("log in", "Sign up"),
        ("login", "Logout"),
        ("delete the note", "New note"),
        ("edit profile", "Delete profile"),
        ("enable sync", "Disable sync"),
        ("dark theme", "Light theme"),
        ("item 12", "Item 13"),
        ("plan a", "Plan B"),
        ("subscribe", "Unsubscribe"),
        ("monday", "Tuesday"),
        ("delete account", "Account"),
        ("account", "Delete account"),
        ("save", "Don't save"),
        ("share photo", "Print photo"),
    ] {
        let Match::NotFound(nearest) = matcher.find(&buttons(&[label, "Help"]), phrase) else {
            panic!("{phrase} was taken for {label}")
        };
        assert_eq!(nearest[0].element.label, label);
    }
}

#[test]
fn a_rows_icon_is_touched_before_its_text_and_a_row_seen_as_a_field_is_counted() {
    let mut screen = list();
    screen.elements[0].role = Role::Field;
    screen.elements[3].lines[0].bounds.left = 160;
    assert_eq!(found(&screen, "the third option"), Some(("Travel".into(), 2)));
    let icon = Matcher::without_meaning().find(&screen, "the Groceries icon");
    assert!(icon.element().unwrap().point.x < 160);
}
