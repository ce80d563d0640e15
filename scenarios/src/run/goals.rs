//! The `goal` step.

use std::ops::ControlFlow;
use std::time::Instant;

use super::{Run, Stop};
use crate::language::command::Goal;

impl Run<'_> {
    pub(super) fn goal(&mut self, step: &Goal) -> Result<(), Stop> {
        let goal: tapsight_planner::Goal =
            self.value(&step.sentence)?.parse().map_err(|error| Stop::Broken(format!("{error}")))?;
        let values: Vec<_> = step
            .values
            .iter()
            .map(|(name, value)| Ok((name.clone(), self.value(value)?)))
            .collect::<Result<_, Stop>>()?;
        values.iter().for_each(|(name, value)| self.recorder.secrets.consider(name, value));
        goal.add_secrets_to(&mut self.recorder.secrets);
        let mut errand = self.options.errand.clone();
        errand.values = values.into_iter().collect();
        errand.policy =
            errand.policy.allowing(step.allowed.iter().map(|kind| self.value(kind)).collect::<Result<Vec<_>, _>>()?);
        errand.most_steps = step.most_steps.as_ref().map_or(Ok(errand.most_steps), |most| self.value(most))?;

        let deadline = Instant::now() + self.time_left();
        let recorder = &mut self.recorder;
        let attempt = self.agent.pursue(&goal, &errand, &mut |step, reason| {
            recorder.note(format!("{step}: {reason}"));
            if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        self.check_time()?;
        self.recorder.picture(&self.agent.glance()?, None);
        if !attempt.is_reached {
            return Err(Stop::Unmet(attempt.account));
        }
        self.recorder.note(attempt.account);
        Ok(())
    }
}
