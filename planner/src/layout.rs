//! What a screen is known by, while its content changes.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tapsight_matching::words;
use tapsight_screen::{Element, Role, Screen, State};
use twox_hash::XxHash3_64;

use crate::Secrets;
use crate::map::Known;

/// A feed never stops bringing new labels.
const MOST_LABELS: usize = 300;

/// The title of the screen, or of its dialog.
pub(crate) fn heading(screen: &Screen) -> Option<&Element> {
    let height = |element: &Element| element.lines.iter().map(|line| line.bounds.height()).max().unwrap_or(0);
    let mut texts = screen.elements.iter().filter(|element| element.label.chars().any(char::is_alphabetic));
    if screen.overlay.is_some() {
        return texts.find(|element| !element.lines.is_empty()).filter(|first| first.role == Role::Text);
    }
    let band = screen.width.max(screen.height) as i32 / 8;
    let (high, low): (Vec<_>, Vec<_>) =
        texts.filter(|element| height(element) > 0).partition(|element| element.lines[0].bounds.centre().y < band);
    let tallest = |fits: &dyn Fn(Role) -> bool| {
        high.iter().copied().filter(|element| fits(element.role)).rev().max_by_key(|element| height(element))
    };
    let control = tallest(&|role| !matches!(role, Role::Field | Role::Tab));
    // A bar of icons alone leaves the title to the page, whose first and largest words it then is.
    let has_a_bar = screen.elements.iter().any(|icon| icon.icon.is_some() && icon.point.y < band);
    let under_the_bar = low.first().copied().filter(|first| {
        first.role == Role::Text
            && has_a_bar
            && first.lines.len() == 1
            && first.point.y < 2 * band
            && is_large(height(first), screen)
            && control.is_none_or(|control| control.role != Role::Row && height(control) < height(first))
    });
    // Under a bar, a text whose like comes again and again below it is a list's first row.
    let is_a_first_row = |text: &&Element| {
        let (own, size) = (text.lines[0].bounds, height(text));
        let is_alike = |other: &&&Element| {
            (other.lines[0].bounds.left - own.left).abs() * 4 < size && (height(other) - size).abs() * 4 < size
        };
        high.iter()
            .any(|bar| bar.role != Role::Text && bar.lines[0].bounds.bottom < own.top && height(bar) * 10 >= size * 8)
            && low.iter().filter(is_alike).count() >= 2
    };
    tallest(&|role| role == Role::Text)
        .filter(|text| !is_a_first_row(text))
        .or(under_the_bar)
        .or(control.filter(|text| text.role != Role::Text))
}

fn is_large(height: i32, screen: &Screen) -> bool {
    let mut heights: Vec<_> = screen.texts.iter().map(|line| line.bounds.height()).collect();
    heights.sort_unstable();
    height * 10 > heights.get(heights.len() / 2).unwrap_or(&0) * 11
}

/// Whether a text is clearly larger than the title in the bar, which then most often names only the app.
pub(crate) fn outgrows_the_bar(text: &Element, screen: &Screen) -> bool {
    let height = |text: &Element| text.lines.first().map_or(0, |line| line.bounds.height());
    heading(screen)
        .is_some_and(|title| title.point.y < screen.height as i32 / 10 && height(text) * 10 > height(title) * 13)
}

/// The largest text in the upper part of a page, apart from its title.
pub(crate) fn subheading(screen: &Screen) -> Option<&Element> {
    let (title, height) = (heading(screen), |text: &Element| text.lines.first().map_or(0, |line| line.bounds.height()));
    let stands_out = |text: &&Element| {
        text.role == Role::Text
            && Some(*text) != title
            && text.lines.len() <= 2
            && text.label.starts_with(char::is_uppercase)
            && !text.label.ends_with([':', '.'])
            && (text.point.y < screen.height as i32 / 3
                || text.point.y < screen.height as i32 * 9 / 20 && outgrows_the_bar(text, screen))
            && is_large(height(text), screen)
    };
    screen.elements.iter().filter(stands_out).rev().max_by_key(|text| height(text)).filter(|_| screen.overlay.is_none())
}

/// What a page calls itself: its title, the larger texts of its upper half, and its selected tabs.
pub(crate) fn headings(screen: &Screen) -> impl Iterator<Item = &Element> {
    let stands_out = move |text: &Element| {
        text.role == Role::Text
            && text.point.y < screen.height as i32 / 2
            && text.lines.first().is_some_and(|line| is_large(line.bounds.height(), screen))
    };
    let others = screen.elements.iter().filter(move |element| stands_out(element) || element.is(State::Selected));
    heading(screen).into_iter().chain(others)
}

/// A text with its numbers taken out.
pub(crate) fn pattern(text: &str) -> String {
    let lettered = words(text).into_iter().filter(|word| !word.contains(|c: char| c.is_ascii_digit()));
    lettered.take(6).collect::<Vec<_>>().join(" ")
}

pub(crate) fn hash(text: &str) -> u32 {
    XxHash3_64::oneshot(text.as_bytes()) as u32
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Layout {
    pub title: String,
    pub is_overlay: bool,
    title_pattern: u32,
    /// The patterns of all the labels that it has shown.
    labels: BTreeSet<u32>,
    /// Which kinds of control stand in which columns and bands, and what its buttons and tabs say.
    skeleton: BTreeSet<u32>,
}

/// How a screen was recognised.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum Likeness {
    /// The same frame around other content.
    Structure(f32),
    Labels(f32),
}

impl Layout {
    pub(crate) fn of(screen: &Screen) -> Self {
        let title = heading(screen).map(|element| element.label.clone()).unwrap_or_default();
        let shown = || screen.elements.iter().filter(|element| element.role != Role::Region);
        let named = shown().filter(|element| element.role != Role::Field).map(|element| pattern(&element.label));
        let bone = |element: &Element| {
            let column = element.bounds.left * 6 / screen.width.max(1) as i32;
            let band = (element.point.y * 7 / screen.height.max(1) as i32 + 4) / 5;
            let is_frame = matches!(element.role, Role::Tab | Role::Button | Role::Icon);
            let label = if is_frame { pattern(&element.label) } else { String::new() };
            hash(&format!("{} {column} {band} {label} {}", element.role, element.is(State::Selected)))
        };
        Self {
            title_pattern: hash(&pattern(&title)),
            title: title.chars().take(60).collect(),
            is_overlay: screen.overlay.is_some(),
            labels: named.filter(|label| !label.is_empty()).map(|label| hash(&label)).collect(),
            skeleton: shown().map(bone).collect(),
        }
    }

    /// Whether a screen that has just been seen is this one.
    pub(crate) fn likeness(&self, seen: &Self) -> Option<Likeness> {
        let has_same_title = self.title_pattern == seen.title_pattern;
        // Under another title nearly all the labels must be known, and the first few settle that for most of a map.
        let few = seen.labels.len() / 6 + 1;
        if !has_same_title && seen.labels.iter().take(few).filter(|label| !self.labels.contains(label)).count() == few {
            return None;
        }
        let shared = seen.labels.intersection(&self.labels).count() as f32;
        let share = if seen.labels.is_empty() { 0.0 } else { shared / seen.labels.len() as f32 };
        let fullness = shared / self.labels.len().max(1) as f32;
        let is_named = has_same_title && !seen.title.is_empty();
        // A title scrolls away, or names whichever item is shown. An overlay that goes unseen still has its labels.
        let is_evident = share >= 0.85 && seen.labels.len() >= 5 && (fullness >= 0.75 || seen.title.is_empty());
        if self.is_overlay != seen.is_overlay {
            return (share == 1.0 && fullness == 1.0).then_some(Likeness::Labels(share));
        }
        if is_evident || (has_same_title && share >= 0.7 && (is_named || fullness >= 0.5)) {
            return Some(Likeness::Labels(share + fullness / 4.0 + f32::from(has_same_title)));
        }
        let are_wordless = seen.labels.is_empty() && self.labels.is_empty();
        if !is_named && !are_wordless {
            return None;
        }
        let bones = self.skeleton.intersection(&seen.skeleton).count() as f32;
        let alike = bones / self.skeleton.union(&seen.skeleton).count() as f32;
        (alike >= 0.75 || self.skeleton == seen.skeleton).then_some(Likeness::Structure(alike))
    }

    /// Without a secret in its title, or the hash of a label that shows one: a short hash can be searched for.
    pub(crate) fn masked(&self, secrets: &Secrets, controls: &[Known]) -> Self {
        let mut layout = self.clone();
        if secrets.shows_in(&self.title) {
            secrets.mask(&mut layout.title);
            layout.title_pattern = hash(&pattern(&layout.title));
        }
        for known in controls.iter().filter(|known| secrets.shows_in(&known.control.label)) {
            layout.labels.remove(&hash(&pattern(&known.control.label)));
        }
        layout
    }

    /// Takes in another view of itself, and says whether that had anything new.
    pub(crate) fn absorb(&mut self, view: &Self) -> bool {
        let known = self.labels.len();
        self.labels.extend(view.labels.iter().take(MOST_LABELS.saturating_sub(known)));
        self.labels.len() > known
    }
}

/// Differs between any two screens that show different texts or states.
pub(crate) fn fingerprint(screen: &Screen) -> u32 {
    let shown =
        screen.elements.iter().map(|element| format!("{} {} {:?}|", element.label, element.text(), element.state));
    hash(&shown.collect::<String>())
}
