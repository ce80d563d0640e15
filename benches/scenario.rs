//! Runs a long flow of taps on the simulated phone, and reports tapsight's own time a step and its memory.

use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tapsight_agent::Agent;
use tapsight_executor::{Device, Server};
use tapsight_perception::{Options, Perceiver};
use tapsight_scenarios::{Event, Loader, RunOptions, Selection};
use tapsight_simulator::{DEMO_APP, Simulator};

/// Each round is two taps, on two screens that take turns, so that every step sees a new frame.
const ROUND: &str = "[{tapOn: Lists}, {tapOn: Navigate up}]";

fn status(field: &str) -> Option<u64> {
    std::fs::read_to_string("/proc/self/status").ok()?.split_once(field)?.1.split_whitespace().next()?.parse().ok()
}

/// The processor time of all this process's threads. The phone and adb are other processes.
fn processor_time() -> Duration {
    let threads = std::fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    let nanos = threads.filter_map(|thread| {
        std::fs::read_to_string(thread.path().join("schedstat")).ok()?.split(' ').next()?.parse::<u64>().ok()
    });
    Duration::from_nanos(nanos.sum())
}

/// Microseconds during which any of its threads ran. Two threads that run at once count once, as they do for a user.
static BUSY: AtomicU64 = AtomicU64::new(0);

fn watch_the_threads() {
    let mut last = (Instant::now(), processor_time());
    loop {
        std::thread::sleep(Duration::from_millis(10));
        let now = (Instant::now(), processor_time());
        BUSY.fetch_add(now.1.saturating_sub(last.1).min(now.0 - last.0).as_micros() as u64, Ordering::Relaxed);
        last = now;
    }
}

fn main() -> Result<()> {
    let steps: usize = std::env::var("STEPS").map_or(Ok(2000), |steps| steps.parse())?;
    let phone = Simulator::start(&Path::new(env!("CARGO_BIN_EXE_tapsight")).with_file_name("tapsight-simulator"))?;
    phone.reset(DEMO_APP)?;
    phone.evaluate("state.user = 'ada@example.com'; show()")?;
    let folder = tempfile::tempdir()?;
    let flow = folder.path().join("taps.yaml");
    std::fs::write(&flow, format!("appId: {DEMO_APP}\n---\n- repeat: {{times: {}, commands: {ROUND}}}", steps / 2))?;

    let device = Device::connect(Server::at("127.0.0.1", phone.leads.adb_port), None)?;
    let mut agents = [Agent::new(device, Perceiver::new(&Options::default())?)?];
    let mut options = RunOptions::default();
    (options.folder, options.flow_timeout) = (folder.path().join("results"), Duration::from_secs(86_400));
    std::thread::spawn(watch_the_threads);
    let samples = Mutex::new(Vec::new());
    let sample = |event: Event| {
        if let (Event::StepEnded { holds_steps: false, .. }, Ok(mut samples)) = (event, samples.lock()) {
            let times = [Duration::from_micros(BUSY.load(Ordering::Relaxed)), processor_time()];
            samples.push((times, status("VmRSS:").unwrap_or(0) / 1024));
        }
    };
    let report = tapsight_scenarios::run(
        &Loader::default().plan(&[flow], &Selection::default()),
        &mut agents,
        &options,
        &sample,
    )?;
    ensure!(report.passed(), "{:?}", report.flows[0].failure);

    let samples = samples.into_inner()?;
    for (at, name) in ["time", "processor time, summed over its threads"].into_iter().enumerate() {
        let mut times: Vec<_> = samples.windows(2).map(|pair| pair[1].0[at].saturating_sub(pair[0].0[at])).collect();
        times.sort();
        let median = times.get(times.len() / 2).context("too few steps")?;
        println!("a tap step's own {name}: median {median:.0?} over {steps} steps (simulated phone)");
    }
    let fifths: Vec<_> = (1..=5)
        .map(|fifth| samples.len() * fifth / 5)
        .map(|count| format!("{count} steps: {}", samples[count.max(1) - 1].1))
        .collect();
    println!("resident MB after  {}", fifths.join("  "));
    Ok(())
}
