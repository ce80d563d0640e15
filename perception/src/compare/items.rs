//! The things of a screen that a change is named after, and which of two screens' things are the same.

use tapsight_screen::{Element, Rect, Role, State};

use super::{ChangeKind, Shot};
use crate::content::Paint;
use crate::whole_texts;

/// A text has faded when it keeps less than this share of its contrast.
const FADED: f32 = 0.65;

/// A whole text, or a control without one.
pub(super) struct Item<'a> {
    pub element: &'a Element,
    pub label: String,
    pub is_text: bool,
    pub confidence: f32,
    /// In its own screen's pixels, and at the size at which the two are compared.
    pub bounds: Rect,
    pub place: Rect,
    paint: Paint,
}

impl<'a> Item<'a> {
    pub(super) fn all_of(shot: &Shot<'a>, factor: f32) -> Vec<Self> {
        let item = |element, label, bounds: Rect, confidence: Option<f32>| Self {
            element,
            label,
            is_text: confidence.is_some(),
            confidence: confidence.unwrap_or(1.0),
            bounds,
            place: bounds.scaled(factor),
            paint: Paint::of(shot.frame, bounds),
        };
        let texts = whole_texts(shot.frame, shot.screen).into_iter().filter_map(|text| {
            let confidence = text.lines.iter().map(|line| line.confidence).reduce(f32::min);
            Some(item(text.owner(shot.screen)?, text.text(), text.bounds(), confidence))
        });
        let is_a_mark = |element: &&Element| {
            element.role.is_toggle()
                || (element.lines.is_empty() && !matches!(element.role, Role::Region | Role::Field | Role::Row))
        };
        let marks = shot.screen.elements.iter().filter(is_a_mark);
        texts.chain(marks.map(|element| item(element, element.label.clone(), element.bounds, None))).collect()
    }

    /// What has become of its state or its colours.
    pub(super) fn restyling(&self, now: &Self) -> Option<ChangeKind> {
        let flip = |state, on, off| match (self.element.is(state), now.element.is(state)) {
            (false, true) => Some(on),
            (true, false) => Some(off),
            _ => None,
        };
        if !self.is_text {
            let are_toggles = self.element.role.is_toggle() && now.element.role.is_toggle();
            return flip(State::Checked, ChangeKind::On, ChangeKind::Off).filter(|_| are_toggles);
        } else if self.paint.is_like(now.paint) {
            return None;
        }
        let has_faded = |from: Paint, to: Paint| {
            self.element.role != Role::Tab
                && to.contrast() < 3.0
                && to.contrast() < from.contrast() * FADED
                && to.vividness() <= from.vividness().max(20)
        };
        flip(State::Selected, ChangeKind::Selected, ChangeKind::Deselected)
            .or(has_faded(self.paint, now.paint).then_some(ChangeKind::Disabled))
            .or(has_faded(now.paint, self.paint).then_some(ChangeKind::Enabled))
            .or(Some(ChangeKind::Recoloured))
    }

    /// The text that tells a value or a nameless control from its like.
    pub(super) fn context(&self, all: &[Self]) -> Option<String> {
        let own = [self.element.caption.as_ref(), Some(&self.element.label).filter(|_| self.element.role == Role::Row)];
        let before_it = all.iter().filter(|other| {
            other.is_text && other.bounds.is_level_with(self.bounds) && other.bounds.left < self.bounds.left
        });
        let is_a_control =
            self.is_text && matches!(self.element.role, Role::Button | Role::Tab) || self.element.role.is_toggle();
        let beside = before_it
            .min_by_key(|other| other.bounds.left)
            .filter(|_| !is_a_control || self.label.is_empty())
            .map(|other| &other.label);
        let is_its_caption = |other: &&Self| {
            let gap = self.bounds.top - other.bounds.bottom;
            other.is_text
                && (0..2 * other.bounds.height()).contains(&gap)
                && (other.bounds.left - self.bounds.left).abs() < other.bounds.height()
        };
        let above = all
            .iter()
            .find(is_its_caption)
            .filter(|_| self.is_text && !self.label.contains(char::is_alphabetic))
            .map(|other| &other.label);
        own.into_iter()
            .chain([beside, above])
            .flatten()
            .find(|text| !text.is_empty() && !self.label.starts_with(*text))
            .cloned()
    }
}

/// The text in an area, or else the nearest. One that is level with it comes before one above, and that before one below.
pub(super) fn nearest_text<'a>(area: Rect, items: &'a [Item]) -> Option<&'a Item<'a>> {
    let distance = |item: &&Item| {
        let (across, down) = (item.place.gap_across(area).max(0), item.place.gap_down(area).max(0));
        across / 8 + down * if item.place.top > area.top { 3 } else { 1 }
    };
    items.iter().filter(|item| item.is_text).min_by_key(distance)
}

/// Each item of either screen once, with its counterpart if it has one: the nearest that has its label, else the one
/// in its place.
pub(super) fn pair<'a, 'b>(
    before: &'b [Item<'a>],
    after: &'b [Item<'a>],
) -> Vec<(Option<&'b Item<'a>>, Option<&'b Item<'a>>)> {
    let rank = |old: &Item, new: &Item| {
        let is_in_place = old.place.is_level_with(new.place) && old.place.gap_across(new.place) < 0;
        let is_alike = old.is_text || old.element.role.is_toggle() == new.element.role.is_toggle();
        let round = match (old.label == new.label && is_alike, is_in_place) {
            _ if old.is_text != new.is_text => return None,
            (true, true) => 0,
            (true, false) if !old.label.is_empty() => 1,
            (_, true) => 2,
            _ => return None,
        };
        Some((round, old.place.centre().distance(new.place.centre()) as i32))
    };
    let all = (0..before.len()).flat_map(|old| (0..after.len()).map(move |new| (old, new)));
    let mut ranked: Vec<_> = all.filter_map(|(old, new)| Some((rank(&before[old], &after[new])?, old, new))).collect();
    ranked.sort_unstable();
    let (mut partners, mut unpaired): (_, Vec<_>) = (vec![None; before.len()], after.iter().map(Some).collect());
    for (_, old, new) in ranked {
        partners[old] = partners[old].or_else(|| unpaired[new].take());
    }
    before.iter().map(Some).zip(partners).chain(unpaired.into_iter().flatten().map(|new| (None, Some(new)))).collect()
}
