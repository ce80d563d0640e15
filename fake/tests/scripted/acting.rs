//! `perform` and `wait_until`.

use std::time::Duration;

use tapsight_agent::{Action, Agent, AgentError, Locator, StepOptions, Typed};
use tapsight_executor::{Device, DeviceError, FrameSource};
use tapsight_fake::FakePhone;
use tapsight_matching::Matcher;
use tapsight_planner::Control;
use tapsight_screen::{Direction, Frame, Point};

use crate::support::{shop, shop_at};

const SECOND: Duration = Duration::from_secs(1);

/// Rows with an edit icon each. At `late` on the clock, another row arrives on top.
fn lists(late: Duration) -> FakePhone {
    FakePhone::new(move |ui| {
        for name in ["Pets", "Rent", "Food"].into_iter().skip(usize::from(ui.uptime() < late)) {
            ui.item(name);
            if ui.icon("edit") {
                ui.log(name);
            }
        }
    })
}

#[test]
fn an_event_says_what_was_meant_chosen_and_changed() {
    let phone = shop_at("home");
    let event = phone.agent().tap("the second row").unwrap();
    assert_eq!([&event.meant, &event.description], ["tap \"the second row\"", "tap the row \"Settings\""]);
    assert!(event.has_changed && event.before.frame != event.after && !event.time_acting.is_zero());
    assert!(!phone.agent().tap("Delete account").unwrap().has_changed);
}

#[test]
fn a_doubtful_phrase_or_a_point_off_the_screen_touches_nothing() {
    let phone = lists(Duration::MAX);
    let error = |locator: Locator| phone.agent().tap(locator).unwrap_err().to_string();
    assert_eq!(error("edit".into()).matches("\"edit\" at").count(), 2);
    assert!(error("Rant".into()).contains("The nearest are:\n  row \"Rent\""));
    assert!(error(Point::new(360, 5).into()).contains("keep it within 360x800"));
    assert_eq!(phone.inputs(), []);
}

#[test]
fn a_row_that_arrives_at_any_moment_before_the_last_look_does_not_take_the_tap() {
    for millis in [100, 200, 300] {
        let phone = lists(Duration::from_millis(millis));
        phone.agent().tap("edit next to Food").unwrap();
        assert_eq!(phone.log(), ["Food"], "{millis}");
    }
}

#[test]
fn a_control_of_an_earlier_look_is_followed_and_never_swapped_for_its_twin() {
    let phone = lists(SECOND);
    let mut agent = phone.agent();
    let listed = Control::all_of(&agent.look().unwrap().screen);
    agent.wait_for("Pets", 2 * SECOND).unwrap();
    agent.tap(listed[1].clone()).unwrap();
    assert_eq!(phone.log(), ["Rent"]);
    assert!(matches!(shop_at("home").agent().tap(listed[1].clone()), Err(AgentError::Gone(_))));
}

#[test]
fn a_wait_ends_when_its_element_shows_or_goes_and_else_at_its_timeout() {
    let phone = FakePhone::new(|ui| ui.text(if ui.uptime() < 3 * SECOND { "Loading" } else { "Ready" }));
    let mut agent = phone.agent();
    assert!(matches!(agent.wait_until_gone("Loading", SECOND), Err(AgentError::StillVisible { .. })));
    assert_eq!(phone.uptime().as_secs(), 1);
    let mut options = StepOptions::default();
    options.timeout = 60 * SECOND;
    agent.perform_with(&Action::Tap("Ready".into()), &options).unwrap();
    agent.assert_not_visible("Loading").unwrap();
    assert_eq!(phone.uptime().as_secs(), 3);
    assert!(matches!(agent.assert_visible("Loading"), Err(AgentError::Unmatched { .. })));
}

#[test]
fn a_toast_that_is_gone_once_the_screen_settles_was_visible() {
    let mut frames_left = 0;
    let phone = FakePhone::new(move |ui| {
        if ui.button("Ping") {
            frames_left = 1;
        } else if std::mem::take(&mut frames_left) > 0 {
            ui.text("The server has answered");
        }
    });
    let mut agent = phone.agent();
    agent.tap("Ping").unwrap();
    agent.assert_visible("The server has answered").unwrap();
    agent.assert_not_visible("The server has answered").unwrap();
}

#[test]
fn text_is_read_back_and_a_button_is_no_field() {
    let phone = FakePhone::new(shop);
    let mut agent = phone.agent();
    assert!(agent.type_into("Sign in", "x").is_err() && phone.inputs().is_empty());
    assert_eq!(agent.type_into("Email", "ada@example.com").unwrap().typed, Some(Typed::ReadBack));
    let event = agent.type_into("Password", "42").unwrap();
    assert_eq!(
        (event.typed, event.to_string()),
        (Some(Typed::Masked), "type \"••••\" into the field \"Password\"".into())
    );
}

#[test]
fn row_200_is_reached_and_the_end_of_the_list_is_noticed() {
    let phone = shop_at("Orders");
    let mut agent = phone.agent();
    assert!(!agent.scroll(Direction::Up).unwrap());
    agent.scroll_to(&"Order 200".into(), Direction::Down).unwrap();
    assert!(matches!(agent.scroll_to(&"Order 221".into(), Direction::Down), Err(AgentError::EndOfList { .. })));
    agent.tap("Order 200").unwrap();
    assert_eq!(phone.log(), ["opened 200"]);
}

#[test]
fn a_touch_on_a_list_that_reordered_itself_just_then_is_not_passed() {
    let list = |is_restless: bool| {
        FakePhone::new(move |ui| {
            ui.title("Queue");
            let mut names = ["Apples", "Bread", "Cheese", "Dates", "Eggs"];
            let touches = ui.value("touches").len();
            names.rotate_left(touches * (1 + usize::from(is_restless) * ui.uptime().as_secs() as usize / 2) % 5);
            for name in names {
                ui.row(name, "").then(|| ui.set("touches", "1"));
            }
        })
    };
    let miss = list(true).agent().tap("Cheese").unwrap_err().to_string();
    assert!(miss.contains("so the row \"Dates\"") && miss.contains("may have been touched instead"), "{miss}");
    list(false).agent().tap("Cheese").unwrap();
}

#[derive(Debug)]
struct Streaming(FakePhone);

impl FrameSource for Streaming {
    fn capture(&self, device: &Device) -> Result<Frame, DeviceError> {
        self.0.capture(device)
    }

    fn is_streaming(&self) -> bool {
        true
    }
}

#[test]
fn after_a_miss_a_stream_times_each_touch_by_one_move_of_the_list() {
    let phone = FakePhone::new(|ui| {
        ui.title("Queue");
        let mut names = ["Apples", "Bread", "Cheese", "Dates", "Eggs"];
        // It starts to move at the first touch.
        names.rotate_left(ui.value("touches").len() * (1 + ui.uptime().as_secs() as usize / 2) % 5);
        for name in names {
            if ui.row(name, "") {
                ui.set("touches", "1");
                ui.log(name);
            }
        }
    });
    let device = Device::from_parts("fake", phone.clone(), Streaming(phone.clone()), phone.clone(), phone.clone());
    let mut agent = Agent::with_vision(device, phone.clone(), Matcher::without_meaning()).unwrap();
    assert!(matches!(agent.tap("Cheese"), Err(AgentError::MayHaveMissed { .. })));
    for _ in 0..4 {
        // As a flow does, it aims first and then touches what it has found.
        let (start, sight) = (agent.now(), agent.glance().unwrap());
        let (row, sight) = agent.aim(&"Cheese".into(), sight, SECOND).unwrap();
        let found = Locator::Control(Box::new(Control::for_element(&row, &sight.screen)));
        assert!(agent.since(start) > SECOND / 2);
        let start = agent.now();
        agent.perform_with(&Action::Tap(found), &StepOptions::on(&sight)).unwrap();
        assert!(agent.since(start) < 3 * SECOND / 2);
    }
    assert_eq!(phone.log(), ["Cheese"; 5]);
}
