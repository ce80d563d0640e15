//! Waiting for a selector's element, and explaining why it was not found.

use std::sync::Arc;
use std::time::Duration;

use tapsight_agent::{Agent, AgentError, Locator, Sight};
use tapsight_matching::Match;
use tapsight_screen::{Element, one_line};

use super::{Run, Stop};
use crate::language::selector::{Filter, Selector, Written};
use crate::select::{FlowSelector, Pattern, Purpose, Trace};

/// Maestro's wait for an optional element or a condition.
const SHORT_PATIENCE: Duration = Duration::from_secs(7);

impl Run<'_> {
    /// As in Maestro, time that has passed since the last action counts toward a wait.
    pub(super) fn patience(&self, is_short: bool) -> Duration {
        let whole = self.options.element_timeout.min(if is_short { SHORT_PATIENCE } else { Duration::MAX });
        whole.saturating_sub(self.agent.since(self.last_action))
    }

    pub(super) fn usual_patience(&self) -> Duration {
        self.patience(self.is_optional)
    }

    pub(super) fn selector(&mut self, written: &Written, purpose: Purpose) -> Result<FlowSelector, Stop> {
        let selector =
            written.fill(|template| self.script.fill(template)).map_err(|problem| Stop::Broken(problem.message))?;
        // The loader has warned of a pattern that is written out.
        for filter in selector.filters.iter().filter(|_| written.text().is_none()) {
            if let Filter::Text(text) = filter {
                Pattern::new(text).warning().into_iter().for_each(|warning| self.recorder.warn(warning));
            }
        }
        Ok(FlowSelector::new(selector, purpose, self.options.pixels_only))
    }

    /// Gives `work` the selector as a locator and as much of `patience` as the flow has left. Notes for the report how
    /// it was looked for, and explains a failure.
    pub(super) fn with_locator<T>(
        &mut self,
        written: &Written,
        purpose: Purpose,
        patience: Duration,
        mut work: impl FnMut(&mut Agent, Locator, Duration) -> Result<T, AgentError>,
    ) -> Result<T, Stop> {
        let (start, mut locator) = (self.agent.now(), Arc::new(self.selector(written, purpose)?));
        let is_known_to_be_renamed = purpose != Purpose::Absence && self.is_renamed(written);
        let timeout = if is_known_to_be_renamed { Duration::ZERO } else { patience.min(self.time_left()) };
        let mut outcome = work(self.agent, Locator::Selector(locator.clone()), timeout);
        if matches!(outcome, Err(AgentError::Unmatched { .. } | AgentError::EndOfList { .. }))
            && locator.trace().misses.is_empty()
            && let Some((suggestion, selector)) = self.suggest(written, &locator.selector, purpose)
        {
            let repaired = Arc::new(FlowSelector::new(selector, purpose, self.options.pixels_only));
            let timeout = patience.min(self.time_left());
            if let Ok(done) = work(self.agent, Locator::Selector(repaired.clone()), timeout) {
                (outcome, locator) = (Ok(done), repaired);
                self.recorder.suggest(suggestion);
            }
        }
        let trace = std::mem::take(&mut *locator.trace());
        self.recorder.note_hierarchy(trace.needed_hierarchy, trace.warning.clone());
        let (error, sight) = match (outcome, self.agent.latest_sight().cloned()) {
            (Err(error), Some(sight)) if error.is_about_the_screen() => (error, sight),
            (outcome, _) => return Ok(outcome?),
        };
        self.check_time()?;
        self.recorder
            .picture(&sight, if let AgentError::StillVisible { element, .. } = &error { Some(element) } else { None });
        Err(match error {
            AgentError::Unmatched { .. } => {
                Stop::Unmet(self.absence(&locator.selector, &trace, &sight, self.agent.since(start)))
            }
            AgentError::EndOfList { .. } => Stop::Unmet(format!(
                "the list ended, and {}",
                self.absence(&locator.selector, &trace, &sight, self.agent.since(start))
            )),
            // A condition that fails says nothing, and a doubt must not pass for a plain "no".
            AgentError::Unsure(cause) if self.is_in_a_condition => {
                self.recorder.warn(cause.clone());
                Stop::Unmet(cause)
            }
            other => other.into(),
        })
    }

    /// With `counts_glimpses`, it is enough that the last action made it show for a moment.
    pub(super) fn wait_for(
        &mut self,
        written: &Written,
        patience: Duration,
        counts_glimpses: bool,
    ) -> Result<Element, Stop> {
        let wait = if counts_glimpses { Agent::wait_until_visible } else { Agent::wait_for };
        let element = self.with_locator(written, Purpose::Presence, patience, wait)?;
        self.agent.latest_sight().inspect(|sight| self.recorder.picture(sight, Some(&element)));
        Ok(element)
    }

    pub(super) fn wait_until_gone(&mut self, written: &Written, patience: Duration) -> Result<(), Stop> {
        self.with_locator(written, Purpose::Absence, patience, |agent, locator, timeout| {
            agent.wait_until_gone(locator, timeout)
        })?;
        self.agent.latest_sight().inspect(|sight| self.recorder.picture(sight, None));
        Ok(())
    }

    /// What was looked for, what comes nearest and why it lost, and what was there.
    fn absence(&mut self, selector: &Selector, trace: &Trace, sight: &Sight, waited: Duration) -> String {
        let mut message = format!("{selector} was not found in {:.0} s", waited.as_secs_f32());
        for (at, miss) in trace.misses.iter().enumerate() {
            message += &format!("{} {}", if at == 0 { ":" } else { "\nAlso," }, one_line(miss));
        }
        let nearest = selector
            .filters
            .iter()
            .filter(|_| trace.misses.is_empty())
            .flat_map(|filter| self.nearest(filter, trace, sight));
        for (opening, near) in ["The nearest is", "Then comes", "Then comes"].into_iter().zip(nearest) {
            message += &format!("\n{opening} the {near}");
        }
        let labelled = sight.screen.elements.iter().filter(|element| !element.label.is_empty());
        let labels: Vec<_> = labelled.take(30).map(|element| one_line(&element.label)).collect();
        format!("{message}\nThe screen showed: {}", labels.join(" | "))
    }

    fn nearest(&mut self, filter: &Filter, trace: &Trace, sight: &Sight) -> Vec<String> {
        match filter {
            Filter::Id(id) => {
                let ids = trace.ids.iter().filter(|id| !id.is_empty());
                Vec::from_iter(
                    ids.max_by_key(|known| (strsim::jaro_winkler(id, known) * 1000.0) as u32)
                        .map(|id| format!("id \"{id}\"")),
                )
            }
            Filter::Text(text) | Filter::Means(text) | Filter::Icon(text) => {
                let wanted = Pattern::new(text).text().replace(".*", " ");
                let near = match self.agent.matcher().find(&sight.screen, &wanted) {
                    Match::Found(near) => vec![*near],
                    Match::Ambiguous(near) | Match::NotFound(near) => near,
                };
                near.iter()
                    .map(|near| format!("{}, which {}", near.element, difference(&wanted, &near.element.label)))
                    .collect()
            }
            _ => Vec::new(),
        }
    }
}

fn difference(wanted: &str, shown: &str) -> &'static str {
    let [wanted, shown] = [wanted, shown].map(|text| text.trim().to_lowercase());
    let are_equal_in =
        |keeps: fn(char) -> bool| wanted.chars().filter(|c| keeps(*c)).eq(shown.chars().filter(|c| keeps(*c)));
    match () {
        () if are_equal_in(char::is_alphanumeric) => "has other punctuation",
        () if are_equal_in(char::is_alphabetic) => "has another number",
        () if shown.contains(&wanted) => "says more, and a text must match whole",
        () => "has other words",
    }
}
