//! What each tool does on the device, and the steps that it leaves in the journal.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use tapsight::{FlowError, RunOptions, run_flow};
use tapsight_agent::{Action, Agent, AgentError, FlowWriter, Located, Locator};
use tapsight_perception::{Shot, compare};
use tapsight_planner::{Control, Secrets};
use tapsight_screen::{Direction, Element, Point, State};

use super::journal::Step;
use super::operator::Operator;
use super::tools::Call;
use crate::commands::{phrase, test::apks};
use crate::settings::data_folder;

const MOST_WAIT_SECONDS: u64 = 300;
const ASSERTION_SECONDS: u64 = 5;
/// A field may hold more than it shows.
const CLEARED_CHARS: usize = 200;

type Done = Result<(String, Vec<Step>)>;

fn target(text: &str) -> Result<Locator> {
    phrase(text).map(Locator::Phrase).map_err(|cause| anyhow!(cause))
}

fn target_or_point(text: &str) -> Result<Locator> {
    let point =
        text.split_once(',').and_then(|(x, y)| Some(Point::new(x.trim().parse().ok()?, y.trim().parse().ok()?)));
    point.map_or_else(|| target(text), |point| Ok(point.into()))
}

fn perform(agent: &mut Agent, action: &Action, account: String) -> Done {
    Ok((account, Step::of(&agent.perform(action)?, false)))
}

fn type_text(agent: &mut Agent, text: String, into: Option<&str>, clears: bool, is_secret: bool) -> Done {
    ensure!(into.is_some() || !clears, "name the field to clear, with `into`");
    if is_secret {
        agent.secrets().add(&text);
    }
    let (is_empty, erase) = (text.is_empty(), if clears { CLEARED_CHARS } else { 0 });
    let event = agent.perform(&Action::Type { text, into: into.map(target).transpose()?, erase })?;
    let typed = format!("Typed; the reading back says {:?}", event.typed.context("nothing was typed")?);
    Ok((if is_empty && clears { "Cleared".into() } else { typed }, Step::of(&event, is_secret)))
}

fn scroll_to(agent: &mut Agent, wanted: &Locator, toward: Direction) -> Done {
    let element = agent.scroll_to(wanted, toward)?;
    let control = Control::for_element(&element, &agent.latest_sight().context("nothing was seen")?.screen);
    let selector = FlowWriter::new("", "", agent.secrets()).selector(&control.into());
    let command = format!("scrollUntilVisible: {{element: {selector}, direction: {}}}", toward.name().to_uppercase());
    Ok((format!("Scrolled to the {element}"), vec![Step::Command(command)]))
}

fn open(agent: &mut Agent, app: &str, restarts: bool) -> Done {
    if app.to_lowercase().ends_with(".apk") && !app.contains("://") {
        let files = apks(&[app.into()])?;
        let package = tapsight_executor::package_of(files.first().context("there is no APK")?)?;
        agent.device().install(&files)?;
        return perform(agent, &Action::restart(&package), format!("Installed and opened {package}"));
    }
    match agent.perform(&Action::Open(app.to_owned()))?.action {
        Action::Launch { package, .. } if restarts => {
            perform(agent, &Action::restart(&package), format!("Restarted {app}"))
        }
        _ if restarts => bail!("{app} was opened, but only an app can be restarted; give its package"),
        action => Ok((format!("Opened {app}"), vec![Step::Did(action)])),
    }
}

/// What keeps an element from counting as in these states.
fn mismatch(element: &Element, states: &[(State, bool)]) -> Option<String> {
    states.iter().find_map(|&(state, is_wanted)| match () {
        () if state == State::Checked && !element.role.is_toggle() => Some(format!("the {element} cannot be checked")),
        () if element.unsure.contains(&state) => {
            Some(format!("its pixels do not settle whether the {element} is {state}"))
        }
        () => (element.is(state) != is_wanted)
            .then(|| format!("the {element} is {}{state}", if is_wanted { "not " } else { "" })),
    })
}

fn wait_for(
    agent: &mut Agent,
    wanted: Locator,
    is_gone: bool,
    states: &[(State, bool)],
    seconds: u64,
    is_cancelled: &dyn Fn() -> bool,
) -> Done {
    ensure!(seconds <= MOST_WAIT_SECONDS, "a wait lasts at most {MOST_WAIT_SECONDS} s; call it again for longer");
    let step = agent.wait_until(Duration::from_secs(seconds), |agent, look| {
        let screen = &look.sight.screen;
        // A row's label has the state of its switch.
        let bearer = |element: Element| {
            let is_its_toggle = |other: &&Element| other.role.is_toggle() && other.bounds.is_level_with(element.bounds);
            let asks = !element.role.is_toggle() && states.iter().any(|(state, _)| *state == State::Checked);
            screen.elements.iter().find(is_its_toggle).filter(|_| asks).cloned().unwrap_or(element)
        };
        let shown = |element: Element| match mismatch(&element, states) {
            Some(cause) => Err(cause),
            None => Ok(Step::Shows(wanted.clone(), Box::new((element, screen.clone())))),
        };
        let outcome = match agent.locate(&wanted, look)? {
            _ if look.sight.frame.is_black() => Err("the screen is black".into()),
            Located::Absent(_) if is_gone => Ok(Step::Absent(wanted.clone())),
            _ if is_gone => Err(format!("{wanted} still shows")),
            Located::Found(element) => shown(bearer(*element)),
            Located::Ambiguous(mut equals) if states.is_empty() => shown(equals.remove(0).element),
            Located::Ambiguous(_) => Err(format!("{wanted} fits several elements")),
            _ => Err(format!("{wanted} does not show")),
        };
        match outcome.map_err(|cause| AgentError::Unsure(format!("after {seconds} s, {cause}"))) {
            Err(failure) if is_cancelled() => Err(failure),
            outcome => Ok(outcome),
        }
    })?;
    Ok((format!("{wanted} {}", if is_gone { "has gone" } else { "shows" }), vec![step]))
}

impl Operator {
    pub(super) fn act(&mut self, agent: &mut Agent, call: Call, is_cancelled: &dyn Fn() -> bool) -> Result<String> {
        let (account, steps) = match call {
            Call::Tap { target: text, number, list, point, long } => {
                let locator = match (text, number, point) {
                    (Some(text), None, None) => target(&text)?,
                    (None, Some(number), None) => self.listing.numbered(number, list)?,
                    (None, None, Some([x, y])) => Point::new(x, y).into(),
                    _ => bail!("give either a target or a number or a point"),
                };
                let event = agent.perform(&if long { Action::LongPress(locator) } else { Action::Tap(locator) })?;
                (
                    format!("Touched the {}", event.element.as_ref().context("nothing was touched")?),
                    Step::of(&event, false),
                )
            }
            Call::Type { text, into, clear, secret } => type_text(agent, text, into.as_deref(), clear, secret)?,
            Call::Swipe { direction, until: Some(text) } => scroll_to(agent, &target(&text)?, direction.opposite())?,
            Call::Swipe { direction, .. } => perform(agent, &Action::Swipe(direction), format!("Swiped {direction}"))?,
            Call::Drag { from, to } => {
                ("Dragged".into(), Step::of(&agent.drag(target_or_point(&from)?, target_or_point(&to)?)?, false))
            }
            Call::Pinch { scale, on } => (
                "Pinched".into(),
                Step::of(&agent.pinch(on.as_deref().map(target_or_point).transpose()?, scale)?, false),
            ),
            Call::Press { key } if key.replace('_', " ").eq_ignore_ascii_case("hide keyboard") => {
                perform(agent, &Action::HideKeyboard, "The keyboard is closed".into())?
            }
            Call::Press { key } => perform(
                agent,
                &Action::press(key.parse().map_err(|cause: String| anyhow!(cause))?),
                format!("Pressed {key}"),
            )?,
            Call::Open { app, restart } => open(agent, &app, restart)?,
            Call::WaitFor { target: text, gone, seconds } => {
                wait_for(agent, target(&text)?, gone, &[], seconds.unwrap_or(15), is_cancelled)?
            }
            Call::Assert { target: text, absent, checked, selected, enabled } => {
                let asked =
                    [(State::Checked, checked), (State::Selected, selected), (State::Disabled, enabled.map(|is| !is))];
                let states: Vec<_> = asked.into_iter().filter_map(|(state, is)| Some((state, is?))).collect();
                ensure!(!absent || states.is_empty(), "what is absent has no state; leave one of them out");
                wait_for(agent, target(&text)?, absent, &states, ASSERTION_SECONDS, is_cancelled)?
            }
            Call::Compare { list } => {
                let (then, now) = (self.listing.sight_of(list)?, agent.look()?);
                let changes = compare(&Shot::new(&then.frame, &then.screen), &Shot::new(&now.frame, &now.screen));
                let lines: String = changes.iter().map(|change| format!("\n- {change}")).collect();
                (format!("Changes since list {list}: {}{lines}", changes.len()), Vec::new())
            }
            Call::Do { goal, with, max_steps } => self.pursue(agent, &goal, with, max_steps, is_cancelled)?,
            Call::RunScenario { path, env } => self.run_scenario(agent, &path, env)?,
            Call::Device { .. } => (format!("Using {}", agent.device().serial()), Vec::new()),
            Call::Look { .. } | Call::Logs { .. } | Call::SaveFlow { .. } => Default::default(),
        };
        self.journal.add(self.listing.latest_id(), steps);
        Ok(account)
    }

    fn pursue(
        &self,
        agent: &mut Agent,
        goal: &str,
        with: BTreeMap<String, String>,
        max_steps: Option<usize>,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Done {
        let (mut errand, mut steps) = (self.settings.goal_options()?, String::new());
        (errand.values, errand.most_steps) = (with.into_iter().collect(), max_steps.unwrap_or(errand.most_steps));
        let attempt = agent.pursue(&goal.parse()?, &errand, &mut |step, _| {
            steps += &format!("{step}\n");
            if is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        // Released answers open with a capital: "Reached", "Not reached".
        let mut summary = attempt.summary();
        summary[..1].make_ascii_uppercase();
        ensure!(attempt.is_reached, "{steps}{summary}");
        Ok((format!("{steps}{summary}"), attempt.actions().into_iter().map(Step::Did).collect()))
    }

    fn run_scenario(&self, agent: &mut Agent, path: &Path, env: BTreeMap<String, String>) -> Done {
        let plain: BTreeMap<_, _> = env.iter().filter(|(name, _)| !Secrets::is_secret_name(name)).collect();
        let call = serde_json::json!({"file": std::path::absolute(path)?, "env": plain});
        env.iter().for_each(|(name, value)| agent.secrets().consider(name, value));
        let mut options = RunOptions::default();
        (options.variables, options.errand, options.folder) =
            (env.into_iter().collect(), self.settings.goal_options()?, data_folder()?.join("mcp-results"));
        let (outcome, page) = (run_flow(agent, path, &options), options.folder.join("report.html"));
        let account = match outcome {
            Ok(report) => {
                report.write_html(&page).map(|()| format!("{}. The report is {}", report.summary(), page.display()))?
            }
            Err(ref error @ FlowError::Failed(ref report)) => {
                report.write_html(&page)?;
                bail!("{error}. The report is {}", page.display())
            }
            Err(error) => return Err(error.into()),
        };
        Ok((account, Vec::from_iter(path.is_file().then(|| Step::Command(format!("runFlow: {call}"))))))
    }
}
