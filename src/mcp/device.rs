//! Carries out a tool's call, and describes the screen after it.

use std::fmt::Write;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::Engine;
use rmcp::model::{CallToolResult, ContentBlock};
use tapsight_agent::{Agent, Glimpse, Target, Touch};
use tapsight_matching::Match;
use tapsight_planner::{Control, Effect, Step};
use tapsight_scenarios::{Loader, RunOptions, Selection};
use tapsight_screen::{Action, Role};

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
    listed: Option<Glimpse>,
}

fn target(text: &str) -> Result<Target> {
    phrase(text).map(Target::Phrase).map_err(|cause| anyhow!(cause))
}

fn describe(Glimpse { sight, package, .. }: &Glimpse) -> String {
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
        let seen = agent.glimpse();
        let has_failed = outcome.is_err() || seen.is_err();
        let parts = [
            outcome.unwrap_or_else(|error| error.to_string()),
            seen.as_ref().map_or_else(ToString::to_string, describe),
        ];
        let mut content = vec![ContentBlock::text(parts.join("\n").trim())];
        let picture = seen
            .as_ref()
            .ok()
            .filter(|_| wants_picture)
            .and_then(|seen| drawn(&seen.sight.frame, &seen.sight.screen).thumbnail(PICTURE_SIDE, &[]).ok());
        content.extend(
            picture
                .map(|jpeg| ContentBlock::image(base64::engine::general_purpose::STANDARD.encode(jpeg), "image/jpeg")),
        );
        // A device that is lost is chosen afresh next time.
        (self.agent, self.listed) = seen.ok().map(|seen| (agent, seen)).unzip();
        if has_failed { CallToolResult::error(content) } else { CallToolResult::success(content) }
    }

    fn act(&mut self, agent: &mut Agent, call: Call, is_cancelled: &dyn Fn() -> bool) -> Result<String> {
        Ok(match call {
            Call::Look { .. } => String::new(),
            Call::Tap { target: Some(text), number: None, long } => format!(
                "Touched the {}",
                agent.touch(&target(&text)?, if long { Touch::LongPress } else { Touch::Tap })?
            ),
            Call::Tap { target: None, number: Some(number), long } => {
                let sight = &self.listed.as_ref().context("look first, to get the numbers")?.sight;
                let element = number
                    .checked_sub(1)
                    .and_then(|at| sight.screen.elements.get(at))
                    .context("the latest list has no such number")?;
                let listed = Control::all_of(&sight.screen)
                    .into_iter()
                    .find(|control| control.bounds == element.bounds)
                    .context("that is an area; swipe instead")?;
                let now = agent.glimpse()?.sight;
                let control = listed
                    .find_again(&now.screen)
                    .with_context(|| format!("{listed} has gone, so nothing was touched"))?;
                ensure!(
                    agent.take(&if long { Step::Hold(control) } else { Step::Tap(control) }, &now, "")?
                        != Effect::NotTaken,
                    "{listed} keeps moving, so nothing was touched"
                );
                format!("Touched {listed}")
            }
            Call::Tap { .. } => bail!("give either a target or a number"),
            Call::Type { text, into } => format!(
                "Typed; the reading back says {:?}",
                agent.type_text(&text, into.as_deref().map(target).transpose()?.as_ref())?
            ),
            Call::Swipe { direction } => agent.swipe(direction).map(|()| format!("Swiped {direction}"))?,
            Call::Press { key } => agent
                .act(&Action::Press(vec![key.parse().map_err(|cause: String| anyhow!(cause))?]))
                .map(|()| format!("Pressed {key}"))?,
            Call::Open { app } => agent.open(&app).map(|()| format!("Opened {app}"))?,
            Call::WaitFor { target: text, gone, seconds } => {
                let (wanted, seconds, start) = (target(&text)?, seconds.unwrap_or(15), Instant::now());
                ensure!(
                    seconds <= MOST_WAIT_SECONDS,
                    "a wait lasts at most {MOST_WAIT_SECONDS} s; call it again for longer"
                );
                while matches!(agent.find(&wanted)?, Match::NotFound(_)) != gone {
                    ensure!(
                        start.elapsed() < Duration::from_secs(seconds) && !is_cancelled(),
                        "after {seconds} s, {wanted} {}",
                        if gone { "still shows" } else { "does not show" }
                    );
                }
                format!("{wanted} {}", if gone { "has gone" } else { "shows" })
            }
            Call::Do { goal, with, max_steps } => {
                let (mut errand, mut steps) = (self.settings.errand()?, String::new());
                (errand.values, errand.most_steps) =
                    (with.into_iter().collect(), max_steps.unwrap_or(errand.most_steps));
                let attempt = agent.pursue(&goal.parse()?, &errand, &mut |step, _| {
                    steps += &format!("{step}\n");
                    if is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                })?;
                ensure!(attempt.is_reached, "{steps}Not reached: {}", attempt.account);
                format!("{steps}Reached: {}", attempt.account)
            }
            Call::RunScenario { path, env } => {
                let (mut loader, mut options) = (Loader::default(), RunOptions::default());
                let plan = loader.plan(&[path], &Selection::default());
                ensure!(
                    !loader.has_errors(),
                    "{}",
                    loader.problems().map(ToString::to_string).collect::<Vec<_>>().join("\n")
                );
                ensure!(plan.flows().next().is_some(), "there is no flow at that path");
                (options.variables, options.errand, options.folder) =
                    (env.into_iter().collect(), self.settings.errand()?, data_folder()?.join("mcp-results"));
                let (report, page) = (
                    tapsight_scenarios::run(&plan, std::slice::from_mut(agent), &options, &|_| {})?,
                    options.folder.join("report.html"),
                );
                report.write_html(&page)?;
                let failures: String =
                    report.flows.iter().filter_map(|flow| Some(format!("{}\n", flow.failure.as_ref()?))).collect();
                let summary = format!("{failures}{}. The report is {}", report.summary(), page.display());
                ensure!(report.passed(), "{summary}");
                summary
            }
        })
    }
}
