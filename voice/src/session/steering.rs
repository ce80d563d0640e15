//! The words that steer a session and not the device: modes, answers, sleep, dictation, send and cancel.

use tapsight_dictionary::sound_likeness;

use super::conversation::{Bubble, Conversation, Draft, Question};
use super::{Input, Mode, Status};
use crate::spoken::number;
use crate::{Certainty, Order, VoiceError, clauses, normalised};

const CONFIRMING: &str = "confirm,confirmed,yes,do it";
const CANCELLING: &str = "cancel,never mind,discard";

fn is_one_of(phrases: &str, said: &str) -> bool {
    phrases.split(',').any(|phrase| phrase == said || (phrase.len() > 9 && sound_likeness(phrase, said) >= 0.85))
}

impl Conversation {
    /// A prompt takes "yes" and "no" only when nothing else would.
    pub(super) fn answer_in(&self, said: &str) -> Option<bool> {
        let is_free = self.question.is_none() && self.registry.with_phrase(&format!("tap {said}")).next().is_none();
        let answers = [
            ("learn,learn it,learn that", true, true),
            ("dont learn,do not learn", false, true),
            ("yes", true, is_free),
            ("no", false, is_free),
        ];
        answers
            .iter()
            .find(|(phrases, _, is_free)| *is_free && self.teacher.is_asking() && is_one_of(phrases, said))
            .map(|answer| answer.1)
    }

    /// Puts an input to a goal that waits for leave, and says whether that has used it up. Any other command is a no.
    pub(super) fn answer_goal(&mut self, input: Input) -> Result<bool, VoiceError> {
        let said = match &input {
            Input::Say(text) | Input::Type(text) | Input::Send(text) => normalised(text),
            Input::Mode(_) | Input::Answer(_) => return self.obey(input).map(|()| true),
            _ => {
                self.cancel();
                return Ok(false);
            }
        };
        match self.question.take_if(|_| is_one_of(CONFIRMING, &said)) {
            Some((bubble, Question::Permit(answer), _)) => {
                answer.send(true).ok();
                self.show(&bubble, Status::Sent, "confirmed");
            }
            _ if said.is_empty() => {}
            _ => {
                self.cancel();
                return Ok(said == "no" || is_one_of(CANCELLING, &said));
            }
        }
        Ok(true)
    }

    /// The choice that these words pick, by its number or its row.
    fn choice_among(&self, orders: &[Order], said: &str) -> Option<Order> {
        let is_short = said.split(' ').count() <= 2 || said.starts_with("tap number");
        let by_number = said.split(' ').next_back().and_then(number).filter(|_| is_short);
        let mut by_row = orders
            .iter()
            .filter(|order| order.row_on(self.registry.screen()).is_some_and(|row| normalised(&row) == said));
        let only = by_row.next().filter(|_| by_row.next().is_none());
        by_number.and_then(|number| orders.get(number.checked_sub(1)?)).or(only).cloned()
    }

    /// One command keeps its very spaces and commas, since it may be text to type.
    fn send(&mut self, text: String, is_typed: bool) {
        let clauses = clauses(&text);
        let is_whole = is_typed && clauses.len() == 1;
        (self.chain, self.context.is_typed) = (if is_whole { vec![text] } else { clauses }.into(), is_typed);
    }

    pub(super) fn converse(&mut self, text: String, sends: bool, is_typed: bool) -> Result<(), VoiceError> {
        let said = normalised(&text);
        let is = |phrases: &str| is_one_of(phrases, &said);
        let has_something_pending = self.draft.is_some()
            || self.question.is_some()
            || self.context.numbers.is_some()
            || self.context.grid.is_some()
            || self.memory.recorder.as_ref().is_some_and(|recorder| recorder.replacing.is_some());
        let answer = match &self.question {
            Some((_, Question::Choose(orders), _)) => self.choice_among(orders, &said).map(|order| (order, false)),
            Some((_, Question::Confirm(order), _)) => is(CONFIRMING).then(|| (order.clone(), true)),
            _ => None,
        };
        let is_sent_click = |draft: &mut Draft| is_typed && draft.click.is_some() && sends && draft.text == text;
        if let Some((order, is_secret)) = self.draft.take_if(is_sent_click).and_then(|draft| draft.click) {
            self.obey_click(order, is_secret);
        } else if self.is_asleep {
            if sound_likeness(&normalised(&self.options.wake_phrase), &said) >= 0.8 {
                self.is_asleep = false;
                self.notice("listening", false);
            } else if is_typed {
                self.notice(format!("asleep until you say {:?}", self.options.wake_phrase), false);
            }
        } else if said.is_empty() {
        } else if is("stop listening,go to sleep") {
            self.cancel();
            (self.is_asleep, self.is_dictating) = (true, false);
            self.notice(format!("asleep until you say {:?}", self.options.wake_phrase), false);
        } else if self.is_dictating && is("stop,stop dictation,stop dictating") {
            self.is_dictating = false;
            self.notice("dictation has ended", false);
        } else if self.is_dictating {
            let order = if is("delete a word,delete word") {
                Order::DeleteWord
            } else {
                Order::Type(self.memory.spaced(&text))
            };
            let bubble = Bubble { outcome: Certainty::Exact, ..self.bubble(text) };
            self.carry_out(bubble, order, true);
        } else if let Some(learns) = self.answer_in(&said) {
            self.obey(Input::Answer(learns))?;
        } else if is("turtle mode,turtle") || is("rabbit mode,rabbit") {
            self.obey(Input::Mode(if is("turtle mode,turtle") { Mode::Turtle } else { Mode::Rabbit }))?;
        } else if let Some(((order, is_confirmed), (bubble, ..))) =
            answer.and_then(|answer| Some((answer, self.question.take()?)))
        {
            self.carry_out(bubble, order, is_confirmed);
        } else if said == "stop"
            || (has_something_pending && is(CANCELLING))
            || (said == "no" && self.question.is_some())
        {
            self.cancel();
            (self.context.numbers, self.context.grid) = (None, None);
            if self.memory.recorder.as_mut().and_then(|recorder| recorder.replacing.take()).is_some() {
                self.show_recording();
            }
            self.notice("stopped", false);
        } else if let Some(draft) =
            self.draft.take_if(|draft| is("send,sent,send it,send that") || (sends && draft.text == text))
        {
            match draft.click {
                Some((order, is_secret)) => self.obey_click(order, is_secret),
                None => self.send(draft.text, draft.is_typed),
            }
        } else {
            // A draft whose punctuation was edited was not misheard.
            self.draft.take_if(|draft| normalised(&draft.text) == said);
            self.cancel();
            if sends {
                self.send(text, is_typed);
            } else {
                self.notice(format!("{text:?} waits for \"send\" or \"cancel\""), false);
                self.draft = Some(Draft { text, is_typed, click: None });
            }
        }
        Ok(())
    }
}
