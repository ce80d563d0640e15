//! Tap targets that are hard to hit or to see, and which controls sight is sure of.

use tapsight_planner::{Control, PageId};
use tapsight_screen::{Affordance, Element, Frame, Point, Rect, Role, Screen, State};

use crate::{Flaw, FlawKind};

/// Android asks for 48 dp. A target may reach further than its pixels show, so only a clear shortfall is reported.
const LEAST_DP: f32 = 30.0;
/// WCAG's least distance between the centres of small targets.
const LEAST_SPACING_DP: f32 = 24.0;
/// WCAG's floor for large text and for icons.
const LEAST_CONTRAST: f32 = 3.0;
const SURE_CONTROL: f32 = 0.7;
/// Colours whose red, green and blue differ by less than this in all are one.
const SAME_COLOUR: u32 = 40;
/// A colour whose channels lie further apart than this is no grey.
const TINTED: u8 = 60;
const FAINTEST_FRAME: f32 = 1.1;

fn luminance(pixel: &[u8]) -> f32 {
    let linear = |value: u8| match f32::from(value) / 255.0 {
        value @ ..=0.04045 => value / 12.92,
        value => ((value + 0.055) / 1.055).powf(2.4),
    };
    pixel.iter().zip([0.2126, 0.7152, 0.0722]).map(|(&value, weight)| linear(value) * weight).sum()
}

/// The contrast between the lightest and the darkest of an area, stray pixels aside.
fn contrast(frame: &Frame, area: Rect) -> Option<f32> {
    let mut shades: Vec<f32> =
        frame.rows(area.intersection(frame.bounds())).flat_map(|row| row.chunks_exact(3)).map(luminance).collect();
    shades.sort_by(f32::total_cmp);
    let stray = shades.len() / 100;
    Some((shades.iter().rev().nth(stray)? + 0.05) / (shades.get(stray)? + 0.05))
}

fn is_colour_at(frame: &Frame, Point { x, y }: Point, colour: [u8; 3]) -> Option<bool> {
    let pixel = frame.pixels().get_pixel_checked(x.try_into().ok()?, y.try_into().ok()?)?;
    Some(pixel.0.iter().zip(colour).map(|(a, b)| u32::from(a.abs_diff(b))).sum::<u32>() < SAME_COLOUR)
}

/// Whether its edges show, as a colour of its own. Otherwise its box is a guess.
pub(crate) fn is_filled(element: &Element, frame: &Frame) -> bool {
    let (around, middle) =
        (element.bounds.grown(element.bounds.height() / 4, element.bounds.height() / 4), element.bounds.centre());
    let outside =
        [(around.left, middle.y), (around.right, middle.y), (middle.x, around.top), (middle.x, around.bottom)];
    element.cues.is_some_and(|cues| {
        outside.iter().all(|&(x, y)| is_colour_at(frame, Point::new(x, y), cues.colour.0) == Some(false))
    })
}

/// Grey or black words with no frame or fill, which may be a heading or a count that was taken for a button.
fn is_bare_text(element: &Element, frame: &Frame) -> bool {
    let (Role::Button, Some(line)) = (element.role, element.lines.first()) else { return false };
    let spread = |pixel: &[u8]| pixel.iter().max().zip(pixel.iter().min()).map_or(0, |(most, least)| most - least);
    let mut ink = frame.rows(line.bounds.intersection(frame.bounds())).flat_map(|row| row.chunks_exact(3));
    let rim = Rect { top: element.bounds.top - 4, bottom: line.bounds.top - 2, ..line.bounds };
    ink.all(|pixel| spread(pixel) < TINTED)
        && !is_filled(element, frame)
        && contrast(frame, rim).is_none_or(|ratio| ratio < FAINTEST_FRAME)
}

/// Whether a tap on it should do something. A tab may be the current one, a row may only show a fact, and a chevron may
/// only point.
pub(crate) fn should_respond(element: &Element, frame: &Frame) -> bool {
    let may_be = |state| element.is(state) || element.chance_of(state).is_some_and(|chance| chance > 0.2);
    matches!(element.role, Role::Button | Role::Icon | Role::Switch | Role::Checkbox)
        && element.affords(Affordance::Tap)
        && element.confidence >= SURE_CONTROL
        && element.label.contains(char::is_alphabetic)
        && !element.label.starts_with("chevron")
        && !is_bare_text(element, frame)
        && !may_be(State::Disabled)
        && !may_be(State::Selected)
}

/// Each flaw with its control. A badge is small and a disabled button faint, so these hold only if the control works.
pub(crate) fn flaws(frame: &Frame, screen: &Screen, page: PageId, density: Option<f32>) -> Vec<(Flaw, Control)> {
    let targets = || {
        screen
            .elements
            .iter()
            .filter(|each| each.affords(Affordance::Tap) && !matches!(each.role, Role::Link | Role::Field))
    };
    let mut flaws = Vec::new();
    for element in targets() {
        let mut note = |kind, detail| {
            let control = Control::for_element(element, screen);
            flaws.push((Flaw::new(kind, page, &control, Some(element.bounds), detail), control));
        };
        if let Some(density) = density {
            let [width, height] = [element.bounds.width(), element.bounds.height()].map(|side| side as f32 / density);
            let is_icon_beside =
                |other: &&Element| other.role == Role::Icon && other.bounds.overlap(element.bounds) < 0.3;
            let spacing = targets()
                .filter(is_icon_beside)
                .map(|other| other.point.distance(element.point) / density)
                .reduce(f32::min);
            if matches!(element.role, Role::Button | Role::Icon)
                && width.min(height) < LEAST_DP
                && is_filled(element, frame)
            {
                note(FlawKind::Small, format!("{width:.0} × {height:.0} dp"));
            } else if let Some(spacing) =
                spacing.filter(|spacing| element.role == Role::Icon && *spacing < LEAST_SPACING_DP)
            {
                note(FlawKind::Small, format!("{spacing:.0} dp from the next"));
            }
        }
        let line =
            element.lines.first().filter(|line| line.confidence > 0.8 && line.bounds.width() > line.bounds.height());
        if let Some(ratio) = line.and_then(|line| contrast(frame, line.bounds)).filter(|ratio| *ratio < LEAST_CONTRAST)
        {
            note(FlawKind::Faint, format!("contrast {ratio:.1}:1"));
        }
    }
    flaws
}

#[cfg(test)]
mod tests {
    use super::*;
    use tapsight_screen::{Colour, Cues};

    #[test]
    fn grey_words_without_a_frame_are_not_expected_to_respond() {
        let responds = |ink: [u8; 3], has_frame: bool| {
            let mut button = Element::new(Role::Button, Rect::new(10, 10, 90, 70)).labelled("Total");
            button.lines[0].bounds = Rect::new(20, 30, 80, 50);
            let colour = |at: i32| match (at % 100, at / 100) {
                (20..80, 35..45) => ink,
                (10..90, 10) if has_frame => [150; 3],
                _ => [255; 3],
            };
            should_respond(&button, &Frame::from_rgb(100, 100, (0..10_000).flat_map(colour).collect()).unwrap())
        };
        assert_eq!(
            [responds([60; 3], false), responds([60; 3], true), responds([0, 90, 200], false)],
            [false, true, true]
        );
    }

    #[test]
    fn only_the_small_and_the_faint_are_reported() {
        let [fine, tiny, pale, bare] =
            [[10, 10, 200, 90], [230, 30, 280, 70], [10, 130, 200, 210], [240, 150, 280, 190]].map(Rect::from);
        let shade = |at: i32| match Point::new(at / 3 % 300, at / 900) {
            at if at.x % 4 == 0 => 255,
            at if pale.contains(at) => 200,
            at if fine.contains(at) || tiny.contains(at) => 0,
            _ => 255,
        };
        let frame = Frame::from_rgb(300, 300, (0..300 * 900).map(shade).collect()).unwrap();
        let mut buttons = [("Fine", fine, 0), ("Tiny", tiny, 0), ("Pale", pale, 200)]
            .map(|(label, bounds, level)| {
                let mut button = Element::new(Role::Button, bounds).labelled(label);
                button.cues = Some(Cues::of(bounds, frame.bounds(), Colour([level; 3])));
                button
            })
            .to_vec();
        buttons.push(Element::new(Role::Icon, bare));
        let found = flaws(&frame, &Screen::new(300, 300, buttons), 1, Some(2.0));
        let found: Vec<_> = found.iter().map(|(flaw, _)| format!("{} {}", flaw.control, flaw.detail)).collect();
        assert_eq!(found, ["the button \"Tiny\" 25 × 20 dp", "the button \"Pale\" contrast 1.7:1"]);
    }
}
