//! A flow's selector as a locator: by sight first, and in the hierarchy for what sight cannot give.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tapsight_agent::{Agent, AgentError, Located, Locator, Look, Sight};
use tapsight_executor::DeviceError;
use tapsight_matching::Match;
use tapsight_screen::{Element, one_line};

use super::{Run, Stop};
use crate::language::selector::{Filter, Selector, Written};
use crate::select::{Node, Search, from_hierarchy, from_sight};

/// Maestro's waits: for an element, and for an optional one or a condition.
const PATIENCE: Duration = Duration::from_secs(17);
pub(super) const SHORT_PATIENCE: Duration = Duration::from_secs(7);

/// A selector with its variables filled in. As in Maestro, it takes the first of twins.
#[derive(Debug)]
pub(super) struct FlowSelector {
    selector: Selector,
    pixels_only: bool,

    trace: Mutex<Trace>,
}

/// How the hierarchy took part, for the report.
#[derive(Debug, Default)]
struct Trace {
    was_needed: bool,
    warning: Option<String>,
    ids: Vec<String>,
}

impl fmt::Display for FlowSelector {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.selector, to)
    }
}

impl FlowSelector {
    fn trace(&self) -> MutexGuard<'_, Trace> {
        self.trace.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn first(&self, agent: &mut Agent, nodes: Vec<Node>, sight: &Sight) -> Result<Option<Element>, AgentError> {
        let node =
            Search { nodes, sight, matcher: agent.matcher() }.first(&self.selector).map_err(AgentError::BadInput)?;
        Ok(node.as_ref().map(Node::element))
    }
}

impl tapsight_agent::Selector for FlowSelector {
    fn locate(
        &self,
        agent: &mut Agent,
        &Look { sight, is_thorough, is_past, .. }: &Look,
    ) -> Result<Located, AgentError> {
        let (selector, is_black) = (&self.selector, sight.frame.is_black());
        let (is_needed, is_barred) =
            (selector.needs_hierarchy() || is_black, self.pixels_only || selector.needs_sight());
        if is_needed && is_past {
            return Ok(None.into());
        } else if is_needed && is_barred {
            return Err(AgentError::BadInput(match (is_black, self.pixels_only) {
                (true, _) => DeviceError::SecureScreen.to_string(),
                (_, true) => format!("{selector} cannot be seen in pixels; select by text, or leave out --pixels-only"),
                _ => format!(
                    "{selector} needs both the hierarchy and sight; use `id` apart from icon, image, role and means"
                ),
            }));
        } else if !is_needed {
            let seen = self.first(agent, from_sight(&sight.screen), sight)?;
            if seen.is_some() || !is_thorough || is_barred {
                return Ok(seen.into());
            }
        }
        let nodes = match agent.hierarchy(&sight.frame)? {
            Ok(views) => from_hierarchy(views),
            Err(cause) if is_needed => {
                return Ok(Located::Unsure(format!(
                    "{selector} needs the view hierarchy, and `uiautomator dump` failed ({cause}); select by text, or stop the screen's animation"
                )));
            }
            Err(cause) => {
                self.trace().warning =
                    Some(format!("`uiautomator dump` failed ({cause}), so this was judged from pixels alone"));
                return Ok(None.into());
            }
        };
        self.trace().ids = nodes.iter().filter_map(|node| node.id.rsplit('/').next()).map(String::from).collect();
        let listed = self.first(agent, nodes, sight)?;
        self.trace().was_needed |= is_needed || listed.is_some();
        Ok(listed.into())
    }
}

impl Run<'_> {
    /// As in Maestro, time that has passed since the last action counts toward a wait.
    pub(super) fn patience(&self, whole: Duration) -> Duration {
        whole.saturating_sub(self.agent.since(self.last_action))
    }

    pub(super) fn usual_patience(&self) -> Duration {
        self.patience(if self.is_optional { SHORT_PATIENCE } else { PATIENCE })
    }

    /// Gives `work` the selector as a locator and as much of `patience` as the flow has left. Notes for the report how
    /// it was looked for, and explains a failure.
    pub(super) fn with_locator<T>(
        &mut self,
        written: &Written,
        patience: Duration,
        work: impl FnOnce(&mut Agent, Locator, Duration) -> Result<T, AgentError>,
    ) -> Result<T, Stop> {
        let selector =
            written.fill(|template| self.script.fill(template)).map_err(|problem| Stop::Broken(problem.message))?;
        let own = Arc::new(FlowSelector { selector, pixels_only: self.options.pixels_only, trace: Mutex::default() });
        let (start, timeout) = (self.agent.now(), patience.min(self.time_left()));
        let outcome = work(self.agent, Locator::Selector(own.clone()), timeout);
        let Trace { was_needed, warning, ids } = std::mem::take(&mut *own.trace());
        self.recorder.note_hierarchy(was_needed, warning);
        let (error, sight) = match (outcome, self.agent.latest_sight().cloned()) {
            (Err(error), Some(sight)) if error.is_about_the_screen() => (error, sight),
            (outcome, _) => return Ok(outcome?),
        };
        self.check_time()?;
        self.recorder
            .picture(&sight, if let AgentError::StillVisible { element, .. } = &error { Some(element) } else { None });
        let absence = self.absence(&own.selector, &ids, &sight, self.agent.since(start));
        Err(match error {
            AgentError::Unmatched { .. } => Stop::Unmet(absence),
            AgentError::EndOfList { .. } => Stop::Unmet(format!("the list ended, and {absence}")),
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
        let element = self.with_locator(written, patience, wait)?;
        self.agent.latest_sight().inspect(|sight| self.recorder.picture(sight, Some(&element)));
        Ok(element)
    }

    pub(super) fn wait_until_gone(&mut self, written: &Written, patience: Duration) -> Result<(), Stop> {
        self.with_locator(written, patience, |agent, locator, timeout| agent.wait_until_gone(locator, timeout))?;
        self.agent.latest_sight().inspect(|sight| self.recorder.picture(sight, None));
        Ok(())
    }

    /// What was looked for, what comes nearest, and what was there.
    fn absence(&mut self, selector: &Selector, ids: &[String], sight: &Sight, waited: Duration) -> String {
        let nearest = selector.filters.iter().find_map(|filter| match filter {
            Filter::Id(id) => {
                let ids = ids.iter().filter(|id| !id.is_empty());
                ids.max_by_key(|known| (strsim::jaro_winkler(id, known) * 1000.0) as u32)
                    .map(|id| format!("id \"{id}\""))
            }
            Filter::Text(text) | Filter::Means(text) | Filter::Icon(text) => {
                match self.agent.matcher().find(&sight.screen, &text.replace(".*", " ")) {
                    Match::Found(near) => Some(near.element.to_string()),
                    Match::Ambiguous(near) | Match::NotFound(near) => near.first().map(|near| near.element.to_string()),
                }
            }
            _ => None,
        });
        let labels: Vec<_> = sight
            .screen
            .elements
            .iter()
            .filter(|element| !element.label.is_empty())
            .take(30)
            .map(|element| one_line(&element.label))
            .collect();
        let nearest = nearest.map(|nearest| format!("\nThe nearest is the {nearest}")).unwrap_or_default();
        format!(
            "{selector} was not found in {:.0} s{nearest}\nThe screen showed: {}",
            waited.as_secs_f32(),
            labels.join(" | ")
        )
    }
}
