//! Pursues goals on the simulated phone through the binary, and judges each by the app's own state.
//!
//! Arguments: MiniWoB++ tasks by name, `all` for every one, or `budget` for Actual Budget. `SEEDS` is how many episodes
//! a task gets, from `FIRST_SEED` on; `ONLY` keeps the budget goals that have one of its comma-separated words.
//! Without arguments: twelve common tasks, then `budget`.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use tapsight_simulator::{BUDGET_APP, Simulator, TASKS_APP, task_names};

const PROGRAM: &str = env!("CARGO_BIN_EXE_tapsight");
const TASKS: &str = "click-button click-link click-dialog click-tab click-checkboxes click-option click-collapsible focus-text \
    enter-text enter-password login-user multi-layouts";
const HELPERS: &str =
    "var at = path => location.pathname.startsWith(path), shows = text => document.body.innerText.includes(text);";

/// Written before any was tried. Each starts on the demo's budget page; the script is true once it is met.
const BUDGET_GOALS: [(&str, &str); 15] = [
    ("open the accounts", "location.pathname === '/accounts'"),
    ("open the settings", "at('/settings')"),
    ("show the reports", "at('/reports')"),
    ("go to the schedules", "at('/schedules')"),
    ("list the payees", "at('/payees')"),
    ("open the rules", "at('/rules')"),
    ("open the HSBC account", "at('/accounts/') && shows('HSBC') && !shows('Ally Savings')"),
    ("show the Ally Savings account", "at('/accounts/') && shows('Ally Savings') && !shows('HSBC')"),
    ("open the form for a new transaction", "at('/transactions/new')"),
    ("switch to the dark theme", "$send('load-global-prefs').then(prefs => prefs.theme === 'dark')"),
    ("turn on hide decimal places", "$send('preferences/get').then(prefs => String(prefs.hideFraction) === 'true')"),
    (
        "go to the next month",
        "shows(new Date(new Date().getFullYear(), new Date().getMonth() + 1).toLocaleString('en', {month: 'long'}))",
    ),
    (
        "open all accounts and search for \"Kroger\"",
        "at('/accounts/') && document.querySelector('input')?.value === 'Kroger'",
    ),
    ("open the net worth report", "at('/reports/net-worth')"),
    ("add an account", "shows('Add account') || shows('Create Local Account') || shows('Create a local account')"),
];

/// Whether it claimed success, and what it printed. Nothing is remembered from earlier runs.
fn run(phone: &Simulator, arguments: &[&str]) -> Result<(bool, String)> {
    let data = tempfile::tempdir()?;
    let mut command = Command::new(PROGRAM);
    let output = command
        .args(arguments)
        .envs(phone.leads.environment())
        .env("TAPSIGHT_DATA", data.path())
        .env("TAPSIGHT_CONFIG", "/dev/null")
        .output()?;
    Ok((output.status.success(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()))
}

fn setting(name: &str, default: u32) -> Result<u32> {
    Ok(std::env::var(name).map_or(Ok(default), |value| value.parse())?)
}

fn tasks(phone: &Simulator, names: &[String]) -> Result<()> {
    let (seeds, first, most_steps) =
        (setting("SEEDS", 10)?, setting("FIRST_SEED", 0)?, setting("MAX_STEPS", 25)?.to_string());
    let mut total = 0;
    for name in names {
        let mut wins = 0;
        for seed in first..first + seeds {
            let sentence = phone.start_task(name, seed)?;
            let (_, log) = run(phone, &["do", "--max-steps", &most_steps, "--", &sentence])?;
            if phone.foreground()? != TASKS_APP {
                run(phone, &["open", TASKS_APP])?;
            }
            if phone.evaluate("localStorage.reward === '1'")? == true {
                wins += 1;
            } else {
                eprintln!("MISS {name} {seed}: {sentence}\n{log}");
            }
        }
        println!("{name:28} {wins}/{seeds}");
        total += wins;
    }
    let count = seeds * names.len() as u32;
    println!(
        "MiniWoB++: {total} of {count} episodes with full reward, {:.1}% (simulated phone)",
        f64::from(total) * 100.0 / f64::from(count)
    );
    Ok(())
}

fn budget(phone: &Simulator) -> Result<()> {
    let wait_for = |text: &str| {
        let start = Instant::now();
        while !phone.evaluate(&format!("document.body.innerText.includes({text:?})")).is_ok_and(|shows| shows == true) {
            ensure!(start.elapsed() < Duration::from_secs(120), "Actual Budget never showed {text}");
            std::thread::sleep(Duration::from_millis(200));
        }
        Ok(())
    };
    let (mut reached, mut false_claims, only) = (0, 0, std::env::var("ONLY").unwrap_or_default());
    let goals: Vec<_> =
        BUDGET_GOALS.iter().filter(|(goal, _)| only.split(',').any(|word| goal.contains(word))).collect();
    for (goal, check) in &goals {
        phone.reset(BUDGET_APP)?;
        wait_for("Try the demo")?;
        run(phone, &["tap", "Try the demo"])?;
        wait_for("Food")?;
        let (has_claimed, log) = run(phone, &["do", goal])?;
        let is_met = phone.evaluate(&format!("{HELPERS} {check}")).is_ok_and(|met| met == true);
        println!(
            "{} {goal}",
            if has_claimed == is_met {
                ["miss ", "ok   "][usize::from(is_met)]
            } else {
                ["FALSE", "unsure"][usize::from(is_met)]
            }
        );
        if !(has_claimed && is_met) {
            eprintln!("{log}");
        }
        (reached, false_claims) =
            (reached + u32::from(has_claimed && is_met), false_claims + u32::from(has_claimed && !is_met));
    }
    println!(
        "Actual Budget: {reached} of {} goals reached, {false_claims} false claims (simulated phone)",
        goals.len()
    );
    Ok(())
}

fn main() -> Result<()> {
    let phone = Simulator::start(&Path::new(PROGRAM).with_file_name("tapsight-simulator"))?;
    let mut names: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    if names.is_empty() {
        names = TASKS.split_whitespace().chain(["budget"]).map(String::from).collect();
    }
    let (has_budget, known) = (names.iter().any(|name| name == "budget"), task_names()?);
    names.retain(|name| name != "budget");
    let names = if names == ["all"] { known.clone() } else { names };
    ensure!(names.iter().all(|name| known.contains(name)), "the tasks are: {}", known.join(" "));
    if !names.is_empty() {
        tasks(&phone, &names)?;
    }
    if has_budget { budget(&phone) } else { Ok(()) }
}
