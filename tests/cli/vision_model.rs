//! The `llava` detector, against a stand-in for Ollama.

use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};

use serde_json::{Map, Value, json};
use tapsight_screen::{Affordance, Role};

use crate::support::{Ran, command, finish, screenshot, seen};

/// Serves `answer`'s text for each request, and passes the requests on.
pub fn stand_in(answer: fn(&Value) -> String) -> (String, Receiver<Value>) {
    let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let (host, (asked, requests)) = (server.server_addr().to_string(), channel());
    std::thread::spawn(move || {
        for mut request in server.incoming_requests() {
            let body: Value = serde_json::from_reader(request.as_reader()).unwrap();
            let reply = json!({"model": body["model"], "created_at": "", "response": answer(&body), "done": true});
            asked.send(body).ok();
            request.respond(tiny_http::Response::from_string(reply.to_string())).ok();
        }
    });
    (host, requests)
}

fn numbers(request: &Value) -> &Vec<Value> {
    request["format"]["required"].as_array().unwrap()
}

fn all_sliders(request: &Value) -> String {
    json!(
        numbers(request)
            .iter()
            .map(|number| (number.as_str().unwrap().to_owned(), "slider".into()))
            .collect::<Map<_, _>>()
    )
    .to_string()
}

fn see(host: &str, detector: &str, pages: &[&str]) -> Ran {
    let flags = ["see", "--json", "--detector", detector, "--ollama-model", "tiny", "--ollama-timeout", "5"];
    finish(command().env("OLLAMA_HOST", host).args(flags).args(pages.iter().map(|page| screenshot(page))))
}

#[test]
fn the_model_picks_roles_for_our_regions_and_is_told_none_of_their_text() {
    let (host, requests) = stand_in(all_sliders);
    let screen = see(&host, "llava", &["signin"]).screen();
    assert!(
        screen
            .elements
            .iter()
            .filter(|element| element.affords(Affordance::Tap))
            .all(|element| element.role == Role::Slider)
    );
    let button = seen("signin").elements.into_iter().find(|element| element.label == "Sign in").unwrap();
    assert!(screen.elements.iter().any(|element| element.bounds == button.bounds && element.role == Role::Slider));

    let request = requests.recv().unwrap();
    assert_eq!((&request["model"], request["images"].as_array().unwrap().len()), (&"tiny".into(), 1));
    assert!(!request["prompt"].as_str().unwrap().contains("Sign in"));
}

#[test]
fn the_assisting_mode_asks_only_about_doubts() {
    let (host, requests) = stand_in(all_sliders);
    let pages = ["signin", "home", "profile", "game", "landscape", "scripts"];
    let asked = |detector| {
        let output = see(&host, detector, &pages).succeeds().stdout;
        (requests.try_iter().map(|request| numbers(&request).len()).sum::<usize>(), output)
    };
    let ((everything, _), (doubts, output)) = (asked("llava"), asked("onnx+llava"));
    assert!(doubts > 0 && doubts * 2 < everything, "{doubts} of {everything}");
    assert!(output.contains(r#""label":"Sign in","role":"button""#) && output.contains(r#""role":"slider""#));
}

#[test]
fn an_absent_slow_or_babbling_server_costs_one_warning() {
    let absent = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let plain = see("", "onnx", &["signin", "home"]).succeeds().stdout;
    for (host, advice) in [
        (absent, "`ollama serve`"),
        (silent.local_addr().unwrap().to_string(), "--ollama-timeout"),
        (stand_in(|_| "What a lovely picture!".into()).0, "other than JSON"),
        (stand_in(|_| r#"{"1": "unicorn", "99": [5, 5]}"#.into()).0, "does not fit the question"),
        ("two words".into(), "is no address"),
    ] {
        let ran = see(&host, "llava", &["signin", "home"]).succeeds();
        assert!(
            ran.stderr.lines().count() == 1 && ran.stderr.contains(advice) && ran.stdout == plain,
            "{}",
            ran.stderr
        );
    }
}
