//! Sets a slider, and reads its value back.

use std::time::Duration;

use tapsight_planner::Control;
use tapsight_screen::{Element, Point, Role, Screen};

use crate::{Action, Agent, AgentError, Event, Locator, Sight, StepOptions};

/// Slow enough that the thumb stops where the finger does.
const DRAG: Duration = Duration::from_millis(600);

/// The slider that an element is, holds or is the caption of.
fn slider_of<'a>(named: &Element, screen: &'a Screen) -> Option<&'a Element> {
    let is_it = |slider: &&Element| {
        slider.bounds.contains(named.point)
            || named.bounds.contains(slider.point)
            || (!named.label.is_empty() && slider.caption.as_ref() == Some(&named.label))
    };
    let sliders = screen.elements.iter().filter(|element| element.role == Role::Slider);
    sliders.filter(is_it).min_by_key(|slider| slider.bounds.gap_down(named.bounds))
}

/// Some sliders ignore a touch on their track, and move only when their thumb is dragged.
pub(crate) fn drag_instead(slider: &Element, to: Point) -> Option<Action> {
    let from = slider.point_at(slider.value?);
    (from.x != to.x).then_some(Action::Stroke { from, to, duration: DRAG })
}

impl Agent {
    /// Moves a slider to `value`, from 0 at its left to 1 at its right. The locator may also name its caption or its row.
    /// It is an error if the thumb then shows elsewhere, as on a slider that has no step there.
    pub fn slide(&mut self, locator: impl Into<Locator>, value: f32) -> Result<Event, AgentError> {
        let sight = self.look()?;
        let (named, sight) = self.aim(&locator.into(), sight, Duration::ZERO)?;
        self.slide_on(&named, value, &sight)
    }

    /// As [`Agent::slide`], for an element of this sight.
    pub fn slide_on(&mut self, named: &Element, value: f32, sight: &Sight) -> Result<Event, AgentError> {
        let slider = slider_of(named, &sight.screen)
            .ok_or_else(|| AgentError::Unsure(format!("the {named} is no slider, and none is seen beside it")))?;
        let mut control = Control::for_element(slider, &sight.screen);
        control.point = slider.point_at(value);
        let event = self.perform_with(&Action::Tap(control.into()), &StepOptions::on(sight))?;
        let after = self.look_after_acting()?;
        let moved = slider_of(slider, &after.screen);
        match moved.and_then(|moved| moved.value) {
            _ if moved.is_some_and(|moved| moved.is_at(value)) => Ok(event),
            Some(shown) => Err(AgentError::Unsure(format!(
                "the {slider} stands at {:.0}%, not {:.0}%; it may have no step there",
                shown * 100.0,
                value * 100.0
            ))),
            None => Err(AgentError::Unsure(format!("the {slider} was touched, but its value cannot be seen"))),
        }
    }
}
