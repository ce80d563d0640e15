//! The demo app, broken in many ways at places that an example flow checks.

use serde_json::json;
use tapsight_simulator::Faults;

use crate::support::{Phone, Workspace};

const TEXT: &[&str] = &["text", "text", "text", "removed", "transparent", "covered"];
const CONTROL: &[&str] = &["text", "text", "removed", "transparent", "covered", "dead", "disabled"];
const ICON: &[&str] = &["removed", "transparent", "covered", "dead", "disabled"];

/// A flow, a text or a description that it depends on, and the ways of `mutate.js` in which that can break.
const TARGETS: &[(&str, &str, &[&str])] = &[
    ("game", "Email", TEXT),
    ("game", "Sign in", CONTROL),
    ("game", "Signed in as ada@example.com", TEXT),
    ("game", "Game", CONTROL),
    ("game", "COLLECT", &["text"]),
    ("game", "Score 20", &["text"]),
    ("game", "Score 20", &["text"]),
    ("lists", "Lists", CONTROL),
    ("lists", "Delete", ICON),
    ("lists", "Remove Groceries?", TEXT),
    ("lists", "Remove", CONTROL),
    ("lists", "Travel", TEXT),
    ("settings", "Settings", ICON),
    ("settings", "Dark theme", CONTROL),
    ("settings", "Dark theme", &["unchecked"]),
];

/// The text with one digit or word changed, added or left out.
fn altered(text: &str, random: &mut fastrand::Rng) -> String {
    let mut words: Vec<String> = text.split(' ').map(String::from).collect();
    let (at, other) =
        (random.usize(..words.len()), random.choice(["not", "off", "out", "old", "all", "again"]).unwrap());
    match (text.find('0'), random.u8(..4)) {
        (Some(_), 0 | 1) => return text.replace('0', random.choice(["6", "8", "9", "00", ""]).unwrap()),
        (_, 0) if words.len() > 1 => _ = words.remove(at),
        (_, 0 | 1) => words[at] = other.into(),
        (_, 2) => words.insert(at, other.into()),
        _ => words.push(other.into()),
    }
    words.join(" ")
}

fn passes(phone: &Phone, flow: &str, mutation: [&str; 3]) -> bool {
    let script = format!("{}; mutate(...{})", include_str!("mutate.js"), json!(mutation));
    phone.0.set_faults(Faults { after_each_frame: Some(script), ..Faults::default() }).unwrap();
    let flow = format!("{}/scenarios/examples/demo/{flow}.yaml", env!("CARGO_MANIFEST_DIR"));
    let ran = Workspace::new().test(phone, &[&flow, "--element-timeout", "3"]);
    println!("{mutation:?}: {}", ran.stdout.lines().nth(1).unwrap_or_default().rsplit('/').next().unwrap_or_default());
    assert!(ran.status < 2 && !ran.stdout.contains("ERROR"), "{ran:#?}");
    ran.status == 0
}

#[test]
#[ignore = "takes long; `make soak` runs it"]
fn soak_no_broken_app_passes_and_the_sound_one_never_fails() {
    let (phone, mut random, mut tried, mut wrong) = (Phone::new(), fastrand::Rng::with_seed(1), Vec::new(), Vec::new());
    while tried.len() < 100 {
        let (flow, target, kinds) = *random.choice(TARGETS).unwrap();
        let kind = *random.choice(kinds).unwrap();
        let replacement = if kind == "text" { altered(target, &mut random) } else { "Draft saved".into() };
        let mutation = [kind, target, &replacement];
        if tried.contains(&mutation.join("|")) {
            continue;
        }
        tried.push(mutation.join("|"));
        wrong.extend(passes(&phone, flow, mutation).then(|| format!("{mutation:?} passed")));
        wrong.extend(
            (tried.len() % 10 == 0 && !passes(&phone, flow, ["sound", target, ""]))
                .then(|| format!("the sound {flow} failed")),
        );
    }
    assert_eq!(wrong, [""; 0]);
}
