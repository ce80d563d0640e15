//! Whether the screen shows that an intent has been met.

use tapsight_matching::{Matcher, words};
use tapsight_screen::{Role, State};

use super::ranking::{Rank, is_about};
use super::stepping::stepped;
use super::{Aim, Pursuit, Turn};
use crate::answers::confirming;
use crate::goal::{Intent, Manner, Wish};
use crate::layout::heading;
use crate::navigator::View;
use crate::terms::{Cover, is_in};
use crate::{Control, Effect, MapError, Move, Next, Secrets, Step};

const COMPLAINTS: &str = "wrong invalid incorrect error failed required missing unable cannot cant couldnt must denied";
/// Said without values, these ask for no more than the form.
const OPENING_VERBS: &str = "add create new compose write start begin edit rename search make import export";

type Verdict = Result<Option<Next>, MapError>;

/// Plain text may be a control that was not seen as one, if it says a wish of several words just as it was put.
fn is_worth_touching(wish: &Wish, control: &Control) -> bool {
    control.role != Role::Text || (control.label.contains(' ') && wish.terms.is_said_by(&control.label))
}

impl Pursuit {
    pub(super) fn seek(&mut self, wish: &Wish, matcher: &mut Matcher) -> Turn {
        self.visit(wish);
        if let Some(title) = self.title_that_meets(wish, matcher).filter(|_| wish.manner == Manner::Reach) {
            return Ok(Next::Done(format!("the screen is titled {title:?}")));
        }
        if let Some(next) = self.use_form(wish, matcher) {
            return Ok(next);
        }
        if let Some((_, evidence)) =
            self.progress.fallback.clone().filter(|(page, _)| *page == self.navigator.view.page)
            && !self
                .ranked_here(wish, matcher)
                .iter()
                .any(|(control, rank)| rank.is_final && is_worth_touching(wish, control))
        {
            return Ok(Next::Done(evidence));
        }
        self.search(wish, false, matcher)
    }

    fn title_that_meets(&self, wish: &Wish, matcher: &mut Matcher) -> Option<String> {
        let screen = &self.navigator.view.screen;
        // The first item of a menu looks much like a title.
        let title = heading(screen).filter(|title| {
            title.role == Role::Text && (screen.overlay.is_none() || self.is_dialog() || self.progress.has_begun)
        })?;
        let fit = wish.terms.fit(&title.label, matcher);
        let is_exact = wish.terms.is_said_by(&title.label);
        // "Photos and videos" in a heading is not enough while a row says "Photos" and no more.
        let has_better = || {
            self.ranked_here(wish, matcher).iter().any(|(control, rank)| {
                rank.is_final
                    && rank.fit.cover == fit.cover
                    && (rank.fit.precision > fit.precision || wish.terms.is_said_by(&control.label))
                    && is_worth_touching(wish, control)
            })
        };
        let is_about = is_about(&wish.terms, &title.label, fit) || (fit.precision >= 0.5 && self.progress.has_acted);
        (fit.cover == wish.terms.all() && is_about && (is_exact || !{ has_better }())).then(|| title.label.clone())
    }

    /// A new text that says that something went wrong.
    fn complaint(&self, before: &View) -> Option<String> {
        let is_new = |text: &&String| !before.screen.texts.iter().any(|old| old.text == **text);
        let mut texts = self.navigator.view.screen.live_texts().map(|line| &line.text).filter(is_new);
        let is_same_place = self.navigator.view.page == before.page
            || (self.navigator.view.screen.overlay.is_some() && self.fields().is_empty());
        texts
            .find(|text| {
                is_same_place && words(text).iter().any(|word| is_in(COMPLAINTS, word)) && !text.contains("undone")
            })
            .cloned()
    }

    /// Says what came of the last step. `None` means that the intent goes on.
    pub(super) fn judge(&mut self, aim: Aim, before: &View, effect: Effect, matcher: &mut Matcher) -> Verdict {
        let has_changed = effect == Effect::Changed;
        let intent = self.intents.front().map(|(_, intent)| intent.clone());
        Ok(match aim {
            Aim::Plain => Some(Next::Done(if has_changed { "the screen changed" } else { "" }.into())),
            Aim::Touch(control) if has_changed => {
                Some(Next::Done(format!("the screen changed when {control} was touched")))
            }
            Aim::Touch(control)
                if control.role == Role::Field || control.is(State::Selected) || control.is(State::Checked) =>
            {
                Some(Next::Done(format!("{control} is active")))
            }
            Aim::Touch(_) => None,
            Aim::Typed(_) if !has_changed => Some(Next::Stuck("the text did not appear on the screen".into())),
            Aim::Typed(field) => {
                matches!(intent, Some(Intent::Fill(_, false))).then(|| Next::Done(format!("{field} was filled")))
            }
            Aim::Sent(button) => self.judge_sending(&button, before, has_changed, intent, matcher),
            Aim::Confirm(evidence) => Some(match self.complaint(before) {
                Some(complaint) => Next::Stuck(format!("the app answers {complaint:?}")),
                None if has_changed => Next::Done(evidence),
                None => Next::Stuck("the dialog did not close".into()),
            }),
            Aim::Toggle(toggle, wanted) => Some(self.judge_toggle(&toggle, wanted, before, matcher)),
            Aim::Probe(control, rank) => match intent {
                Some(Intent::Seek(wish)) => {
                    return self.judge_probe(&wish, &control, rank, before, has_changed, matcher);
                }
                _ => {
                    self.inherit(rank, before);
                    None
                }
            },
        })
    }

    fn judge_toggle(&mut self, toggle: &Control, wanted: bool, before: &View, matcher: &mut Matcher) -> Next {
        let view = &self.navigator.view;
        let in_its_place = || {
            view.controls
                .iter()
                .find(|other| {
                    other.role.is_toggle()
                        && other.bounds.contains(toggle.point)
                        && other.bounds.is_level_with(toggle.bounds)
                })
                .cloned()
        };
        let state = if wanted { "on" } else { "off" };
        match in_its_place().filter(|_| view.page == before.page).or_else(|| toggle.find_again(&view.screen)) {
            Some(now) if now.is(State::Checked) == wanted => {
                self.conclude(format!("{toggle} is now {state}"), None, matcher)
            }
            Some(_) => Next::Stuck(format!("{toggle} did not turn {state}")),
            None if view.fingerprint == before.fingerprint => Next::Stuck(format!("{toggle} did not turn {state}")),
            None if view.page == before.page
                && view.controls.iter().any(|other| other.label.starts_with(&toggle.label)) =>
            {
                Next::Stuck(format!("{toggle} was touched, but its state can no longer be seen"))
            }
            None => match self.complaint(before) {
                Some(complaint) => Next::Stuck(format!("the app answers {complaint:?}")),
                None => self.conclude(format!("the app went on when {toggle} was turned {state}"), None, matcher),
            },
        }
    }

    fn judge_sending(
        &mut self,
        button: &str,
        before: &View,
        has_changed: bool,
        intent: Option<Intent>,
        matcher: &mut Matcher,
    ) -> Option<Next> {
        let asks_again = self.navigator.view.page == before.page
            && self.fields().iter().any(|field| Secrets::is_secret_name(&field.name));
        if let Some(complaint) = self.complaint(before) {
            return Some(Next::Stuck(format!("the form was sent, and the app answers {complaint:?}")));
        } else if !has_changed || asks_again {
            return Some(Next::Stuck("the form was sent, and is still there; check its values".into()));
        }
        let evidence = Next::Done(format!("the form was sent with {button:?}, and the app went on"));
        let Some(Intent::Seek(wish)) = intent else { return Some(evidence) };
        let title = heading(&before.screen).map_or("", |title| &title.label);
        let is_the_deed = [button, title].iter().any(|text| {
            let is_alike = !tapsight_matching::are_opposed(&wish.terms.phrase, text)
                && matcher.likeness(&wish.terms.phrase, text) >= 0.5;
            wish.terms.fit(text, matcher).cover.holds(wish.terms.spelled(&wish.core).cover)
                || (wish.terms.needed.len() == 1 && is_alike)
        });
        (wish.manner == Manner::Do && (is_the_deed || self.progress.has_begun)).then_some(evidence)
    }

    /// Carries the scent of a tap over to the screen that it opened.
    fn inherit(&mut self, rank: Rank, before: &View) {
        let parent = self.progress.visits.get(&before.page).cloned().unwrap_or_default();
        let (context, drift) = match rank.is_lead {
            true => (
                parent.context | if rank.fit.precision >= 0.5 { rank.fit.cover } else { Cover::default() },
                parent.drift / 2.0 - 0.15,
            ),
            false => (Cover::default(), parent.drift + 0.25),
        };
        self.progress.visits.entry(self.navigator.view.page).or_insert(super::Visit {
            context,
            drift,
            ..Default::default()
        });
    }

    fn judge_probe(
        &mut self,
        wish: &Wish,
        control: &Control,
        rank: Rank,
        before: &View,
        has_changed: bool,
        matcher: &mut Matcher,
    ) -> Verdict {
        self.inherit(rank, before);
        if let Some(evidence) = stepped(&wish.terms, &before.screen, &self.navigator.view.screen) {
            return Ok(Some(Next::Done(evidence)));
        }
        self.visit(wish);
        let (view, all) = (&self.navigator.view, wish.terms.all());
        let (page, is_new_page) = (view.page, view.page != before.page);
        let is_whole = rank.fit.cover == all && rank.fit.precision > 0.9;
        if !has_changed
            || (view.fingerprint == before.fingerprint && wish.manner == Manner::Reach && control.role != Role::Tab)
        {
            let is_current = control.is(State::Selected)
                || (control.role == Role::Text
                    && wish.manner == Manner::Reach
                    && is_whole
                    && self.progress.tried.len() > 1);
            return Ok((rank.is_final && is_current).then(|| Next::Done(format!("{control} is on the screen"))));
        }
        let shown = |view: &View| {
            view.screen.live_texts().fold(Cover::default(), |all, line| all | wish.terms.spelled(&line.text).cover)
        };
        let title = heading(&view.screen).map(|title| wish.terms.fit(&title.label, matcher).cover).unwrap_or_default();
        let is_precise = rank.is_apt && rank.fit.precision > 0.9;
        let around = if is_precise && matches!(wish.manner, Manner::Reach | Manner::Choose) {
            shown(view) | shown(before)
        } else {
            Cover::default()
        };
        let cover = rank.cover | title | around;
        let is_paraphrase = wish.manner == Manner::Reach
            && rank.is_apt
            && !wish.terms.missing(cover).contains(|c: char| c.is_ascii_digit())
            && cover.share_of(all) > 0.6
            && matcher.likeness(&wish.terms.phrase, &control.label) >= 0.8;
        // Plain text, or a word that only means the same, proves little unless it leads somewhere.
        let is_weak = wish.manner == Manner::Reach && !is_new_page && (rank.fit.is_loose || control.role == Role::Text);
        // A picker that shows the wanted value opens a list when it is tapped, and has chosen nothing.
        let news = view.controls.iter().filter(|now| before.controls.iter().all(|old| old.label != now.label)).count();
        let is_picker = wish.manner == Manner::Choose
            && news >= 2
            && view.controls.iter().any(|other| {
                other.label == control.label && !other.bounds.contains(control.point) && other.role != Role::Text
            });
        // A setting's name stays in its place when a tap on it closes a menu nearby. It is no option.
        let is_name = wish.manner == Manner::Choose
            && control.role == Role::Text
            && is_new_page
            && view.controls.iter().any(|other| {
                other.role == Role::Text && other.label == control.label && other.bounds.contains(control.point)
            });
        let is_met =
            !is_picker && !is_name && !is_weak && (rank.is_final || (rank.is_apt && cover == all) || is_paraphrase);
        self.progress.has_begun |= is_met;
        let is_titled = wish.manner == Manner::Reach && self.title_that_meets(wish, matcher).is_some();
        if is_met || is_titled {
            self.navigator.map.achieve(&wish.identity(), before.page, &Move::Tap(control.key()))?;
        }
        if !is_met || is_titled {
            return Ok(None);
        }
        if let Some(complaint) = self.complaint(before).filter(|_| wish.manner != Manner::Reach) {
            return Ok(Some(Next::Stuck(format!("the app answers {complaint:?}"))));
        }
        let evidence = format!("{control} {}", if is_new_page { "opened a new screen" } else { "changed the screen" });
        let is_better = |(next, other): &(Control, Rank)| {
            let is_closer = !rank.cover.holds(other.fit.cover) || other.fit.precision > rank.fit.precision + 0.2;
            let is_setting = wish.manner != Manner::Reach
                && wish.manner != Manner::Do
                && is_new_page
                && next.toggle(&self.navigator.view.controls).is_some();
            let is_verbatim = wish.terms.is_said_by(&next.label) && !wish.terms.is_said_by(&control.label);
            other.is_final
                && (next.role != Role::Text || (is_verbatim && is_worth_touching(wish, next)))
                && !next.is(State::Selected)
                && (is_setting || is_verbatim || (is_closer && !(is_whole && rank.is_final)))
        };
        let fields = self.fields();
        if self.ranked_here(wish, matcher).iter().any(is_better) {
            self.progress.fallback = Some((page, evidence)).filter(|_| rank.is_final && wish.manner == Manner::Reach);
            return Ok(None);
        }
        Ok(match wish.manner {
            Manner::Reach => Some(Next::Done(evidence)),
            // Without a toggle to read, only an option that says "On" or a button shows what the state is.
            Manner::Set(_) if control.role != Role::Button && before.screen.overlay.is_none() => None,
            Manner::Do
                if !fields.is_empty()
                    && (is_new_page || fields.iter().any(|field| Secrets::is_secret_name(&field.name))) =>
            {
                let has_values = !wish.entries.is_empty()
                    || fields.iter().any(|field| self.brief.values.for_field(&field.name, matcher).is_some());
                let was_in_a_form = before.controls.iter().any(|other| other.role == Role::Field) && is_new_page;
                match has_values {
                    true => None,
                    false if is_in(OPENING_VERBS, &wish.core) || was_in_a_form => Some(Next::Done(evidence)),
                    false => {
                        Some(Next::Stuck("it needs a form filled in; give its values with --with NAME=VALUE".into()))
                    }
                }
            }
            Manner::Do if !wish.entries.is_empty() => None,
            _ => Some(self.conclude(evidence, Some(wish), matcher)),
        })
    }

    /// Ends the intent, after agreeing to a dialog that asks about it. What the goal says next comes first.
    fn conclude(&mut self, evidence: String, wish: Option<&Wish>, matcher: &mut Matcher) -> Next {
        let is_left_to_the_goal = self
            .intents
            .get(1)
            .is_some_and(|(_, next)| !matches!(next, Intent::Seek(Wish { manner: Manner::Reach, .. })));
        let view = &self.navigator.view;
        if view.screen.overlay.is_none() || (is_left_to_the_goal && wish.is_none_or(|wish| wish.manner != Manner::Do)) {
            return Next::Done(evidence);
        }
        let mut has_verb = |control: &&Control| {
            wish.filter(|wish| wish.manner == Manner::Do && self.is_dialog() && !control.label.contains('?'))
                .is_some_and(|wish| {
                    let fit = wish.terms.fit(&control.label, matcher);
                    fit.precision > 0.9
                        && fit.cover.holds(wish.terms.spelled(&wish.core).cover)
                        && !self.progress.tried.contains(&(view.page, Move::Tap(control.key())))
                })
        };
        let is_named_next =
            matches!(self.intents.get(1), Some((_, Intent::Touch(..) | Intent::Seek(Wish { manner: Manner::Do, .. }))));
        let is_dismissal = wish.is_some_and(|wish| is_in("cancel close dismiss", &wish.core));
        let button = view.controls.iter().skip(1).rev().find(&mut has_verb).or_else(|| confirming(&view.controls));
        let Some(button) = button.filter(|_| !is_named_next && !is_dismissal).cloned() else {
            return Next::Done(evidence);
        };
        match self.refusal(&button, true, matcher) {
            Some(refusal) => Next::Stuck(refusal),
            None => self.take(
                Step::Tap(button),
                Aim::Confirm(format!("{evidence}, and its dialog was confirmed")),
                "the dialog asks to confirm it",
            ),
        }
    }
}
