//! The `goal` step.

use std::ops::ControlFlow;
use std::time::Instant;

use super::{Run, Stop};
use crate::language::command::Goal;
use crate::language::values::Late;
use crate::problem::Place;
use crate::routes;

impl Run<'_> {
    pub(super) fn goal(&mut self, step: &Goal, place: &Place) -> Result<(), Stop> {
        let goal: tapsight_planner::Goal =
            self.value(&step.sentence)?.parse().map_err(|error| Stop::Broken(format!("{error}")))?;
        let values: Vec<_> = step
            .values
            .iter()
            .map(|(name, value)| Ok((name.clone(), self.value(value)?)))
            .collect::<Result<_, Stop>>()?;
        values.iter().for_each(|(name, value)| self.recorder.secrets.consider(name, value));
        goal.add_secrets_to(&mut self.recorder.secrets);
        let mut options = self.options.errand.clone();
        options.values = values.into_iter().collect();
        options.policy =
            options.policy.allowing(step.allowed.iter().map(|kind| self.value(kind)).collect::<Result<Vec<_>, _>>()?);
        options.most_steps = step.most_steps.as_ref().map_or(Ok(options.most_steps), |most| self.value(most))?;

        let (Late::Known(written) | Late::Template(written)) = &step.sentence;
        let (file, name) = (routes::file_for(&place.file), self.recorder.secrets.masked(written.clone()));
        options.route = routes::load(&file, &name).map_err(Stop::Broken)?;
        if options.route.is_none() && !options.may_replan {
            return Err(Stop::Broken(format!(
                "{} has no route for this goal; run the flow once without --no-replan",
                file.display()
            )));
        }
        self.recorder.acts_on(&self.agent.glance()?);
        let deadline = Instant::now() + self.time_left();
        let recorder = &mut self.recorder;
        let attempt = self.agent.pursue(&goal, &options, &mut |step, reason| {
            recorder.note(format!("{step}: {reason}"));
            if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        self.check_time()?;
        self.recorder.picture(&self.agent.glance()?, None);
        let departure = attempt.departure.as_ref().filter(|_| options.may_replan);
        departure.into_iter().for_each(|departure| self.recorder.warn(format!("it planned again: {departure}")));
        if !attempt.is_reached {
            return Err(Stop::Unmet(attempt.summary()));
        }
        // A goal that was met already shows no way to it, so its empty route never replaces another.
        let is_news = options.route.is_none() || (attempt.steps > 0 && departure.is_some());
        match is_news.then(|| routes::save(&file, &name, attempt.route_to_keep)) {
            Some(Ok(())) => self.recorder.note(format!("its route is saved in {}", file.display())),
            Some(Err(cause)) => self.recorder.warn(cause),
            None => {}
        }
        self.recorder.note(attempt.account);
        Ok(())
    }
}
