//! Taps, swipes and scrolling, with Maestro's strokes.

use std::time::{Duration, Instant};

use tapsight_agent::{Sight, Touch};
use tapsight_executor::is_still;
use tapsight_screen::{Action, Direction, Element, Point, Rect};

use super::finding::Looked;
use super::{Run, Stop};
use crate::language::command::{Gesture, ScrollTo};
use crate::language::selector::Written;
use crate::language::values::Pair;

const LONG_PRESS: Duration = Duration::from_secs(3);
/// Slow enough that the list stops where the finger does.
const NUDGE: Duration = Duration::from_millis(900);

/// Where a swipe in this direction starts and ends.
fn course(finger: Direction) -> [Pair; 2] {
    let [(from_x, from_y), (to_x, to_y)] = match finger {
        Direction::Up => [(50.0, 50.0), (50.0, 10.0)],
        Direction::Down => [(50.0, 20.0), (50.0, 90.0)],
        Direction::Left => [(90.0, 50.0), (10.0, 50.0)],
        Direction::Right => [(10.0, 50.0), (90.0, 50.0)],
    };
    [Pair::percent(from_x, from_y), Pair::percent(to_x, to_y)]
}

/// A straight swipe from `from` to where one in this direction ends.
fn swipe_from(from: Point, finger: Direction, screen: Rect, duration: Duration) -> Action {
    let end = course(finger)[1].within(screen);
    let to = if matches!(finger, Direction::Up | Direction::Down) {
        Point::new(from.x, end.y)
    } else {
        Point::new(end.x, from.y)
    };
    Action::Swipe { from, to, duration }
}

fn on_screen(point: Point, screen: Rect) -> Result<Point, Stop> {
    let off = || {
        Stop::Unmet(format!(
            "the point {},{} is off the {}x{} screen; give it in percent",
            point.x,
            point.y,
            screen.width(),
            screen.height()
        ))
    };
    Some(point).filter(|&point| screen.contains(point)).ok_or_else(off)
}

impl Run<'_> {
    pub(super) fn gesture(&mut self, gesture: &Gesture) -> Result<(), Stop> {
        match gesture {
            Gesture::Touch { touch, on, at, times, delay, again_if_unchanged } => {
                let (element, sight) = self.steady(on.as_ref())?;
                let screen = sight.frame.bounds();
                let point = match (at.as_ref().map(|at| self.value(at)).transpose()?, element) {
                    (Some(at), element) => {
                        on_screen(at.within(element.map_or(screen, |element| element.bounds)), screen)?
                    }
                    (None, element) => element.map_or(screen.centre(), |element| element.point),
                };
                let action = match touch {
                    Touch::DoubleTap => Action::DoubleTap(point),
                    Touch::LongPress => Action::Swipe { from: point, to: point, duration: LONG_PRESS },
                    _ => Action::Tap(point),
                };
                for _ in 1..self.value(times)? {
                    self.agent.device().perform(&action)?;
                    self.pause(self.value(delay)?)?;
                }
                if !self.agent.act_from(&sight.frame, &action)? && self.value(again_if_unchanged)? {
                    self.recorder.note("nothing changed, so it was touched again");
                    self.agent.act_from(&sight.frame, &action)?;
                }
            }
            Gesture::Swipe { from, finger, duration } => {
                let ((element, sight), finger) = (self.steady(from.as_ref())?, self.value(finger)?);
                let screen = sight.frame.bounds();
                let start = element.map_or(course(finger)[0].within(screen), |element| element.bounds.centre());
                self.agent.act_from(&sight.frame, &swipe_from(start, finger, screen, self.value(duration)?))?;
            }
            Gesture::Stroke { start, end, duration } => {
                let frame = self.steady(None)?.1.frame;
                let [from, to] =
                    [start, end].map(|spot| on_screen(self.value(spot)?.within(frame.bounds()), frame.bounds()));
                self.agent
                    .act_from(&frame, &Action::Swipe { from: from?, to: to?, duration: self.value(duration)? })?;
            }
            Gesture::ScrollTo(scroll) => self.scroll_to(scroll)?,
        }
        Ok(())
    }

    /// The screen to act on, and the selector's element once it is sure to be where it was seen.
    pub(super) fn steady(&mut self, written: Option<&Written>) -> Result<(Option<Element>, Sight), Stop> {
        let Some(written) = written else {
            let sight = self.agent.glance()?;
            self.recorder.picture(&sight, None);
            return Ok((None, sight));
        };
        let (selector, start, patience) = (self.fill(written)?, Instant::now(), self.usual_patience());
        let mut aim = None;
        loop {
            let (node, sight) = self.wait_for(&selector, patience.saturating_sub(start.elapsed()), false)?;
            if let Some(sight) = self.agent.confirm(&mut aim, &node.element(), sight)? {
                return Ok((Some(node.element()), sight));
            }
        }
    }

    fn scroll_to(&mut self, scroll: &ScrollTo) -> Result<(), Stop> {
        let (selector, toward, timeout) =
            (self.fill(&scroll.element)?, self.value(&scroll.toward)?, self.value(&scroll.timeout)?);
        let stroke = Duration::from_millis(10 * (100 - self.value(&scroll.speed)?.min(100) as u64) + 1);
        let (start, dumping, mut stuck) = (Instant::now(), self.hierarchy.spent, 0);
        let mut sight = self.agent.glance()?;
        let node = loop {
            // Maestro's own hierarchy is quick, so the time that ours takes is not held against the flow.
            let is_over = stuck == 2 || start.elapsed().saturating_sub(self.hierarchy.spent - dumping) > timeout;
            match self.look_for(&sight, &selector, true)? {
                Looked::Found(node) => break node,
                Looked::Unknown(cause) => return Err(Stop::Unmet(cause)),
                Looked::Absent if is_over => {
                    let why = if stuck == 2 { "the list ended" } else { "scrolling took all of its `timeout`" };
                    return Err(Stop::Unmet(format!(
                        "{why}, and {}",
                        self.absence(&selector, &sight, start.elapsed())
                    )));
                }
                Looked::Absent => self.check_time()?,
            }
            let screen = sight.frame.bounds();
            self.agent.act_from(&sight.frame, &swipe_from(screen.centre(), toward.opposite(), screen, stroke))?;
            let after = self.agent.glance()?;
            stuck = if is_still(&sight.frame, &after.frame) && !after.frame.is_black() { stuck + 1 } else { 0 };
            sight = after;
        };
        self.recorder.picture(&sight, Some(&node));

        // Neither pixels nor a dump show how much of an element is cut off, so one near the edge is brought further in.
        let (screen, is_upright) = (sight.frame.bounds(), matches!(toward, Direction::Up | Direction::Down));
        let (centre, side) = (screen.centre(), if is_upright { screen.height() } else { screen.width() });
        let offset = if is_upright { node.bounds.centre().y - centre.y } else { node.bounds.centre().x - centre.x };
        let shift = match (self.value(&scroll.centre)?, self.value(&scroll.visible_percent)? > 50) {
            (true, _) if offset.abs() > side / 10 => offset.clamp(-side * 4 / 10, side * 4 / 10),
            (false, true) if offset.abs() > side * 4 / 10 => offset.signum() * side / 8,
            _ => return Ok(()),
        };
        let to =
            if is_upright { Point::new(centre.x, centre.y - shift) } else { Point::new(centre.x - shift, centre.y) };
        self.agent.act_from(&sight.frame, &Action::Swipe { from: centre, to, duration: NUDGE })?;
        Ok(())
    }
}
