//! Carrying an order out, and remembering it for "undo" and "repeat".

use std::sync::atomic::Ordering;
use std::time::Instant;

use tapsight_agent::{Action, Locator};
use tapsight_planner::{Control, Secrets};
use tapsight_screen::{Element, Input, Key, Role, State};

use super::conversation::{Bubble, Conversation, Question};
use super::recorder::Recorder;
use super::worker::{Job, Outcome};
use super::{Event, Status};
use crate::{ALWAYS, Order, ScenarioOrder, Verb, VoiceError, normalised};

/// What an order comes to.
pub(super) enum Work {
    Job(Job),
    /// It needed no device. What there is to say of it, if more than the order itself.
    Done(Option<String>),
}

#[derive(Default)]
pub(super) struct Memory {
    pub secrets: Secrets,
    pub recorder: Option<Recorder>,
    /// The last command, and whether it changed the screen.
    last: Option<(Bubble, bool)>,
    /// The field that has the focus, and what has been typed since.
    field: Option<Element>,
    typed: String,
}

impl Memory {
    /// Dictated words, with the space that parts them from the last.
    pub(super) fn spaced(&self, text: &str) -> String {
        format!("{}{}", if self.typed.is_empty() || self.typed.ends_with(' ') { "" } else { " " }, text.trim())
    }
}

fn erasing(count: usize) -> Action {
    Action::Press(vec![Key::BACKSPACE; count])
}

impl Conversation {
    fn locator(&self, element: &Element) -> Locator {
        Control::for_element(element, self.registry.screen()).into()
    }

    pub(super) fn carry_out(&mut self, bubble: Bubble, order: Order, is_confirmed: bool) {
        let (order, is_secret) = match (order, &self.memory.last) {
            (Order::Repeat, Some((Bubble { order: Some(last), is_secret, .. }, _))) => (last.clone(), *is_secret),
            (order, _) => (order, bubble.is_secret),
        };
        // An element from an earlier look is taken as it is now, or not at all.
        let order = match order {
            Order::Use(verb, old)
                if !self
                    .registry
                    .screen()
                    .elements
                    .iter()
                    .any(|now| now.bounds == old.bounds && now.id == old.id && now.state == old.state) =>
            {
                let is_alone = self.registry.numbered().filter(|twin| twin.label == old.label).count() == 1;
                let now = self
                    .registry
                    .numbered()
                    .find(|now| now.id == old.id && (now.bounds == old.bounds || is_alone))
                    .cloned();
                match now {
                    Some(now) => Order::Use(verb, Box::new(now)),
                    None => return self.refuse(&bubble, format!("the {old} has gone")),
                }
            }
            order => order,
        };
        let keyboard = self.registry.screen().keyboard;
        let is_on_keyboard = match &order {
            Order::TapAt(at) | Order::HoldAt(at) | Order::Stroke(at, ..) => {
                keyboard.is_some_and(|keys| keys.contains(*at))
            }
            _ => false,
        };
        let bubble = Bubble { order: Some(order.clone()), is_secret, is_on_keyboard, ..bubble };
        let is_unsaved = self.memory.recorder.as_ref().is_some_and(|recorder| !recorder.is_saved);
        if order == Order::Scenario(ScenarioOrder::Begin) && is_unsaved && !is_confirmed {
            return self.ask(&bubble, Question::Confirm(order), "drop the scenario that has not been saved?");
        }
        match self.work(&order, is_confirmed) {
            Ok(Work::Job(job)) => {
                (self.context.numbers, self.context.grid) = (None, None);
                self.shared.is_stopped.store(false, Ordering::Relaxed);
                self.running = self.jobs.send(job).ok().map(|()| bubble);
            }
            Ok(Work::Done(detail)) => self.show(&bubble, Status::Done, detail.unwrap_or(order.to_string())),
            Err(cause) => self.refuse(&bubble, cause),
        }
    }

    fn work(&mut self, order: &Order, is_confirmed: bool) -> Result<Work, String> {
        Ok(match order {
            Order::Pursue(goal) => Work::Job(Job::Pursue(goal.parse().map_err(|error| format!("{error}"))?)),
            Order::Scenario(order) => self.obey_scenario(order)?,
            Order::Assert(element) => self.record_assertion(element)?,
            Order::Describe(element) => Work::Done(Some(self.describe(element))),
            Order::Forget(words) => {
                match self.teacher.dictionary.remove(words, None).map_err(|error| error.to_string())? {
                    0 => return Err(format!("nothing was learned for {words:?}")),
                    _ => Work::Done(None),
                }
            }
            _ => match self.action(order)? {
                Some(action) => Work::Job(Job::Perform(action, is_confirmed)),
                None => Work::Done(order.element().map(|element| format!("the {element} is so already"))),
            },
        })
    }

    /// Asks for "confirm" or "cancel".
    pub(super) fn ask(&mut self, bubble: &Bubble, question: Question, text: &str) {
        self.show(bubble, Status::Confirming, format!("{text} Say \"confirm\" or \"cancel\""));
        self.question = Some((bubble.clone(), question, Instant::now()));
    }

    pub(super) fn refuse(&mut self, bubble: &Bubble, cause: String) {
        self.chain.clear();
        self.failed(&bubble.heard);
        self.show(bubble, Status::Failed, cause);
    }

    /// `None` for an order that needs no device.
    fn action(&mut self, order: &Order) -> Result<Option<Action>, String> {
        Ok(Some(match order {
            Order::Use(verb @ (Verb::TurnOn | Verb::TurnOff), toggle)
                if toggle.is(State::Checked) == (*verb == Verb::TurnOn) =>
            {
                return Ok(None);
            }
            Order::Use(Verb::LongPress, element) => Action::LongPress(self.locator(element)),
            Order::Use(_, element) => Action::Tap(self.locator(element)),
            Order::TapAt(point) => Action::Tap((*point).into()),
            Order::HoldAt(point) => Action::LongPress((*point).into()),
            &Order::Stroke(from, to, duration) => Action::Stroke { from, to, duration },
            Order::Press(key) => Action::press(*key),
            Order::Scroll(toward, area) => match area.map(|area| tapsight_executor::scroll_within(area, *toward)) {
                Some(Input::Swipe { from, to, duration }) => Action::Stroke { from, to, duration },
                _ => Action::Scroll(*toward),
            },
            Order::Swipe(finger) => Action::Swipe(*finger),
            Order::Drag(from, to) => Action::Drag { from: *from, to: *to },
            Order::Open(app) => Action::Open(app.clone()),
            Order::Type(text) => Action::typing(text),
            Order::DeleteWord => {
                let shown = || {
                    let field = self.memory.field.as_ref()?;
                    let mut fields = self.registry.numbered().filter(|now| now.role == Role::Field);
                    Some(fields.find(|now| now.bounds.overlap(field.bounds) > 0.5)?.lines.last()?.text.clone())
                };
                let text = Some(self.memory.typed.clone())
                    .filter(|typed| !typed.is_empty())
                    .or_else(shown)
                    .ok_or("no word is known to be before the caret")?;
                erasing(
                    text.chars().count()
                        - text.trim_end().trim_end_matches(|c: char| !c.is_whitespace()).trim_end().chars().count(),
                )
            }
            Order::Undo => self.undoing()?,
            Order::Repeat => return Err("there is nothing to repeat".into()),
            other => {
                self.arrange(other);
                return Ok(None);
            }
        }))
    }

    fn arrange(&mut self, order: &Order) {
        match order {
            Order::Dictate => self.is_dictating = true,
            Order::Speak(is_on) => self.tell(Event::Speaking { is_on: *is_on }),
            Order::ShowNumbers => {
                (self.context.numbers, self.context.grid) = (Some(self.registry.numbered().cloned().collect()), None)
            }
            Order::ShowGrid(area) => (self.context.numbers, self.context.grid) = (None, Some(*area)),
            Order::Help => {
                let own = self.registry.commands().iter().map(|command| command.phrase.as_str());
                self.tell(Event::Help { phrases: own.chain(ALWAYS.split("; ")).map(String::from).collect() });
            }
            _ => (self.context.numbers, self.context.grid) = (None, None),
        }
    }

    /// The reverse of the last command, which from now on counts as a failed attempt.
    fn undoing(&mut self) -> Result<Action, String> {
        let (bubble, has_changed) = self.memory.last.take().ok_or("there is nothing to undo")?;
        self.failed(&bubble.heard);
        let is_toggled = |element: &Element| {
            self.registry.numbered().find(|now| {
                now.role.is_toggle() && (now.bounds.contains(element.point) || element.bounds.contains(now.point))
            })
        };
        Ok(match &bubble.order {
            // One narrow letter looks like no more than the caret.
            Some(Order::Type(text)) => erasing(text.chars().count()),
            _ if !has_changed => return Err("it changed nothing on the screen".into()),
            Some(Order::Scroll(toward, _)) => Action::Scroll(toward.opposite()),
            Some(Order::Swipe(finger)) => Action::Swipe(finger.opposite()),
            Some(Order::Drag(from, to)) => Action::Drag { from: *to, to: *from },
            &Some(Order::Stroke(to, from, duration)) => Action::Stroke { from, to, duration },
            Some(Order::Use(_, element)) => match is_toggled(element).filter(|now| now.role != Role::Radio) {
                Some(toggle) => Action::Tap(self.locator(toggle)),
                // On the same screen Back would leave it, and undo nothing.
                None if element.role != Role::Field
                    && self.registry.numbered().any(|now| now.id == element.id && now.bounds == element.bounds) =>
                {
                    return Err("that tap cannot be undone".into());
                }
                None => Action::press(Key::BACK),
            },
            Some(Order::Open(_) | Order::Pursue(_) | Order::TapAt(_)) => Action::press(Key::BACK),
            _ => return Err("that cannot be undone".into()),
        })
    }

    pub(super) fn sent(&mut self) -> Result<(), VoiceError> {
        let Some(bubble @ Bubble { order: Some(order), .. }) = &self.running.clone() else { return Ok(()) };
        self.show(bubble, Status::Sent, order.to_string());
        match order {
            Order::Undo => {}
            Order::Type(_) => self.teacher.forget(),
            _ => self.teacher.succeeded(
                bubble.id,
                &normalised(&bubble.heard),
                self.scene.as_ref().is_some_and(|scene| scene.is_physical),
                Instant::now(),
            )?,
        }
        self.prompt(self.options.prompt_delay)
    }

    pub(super) fn finished(&mut self, outcome: Outcome) -> Result<(), VoiceError> {
        let Some(bubble @ Bubble { order: Some(order), .. }) = &self.running.take() else { return Ok(()) };
        let (has_changed, actions, is_masked, account) = match outcome {
            Outcome::Done { has_changed, actions, is_masked, account } => (has_changed, actions, is_masked, account),
            Outcome::Refused(harm) => {
                self.ask(bubble, Question::Confirm(order.clone()), &format!("{order}? That is marked \"{harm}\"."));
                return Ok(());
            }
            Outcome::Failed(cause) => {
                self.refuse(bubble, cause);
                return Ok(());
            }
        };
        let memory = &mut self.memory;
        match (order, actions.first()) {
            (Order::Type(text), _) => memory.typed += text,
            (_, Some(Action::Press(keys))) if keys.contains(&Key::BACKSPACE) => {
                keys.iter().for_each(|_| _ = memory.typed.pop())
            }
            _ => {
                (memory.typed, memory.field) =
                    (String::new(), order.element().filter(|element| element.role == Role::Field).cloned())
            }
        }
        let is_secret = bubble.is_secret || is_masked;
        memory.last = Some((Bubble { is_secret, ..bubble.clone() }, has_changed)).filter(|_| *order != Order::Undo);
        self.record(bubble, actions, is_masked);
        let usual = format!("{order}{}", if has_changed { "" } else { "; the screen did not change" });
        self.show(bubble, Status::Done, account.unwrap_or(usual));
        if !bubble.used.is_empty() {
            self.teacher.dictionary.count_rescue(&bubble.used)?;
        }
        if has_changed && self.scene.as_ref().is_some_and(|scene| scene.is_physical) {
            self.teacher.verify(bubble.id)?;
        }
        Ok(())
    }
}
