use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;
use tapsight_agent::{Action, Attempt, FlowWriter, GoalOptions};
use tapsight_planner::Goal;

use super::{Outcome, variable};
use crate::output;
use crate::settings::Settings;

/// What `do` and `explore` are both told.
#[derive(clap::Args)]
pub struct GoalFlags {
    /// A value for the field of that name, as in --with email=ada@example.com
    #[arg(long, value_name = "NAME=VALUE", value_parser = variable)]
    pub with: Vec<(String, String)>,
    /// Lift the policy's ban on money, destroy, send, sign-out, all, or labels with these words
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    allow: Vec<String>,
}

impl GoalFlags {
    pub fn goal_options(&self, settings: &Settings, most_steps: usize) -> Result<GoalOptions> {
        let mut options = settings.goal_options()?;
        options.policy = options.policy.allowing(self.allow.clone());
        (options.values, options.most_steps) = (self.with.iter().cloned().collect(), most_steps);
        Ok(options)
    }
}

#[derive(clap::Args)]
pub struct Args {
    /// Such as "switch to the dark theme", or 'open the profile, type "Ada" into Name and save'
    #[arg(required = true)]
    goal: Vec<String>,
    /// Give up after this many steps
    #[arg(long, value_name = "N", default_value_t = 40)]
    max_steps: usize,
    #[command(flatten)]
    goal_flags: GoalFlags,
    /// Write the route as a scenario, if the goal is reached
    #[arg(long, value_name = "FILE", conflicts_with = "dry_run")]
    save: Option<PathBuf>,
    /// Show the next step, and touch nothing
    #[arg(long)]
    dry_run: bool,
    /// Print the ending, the evidence, the changes and the steps as one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, settings: &Settings) -> Result<Outcome> {
    let sentence = args.goal.join(" ");
    let (goal, options): (Goal, _) = (sentence.parse()?, args.goal_flags.goal_options(settings, args.max_steps)?);
    // With --json the steps are progress, so that standard output holds only the result.
    let print = |line: String| {
        if !args.json {
            return output::print(line);
        }
        output::progress(line);
        Ok(())
    };
    let (mut count, mut next) = (0, None);
    let attempt = settings.agent()?.pursue(&goal, &options, &mut |step, reason| {
        (count, next) = (count + 1, args.dry_run.then(|| json!({"step": step, "reason": reason})));
        let printed = print(format!("{count}. {step}: {reason}"));
        if args.dry_run || printed.is_err() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    if args.json {
        let Attempt { ending, account, evidence, changes, history, .. } = &attempt;
        output::print_json(
            &json!({"ending": ending, "account": account, "evidence": evidence, "changes": changes, "steps": history, "next": next}),
        )?;
    }
    if next.is_some() {
        return Ok(Outcome::Done);
    } else if !attempt.is_reached {
        output::note(attempt.summary());
        return Ok(Outcome::NotFound);
    }
    print(attempt.summary())?;
    if let Some(path) = &args.save {
        let mut flow = FlowWriter::new(&attempt.app, &sentence, &attempt.secrets);
        flow.add(&[vec![Action::launch(&attempt.app)], attempt.actions()].concat());
        output::save(path, flow.to_string()).context("the route was not saved")?;
        print(format!("The route is {}", path.display()))?;
    }
    Ok(Outcome::Done)
}
