//! `commands`, `say`, `listen` and `dictionary`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};
use tapsight_simulator::Faults;
use tapsight_voice::RATE;

use crate::support::{Phone, Workspace, command, finish, scratch, screenshot, speech, tapsight, text, write_wav};

/// A running `listen` that is typed to.
struct Listener(Child, Receiver<String>);

impl Listener {
    fn start(phone: &Phone, flags: &[&str]) -> Self {
        let mut child = phone
            .command()
            .args(["listen", "--from", "text", "--json"])
            .args(flags)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let ((sender, lines), output) = (channel(), BufReader::new(child.stdout.take().unwrap()));
        std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self(child, lines)
    }

    fn say(&mut self, words: &str) -> &mut Self {
        writeln!(self.0.stdin.as_ref().unwrap(), "{words}").unwrap();
        self
    }

    /// The next event of this name. A command counts once it is past being sent.
    #[track_caller]
    fn next(&mut self, name: &str) -> Value {
        let lines = std::iter::from_fn(|| self.1.recv_timeout(Duration::from_secs(90)).ok());
        let mut events = lines.map(|line| serde_json::from_str::<Value>(&line).unwrap());
        events.find(|event| event["event"] == name && event["status"] != "sent").unwrap()
    }

    #[track_caller]
    fn ends(&mut self, words: &str, status: &str) -> Value {
        let event = self.say(words).next("command");
        assert_eq!(event["status"], status, "{event}");
        event
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

fn entries(phone: &Phone) -> Vec<String> {
    let brief = |line: &str| {
        let entry: Value = serde_json::from_str(line).unwrap();
        format!("{} {} {} {}", entry["original"], entry["response"], entry["verified"], entry["uses"]).replace('"', "")
    };
    let mut entries: Vec<_> = phone.run(&["dictionary", "--json"]).succeeds().stdout.lines().map(brief).collect();
    entries.sort();
    entries
}

#[test]
fn a_screenshot_has_commands_and_shows_each_outcome() {
    let listed = tapsight(&["commands", "--json", "--image", &screenshot("settings")]).json();
    let phrases: Vec<_> =
        listed["commands"].as_array().unwrap().iter().map(|each| each["phrase"].as_str().unwrap()).collect();
    assert!(
        phrases.contains(&"turn on dark theme")
            && phrases.contains(&"tap sign out")
            && !phrases.contains(&"tap settings"),
        "{phrases:?}"
    );
    for (words, outcome, status) in [
        ("Tap Groceries", "exact", 0),
        ("click grocerys", "fuzzy", 0),
        ("tap edit", "ambiguous", 1),
        ("tap series", "none", 1),
    ] {
        let ran = tapsight(&["say", "--json", "--image", &screenshot("lists"), words]);
        let said: Value = serde_json::from_str(&ran.stdout).unwrap();
        assert_eq!(
            (&said["outcome"], ran.status, said["element"].is_null()),
            (&json!(outcome), status, status == 1),
            "{words}"
        );
    }
    tapsight(&["say", "--image", &screenshot("lists"), &"a".repeat(1001)]).fails(2, "at most 1000");
}

#[test]
fn a_recording_of_any_rate_is_heard_and_noise_is_not() {
    let (image, words) = (screenshot("home"), speech(&["Tap diagnostics."], 0.0));
    let hear = |samples: &[f32], rate: u32, channels: u16| {
        let path = write_wav(&format!("heard-{rate}.wav"), samples, rate, channels);
        let ran = tapsight(&["say", "--json", "--image", &image, "--wav", text(&path)]);
        serde_json::from_str::<Value>(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"))
    };
    let stereo: Vec<f32> = words.iter().flat_map(|&sample| [sample; 6]).collect();
    assert_eq!(hear(&stereo, 48_000, 2)["element"]["label"], "Diagnostics");
    let mut random = fastrand::Rng::with_seed(1);
    for loudness in [0.0, 0.3] {
        let noise: Vec<f32> = (0..3 * RATE).map(|_| (random.f32() - 0.5) * loudness).collect();
        assert_eq!(hear(&noise, 16_000, 1)["outcome"], "none");
    }
    tapsight(&["say", "--image", &image, "--wav", &image]).fails(2, "PCM WAV");
    tapsight(&["say", "--image", &image, "--wav", text(&write_wav("long.wav", &vec![0.0; 121 * 8000], 8000, 1))])
        .fails(2, "too long");
}

#[test]
fn speech_on_standard_input_works_the_phone_through_a_long_pause() {
    let phone = Phone::at("home");
    let samples = [speech(&["Tap settings."], 2.5), speech(&["Turn off,", "notifications."], 0.9)].concat();
    let pcm: Vec<u8> = samples.iter().flat_map(|sample| ((sample * 32767.0) as i16).to_le_bytes()).collect();
    std::fs::write(scratch("speech.pcm"), pcm).unwrap();
    let ran = finish(
        phone.command().args(["listen", "--pause", "1800"]).stdin(std::fs::File::open(scratch("speech.pcm")).unwrap()),
    )
    .succeeds();
    assert_eq!(phone.js("state.settings.Notifications"), false, "{ran:?}");
}

#[test]
fn say_acts_once_and_asks_before_harm() {
    let phone = Phone::at("home");
    phone.run(&["say", "tap settings and then turn off notifications"]).succeeds();
    phone.run(&["say", "tap sign out"]).fails(1, "--yes");
    assert_eq!(phone.js("[state.settings.Notifications, state.user]"), json!([false, "ada@example.com"]));
    phone.run(&["say", "--yes", "tap sign out"]).succeeds();
    assert_eq!(phone.js("state.user"), Value::Null);
}

#[test]
fn a_retry_is_learned_and_then_rescues_the_mishearing_in_another_process() {
    let phone = Phone::at("home");
    let mut listener = Listener::start(&phone, &["--prompt-time", "600", "--threshold", "0.95"]);
    listener.ends("tap prophet", "unmatched");
    listener.ends("tap pro fall out", "unmatched");
    listener.ends("tap provide", "unmatched");
    assert_eq!(listener.say("tap profile").next("prompt")["original"], "tap provide");
    listener.next("command");
    assert_eq!(listener.say("no").next("prompt")["original"], "tap prophet");
    assert_eq!(listener.say("y").next("answered")["response"], "accepted");
    // It is killed, not ended.
    drop(listener);
    phone.go("home");
    phone.run(&["say", "press prophet"]).prints("Profile");
    assert_eq!(
        entries(&phone),
        [
            "prophet accepted true 1",
            "provide rejected true 0",
            "tap prophet accepted true 0",
            "tap provide rejected true 0"
        ]
    );
    let statistics = phone.run(&["dictionary", "stats", "--json"]).json();
    assert_eq!([&statistics["prompts"], &statistics["rescued"]], [2, 1]);

    let (export, elsewhere) = (phone.run(&["dictionary", "export"]).stdout, Workspace::new());
    let saved = format!("\u{feff}{}", export.replace('\n', "\r\n"));
    let elsewhere = elsewhere.file("all.json", saved).file("bad.json", export.replace("\"provide\"", "\"\""));
    let there = |arguments: &[&str]| {
        finish(
            command()
                .env("TAPSIGHT_DATA", elsewhere.0.path())
                .current_dir(elsewhere.0.path())
                .arg("dictionary")
                .args(arguments),
        )
    };
    there(&["import", "bad.json"]).fails(2, "nothing was imported");
    there(&["import", "all.json"]).prints("imported 4");
    assert_eq!(there(&["export"]).stdout, export);
    there(&["remove", "Prophet"]).prints("removed 1");
    there(&["remove", "prophet"]).fails(1, "nothing was learned");
}

#[test]
fn turtle_mode_waits_and_what_is_learned_on_an_emulator_is_hypothetical() {
    let phone = Phone::at("lists").with(Faults { emulator: true, ..Faults::default() });
    let mut listener = Listener::start(&phone, &["--mode", "turtle", "--prompt-time", "1"]);
    listener.say("tap the gravel").say("cancel").say("tap the travel").next("notice");
    assert_eq!(phone.js("state.events"), json!([]));
    assert_eq!(listener.say("send").next("answered")["response"], "ignored");
    phone.until("state.events.join() === 'Opened Travel'");
    assert_eq!(entries(&phone), ["gravel ignored false 0", "tap the gravel ignored false 0"]);

    listener.say("rabbit mode").say("stop listening").say("tap rent").say("start listening").say("tap edit");
    while listener.next("command")["status"] != "choosing" {}
    listener.ends("to", "done");
    assert_eq!(phone.js("state.events"), json!(["Opened Travel", "Editing Groceries"]));
}

#[test]
fn typing_undoing_stopping_a_black_screen_and_a_lost_device() {
    let phone = Phone::at("profile");
    let mut listener = Listener::start(&phone, &["--timeout", "8"]);
    for words in ["name", "spell capital a dee alpha", "dictate", "Byron King", "delete a word"] {
        listener.ends(words, "done");
    }
    listener.say("stop").ends("type !", "done");
    listener.ends("repeat", "done");
    listener.ends("undo", "done");
    assert_eq!(phone.js("document.getElementById('name').value"), "Ada Byron!");

    phone.0.history().unwrap();
    listener.say("go to the zebra");
    while !phone.0.history().unwrap().iter().any(|command| command.starts_with("input")) {}
    assert!(listener.ends("stop", "failed")["detail"].as_str().unwrap().contains("stopped"));

    phone.go("home");
    phone.0.set_faults(Faults { hang: true, ..Faults::default() }).unwrap();
    while listener.next("notice")["is_trouble"] != true {}
    phone.0.set_faults(Faults { secure: true, ..Faults::default() }).unwrap();
    while !listener.next("notice")["text"].as_str().unwrap().contains("black") {}
    listener.ends("tap lists", "unmatched");
    for words in ["show grid", "2", "tap 8"] {
        listener.ends(words, "done");
    }
    assert_eq!(phone.js("state.page"), "lists");
}
