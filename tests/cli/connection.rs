//! Reaching a device, and each way that it can fail.

use std::net::TcpListener;

use tapsight_simulator::Faults;

use crate::support::{Phone, command, finish, scratch, tapsight, text};

#[test]
fn without_adb_the_message_says_to_install_it() {
    let free_port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let mut bare = command();
    bare.env("PATH", "")
        .env("HOME", "/nowhere")
        .env_remove("ANDROID_HOME")
        .env_remove("ANDROID_SDK_ROOT")
        .env("ADB_SERVER_SOCKET", format!("tcp:{free_port}"));
    finish(bare.arg("see")).fails(2, "adb is not installed; install");
}

#[test]
fn a_server_that_never_answers_or_a_bad_address_is_named() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    finish(command().env("ADB_SERVER_SOCKET", format!("tcp:{}", silent.local_addr().unwrap())).arg("devices"))
        .fails(2, "timed out");
    tapsight(&["devices"]).fails(2, "ADB_SERVER_SOCKET=\"none\" names no adb server");
}

#[test]
fn none_two_or_an_unauthorised_device_each_get_their_own_advice() {
    let phone = Phone::at("signin");
    let unchosen = |arguments: &[&str]| finish(phone.command().env_remove("ANDROID_SERIAL").args(arguments));
    unchosen(&["devices"]).prints("device  Simulated");
    unchosen(&["see", "--device", "elsewhere"]).fails(2, "\"elsewhere\" is not attached");

    let second = phone.0.attach_again().unwrap();
    unchosen(&["see"]).fails(2, "choose one with --device");
    unchosen(&["see", "--device", &second]).prints("Sign in");

    phone.0.detach_all().unwrap();
    unchosen(&["see"]).fails(2, "no device is attached");

    phone.0.set_faults(Faults { unauthorised: true, ..Faults::default() }).unwrap();
    phone.0.attach_again().unwrap();
    unchosen(&["tap", "Sign in"]).fails(2, "Allow USB debugging?");
}

#[test]
fn a_device_that_hangs_is_given_up_on() {
    Phone::new()
        .with(Faults { hang: true, ..Faults::default() })
        .run(&["see", "--timeout", "3"])
        .fails(2, "did not finish `screencap` within 3 s");
}

#[test]
fn one_drop_in_mid_frame_is_survived_and_endless_drops_are_reported() {
    let phone = Phone::at("signin").with(Faults { dropped_frames: 1, ..Faults::default() });
    phone.run(&["see", "--timeout", "30"]).prints("Sign in");
    phone
        .with(Faults { dropped_frames: u32::MAX, ..Faults::default() })
        .run(&["see"])
        .fails(2, "dropped; check its cable");
}

#[test]
fn a_booting_and_sleeping_phone_is_waited_for_and_woken() {
    let ran = Phone::at("signin")
        .with(Faults { booting: 4, asleep: true, ..Faults::default() })
        .run(&["see"])
        .prints("Sign in");
    assert!(ran.stderr.contains("to finish booting"));
}

#[test]
fn a_lock_is_reported() {
    Phone::new()
        .with(Faults { locked: true, ..Faults::default() })
        .run(&["tap", "Demo"])
        .fails(2, "is locked; unlock it");
}

#[test]
fn doctor_checks_each_part_and_says_how_to_mend_it() {
    let phone = Phone::new();
    assert_eq!(phone.run(&["doctor"]).prints("1080x2400").stdout.matches("\nok ").count(), 9);
    let (phone, report) = (phone.with(Faults { refuse_input: true, ..Faults::default() }), scratch("doctor.txt"));
    assert_eq!(phone.run(&["doctor", "--report", text(&report)]).status, 2);
    let report = std::fs::read_to_string(report).unwrap();
    assert!(
        report.contains("FAIL  input         the device refuses") && report.contains("<serial> (Simulated"),
        "{report}"
    );
    assert!(!report.contains('/'), "{report}");
    let ill = finish(
        phone.command().env("ORT_DYLIB_PATH", "/nowhere.so").args(["doctor", "--lang", "xyz", "--device", "gone"]),
    );
    assert_eq!(ill.status, 2);
    for advice in ["set ORT_DYLIB_PATH", "apt install tesseract-ocr-xyz", "`tapsight devices`"] {
        assert!(ill.stdout.contains(advice), "{ill:#?}");
    }
}
