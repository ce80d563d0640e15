//! The screen that shows, as the planner reads it.

use tapsight_screen::{Affordance, Element, Role, Screen, State, TextLine};

use crate::form::Field;
use crate::layout::{heading, pattern};
use crate::{Control, PageId, Step, drawer};

/// What is on the screen now.
#[derive(Clone, Debug, Default)]
pub(crate) struct View {
    pub screen: Screen,
    pub controls: Vec<Control>,
    pub page: PageId,
    pub fingerprint: u32,
    /// The label of the control that first led to its page from another.
    pub opened_by: Option<String>,
    /// The heading that its page opens with, if the bar does not name the page.
    pub own_heading: Option<String>,
    /// The lines of the page beside its drawer.
    pub beside: Vec<String>,
}

impl View {
    pub(crate) fn control(&self, key: &str) -> Option<&Control> {
        self.controls.iter().find(|control| control.key() == key)
    }

    /// An overlay that asks something, and is not a menu.
    pub(crate) fn is_dialog(&self) -> bool {
        let asks = |control: &Control| {
            control.affirms() || control.declines() || control.role.is_toggle() || control.role == Role::Field
        };
        self.screen.overlay.is_some() && self.controls.iter().any(asks)
    }

    /// An overlay that runs down one side, or has dropped from a menu icon.
    pub(crate) fn is_drawer(&self) -> bool {
        is_a_drawer(&self.screen)
    }

    pub(crate) fn menu_icon(&self) -> Option<&Control> {
        self.controls.iter().find(|control| control.is_the_menu_icon())
    }

    /// Its title, where that is no control. The first item of a menu looks much like one. A bar looks like a row, and is
    /// known by repeating the label that was tapped to get here.
    pub(crate) fn title(&self) -> Option<&Element> {
        let is_a_bar = |title: &Element| title.role == Role::Row && self.opened_by.as_ref() == Some(&title.label);
        if let Some(own) = &self.own_heading {
            return self.screen.elements.iter().find(|text| {
                matches!(text.role, Role::Text | Role::Row)
                    && !own.is_empty()
                    && text.label == *own
                    && text.point.y < self.screen.height as i32 * 9 / 20
            });
        }
        heading(&self.screen).filter(|title| {
            (title.role == Role::Text || is_a_bar(title)) && (self.screen.overlay.is_none() || self.is_dialog())
        })
    }

    /// The slider that lies where this one did.
    pub(crate) fn slider_at(&self, slider: &Control) -> Option<&tapsight_screen::Element> {
        let is_it = |element: &&tapsight_screen::Element| {
            element.role == slider.role && element.bounds.overlap(slider.bounds) > 0.3
        };
        self.screen.elements.iter().find(is_it)
    }

    pub(crate) fn fields(&self) -> Vec<Field> {
        Field::all_of(&self.screen, &self.controls)
    }

    /// The step that pulls up a bar of tabs at the bottom.
    pub(crate) fn pull(&self) -> Option<Step> {
        pull(self.controls.iter())
    }

    /// Whether its content runs down to its bottom edge.
    pub(crate) fn is_full(&self) -> bool {
        let area = self.screen.overlay.unwrap_or(self.screen.bounds());
        let is_tall = area.height() * 2 > self.screen.height as i32;
        let is_low =
            |control: &Control| control.role != Role::Tab && control.bounds.bottom > area.top + area.height() * 3 / 4;
        let has_ended = self.is_drawer() && area.bottom * 8 < self.screen.height as i32 * 7;
        // A footer stays at the bottom, however little there is above it.
        let blank = self.screen.height as i32 / if self.is_drawer() { 8 } else { 3 };
        let is_blank = |above: &Control| {
            let below = self.controls.iter().map(|next| next.bounds).filter(|next| next.bottom > above.bounds.bottom);
            above.percent[1] > 30
                && below.map(|next| next.top - above.bounds.bottom).min().is_some_and(|gap| gap > blank)
        };
        is_tall && !has_ended && !self.controls.iter().any(is_blank) && self.controls.iter().any(is_low)
    }

    /// Whether there may be more below.
    pub(crate) fn may_scroll(&self) -> bool {
        self.is_full() || self.screen.elements.iter().any(|element| element.affords(Affordance::Scroll))
    }
}

pub(super) fn is_a_drawer(screen: &Screen) -> bool {
    let (width, height) = (screen.width as i32, screen.height as i32);
    screen.overlay.is_some_and(|area| {
        area.height() * 4 > height * 3 && (area.left < width / 30) != (area.right > width - width / 30)
            || drawer::has_dropped(screen, area)
    })
}

/// Android's own bar may be taken for the app's, where a page has scrolled up against it.
pub(super) fn drop_the_status_bar(controls: &mut Vec<Control>) {
    let battery = controls.iter().find(|icon| icon.is_icon && icon.label == "battery" && icon.percent[1] < 3);
    if let Some(bar) = battery.map(|icon| icon.bounds) {
        controls.retain(|control| control.bounds.top >= bar.bottom);
    }
}

/// One section may close as another opens.
pub(crate) fn keeps_half_of(before: &[Control], now: &[Control]) -> bool {
    let named = || before.iter().filter(|old| !old.is_icon && !old.label.is_empty());
    2 * named().filter(|old| now.iter().any(|new| new.label == old.label)).count() >= named().count().max(1)
}

/// Whether the same lines stand in the same places, but for those that an edge cuts. Their roles may be seen otherwise.
pub(super) fn has_same_words(before: &Screen, now: &Screen) -> bool {
    let is_whole = |line: &&TextLine| {
        line.text.contains(char::is_alphabetic) && (6..92).contains(&(line.bounds.top * 100 / now.height as i32))
    };
    let is_on = |line: &TextLine, screen: &Screen| {
        screen.texts.iter().any(|other| other.text == line.text && other.bounds.overlap(line.bounds) > 0.5)
    };
    let selected = |screen: &Screen| {
        screen.elements.iter().find(|tab| tab.role == Role::Tab && tab.is(State::Selected)).map(|tab| tab.label.clone())
    };
    before.overlay.is_some() == now.overlay.is_some()
        && selected(before) == selected(now)
        && now.texts.iter().filter(is_whole).count() >= 5
        && now.texts.iter().filter(is_whole).all(|line| is_on(line, before))
        && before.texts.iter().filter(is_whole).all(|line| is_on(line, now))
}

/// Whether a scroll has moved the page by far less than its stroke, as it does at the page's end.
pub(super) fn has_moved_little(before: &Screen, now: &Screen) -> bool {
    let only = |screen: &Screen, text: &str| {
        let mut like = screen.texts.iter().filter(|line| line.text == text);
        like.next().filter(|_| like.next().is_none()).map(|line| line.bounds.top)
    };
    let shifts = now.texts.iter().filter_map(|line| Some((only(before, &line.text)? - only(now, &line.text)?).abs()));
    let shifts: Vec<_> = shifts.collect();
    let height = now.height as i32;
    let may_be_a_box = now.overlay.is_some() || now.keyboard.is_some();
    !may_be_a_box
        && 3 * shifts.len() > 2 * now.texts.len()
        && 2 * shifts.iter().filter(|shift| (height / 100..height / 7).contains(shift)).count() > shifts.len()
        && shifts.iter().all(|shift| *shift < height / 7)
}

/// Whether next to nothing is left of what stood between the bars, which may have more words than a short page.
pub(super) fn has_new_content(before: &[Control], now: &[Control]) -> bool {
    let content = |controls: &[Control]| -> Vec<String> {
        let between = controls.iter().filter(|each| !each.is_icon && (9..85).contains(&each.percent[1]));
        between.map(|each| pattern(&each.label)).filter(|label| !label.is_empty()).collect()
    };
    let (before, now) = (content(before), content(now));
    before.len().min(now.len()) >= 3 && 4 * before.iter().filter(|old| now.contains(old)).count() < before.len()
}

pub(super) fn pull<'a>(controls: impl Iterator<Item = &'a Control>) -> Option<Step> {
    let tabs: Vec<_> = controls.filter(|control| control.is_in_the_bottom_bar()).collect();
    tabs.get(1).map(|tab| Step::Pull(tab.percent[1] - 3))
}
