//! The hub and `dictionary sync`. Each test runs on SQLite and on PostgreSQL.

use std::collections::BTreeSet;
use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tapsight_dictionary::{Correction, Dictionary, Kind, Response};

use crate::postgres::Postgres;
use crate::support::{PROGRAM, Ran, Served, all_text_in, command, finish, text};

struct Team {
    database: String,
    folder: tempfile::TempDir,
}

struct Machine(tempfile::TempDir);

fn on_both(test: fn(&Team)) {
    let folder = tempfile::Builder::new().prefix("a hub?").tempdir().unwrap();
    test(&Team { database: text(&folder.path().join("hub.sqlite")).into(), folder });
    let postgres = Postgres::start();
    test(&Team { database: postgres.url(), folder: tempfile::tempdir().unwrap() });
}

impl Team {
    fn hub(&self) -> Command {
        let mut command = command();
        command.env("TAPSIGHT_HUB_DATABASE", &self.database).arg("hub");
        command
    }

    fn admin(&self, arguments: &[&str]) -> Ran {
        finish(self.hub().args(arguments))
    }

    fn add(&self, name: &str) -> String {
        self.admin(&["add", name]).succeeds().stdout.trim().to_owned()
    }

    fn serve(&self, address: &str, rate: &str) -> Served {
        Served::start(self.hub().args(["--listen", address.trim_start_matches("http://"), "--rate", rate]))
    }
}

impl Machine {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn joining(hub: &Served, token: &str) -> Self {
        let machine = Self::new();
        machine.run(&["sync", "on", "--hub", &hub.url, "--token", token, "--yes"]).succeeds();
        machine
    }

    fn command(&self) -> Command {
        let mut command = command();
        command.env("TAPSIGHT_DATA", self.0.path()).arg("dictionary");
        command
    }

    fn run(&self, arguments: &[&str]) -> Ran {
        finish(self.command().args(arguments))
    }

    fn sync(&self) -> &Self {
        self.run(&["sync"]).succeeds();
        self
    }

    fn dictionary(&self) -> Dictionary {
        Dictionary::open(&self.0.path().join("dictionary.sqlite")).unwrap()
    }

    fn learn(&self, heard: &str, meant: &str, response: Response, verified: bool) -> &Self {
        self.dictionary().learn(&[Correction::new(Kind::Word, heard, meant)], response, verified).unwrap();
        self
    }

    fn accept(&self, heard: &str, meant: &str) -> &Self {
        self.learn(heard, meant, Response::Accepted, true)
    }

    fn originals(&self) -> BTreeSet<String> {
        self.dictionary().entries().unwrap().into_iter().map(|entry| entry.correction.original).collect()
    }

    fn takes(&self, heard: &str) -> Option<String> {
        self.dictionary().rewrites(heard).unwrap().first().map(|rewrite| rewrite.text.clone())
    }
}

fn ask(url: &str, token: &str, body: Option<&str>) -> (u16, String) {
    let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().new_agent();
    let reply = body.map_or_else(
        || agent.get(url).call(),
        |body| agent.post(url).header("Authorization", format!("Bearer {token}")).send(body),
    );
    reply.map(|mut reply| (reply.status().as_u16(), reply.body_mut().read_to_string().unwrap())).unwrap()
}

#[test]
fn with_consent_two_machines_converge_through_two_copies_and_can_erase() {
    on_both(|team| {
        let (token, [hub, copy]) = (team.add("first"), [(); 2].map(|()| team.serve("127.0.0.1:0", "1000")));
        let desk = Machine::new();
        desk.accept("verse", "bus")
            .accept("flannel", "channel")
            .learn("hunch", "lunch", Response::Accepted, false)
            .learn("no", "know", Response::Rejected, true);
        desk.run(&["sync"]).fails(2, "sync is off");
        let shown = desk.run(&["sync", "on", "--hub", &hub.url, "--token", &token]);
        assert!(shown.status == 2 && shown.stdout.contains("flannel") && !shown.stdout.contains("hunch"), "{shown:?}");
        assert!(!ask(&format!("{}/metrics", hub.url), "", None).1.contains("status="));
        desk.run(&["sync", "on", "--hub", &hub.url, "--token", &token, "--yes"]).prints("sent 2");
        let laptop = Machine::joining(&copy, &token);
        assert_eq!(laptop.originals(), ["flannel".into(), "verse".into()].into());
        assert!(Machine::joining(&hub, &team.add("second")).originals().is_empty());
        assert!(!all_text_in(team.folder.path()).contains(&token));

        let address = copy.url.clone();
        drop(copy);
        laptop.accept("meat", "mute").run(&["remove", "verse"]).succeeds();
        laptop.run(&["sync"]).fails(2, "changes wait here");
        let _copy = team.serve(&address, "1000");
        laptop.sync();
        assert_eq!(desk.sync().originals(), ["flannel", "hunch", "meat", "no"].map(String::from).into());

        team.admin(&["revoke", "first"]).succeeds();
        desk.accept("pen", "pan").run(&["sync"]).fails(2, "may not sync");
        assert_eq!(desk.takes("pen").unwrap(), "pan");
        desk.run(&["sync", "erase"]).prints("sync is off");
        team.admin(&["grant", "first"]).succeeds();
        assert!(Machine::joining(&hub, &token).originals().is_empty());
        assert_eq!(team.admin(&["candidates"]).stdout.lines().count(), 1);
        team.admin(&["renew", "first"]).succeeds();
        laptop.run(&["sync"]).fails(2, "token is unknown");
    });
}

#[test]
fn five_accounts_make_a_word_global_until_it_is_withdrawn() {
    on_both(|team| {
        let (hub, tokens) =
            (team.serve("127.0.0.1:0", "1000"), ["a", "b", "c", "d", "e", "f"].map(|name| team.add(name)));
        let reader = Machine::joining(&hub, &tokens[5]);
        for token in [0, 0, 1, 2, 3].map(|at| &tokens[at]) {
            Machine::joining(&hub, token).accept("verse", "bus").sync();
        }
        assert_eq!(reader.sync().takes("mute verse"), None);
        let fifth = Machine::joining(&hub, &tokens[4]);
        fifth.accept("verse", "bus").sync();
        assert_eq!(reader.sync().takes("mute verse").unwrap(), "mute bus");
        team.admin(&["candidates"]).prints("verse  bus    5         global");

        team.admin(&["withdraw", "verse", "bus"]).succeeds();
        assert_eq!(reader.sync().takes("mute verse"), None);
        team.admin(&["withdraw", "verse", "bus", "--undo"]).succeeds();
        assert_eq!(
            reader.sync().learn("verse", "voice", Response::Accepted, false).takes("mute verse").unwrap(),
            "mute voice"
        );
        reader.run(&["remove", "verse"]).succeeds();
        fifth.run(&["sync", "erase"]).succeeds();
        assert_eq!(reader.sync().takes("mute verse"), None);
    });
}

#[test]
fn it_describes_itself_and_refuses_what_is_past_its_limits() {
    on_both(|team| {
        let (hub, slow, token) = (team.serve("127.0.0.1:0", "1000"), team.serve("127.0.0.1:0", "1"), team.add("first"));
        let sync = |hub: &Served, token: &str, body: &str| ask(&format!("{}/v1/sync", hub.url), token, Some(body)).0;
        let changes = |count, original| {
            json!({"changes": vec![json!({"kind": "phrase", "original": original, "correction": "b", "changed": 1, "deleted": false}); count]}).to_string()
        };
        for (body, status) in [
            (changes(200, "'; --"), 200),
            (changes(201, "a"), 413),
            (changes(1, "a\0"), 400),
            ("[".repeat(9999), 400),
            (" ".repeat((512 << 10) + 1), 413),
        ] {
            assert_eq!(sync(&hub, &token, &body), status);
        }
        assert_eq!(sync(&hub, "guess", "{}"), 401);
        assert!([token.as_str(), "guess"].iter().all(|token| (0..50).any(|_| sync(&slow, token, "{}") == 429)));
        team.admin(&["accounts"]).prints("first  yes    1");
        team.admin(&["add", "First"]).fails(2, "exists");

        let description: Value = serde_json::from_str(&ask(&format!("{}/openapi.json", hub.url), "", None).1).unwrap();
        for (path, methods) in description["paths"].as_object().unwrap() {
            assert_eq!(
                ask(&format!("{}{path}", hub.url), "", None).0,
                if methods["get"].is_null() { 405 } else { 200 },
                "{path}"
            );
        }
        assert!(ask(&format!("{}/metrics", hub.url), "", None).1.contains("{status=\"413\"} 2"));
    });
}

/// Each round kills the hub or the client at a random moment after the client has begun to talk.
#[test]
fn a_hundred_kills_in_mid_sync_lose_and_double_nothing() {
    on_both(|team| {
        let (token, mut hub, mut random) =
            (team.add("first"), team.serve("127.0.0.1:0", "1000"), fastrand::Rng::with_seed(7));
        let (machine, address, mut cut_short) = (Machine::joining(&hub, &token), hub.url.clone(), 0);
        let held = || team.admin(&["accounts"]).stdout.split_whitespace().last().unwrap().parse::<usize>().unwrap();
        let (mut learned, mut span) = (0, Duration::from_millis(20));
        while cut_short < 100 {
            let lessons = (0..10)
                .map(|_| Correction::new(Kind::Word, &(0..12).map(|_| random.lowercase()).collect::<String>(), "word"));
            machine.dictionary().learn(&lessons.collect::<Vec<_>>(), Response::Accepted, true).unwrap();
            learned += 10;
            let mut client = machine.command().arg("sync").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            std::thread::sleep(span);
            let kills_the_hub = random.bool();
            if kills_the_hub {
                hub.kill()
            } else {
                client.kill().unwrap()
            }
            // The moment follows the end of a sync, however fast this machine is.
            let has_finished = client.wait().unwrap().success();
            span = span.mul_f32(if has_finished { 0.5 + random.f32() / 2.0 } else { 1.0 + random.f32() / 3.0 });
            cut_short += usize::from(!has_finished);
            if kills_the_hub {
                hub = team.serve(&address, "1000");
            }
            assert!((learned - machine.dictionary().waiting().unwrap() as usize..=learned).contains(&held()));
        }
        assert_eq!(Machine::joining(&hub, &token).sync().originals().len(), held());
        assert_eq!(machine.sync().originals(), Machine::joining(&hub, &token).originals());
        assert_eq!((held(), team.admin(&["candidates", "--least", "2"]).stdout.lines().count()), (learned, 1));
    });
}

#[test]
fn writers_share_the_dictionary_and_a_killed_one_leaves_all_or_nothing() {
    let (machine, source) = (Machine::new(), Machine::new());
    let many: Vec<_> =
        (0..3000).map(|number| Correction::new(Kind::Phrase, &format!("tap {number}"), "tap it")).collect();
    source.dictionary().learn(&many, Response::Accepted, true).unwrap();
    let export = source.0.path().join("export.json");
    source.run(&["export", text(&export)]).succeeds();
    for round in 0..26_u8 {
        let mut importer = machine.command().args(["import", text(&export)]).stdout(Stdio::null()).spawn().unwrap();
        machine.accept(&char::from(b'a' + round).to_string(), "letter");
        std::thread::sleep(Duration::from_millis(round.into()));
        importer.kill().unwrap();
        importer.wait().unwrap();
        assert_eq!(machine.originals().len() % 3000, usize::from(round) + 1);
    }
}

#[test]
fn a_change_from_the_future_loses_to_the_next() {
    on_both(|team| {
        let (token, hub) = (team.add("first"), team.serve("127.0.0.1:0", "1000"));
        let [ahead, desk] = [(); 2].map(|()| Machine::joining(&hub, &token));
        ahead.accept("verse", "bus");
        let file = rusqlite::Connection::open(ahead.0.path().join("dictionary.sqlite")).unwrap();
        file.execute("UPDATE shared SET changed = 1 << 52", []).unwrap();
        ahead.run(&["sync"]).prints("sent 1, received 0");
        let deletion = json!({"changes": [{"kind": "word", "original": "verse", "correction": "bus", "deleted": true,
            "changed": std::time::UNIX_EPOCH.elapsed().unwrap().as_millis() as i64}]});
        assert_eq!(desk.sync().originals().len(), 1);
        assert_eq!(ask(&format!("{}/v1/sync", hub.url), &token, Some(&deletion.to_string())).0, 200);
        assert_eq!([ahead.sync().originals().len(), desk.sync().originals().len()], [0, 0]);
    });
}

#[test]
fn idle_and_slow_connections_are_closed_and_crowd_nobody_out() {
    let folder = tempfile::tempdir().unwrap();
    let team = Team { database: text(&folder.path().join("hub.sqlite")).into(), folder };
    let (token, hub) = (team.add("first"), team.serve("127.0.0.1:0", "1000"));
    let connect = |_| std::net::TcpStream::connect(hub.url.trim_start_matches("http://")).unwrap();
    let mut idle: Vec<_> = (0..600).map(connect).collect();
    write!(&idle[598], "GET /health HTTP/1.1\r\nHost: hub\r\n\r\n").unwrap();
    write!(&idle[599], "POST /v1/sync HTTP/1.1\r\nHo").unwrap();
    assert_eq!(ask(&format!("{}/v1/sync", hub.url), &token, Some("{}")).0, 200);
    let is_closed = |link: &&std::net::TcpStream| {
        link.set_nonblocking(true).is_ok() && link.peek(&mut [0]).is_ok_and(|count| count == 0)
    };
    assert!(idle[..598].iter().filter(is_closed).count() >= 600 - 512);
    for link in &mut idle[598..] {
        link.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        link.read_to_end(&mut Vec::new()).unwrap();
    }
}

#[test]
fn an_export_is_whole_or_absent_and_of_any_size() {
    let (desk, other) = (Machine::new(), Machine::new());
    let file = desk.0.path().join("all.json");
    desk.accept("verse", "bus").run(&["export", text(&file)]).succeeds();
    let first = std::fs::read_to_string(&file).unwrap();
    let words = (0..20_000).map(|number| Correction::new(Kind::Phrase, &format!("tap {number}"), "tap it"));
    desk.dictionary().learn(&words.collect::<Vec<_>>(), Response::Rejected, false).unwrap();
    // No file may grow past a megabyte, as on a disk that fills.
    let full = "trap '' XFSZ; ulimit -f 2000; exec \"$0\" dictionary export \"$1\"";
    let ran = finish(Command::new("sh").args(["-c", full, PROGRAM, text(&file)]).env("TAPSIGHT_DATA", desk.0.path()));
    ran.fails(2, "cannot be written");
    assert_eq!(std::fs::read_to_string(&file).unwrap(), first);

    std::fs::write(&file, first + &" ".repeat(65 << 20)).unwrap();
    other.run(&["import", text(&file)]).prints("imported 1");
    other.run(&["import", "/dev/zero"]).fails(2, "nothing was imported");
}
