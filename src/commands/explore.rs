use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use tapsight_survey::{Options, SurveyError};

use super::Outcome;
use super::pursue::GoalFlags;
use crate::output;
use crate::settings::Settings;

#[derive(clap::Args)]
pub struct Args {
    /// An installed package, or an APK (or a folder of splits) to install first
    #[arg(value_name = "PACKAGE|APK")]
    app: String,
    /// Stop after this many steps [default: 500, or no limit with --max-minutes]
    #[arg(long, value_name = "N")]
    max_steps: Option<usize>,
    /// Stop after this long
    #[arg(long, value_name = "N")]
    max_minutes: Option<u32>,
    /// Save no more pictures once they take this much
    #[arg(long, value_name = "MB", default_value_t = 200)]
    max_disk: u32,
    /// The folder for the report
    #[arg(long, value_name = "DIR", default_value = "tapsight-exploration")]
    output: PathBuf,
    /// Go on from the report in that folder
    #[arg(long)]
    resume: bool,
    /// Decides between moves that promise the same
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// A flow that brings the app to where exploring starts. Its variables come from --with
    #[arg(long, value_name = "FLOW")]
    setup: Option<PathBuf>,
    /// Write flows into this folder that between them visit and assert every screen
    #[arg(long, value_name = "DIR")]
    write_flows: Option<PathBuf>,
    /// List the screens and controls that differ from this earlier report's
    #[arg(long, value_name = "OLD_DIR")]
    compare: Option<PathBuf>,
    #[command(flatten)]
    goal_flags: GoalFlags,
}

pub fn run(args: &Args, settings: &Settings) -> Result<Outcome> {
    let is_file = args.app.to_lowercase().ends_with(".apk") || args.app.contains(std::path::is_separator);
    let apks = if is_file { super::test::apks(&[args.app.clone().into()])? } else { Vec::new() };
    let package = apks.first().map_or(Ok(args.app.clone()), |apk| tapsight_executor::package_of(apk))?;
    let mut options = Options::default();
    let most_steps = args.max_steps.or(args.max_minutes.map(|_| usize::MAX)).unwrap_or(options.errand.most_steps);
    options.errand = args.goal_flags.goal_options(settings, most_steps)?;
    options.most_time = args.max_minutes.map(|minutes| Duration::from_secs(u64::from(minutes) * 60));
    (options.folder, options.resumes) = (args.output.clone(), args.resume);
    (options.most_bytes, options.seed) = (u64::from(args.max_disk) << 20, args.seed);
    (options.setup, options.variables) = (args.setup.clone(), args.goal_flags.with.clone());
    (options.flows, options.earlier) = (args.write_flows.clone(), args.compare.clone());

    let mut agent = settings.agent()?;
    if is_file {
        agent.device().install(&apks)?;
    }
    let findings = match tapsight_survey::explore(&mut agent, &package, &options, &mut |line| output::progress(line)) {
        Err(SurveyError::Agent(tapsight_agent::AgentError::Device(
            error @ tapsight_executor::DeviceError::NoSuchApp(_),
        ))) => return Err(error.into()),
        Err(SurveyError::Agent(error)) => return Err(error.into()),
        findings => findings?,
    };
    output::print(format_args!(
        "{} screens in {} steps; it stopped because {}",
        findings.screens.len(),
        findings.steps,
        findings.stopped
    ))?;
    for crash in &findings.crashes {
        let verdict = if crash.is_reproduced == Some(true) { "reproduces it" } else { "did not reproduce it" };
        output::print(format_args!(
            "crash: {}; {} {verdict}",
            crash.cause,
            args.output.join(&crash.scenario).display()
        ))?;
    }
    for (flaw, scenario) in findings.flaws.iter().filter_map(|flaw| Some((flaw, flaw.scenario.as_ref()?))) {
        let kind = serde_json::json!(flaw.kind).as_str().unwrap_or_default().replace('_', " ");
        output::print(format_args!("{kind}: {}; {} repeats it", flaw.control, args.output.join(scenario).display()))?;
    }
    findings.changes.iter().flatten().try_for_each(output::print)?;
    if let Some((suite, folder)) = findings.suite.as_ref().zip(args.write_flows.as_ref()) {
        let (all, left_out) = (findings.screens.len(), suite.left_out.len());
        let variables: String = suite.variables.iter().map(|name| format!(" -e {name}=...")).collect();
        output::print(format_args!(
            "{} of the {all} screens are visited by `tapsight test {}{variables}`",
            all - left_out,
            folder.display()
        ))?;
    }
    output::print(format_args!("The report is {}", args.output.join("report.html").display()))?;
    Ok(if findings.crashes.is_empty() { Outcome::Done } else { Outcome::NotFound })
}
