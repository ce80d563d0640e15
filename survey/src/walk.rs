//! The loop that explores, and keeps the report up to date.

use std::collections::HashMap;
use std::time::Duration;

use tapsight_agent::{Action, Agent, AgentError, CrashWatch, Event, Locator, Sight, StepOptions};
use tapsight_executor::DeviceError;
use tapsight_planner::{Control, Effect, Explorer, Move, Next, PageId, Step};
use tapsight_screen::{Affordance, Role, State};

use crate::{Findings, FoundControl, FoundScreen, Options, SurveyError, changes, report, suite, write};

const BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(20);
pub(crate) const PICTURE_SIDE: u32 = 360;
/// This bounds the map and the report, whatever the budget.
const MOST_SCREENS: usize = 5000;
/// An app that crashes this often in a row before any step cannot be explored.
const MOST_FALSE_STARTS: usize = 3;

pub(crate) struct Walk<'a> {
    pub agent: &'a mut Agent,
    pub explorer: Explorer,
    pub options: &'a Options,
    pub findings: Findings,
    pub density: Option<f32>,
    picture_bytes: u64,
    pub crash_watch: CrashWatch,
    /// For each of this run's crashes, all the steps from the launch before it.
    pub histories: HashMap<String, Vec<Step>>,
    /// The last tap that changed this screen, and whether it has been scrolled, since it was entered.
    pub last_tap: Option<Move>,
    pub has_scrolled: bool,
}

/// Explores until the budget is spent or nothing is left, telling each step. The report is in the options' folder
/// from the first screen on, also if the device is lost or the run is interrupted.
pub fn explore(
    agent: &mut Agent,
    app: &str,
    options: &Options,
    tell: &mut dyn FnMut(&str),
) -> Result<Findings, SurveyError> {
    if !agent.device().packages().map_err(AgentError::from)?.iter().any(|package| package == app) {
        return Err(AgentError::from(DeviceError::NoSuchApp(app.to_owned())).into());
    }
    let earlier = options.earlier.as_deref().map(changes::open).transpose()?;
    options.flows.as_deref().map_or(Ok(()), suite::check_folder)?;
    let map = options.errand.map(app).map_err(AgentError::from)?;
    let identity = map.identity().map_err(AgentError::from)?;
    let findings =
        if options.resumes { Findings::open(&options.folder)? } else { Findings::new(app, identity.clone()) };
    if findings.map != identity {
        return Err(SurveyError::Unresumable(
            options.folder.clone(),
            format!("it was made with another map, of {}", findings.app),
        ));
    }
    let pictures =
        findings.screens.values().filter_map(|screen| options.folder.join(screen.picture.as_ref()?).metadata().ok());
    let mut walk = Walk {
        explorer: Explorer::new(options.errand.brief(app), map, findings.record.clone(), options.seed),
        density: agent.device().density().map_err(AgentError::from)?,
        crash_watch: CrashWatch::new(agent.device()).map_err(AgentError::from)?,
        picture_bytes: pictures.map(|file| file.len()).sum(),
        histories: HashMap::new(),
        last_tap: None,
        has_scrolled: false,
        findings: Findings { stopped: String::new(), changes: None, suite: None, ..findings },
        agent,
        options,
    };
    walk.crash_watch.watch(app);
    walk.save()?;
    let outcome = walk.roam(tell).and_then(|reason| {
        walk.findings.changes = earlier.map(|earlier| changes::between(&earlier, &walk.findings));
        walk.reproduce_crashes(tell)?;
        walk.confirm_suspects(tell)?;
        walk.findings.suite = options.flows.as_deref().map(|folder| walk.write_flows(folder, tell)).transpose()?;
        Ok(reason)
    });
    walk.findings.stopped = outcome.as_ref().map_or_else(ToString::to_string, Clone::clone);
    walk.save()?;
    outcome.map(|_| walk.findings)
}

impl Walk<'_> {
    pub(crate) fn save(&mut self) -> Result<(), SurveyError> {
        self.findings.catch_up(&self.explorer);
        report::save(&self.findings, &self.options.folder)
    }

    /// Gives the reason for stopping.
    fn roam(&mut self, tell: &mut dyn FnMut(&str)) -> Result<String, SurveyError> {
        let (start, app, earlier_steps) = (self.agent.now(), self.findings.app.clone(), self.findings.steps);
        let (mut saved, mut effect, mut false_starts, mut last) = (start, Effect::NotTaken, 0, None);
        loop {
            let seen = match self.agent.snapshot() {
                Ok(seen) => seen,
                Err(error) => {
                    (effect, last) = (self.recover(error)?, None);
                    self.agent.snapshot()?
                }
            };
            if let Some(is_at_launch) = self.note_crash(tell)? {
                false_starts = if is_at_launch { false_starts + 1 } else { 0 };
            }
            let next = self.explorer.next(&seen.observation(effect), self.agent.matcher()).map_err(AgentError::from)?;
            let page = self.explorer.page();
            if let Some(page) = page {
                self.take_in(page, &seen.sight, last.as_ref())?;
            }
            let decision = match next {
                Next::Done(reason) | Next::Stuck(reason) => return Ok(reason),
                _ if false_starts == MOST_FALSE_STARTS => return Ok("the app crashes as it starts".into()),
                _ if self.findings.steps - earlier_steps >= self.options.errand.most_steps => {
                    return Ok("the budget of steps is spent".into());
                }
                _ if self.options.most_time.is_some_and(|most| self.agent.since(start) >= most) => {
                    return Ok("the budget of time is spent".into());
                }
                _ if self.findings.screens.len() >= MOST_SCREENS => {
                    return Ok(format!("the limit of {MOST_SCREENS} screens is reached"));
                }
                Next::Take(decision) => decision,
            };
            if decision.step != Step::Wait {
                self.findings.steps += 1;
                tell(
                    &self
                        .explorer
                        .secrets()
                        .masked(format!("{}. {}: {}", self.findings.steps, decision.step, decision.reason)),
                );
            }
            let mut how = StepOptions::decided(&decision, &seen.sight);
            how.skips_read_back = true;
            let event = self.agent.perform_with(&Action::for_step(&decision.step, &app), &how);
            (effect, last) = match event {
                Ok(event) => (event.effect(), page.map(|page| (page, event))),
                Err(error) => (self.recover(error)?, None),
            };
            if decision.step == Step::Restart && effect != Effect::NotTaken {
                last = None;
                self.set_up(tell)?;
            }
            if self.agent.since(saved) >= BETWEEN_CHECKPOINTS {
                self.save()?;
                saved = self.agent.now();
            }
        }
    }

    /// A device that drops or stalls and then answers again costs a restart of the app, not the night.
    fn recover(&mut self, error: AgentError) -> Result<Effect, AgentError> {
        match error {
            AgentError::Device(DeviceError::Dropped(_) | DeviceError::TimedOut(..) | DeviceError::Failed(..)) => {
                self.agent.device().wake()?;
                self.explorer.interrupt();
            }
            AgentError::Gone(_)
            | AgentError::Moving(_)
            | AgentError::MayHaveMissed { .. }
            | AgentError::Refused { .. } => {}
            _ => return Err(error),
        }
        Ok(Effect::NotTaken)
    }

    /// Gives its name, unless the budget for pictures is spent.
    pub(crate) fn save_picture(&mut self, name: String, jpeg: Option<Vec<u8>>) -> Result<Option<String>, SurveyError> {
        let Some(jpeg) = jpeg.filter(|jpeg| self.picture_bytes + jpeg.len() as u64 <= self.options.most_bytes) else {
            return Ok(None);
        };
        write(&self.options.folder.join(&name), &jpeg)?;
        self.picture_bytes += jpeg.len() as u64;
        Ok(Some(name))
    }

    fn note_screen(&mut self, page: PageId, Sight { frame, screen, .. }: &Sight) -> Result<(), SurveyError> {
        let jpeg = frame.thumbnail(PICTURE_SIDE, &self.explorer.secrets().areas_on(screen));
        let picture = self.save_picture(format!("screens/{page}.jpg"), jpeg.ok())?;
        let secrets = self.explorer.secrets();
        let (title, screen) =
            (secrets.masked(self.explorer.map().pages()[&page].title().to_owned()), secrets.hidden_on(screen));
        // What a field holds is the user's, and no part of the app.
        let texts = screen.elements.iter().filter(|each| each.role != Role::Field).flat_map(|each| &each.lines);
        let controls =
            screen.elements.iter().filter(|each| each.affords(Affordance::Tap) || each.is(State::Disabled)).map(
                |element| {
                    let (Control { label, percent, .. }, state) = (Control::of(element, &screen), State::Disabled);
                    let label =
                        if element.role == Role::Field { element.caption.clone().unwrap_or_default() } else { label };
                    FoundControl {
                        role: element.role,
                        label,
                        percent,
                        is_disabled: (!element.unsure.contains(&state)).then_some(element.is(state)),
                    }
                },
            );
        let (texts, controls) = (
            texts.map(|line| line.text.clone()).collect(),
            Some(controls.filter(|each| !each.label.is_empty()).collect()),
        );
        self.findings
            .screens
            .insert(page, FoundScreen { title, picture, size: [screen.width, screen.height], texts, controls });
        Ok(())
    }

    /// Takes in what the last step has led to.
    fn take_in(&mut self, page: PageId, sight: &Sight, last: Option<&(PageId, Event)>) -> Result<(), SurveyError> {
        if let Some((from, event)) = last {
            self.inspect_step(*from, event, sight);
        }
        match last.filter(|(from, _)| *from == page).map(|(_, event)| event) {
            None => (self.last_tap, self.has_scrolled) = (None, false),
            Some(event) if !event.has_changed => return Ok(()),
            Some(Event { action: Action::Tap(Locator::Control(control)), .. }) => {
                self.last_tap = Some(Move::Tap(control.key()))
            }
            Some(Event { action: Action::Scroll(_), .. }) => self.has_scrolled = true,
            Some(_) => {}
        }
        let is_new = !self.findings.screens.contains_key(&page);
        if is_new {
            self.note_screen(page, sight)?;
        }
        Ok(self.inspect(page, sight, is_new)?)
    }
}
