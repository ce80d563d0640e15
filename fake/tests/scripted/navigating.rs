//! Goals in apps whose pages share a drawer, unfold in place, or hold the like of what is asked for.

use tapsight_fake::{FakePhone, Ui};

use crate::support::pursue;

/// A task whose box is at the left, and whose text opens it or, in a plainer list, ticks it too.
fn tasks(text_opens: bool) -> FakePhone {
    FakePhone::new(move |ui| match ui.page().as_str() {
        "home" => {
            ui.title("Tasks");
            for name in ["Feed the cat", "Oil the gate", "Wash the car"] {
                match ui.value(&format!("{name} is gone")).is_empty().then(|| ui.task(name)) {
                    Some(true) if text_opens => (ui.set("open", name), ui.go("task")).0,
                    Some(true) => ui.set(name, if ui.value(name).is_empty() { "on" } else { "" }),
                    _ => {}
                }
            }
        }
        _ => {
            ui.title("Edit task");
            ui.bar_icon("close").then(|| ui.back());
            if ui.button("Delete task") {
                ui.set(&format!("{} is gone", ui.value("open")), "yes");
                ui.back();
            }
        }
    })
}

#[test]
fn a_task_is_opened_by_its_text_and_a_tick_that_this_causes_is_taken_back() {
    let phone = tasks(true);
    assert!(pursue(&phone, "delete Oil the gate").is_reached && phone.value("Oil the gate is gone") == "yes");
    let phone = tasks(false);
    let attempt = pursue(&phone, "delete Oil the gate");
    assert!(
        !attempt.is_reached && phone.value("Oil the gate").is_empty() && attempt.changes.len() == 1,
        "{}",
        attempt.summary()
    );
}

#[test]
fn sections_that_unfold_in_place_are_tried_without_going_back() {
    let phone = FakePhone::new(|ui| {
        ui.title("Help");
        for (section, first) in [("Part A", 0), ("Part B", 4), ("Part C", 8)] {
            ui.row(section, "").then(|| ui.set("open", section));
            let topics =
                "Fees Limits Cards Loans Travel Fraud Statements Transfers Savings Pensions Mortgages Insurance"
                    .split(' ');
            for topic in topics.skip(first).take(if ui.value("open") == section { 4 } else { 0 }) {
                ui.text(topic);
            }
            (ui.value("open") == "Part C" && section == "Part C" && ui.button("Call back")).then(|| ui.set("open", ""));
        }
    });
    let attempt = pursue(&phone, "tap Call back");
    assert!(attempt.is_reached && attempt.history.iter().all(|taken| taken.step != "go back"), "{}", attempt.summary());
}

fn house(ui: &mut Ui) {
    match ui.page().as_str() {
        "home" => {
            ui.title("Overview");
            ui.switch("Porch light");
            ui.row("Shopping", "").then(|| ui.go("list"));
        }
        _ => {
            ui.title("Shopping");
            ui.field("Add item");
            ui.button("Add").then(|| ui.log("added"));
        }
    }
}

#[test]
fn a_query_flips_no_switch_and_a_thing_is_not_added_to_a_list_of_other_things() {
    for goal in [
        "search the automations for \"porch\"",
        "create a new area called Garage",
        "show the history of the Porch light",
    ] {
        let phone = FakePhone::new(house);
        assert!(
            !pursue(&phone, goal).is_reached && phone.value("Porch light").is_empty() && phone.log().is_empty(),
            "{goal}"
        );
    }
}

#[test]
fn a_page_that_ignores_back_is_left_by_its_own_cancel() {
    let phone = FakePhone::new(|ui| {
        if ui.page() == "home" && !ui.value("open").is_empty() {
            ui.go("options");
        }
        match ui.page().as_str() {
            "options" => {
                ui.title("Sorting");
                ui.text("Newest first");
                if ui.button("Cancel") {
                    ui.set("open", "");
                    ui.back();
                }
            }
            "home" => {
                ui.title("Inbox");
                ui.row("Settings", "").then(|| ui.set("open", "yes"));
                ui.row("Household", "").then(|| ui.go("house"));
            }
            _ => {
                ui.title("Household");
                ui.switch("Vibration");
            }
        }
    });
    let attempt = pursue(&phone, "turn on vibration");
    assert!(
        attempt.is_reached && attempt.history.iter().any(|taken| taken.step.contains("Cancel")),
        "{}",
        attempt.summary()
    );
}

#[test]
fn a_label_that_is_only_a_part_of_the_goal_is_not_its_end() {
    let phone = FakePhone::new(|ui| {
        let page = ui.page();
        ui.title(if page == "home" { "Apps" } else { "Inbox" });
        (page == "home" && ui.row("Mail", "")).then(|| ui.go("inbox"));
    });
    assert!(!pursue(&phone, "show me the mail I have sent").is_reached);
}

#[test]
fn old_text_that_was_not_seen_is_replaced_all_the_same() {
    let phone = FakePhone::new(|ui| {
        (ui.value("begun").is_empty()).then(|| [ui.set("begun", "yes"), ui.set("Name", "Sam Carter")]);
        ui.title("Identity");
        ui.text("Name");
        match ui.value("Name").as_str() {
            "Sam Carter" => ui.unread_field("Name"),
            _ => ui.field("Name"),
        }
    });
    assert!(
        pursue(&phone, "set Name to Samantha").is_reached && phone.value("Name") == "Samantha",
        "{}",
        phone.value("Name")
    );
}
