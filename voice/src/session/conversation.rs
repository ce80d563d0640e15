//! The conversation: its state, and the queue of what was said.

use std::collections::VecDeque;
use std::sync::atomic::Ordering;
use std::sync::mpsc::Sender;
use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant};

use tapsight_dictionary::{Correction, Dictionary, Response};
use tapsight_matching::Matcher;

use super::orders::Memory;
use super::teacher::Teacher;
use super::worker::{Job, Report, Scene};
use super::{Event, Input, Message, Mode, Options, Overlay, Shared, Status};
use crate::{
    Certainty, Context, Hearing, Order, Registry, ScenarioOrder, Verb, VoiceError, clauses, normalised, understand,
};

/// More than this cannot have been meant to wait its turn.
const MOST_WAITING: usize = 200;
/// A "yes" that comes later than this is about something else.
const QUESTION_TIME: Duration = Duration::from_secs(60);
/// Speech from a microphone that has waited its turn for this long is no longer wanted.
const STALE_COMMAND: Duration = Duration::from_secs(30);
/// What the user is told of a secure screen.
pub const BLACK_SCREEN: &str =
    "the screen is black: this app forbids screenshots. \"Show grid\", \"back\" and \"home\" still work";

/// One command, from when it is heard.
#[derive(Clone, Debug, Default)]
pub(super) struct Bubble {
    pub id: u64,
    pub heard: String,
    pub outcome: Certainty,
    pub order: Option<Order>,
    pub used: Vec<Correction>,
    /// The text that it types is.
    pub is_secret: bool,
    /// It touches the phone's keyboard.
    pub is_on_keyboard: bool,
}

/// What waits for "send".
pub(super) struct Draft {
    pub text: String,
    pub is_typed: bool,
    /// What was clicked, and whether that is secret. It holds unless the text is edited.
    pub click: Option<(Order, bool)>,
}

pub(super) enum Question {
    Choose(Vec<Order>),
    Confirm(Order),
    /// A goal waits for leave to take its next step.
    Permit(Sender<bool>),
}

pub(super) struct Conversation {
    pub options: Options,
    pub teacher: Teacher,
    pub matcher: Matcher,
    pub registry: Registry,
    pub context: Context,
    pub memory: Memory,
    pub scene: Option<Scene>,
    pub question: Option<(Bubble, Question, Instant)>,
    pub running: Option<Bubble>,
    /// The commands that are left of "A and then B".
    pub chain: VecDeque<String>,
    pub is_dictating: bool,
    pub jobs: Sender<Job>,
    pub shared: Arc<Shared>,
    events: Sender<Event>,
    waiting: VecDeque<(Input, Instant)>,
    pub draft: Option<Draft>,
    pub is_asleep: bool,
    is_lost: bool,
    is_ending: bool,
    bubbles: u64,
    state: String,
}

impl Conversation {
    pub(super) fn new(
        dictionary: Dictionary,
        matcher: Matcher,
        options: Options,
        jobs: Sender<Job>,
        events: Sender<Event>,
        shared: Arc<Shared>,
    ) -> Self {
        let (teacher, context) = (
            Teacher::new(dictionary, options.prompt_time),
            Context { threshold: options.threshold, ..Context::default() },
        );
        let (registry, memory, scene, question, running, chain, waiting, draft, state) = Default::default();
        let (is_dictating, is_asleep, is_lost, is_ending, bubbles) = Default::default();
        if options.speaks {
            events.send(Event::Speaking { is_on: true }).ok();
        }
        Self {
            options,
            teacher,
            matcher,
            registry,
            context,
            memory,
            scene,
            question,
            running,
            chain,
            is_dictating,
            jobs,
            shared,
            events,
            waiting,
            draft,
            is_asleep,
            is_lost,
            is_ending,
            bubbles,
            state,
        }
    }

    pub(super) fn is_over(&self) -> bool {
        self.is_ending && !self.teacher.is_asking()
    }

    pub(super) fn tell(&self, event: Event) {
        self.events.send(event).ok();
    }

    pub(super) fn notice(&self, text: impl Into<String>, is_trouble: bool) {
        self.tell(Event::Notice { text: text.into(), is_trouble });
    }

    pub(super) fn show(&self, bubble: &Bubble, status: Status, detail: impl Into<String>) {
        let choices = match &self.question {
            Some((_, Question::Choose(orders), _)) if status == Status::Choosing => {
                orders.iter().map(|order| self.memory.secrets.masked(order.as_choice(self.registry.screen()))).collect()
            }
            _ => Vec::new(),
        };
        let (heard, element) = (
            self.memory.secrets.masked(bubble.heard.clone()),
            bubble.order.as_ref().and_then(Order::element).cloned().map(Box::new),
        );
        self.tell(Event::Command {
            id: bubble.id,
            heard,
            status,
            outcome: bubble.outcome,
            detail: self.memory.secrets.masked(detail.into()),
            element,
            choices,
        });
    }

    /// Takes a message, or with none only lets time pass. A dictionary that fails costs a notice, not the session.
    pub(super) fn take(&mut self, message: Option<Message>) {
        if let Err(error) = self.turn(message) {
            self.notice(error.to_string(), true);
        }
        let overlay = match (&self.question, &self.context) {
            (Some((_, Question::Choose(orders), _)), _) => {
                Overlay::Numbers(orders.iter().filter_map(Order::element).cloned().collect())
            }
            (_, Context { grid: Some(area), .. }) => Overlay::Grid(*area),
            (_, Context { numbers, .. }) => numbers.clone().map_or(Overlay::None, Overlay::Numbers),
        };
        let (mode, is_recording) =
            (self.options.mode, self.memory.recorder.as_ref().is_some_and(|recorder| recorder.is_on));
        let state = Event::State {
            mode,
            is_asleep: self.is_asleep,
            is_dictating: self.is_dictating,
            is_recording,
            draft: self.draft.as_ref().map(|draft| draft.text.clone()),
            overlay,
        };
        if std::mem::replace(&mut self.state, format!("{state:?}")) != self.state {
            self.tell(state);
        }
    }

    fn turn(&mut self, message: Option<Message>) -> Result<(), VoiceError> {
        match message {
            Some(Message::Report(report)) => self.report(report)?,
            Some(Message::Input(input)) => self.receive(input)?,
            Some(Message::DroppedSpeech) => {
                self.shared.is_speaking.store(false, Ordering::Relaxed);
                self.notice("this computer fell behind, so some speech was dropped; say it again", true);
            }
            None => {}
        }
        if self.question.as_ref().is_some_and(|(.., asked)| asked.elapsed() > QUESTION_TIME) {
            self.cancel();
        }
        while matches!(self.question, Some((_, Question::Permit(_), _))) && !self.waiting.is_empty() {
            if self.waiting.front().cloned().map_or(Ok(false), |(input, _)| self.answer_goal(input))? {
                self.waiting.pop_front();
            }
        }
        while self.running.is_none() && (self.scene.is_some() || self.is_lost) {
            match (self.question.is_none().then(|| self.chain.pop_front()).flatten(), self.waiting.is_empty()) {
                (Some(clause), _) => self.command(clause)?,
                (None, true) => break,
                (None, false) => self.take_next()?,
            }
            self.prompt(Duration::ZERO)?;
        }
        self.prompt(Duration::ZERO)
    }

    fn take_next(&mut self) -> Result<(), VoiceError> {
        match self.waiting.pop_front() {
            Some((Input::Say(text), since))
                if since.elapsed() > STALE_COMMAND && self.shared.is_live.load(Ordering::Relaxed) =>
            {
                if !text.is_empty() && !self.is_asleep {
                    self.notice("a command waited too long for its turn, so it was dropped; say it again", true);
                }
                Ok(())
            }
            next => next.map_or(Ok(()), |(input, _)| self.obey(input)),
        }
    }

    pub(super) fn prompt(&mut self, delay: Duration) -> Result<(), VoiceError> {
        while let Some(event) =
            self.teacher.tick(Instant::now(), delay, self.shared.is_speaking.load(Ordering::Relaxed))?
        {
            self.tell(event);
        }
        Ok(())
    }

    fn report(&mut self, report: Report) -> Result<(), VoiceError> {
        match report {
            Report::Scene(scene) => self.see(*scene),
            Report::Sent => self.sent()?,
            Report::Secrets(secrets) => self.memory.secrets.add_all(&secrets),
            Report::Finished(outcome) => self.finished(outcome)?,
            Report::Step(number, text) => {
                if let Some(bubble @ Bubble { order: Some(order), .. }) = &self.running {
                    self.show(bubble, Status::Sent, order.to_string());
                    self.tell(Event::Step { command: bubble.id, number, text: self.memory.secrets.masked(text) });
                }
            }
            // Left unanswered, a goal takes that as no.
            Report::Asking(text, answer) if !self.shared.is_stopped.load(Ordering::Relaxed) => {
                self.running
                    .clone()
                    .iter()
                    .for_each(|bubble| self.ask(bubble, Question::Permit(answer.clone()), &text));
            }
            Report::Lost(cause) if !std::mem::replace(&mut self.is_lost, true) => {
                self.notice(format!("{cause}. Trying again"), true)
            }
            _ => {}
        }
        Ok(())
    }

    fn see(&mut self, scene: Scene) {
        if std::mem::take(&mut self.is_lost) {
            self.notice("the device is back", false);
        }
        if self.scene.as_ref().is_some_and(|old| old.package != scene.package) {
            self.teacher.forget();
            (self.context.numbers, self.context.grid) = (None, None);
        }
        let (screen, is_black) = (&scene.sight.screen, scene.sight.frame.is_black());
        if is_black && !self.scene.as_ref().is_some_and(|old| old.sight.frame.is_black()) {
            self.notice(BLACK_SCREEN, true);
        }
        self.registry = Registry::of(screen.clone());
        *self.shared.hint.lock().unwrap_or_else(PoisonError::into_inner) = self.registry.hint();
        let (elements, commands) = (self.registry.numbered().cloned().collect(), self.registry.commands().to_vec());
        self.tell(Event::Screen {
            frame: Arc::new(scene.sight.frame.clone()),
            width: screen.width,
            height: screen.height,
            elements,
            commands,
            is_black,
        });
        self.tell(Event::Targets { targets: self.targets(&self.pointable()) });
        self.scene = Some(scene);
    }

    /// Acts on what cannot wait, and queues the rest.
    fn receive(&mut self, input: Input) -> Result<(), VoiceError> {
        let input = match input {
            Input::Hearing(hearing) => {
                let is_final = matches!(hearing, Hearing::Ended(_));
                self.shared.is_speaking.store(!is_final, Ordering::Relaxed);
                let (Hearing::SoFar(text) | Hearing::Ended(text)) = hearing else { return Ok(()) };
                if !self.is_asleep {
                    self.tell(Event::Transcript { text: text.clone(), is_final });
                }
                if !is_final {
                    return Ok(());
                }
                Input::Say(text)
            }
            other => other,
        };
        let said = if let Input::Say(text) | Input::Type(text) | Input::Send(text) = &input {
            normalised(text)
        } else {
            String::new()
        };
        let is_busy = self.running.is_some() && !self.is_dictating;
        if said == "stop" && is_busy {
            self.shared.is_stopped.store(true, Ordering::Relaxed);
            self.waiting.retain(|(input, _)| *input == Input::End);
            self.cancel();
        } else if matches!(input, Input::Speak(_))
            || (self.waiting.is_empty()
                && self.teacher.is_asking()
                && (matches!(input, Input::Answer(_)) || self.answer_in(&said).is_some()))
        {
            self.obey(input)?;
        } else if self.waiting.len() < MOST_WAITING || input == Input::End {
            self.waiting.push_back((input, Instant::now()));
        } else {
            self.notice(format!("{MOST_WAITING} commands are waiting, so this one was dropped; say \"stop\""), true);
        }
        Ok(())
    }

    pub(super) fn obey(&mut self, input: Input) -> Result<(), VoiceError> {
        match input {
            Input::Say(text) => return self.converse(text, self.options.mode == Mode::Rabbit, false),
            Input::Type(text) => return self.converse(text, self.options.mode == Mode::Rabbit, true),
            Input::Send(text) => return self.converse(text, true, true),
            Input::Tap(point) => self.propose(self.touch_at(point, Verb::Tap), false),
            Input::Hold(point) => self.propose(self.touch_at(point, Verb::LongPress), false),
            Input::Stroke(from, to, millis) => self.propose(Self::stroke(from, to, millis), false),
            Input::Drag(from, to) => self.propose(Order::Drag(from, to), false),
            Input::Wheel(point, toward) => self.propose(self.scroll_at(point, toward), false),
            Input::Text(text) => self.propose(Order::Type(text), false),
            Input::Secret(text) => {
                self.memory.secrets.add(&text);
                self.jobs.send(Job::Hide(text.clone())).ok();
                self.propose(Order::Type(text), true);
            }
            Input::Assert(point) => match self.element_at(point) {
                Some(element) => self.obey_click(Order::Assert(Box::new(element)), false),
                None => self.notice("nothing is seen there; assert the screen instead", true),
            },
            Input::Scenario(order) => {
                self.cancel();
                self.obey_click(Order::Scenario(order), false);
            }
            Input::Speak(is_on) => self.tell(Event::Speaking { is_on }),
            Input::Answer(learns) => {
                let response = if learns { Response::Accepted } else { Response::Rejected };
                self.teacher.answer(response, Instant::now())?.into_iter().for_each(|event| self.tell(event));
            }
            Input::Mode(mode) => {
                self.options.mode = mode;
                self.notice(
                    if mode == Mode::Turtle {
                        "Turtle mode: say \"send\" after each command"
                    } else {
                        "Rabbit mode: commands are sent at once"
                    },
                    false,
                );
            }
            Input::Record(is_on) => {
                if self.memory.recorder.as_ref().is_some_and(|recorder| recorder.is_on) {
                    self.obey_scenario(&ScenarioOrder::Finish).ok();
                }
                if let Some(Err(cause)) = is_on.then(|| self.obey_scenario(&ScenarioOrder::Begin)) {
                    self.notice(cause, true);
                }
            }
            Input::End => self.is_ending = true,
            Input::Hearing(_) => {}
        }
        Ok(())
    }

    /// Drops the draft, the question and the rest of a chain. They count as failed attempts.
    pub(super) fn cancel(&mut self) {
        self.chain.clear();
        if let Some(draft) = self.draft.take().filter(|draft| draft.click.is_none()) {
            clauses(&draft.text).iter().for_each(|clause| self.failed(clause));
        }
        if let Some((bubble, ..)) = self.question.take() {
            self.failed(&bubble.heard);
            self.show(&bubble, Status::Cancelled, "cancelled");
        }
    }

    /// Dictated text is nobody's business, so it is never remembered as an attempt.
    pub(super) fn failed(&mut self, heard: &str) {
        let said = normalised(heard);
        if !said.split(' ').take(2).any(|word| ["type", "write", "spell", ""].contains(&word)) {
            self.teacher.failed(said, Instant::now());
        }
    }

    pub(super) fn bubble(&mut self, heard: String) -> Bubble {
        self.bubbles += 1;
        Bubble { id: self.bubbles, heard, ..Bubble::default() }
    }

    fn command(&mut self, heard: String) -> Result<(), VoiceError> {
        let understood =
            understand(&heard, &self.registry, &self.context, Some(&self.teacher.dictionary), &mut self.matcher)?;
        let bubble = Bubble { outcome: understood.certainty, used: understood.used.clone(), ..self.bubble(heard) };
        match (understood.order(), understood.certainty) {
            (Some(order), _) => self.carry_out(bubble, order.clone(), false),
            (_, Certainty::Ambiguous) => {
                self.question = Some((bubble.clone(), Question::Choose(understood.orders), Instant::now()));
                self.show(&bubble, Status::Choosing, "say its number");
            }
            _ => {
                self.chain.clear();
                self.failed(&bubble.heard);
                let is_black = self.scene.as_ref().is_some_and(|scene| scene.sight.frame.is_black());
                self.show(
                    &bubble,
                    Status::Unmatched,
                    if is_black { BLACK_SCREEN } else { "nothing on the screen matches; try \"what can I say\"" },
                );
            }
        }
        Ok(())
    }
}
