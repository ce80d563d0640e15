//! The flow runner.

use std::time::Duration;

use tapsight_fake::FakePhone;
use tapsight_scenarios::{RunOptions, Status};

use crate::support::{flow, play, run_file, shop, shop_at};

#[test]
fn a_flow_signs_in_scrolls_and_asserts() {
    let phone = FakePhone::new(shop);
    let commands = "
- launchApp
- tapOn: Email
- inputText: ada@example.comx
- eraseText: 1
- tapOn: Password
- inputText: open sesame
- hideKeyboard
- tapOn: Sign in
- assertNotVisible: Password
- tapOn: Orders
- scrollUntilVisible: {element: Order 30}
- copyTextFrom: Order 3.
- tapOn: ${maestro.copiedText}
- assertVisible: Receipt";
    assert_eq!(play(&phone, commands), "");
    assert_eq!((phone.value("user"), phone.log()), ("ada@example.com".into(), vec!["opened 30".into()]));
}

#[test]
fn a_flow_takes_the_first_of_twins_and_repeats_a_tap() {
    let phone = FakePhone::new(|ui| {
        for name in ["first", "second"] {
            ui.button("Add").then(|| ui.log(name));
        }
    });
    assert_eq!(play(&phone, "- tapOn: Add\n- tapOn: {text: Add, index: 1, repeat: 2}"), "");
    assert_eq!(phone.log(), ["first", "second", "second"]);
}

#[test]
fn a_missing_element_is_waited_for_as_long_as_in_maestro_and_then_explained() {
    let phone = shop_at("home");
    let failure = play(&phone, "- tapOn: Order");
    assert!(failure.contains("flow.yaml:3") && failure.contains("The nearest is the row \"Orders\""), "{failure}");
    assert_eq!(phone.uptime().as_secs(), 17);

    let phone = shop_at("home");
    let result = run_file(&phone, flow("- tapOn: {text: Order, optional: true}").path(), RunOptions::default());
    assert_eq!((result.steps[0].status, phone.uptime().as_secs()), (Status::Warned, 7));
}

#[test]
fn the_end_of_a_list_a_point_off_the_screen_and_an_id_without_a_hierarchy_each_say_so() {
    for (commands, cause) in [
        (
            "- scrollUntilVisible: {element: Order 0, direction: UP}",
            "the list ended, and text \"Order 0\" was not found",
        ),
        ("- tapOn: {point: '500,20'}", "is off the screen"),
        ("- extendedWaitUntil: {notVisible: {id: absent}, timeout: 1}", "needs the view hierarchy"),
        ("- extendedWaitUntil: {notVisible: Order 2, timeout: 2000}", "is still there after 2 s"),
    ] {
        let failure = play(&shop_at("Orders"), commands);
        assert!(failure.contains(cause), "{failure}");
    }
}

#[test]
fn a_crash_or_the_flows_time_limit_ends_a_wait() {
    let phone =
        FakePhone::new(
            |ui| if ui.uptime().as_secs() > 4 { ui.crash("java.lang.Error: late") } else { ui.text("Working") },
        );
    let wait = "- extendedWaitUntil: {visible: Finished, timeout: 600000}";
    assert!(play(&phone, wait).contains("crashed: java.lang.Error: late") && phone.uptime().as_secs() < 9);

    let (phone, mut options) = (shop_at("home"), RunOptions::default());
    options.flow_timeout = Duration::from_secs(30);
    assert!(run_file(&phone, flow(wait).path(), options).failure.unwrap().contains("ran for over 30 s"));
    assert_eq!(phone.uptime().as_secs(), 30);
}

#[test]
fn optional_may_stand_in_a_nested_selector() {
    for command in [
        "swipe: {direction: UP, from: {text: Gone, optional: true}}",
        "scrollUntilVisible: {element: {text: Gone, optional: true}}",
    ] {
        let result = run_file(&shop_at("home"), flow(&format!("- {command}")).path(), RunOptions::default());
        assert_eq!(result.steps[0].status, Status::Warned, "{command}");
    }
}

#[test]
fn a_script_starts_the_time_for_a_look_up_afresh() {
    let waited = |between: &str| {
        let phone = shop_at("home");
        play(&phone, &format!("- assertVisible: {{text: Gone, optional: true}}\n{between}- assertVisible: Gone"));
        phone.uptime().as_secs()
    };
    assert_eq!((waited(""), waited("- evalScript: ${1}\n")), (17, 24));
}

#[test]
fn a_swipe_starts_at_a_point_of_its_element() {
    let start = |from: &str| {
        let phone = shop_at("home");
        assert_eq!(play(&phone, &format!("- swipe: {{direction: UP, from: {from}}}")), "");
        let [tapsight_screen::Input::Swipe { from, .. }] = phone.inputs()[..] else { panic!("{:?}", phone.inputs()) };
        from
    };
    let (middle, left) = (start("Orders"), start("{text: Orders, point: '10%,50%'}"));
    assert!(left.y == middle.y && left.x < middle.x / 2, "{left:?} {middle:?}");
}
