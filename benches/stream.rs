//! scrcpy's stream beside `screencap`, on the simulated phone with a real phone's costs: the time of a 20-step flow, and
//! how many taps miss on a list that keeps reordering.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use tapsight_scenarios::Report;
use tapsight_simulator::{DEMO_APP, Habit, Simulator};

const PROGRAM: &str = env!("CARGO_BIN_EXE_tapsight");
const RESTLESS_LIST: &str = "{
    globalThis.hits = [];
    const main = document.querySelector('main');
    main.innerHTML = '<section></section>';
    const rows = ['Apples', 'Bread', 'Cheese', 'Dates', 'Eggs'].map((name) => {
        const row = Object.assign(document.createElement('button'), {textContent: name});
        row.onclick = () => { hits.push(name); count.textContent = `${hits.length} taps so far`; };
        row.style = 'display: block; width: 90%; height: 56px; margin: 12px auto';
        return row;
    });
    const count = main.appendChild(document.createElement('h2'));
    const reorder = () => {
        rows.push(rows.shift());
        main.firstChild.append(...rows);
        setTimeout(reorder, 1000 + Math.random() * 1000);
    };
    reorder();
}";

fn play(phone: &Simulator, capture: &str, commands: &str) -> Result<Report> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("flow.yaml"), format!("appId: {DEMO_APP}\n---\n{commands}"))?;
    let mut command = Command::new(PROGRAM);
    command.args(["test", "flow.yaml", "--capture", capture]).current_dir(&folder).envs(phone.leads.environment());
    // The simulator runs any file as scrcpy's server.
    command.env_remove("ADB_SERVER_SOCKET").env("SCRCPY_SERVER_PATH", "flow.yaml").output()?;
    Ok(Report::open(&folder.path().join("tapsight-results"))?)
}

fn main() -> Result<()> {
    let taps: usize = std::env::var("TAPS").map_or(Ok(200), |taps| taps.parse())?;
    for capture in ["screencap", "scrcpy"] {
        let phone = Simulator::start(&Path::new(PROGRAM).with_file_name("tapsight-simulator"))?;
        phone.reset(DEMO_APP)?;
        phone.evaluate("state.user = 'ada@example.com'; show()")?;
        phone.set_habits(&[Habit::RealCosts])?;
        let start = Instant::now();
        ensure!(
            play(&phone, capture, &"- tapOn: Lists\n- tapOn: Navigate up\n".repeat(10))?.passed(),
            "the flow failed"
        );
        let seconds = start.elapsed().as_secs_f32();

        phone.evaluate(RESTLESS_LIST)?;
        let report = play(&phone, capture, &"- tapOn: {text: Cheese, optional: true}\n".repeat(taps))?;
        let hits: Vec<String> = serde_json::from_value(phone.evaluate("hits")?)?;
        // A step that failed for another reason has touched nothing.
        let failures = report.flows.iter().flat_map(|flow| &flow.steps).map(|step| step.message.as_deref());
        let doubts: Vec<_> =
            failures.filter(|failure| failure.is_none_or(|failure| failure.contains("instead"))).collect();
        ensure!(doubts.len() == hits.len(), "{} steps made {} taps", doubts.len(), hits.len());
        let count = |is_miss, is_reported| {
            hits.iter()
                .zip(&doubts)
                .filter(|(name, doubt)| (*name != "Cheese", doubt.is_some()) == (is_miss, is_reported))
                .count()
        };
        println!(
            "{capture:9}  20 steps in {seconds:.1} s. Of {} taps on a restless list, {} missed and were reported, {} missed \
             and were passed, and {} hit and were doubted",
            hits.len(),
            count(true, true),
            count(true, false),
            count(false, true)
        );
    }
    Ok(())
}
