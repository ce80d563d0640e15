//! Brings a known control of the current page into view.

use tapsight_screen::Direction;

use super::Navigator;
use crate::map::Known;
use crate::{Move, PageId, Step};

/// A control that is this many strokes away is taken to be gone.
const MOST_STROKES: usize = 12;

impl Navigator {
    /// About how many screens below the middle of what shows a control lies, by the order in which the page's controls
    /// were first seen. It is negative above.
    pub(crate) fn strokes_to(&self, id: PageId, key: &str) -> f32 {
        let known = &self.map.page(id).controls;
        let is_shown = |each: &Known| match id == self.view.page {
            true => self
                .view
                .controls
                .iter()
                .any(|shown| shown.label == each.control.label && shown.twin == each.control.twin),
            false => each.revealed_by.is_none(),
        };
        let shown: Vec<_> = (0..known.len()).filter(|&at| is_shown(&known[at])).collect();
        let place = known.iter().position(|each| each.key == key).zip(shown.get(shown.len() / 2));
        place.map_or(0.0, |(at, &middle)| (at as f32 - middle as f32) / shown.len() as f32)
    }

    pub(super) fn reveal(&mut self, key: &str) -> Option<Step> {
        let (up, down) = (Move::Scroll(Direction::Up), Move::Scroll(Direction::Down));
        let revealer = self.map.page(self.view.page).known(key)?.revealed_by.clone();
        let is_above = self.strokes_to(self.view.page, key) < 0.0;
        let tries = match revealer {
            // What a section unfolds may run on below the screen's edge.
            Some(made @ Move::Tap(_)) if self.drawers.contains(&self.view.page) => {
                let is_scrolled = self.view.screen.overlay.is_some_and(|panel| panel.top < 0);
                vec![made, if is_scrolled { up } else { down }]
            }
            Some(made @ (Move::Tap(_) | Move::Pull)) => vec![made],
            Some(Move::Scroll(_)) if is_above => vec![up, down],
            Some(Move::Scroll(_)) => vec![down, up],
            _ => vec![up],
        };
        let step = tries.into_iter().find_map(|made| {
            let (step, most) = match &made {
                Move::Scroll(toward) => {
                    (Some(Step::Scroll(*toward)).filter(|_| self.can_scroll(*toward)), MOST_STROKES)
                }
                Move::Pull => (self.view.pull(), 1),
                other => {
                    let opener = other.key().and_then(|key| self.view.control(key));
                    (
                        opener
                            .filter(|opener| opener.toggle(&self.view.controls).is_none() && !opener.affirms())
                            .cloned()
                            .map(Step::Tap),
                        1,
                    )
                }
            };
            let count = self.sought.entry((key.to_owned(), made)).or_default();
            *count = if step.is_some() { *count + 1 } else { usize::MAX / 2 };
            step.filter(|_| *count <= most)
        })?;
        let Step::Scroll(toward) = step else { return Some(step) };
        // A label that was misread once is not found by going to and fro over its place.
        let (last, turns) = self.turns.entry(key.to_owned()).or_insert((toward, 0));
        *turns += usize::from(std::mem::replace(last, toward) != toward);
        (*turns < 2).then_some(step)
    }
}
