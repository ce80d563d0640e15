//! Touching what the goal names outright.

use tapsight_matching::{Basis, Match, Matcher, reads_as};
use tapsight_screen::{Element, Role};

use super::ranking::{is_opener, names_the_cross};
use super::{Aim, Pursuit, Turn};
use crate::goal::{Gesture, Manner, Wish};
use crate::terms::{Terms, is_in};
use crate::{Control, Move, Next, Step};

impl Pursuit {
    fn control_of(&self, element: &Element) -> Control {
        let view = &self.navigator.view;
        let known = view.controls.iter().find(|control| control.bounds == element.bounds).cloned();
        let aimed = Control::of(element, &view.screen);
        Control { point: aimed.point, percent: aimed.percent, ..known.unwrap_or(aimed) }
    }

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
        let (view, quoted) = (&self.navigator.view, phrase.split('"').nth(1));
        let outcome = matcher.find(&view.screen, phrase);
        let mut named: Vec<Control> = match &outcome {
            Match::Found(found) if quoted.is_none() || found.basis < Basis::Part => {
                vec![self.control_of(&found.element)]
            }
            Match::Ambiguous(equals) if quoted.is_none() || equals.iter().all(|each| each.basis < Basis::Part) => {
                let equals: Vec<_> = equals.iter().map(|each| self.control_of(&each.element)).collect();
                if quoted.is_none() || equals.iter().any(|other| other.role != Role::Link) {
                    return Ok(Next::Stuck(outcome.explain(&format!("{phrase:?}"))));
                }
                equals
            }
            _ => Vec::new(),
        };
        named.extend(quoted.map(|quoted| self.words_in_text(quoted)).unwrap_or_default());
        if named.is_empty() && names_the_cross(phrase) {
            // A cross that is drawn oddly is still the one icon at the top right of all that shows.
            let is_corner = |icon: &&Control| {
                view.controls.iter().all(|other| other.point.x <= icon.point.x && other.bounds.bottom > icon.point.y)
            };
            let mut icons = view.controls.iter().filter(|control| control.role == Role::Icon);
            named.extend(
                icons.next().filter(|only| only.label.is_empty() && icons.next().is_none()).filter(is_corner).cloned(),
            );
        }
        let step = |control: &Control| match gesture {
            Gesture::Tap => Step::Tap(control.clone()),
            Gesture::DoubleTap => Step::DoubleTap(control.clone()),
            Gesture::Hold => Step::Hold(control.clone()),
        };
        let Some(control) =
            named.iter().find(|control| !self.progress.tried.contains(&(view.page, Move::Tap(control.key()))))
        else {
            return match named.first() {
                Some(control) => Ok(Next::Stuck(format!("nothing changed when {control} was touched"))),
                None => self.search(
                    &Wish {
                        manner: Manner::Reach,
                        terms: Terms::new(phrase, ""),
                        core: String::new(),
                        entries: Vec::new(),
                    },
                    true,
                    matcher,
                ),
            };
        };
        self.progress.tried.insert((view.page, Move::Tap(control.key())));
        let is_literal = !matches!(&outcome, Match::Found(found) if found.basis > Basis::Icon);
        Ok(match self.refusal(control, is_literal, matcher) {
            Some(refusal) => Next::Stuck(refusal),
            None => self.take(step(control), Aim::Touch(control.clone()), "the goal names it"),
        })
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
                && !is_opener(control)
                && control.toggle(&view.controls).is_none()
        });
        let widest = foldable.rev().max_by_key(|control| {
            (
                has_arrow(control),
                control.role != Role::Text,
                control.bounds.width() * 4 / view.screen.width.max(1) as i32,
            )
        });
        match widest
            .cloned()
            .filter(|control| self.progress.tried.len() < 2 && self.refusal(control, false, matcher).is_none())
        {
            Some(header) => self.take(Step::Tap(header.clone()), Aim::Touch(header), "it looks folded up"),
            None => Next::Stuck("nothing on the screen unfolds".into()),
        }
    }
}
