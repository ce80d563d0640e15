//! Loads the hub over loopback at a fixed rate, against a million stored corrections in SQLite, and then crowds it.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tapsight_dictionary::wire::{Change, Reply, Request};
use tapsight_dictionary::{Correction, Kind};

const ACCOUNTS: usize = 1000;
const CLIENTS: usize = 20;
const SECONDS: usize = 20;
const IDLE_CONNECTIONS: usize = 2000;
/// A thousand words for each account. Every account's first hundred are the same, and so are global.
const FILL: &str = "
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000)
    INSERT INTO corrections
    SELECT id, 'word', char(97 + i % 26, 97 + i / 26 % 26, 97 + i / 676), iif(i <= 100, 'all', 'own' || char(97 + id % 26, 97 + id / 26 % 26, 97 + id / 676)), 1, 0, i FROM accounts, n;
    INSERT INTO words SELECT original, correction, count(*), 0 FROM corrections GROUP BY original, correction;
    UPDATE accounts SET sequence = 1000;";

/// Each request stores one new correction. A time counts from when the request was due, so a stall is not hidden.
fn client(url: &str, tokens: &[String], start: Instant, rate: usize) -> Result<Vec<Duration>> {
    let (agent, mut requests) =
        (ureq::Agent::config_builder().proxy(None).build().new_agent(), vec![Request::default(); tokens.len()]);
    requests.iter_mut().for_each(|request| request.cursor = 1000);
    let time = |count: usize| {
        let (due, at) = (start + Duration::from_secs_f64((count * CLIENTS) as f64 / rate as f64), count % tokens.len());
        let word: String = std::iter::repeat_with(fastrand::lowercase).take(10).collect();
        requests[at].changes = vec![Change::new(Correction::new(Kind::Word, &word, "new"), 2, false)];
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        let mut reply = agent
            .post(url)
            .header("Authorization", format!("Bearer {}", tokens[at]))
            .send(serde_json::to_string(&requests[at])?)?;
        let reply: Reply = serde_json::from_str(&reply.body_mut().read_to_string()?)?;
        ensure!(reply.changes == requests[at].changes, "the hub did not keep the change");
        (requests[at].cursor, requests[at].globals_version) = (reply.cursor, reply.globals_version);
        Ok(due.elapsed())
    };
    (0..SECONDS * rate / CLIENTS).map(time).collect()
}

/// Each sync makes a new connection.
fn beside_idle_connections(url: &str, token: &str) -> Result<Duration> {
    let address = url.split('/').nth(2).context("no address")?;
    let _idle = (0..IDLE_CONNECTIONS).map(|_| std::net::TcpStream::connect(address)).collect::<Result<Vec<_>, _>>()?;
    let time = |_| {
        let (start, agent) = (Instant::now(), ureq::Agent::config_builder().proxy(None).build().new_agent());
        agent.post(url).header("Authorization", format!("Bearer {token}")).send("{}")?.body_mut().read_to_string()?;
        Ok(start.elapsed())
    };
    (0..20).map(time).collect::<Result<Vec<_>>>()?.into_iter().max().context("no times")
}

fn main() -> Result<()> {
    let (folder, rate) = (
        tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?,
        std::env::var("RATE").map_or(Ok(500), |rate| rate.parse())?,
    );
    let database = folder.path().join("hub.sqlite").to_string_lossy().into_owned();
    let tokens = tokio::runtime::Runtime::new()?.block_on(async {
        let (store, mut tokens) = (tapsight_hub::Store::open(&database).await?, Vec::new());
        for number in 0..ACCOUNTS {
            tokens.push(store.add_account(&number.to_string(), true).await?);
        }
        anyhow::Ok(tokens)
    })?;
    let stored: i64 = rusqlite::Connection::open(&database).and_then(|db| {
        db.execute_batch(FILL).and_then(|()| db.query_row("SELECT count(*) FROM corrections", [], |row| row.get(0)))
    })?;

    let mut hub = Command::new(env!("CARGO_BIN_EXE_tapsight"))
        .args(["hub", "--listen", "127.0.0.1:0", "--database", &database])
        .stdout(Stdio::piped())
        .spawn()?;
    let url = format!(
        "{}/v1/sync",
        BufReader::new(hub.stdout.take().context("no output")?).lines().next().context("the hub did not start")??
    );
    let (start, url) = (Instant::now(), &url);
    let times = std::thread::scope(|scope| {
        let staggered = (0..).map(|at: u32| start + Duration::from_secs(1) * at / rate as u32);
        let clients: Vec<_> = tokens
            .chunks(ACCOUNTS / CLIENTS)
            .zip(staggered)
            .map(|(tokens, start)| scope.spawn(move || client(url, tokens, start, rate)))
            .collect();
        clients.into_iter().map(|client| client.join().ok().context("a client panicked")?).collect::<Result<Vec<_>>>()
    });
    let reached = (SECONDS * rate) as f64 / start.elapsed().as_secs_f64();
    let crowded = beside_idle_connections(url, &tokens[0]);
    hub.kill().and_then(|()| hub.wait())?;
    let mut times = times?.concat();
    times.sort();
    let (median, tail) = (times[times.len() / 2], times[times.len() * 99 / 100]);
    println!(
        "hub on SQLite with {stored} corrections: {reached:.0} sync requests a second, each a write; median {median:.1?}, p99 {tail:.1?}"
    );
    println!("with {IDLE_CONNECTIONS} idle connections held open, the slowest of 20 syncs took {:.1?}", crowded?);
    Ok(())
}
