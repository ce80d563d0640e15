//! Affordances from proportions and fills alone. They are guesses, and their confidence says so.

use tapsight_models::ModelError;
use tapsight_screen::{Affordance, Frame, Rect, Role, Use};

use super::{AffordanceDetector, Judgement};
use crate::content::commonest_colour;
use crate::regions::Regions;

const FRAMED: f32 = 0.6;
const BARE: f32 = 0.5;
const UNLIKELY: f32 = 0.3;

pub(super) struct Heuristic;

impl AffordanceDetector for Heuristic {
    fn judge(&mut self, frame: &Frame, regions: &Regions, _: &[Judgement]) -> Result<Vec<Judgement>, ModelError> {
        if regions.maps.is_some() {
            return Ok(Vec::new());
        }
        let mut judgements: Vec<_> = regions.controls.iter().map(|&bounds| control(frame, regions, bounds)).collect();
        let text = regions.lines.iter().copied().reduce(Rect::union).unwrap_or_default();
        if regions.lines.len() >= 10 && text.height() * 4 > frame.bounds().height() * 3 {
            let bounds = Rect { top: text.top, bottom: text.bottom, ..frame.bounds() };
            judgements.push(Judgement::used(bounds, Role::Region, vec![Use::new(Affordance::Scroll, BARE)]));
        }
        Ok(judgements)
    }
}

fn control(frame: &Frame, regions: &Regions, bounds: Rect) -> Judgement {
    let screen = frame.width().min(frame.height()) as i32;
    let line = regions.lines.iter().find(|line| bounds.contains(line.centre()));
    let is_wide = bounds.width() * 2 > screen;
    let (role, confidence) = match line {
        None if bounds.width() * 2 < bounds.height() * 3 => (Role::Icon, BARE),
        None if is_wide => (Role::Field, BARE),
        None => (Role::Button, UNLIKELY),
        // A frame leaves room beside its text; a bare line's box only hugs it.
        Some(line) if bounds.width() - line.width() > screen / 16 => {
            let is_centred = (line.centre().x - bounds.centre().x).abs() * 10 < bounds.width();
            (if is_wide && !is_centred && !is_filled(frame, bounds) { Role::Field } else { Role::Button }, FRAMED)
        }
        Some(line) => {
            let continues_a_paragraph = regions.lines.iter().any(|above| {
                above.top < line.top && above.gap_down(*line) < line.height() && above.gap_across(*line) < 0
            });
            (Role::Row, if continues_a_paragraph || line.width() * 4 > screen * 3 { UNLIKELY } else { BARE })
        }
    };
    Judgement::control(bounds, role, confidence)
}

fn is_filled(frame: &Frame, bounds: Rect) -> bool {
    let above = Rect { top: bounds.top - bounds.height() / 4, bottom: bounds.top, ..bounds };
    commonest_colour(frame, bounds)
        .0
        .iter()
        .zip(commonest_colour(frame, above).0)
        .any(|(inside, outside)| inside.abs_diff(outside) > 50)
}
