//! Runs a plan on one device or several at once.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tapsight_agent::{Agent, GoalOptions};
use tapsight_executor::DeviceError;

use crate::report::{FlowResult, Journal, Report, ReportError, StepResult, Verdict};
use crate::run::{Setting, run_flow};
use crate::workspace::Sequence;
use crate::{Flow, Plan};

/// JavaScript and nested flows both use the stack.
const STACK_BYTES: usize = 16 << 20;

/// How a plan is run. Start from the default and change what you need.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RunOptions {
    /// The suite's name in reports.
    pub name: String,
    /// Variables for every flow.
    pub variables: Vec<(String, String)>,
    /// Where results, pictures, screenshots and recordings go.
    pub folder: PathBuf,
    /// How often a failed flow is run again. One that then passes is marked flaky.
    pub retries: usize,
    /// How long one run of one flow may take.
    pub flow_timeout: Duration,
    /// How long an element may take to show or to go, where its step does not say.
    pub element_timeout: Duration,
    /// Writes the baseline of each `assertScreen` that has none or differs from it, instead of failing.
    pub updates_baselines: bool,
    /// Runs on with the likeliest label where a text is not found. The flow still fails.
    pub suggests: bool,
    /// The step, from 1, with which each flow begins. Past the first, `onFlowStart` is left out too.
    pub first_step: usize,
    /// Never asks for the view hierarchy.
    pub pixels_only: bool,
    /// Runs every flow on every device, instead of sharing them out.
    pub on_every_device: bool,
    /// Ollama's model for the `...WithAI` commands.
    pub vision_model: String,
    /// How long that may take over one question.
    pub vision_timeout: Duration,
    /// How `goal` steps are pursued.
    pub errand: GoalOptions,
}

impl Default for RunOptions {
    fn default() -> Self {
        let seeing = tapsight_perception::Options::default();
        Self {
            name: "Test Suite".into(),
            variables: Vec::new(),
            folder: "tapsight-results".into(),
            retries: 0,
            flow_timeout: Duration::from_secs(1800),
            // Maestro's.
            element_timeout: Duration::from_secs(17),
            updates_baselines: false,
            suggests: false,
            first_step: 1,
            pixels_only: false,
            on_every_device: false,
            vision_model: seeing.ollama_model,
            vision_timeout: seeing.ollama_timeout,
            errand: GoalOptions::default(),
        }
    }
}

/// What a run tells as it goes. Secrets are already masked.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields' names say it all")]
pub enum Event<'a> {
    /// A flow begins, or begins again.
    FlowStarted { device: &'a str, flow: &'a Flow },
    /// A step begins, within `depth` others.
    StepStarted { device: &'a str, title: &'a str, depth: usize, holds_steps: bool },
    /// A step is over.
    StepEnded { device: &'a str, step: &'a StepResult, holds_steps: bool },
    /// A flow is over, and is saved in the journal.
    FlowEnded { flow: &'a FlowResult },
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Suite<'a> {
    plan: &'a Plan,
    options: &'a RunOptions,
    tell: &'a (dyn Fn(Event) + Sync),
    journal: Mutex<Journal>,
}

/// Runs the plan. Every flow is in the report, and is saved as it ends: those that no device was left for are errors.
pub fn run(
    plan: &Plan,
    agents: &mut [Agent],
    options: &RunOptions,
    tell: &(dyn Fn(Event) + Sync),
) -> Result<Report, ReportError> {
    let rounds = if options.on_every_device { agents.len() } else { 1 };
    let planned = (0..rounds).flat_map(|_| plan.flows());
    let journal = Mutex::new(Journal::start(&options.name, plan.shard, planned, &options.folder)?);
    let suite = Suite { plan, options, tell, journal };
    let queues: Vec<Mutex<VecDeque<_>>> = (0..rounds).map(|_| Mutex::new(plan.sequences.iter().collect())).collect();
    let causes = std::thread::scope(|scope| {
        let workers = agents.iter_mut().enumerate().map(|(shard, agent)| {
            let (suite, queue) = (&suite, &queues[shard % queues.len()]);
            std::thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, move || suite.work(agent, shard, queue))
        });
        let workers = workers.collect::<Result<Vec<_>, _>>().map_err(ReportError::at(&options.folder))?;
        Ok(workers
            .into_iter()
            .map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).err())
            .collect::<Vec<_>>())
    })?;
    let cause = causes.into_iter().flatten().next().unwrap_or(DeviceError::NoDevice);
    let mut journal = suite.journal.into_inner().unwrap_or_else(PoisonError::into_inner);
    for queue in &queues {
        lock(queue)
            .iter()
            .flat_map(|sequence| &sequence.flows)
            .for_each(|flow| journal.add(FlowResult::not_run(flow, Verdict::Error, &cause)));
    }
    journal.finish()
}

impl Suite<'_> {
    /// Ends early, with the cause, if the device is lost or the run is interrupted.
    fn work(&self, agent: &mut Agent, shard: usize, queue: &Mutex<VecDeque<&Sequence>>) -> Result<(), DeviceError> {
        if self.plan.disables_animations {
            agent.device().disable_animations()?;
        }
        let (setting, next) = (Setting { options: self.options, shard, tell: self.tell }, || lock(queue).pop_front());
        while let Some(sequence) = next() {
            let (mut usable, mut failed) = (Ok(()), None);
            for flow in &sequence.flows {
                let result = match (&usable, failed) {
                    (Err(cause), _) => FlowResult::not_run(flow, Verdict::Error, cause),
                    (_, Some(earlier)) => FlowResult::not_run(
                        flow,
                        Verdict::Skipped,
                        &format!("{earlier} failed, and continueOnFailure is false"),
                    ),
                    _ => self.run_with_retries(agent, flow, &setting, &mut usable),
                };
                failed = failed.or((sequence.stops_at_a_failure && !result.verdict.is_pass()).then_some(flow.name()));
                let mut journal = lock(&self.journal);
                journal.add(result.clone());
                (self.tell)(Event::FlowEnded { flow: &result });
            }
            usable?;
        }
        Ok(())
    }

    fn run_with_retries(
        &self,
        agent: &mut Agent,
        flow: &Flow,
        setting: &Setting,
        usable: &mut Result<(), DeviceError>,
    ) -> FlowResult {
        let (retries, mut earlier_tries) =
            (if self.plan.disables_retries { 0 } else { self.options.retries }, Vec::new());
        loop {
            let (mut result, trouble) = run_flow(agent, flow, setting);
            if trouble.is_some() {
                // A question waits for a dropped device, so one that returns costs only this flow.
                *usable = agent.device().wake();
            }
            if result.verdict.is_pass() || earlier_tries.len() == retries || usable.is_err() {
                if result.verdict.is_pass() && !earlier_tries.is_empty() {
                    result.verdict = Verdict::Flaky;
                }
                let earlier_failures =
                    earlier_tries.iter().map(|each: &FlowResult| each.failure.clone().unwrap_or_default()).collect();
                return FlowResult { earlier_failures, earlier_tries, ..result };
            }
            earlier_tries.push(result);
        }
    }
}
