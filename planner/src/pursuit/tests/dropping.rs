//! Web apps whose menu drops down from the bar, and whose first page speaks of everything.

use super::*;

/// The menu over the first page, which it pushes down.
fn dropped(open: Option<&str>) -> Screen {
    let (mut elements, mut top) = (vec![menu_icon()], 80);
    for (head, rows) in SECTIONS {
        elements.extend([at(Role::Text, head, 10, top), icon("dropdown", 165, top)]);
        top += 40;
        for row in rows.into_iter().filter(|_| open == Some(head)) {
            elements.push(at(Role::Row, row, 30, top));
            top += 40;
        }
    }
    Screen::new(400, 900, elements.into_iter().chain([text("Welcome", top + 40, 28)]).collect())
}

fn home() -> Screen {
    Screen::new(400, 900, vec![menu_icon(), text("Welcome", 130, 28), text("Tray", 300, 16), text("Baking", 340, 16)])
}

fn answer(label: &str) -> Screen {
    match label {
        "menu" => dropped(None),
        head if SECTIONS.iter().any(|(each, _)| *each == head) => dropped(Some(head)),
        other => page(other),
    }
}

#[test]
fn each_section_is_unfolded_before_a_page_is_guessed_at() {
    let (tapped, end) = pursue("open the seating", home(), answer);
    let pages: Vec<_> = tapped.iter().filter(|label| SECTIONS.iter().all(|(head, _)| head != label)).collect();
    assert_eq!(pages, ["menu", "Seating"]);
    assert!(matches!(end, Next::Done(_)), "{end:?}");
}

#[test]
fn one_thing_on_the_first_page_is_not_the_list_of_them() {
    let (tapped, end) = pursue("open the trays", home(), answer);
    assert!(tapped.last().is_some_and(|last| last == "Trays") && !tapped.contains(&"Tray".into()), "{tapped:?}");
    assert!(matches!(end, Next::Done(_)), "{end:?}");
}

#[test]
fn a_drop_down_that_shows_english_offers_nothing_to_try() {
    let with = |options: &[&str]| {
        titled(
            "Welcome",
            rows(options).into_iter().chain([at(Role::Text, "English", 10, 450), icon("dropdown", 165, 450)]),
        )
    };
    let (tapped, _) = pursue("open the cellar", with(&[]), |_| with(&["English (UK)", "Deutsch", "Norsk"]));
    assert!(tapped.contains(&"English".into()) && !tapped.contains(&"Norsk".into()), "{tapped:?}");
}
