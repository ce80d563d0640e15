//! Getting the right picture from an awkward device.

use tapsight_simulator::Faults;

use crate::support::Phone;

#[test]
fn a_foldable_is_seen_and_touched_on_its_lit_display() {
    let phone = Phone::at("diagnostics").with(Faults { foldable: true, ..Faults::default() });
    phone.run(&["tap", "Ping"]).succeeds();
    assert_eq!(phone.js("state.events[0]"), "Pong");
}

#[test]
fn an_old_android_mixes_the_warning_into_a_frame_with_the_short_header() {
    let phone = Phone::at("signin").with(Faults { old_android: true, foldable: true, ..Faults::default() });
    phone.run(&["see", "--device", &phone.0.attach_again().unwrap()]).prints("Sign in");
}

#[test]
fn png_takes_over_from_an_unknown_raw_format() {
    Phone::at("signin")
        .with(Faults { unknown_pixel_format: true, ..Faults::default() })
        .run(&["see"])
        .prints("Sign in");
}

#[test]
fn a_secure_screen_is_called_black_and_can_still_be_left() {
    let phone = Phone::at("diagnostics").with(Faults { secure: true, ..Faults::default() });
    assert!(!phone.run(&["tap", "Ping"]).fails(2, "FLAG_SECURE").stderr.contains("not found"));
    phone.run(&["press", "back"]).succeeds();
    assert_eq!(phone.js("state.page"), "home");
}

#[test]
fn a_screen_that_never_stops_moving_is_still_acted_on() {
    let phone = Phone::at("diagnostics");
    phone.js("const video = document.body.appendChild(document.createElement('div'));
         video.style = 'height: 300px';
         setInterval(() => (video.style.background = `hsl(${Math.random() * 360} 60% 50%)`), 30)");
    phone.run(&["tap", "Ping"]).succeeds();
    assert_eq!(phone.js("state.events.join()"), "Pong");
}
