//! What real phones do and a healthy simulator would not.

use tapsight_simulator::{DEMO_APP, Habit};

use crate::support::{Phone, Workspace, play};

#[test]
fn an_app_opens_whatever_else_is_installed_and_however_slowly() {
    let phone = Phone::new();
    phone.0.set_habits(&[Habit::SecureFolder, Habit::ThemeOverlay, Habit::TwoLaunchers, Habit::SlowStart]).unwrap();
    phone.run(&["open", "demo"]).succeeds();
    assert_eq!(phone.0.foreground().unwrap(), DEMO_APP);

    phone.0.set_habits(&[Habit::FrozenWindowDump]).unwrap();
    phone.run(&["press", "hide-keyboard"]).succeeds();
    phone.run(&["see"]).prints("Sign in");

    phone.0.set_habits(&[Habit::NoScreenshot]).unwrap();
    phone.run(&["see"]).fails(2, "forbids screenshots");
    phone.run(&["press", "home"]).succeeds();
    assert_ne!(phone.0.foreground().unwrap(), DEMO_APP);
}

#[test]
fn a_refused_command_is_reported_with_its_setting_and_an_old_android_is_asked_in_its_own_way() {
    let phone = Phone::at("signin");
    phone.0.set_habits(&[Habit::GuardedCommands]).unwrap();
    for (step, command) in [
        ("clearState", "pm clear"),
        ("launchApp: {permissions: {camera: allow}}", "pm grant"),
        ("setOrientation: LANDSCAPE_LEFT", "settings put"),
    ] {
        play(&phone, &format!("- {step}")).reports(&format!("refuses `{command}` from adb; in its developer options"));
    }

    play(&phone, "- launchApp").succeeds();

    phone.0.set_habits(&[Habit::Android9]).unwrap();
    let commands = "- setPermissions: {permissions: {camera: allow}}\n- addMedia: [a.png]\n- setLocation: {latitude: 1, longitude: 2}";
    let workspace = Workspace::new().flow("flow.yaml", commands).file("a.png", [7; 3000]).file("a.apk", [1; 900]);
    workspace.test(&phone, &["flow.yaml", "--app", "a.apk"]).reports("it needs Android 12");
    let history = phone.0.history().unwrap().join("\n");
    for command in ["android.permission.CAMERA", "a.png 3000", "0.apk - 900", "-b crash -t 2000", "-b system -t "] {
        assert!(history.contains(command), "no {command:?} in {history}");
    }
}

#[test]
fn a_notification_over_the_target_is_waited_out_on_a_phone_as_slow_as_a_real_one() {
    let phone = Phone::at("home");
    phone.0.set_habits(&[Habit::HeadsUp, Habit::RealCosts]).unwrap();
    phone.show(
        "<button onclick=hit('add')>Add a list</button>
        <div id=heads-up style='position: fixed; inset: 0 0 auto; height: 150px; padding: 30px; background: #dde'>A parcel has come</div>",
    );
    phone.js("setTimeout(() => document.getElementById('heads-up').remove(), 6000)");
    phone.run(&["tap", "Add a list"]).succeeds();
    assert_eq!(phone.js("hits"), serde_json::json!(["add"]));
}
