//! An element as the map remembers it.

use std::fmt;

use serde::{Deserialize, Serialize};
use tapsight_matching::words;
use tapsight_screen::{Affordance, Element, Point, Rect, Role, Screen, State};

use crate::Secrets;
use crate::form::{inline_input, is_a_framed_button};

/// Text that is longer than this is content, and its start is enough to know it by.
const LONGEST_LABEL: usize = 80;

/// Something on a screen that may be touched.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Control {
    /// Its text, its icon's name or its caption; empty if it has none.
    pub label: String,
    /// Its other lines, and the text that stands level with it.
    pub detail: String,
    /// A short text that stands right above it.
    pub caption: String,
    /// What it looks like.
    pub role: Role,
    /// Its label is the name of its icon.
    pub is_icon: bool,
    /// How many controls before it have the same label. Fields count as having none.
    pub twin: usize,
    /// Its box.
    #[serde(rename = "box")]
    pub bounds: Rect,
    /// Where a tap goes.
    pub point: Point,
    /// The same, in hundredths of the screen's width and height.
    pub percent: [i32; 2],
    /// The states that showed.
    pub state: Vec<State>,
}

fn cut(text: &str) -> String {
    text.chars().take(LONGEST_LABEL).collect()
}

impl Control {
    /// Every element of the screen but its scrolling regions. Plain text is among them, since it may be a control
    /// that was not seen as one.
    pub fn all_of(screen: &Screen) -> Vec<Self> {
        let mut controls: Vec<Self> = Vec::new();
        for element in screen.elements.iter().filter(|element| element.role != Role::Region) {
            let mut control = Self::of(element, screen);
            let name = control.name();
            control.twin = controls.iter().filter(|earlier| earlier.name() == name).count();
            controls.push(control);
        }
        controls
    }

    /// One element, as if it had no twin.
    pub fn of(element: &Element, screen: &Screen) -> Self {
        let is_own = |bounds: Rect| element.lines.iter().any(|line| line.bounds == bounds);
        let rest = element.lines.iter().filter(|line| !element.label.contains(&line.text));
        // The words of a toolbar or of a row of buttons say nothing about each other.
        let is_in_a_row = matches!(element.role, Role::Icon | Role::Button) || element.role.is_toggle();
        let in_rows =
            screen.elements.iter().filter(|other| is_in_a_row && matches!(other.role, Role::Row | Role::Text));
        let beside = in_rows.flat_map(|other| &other.lines);
        let beside = beside.filter(|line| line.bounds.is_level_with(element.bounds) && !is_own(line.bounds));
        // A picker shows its value, and has its name above it.
        let is_above = |text: &&Element| {
            let value = element.lines.first().map_or(element.bounds, |line| line.bounds);
            let (gap, height) = (value.top - text.bounds.bottom, text.bounds.height());
            let is_aligned = (text.bounds.left - value.left).abs() < 2 * height && (0..2 * height).contains(&gap);
            text.role == Role::Text
                && is_aligned
                && text.label.split(' ').count() <= if element.role == Role::Button { 8 } else { 3 }
                && matches!(element.role, Role::Row | Role::Button | Role::Link)
        };
        let caption = screen.elements.iter().find(is_above).map(|text| text.label.clone()).unwrap_or_default();
        let share = |part: i32, whole: u32| (part * 200 / whole.max(1) as i32 + 1) / 2;
        // A nameless box around several icons is a group of buttons.
        let is_a_group = |other: &Element| {
            other.label.is_empty()
                && screen
                    .elements
                    .iter()
                    .filter(|icon| icon.icon.is_some() && other.bounds.contains(icon.point))
                    .count()
                    >= 2
        };
        let is_ornament = element.role == Role::Icon
            && screen.elements.iter().any(|other| {
                other.affords(Affordance::Tap) && other.bounds.contains(element.point) && !is_a_group(other)
            });
        let leads_a_row = |row: &Element| {
            row.role == Role::Row && row.bounds.contains(element.point) && element.point.x < screen.width as i32 / 5
        };
        let is_own_control = element.role != Role::Icon || !screen.elements.iter().any(leads_a_row);
        let can_be_tapped = (element.affords(Affordance::Tap) && is_own_control) || element.is(State::Disabled);
        let input = inline_input(element, screen);
        let point = input.map_or(element.point, Rect::centre);
        let role = match () {
            () if input.is_some() => Role::Field,
            () if is_a_framed_button(element) => Role::Button,
            () if can_be_tapped || (element.role == Role::Icon && !is_ornament) => element.role,
            () => Role::Text,
        };
        Self {
            label: cut(if is_a_framed_button(element) { &element.lines[0].text } else { &element.label }),
            detail: cut(&rest.chain(beside).map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ")),
            caption,
            role,
            is_icon: element.lines.is_empty() && element.icon.as_ref() == Some(&element.label),
            twin: 0,
            bounds: element.bounds,
            point,
            percent: [share(point.x, screen.width), share(point.y, screen.height)],
            state: element.state.clone(),
        }
    }

    fn name(&self) -> String {
        match words(&self.label).join(" ") {
            // A field's label changes as it is filled.
            _ if self.role == Role::Field => "#field".into(),
            name if name.is_empty() => format!("#{},{}", self.percent[0] / 8, self.percent[1] / 5),
            name if self.role.is_toggle() => format!("#toggle {name}"),
            name => name,
        }
    }

    /// What it is known by on its screen, wherever it has scrolled to.
    pub fn key(&self) -> String {
        match self.twin {
            0 => self.name(),
            twin => format!("{}#{twin}", self.name()),
        }
    }

    /// The same control on a later look at its screen, unless another has taken its place.
    pub fn find_again(&self, screen: &Screen) -> Option<Self> {
        let name = self.name();
        let mut alike = Self::all_of(screen);
        // What has not moved is the same, whatever it is now taken for.
        let has_stayed = |now: &&Self| {
            let is_its_row = now.role == Role::Checkbox && self.role == Role::Row && now.label.starts_with(&self.label);
            (is_its_row || (&now.label, &now.detail) == (&self.label, &self.detail))
                && now.bounds.overlap(self.bounds) > 0.8
        };
        if let Some(now) = alike.iter().find(has_stayed).filter(|_| !self.label.is_empty()) {
            return Some(now.clone());
        }
        alike.retain(|other| other.name() == name);
        let has_twins = alike.len() > 1 && self.role != Role::Field;
        alike.retain(|other| if has_twins { other.detail == self.detail } else { other.twin == self.twin });
        alike.into_iter().min_by_key(|other| other.twin.abs_diff(self.twin))
    }

    /// The control that an element of the screen is, aimed at that element's point. A field goes by its caption.
    pub fn for_element(element: &Element, screen: &Screen) -> Self {
        let is_it = |control: &Self| {
            control.bounds == element.bounds && (control.role == element.role || control.label == element.label)
        };
        let aimed = Self::of(element, screen);
        let twin = Self::all_of(screen).into_iter().find(is_it).map_or(0, |known| known.twin);
        let caption = element.caption.clone().filter(|_| element.role == Role::Field);
        Self { twin, label: caption.unwrap_or(aimed.label), ..aimed }
    }

    /// With dots for any secret in its texts.
    pub fn masked(&self, secrets: &Secrets) -> Self {
        let [label, detail, caption] =
            [&self.label, &self.detail, &self.caption].map(|text| secrets.masked(text.clone()));
        Self { label, detail, caption, ..self.clone() }
    }

    /// A bare element in its place.
    pub fn element(&self) -> Element {
        let mut element = Element::new(self.role, self.bounds);
        (element.label, element.point, element.state) = (self.label.clone(), self.point, self.state.clone());
        element
    }

    pub(crate) fn is(&self, state: State) -> bool {
        self.state.contains(&state)
    }

    /// Three bars in the top bar, as open a drawer.
    pub(crate) fn is_the_menu_icon(&self) -> bool {
        self.is_icon && self.label == "menu" && self.percent[1] < 15
    }

    /// An icon of three dots that was read as text.
    pub(crate) fn is_three_dots(&self) -> bool {
        matches!(self.role, Role::Icon | Role::Button) && ["•••", "...", "…"].contains(&self.label.as_str())
    }

    /// A row of a list, or the link that stands for one in a table.
    pub(crate) fn is_an_entry(&self) -> bool {
        matches!(self.role, Role::Row | Role::Link)
    }

    /// A dotted rule, or another mark that was read as text and says nothing.
    pub(crate) fn is_a_speck(&self) -> bool {
        // Three dots on a button open a menu.
        (self.role == Role::Text || self.label.chars().count() > 3)
            && !self.is_icon
            && self.label.chars().all(|mark| "•.·-_ ".contains(mark))
    }

    /// A piece of the trail of pages that a web page opens with, known by the mark between them.
    pub(crate) fn is_a_breadcrumb(&self) -> bool {
        let is_a_mark = |word: &str| ["/", ">", "›", "»"].contains(&word);
        self.percent[1] < 25
            && self.role != Role::Row
            && self.label.contains(' ')
            && self.label.split(' ').any(is_a_mark)
    }

    pub(crate) fn is_in_the_bottom_bar(&self) -> bool {
        self.role == Role::Tab && self.percent[1] > 85
    }

    /// The toggle that it is, or that stands in its row.
    pub(crate) fn toggle<'a>(&'a self, controls: &'a [Self]) -> Option<&'a Self> {
        let is_in_its_row = |other: &&Self| {
            other.role.is_toggle()
                && matches!(self.role, Role::Row | Role::Text)
                && !self.is_icon
                && (self.bounds.contains(other.point) || other.label == self.label)
        };
        Some(self).filter(|_| self.role.is_toggle()).or_else(|| controls.iter().find(is_in_its_row))
    }
}

impl fmt::Display for Control {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.label.as_str() {
            "" => write!(to, "the {} at {},{}", self.role, self.point.x, self.point.y),
            label => write!(to, "the {} {label:?}", self.role),
        }
    }
}
