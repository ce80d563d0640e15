//! Scrolling, and noticing the end of a list.

use std::time::Duration;

use tapsight_executor::{is_still, scroll_within};
use tapsight_screen::{Affordance, Direction, Element, Input, Rect, Role, Screen};

use crate::lanes::lanes;
use crate::{Action, Agent, AgentError, Event, Located, Locator, Look, Sight, StepOptions};

/// An endless feed has no end to notice.
const MAX_SCROLLS: usize = 200;

impl Agent {
    /// Flicks a finger this way across the screen. It works on a black screen too.
    pub fn swipe(&mut self, finger: Direction) -> Result<(), AgentError> {
        self.perform(&Action::Swipe(finger)).map(drop)
    }

    /// Brings into view what lies `toward` one side, and says whether anything moved. If nothing moves where a list is
    /// likeliest, the other places that look like one are tried.
    pub fn scroll(&mut self, toward: Direction) -> Result<bool, AgentError> {
        let has_moved = |event: &Event| !is_still(&event.before.frame, &event.after);
        let (action, sight) = (Action::Scroll(toward), self.look()?);
        for stroke in [action.clone()].into_iter().chain(other_strokes(&action, &sight)) {
            if has_moved(&self.perform_with(&stroke, &StepOptions::on(&sight))?) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Scrolls until the target shows. It gives up at the end of the list, not after a set time.
    pub fn scroll_to(&mut self, target: &Locator, toward: Direction) -> Result<Element, AgentError> {
        let sight = self.look()?;
        self.scroll_until(target, &Action::Scroll(toward), sight, Duration::MAX).map(|(element, _)| element)
    }

    /// From this sight on, repeats a stroke until the target shows, the lists end or time is up. Where the stroke
    /// moves nothing more, it goes on to the other lists that show. The time that dumps of the hierarchy take does not count.
    pub fn scroll_until(
        &mut self,
        target: &Locator,
        stroke: &Action,
        mut sight: Sight,
        timeout: Duration,
    ) -> Result<(Element, Sight), AgentError> {
        let (start, dumping, mut scrolls, mut stuck) = (self.now(), self.hierarchy.spent, 0, 0);
        let (mut others, mut stroke) = (other_strokes(stroke, &sight).into_iter(), stroke.clone());
        loop {
            let located = self.locate(target, &Look::thorough(&sight))?;
            let is_late = self.since(start).saturating_sub(self.hierarchy.spent - dumping) > timeout;
            if let Some(next) = (stuck == 2).then(|| others.next()).flatten() {
                (stroke, scrolls, stuck) = (next, scrolls - stuck, 0);
            }
            if matches!(located, Located::Found(_) | Located::Ambiguous(_))
                || stuck == 2
                || is_late
                || scrolls == MAX_SCROLLS
            {
                return located.into_element(target).map(|element| (element, sight)).map_err(|error| match error {
                    // One stroke without effect may be a list that is loading its next page.
                    AgentError::Unmatched { target, outcome } if stuck == 2 => {
                        AgentError::EndOfList { target, scrolls: scrolls - stuck, outcome }
                    }
                    other => other,
                });
            }
            self.perform_with(&stroke, &StepOptions::on(&sight))?;
            let after = self.glance()?;
            let has_same_text =
                after.screen.live_texts().next().is_some() && after.screen.live_texts().eq(sight.screen.live_texts());
            let has_stayed = has_same_text || (is_still(&sight.frame, &after.frame) && !after.frame.is_black());
            (sight, scrolls, stuck) = (after, scrolls + 1, if has_stayed { stuck + 1 } else { 0 });
        }
    }
}

/// The same stroke in each lane that it does not pass through.
fn other_strokes(action: &Action, sight: &Sight) -> Vec<Action> {
    let as_action = |input| match input {
        Input::Swipe { from, to, duration } => Some(Action::Stroke { from, to, duration }),
        _ => None,
    };
    let own = if let Action::Scroll(toward) = action {
        as_action(stroke(&sight.screen, *toward))
    } else {
        Some(action.clone())
    };
    let Some(Action::Stroke { from, to, .. }) = own else { return Vec::new() };
    let toward = match (to.x - from.x, to.y - from.y) {
        (..0, 0) => Direction::Right,
        (_, 0) => Direction::Left,
        (_, ..0) => Direction::Down,
        _ => Direction::Up,
    };
    let others = lanes(sight, toward).into_iter().filter(|lane| !lane.contains(from));
    others.filter_map(|lane| as_action(scroll_within(lane, toward))).collect()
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
    // A stroke that starts on the blank below a short page misses a list that scrolls in its own box.
    let content = screen.elements.iter().filter(|each| each.role != Role::Button && !each.lines.is_empty());
    let is_short = screen.overlay.is_none() && screen.elements.iter().all(|each| each.bounds.bottom < open.centre().y);
    let content = content.map(|each| each.bounds).reduce(Rect::union);
    let content =
        content.filter(|content| is_short && moves == Affordance::Scroll && content.height() * 8 > open.height());
    scroll_within(largest.or(content).unwrap_or(open), toward)
}
