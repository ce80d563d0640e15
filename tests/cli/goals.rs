//! `do`, judged by the app's true state.

use serde_json::json;
use tapsight_simulator::{DEMO_APP, Faults};

use crate::support::{Phone, Workspace, all_text_in, finish, play, stand_in_model, text};

const CREDENTIALS: [&str; 4] = ["--with", "email=ada@example.com", "--with", "password=open sesame"];

fn steps(stdout: &str) -> usize {
    stdout.lines().filter(|line| line.starts_with(|c: char| c.is_ascii_digit())).count()
}

#[test]
fn a_form_is_filled_from_values_and_its_route_replays_without_the_secret() {
    let (phone, workspace) = (Phone::at("signin"), Workspace::new());
    let flow = workspace.0.path().join("route.yaml");
    let ran = phone
        .run(&[&["do", "authenticate, then turn on the dark theme", "--save", text(&flow)], &CREDENTIALS[..]].concat());
    let ran = ran.prints("reached: ");
    assert_eq!(phone.js("[state.user, state.settings['Dark theme']]"), json!(["ada@example.com", true]));
    assert!(![ran.stdout, workspace.read("route.yaml"), all_text_in(phone.1.path())].concat().contains("open sesame"));

    phone.0.reset(DEMO_APP).unwrap();
    workspace.test(&phone, &["route.yaml", "-e", "PASSWORD=open sesame"]).succeeds();
    assert_eq!(phone.js("state.settings['Dark theme']"), true);

    phone.0.reset(DEMO_APP).unwrap();
    phone.run(&["do", "sign in"]).fails(1, "not reached");
    phone.run(&["do", "authenticate", "--with", "email=a@b.c", "--with", "password=guess"]).fails(1, "not reached");
}

#[test]
fn a_second_pursuit_takes_the_known_route_and_a_right_switch_is_left_alone() {
    let phone = Phone::at("home");
    let first = phone.run(&["do", "open diagnostics and press Ping"]).succeeds();
    phone.go("home");
    let second = phone.run(&["do", "press Ping"]).succeeds();
    assert!(steps(&second.stdout) == 2, "{first:?} {second:?}");
    assert_eq!(phone.js("state.events.filter(event => event === 'Pong').length"), 2);

    phone.go("settings");
    phone.0.history().unwrap();
    phone.run(&["do", "enable notifications"]).prints("already on");
    phone.run(&["do", "--dry-run", "turn notifications off"]).prints("1. tap the switch \"Notifications\"");
    assert!(!phone.0.history().unwrap().iter().any(|command| command.starts_with("input")));
}

#[test]
fn several_steps_fill_a_form_and_a_long_list_is_searched() {
    let phone = Phone::at("home");
    phone.run(&["do", r#"open the profile, type "Ada, then Bob" into Name, tick Send me news and save"#]).succeeds();
    assert_eq!(phone.js("[state.profile.name, state.profile.news]"), json!(["Ada, then Bob", true]));
    phone.go("orders");
    phone.run(&["do", "tap Order 23"]).succeeds();
    assert_eq!(phone.js("state.events.at(-1)"), "Opened order 23");
}

#[test]
fn only_the_harm_that_the_goal_asks_for_is_done() {
    let phone = Phone::at("lists");
    let answer = phone.run(&["do", "--json", "delete Groceries"]).succeeds();
    assert_eq!(serde_json::from_str::<serde_json::Value>(&answer.stdout).unwrap()["ending"], "reached");
    assert_eq!(phone.js("state.lists"), json!(["Rent", "Travel"]));

    let config = Workspace::new().file("config.toml", "[avoid]\nmine = ['settings']");
    phone.go("home");
    let mut command = phone.command();
    command.env("TAPSIGHT_CONFIG", config.0.path().join("config.toml")).args([
        "do",
        "use the dark theme",
        "--max-steps",
        "2",
    ]);
    finish(&mut command).fails(1, "--allow mine");
    phone.go("home");
    finish(command.args(["--allow", "mine"])).succeeds();
}

#[test]
fn a_goal_is_a_step_of_a_scenario_and_a_crash_or_a_black_screen_ends_it() {
    let phone = Phone::at("signin");
    play(&phone, "- goal: {text: authenticate, with: {email: a@b.c, password: open sesame}}\n- goal: {text: order a pizza, maxSteps: 1}").reports("order a pizza");
    assert_eq!(phone.js("state.user"), "a@b.c");
    phone.go("diagnostics");
    phone.run(&["do", "export the report"]).fails(1, "IllegalStateException");
    let phone = phone.with(Faults { secure: true, ..Faults::default() });
    phone.run(&["do", "open the demo"]).fails(1, "FLAG_SECURE");
    phone.run(&["do", &"a ".repeat(1001)]).fails(2, "at most 2000");
}

#[test]
fn a_model_may_choose_but_not_invent_a_step_or_a_success() {
    let phone = Phone::at("home");
    let host = stand_in_model(|prompt| {
        let data: serde_json::Value = serde_json::from_str(prompt.lines().last().unwrap()).unwrap();
        let game = data["elements"].as_array().and_then(|all| all.iter().find(|element| element["label"] == "Game"));
        json!({"steps": ["open settings", "delete account"], "number": game.map_or(json!(999), |game| game["number"].clone())})
    });
    let ran = finish(phone.command().env("OLLAMA_HOST", host).args([
        "do",
        "find the zebra",
        "--ollama-model",
        "any",
        "--max-steps",
        "2",
    ]));
    assert!(ran.fails(1, "not reached").stdout.starts_with("1. tap the row \"Game\""));
}

#[test]
fn a_task_that_others_wrote_is_done_from_its_sentence() {
    let phone = Phone::new();
    phone.run(&["do", &phone.0.start_task("login-user", 1).unwrap()]);
    assert_eq!(phone.js("localStorage.reward"), "1");
}
