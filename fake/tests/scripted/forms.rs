//! Goals that give a form several values.

use tapsight_fake::FakePhone;

use crate::support::pursue;

fn lessons() -> FakePhone {
    FakePhone::new(|ui| match ui.page().as_str() {
        "home" => {
            ui.title("Lessons");
            ui.bar_icon("add").then(|| ui.go("form"));
            ui.row("Scales", "Piano");
            (!ui.value("saved").is_empty()).then(|| ui.row(&ui.value("saved"), &ui.value("chosen")));
        }
        "form" => {
            ui.title("New lesson");
            ui.inline_field("Duration", "Required");
            ui.inline_field("Name", "Required");
            ui.row("Instrument", &ui.value("chosen")).then(|| ui.go("instruments"));
            ui.stepper("Pupils");
            if ui.button("Save") {
                ui.set("saved", &ui.value("Name"));
                ui.back();
            }
        }
        _ => {
            ui.dialog("Instrument");
            for name in ["Piano", "Violin", "Guitar"] {
                ui.row(name, "").then(|| ui.set("pointed at", name));
            }
            ui.text(&format!("Number {}", ui.value("pointed at").len()));
            if ui.button("Confirm") {
                ui.set("chosen", &ui.value("pointed at"));
                ui.back();
            }
        }
    })
}

#[test]
fn each_value_finds_its_frameless_field_its_picker_or_its_stepper() {
    let phone = lessons();
    let attempt = pursue(&phone, "add a 45 minute violin lesson called Bowing for 4 pupils");
    assert!(attempt.is_reached, "{}", attempt.summary());
    assert_eq!(
        ["saved", "Duration", "chosen", "Pupils"].map(|name| phone.value(name)),
        ["Bowing", "45", "Violin", "4"]
    );
}

#[test]
fn a_name_that_the_form_did_not_take_is_not_excused_by_another_row() {
    let phone = lessons();
    let attempt = pursue(&phone, "add a lesson called Bowing, after Scales");
    assert!(!attempt.is_reached && attempt.account.contains("scales"), "{}", attempt.summary());
}

#[test]
fn a_form_is_not_sent_without_the_name_that_the_goal_gives() {
    let phone = FakePhone::new(|ui| match ui.page().as_str() {
        "home" => {
            ui.title("Alarms");
            ui.bar_icon("add").then(|| ui.go("form"));
        }
        _ => {
            ui.title("New alarm");
            ui.field("Password");
            ui.checkbox("Weekdays");
            ui.button("Save").then(|| ui.log("saved"));
        }
    });
    assert!(!pursue(&phone, "add a weekdays alarm called Work").is_reached && phone.log().is_empty());
}
