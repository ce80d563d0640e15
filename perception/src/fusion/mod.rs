//! Gives each judged region its content, and makes read-only elements of the content that is left.

mod doubts;
mod forms;
mod links;
mod naming;
mod paragraphs;
mod points;

use tapsight_screen::{
    Affordance, Colour, Cues, Element, Frame, Rect, Role, Screen, StateChance, TextLine, Use, in_reading_order,
};

use crate::affordance::Judgement;
use crate::content::{Content, Icon, Paint, commonest_colour};
use crate::maps::chance;
use crate::regions::Regions;

/// How sure an icon is to be one, by whether its shape is known.
const NAMED_ICON: f32 = 0.9;
const UNNAMED_ICON: f32 = 0.5;

pub(crate) fn fuse(frame: &Frame, regions: &Regions, mut content: Content, judgements: Vec<Judgement>) -> Screen {
    let judged = judgements.into_iter().map(|Judgement { bounds, role, uses, states, track }| {
        let mut element = Element::new(role, bounds).used(uses);
        element.state = states.iter().filter(|(_, logit)| *logit > 0.0).map(|(state, _)| *state).collect();
        element.chances = states.into_iter().map(|(state, logit)| StateChance::new(state, chance(logit))).collect();
        (element.track, element.value) = track.unzip();
        element
    });
    let (panes, mut elements): (Vec<_>, Vec<_>) = judged.partition(|element| element.role == Role::Region);
    // The smallest control that holds something owns it.
    elements.sort_by_key(|control| control.bounds.area());

    in_reading_order(&mut content.lines, |line| line.bounds);
    let (mut texts, mut loose) = (Vec::new(), Vec::new());
    for line in content.lines {
        share_out(line, &mut elements, &mut texts, &mut loose);
    }
    forms::drop_fields_of_toggles(&mut elements, &mut loose);
    forms::free_captions(&mut elements, &mut loose);
    // A row that is edited in place looks like its neighbours too.
    if regions.keyboard.is_none() {
        forms::rejoin_lists(frame, &mut elements);
    }
    elements = elements.into_iter().flat_map(links::divided).collect();
    // The tick in a checkbox is no icon of its own.
    let is_a_mark = |icon: &Icon| {
        let is_its_toggle =
            |control: &Element| control.role.is_toggle() && control.bounds.contains(icon.bounds.centre());
        regions.marks.iter().any(|mark| mark.contains(icon.bounds.centre())) && elements.iter().any(is_its_toggle)
    };
    content.icons.retain(|icon| !is_a_mark(icon));
    let loose_icons: Vec<_> = content.icons.into_iter().filter_map(|icon| give_icon(icon, &mut elements)).collect();
    // A row's chevron only says that the row leads somewhere.
    let rows: Vec<Rect> = elements.iter().filter(|each| each.role == Role::Row).map(|row| row.bounds).collect();
    elements.retain(|each| {
        !(each.role == Role::Icon
            && each.icon.as_deref() == Some("chevron right")
            && rows.iter().any(|row| row.contains(each.point)))
    });
    let paragraphs =
        paragraphs::paragraphs(loose).into_iter().flat_map(|lines| paragraphs::apart_from_its_title(lines, frame));
    elements.extend(paragraphs.map(paragraph).chain(loose_icons));
    naming::name_the_bars_menu(&mut elements, frame.bounds());

    in_reading_order(&mut elements, |element| element.bounds);
    points::place(&mut elements, &regions.marks);
    elements.extend(panes);
    naming::name(&mut elements);
    let paint_of = |element: &Element| match (element.lines.first(), element.role) {
        (Some(line), _) => Paint::of(frame, line.bounds),
        (None, Role::Region | Role::Image | Role::Row) => Paint::default(),
        _ => Paint::of(frame, element.bounds),
    };
    for element in &mut elements {
        let paint = paint_of(element);
        element.unsure = doubts::unsure_states(element, paint);
        let mut cues = Cues::of(element.bounds, frame.bounds(), commonest_colour(frame, element.bounds));
        cues.ink = (!element.lines.is_empty() || element.role == Role::Icon).then_some(Colour(paint.ink));
        element.cues = Some(cues);
    }
    in_reading_order(&mut content.covered_lines, |line| line.bounds);
    texts.append(&mut content.covered_lines);
    let mut screen = Screen::new(frame.width(), frame.height(), elements);
    (screen.texts, screen.overlay, screen.keyboard) = (texts, regions.overlay, regions.keyboard);
    screen
}

fn owner(controls: &[Element], bounds: Rect) -> Option<usize> {
    controls.iter().position(|control| control.bounds.contains(bounds.centre()))
}

/// Gives a line to its control. Words that lie in controls of their own, such as links or crowded tabs, go to those.
fn share_out(line: TextLine, controls: &mut [Element], texts: &mut Vec<TextLine>, loose: &mut Vec<TextLine>) {
    let holder = controls.iter().position(|control| line.bounds.share_within(control.bounds) > 0.7);
    let takes_words = |index: &usize| {
        Some(*index) != holder
            && matches!(controls[*index].role, Role::Link | Role::Button | Role::Tab | Role::Checkbox | Role::Radio)
    };
    let owners: Vec<_> = line.words.iter().map(|&word| owner(controls, word).filter(takes_words)).enumerate().collect();
    let runs = owners.chunk_by(|a, b| a.1 == b.1);
    let taken: Vec<_> = runs.filter_map(|run| Some((run[0].1?, line.part(run[0].0..run[0].0 + run.len())?))).collect();
    let is_divided = taken.len() > 1 && owners.iter().all(|(_, owner)| owner.is_some());
    let is_one_control = matches!(&taken[..], [(index, _)] if owners.iter().all(|(_, owner)| *owner == Some(*index)));
    if is_divided {
        texts.extend(taken.iter().map(|(_, piece)| piece.clone()));
    } else {
        texts.push(line.clone());
    }
    let holder = holder.or_else(|| owner(controls, line.bounds).filter(|_| taken.is_empty()));
    for (index, piece) in taken {
        controls[index].lines.push(piece);
    }
    match holder {
        _ if is_divided || is_one_control => {}
        Some(index) => controls[index].lines.push(line),
        None => loose.push(line),
    }
}

/// An icon stands for a small control. In a large one it may be a button that was missed, so it keeps its own place.
fn give_icon(icon: Icon, controls: &mut [Element]) -> Option<Element> {
    let control = owner(controls, icon.bounds).map(|index| &mut controls[index]);
    let is_inside = control.is_some();
    match control {
        Some(control) if control.role.is_toggle() && control.lines.is_empty() => None,
        Some(control)
            if control.icon.is_none()
                && (matches!(control.role, Role::Icon | Role::Tab)
                    || control.bounds.width() < 5 * icon.bounds.height().max(icon.bounds.width())) =>
        {
            control.icon = icon.name;
            None
        }
        _ if is_inside && icon.name.is_none() => None,
        _ => {
            let confidence = if icon.name.is_some() { NAMED_ICON } else { UNNAMED_ICON };
            let mut element = Element::new(Role::Icon, icon.bounds).used(vec![Use::new(Affordance::Read, confidence)]);
            element.icon = icon.name;
            Some(element)
        }
    }
}

fn paragraph(lines: Vec<TextLine>) -> Element {
    let bounds = lines.iter().map(|line| line.bounds).reduce(Rect::union).unwrap_or_default();
    let confidence = lines.iter().map(|line| line.confidence).fold(1.0, f32::min);
    let mut element = Element::new(Role::Text, bounds).used(vec![Use::new(Affordance::Read, confidence)]);
    element.lines = lines;
    element
}

#[cfg(test)]
mod tests;
