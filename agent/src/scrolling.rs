//! Scrolling, and noticing the end of a list.

use tapsight_executor::{is_still, scroll_within, swipe_within};
use tapsight_matching::Match;
use tapsight_screen::{Action, Affordance, Direction, Element, Rect, Role, Screen};

use crate::{Agent, AgentError, Target};

/// An endless feed has no end to notice.
const MOST_SCROLLS: usize = 200;

impl Agent {
    /// Flicks a finger this way across the screen. It works on a black screen too.
    pub fn swipe(&mut self, finger: Direction) -> Result<(), AgentError> {
        let before = self.device.capture()?;
        self.act_from(&before, &swipe_within(before.bounds(), finger)).map(drop)
    }

    /// Brings into view what lies `toward` one side, and says whether anything moved.
    pub fn scroll(&mut self, toward: Direction) -> Result<bool, AgentError> {
        let before = self.look()?;
        self.act_from(&before.frame, &stroke(&before.screen, toward))?;
        Ok(!is_still(&before.frame, &self.look_after_acting()?.frame))
    }

    /// Scrolls until the target shows. It gives up at the end of the list, not after a set time.
    pub fn scroll_to(&mut self, target: &Target, toward: Direction) -> Result<Element, AgentError> {
        let (mut sight, mut scrolls, mut stuck) = (self.look()?, 0, 0);
        loop {
            let outcome = match target.find(&sight.frame, &sight.screen, &mut self.matcher) {
                Match::Found(found) => return Ok(found.element),
                outcome => outcome,
            };
            // One stroke without effect may be a list that is loading its next page.
            if stuck == 2 {
                return Err(AgentError::EndOfList { target: target.to_string(), scrolls: scrolls - stuck, outcome });
            }
            if matches!(outcome, Match::Ambiguous(_)) || scrolls == MOST_SCROLLS {
                return Err(AgentError::Unmatched { target: target.to_string(), outcome });
            }
            self.act_from(&sight.frame, &stroke(&sight.screen, toward))?;
            let after = self.look_after_acting()?;
            let has_same_text =
                after.screen.live_texts().next().is_some() && after.screen.live_texts().eq(sight.screen.live_texts());
            stuck = if has_same_text || is_still(&sight.frame, &after.frame) { stuck + 1 } else { 0 };
            (sight, scrolls) = (after, scrolls + 1);
        }
    }
}

/// A stroke in the largest area that moves this way, or else in whatever the keyboard and a dialog leave.
pub(crate) fn stroke(screen: &Screen, toward: Direction) -> Action {
    let moves = if matches!(toward, Direction::Up | Direction::Down) { Affordance::Scroll } else { Affordance::Swipe };
    let open = screen
        .overlay
        .unwrap_or(Rect { bottom: screen.keyboard.map_or(screen.height as i32, |keys| keys.top), ..screen.bounds() });
    let panes = screen.elements.iter().filter(|element| element.role == Role::Region && element.affords(moves));
    let largest =
        panes.map(|pane| pane.bounds.intersection(open)).filter(|pane| !pane.is_empty()).max_by_key(|pane| pane.area());
    scroll_within(largest.unwrap_or(open), toward)
}
