//! Carrying an order out, and remembering it for "undo", "repeat" and a recording.

use std::sync::atomic::Ordering;
use std::time::Instant;

use tapsight_agent::{Action, FlowWriter, Locator};
use tapsight_planner::{Control, Secrets};
use tapsight_screen::{Element, Input, Key, Point, Role, State};

use super::conversation::{Bubble, Conversation, Question};
use super::worker::{Job, Outcome};
use super::{Event, Status};
use crate::{ALWAYS, Order, Verb, VoiceError, normalised};

/// A recording stops growing here.
const MOST_RECORDED: usize = 10_000;

#[derive(Default)]
pub(super) struct Memory {
    pub secrets: Secrets,
    /// The app in which it began, and what has been done.
    pub recording: Option<(String, Vec<Action>)>,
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

    pub(super) fn order_at(&self, point: Point) -> Order {
        let under = self.registry.numbered().filter(|element| {
            element.bounds.contains(point) && !matches!(element.role, Role::Region | Role::Slider | Role::Image)
        });
        under.min_by_key(|element| element.bounds.area()).map_or(Order::TapAt(point), |element| {
            let mut element = element.clone();
            element.point = point;
            Order::Use(Verb::Tap, Box::new(element))
        })
    }

    pub(super) fn carry_out(&mut self, bubble: Bubble, order: Order, is_confirmed: bool) {
        let order = match (order, &self.memory.last) {
            (Order::Repeat, Some((Bubble { order: Some(last), .. }, _))) => last.clone(),
            (order, _) => order,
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
        let bubble = Bubble { order: Some(order.clone()), ..bubble };
        let job = match &order {
            Order::Pursue(goal) => goal.parse().map(|goal| Some(Job::Pursue(goal))).map_err(|error| format!("{error}")),
            _ => self.action(&order).map(|action| action.map(|action| Job::Perform(action, is_confirmed))),
        };
        match job {
            Ok(Some(job)) => {
                (self.context.numbers, self.context.grid) = (None, None);
                self.shared.is_stopped.store(false, Ordering::Relaxed);
                self.running = self.jobs.send(job).ok().map(|()| bubble);
            }
            Ok(None) => self.show(
                &bubble,
                Status::Done,
                order.element().map_or(order.to_string(), |element| format!("the {element} is so already")),
            ),
            Err(cause) => self.refuse(&bubble, cause),
        }
    }

    fn refuse(&mut self, bubble: &Bubble, cause: String) {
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
        let (has_changed, actions) = match outcome {
            Outcome::Done { has_changed, actions } => (has_changed, actions),
            Outcome::Refused(harm) => {
                self.show(
                    bubble,
                    Status::Confirming,
                    format!("{order}? That is marked \"{harm}\". Say \"confirm\" or \"cancel\""),
                );
                self.question = Some((bubble.clone(), Question::Confirm(order.clone()), Instant::now()));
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
        if let Some((_, recorded)) = memory.recording.as_mut().filter(|(_, recorded)| recorded.len() < MOST_RECORDED) {
            recorded.extend(actions);
        }
        memory.last = Some((bubble.clone(), has_changed)).filter(|_| *order != Order::Undo);
        self.show(
            bubble,
            Status::Done,
            format!("{order}{}", if has_changed { "" } else { "; the screen did not change" }),
        );
        if !bubble.used.is_empty() {
            self.teacher.dictionary.count_rescue(&bubble.used)?;
        }
        if has_changed && self.scene.as_ref().is_some_and(|scene| scene.is_physical) {
            self.teacher.verify(bubble.id)?;
        }
        Ok(())
    }

    pub(super) fn record(&mut self, is_on: bool) {
        let app = self.scene.as_ref().and_then(|scene| scene.package.clone()).unwrap_or_default();
        let Some((app, actions)) = std::mem::replace(&mut self.memory.recording, is_on.then_some((app, Vec::new())))
        else {
            return;
        };
        let mut flow = FlowWriter::new(&app, "Recorded in the console", &self.memory.secrets);
        flow.add(&[vec![Action::launch(&app)], actions].concat());
        self.tell(Event::Scenario { yaml: flow.to_string() });
    }
}
