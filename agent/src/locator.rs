//! The one way to name an element.

use std::fmt;
use std::sync::Arc;

use tapsight_executor::Part;
use tapsight_matching::{Basis, Candidate, Match, Matcher};
use tapsight_perception::Template;
use tapsight_planner::Control;
use tapsight_screen::{Affordance, Element, Frame, Point, Rect, Role, Screen};

use crate::{Agent, AgentError, Look};

/// Names an element. A `&str` is a phrase.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Locator {
    /// Words, as in "Sign in" or "the second Delete".
    Phrase(String),
    /// A picture of it.
    Picture(Template),
    /// Whatever is at this point, even if nothing is seen there.
    Point(Point),
    /// A control of an earlier look, such as one that was chosen by its number, wherever it is now.
    Control(Box<Control>),
    /// A front end's own syntax, such as a flow's selector.
    Selector(Arc<dyn Selector>),
}

/// A way to name elements that this crate does not know. Display describes it in errors.
pub trait Selector: Part + fmt::Display {
    /// Answers for one look. The agent is for its matcher and the hierarchy; nothing may be touched.
    fn locate(&self, agent: &mut Agent, look: &Look) -> Result<Located, AgentError>;
}

/// A locator's answer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Located {
    /// One element, clearly.
    Found(Box<Element>),
    /// Several equally, in reading order.
    Ambiguous(Vec<Candidate>),
    /// None. These come nearest, the best first.
    Absent(Vec<Candidate>),
    /// Neither its presence nor its absence can be vouched for, for this reason.
    Unsure(String),
}

impl From<Match> for Located {
    fn from(outcome: Match) -> Self {
        match outcome {
            Match::Found(found) => Self::Found(Box::new(found.element)),
            Match::Ambiguous(equals) => Self::Ambiguous(equals),
            Match::NotFound(nearest) => Self::Absent(nearest),
        }
    }
}

impl From<Option<Element>> for Located {
    fn from(element: Option<Element>) -> Self {
        element.map_or(Self::Absent(Vec::new()), |element| Self::Found(Box::new(element)))
    }
}

impl Located {
    /// The element, or else the error that says what became of the locator.
    pub fn into_element(self, locator: &Locator) -> Result<Element, AgentError> {
        let outcome = match (self, locator) {
            (Self::Found(element), _) => return Ok(*element),
            (Self::Unsure(cause), _) => return Err(AgentError::Unsure(cause)),
            (_, Locator::Control(control)) => return Err(AgentError::Gone(control.to_string())),
            (Self::Ambiguous(equals), _) => Match::Ambiguous(equals),
            (Self::Absent(nearest), _) => Match::NotFound(nearest),
        };
        Err(AgentError::Unmatched { target: locator.to_string(), outcome })
    }
}

impl From<&str> for Locator {
    fn from(phrase: &str) -> Self {
        Self::Phrase(phrase.to_owned())
    }
}

impl From<Point> for Locator {
    fn from(point: Point) -> Self {
        Self::Point(point)
    }
}

impl From<Control> for Locator {
    fn from(control: Control) -> Self {
        Self::Control(Box::new(control))
    }
}

impl fmt::Display for Locator {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Phrase(phrase) => write!(to, "{phrase:?}"),
            Self::Picture(_) => to.write_str("the template"),
            Self::Point(Point { x, y }) => write!(to, "at {x},{y}"),
            Self::Control(control) => control.fmt(to),
            Self::Selector(selector) => fmt::Display::fmt(selector, to),
        }
    }
}

impl Locator {
    /// Looks in a frame and the screen that was seen in it, with no device. A selector needs [`Agent::locate`].
    pub fn find(&self, frame: &Frame, screen: &Screen, matcher: &mut Matcher) -> Match {
        let equals = match self {
            Self::Phrase(phrase) => return matcher.find(screen, phrase),
            Self::Picture(template) => {
                let is_offered = |found: &Element| screen.overlay.is_none_or(|overlay| overlay.contains(found.point));
                template.find(frame).into_iter().filter(is_offered).collect()
            }
            Self::Point(point) => vec![element_at(*point, screen)],
            Self::Control(control) => element_of(control, screen).into_iter().collect(),
            Self::Selector(_) => Vec::new(),
        };
        let basis = if matches!(self, Self::Picture(_)) { Basis::Picture } else { Basis::Kind };
        Match::among(equals.into_iter().map(|element| Candidate::new(element, basis, 1.0)).collect())
    }
}

/// The smallest element there, aimed at the point; or a bare one.
fn element_at(point: Point, screen: &Screen) -> Element {
    let under = screen.elements.iter().filter(|element| element.role != Role::Region && element.bounds.contains(point));
    let smallest = under.min_by_key(|element| (!element.affords(Affordance::Tap), element.bounds.area()));
    let bare = || Element::new(Role::Image, Rect::new(point.x, point.y, point.x + 1, point.y + 1));
    let mut element = smallest.cloned().unwrap_or_else(bare);
    element.point = point;
    element
}

/// The point keeps its place by the control, since it may be a slider's value, a word of a text or a calendar's day.
fn element_of(control: &Control, screen: &Screen) -> Option<Element> {
    let Some(now) = control.find_again(screen) else {
        let holds_it = |line: &&tapsight_screen::TextLine| {
            line.bounds.contains(control.point) && line.text.contains(&control.label)
        };
        return screen.live_texts().find(holds_it).filter(|_| control.role == Role::Link).map(|_| control.element());
    };
    let mut element =
        screen.elements.iter().find(|element| element.bounds == now.bounds && element.role != Role::Region)?.clone();
    let (old, new) = (control.bounds, now.bounds);
    let moved = Point::new(control.point.x + new.left - old.left, control.point.y + new.top - old.top);
    element.point = if new.contains(moved) || !old.contains(control.point) { moved } else { now.point };
    Some(element)
}

impl Agent {
    /// What the locator means in one look. It touches nothing.
    pub fn locate(&mut self, locator: &Locator, look: &Look) -> Result<Located, AgentError> {
        match locator {
            Locator::Selector(selector) => selector.locate(self, look),
            _ => Ok(locator.find(&look.sight.frame, &look.sight.screen, &mut self.matcher).into()),
        }
    }

    /// As [`Agent::locate`], where a phrase must name something that can be typed into.
    pub(crate) fn locate_field(&mut self, locator: &Locator, look: &Look) -> Result<Located, AgentError> {
        let Locator::Phrase(phrase) = locator else { return self.locate(locator, look) };
        let mut among = |allows: &dyn Fn(&Element) -> bool| self.matcher.find_among(&look.sight.screen, phrase, allows);
        Ok(Located::from(match among(&|element| element.affords(Affordance::Type)) {
            // A field without a frame looks like text or a row. A button is never touched: that could send something.
            absent @ Match::NotFound(_) => Some(among(&|element| matches!(element.role, Role::Text | Role::Row)))
                .filter(|other| other.element().is_some())
                .unwrap_or(absent),
            outcome => outcome,
        }))
    }
}
