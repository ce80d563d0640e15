//! Frames and touches through scrcpy's server, and what only that can do.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;
use tapsight_simulator::{Faults, Habit};

use crate::support::{PROGRAM, Phone, Ran, Workspace, finish};

const FIELD: &str =
    "<label>Name<input id=name style='position: fixed; top: 200px; left: 20px; width: 300px; height: 50px'></label>";
/// A map that zooms and pans under two fingers, and a card that can be dropped on a bin.
const BOARD: &str = "<div style='position: fixed; inset: 60px 0 0; background: #fff; touch-action: none; font-size: 22px'>
    <p style='margin: 40px'>Parcel<p id=bin style='margin: 90px 40px'>Basket<p id=town style='text-align: center'>Lisbon</div>";
const BOARD_SCRIPT: &str = "{
    let start, last;
    const places = (event) => [...event.touches].map((touch) => [touch.clientX, touch.clientY]);
    const span = ([a, b]) => Math.hypot(a[0] - b[0], a[1] - b[1]);
    addEventListener('touchstart', (event) => (start = last = places(event)));
    addEventListener('touchmove', (event) => (last = places(event)));
    addEventListener('touchend', () => {
        if (start?.length == 1) hit([start, last].map(([at]) => document.elementFromPoint(...at).textContent.trim()).join('>'));
        else if (start) hit(Math.abs(span(last) - span(start)) > 5 ? (span(last) / span(start)).toFixed(1) : last[0][1] < start[0][1] ? 'up' : 'down');
        start = null;
        town.style.color = hits.length % 2 ? '#036' : '#600';
    });
}";

/// The simulator runs any file as the server.
fn streaming(phone: &Phone) -> Command {
    let mut command = phone.command();
    command
        .env_remove("TAPSIGHT_CAPTURE")
        .env("SCRCPY_SERVER_PATH", concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml"));
    command
}

fn flow(phone: &Phone, commands: &str) -> (Workspace, Command) {
    let (workspace, mut command) = (Workspace::new().flow("flow.yaml", commands), streaming(phone));
    command.current_dir(workspace.0.path()).args(["test", "flow.yaml"]);
    (workspace, command)
}

fn play(phone: &Phone, commands: &str) -> Ran {
    finish(&mut flow(phone, commands).1)
}

fn count(phone: &Phone, program: &str) -> usize {
    phone.0.history().unwrap().iter().filter(|command| command.starts_with(program)).count()
}

#[track_caller]
fn until(mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "never true");
        std::thread::sleep(Duration::from_millis(50));
    }
}

#[test]
fn a_flow_runs_on_either_version_turns_with_the_phone_and_leaves_nothing_behind() {
    let phone = Phone::at("home");
    for habits in [&[][..], &[Habit::Scrcpy4]] {
        phone.0.set_habits(habits).unwrap();
        phone.go("home");
        phone.0.history().unwrap();
        let ran = play(
            &phone,
            "- tapOn: Lists\n- assertVisible: Groceries\n- back\n- setOrientation: LANDSCAPE_LEFT\n- tapOn: Lists\n- assertVisible: Groceries",
        );
        assert!(!ran.succeeds().stderr.contains("scrcpy"));
        assert_eq!(count(&phone, "input"), 1, "only the key that tries the permission");
        until(|| phone.0.leftovers().unwrap().is_empty());
    }

    let (workspace, mut command) = flow(&phone, "- tapOn: Navigate up\n- takeScreenshot: exact");
    finish(&mut command).succeeds();
    let saved = tapsight_screen::Frame::open(workspace.0.path().join("tapsight-results/exact.png")).unwrap();
    assert_eq!(
        saved.pixels()[(540, 2200)],
        tapsight_screen::Frame::decode(&phone.device().query("screencap -p").unwrap().stdout).unwrap().pixels()
            [(540, 2200)]
    );

    let (_workspace, mut command) = flow(&phone, "- extendedWaitUntil: {visible: Never, timeout: 90000}");
    let mut waiting = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    until(|| phone.0.leftovers().unwrap().iter().any(|name| name.ends_with(".jar")));
    Command::new("kill").args(["-INT", &waiting.id().to_string()]).status().unwrap();
    assert_eq!(waiting.wait().unwrap().code(), Some(130));
    until(|| phone.0.leftovers().unwrap().is_empty());
}

#[test]
fn a_stream_that_fails_costs_one_warning_unless_it_was_demanded() {
    let phone = Phone::at("home");
    let warns = |ran: Ran, cause: &str| {
        let warnings: Vec<_> =
            ran.succeeds().stderr.lines().filter(|line| line.contains("scrcpy")).map(String::from).collect();
        assert!(matches!(&warnings[..], [only] if only.contains(cause)), "no {cause:?} in {warnings:?}");
    };
    for (habit, cause) in
        [(Habit::UnknownScrcpy, "5.0, is neither 3 nor 4"), (Habit::StreamIsUpsideDown, "not the one that screencap")]
    {
        phone.0.set_habits(&[habit]).unwrap();
        warns(play(&phone, "- assertVisible: Lists\n- assertVisible: Orders"), cause);
        finish(streaming(&phone).args(["see", "--capture", "scrcpy"])).fails(2, cause);
    }
    for (habit, cause) in [(Habit::StreamEnds, "it has ended"), (Habit::StreamFreezes, "no longer follows")] {
        phone.0.set_habits(&[]).unwrap();
        phone.go("home");
        std::thread::scope(|scope| {
            let running = scope.spawn(|| play(&phone, "- tapOn: Lists\n- repeat: {while: {notVisible: Order 1.*}, times: 20, commands: [{pressKey: Volume Up}]}\n- pressKey: Volume Up"));
            phone.until("location.hash == '#lists'");
            phone.0.set_habits(&[habit]).unwrap();
            std::thread::sleep(Duration::from_millis(500));
            phone.go("orders");
            warns(running.join().unwrap(), cause);
        });
    }
    phone.0.set_habits(&[]).unwrap();
    let phone = phone.with(Faults { refuse_input: true, ..Faults::default() });
    finish(streaming(&phone).args(["tap", "Orders"])).fails(2, "Security settings");
    phone.run(&["pinch", "2"]).fails(2, "the capture is set to screencap");
}

#[test]
fn any_text_arrives_with_nothing_installed_and_the_clipboard_is_put_back() {
    let phone = Phone::at("home");
    phone.show(FIELD).js("document.getElementById('name').focus()");
    for copied in ["the user's own", ""] {
        phone.0.swap_clipboard(copied).unwrap();
        finish(streaming(&phone).args(["type", "Zoë 東京 🙂"])).succeeds();
        assert_eq!(phone.0.swap_clipboard("").unwrap(), copied);
    }
    play(&phone, "- inputText: 100%s ok\n- eraseText: 3").succeeds();
    phone.until("document.getElementById('name').value == 'Zoë 東京 🙂Zoë 東京 🙂100%s'");
    finish(streaming(&phone).arg("doctor")).prints("scrcpy 3.3.1 agrees with screencap").prints("any text");
}

#[test]
fn two_fingers_pinch_and_pan_and_one_drags_an_element_onto_another() {
    let phone = Phone::at("home");
    phone.show(BOARD).js(BOARD_SCRIPT);
    finish(streaming(&phone).args(["pinch", "2", "Lisbon"])).succeeds();
    finish(streaming(&phone).args(["swipe", "up", "--fingers", "2"])).succeeds();
    phone.run(&["drag", "Parcel", "Basket"]).succeeds();
    play(&phone, "- pinch: 0.5\n- swipe: {direction: DOWN, fingers: 2}\n- dragAndDrop: {from: Basket, to: Parcel}")
        .succeeds();
    phone.until("hits.length == 6");
    assert_eq!(phone.js("hits"), json!(["2.0", "up", "Parcel>Basket", "0.5", "down", "Basket>Parcel"]));
    phone.run(&["drag", "Parcel", "Warehouse"]).fails(1, "Warehouse");
    play(&phone, "- pinch: 40").fails(2, "write 0.2 to 5");
}

#[test]
fn an_independent_client_understands_the_simulators_server() {
    let phone = Phone::at("home");
    phone.show(FIELD);
    let mut client = Command::new("node");
    client.args([concat!(env!("CARGO_MANIFEST_DIR"), "/simulator/scrcpy-client.mjs"), "400", "660"]);
    let told = finish(client.env_remove("ADB_SERVER_SOCKET").envs(phone.0.leads.environment())).json();
    assert_eq!(
        told,
        json!({"name": "Simulated", "size": [1080, 2400, 1080, 2400], "kinds": ["configuration", "data", true]})
    );
    assert_eq!(phone.js("document.getElementById('name').value"), "abü");
}

#[test]
fn touches_land_true_after_a_page_has_stalled_a_screenshot() {
    let phone = Phone::at("home");
    phone.show("<button style='margin: 500px 100px' onclick='globalThis.isHit = true'>Continue</button>").js(
        "const poll = android.poll;
        android.poll = (height) => {
            android.poll = poll;
            setTimeout(() => { for (const end = Date.now() + 4500; Date.now() < end; ); });
            return poll(height);
        }; 0",
    );
    phone.run(&["tap", "Continue"]);
    assert_eq!(phone.js("globalThis.isHit"), true);
}

#[test]
fn a_users_web_build_is_an_app() {
    let build = Workspace::new()
        .file("index.html", "<meta name=viewport content='width=device-width'><h1><a href='/más/'>Open the shop</a></h1>")
        .file("más/index.html", "<meta name=viewport content='width=device-width'><h1>Fresh bread</h1>")
        .file("flow.yaml", "appId: dev.tapsight.web\n---\n- launchApp: {clearState: true}\n- tapOn: Open the shop\n- assertVisible: Fresh bread");
    let simulate = |place: &str| {
        let mut simulator = Command::new(Path::new(PROGRAM).with_file_name("tapsight-simulator"));
        finish(simulator.current_dir(build.0.path()).args([
            "--web-app",
            place,
            PROGRAM,
            "test",
            "flow.yaml",
            "--capture",
            "screencap",
        ]))
    };
    simulate(".").succeeds();
    assert!(simulate("nowhere").stderr.contains("has no index.html"));
    assert!(simulate("ftp://localhost").stderr.contains("reaches only this machine"));
}
