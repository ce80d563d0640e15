//! Corrects the detector about text fields, by what a field must look like.

use tapsight_screen::{Frame, Rect, Role};

use super::onnx::field_chance;
use super::{Judgement, LEAST_CONFIDENCE};
use crate::maps::Maps;
use crate::regions::Regions;

/// In dp. A divider lies further below its row's text, and a link's or a tab's underline is hardly longer than its text.
const FURTHEST_UNDERLINE: f32 = 10.0;
const LEAST_SPARE_LENGTH: f32 = 20.0;
/// In dp. A field of several lines is wide, so a box that is this tall and this narrow is a card.
const CARD: [f32; 2] = [220.0, 80.0];
/// In dp. Under one real field in fifty is narrower, and a stepper's buttons beside a field often are.
const NARROWEST: f32 = 40.0;
/// In dp. A rule from edge to edge is a divider.
const LEAST_MARGINS: f32 = 12.0;
const UNDERLINED: f32 = 0.7;
/// Below this the detector rules a field out, whatever lies under the text.
const CONCEIVABLE: f32 = 0.01;

/// The box of the field that a rule underlines.
fn above(rule: Rect, lines: &[Rect], dp: f32) -> Option<Rect> {
    let mut close = lines.iter().filter(|line| {
        line.gap_across(rule) < 0 && (1.0..=FURTHEST_UNDERLINE * dp).contains(&((rule.top - line.bottom) as f32))
    });
    let text = close.next().filter(|_| close.next().is_none())?;
    let is_over_it = text.left > rule.left - text.height() / 2 && text.right < rule.right + text.height() / 2;
    // A field's label is smaller than its text, or stands further off than the line before in a list's entry.
    let goes_before = |line: &Rect| {
        (line.left - text.left).abs() * 2 < text.height()
            && line.top < text.top - text.height() / 2
            && (text.top - line.bottom) * 3 < text.height()
            && line.height() * 10 >= text.height() * 9
    };
    (is_over_it && !lines.iter().any(goes_before) && (rule.width() - text.width()) as f32 > LEAST_SPARE_LENGTH * dp)
        .then(|| Rect { top: text.top, ..rule }.grown(0, text.height() / 2))
}

/// What a box is, if it is the wrong shape for a field.
fn ruled_out_by_shape(bounds: Rect, dp: f32) -> Option<Role> {
    let (width, height) = (bounds.width() as f32 / dp, bounds.height() as f32 / dp);
    if width < NARROWEST { Some(Role::Button) } else { (width < CARD[0] && height > CARD[1]).then_some(Role::Row) }
}

pub(super) fn apply(frame: &Frame, regions: &Regions, maps: &Maps, controls: &mut Vec<Judgement>) {
    let (map, dp) = (&maps.coarse, maps.dp());
    for control in controls.iter_mut().filter(|control| control.role == Role::Field) {
        if let Some(role) = ruled_out_by_shape(control.bounds, dp) {
            *control = Judgement::control(control.bounds, role, control.confidence());
        }
    }

    let has_a_margin = |rule: &&Rect| (frame.bounds().width() - rule.width()) as f32 > LEAST_MARGINS * dp;
    for field in regions.rules.iter().filter(has_a_margin).filter_map(|&rule| above(rule, &regions.lines, dp)) {
        let field = field.intersection(frame.bounds());
        let is_it =
            |control: &Judgement| control.bounds.share_within(field) > 0.4 || control.bounds.overlap(field) > 0.4;
        let is_settled = controls.iter().any(|control| {
            matches!(control.role, Role::Field | Role::Tab | Role::Slider)
                && control.confidence() >= LEAST_CONFIDENCE
                && (is_it(control) || control.bounds.contains(field.centre()))
        });
        if !is_settled && field_chance(map, field) > CONCEIVABLE {
            controls.retain(|control| control.role == Role::Icon || !is_it(control));
            controls.push(Judgement::control(field, Role::Field, UNDERLINED));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_steppers_button_and_a_card_are_no_fields_but_a_codes_digit_and_a_message_are() {
        let ruled = |width, height| ruled_out_by_shape(Rect::new(0, 0, 2 * width, 2 * height), 2.0);
        assert_eq!([ruled(36, 38), ruled(160, 120)], [Some(Role::Button), Some(Role::Row)]);
        assert_eq!([ruled(44, 56), ruled(340, 120)], [None, None]);
    }

    #[test]
    fn a_dividers_and_a_links_rule_underline_no_field() {
        let text = [Rect::new(40, 100, 140, 114)];
        assert_eq!(above(Rect::new(36, 120, 300, 121), &text, 1.0), Some(Rect::new(36, 93, 300, 128)));
        assert_eq!(above(Rect::new(36, 132, 300, 133), &text, 1.0), None);
        assert_eq!(above(Rect::new(40, 116, 140, 117), &text, 1.0), None);
        let under = |first| above(Rect::new(36, 120, 300, 121), &[first, text[0]], 1.0).is_some();
        assert_eq!([under(Rect::new(40, 83, 200, 97)), under(Rect::new(40, 87, 100, 97))], [false, true]);
    }
}
