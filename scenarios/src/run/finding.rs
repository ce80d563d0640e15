//! Waiting for what a selector names: by sight first, and in the hierarchy for what sight cannot give.

use std::time::{Duration, Instant};

use tapsight_agent::{Agent, Sight};
use tapsight_executor::{DeviceError, View, is_same, is_still};
use tapsight_matching::Match;
use tapsight_screen::{Frame, one_line};

use super::{Run, Stop};
use crate::language::selector::{Filter, Selector, Written};
use crate::select::{Node, Search, from_hierarchy, from_sight};

/// Maestro's waits: for an element, and for an optional one or a condition.
const PATIENCE: Duration = Duration::from_secs(17);
pub(super) const SHORT_PATIENCE: Duration = Duration::from_secs(7);
/// A dump blinds us for seconds, so a text gets this long to show before the hierarchy is asked.
const STILL_BEFORE_DUMP: Duration = Duration::from_secs(1);
const BETWEEN_HEALTH_CHECKS: Duration = Duration::from_secs(2);
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);
/// Behind a black frame anything may change unseen.
const BLIND_DUMP_LIFE: Duration = Duration::from_millis(500);

/// The latest dump, or its failure, with the frame that it belongs to.
#[derive(Default)]
pub(super) struct Hierarchy {
    latest: Option<(Frame, Instant, Result<Vec<View>, String>)>,
    /// All the time spent on dumps.
    pub spent: Duration,
}

impl Hierarchy {
    pub(super) fn forget(&mut self) {
        self.latest = None;
    }

    fn views(&mut self, agent: &mut Agent, frame: &Frame) -> Result<Result<&[View], &str>, DeviceError> {
        let latest = match self
            .latest
            .take()
            .filter(|(old, at, _)| is_same(old, frame) && (!frame.is_black() || at.elapsed() < BLIND_DUMP_LIFE))
        {
            Some(latest) => latest,
            None => {
                let start = Instant::now();
                let views = match agent.device().hierarchy() {
                    Err(DeviceError::Failed(_, cause)) => Err(cause),
                    outcome => Ok(outcome?),
                };
                self.spent += start.elapsed();
                (frame.clone(), Instant::now(), views)
            }
        };
        Ok(self.latest.insert(latest).2.as_deref().map_err(String::as_str))
    }
}

/// One look's answer.
pub(super) enum Looked {
    Found(Box<Node>),
    Absent,
    /// Only the hierarchy could say, and it failed for this reason.
    Unknown(String),
}

impl Run<'_> {
    pub(super) fn fill(&self, written: &Written) -> Result<Selector, Stop> {
        written.fill(|template| self.script.fill(template)).map_err(|problem| Stop::Broken(problem.message))
    }

    /// As in Maestro, time that has passed since the last action counts toward a wait.
    pub(super) fn patience(&self, whole: Duration) -> Duration {
        whole.saturating_sub(self.last_action.elapsed())
    }

    pub(super) fn usual_patience(&self) -> Duration {
        self.patience(if self.is_optional { SHORT_PATIENCE } else { PATIENCE })
    }

    pub(super) fn by_sight(agent: &mut Agent, sight: &Sight, selector: &Selector) -> Result<Option<Node>, Stop> {
        Search { nodes: from_sight(&sight.screen), sight, matcher: agent.matcher() }
            .first(selector)
            .map_err(Stop::Broken)
    }

    /// `is_thorough` lets the hierarchy be asked about a text that sight misses.
    pub(super) fn look_for(&mut self, sight: &Sight, selector: &Selector, is_thorough: bool) -> Result<Looked, Stop> {
        let found = |node: Option<Node>| node.map_or(Looked::Absent, |node| Looked::Found(Box::new(node)));
        let is_black = sight.frame.is_black();
        let is_needed = selector.needs_hierarchy() || is_black;
        if is_needed && (self.options.pixels_only || selector.needs_sight()) {
            return Err(Stop::Broken(match (is_black, self.options.pixels_only) {
                (true, _) => DeviceError::SecureScreen.to_string(),
                (_, true) => format!("{selector} cannot be seen in pixels; select by text, or leave out --pixels-only"),
                _ => format!(
                    "{selector} needs both the hierarchy and sight; use `id` apart from icon, image, role and means"
                ),
            }));
        }
        if !is_needed {
            let seen = Self::by_sight(self.agent, sight, selector)?;
            if seen.is_some() || !is_thorough || self.options.pixels_only || selector.needs_sight() {
                return Ok(found(seen));
            }
        }
        let nodes = match self.hierarchy.views(self.agent, &sight.frame)? {
            Ok(views) => from_hierarchy(views),
            Err(cause) if is_needed => {
                return Ok(Looked::Unknown(format!(
                    "{selector} needs the view hierarchy, and `uiautomator dump` failed ({cause}); select by text, or stop the screen's animation"
                )));
            }
            Err(cause) => {
                self.recorder
                    .warn(format!("`uiautomator dump` failed ({cause}), so this was judged from pixels alone"));
                return Ok(Looked::Absent);
            }
        };
        let listed = Search { nodes, sight, matcher: self.agent.matcher() }.first(selector).map_err(Stop::Broken)?;
        if is_needed || listed.is_some() {
            self.recorder.needed_hierarchy();
        }
        Ok(found(listed))
    }

    /// Looks again and again, until `decide` answers or time is up. It is told whether to be thorough.
    fn watch<T>(
        &mut self,
        patience: Duration,
        mut decide: impl FnMut(&mut Self, &Sight, bool) -> Result<Result<T, String>, Stop>,
    ) -> Result<T, Stop> {
        let (start, mut checked) = (Instant::now(), Instant::now());
        let mut still_since: Option<(Frame, Instant)> = None;
        loop {
            let is_last = start.elapsed() >= patience;
            let (looked, sight) = (Instant::now(), self.agent.glance()?);
            let since = still_since.filter(|(old, _)| is_still(old, &sight.frame)).map_or(looked, |(_, since)| since);
            still_since = Some((sight.frame.clone(), since));
            match decide(self, &sight, is_last || since.elapsed() >= STILL_BEFORE_DUMP)? {
                Ok(answer) => return Ok(answer),
                Err(failure) if is_last => return Err(Stop::Unmet(failure)),
                Err(_) => self.check_time()?,
            }
            if checked.elapsed() > BETWEEN_HEALTH_CHECKS {
                checked = Instant::now();
                self.check_health()?;
            }
            std::thread::sleep(BETWEEN_LOOKS.saturating_sub(looked.elapsed()));
        }
    }

    /// With `counts_glimpses`, it is enough that the last action made it show for a moment.
    pub(super) fn wait_for(
        &mut self,
        selector: &Selector,
        patience: Duration,
        counts_glimpses: bool,
    ) -> Result<(Node, Sight), Stop> {
        let (start, mut is_first) = (Instant::now(), counts_glimpses && !selector.needs_hierarchy());
        self.watch(patience, |run, sight, is_thorough| {
            let is_last = start.elapsed() >= patience;
            let mut looked = (run.look_for(sight, selector, is_thorough)?, sight.clone());
            if std::mem::take(&mut is_first) && matches!(looked.0, Looked::Absent) {
                looked = run.glimpsed(selector)?.unwrap_or(looked);
            }
            Ok(match looked {
                (Looked::Found(node), sight) => {
                    run.recorder.picture(&sight, Some(&node));
                    Ok((*node, sight))
                }
                (Looked::Unknown(cause), _) => Err(cause),
                (Looked::Absent, _) if is_last => Err(run.absence(selector, sight, start.elapsed())),
                (Looked::Absent, _) => Err(String::new()),
            })
        })
    }

    /// What was there before the action does not count: it may only have been slow to go.
    fn glimpsed(&mut self, selector: &Selector) -> Result<Option<(Looked, Sight)>, Stop> {
        let mut was_absent = false;
        for frame in self.agent.passing_frames().to_vec() {
            let sight = self.agent.perceive(frame)?;
            match Self::by_sight(self.agent, &sight, selector)? {
                Some(node) if was_absent => return Ok(Some((Looked::Found(Box::new(node)), sight))),
                Some(_) => return Ok(None),
                None => was_absent = true,
            }
        }
        Ok(None)
    }

    pub(super) fn wait_until_gone(&mut self, selector: &Selector, patience: Duration) -> Result<(), Stop> {
        let start = Instant::now();
        self.watch(patience, |run, sight, _| {
            // Sight alone must not vouch for an absence, since it may have misread.
            let looked = run.look_for(sight, selector, true)?;
            let shown = if let Looked::Found(node) = &looked { Some(&**node) } else { None };
            if shown.is_none() || start.elapsed() >= patience {
                run.recorder.picture(sight, shown);
            }
            Ok(match looked {
                Looked::Absent => Ok(()),
                Looked::Found(node) => Err(format!(
                    "{selector} is still there after {:.0} s, as the {}",
                    start.elapsed().as_secs_f32(),
                    node.element()
                )),
                Looked::Unknown(cause) => Err(cause),
            })
        })
    }

    /// What was looked for, what comes nearest, and what was there.
    pub(super) fn absence(&mut self, selector: &Selector, sight: &Sight, waited: Duration) -> String {
        self.recorder.picture(sight, None);
        let views = self.hierarchy.latest.iter().flat_map(|(.., views)| views.iter().flatten());
        let nearest = selector.filters.iter().find_map(|filter| match filter {
            Filter::Id(id) => {
                let ids = views.clone().filter_map(|view| view.id.rsplit('/').next()).filter(|id| !id.is_empty());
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
