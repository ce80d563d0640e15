//! Captions, labels and ids.

use std::collections::HashMap;

use tapsight_screen::{Element, Rect, Role};
use twox_hash::XxHash3_64;

use super::paragraphs::paragraphs;

pub(super) fn name(elements: &mut [Element]) {
    for element in elements.iter_mut() {
        let is_a_name = |text: &String| element.role != Role::Slider || text.contains(char::is_alphabetic);
        element.label = own_text(element).filter(is_a_name).or_else(|| element.icon.clone()).unwrap_or_default();
    }
    let captions: Vec<_> = elements.iter().map(|element| caption(element, elements)).collect();
    let mut seen: HashMap<String, u64> = HashMap::new();
    for (element, caption) in elements.iter_mut().zip(captions) {
        if element.label.is_empty() {
            element.label = caption.clone().unwrap_or_default();
        }
        element.caption = caption;
        // Position is left out so that scrolling changes no id; twins are told apart by their order.
        let kind = prefix(element.role);
        let twins = seen.entry(format!("{kind} {}", element.label)).or_default();
        element.id = format!("{kind}-{:06x}", XxHash3_64::oneshot_with_seed(*twins, element.label.as_bytes()) >> 40);
        *twins += 1;
    }
}

/// Two bars are a handle to drag by in a list, and the menu in a corner of the top bar.
pub(super) fn name_the_bars_menu(elements: &mut [Element], frame: Rect) {
    let is_in_a_corner = |icon: Rect| {
        icon.centre().y < frame.height() / 10 && (icon.centre().x - frame.centre().x).abs() * 3 > frame.width()
    };
    let handles = elements.iter_mut().filter(|each| each.icon.as_deref() == Some("drag handle"));
    if let [only] = &mut handles.collect::<Vec<_>>()[..]
        && is_in_a_corner(only.bounds)
    {
        only.icon = Some("menu".into());
    }
}

/// Roles that the detector may take for one another share a prefix, so that its doubt changes no id.
fn prefix(role: Role) -> &'static str {
    match role {
        Role::Field => "fld",
        Role::Switch | Role::Checkbox | Role::Radio => "tgl",
        Role::Slider => "sld",
        Role::Text => "txt",
        Role::Region => "rgn",
        _ => "btn",
    }
}

/// A row's or card's title, and all the text of anything else.
fn own_text(element: &Element) -> Option<String> {
    if !matches!(element.role, Role::Row | Role::Image | Role::Field)
        && (element.role == Role::Text || element.lines.len() <= 2)
    {
        return Some(element.text()).filter(|text| !text.is_empty());
    }
    // An avatar's initial or a badge comes before the title.
    let paragraphs = paragraphs(element.lines.clone());
    let title = paragraphs.iter().find(|lines| lines[0].text.chars().count() > 2).or(paragraphs.first())?;
    let continued = title
        .iter()
        .skip(1)
        .take_while(|line| line.bounds.is_level_with(title[0].bounds) || line.text.starts_with(char::is_lowercase));
    Some(continued.fold(title[0].text.clone(), |text, line| text + " " + &line.text))
}

/// The text that says what a field, toggle or slider is for.
fn caption(control: &Element, elements: &[Element]) -> Option<String> {
    let is_bare_toggle = control.role.is_toggle() && control.lines.is_empty();
    if !is_bare_toggle && !matches!(control.role, Role::Field | Role::Slider) {
        return None;
    }
    let bounds = control.bounds;
    let holds_it =
        |row: &&Element| row.role == Role::Row && !row.lines.is_empty() && row.bounds.contains(bounds.centre());
    if let Some(row) = elements.iter().filter(holds_it).min_by_key(|row| row.bounds.area()).filter(|_| is_bare_toggle) {
        return Some(row.label.clone());
    }
    let texts = elements.iter().filter(|other| matches!(other.role, Role::Text | Role::Row) && !other.lines.is_empty());
    // The numbers at a slider's ends are its scale.
    let texts = texts.filter(|text| control.role != Role::Slider || text.label.contains(char::is_alphabetic));
    let near = texts.filter_map(|text| Some((caption_distance(control, text.lines[0].bounds, text.bounds)?, text)));
    near.min_by_key(|(distance, _)| *distance).map(|(_, text)| text.label.clone())
}

/// How far a text is from a control that it could caption. What is beside comes before what is above.
fn caption_distance(control: &Element, first_line: Rect, whole: Rect) -> Option<(bool, i32)> {
    let (bounds, text) = (control.bounds, if whole.contains(control.bounds.centre()) { first_line } else { whole });
    let is_before = text.centre().x < bounds.left;
    if text.is_level_with(bounds) && (is_before || control.role.is_toggle()) {
        // A checkbox's text usually follows it, and a switch's comes first.
        let is_unusual = is_before == matches!(control.role, Role::Checkbox | Role::Radio);
        return Some((false, text.gap_across(bounds).max(0) * if is_unusual { 3 } else { 1 }));
    }
    let is_above = text.centre().y < bounds.top + bounds.height() / 8
        && text.gap_across(bounds) < 0
        && (text.left - bounds.left).abs() < bounds.height();
    // A slider's box hugs its track, so it starts further below its caption than a field's does.
    let reach = (first_line.height() * 3 / 2).max(if control.role == Role::Slider { bounds.height() } else { 0 });
    (is_above && text.gap_down(bounds) < reach).then_some((true, text.gap_down(bounds)))
}
