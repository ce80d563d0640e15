//! Makes a toggle of whatever bears the mark of a switch, checkbox or radio button.

use tapsight_screen::{Rect, Role, State};

use super::{Judgement, LEAST_CONFIDENCE};
use crate::maps::{Map, Maps, chance, marks};
use crate::regions::Regions;

/// In the order of [`marks::KINDS`].
const KINDS: [Role; 3] = [Role::Switch, Role::Checkbox, Role::Radio];
/// How sure a mark must be to overrule the detector, which sees more of its surroundings.
const SURE: f32 = 0.8;
/// In dp.
const TALLEST: f32 = 37.0;

struct Mark {
    bounds: Rect,
    role: Role,
    /// The logit of its being checked.
    checked: f32,
    confidence: f32,
}

impl Mark {
    fn of(map: &Map, bounds: Rect) -> Self {
        let cells = map.cells_in(bounds).map(|cell| map.at(cell));
        let best = cells.max_by(|a, b| a[marks::MARK].total_cmp(&b[marks::MARK])).unwrap_or(map.at(0));
        let kind = KINDS.into_iter().zip(&best[marks::KINDS]).max_by(|a, b| a.1.total_cmp(b.1));
        let role = kind.map_or(Role::Checkbox, |(role, _)| role);
        Self { bounds, role, checked: best[marks::CHECKED], confidence: chance(best[marks::MARK]) }
    }

    /// Logos and drawings hold rings and pills too, but seldom of this size and with a label beside them.
    fn is_plausible(&self, lines: &[Rect], dp: f32) -> bool {
        let is_label = |line: &Rect| line.gap_down(self.bounds) < 0 && line.share_within(self.bounds) < 0.3;
        (self.bounds.height() as f32) < TALLEST * dp && lines.iter().any(is_label)
    }

    /// The toggle that these controls are, each of which is this mark; or the mark alone if there are none.
    fn toggle(&self, controls: &[Judgement]) -> Judgement {
        let room = self.bounds.height() / 3;
        let widest = controls.iter().max_by_key(|control| control.bounds.width());
        let bounds = widest.map_or(self.bounds.grown(room, room), |control| control.bounds.union(self.bounds));
        let confidence = controls.iter().map(Judgement::confidence).reduce(f32::max).unwrap_or(self.confidence);
        let detected = controls.iter().find_map(|control| control.logit(State::Checked));
        let mut toggle = Judgement::control(bounds, self.role, confidence);
        // Each network is an independent witness, so where they disagree the state is in doubt.
        toggle.states.push((State::Checked, self.checked + detected.unwrap_or(0.0)));
        let own = controls.iter().min_by_key(|control| !control.role.is_toggle());
        toggle
            .states
            .extend(own.and_then(|control| control.logit(State::Disabled)).map(|logit| (State::Disabled, logit)));
        toggle
    }

    /// Whether a control is this mark, alone or with the text after it. A row with a mark at its far end may lead
    /// elsewhere when its text is tapped, so it stays a row.
    fn is_all_of(&self, control: &Judgement) -> bool {
        let (side, bounds) = (self.bounds.height(), control.bounds);
        let leads =
            self.role != Role::Switch && self.bounds.left - bounds.left < 3 * side && bounds.height() < 5 * side;
        control.role.is_toggle()
            || (bounds.width() < self.bounds.width() + 3 * side && bounds.height() < 5 * side)
            || (leads && matches!(control.role, Role::Row | Role::Button | Role::Link))
    }
}

pub(super) fn apply(regions: &Regions, maps: &Maps, controls: &mut Vec<Judgement>) {
    let mut marks: Vec<Mark> = regions.marks.iter().map(|&bounds| Mark::of(&maps.marks, bounds)).collect();
    marks.retain(|mark| {
        let is_known =
            controls.iter().any(|control| control.role.is_toggle() && control.bounds.contains(mark.bounds.centre()));
        mark.confidence > SURE && (is_known || mark.is_plausible(&regions.lines, maps.dp()))
    });
    // A box's edges are an estimate, and a mark lies right at one.
    let holds = |control: &Judgement, mark: &Mark| mark.bounds.share_within(control.bounds) > 0.25;
    for mark in &marks {
        let is_it = |control: &mut Judgement| {
            control.confidence() >= LEAST_CONFIDENCE
                && holds(control, mark)
                && mark.is_all_of(control)
                && marks.iter().filter(|other| holds(control, other)).count() == 1
        };
        let toggle = mark.toggle(&controls.extract_if(.., is_it).collect::<Vec<_>>());
        controls.push(toggle);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_is_its_checkbox_when_that_leads_it_even_past_a_dialogs_padding() {
        let row = Judgement::control(Rect::new(36, 240, 480, 300), Role::Row, 0.9);
        let checkbox = |left| Mark {
            bounds: Rect::new(left, 259, left + 22, 281),
            role: Role::Checkbox,
            checked: 0.0,
            confidence: 0.9,
        };
        assert!(checkbox(84).is_all_of(&row));
        assert!(!checkbox(440).is_all_of(&row));
    }
}
