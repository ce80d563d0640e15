//! What must show before a wish is called met. "The screen changed" is never enough.

use tapsight_matching::{reads_as, words};
use tapsight_screen::{Direction, Element, Role, State};

use super::Pursuit;
use super::candidates::Candidate;
use super::commit::Work;
use super::complaints::is_same_form;
use super::finishing::{asks_the_user, new_question};
use super::opening::LONG_SEARCH;
use super::rows::{has_arrow, is_an_address};
use super::scales;
use crate::form::Field;
use crate::goal::{Kind, Wish};
use crate::layout::{heading, subheading};
use crate::navigator::{View, keeps_half_of};
use crate::terms::{Fit, WordSet, is_in};
use crate::{Control, Next, PageId, Secrets, Step};

/// How much of its spelling a struck label keeps.
const MISREAD: f64 = 0.5;
/// Evidence may come late, or on the page before.
const MAX_WAITS: usize = 3;
const MAX_LOOKS: usize = 8;

/// An item of the user's as it stood in its list.
#[derive(Clone, Debug)]
pub(super) struct Item {
    label: String,
    page: PageId,
    /// The labels of the rows above and below it.
    neighbours: Vec<String>,
    /// The buttons that stood above its list.
    buttons: Vec<Control>,
}

impl Item {
    pub(super) fn among(item: &Control, view: &View) -> Self {
        let is_alike = |other: &&Control| {
            other.role == item.role
                && !other.is_icon
                && (other.bounds.left - item.bounds.left).abs() < item.bounds.height()
                && (other.bounds.height() - item.bounds.height()).abs() * 3 < item.bounds.height()
        };
        let title = heading(&view.screen).map(|title| title.bounds);
        let rows: Vec<_> = view.controls.iter().filter(is_alike).filter(|other| Some(other.bounds) != title).collect();
        let at = rows.iter().position(|row| row.bounds == item.bounds).unwrap_or(0);
        let beside = [at.checked_sub(1), Some(at + 1)].into_iter().filter_map(|at| Some(rows.get(at?)?.label.clone()));
        // "3 entries" under a list changes with it, and "#3" is a line of the item's own.
        let is_a_count = |label: &String| matches!(&words(label)[..], [number, things] if number.parse::<u32>().is_ok() && things.ends_with('s'));
        let neighbours = beside.filter(|label| !is_a_count(label) && !label.starts_with('#')).collect();
        let is_above = |button: &&Control| {
            matches!(button.role, Role::Button | Role::Tab | Role::Link) && button.bounds.bottom < item.bounds.top
        };
        let buttons = view.controls.iter().filter(is_above).cloned().collect();
        Self { label: item.label.clone(), page: view.page, neighbours, buttons }
    }

    /// Whether this button stood above its list too. A notice may have pushed it down since.
    pub(super) fn was_listed_under(&self, button: &Control) -> bool {
        self.buttons
            .iter()
            .any(|old| old.label == button.label && (old.point.x - button.point.x).abs() < button.bounds.height())
    }
}

/// Something that a step must have brought about.
#[derive(Clone, Debug)]
pub(super) enum Check {
    /// A toggle shows this state. An option's list may close instead, and then its setting must not show a rival.
    Toggle { toggle: Box<Control>, is_on: bool, list: Box<View> },
    /// A slider shows the wish's value.
    Slider(Box<Control>),
    /// So does the stepper beside this name.
    Stepper(Box<Control>),
    /// A command or an option had an effect.
    Used { control: Box<Control>, before: Box<View>, has_changed: bool },
    /// A form or dialog has gone.
    Sent { button: String, form: Box<View>, has_changed: bool },
}

impl Check {
    pub(super) fn after_using(wish: &Wish, used: &Candidate, before: &View, has_changed: bool) -> Self {
        let before = Box::new(before.clone());
        match &used.toggle {
            Some(toggle) => {
                // A checkbox may be taken for a radio button, which a tap never turns off.
                let is_on = (toggle.role == Role::Radio && !wish.is_forbidding()) || !toggle.is(State::Checked);
                Self::Toggle {
                    toggle: Box::new(Control { label: used.control.label.clone(), ..toggle.clone() }),
                    is_on,
                    list: before,
                }
            }
            None if used.control.role == Role::Slider => Self::Slider(Box::new(used.control.clone())),
            None => Self::Used { control: Box::new(used.control.clone()), before, has_changed },
        }
    }
}

/// The elements that show a text. A long one may be cut off.
fn showing<'a>(view: &'a View, text: &'a str, is_whole: bool) -> impl Iterator<Item = &'a Element> {
    let shows = move |shown: &str| {
        let start = shown.trim_end_matches(['…', '.']);
        let is_cut_off =
            start.len() + 1 < shown.len() && start.len() >= 6 && text.to_lowercase().starts_with(&start.to_lowercase());
        reads_as(text, shown) || is_cut_off || (!is_whole && Fit::between(text, shown).is_whole())
    };
    let elements = view.screen.elements.iter().filter(|element| !element.lines.is_empty());
    elements.filter(move |element| shows(&element.text()) || element.lines.iter().any(|line| shows(&line.text)))
}

/// How often a text shows outside any field.
fn count(view: &View, text: &str, is_whole: bool) -> usize {
    let is_an_echo = |element: &Element| is_an_address(&element.label) && !is_an_address(text);
    showing(view, text, is_whole).filter(|element| element.role != Role::Field && !is_an_echo(element)).count()
}

/// The same for a value that was typed. A field without a frame passes for a row, and is known by not having changed.
fn count_typed(view: &View, value: &str, work: &Work) -> usize {
    let is_as_typed = |now: &Element| {
        let mut old =
            work.as_typed.iter().filter(|old| old.page == view.page).flat_map(|old| showing(old, value, false));
        old.any(|old| old.bounds.contains(now.point) && (work.is_unsent || old.role != Role::Field))
    };
    showing(view, value, false).filter(|now| now.role != Role::Field && !is_as_typed(now)).count()
}

/// The toggle as it is now, found by its label, or else by its place on a screen that has not moved.
fn toggle_now<'a>(toggle: &Control, list: &View, view: &'a View) -> Option<&'a Control> {
    let named = view
        .controls
        .iter()
        .filter(|other| other.label == toggle.label || reads_as(&toggle.label, &other.label))
        .filter_map(|row| row.toggle(&view.controls));
    let in_its_place = || {
        view.controls.iter().find(|other| {
            other.role.is_toggle()
                && other.bounds.contains(toggle.point)
                && view.page == list.page
                && (other.label.is_empty()
                    || toggle.label.is_empty()
                    || Fit::between(&toggle.label, &other.label).precision() >= 0.5)
        })
    };
    // A ticked task is often struck through and moved, and then its label is misread.
    let misread = || {
        let is_new =
            |other: &&Control| other.role.is_toggle() && list.controls.iter().all(|old| old.label != other.label);
        let mut new = view
            .controls
            .iter()
            .filter(is_new)
            .filter(|other| strsim::normalized_levenshtein(&other.label, &toggle.label) >= MISREAD);
        new.next().filter(|_| new.next().is_none())
    };
    // The heading above it, or the note below, may have been taken for a part of its label.
    let within = || {
        let ends_with_it = |other: &&Control| {
            !toggle.label.is_empty()
                && (other.label.ends_with(&format!(" {}", toggle.label))
                    || other.label.starts_with(&format!("{} ", toggle.label)))
        };
        view.controls
            .iter()
            .filter(|other| other.role.is_toggle() && list.control(&other.key()).is_none())
            .find(ends_with_it)
    };
    named
        .min_by_key(|other| (other.point.y - toggle.point.y).abs())
        .or_else(in_its_place)
        .or_else(misread)
        .or_else(within)
}

impl Pursuit {
    /// The toggle that a look has flipped, against expectation.
    pub(super) fn flipped_by(&self, looked_at: &Candidate, before: &View) -> Option<Control> {
        let toggle = looked_at.toggle.as_ref()?;
        let now = toggle_now(
            &Control { label: looked_at.control.label.clone(), ..toggle.clone() },
            before,
            &self.navigator.view,
        )?;
        (self.navigator.view.screen.overlay.is_none() && now.is(State::Checked) != toggle.is(State::Checked))
            .then(|| now.clone())
    }

    /// Moves each check that the screen now bears out into the evidence.
    pub(super) fn settle_checks(&mut self, wish: &Wish) {
        let (view, Some(work)) = (&self.navigator.view, &mut self.progress.work) else { return };
        work.checks.retain(|check| {
            if let Check::Slider(control) | Check::Stepper(control) = check {
                let shown = scales::shown(control, view).filter(|shown| scales::wanted(wish, control) == Some(*shown));
                work.context.spent |= shown.map(|shown| wish.fit(&shown.to_string()).spelled).unwrap_or_default();
                work.evidence.extend(shown.map(|shown| format!("{control} now shows {shown}")));
                return shown.is_none();
            }
            let Check::Toggle { toggle, is_on, list } = check else { return true };
            let is_right = toggle_now(toggle, list, view).is_some_and(|now| now.is(State::Checked) == *is_on);
            work.evidence.extend(is_right.then(|| format!("{toggle} is now {}", if *is_on { "on" } else { "off" })));
            !is_right
        });
    }

    /// Whether a toggle that was touched shows the wrong state, or a scale the wrong number. Its form must then not be confirmed.
    pub(super) fn has_a_wrong_input(&self, wish: &Wish) -> bool {
        let has_number = !wish.entries.is_empty() && (wish.number().is_some() || wish.share().is_none());
        let is_wrong = |check: &Check| {
            matches!(check, Check::Toggle { toggle, list, .. } if toggle_now(toggle, list, &self.navigator.view).is_some())
                || matches!(check, Check::Slider(control) | Check::Stepper(control) if scales::shown(control, &self.navigator.view).is_some() && has_number)
        };
        self.progress
            .work
            .iter()
            .any(|work| work.checks.iter().any(|check| is_wrong(check) || self.rival_option(work, check).is_some()))
    }

    /// The option that a form's drop-down shows in place of the one that was touched.
    fn rival_option(&self, work: &Work, check: &Check) -> Option<String> {
        let (view, Check::Used { control, before, .. }) = (&self.navigator.view, check) else { return None };
        let is_an_option = |text: &str| {
            !work.labels_of_the_form.iter().any(|label| label.contains(text))
                && before.screen.texts.iter().any(|line| line.text == text)
        };
        let is_due = work.is_unsent
            && !work.labels_of_the_form.is_empty()
            && is_an_option(&control.label)
            && showing(view, &control.label, false).next().is_none();
        let rival = view.controls.iter().find(|shown| has_arrow(shown, view) && is_an_option(&shown.label));
        rival.filter(|_| is_due).map(|rival| rival.label.clone())
    }

    /// Claims the wish if all its evidence shows. Otherwise it waits, goes to look, and at last says what is missing.
    pub(super) fn verify(&mut self, wish: &Wish) -> Next {
        let Some(work) = self.progress.work.clone() else { return Next::Stuck(self.gap()) };
        let missing = match self.proof(wish, &work) {
            Ok(evidence) => return Next::Done([work.evidence, evidence].concat().join(", and ")),
            Err(missing) => missing,
        };
        let list = self.progress.item.as_ref().map_or(work.origin.page, |item| item.page);
        let is_elsewhere = self.navigator.view.page != list
            && self.navigator.trail.contains(&list)
            && !work.is_unsent
            && !self.navigator.barred.contains(&(self.navigator.view.page, crate::Move::Back));
        let (has_changed_something, has_keyboard) =
            (self.changes.0.len() > self.changes.1, self.navigator.should_hide_keyboard());
        // No look can make up for a name that was never used.
        let is_in_a_list = has_changed_something
            && self.unused_names(wish, &work).is_empty()
            && (matches!(wish.kind, Kind::Delete | Kind::Rename) || wish.kind == Kind::Add && !work.typed.is_empty());
        let is_out_of_view = |check: &Check| matches!(check, Check::Toggle { toggle, list, .. } if list.page == self.navigator.view.page && toggle_now(toggle, list, &self.navigator.view).is_none());
        // An app may draw its settings anew, from the top, when one changes.
        if work.checks.iter().any(is_out_of_view)
            && let Some(scroll) = self.scroll_form("to see the switch again".into())
        {
            return scroll;
        }
        let Some(work) = &mut self.progress.work else { return Next::Stuck(missing) };
        if is_in_a_list && has_keyboard {
            return Step::HideKeyboard.because("it may cover the result");
        } else if has_changed_something && work.waits < MAX_WAITS {
            work.waits += 1;
            return Step::Wait.because("the result may come late");
        } else if is_in_a_list && work.looks < MAX_LOOKS && self.navigator.view.screen.overlay.is_none() {
            work.looks += 1;
            let look = if is_elsewhere {
                Some(Step::Back.because("the result should show in the list"))
            } else {
                // Something new goes to one end of its list or the other.
                let toward = if work.is_at_the_end || !self.navigator.can_scroll(Direction::Down) {
                    Direction::Up
                } else {
                    Direction::Down
                };
                work.is_at_the_end = toward == Direction::Up;
                let may_scroll =
                    wish.kind == Kind::Add && self.navigator.view.is_full() && self.navigator.can_scroll(toward);
                may_scroll.then(|| Step::Scroll(toward).because("to look for the result"))
            };
            return look.unwrap_or(Next::Stuck(missing));
        }
        if self.progress.work.as_ref().is_some_and(|work| self.is_sign_in_left(wish, work)) {
            self.fail(missing)
        } else {
            Next::Stuck(missing)
        }
    }

    /// A form that still asks for its password has turned the values down, whether or not it says so anew.
    fn is_sign_in_left(&self, wish: &Wish, work: &Work) -> bool {
        let view = &self.navigator.view;
        wish.kind == Kind::Do
            && is_same_form(view, &work.origin)
            && view.fields().iter().any(|field| Secrets::is_secret_name(&field.name))
    }

    /// Whether a value lies in a form that the search has opened, and that has shown a button to save it.
    fn has_left_its_form_unsent(&self, wish: &Wish, work: &Work) -> bool {
        let known = &self.navigator.map.page(self.navigator.view.page).controls;
        wish.kind == Kind::Choose
            && work.is_unsent
            && !work.typed.is_empty()
            && work.confirmations == 0
            && self.intents.len() == 1
            && self.progress.start.as_ref().is_some_and(|start| start.page != work.origin.page)
            && known
                .iter()
                .any(|known| known.control.role == Role::Button && crate::answers::saves(&known.control.label))
    }

    /// The wish's names and numbers that nothing has accounted for.
    fn unused_names(&self, wish: &Wish, work: &Work) -> WordSet {
        let view = &self.navigator.view;
        let has_slid = work.checks.iter().any(|check| matches!(check, Check::Slider(_)));
        // A name that only says where, such as an app's or a list's, counts if the screen shows it outside other rows.
        let is_about_it = |element: &&Element| {
            !matches!(element.role, Role::Row | Role::Checkbox)
                || heading(&view.screen) == Some(element)
                || work.typed.iter().any(|value| Fit::between(value, &element.text()).is_whole())
        };
        let texts = view.screen.elements.iter().filter(is_about_it).map(Element::text);
        let shown = texts.fold(WordSet::default(), |all, text| all | wish.fit(&text).spelled);
        let excused =
            [(shown, !work.typed.is_empty()), (wish.values, has_slid)].into_iter().filter(|(_, applies)| *applies);
        excused.fold(self.words_left(wish) & wish.names, |unmet, (words, _)| unmet - words)
    }

    /// The evidence for a wish, or what is missing of it.
    pub(super) fn proof(&self, wish: &Wish, work: &Work) -> Result<Vec<String>, String> {
        let view = &self.navigator.view;
        let mut evidence =
            work.checks.iter().map(|check| self.bears_out(wish, work, check)).collect::<Result<Vec<_>, _>>()?;
        let unmet = self.unused_names(wish, work);
        let (fields, is_form_open) = (
            view.fields(),
            self.navigator.trail.contains(&work.origin.page)
                && view.page != work.origin.page
                && work.confirmations == 0
                && !work.target.control.declines(),
        );
        // What a long search takes for a field may be any text.
        let is_come_upon = work.target.control.role == Role::Field
            && work.confirmations == 0
            && self.progress.tried.len() > LONG_SEARCH;
        let is_unanswered = work.is_unsent
            && view.page != work.origin.page
            && view.is_dialog()
            && view.controls.iter().any(Control::affirms)
            && self.intents.len() == 1;
        if is_unanswered {
            return Err("its dialog is still open".into());
        } else if wish.kind == Kind::Delete
            && let Some(question) = new_question(view, &work.origin)
            && (asks_the_user(question) || view.controls.iter().any(Control::declines))
        {
            return Err(format!("the app still asks {question:?}"));
        } else if wish.kind == Kind::Do
            && (is_form_open || is_come_upon)
            && work.is_unsent
            && !work.typed.is_empty()
            && self.intents.len() == 1
            && !is_in("edit write", &wish.verb)
        {
            return Err("its form was filled, and nothing was found to send it".into());
        } else if work.has_withheld_its_value(wish) {
            return Err(format!("nothing has taken {:?}", wish.say(wish.values)));
        } else if self.has_left_its_form_unsent(wish, work) {
            return Err("the field was filled, but its form's button was not pressed".into());
        } else if !unmet.is_empty() {
            return Err(format!("nothing on the screen stands for {:?}", wish.say(unmet)));
        } else if is_form_open && work.typed.is_empty() && work.checks.len() == 1 && work.target.toggle.is_none() {
            // The target has only opened something.
            let is_a_value = wish.kind == Kind::Choose
                && work.target.fit.spelled.meets(if wish.values.is_empty() { wish.objects } else { wish.values })
                && view.screen.overlay.is_none();
            let was_there = |field: &Field| {
                work.origin.fields().iter().any(|old| {
                    (&old.name, &old.shown) == (&field.name, &field.shown)
                        && old.control.bounds.gap_across(field.control.bounds) < 0
                }) && keeps_half_of(&work.origin.controls, &view.controls)
            };
            let needs_values = fields.iter().any(|field| !field.is_search_box(&view.controls) && !was_there(field));
            match wish.kind {
                Kind::Add if wish.entries.is_empty() => {
                    return Ok(vec![format!("{} opened its form", work.target.control)]);
                }
                Kind::Do if needs_values && is_in("edit start begin reply write", &wish.verb) => {}
                Kind::Do | Kind::Add if needs_values => {
                    return Err("it needs a form filled in; give its values with --with NAME=VALUE".into());
                }
                Kind::Do | Kind::Add | Kind::Open
                    if view.screen.overlay.is_none() || !view.is_dialog() && self.words_left(wish).is_empty() => {}
                _ if is_a_value => {}
                _ => return Err(format!("{} opened a screen on which nothing meets the goal", work.target.control)),
            }
        }
        let item = self.progress.item.clone().or_else(|| {
            Some(Item {
                label: work.context.item.clone()?,
                page: view.page,
                neighbours: Vec::new(),
                buttons: Vec::new(),
            })
        });
        match (wish.kind, item, work.typed.first()) {
            _ if self.is_sign_in_left(wish, work) => {
                return Err("the form is still there; check its values, or give them with --with NAME=VALUE".into());
            }
            (Kind::Add, _, None) if let Some(value) = self.unplaced_value(wish) => {
                return Err(format!("no field took {value:?}"));
            }
            (Kind::Search, _, None) if !wish.entries.is_empty() => return Err("no search box took the query".into()),
            // One of several fields may pass for plain text, and the others give the form away.
            (Kind::Add, ..)
                if work.typed.len() > 1
                    && fields
                        .iter()
                        .any(|field| work.typed.iter().any(|value| Fit::between(value, &field.shown).is_exact())) =>
            {
                return Err("the form is still open".into());
            }
            (Kind::Add, _, Some(_)) => {
                let is_new = |value: &&String| count_typed(view, value, work) > count(&work.origin, value, false);
                let added = work
                    .typed
                    .iter()
                    .find(is_new)
                    .ok_or_else(|| format!("{:?} does not show outside its field", work.typed[0]))?;
                evidence.push(format!("{added:?} now shows"));
            }
            (Kind::Delete, Some(item), _) if work.target.toggle.is_none() => {
                evidence.push(self.is_replaced(&item, None)?)
            }
            (Kind::Rename, Some(item), Some(name)) => evidence.push(self.is_replaced(&item, Some(name))?),
            (Kind::Rename, None, Some(name)) if count(view, name, false) > 0 => {
                evidence.push(format!("{name:?} now shows"))
            }
            (Kind::Rename, ..) => return Err("the new name does not show".into()),
            _ => {}
        }
        evidence.retain(|line| !line.is_empty());
        Ok(evidence)
    }

    fn bears_out(&self, wish: &Wish, work: &Work, check: &Check) -> Result<String, String> {
        let view = &self.navigator.view;
        match check {
            Check::Toggle { toggle, list, is_on } => match toggle_now(toggle, list, view) {
                Some(_) => Err(format!("{toggle} did not turn {}", if *is_on { "on" } else { "off" })),
                None if self.navigator.trail.contains(&list.page) || !*is_on => {
                    Err(format!("{toggle} was touched, but its state can no longer be seen"))
                }
                None => self.is_chosen(toggle, list, work),
            },
            Check::Stepper(name) => Err(format!("{name} does not show the number")),
            Check::Slider(slider)
                if wish.number().is_some()
                    && let Some(shown) = scales::shown(slider, view) =>
            {
                Err(format!("{slider} shows {shown}"))
            }
            Check::Slider(slider) => {
                let is_beside = |line: &&tapsight_screen::TextLine| {
                    line.bounds.gap_down(slider.bounds) < 2 * slider.bounds.height()
                };
                let shown = view.screen.live_texts().filter(is_beside).find(|line| {
                    wish.fit(&line.text).spelled.holds(wish.values & wish.names) && wish.values.meets(wish.names)
                });
                let now = view.slider_at(slider);
                let stands = |value: f32| format!("{slider} stands at {:.0}%", value * 100.0);
                match (shown, now.and_then(|now| now.value)) {
                    (Some(line), _) => Ok(format!("{slider} shows {:?}", line.text)),
                    (None, Some(value)) if now.zip(wish.share()).is_some_and(|(now, share)| now.is_at(share)) => {
                        Ok(stands(value))
                    }
                    (None, Some(value)) => Err(stands(value)),
                    (None, None) => Err(format!("{slider} was moved, but its value cannot be read")),
                }
            }
            Check::Used { control, .. } if let Some(rival) = self.rival_option(work, check) => {
                Err(format!("{:?} was touched, but its drop-down shows {rival:?}", control.label))
            }
            Check::Used { control, before, has_changed } => {
                match *has_changed || view.fingerprint != before.fingerprint {
                    false => Err(format!("nothing showed when {control} was touched")),
                    // A setting's name stays in its place when a tap on it closes a menu nearby. It is no option.
                    true if wish.kind == Kind::Choose
                        && control.role == Role::Text
                        && view
                            .controls
                            .iter()
                            .any(|now| now.label == control.label && now.bounds.contains(control.point)) =>
                    {
                        Err(format!("{control} does not look chosen"))
                    }
                    true if wish.kind == Kind::Open && view.page == before.page && control.role == Role::Text => {
                        Err(format!("{control} has opened nothing"))
                    }
                    true if wish.kind == Kind::Choose && !self.navigator.trail.contains(&before.page) => {
                        self.is_chosen(control, before, work)
                    }
                    true if wish.kind == Kind::Toggle
                        && view.controls.iter().any(|now| now.label == control.label && now.state == control.state) =>
                    {
                        Err(format!("{control} shows no state"))
                    }
                    true => Ok(format!("{control} was used")),
                }
            }
            Check::Sent { button, form, has_changed } => match *has_changed || view.fingerprint != form.fingerprint {
                // A search may show its results as it is typed, and then Enter has nothing to do.
                false if wish.kind == Kind::Search => Ok(String::new()),
                false => Err(format!("nothing showed when {button} was pressed")),
                // A button that does not say that it saves may as well have led away from the form.
                true if matches!(wish.kind, Kind::Choose | Kind::Toggle)
                    && form.screen.overlay.is_none()
                    && form
                        .controls
                        .iter()
                        .any(|each| each.to_string() == *button && !each.is_icon && !each.saves())
                    && work.typed.iter().all(|value| count(view, value, false) == 0) =>
                {
                    Err(format!("nothing shows that {button} has saved it"))
                }
                true => Ok(format!("it was confirmed with {button}")),
            },
        }
    }

    /// An option whose list has closed. The row that opened the list, if it shows a value, must not show another option.
    fn is_chosen(&self, option: &Control, list: &View, work: &Work) -> Result<String, String> {
        let rows = self
            .navigator
            .view
            .controls
            .iter()
            .filter(|row| work.context.way.contains(&row.label) && row.label != option.label);
        let shown: Vec<_> = rows.map(|row| row.detail.as_str()).filter(|detail| !detail.is_empty()).collect();
        let is_rival = |value: &str| {
            list.controls
                .iter()
                .any(|rival| rival.label != option.label && Fit::between(&rival.label, value).is_exact())
        };
        match shown.iter().find(|value| Fit::between(&option.label, value).is_whole()) {
            Some(value) => Ok(format!("its setting now shows {value:?}")),
            None if shown.iter().any(|value| is_rival(value)) => {
                Err(format!("{option} was touched, but its setting shows another value"))
            }
            None => Ok(format!("{option} was chosen, and its list closed")),
        }
    }

    /// An item is gone, or has this name instead, and its neighbours are as they were.
    fn is_replaced(&self, item: &Item, name: Option<&String>) -> Result<String, String> {
        let (view, label) = (&self.navigator.view, &item.label);
        let lost = item.neighbours.iter().find(|neighbour| count(view, neighbour, true) == 0);
        let titles = [self.title()].into_iter().chain(subheading(&view.screen).map(|heading| heading.label.as_str()));
        let is_its_own_page = name.is_some_and(|name| {
            titles.into_iter().any(|title| Fit::between(name, title.rsplit(": ").next().unwrap_or_default()).is_exact())
        });
        // On its page, the name that an address was made from may stay in small letters.
        let is_a_slug = |old: &Element| is_its_own_page && old.label != *label && old.label == label.to_lowercase();
        let left =
            count(view, label, true).saturating_sub(showing(view, label, true).filter(|old| is_a_slug(old)).count());
        match name {
            _ if left > 0 || view.screen.overlay.is_some() => Err(format!("{label:?} is still there")),
            // With no neighbour to vouch for it, only its own list can show that it is gone.
            None if item.neighbours.is_empty()
                && view.page != item.page
                && self.navigator.trail.contains(&item.page) =>
            {
                Err(format!("the list that held {label:?} does not show"))
            }
            Some(name) if count(view, name, false) == 0 => Err(format!("{name:?} does not show")),
            _ if lost.is_some() && !is_its_own_page => {
                Err(format!("{:?}, which stood beside {label:?}, does not show", lost.unwrap_or(label)))
            }
            Some(name) => Ok(format!("{name:?} stands where {label:?} stood")),
            None => Ok(format!("{label:?} is gone, and its neighbours are not")),
        }
    }
}
