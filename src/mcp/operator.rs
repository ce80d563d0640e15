//! Carries out a tool's call, and describes the screen after it.

use std::fmt::Write;
use std::ops::ControlFlow;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::Engine;
use rmcp::model::{CallToolResult, ContentBlock};
use tapsight::{FlowError, RunOptions, run_flow};
use tapsight_agent::{Action, Agent, AgentError, Located, Locator, Snapshot};
use tapsight_planner::Control;
use tapsight_screen::Role;

use super::tools::Call;
use crate::commands::{phrase, see::drawn};
use crate::settings::{Settings, data_folder};

const PICTURE_SIDE: u32 = 540;
const MOST_WAIT_SECONDS: u64 = 300;

pub struct Operator {
    settings: Settings,
    /// Connected at the first call, so that a client can start before a device is attached.
    agent: Option<Agent>,
    /// The screen that the latest numbers belong to.
    listed: Option<Snapshot>,
}

fn target(text: &str) -> Result<Locator> {
    phrase(text).map(Locator::Phrase).map_err(|cause| anyhow!(cause))
}

fn describe(Snapshot { sight, package, .. }: &Snapshot) -> String {
    let notes = [
        (sight.frame.is_black(), "; it is black, as the app forbids screenshots"),
        (sight.screen.overlay.is_some(), "; a dialog or menu is open"),
        (sight.screen.keyboard.is_some(), "; the keyboard is up"),
    ];
    let mut text = format!(
        "Screen of {}{}",
        package.as_deref().unwrap_or("an unknown app"),
        notes.iter().filter(|note| note.0).map(|note| note.1).collect::<String>()
    );
    for (number, element) in (1..).zip(&sight.screen.elements) {
        let said = [element.caption.clone().unwrap_or_default(), element.text()]
            .into_iter()
            .filter(|more| !more.is_empty() && *more != element.label);
        let more: String =
            said.map(|more| format!(" ({:?})", more.strip_prefix(&element.label).unwrap_or(&more).trim())).collect();
        let states: String = element.state.iter().map(|state| format!(" {state}")).collect();
        let name = if element.role == Role::Region { "that scrolls".into() } else { format!("{:?}", element.label) };
        write!(text, "\n{number} {} {name}{more}{states}", element.role).ok();
    }
    text
}

impl Operator {
    pub fn new(settings: Settings) -> Self {
        Self { settings, agent: None, listed: None }
    }

    pub fn obey(&mut self, call: Call, is_cancelled: &dyn Fn() -> bool) -> CallToolResult {
        let mut agent = match self.agent.take().map_or_else(|| self.settings.agent(), Ok) {
            Ok(agent) => agent,
            Err(error) => return CallToolResult::error(vec![ContentBlock::text(error.to_string())]),
        };
        let wants_picture = matches!(call, Call::Look { picture: true });
        let outcome = self.act(&mut agent, call, is_cancelled);
        let seen = agent.snapshot();
        let has_failed = outcome.is_err() || seen.is_err();
        let parts = [
            outcome.unwrap_or_else(|error| error.to_string()),
            seen.as_ref().map_or_else(ToString::to_string, describe),
        ];
        let mut content = vec![ContentBlock::text(agent.secrets().masked(parts.join("\n")).trim())];
        let picture = seen.as_ref().ok().filter(|_| wants_picture).and_then(|Snapshot { sight, .. }| {
            drawn(&sight.frame, &sight.screen).thumbnail(PICTURE_SIDE, &agent.secrets().areas_on(&sight.screen)).ok()
        });
        content.extend(
            picture
                .map(|jpeg| ContentBlock::image(base64::engine::general_purpose::STANDARD.encode(jpeg), "image/jpeg")),
        );
        // A device that is lost is chosen afresh next time.
        (self.agent, self.listed) = seen.ok().map(|seen| (agent, seen)).unzip();
        if has_failed { CallToolResult::error(content) } else { CallToolResult::success(content) }
    }

    fn numbered(&self, number: usize) -> Result<Locator> {
        let screen = &self.listed.as_ref().context("look first, to get the numbers")?.sight.screen;
        let element = number
            .checked_sub(1)
            .and_then(|at| screen.elements.get(at))
            .context("the latest list has no such number")?;
        ensure!(element.role != Role::Region, "that is an area; swipe instead");
        Ok(Control::for_element(element, screen).into())
    }

    fn act(&mut self, agent: &mut Agent, call: Call, is_cancelled: &dyn Fn() -> bool) -> Result<String> {
        Ok(match call {
            Call::Look { .. } => String::new(),
            Call::Tap { target: text, number, long } => {
                let locator = match (text, number) {
                    (Some(text), None) => target(&text)?,
                    (None, Some(number)) => self.numbered(number)?,
                    _ => bail!("give either a target or a number"),
                };
                let event = agent.perform(&if long { Action::LongPress(locator) } else { Action::Tap(locator) })?;
                format!("Touched the {}", event.element.context("nothing was touched")?)
            }
            Call::Type { text, into } => {
                let event =
                    agent.perform(&Action::Type { text, into: into.as_deref().map(target).transpose()?, erase: 0 })?;
                format!("Typed; the reading back says {:?}", event.typed.context("nothing was typed")?)
            }
            Call::Swipe { direction } => agent.swipe(direction).map(|()| format!("Swiped {direction}"))?,
            Call::Press { key } => agent
                .perform(&Action::press(key.parse().map_err(|cause: String| anyhow!(cause))?))
                .map(|_| format!("Pressed {key}"))?,
            Call::Open { app } => agent.open(&app).map(|()| format!("Opened {app}"))?,
            Call::WaitFor { target: text, gone, seconds } => {
                let (wanted, seconds) = (target(&text)?, seconds.unwrap_or(15));
                ensure!(
                    seconds <= MOST_WAIT_SECONDS,
                    "a wait lasts at most {MOST_WAIT_SECONDS} s; call it again for longer"
                );
                let failure = || {
                    AgentError::Unsure(format!(
                        "after {seconds} s, {wanted} {}",
                        if gone { "still shows" } else { "does not show" }
                    ))
                };
                agent.wait_until(Duration::from_secs(seconds), |agent, look| match agent.locate(&wanted, look)? {
                    located if matches!(located, Located::Absent(_)) == gone && !look.sight.frame.is_black() => {
                        Ok(Ok(()))
                    }
                    _ if is_cancelled() => Err(failure()),
                    _ => Ok(Err(failure())),
                })?;
                format!("{wanted} {}", if gone { "has gone" } else { "shows" })
            }
            Call::Do { goal, with, max_steps } => {
                let (mut errand, mut steps) = (self.settings.goal_options()?, String::new());
                (errand.values, errand.most_steps) =
                    (with.into_iter().collect(), max_steps.unwrap_or(errand.most_steps));
                let attempt = agent.pursue(&goal.parse()?, &errand, &mut |step, _| {
                    steps += &format!("{step}\n");
                    if is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                })?;
                // Released answers open with a capital: "Reached", "Not reached".
                let mut summary = attempt.summary();
                summary[..1].make_ascii_uppercase();
                ensure!(attempt.is_reached, "{steps}{summary}");
                format!("{steps}{summary}")
            }
            Call::RunScenario { path, env } => {
                let mut options = RunOptions::default();
                (options.variables, options.errand, options.folder) =
                    (env.into_iter().collect(), self.settings.goal_options()?, data_folder()?.join("mcp-results"));
                let (outcome, page) = (run_flow(agent, path, &options), options.folder.join("report.html"));
                match outcome {
                    Ok(report) => report
                        .write_html(&page)
                        .map(|()| format!("{}. The report is {}", report.summary(), page.display()))?,
                    Err(ref error @ FlowError::Failed(ref report)) => {
                        report.write_html(&page)?;
                        bail!("{error}. The report is {}", page.display())
                    }
                    Err(error) => return Err(error.into()),
                }
            }
        })
    }
}
