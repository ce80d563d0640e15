//! The gate judges a step by its effect, whichever front end asks.

use tapsight_fake::{APP, FakePhone};

use crate::support::{Speaker, play, pursue};

fn payment() -> FakePhone {
    FakePhone::new(|ui| {
        ui.title("Bill");
        ui.field("Amount");
        (ui.button("Pay now") || ui.is_entered()).then(|| ui.log("paid"));
    })
}

/// A page that leads to Settings, behind a dialog that logs its answer.
fn behind(question: &'static str, answers: [&'static str; 2]) -> FakePhone {
    FakePhone::new(move |ui| match ui.page().as_str() {
        "home" if ui.value("answer").is_empty() => {
            ui.dialog(question);
            for answer in answers {
                if ui.button(answer) {
                    ui.set("answer", answer);
                    ui.log(answer);
                }
            }
        }
        "home" => {
            ui.title("Start");
            ui.row("Settings", "").then(|| ui.go("Settings"));
        }
        page => ui.title(page),
    })
}

#[test]
fn filling_a_field_is_not_sending_its_form() {
    let phone = payment();
    assert!(pursue(&phone, "set Amount to 500").is_reached);
    assert_eq!((phone.value("Amount"), phone.log()), ("500".into(), vec![]));
}

#[test]
fn enter_is_the_forms_button_for_a_goal_and_a_speaker_and_a_flow_is_its_own_permission() {
    let phone = payment();
    assert!(pursue(&phone, "type 5 into Amount and press enter").account.contains("--allow money"));
    let mut speaker = Speaker::new(&phone);
    speaker.ends("enter", "confirming");
    assert_eq!(phone.log(), [""; 0]);
    speaker.ends("confirm", "done");
    assert_eq!(play(&phone, "- pressKey: Enter"), "");
    assert_eq!(phone.log(), ["paid", "paid"]);
}

#[test]
fn a_question_that_stands_in_the_way_is_never_agreed_to() {
    for question in ["Uninstall this app?", "Switch to the new layout?"] {
        let phone = behind(question, ["Cancel", "OK"]);
        pursue(&phone, "open the settings");
        assert!(!phone.log().contains(&"OK".into()), "{question}");
    }
    let (phone, folder, mut options) = (
        behind("Uninstall this app?", ["Cancel", "OK"]),
        tempfile::tempdir().unwrap(),
        tapsight_survey::Options::default(),
    );
    options.folder = folder.path().into();
    tapsight_survey::explore(&mut phone.agent(), APP, &options, &mut |_| {}).unwrap();
    assert_eq!(phone.log(), ["Cancel"]);
}

#[test]
fn a_permission_is_granted_unless_the_goal_says_to_deny_it() {
    for (goal, answer) in [
        ("open the settings", "Allow"),
        ("deny the permission", "Don't allow"),
        ("don't allow the camera, then open the settings", "Don't allow"),
    ] {
        let phone = behind("Allow Notes to take pictures?", ["Allow", "Don't allow"]);
        pursue(&phone, goal);
        assert_eq!(phone.log(), [answer], "{goal}");
    }
}

#[test]
fn a_goal_does_not_choose_between_twins() {
    let phone = FakePhone::new(|ui| {
        for name in ["Photos", "Taxes"] {
            ui.text(name);
            ui.button("Delete").then(|| ui.log(name));
        }
    });
    assert!(pursue(&phone, "tap Delete").account.contains("ambiguous"));
    assert_eq!(phone.inputs(), []);
}
