//! What each move on each known screen is worth to the search.

use tapsight_screen::{Affordance, Direction, Role, State};

use super::Pursuit;
use super::candidates::{Candidate, LIKELY, MAY_ACT, RELATED};
use super::commit::SURE;
use super::conventions::is_the_open_tab;
use super::reading::Reading;
use super::rows::heads_a_section;
use crate::adviser::Hint;
use crate::goal::{Kind, Wish};
use crate::{Control, Move, PageId};

/// What is left of a move's worth after each like one on its screen has led to nothing.
const PER_TRY: f32 = 0.85;

/// What any harmless control is worth, since an app may use words that the scorer has never met.
pub(super) const CURIOSITY: f32 = 0.01;

const PART_OF_THE_APP: f32 = 0.12;

/// What the rest of a list is worth when the goal speaks of one item, and nothing in view has its words.
const REST_OF_THE_LIST: f32 = 0.85;

/// A sentence that has next to none of the goal's words explains something, and leads nowhere.
fn is_prose(candidate: &Candidate) -> bool {
    candidate.control.role == Role::Text
        && candidate.control.label.split(' ').count() > 6
        && !candidate.is_item()
        && candidate.fit.spelled.len() < 2
}

impl Pursuit {
    /// Whether a control stands among the same neighbours here and on another page, as tabs and a drawer's rows do.
    pub(super) fn is_shared_with(&self, page: PageId, control: &Control) -> bool {
        if control.is_in_the_bottom_bar() {
            return self
                .navigator
                .map
                .page(page)
                .known(&control.key())
                .is_some_and(|known| known.control.percent[1] > 85);
        }
        let is_beside = |other: &&Control| other.role == control.role && other.bounds != control.bounds;
        let mut alike: Vec<_> = self.navigator.view.controls.iter().filter(is_beside).collect();
        alike.sort_by_key(|other| other.point.distance(control.point) as i32);
        !control.is_icon
            && !alike.is_empty()
            && alike.into_iter().take(2).chain([control]).all(|each| self.navigator.has(page, each))
    }

    /// Whether it is a nameless picture at the bar's end that other pages have too, as the user's own is.
    pub(super) fn is_the_apps_icon(&self, control: &Control) -> bool {
        let is_there_too = |page: &PageId| {
            let is_it = |other: &Control| other.label.is_empty() && other.bounds.overlap(control.bounds) > 0.6;
            let known = self.navigator.map.page(*page);
            !known.is_overlay()
                && known.controls.iter().any(|known| known.revealed_by.is_none() && is_it(&known.control))
        };
        control.label.is_empty()
            && matches!(control.role, Role::Icon | Role::Image | Role::Button)
            && control.percent[0] > 75
            && control.percent[1] < 9
            && self.progress.visits.keys().filter(|page| is_there_too(page)).count() >= 2
    }

    /// Whether the way here has passed a page of this name, to which a drawer's row would only lead back.
    fn has_seen_a_page_titled(&self, label: &str) -> bool {
        let pages = self.navigator.trail.iter().map(|page| self.navigator.map.page(*page));
        !label.is_empty() && pages.filter(|page| !page.is_overlay()).any(|page| page.title() == label)
    }

    pub(super) fn note_leads(&mut self, wish: &Wish, reading: &Reading, may_commit: bool, hint: Option<&Hint>) {
        let (view, is_root) = (&self.navigator.view, self.navigator.trail.len() == 1);
        let looks = self.progress.tried.iter().filter(|(page, _)| *page == view.page).count() as i32;
        let open = view.controls.iter().filter(|tab| tab.is_in_the_bottom_bar() && is_the_open_tab(tab, view));
        self.progress.tabs_seen.extend(open.map(|tab| Move::Tap(tab.key())));
        let (mut leads, menu): (Vec<(Move, f32)>, _) = (Vec::new(), self.open_menu());
        let names = wish.names - self.context(wish).spent - wish.new_words();
        let lacks_a_name = wish.kind != Kind::Add
            && !names.is_empty()
            && reading.candidates.iter().all(|each| each.item.is_none() && !each.fit.spelled.holds(names));
        let has_come_near = !is_root
            && !self.context(wish).spent.is_empty()
            && view.controls.iter().any(|tab| tab.role == Role::Tab && tab.is(State::Selected));
        let is_folded = |row: &Control| {
            row.role == Role::Row
                && heads_a_section(row, view)
                && !self.progress.sections.contains(&row.key())
                && !self.has_tried(Move::Tap(row.key()))
        };
        let has_folded_sections = view.is_drawer() && wish.names_a_part() && view.controls.iter().any(is_folded);
        let has_sections =
            view.controls.iter().filter(|row| row.role == Role::Row && heads_a_section(row, view)).count() >= 2;
        for candidate in &reading.candidates {
            let (control, is_hinted) =
                (&candidate.control, hint.is_some_and(|hint| hint.key == candidate.control.key()));
            let inherited = self.progress.inherited.get(&control.key()).filter(|_| view.is_drawer());
            let worth = match () {
                () if self.navigator.has_a_fixed_menu && control.is_the_menu_icon() => 0.0,
                () if view.is_drawer()
                    && (control.is_the_menu_icon() || self.progress.sections.contains(&control.key())) =>
                {
                    0.0
                }
                () if matches!(control.role, Role::Text | Role::Link)
                    && self.has_a_list_to_find(wish, &control.label) =>
                {
                    2.0 * CURIOSITY
                }
                () if may_commit && candidate.is_target(wish, view) => (candidate.score.target + LIKELY).powi(2),
                () if self.is_way_out(control) => {
                    if control.affirms() {
                        0.9
                    } else {
                        LIKELY / 2.0
                    }
                }
                () if control.leads_up() => {
                    if is_root {
                        0.1
                    } else {
                        0.0
                    }
                }
                () if control.is_a_breadcrumb()
                    && !is_root
                    && !is_hinted
                    && !candidate.is_item()
                    && candidate.lead() < SURE =>
                {
                    CURIOSITY / 4.0
                }
                () if candidate.text_apart(wish, view).is_some() => LIKELY,
                () if self.progress.languages.has(control) && candidate.fit.spelled.is_empty() && !is_hinted => 0.0,
                () if self.turns_the_page(control) => {
                    if lacks_a_name || !may_commit {
                        LIKELY / 2.0
                    } else {
                        CURIOSITY
                    }
                }
                () if self.is_the_apps_icon(control) => PART_OF_THE_APP,
                () if !candidate.is_safe_to_open() || control.is_a_speck() => 0.0,
                () if menu.is_some_and(|menu| menu.has_commands && menu.rows.contains(&control.key()))
                    && candidate.score.way < MAY_ACT
                    && !is_hinted =>
                {
                    0.0
                }
                () if menu.is_some_and(|menu| menu.has_options && menu.rows.contains(&control.key()))
                    && !(candidate.fit.precision() == 1.0 && candidate.fit.spelled.meets(wish.content()))
                    && !is_hinted =>
                {
                    0.0
                }
                () if let Some(menu) = menu.filter(|menu| menu.rows.contains(&control.key())) => {
                    let is_named = candidate.fit.spelled.meets(wish.content() - wish.new_words());
                    let share = if is_named {
                        4.0
                    } else if menu.was_the_target {
                        0.0
                    } else {
                        0.5
                    };
                    candidate.lead() + PART_OF_THE_APP * share
                }
                () if view.is_drawer() && self.has_seen_a_page_titled(&control.label) => candidate.lead() / 2.0,
                () if let Some(inherited) = inherited => {
                    let is_named = candidate.fit.spelled.meets(wish.content() - wish.new_words());
                    candidate.lead() + inherited + PART_OF_THE_APP * if is_named { 4.0 } else { 0.3 }
                }
                () if self.progress.folds.contains(&control.key()) => candidate.lead() + PART_OF_THE_APP,
                () if is_prose(candidate) && !is_hinted => candidate.lead().min(CURIOSITY),
                // A link may be seen as plain text, so one that is made of the goal's words is not passed over.
                () if control.role == Role::Text && !is_hinted && !candidate.is_item() => {
                    let is_named = candidate.fit.precision() == 1.0 && candidate.score.way >= SURE;
                    candidate.lead() * if is_named { 1.0 } else { 0.5 }
                }
                () if is_the_open_tab(control, view) => candidate.lead(),
                // Each tab of the bottom bar is a whole part of the app, and one step away.
                () if control.is_in_the_bottom_bar() => candidate.lead() + PART_OF_THE_APP,
                // So is a tab of the page that the goal's words have led to.
                () if control.role == Role::Tab && has_come_near => candidate.lead() + PART_OF_THE_APP,
                // So is a drawer's row, though there are more of them.
                () if view.is_drawer() && control.role == Role::Row && control.label.chars().count() > 1 => {
                    let share = match () {
                        () if !wish.names_a_part() => 1.0,
                        () if heads_a_section(control, view) => 3.0,
                        // Its arrow may have gone unseen.
                        () if has_sections => 2.2,
                        () if !self.progress.sections.is_empty() => 3.0,
                        () => 1.0,
                    };
                    candidate.lead() + PART_OF_THE_APP * share
                }
                // An item may be kept under a row on its topic, as a recipe is under "Cooking".
                () if lacks_a_name && control.is_an_entry() && !wish.item.is_empty() && !view.is_drawer() => {
                    let own = wish.item - wish.item_kinds;
                    let nearness = own.places().map(|at| candidate.fit.nearness[at]).fold(0.0, f32::max);
                    let is_on_its_topic = candidate.fit.spelled.is_empty()
                        && nearness >= RELATED
                        && control.label.split(' ').count() <= 2;
                    candidate.lead()
                        + if is_on_its_topic {
                            PART_OF_THE_APP * nearness / RELATED
                        } else {
                            CURIOSITY * PER_TRY.powi(looks)
                        }
                }
                () => {
                    candidate.lead()
                        + CURIOSITY * PER_TRY.powi(looks) * if control.role == Role::Tab { 3.0 } else { 1.0 }
                }
            };
            // A look into another section costs one tap, and a wrong page several.
            let is_a_guess = has_folded_sections
                && inherited.is_some()
                && !is_hinted
                && candidate.score.way.max(candidate.score.target) < SURE
                && (!candidate.fit.spelled.meets(wish.content() - wish.new_words()) || candidate.fit.precision() < 0.5);
            let worth = if is_a_guess { worth.min(2.0 * PART_OF_THE_APP) } else { worth };
            let made = Move::Tap(control.key());
            let was_tried_elsewhere = self
                .progress
                .tried
                .iter()
                .any(|(page, tried)| *tried == made && *page != view.page && self.is_shared_with(*page, control));
            // Each tab's page may have the same icon in its bar, and it then opens the same page.
            let is_the_bars = |(page, tried): &(PageId, Move)| {
                let has_the_tabs =
                    || view.controls.iter().any(|tab| tab.is_in_the_bottom_bar() && self.navigator.has(*page, tab));
                *tried == made
                    && *page != view.page
                    && control.is_icon
                    && self.navigator.has(*page, control)
                    && has_the_tabs()
            };
            let worth = if worth < 1.0 && self.progress.tried.iter().any(is_the_bars) {
                worth.min(3.0 * CURIOSITY)
            } else {
                worth
            };
            let is_known_drawer = self
                .navigator
                .drawers_from(view.page)
                .iter()
                .any(|(opening, drawer)| *opening == made && self.progress.visits.contains_key(drawer));
            // An app has one drawer of its parts, and another menu beside that has less.
            let is_a_second_menu = control.is_the_menu_icon() && !self.navigator.drawers.is_empty();
            let worth = if is_a_second_menu && !is_hinted { worth.min(PART_OF_THE_APP) } else { worth };
            let worth = if worth < 1.0 && !is_hinted && (was_tried_elsewhere || is_known_drawer) { 0.0 } else { worth };
            // What the pages on the way to an item had too is the app's, and not the item's.
            let is_the_apps = candidate.after.item.is_some()
                && candidate.item.is_none()
                && !control.is_icon
                && self
                    .navigator
                    .trail
                    .first()
                    .is_some_and(|first| *first != view.page && self.navigator.has(*first, control));
            let worth = if worth < 1.0 && is_the_apps && !is_hinted { worth.min(PART_OF_THE_APP) } else { worth };
            let wants_hold = is_hinted && self.route_holds_next();
            leads.push((
                if wants_hold { Move::Hold(control.key()) } else { Move::Tap(control.key()) },
                worth + f32::from(is_hinted && worth > 0.0),
            ));
            if candidate.is_item()
                && matches!(wish.kind, Kind::Delete | Kind::Rename | Kind::Do | Kind::Add)
                && !wants_hold
            {
                leads.push((Move::Hold(control.key()), candidate.lead().max(LIKELY) / 3.0));
            }
        }
        let is_item_missing = wish.kind != Kind::Add
            && wish.item.meets(wish.names - self.context(wish).spent)
            && reading.candidates.iter().all(|each| each.item.is_none());
        // A page that was worth opening, and shows nothing of use, has it further down.
        let unexplained = 1.0 - leads.iter().map(|(_, worth)| *worth).fold(0.0, f32::max).min(1.0);
        let is_a_list =
            view.controls.iter().filter(|row| row.role == Role::Row || row.role == Role::Checkbox).count() >= 6;
        // A drawer shows the app's parts in one step, and a page that is no list seldom has the item.
        let has_a_drawer_to_see = !is_a_list && self.navigator.drawers.is_empty() && view.menu_icon().is_some();
        let is_more_likely = !may_commit || is_item_missing && !has_a_drawer_to_see || self.route_lies_below(hint);
        let left = wish.item - self.context(wish).spent;
        let has_a_lead = |each: &Candidate| {
            let speaks_of_it = each.label.supplies(wish).meets(wish.item) && each.score.item < CURIOSITY;
            each.is_item() || each.lead() >= 1.0 || (speaks_of_it && each.lead() >= LIKELY / 2.0)
        };
        let seeks_an_item = (matches!(wish.kind, Kind::Do | Kind::Delete | Kind::Rename) || left.meets(wish.names))
            && wish.kind != Kind::Add
            && left == wish.item
            && (left.meets(wish.names) || left.len() > 1)
            && !reading.candidates.iter().any(has_a_lead);
        let has_a_sure_row = |each: &Candidate| {
            each.lead() >= SURE
                || each.fit.precision() == 1.0 && each.fit.spelled.meets(wish.content()) && each.toggle.is_none()
        };
        // A page of switches is the likeliest place for one more.
        let is_among_its_like = matches!(wish.kind, Kind::Toggle | Kind::Choose)
            && reading.candidates.iter().filter(|each| each.toggle.is_some()).count() >= if is_root { 3 } else { 2 };
        // The scorer reads this page afresh, so a likely way on it says more than the guess that led here.
        let is_a_likely_way = |each: &Candidate| {
            each.score.way >= LIKELY
                && !each.control.is_icon
                && each.control.role != Role::Text
                && each.fit.spelled.is_empty()
                && self
                    .navigator
                    .trail
                    .iter()
                    .all(|passed| *passed == view.page || !self.navigator.has(*passed, &each.control))
        };
        let has_a_likely_way = reading.candidates.iter().any(is_a_likely_way);
        let usual = if is_a_list && seeks_an_item {
            REST_OF_THE_LIST
        } else if view.is_drawer() && !reading.candidates.iter().any(has_a_sure_row) {
            // The rest of a drawer costs one stroke, and a wrong guess two taps.
            REST_OF_THE_LIST
        } else if is_more_likely {
            LIKELY
        } else if is_root {
            if is_among_its_like { 0.95 } else { 0.05 }
        } else {
            unexplained * LIKELY * self.progress.visits.get(&view.page).map_or(1.0, |visit| visit.promise)
        };
        let is_short = view.controls.iter().all(|control| control.percent[1] < 60)
            && view.screen.overlay.is_none()
            && view.screen.keyboard.is_none();
        let below = reading.below.max(usual)
            * if view.is_full() {
                1.0
            } else if is_short && !is_root {
                0.01
            } else {
                0.1
            };
        // A list in a box of its own may go on where the page does not.
        let rows = view.controls.iter().filter(|row| row.role == Role::Row).count();
        let may_go_on = lacks_a_name && is_root && rows >= 3 && !view.is_full() && view.screen.overlay.is_none();
        let below = if may_go_on { below.max(PART_OF_THE_APP) } else { below };
        let has_pager = view
            .screen
            .elements
            .iter()
            .any(|element| element.role == Role::Region && element.affords(Affordance::Swipe));
        let (page, may_scroll) = (view.page, view.may_scroll() || may_go_on);
        let has_back_failed = self.navigator.barred.iter().any(|(_, made)| *made == Move::Back);
        let others = [
            (Move::Scroll(Direction::Up), may_scroll && is_root, 2.0 * CURIOSITY),
            (Move::Swipe(Direction::Left), has_pager, CURIOSITY),
            (Move::Pull, view.pull().is_some(), 3.0 * CURIOSITY),
            (
                Move::Back,
                is_root && !view.is_drawer() && (view.screen.overlay.is_some() || !has_back_failed),
                if view.screen.overlay.is_some() { 0.2 } else { 2.0 * CURIOSITY },
            ),
        ];
        leads.extend(
            others.into_iter().filter(|(_, is_possible, _)| *is_possible).map(|(made, _, worth)| (made, worth)),
        );
        // A list that has a word of the wish in row after row is followed to its end.
        let is_its_list = reading
            .candidates
            .iter()
            .filter(|each| each.fit.spelled.meets(wish.item) && !each.fit.spelled.holds(wish.names))
            .count()
            >= 4;
        // Where an app has a drawer, a page that never speaks of the goal's kind of thing is soon given up.
        let kind = wish.item_kinds - self.context(wish).spent;
        let is_elsewhere = !self.navigator.drawers.is_empty()
            && !kind.is_empty()
            && !view.screen.live_texts().any(|line| wish.fit(&line.text).meant().meets(kind));
        let per_scroll = if is_elsewhere { PER_TRY / 2.0 } else { PER_TRY };
        let section_below = self.progress.section_below.take().map(|worth| worth + LIKELY);
        let visit = self.progress.visits.entry(page).or_default();
        let its_own = reading.candidates.iter().filter(|each| each.item.is_some()).map(|each| each.control.key());
        visit.the_items_keys.extend(its_own);
        let named = reading.candidates.iter().filter(|each| each.label.supplies(wish).meets(wish.content()));
        visit.named.extend(named.map(|each| each.control.key()));
        // However doubtful the way was, the item's name on the page bears it out.
        if reading.candidates.iter().any(|each| each.is_item() && each.fit.spelled.meets(wish.names)) {
            (visit.promise, visit.lists_the_item) = (1.0, true);
        } else if reading
            .candidates
            .iter()
            .any(|each| each.score.way >= SURE && !visit.context.spent.holds(each.fit.spelled - wish.new_words()))
        {
            visit.promise = visit.promise.max(SURE);
        } else if is_among_its_like && !wish.is_of_the_item && wish.item_name.is_none() || has_a_likely_way {
            visit.promise = visit.promise.max(LIKELY);
        }
        let worth = section_below.unwrap_or(if is_its_list { LIKELY } else { below * per_scroll.powi(visit.scrolls) });
        leads.push((
            Move::Scroll(Direction::Down),
            if may_scroll && self.navigator.can_scroll(Direction::Down) { worth } else { 0.0 },
        ));
        if !self.navigator.can_scroll(Direction::Down) {
            self.progress.tried.insert((page, Move::Scroll(Direction::Down)));
        }
        visit.leads.extend(leads);
    }
}
