//! Runs suites of 100 and 1,000 flows on the fake phone, and reports how the time and the bytes written grow.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use tapsight_fake::{APP, FakePhone};
use tapsight_scenarios::{Loader, RunOptions, Selection};

fn bytes_written() -> Result<f64> {
    let counts = std::fs::read_to_string("/proc/self/io")?;
    Ok(counts.lines().find_map(|line| line.strip_prefix("wchar: ")).context("no count of bytes")?.parse()?)
}

/// The seconds and the bytes that loading, running and reporting take.
fn cost(flows: usize) -> Result<[f64; 2]> {
    let folder = tempfile::tempdir()?;
    for number in 0..flows {
        let flow =
            format!("appId: {APP}\n---\n- tapOn: Sync\n- assertVisible: Settings\n- evalScript: ${{{number}}}\n");
        std::fs::write(folder.path().join(format!("{number}.yaml")), flow)?;
    }
    let phone = FakePhone::new(|ui| {
        ui.title("Settings");
        ui.switch("Sync");
    });
    let (start, written, mut options) = (Instant::now(), bytes_written()?, RunOptions::default());
    options.folder = folder.path().join("results");
    let plan = Loader::default().plan(&[folder.path().to_owned()], &Selection::default());
    let report = tapsight_scenarios::run(&plan, &mut [phone.agent()], &options, &|_| {})?;
    report.write_html(&options.folder.join("report.html"))?;
    ensure!(report.passed() && report.flows.len() == flows, "{}", report.summary());
    Ok([start.elapsed().as_secs_f64(), bytes_written()? - written])
}

fn main() -> Result<()> {
    // A machine's speed drifts, so the short run stands on both sides of the long one.
    let (first, many, last) = (cost(100)?, cost(1000)?, cost(100)?);
    let few = [0, 1].map(|at| (first[at] + last[at]) / 2.0);
    println!(
        "1,000 flows: {:.1} s and {:.1} MB written, which is {:.1} and {:.1} times what 100 take (fake phone)",
        many[0],
        many[1] / 1e6,
        many[0] / few[0],
        many[1] / few[1]
    );
    Ok(())
}
