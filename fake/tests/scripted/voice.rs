//! A listening session.

use crate::support::{Speaker, shop_at};

#[test]
fn it_asks_before_harm_and_a_chain_stops_at_the_question() {
    let phone = shop_at("home");
    let mut speaker = Speaker::new(&phone);
    speaker.ends("tap settings and then tap delete account and then turn on dark theme", "done");
    assert_eq!(speaker.next("command")["status"], "confirming");
    speaker.ends("cancel", "cancelled").ends("tap delete account", "confirming");
    assert_eq!((phone.log().len(), phone.value("Dark theme")), (0, String::new()));
    speaker.ends("confirm", "done");
    assert_eq!(phone.log(), ["account deleted"]);
}

#[test]
fn text_is_spelled_dictated_repeated_and_undone() {
    let phone = shop_at("Settings");
    let mut speaker = Speaker::new(&phone);
    for words in ["nickname", "spell capital a dee alpha", "dictate", "Byron King", "delete a word"] {
        speaker.ends(words, "done");
    }
    speaker.say("stop").ends("type !", "done").ends("repeat", "done").ends("undo", "done");
    assert_eq!(phone.value("Nickname"), "Ada Byron!");
}

#[test]
fn turtle_mode_waits_for_send_and_sleep_for_the_wake_phrase() {
    let phone = shop_at("Settings");
    let mut speaker = Speaker::new(&phone);
    speaker
        .say("turtle mode")
        .say("turn on notifications")
        .say("cancel")
        .say("turn on dark theme")
        .ends("send", "done");
    speaker
        .say("rabbit mode")
        .say("stop listening")
        .say("turn off dark theme")
        .say("start listening")
        .ends("go back", "done");
    assert_eq!([phone.value("Dark theme"), phone.value("Notifications"), phone.page()], ["on", "", "home"]);
}

#[test]
fn a_retry_is_learned_and_a_place_is_pursued() {
    let phone = shop_at("home");
    let mut speaker = Speaker::new(&phone);
    assert_eq!(
        speaker.ends("tap borderless", "unmatched").say("tap orders").next("prompt")["original"],
        "tap borderless"
    );
    speaker.next("command");
    assert_eq!(speaker.say("yes").next("answered")["response"], "accepted");
    speaker.ends("go back", "done").ends("tap borderless", "done");
    assert_eq!(phone.page(), "Orders");
    speaker.ends("go back", "done").ends("go to the settings", "done");
    assert_eq!(phone.page(), "Settings");
}

#[test]
fn a_goal_says_each_step_and_asks_before_harm_even_if_it_asks_for_that() {
    let phone = shop_at("home");
    let mut speaker = Speaker::new(&phone);
    assert_eq!(speaker.say("Do turn on the dark theme.").next("step")["text"], "tap the row \"Settings\"");
    assert!(speaker.next("command")["detail"].as_str().unwrap().starts_with("reached"));
    assert_eq!(phone.value("Dark theme"), "on");
    for refusal in ["cancel", "stop"] {
        speaker.ends("do delete my account", "confirming").ends(refusal, "cancelled");
        assert!(speaker.next("command")["detail"].as_str().unwrap().contains("stopped"));
    }
    assert_eq!(phone.log(), [""; 0]);
    speaker.ends("do delete my account", "confirming").say("confirm").next("command");
    assert_eq!(phone.log(), ["account deleted"]);
    speaker.ends("do you want some tea", "unmatched");
}

#[test]
fn a_scenario_is_recorded_edited_and_played_by_voice() {
    let phone = shop_at("home");
    let mut speaker = Speaker::new(&phone);
    speaker.ends("assert shop", "failed");
    let said = "record a scenario,tap orders,scroll down,scroll down,tap order 24,verify thank you,go back,go back,tap reports";
    said.split(',').for_each(|words| _ = speaker.ends(words, "done"));
    let rest =
        ["go back", "remove step 9", "replace step 8", "tap settings", "turn on dark theme", "assert dark theme"];
    rest.iter().for_each(|words| _ = speaker.ends(words, "done"));
    let yaml = speaker.say("finish the scenario").next("scenario")["yaml"].as_str().unwrap().to_owned();
    let expected = r#"- launchApp: {stopApp: false}
- tapOn: "Orders"
- scrollUntilVisible: {element: "Order 24", direction: DOWN}
- tapOn: "Order 24"
- assertVisible: "Thank you"
- back
- back
- tapOn: "Settings"
- tapOn: {text: "Dark theme", role: switch}
- assertVisible: {text: "Dark theme", role: switch, checked: true}
"#;
    assert_eq!(yaml.split_once("---\n").unwrap().1, expected);
    speaker.next("command");
    speaker.ends("play step 10", "done").ends("play step 11", "failed").ends("record a scenario", "confirming");
    let failure = speaker.ends("cancel", "cancelled").say("play from step 9").next("command");
    assert!(failure["detail"].as_str().unwrap().starts_with("step 10 failed: assertVisible"), "{failure}");
}

#[test]
fn an_assertion_on_a_field_is_about_its_text() {
    let phone = shop_at("Settings");
    let mut speaker = Speaker::new(&phone);
    for words in ["nickname", "type Ada", "record a scenario", "assert nickname", "play step 2", "type m"] {
        speaker.ends(words, "done");
    }
    speaker.ends("play step 2", "failed");
}
