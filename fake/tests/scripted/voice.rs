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
