//! What lies on another page of a list or in a folded section, and what only looks like the thing sought.

use super::*;

#[test]
fn a_list_is_followed_from_page_to_page() {
    let page = |number: usize| {
        let names = [["Ada", "Bo"], ["Cy", "Di"], ["Eve", "Lena"]][number];
        let number = Element::new(Role::Text, Rect::new(150, 400, 166, 416)).labelled(&(number + 1).to_string());
        titled("Tonight", rows(&names).into_iter().chain([number, icon("chevron right", 200, 400)]))
    };
    let mut number = 0;
    let (tapped, _) = pursue("open the guest Lena", page(0), |label| {
        number += usize::from(label == "chevron right");
        if label == "Lena" { titled("Lena", []) } else { page(number) }
    });
    assert_eq!(tapped, ["chevron right", "chevron right", "Lena"]);
}

#[test]
fn an_accordions_other_sections_come_before_what_one_has_unfolded() {
    let page = |open: &str| {
        let mut labels = vec!["Figs", "Limes", "Pears"];
        if let Some(at) = labels.iter().position(|head| *head == open) {
            labels.insert(at + 1, if open == "Pears" { "Bosc" } else { "Ripe ones" });
        }
        Screen::new(400, 900, rows(&labels))
    };
    let (tapped, _) = pursue("tap \"Bosc\"", page(""), page);
    assert!(tapped.contains(&"Bosc".into()) && !tapped.contains(&"Ripe ones".into()), "{tapped:?}");
}

#[test]
fn a_columns_heading_does_not_set_its_value() {
    let table = |order: &[&str]| titled("Guests", rows(order));
    let (_, end) = pursue("set my first name to Robin", table(&["First name", "Zoe", "Robin Hill"]), |_| {
        table(&["First name", "Robin Hill", "Zoe"])
    });
    assert!(matches!(end, Next::Stuck(_)), "{end:?}");
}

#[test]
fn a_lists_first_row_is_no_title() {
    let list = [at(Role::Row, "Inbox", 10, 30)].into_iter();
    let list = list.chain((0..).zip(["Lena", "Ada", "Bo"]).map(|(place, name)| text(name, 80 + 90 * place, 18)));
    let list = Screen::new(400, 900, list.collect());
    assert_ne!(crate::layout::heading(&list).map(|title| title.label.as_str()), Some("Lena"));
}

#[test]
fn things_of_another_kind_are_not_those_that_their_name_begins_with() {
    let ending = |row: &str| {
        pursue("show the books", titled("Welcome", rows(&[row, "Help"])), |label| {
            titled(label, rows(&["One", "Two", "Three"]))
        })
        .1
    };
    assert!(matches!(ending("Book clubs"), Next::Stuck(_)));
    assert!(matches!(ending("Book list"), Next::Done(_)));
}

#[test]
fn a_field_is_not_the_list_that_a_goal_asks_to_see() {
    let page = || titled("Welcome", field("Old letters", "Drafts", 200));
    let (_, end) = pursue("show the old letters", page(), |_| page());
    assert!(matches!(end, Next::Stuck(_)), "{end:?}");
}

#[test]
fn a_tab_without_the_goals_words_does_not_do_its_deed() {
    let tabs = || [at(Role::Tab, "Overview", 10, 160), at(Role::Tab, "Subscriptions", 200, 160)];
    let (tapped, end) =
        pursue("unsubscribe from the list garden", titled("Lists", rows(&["Garden", "Chess"])), |label| {
            let entries = if label == "Subscriptions" { rows(&["Daily", "Weekly", "Monthly"]) } else { Vec::new() };
            titled("Garden", tabs().into_iter().chain(entries))
        });
    assert!(matches!(end, Next::Stuck(_)), "{tapped:?} {end:?}");
}
