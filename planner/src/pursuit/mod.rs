//! Pursues a goal, one observation at a time: search, commit, finish the form, verify.

mod adding;
mod blanks;
mod candidates;
mod choice;
mod commit;
mod complaints;
mod conventions;
mod dating;
mod filling;
mod finishing;
mod following;
mod landing;
mod leads;
mod menus;
mod opening;
mod options;
mod paging;
mod reading;
mod rows;
mod scales;
mod search;
mod sections;
mod sending;
mod slots;
mod stepping;
#[cfg(test)]
mod tests;
mod touching;
mod trace;
mod uncovering;
mod verify;
mod visits;

use std::collections::{HashMap, HashSet, VecDeque};

use serde::Serialize;
use tapsight_matching::Matcher;
use tapsight_screen::{Element, Frame, Rect, Role};

use crate::answers::{denying, granting};
use crate::goal::{Intent, Wish};

use crate::languages::Languages;
use crate::navigator::{Navigator, View, move_of};
use crate::{
    Adviser, AppMap, Brief, Control, Effect, Gate, Goal, MapError, Move, Next, Observation, PageId, Secrets, Step,
};
use candidates::Candidate;
use commit::Work;
use following::Following;
use verify::Item;
use visits::Visit;

/// An empty screen is looked at this often before it is taken to have finished loading.
const MAX_WAITS: usize = 6;

/// How a pursuit ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ending {
    /// The screen has shown what each part of the goal asks for.
    Reached,
    /// Something was changed for the goal, and the screen does not show that it is met.
    Unconfirmed,
    /// A part of it could not be found or was refused, or the app answered with an error.
    NotReached,
}

/// What the last step was for.
#[derive(Clone, Debug)]
enum Aim {
    /// To see what lies behind a control.
    Look(Box<Candidate>),
    /// To use what the wish asks for.
    Commit(Box<Candidate>),
    /// To send a form or confirm a dialog, with the button of this name.
    Finish(String),
    /// To bring a slider, a stepper or a date nearer to its value.
    Adjust,
    /// To type into the field of this name.
    Type(String),
    /// The goal named the control outright.
    Touch(Box<Control>),
    /// The goal named the step outright.
    Plain,
}

/// The state of the current intent.
#[derive(Default)]
struct Progress {
    aim: Option<Aim>,
    /// The screen as it was when the intent began.
    start: Option<View>,
    tried: HashSet<(PageId, Move)>,
    /// The tabs of the bottom bar that have been open, whichever page they were tapped on.
    tabs_seen: HashSet<Move>,
    visits: HashMap<PageId, Visit>,
    /// The keys of a drawer's rows that have unfolded, and of the rows under them with what each has from its section.
    sections: HashSet<String>,
    inherited: HashMap<String, f32>,
    /// The worth of a section that has just unfolded at the foot of the screen.
    section_below: Option<f32>,
    /// The keys of the headings that look like one which has unfolded in its page.
    folds: HashSet<String>,
    menus: HashMap<PageId, menus::Menu>,
    /// The move that the last step was on the way to.
    heading_for: Option<(PageId, Move)>,
    /// The steps spent on getting to each move, which bounds them.
    spent: HashMap<(PageId, Move), usize>,
    /// How often each tap has been made on the way to each move. Going round in a circle repeats one.
    rounds: HashMap<[(PageId, Move); 2], usize>,
    /// The item of the user's that the wish names, as it stood in its list.
    item: Option<Item>,
    /// The search box into which the item's name was typed to find it.
    query_box: Option<Rect>,
    is_query_sent: bool,
    languages: Languages,
    dating: Option<dating::Dating>,
    /// What has been done since the commit.
    work: Option<Work>,
    /// Some of the user's values are in a form that bars the way.
    is_passing_a_form: bool,
    /// The views that a language model has been asked about, and its picks.
    advice: HashMap<u32, Option<crate::adviser::Hint>>,
}

/// One attempt at one goal. It touches no device: give it each [`Observation`], and take the step that it answers.
pub struct Pursuit {
    brief: Brief,
    goal: Goal,
    navigator: Navigator,
    adviser: Option<Adviser>,
    following: Option<Following>,
    secrets: Secrets,
    intents: VecDeque<(String, Intent)>,
    progress: Progress,
    last: Option<Step>,
    /// The tap that has closed a drawer since, to show what that step opened.
    uncovered_by: Option<Step>,
    frame: Option<Frame>,
    package: String,
    /// Every step so far, for a language model.
    history: Vec<String>,
    /// The steps that mattered, and how many of them belong to finished intents.
    route: (Vec<(PageId, Step)>, usize),
    /// The controls that a language model took for what the goal names.
    named_by_model: HashSet<String>,
    filled: HashSet<(PageId, String)>,
    evidence: Vec<String>,
    /// What was done that may have changed the app's data, and how much of it was for finished intents.
    changes: (Vec<String>, usize),
    /// Why intents that were passed are not confirmed.
    doubts: Vec<String>,
    refused: Vec<String>,
    /// The kind of harm that the next step may do, because the goal asks for it.
    permitted: Option<String>,
    has_failed: bool,
    has_answered_a_prompt: bool,
    waits: usize,
}

type Turn = Result<Next, MapError>;

impl Pursuit {
    /// Starts from whatever screen is observed first.
    pub fn new(goal: &Goal, brief: Brief, map: AppMap) -> Self {
        let mut secrets = brief.values.secrets();
        goal.add_secrets_to(&mut secrets);
        let (progress, package, history, route, named_by_model, filled, evidence, changes, doubts, refused) =
            Default::default();
        Self {
            brief,
            goal: goal.clone(),
            navigator: Navigator::for_a_goal(map),
            adviser: None,
            following: None,
            secrets,
            intents: goal.intents.iter().cloned().collect(),
            progress,
            last: None,
            uncovered_by: None,
            frame: None,
            package,
            history,
            route,
            named_by_model,
            filled,
            evidence,
            changes,
            doubts,
            refused,
            permitted: None,
            has_failed: false,
            has_answered_a_prompt: false,
            waits: 0,
        }
    }

    /// Lets a language model choose where the scorer is unsure.
    pub fn advised_by(self, adviser: Option<Adviser>) -> Self {
        Self { adviser, ..self }
    }

    /// Goes on in another app, as when the home screen has opened one.
    pub fn enter(&mut self, app: &str, map: AppMap) {
        (self.brief.app, self.navigator) = (app.to_owned(), Navigator::for_a_goal(map));
        self.progress = Progress { aim: self.progress.aim.take(), ..Progress::default() };
        self.route.1 = self.route.0.len();
    }

    /// The steps so far, without the detours.
    pub fn route(&self) -> Vec<Step> {
        self.route.0.iter().map(|(_, step)| step.clone()).collect()
    }

    /// The values that must not be shown, among them any that were typed into a password field.
    pub fn secrets(&self) -> &Secrets {
        &self.secrets
    }

    /// Adds values that turned out to be secret, such as text that a field has masked.
    pub fn add_secrets(&mut self, secrets: &Secrets) {
        self.secrets.add_all(secrets);
    }

    /// What has shown each part of the goal to be met so far, with secrets masked.
    pub fn evidence(&self) -> Vec<String> {
        self.evidence.iter().map(|line| self.secrets.masked(line.clone())).collect()
    }

    /// The steps so far that may have changed the app's data, with secrets masked.
    pub fn changes(&self) -> Vec<String> {
        self.changes.0.iter().map(|line| self.secrets.masked(line.clone())).collect()
    }

    /// How it stands if it ends now.
    pub fn ending(&self) -> Ending {
        match (self.intents.is_empty(), self.doubts.is_empty()) {
            (true, true) => Ending::Reached,
            (true, false) => Ending::Unconfirmed,
            _ if self.changes.0.len() > self.changes.1 && !self.has_failed => Ending::Unconfirmed,
            _ => Ending::NotReached,
        }
    }

    /// What is still to be done, and what the gate has kept it from.
    pub fn gap(&self) -> String {
        let wanted = self.intents.front().map_or("", |(said, _)| said);
        let refused = self.refused.iter().take(3).map(|refusal| format!("; {refusal}")).collect::<String>();
        self.secrets.masked(format!("nothing on the screen shows that {wanted:?} is done{refused}"))
    }

    /// The step that closes a dialog or menu which it opened and has not changed, for when it ends unmet.
    pub fn closing_step(&self) -> Option<Step> {
        let (view, start) = (&self.navigator.view, self.progress.start.as_ref()?);
        (view.screen.overlay.is_some() && view.page != start.page && self.changes.0.len() == self.changes.1)
            .then(|| view.menu_icon().filter(|_| view.is_drawer()).cloned().map_or(Step::Back, Step::Tap))
    }

    /// Judges the last step, and decides on the next. After [`Next::Stuck`], [`Pursuit::ending`] says whether anything
    /// was done.
    pub fn next(&mut self, seen: &Observation, matcher: &mut Matcher) -> Turn {
        if let Some(closing) = self.uncovering(seen) {
            self.history.push(closing.to_string());
            return Ok(self
                .uncovered_by
                .insert(closing)
                .clone()
                .because("the menu covers the page that it has opened"));
        }
        let mut next = match self.goal.unclear_part().map(Next::Stuck).or_else(|| self.detour(seen)) {
            Some(next) => next,
            None => self.decide(seen, matcher).map(|next| self.check_against_route(next))?,
        };
        match &mut next {
            Next::Take(decision) => {
                if decision.step != Step::Wait {
                    self.history.push(decision.step.to_string());
                    self.last = Some(decision.step.clone());
                }
                decision.gate = self.gate().permitting(self.permitted.take());
                self.secrets.mask(&mut decision.reason);
            }
            Next::Done(text) | Next::Stuck(text) => self.secrets.mask(text),
        }
        Ok(next)
    }

    fn decide(&mut self, seen: &Observation, matcher: &mut Matcher) -> Turn {
        let uncovered_by = self.uncovered_by.take();
        let has_waited = std::mem::take(&mut self.waits) > 0 || uncovered_by.is_some();
        let (effect, step) =
            (if has_waited && self.last.is_some() { Effect::Changed } else { seen.effect }, self.last.take());
        (self.frame, self.package) = (seen.frame.cloned(), seen.package.unwrap_or_default().to_owned());
        self.navigator.map.keep_out(&self.secrets);
        self.navigator.opens_table_rows =
            matches!(self.intents.front(), Some((_, Intent::Wish(wish))) if !wish.may_tick_a_row());
        self.navigator.is_searching =
            self.progress.work.is_none() && matches!(self.intents.front(), Some((_, Intent::Wish(_))));
        let before = self.navigator.observe(seen.screen.clone(), step.as_ref(), effect)?;
        self.progress.languages.note(step.as_ref(), &before, &self.navigator.view);
        let aim = self.progress.aim.take().filter(|_| effect != Effect::NotTaken);
        self.extend_route(&before, step.clone(), aim.as_ref(), effect);
        if self.route.0.last().is_some_and(|(page, _)| *page == before.page) {
            self.route.0.extend(uncovered_by.map(|closing| (before.page, closing)));
        }
        if let Some(made) = step.as_ref().and_then(move_of).filter(|_| effect == Effect::NotTaken) {
            self.progress.tried.remove(&(before.page, made));
        }
        let mut verdict = match aim.zip(step) {
            Some((aim, step)) => self.judge(aim, &step, &before, effect == Effect::Changed)?,
            None => None,
        };
        while let Some((_, intent)) = self.intents.front().cloned() {
            self.progress.start.get_or_insert_with(|| self.navigator.view.clone());
            match verdict.take().map_or_else(|| self.advance(&intent, matcher), Ok)? {
                Next::Done(evidence) => {
                    self.evidence.extend(Some(evidence).filter(|evidence| !evidence.is_empty()));
                    self.intents.pop_front();
                    (self.progress, self.route.1, self.changes.1) =
                        (Progress::default(), self.route.0.len(), self.changes.0.len());
                }
                other => return Ok(other),
            }
        }
        Ok(if self.doubts.is_empty() {
            Next::Done(self.evidence.join("; "))
        } else {
            Next::Stuck(self.doubts.join("; "))
        })
    }

    /// What comes before the goal: a prompt of Android's, a way back into the app, or a screen that is loading.
    fn detour(&mut self, seen: &Observation) -> Option<Next> {
        let is_prompt = seen.is_permission_prompt();
        if is_prompt && !matches!(self.intents.front(), Some((_, Intent::Touch(..)))) && self.waits < MAX_WAITS {
            let (controls, denies) = (Control::all_of(seen.screen), self.goal.denies_permissions());
            let answer = if denies { denying(&controls) } else { granting(&controls) }?;
            (self.has_answered_a_prompt, self.waits) = (true, self.waits + 1);
            return Some(Step::Tap(answer.clone()).because(if denies {
                "the goal says to deny it"
            } else {
                "Android asks for a permission"
            }));
        }
        let went_back_unasked = self.last == Some(Step::Back) && !matches!(self.progress.aim, Some(Aim::Plain));
        let was_looking = matches!(self.progress.aim, Some(Aim::Look(_)));
        let is_home = seen.package.is_some_and(crate::is_home_screen);
        let has_left =
            went_back_unasked && self.navigator.trail.len() == 1 || is_home && (went_back_unasked || was_looking);
        if has_left && seen.is_outside(&self.brief.app) && !is_prompt {
            self.navigator.barred.insert((self.navigator.view.page, Move::Back));
            self.progress.aim = None;
            return Some(Step::Resume.because("that has left the app"));
        }
        if seen.is_black && self.navigator.trail.is_empty() {
            return Some(Next::Stuck("the screen is black: the app forbids screenshots (FLAG_SECURE)".into()));
        }
        let is_loading = seen
            .screen
            .elements
            .iter()
            .all(|element| element.label.is_empty() || element.label.to_lowercase().starts_with("loading"));
        // A bar of icons may stand while the page under it loads, or be all that there is.
        let is_in_the_bar =
            |element: &Element| element.lines.is_empty() && element.bounds.bottom < seen.screen.height as i32 / 8;
        let is_bare = seen.screen.elements.iter().all(|element| element.role == Role::Region || is_in_the_bar(element));
        (is_loading && self.waits < MAX_WAITS || is_bare && self.waits < MAX_WAITS / 2).then(|| {
            self.waits += 1;
            Step::Wait.because("the screen is empty")
        })
    }

    /// A look that led nowhere is left out, and so is one that was come back from.
    fn extend_route(&mut self, before: &View, step: Option<Step>, aim: Option<&Aim>, effect: Effect) {
        let (steps, settled) = &mut self.route;
        let is_searching = self.progress.work.is_none() && matches!(aim, None | Some(Aim::Look(_)));
        let is_return = is_searching
            && (matches!(step, Some(Step::Back | Step::Resume)) || self.navigator.view.page != before.page);
        let is_look = |step: &Step| !matches!(step, Step::Scroll(_) | Step::Type { .. });
        let left = steps[*settled..].iter().position(|(on, step)| *on == self.navigator.view.page && is_look(step));
        let has_mattered =
            effect == Effect::Changed || (effect == Effect::Unchanged && matches!(aim, Some(Aim::Touch(_))));
        match left.filter(|_| is_return) {
            Some(left) => steps.truncate(*settled + left),
            None => steps.extend(step.filter(|_| has_mattered).map(|step| (before.page, step))),
        }
    }

    fn advance(&mut self, intent: &Intent, matcher: &mut Matcher) -> Turn {
        if let Some(next) = self.set_date() {
            return Ok(next);
        }
        match intent {
            Intent::Touch(gesture, phrase) => self.touch(*gesture, phrase, matcher),
            Intent::Wish(wish) if self.progress.work.is_some() => self.carry_on(wish, matcher),
            Intent::Wish(wish) => self.seek(wish, matcher),
            Intent::Fill(entry, is_for_all) => self.fill(entry, *is_for_all, matcher),
            Intent::Transcribe { label, field } => {
                Ok(match crate::form::value_beside(label, &self.navigator.view.screen) {
                    Some(value) => self.refine(vec![Intent::Fill(crate::values::Entry::new(field, &value), false)]),
                    None => {
                        Next::Stuck(format!("no one value stands beside {label:?}; give the text itself, in quotes"))
                    }
                })
            }
            Intent::Send => Ok(self.send(matcher)),
            Intent::Permit(..) if self.has_answered_a_prompt => Ok(Next::Done("Android's prompt was answered".into())),
            // "Open the camera and deny the permission" holds whether or not Android asks.
            Intent::Permit(_, wish) if self.goal.intents.len() > 1 && wish.phrase.contains("permission") => {
                Ok(Next::Done(String::new()))
            }
            Intent::Permit(_, wish) => Ok(self.refine(vec![Intent::Wish(wish.clone())])),
            &Intent::ScrollToEnd(toward) if self.navigator.can_scroll(toward) => {
                Ok(Step::Scroll(toward).because("the goal says so"))
            }
            Intent::ScrollToEnd(toward) => Ok(Next::Done(format!("it scrolls {toward} no further"))),
            Intent::Unfold => Ok(self.unfold(matcher)),
            Intent::Plain(step) => Ok(self.plain(step, matcher)),
            Intent::Unclear(cause) => Ok(Next::Stuck((*cause).into())),
        }
    }

    /// Says what came of the last step. `None` means that the intent goes on.
    fn judge(&mut self, aim: Aim, step: &Step, before: &View, has_changed: bool) -> Result<Option<Next>, MapError> {
        let intent = self.intents.front().map(|(_, intent)| intent.clone());
        let is_a_change = match &aim {
            Aim::Look(_) => false,
            Aim::Commit(candidate) => self.progress.work.is_some() && candidate.changes_something(),
            Aim::Plain => *step == Step::Enter,
            _ => true,
        };
        self.changes.0.extend(is_a_change.then(|| step.to_string()));
        if let (Aim::Type(_), Some(work)) = (&aim, &mut self.progress.work) {
            work.as_typed = Some(self.navigator.view.clone());
        }
        Ok(match (aim, intent) {
            (Aim::Look(candidate), intent) => {
                if let Some(undoing) = self.put_back(&candidate, before) {
                    return Ok(Some(undoing));
                }
                if !self.navigator.drawers.contains(&before.page)
                    && !self.navigator.has_a_fixed_menu
                    && self.navigator.drawers.is_empty()
                    && sections::has_hidden_its_menu(&candidate.control, before, &self.navigator.view)
                {
                    self.navigator.has_a_fixed_menu = true;
                    self.progress
                        .visits
                        .values_mut()
                        .for_each(|visit| _ = visit.leads.remove(&Move::Tap(candidate.control.key())));
                    return Ok(Some(step.clone().because("it has hidden the menu, so that is put back")));
                }
                self.arrive(&candidate, before, has_changed);
                intent
                    .and_then(|intent| stepping::stepped(&intent, &before.screen, &self.navigator.view.screen))
                    .map(Next::Done)
            }
            (Aim::Commit(candidate), Some(Intent::Wish(wish))) => {
                return self.judge_commit(&wish, *candidate, before, has_changed);
            }
            (Aim::Finish(button), intent) => {
                self.judge_sending(&button, before, has_changed, matches!(intent, Some(Intent::Send)))
            }
            (Aim::Type(_), Some(Intent::Fill(..))) if let Some(declining) = self.decline_interruption(step, before) => {
                Some(declining)
            }
            (Aim::Type(_), _) if !has_changed || self.has_missed_its_field(step, before) => self.judge_lost_text(),
            (Aim::Type(_), _) if let Some(other) = self.other_field_with_the_text(step, before) => {
                Some(self.fail(format!("the text went into {other}, so the form was not sent")))
            }
            (Aim::Type(name), _) if let Some(again) = self.retyping(step) => {
                Some(self.take(again, Aim::Type(name), "the field has kept its old text"))
            }
            (Aim::Type(field), Some(Intent::Fill(_, false))) => Some(Next::Done(format!("{field} was filled"))),
            (Aim::Touch(control), _) => self.judge_touch(&control, has_changed),
            (Aim::Plain, _) => Some(Next::Done(String::new())),
            _ => None,
        })
    }

    /// The tap that undoes a look which has flipped a toggle.
    fn put_back(&mut self, looked_at: &Candidate, before: &View) -> Option<Next> {
        let flipped = self.flipped_by(looked_at, before)?;
        self.changes.0.push(format!("tap {}, which flipped it", looked_at.control));
        Some(Step::Tap(flipped).because("looking at it has flipped it, so it is put back"))
    }

    fn take(&mut self, step: Step, aim: Aim, reason: impl Into<String>) -> Next {
        self.progress.tried.extend(move_of(&step).map(|made| (self.navigator.view.page, made)));
        self.progress.aim = Some(aim);
        step.because(reason)
    }

    /// Ends as not reached, whatever has been changed.
    fn fail(&mut self, cause: String) -> Next {
        self.has_failed = true;
        Next::Stuck(cause)
    }

    /// Puts these in the place of the current intent.
    fn refine(&mut self, intents: Vec<Intent>) -> Next {
        let said = self.intents.front().map(|(said, _)| said.clone()).unwrap_or_default();
        intents.into_iter().rev().for_each(|intent| self.intents.insert(1, (said.clone(), intent)));
        Next::Done(String::new())
    }

    fn title(&self) -> &str {
        self.navigator.view.title().map_or("", |title| &title.label)
    }

    fn has_tried(&self, made: Move) -> bool {
        self.progress.tried.contains(&(self.navigator.view.page, made))
    }

    fn gate(&self) -> Gate {
        Gate::new(self.brief.policy.clone()).denying_permissions(self.goal.denies_permissions())
    }

    /// Asks the gate. A kind of harm passes only if `is_asked_for` it, and then for this one step.
    fn pass_gate(
        &mut self,
        step: &Step,
        matcher: &mut Matcher,
        is_asked_for: impl FnOnce(&Self, &str, &mut Matcher) -> bool,
    ) -> Result<(), String> {
        self.permitted = self.gate().check(step, &self.navigator.view.screen, matcher);
        let Some(harm) =
            self.permitted.clone().filter(|harm| !self.brief.asks_first && !is_asked_for(self, harm, matcher))
        else {
            return Ok(());
        };
        let what = step.control().map_or("Enter".into(), Control::to_string);
        let refusal = format!("{what} was left alone (`--allow {harm}` permits it)");
        self.permitted = None;
        if !self.refused.contains(&refusal) {
            self.refused.push(refusal.clone());
        }
        Err(refusal)
    }

    /// Whether a wish's own verb asks for this kind of harm. Its names and values ask for nothing.
    fn asks_for(&self, wish: &Wish, harm: &str, matcher: &mut Matcher) -> bool {
        use crate::goal::Kind::{Delete, Do};
        let said = format!("{} {}", wish.verb, wish.say(wish.objects - wish.names));
        // To "forward the note to Ada" is to "forward to".
        let links = wish.phrase.split(' ').filter(|word| crate::terms::is_in("to with", word));
        let mut said = [said].into_iter().chain(links.map(|link| format!("{} {link}", wish.verb)));
        (wish.kind == Delete && harm == "destroy")
            || (matches!(wish.kind, Delete | Do)
                && !wish.is_forbidding()
                && said.any(|said| self.brief.policy.harm_in(&said, matcher) == Some(harm)))
    }
}
