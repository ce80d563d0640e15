//! Grouping crashes, and finding a scenario that brings each on again.

use tapsight_agent::{Action, Agent, FlowWriter};
use tapsight_planner::{Explorer, Step};
use tapsight_scenarios::{Loader, RunOptions, Selection};

use crate::{FoundCrash, Options, SurveyError, write};

const TELLING_FRAMES: usize = 6;

/// The same for two crashes with one stack, whatever their times, processes, addresses and messages.
pub(crate) fn signature(log: &str) -> String {
    let messages = log.lines().filter_map(|line| Some(line.split_once("): ")?.1.trim()));
    let telling = messages.skip(1).enumerate().filter_map(|(at, message)| match message {
        frame if frame.starts_with("at ") => Some(frame),
        // #00 pc 0000000000051234  /system/lib64/libc.so (abort+164)
        frame if frame.starts_with('#') => frame.find('/').map(|library| &frame[library..]),
        reason if reason.starts_with("Reason: ") || reason.starts_with("signal ") => reason.split('(').next(),
        exception if at == 0 => exception.split(':').next(),
        _ => None,
    });
    telling.take(TELLING_FRAMES).collect::<Vec<_>>().join("\n")
}

/// A flow that launches the app and takes these steps. If the app first opened on another screen than it does now,
/// such as a sign-in form, the flow passes that when it shows.
pub(crate) fn flow(
    agent: &mut Agent,
    explorer: &Explorer,
    app: &str,
    crash: &FoundCrash,
    steps: &[Step],
) -> FlowWriter {
    let mut flow = FlowWriter::new(app, &format!("Brings on {}", crash.cause), explorer.secrets());
    let actions = |steps: &[Step]| steps.iter().map(|step| Action::for_step(step, app)).collect::<Vec<_>>();
    flow.add(&[Action::restart(app)]);
    if let [first, now] = explorer.record().starts()[..]
        && let Some(entry) = explorer.route(first, now, None, agent.matcher()).filter(|entry| !entry.is_empty())
        && let Some(title) =
            explorer.map().pages().get(&first).map(|page| page.title()).filter(|title| !title.is_empty())
    {
        flow.add_if_shown(title, &actions(&entry));
    }
    flow.add(&actions(steps));
    flow.add(&[Action::Wait]);
    flow
}

/// The shortest way that the map knows from the app's first screen to the crash.
pub(crate) fn shortest(agent: &mut Agent, explorer: &Explorer, crash: &FoundCrash) -> Option<Vec<Step>> {
    let (page, made) = crash.trigger.as_ref()?;
    explorer.route(*explorer.record().starts().last()?, *page, Some(made), agent.matcher())
}

/// Saves the flow as the crash's scenario, runs it, and says whether it ends in the same crash.
pub(crate) fn replay(
    agent: &mut Agent,
    flow: &FlowWriter,
    crash: &FoundCrash,
    options: &Options,
) -> Result<bool, SurveyError> {
    let path = options.folder.join(&crash.scenario);
    write(&path, flow.to_string().as_bytes())?;
    let mut run = RunOptions::default();
    (run.folder, run.variables) = (path.with_extension(""), flow.variables().to_vec());
    let plan = Loader::default().plan(std::slice::from_ref(&path), &Selection::default());
    let report = tapsight_scenarios::run(&plan, std::slice::from_mut(agent), &run, &|_| {});
    let report = report.map_err(|error| SurveyError::Unwritable(run.folder.clone(), error.to_string()))?;
    Ok(report.flows.iter().filter_map(|flow| flow.crash_log.as_ref()).any(|log| signature(log) == crash.signature))
}

#[cfg(test)]
mod tests {
    use super::signature;

    #[test]
    fn crashes_are_one_if_their_stacks_are() {
        let log = |process: u32, message: &str, method: &str| {
            let lines = [
                format!("Process: a.b, PID: {process}"),
                format!("java.lang.Error: {message}"),
                format!("\tat a.b.{method}(B.kt:4)"),
            ];
            signature(
                &lines.map(|line| format!("12-25 09:30:00.{process} E/AndroidRuntime({process}): {line}\n")).concat(),
            )
        };
        assert_eq!(log(100, "row 7", "save"), log(200, "row 8", "save"));
        assert_ne!(log(100, "row 7", "save"), log(100, "row 7", "load"));
    }
}
