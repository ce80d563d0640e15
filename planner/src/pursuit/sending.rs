//! Sending a form that the goal has filled outright, and what comes of any sending.

use tapsight_matching::Matcher;

use super::{Aim, Pursuit};
use crate::form::sender;
use crate::goal::Intent;
use crate::navigator::View;
use crate::{Control, Next, Secrets, Step};

impl Pursuit {
    /// Sends the form that shows, because the goal says so or because it bars the way.
    pub(super) fn send(&mut self, matcher: &mut Matcher) -> Next {
        let (controls, fields) = (&self.navigator.view.controls, self.navigator.view.fields());
        // A button that perception took for text is still the one short label under the last field.
        let below = || {
            let last = fields.last()?.control.bounds;
            let is_below = |control: &&Control| {
                control.point.y > last.bottom
                    && !control.declines()
                    && fields.iter().all(|field| field.name != control.label)
            };
            let mut short = controls.iter().filter(is_below);
            short
                .next()
                .filter(|only| short.next().is_none() && (1..=2).contains(&only.label.split_whitespace().count()))
        };
        let step = match sender(controls, &fields) {
            None if self.navigator.should_hide_keyboard() => {
                return Step::HideKeyboard.because("it may cover the form's button");
            }
            found => found.or_else(below).cloned().map_or(Step::Enter, Step::Tap),
        };
        self.progress.is_passing_a_form = false;
        let said = self.intents.front().map(|(said, _)| said.clone()).unwrap_or_default();
        let is_asked_for = |this: &Self, harm: &str, matcher: &mut Matcher| {
            matches!(this.intents.front(), Some((_, Intent::Send)))
                && this.brief.policy.harm_in(&said, matcher) == Some(harm)
        };
        match self.pass_gate(&step, matcher, is_asked_for) {
            Err(refusal) => self.fail(refusal),
            Ok(()) => self.take(
                step.clone(),
                Aim::Finish(step.control().map_or("Enter".into(), Control::to_string)),
                "it sends the form",
            ),
        }
    }

    pub(super) fn judge_sending(
        &mut self,
        button: &str,
        before: &View,
        has_changed: bool,
        is_the_intent: bool,
    ) -> Option<Next> {
        let view = &self.navigator.view;
        let asks_again = super::complaints::is_same_form(view, before)
            && view.fields().iter().any(|field| Secrets::is_secret_name(&field.name));
        if let Some(complaint) = self.complaint(before) {
            return Some(self.fail(format!("the form was sent, and the app answers {complaint:?}")));
        }
        let evidence = format!("{button} was pressed, and the app went on");
        match &mut self.progress.work {
            Some(work) => {
                (work.is_unsent, work.confirmations) = (false, work.confirmations + 1);
                work.checks.push(super::verify::Check::Sent {
                    button: button.to_owned(),
                    form: Box::new(before.clone()),
                    has_changed,
                });
                None
            }
            None if !has_changed || asks_again => {
                Some(self.fail("the form was sent, and is still there; check its values".into()))
            }
            None => {
                // Signing in on the way is no part of what the goal asks for.
                self.changes.1 = if is_the_intent { self.changes.1 } else { self.changes.0.len() };
                is_the_intent.then_some(Next::Done(evidence))
            }
        }
    }
}
