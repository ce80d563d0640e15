//! Touches, judged by the app's own state.

use tapsight_agent::{Agent, Locator};
use tapsight_perception::{Options, Perceiver};
use tapsight_simulator::{DEMO_APP, Faults};

use crate::support::Phone;

#[test]
fn the_demo_app_is_opened_by_name_and_signed_in_to() {
    let phone = Phone::new();
    phone.run(&["open", "Demo"]).prints(DEMO_APP);
    phone.run(&["type", "ada@example.com", "--into", "Email"]).prints("read them back");
    phone.run(&["type", "open sesame", "--into", "Password"]).prints("masks them");
    phone.run(&["tap", "log in"]).prints("\"Sign in\"");
    assert_eq!(phone.js("state.user"), "ada@example.com");
}

#[test]
fn apps_and_links_are_opened_and_an_absent_one_is_not_found() {
    let phone = Phone::at("settings");
    phone.run(&["open", "tapsight-demo://orders?a=1&b=';x"]).succeeds();
    assert_eq!(phone.js("location.hash"), "#orders?a=1&b=';x");
    phone.run(&["open", DEMO_APP, "--restart"]).succeeds();
    assert_eq!(phone.js("location.hash"), "");
    phone.run(&["open", "org.example.absent"]).fails(1, "nothing on the device opens");
    phone.run(&["open", "Actual"]).prints("org.actualbudget.app");
}

#[test]
fn icons_switches_dialogs_and_a_canvas_are_tapped() {
    let phone = Phone::at("home");
    phone.run(&["tap", "settings"]).succeeds();
    phone.run(&["tap", "the Dark theme switch"]).prints("switch");
    assert_eq!(phone.js("state.settings['Dark theme']"), true);
    phone.run(&["tap", "navigate up"]).succeeds();
    phone.run(&["tap", "Lists"]).succeeds();
    phone.run(&["tap", "Delete next to Groceries"]).succeeds();
    phone.run(&["tap", "Remove"]).succeeds();
    assert_eq!(phone.js("state.lists.join()"), "Rent,Travel");
    phone.go("game");
    phone.run(&["tap", "collect"]).succeeds();
    assert_eq!(phone.js("state.score"), 10);
}

#[test]
fn a_doubtful_phrase_touches_nothing() {
    let phone = Phone::at("lists");
    assert_eq!(phone.run(&["tap", "Edit"]).fails(1, "is ambiguous").stderr.matches("\"edit\" at").count(), 3);
    phone.run(&["tap", "Grocery store"]).fails(1, "The nearest are:\n  row \"Groceries\"");
    assert_eq!(phone.js("state.events.length"), 0);
}

#[test]
fn a_long_press_and_a_double_tap_are_told_from_a_tap() {
    let phone = Phone::at("orders");
    phone.run(&["tap", "--long", "Order 3"]).succeeds();
    assert_eq!(phone.js("state.events.join()"), "Held order 3");
    phone.run(&["tap", "--double", "Order 5"]).succeeds();
    assert_eq!(phone.js("state.events.slice(1, 3).join()"), "Opened order 5,Opened order 5");
}

#[test]
fn a_crash_returns_to_the_home_screen_and_is_logged() {
    let phone = Phone::at("diagnostics");
    phone.run(&["tap", "Export report"]).succeeds();
    assert_eq!(phone.device().foreground().unwrap().as_deref(), Some("com.android.launcher3"));
    assert!(phone.shell("logcat -b crash -d").contains(&format!("Process: {DEMO_APP}")));
}

#[test]
fn touches_follow_a_rotation_and_back_under_an_override_size() {
    let phone = Phone::at("lists").with(Faults { override_size: Some((720, 1600)), ..Faults::default() });
    let mut agent = Agent::new(phone.device(), Perceiver::new(&Options::default()).unwrap()).unwrap();
    for (rotation, list) in [(0, "Travel"), (1, "Rent"), (0, "Groceries")] {
        phone.shell(&format!(
            "settings put system accelerometer_rotation 0; settings put system user_rotation {rotation}"
        ));
        agent.tap(Locator::Phrase(format!("Edit next to {list}"))).unwrap();
        assert_eq!(agent.look().unwrap().screen.width, [1080, 2400][rotation]);
    }
    assert_eq!(phone.js("state.events.join()"), "Editing Travel,Editing Rent,Editing Groceries");
}

/// Moves the page by `pixels` after each of its next `frames` screenshots, then notes that it has stopped.
fn slide(frames: u32, pixels: f32) -> Faults {
    let step = format!(
        "(window.steps = (window.steps ?? 0) + 1) <= {frames} && (document.querySelector('main').style.paddingTop = `${{steps * {pixels} / devicePixelRatio}}px`)"
    );
    Faults { after_each_frame: Some(step), ..Faults::default() }
}

#[test]
fn a_sliding_button_and_a_drifting_list_are_touched_only_at_rest() {
    for (page, pixels, target, event) in
        [("diagnostics", 150.0, "Ping", "Pong"), ("orders", 2.0, "Order 4", "Opened order 4")]
    {
        let phone = Phone::at(page).with(slide(5, pixels));
        phone.js("addEventListener('touchstart', () => (window.touchedAt = steps))");
        phone.run(&["tap", target]).succeeds();
        assert_eq!((phone.js("state.events.join()"), phone.js("touchedAt > 5")), (event.into(), true.into()));
    }
}

#[test]
fn a_button_that_never_rests_is_not_touched() {
    let phone = Phone::at("diagnostics").with(slide(1000, 9.0));
    phone.run(&["tap", "Ping"]).fails(1, "keeps moving");
    assert_eq!(phone.js("state.events.length"), 0);
}

#[test]
fn a_row_inserted_after_the_look_does_not_take_the_tap() {
    // Two frames make a still screen, so the row arrives while the second is being seen.
    let insert = "(window.frames_ = (window.frames_ ?? 0) + 1) === 2 && [state.lists.unshift('Pets'), show()]";
    let phone = Phone::at("lists").with(Faults { after_each_frame: Some(insert.into()), ..Faults::default() });
    phone.run(&["tap", "Edit next to Groceries"]).succeeds();
    assert_eq!(
        (phone.js("state.lists[0]"), phone.js("state.events.join()")),
        ("Pets".into(), "Editing Groceries".into())
    );
}

#[test]
fn a_far_row_is_reached_and_the_end_of_the_list_is_noticed() {
    let phone = Phone::at("orders");
    phone.run(&["scroll", "up"]).fails(1, "scrolls no further up");
    phone.run(&["tap", "--scroll", "Order 50"]).succeeds();
    assert_eq!(phone.js("state.events.join()"), "Opened order 50");
    phone.js("document.querySelector('main').scrollTop = document.querySelector('main').scrollHeight - 2000");
    phone.run(&["scroll", "--to", "Order 221"]).fails(1, "the list ended");
    phone.js("window.end = document.querySelector('main').scrollTop");
    phone.run(&["swipe", "down"]).succeeds();
    assert_eq!(phone.js("document.querySelector('main').scrollTop < end - 300"), true);
}

#[test]
fn a_phone_that_refuses_input_names_the_setting() {
    Phone::at("diagnostics")
        .with(Faults { refuse_input: true, ..Faults::default() })
        .run(&["tap", "Ping"])
        .fails(2, "Security settings");
}
