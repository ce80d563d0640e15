//! Taps, swipes and scrolling, with Maestro's strokes.

use std::time::Duration;

use tapsight_agent::{Action, Event, Sight, StepOptions};
use tapsight_screen::{Direction, Element, Point, Rect, Role};

use super::keyboard::Caret;
use super::{Run, Stop};
use crate::language::command::{Gesture, ScrollTo, Touch};
use crate::language::selector::Written;
use crate::language::values::{Fingers, Pair, Scale, Share};
use crate::select::Purpose;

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
    Action::Stroke { from, to, duration }
}

impl Run<'_> {
    pub(super) fn gesture(&mut self, gesture: &Gesture) -> Result<(), Stop> {
        match gesture {
            Gesture::Touch { touch, on, at, times, delay, again_if_unchanged } => {
                let at = at.as_ref().map(|at| self.value(at)).transpose()?;
                let repeats = (self.value(times)?.saturating_sub(1), self.value(delay)?);
                let event = self.touch(*touch, on.as_ref(), at, repeats)?;
                if !event.has_changed && self.value(again_if_unchanged)? {
                    self.recorder.note("nothing changed, so it was touched again");
                    self.touch(*touch, on.as_ref(), at, Default::default())?;
                }
            }
            Gesture::Swipe { from, at, finger, fingers, duration } => {
                let ((element, sight), finger) = (self.steady(from.as_ref(), Purpose::Touch)?, self.value(finger)?);
                let screen = sight.frame.bounds();
                let at = at.as_ref().map_or(Ok(Pair::percent(50.0, 50.0)), |at| self.value(at))?;
                let start = element.map_or(course(finger)[0].within(screen), |element| at.within(element.bounds));
                self.stroke(swipe_from(start, finger, screen, self.value(duration)?), self.value(fingers)?, &sight)?;
            }
            Gesture::Stroke { start, end, fingers, duration } => {
                let sight = self.picture_now()?;
                let [from, to] = [self.value(start)?, self.value(end)?].map(|spot| spot.within(sight.frame.bounds()));
                self.stroke(
                    Action::Stroke { from, to, duration: self.value(duration)? },
                    self.value(fingers)?,
                    &sight,
                )?;
            }
            Gesture::Pinch { on, scale } => {
                let ((element, sight), Scale(scale)) =
                    (self.steady(on.as_ref(), Purpose::Presence)?, self.value(scale)?);
                let screen = sight.frame.bounds();
                self.perform_on(
                    &Action::pinch(element.map_or(screen, |element| element.bounds), screen, scale)?,
                    &sight,
                )?;
            }
            Gesture::Drag { from, to } => {
                let (target, _) = self.steady(Some(to), Purpose::Presence)?;
                if let (Some(target), (Some(held), sight)) = (target, self.steady(Some(from), Purpose::Touch)?) {
                    self.perform_on(&Action::Drag { from: held.point, to: target.point }, &sight)?;
                }
            }
            Gesture::Slide { slider, value } => {
                let Share(value) = self.value(value)?;
                if let (Some(named), sight) = self.steady(Some(slider), Purpose::Touch)? {
                    self.recorder.acts_on(&sight);
                    self.agent.slide_on(&named, value, &sight)?;
                }
            }
            Gesture::ScrollTo(scroll) => self.scroll_to(scroll)?,
        }
        Ok(())
    }

    fn stroke(&mut self, stroke: Action, fingers: Fingers, sight: &Sight) -> Result<Event, Stop> {
        match (fingers, stroke) {
            (Fingers::Two, Action::Stroke { from, to, duration }) => {
                self.perform_on(&Action::two_finger_stroke(from, to, duration, sight.frame.bounds())?, sight)
            }
            (_, stroke) => self.perform_on(&stroke, sight),
        }
    }

    fn touch(
        &mut self,
        touch: Touch,
        on: Option<&Written>,
        at: Option<Pair>,
        repeats: (usize, Duration),
    ) -> Result<Event, Stop> {
        let (element, sight) = self.steady(on, Purpose::Touch)?;
        let screen = sight.frame.bounds();
        let (area, middle) = element.map_or((screen, screen.centre()), |element| (element.bounds, element.point));
        let point = at.map_or(middle, |at| at.within(area));
        let action = match touch {
            Touch::Tap => Action::Tap(point.into()),
            Touch::DoubleTap => Action::DoubleTap(point.into()),
            Touch::LongPress => Action::Stroke { from: point, to: point, duration: LONG_PRESS },
        };
        let mut options = StepOptions::on(&sight);
        options.repeats = repeats;
        self.recorder.acts_on(&sight);
        let is_in_a_field =
            sight.screen.elements.iter().any(|each| each.role == Role::Field && each.bounds.contains(point));
        self.caret = match (touch, self.caret) {
            (Touch::DoubleTap | Touch::LongPress, _) => Caret::Selecting,
            // As on "Select all".
            (_, Caret::Selecting) if !is_in_a_field => Caret::Placed,
            _ => Caret::Anywhere,
        };
        Ok(self.agent.perform_with(&action, &options)?)
    }

    /// The screen to act on, and the selector's element once it is sure to be where it was seen.
    pub(super) fn steady(
        &mut self,
        written: Option<&Written>,
        purpose: Purpose,
    ) -> Result<(Option<Element>, Sight), Stop> {
        let (mut element, mut sight) = (None, self.agent.glance()?);
        if let Some(written) = written {
            let aimed = self.with_locator(written, purpose, self.usual_patience(), |agent, locator, timeout| {
                agent.aim(&locator, sight.clone(), timeout)
            })?;
            (element, sight) = (Some(aimed.0), aimed.1);
        }
        self.recorder.picture(&sight, element.as_ref());
        Ok((element, sight))
    }

    fn scroll_to(&mut self, scroll: &ScrollTo) -> Result<(), Stop> {
        let (toward, sight) = (self.value(&scroll.toward)?, self.agent.glance()?);
        let (screen, duration) =
            (sight.frame.bounds(), Duration::from_millis(10 * (100 - self.value(&scroll.speed)?.min(100) as u64) + 1));
        let stroke = swipe_from(screen.centre(), toward.opposite(), screen, duration);
        let (node, sight) = self.with_locator(
            &scroll.element,
            Purpose::Presence,
            self.value(&scroll.timeout)?,
            |agent, locator, timeout| {
                let sight = agent.latest_sight().unwrap_or(&sight).clone();
                agent.scroll_until(&locator, &stroke, sight, timeout)
            },
        )?;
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
        // A sideways list moves only under a finger that is on it.
        let from = if is_upright { centre } else { Point::new(centre.x, node.point.y) };
        let to = if is_upright { Point::new(from.x, from.y - shift) } else { Point::new(from.x - shift, from.y) };
        self.perform_on(&Action::Stroke { from, to, duration: NUDGE }, &sight).map(drop)
    }
}
