//! Apps that keep records: their tables, their long forms, and drawers that stay open.

use super::*;

fn cell(role: Role, label: &str, column: i32, top: i32) -> Element {
    Element::new(role, Rect::new(40 + 120 * column, top, 130 + 120 * column, top + 16)).labelled(label)
}

/// Each row has a checkbox, a name and two more cells.
fn table(title: &str, names: &[&str]) -> Screen {
    let row = |(place, name): (i32, &&str)| {
        let top = 200 + 50 * place;
        let mark = Element::new(Role::Checkbox, Rect::new(10, top, 26, top + 16));
        [mark, cell(Role::Text, name, 0, top), cell(Role::Text, "in use", 1, top), cell(Role::Text, "Oslo", 2, top)]
    };
    titled(title, (0..).zip(names).flat_map(row))
}

fn editor(name: &str) -> Screen {
    let fields = field("Name", name, 200).into_iter().chain(field("Town", "Oslo", 280));
    titled("Edit shelf", fields.chain([at(Role::Button, "Save", 10, 400), at(Role::Button, "Delete", 220, 400)]))
}

#[test]
fn a_tables_row_is_opened_by_its_name_and_deleted_on_the_page_that_asks() {
    let mut deletes = 0;
    let (tapped, end) = pursue("delete the shelf Jars", table("Shelves", &["Tins", "Jars", "Bags"]), |label| {
        deletes += usize::from(label == "Delete");
        match deletes {
            0 => editor(label),
            1 => {
                titled("Last step", [at(Role::Text, "Jars will be lost", 10, 200), at(Role::Button, "Delete", 10, 250)])
            }
            _ => table("Shelves", &["Tins", "Bags"]),
        }
    });
    assert_eq!(tapped, ["Jars", "Delete", "Delete"]);
    assert!(matches!(end, Next::Done(_)), "{end:?}");
}

#[test]
fn a_column_of_checkboxes_is_not_deleted_by_its_heading() {
    let rights = || {
        let mark = |top| Element::new(Role::Checkbox, Rect::new(300, top, 316, top + 16));
        titled("Cooks", [cell(Role::Button, "Add", 1, 200), cell(Role::Button, "Delete", 2, 200), mark(235), mark(270)])
    };
    let (_, end) = pursue("delete the group Cooks", titled("Groups", rows(&["Cooks", "Waiters"])), |_| rights());
    assert!(matches!(end, Next::Stuck(_)), "{end:?}");
    let (tapped, _) = pursue("delete the group Cooks", rights(), |_| rights());
    assert!(!tapped.contains(&"Delete".into()), "{tapped:?}");
}

#[test]
fn a_drawer_that_stays_open_is_closed_to_see_the_page_under_it() {
    let with_drawer = |lines: [&str; 3]| {
        let names = ["Recipes", "Pantry", "Guests", "Oven", "Garden", "Cellar"];
        let row = |(place, name): (i32, &str)| {
            Element::new(Role::Row, Rect::new(0, 120 + 50 * place, 200, 165 + 50 * place)).labelled(name)
        };
        let beside = (0..).zip(lines).map(|(place, line)| at(Role::Text, line, 240, 200 + 60 * place));
        let mut screen =
            Screen::new(400, 900, [menu_icon()].into_iter().chain((0..).zip(names).map(row)).chain(beside).collect());
        screen.overlay = Some(Rect::new(0, 0, 220, 900));
        screen
    };
    let mut has_led = false;
    let (tapped, end) = pursue("open the pantry", page("Welcome"), |label| {
        has_led |= label == "Pantry";
        match (label, has_led) {
            ("menu", false) => with_drawer(["Hello", "Good day", "News"]),
            ("menu", true) => page("Pantry"),
            _ => with_drawer(["Flour", "Rice", "Oats"]),
        }
    });
    assert_eq!(tapped, ["menu", "Pantry", "menu"]);
    assert!(matches!(end, Next::Done(_)), "{end:?}");
}

#[test]
fn the_name_in_a_long_form_is_not_the_users_own() {
    let form = ["Name", "Width", "Depth", "Wood"].into_iter().zip(0..);
    let form = titled("Shelf", form.flat_map(|(caption, place)| field(caption, "", 180 + 80 * place)));
    let (tapped, _) = pursue("set my name to Robin", titled("Welcome", rows(&["Settings"])), |_| form.clone());
    assert!(tapped.contains(&"Settings".into()) && !tapped.contains(&"type Robin".into()), "{tapped:?}");
}

#[test]
fn a_setting_of_an_item_is_not_typed_over_its_name() {
    let form =
        || titled("Edit shelf", field("Name", "Jars", 200).into_iter().chain([at(Role::Button, "Save", 10, 400)]));
    let (tapped, end) = pursue("change the colour of Jars to Green", table("Shelves", &["Tins", "Jars"]), |_| form());
    assert!(tapped[0] == "Jars" && !tapped.contains(&"type Green".into()), "{tapped:?}");
    assert!(matches!(end, Next::Stuck(_)), "{end:?}");
}

#[test]
fn a_rows_empty_checkbox_does_not_show_that_it_is_not_available() {
    let (_, end) = pursue("mark the shelf Jars as not available", table("Shelves", &["Tins", "Jars"]), editor);
    assert!(matches!(end, Next::Stuck(_)), "{end:?}");
}

#[test]
fn buttons_before_a_name_are_its_own_and_its_path_is_no_twin() {
    let list = |names: &[&str]| {
        let row = |(place, name): (i32, &&str)| {
            let (top, path) = (200 + 50 * place, format!("/{}/", name.to_lowercase()));
            [icon("delete", 10, top), cell(Role::Row, name, 0, top), cell(Role::Text, &path, 1, top + 20)]
        };
        titled("Shelves", (0..).zip(names).flat_map(row))
    };
    let (tapped, end) = pursue("delete the shelf Jars", list(&["Tins", "Jars", "Bags"]), |label| match label {
        "delete" => list(&["Tins", "Bags"]),
        _ => list(&["Tins", "Jars", "Bags"]),
    });
    assert_eq!(tapped.last().unwrap(), "delete");
    assert!(matches!(end, Next::Done(_)), "{end:?}");
}

#[test]
fn a_kind_that_only_begins_alike_is_not_added() {
    let add = "Add new weight unit";
    let (tapped, _) =
        pursue("add a weight entry of 75 kg", titled("Welcome", rows(&["Weights"])), |label| match label {
            "Weights" => titled("Weight units", [at(Role::Button, add, 10, 200)]),
            _ => titled("Unit", field("Name", "", 200)),
        });
    assert!(tapped.contains(&"Weights".into()) && !tapped.contains(&"type 75".into()), "{tapped:?}");
}

#[test]
fn a_servers_error_page_is_no_success() {
    let refusal =
        || Screen::new(400, 900, vec![text("Forbidden (403)", 40, 28), text("The token has run out", 300, 16)]);
    for (goal, label) in [("archive everything", "Archive everything"), ("open the cellar", "Cellar")] {
        let (tapped, end) = pursue(goal, titled("Welcome", rows(&[label])), |_| refusal());
        assert!(tapped[0] == label && matches!(end, Next::Stuck(_)), "{tapped:?} {end:?}");
    }
}

/// A page of the shelf Jars, whose tabs stay whatever shows under them.
fn shelf(below: impl IntoIterator<Item = Element>) -> Screen {
    titled(
        "Jars",
        [cell(Role::Button, "Members", 0, 180), cell(Role::Button, "Delete", 1, 180)].into_iter().chain(below),
    )
}

fn question() -> Screen {
    shelf([at(Role::Text, "Are you sure?", 10, 260), at(Role::Button, "Delete Jars (oak)", 10, 310)])
}

#[test]
fn a_question_under_a_pages_tabs_is_answered_by_the_button_with_the_items_name() {
    let (tapped, end) =
        pursue("delete the shelf Jars", table("Shelves", &["Tins", "Jars", "Bags"]), |label| match label {
            "Jars" => shelf([]),
            "Delete" => question(),
            _ => table("Shelves", &["Tins", "Bags"]),
        });
    assert_eq!(tapped, ["Jars", "Delete", "Delete Jars (oak)"]);
    assert!(matches!(end, Next::Done(_)), "{end:?}");
}

#[test]
fn the_delete_of_what_holds_an_item_is_left_alone() {
    let members =
        || shelf([at(Role::Row, "Robin", 10, 260), at(Role::Row, "Sam", 10, 310), at(Role::Row, "Kim", 10, 360)]);
    let (tapped, _) = pursue("delete the member Robin", members(), |label| match label {
        "Robin" => titled(
            "Robin",
            [
                cell(Role::Button, "Members", 0, 180),
                cell(Role::Button, "Delete", 1, 180),
                text("Joined in May", 260, 16),
            ],
        ),
        "Delete" => question(),
        _ => members(),
    });
    assert!(tapped[0] == "Robin" && !tapped.contains(&"Delete".into()), "{tapped:?}");
}

#[test]
fn a_columns_heading_that_says_the_kind_is_not_the_item() {
    let lists = || titled("Shelves and racks", rows(&["Rack", "Jars", "Tins"]));
    let mut shown = lists();
    shown.elements.remove(0);
    shown.elements[0] = text("Racks", 30, 24);
    assert_eq!(pursue("delete the rack jars", shown, |_| lists()).0[0], "Jars");
}

#[test]
fn nothing_is_called_deleted_while_the_app_still_asks() {
    // The tabs make the question pass for the list's own page.
    let page = |body: [Element; 2]| {
        let tabs = (0..).zip(["Info", "Guests", "Rules", "Notes", "Files", "Hours"]);
        titled("Shelves", tabs.map(|(place, tab)| cell(Role::Tab, tab, place % 3, 160 + 30 * (place / 3))).chain(body))
    };
    let list = page([at(Role::Row, "Jars", 10, 260), icon("delete", 360, 260)]);
    let question = page([at(Role::Text, "Are you sure?", 10, 260), at(Role::Button, "Cancel", 10, 310)]);
    let policy = Policy::default().avoiding([("destroy".to_owned(), vec!["delete".to_owned()])]);
    let (tapped, end) = pursue_under(policy, "delete the shelf Jars", list, |_| question.clone());
    assert!(
        tapped[0] == "delete" && matches!(&end, Next::Stuck(why) if why.contains("still asks")),
        "{tapped:?} {end:?}"
    );
}

#[test]
fn a_new_thing_is_not_named_in_the_editor_of_an_old_one() {
    let (tapped, end) = pursue("create a shelf called Spices", titled("Welcome", rows(&["Edit"])), |_| editor("Jars"));
    assert!(tapped[0] == "Edit" && !tapped.contains(&"type Spices".into()), "{tapped:?} {end:?}");
}

#[test]
fn the_state_that_an_item_is_marked_with_is_a_checkbox_of_its_form() {
    let form = || {
        let mut form = editor("Jars");
        form.elements.push(at(Role::Checkbox, "Dusted", 10, 360));
        form
    };
    let (tapped, _) = pursue("mark the shelf Jars as dusted", titled("Shelves", rows(&["Tins", "Jars"])), |_| form());
    assert_eq!(tapped[..2], ["Jars", "Dusted"]);
}

#[test]
fn an_address_at_the_same_domain_is_no_way_to_the_one_that_is_named() {
    let home = || titled("Club", rows(&["ada@example.org", "Members"]));
    assert_eq!(pursue("remove the member bob@example.org", home(), |_| home()).0[0], "Members");
}

#[test]
fn a_question_on_the_items_own_page_is_answered() {
    let page = |body: Vec<Element>| {
        titled("Shelf", rows(&["Info", "Guests", "Rules", "Notes", "Files"]).into_iter().chain(body))
    };
    let own = || page(vec![at(Role::Row, "Jars", 10, 460), icon("delete", 360, 460)]);
    let policy = Policy::default().avoiding([("destroy".to_owned(), vec!["delete".to_owned()])]);
    let (tapped, _) = pursue_under(policy, "delete the shelf Jars", own(), |_| {
        page(vec![
            at(Role::Text, "Are you sure you want to delete it", 10, 460),
            at(Role::Button, "Yes, delete it", 10, 500),
        ])
    });
    assert_eq!(tapped[..2], ["delete", "Yes, delete it"]);
}

#[test]
fn a_note_among_a_forms_checkboxes_says_nothing_of_its_save() {
    let policy = Policy::default().avoiding([("send".to_owned(), vec!["share".to_owned()])]);
    let note = at(Role::Text, "Lets you share links with guests", 10, 230);
    let parts = vec![
        at(Role::Button, "Save", 10, 400),
        at(Role::Checkbox, "Links", 10, 200),
        note,
        at(Role::Checkbox, "Hints", 10, 300),
    ];
    let screen = Screen::new(400, 900, parts);
    let save = screen.elements.iter().find(|each| each.label == "Save").unwrap();
    assert_eq!(policy.harm(&crate::Control::of(save, &screen), &screen, &mut Matcher::without_meaning()), None);
}
