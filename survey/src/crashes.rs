//! Grouping crashes, and finding a scenario that brings each on again.

use tapsight_agent::{Action, FlowWriter};
use tapsight_planner::Step;

use crate::replay::steps_of;
use crate::walk::Walk;
use crate::{FoundCrash, SurveyError, write};

const MOST_CRASHES: usize = 100;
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

impl Walk<'_> {
    /// If the app has crashed, records that and says whether it was at its launch.
    pub(crate) fn note_crash(&mut self, tell: &mut dyn FnMut(&str)) -> Result<Option<bool>, SurveyError> {
        let Some(crash) = self.crash_watch.check(self.agent.device()).map_err(tapsight_agent::AgentError::from)? else {
            return Ok(None);
        };
        let (trigger, history) = self.explorer.crashed().map(|(page, made, history)| ((page, made), history)).unzip();
        self.explorer.interrupt();
        let (secrets, signature, is_at_launch) = (self.explorer.secrets(), signature(&crash.log), trigger.is_none());
        tell(&secrets.masked(crash.to_string()));
        let known = &mut self.findings.crashes;
        if let Some(same) = known.iter_mut().find(|known| known.signature == signature) {
            same.count += 1;
        } else if known.len() < MOST_CRASHES {
            let (cause, log) = (secrets.masked(crash.cause.clone()), secrets.masked(crash.log.clone()));
            let scenario = format!("crashes/{}.yaml", known.len() + 1);
            let found = FoundCrash {
                cause,
                is_anr: crash.is_anr,
                log,
                count: 1,
                scenario,
                is_reproduced: None,
                steps: Vec::new(),
                signature,
                trigger: trigger.map(|(page, made)| (page, made.masked(secrets))),
            };
            let history = history.unwrap_or_default();
            let flow = self.crash_flow(&found, &history);
            write(&self.options.folder.join(&found.scenario), flow.to_string().as_bytes())?;
            self.histories.insert(found.signature.clone(), history);
            self.findings.crashes.push(found);
            self.save()?;
        }
        Ok(Some(is_at_launch))
    }

    fn crash_flow(&mut self, crash: &FoundCrash, steps: &[Step]) -> FlowWriter {
        let mut flow = self.opening(&format!("Brings on {}", crash.cause), &self.options.folder.join("crashes"));
        flow.add(&[self.actions(steps), vec![Action::Wait]].concat());
        flow
    }

    /// Replays each crash by the shortest known way, and failing that by the way that it was found.
    pub(crate) fn reproduce_crashes(&mut self, tell: &mut dyn FnMut(&str)) -> Result<(), SurveyError> {
        for (at, mut crash) in self.findings.crashes.clone().into_iter().enumerate() {
            let shortest = crash.trigger.as_ref().and_then(|(page, made)| self.route(*page, Some(made)));
            for steps in [shortest, self.histories.remove(&crash.signature)].into_iter().flatten() {
                if crash.is_reproduced != Some(true) {
                    tell(&format!("replaying {} from a fresh launch", crash.scenario));
                    let (flow, path) = (self.crash_flow(&crash, &steps), self.options.folder.join(&crash.scenario));
                    let result = self.replay(&flow, &path, &path.with_extension(""))?;
                    crash.is_reproduced =
                        Some(result.crash_log.as_ref().is_some_and(|log| signature(log) == crash.signature));
                    crash.steps = steps_of(&result, &crash.scenario);
                }
            }
            self.findings.crashes[at] = crash;
        }
        Ok(())
    }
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
