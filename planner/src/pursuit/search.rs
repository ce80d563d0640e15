//! Best-first search for what a wish asks for. It opens, scrolls and goes back, and changes nothing.

use tapsight_matching::Matcher;
use tapsight_screen::{Direction, Rect, Role};

use super::candidates::{Candidate, LIKELY};
use super::reading::{self, Reading};
use super::rows::item_fit;
use super::{Aim, Pursuit, Turn};
use crate::adviser::{Hint, Question};
use crate::goal::{Kind, Wish};
use crate::layout::subheading;
use crate::navigator::move_of;
use crate::scorer::Context;
use crate::terms::{WordSet, is_in};
use crate::{Control, Move, Next, Step};

/// A move is given up after this many steps more than its way should have taken.
const SLACK: usize = 14;
const MAX_ROUNDS: usize = 2;
const LOOKS_BEFORE_A_QUERY: usize = 3;

impl Pursuit {
    pub(super) fn seek(&mut self, wish: &Wish, matcher: &mut Matcher) -> Turn {
        if let Some(next) = self
            .pass_form(wish, matcher)
            .or_else(|| self.fill_search_form(wish, matcher))
            .or_else(|| self.use_found_calendar(wish))
        {
            return Ok(next);
        }
        self.search(wish, true, matcher)
    }

    /// The context of the screen that shows. A page that is titled with the wish's item is that item's.
    pub(super) fn context(&self, wish: &Wish) -> Context {
        let mut context =
            self.progress.visits.get(&self.navigator.view.page).map(|visit| visit.context.clone()).unwrap_or_default();
        let is_listed = self
            .navigator
            .view
            .controls
            .iter()
            .any(|row| row.is_an_entry() && item_fit(wish, &context, &row.label).is_some());
        // A large heading names a page that a part of the item's name has led to.
        let heading =
            subheading(&self.navigator.view.screen).filter(|_| context.spent.meets(wish.item - wish.item_kinds));
        let mut names = [self.title()].into_iter().chain(heading.map(|heading| heading.label.as_str()));
        let is_half_named = context.item.as_ref().is_some_and(|part| {
            heading.is_some_and(|whole| whole.label != *part && whole.label.contains(part.as_str()))
        });
        if (context.item.is_none() || is_half_named)
            && wish.item.meets(wish.names)
            && !is_listed
            && let Some(name) = names.find(|name| {
                item_fit(wish, &Context::default(), name).is_some()
                    && (*name != self.title() || item_fit(wish, &context, name).is_some())
            })
        {
            context.spent |=
                if name == self.title() { WordSet::default() } else { wish.fit(name).spelled - wish.new_words() };
            context.item = Some(name.to_owned());
        } else if let Some(name) = self.lone_item(wish, &context) {
            (context.item, context.spent) = (Some(name.label.clone()), context.spent | wish.fit(&name.label).spelled);
        } else if let (None, false, Some((from, Step::Tap(row)))) =
            (&context.item, is_listed, self.route.0[..self.route.1].last())
            && *from != self.navigator.view.page
            && self.progress.start.as_ref().is_some_and(|start| start.page == self.navigator.view.page)
            && item_fit(wish, &context, &row.label).is_some()
        {
            // The part of the goal before this one has opened it.
            (context.item, context.spent) = (Some(row.label.clone()), context.spent | wish.fit(&row.label).spelled);
        }
        context
    }

    /// The item's name as a text that opens nothing, if it heads the page or the title is its kind in the singular.
    fn lone_item(&self, wish: &Wish, context: &Context) -> Option<&Control> {
        let (view, title) = (&self.navigator.view, self.title());
        let fit = wish.fit(title);
        let is_one = fit.precision() == 1.0 && fit.spelled == wish.item_kinds && !title.ends_with('s');
        let name = view.controls.iter().find(|text| item_fit(wish, context, &text.label).is_some())?;
        let is_its_heading = subheading(&view.screen).is_some_and(|heading| heading.bounds == name.bounds)
            && self.navigator.trail.len() > 1;
        ((is_one || is_its_heading)
            && context.item.is_none()
            && name.role == Role::Text
            && self.has_tried(Move::Tap(name.key())))
        .then_some(name)
    }

    /// Without `may_commit` it only brings things into view, for an intent that touches by itself.
    pub(super) fn search(&mut self, wish: &Wish, may_commit: bool, matcher: &mut Matcher) -> Turn {
        if self.progress.visits.is_empty() && self.context(wish).item.is_none() {
            self.recall(wish)?;
        }
        // A search box in the bar that shows the query is no title.
        let view = &mut self.navigator.view;
        if self.progress.query_box.zip(view.title()).is_some_and(|(query, title)| query.contains(title.point))
            && view.screen.live_texts().filter(|line| wish.fit(&line.text).spelled.meets(wish.names)).count() > 1
            && self.progress.item.is_none()
        {
            view.own_heading = Some(String::new());
            let query = self.progress.query_box;
            view.controls
                .retain(|each| each.role != Role::Text || query.is_none_or(|query| !query.contains(each.point)));
        }
        let (context, mut hint) = (self.context(wish), self.next_on_route());
        // The page stays the item's when its heading has scrolled away.
        if let Some(visit) = self.progress.visits.get_mut(&self.navigator.view.page).filter(|_| context.item.is_some())
        {
            visit.context = context.clone();
        }
        let mut reading = reading::read(wish, &context, &self.navigator.view, hint.as_ref());
        // A settings icon is a likely way to anything, so only a control that speaks of the wish spares the question.
        let is_sure = |each: &Candidate| {
            each.score.target >= LIKELY || (each.lead() >= LIKELY && each.label.supplies(wish).meets(wish.content()))
        };
        let is_unsure = !reading.candidates.iter().any(is_sure) || !(wish.superlatives() - context.spent).is_empty();
        if hint.is_none()
            && is_unsure
            && let Some(advice) = self.advice()
        {
            reading = reading::read(wish, &context, &self.navigator.view, Some(hint.insert(advice)));
        }
        // A search box that shows the query may pass for a row of that name.
        if let Some(query) = self.progress.query_box {
            reading.candidates.retain(|each| !query.contains(each.control.point) || each.control.is_icon);
        }
        self.trace(wish, &context, &reading);
        if may_commit && let Some(next) = self.is_there_already(wish, &context, &reading) {
            return Ok(next);
        }
        self.note_leads(wish, &reading, may_commit, hint.as_ref());
        if may_commit
            && hint.is_none()
            && let Some(next) =
                self.look_up_item(wish, &context, &reading).or_else(|| self.send_query(&reading, matcher))
        {
            return Ok(next);
        }
        loop {
            let ways = self.navigator.ways();
            let choice = self.best_choice(&ways);
            // A keyboard that has come up by itself hides more than one under which results are listed.
            let enough =
                if self.progress.query_box.is_none() && wish.kind != Kind::Search { LIKELY } else { LIKELY / 2.0 };
            if choice.as_ref().is_none_or(|best| best.worth < enough) && self.navigator.should_hide_keyboard() {
                return Ok(Step::HideKeyboard.because("it may cover what is wanted"));
            }
            let Some(choice) = choice else {
                return Ok(Next::Stuck(format!("{}, and nothing is left to try", self.gap())));
            };
            let choice = self.brought_here(choice);
            let (way, key) = (&ways[&choice.page], (choice.page, choice.made.clone()));
            let (made, spent) =
                (way.first.as_ref().unwrap_or(&choice.made), self.progress.spent.entry(key.clone()).or_default());
            *spent += usize::from(way.first.is_some() || choice.made != Move::Scroll(Direction::Down));
            let rounds =
                self.progress.rounds.entry([key.clone(), (self.navigator.view.page, made.clone())]).or_default();
            *rounds += usize::from(made.key().is_some_and(|key| self.navigator.view.control(key).is_some()));
            let is_patient = *spent <= way.length + SLACK && *rounds <= MAX_ROUNDS;
            let step = if is_patient { self.navigator.step_for(made)? } else { None };
            let is_there = way.first.is_none() && step.as_ref().and_then(move_of).as_ref() == Some(made);
            match step.and_then(|step| self.step_toward(wish, &reading, step, is_there && may_commit, matcher)) {
                Some(next) => {
                    self.progress.heading_for = Some(key.clone()).filter(|_| !is_there);
                    if is_there && choice.made == Move::Scroll(Direction::Down) {
                        self.progress.visits.entry(choice.page).or_default().scrolls += 1;
                    } else if is_there && self.progress.work.is_none() {
                        self.progress.tried.insert(key);
                    }
                    return Ok(next);
                }
                None if way.first.is_some() && is_patient => {
                    _ = self.navigator.barred.insert((self.navigator.view.page, made.clone()))
                }
                None => _ = self.progress.tried.insert(key),
            }
        }
    }

    /// Types the name of an item that does not show into the app's search box, once.
    fn look_up_item(&mut self, wish: &Wish, context: &Context, reading: &Reading) -> Option<Next> {
        let (view, progress) = (&self.navigator.view, &mut self.progress);
        let name = wish.item_name.as_ref().filter(|_| progress.query_box.is_none() && context.item.is_none())?;
        let has_a_lead = |each: &Candidate| {
            each.item.is_some() || each.fit.spelled.holds(wish.item - wish.item_kinds) || each.is_target(wish, view)
        };
        // A search icon that has brought up the keyboard vouches for its box, seen or not.
        if view.screen.keyboard.is_some()
            && context.way.last().is_some_and(|last| last == "search")
            && !matches!(wish.kind, Kind::Add | Kind::Search)
            && !reading.candidates.iter().any(|each| each.item.is_some())
            && !view
                .fields()
                .iter()
                .any(|field| field.is_search_box(&view.controls) && field.searches_other_than(wish, wish.item_kinds))
        {
            let bar = Rect { bottom: view.screen.height as i32 / 10, ..view.screen.bounds() };
            progress.query_box = Some(
                view.fields()
                    .iter()
                    .find(|field| field.is_search_box(&view.controls))
                    .map_or(bar, |field| field.control.bounds),
            );
            return Some(
                Step::Type { field: None, text: name.clone(), erase: 0 }.because("the app's search may find it"),
            );
        }
        // What is opened may as well be a part of the app, which its search does not find.
        let field = view.fields().into_iter().find(|field| field.is_search_box(&view.controls))?;
        let kind = wish.item_kinds - context.spent;
        let is_elsewhere = !self.navigator.drawers.is_empty()
            && !kind.is_empty()
            && !view.screen.live_texts().any(|line| wish.fit(&line.text).meant().meets(kind));
        let is_due = match wish.kind {
            _ if is_elsewhere => false,
            _ if field.searches_other_than(wish, wish.item_kinds - context.spent) => false,
            Kind::Delete | Kind::Rename => true,
            Kind::Add | Kind::Search => false,
            _ => progress.tried.len() >= LOOKS_BEFORE_A_QUERY,
        };
        if !is_due || reading.candidates.iter().any(has_a_lead) {
            return None;
        }
        progress.query_box = Some(field.control.bounds);
        Some(field.fill(name).because("the app's search may find it"))
    }

    /// Presses Enter, once, where the name that was just typed has found nothing by itself.
    fn send_query(&mut self, reading: &Reading, matcher: &mut Matcher) -> Option<Next> {
        self.progress.query_box?;
        let is_due = !std::mem::replace(&mut self.progress.is_query_sent, true);
        let is_safe = self.gate().check(&Step::Enter, &self.navigator.view.screen, matcher).is_none();
        (is_due
            && is_safe
            && self.navigator.view.screen.keyboard.is_some()
            && reading.candidates.iter().all(|each| each.item.is_none()))
        .then(|| Step::Enter.because("the app's search may wait for it"))
    }

    /// `None` if the step must not be taken.
    fn step_toward(
        &mut self,
        wish: &Wish,
        reading: &Reading,
        step: Step,
        may_commit: bool,
        matcher: &mut Matcher,
    ) -> Option<Next> {
        let sought = wish.say(wish.content() | if wish.content().is_empty() { wish.verbs } else { wish.content() });
        let Some(control) = step.control() else {
            return Some(step.clone().because(if step == Step::Back {
                format!("{sought:?} is not here")
            } else {
                format!("to look for {sought:?}")
            }));
        };
        let candidate = reading.candidates.iter().find(|each| each.control.bounds == control.bounds)?;
        let is_hold = matches!(step, Step::Hold(_));
        if may_commit && !is_hold && candidate.is_target(wish, &self.navigator.view) {
            // Options that answer different words, such as a key and a direction, are taken from the top down.
            let is_another = |other: &&Candidate| {
                other.toggle.is_some()
                    && other.is_target(wish, &self.navigator.view)
                    && !other.fit.spelled.meets(candidate.fit.spelled)
                    && !other.fit.spelled.is_empty()
            };
            let first =
                reading.candidates.iter().take_while(|other| other.control != candidate.control).find(is_another);
            return self.commit(
                wish,
                first.filter(|_| candidate.toggle.is_some() && self.navigator.view.is_dialog()).unwrap_or(candidate),
                matcher,
            );
        }
        let text = candidate.text_apart(wish, &self.navigator.view).filter(|_| !is_hold);
        let reason = match () {
            () if self.navigator.is_the_way_back(control) => "it leads back".into(),
            () if self.is_way_out(control) => "it stands in the way".into(),
            () if !is_hold && self.turns_the_page(control) => format!("{sought:?} may be on another page"),
            () if is_hold => "holding it may show what can be done with it".into(),
            () if !candidate.is_safe_to_open() && text.is_none() && !self.is_the_apps_icon(control) => return None,
            () if candidate.is_item() => "the goal names it".into(),
            () if candidate.lead() >= LIKELY / 2.0 => format!("it is the likeliest way to {sought:?}"),
            () => format!("to look for {sought:?}"),
        };
        // The words of an item that is to be deleted or renamed are the user's own, such as "Pay rent".
        let is_only_a_name = candidate.is_item()
            && control.role != Role::Button
            && matches!(wish.kind, Kind::Delete | Kind::Rename)
            && candidate.fit.spelled.len() > 1;
        // A section's name may open its first page, or read like a command. Its arrow only unfolds it.
        let view = &self.navigator.view;
        let arrow = crate::drawer::arrow_of(control, &view.screen).filter(|arrow| {
            view.is_drawer() && !is_hold && control.role == Role::Row && control.bounds.contains(arrow.centre())
        });
        let text = text.or(arrow.map(|arrow| Control { point: arrow.centre(), ..control.clone() }));
        self.pass_gate(&step, matcher, |_, harm, _| is_only_a_name || arrow.is_some() && harm == "send").ok()?;
        let mut looked = candidate.clone();
        if self.is_way_out(control) || self.turns_the_page(control) {
            // Neither changes anything about where the way leads.
            (looked.after, looked.score.way) = (self.context(wish), 1.0);
        }
        Some(self.take(text.map_or(step, Step::Tap), Aim::Look(Box::new(looked)), reason))
    }

    /// A dialog that was there from the start is declined. One that only tells something, with one button, is passed.
    pub(super) fn is_way_out(&self, control: &Control) -> bool {
        let view = &self.navigator.view;
        let is_other =
            |other: &&Control| !matches!(other.role, Role::Text | Role::Image) && other.bounds != control.bounds;
        let asks = view.screen.live_texts().any(|line| line.text.ends_with('?'));
        let sends =
            tapsight_matching::words(&control.label).iter().any(|word| is_in("submit send save apply confirm", word));
        let is_notice = control.affirms()
            && !sends
            && !asks
            && view
                .controls
                .iter()
                .filter(is_other)
                .all(|other| other.role == Role::Row && other.label.split(' ').count() > 4);
        is_notice || (control.declines() && view.screen.overlay.is_some() && self.navigator.trail.len() == 1)
    }

    /// The language model's pick on this screen. It is asked once about each view.
    fn advice(&mut self) -> Option<Hint> {
        let (view, title) = (&self.navigator.view, self.title().to_owned());
        let (adviser, secrets) = (self.adviser.as_mut()?, &self.secrets);
        let picture = self.frame.as_ref().map(|frame| (frame, secrets.areas_on(&view.screen)));
        let question = Question {
            goal: &self.intents.front()?.0,
            steps: &self.history,
            title: &title,
            controls: &view.controls,
            picture,
        };
        let hint = self
            .progress
            .advice
            .entry(view.fingerprint)
            .or_insert_with(|| adviser.choose(&question, secrets))
            .clone()?;
        self.named_by_model.extend(hint.is_named.then(|| hint.key.clone()));
        Some(hint)
    }
}
