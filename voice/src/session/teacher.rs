//! Notices that a command was a second try, and offers to learn from it.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use tapsight_dictionary::{Correction, Dictionary, DictionaryError, Response, are_similar, lessons};

use super::Event;

const MEMORY: Duration = Duration::from_secs(120);
const MOST_ATTEMPTS: usize = 1000;

struct Offer {
    command: u64,
    lessons: Vec<Correction>,
    is_verified: bool,
}

pub(super) struct Teacher {
    pub dictionary: Dictionary,
    /// What has failed since the last success, the newest last.
    attempts: VecDeque<(String, Instant)>,
    offers: VecDeque<Offer>,
    /// When the first offer was shown, and when it goes.
    shown: Option<(Instant, Instant)>,
    /// What was accepted before its command's effect was known.
    early: Vec<Offer>,
    prompt_time: Duration,
}

impl Teacher {
    pub(super) fn new(dictionary: Dictionary, prompt_time: Duration) -> Self {
        Self {
            dictionary,
            attempts: VecDeque::new(),
            offers: VecDeque::new(),
            shown: None,
            early: Vec::new(),
            prompt_time,
        }
    }

    pub(super) fn failed(&mut self, said: String, now: Instant) {
        self.attempts.retain(|(other, _)| *other != said);
        self.attempts.drain(..self.attempts.len().saturating_sub(MOST_ATTEMPTS - 1));
        self.attempts.push_back((said, now));
    }

    pub(super) fn forget(&mut self) {
        self.attempts.clear();
    }

    pub(super) fn is_asking(&self) -> bool {
        !self.offers.is_empty()
    }

    /// A command has been sent. Each recent failure that is like it becomes an offer, the newest first.
    pub(super) fn succeeded(
        &mut self,
        command: u64,
        said: &str,
        could_verify: bool,
        now: Instant,
    ) -> Result<(), DictionaryError> {
        self.early.clear();
        for (attempt, _) in
            self.attempts.drain(..).rev().filter(|(attempt, when)| now - *when <= MEMORY && are_similar(attempt, said))
        {
            let lessons = lessons(&attempt, said);
            if self.dictionary.should_offer(&lessons, could_verify)? {
                self.offers.push_back(Offer { command, lessons, is_verified: false });
            }
        }
        Ok(())
    }

    /// The command changed the screen of a physical phone.
    pub(super) fn verify(&mut self, command: u64) -> Result<(), DictionaryError> {
        self.offers.iter_mut().for_each(|offer| offer.is_verified |= offer.command == command);
        let mut early = std::mem::take(&mut self.early).into_iter().filter(|offer| offer.command == command);
        early.try_for_each(|offer| self.dictionary.learn(&offer.lessons, Response::Accepted, true))
    }

    pub(super) fn answer(&mut self, response: Response, now: Instant) -> Result<Option<Event>, DictionaryError> {
        let Some(((since, _), offer)) = self.shown.take().and_then(|shown| Some((shown, self.offers.pop_front()?)))
        else {
            return Ok(None);
        };
        self.dictionary.learn(&offer.lessons, response, offer.is_verified)?;
        self.dictionary.count_prompt(response, now - since)?;
        let command = offer.command;
        self.early.extend(Some(offer).filter(|offer| response == Response::Accepted && !offer.is_verified));
        Ok(Some(Event::Answered { command, response }))
    }

    /// Ends an offer whose time is up, unless an answer may be on its way, or else shows the next.
    pub(super) fn tick(
        &mut self,
        now: Instant,
        delay: Duration,
        is_speaking: bool,
    ) -> Result<Option<Event>, DictionaryError> {
        match (self.shown, self.offers.front()) {
            (Some((_, end)), _) if now >= end && (!is_speaking || now >= end + self.prompt_time) => {
                self.answer(Response::Ignored, now)
            }
            (None, Some(Offer { command, lessons, .. })) => {
                let Some(Correction { original, correction, .. }) = lessons.first().cloned() else { return Ok(None) };
                self.shown = Some((now, now + self.prompt_time + delay));
                Ok(Some(Event::Prompt {
                    command: *command,
                    original,
                    correction,
                    millis: (self.prompt_time + delay).as_millis() as u64,
                }))
            }
            _ => Ok(None),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn offered(teacher: &mut Teacher, now: Instant) -> Option<String> {
        match teacher.tick(now, Duration::ZERO, false).unwrap()? {
            Event::Prompt { original, .. } => Some(original),
            other => Some(format!("{other:?}")),
        }
    }

    #[test]
    fn recent_like_failures_are_offered_in_turn_and_a_rejected_one_never_again() {
        let (mut teacher, start) = (Teacher::new(Dictionary::in_memory().unwrap(), 3 * SECOND), Instant::now());
        let now = start + 121 * SECOND;
        teacher.failed("mute channel 7".into(), start);
        for said in ["mute channel 1", "tap something else entirely", "mute flannel 2"] {
            teacher.failed(said.into(), now);
        }
        teacher.succeeded(1, "mute channel 2", false, now).unwrap();
        assert_eq!(offered(&mut teacher, now).unwrap(), "mute flannel 2");
        assert_eq!(offered(&mut teacher, now + 2 * SECOND), None);
        assert!(offered(&mut teacher, now + 3 * SECOND).unwrap().contains("Ignored"));
        assert_eq!(offered(&mut teacher, now + 3 * SECOND).unwrap(), "mute channel 1");
        teacher.answer(Response::Rejected, now + 4 * SECOND).unwrap();
        assert!(!teacher.is_asking());

        teacher.failed("mute channel 1".into(), now);
        teacher.succeeded(2, "mute channel 2", false, now).unwrap();
        teacher.succeeded(3, "mute channel 3", false, now).unwrap();
        assert!(!teacher.is_asking());
    }

    #[test]
    fn an_answer_that_comes_before_the_screen_changes_is_verified_afterwards() {
        let (mut teacher, now) = (Teacher::new(Dictionary::in_memory().unwrap(), SECOND), Instant::now());
        teacher.failed("mute channel 1".into(), now);
        teacher.succeeded(1, "mute channel 2", true, now).unwrap();
        offered(&mut teacher, now);
        teacher.answer(Response::Accepted, now).unwrap();
        assert!(!teacher.dictionary.entries().unwrap()[0].verified);
        teacher.verify(1).unwrap();
        assert!(teacher.dictionary.entries().unwrap()[0].verified);
    }
}
