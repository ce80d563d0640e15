//! Affordances from the networks' maps.

use tapsight_models::ModelError;
use tapsight_screen::{Affordance, Frame, Rect, Role, State, Use};

use super::{AffordanceDetector, Judgement, fields, sliders, toggles};
use crate::maps::{Map, Maps, Zone, chance, coarse, softmax, zone_chance};
use crate::regions::{Ballot, Regions};

/// In the order of [`coarse::ROLES`].
pub(super) const ROLES: [Role; 11] = [
    Role::Button,
    Role::Icon,
    Role::Field,
    Role::Switch,
    Role::Checkbox,
    Role::Radio,
    Role::Tab,
    Role::Row,
    Role::Link,
    Role::Slider,
    Role::Image,
];

/// What a control's confidence is multiplied by when it lies within another. This and the two below were chosen by scoring real screens.
const NESTED: f32 = 0.65;
/// The share of its confidence that it loses where the screen is surely covered.
const COVERED: f32 = 0.4;
/// Many rows and cards look a little like a field, so being the likeliest role is not enough.
const SURE_FIELD: f32 = 0.85;

pub(super) struct Onnx;

impl AffordanceDetector for Onnx {
    fn judge(&mut self, frame: &Frame, regions: &Regions, earlier: &[Judgement]) -> Result<Vec<Judgement>, ModelError> {
        let Some(maps @ Maps { coarse: map, .. }) = &regions.maps else { return Ok(earlier.to_vec()) };
        let mut controls: Vec<_> = regions.controls.iter().map(|&bounds| control(map, bounds)).collect();
        let shares: Vec<f32> = controls.iter().map(|each| plausibility(each, &controls, map)).collect();
        for (control, share) in controls.iter_mut().zip(shares) {
            control.uses.iter_mut().for_each(|each| each.confidence *= share);
        }
        fields::apply(frame, regions, maps, &mut controls);
        toggles::apply(regions, maps, &mut controls);
        sliders::apply(maps, &mut controls);
        Ok(controls.into_iter().chain(regions.panes.iter().map(|&bounds| pane(map, bounds))).collect())
    }
}

/// How much of its confidence a control keeps, given the boxes around it.
fn plausibility(control: &Judgement, all: &[Judgement], map: &Map) -> f32 {
    let Judgement { bounds, role, .. } = *control;
    let holds_it = |other: &Judgement| {
        other.confidence() > 0.5 && other.bounds.area() > bounds.area() && bounds.share_within(other.bounds) > 0.6
    };
    let is_nested = !role.is_toggle() && all.iter().any(holds_it);
    let covered = zone_chance(map.at(map.cell_at(bounds.centre())), Zone::Covered);
    (if is_nested { NESTED } else { 1.0 }) * (1.0 - COVERED * covered)
}

/// The mean of some cells' channels, each cell weighted by its focus.
fn pooled(map: &Map, cells: &[usize]) -> [f32; coarse::COUNT] {
    let focus: Vec<f32> = cells.iter().map(|&cell| map.at(cell)[coarse::FOCUS].clamp(-8.0, 8.0)).collect();
    let mut pooled = [0.0; coarse::COUNT];
    for (&cell, share) in cells.iter().zip(softmax(&focus)) {
        pooled.iter_mut().zip(map.at(cell)).for_each(|(sum, value)| *sum += share * value);
    }
    pooled
}

/// How likely the detector thinks that a box is a field, if it is a control at all.
pub(super) fn field_chance(map: &Map, bounds: Rect) -> f32 {
    let pooled = pooled(map, &map.cells_in(bounds).collect::<Vec<_>>());
    ROLES
        .into_iter()
        .zip(softmax(&pooled[coarse::ROLES]))
        .find(|(role, _)| *role == Role::Field)
        .map_or(0.0, |field| field.1)
}

fn control(map: &Map, bounds: Rect) -> Judgement {
    let Ballot { voters, confidence } = Ballot::of(map, bounds);
    let pooled = pooled(map, &voters);
    let chances: Vec<(Role, f32)> = ROLES.into_iter().zip(softmax(&pooled[coarse::ROLES])).collect();
    let role = match chances.iter().max_by(|a, b| a.1.total_cmp(&b.1)) {
        Some(&(Role::Field, likelihood)) if likelihood < SURE_FIELD => Role::Row,
        best => best.map_or(Role::Button, |best| best.0),
    };

    let mut judgement = Judgement::control(bounds, role, confidence);
    if pooled[coarse::LONG_PRESS] > 0.0 {
        judgement.uses.push(Use::new(Affordance::LongPress, confidence * chance(pooled[coarse::LONG_PRESS])));
    }
    let states = [
        (State::Checked, coarse::CHECKED, role.is_toggle()),
        (State::Selected, coarse::SELECTED, matches!(role, Role::Tab | Role::Button)),
        (State::Disabled, coarse::DISABLED, true),
    ];
    let possible = states.into_iter().filter(|(.., is_possible)| *is_possible);
    judgement.states = possible.map(|(state, channel, _)| (state, pooled[channel])).collect();
    judgement
}

fn pane(map: &Map, bounds: Rect) -> Judgement {
    let mean = |channel: usize| {
        map.cells_in(bounds).map(|cell| chance(map.at(cell)[channel])).sum::<f32>()
            / map.cells_in(bounds).count() as f32
    };
    let mut uses =
        vec![Use::new(Affordance::Scroll, mean(coarse::SCROLLS)), Use::new(Affordance::Swipe, mean(coarse::SWIPES))];
    uses.retain(|each| each.confidence > 0.5);
    uses.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
    Judgement::used(bounds, Role::Region, uses)
}
