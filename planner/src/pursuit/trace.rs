//! What the planner makes of a screen, for `TAPSIGHT_LOG=debug`.

use super::Pursuit;
use super::candidates::Candidate;
use super::reading::Reading;
use crate::goal::Wish;
use crate::scorer::Context;

/// A score below this is not shown.
const NOTABLE: f32 = 0.05;

impl Pursuit {
    pub(super) fn trace(&self, wish: &Wish, context: &Context, reading: &Reading) {
        if !log::log_enabled!(log::Level::Debug) {
            return;
        }
        let view = &self.navigator.view;
        let shown = |each: &Candidate| {
            let score = each.score;
            let scores = [("way", score.way), ("target", score.target), ("item", score.item), ("acts", score.acts)];
            let notable = scores.into_iter().filter(|(_, chance)| *chance >= NOTABLE);
            let scores: String = notable.map(|(name, chance)| format!(" {name} {chance:.2}")).collect();
            let marks = [(each.is_item(), " ITEM"), (each.is_target(wish, view), " TARGET")];
            let marks: String = marks.into_iter().filter_map(|(holds, mark)| holds.then_some(mark)).collect();
            format!("{} {:?}{scores}{marks}", each.control.role, each.control.label)
        };
        let line = format!(
            "   {} {} {:?}, with {:?} left to {:?}: {}",
            if view.screen.overlay.is_some() { "overlay" } else { "page" },
            view.page,
            self.title(),
            wish.say(wish.content() - context.spent),
            wish.kind,
            reading.candidates.iter().map(shown).collect::<Vec<_>>().join("; ")
        );
        log::debug!("{}", self.secrets.masked(line));
    }
}
