//! Selectors: by sight, and in the hierarchy where sight cannot answer.

use tapsight_simulator::Faults;

use crate::support::{Phone, Workspace, play, screenshot};

fn dumps(phone: &Phone) -> usize {
    phone.0.history().unwrap().iter().filter(|command| command.starts_with("uiautomator")).count()
}

#[test]
fn every_kind_of_selector_finds_its_element_from_pixels_alone() {
    let commands = "
- tapOn: {text: Edit, index: -1}
- tapOn: {icon: pencil, childOf: {containsChild: Groceries}}
- tapOn: {role: icon, text: Edit, above: Groceries}
- tapOn: {means: the second pencil}
- tapOn: {image: pencil.png, index: 2}
- tapOn: {text: '(?!Rent|Editing).*e.*', below: Rent, enabled: true}
- tapOn: Navigate up
- assertVisible: {text: Orders, leftOf: {icon: settings}}";
    let workspace = Workspace::new().flow("flow.yaml", commands);
    image::open(screenshot("lists"))
        .unwrap()
        .crop_imm(826, 272, 90, 90)
        .save(workspace.0.path().join("pencil.png"))
        .unwrap();
    let phone = Phone::at("lists");
    workspace.test(&phone, &["flow.yaml", "--pixels-only"]).succeeds();
    assert_eq!(
        phone.js("state.events.join().replaceAll('Editing ', '')"),
        "Travel,Groceries,Rent,Groceries,Travel,Opened Groceries"
    );
    assert_eq!(dumps(&phone), 0);
}

#[test]
fn another_number_fails_and_the_failure_names_the_nearest_and_shows_the_rest() {
    let phone = Phone::at("lists");
    phone.js("state.lists = ['Total 18.99', 'A name that is long enough to be wrapped over two lines']; show()");
    let commands = "- assertVisible: A name that is long enough to be wrapped over two lines\n- extendedWaitUntil: {visible: Total 19.99, timeout: 100}";
    let ran = play(&phone, commands).reports("flow.yaml:4: ");
    assert!(
        ran.stdout.contains("The nearest is the row \"Total 18.99\"")
            && ran.stdout.contains("The screen showed: back | Lists"),
        "{ran:#?}"
    );
    assert!(!ran.stderr.contains("by the hierarchy"));
}

#[test]
fn a_toast_that_is_gone_once_the_screen_settles_is_seen_and_the_old_screen_is_not() {
    let phone = Phone::at("diagnostics");
    let hide = "if (!document.querySelector('output').hidden) document.querySelector('output').hidden = true";
    let phone = phone.with(Faults { after_each_frame: Some(hide.into()), ..Faults::default() });
    let commands =
        "- tapOn: Ping\n- assertVisible: Pong\n- back\n- extendedWaitUntil: {visible: Export report, timeout: 1}";
    play(&phone, commands).reports("flow.yaml:6: ");
}

#[test]
fn an_id_or_an_unseen_text_uses_one_dump_for_each_screen() {
    let phone = Phone::at("signin");
    phone.js("document.getElementById('sign_in').ariaLabel = 'Enter the app'");
    let commands = "- assertVisible: {id: '.*:id/email'}\n- assertVisible: Enter the app\n- assertNotVisible: {id: absent}\n- assertVisible: Welcome\n- tapOn: {id: password}\n- assertVisible: {id: password, focused: true}";
    let workspace = Workspace::new().flow("flow.yaml", commands);
    workspace.test(&phone, &["."]).succeeds();
    assert_eq!(dumps(&phone), 2);
    assert_eq!(
        workspace.report().flows[0].steps.iter().map(|step| step.needed_hierarchy).collect::<Vec<_>>(),
        [true, true, true, false, true, true]
    );
    assert!(workspace.read("tapsight-results/report.html").contains("5 of 6 steps needed the hierarchy"));
    workspace.test(&phone, &[".", "--pixels-only"]).reports("cannot be seen in pixels");
}

#[test]
fn when_the_dump_fails_text_is_judged_from_pixels_and_an_id_fails_clearly() {
    let phone = Phone::at("signin").with(Faults { never_idle: true, ..Faults::default() });
    let ran = play(&phone, "- assertNotVisible: Goodbye\n- extendedWaitUntil: {notVisible: {id: absent}, timeout: 1}");
    let ran = ran.reports("needs the view hierarchy, and `uiautomator dump` failed (ERROR: could not get idle state.)");
    assert!(ran.stderr.contains("✓ assertNotVisible") && ran.stderr.contains("judged from pixels alone"));
}

#[test]
fn a_dump_that_the_next_step_needs_starts_while_the_screen_settles() {
    let phone = Phone::at("home");
    phone.0.set_habits(&[tapsight_simulator::Habit::RealCosts]).unwrap();
    phone.show("<button onclick=\"this.outerHTML = '<h1 id=done>Sent</h1>'\">Send it now</button>");
    play(&phone, "- tapOn: Send it now\n- assertVisible: {id: done}").succeeds();
    let history = phone.0.history().unwrap();
    let after_the_tap: Vec<_> = history.iter().skip_while(|command| !command.starts_with("input tap")).collect();
    let dump = after_the_tap.iter().position(|command| command.starts_with("uiautomator")).unwrap();
    assert!(after_the_tap[dump..].iter().any(|command| command.starts_with("screencap")), "{after_the_tap:?}");
}
