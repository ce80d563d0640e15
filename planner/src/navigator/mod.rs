//! Where in the map the device is, and how to get to any other screen.

mod drawers;
mod dropped;
mod links;
mod revealing;
pub(crate) mod tables;
mod titles;
mod view;

use std::collections::{HashMap, HashSet, VecDeque};

use tapsight_screen::{Direction, Rect, Role, Screen, TextLine};

use crate::layout::{Layout, fingerprint};
use crate::{AppMap, Control, Effect, MapError, Move, PageId, Step, drawer};
use drawers::is_in_its_place;
use titles::{Titles, new_heading};
pub(crate) use view::{View, keeps_half_of};
use view::{has_new_content, has_same_words, is_a_drawer, pull};

/// The top left corner, in hundredths of the screen.
const CORNER: i32 = 15;

/// The way to a screen.
#[derive(Clone, Debug)]
pub(crate) struct Way {
    pub length: usize,
    /// `None` for the screen that the way starts from.
    pub first: Option<Move>,
    /// The screen before it, and the move made there.
    pub last: Option<(PageId, Move)>,
}

pub(crate) struct Navigator {
    pub map: AppMap,
    pub view: View,
    /// The screens that Back is expected to lead through, the current one last.
    pub trail: Vec<PageId>,
    /// Moves that no way may use.
    pub barred: HashSet<(PageId, Move)>,
    /// The sides toward which this view has been found not to scroll.
    ends: HashSet<Direction>,
    /// What has been done to bring a control into view, since this screen was entered.
    sought: HashMap<(String, Move), usize>,
    openers: HashMap<PageId, String>,
    /// The screens on which the system's Back did nothing.
    ignores_back: HashSet<PageId>,
    /// Whether the system's Back has left the app from a page, and from an overlay, that were not its first.
    pub back_leaves: [bool; 2],
    /// Each icon of a bar that has opened a drawer, and that drawer.
    drawer_icons: Vec<(Control, PageId)>,
    titles: Titles,
    dropped: Option<dropped::Dropped>,
    /// The way in which each control was last scrolled for, and how often that has turned.
    turns: HashMap<String, (Direction, usize)>,
    /// The panel of the first side drawer that a menu icon has opened, and its lines.
    side_drawer: Option<(Rect, Vec<TextLine>)>,
    /// Every page that shows a drawer. One whose sections open and close passes for several.
    pub drawers: HashSet<PageId>,
    /// The app shows its menu beside each page, and its menu icon only hides that.
    pub has_a_fixed_menu: bool,
    /// The goal is not about ticking, so a table's row is there to be opened.
    pub opens_table_rows: bool,
    /// Nothing has been done for the goal yet, so a page's end may be guessed at. A form's must be sure.
    pub is_searching: bool,
    has_asked_keyboard_to_go: bool,
    /// A goal saves steps by assuming how apps are usually laid out. The explorer is there to find that out.
    takes_shortcuts: bool,
}

pub(crate) fn move_of(step: &Step) -> Option<Move> {
    Some(match step {
        Step::Tap(control) => Move::Tap(control.key()),
        Step::Hold(control) => Move::Hold(control.key()),
        Step::Type { field, .. } => Move::Fill(field.as_ref().map(Control::key).unwrap_or_default()),
        Step::HideKeyboard => Move::Fill(String::new()),
        Step::Scroll(toward) => Move::Scroll(*toward),
        Step::Swipe(finger) => Move::Swipe(*finger),
        Step::Pull(_) => Move::Pull,
        Step::Back => Move::Back,
        _ => return None,
    })
}

impl Navigator {
    pub(crate) fn new(map: AppMap) -> Self {
        let (view, trail, barred, ends, sought, openers) = Default::default();
        Self {
            map,
            view,
            trail,
            barred,
            ends,
            sought,
            openers,
            ignores_back: HashSet::new(),
            back_leaves: [false; 2],
            drawer_icons: Vec::new(),
            titles: Titles::default(),
            dropped: None,
            turns: HashMap::new(),
            side_drawer: None,
            drawers: HashSet::new(),
            has_a_fixed_menu: false,
            opens_table_rows: false,
            is_searching: false,
            has_asked_keyboard_to_go: false,
            takes_shortcuts: false,
        }
    }

    pub(crate) fn for_a_goal(map: AppMap) -> Self {
        Self { takes_shortcuts: true, ..Self::new(map) }
    }

    /// Takes in the screen that a step led to, and gives the view from before it.
    pub(crate) fn observe(
        &mut self,
        mut screen: Screen,
        step: Option<&Step>,
        effect: Effect,
    ) -> Result<View, MapError> {
        self.keep_menu_icon(&mut screen, step);
        // Twins are counted on the whole screen, as they will be when a control is found again to be touched.
        let mut controls = Control::all_of(&screen);
        let mut beside = screen.overlay.map(|panel| drawer::beside(&screen, panel)).unwrap_or_default();
        let known_drawer = self.known_drawer_on(&screen);
        if let Some(panel) = known_drawer
            .or_else(|| self.drawer_on(&screen, &controls, step))
            .or_else(|| self.dropped_on(&screen, &controls, step))
            .filter(|_| !self.has_a_fixed_menu)
        {
            beside = drawer::beside(&screen, panel);
            controls.retain(|control| panel.contains(control.bounds.centre()));
            drawer::confine(&mut screen, panel);
        }
        if is_a_drawer(&screen) {
            drawer::drop_headings(&screen, &mut controls);
            drawer::drop_the_bar(&mut controls);
            drawer::drop_arrows(&mut controls);
            drawer::drop_cut_rows(&screen, &mut controls);
            drawer::make_rows(&screen, &mut controls);
            self.note_side_drawer(&screen, step);
        } else if self.takes_shortcuts {
            links::divide(&screen, &mut controls, step.and_then(Step::control), &self.view.screen);
            links::join_arrows(&mut controls);
            view::drop_the_status_bar(&mut controls);
            if self.opens_table_rows {
                tables::make_rows(&screen, &mut controls);
            }
        }
        let (from, fingerprint) = (self.trail.last().copied(), fingerprint(&screen));
        let made = step.filter(|_| effect != Effect::NotTaken).and_then(move_of);
        let is_same = from.is_some() && (effect == Effect::Unchanged || fingerprint == self.view.fingerprint);
        let drawer = step.and_then(Step::control).and_then(|tapped| self.same_drawer(tapped, &screen, &controls));
        let is_dropped = self.takes_shortcuts && self.dropped.as_ref().is_some_and(|menu| menu.is_open);
        let drawer = drawer.or(self
            .drawer_icons
            .last()
            .map(|(_, page)| *page)
            .filter(|_| is_dropped && step.and_then(Step::control).is_none()));
        let first_drawer = self.drawer_icons.first().map(|(_, page)| *page);
        let drawer = drawer.or(first_drawer.filter(|_| known_drawer.is_some() && is_a_drawer(&screen)));
        let was_opened = self.takes_shortcuts && matches!(made, Some(Move::Tap(_)));
        let page = if is_same {
            self.view.page
        } else if let Some(drawer) = drawer {
            self.map.add_view(drawer, &Layout::of(&screen), &controls, made.clone().filter(|_| from == Some(drawer)))?
        } else if let Some(from) = from.filter(|_| was_opened && has_same_words(&self.view.screen, &screen)) {
            self.map.add_view(from, &Layout::of(&screen), &controls, None)?
        } else {
            let heading = new_heading(&self.view.screen, &screen).filter(|_| was_opened);
            let has_left = was_opened && has_new_content(&self.view.controls, &controls);
            let is_another = |page| {
                has_left && Some(page) == from
                    || self.takes_shortcuts && self.titles.rules_out(page, &screen)
                    || heading.is_some_and(|heading| self.titles.is_another(page, heading))
            };
            self.map.locate(&screen, &controls, from.zip(made.as_ref()), self.takes_shortcuts, is_another)?
        };
        self.titles.note_large(page, &screen);
        if was_opened && from != Some(page) {
            self.titles.note(page, &self.view.screen, &screen);
        }
        if !is_same {
            self.ends.clear();
        }
        if self.takes_shortcuts && self.dropped.as_ref().is_some_and(|menu| menu.ends_in(&controls)) {
            self.ends.insert(Direction::Down);
        }
        if from != Some(page) {
            self.sought.clear();
            self.turns.clear();
        }
        match (from, &made) {
            (_, Some(Move::Scroll(toward)))
                if is_same || self.is_searching && view::has_moved_little(&self.view.screen, &screen) =>
            {
                _ = self.ends.insert(*toward)
            }
            (Some(from), Some(Move::Back))
                if is_same
                    && self.trail.len() > 1
                    && self.own_way_back().is_some()
                    && self.ignores_back.insert(from) => {}
            (Some(from), Some(Move::Back)) if is_same => _ = self.barred.insert((from, Move::Back)),
            (Some(from), _)
                if from == page
                    && step.and_then(Step::control).is_some_and(|control| self.is_the_way_back(control)) =>
            {
                _ = self.barred.insert((from, Move::Back))
            }
            // Where Back leads depends on the way in, except from the screen that an app opens on.
            (Some(from), Some(Move::Back)) if self.trail.len() == 1 => {
                self.map.connect(from, &Move::Back, Some(page))?
            }
            (Some(from), Some(made @ (Move::Tap(_) | Move::Hold(_) | Move::Swipe(_) | Move::Pull))) => {
                self.map.connect(from, made, Some(page))?
            }
            _ => {}
        }
        self.has_asked_keyboard_to_go = step == Some(&Step::HideKeyboard) || (self.has_asked_keyboard_to_go && is_same);
        match self.trail.iter().position(|&passed| passed == page) {
            _ if step == Some(&Step::Restart) => self.trail = vec![page],
            Some(at) => self.trail.truncate(at + 1),
            None => {
                // Back has led somewhere other than expected, which takes the place of what was expected.
                self.trail.truncate(self.trail.len().saturating_sub(if made == Some(Move::Back) { 2 } else { 0 }));
                self.trail.push(page);
            }
        }
        if let Some(control) = step.and_then(Step::control).filter(|_| from != Some(page)) {
            self.openers.entry(page).or_insert_with(|| control.label.clone());
            let is_in_the_corner =
                control.is_icon && !control.leads_up() && control.percent.iter().all(|share| *share < CORNER);
            let is_from_a_drawer = from.is_some_and(|from| self.drawers.contains(&from));
            // A drawer that pushes the page aside is no overlay, and the same icon closes it.
            if is_in_the_corner && screen.overlay.is_some()
                || control.is_the_menu_icon() && !self.has_a_fixed_menu && !is_from_a_drawer && self.trail.len() > 1
            {
                self.drawer_icons.retain(|(icon, _)| !is_in_its_place(icon, control));
                self.drawer_icons.push((control.clone(), page));
                self.drawers.insert(page);
            } else if is_from_a_drawer && (is_a_drawer(&screen) || keeps_half_of(&self.view.controls, &controls)) {
                self.drawers.insert(page);
            }
        }
        let opened_by = self.openers.get(&page).cloned();
        // What a scroll brings to the top of a page is not its title.
        let own_heading = match &made {
            Some(Move::Scroll(Direction::Down))
                if self.takes_shortcuts && from == Some(page) && !is_same && screen.overlay.is_none() =>
            {
                self.view
                    .own_heading
                    .clone()
                    .or_else(|| Some(self.view.title().map(|title| title.label.clone()).unwrap_or_default()))
            }
            Some(Move::Scroll(_) | Move::Fill(_)) if from == Some(page) && self.view.own_heading.is_some() => {
                self.view.own_heading.clone()
            }
            _ if is_same => self.view.own_heading.clone(),
            _ => self.titles.of(page, &screen),
        };
        Ok(std::mem::replace(
            &mut self.view,
            View { screen, controls, page, fingerprint, opened_by, own_heading, beside },
        ))
    }

    /// Whether a page has this control in the same place, as each page has a bar's tabs.
    pub(crate) fn has(&self, page: PageId, control: &Control) -> bool {
        let known = self.map.page(page).known(&control.key()).filter(|_| !control.label.is_empty());
        known.is_some_and(|known| {
            known.control.role == control.role && known.control.bounds.overlap(control.bounds) > 0.6
        })
    }

    fn distrusts_back(&self, page: PageId) -> bool {
        self.back_leaves[usize::from(self.map.page(page).is_overlay())]
    }

    /// Where Back has left the app, a screen is left only by its own arrow or Cancel.
    fn can_go_back(&self, page: PageId) -> bool {
        let is_way_out = |control: &Control| control.role != Role::Text && (control.leads_up() || control.cancels());
        !self.distrusts_back(page) || self.map.page(page).controls.iter().any(|known| is_way_out(&known.control))
    }

    fn own_way_back(&self) -> Option<&Control> {
        let is_wanted = self.takes_shortcuts || self.prefers_own_way_back();
        let controls = || self.view.controls.iter().filter(|control| is_wanted && control.role != Role::Text);
        let own =
            controls().find(|control| control.leads_up()).or_else(|| controls().find(|control| control.cancels()));
        own.or(self.view.menu_icon().filter(|_| self.view.is_drawer()))
    }

    /// A web page's drawer knows nothing of the system's Back, which leaves the page beneath it.
    fn prefers_own_way_back(&self) -> bool {
        self.distrusts_back(self.view.page) || self.view.is_drawer()
    }

    /// Whether it is this screen's arrow or Cancel, and the system's Back has failed here or is likely to.
    pub(crate) fn is_the_way_back(&self, control: &Control) -> bool {
        (self.ignores_back.contains(&self.view.page) || self.prefers_own_way_back())
            && self.own_way_back().is_some_and(|own| own.bounds == control.bounds)
    }

    pub(crate) fn can_scroll(&self, toward: Direction) -> bool {
        !self.ends.contains(&toward)
    }

    /// The keyboard is up and may be hiding something.
    pub(crate) fn should_hide_keyboard(&self) -> bool {
        self.view.screen.keyboard.is_some() && !self.has_asked_keyboard_to_go
    }

    /// The shortest known way from here to each screen.
    pub(crate) fn ways(&self) -> HashMap<PageId, Way> {
        self.ways_from(self.view.page, &self.trail)
    }

    pub(crate) fn ways_from(&self, start: PageId, trail: &[PageId]) -> HashMap<PageId, Way> {
        let mut ways = HashMap::from([(start, Way { length: 0, first: None, last: None })]);
        let mut queue = VecDeque::from([start]);
        while let Some(from) = queue.pop_front() {
            let Way { length, first, .. } = ways[&from].clone();
            // A menu has closed by the time that Back leaves the page which it opened.
            let before = trail.iter().position(|page| *page == from).map_or(&[][..], |at| &trail[..at]);
            let closes = |page: PageId| self.map.page(page).is_overlay() || self.drawers.contains(&page);
            let is_left_open = |page: &&PageId| !closes(**page) || self.map.page(from).is_overlay();
            let back = before
                .iter()
                .rfind(is_left_open)
                .or(before.last())
                .map(|page| (Move::Back, *page))
                .filter(|_| self.can_go_back(from));
            let drawers = self.drawers_from(from);
            let exits = self
                .map
                .page(from)
                .exits()
                .iter()
                .filter(|(made, _)| *made != Move::Back || from == *trail.first().unwrap_or(&start));
            for (made, to) in back.iter().chain(exits).chain(&drawers) {
                if !ways.contains_key(to) && !self.barred.contains(&(from, made.clone())) {
                    let first = first.clone().or_else(|| Some(made.clone()));
                    ways.insert(*to, Way { length: length + 1, first, last: Some((from, made.clone())) });
                    queue.push_back(*to);
                }
            }
        }
        ways
    }

    /// The step that makes this move here, or that brings its control into view. Once the control has been looked for
    /// in vain there is none, and the move is dropped from the map.
    pub(crate) fn step_for(&mut self, made: &Move) -> Result<Option<Step>, MapError> {
        let step = match (made, made.key().and_then(|key| self.view.control(key)).cloned()) {
            (Move::Tap(_) | Move::Fill(_), Some(control)) => Some(Step::Tap(control)),
            (Move::Hold(_), Some(control)) => Some(Step::Hold(control)),
            // A stroke over the keyboard would type.
            _ if self.should_hide_keyboard() && *made != Move::Back => Some(Step::HideKeyboard),
            (Move::Tap(key) | Move::Hold(key) | Move::Fill(key), None) => self.reveal(key),
            (Move::Scroll(toward), _) => Some(Step::Scroll(*toward)).filter(|_| self.can_scroll(*toward)),
            (Move::Swipe(finger), _) => Some(Step::Swipe(*finger)),
            (Move::Pull, _) => self.view.pull(),
            // The icon that closes the menu has scrolled away.
            (Move::Back, _)
                if self.view.is_drawer()
                    && self.view.screen.overlay.is_some_and(|panel| panel.top < 0)
                    && self.can_scroll(Direction::Up) =>
            {
                Some(Step::Scroll(Direction::Up))
            }
            (Move::Back, _) => Some(
                self.own_way_back()
                    .filter(|control| self.is_the_way_back(control))
                    .cloned()
                    .map_or(Step::Back, Step::Tap),
            )
            .filter(|step| *step != Step::Back || !self.distrusts_back(self.view.page)),
        };
        if step.as_ref().and_then(move_of).as_ref() == Some(made) {
            self.sought.retain(|(key, _), _| Some(key.as_str()) != made.key());
            self.turns.retain(|key, _| Some(key.as_str()) != made.key());
        } else if step.is_none() {
            self.map.connect(self.view.page, made, None)?;
        }
        Ok(step)
    }

    /// The steps of a way that was found by [`Navigator::ways_from`], each with the screen on which it is taken.
    pub(crate) fn steps_along(&self, ways: &HashMap<PageId, Way>, to: PageId) -> Option<Vec<(PageId, Step)>> {
        let mut steps = Vec::new();
        let mut way = ways.get(&to)?;
        while let Some((from, made)) = &way.last {
            steps.splice(0..0, self.recorded_steps(*from, made).into_iter().map(|step| (*from, step)));
            way = &ways[from];
        }
        Some(steps)
    }

    /// A move as the map has it, after whatever brings its control into view.
    pub(crate) fn recorded_steps(&self, page: PageId, made: &Move) -> Vec<Step> {
        let page = self.map.page(page);
        let step = |made: &Move| match made {
            Move::Tap(_) => page.control(made).cloned().map(Step::Tap),
            Move::Hold(_) => page.control(made).cloned().map(Step::Hold),
            Move::Scroll(toward) => Some(Step::Scroll(*toward)),
            Move::Swipe(finger) => Some(Step::Swipe(*finger)),
            Move::Back => Some(Step::Back),
            Move::Pull => pull(page.controls.iter().map(|known| &known.control)),
            Move::Fill(_) => None,
        };
        let revealer = made.key().and_then(|key| page.known(key)?.revealed_by.as_ref());
        revealer.into_iter().chain([made]).filter_map(step).collect()
    }
}
