//! The one loop that waits.

use std::time::Duration;

use tapsight_executor::is_still;
use tapsight_screen::Element;

use crate::{Agent, AgentError, Located, Locator, Sight};

/// How long an assertion gives the screen to catch up with the last action.
const ASSERTION_TIMEOUT: Duration = Duration::from_secs(5);
/// Asking for the hierarchy blinds us for seconds, so sight gets this long first.
const STILL_BEFORE_THOROUGH: Duration = Duration::from_secs(1);
const BETWEEN_CRASH_CHECKS: Duration = Duration::from_secs(2);
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

/// One look of a wait.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Look<'a> {
    /// What shows.
    pub sight: &'a Sight,
    /// The screen has been still for a while, or time is up, so a slower way to find things is worth its cost.
    pub is_thorough: bool,
    /// The frame has already gone from the display, so only its pixels can answer.
    pub is_past: bool,
}

impl<'a> Look<'a> {
    /// A look that spares no cost.
    pub fn thorough(sight: &'a Sight) -> Self {
        Self { sight, is_thorough: true, is_past: false }
    }
}

impl Agent {
    /// Looks again and again until `check` gives `Ok(Ok(..))`. Its inner error means "not yet", and is returned once
    /// time is up. Its outer error ends the wait at once, as does the crash of a watched app.
    pub fn wait_until<T>(
        &mut self,
        timeout: Duration,
        check: impl FnMut(&mut Self, &Look) -> Result<Result<T, AgentError>, AgentError>,
    ) -> Result<T, AgentError> {
        let sight = self.glance()?;
        self.wait_from(sight, timeout, check)
    }

    pub(crate) fn wait_from<T>(
        &mut self,
        mut sight: Sight,
        timeout: Duration,
        mut check: impl FnMut(&mut Self, &Look) -> Result<Result<T, AgentError>, AgentError>,
    ) -> Result<T, AgentError> {
        let start = self.now();
        let (mut looked, mut checked, mut still_since) = (start, start, start);
        loop {
            // The last look is one that began after time was up, however long the one before it took.
            let is_last = looked - start >= timeout;
            let is_thorough = is_last || self.since(still_since) >= STILL_BEFORE_THOROUGH;
            match check(self, &Look { sight: &sight, is_thorough, is_past: false })? {
                Err(_) if !is_last => self.device.clock().sleep(BETWEEN_LOOKS.saturating_sub(self.since(looked))),
                answer => return answer,
            }
            if self.since(checked) > BETWEEN_CRASH_CHECKS {
                checked = self.now();
                self.check_for_crash()?;
            }
            looked = self.now();
            let earlier = std::mem::replace(&mut sight, self.glance()?);
            still_since = if is_still(&earlier.frame, &sight.frame) { still_since } else { looked };
        }
    }

    /// Waits until the locator means exactly one element.
    pub fn wait_for(&mut self, locator: impl Into<Locator>, timeout: Duration) -> Result<Element, AgentError> {
        let locator = locator.into();
        self.wait_until(timeout, |agent, look| Ok(agent.locate(&locator, look)?.into_element(&locator)))
    }

    /// Waits until the locator means at least one element, and gives the first. It is enough that the last action made
    /// it show for a moment, as a toast does.
    pub fn wait_until_visible(
        &mut self,
        locator: impl Into<Locator>,
        timeout: Duration,
    ) -> Result<Element, AgentError> {
        let (locator, mut is_first) = (locator.into(), true);
        self.wait_until(timeout, |agent, look| {
            let passed = match agent.locate(&locator, look)? {
                Located::Ambiguous(mut equals) => return Ok(Ok(equals.remove(0).element)),
                absent @ Located::Absent(_) if std::mem::take(&mut is_first) => {
                    agent.locate_in_passing(&locator)?.unwrap_or(absent)
                }
                located => located,
            };
            Ok(passed.into_element(&locator))
        })
    }

    /// What was there before the action does not count: it may only have been slow to go.
    fn locate_in_passing(&mut self, locator: &Locator) -> Result<Option<Located>, AgentError> {
        for (at, frame) in self.passing.clone().into_iter().enumerate() {
            let sight = self.perceive_next(frame)?;
            if let found @ Located::Found(_) =
                self.locate(locator, &Look { sight: &sight, is_thorough: false, is_past: true })?
            {
                return Ok(Some(found).filter(|_| at > 0));
            }
        }
        Ok(None)
    }

    /// Waits until the locator means nothing.
    pub fn wait_until_gone(&mut self, locator: impl Into<Locator>, timeout: Duration) -> Result<(), AgentError> {
        let locator = locator.into();
        self.wait_until(timeout, |agent, look| {
            // Sight may have misread, so an absence gets every check that there is.
            let element = match agent.locate(&locator, &Look::thorough(look.sight))? {
                Located::Absent(_) => return Ok(Ok(())),
                Located::Unsure(cause) => return Ok(Err(AgentError::Unsure(cause))),
                Located::Found(element) => element,
                Located::Ambiguous(mut equals) => Box::new(equals.remove(0).element),
            };
            Ok(Err(AgentError::StillVisible { target: locator.to_string(), element, waited: timeout }))
        })
    }

    /// Fails unless the element shows within five seconds.
    pub fn assert_visible(&mut self, locator: impl Into<Locator>) -> Result<Element, AgentError> {
        self.wait_until_visible(locator, ASSERTION_TIMEOUT)
    }

    /// Fails unless the element is gone within five seconds.
    pub fn assert_not_visible(&mut self, locator: impl Into<Locator>) -> Result<(), AgentError> {
        self.wait_until_gone(locator, ASSERTION_TIMEOUT)
    }
}
