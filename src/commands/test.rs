use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use tapsight_agent::Agent;
use tapsight_executor::Server;
use tapsight_scenarios::{Loader, Plan, Report, RunOptions, Selection, Verdict};

use super::merge::Reports;
use super::{Outcome, variable};
use crate::output;
use crate::progress::Progress;
use crate::settings::{Settings, seconds};

const BETWEEN_POLLS: Duration = Duration::from_millis(300);

#[derive(clap::Args)]
pub struct Args {
    /// Flows, or workspace folders
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// A variable for the flows; those of the shell that start with MAESTRO_ are passed too
    #[arg(short, long, value_name = "NAME=VALUE", value_parser = variable)]
    env: Vec<(String, String)>,
    /// Run only flows that have one of these tags
    #[arg(long, value_name = "TAGS", value_delimiter = ',')]
    include_tags: Vec<String>,
    /// Leave out flows that have one of these tags
    #[arg(long, value_name = "TAGS", value_delimiter = ',')]
    exclude_tags: Vec<String>,
    /// The workspace config to use instead of the folder's config.yaml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    reports: Reports,
    /// The suite's name in reports
    #[arg(long, value_name = "NAME")]
    test_suite_name: Option<String>,
    /// The folder for results, screenshots and recordings [default: tapsight-results]
    #[arg(long, alias = "debug-output", value_name = "DIR")]
    test_output_dir: Option<PathBuf>,
    /// Install this APK first; repeat it, or name a folder, for an app with splits
    #[arg(long, value_name = "FILE")]
    app: Vec<PathBuf>,
    /// Run a failed flow again this often; one that then passes is marked flaky
    #[arg(long, value_name = "N", default_value_t = 0)]
    retries: usize,
    /// How long one flow may take [default: 1800]
    #[arg(long, value_name = "SECONDS")]
    flow_timeout: Option<u64>,
    /// How long an element may take to show or to go, where its step does not say [default: 17]
    #[arg(long, value_name = "SECONDS")]
    element_timeout: Option<u64>,
    /// Write the baseline of each `assertScreen` that has none or differs from it
    #[arg(long)]
    update_baselines: bool,
    /// Where a label has been renamed, run on with the likeliest one and write a patch; the flow still fails
    #[arg(long)]
    suggest: bool,
    /// Begin one flow at this step, counted from 1, on the screen as it is
    #[arg(long, value_name = "N")]
    from_step: Option<std::num::NonZeroUsize>,
    /// Never ask the device for its view hierarchy
    #[arg(long)]
    pixels_only: bool,
    /// Fail a `goal` step whose saved route is missing or no longer works, instead of planning again
    #[arg(long)]
    no_replan: bool,
    /// Run again whenever a flow changes, until Ctrl-C
    #[arg(short, long)]
    continuous: bool,
    /// Share the flows out among this many devices, or among those that --device lists with commas
    #[arg(long, short = 's', alias = "shards", value_name = "N", conflicts_with = "shard_all")]
    shard_split: Option<std::num::NonZeroUsize>,
    /// Run every flow on each of this many devices
    #[arg(long, value_name = "N")]
    shard_all: Option<std::num::NonZeroUsize>,
    /// Run only this stable share of the flows, as in 3/16
    #[arg(long, value_name = "I/N", value_parser = share)]
    shard: Option<(u64, u64)>,
}

fn share(text: &str) -> Result<(u64, u64), &'static str> {
    let parsed =
        text.split_once('/').and_then(|(share, count)| Some((share.trim().parse().ok()?, count.trim().parse().ok()?)));
    parsed
        .filter(|&(share, count)| (1..=count).contains(&share))
        .ok_or("write a share from 1 to N and the number of shares, as in 3/16")
}

pub fn run(args: &Args, settings: &Settings) -> Result<Outcome> {
    let mut agents = Vec::new();
    loop {
        let (mut loader, mut selection) = (Loader::default(), Selection::default());
        (selection.config, selection.shard) = (args.config.clone(), args.shard);
        (selection.include_tags, selection.exclude_tags) = (args.include_tags.clone(), args.exclude_tags.clone());
        let plan = loader.plan(&args.paths, &selection);
        let watched: Vec<PathBuf> =
            loader.files().flat_map(|file| file.parent()).map(Into::into).chain(args.paths.clone()).collect();
        let as_read = modifications(&watched);
        loader.problems().for_each(output::note);
        let has_flows = plan.flows().next().is_some();
        ensure!(
            has_flows || loader.has_errors() || args.shard.is_some(),
            "no flow is left to run; check the path, the tags, and `flows` in config.yaml"
        );
        if !loader.has_errors() {
            check_first_step(args, &plan)?;
        }
        if args.shard.is_some() {
            // A shard that cannot even start must not leave its last pass behind, to be merged.
            Report::clear(&results_folder(args, &plan))?;
        }
        if agents.is_empty() && (args.continuous || (has_flows && !loader.has_errors())) {
            agents = prepare_devices(args, settings)?;
        }
        let outcome =
            if loader.has_errors() { Outcome::Unusable } else { run_once(args, settings, &plan, &mut agents)? };
        if !args.continuous || outcome == Outcome::Interrupted {
            return Ok(outcome);
        }
        output::note("waiting for a flow to change; Ctrl-C ends");
        while modifications(&watched) == as_read {
            if is_interrupted(&mut agents) {
                return Ok(outcome);
            }
            std::thread::sleep(BETWEEN_POLLS);
        }
    }
}

fn results_folder(args: &Args, plan: &Plan) -> PathBuf {
    args.test_output_dir.clone().or(plan.output_folder().map(Into::into)).unwrap_or(RunOptions::default().folder)
}

fn check_first_step(args: &Args, plan: &Plan) -> Result<()> {
    match (args.from_step, &plan.flows().collect::<Vec<_>>()[..]) {
        (None, _) => Ok(()),
        (Some(first), [flow]) if first.get() <= flow.step_count() => Ok(()),
        (Some(first), [flow]) => bail!(
            "{} has {} steps, so --from-step cannot be {first}; count its outermost commands from 1",
            flow.file().display(),
            flow.step_count()
        ),
        _ => bail!("--from-step goes on with one flow; name its file"),
    }
}

fn is_interrupted(agents: &mut [Agent]) -> bool {
    agents.iter_mut().any(|agent| agent.device().check_interrupt().is_err())
}

/// When each flow and script in these folders was last written.
fn modifications(folders: &[PathBuf]) -> std::collections::BTreeMap<PathBuf, Option<std::time::SystemTime>> {
    let files = folders
        .iter()
        .filter_map(|folder| std::fs::read_dir(folder).ok())
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let sources = files.filter(|path| {
        path.extension()
            .is_some_and(|ending| ["yaml", "yml", "js"].iter().any(|known| ending.eq_ignore_ascii_case(known)))
    });
    sources.map(|path| (path.clone(), path.metadata().and_then(|file| file.modified()).ok())).collect()
}

fn prepare_devices(args: &Args, settings: &Settings) -> Result<Vec<Agent>> {
    let mut names: Vec<String> =
        settings.device.iter().flat_map(|names| names.split(',')).map(|name| name.trim().to_owned()).collect();
    if let Some(count) = args.shard_split.or(args.shard_all).map(usize::from) {
        if names.is_empty() {
            names = Server::from_env()?
                .devices()?
                .into_iter()
                .filter(|each| each.is_ready())
                .map(|each| each.serial)
                .collect();
        }
        ensure!(
            names.len() >= count,
            "{count} shards need {count} devices, and there are {}; attach more, or list them all in --device",
            names.len()
        );
        names.truncate(count);
    }
    let names = if names.is_empty() { vec![None] } else { names.iter().map(|name| Some(name.as_str())).collect() };
    let apks = apks(&args.app)?;
    let prepare = |name| {
        let mut agent = settings.agent_on(name)?;
        if !apks.is_empty() {
            output::note(format_args!("installing the app on {}", agent.device().serial()));
            agent.device().install(&apks)?;
        }
        Ok(agent)
    };
    names.into_iter().map(prepare).collect()
}

pub fn apks(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let is_apk =
        |path: &PathBuf| path.is_file() && path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("apk"));
    let mut apks = Vec::new();
    for path in paths {
        let inside = std::fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut found: Vec<_> = inside.chain([path.clone()]).filter(is_apk).collect();
        if found.is_empty() {
            bail!("{} is no .apk file and holds none; unpack a bundle into its APKs first", path.display());
        }
        found.sort();
        apks.append(&mut found);
    }
    Ok(apks)
}

fn run_once(args: &Args, settings: &Settings, plan: &Plan, agents: &mut [Agent]) -> Result<Outcome> {
    let mut options = RunOptions::default();
    let from_the_shell =
        std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
    options.variables =
        from_the_shell.filter(|(name, _)| name.starts_with("MAESTRO_")).chain(args.env.clone()).collect();
    options.name = args.test_suite_name.clone().unwrap_or(options.name);
    options.folder = results_folder(args, plan);
    options.element_timeout = args.element_timeout.map_or(options.element_timeout, seconds);
    options.first_step = args.from_step.map_or(1, usize::from);
    (options.updates_baselines, options.suggests) = (args.update_baselines, args.suggest);
    options.flow_timeout = args.flow_timeout.map_or(options.flow_timeout, seconds);
    options.vision_model = settings.ollama_model.clone().unwrap_or(options.vision_model);
    options.vision_timeout = settings.ollama_timeout.map_or(options.vision_timeout, seconds);
    options.errand = settings.goal_options()?;
    options.errand.may_replan = !args.no_replan;
    (options.retries, options.pixels_only, options.on_every_device) =
        (args.retries, args.pixels_only, args.shard_all.is_some());

    let progress = Progress::new(agents.len() > 1, &options.folder);
    let report = tapsight_scenarios::run(plan, agents, &options, &|event| progress.show(event))?;
    drop(progress);
    let outcome = args.reports.conclude(&report, &options.folder)?;
    if let Some(patch) = report.write_patch()? {
        output::print(format_args!("Review {0}, then apply it with: patch -p0 < {0}", patch.display()))?;
    }
    let was_cut_short = report.flows.iter().any(|flow| flow.verdict == Verdict::Error && flow.device.is_empty());
    Ok(match (is_interrupted(agents), was_cut_short) {
        (true, _) => Outcome::Interrupted,
        (_, true) => Outcome::Unusable,
        _ => outcome,
    })
}
