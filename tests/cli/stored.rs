//! What a released version stored opens whole.

use std::path::Path;

use serde_json::{Value, json};
use tapsight_planner::AppMap;
use tapsight_scenarios::Report;
use tapsight_simulator::DEMO_APP;
use tapsight_survey::Findings;

use crate::support::{Phone, Ran, Workspace, command, finish};

/// A copy of these files of version 1, since opening a database may write to it.
fn stored(names: &[&str]) -> Workspace {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/v1");
    names.iter().fold(Workspace::new(), |copy, name| copy.file(name, std::fs::read(folder.join(name)).unwrap()))
}

fn run(data: &Workspace, arguments: &[&str]) -> Ran {
    finish(command().env("TAPSIGHT_DATA", data.0.path()).current_dir(data.0.path()).args(arguments)).succeeds()
}

/// Later versions may add fields, and must keep these.
#[track_caller]
fn assert_holds(now: &Value, stored: &Value) {
    match (now, stored) {
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().for_each(|(name, old)| assert_holds(&now[name], old))
        }
        (Value::Array(now), Value::Array(old)) if now.len() == old.len() => {
            now.iter().zip(old).for_each(|(now, old)| assert_holds(now, old))
        }
        (Value::Number(now), Value::Number(old)) => {
            assert!((now.as_f64().unwrap() - old.as_f64().unwrap()).abs() < 1e-6)
        }
        _ => assert_eq!(now, stored),
    }
}

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn an_app_map_has_all_its_screens_controls_and_moves_and_its_report_still_belongs_to_it() {
    let file = format!("maps/{DEMO_APP}.sqlite");
    let copy = stored(&[&file, "graph.json"]);
    let map = AppMap::open(&copy.0.path().join("maps"), DEMO_APP).unwrap();
    let database = rusqlite::Connection::open(copy.0.path().join(file)).unwrap();
    let count = |table: &str| {
        database.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get::<_, u32>(0)).unwrap() as usize
    };
    let exits: Vec<_> =
        map.pages().values().flat_map(|page| page.exits().iter().map(move |(made, _)| page.control(made))).collect();
    assert_eq!([map.pages().len(), exits.len()], [count("screens"), count("steps")]);
    assert!(exits.iter().flatten().any(|control| control.label == "Sign in"));

    let graph = parsed(&copy.read("graph.json"));
    assert_holds(&json!(Findings::open(copy.0.path()).unwrap()), &graph);
    assert_eq!(graph["map"], map.identity().unwrap());
}

#[test]
fn results_open_and_merge() {
    let copy = stored(&["results.json"]);
    assert_holds(&json!(Report::open(copy.0.path()).unwrap()), &parsed(&copy.read("results.json")));
    copy.offline(&["merge", ".", "--format", "junit"]).reports("1 passed, 1 failed");
}

#[test]
fn a_dictionary_and_its_export_hold_the_same_entries() {
    let (database, export) = (stored(&["dictionary.sqlite"]), stored(&["export.json"]));
    run(&export, &["dictionary", "import", "export.json"]).prints("imported 2");
    for data in [&database, &export] {
        assert_holds(&parsed(&run(data, &["dictionary", "export"]).stdout), &parsed(&export.read("export.json")));
    }
    assert_eq!(run(&database, &["dictionary", "stats", "--json"]).json()["accepted"], 1);
}

#[test]
fn the_hubs_database_has_its_accounts_and_their_corrections() {
    let copy = stored(&["hub.sqlite"]);
    run(&copy, &["hub", "accounts"]).prints("ada    yes    2").prints("grace  no     0");
    run(&copy, &["hub", "candidates"]).prints("prophet  profile  1");
}

#[test]
fn a_killed_runs_journal_has_its_finished_flow_and_the_one_that_was_left() {
    let copy = stored(&["journal.jsonl"]);
    let report = Report::open(copy.0.path()).unwrap();
    assert_holds(&json!(report.flows[0]), &parsed(copy.read("journal.jsonl").lines().nth(1).unwrap()));
    assert_eq!(report.summary(), "1 passed, 0 failed, 1 not finished");
}

#[test]
fn a_saved_route_is_followed_without_planning() {
    let step = "- goal: {text: turn on the dark theme, with: {email: ada@example.com, password: open sesame}}";
    let phone = Phone::at("signin");
    stored(&["flow.routes.json"]).flow("flow.yaml", step).test(&phone, &["flow.yaml", "--no-replan"]).succeeds();
    assert_eq!(phone.js("state.settings['Dark theme']"), true);
}

#[test]
fn the_consoles_token_still_holds() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/v1/console.json");
    let console = tapsight_console::Console::bind(0).unwrap().keeping_token(file.as_ref(), false).unwrap();
    assert!(console.url().ends_with("?token=00112233445566778899aabbccddeeff"));
}
