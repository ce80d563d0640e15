//! A language model's help, from a scripted server, and routes that replay without it.

use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};
use tapsight_agent::GoalOptions;
use tapsight_fake::FakePhone;
use tapsight_models::ChatModel;
use tapsight_scenarios::RunOptions;
use tiny_http::{Header, Response, Server};

use crate::support::{flow, pursue, pursue_with, run_file};

/// Offers behind a row of this name.
fn market(entrance: &'static str) -> FakePhone {
    FakePhone::new(move |ui| match ui.page().as_str() {
        "home" => {
            ui.title("Market");
            ui.row(entrance, "").then(|| ui.go("offers"));
            ui.row("Your key is hunter2", "");
            ui.button("Pay now").then(|| ui.log("paid"));
        }
        "offers" => {
            ui.title("Offers");
            for (name, price) in [("Kettle", "$30"), ("Toaster", "$12"), ("Blender", "$45")] {
                ui.row(name, price).then(|| ui.go(name));
            }
        }
        page => {
            ui.title(page);
            ui.text("In stock");
        }
    })
}

/// Options with a model whose server answers each request, by its count, with a status and a text.
fn model(answer: fn(usize, &Value) -> (u16, String)) -> (GoalOptions, Receiver<Value>) {
    let (server, (asked, requests)) = (Server::http("127.0.0.1:0").unwrap(), channel());
    let mut options = GoalOptions::default().with("password", "hunter2");
    options.llm = ChatModel::new(&format!("http://{}", server.server_addr()), "any", Duration::from_secs(20)).ok();
    std::thread::spawn(move || {
        for (count, mut request) in server.incoming_requests().enumerate() {
            let body: Value = serde_json::from_reader(request.as_reader()).unwrap();
            let (status, content) = answer(count, &body);
            asked.send(body).ok();
            let reply = Response::from_string(json!({"choices": [{"message": {"content": content}}]}).to_string());
            request
                .respond(reply.with_status_code(status).with_header(Header::from_bytes("Retry-After", "0").unwrap()))
                .ok();
        }
    });
    (options, requests)
}

/// Picks the first of these labels that the request lists.
fn pick(request: &Value, labels: &[(&str, bool)]) -> (u16, String) {
    let content = &request["messages"][0]["content"];
    let data: Value =
        serde_json::from_str(content.as_str().or(content[0]["text"].as_str()).unwrap().lines().last().unwrap())
            .unwrap();
    let listed = |&(label, is_named): &(&str, bool)| {
        Some((data["elements"].as_array()?.iter().find(|each| each["label"] == label)?["number"].clone(), is_named))
    };
    let (number, is_named) = labels.iter().find_map(listed).unwrap_or((json!(0), false));
    (200, format!("<think>{{\"number\": 1}}</think>{}", json!({"number": number, "is_named": is_named})))
}

fn cheapest(_: usize, request: &Value) -> (u16, String) {
    pick(request, &[("Toaster", true), ("Offers", false)])
}

#[test]
fn a_model_plans_what_the_scorer_cannot_and_is_never_told_a_secret() {
    assert!(!pursue(&market("Offers"), "open the cheapest offer").is_reached);
    let ((mut options, requests), phone) = (model(cheapest), market("Offers"));
    options.llm_sees_pictures = true;
    assert!(pursue_with(&phone, "open the cheapest offer", &options).is_reached && phone.page() == "Toaster");
    let asked = json!(requests.try_iter().collect::<Vec<_>>()).to_string();
    assert!(asked.contains("data:image/jpeg;base64,") && asked.contains("$12") && asked.contains("steps_so_far"));
    assert!(asked.contains("Your key is ••••") && !asked.contains("hunter2"));
}

#[test]
fn its_picks_pass_the_same_gate_and_prove_nothing() {
    let phone = market("Offers");
    let (options, _) = model(|_, request| pick(request, &[("Pay now", true)]));
    assert!(!pursue_with(&phone, "open the cheapest offer", &options).is_reached && phone.log().is_empty());
    let (options, _) = model(|_, request| pick(request, &[("Kettle", true), ("Offers", true)]));
    assert!(!pursue_with(&market("Offers"), "find the zebra", &options).is_reached);
}

#[test]
fn a_rate_limit_and_a_server_without_schemas_are_got_past() {
    let (options, _) = model(|count, request| match (count, request["response_format"].is_null()) {
        (0 | 1, _) => (429, String::new()),
        (_, false) => (400, String::new()),
        _ => cheapest(count, request),
    });
    assert!(pursue_with(&market("Offers"), "open the cheapest offer", &options).is_reached);
}

#[test]
fn nonsense_a_refusal_or_silence_leaves_the_scorer_to_go_on_alone() {
    for answer in [
        |_, _: &Value| (200, "What a lovely app!".into()),
        |_, _: &Value| (200, r#"{"number": 99}"#.into()),
        |_, _: &Value| (401, String::new()),
    ] {
        assert!(pursue_with(&market("Bazaar"), "open Toaster", &model(answer).0).is_reached);
    }
    let (silent, mut options) = (std::net::TcpListener::bind("127.0.0.1:0").unwrap(), GoalOptions::default());
    options.llm =
        ChatModel::new(&format!("http://{}", silent.local_addr().unwrap()), "any", Duration::from_millis(50)).ok();
    assert!(pursue_with(&market("Bazaar"), "open Toaster", &options).is_reached);
}

#[test]
fn a_goal_step_keeps_its_route_and_follows_it_without_the_model() {
    let (folder, mut options) = (flow("- goal: open the cheapest offer"), RunOptions::default());
    let (file, mut frozen) = (folder.path().join("flow.routes.json"), RunOptions::default());
    frozen.errand.may_replan = false;
    assert!(run_file(&market("Offers"), folder.path(), frozen.clone()).failure.unwrap().contains("has no route"));

    options.errand = model(cheapest).0;
    assert_eq!(run_file(&market("Offers"), folder.path(), options).failure, None);
    let saved = std::fs::read_to_string(&file).unwrap();
    std::fs::write(&file, format!("\u{feff}{}", saved.replace('\n', "\r\n"))).unwrap();
    let phone = market("Offers");
    assert_eq!((run_file(&phone, folder.path(), frozen.clone()).failure, phone.page()), (None, "Toaster".into()));

    let phone = market("Deals");
    assert!(run_file(&phone, folder.path(), frozen).failure.unwrap().contains("says to tap the row \"Offers\""));
    assert_eq!(phone.page(), "home");
    let result = run_file(&phone, folder.path(), RunOptions::default());
    assert!(
        result.failure.is_none() && result.steps[0].notes.iter().any(|note| note.contains("it planned again")),
        "{result:?}"
    );
    assert_eq!(std::fs::read_to_string(&file).unwrap(), saved.replace("Offers", "Deals"));

    std::fs::write(&file, r#"{"version": 2}"#).unwrap();
    assert!(run_file(&phone, folder.path(), RunOptions::default()).failure.unwrap().contains("needs a newer tapsight"));
}
