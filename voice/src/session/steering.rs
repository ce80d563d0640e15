//! The words that steer a session and not the device: modes, answers, sleep, dictation, send and cancel.

use tapsight_dictionary::sound_likeness;

use super::conversation::{Bubble, Conversation, Question};
use super::{Input, Mode};
use crate::spoken::number;
use crate::{Certainty, Order, VoiceError, clauses, normalised};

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

    pub(super) fn converse(&mut self, text: String, sends: bool) -> Result<(), VoiceError> {
        let said = normalised(&text);
        let is = |phrases: &str| is_one_of(phrases, &said);
        let has_something_pending = self.draft.is_some()
            || self.question.is_some()
            || self.context.numbers.is_some()
            || self.context.grid.is_some();
        let chosen = said.split(' ').next_back().and_then(number).filter(|_| {
            said.split(' ').count() <= 2 && !said.starts_with("tap ")
                || said.starts_with("tap number")
                || said.split(' ').count() == 2
        });
        let answer = match &self.question {
            Some((_, Question::Choose(orders), _)) => {
                chosen.and_then(|number| orders.get(number.checked_sub(1)?)).map(|order| (order.clone(), false))
            }
            Some((_, Question::Confirm(order), _)) => is("confirm,confirmed,yes,do it").then(|| (order.clone(), true)),
            None => None,
        };
        if self.is_asleep {
            if sound_likeness(&normalised(&self.options.wake_phrase), &said) >= 0.8 {
                self.is_asleep = false;
                self.notice("listening", false);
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
            || (has_something_pending && is("cancel,never mind,discard"))
            || (said == "no" && self.question.is_some())
        {
            self.cancel();
            (self.context.numbers, self.context.grid) = (None, None);
            self.notice("stopped", false);
        } else if let Some(draft) =
            self.draft.take_if(|draft| is("send,sent,send it,send that") || (sends && normalised(draft) == said))
        {
            self.chain = clauses(&draft).into();
        } else {
            self.cancel();
            if sends {
                self.chain = clauses(&text).into();
            } else {
                self.notice(format!("{text:?} waits for \"send\" or \"cancel\""), false);
                self.draft = Some(text);
            }
        }
        Ok(())
    }
}
