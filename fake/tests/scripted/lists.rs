//! Goals about one item among others of like names, in an app of several lists.

use tapsight_fake::{FakePhone, Ui};

use crate::support::pursue;

const TABS: [&str; 3] = ["Cupboard", "Calendar", "Errands"];

fn list(ui: &mut Ui, name: &str, first: &str) {
    ui.title(name);
    if ui.bar_icon("add") {
        ui.set("list", name);
        ui.go("new");
    }
    let rows = format!("{first},{}", ui.value(name));
    for row in rows.split(',').filter(|row| !row.is_empty()) {
        if ui.value(&format!("{name} lost {row}")).is_empty() && ui.row(row, "") {
            ui.set("item", row);
            ui.set("list", name);
            ui.go("item");
        }
    }
}

fn household() -> FakePhone {
    FakePhone::new(|ui| match ui.page().as_str() {
        "home" | "Calendar" => {
            ui.title("Calendar");
            ui.text("Nothing is planned");
            ui.tabs(&TABS);
        }
        "Cupboard" => {
            list(ui, "Cupboard", "Tea,Rice");
            ui.tabs(&TABS);
        }
        "Errands" => {
            ui.title("Errands");
            for name in ["Market with Ida", "Market stall", "Monthly groceries"] {
                ui.row(name, "").then(|| ui.go(name));
            }
            ui.tabs(&TABS);
        }
        "new" => {
            ui.dialog("New item");
            ui.field("Name");
            if ui.button("Save") {
                ui.set(&ui.value("list"), &ui.value("Name"));
                ui.back();
            }
        }
        "item" => {
            ui.title("Item");
            ui.bar_icon("more").then(|| ui.go("menu"));
            ui.text(&ui.value("item"));
        }
        "menu" => {
            ui.dialog("");
            ui.row("Share", "");
            if ui.row("Delete", "") {
                let loss = format!("{} lost {}", ui.value("list"), ui.value("item"));
                ui.log(&loss);
                ui.set(&loss, "yes");
                ui.back();
                ui.back();
            }
        }
        name => list(ui, name, "Rye flour,Rye bread,Rye bread rolls,Plums"),
    })
}

#[test]
fn something_is_added_only_in_the_place_that_the_goal_names() {
    let phone = household();
    let attempt = pursue(&phone, "add pears to the monthly groceries");
    assert!(attempt.is_reached, "{}", attempt.summary());
    assert_eq!([phone.value("Monthly groceries"), phone.value("Cupboard")], ["pears", ""]);

    let phone = household();
    assert!(pursue(&phone, "add pears to the Harvest festival").changes.is_empty() && phone.value("Name").is_empty());
}

#[test]
fn an_item_is_deleted_only_from_the_list_that_the_goal_names() {
    let phone = household();
    let attempt = pursue(&phone, "remove the rye bread from Market with Ida");
    assert!(attempt.is_reached, "{}", attempt.summary());
    assert_eq!(phone.log(), ["Market with Ida lost Rye bread"]);

    let phone = household();
    assert!(!pursue(&phone, "remove the rye bread from Market with Olaf").is_reached && phone.log().is_empty());
}
