//! Pursues a goal, one observation at a time.

mod choices;
mod evidence;
mod filling;
mod ranking;
mod search;
mod slots;
mod stepping;
mod touching;

use std::collections::{HashMap, HashSet, VecDeque};

use tapsight_matching::Matcher;

use crate::answers::granting;
use crate::goal::Intent;
use crate::navigator::{Navigator, View};
use crate::terms::Cover;
use crate::{
    Adviser, AppMap, Brief, Control, Effect, Gate, Goal, MapError, Move, Next, Observation, PageId, Secrets, Step,
};

/// An empty screen is looked at this often before it is taken to have finished loading.
const MOST_WAITS: usize = 6;

/// What the last step was meant to bring about.
#[derive(Clone, Debug)]
enum Aim {
    /// The control was named outright, so any change will do.
    Touch(Control),
    /// The control may meet the wish, or lead toward it.
    Probe(Control, ranking::Rank),
    Toggle(Control, bool),
    /// A dialog is agreed to, after this evidence.
    Confirm(String),
    Typed(String),
    Sent(String),
    Plain,
}

/// What is known of a screen that was visited for the current intent.
#[derive(Clone, Debug, Default)]
struct Visit {
    /// The words that its title and the way to it supply.
    context: Cover,
    /// How far the way to it strayed from anything that had to do with the wish.
    drift: f32,
    scrolls: usize,
    has_more: bool,
    is_full: bool,
}

/// The state of the current intent.
#[derive(Default)]
struct Progress {
    aim: Option<Aim>,
    tried: HashSet<(PageId, Move)>,
    visits: HashMap<PageId, Visit>,
    /// The steps spent on getting to each move, which bounds them.
    spent: HashMap<(PageId, Move), usize>,
    /// Evidence that stands if nothing better comes of this screen.
    fallback: Option<(PageId, String)>,
    /// The wish's own control has opened a form.
    has_begun: bool,
    has_acted: bool,
    /// Some of the user's values are in a form that has not been sent.
    is_unsent: bool,
}

/// One attempt at one goal. It touches no device: give it each [`Observation`], and take the step that it answers.
pub struct Pursuit {
    brief: Brief,
    navigator: Navigator,
    adviser: Option<Adviser>,
    secrets: Secrets,
    intents: VecDeque<(String, Intent)>,
    progress: Progress,
    last: Option<Step>,
    /// The steps that mattered, and how many of them belong to finished intents.
    route: (Vec<(PageId, Step)>, usize),
    filled: HashSet<(PageId, String)>,
    evidence: Vec<String>,
    refused: Vec<String>,
    waits: usize,
    /// The kind of harm that the next step may do, because the goal asks for it.
    permitted: Option<String>,
    denies_permissions: bool,
}

type Turn = Result<Next, MapError>;

impl Pursuit {
    /// Starts from whatever screen is observed first.
    pub fn new(goal: &Goal, brief: Brief, map: AppMap) -> Self {
        let mut secrets = brief.values.secrets();
        goal.add_secrets_to(&mut secrets);
        let (progress, route, filled, evidence, refused) = Default::default();
        let (navigator, intents) = (Navigator::new(map), goal.intents.iter().cloned().collect());
        Self {
            brief,
            navigator,
            adviser: None,
            secrets,
            intents,
            progress,
            last: None,
            route,
            filled,
            evidence,
            refused,
            waits: 0,
            permitted: None,
            denies_permissions: goal.denies_permissions(),
        }
    }

    /// Lets a language model choose where to look when no label has a word of the goal.
    pub fn advised_by(self, adviser: Option<Adviser>) -> Self {
        Self { adviser, ..self }
    }

    /// Goes on in another app, as when the home screen has opened one.
    pub fn enter(&mut self, app: &str, map: AppMap) {
        (self.brief.app, self.navigator) = (app.to_owned(), Navigator::new(map));
        self.progress = Progress { aim: self.progress.aim.take(), has_acted: true, ..Progress::default() };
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

    /// What is still to be done, and what the policy has kept it from.
    pub fn gap(&self) -> String {
        let wanted = self.intents.front().map_or("", |(said, _)| said);
        let refused = self.refused.iter().take(3).map(|refusal| format!("; {refusal}")).collect::<String>();
        self.secrets.masked(format!("nothing on the screen shows that {wanted:?} is done{refused}"))
    }

    /// Judges the last step, and decides on the next.
    pub fn next(&mut self, seen: &Observation, matcher: &mut Matcher) -> Turn {
        let next = self.decide(seen, matcher)?;
        Ok(match next {
            Next::Take(mut decision) => {
                if decision.step != Step::Wait {
                    self.last = Some(decision.step.clone());
                }
                self.secrets.mask(&mut decision.reason);
                decision.gate = Gate::new(self.brief.policy.clone())
                    .permitting(self.permitted.take())
                    .denying_permissions(self.denies_permissions);
                Next::Take(decision)
            }
            Next::Done(evidence) => Next::Done(self.secrets.masked(evidence)),
            Next::Stuck(cause) => Next::Stuck(self.secrets.masked(cause)),
        })
    }

    fn decide(&mut self, seen: &Observation, matcher: &mut Matcher) -> Turn {
        if let Some(detour) = self.detour(seen) {
            return Ok(detour);
        }
        let effect =
            if std::mem::take(&mut self.waits) > 0 && self.last.is_some() { Effect::Changed } else { seen.effect };
        let step = self.last.take();
        self.navigator.map.keep_out(&self.secrets);
        let before = self.navigator.observe(seen.screen.clone(), step.as_ref(), effect)?;
        self.extend_route(&before, step.clone().filter(|_| effect == Effect::Changed));
        let aim = self.progress.aim.take().filter(|_| effect != Effect::NotTaken);
        if effect == Effect::NotTaken {
            step.as_ref()
                .and_then(crate::navigator::move_of)
                .map(|made| self.progress.tried.remove(&(before.page, made)));
        }
        self.progress.has_acted |= aim.is_some();
        let mut verdict = aim.map(|aim| self.judge(aim, &before, effect, matcher)).transpose()?.flatten();
        loop {
            let Some((_, intent)) = self.intents.front().cloned() else {
                return Ok(Next::Done(self.evidence.join("; ")));
            };
            match verdict.take().map_or_else(|| self.advance(&intent, matcher), Ok)? {
                Next::Done(evidence) => {
                    self.evidence.extend(Some(evidence).filter(|evidence| !evidence.is_empty()));
                    self.intents.pop_front();
                    (self.progress, self.route.1) = (Progress::default(), self.route.0.len());
                }
                other => return Ok(other),
            }
        }
    }

    /// What comes before the goal: a prompt of Android's, a way back into the app, or a screen that is loading.
    fn detour(&mut self, seen: &Observation) -> Option<Next> {
        let is_prompt = seen.is_permission_prompt();
        if is_prompt
            && self.denies_permissions
            && let Some(deny) = crate::answers::denying(&Control::all_of(seen.screen))
        {
            return Some(Step::Tap(deny.clone()).because("the goal says to deny it"));
        }
        let is_asked_about = matches!(self.intents.front(), Some((_, Intent::Touch(..))));
        if is_prompt
            && !is_asked_about
            && let Some(allow) = granting(&Control::all_of(seen.screen))
        {
            return Some(Step::Tap(allow.clone()).because("Android asks for a permission"));
        }
        let went_back_unasked = self.last == Some(Step::Back) && !matches!(self.progress.aim, Some(Aim::Plain));
        let was_looking = matches!(self.progress.aim, Some(Aim::Probe(_, rank)) if !rank.is_final);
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
        (is_loading && self.waits < MOST_WAITS).then(|| {
            self.waits += 1;
            Step::Wait.because("the screen is empty")
        })
    }

    fn extend_route(&mut self, before: &View, step: Option<Step>) {
        let (steps, settled) = &mut self.route;
        let (page, is_searching) = (self.navigator.view.page, matches!(self.progress.aim, None | Some(Aim::Probe(..))));
        let is_return = matches!(step, Some(Step::Back | Step::Resume)) && is_searching;
        let left = steps[*settled..]
            .iter()
            .position(|(on, step)| *on == page && !matches!(step, Step::Scroll(_) | Step::Type { .. }));
        match left.filter(|_| is_return) {
            Some(left) => steps.truncate(*settled + left),
            None => steps.extend(step.map(|step| (before.page, step))),
        }
    }

    fn advance(&mut self, intent: &Intent, matcher: &mut Matcher) -> Turn {
        match intent {
            Intent::Touch(gesture, phrase) => self.touch(*gesture, phrase, matcher),
            Intent::Seek(wish) => self.seek(wish, matcher),
            Intent::Fill(entry, is_for_all) => self.fill(entry, *is_for_all, matcher),
            Intent::Search(query) => self.search_for(query, matcher),
            Intent::Send => Ok(self.send(matcher)),
            Intent::Unfold => Ok(self.unfold(matcher)),
            Intent::Plain(step) => Ok(self.take(*step.clone(), Aim::Plain, "the goal says so")),
        }
    }

    fn take(&mut self, step: Step, aim: Aim, reason: impl Into<String>) -> Next {
        self.progress.tried.extend(crate::navigator::move_of(&step).map(|made| (self.navigator.view.page, made)));
        self.progress.aim = Some(aim);
        step.because(reason)
    }

    /// Puts these in the place of the current intent.
    fn refine(&mut self, intents: Vec<Intent>) -> Next {
        let said = self.intents.front().map(|(said, _)| said.clone()).unwrap_or_default();
        intents.into_iter().rev().for_each(|intent| self.intents.insert(1, (said.clone(), intent)));
        Next::Done(String::new())
    }

    /// Why the policy forbids this control, unless it is what the goal asks for.
    fn refusal(&mut self, control: &Control, is_the_goal: bool, matcher: &mut Matcher) -> Option<String> {
        let policy = &self.brief.policy;
        let harm = policy.harm(control, &self.navigator.view.screen, matcher)?;
        let is_asked_for = match self.intents.front() {
            Some((said, Intent::Seek(wish))) if wish.manner != crate::goal::Manner::Reach => {
                policy.harm_in(said, matcher) == Some(harm) || wish.terms.spelled(&control.label).precision == 1.0
            }
            Some((said, Intent::Touch(..))) => policy.harm_in(said, matcher) == Some(harm) || !control.affirms(),
            Some((said, _)) => policy.harm_in(said, matcher) == Some(harm),
            None => false,
        };
        let refusal = format!("{control} was left alone (`--allow {harm}` permits it)");
        self.permitted = Some(harm.to_owned()).filter(|_| is_the_goal && is_asked_for);
        (!(is_the_goal && is_asked_for)).then(|| {
            if !self.refused.contains(&refusal) {
                self.refused.push(refusal.clone());
            }
            refusal
        })
    }
}
