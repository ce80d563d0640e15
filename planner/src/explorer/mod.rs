//! Explores an app, one observation at a time.

mod effort;
mod novelty;
mod promise;
mod record;

use std::collections::{HashMap, HashSet};

use tapsight_matching::Matcher;
use tapsight_screen::{Direction, Role};

use crate::answers::granting;
use crate::form::{Field, sender};
use crate::languages::Languages;
use crate::navigator::{Navigator, move_of};
use crate::values::plausible;
use crate::{AppMap, Brief, Control, Effect, Gate, MapError, Move, Next, Observation, PageId, Secrets, Step};
use effort::Effort;
use promise::Promise;
pub use record::{Outcome, Record, Trial};

/// A splash screen is looked at this often before it is taken for the app itself.
const MOST_WAITS: usize = 20;
/// A move is given up after this many steps more than its way should have taken.
const SLACK: usize = 14;

/// The explorer's policy. It touches no device: give it each [`Observation`], and take the step that it answers.
pub struct Explorer {
    brief: Brief,
    navigator: Navigator,
    secrets: Secrets,
    record: Record,
    seed: u64,
    last: Option<Step>,
    /// The steps that had an effect since the app was last started.
    history: Vec<Step>,
    /// The moves that were made on this screen since it was entered.
    here: Vec<Move>,
    spent: HashMap<(PageId, Move), usize>,
    heading_for: Option<(PageId, Move)>,
    /// Steps in a row that were spent outside the app, or on a screen that shows nothing.
    away: usize,
    waits: usize,
    is_at_the_start: bool,
    prompt: Prompt,
    promises: HashMap<(PageId, String), Promise>,
    /// The screens that have been scrolled to their ends.
    ends_seen: HashSet<PageId>,
    /// The rows that showed when a drawer's section was opened.
    unfolded: HashSet<String>,
    /// The controls that a tap on an icon has just brought up on the same screen.
    dropped_down: Vec<String>,
    effort: Effort,
    languages: Languages,
    /// The likely moves are used up, so it tries the unlikely ones too.
    is_thorough: bool,
    /// How many screens it knew when it last started afresh for want of moves.
    known_at_fresh_start: Option<usize>,
}

/// How it stands with a permission prompt.
#[derive(Clone, Copy, PartialEq)]
enum Prompt {
    None,
    Answered,
    /// The answer did nothing, so it is a screen like any other.
    Stays,
}

impl Explorer {
    /// Goes on from `record`, which must have been made with the same map. The first step restarts the app.
    pub fn new(brief: Brief, mut map: AppMap, record: Record, seed: u64) -> Self {
        let secrets = brief.values.secrets();
        map.keep_out(&secrets);
        let mut navigator = Navigator::new(map);
        for page in record.pages() {
            let has_left = |trial: &&Trial| matches!(trial.outcome, Outcome::Left(_) | Outcome::Crashed);
            navigator
                .barred
                .extend(record.trials(page).iter().filter(has_left).map(|trial| (page, trial.made.clone())));
        }
        let (history, here, spent, promises) = Default::default();
        Self {
            brief,
            navigator,
            secrets,
            record,
            seed,
            last: None,
            history,
            here,
            spent,
            heading_for: None,
            away: 0,
            waits: 0,
            is_at_the_start: false,
            prompt: Prompt::None,
            promises,
            ends_seen: HashSet::new(),
            unfolded: HashSet::new(),
            dropped_down: Vec::new(),
            effort: Effort::default(),
            languages: Languages::default(),
            is_thorough: false,
            known_at_fresh_start: None,
        }
    }

    /// What has been tried, and what came of it.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// The map as it stands.
    pub fn map(&self) -> &AppMap {
        &self.navigator.map
    }

    /// The screen that was last seen in the app, if that is still in front.
    pub fn page(&self) -> Option<PageId> {
        self.navigator.trail.last().copied().filter(|_| self.away == 0 && self.waits == 0)
    }

    /// The values that must not be shown.
    pub fn secrets(&self) -> &Secrets {
        &self.secrets
    }

    /// Notes that the last step crashed the app, and gives its screen and all the steps since the app's start.
    pub fn crashed(&mut self) -> Option<(PageId, Move, Vec<Step>)> {
        let (step, page) =
            (self.last.take().filter(|step| move_of(step).is_some()), self.navigator.trail.last().copied()?);
        self.history.extend(step);
        let made = self.history.last().and_then(move_of)?;
        self.record.note(page, &made, Outcome::Crashed, self.navigator.view.fingerprint);
        self.navigator.barred.insert((page, made.clone()));
        Some((page, made, self.history.clone()))
    }

    /// Makes the next step a fresh start, as after something else has used the device.
    pub fn interrupt(&mut self) {
        (self.last, self.away) = (None, 0);
        self.navigator.trail.clear();
    }

    /// The shortest known steps from one screen to another, with the fields on the way filled as they were.
    pub fn route(&self, from: PageId, to: PageId, then: Option<&Move>, _: &mut Matcher) -> Option<Vec<Step>> {
        let mut steps = self.navigator.steps_along(&self.navigator.ways_from(from, &[]), to)?;
        steps.extend(then.into_iter().flat_map(|made| self.navigator.recorded_steps(to, made)).map(|step| (to, step)));
        let mut route = Vec::new();
        for (at, (page, step)) in steps.iter().enumerate() {
            let is_last_there = steps.get(at + 1).is_none_or(|(next, _)| next != page);
            let needs_values = is_last_there
                && step.control().is_some_and(|control| control.role == Role::Button || control.affirms());
            route.extend(self.record.fields(*page).filter(|_| needs_values).map(|field| {
                let text = self.brief.values.for_field(&field.label).unwrap_or(plausible(&field.label)).to_owned();
                Step::Type { field: Some(field.clone()), text, erase: 0 }
            }));
            route.push(step.clone());
        }
        Some(route)
    }

    /// Takes in what the last step did, and decides on the next. It is [`Next::Done`] when nothing is left to try,
    /// and a fresh start has found nothing new.
    pub fn next(&mut self, seen: &Observation, matcher: &mut Matcher) -> Result<Next, MapError> {
        let mut next = match self.retreat(seen)? {
            Some(next) => next,
            None => {
                self.learn(seen)?;
                self.choose(matcher)?
            }
        };
        if let Next::Take(decision) = &mut next {
            self.secrets.mask(&mut decision.reason);
            decision.gate = self.gate();
            // A prompt's answer and a wait belong to the step that brought them on.
            if decision.step != Step::Wait && self.prompt != Prompt::Answered {
                self.last = Some(decision.step.clone());
            }
        }
        Ok(next)
    }

    fn gate(&self) -> Gate {
        Gate::new(self.brief.policy.clone())
    }

    /// The way back from anywhere that is not to be explored.
    fn retreat(&mut self, seen: &Observation) -> Result<Option<Next>, MapError> {
        if self.last.is_none() && self.navigator.trail.is_empty() {
            return Ok(Some(Step::Restart.because("to begin at the start")));
        }
        let (is_outside, is_launching) =
            (seen.is_outside(&self.brief.app), matches!(self.last, Some(Step::Restart | Step::Resume)));
        let has_controls = seen.screen.elements.iter().any(|element| {
            !matches!(element.role, Role::Text | Role::Image | Role::Region) && !element.label.is_empty()
        });
        let is_loading = !has_controls && seen.screen.elements.len() < if is_launching { 4 } else { 2 };
        let patience = if is_launching { MOST_WAITS } else { 3 };
        self.prompt = match self.prompt {
            _ if !seen.is_permission_prompt() => Prompt::None,
            Prompt::Answered if seen.effect == Effect::Unchanged || self.waits >= MOST_WAITS => Prompt::Stays,
            Prompt::Stays => Prompt::Stays,
            _ => Prompt::None,
        };
        if seen.is_permission_prompt()
            && self.prompt != Prompt::Stays
            && let Some(allow) = granting(&Control::all_of(seen.screen))
        {
            (self.prompt, self.waits) = (Prompt::Answered, self.waits + 1);
            return Ok(Some(Step::Tap(allow.clone()).because("Android asks for a permission")));
        } else if (is_loading && !is_outside || is_outside && is_launching) && self.waits < patience {
            self.waits += 1;
            return Ok(Some(Step::Wait.because("the screen is still loading")));
        } else if !is_outside && !seen.is_black {
            return Ok(None);
        }
        let (made, page) = (self.last.as_ref().and_then(move_of), self.navigator.view.page);
        if let Some(made) = made.clone().filter(|_| self.away == 0) {
            let outcome =
                if is_outside { Outcome::Left(seen.package.unwrap_or_default().to_owned()) } else { Outcome::Black };
            self.record.note(page, &made, outcome, self.navigator.view.fingerprint);
            self.navigator.map.connect(page, &made, None)?;
            if made == Move::Back && is_outside {
                self.note_back_left(page);
            }
            self.navigator.barred.insert((page, made));
        }
        let is_home = seen.package.is_some_and(crate::is_home_screen)
            || (self.away == 0 && made == Some(Move::Back) && is_outside);
        let place = if is_outside { "this is outside the app" } else { "the screen is black" };
        (self.away, self.waits) = (self.away + 1, 0);
        Ok(Some(match self.away {
            1..=3 if !is_home && !is_launching => Step::Back.because(place),
            1..=4 if self.last != Some(Step::Restart) => Step::Restart.because(place),
            _ if is_outside => Next::Stuck("the app does not come to the front".into()),
            _ => Next::Stuck("the app's first screen is black: it forbids screenshots (FLAG_SECURE)".into()),
        }))
    }

    /// Back leaves an app from its first screen, and from the tabs beside that. If it has from most others that it
    /// was tried on, it is likely to do so from all.
    fn note_back_left(&mut self, page: PageId) {
        let is_overlay = |page: PageId| self.navigator.map.pages().get(&page).is_some_and(|page| page.is_overlay());
        let backs = self
            .record
            .pages()
            .filter(|other| is_overlay(*other) == is_overlay(page) && !self.record.starts().contains(other));
        let outcomes: Vec<_> =
            backs.filter_map(|other| Some(&self.record.trial(other, &Move::Back)?.outcome)).collect();
        let left = outcomes.iter().filter(|outcome| matches!(outcome, Outcome::Left(_))).count();
        self.navigator.back_leaves[usize::from(is_overlay(page))] = left >= 2 && 2 * left > outcomes.len();
    }

    fn learn(&mut self, seen: &Observation) -> Result<(), MapError> {
        let (has_waited, was_away) = (std::mem::take(&mut self.waits) > 0, std::mem::take(&mut self.away) > 0);
        let effect = if has_waited || was_away { Effect::Changed } else { seen.effect };
        let step = self.last.take().filter(|step| !was_away || *step == Step::Restart);
        let before = self.navigator.observe(seen.screen.clone(), step.as_ref(), effect)?;
        self.weigh_new_controls();
        let view = &self.navigator.view;
        let for_page = self.heading_for.as_ref().map_or(before.page, |(page, _)| *page);
        self.effort.count(step.as_ref(), for_page, &before, view);
        self.languages.note(step.as_ref(), &before, view);
        self.record.visit(view.page);
        if view.page != before.page {
            self.here.clear();
        }
        if step == Some(Step::Restart) {
            (self.history, self.here, self.is_at_the_start) = (Vec::new(), Vec::new(), true);
            self.record.start_at(view.page);
        }
        let Some((made, step)) =
            step.filter(|step| *step != Step::HideKeyboard).and_then(|step| Some((move_of(&step)?, step)))
        else {
            return Ok(());
        };
        if matches!(made, Move::Tap(_))
            && [before.page, view.page].iter().all(|page| self.navigator.drawers.contains(page))
        {
            self.unfolded.extend(view.controls.iter().map(Control::key).filter(|key| before.control(key).is_none()));
        }
        let is_new = |now: &&Control| !now.is_icon && before.controls.iter().all(|old| old.label != now.label);
        let has_tapped_an_icon = step.control().is_some_and(|control| control.is_icon) && view.page == before.page;
        self.dropped_down =
            view.controls.iter().filter(is_new).filter(|_| has_tapped_an_icon).map(Control::key).collect();
        let is_same = view.fingerprint == before.fingerprint;
        // A toast that goes meanwhile changes the screen too.
        let shifts =
            view.controls.iter().filter_map(|now| Some(now.bounds.top - before.control(&now.key())?.bounds.top));
        let (stayed, moved): (Vec<_>, Vec<_>) = shifts.partition(|shift| shift.abs() < view.screen.height as i32 / 50);
        let has_stayed = moved.is_empty() && stayed.len() + 1 >= view.controls.len();
        let outcome = match effect {
            _ if has_stayed && effect == Effect::Changed && matches!(made, Move::Scroll(_)) => Outcome::Nothing,
            Effect::NotTaken => Outcome::Skipped,
            Effect::Unchanged => Outcome::Nothing,
            _ if is_same && matches!(made, Move::Scroll(_) | Move::Swipe(_)) => Outcome::Nothing,
            _ if view.page == before.page => Outcome::Changed,
            _ => Outcome::Led(view.page),
        };
        let has_scrolled = self.record.trial(before.page, &made).is_some_and(|trial| trial.outcome == Outcome::Changed);
        if made == Move::Scroll(Direction::Down) && outcome == Outcome::Nothing && has_scrolled {
            self.ends_seen.insert(before.page);
        }
        if effect == Effect::Changed {
            self.is_at_the_start = false;
            self.history.push(step.clone());
        }
        if let Step::Type { field: Some(field), .. } = &step {
            self.record.note_field(before.page, field);
        }
        self.record.note(before.page, &made, outcome, before.fingerprint);
        Ok(())
    }

    /// Before a form's button is pressed, its fields are filled.
    fn field_to_fill(&mut self, made: &Move) -> Option<Next> {
        let view = &self.navigator.view;
        let fields = Field::all_of(&view.screen, &view.controls);
        let is_sending =
            sender(&view.controls, &fields).is_some_and(|button| Some(button.key().as_str()) == made.key());
        let is_due = |field: &&Field| {
            let filling = Move::Fill(field.control.key());
            let is_dead = self.record.trial(view.page, &filling).is_some_and(|trial| trial.outcome == Outcome::Nothing);
            *made == filling || (is_sending && !self.here.contains(&filling) && !is_dead)
        };
        let field = fields.iter().find(is_due)?;
        self.here.push(Move::Fill(field.control.key()));
        let given = self.brief.values.for_form_field(field);
        Some(field.fill(given.unwrap_or(plausible(&field.name))).because(if given.is_some() {
            "--with gives its value"
        } else {
            "a likely value"
        }))
    }

    fn choose(&mut self, matcher: &mut Matcher) -> Result<Next, MapError> {
        'plan: loop {
            let (page, ways) = (self.navigator.view.page, self.navigator.ways());
            let choices = self.choices(&ways);
            for (target, made) in &choices {
                let Some(way) = ways.get(target) else {
                    if !self.is_at_the_start {
                        self.heading_for = Some((*target, made.clone()));
                        *self.spent.entry((*target, made.clone())).or_default() += SLACK / 3;
                        return Ok(Step::Restart.because("what is left lies nearer to the start"));
                    }
                    continue;
                };
                let (now, spent) =
                    (way.first.as_ref().unwrap_or(made), self.spent.entry((*target, made.clone())).or_default());
                *spent += usize::from(!matches!(now, Move::Scroll(Direction::Down)) || way.first.is_some());
                if let Some(filling) = self.field_to_fill(now) {
                    return Ok(filling);
                }
                let step = self.navigator.step_for(now)?.filter(|step| !matches!(now, Move::Fill(key) if step.control().is_some_and(|control| control.key() == *key)));
                let harm = step.as_ref().and_then(|step| self.gate().check(step, &self.navigator.view.screen, matcher));
                if let (Some(step), None) = (step, &harm) {
                    let is_there = way.first.is_none() && move_of(&step).as_ref() == Some(made);
                    self.heading_for = Some((*target, made.clone())).filter(|_| !is_there);
                    let place = self.navigator.map.page(*target).title();
                    return Ok(step.because(if is_there {
                        "it is untried".into()
                    } else {
                        format!("more is left to try on {place:?}")
                    }));
                }
                self.record.note(
                    page,
                    now,
                    harm.map_or(Outcome::Skipped, Outcome::Refused),
                    self.navigator.view.fingerprint,
                );
                self.navigator.barred.insert((page, now.clone()));
                if way.first.is_some() {
                    continue 'plan;
                }
            }
            if !std::mem::replace(&mut self.is_thorough, true) {
                continue;
            }
            let known = self.record.pages().count();
            if self.known_at_fresh_start.replace(known) == Some(known) {
                return Ok(Next::Done(self.why_it_ends()));
            }
            // What was given up may be within reach from the start.
            for given_up in self.record.take_skipped() {
                self.navigator.barred.remove(&given_up);
            }
            self.spent.clear();
            return Ok(Step::Restart.because("a fresh start may show something new"));
        }
    }

    fn why_it_ends(&self) -> String {
        let is_wall = |&page: &PageId| {
            let has_password = self.record.fields(page).any(|field| Secrets::is_secret_name(&field.label));
            has_password && self.record.starts().last() == Some(&page) && self.record.pages().count() <= 6
        };
        match self.record.pages().any(|page| is_wall(&page)) {
            true => "a sign-in form bars the way; give its values with --with NAME=VALUE".into(),
            false => "nothing is left to try".into(),
        }
    }
}
