//! The loop that explores, and keeps the report up to date.

use std::collections::HashMap;
use std::time::Duration;

use tapsight_agent::{Action, Agent, AgentError, CrashWatch, Sight, StepOptions};
use tapsight_executor::DeviceError;
use tapsight_planner::{Effect, Explorer, Next, PageId, Step};

use crate::{Findings, FoundCrash, FoundScreen, Options, SurveyError, audit, crashes, report, write};

const BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(20);
const PICTURE_SIDE: u32 = 360;
/// These bound the map and the report, whatever the budget.
const MOST_SCREENS: usize = 5000;
const MOST_CRASHES: usize = 100;
/// An app that crashes this often in a row before any step cannot be explored.
const MOST_FALSE_STARTS: usize = 3;

struct Walk<'a> {
    agent: &'a mut Agent,
    explorer: Explorer,
    options: &'a Options,
    findings: Findings,
    density: Option<f32>,
    picture_bytes: u64,
    crash_watch: CrashWatch,
    /// For each of this run's crashes, all the steps from the launch before it.
    histories: HashMap<String, Vec<Step>>,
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
        findings: Findings { stopped: String::new(), ..findings },
        agent,
        options,
    };
    walk.crash_watch.watch(app);
    walk.save()?;
    let outcome = walk.roam(tell).and_then(|reason| walk.reproduce(tell).map(|()| reason));
    walk.findings.stopped = outcome.as_ref().map_or_else(ToString::to_string, Clone::clone);
    walk.save()?;
    outcome.map(|_| walk.findings)
}

impl Walk<'_> {
    fn save(&mut self) -> Result<(), SurveyError> {
        self.findings.catch_up(&self.explorer);
        report::save(&self.findings, &self.options.folder)
    }

    /// Gives the reason for stopping.
    fn roam(&mut self, tell: &mut dyn FnMut(&str)) -> Result<String, SurveyError> {
        let (start, app, earlier_steps) = (self.agent.now(), self.findings.app.clone(), self.findings.steps);
        let (mut saved, mut effect, mut false_starts) = (start, Effect::NotTaken, 0);
        loop {
            let seen = self.agent.snapshot()?;
            if let Some(is_at_launch) = self.note_crash(tell)? {
                false_starts = if is_at_launch { false_starts + 1 } else { 0 };
            }
            let next = self.explorer.next(&seen.observation(effect), self.agent.matcher()).map_err(AgentError::from)?;
            if let Some(page) = self.explorer.page().filter(|page| !self.findings.screens.contains_key(page)) {
                self.note_screen(page, &seen.sight)?;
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
            effect = event.map_or_else(|error| self.recover(error), |event| Ok(event.effect()))?;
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
            AgentError::Gone(_) | AgentError::Moving(_) | AgentError::Refused { .. } => {}
            _ => return Err(error),
        }
        Ok(Effect::NotTaken)
    }

    fn note_screen(&mut self, page: PageId, Sight { frame, screen, .. }: &Sight) -> Result<(), SurveyError> {
        let (secrets, name) = (self.explorer.secrets(), format!("screens/{page}.jpg"));
        let jpeg = frame.thumbnail(PICTURE_SIDE, &secrets.areas_on(screen)).ok();
        let jpeg = jpeg.filter(|jpeg| self.picture_bytes + jpeg.len() as u64 <= self.options.most_bytes);
        if let Some(jpeg) = &jpeg {
            write(&self.options.folder.join(&name), jpeg)?;
            self.picture_bytes += jpeg.len() as u64;
        }
        let title = secrets.masked(self.explorer.map().pages()[&page].title().to_owned());
        self.findings
            .screens
            .insert(page, FoundScreen { title, picture: jpeg.map(|_| name), size: [screen.width, screen.height] });
        for flaw in audit::flaws(frame, &secrets.hidden_on(screen), page, self.density) {
            // A bar that every screen has is reported once.
            if !self.findings.flaws.iter().any(|known| known.kind == flaw.kind && known.control == flaw.control) {
                self.findings.flaws.push(flaw);
            }
        }
        Ok(())
    }

    /// If the app has crashed, records that and says whether it was at its launch.
    fn note_crash(&mut self, tell: &mut dyn FnMut(&str)) -> Result<Option<bool>, SurveyError> {
        let Some(crash) = self.crash_watch.check(self.agent.device()).map_err(AgentError::from)? else {
            return Ok(None);
        };
        let (trigger, history) = self.explorer.crashed().map(|(page, made, history)| ((page, made), history)).unzip();
        self.explorer.interrupt();
        let (secrets, signature, is_at_launch) =
            (self.explorer.secrets(), crashes::signature(&crash.log), trigger.is_none());
        tell(&secrets.masked(crash.to_string()));
        let known = &mut self.findings.crashes;
        if let Some(same) = known.iter_mut().find(|known| known.signature == signature) {
            same.count += 1;
        } else if known.len() < MOST_CRASHES {
            let (cause, log) = (secrets.masked(crash.cause.clone()), secrets.masked(crash.log.clone()));
            let scenario = format!("crashes/{}.yaml", known.len() + 1);
            let found = FoundCrash {
                cause,
                is_anr: crash.is_anr,
                log,
                count: 1,
                scenario,
                is_reproduced: None,
                signature,
                trigger: trigger.map(|(page, made)| (page, made.masked(secrets))),
            };
            let history = history.unwrap_or_default();
            let flow = crashes::flow(self.agent, &self.explorer, &self.findings.app, &found, &history);
            write(&self.options.folder.join(&found.scenario), flow.to_string().as_bytes())?;
            self.histories.insert(found.signature.clone(), history);
            known.push(found);
            self.save()?;
        }
        Ok(Some(is_at_launch))
    }

    /// Replays each crash by the shortest known way, and failing that by the way that it was found.
    fn reproduce(&mut self, tell: &mut dyn FnMut(&str)) -> Result<(), SurveyError> {
        for crash in self.findings.crashes.iter_mut().filter(|crash| crash.is_reproduced != Some(true)) {
            for steps in [crashes::shortest(self.agent, &self.explorer, crash), self.histories.remove(&crash.signature)]
                .into_iter()
                .flatten()
            {
                if crash.is_reproduced != Some(true) {
                    tell(&format!("replaying {} from a fresh launch", crash.scenario));
                    let flow = crashes::flow(self.agent, &self.explorer, &self.findings.app, crash, &steps);
                    crash.is_reproduced = Some(crashes::replay(self.agent, &flow, crash, self.options)?);
                }
            }
        }
        Ok(())
    }
}
