//! Carrying an order out, and remembering it for "undo", "repeat" and a recording.

use std::sync::atomic::Ordering;
use std::time::Instant;

use tapsight_planner::{Control, Secrets, Step};
use tapsight_scenarios::FlowWriter;
use tapsight_screen::{Action, Element, Key, Point, Role, State};

use super::conversation::{Bubble, Conversation, Question};
use super::hands::Job;
use super::{Event, Status};
use crate::{ALWAYS, Order, Verb, VoiceError, normalised};

/// A recording stops growing here.
const MOST_RECORDED: usize = 10_000;

#[derive(Default)]
pub(super) struct Memory {
    pub secrets: Secrets,
    /// The app in which it began, and what has been done.
    pub recording: Option<(String, Vec<Job>)>,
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

fn step(step: Step) -> Job {
    Job::Step(Box::new(step))
}

fn erasing(count: usize) -> Job {
    Job::Act(Action::Press(vec![Key::BACKSPACE; count]))
}

impl Conversation {
    fn control(&self, element: &Element) -> Control {
        let screen = self.registry.screen();
        let known = Control::all_of(screen)
            .into_iter()
            .find(|control| control.bounds == element.bounds && control.role == element.role);
        let mut control = known.unwrap_or_else(|| Control::of(element, screen));
        control.point = element.point;
        if element.role == Role::Field {
            control.label = element.caption.clone().unwrap_or(control.label);
        }
        control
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

    fn harm(&mut self, order: &Order) -> Option<String> {
        let aimed = if let Order::TapAt(point) = order { self.order_at(*point) } else { order.clone() };
        let control = self.control(aimed.element()?);
        self.options.errand.policy.harm(&control, self.registry.screen(), &mut self.matcher).map(str::to_owned)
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
        if let Some(harm) = self.harm(&order).filter(|_| !is_confirmed) {
            self.show(
                &bubble,
                Status::Confirming,
                format!("{order}? That is marked \"{harm}\". Say \"confirm\" or \"cancel\""),
            );
            self.question = Some((bubble, Question::Confirm(order), Instant::now()));
            return;
        }
        match self.job(&order) {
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
    fn job(&mut self, order: &Order) -> Result<Option<Job>, String> {
        Ok(Some(match order {
            Order::Use(verb @ (Verb::TurnOn | Verb::TurnOff), toggle)
                if toggle.is(State::Checked) == (*verb == Verb::TurnOn) =>
            {
                return Ok(None);
            }
            Order::Use(Verb::LongPress, element) => step(Step::Hold(self.control(element))),
            Order::Use(_, element) => step(Step::Tap(self.control(element))),
            Order::TapAt(point) => Job::Act(Action::Tap(*point)),
            Order::Press(key) => Job::Act(Action::Press(vec![*key])),
            Order::Scroll(toward, None) => step(Step::Scroll(*toward)),
            Order::Scroll(toward, Some(area)) => Job::Act(tapsight_executor::scroll_within(*area, *toward)),
            Order::Swipe(finger) => step(Step::Swipe(*finger)),
            Order::Drag(from, to) => Job::Act(Action::Drag { from: *from, to: *to }),
            Order::Open(app) => Job::Open(app.clone()),
            Order::Pursue(goal) => Job::Pursue(goal.parse().map_err(|error| format!("{error}"))?),
            Order::Type(text) => {
                if let Some(field) = &self.memory.field {
                    self.memory.secrets.consider(field.caption.as_ref().unwrap_or(&field.label), text);
                }
                let is_black = self.scene.as_ref().is_some_and(|scene| scene.sight.frame.is_black());
                if is_black {
                    Job::Act(Action::Type(text.clone()))
                } else {
                    step(Step::Type { field: None, text: text.clone(), erase: 0 })
                }
            }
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
    fn undoing(&mut self) -> Result<Job, String> {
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
            Some(Order::Scroll(toward, _)) => step(Step::Scroll(toward.opposite())),
            Some(Order::Swipe(finger)) => step(Step::Swipe(finger.opposite())),
            Some(Order::Drag(from, to)) => Job::Act(Action::Drag { from: *to, to: *from }),
            Some(Order::Use(_, element)) => match is_toggled(element).filter(|now| now.role != Role::Radio) {
                Some(toggle) => step(Step::Tap(self.control(toggle))),
                // On the same screen Back would leave it, and undo nothing.
                None if element.role != Role::Field
                    && self.registry.numbered().any(|now| now.id == element.id && now.bounds == element.bounds) =>
                {
                    return Err("that tap cannot be undone".into());
                }
                None => step(Step::Back),
            },
            Some(Order::Open(_) | Order::Pursue(_) | Order::TapAt(_)) => step(Step::Back),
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

    pub(super) fn finished(&mut self, outcome: Result<(bool, Vec<Job>), String>) -> Result<(), VoiceError> {
        let Some(bubble @ Bubble { order: Some(order), .. }) = &self.running.take() else { return Ok(()) };
        let (has_changed, jobs) = match outcome {
            Ok(done) => done,
            Err(cause) => {
                self.refuse(bubble, cause);
                return Ok(());
            }
        };
        let memory = &mut self.memory;
        match (order, jobs.first()) {
            (Order::Type(text), _) => memory.typed += text,
            (_, Some(Job::Act(Action::Press(keys)))) if keys.contains(&Key::BACKSPACE) => {
                keys.iter().for_each(|_| _ = memory.typed.pop())
            }
            _ => {
                (memory.typed, memory.field) =
                    (String::new(), order.element().filter(|element| element.role == Role::Field).cloned())
            }
        }
        if let Some((_, recorded)) = memory.recording.as_mut().filter(|(_, recorded)| recorded.len() < MOST_RECORDED) {
            recorded.extend(jobs);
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
        let Some((app, jobs)) = std::mem::replace(&mut self.memory.recording, is_on.then_some((app, Vec::new())))
        else {
            return;
        };
        let mut flow = FlowWriter::new(&app, "Recorded in the console", &self.memory.secrets);
        flow.add(&[Step::Resume]);
        for run in jobs.chunk_by(|a, b| matches!((a, b), (Job::Step(_), Job::Step(_)))) {
            match run {
                [Job::Act(action)] => flow.add_action(action),
                _ => flow.add(
                    &run.iter()
                        .filter_map(|job| if let Job::Step(step) = job { Some((**step).clone()) } else { None })
                        .collect::<Vec<_>>(),
                ),
            }
        }
        self.tell(Event::Scenario { yaml: flow.to_string() });
    }
}
