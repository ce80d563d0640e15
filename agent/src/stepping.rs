//! Showing the planner the device, and taking the steps that it decides on.

use tapsight_executor::DeviceError;
use tapsight_planner::{Control, Effect, Observation, Step};
use tapsight_screen::{Action, Key, Point, Screen};

use crate::scrolling::stroke;
use crate::{Agent, AgentError, Sight};

/// The screen, and whose it is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Glimpse {
    /// What shows. A black screen has no elements.
    pub sight: Sight,
    /// The package in front, where the device says.
    pub package: Option<String>,
}

impl Glimpse {
    /// As the planner takes it, after a step with this effect.
    pub fn observation(&self, effect: Effect) -> Observation<'_> {
        let mut observation = Observation::new(&self.sight.screen, effect);
        (observation.package, observation.is_black) = (self.package.as_deref(), self.sight.frame.is_black());
        observation
    }
}

impl Agent {
    /// Sees the screen as the last action left it, or else once it is still. A black screen is no error.
    pub fn glimpse(&mut self) -> Result<Glimpse, AgentError> {
        let sight = match self.look_after_acting() {
            Err(AgentError::Device(DeviceError::SecureScreen)) => {
                let frame = self.device.capture()?;
                Sight { screen: Screen::new(frame.width(), frame.height(), Vec::new()), frame }
            }
            sight => sight?,
        };
        Ok(Glimpse { sight, package: self.device.foreground()? })
    }

    /// Takes a step that was decided on `sight`, in the app of this package. Typed text is read back.
    pub fn take(&mut self, step: &Step, sight: &Sight, app: &str) -> Result<Effect, AgentError> {
        self.step(step, sight, app, true)
    }

    /// As [`Agent::take`], for a text that need not arrive whole.
    pub fn take_unread(&mut self, step: &Step, sight: &Sight, app: &str) -> Result<Effect, AgentError> {
        self.step(step, sight, app, false)
    }

    /// Where a control is once it holds still; `None` if it has gone.
    pub fn relocate(&mut self, control: &Control, mut sight: Sight) -> Result<Option<(Point, Sight)>, AgentError> {
        let (mut aim, mut control) = (None, control.clone());
        loop {
            match self.confirm(&mut aim, &control.element(), sight) {
                Ok(Some(sight)) => return Ok(Some((control.point, sight))),
                Ok(None) => sight = self.glance()?,
                Err(AgentError::Moving(_)) => return Ok(None),
                Err(error) => return Err(error),
            }
            let Some(moved) = control.find_again(&sight.screen) else { return Ok(None) };
            control = moved;
        }
    }

    fn step(&mut self, step: &Step, sight: &Sight, app: &str, reads_back: bool) -> Result<Effect, AgentError> {
        let (point, sight) = match step.control().map(|control| self.relocate(control, sight.clone())).transpose()? {
            Some(Some(found)) => found,
            Some(None) => return Ok(Effect::NotTaken),
            None => (Point::default(), sight.clone()),
        };
        let effect = |has_changed| if has_changed { Effect::Changed } else { Effect::Unchanged };
        let action = match step {
            Step::Tap(_) => Action::Tap(point),
            Step::DoubleTap(_) => Action::DoubleTap(point),
            Step::Hold(_) => Action::LongPress(point),
            Step::Scroll(toward) => stroke(&sight.screen, *toward),
            Step::Swipe(finger) => tapsight_executor::swipe_within(sight.frame.bounds(), *finger),
            Step::Pull(height) => {
                let at = |percent: i32| {
                    Point::new(sight.frame.bounds().centre().x, sight.frame.height() as i32 * percent / 100)
                };
                Action::Swipe {
                    from: at(*height),
                    to: at(height - 30),
                    duration: std::time::Duration::from_millis(400),
                }
            }
            Step::Back => Action::Press(vec![Key::BACK]),
            Step::Enter => Action::Press(vec![Key::ENTER]),
            Step::Resume => Action::Launch(app.to_owned()),
            Step::Restart => {
                self.device.perform(&Action::Stop(app.to_owned()))?;
                Action::Launch(app.to_owned())
            }
            Step::HideKeyboard => return self.hide_keyboard().map(effect),
            Step::Type { field, text, erase } => {
                self.device.check_typable(text)?;
                if field.is_some() {
                    self.device.perform(&Action::Tap(point))?;
                    self.await_stillness()?;
                    self.device.perform(&Action::Press([vec![Key::END], vec![Key::BACKSPACE; *erase]].concat()))?;
                }
                if reads_back {
                    if self.type_text(text, None)? != crate::Typed::Unconfirmed {
                        return Ok(Effect::Changed);
                    }
                    let typed = self.passing_frames();
                    return Ok(effect(
                        text.is_empty()
                            || typed.first().zip(typed.last()).is_some_and(|(a, b)| !tapsight_executor::is_same(a, b)),
                    ));
                }
                Action::Type(text.clone())
            }
            _ => return self.await_effect(&sight.frame).map(effect),
        };
        self.act_from(&sight.frame, &action).map(effect)
    }
}
