//! Takes a tool's call, and answers with the screen after it.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use base64::Engine;
use rmcp::model::{CallToolResult, ContentBlock};
use tapsight_agent::{Agent, AgentError, CrashWatch, Snapshot};
use tapsight_executor::Server;
use tapsight_planner::{Secrets, is_home_screen};

use super::answer::Answer;
use super::journal::Journal;
use super::listing::Listing;
use super::tools::Call;
use crate::commands::see::drawn;
use crate::output;
use crate::settings::Settings;

const PICTURE_SIDE: u32 = 540;
/// An action that has shown nothing, or only an empty page, gets this long to have its effect.
const LATE_EFFECT: Duration = Duration::from_secs(2);
const MAX_LOG_LINES: usize = 1000;
const CRASHES_KEPT: usize = 10;

/// A device, and what has been read of its log.
struct Link {
    agent: Agent,
    crash_watch: CrashWatch,
    logged: HashSet<String>,
}

pub struct Operator {
    pub(super) settings: Settings,
    is_brief: bool,
    serial: Option<String>,
    /// Connected at the first call, so that a client can start before a device is attached.
    link: Option<Link>,
    /// They outlast a link, as the journal does.
    secrets: Secrets,
    /// The last app that was in front.
    app: String,
    /// The logs of crashes that `logs` has yet to give.
    crashes: Vec<String>,
    pub(super) listing: Listing,
    pub(super) journal: Journal,
}

fn reply(answer: &Answer, has_failed: bool, picture: Option<Vec<u8>>) -> CallToolResult {
    let picture =
        picture.map(|jpeg| ContentBlock::image(base64::engine::general_purpose::STANDARD.encode(jpeg), "image/jpeg"));
    let content = [ContentBlock::text(answer.to_string())].into_iter().chain(picture).collect();
    let mut result = if has_failed { CallToolResult::error(content) } else { CallToolResult::success(content) };
    result.structured_content = Some(serde_json::json!(answer));
    result
}

impl Operator {
    pub fn new(settings: Settings, is_brief: bool) -> Self {
        let (link, secrets, app, crashes, listing, journal) = Default::default();
        Self { serial: settings.device.clone(), settings, is_brief, link, secrets, app, crashes, listing, journal }
    }

    pub fn obey(&mut self, call: Call, is_cancelled: &dyn Fn() -> bool) -> CallToolResult {
        let outcome = match call {
            Call::Device { serial: None } => self.devices(),
            Call::SaveFlow { path, name, since, keep_crashes, overwrite } => {
                self.save_flow(&path, name, since, keep_crashes, overwrite)
            }
            call => match self.connect(&call) {
                Ok(link) => return self.obey_on(link, call, is_cancelled),
                Err(error) => Err(error),
            },
        };
        let has_failed = outcome.is_err();
        let outcome = self.secrets.masked(outcome.unwrap_or_else(|error| error.to_string()));
        reply(&Answer { outcome, crash: None, screen: None }, has_failed, None)
    }

    /// A device that cannot be chosen leaves the present one in use.
    fn connect(&mut self, call: &Call) -> Result<Link> {
        let chosen = if let Call::Device { serial } = call { serial.clone() } else { None };
        if let Some(link) = self.link.take_if(|_| chosen.is_none()) {
            return Ok(link);
        }
        let serial = chosen.or(self.serial.clone());
        let mut agent = self.settings.agent_on(serial.as_deref())?;
        agent.secrets().add_all(&self.secrets);
        let crash_watch = CrashWatch::new(agent.device())?;
        (self.link, self.serial) = (None, serial);
        self.listing.forget();
        Ok(Link { agent, crash_watch, logged: HashSet::new() })
    }

    fn obey_on(&mut self, mut link: Link, call: Call, is_cancelled: &dyn Fn() -> bool) -> CallToolResult {
        let (wants_picture, wants_all) =
            (matches!(call, Call::Look { picture: true }), matches!(call, Call::Look { .. }));
        let acts = matches!(call, Call::Tap { .. } | Call::Press { .. } | Call::Open { .. } | Call::Drag { .. });
        link.crash_watch.watch(&self.app);
        let outcome = match call {
            Call::Logs { lines } => self.logs(&mut link, lines.unwrap_or(40)),
            call => self.act(&mut link.agent, call, is_cancelled),
        };
        let seen = self.look(&mut link.agent, acts && outcome.is_ok());
        self.secrets.add_all(link.agent.secrets());
        if let Some(app) = seen.as_ref().ok().and_then(|seen| seen.package.clone()).filter(|app| !is_home_screen(app)) {
            link.crash_watch.watch(&app);
            self.app = app;
        }
        let (has_failed, crash) =
            (outcome.is_err() || seen.is_err(), seen.is_ok().then(|| self.new_crash(&mut link)).flatten());
        let causes = [
            outcome.unwrap_or_else(|error| error.to_string()),
            seen.as_ref().err().map(ToString::to_string).unwrap_or_default(),
        ];
        let picture = seen.as_ref().ok().filter(|_| wants_picture).and_then(|Snapshot { sight, .. }| {
            drawn(&sight.frame, &sight.screen).thumbnail(PICTURE_SIDE, &self.secrets.areas_on(&sight.screen)).ok()
        });
        // A device that is lost is connected afresh next time.
        self.link = seen.is_ok().then_some(link);
        let screen = seen.ok().map(|seen| self.listing.add(seen, &self.secrets, self.is_brief && !wants_all));
        reply(
            &Answer { outcome: self.secrets.masked(causes.join("\n").trim().into()), crash, screen },
            has_failed,
            picture,
        )
    }

    fn look(&self, agent: &mut Agent, has_acted: bool) -> Result<Snapshot, AgentError> {
        let seen = agent.snapshot()?;
        let is_early = |sight: &tapsight_agent::Sight| {
            self.listing.has(sight) || (sight.screen.live_texts().count() < 2 && !sight.frame.is_black())
        };
        if !has_acted || !is_early(&seen.sight) {
            return Ok(seen);
        }
        let waiting = || AgentError::Unsure(String::new());
        match agent.wait_until(LATE_EFFECT, |_, look| Ok(if is_early(look.sight) { Err(waiting()) } else { Ok(()) })) {
            Ok(()) | Err(AgentError::Unsure(_)) => agent.snapshot(),
            Err(error) => Err(error),
        }
    }

    fn new_crash(&mut self, link: &mut Link) -> Option<String> {
        let crash = link.crash_watch.check(link.agent.device()).ok()??;
        self.journal.note_crash(&crash.package);
        self.crashes.push(crash.log.clone());
        self.crashes.drain(..self.crashes.len().saturating_sub(CRASHES_KEPT));
        Some(self.secrets.masked(format!("{crash}. `logs` has its stack")))
    }

    fn logs(&mut self, link: &mut Link, count: usize) -> Result<String> {
        ensure!(count <= MAX_LOG_LINES, "ask for at most {MAX_LOG_LINES} lines");
        self.new_crash(link);
        let app = link.agent.device().foreground()?.filter(|app| !is_home_screen(app)).unwrap_or(self.app.clone());
        let all = link.agent.device().recent_log(&app, MAX_LOG_LINES)?;
        let new: Vec<_> = all.iter().filter(|line| !link.logged.contains(*line)).cloned().collect();
        link.logged = all.into_iter().collect();
        let lines = [&std::mem::take(&mut self.crashes)[..], &new[new.len().saturating_sub(count)..]].concat();
        Ok(if lines.is_empty() { "Nothing new is logged".into() } else { lines.join("\n") })
    }

    fn devices(&mut self) -> Result<String> {
        let (devices, in_use) =
            (Server::from_env()?.devices()?, self.link.as_mut().map(|link| link.agent.device().serial().to_owned()));
        ensure!(!devices.is_empty(), tapsight_executor::DeviceError::NoDevice);
        let lines = devices.iter().map(|each| {
            let mark = if in_use.as_ref() == Some(&each.serial) { " (in use)" } else { "" };
            format!("{} {} {}{mark}", each.serial, each.state, each.model.as_deref().unwrap_or_default())
        });
        Ok(lines.collect::<Vec<_>>().join("\n"))
    }

    fn save_flow(
        &self,
        path: &Path,
        name: Option<String>,
        since: Option<u64>,
        keeps_crashes: bool,
        overwrites: bool,
    ) -> Result<String> {
        let is_yaml = path
            .extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("yaml") || ending.eq_ignore_ascii_case("yml"));
        ensure!(is_yaml, "a flow's file ends in .yaml");
        ensure!(overwrites || !path.exists(), "{} exists; name another file, or give `overwrite`", path.display());
        let name = name.unwrap_or(path.file_stem().unwrap_or_default().to_string_lossy().into_owned());
        let flow = self.journal.flow(&self.app, &name, since.unwrap_or(0), keeps_crashes, &self.secrets);
        let (flow, left_out) = flow.context("there are no steps to save yet")?;
        output::save(path, flow.to_string())?;
        let variables: String = flow.variables().iter().map(|(name, _)| format!(" -e {name}=...")).collect();
        let crashes = if left_out > 0 { ". What crashed the app is left out; `keep_crashes` keeps it" } else { "" };
        Ok(format!("Saved. Run it with `tapsight test {}{variables}`{crashes}", path.display()))
    }
}
