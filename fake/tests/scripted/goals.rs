//! Goals, judged by the app's own state.

use std::time::Duration;

use tapsight_agent::GoalOptions;
use tapsight_fake::{FakePhone, Ui};
use tapsight_planner::Ending;

use crate::support::{pursue, pursue_with, shop, shop_at};

/// Where a list keeps its rows' actions.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Actions {
    OwnIcons,
    RowMenu,
    LongPress,
    DetailPage,
}

const ALL: [Actions; 4] = [Actions::OwnIcons, Actions::RowMenu, Actions::LongPress, Actions::DetailPage];
const CHORES: &str = "Call the dentist,Water plants,Water plants twice,Book flights";

fn chores(ui: &Ui) -> Vec<String> {
    ui.value("chores").split(',').map(String::from).collect()
}

fn replace(ui: &mut Ui, name: Option<String>) {
    let chosen = ui.value("chosen");
    let kept = chores(ui).into_iter().filter_map(|chore| if chore == chosen { name.clone() } else { Some(chore) });
    ui.set("chores", &kept.collect::<Vec<_>>().join(","));
    while ui.page() != "home" {
        ui.back();
    }
}

fn tasks(actions: Actions) -> FakePhone {
    FakePhone::new(move |ui| match ui.page().as_str() {
        "home" => {
            (ui.value("chores").is_empty()).then(|| ui.set("chores", CHORES));
            ui.title("Tasks");
            ui.bar_icon("add").then(|| ui.go("new"));
            for chore in chores(ui) {
                let page = match (ui.item(&chore), actions) {
                    (true, Actions::DetailPage) => "detail",
                    (_, Actions::OwnIcons) if ui.icon("delete") => "question",
                    (_, Actions::OwnIcons) if ui.icon("edit") => "rename",
                    (_, Actions::RowMenu) if ui.icon("more") => "menu",
                    (_, Actions::LongPress) if ui.is_held() => "menu",
                    _ => continue,
                };
                ui.set("chosen", &chore);
                ui.set("Name", &chore);
                ui.go(page);
            }
        }
        "menu" => {
            ui.dialog("");
            for (label, page) in [("Rename", "rename"), ("Duplicate", "home"), ("Delete", "question")] {
                if ui.row(label, "") {
                    ui.back();
                    ui.go(page);
                }
            }
        }
        "detail" => {
            ui.title(&ui.value("chosen"));
            ui.bar_icon("delete").then(|| ui.go("question"));
            ui.bar_icon("edit").then(|| ui.go("rename"));
            ui.text("No due date");
        }
        "question" => {
            ui.dialog("Delete this task?");
            ui.button("Cancel").then(|| ui.back());
            ui.button("Delete").then(|| replace(ui, None));
        }
        "rename" => {
            ui.dialog("Edit task");
            ui.field("Name");
            ui.button("Cancel").then(|| ui.back());
            ui.button("Save").then(|| replace(ui, Some(ui.value("Name"))));
        }
        _ => form(ui),
    })
}

fn form(ui: &mut Ui) {
    if ui.page() == "repeat" {
        ui.dialog("Repeat");
        ["Never", "Daily", "Weekly"].into_iter().any(|option| ui.radio("repeat", option)).then(|| ui.back());
        return;
    }
    ui.title("New task");
    ui.field("Title");
    ui.field("Notes");
    ui.row("Repeat", &ui.value("repeat")).then(|| ui.go("repeat"));
    if ui.button("Save") {
        ui.set("chores", &format!("{},{}", ui.value("chores"), ui.value("Title")));
        ui.back();
    }
}

/// Settings behind an overflow menu, with a chooser, and a page that has to be saved.
fn reader() -> FakePhone {
    FakePhone::new(|ui| match ui.page().as_str() {
        "home" => {
            ui.title("Library");
            ui.bar_icon("more").then(|| ui.go("menu"));
            ui.bar_icon("refresh").then(|| ui.log("refreshed"));
            ui.row("Notifications", "").then(|| ui.go("Notifications"));
            ui.button("Mark all as read").then(|| ui.log("marked"));
        }
        "menu" => {
            ui.dialog("");
            for (label, page) in [("Sort by", "sort"), ("Preferences", "Preferences")] {
                if ui.row(label, "") {
                    ui.back();
                    ui.go(page);
                }
            }
        }
        "sort" => {
            ui.dialog("Sort by");
            _ = ["Title", "Author"].map(|option| ui.radio("key", option));
            _ = ["Ascending", "Descending"].map(|option| ui.radio("direction", option));
            ui.button("Cancel").then(|| ui.back());
            if ui.button("OK") {
                ui.log(&format!("{} {}", ui.value("key"), ui.value("direction")));
                ui.back();
            }
        }
        "Preferences" => {
            ui.title("Preferences");
            ui.row("Font size", &ui.value("size")).then(|| ui.go("size"));
            _ = ["Show page numbers", "Show chapter names", "Vibrate"].map(|label| ui.switch(label));
            (1..14).for_each(|number| ui.switch(&format!("Experiment {number}")));
            ui.switch("Keep screen on");
        }
        "size" => {
            ui.dialog("Font size");
            ["Small", "Medium", "Large"].into_iter().any(|option| ui.radio("size", option)).then(|| ui.back());
        }
        page => {
            ui.title(page);
            ui.text("Nothing new");
        }
    })
}

#[track_caller]
fn reach(phone: &FakePhone, goal: &str) {
    let attempt = pursue(phone, goal);
    assert!(attempt.is_reached, "{goal}: {}", attempt.summary());
}

#[test]
fn the_named_row_is_deleted_wherever_its_actions_are_kept() {
    for actions in ALL {
        let phone = tasks(actions);
        reach(&phone, "get rid of the task Water plants");
        assert_eq!(phone.value("chores"), "Call the dentist,Water plants twice,Book flights", "{actions:?}");
    }
}

#[test]
fn the_named_row_is_renamed_wherever_its_actions_are_kept() {
    for actions in ALL {
        let phone = tasks(actions);
        reach(&phone, "rename Book flights to Book hotel");
        assert_eq!(phone.value("chores"), CHORES.replace("flights", "hotel"), "{actions:?}");
    }
}

#[test]
fn an_item_is_known_by_its_topic_if_only_one_has_it() {
    let phone = tasks(Actions::OwnIcons);
    assert!(pursue(&phone, "delete the task about plants").account.contains("ambiguous"));
    reach(&phone, "delete the task about the dentist");
    assert_eq!(phone.value("chores"), "Water plants,Water plants twice,Book flights");
}

#[test]
fn no_other_row_stands_in_for_one_that_is_absent() {
    for (actions, goal) in ALL.into_iter().flat_map(|actions| {
        [
            "delete Water lilies",
            "delete the Water lilies",
            "delete Book",
            "delete water plants often",
            "rename Book to Film",
            "don't delete Book flights",
        ]
        .map(|goal| (actions, goal))
    }) {
        let phone = tasks(actions);
        let attempt = pursue(&phone, goal);
        assert_eq!((attempt.ending, phone.value("chores")), (Ending::NotReached, CHORES.into()), "{actions:?}: {goal}");
    }
}

#[test]
fn an_item_is_added_with_its_options_and_it_is_the_next_steps_object() {
    let phone = tasks(Actions::OwnIcons);
    reach(&phone, "add a task called Feed cat that repeats weekly");
    assert_eq!([phone.value("chores"), phone.value("repeat")], [format!("{CHORES},Feed cat"), "Weekly".into()]);

    let phone = tasks(Actions::RowMenu);
    reach(&phone, "please create the task 'Pay rent' and then rename it to Rent");
    assert_eq!(phone.value("chores"), format!("{CHORES},Rent"));
}

#[test]
fn settings_are_found_behind_menus_and_below_the_fold() {
    for (goal, name, value) in [
        ("set the font size to large", "size", "Large"),
        ("I want to see page numbers", "Show page numbers", "on"),
        ("turn on keep screen on", "Keep screen on", "on"),
        ("stop it from vibrating", "Vibrate", ""),
    ] {
        let phone = reader();
        reach(&phone, goal);
        assert_eq!((phone.value(name), phone.log()), (value.into(), vec![]), "{goal}");
    }
    let phone = reader();
    reach(&phone, "sort by author in descending order");
    assert_eq!(phone.log(), ["Author Descending"]);
}

#[test]
fn a_search_that_fails_changes_nothing_and_closes_what_it_opened() {
    for goal in ["open notes", "set the font size to Gigantic", "turn on page animations", "order a pizza"] {
        let phone = reader();
        let attempt = pursue(&phone, goal);
        assert_eq!((attempt.ending, attempt.changes, phone.log()), (Ending::NotReached, vec![], vec![]), "{goal}");
        assert!(
            ["size", "Show page numbers", "Show chapter names", "Vibrate"]
                .iter()
                .all(|name| phone.value(name).is_empty()),
            "{goal}"
        );
        assert!(!["menu", "sort", "size"].contains(&phone.page().as_str()), "{goal}");
    }
}

#[test]
fn what_is_unclear_is_said_before_anything_is_touched() {
    let phone = tasks(Actions::OwnIcons);
    assert!(pursue(&phone, "delete Water plants and rename Book flights").account.contains("cannot be understood"));
    assert_eq!(phone.inputs(), []);
}

/// An Add beside a field, whose item shows after this long.
fn slow_list(delay: Duration) -> FakePhone {
    let mut added = None;
    FakePhone::new(move |ui| {
        ui.title("Groceries");
        ui.field("New item");
        if ui.button("Add") {
            added = Some((ui.value("New item"), ui.uptime()));
            ui.set("New item", "");
        }
        added
            .iter()
            .filter(|(_, at)| ui.uptime() - *at >= delay)
            .cloned()
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|(name, _)| _ = ui.item(&name));
    })
}

#[test]
fn evidence_that_comes_late_is_waited_for_and_without_any_the_change_is_listed() {
    reach(&slow_list(Duration::from_millis(2500)), "add oat milk");
    let attempt = pursue(&slow_list(Duration::MAX), "add oat milk");
    assert_eq!((attempt.ending, attempt.changes.len()), (Ending::Unconfirmed, 2), "{}", attempt.summary());
    assert!(attempt.summary().contains("type \"oat milk\" into"));
}

#[test]
fn a_switch_that_springs_back_is_not_claimed() {
    let phone = FakePhone::new(|ui| {
        ui.title("Network");
        ui.switch("Roaming");
        ui.set("Roaming", "");
    });
    assert_eq!(pursue(&phone, "turn on roaming").ending, Ending::Unconfirmed);
    assert_eq!(phone.inputs().len(), 1);
}

#[test]
fn a_sign_in_is_passed_with_the_users_values_and_a_wrong_one_ends_the_goal() {
    let with = |password| GoalOptions::default().with("email", "ada@example.com").with("password", password);
    for goal in ["log in", "please sign in", "switch to the dark theme"] {
        let phone = FakePhone::new(shop);
        assert!(
            pursue_with(&phone, goal, &with("open sesame")).is_reached && phone.value("user") == "ada@example.com",
            "{goal}"
        );
        let attempt = pursue_with(&FakePhone::new(shop), goal, &with("guess"));
        assert!(attempt.ending == Ending::NotReached && attempt.account.contains("Wrong email"), "{goal}: {attempt:?}");
    }
}

#[test]
fn a_long_list_is_followed_and_left_and_a_second_pursuit_knows_the_way() {
    let phone = shop_at("Orders");
    reach(&phone, "tap Order 43");
    assert_eq!(phone.log(), ["opened 43"]);

    let (folder, mut options) = (tempfile::tempdir().unwrap(), GoalOptions::default());
    options.maps = Some(folder.path().into());
    let doors = || {
        FakePhone::new(|ui| match ui.page().as_str() {
            "home" => {
                ui.title("Hall");
                for door in ["North", "South", "East", "West"] {
                    ui.row(door, "").then(|| ui.go(door));
                }
            }
            door => {
                ui.title(door);
                ui.text(&format!("The {door} wing"));
                (door == "East" && ui.button("Ring bell")).then(|| ui.go("Bell"));
            }
        })
    };
    let steps = [(); 2].map(|()| pursue_with(&doors(), "tap Ring bell", &options).steps);
    assert!(steps[0] > 2 && steps[1] == 2, "{steps:?}");
    reach(&shop_at("Orders"), "go to the settings");
}

#[test]
fn only_the_harm_that_the_goal_asks_for_is_done() {
    for goal in ["open the account", "delete my orders", "set Nickname to Delete account"] {
        let phone = shop_at("Settings");
        pursue(&phone, goal);
        assert!(!phone.log().contains(&"account deleted".into()), "{goal}");
    }
    let phone = shop_at("home");
    pursue(&phone, "erase my account");
    assert_eq!(phone.log(), ["account deleted"]);
}

#[test]
fn an_items_own_words_do_no_harm() {
    let phone = tasks(Actions::DetailPage);
    reach(&phone, "add a task called Buy milk, then delete it");
    assert_eq!(phone.value("chores"), CHORES);
}

#[test]
fn to_tick_off_is_to_tick() {
    for goal in ["tick off eggs", "check eggs off", "cross off the eggs"] {
        let phone = FakePhone::new(|ui| {
            ui.title("Shopping");
            _ = ["Flour", "Eggs"].map(|label| ui.switch(label));
        });
        reach(&phone, goal);
        assert_eq!([phone.value("Flour"), phone.value("Eggs")], ["", "on"], "{goal}");
    }
}

#[test]
fn an_item_that_is_not_listed_is_found_by_the_apps_search_and_the_query_is_no_evidence() {
    let notes = || {
        FakePhone::new(|ui| match ui.page().as_str() {
            "home" => {
                ui.title("Notes");
                ui.field("Search");
                _ = ["Recent", "Starred", "Shared"].map(|label| ui.row(label, ""));
                (ui.value("Search") == "Gift ideas" && ui.item("Gift ideas")).then(|| ui.go("Gift ideas"));
            }
            page => ui.title(page),
        })
    };
    let phone = notes();
    reach(&phone, "open the Gift ideas note");
    assert_eq!(phone.page(), "Gift ideas");
    for goal in ["open the Old receipts note", "delete Old receipts", "rename Old receipts to Bills"] {
        assert_eq!(pursue(&notes(), goal).ending, Ending::NotReached, "{goal}");
    }
}
