//! Choosing among like elements by where they are.

use tapsight_screen::{Affordance, Direction, Element, Point, Rect, Role, Screen};

use crate::phrase::{Order, Relation};
use crate::{Basis, Candidate};

/// Where an element's words are: a row spans the screen, but what is "left of" its name is judged from the name.
fn place(element: &Element) -> Rect {
    element.lines.iter().map(|line| line.bounds).find(|line| line.contains(element.point)).unwrap_or(element.bounds)
}

/// Those that stand in this relation to the anchor, nearest first, each with its distance.
pub(crate) fn related(candidates: Vec<Candidate>, relation: Relation, anchor: &Element) -> Vec<(i32, Candidate)> {
    let from = place(anchor);
    let distance = |candidate: &Candidate| {
        let to = place(&candidate.element);
        let (across, down) = (from.gap_across(to).max(0), from.gap_down(to).max(0));
        let is_level = anchor.bounds.is_level_with(to) || candidate.element.bounds.is_level_with(from);
        match relation {
            Relation::Within => anchor.bounds.contains(to.centre()).then_some(0),
            Relation::Beside if is_level => Some(across / 8),
            // A neighbouring row's button is no answer, so what is not level must be right above or below.
            Relation::Beside => (across == 0 && down < 2 * from.height()).then_some(1000 + down),
            Relation::Toward(Direction::Left) => (is_level && to.centre().x < from.left).then_some(across),
            Relation::Toward(Direction::Right) => (is_level && to.centre().x > from.right).then_some(across),
            Relation::Toward(Direction::Up) => (to.centre().y < from.top && !is_level).then_some(down + across / 4),
            Relation::Toward(Direction::Down) => {
                (to.centre().y > from.bottom && !is_level).then_some(down + across / 4)
            }
        }
    };
    let others = candidates.into_iter().filter(|candidate| candidate.element.bounds != anchor.bounds);
    let mut related: Vec<_> = others.filter_map(|candidate| Some((distance(&candidate)?, candidate))).collect();
    related.sort_by_key(|(distance, _)| *distance);
    related
}

/// The part of a card or a row that lies this way from its text, where its picture or its icon is.
pub(crate) fn part_of(anchor: &Candidate, relation: Relation) -> Option<Candidate> {
    let (whole, text) = (anchor.element.bounds, place(&anchor.element));
    let part = match relation {
        Relation::Toward(Direction::Up) => Rect { bottom: text.top, ..whole },
        Relation::Toward(Direction::Left) | Relation::Beside => Rect { right: text.left, ..whole },
        _ => return None,
    };
    let mut found = Candidate { basis: Basis::Kind, ..anchor.clone() };
    found.element.point = part.centre();
    let has_text_there = anchor.element.lines.iter().any(|line| part.contains(line.bounds.centre()));
    (part.width().min(part.height()) > 2 * text.height() && !has_text_there && anchor.element.affords(Affordance::Tap))
        .then_some(found)
}

/// Where the icon of a control with a text is: in the room before that text, or else above it.
pub(crate) fn of_its_icon(element: &Element) -> Point {
    let (whole, text) = (element.bounds, place(element));
    let before = Rect { left: whole.left.max(text.left - 3 * text.height()), right: text.left, ..text };
    let above = Rect { top: whole.top, bottom: text.top, ..text };
    let is_centred = (text.centre().x - whole.centre().x).abs() < text.height() / 2;
    match () {
        () if element.lines.is_empty() || !element.affords(Affordance::Tap) || element.role == Role::Field => {
            element.point
        }
        () if is_centred && above.height() > 2 * text.height() => above.centre(),
        () if !is_centred && before.width() > text.height() => before.centre(),
        () => element.point,
    }
}

/// Whether a field or a button has the size of a list's rows, and stands in one unbroken run with them.
pub(crate) fn is_among_rows(element: &Element, screen: &Screen) -> bool {
    let (own, height) = (element.bounds, element.bounds.height());
    let is_alike = |other: &&Element| {
        matches!(other.role, Role::Row | Role::Field | Role::Button)
            && !other.lines.is_empty()
            && (other.bounds.height() - height).abs() * 5 < height
            && (other.bounds.width() - own.width()).abs() < height
    };
    let alike: Vec<_> = screen.elements.iter().filter(is_alike).collect();
    let mut runs = alike.chunk_by(|a, b| a.bounds.gap_down(b.bounds).abs() * 8 < height);
    runs.any(|run| {
        run.contains(&element) && 3 * run.iter().filter(|each| each.role == Role::Row).count() > 2 * run.len()
    })
}

/// The nearest, with any that are as near give or take `slack`.
pub(crate) fn nearest(measured: Vec<(i32, Candidate)>, slack: i32) -> Vec<Candidate> {
    let least = measured.iter().map(|(distance, _)| *distance).min().unwrap_or(0);
    measured.into_iter().filter(|(distance, _)| *distance <= least + slack).map(|(_, candidate)| candidate).collect()
}

pub(crate) fn pick(candidates: Vec<Candidate>, order: Order, slack: i32) -> Vec<Candidate> {
    let depth = |candidate: &Candidate, toward| {
        let centre = candidate.element.bounds.centre();
        match toward {
            Direction::Up => centre.y,
            Direction::Down => -centre.y,
            Direction::Left => centre.x,
            Direction::Right => -centre.x,
        }
    };
    match order {
        Order::Nth(index) => candidates.into_iter().nth(index).into_iter().collect(),
        Order::Last => candidates.into_iter().next_back().into_iter().collect(),
        Order::Furthest(toward) => {
            nearest(candidates.into_iter().map(|each| (depth(&each, toward), each)).collect(), slack)
        }
    }
}
