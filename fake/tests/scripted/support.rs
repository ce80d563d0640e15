//! Ways to run each front end, and an app that several tests share.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use tapsight_agent::{Attempt, GoalOptions};
use tapsight_dictionary::Dictionary;
use tapsight_fake::{APP, FakePhone, Ui};
use tapsight_scenarios::{FlowResult, Loader, RunOptions, Selection};
use tapsight_voice::{Event, Input, Session};

/// A sign-in form, a home page, settings, a list of 200 orders, and a button that crashes.
pub fn shop(ui: &mut Ui) {
    match ui.page().as_str() {
        "home" if ui.value("user").is_empty() => {
            ui.title("Welcome");
            ui.field("Email");
            ui.password("Password");
            if ui.button("Sign in") {
                let (is_right, email) = (ui.value("Password") == "open sesame", ui.value("Email"));
                ui.set(if is_right { "user" } else { "failed" }, &email);
                ui.back();
                ui.go("home");
            } else if !ui.value("failed").is_empty() {
                ui.text("Wrong email or password");
            }
        }
        "home" => {
            ui.title("Shop");
            for page in ["Orders", "Settings", "Reports"] {
                if ui.row(page, "") {
                    ui.go(page);
                }
            }
        }
        "Orders" => {
            ui.title("Orders");
            for number in 1..=200 {
                if ui.row(&format!("Order {number}"), "") {
                    ui.log(&format!("opened {number}"));
                    ui.go("order");
                }
            }
        }
        "Settings" => {
            ui.title("Settings");
            ui.switch("Dark theme");
            ui.switch("Notifications");
            ui.field("Nickname");
            if ui.button("Delete account") {
                ui.log("account deleted");
            }
        }
        "Reports" => {
            ui.title("Reports");
            if ui.button("Export report") {
                ui.crash("java.lang.IllegalStateException: no rows");
            }
        }
        _ => {
            ui.title("Receipt");
            ui.text("Thank you");
            ui.text("It is on its way");
        }
    }
}

/// The shop, signed in to and opened at this page.
pub fn shop_at(page: &'static str) -> FakePhone {
    FakePhone::new(move |ui| {
        if ui.value("user").is_empty() {
            ui.set("user", "ada");
            (page != "home").then(|| ui.go(page));
        }
        shop(ui);
    })
}

pub fn pursue_with(phone: &FakePhone, goal: &str, options: &GoalOptions) -> Attempt {
    let mut tell = |step: &str, reason: &str| {
        println!("{step}: {reason}");
        ControlFlow::Continue(())
    };
    phone.agent().pursue(&goal.parse().unwrap(), options, &mut tell).unwrap()
}

pub fn pursue(phone: &FakePhone, goal: &str) -> Attempt {
    pursue_with(phone, goal, &GoalOptions::default())
}

/// Runs `flow.yaml` of this folder, with its results beside it.
pub fn run_file(phone: &FakePhone, folder: &Path, mut options: RunOptions) -> FlowResult {
    let mut loader = Loader::default();
    let plan = loader.plan(&[folder.join("flow.yaml")], &Selection::default());
    assert_eq!(loader.problems().map(ToString::to_string).collect::<Vec<_>>(), [""; 0]);
    options.folder = folder.join("results");
    tapsight_scenarios::run(&plan, &mut [phone.agent()], &options, &|_| {}).unwrap().flows.remove(0)
}

/// A folder whose `flow.yaml` has these commands, from line 3.
pub fn flow(commands: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("flow.yaml"), format!("appId: {APP}\n---\n{}\n", commands.trim())).unwrap();
    folder
}

/// The failure of a flow of these commands; empty if it passes.
pub fn play(phone: &FakePhone, commands: &str) -> String {
    run_file(phone, flow(commands).path(), RunOptions::default()).failure.unwrap_or_default()
}

/// The bytes of every file under a folder, as text in lower case.
pub fn all_text_in(path: &Path) -> String {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| all_text_in(&entry.unwrap().path())).collect(),
        Err(_) => String::from_utf8_lossy(&std::fs::read(path).unwrap()).to_lowercase(),
    }
}

/// A voice session that is typed to.
pub struct Speaker {
    pub session: Session,
    events: Receiver<Event>,
    /// Every event so far, as JSON.
    pub heard: String,
}

impl Speaker {
    pub fn new(phone: &FakePhone) -> Self {
        let (session, events) = Session::start(phone.agent(), Dictionary::in_memory().unwrap(), Default::default());
        Self { session, events, heard: String::new() }
    }

    /// The next event of this name. A command counts once it is past being sent.
    pub fn next(&mut self, name: &str) -> serde_json::Value {
        let events = std::iter::from_fn(|| self.events.recv_timeout(Duration::from_secs(60)).ok());
        let mut events = events.map(|event| serde_json::json!(event)).inspect(|event| self.heard += &event.to_string());
        events.find(|event| event["event"] == name && event["status"] != "sent").unwrap()
    }

    pub fn say(&mut self, words: &str) -> &mut Self {
        self.session.give(Input::Say(words.into()));
        self
    }

    #[track_caller]
    pub fn ends(&mut self, words: &str, status: &str) -> &mut Self {
        let event = self.say(words).next("command");
        assert_eq!(event["status"], status, "{event}");
        self
    }
}

impl Drop for Speaker {
    fn drop(&mut self) {
        self.session.give(Input::End);
    }
}
