//! Following a route that worked before, and noticing where it no longer does.

use std::collections::VecDeque;

use super::Pursuit;
use crate::adviser::Hint;
use crate::route::Waypoint;
use crate::{Next, Route};

pub(super) struct Following {
    left: VecDeque<Waypoint>,
    may_replan: bool,
    departure: Option<String>,
}

impl Pursuit {
    /// Takes this route's controls where they show. The evidence is needed all the same. Where the route breaks it plans
    /// again if it `may_replan`, and otherwise ends before the first step that the route lacks.
    pub fn following(self, route: &Route, may_replan: bool) -> Self {
        Self {
            following: Some(Following { left: route.0.iter().cloned().collect(), may_replan, departure: None }),
            ..self
        }
    }

    /// Where it first left the route that it was given, if it has.
    pub fn departure(&self) -> Option<&str> {
        self.following.as_ref()?.departure.as_deref()
    }

    /// The steps so far as a route to keep.
    pub fn route_to_keep(&self) -> Route {
        let is_named =
            |step: &crate::Step| step.control().is_some_and(|control| self.named_by_model.contains(&control.key()));
        // Each run closes a drawer as it needs to.
        let closes = |(page, step): &&(crate::PageId, crate::Step)| {
            self.navigator.drawers.contains(page) && step.control().is_some_and(crate::Control::is_the_menu_icon)
        };
        Route(
            self.route
                .0
                .iter()
                .filter(|each| !closes(each))
                .filter_map(|(_, step)| Waypoint::of(step, is_named(step), &self.secrets))
                .collect(),
        )
    }

    /// The first of the route's remaining controls that shows. One that was passed over may be a notice that is gone.
    pub(super) fn next_on_route(&mut self) -> Option<Hint> {
        let (following, view) = (self.following.as_ref()?, &self.navigator.view);
        let reach = if following.departure.is_some() { usize::MAX } else { 1 };
        let controls: Vec<_> = view
            .controls
            .iter()
            .filter(|control| Some(control.bounds) != view.title().map(|title| title.bounds))
            .cloned()
            .collect();
        let (waypoint, control) = following
            .left
            .iter()
            .take(reach)
            .find_map(|waypoint| Some((waypoint, waypoint.find(&controls, &self.secrets)?)))?;
        self.named_by_model.extend(waypoint.is_named.then(|| control.key()));
        Some(Hint { key: control.key(), is_named: waypoint.is_named })
    }

    pub(super) fn route_holds_next(&self) -> bool {
        self.following.as_ref().and_then(|following| following.left.front()).is_some_and(Waypoint::is_hold)
    }

    /// The route is unbroken, and its next control is not in view.
    pub(super) fn route_lies_below(&self, hint: Option<&Hint>) -> bool {
        hint.is_none()
            && self
                .following
                .as_ref()
                .is_some_and(|following| following.departure.is_none() && !following.left.is_empty())
    }

    /// Ticks a step off the route, or notes that it departs from it.
    pub(super) fn check_against_route(&mut self, next: Next) -> Next {
        let (Some(following), Next::Take(decision)) = (&mut self.following, &next) else { return next };
        let Some(taken) = Waypoint::of(&decision.step, false, &self.secrets) else { return next };
        match following.left.iter().position(|waypoint| waypoint.is_like(&taken)) {
            Some(at) => _ = following.left.drain(..=at),
            None if following.departure.is_some() => {}
            None => {
                let expected = following.left.front().map_or("ends".into(), |waypoint| format!("says to {waypoint}"));
                let departure = format!("the route {expected}, and the screen calls for another step: {taken}");
                following.departure = Some(departure.clone());
                if !following.may_replan {
                    return self.fail(format!("{departure}; planning again is forbidden"));
                }
            }
        }
        next
    }
}
