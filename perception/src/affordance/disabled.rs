//! A second witness to `disabled`: a network that knows only a control's colours, at the frame's own resolution.

use tapsight_models::{Model, ModelError, Network, Weights};
use tapsight_screen::{Frame, Rect, Role, State};

use super::{AffordanceDetector, Judgement, LEAST_CONFIDENCE};
use crate::regions::Regions;

/// models/training/disabled/network.py has the same.
const ROWS: i32 = 20;
const COLUMNS: i32 = 48;
const MARGIN_DP: f32 = 4.0;
/// What the detector's logit counts for beside the judge's. It was chosen on the validation apps.
const DETECTOR_SHARE: f32 = 0.3;

pub(super) struct DisabledJudge(Network);

impl DisabledJudge {
    pub(super) fn load(weights: &Weights) -> Result<Self, ModelError> {
        weights.load(Model::Disabled, 1).map(Self)
    }
}

/// Which of the network's answers is for this role.
fn answer_for(role: Role) -> Option<usize> {
    (role == Role::Button || role.is_toggle()).then_some(usize::from(role.is_toggle()))
}

/// Single pixels on a grid, since averaging would fade thin strokes.
fn samples(frame: &Frame, area: Rect) -> impl Iterator<Item = u8> {
    let whole = frame.bounds();
    (0..ROWS * COLUMNS).flat_map(move |at| {
        let x = area.left + area.width() * (2 * (at % COLUMNS) + 1) / (2 * COLUMNS);
        let y = area.top + area.height() * (2 * (at / COLUMNS) + 1) / (2 * ROWS);
        frame.pixels()[(x.clamp(0, whole.right - 1) as u32, y.clamp(0, whole.bottom - 1) as u32)].0
    })
}

impl AffordanceDetector for DisabledJudge {
    fn judge(&mut self, frame: &Frame, regions: &Regions, earlier: &[Judgement]) -> Result<Vec<Judgement>, ModelError> {
        let mut controls = earlier.to_vec();
        let Some(maps) = &regions.maps else { return Ok(controls) };
        let margin = (MARGIN_DP * maps.dp()).round() as i32;
        let offered = controls.iter_mut().filter(|control| control.confidence() >= LEAST_CONFIDENCE);
        let judged: Vec<_> = offered.filter_map(|control| Some((answer_for(control.role)?, control))).collect();
        if judged.is_empty() {
            return Ok(controls);
        }
        let pixels: Vec<u8> =
            judged.iter().flat_map(|(_, control)| samples(frame, control.bounds.grown(margin, margin))).collect();
        let [logits] = self.0.run(&[judged.len(), ROWS as usize, COLUMNS as usize, 3], &[&pixels])?;
        for ((answer, control), logits) in judged.into_iter().zip(logits.values.as_chunks::<2>().0) {
            let detected = control.logit(State::Disabled).unwrap_or(0.0);
            control.states.retain(|(state, _)| *state != State::Disabled);
            control.states.push((State::Disabled, logits[answer] + DETECTOR_SHARE * detected));
        }
        Ok(controls)
    }
}
