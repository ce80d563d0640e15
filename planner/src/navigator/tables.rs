//! A table's rows, whose checkboxes only select them.

use tapsight_screen::{Colour, Element, Role, Screen, TextLine};

use crate::Control;

/// A text whose blue is this far above its red or green looks like a link.
const LINK_BLUE: u8 = 50;

pub(crate) fn looks_like_a_link(element: &Element) -> bool {
    let ink = element.cues.and_then(|cues| cues.ink);
    ink.is_some_and(|Colour([red, green, blue])| blue.saturating_sub(red.min(green)) > LINK_BLUE)
}

/// The text right after a checkbox's mark, and the element that has it.
fn name_after<'a>(checkbox: &Element, screen: &'a Screen) -> Option<(&'a Element, &'a TextLine)> {
    let lines = screen.elements.iter().filter_map(|element| Some((element, element.lines.first()?)));
    let is_after = |(_, line): &(_, &TextLine)| {
        let (gap, height) = (line.bounds.left - checkbox.point.x, line.bounds.height());
        (0..6 * height).contains(&gap) && (line.bounds.centre().y - checkbox.point.y).abs() < height
    };
    lines.filter(is_after).min_by_key(|(_, line)| line.bounds.left)
}

/// Makes a row, touched at its name, of each checkbox in a table's first column. A table has links after its checkboxes,
/// or more cells than a name and a value.
pub(super) fn make_rows(screen: &Screen, controls: &mut Vec<Control>) {
    let checkboxes = screen.elements.iter().filter(|element| element.role == Role::Checkbox);
    let named: Vec<_> = checkboxes.filter_map(|checkbox| Some((checkbox, name_after(checkbox, screen)?))).collect();
    let heads_a_row = |(_, (owner, name)): &&(&Element, (&Element, &TextLine))| {
        let is_a_cell =
            |cell: &&TextLine| cell.bounds.is_level_with(name.bounds) && cell.bounds.left > name.bounds.right;
        looks_like_a_link(owner) || screen.texts.iter().filter(is_a_cell).count() >= 2
    };
    let heads: Vec<_> = named.iter().filter(heads_a_row).map(|(checkbox, _)| checkbox.point.x).collect();
    for (checkbox, (owner, name)) in named {
        if heads.iter().filter(|x| (**x - checkbox.point.x).abs() < name.bounds.height()).count() < 2 {
            continue;
        }
        controls.retain(|mark| {
            mark.bounds == owner.bounds || (mark.bounds, mark.role) != (checkbox.bounds, Role::Checkbox)
        });
        let Some(row) = controls.iter_mut().find(|row| row.bounds == owner.bounds) else { continue };
        let has_cells = owner.lines[1..].iter().any(|line| line.bounds.is_level_with(name.bounds));
        if let Some(rest) = row.label.strip_prefix(&name.text).filter(|_| has_cells && owner.role == Role::Checkbox) {
            row.detail = format!("{rest} {}", row.detail).trim().to_owned();
            row.label.clone_from(&name.text);
        }
        (row.role, row.point, row.state) = (Role::Row, name.bounds.centre(), Vec::new());
    }
}

/// Whether it names a column of checkboxes, as "Delete" may in a table of rights.
pub(crate) fn heads_checkboxes(control: &Control, controls: &[Control]) -> bool {
    let own = control.bounds;
    let is_under_it = |other: &&Control| {
        other.role == Role::Checkbox
            && other.percent[0] > 25
            && (own.left..own.right).contains(&other.point.x)
            && (own.bottom..own.bottom + 6 * own.height()).contains(&other.point.y)
    };
    let has_a_neighbour = controls.iter().any(|other| other.bounds != own && other.bounds.is_level_with(own));
    !control.role.is_toggle() && !control.is_icon && has_a_neighbour && controls.iter().filter(is_under_it).count() >= 2
}
