//! Touching an element, once it is sure to be where it was seen.

use std::time::{Duration, Instant};

use tapsight_executor::{is_still, is_unchanged};
use tapsight_matching::Match;
use tapsight_screen::{Action, Element, Frame};

use crate::{Agent, AgentError, Sight, Target};

/// A way to touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Touch {
    /// Once.
    Tap,
    /// Twice, quickly.
    DoubleTap,
    /// And hold.
    LongPress,
}

/// A moving target gets this long to come to rest, however short the settling time is.
const LEAST_WAIT: Duration = Duration::from_secs(3);

/// Where an element was last seen, while [`Agent::confirm`] waits for it to hold still.
#[derive(Debug)]
pub struct Aim {
    element: Element,
    frame: Frame,
    since: Instant,
}

impl Agent {
    /// Touches the target, waits for the screen to settle, and gives the element that was touched.
    pub fn touch(&mut self, target: &Target, touch: Touch) -> Result<Element, AgentError> {
        let sight = self.look()?;
        let (element, sight) = self.aim(sight, target, &|_| true)?;
        let action = match touch {
            Touch::Tap => Action::Tap(element.point),
            Touch::DoubleTap => Action::DoubleTap(element.point),
            Touch::LongPress => Action::LongPress(element.point),
        };
        self.act_from(&sight.frame, &action)?;
        Ok(element)
    }

    pub(crate) fn aim(
        &mut self,
        mut sight: Sight,
        target: &Target,
        allows: &dyn Fn(&Element) -> bool,
    ) -> Result<(Element, Sight), AgentError> {
        let mut aim = None;
        loop {
            let element = self.locate(&sight, target, allows)?;
            match self.confirm(&mut aim, &element, sight)? {
                Some(sight) => return Ok((element, sight)),
                None => sight = self.look_after_acting()?,
            }
        }
    }

    /// Makes sure that an element is still where it was seen: seeing takes time, in which a row may have been
    /// inserted above it. Gives the sight to act on, or `None` if the screen has changed. Then the same pixels may
    /// belong to another row's twin, so find the element afresh and call this again with the same `aim`.
    pub fn confirm(
        &mut self,
        aim: &mut Option<Aim>,
        element: &Element,
        sight: Sight,
    ) -> Result<Option<Sight>, AgentError> {
        let since = aim.as_ref().map_or_else(Instant::now, |aim| aim.since);
        if let Some(Aim { element: earlier, frame, .. }) = aim {
            let text_boxes = |element: &Element| element.lines.iter().map(|line| line.bounds).collect::<Vec<_>>();
            let has_same_text = !element.lines.is_empty() && text_boxes(element) == text_boxes(earlier);
            let has_same_pixels =
                is_unchanged(frame, &sight.frame, earlier.bounds) && earlier.bounds.contains(element.point);
            let is_late = since.elapsed() > self.device.timeouts.settle.max(LEAST_WAIT);
            // A control that glows or plays in place never has the same pixels twice.
            if has_same_text || has_same_pixels || (is_late && element.point.distance(earlier.point) <= 1.0) {
                return Ok(Some(sight));
            }
            if is_late {
                return Err(AgentError::Moving(format!("the {element}")));
            }
        }
        let frame = self.device.capture()?;
        if is_unchanged(&sight.frame, &frame, element.bounds) && is_still(&sight.frame, &frame) {
            return Ok(Some(Sight { frame, ..sight }));
        }
        *aim = Some(Aim { element: element.clone(), frame: sight.frame, since });
        self.keep(frame);
        Ok(None)
    }

    fn locate(
        &mut self,
        sight: &Sight,
        target: &Target,
        allows: &dyn Fn(&Element) -> bool,
    ) -> Result<Element, AgentError> {
        match target.find_among(&sight.frame, &sight.screen, &mut self.matcher, allows) {
            Match::Found(found) => Ok(found.element),
            outcome => Err(AgentError::Unmatched { target: target.to_string(), outcome }),
        }
    }
}
