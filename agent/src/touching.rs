//! Touching an element, once it is sure to be where it was seen.

use std::time::Instant;

use tapsight_executor::{changed_area, is_still};
use tapsight_matching::Match;
use tapsight_screen::{Action, Element, Frame, Rect};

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

    /// Finds the target, then captures again: seeing takes time, in which a row may have been inserted above it.
    pub(crate) fn aim(
        &mut self,
        mut sight: Sight,
        target: &Target,
        allows: &dyn Fn(&Element) -> bool,
    ) -> Result<(Element, Sight), AgentError> {
        let deadline = Instant::now() + self.device.timeouts.settle;
        let mut element = self.locate(&sight, target, allows)?;
        loop {
            let frame = self.device.capture()?;
            let is_unmoved = is_unchanged(&sight.frame, &frame, element.bounds);
            if is_unmoved && is_still(&sight.frame, &frame) {
                return Ok((element, Sight { frame, ..sight }));
            }
            // The same pixels may now belong to another row's twin, so the target is found afresh.
            sight = self.see(frame)?;
            let again = self.locate(&sight, target, allows)?;
            let has_same_text = !again.lines.is_empty()
                && again.lines.iter().map(|line| line.bounds).eq(element.lines.iter().map(|line| line.bounds));
            if has_same_text || (is_unmoved && element.bounds.contains(again.point)) {
                return Ok((again, sight));
            }
            if Instant::now() > deadline {
                // A control that glows or plays in place never has the same pixels twice.
                let stays = again.point.distance(element.point) <= 1.0;
                return if stays { Ok((again, sight)) } else { Err(AgentError::Moving(target.to_string())) };
            }
            element = again;
        }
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

/// Whether `area` differs by no more than a caret.
pub(crate) fn is_unchanged(before: &Frame, after: &Frame, area: Rect) -> bool {
    changed_area(before, after, area)
        .is_none_or(|changed| changed.width() <= before.width().min(before.height()) as i32 / 120)
}
