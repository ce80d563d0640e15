//! Tap targets that are hard to hit or to see.

use tapsight_planner::{Control, PageId};
use tapsight_screen::{Frame, Rect, Role, Screen, State};

use crate::{Flaw, FlawKind};

/// Android asks for 48 dp. A target may reach further than its pixels show, so only a clear shortfall is reported.
const LEAST_DP: f32 = 32.0;
/// WCAG's floor for large text and for icons.
const LEAST_CONTRAST: f32 = 3.0;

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

pub(crate) fn flaws(frame: &Frame, screen: &Screen, page: PageId, density: Option<f32>) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    let is_target = |control: &Control| {
        !matches!(control.role, Role::Text | Role::Link) && !control.state.contains(&State::Disabled)
    };
    for control in Control::all_of(screen).into_iter().filter(is_target) {
        let mut note = |kind, detail| {
            flaws.push(Flaw { kind, screen: page, control: control.to_string(), bounds: Some(control.bounds), detail })
        };
        let sides =
            density.map(|density| [control.bounds.width(), control.bounds.height()].map(|side| side as f32 / density));
        // A row at the edge of a list is cut off, and a toggle is usually worked by its row.
        let stands_alone = matches!(control.role, Role::Button | Role::Icon | Role::Tab);
        if let Some([width, height]) = sides.filter(|[width, height]| stands_alone && width.min(*height) < LEAST_DP) {
            note(FlawKind::Small, format!("{width:.0} × {height:.0} dp"));
        }
        let line = screen
            .elements
            .iter()
            .find(|element| element.bounds == control.bounds)
            .and_then(|element| element.lines.first());
        let ink = line.map(|line| line.bounds).or(Some(control.bounds).filter(|_| control.is_icon));
        if let Some(ratio) = ink.and_then(|ink| contrast(frame, ink)).filter(|ratio| *ratio < LEAST_CONTRAST) {
            note(FlawKind::Faint, format!("contrast {ratio:.1}:1"));
        }
    }
    flaws
}

#[cfg(test)]
mod tests {
    use super::*;
    use tapsight_screen::Element;

    #[test]
    fn only_the_small_and_the_faint_are_reported() {
        // Stripes of black on white, and of light grey on white from row 100 down.
        let shade = |at: usize| {
            if (at / 3).is_multiple_of(2) {
                255
            } else if at < 100 * 600 {
                0
            } else {
                200
            }
        };
        let frame = Frame::from_rgb(200, 200, (0..200 * 600).map(shade).collect()).unwrap();
        let button = |label, bounds: [i32; 4]| Element::new(Role::Button, bounds.into()).labelled(label);
        let screen = Screen::new(
            200,
            200,
            vec![button("Fine", [0, 0, 96, 96]), button("Tiny", [100, 0, 140, 40]), button("Pale", [0, 100, 96, 196])],
        );
        let found: Vec<_> = flaws(&frame, &screen, 1, Some(2.0))
            .into_iter()
            .map(|flaw| format!("{} {}", flaw.control, flaw.detail))
            .collect();
        assert_eq!(found, ["the button \"Tiny\" 20 × 20 dp", "the button \"Pale\" contrast 1.7:1"]);
    }
}
