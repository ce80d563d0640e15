//! Goals on drawn screens, where a function says what each touch brings.

mod dropping;
mod entering;
mod finding;
mod records;

use tapsight_matching::Matcher;
use tapsight_screen::{Element, Rect, Role, Screen};

use crate::{AppMap, Brief, Effect, Next, Observation, Policy, Pursuit, Step};

const SECTIONS: [(&str, [&str; 2]); 4] = [
    ("Recipes", ["Overview", "Drafts"]),
    ("Pantry", ["Shelves", "Jars"]),
    ("Guests", ["Invited", "Seating"]),
    ("Oven", ["Timers", "Trays"]),
];

fn menu_icon() -> Element {
    let mut icon = Element::new(Role::Icon, Rect::new(5, 25, 50, 65)).labelled("menu");
    (icon.icon, icon.lines) = (Some("menu".into()), Vec::new());
    icon
}

fn text(label: &str, top: i32, height: i32) -> Element {
    Element::new(Role::Text, Rect::new(10, top, 300, top + height)).labelled(label)
}

fn drawer(open: Option<&str>) -> Screen {
    let labels = SECTIONS
        .iter()
        .flat_map(|(head, rows)| [head].into_iter().chain(rows.iter().filter(move |_| open == Some(head))));
    let row = |(at, label): (i32, &&str)| {
        Element::new(Role::Row, Rect::new(0, 120 + 50 * at, 200, 165 + 50 * at)).labelled(label)
    };
    Screen::new(400, 900, [menu_icon()].into_iter().chain((0..).zip(labels).map(row)).collect())
}

/// A bar without words, and the title under it.
fn page(title: &str) -> Screen {
    let notes = (0..3).map(|at| text(&format!("{title} has no entry {at}"), 300 + 40 * at, 16));
    Screen::new(400, 900, [menu_icon(), text(title, 130, 28)].into_iter().chain(notes).collect())
}

/// What was tapped or typed and how it ended, where `answer` gives the screen after each.
fn pursue(goal: &str, shown: Screen, answer: impl FnMut(&str) -> Screen) -> (Vec<String>, Next) {
    pursue_under(Policy::default(), goal, shown, answer)
}

fn pursue_under(
    policy: Policy,
    goal: &str,
    mut shown: Screen,
    mut answer: impl FnMut(&str) -> Screen,
) -> (Vec<String>, Next) {
    let mut pursuit = Pursuit::new(&goal.parse().unwrap(), Brief::new("app", policy), AppMap::in_memory().unwrap());
    let (mut tapped, mut effect) = (Vec::new(), Effect::NotTaken);
    for _ in 0..200 {
        match pursuit.next(&Observation::new(&shown, effect), &mut Matcher::without_meaning()).unwrap() {
            Next::Take(ref decision) if let Step::Tap(control) = &decision.step => {
                let next = answer(&control.label);
                effect = if next == shown { Effect::Unchanged } else { Effect::Changed };
                shown = next;
                tapped.push(control.label.clone());
            }
            Next::Take(ref decision) if let Step::Type { text, .. } = &decision.step => {
                (shown, effect) = (answer(&format!("type {text}")), Effect::Changed);
                tapped.push(format!("type {text}"));
            }
            Next::Take(_) => effect = Effect::Unchanged,
            end => return (tapped, end),
        }
    }
    panic!("it loops: {tapped:?}");
}

#[test]
fn a_section_that_unfolds_is_not_yet_its_page() {
    let (tapped, end) = pursue("open the recipes", page("Welcome"), |label| match label {
        "menu" => drawer(None),
        "Overview" => page("Recipes"),
        head if SECTIONS.iter().any(|(each, _)| *each == head) => drawer(Some(head)),
        other => page(other),
    });
    assert_eq!(tapped, ["menu", "Recipes", "Overview"]);
    assert!(matches!(&end, Next::Done(evidence) if evidence.contains("titled \"Recipes\"")), "{end:?}");
}

#[test]
fn a_heading_that_folds_has_opened_nothing() {
    let card = |labels: &[&str]| {
        Screen::new(400, 900, (0..).zip(labels).map(|(at, label)| text(label, 300 + 60 * at, 16)).collect())
    };
    let (open, folded) =
        (card(&["Oven health", "Figs", "Limes", "Pears"]), card(&["Oven health", "Pears", "Dust", "Boxes", "Lamps"]));
    let mut is_open = true;
    let (tapped, end) = pursue("open oven health", open.clone(), |label| {
        is_open ^= label == "Oven health";
        if is_open { open.clone() } else { folded.clone() }
    });
    assert_eq!(tapped[..2], ["Oven health", "Oven health"]);
    assert!(is_open && matches!(end, Next::Stuck(_)), "{end:?}");
}

fn at(role: Role, label: &str, left: i32, top: i32) -> Element {
    Element::new(role, Rect::new(left, top, left + 150, top + 16)).labelled(label)
}

fn icon(name: &str, left: i32, top: i32) -> Element {
    let mut icon = Element::new(Role::Icon, Rect::new(left, top, left + 16, top + 16)).labelled(name);
    (icon.icon, icon.lines) = (Some(name.into()), Vec::new());
    icon
}

/// A page whose bar names only the app.
fn titled(heading: &str, elements: impl IntoIterator<Item = Element>) -> Screen {
    let foot = (0..4).map(|line| text(&format!("small print {line}"), 560 + 20 * line, 14));
    let top = [text("Homestead", 30, 24), text(heading, 130, 28)];
    Screen::new(400, 900, top.into_iter().chain(elements).chain(foot).collect())
}

fn rows(labels: &[&str]) -> Vec<Element> {
    (0..).zip(labels).map(|(place, label)| at(Role::Row, label, 10, 200 + 50 * place)).collect()
}

fn field(caption: &str, value: &str, top: i32) -> [Element; 2] {
    let mut field = Element::new(Role::Field, Rect::new(10, top + 20, 390, top + 56)).labelled(value);
    field.lines.retain(|_| !value.is_empty());
    [at(Role::Text, caption, 10, top), field]
}

#[test]
fn a_page_goes_by_its_heading_where_the_bar_names_only_the_app() {
    let home = || titled("Welcome", rows(&["Figures", "Garden"]));
    let (_, end) = pursue("open the garden calendar", home(), |label| match label {
        "Garden" => titled("Garden calendar", rows(&["March", "April"])),
        _ => home(),
    });
    assert!(matches!(&end, Next::Done(evidence) if evidence.contains("Garden")), "{end:?}");
    let (tapped, end) = pursue("open the homestead rules", home(), |_| titled("Figures", rows(&["Eggs"])));
    assert!(matches!(end, Next::Stuck(_)), "{tapped:?} {end:?}");
}

#[test]
fn an_add_that_opens_a_menu_in_place_is_a_step_on_the_way() {
    let home = |menu: &[&str]| {
        let menu = (0..).zip(menu).map(|(place, label)| at(Role::Text, label, 220, 225 + 25 * place));
        titled("Welcome", [icon("add", 220, 200)].into_iter().chain(menu))
    };
    let form =
        |name| titled("New recipe", field("Name", name, 200).into_iter().chain([at(Role::Button, "Save", 10, 300)]));
    let (tapped, end) = pursue("create a recipe called Soup", home(&[]), |label| match label {
        "add" => home(&["New guest", "New recipe", "New timer"]),
        "New recipe" => form(""),
        "type Soup" => form("Soup"),
        _ => titled("Recipes", rows(&["Bread", "Soup"]).into_iter().chain([at(Role::Button, "Add recipe", 220, 170)])),
    });
    assert_eq!(tapped, ["add", "New recipe", "type Soup", "Save"]);
    assert!(matches!(end, Next::Done(_)), "{end:?}");
}

#[test]
fn an_option_is_picked_from_a_list_that_was_seen_as_one_box_and_its_form_is_saved() {
    let form = |value: &str, is_open: bool| {
        let mut list = Element::new(Role::Field, Rect::new(10, 245, 160, 320)).labelled("Small");
        let options = (0..).zip(["Small", "Medium", "Large"]);
        list.lines = options.flat_map(|(place, option)| at(Role::Text, option, 14, 250 + 22 * place).lines).collect();
        let chooser =
            [at(Role::Text, "Portion", 10, 200), at(Role::Button, value, 10, 222), icon("dropdown", 140, 222)];
        titled("Options", chooser.into_iter().chain(is_open.then_some(list)).chain([at(Role::Button, "Save", 10, 400)]))
    };
    let home = || titled("Welcome", rows(&["Settings"]));
    let (tapped, _) = pursue("set the portion to Large", home(), |label| match label {
        "Settings" => form("Small", false),
        "Small" => form("Small", true),
        "Large" => form("Large", false),
        _ => home(),
    });
    assert_eq!(tapped, ["Settings", "Small", "Large", "Save"]);
}

#[test]
fn a_name_is_not_replaced_in_a_field_that_holds_another() {
    let list = || titled("Guests", rows(&["Lena", "Robin"]));
    let form = field("Name", "Robin", 200).into_iter().chain(field("Seat", "4", 280));
    let form = titled("Edit guest", form.chain([at(Role::Button, "Save", 10, 400)]));
    let (tapped, end) = pursue("rename the guest Lena to Leni", list(), |_| form.clone());
    assert!(tapped[0] == "Lena" && !tapped.contains(&"type Leni".into()), "{tapped:?}");
    assert!(matches!(end, Next::Stuck(_)), "{end:?}");
}

#[test]
fn an_items_box_is_not_ticked_for_a_deed_of_another_kind() {
    let list = || titled("Orders", [at(Role::Checkbox, "Paint", 10, 200), at(Role::Checkbox, "Nails", 10, 250)]);
    let mut ticked = list();
    ticked.elements[2].state.push(tapsight_screen::State::Checked);
    assert!(matches!(pursue("archive the order Paint", ticked, |_| list()).1, Next::Stuck(_)));
}

#[test]
fn a_place_that_is_named_like_a_command_is_only_opened() {
    let home = titled("Welcome", rows(&["Export", "Guests"]));
    let (tapped, end) = pursue("open the export page", home, |_| {
        titled("Export", [at(Role::Text, "Which format?", 10, 200), at(Role::Button, "Continue", 10, 250)])
    });
    assert_eq!(tapped, ["Export"]);
    assert!(matches!(end, Next::Done(_)), "{end:?}");
}

#[test]
fn a_search_chooses_no_language() {
    let home = || titled("Welcome", rows(&["Language"]));
    let (tapped, _) = pursue("open the pantry", home(), |label| match label {
        "Language" => titled("Pick one", rows(&["English", "Deutsch", "Norsk"])),
        _ => home(),
    });
    assert!(tapped.contains(&"Language".into()) && !tapped.iter().any(|label| label == "Deutsch" || label == "Norsk"));
}

#[test]
fn a_menu_that_its_icon_has_hidden_is_brought_back() {
    let page = |has_its_menu: bool| {
        let menu = rows(&["Recipes", "Guests", "Oven"]).into_iter().filter(|_| has_its_menu);
        let menu = menu.map(|row| Element::new(Role::Row, Rect { right: 90, ..row.bounds }).labelled(&row.label));
        titled("Welcome", menu.chain([menu_icon()]))
    };
    let mut has_its_menu = true;
    let (tapped, _) = pursue("open the settings", page(true), |label| {
        has_its_menu ^= label == "menu";
        page(has_its_menu)
    });
    assert!(has_its_menu && tapped.iter().filter(|label| *label == "menu").count() == 2, "{tapped:?}");
}

#[test]
fn a_question_is_judged_before_the_links_of_its_page_and_a_caption_is_none() {
    let kinds = [("sign-out", "log out"), ("destroy", "delete"), ("money", "pay")];
    let policy = Policy::default().avoiding(kinds.map(|(kind, phrase)| (kind.to_owned(), vec![phrase.to_owned()])));
    let harm = |others: Vec<Element>| {
        let top = [text("Home / Change password / Log out", 60, 16), at(Role::Button, "Yes", 10, 400)];
        let screen = Screen::new(400, 900, top.into_iter().chain(others).collect());
        let button = crate::Control::of(&screen.elements[1], &screen);
        policy.harm(&button, &screen, &mut Matcher::without_meaning()).map(String::from)
    };
    assert_eq!(harm(vec![text("Delete this shelf?", 200, 16)]).as_deref(), Some("destroy"));
    assert_eq!(harm(vec![at(Role::Text, "Who pays?", 10, 200), at(Role::Field, "", 200, 200)]), None);
}

#[test]
fn a_button_that_sets_something_else_does_not_save_the_form() {
    let form = |town| {
        let buttons = [at(Role::Button, "Set new password", 10, 380), at(Role::Button, "Update profile", 10, 440)];
        titled("Profile", field("Town", town, 200).into_iter().chain(field("Street", "", 280)).chain(buttons))
    };
    let (tapped, _) = pursue("set my town to Oslo", titled("Welcome", rows(&["Profile"])), |label| {
        form(if label == "Profile" { "" } else { "Oslo" })
    });
    assert_eq!(tapped, ["Profile", "type Oslo", "Update profile"]);
}

#[test]
fn neither_the_goals_verb_nor_a_box_with_one_of_its_words_is_the_list_that_it_asks_for() {
    let home = || titled("Welcome", rows(&["Books list"]));
    let (_, end) = pursue("list the publishers", home(), |_| titled("Titles", rows(&["Emma", "Walden", "Ulysses"])));
    assert!(matches!(end, Next::Stuck(_)), "{end:?}");
    let book = Screen::new(400, 900, vec![text("Book details", 30, 24), at(Role::Checkbox, "Archive", 10, 200)]);
    let (_, end) = pursue("show the archived books", book.clone(), |_| book.clone());
    assert!(matches!(end, Next::Stuck(_)), "{end:?}");
}
