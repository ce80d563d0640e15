//! Touching what the goal names outright.

use tapsight_matching::{Basis, Match, Matcher, describes_a_look, describes_a_place, reads_as, words};
use tapsight_screen::{Element, Role, State};

use super::{Aim, Pursuit, Turn};
use crate::goal::{Gesture, Intent, Wish};
use crate::terms::{is_in, units};
use crate::{Control, Move, Next, Step};

/// To touch "the address" is to touch the link after "Address:".
fn link_after(caption: &Control, controls: &[Control]) -> Option<Control> {
    let is_after = |link: &&Control| {
        link.role == Role::Link
            && link.point.x > caption.point.x
            && (link.bounds.top..link.bounds.bottom).contains(&caption.point.y)
    };
    controls.iter().find(is_after).filter(|_| caption.role == Role::Text && caption.label.contains(':')).cloned()
}

impl Pursuit {
    /// Each place where quoted words stand in running text, where they may be a link. The exact spelling comes first.
    fn words_in_text(&self, quoted: &str) -> Vec<Control> {
        let (screen, count) = (&self.navigator.view.screen, quoted.split_whitespace().count());
        let runs =
            screen.live_texts().flat_map(|line| (0..line.words.len()).filter_map(move |at| line.part(at..at + count)));
        let bare = |text: &str| text.trim_matches(|c: char| !c.is_alphanumeric()).to_owned();
        let mut runs: Vec<_> =
            runs.filter(|run| !bare(quoted).is_empty() && reads_as(&bare(quoted), &bare(&run.text))).collect();
        runs.sort_by_key(|run| (run.text != quoted, bare(&run.text) != bare(quoted)));
        let link = |(twin, run): (usize, tapsight_screen::TextLine)| Control {
            twin: twin + 1,
            ..Control::of(&Element::new(Role::Link, run.bounds).labelled(&run.text), screen)
        };
        runs.into_iter().enumerate().map(link).collect()
    }

    pub(super) fn touch(&mut self, gesture: Gesture, phrase: &str, matcher: &mut Matcher) -> Turn {
        let (view, quoted) = (&self.navigator.view, phrase.split('"').nth(1).filter(|_| !describes_a_place(phrase)));
        let outcome = matcher.find(&view.screen, phrase);
        let is_whole = |found: &tapsight_matching::Candidate| quoted.is_none() || found.basis < Basis::Part;
        let named = match &outcome {
            Match::Found(found) if is_whole(found) => Some(Control::for_element(&found.element, &view.screen)),
            // "A star" is any of them.
            Match::Ambiguous(equals)
                if phrase.split_once(' ').is_some_and(|(article, _)| is_in("a an any", article)) =>
            {
                equals
                    .iter()
                    .find(|each| is_whole(each))
                    .map(|first| Control::for_element(&first.element, &view.screen))
            }
            Match::Ambiguous(equals) if equals.iter().all(is_whole) => {
                return Ok(Next::Stuck(outcome.explain(&format!("{phrase:?}"))));
            }
            // On a screen with one thing, "the button" is that thing, whatever it was taken for.
            Match::NotFound(_)
                if matches!(&units(phrase)[..], [kind] if is_in("button link", kind))
                    && let [only] = view
                        .controls
                        .iter()
                        .filter(|each| !each.label.is_empty() && !each.is_icon)
                        .collect::<Vec<_>>()[..] =>
            {
                Some(only.clone())
            }
            _ => None,
        };
        let named = named.map(|control| link_after(&control, &view.controls).unwrap_or(control));
        let in_text = quoted.map(|quoted| self.words_in_text(quoted)).unwrap_or_default();
        let Some(control) = named.into_iter().chain(in_text).find(|control| !self.has_tried(Move::Tap(control.key())))
        else {
            // "Press login" after filling a form means its button, whatever that says.
            let has_filled = matches!(self.route.0.last(), Some((_, Step::Type { .. })));
            if has_filled && matches!(&units(phrase)[..], [verb] if is_in("submit signin", verb)) && quoted.is_none() {
                return Ok(self.refine(vec![Intent::Send]));
            }
            // A description is of this screen, so nothing is opened to look for it.
            return if describes_a_place(phrase) || describes_a_look(phrase) {
                Ok(Next::Stuck(outcome.explain(&format!("{phrase:?}"))))
            } else {
                self.search(&Wish::to_open(phrase), false, matcher)
            };
        };
        self.progress.tried.insert((view.page, Move::Tap(control.key())));
        let step = match gesture {
            Gesture::Tap => Step::Tap(control.clone()),
            Gesture::DoubleTap => Step::DoubleTap(control.clone()),
            Gesture::Hold => Step::Hold(control.clone()),
        };
        // To name a control is to ask for what its own label says. What an OK agrees to, an earlier step must have asked for.
        let is_literal = !matches!(&outcome, Match::Found(found) if found.basis > Basis::Icon);
        let is_asked_for = |this: &Self, harm: &str, matcher: &mut Matcher| {
            let mut asks = |text: &str| this.brief.policy.harm_in(text, matcher) == Some(harm);
            is_literal
                && (!control.affirms() && !control.label.is_empty()
                    || this.goal.intents.iter().any(|(said, _)| asks(said)))
        };
        Ok(match self.pass_gate(&step, matcher, is_asked_for) {
            Err(refusal) => self.fail(refusal),
            Ok(()) => self.take(step, Aim::Touch(Box::new(control)), "the goal names it"),
        })
    }

    /// A touch that shows nothing may still have worked, so the goal goes on, and ends unconfirmed.
    pub(super) fn judge_touch(&mut self, control: &Control, has_changed: bool) -> Option<Next> {
        if has_changed || control.role == Role::Field || control.is(State::Selected) || control.is(State::Checked) {
            return Some(Next::Done(format!("{control} was touched")));
        }
        // Words in running text may be no link at all, and stand elsewhere as one.
        if control.role == Role::Link && !self.navigator.view.controls.iter().any(|seen| seen.bounds == control.bounds)
        {
            self.changes.0.pop();
            return None;
        }
        self.doubts.push(format!("nothing changed when {control} was touched"));
        Some(Next::Done(String::new()))
    }

    /// A step that the goal spells out, such as "go back".
    pub(super) fn plain(&mut self, step: &Step, matcher: &mut Matcher) -> Next {
        if let Step::Open(app) = step
            && words(app).iter().any(|word| word.len() > 2 && self.package.contains(word))
        {
            return Next::Done(format!("{} is in front", self.package));
        } else if *step == Step::Wait {
            self.intents.pop_front();
            return Step::Wait.because("the goal says so");
        }
        match self.pass_gate(step, matcher, |_, _, _| false) {
            Err(refusal) => self.fail(refusal),
            Ok(()) => self.take(step.clone(), Aim::Plain, "the goal says so"),
        }
    }

    pub(super) fn unfold(&mut self, matcher: &mut Matcher) -> Next {
        let view = &self.navigator.view;
        let has_arrow = |control: &Control| {
            let element = view.screen.elements.iter().find(|element| element.bounds == control.bounds);
            element
                .and_then(|element| element.icon.as_ref())
                .is_some_and(|icon| is_in("chevron dropdown play", icon.split(' ').next().unwrap_or_default()))
        };
        let untried = view
            .controls
            .iter()
            .filter(|control| !self.progress.tried.contains(&(view.page, Move::Tap(control.key()))));
        let foldable = untried.filter(|control| {
            !control.affirms()
                && !control.declines()
                && !control.leads_up()
                && !control.is_icon
                && control.toggle(&view.controls).is_none()
        });
        let widest = foldable.rev().max_by_key(|control| {
            (
                has_arrow(control),
                control.role != Role::Text,
                control.bounds.width() * 4 / view.screen.width.max(1) as i32,
            )
        });
        match widest.cloned().filter(|control| {
            self.progress.tried.len() < 2
                && self.pass_gate(&Step::Tap(control.clone()), matcher, |_, _, _| false).is_ok()
        }) {
            Some(header) => self.take(Step::Tap(header.clone()), Aim::Touch(Box::new(header)), "it looks folded up"),
            None => Next::Stuck("nothing on the screen unfolds".into()),
        }
    }
}
