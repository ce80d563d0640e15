//! Typing, judged by what the app's fields really hold.

use tapsight_simulator::Faults;

use crate::support::Phone;

fn value(phone: &Phone, id: &str) -> String {
    phone.js(&format!("document.getElementById('{id}').value")).as_str().unwrap().to_owned()
}

#[test]
fn every_printable_ascii_character_arrives() {
    let phone = Phone::at("profile");
    let text = format!("-{} 100%s %% %20 $(date) `date` ' \\", (' '..='~').collect::<String>());
    phone.run(&["type", &text, "--into", "Name"]).succeeds();
    assert_eq!(value(&phone, "name"), text);
}

#[test]
fn a_lost_or_swapped_key_is_mended_and_earlier_text_is_kept() {
    let phone = Phone::at("profile").with(Faults { lose_key: Some(3), ..Faults::default() });
    phone.run(&["type", "Margaret", "--into", "Name"]).prints("typing lost keys again");
    let phone = phone.with(Faults { swap_keys: Some(1), ..Faults::default() });
    phone.run(&["type", "Hamburg"]).prints("typing lost keys again");
    assert_eq!(value(&phone, "name"), "MargaretHamburg");
}

#[test]
fn a_field_that_keeps_losing_text_fails() {
    let phone = Phone::at("profile");
    phone.js("document.getElementById('name').maxLength = 6");
    phone.run(&["type", "Margaret", "--into", "Name"]).fails(1, "loses part of the text");
}

#[test]
fn reformatted_advancing_and_masked_fields_are_typed_into_once() {
    let count_keys = "window.keys = 0; addEventListener('keydown', (event) => (keys += event.key.length === 1))";
    let phone = Phone::at("profile");
    phone.js(count_keys);
    phone.run(&["type", "5552347890", "--into", "Phone"]).prints("read them back");
    phone.js("document.getElementById('code1').focus()");
    phone.run(&["type", "4826"]).succeeds();
    assert_eq!(
        (value(&phone, "phone"), value(&phone, "code4"), phone.js("keys")),
        ("(555) 234-7890".into(), "6".into(), 14.into())
    );

    let phone = Phone::at("signin").with(Faults { lose_key: Some(2), ..Faults::default() });
    phone.js(count_keys);
    phone.run(&["type", "secret word", "--into", "Password"]).prints("masks them");
    assert_eq!(phone.js("keys"), 10);
}

#[test]
fn a_field_under_the_keyboard_is_reached_and_a_button_is_no_field() {
    let phone = Phone::at("profile");
    phone.run(&["type", "Ada", "--into", "Name"]).succeeds();
    phone.run(&["type", "Back by noon", "--into", "Note"]).prints("read them back");
    assert_eq!((value(&phone, "name"), value(&phone, "note")), ("Ada".into(), "Back by noon".into()));
    phone.run(&["type", "x", "--into", "Save"]).fails(1, "not found");
    assert_eq!(phone.js("state.events.length"), 0);
}

#[test]
fn other_scripts_are_refused_before_anything_is_touched() {
    let phone = Phone::at("profile");
    phone.run(&["type", "Zoë", "--into", "Name"]).fails(2, "install scrcpy on this computer, or the ADBKeyboard");
    assert_eq!((value(&phone, "name"), phone.js("document.activeElement.tagName")), ("".into(), "BODY".into()));
    phone.run(&["type", &"x".repeat(10_001)]).fails(2, "over 10000 characters");
}

#[test]
fn adb_keyboard_types_other_scripts_and_is_put_away_even_after_a_failure() {
    let phone = Phone::at("profile").with(Faults { adb_keyboard: true, ..Faults::default() });
    let keyboards = |phone: &Phone| phone.shell("settings get secure default_input_method; ime list -s");
    let before = keyboards(&phone);
    phone.run(&["type", "Zoë's 東京 🙂", "--into", "Name"]).succeeds();
    assert_eq!((value(&phone, "name"), keyboards(&phone)), ("Zoë's 東京 🙂".into(), before.clone()));
    let phone = phone.with(Faults { adb_keyboard: true, refuse_input: true, ..Faults::default() });
    phone.run(&["type", "é\n"]).fails(2, "Security settings");
    assert_eq!(keyboards(&phone), before);
}

#[test]
fn hiding_a_keyboard_that_is_not_up_does_not_leave_the_page() {
    for stale_keyboard_flag in [false, true] {
        let phone = Phone::at("profile").with(Faults { stale_keyboard_flag, ..Faults::default() });
        phone.js("document.getElementById('name').focus()");
        assert!(phone.device().is_keyboard_shown().unwrap());
        phone.run(&["press", "hide-keyboard", "hide-keyboard"]).succeeds();
        assert!(!phone.device().is_keyboard_shown().unwrap());
        assert_eq!(phone.js("state.page"), "profile");
    }
}
