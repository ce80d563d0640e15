//! Notes what looks wrong, and reports only what shows again after a fresh launch.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tapsight_agent::{Action, AgentError, Event, FlowWriter, Locator, Sight};
use tapsight_executor::{changed_area, is_same, is_still};
use tapsight_planner::{Control, Move, Outcome, PageId};
use tapsight_screen::{Direction, Rect, Role};

use crate::replay::steps_of;
use crate::walk::{PICTURE_SIDE, Walk};
use crate::{Flaw, FlawKind, FoundStep, SurveyError, audit, targets, write};

/// These bound the time after the budget is spent.
const MAX_SUSPECTS: usize = 1000;
const MAX_REPLAYS: usize = 60;
const MAX_SCROLLS: usize = 8;
/// How long a page may stay empty or a spinner turn.
const LOADING_TIME: Duration = Duration::from_secs(10);
/// How long a tap may take to show its effect.
const RESPONSE_TIME: Duration = Duration::from_secs(2);
/// No round number, so that a spinner is not caught in the same pose each time.
const BETWEEN_LOOKS: Duration = Duration::from_millis(370);

/// A flaw that has been seen once.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Suspect {
    pub flaw: Flaw,
    /// The tap on its screen after which it showed.
    after: Option<Move>,
    is_below: bool,
    /// The control that it is about.
    control: Option<Control>,
    /// It did not show again, and is not tried a second time.
    is_cleared: bool,
}

impl Suspect {
    fn needs_a_touch(&self) -> bool {
        matches!(self.flaw.kind, FlawKind::Dead | FlawKind::HiddenField)
    }
}

impl Walk<'_> {
    fn suspect(&mut self, flaw: Flaw, control: Option<Control>) {
        let (suspects, flaws) = (&mut self.findings.suspects, &mut self.findings.flaws);
        let count = suspects.len();
        match flaws.iter_mut().chain(suspects.iter_mut().map(|each| &mut each.flaw)).find(|known| known.repeats(&flaw))
        {
            Some(known) => known.note_on(flaw.screen),
            None if count < MAX_SUSPECTS => {
                let after = self.last_tap.clone().filter(|_| control.is_none());
                let control = control.map(|control| control.masked(self.explorer.secrets()));
                suspects.push(Suspect { flaw, after, is_below: self.has_scrolled, control, is_cleared: false });
            }
            None => {}
        }
    }

    fn flaws_in(&self, page: PageId, sight: &Sight) -> Vec<(Flaw, Option<Control>)> {
        let (title, mut sight) = (self.findings.screens.get(&page).map_or("", |screen| &screen.title), sight.clone());
        sight.screen = self.explorer.secrets().hidden_on(&sight.screen);
        let of_targets = targets::flaws(&sight.frame, &sight.screen, page, self.density).into_iter();
        let of_texts = audit::flaws(&sight, page, title).into_iter().map(|flaw| (flaw, None));
        of_targets.map(|(flaw, control)| (flaw, Some(control))).chain(of_texts).collect()
    }

    pub(crate) fn inspect(&mut self, page: PageId, sight: &Sight, is_new: bool) -> Result<(), AgentError> {
        for (flaw, control) in self.flaws_in(page, sight) {
            self.suspect(flaw, control);
        }
        if is_new
            && sight.screen.keyboard.is_none()
            && let Some(later) = self.agent.glance_if_changed(&sight.frame)?
            && is_still(&sight.frame, &later.frame)
        {
            self.suspect(audit::spinner(page, &self.findings.screens[&page].title, sight.frame.bounds()), None);
        }
        Ok(())
    }

    /// Judges a step that was taken on this screen, by what shows after it.
    pub(crate) fn inspect_step(&mut self, page: PageId, event: &Event, after: &Sight) {
        let (Some(element), Some(Locator::Control(control))) = (&event.element, event.action.locator()) else { return };
        let kind = match event.action {
            Action::Tap(_)
                if !event.has_changed
                    && control.role != Role::Text
                    && targets::should_respond(element, &event.before.frame) =>
            {
                FlawKind::Dead
            }
            Action::Type { .. } if audit::is_hidden(element.bounds, &event.before.screen, &after.screen) => {
                FlawKind::HiddenField
            }
            _ => return,
        };
        let flaw = Flaw::new(kind, page, control.masked(self.explorer.secrets()), Some(element.bounds), "");
        self.suspect(flaw, Some((**control).clone()));
    }

    /// A control is dead only if it has never worked, on any screen that has it; and small or faint only if it has.
    fn is_plausible(&self, Suspect { flaw, control, is_cleared, .. }: &Suspect) -> bool {
        let tap = control.as_ref().map(|control| Move::Tap(control.key()));
        let trials = flaw.also_on.iter().chain([&flaw.screen]).flat_map(|page| self.explorer.record().trials(*page));
        let mut outcomes = trials.filter(|trial| Some(&trial.made) == tap.as_ref()).map(|trial| &trial.outcome);
        let has_worked =
            outcomes.any(|outcome| matches!(outcome, Outcome::Changed | Outcome::Led(_) | Outcome::Left(_)));
        !is_cleared
            && match flaw.kind {
                FlawKind::Dead => !has_worked,
                FlawKind::Small | FlawKind::Faint => has_worked,
                _ => true,
            }
    }

    pub(crate) fn confirm_suspects(&mut self, tell: &mut dyn FnMut(&str)) -> Result<(), SurveyError> {
        for _ in 0..MAX_REPLAYS {
            let open = self.findings.suspects.iter().filter(|suspect| self.is_plausible(suspect));
            let Some(first) =
                open.clone().min_by_key(|each| matches!(each.flaw.kind, FlawKind::Small | FlawKind::Faint)).cloned()
            else {
                break;
            };
            let is_beside = |other: &&Suspect| {
                let shares_the_way = other.flaw.screen == first.flaw.screen && other.after == first.after;
                other.flaw.repeats(&first.flaw) || (shares_the_way && !other.needs_a_touch() && !first.needs_a_touch())
            };
            let group: Vec<_> = open.filter(is_beside).cloned().collect();
            tell(&format!("looking again at {} from a fresh launch", first.flaw.control));
            let confirmed = self.visit(&first, &group)?;
            self.findings.suspects.retain(|suspect| !confirmed.iter().any(|flaw| flaw.repeats(&suspect.flaw)));
            for suspect in &mut self.findings.suspects {
                suspect.is_cleared |= group.iter().any(|tried| tried.flaw.repeats(&suspect.flaw));
            }
            self.findings.add_confirmed(confirmed);
            self.save()?;
        }
        Ok(())
    }

    /// Goes to the screen that these suspects share, and gives those that show again.
    fn visit(&mut self, first: &Suspect, group: &[Suspect]) -> Result<Vec<Flaw>, SurveyError> {
        let Some(route) = self.route(first.flaw.screen, first.after.as_ref()) else { return Ok(Vec::new()) };
        let names = (1..).map(|number| format!("findings/{number}.yaml"));
        let scenario =
            names.into_iter().find(|name| self.findings.flaws.iter().all(|flaw| flaw.scenario.as_ref() != Some(name)));
        let scenario = scenario.unwrap_or_default();
        let (path, folder) = (self.options.folder.join(&scenario), self.options.folder.join("findings"));
        let mut flow = self.opening(&format!("Leads to {}", first.flaw.control), &folder);
        flow.add(&self.actions(&route));
        let result = self.replay(&flow, &path, &path.with_extension(""))?;
        let mut visit = Visit { steps: steps_of(&result, &scenario), scenario, flow, confirmed: Vec::new() };
        if result.verdict.is_pass() {
            match if first.needs_a_touch() { self.touch(first, &mut visit) } else { self.look_for(group, &mut visit) } {
                Err(SurveyError::Agent(error)) if error.is_about_the_screen() => {}
                outcome => outcome?,
            }
        }
        if visit.confirmed.is_empty() {
            // What cannot be removed is only clutter.
            std::fs::remove_file(&path).and_then(|()| std::fs::remove_dir_all(path.with_extension(""))).ok();
        } else {
            write(&path, visit.flow.to_string().as_bytes())?;
        }
        Ok(visit.confirmed)
    }

    fn keep(&mut self, mut flaw: Flaw, sight: &Sight, visit: &mut Visit) -> Result<(), SurveyError> {
        let name = format!("{}/flaw-{}", visit.scenario.trim_end_matches(".yaml"), visit.confirmed.len() + 1);
        let jpeg = sight.frame.thumbnail(PICTURE_SIDE, &self.explorer.secrets().areas_on(&sight.screen));
        flaw.picture = self.save_picture(format!("{name}.jpg"), jpeg.ok())?;
        visit.flow.add_command(&format!("takeScreenshot: flaw-{}", visit.confirmed.len() + 1));
        visit.confirmed.push(Flaw { scenario: Some(visit.scenario.clone()), steps: visit.steps.clone(), ..flaw });
        Ok(())
    }

    fn touch(&mut self, suspect: &Suspect, visit: &mut Visit) -> Result<(), SurveyError> {
        let Some(control) = suspect.control.clone() else { return Ok(()) };
        let (tap, scroll) =
            (Action::Tap(control.clone().into()), suspect.is_below.then_some(Action::Scroll(Direction::Down)));
        if suspect.is_below {
            self.agent.scroll_to(&control.clone().into(), Direction::Down)?;
        }
        let event = self.agent.perform(&tap)?;
        self.agent.device().clock().sleep(RESPONSE_TIME);
        let (after, Some(element)) = (self.agent.glance()?, &event.element) else { return Ok(()) };
        let shows = match suspect.flaw.kind {
            FlawKind::Dead => {
                !event.has_changed
                    && is_same(&event.before.frame, &after.frame)
                    && targets::should_respond(element, &after.frame)
            }
            _ => audit::is_hidden(element.bounds, &event.before.screen, &after.screen),
        };
        if shows {
            visit.flow.add(&Vec::from_iter(scroll.into_iter().chain([tap])));
            visit.steps.push(FoundStep { text: format!("Tap {control}"), picture: None, bounds: None });
            self.keep(Flaw { bounds: Some(element.bounds), ..suspect.flaw.clone() }, &after, visit)?;
        }
        Ok(())
    }

    fn look_for(&mut self, group: &[Suspect], visit: &mut Visit) -> Result<(), SurveyError> {
        let Some(page) = group.first().map(|suspect| suspect.flaw.screen) else { return Ok(()) };
        let needs_time = group.iter().any(|suspect| matches!(suspect.flaw.kind, FlawKind::Blank | FlawKind::Spinner));
        let mut ring = if needs_time { self.turning_ring()? } else { None };
        for _ in 0..=MAX_SCROLLS {
            let sight = self.agent.snapshot()?.sight;
            let spinner = ring.take().map(|ring| audit::spinner(page, &self.findings.screens[&page].title, ring));
            for seen in self.flaws_in(page, &sight).into_iter().map(|(flaw, _)| flaw).chain(spinner) {
                let is_new = !visit.confirmed.iter().any(|known| known.repeats(&seen));
                if let Some(suspect) = group.iter().find(|suspect| is_new && suspect.flaw.repeats(&seen)) {
                    self.keep(Flaw { also_on: suspect.flaw.also_on.clone(), ..seen }, &sight, visit)?;
                }
            }
            let is_left = |suspect: &Suspect| {
                suspect.is_below && !visit.confirmed.iter().any(|known| known.repeats(&suspect.flaw))
            };
            let scroll = Action::Scroll(Direction::Down);
            if !group.iter().any(is_left) || !self.agent.perform(&scroll)?.has_changed {
                break;
            }
            visit.flow.add(&[scroll]);
            visit.steps.push(FoundStep { text: "Scroll down".into(), picture: None, bounds: None });
        }
        Ok(())
    }

    /// Waits as long as loading may take. Gives the box of a ring that has turned all that time, on an otherwise still screen.
    fn turning_ring(&mut self) -> Result<Option<Rect>, AgentError> {
        let (start, mut last, mut moves) = (self.agent.now(), self.agent.glance()?.frame, Vec::new());
        let below_the_clock = Rect { top: last.height() as i32 / 20, ..last.bounds() };
        while self.agent.since(start) < LOADING_TIME {
            self.agent.device().clock().sleep(BETWEEN_LOOKS);
            let earlier = std::mem::replace(&mut last, self.agent.glance()?.frame);
            moves.push(changed_area(&earlier, &last, below_the_clock));
        }
        let lately = &moves[moves.len() / 2..];
        let is_round = |area: &Rect| {
            (area.width() - area.height()).abs() * 5 <= area.width() && area.width() * 4 < last.width() as i32
        };
        let has_kept_on =
            lately.iter().flatten().count() * 4 >= lately.len() * 3 && lately.iter().rev().take(2).any(Option::is_some);
        Ok(lately.iter().flatten().copied().reduce(Rect::union).filter(|area| has_kept_on && is_round(area)))
    }
}

/// One trip to a screen with suspects.
struct Visit {
    /// Its flow's path within the report.
    scenario: String,
    flow: FlowWriter,
    steps: Vec<FoundStep>,
    confirmed: Vec<Flaw>,
}
