//! The one way to act: locate, ask the gate, act, and wait for the effect.

use std::time::Duration;

use tapsight_executor::{Settled, is_same, is_still, is_unchanged, swipe_within};
use tapsight_planner::{Control, Decision, Gate, Step};
use tapsight_screen::{Element, Frame, Input, Key, Point, Role};

use crate::agent::FRESH;
use crate::{Action, Agent, AgentError, Event, Located, Locator, Look, Sight, Typed, scrolling, sliding};

/// A moving target gets this long to come to rest, however short the settling time is.
const MIN_WAIT_FOR_REST: Duration = Duration::from_secs(3);
const SLOW_SCREENSHOT: Duration = Duration::from_millis(450);
/// How far a bar is pulled, in hundredths of the screen.
pub(crate) const PULL_PERCENT: i32 = 30;

/// How one action is done. Start from the default and change what you need.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct StepOptions<'a> {
    /// The screen on which the action was decided, which may be black. Without it, the agent waits for a still one.
    pub sight: Option<Sight>,
    /// How long the target may take to show.
    pub timeout: Duration,
    /// What the action must pass. Without one, asking for the action is its permission.
    pub gate: Option<&'a Gate>,
    /// Why it is done, for the event.
    pub reason: &'a str,
    /// Types without reading back, for a text that need not arrive whole.
    pub skips_read_back: bool,
    /// How many more times a touch is made, and the pause between two.
    pub repeats: (usize, Duration),
    /// Called once the device has the input, before the screen has settled.
    pub on_sent: Option<&'a dyn Fn()>,
}

impl<'a> StepOptions<'a> {
    /// For an action that was decided on this sight.
    pub fn on(sight: &Sight) -> Self {
        Self { sight: Some(sight.clone()), ..Self::default() }
    }

    /// For a step that the planner or the explorer decided on this sight.
    pub fn decided(decision: &'a Decision, sight: &Sight) -> Self {
        Self { gate: Some(&decision.gate), reason: &decision.reason, ..Self::on(sight) }
    }
}

impl Agent {
    /// Taps the one element that the locator means. If there is none or there are several, nothing is touched.
    pub fn tap(&mut self, locator: impl Into<Locator>) -> Result<Event, AgentError> {
        self.perform(&Action::Tap(locator.into()))
    }

    /// Does the action, and waits for the screen to settle.
    pub fn perform(&mut self, action: &Action) -> Result<Event, AgentError> {
        self.perform_with(action, &StepOptions::default())
    }

    /// As [`Agent::perform`], with a gate, a wait or the like.
    pub fn perform_with(&mut self, asked: &Action, options: &StepOptions) -> Result<Event, AgentError> {
        let start = self.now();
        let sight = match (&options.sight, asked) {
            (Some(sight), _) => sight.clone(),
            (None, Action::Type { .. } | Action::Scroll(_)) => self.look()?,
            (None, _) if asked.locator().is_some() => self.look()?,
            // Keys and strokes are the way out of a locked or black screen.
            (None, _) => self.glance()?,
        };
        let (element, before) = match asked {
            Action::Type { text, into, .. } => self.aim_at_field(text, into.as_ref(), sight, options.timeout)?,
            _ => match asked.locator() {
                Some(locator) => {
                    self.aim(locator, sight, options.timeout).map(|(element, sight)| (Some(element), sight))?
                }
                None => (None, sight),
            },
        };
        let control = element.as_ref().map(|element| match asked.locator() {
            // The planner may know a field's name better than its element does.
            Some(Locator::Control(known)) if element.role == Role::Field => (**known).clone(),
            _ => Control::for_element(element, &before.screen),
        });
        let action = control.iter().fold(asked.clone(), Action::aimed_at);
        options.gate.map_or(Ok(()), |gate| self.ask_gate(gate, &action, control.as_ref(), &before))?;

        let (located, point) = (self.now(), element.as_ref().map(|element| element.point).unwrap_or_default());
        self.unseen = None;
        self.hierarchy.forget();
        let (action, has_changed, typed) = match &action {
            Action::Type { text, erase, .. } => {
                let field = control.clone().map(|field| (field, point, *erase));
                let (has_changed, typed) = self.enter_text(text, field, &before, options.skips_read_back)?;
                options.on_sent.inspect(|tell| tell());
                (action, has_changed, Some(typed))
            }
            _ => {
                for _ in 0..options.repeats.0 {
                    self.send(&action, point, &before)?;
                    self.device.clock().sleep(options.repeats.1);
                }
                let done = self.send(&action, point, &before)?;
                options.on_sent.inspect(|tell| tell());
                let (mut has_changed, first) = self.wait_for_last_effect(&before.frame)?;
                if let (Some(element), Some(control)) = (&element, &control) {
                    self.check_aim(element, control, &before.frame, first)?;
                }
                let slider =
                    element.as_ref().filter(|_| !has_changed && matches!(asked, Action::Tap(Locator::Control(_))));
                if let Some(drag) = slider.and_then(|slider| sliding::drag_instead(slider, point)) {
                    self.send(&drag, point, &before)?;
                    has_changed = self.wait_for_effect(&before.frame)?;
                }
                (done, has_changed, None)
            }
        };
        if control.is_some() || matches!(action, Action::Launch { .. }) {
            self.touched = control.as_ref().map(|_| point);
            self.focus = control.filter(|control| control.role == Role::Field);
        }
        let describe = |action: &Action| match (action, typed) {
            // A text may be too short to be masked wherever it shows, and is still not repeated here.
            (Action::Type { into, .. }, Some(Typed::Masked)) => {
                Action::Type { text: "••••".into(), into: into.clone(), erase: 0 }.to_string()
            }
            _ => action.to_string(),
        };
        Ok(Event {
            meant: self.secrets.masked(describe(asked)),
            description: self.secrets.masked(describe(&action)),
            reason: self.secrets.masked(options.reason.to_owned()),
            after: self.passing.last().unwrap_or(&before.frame).clone(),
            time_locating: located - start,
            time_acting: self.since(located),
            action,
            element,
            before,
            has_changed,
            typed,
        })
    }

    /// Waits up to `timeout` for an element, from this sight on, and makes sure that it is still where it was seen:
    /// seeing takes time, in which a row may have been inserted above it. It touches nothing.
    pub fn aim(&mut self, locator: &Locator, sight: Sight, timeout: Duration) -> Result<(Element, Sight), AgentError> {
        self.aim_by(Self::locate, locator, sight, timeout)
    }

    pub(crate) fn aim_by(
        &mut self,
        locate: fn(&mut Self, &Locator, &Look) -> Result<Located, AgentError>,
        locator: &Locator,
        mut sight: Sight,
        timeout: Duration,
    ) -> Result<(Element, Sight), AgentError> {
        if !matches!(locator, Locator::Point(_)) {
            sight = self.after_the_next_move(sight)?;
        }
        let (start, mut moving, mut may_wait) = (self.now(), None, true);
        loop {
            let found = self.wait_from(sight, timeout.saturating_sub(self.since(start)), |agent, look| {
                Ok(locate(agent, locator, look)?.into_element(locator).map(|element| (element, look.sight.clone())))
            });
            if matches!(locator, Locator::Point(_)) {
                return found.and_then(|(element, seen)| on_screen(element.point, &seen).map(|_| (element, seen)));
            }
            if may_wait && self.wait_out_notification(&found)? {
                (sight, may_wait) = (self.glance()?, false);
                continue;
            }
            let (element, seen) = found?;
            match self.at_rest(&mut moving, &element, seen)? {
                Some(seen) => return Ok((element, seen)),
                None => sight = self.glance()?,
            }
        }
    }

    /// Gives the sight to act on, or `None` if the screen has changed since `sight`. Then the same pixels may belong to
    /// another row's twin, so the element must be located afresh.
    pub(crate) fn at_rest(
        &mut self,
        moving: &mut Option<Moving>,
        element: &Element,
        sight: Sight,
    ) -> Result<Option<Sight>, AgentError> {
        let since = moving.as_ref().map_or(self.now(), |moving| moving.since);
        if let Some(Moving { element: earlier, frame, .. }) = moving {
            let text_boxes = |element: &Element| element.lines.iter().map(|line| line.bounds).collect::<Vec<_>>();
            let has_same_text = !element.lines.is_empty() && text_boxes(element) == text_boxes(earlier);
            let has_same_pixels =
                is_unchanged(frame, &sight.frame, earlier.bounds) && earlier.bounds.contains(element.point);
            let is_late = self.since(since) > self.device.timeouts.settle.max(MIN_WAIT_FOR_REST);
            // A control that glows or plays in place never has the same pixels twice.
            if has_same_text || has_same_pixels || (is_late && element.point.distance(earlier.point) <= 1.0) {
                return Ok(Some(sight));
            }
            if is_late {
                return Err(AgentError::Moving(format!("the {element}")));
            }
        }
        // Where a screenshot takes longer than the last one has aged, another would be hardly newer when the touch lands.
        let is_fresh = |(frame, arrived): (Frame, _)| self.since(arrived) < FRESH && frame == sight.frame;
        if self.check_time > SLOW_SCREENSHOT && self.rested.clone().is_some_and(is_fresh) {
            return Ok(Some(sight));
        }
        let (start, frame) = (self.now(), self.device.capture()?);
        self.check_time = self.since(start);
        if is_unchanged(&sight.frame, &frame, element.bounds) && is_still(&sight.frame, &frame) {
            return Ok(Some(Sight { frame, ..sight }));
        }
        *moving = Some(Moving { element: element.clone(), frame: sight.frame, since });
        self.keep(frame);
        Ok(None)
    }

    fn ask_gate(
        &mut self,
        gate: &Gate,
        action: &Action,
        control: Option<&Control>,
        sight: &Sight,
    ) -> Result<(), AgentError> {
        let step = match (action, control) {
            (Action::Type { text, .. }, _) => Step::Type { field: None, text: text.clone(), erase: 0 },
            (Action::Press(keys), _) if keys.contains(&Key::ENTER) => Step::Enter,
            (_, Some(control)) => Step::Tap(control.clone()),
            _ => return Ok(()),
        };
        let refusal = |harm| AgentError::Refused { action: self.secrets.masked(action.to_string()), harm };
        gate.check(&step, &sight.screen, &mut self.matcher).map(refusal).map_or(Ok(()), Err)
    }

    /// Gives the device an action other than typing, and gives back what that came to.
    fn send(&mut self, action: &Action, point: Point, sight: &Sight) -> Result<Action, AgentError> {
        let (device, screen) = (&mut self.device, sight.frame.bounds());
        match action {
            Action::Tap(_) => device.perform(&Input::Tap(point))?,
            Action::DoubleTap(_) => device.perform(&Input::DoubleTap(point))?,
            Action::LongPress(_) => device.perform(&Input::LongPress(point))?,
            Action::Scroll(toward) => device.perform(&scrolling::stroke(&sight.screen, *toward))?,
            Action::Swipe(finger) => device.perform(&swipe_within(screen, *finger))?,
            &Action::Stroke { from, to, duration } => {
                device.perform(&Input::Swipe { from: on_screen(from, sight)?, to: on_screen(to, sight)?, duration })?
            }
            &Action::Drag { from, to } => {
                device.perform(&Input::Drag { from: on_screen(from, sight)?, to: on_screen(to, sight)? })?
            }
            &Action::TwoFingers { from, to, duration } => {
                from.iter().chain(&to).try_for_each(|&point| on_screen(point, sight).map(drop))?;
                device.perform(&Input::TwoFingers { from, to, duration })?
            }
            Action::PullUp(height) => {
                let [from, to] =
                    [*height, height - PULL_PERCENT].map(|y| Point::new(screen.centre().x, screen.height() * y / 100));
                device.perform(&Input::Swipe { from, to, duration: Duration::from_millis(400) })?
            }
            Action::Press(keys) => device.perform(&Input::Press(keys.clone()))?,
            Action::HideKeyboard => _ = device.hide_keyboard()?,
            Action::Open(what) => {
                return match self.open_by_name(what)? {
                    Some(opening) => self.send(&opening, point, sight),
                    None => Ok(self.device.foreground()?.map_or(action.clone(), |package| Action::launch(&package))),
                };
            }
            Action::OpenLink { link, package } => device.open_link_in(link, package.as_deref())?,
            Action::Launch { package, restarts, extras } => {
                if *restarts {
                    device.perform(&Input::Stop(package.clone()))?;
                }
                device.launch_with_extras(package, extras)?
            }
            Action::Stop(package) => device.perform(&Input::Stop(package.clone()))?,
            Action::Kill(package) => device.kill(package)?,
            Action::ClearData(package) => device.clear_data(package)?,
            Action::Rotate(turns) => device.rotate(*turns)?,
            Action::Set(switch, is_on) => device.set(*switch, *is_on)?,
            Action::Type { .. } | Action::Wait => {}
        }
        Ok(action.clone())
    }

    /// Waits for the screen to settle after an input, and says whether it changed.
    pub(crate) fn wait_for_effect(&mut self, before: &Frame) -> Result<bool, AgentError> {
        let settled = self.device.settle(Some(before))?;
        Ok(self.note_effect(before, settled))
    }

    /// The same for the input that ends a step, after which the hierarchy may be wanted. Also gives the first frame after it.
    fn wait_for_last_effect(&mut self, before: &Frame) -> Result<(bool, Frame), AgentError> {
        let (settled, views) = match self.hierarchy.is_expected {
            true => self.device.settle_and_dump(Some(before))?,
            false => (self.device.settle_with_preview(Some(before), &mut |frame| self.vision.preview(frame))?, None),
        };
        if let Some(views) = views {
            self.hierarchy.latest = Some((settled.frame.clone(), self.now(), Ok(views)));
        }
        // A stream's first frames may be from before the touch landed.
        let first_change = settled.passing.first().unwrap_or(&settled.frame);
        let first = if self.device.is_streaming() { first_change } else { &settled.first }.clone();
        Ok((self.note_effect(before, settled), first))
    }

    fn note_effect(&mut self, before: &Frame, settled: Settled) -> bool {
        let has_changed = !settled.passing.is_empty() || !is_same(before, &settled.frame);
        self.passing = [before.clone()].into_iter().chain(settled.passing).chain([settled.frame.clone()]).collect();
        self.rested = settled.is_still.then(|| (settled.frame.clone(), self.now()));
        self.keep(settled.frame);
        has_changed
    }
}

/// Where an element was last seen, while it is waited for to hold still.
#[derive(Debug)]
pub struct Moving {
    element: Element,
    frame: Frame,
    since: std::time::Instant,
}

fn on_screen(point: Point, sight: &Sight) -> Result<Point, AgentError> {
    let screen = sight.frame.bounds();
    if screen.contains(point) { Ok(point) } else { Err(AgentError::OffScreen(point, screen)) }
}
