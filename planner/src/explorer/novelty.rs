//! Which move is most likely to show something new. The values were chosen on the recorded apps of `score-apps`.

use std::collections::HashMap;

use tapsight_screen::{Affordance, Direction, Role, State};

use super::{Explorer, Outcome, SLACK, Trial};
use crate::layout::{hash, pattern};
use crate::navigator::Way;
use crate::{Control, Move, PageId};

/// A move's value is divided among its own step and those on the way to it, each of which counts for this much.
const PER_STEP: f32 = 0.4;
/// A move is made on at most this many views of one screen.
const MOST_TRIES: usize = 8;
/// For a list that has opened nothing new; and for a menu, or when all else is done.
const MOST_SCROLLS: [usize; 2] = [12, 60];
/// A list with this many like rows is sampled.
const LONG_LIST: usize = 8;
const SHORT_LIST: usize = 4;
/// With no more screens than this, the app itself may still lie behind a welcome page or a form.
const ENTRANCE: usize = 6;
/// The value of a drawer's row, and of the icon that may open one. A drawer lists an app's parts, so it comes first.
const IN_A_DRAWER: f32 = 1.9;
/// The value of a tab, and of the first of a list's rows, which tells whether they are a menu. Both are worth more than
/// the way back to the menu that led here.
const A_WAY_ON: f32 = 1.4;
/// The value of what is tried only when all else is done.
const UNLIKELY: f32 = 0.05;

fn are_alike(a: &Control, b: &Control) -> bool {
    let is_near = |a: i32, b: i32, of: i32| (a - b).abs() * 4 <= of;
    let height = a.bounds.height();
    a.role == b.role
        && is_near(a.bounds.left, b.bounds.left, height)
        && is_near(height, b.bounds.height(), height)
        && (!a.is_icon || a.label == b.label)
}

/// What a label has done on all other screens.
#[derive(Default)]
struct Reputation {
    tries: usize,
    nothing: usize,
}

/// What the taps on some like controls have done.
#[derive(Default)]
struct Harvest {
    taps: usize,
    /// Those that opened no screen.
    idle: usize,
    /// The screens that they opened. One that several moves lead to is shared among them.
    screens: f32,
}

impl Harvest {
    fn add(&mut self, outcome: &Outcome, entrances: &HashMap<PageId, usize>) {
        match outcome {
            Outcome::Skipped | Outcome::Refused(_) => return,
            Outcome::Led(to) => self.screens += entrances.get(to).map_or(0.0, |count| 1.0 / *count as f32),
            Outcome::Nothing | Outcome::Changed => self.idle += 1,
            _ => {}
        }
        self.taps += 1;
    }

    /// Above nought for a menu, whose rows each open a screen of their own; below it for a feed or a row of commands.
    fn promise(&self) -> f32 {
        (self.screens + 0.5) / (self.taps as f32 + 1.0) - 0.5
    }
}

/// One screen's controls, and what has been tried on it.
struct Ground<'a> {
    explorer: &'a Explorer,
    id: PageId,
    is_here: bool,
    /// Each with whether it is out of view.
    controls: Vec<(&'a Control, bool)>,
    /// Each with its label's pattern.
    tried: Vec<(&'a Control, String, &'a Trial)>,
    /// How many moves lead to each screen.
    entrances: &'a HashMap<PageId, usize>,
}

/// The first word of a tapped label. An app's "Add a note" and "Add a list" are likely to do alike.
fn verb_of(made: &Move) -> Option<&str> {
    let Move::Tap(key) = made else { return None };
    key.split([' ', '#']).next().filter(|word| word.starts_with(char::is_alphabetic))
}

impl Explorer {
    /// What the buttons and icons that open with each word have done, on all screens.
    fn harvests_by_verb(&self, entrances: &HashMap<PageId, usize>) -> HashMap<&str, Harvest> {
        let mut verbs = HashMap::<_, Harvest>::new();
        for (id, page) in self.navigator.map.pages().iter().filter(|(id, _)| !self.navigator.drawers.contains(id)) {
            for trial in self.record.trials(*id) {
                let is_a_command = page.control(&trial.made).is_some_and(|control| {
                    matches!(control.role, Role::Button | Role::Icon | Role::Link) && !control.leads_up()
                });
                if let Some(verb) = verb_of(&trial.made).filter(|_| is_a_command) {
                    verbs.entry(verb).or_default().add(&trial.outcome, entrances);
                }
            }
        }
        verbs
    }

    /// The moves that are left, the best first. Those on screens with no known way to them lie behind a restart.
    pub(super) fn choices(&self, ways: &HashMap<PageId, Way>) -> Vec<(PageId, Move)> {
        let (mut reputations, mut entrances) = (HashMap::<&Move, Reputation>::new(), HashMap::new());
        for (page, trial) in
            self.record.pages().flat_map(|page| self.record.trials(page).iter().map(move |trial| (page, trial)))
        {
            let reputation = reputations.entry(&trial.made).or_default();
            reputation.tries += 1;
            reputation.nothing += usize::from(trial.outcome == Outcome::Nothing);
            let leads_up = self
                .navigator
                .map
                .pages()
                .get(&page)
                .and_then(|page| page.control(&trial.made))
                .is_none_or(Control::leads_up);
            if let (Outcome::Led(to), false) = (&trial.outcome, leads_up) {
                *entrances.entry(*to).or_default() += 1;
            }
        }
        let verbs = self.harvests_by_verb(&entrances);
        let afresh = self.record.starts().last().map(|&start| self.navigator.ways_from(start, &[])).unwrap_or_default();
        let mut choices = Vec::new();
        for page in self.record.pages().filter(|page| self.navigator.map.pages().contains_key(page)) {
            let Some(length) = ways.get(&page).map(|way| way.length).or(afresh.get(&page).map(|way| way.length + 3))
            else {
                continue;
            };
            let share = if self.navigator.drawers.contains(&page) { 1.0 } else { self.effort.share(page) };
            for (made, value) in Ground::of(self, page, &entrances).moves() {
                let known = reputations.get(&made).filter(|_| {
                    (made.key().is_some() || made == Move::Pull) && self.record.trial(page, &made).is_none()
                });
                let worn =
                    known.map_or(0.0, |known| (0.2 + 0.06 * known.nothing as f32 + 0.04 * known.tries as f32).min(0.6));
                let kin = verb_of(&made).and_then(|verb| verbs.get(verb)).map_or(0.0, Harvest::promise);
                let worn = if kin > 0.1 { -2.0 * kin } else { worn };
                let chance = (hash(&format!("{} {made:?}", self.seed)) % 100) as f32 / 2000.0;
                if self.spent.get(&(page, made.clone())).is_none_or(|spent| *spent <= length + SLACK) {
                    // Without this, two controls at the ends of a list would each draw it away from the other.
                    let resolve = f32::from(self.heading_for.as_ref() == Some(&(page, made.clone()))) * 0.4;
                    let value = value * (1.0 - worn + chance) * (1.0 + resolve) * share;
                    choices.push((value / (1.0 + PER_STEP * length as f32), page, made));
                }
            }
        }
        choices.sort_by(|a, b| b.0.total_cmp(&a.0));
        choices.into_iter().map(|(_, page, made)| (page, made)).collect()
    }
}

impl<'a> Ground<'a> {
    fn of(explorer: &'a Explorer, id: PageId, entrances: &'a HashMap<PageId, usize>) -> Self {
        let (page, view) = (explorer.navigator.map.page(id), &explorer.navigator.view);
        let shown = if id == view.page { &view.controls[..] } else { &[] };
        let (is_here, keys) = (id == view.page, shown.iter().map(Control::key).collect::<Vec<_>>());
        let stored = page.controls.iter().filter(|known| !keys.contains(&known.key));
        let stored = stored.map(|known| (&known.control, is_here || known.revealed_by.is_some()));
        let tried = explorer
            .record
            .trials(id)
            .iter()
            .filter_map(|trial| page.control(&trial.made).map(|control| (control, pattern(&control.label), trial)));
        let controls = shown.iter().map(|control| (control, false)).chain(stored).collect();
        Self { explorer, id, is_here, controls, tried: tried.collect(), entrances }
    }

    fn trial(&self, made: &Move) -> Option<&Trial> {
        self.explorer.record.trial(self.id, made)
    }

    /// Of the taps on the controls that `counts` picks, given each with its label's pattern.
    fn harvest(&self, counts: impl Fn(&Control, &str) -> bool) -> Harvest {
        let mut harvest = Harvest::default();
        for (.., trial) in self
            .tried
            .iter()
            .filter(|(control, words, trial)| matches!(trial.made, Move::Tap(_)) && counts(control, words))
        {
            harvest.add(&trial.outcome, self.entrances);
        }
        harvest
    }

    /// The share of its value that a move has left; `None` if it is spent. A control that did nothing may work once the
    /// screen around it is different, and a pager has more than two pages.
    fn freshness(&self, made: &Move) -> Option<f32> {
        let view = self.explorer.navigator.view.fingerprint;
        self.trial(made).map_or(Some(1.0), |trial| {
            let may_differ =
                trial.outcome == Outcome::Nothing || matches!(made, Move::Swipe(_) | Move::Scroll(Direction::Up));
            let is_due = self.is_here && may_differ && trial.count < MOST_TRIES && !trial.was_made_on(view);
            is_due.then_some(if trial.outcome == Outcome::Nothing { 0.5 / trial.count as f32 } else { 0.8 })
        })
    }

    /// Rows that differ only in their numbers are one row, unless they have led to different screens.
    fn is_feed(&self) -> bool {
        let mut patterns: HashMap<String, usize> = HashMap::new();
        let rows = self.controls.iter().filter(|(control, _)| control.role == Role::Row);
        rows.for_each(|(row, _)| *patterns.entry(pattern(&row.label)).or_default() += 1);
        patterns
            .iter()
            .any(|(shared, count)| *count >= LONG_LIST && self.harvest(|_, words| words == shared).screens < 2.0)
    }

    /// `None` unless it is a drawer's row. Each is tried once, whichever page the drawer was opened from.
    fn value_in_a_drawer(&self, control: &Control, is_hidden: bool) -> Option<f32> {
        let (explorer, made) = (self.explorer, Move::Tap(control.key()));
        let drawers = &explorer.navigator.drawers;
        // A row's bullet passes for a radio button.
        let is_a_row = !matches!(control.role, Role::Field | Role::Slider | Role::Switch)
            && !control.is_icon
            && control.percent[0] < 70
            && control.label.split(' ').count() <= 4
            && control.label.contains(char::is_alphabetic);
        if !drawers.contains(&self.id) || !is_a_row || self.is_feed() {
            return None;
        }
        let is_tried =
            |page: &PageId| explorer.record.trial(*page, &made).is_some_and(|trial| trial.outcome != Outcome::Skipped);
        let acts = explorer.promises.get(&(self.id, control.key())).map_or(0.0, |promise| promise.acts);
        // An open section is finished first, since opening another may close it.
        let is_unfolded = explorer.unfolded.contains(&control.key());
        let share = [(is_hidden, 0.7), (control.role == Role::Text, 0.8), (is_unfolded, 1.3)]
            .into_iter()
            .filter(|(applies, _)| *applies);
        Some(match drawers.iter().any(is_tried) {
            true => 0.0,
            false => IN_A_DRAWER * (1.0 - 0.3 * acts) * share.map(|(_, share)| share).product::<f32>(),
        })
    }

    fn value_of(&self, control: &Control, is_hidden: bool, is_feed: bool) -> Option<f32> {
        let (page, words) = (self.explorer.navigator.map.page(self.id), pattern(&control.label));
        let unlikely = self.explorer.is_thorough.then_some(UNLIKELY);
        let is_named = control.role != Role::Field && !control.label.is_empty();
        let navigator = &self.explorer.navigator;
        if self.explorer.languages.has(control) {
            return None;
        } else if control.is_a_speck() {
            return unlikely;
        } else if let Some(value) = self.value_in_a_drawer(control, is_hidden) {
            return Some(value).filter(|value| *value > 0.0).or(unlikely);
        } else if control.is_the_menu_icon() && navigator.drawers.is_empty() {
            return Some(IN_A_DRAWER);
        }
        let twins = self.harvest(|other, theirs| {
            is_named && theirs == words && are_alike(control, other) && other.key() != control.key()
        });
        if twins.screens < twins.taps as f32 {
            // The end of a feed may hold something else.
            let has_ended = self.explorer.ends_seen.contains(&self.id);
            let last =
                page.controls.iter().rfind(|known| known.control.role == Role::Row && known.revealed_by.is_some());
            return unlikely
                .filter(|_| has_ended && twins.taps < 3 && last.is_some_and(|last| last.key == control.key()))
                .map(|_| 0.5);
        }
        let (alike, all) = (self.harvest(|other, _| are_alike(control, other)), self.harvest(|_, _| true));
        let likes = || self.controls.iter().filter(|(other, _)| are_alike(control, other)).count();
        let is_long = || likes() >= LONG_LIST;
        let is_barren = alike.promise() < 0.0 && (alike.taps - alike.idle >= 3 || alike.idle >= 6);
        let is_figure = is_named && words.is_empty();
        if (is_feed && (is_figure || !page.is_in_first_view(&Move::Tap(control.key())))) || (is_barren && is_long()) {
            return unlikely;
        }
        let is_prose = control.is_icon || control.label.split_whitespace().count() > 4 || control.label == page.title();
        let value = match control.role {
            Role::Text if alike.promise() > 0.1 => 0.8,
            Role::Text if is_prose || alike.idle >= 3 => return unlikely,
            Role::Text => 0.3,
            // A long form's fields are filled anyway, before its button is pressed.
            Role::Field if self.controls.iter().filter(|(other, _)| other.role == Role::Field).count() > 2 => 0.4,
            Role::Field => 1.1,
            _ if control.leads_up() => 0.3,
            // These close the screen, so all else on it comes first.
            _ if control.declines() => 0.55,
            _ if control.affirms() => 0.75,
            _ if control.is(State::Disabled) || control.is(State::Selected) => 0.5,
            Role::Slider | Role::Link => 0.6,
            role if role.is_toggle() => 0.7,
            Role::Tab => A_WAY_ON,
            Role::Row if alike.taps == 0 && !page.is_overlay() && likes() >= SHORT_LIST => A_WAY_ON,
            _ => 1.0,
        };
        let promise = self.explorer.promises.get(&(self.id, control.key())).copied().unwrap_or_default();
        let is_at_the_entrance = self.explorer.record.pages().count() <= ENTRANCE;
        let is_a_menu = alike.promise() > 0.2;
        // Buttons with names of their own each do something else.
        let company =
            if control.role == Role::Button && !is_long() { alike.promise().max(0.0) } else { alike.promise() };
        // What has scrolled away costs steps to find, and the more so where that has failed before.
        let lost = self.tried.iter().filter(|(.., trial)| trial.outcome == Outcome::Skipped).count();
        let search = if is_hidden {
            0.7_f32.powf(lost as f32 + navigator.strokes_to(self.id, &control.key()).abs().max(1.0))
        } else {
            1.0
        };
        let interest = match is_a_menu {
            // A menu's rows are worth the way there, and once there, those in view come first.
            true => {
                if is_hidden && self.is_here {
                    0.6
                } else {
                    1.0
                }
            }
            false => search / (1.0 + 0.06 * all.idle as f32),
        };
        // A menu that a tap has dropped down closes again at the next.
        let has_dropped = self.is_here && !is_hidden && self.explorer.dropped_down.contains(&control.key());
        let interest = if has_dropped { 1.6 } else { interest };
        let way_in = 0.5 * f32::from(promise.sends_values) + 0.3 * promise.leads_in * f32::from(is_at_the_entrance);
        Some((value * (1.0 + 1.6 * company) * (1.0 - 0.3 * promise.acts) * interest + way_in).max(UNLIKELY))
    }

    fn scrolling(&self, is_feed: bool) -> Option<f32> {
        let (down, view) = (Move::Scroll(Direction::Down), &self.explorer.navigator.view);
        let is_a_drawer = self.explorer.navigator.drawers.contains(&self.id);
        let menu =
            self.harvest(|control, _| control.role == Role::Row).promise().max(if is_a_drawer { 0.45 } else { 0.0 });
        let is_worth_it = menu > 0.2 || self.explorer.is_thorough;
        match self.trial(&down) {
            Some(trial) if trial.outcome == Outcome::Changed && self.explorer.ends_seen.contains(&self.id) => None,
            Some(trial) if trial.outcome == Outcome::Changed && is_worth_it => {
                (trial.count < MOST_SCROLLS[1]).then_some(0.7 + 1.2 * menu)
            }
            Some(trial) if trial.outcome == Outcome::Changed => {
                (trial.count < MOST_SCROLLS[0] && !is_feed && self.controls.len() < 60)
                    .then_some(0.8 - 0.08 * trial.count as f32)
            }
            _ => {
                let runs_low =
                    self.controls.iter().any(|(control, _)| control.role == Role::Row && control.percent[1] > 80);
                let may_scroll = if self.is_here { view.may_scroll() } else { runs_low };
                self.freshness(&down).map(|share| share * if may_scroll { 0.85 + menu } else { 0.2 })
            }
        }
    }

    fn moves(&self) -> Vec<(Move, f32)> {
        let (navigator, is_feed, mut moves) = (&self.explorer.navigator, self.is_feed(), Vec::new());
        for &(control, is_hidden) in &self.controls {
            let made = if control.role == Role::Field { Move::Fill(control.key()) } else { Move::Tap(control.key()) };
            let value =
                self.freshness(&made).and_then(|share| Some(share * self.value_of(control, is_hidden, is_feed)?));
            moves.extend(value.map(|value| (made, value)));
            let holding = match control.role {
                Role::Row => Some(0.25),
                Role::Image | Role::Icon | Role::Button => self.explorer.is_thorough.then_some(UNLIKELY),
                _ => None,
            };
            let is_sampled = || {
                self.tried
                    .iter()
                    .any(|(other, _, trial)| matches!(trial.made, Move::Hold(_)) && are_alike(control, other))
            };
            let hold = Move::Hold(control.key());
            moves.extend(
                holding
                    .filter(|_| !is_hidden && self.trial(&hold).is_none() && !is_sampled())
                    .map(|value| (hold, value)),
            );
        }
        moves.extend(self.scrolling(is_feed).map(|value| (Move::Scroll(Direction::Down), value)));
        let is_pager =
            |element: &tapsight_screen::Element| element.affords(Affordance::Swipe) && element.role == Role::Region;
        let has_pager = self.is_here && navigator.view.screen.elements.iter().any(is_pager);
        // Where a stroke one way has worked, so may one the other way.
        let has_worked =
            |finger| self.trial(&Move::Swipe(finger)).is_some_and(|trial| trial.outcome != Outcome::Nothing);
        let moves_sideways = has_pager || has_worked(Direction::Left) || has_worked(Direction::Right);
        let strokes = [
            (Move::Swipe(Direction::Left), if moves_sideways { 0.8 } else { 0.2 }),
            (Move::Swipe(Direction::Right), if moves_sideways { 0.6 } else { 0.1 }),
            (Move::Scroll(Direction::Up), 0.1),
        ];
        let strokes =
            strokes.into_iter().filter(|_| self.explorer.is_thorough || !navigator.map.page(self.id).is_overlay());
        moves.extend(strokes.filter_map(|(made, value)| self.freshness(&made).map(|share| (made, share * value))));
        // An app may open deep within itself, and only Back tells. That waits for a restart, since it may cost one.
        let is_just_restarted = self.is_here
            && self.explorer.is_at_the_start
            && (self.explorer.is_thorough || self.explorer.record.pages().count() > 1);
        let back = (is_just_restarted && !navigator.back_leaves[0]).then_some((Move::Back, 2.0));
        let pull = (self.is_here && navigator.view.pull().is_some()).then_some((Move::Pull, 0.7));
        moves.extend(back.into_iter().chain(pull).filter(|(made, _)| self.trial(made).is_none()));
        moves
    }
}
