//! Scrolling, and noticing the end of a list.

use std::time::Duration;

use tapsight_executor::{is_still, scroll_within};
use tapsight_screen::{Affordance, Direction, Element, Input, Rect, Role, Screen};

use crate::{Action, Agent, AgentError, Located, Locator, Look, Sight, StepOptions};

/// An endless feed has no end to notice.
const MAX_SCROLLS: usize = 200;

impl Agent {
    /// Flicks a finger this way across the screen. It works on a black screen too.
    pub fn swipe(&mut self, finger: Direction) -> Result<(), AgentError> {
        self.perform(&Action::Swipe(finger)).map(drop)
    }

    /// Brings into view what lies `toward` one side, and says whether anything moved.
    pub fn scroll(&mut self, toward: Direction) -> Result<bool, AgentError> {
        self.perform(&Action::Scroll(toward)).map(|event| !is_still(&event.before.frame, &event.after))
    }

    /// Scrolls until the target shows. It gives up at the end of the list, not after a set time.
    pub fn scroll_to(&mut self, target: &Locator, toward: Direction) -> Result<Element, AgentError> {
        let sight = self.look()?;
        self.scroll_until(target, &Action::Scroll(toward), sight, Duration::MAX).map(|(element, _)| element)
    }

    /// From this sight on, repeats a stroke until the target shows, the list ends or time is up. The time that dumps of
    /// the hierarchy take does not count.
    pub fn scroll_until(
        &mut self,
        target: &Locator,
        stroke: &Action,
        mut sight: Sight,
        timeout: Duration,
    ) -> Result<(Element, Sight), AgentError> {
        let (start, dumping, mut scrolls, mut stuck) = (self.now(), self.hierarchy.spent, 0, 0);
        loop {
            let located = self.locate(target, &Look::thorough(&sight))?;
            let is_late = self.since(start).saturating_sub(self.hierarchy.spent - dumping) > timeout;
            if !matches!(located, Located::Absent(_)) || stuck == 2 || is_late || scrolls == MAX_SCROLLS {
                return located.into_element(target).map(|element| (element, sight)).map_err(|error| match error {
                    // One stroke without effect may be a list that is loading its next page.
                    AgentError::Unmatched { target, outcome } if stuck == 2 => {
                        AgentError::EndOfList { target, scrolls: scrolls - stuck, outcome }
                    }
                    other => other,
                });
            }
            self.perform_with(stroke, &StepOptions::on(&sight))?;
            let after = self.glance()?;
            let has_same_text =
                after.screen.live_texts().next().is_some() && after.screen.live_texts().eq(sight.screen.live_texts());
            let has_stayed = has_same_text || (is_still(&sight.frame, &after.frame) && !after.frame.is_black());
            (sight, scrolls, stuck) = (after, scrolls + 1, if has_stayed { stuck + 1 } else { 0 });
        }
    }
}

/// A stroke in the largest area that moves this way, or else in whatever the keyboard and a dialog leave.
pub(crate) fn stroke(screen: &Screen, toward: Direction) -> Input {
    let moves = if matches!(toward, Direction::Up | Direction::Down) { Affordance::Scroll } else { Affordance::Swipe };
    let open = screen
        .overlay
        .unwrap_or(Rect { bottom: screen.keyboard.map_or(screen.height as i32, |keys| keys.top), ..screen.bounds() });
    let panes = screen.elements.iter().filter(|element| element.role == Role::Region && element.affords(moves));
    let largest =
        panes.map(|pane| pane.bounds.intersection(open)).filter(|pane| !pane.is_empty()).max_by_key(|pane| pane.area());
    scroll_within(largest.unwrap_or(open), toward)
}
