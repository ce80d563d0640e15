//! Which row is the wish's item, and which controls belong to a row.

use crate::Control;
use crate::form::Field;
use crate::goal::{Kind, Wish};
use crate::layout::heading;
use crate::navigator::View;
use crate::scorer::Context;
use crate::terms::WordSet;
use tapsight_screen::{Element, Rect, Role};

/// Whether these words are the wish's item, but for those at one end that only say its kind.
pub(super) fn names_item(wish: &Wish, words: WordSet) -> bool {
    let missing = wish.item - words;
    let first_name = (wish.item & wish.names).places().next().unwrap_or(0);
    let is_at_one_end = missing.len() == 1 || missing.places().all(|at| at < first_name);
    missing.is_empty() || (is_at_one_end && wish.item_kinds.holds(missing) && wish.item.meets(words))
}

/// A name without the number or the path that its list gives it, as in "3. Milk" and "ada/notes", unless the goal has
/// those too.
pub(super) fn bare_name<'a>(wish: &Wish, text: &'a str) -> &'a str {
    let is_wanted = |rest: &str| wish.fit(rest).precision() == 1.0;
    let is_its_number = |(first, rest): &(&str, &str)| {
        let digits = first.strip_suffix('.').or(first.strip_prefix('#'));
        digits.is_some_and(|digits| digits.parse::<u32>().is_ok() && wish.fit(digits).spelled.is_empty())
            && is_wanted(rest)
    };
    let is_its_path = |(path, rest): &(&str, &str)| {
        !path.trim().contains(' ') && wish.fit(path).spelled.is_empty() && is_wanted(rest)
    };
    let parted = text.split_once(' ').filter(is_its_number).or_else(|| text.rsplit_once('/').filter(is_its_path));
    parted.map_or(text, |(_, rest)| rest.trim())
}

/// A path such as "/returns/" repeats an item's name, and keeps it when the item is renamed.
pub(super) fn is_an_address(text: &str) -> bool {
    text.starts_with('/') && !text.contains(' ')
}

/// How well a text names the wish's item; `None` if it does not. What is to be deleted or renamed must be named in full.
pub(super) fn item_fit(wish: &Wish, context: &Context, text: &str) -> Option<(usize, u32)> {
    // A count in brackets is no part of a name.
    let name = text.split(" (").next().unwrap_or(text);
    let fit = wish.fit(bare_name(wish, name));
    let (spelled, names) = (fit.spelled & wish.objects, wish.names & wish.item);
    // "Lists" is where "the list groceries" is found.
    let lists_them =
        name.ends_with('s') && spelled.len() == 1 && !wish.say(spelled).ends_with('s') && wish.item.len() > 1;
    let is_named = match wish.kind {
        _ if wish.is_topic => spelled.holds(wish.item - wish.item_kinds),
        Kind::Delete | Kind::Rename => {
            (fit.precision() == 1.0 || text.ends_with('…') || text.ends_with(".."))
                && names_item(wish, spelled | context.spent)
                && (!lists_them || spelled.meets(names))
        }
        _ if names.is_empty() => {
            fit.precision() == 1.0
                && spelled.meets(wish.item)
                && names_item(wish, spelled | context.spent)
                && !lists_them
        }
        _ => fit.precision() >= 0.25 && spelled.holds(names),
    };
    (is_named && spelled.meets(wish.item - context.spent) && !fit.spelled.meets(wish.verbs))
        // Of two items on one topic, the shorter is not the likelier.
        .then(|| (spelled.len(), if wish.is_topic { 0 } else { (fit.precision() * 100.0) as u32 }))
}

/// Whether a label that the scorer takes for an item has enough of the goal's words to be one. "Evening run" has not, for
/// "my evening walk", nor has "Squat" for "the Front squat".
pub(super) fn may_name_item(wish: &Wish, text: &str) -> bool {
    let fit = wish.fit(text);
    fit.spelled.meets(wish.objects)
        && !fit.spelled.meets(wish.verbs)
        && (fit.precision() == 1.0 || fit.spelled.meets(wish.names))
        && (!fit.spelled.meets(wish.item) || fit.spelled.holds(wish.item & wish.names))
}

/// The row or card that a repeated control, or an icon in a row, belongs to.
pub(super) fn owner<'a>(control: &Control, view: &'a View) -> Option<&'a Control> {
    if super::paging::is_the_next_page(control, view) {
        return None;
    }
    // An icon that was not named in the other rows still belongs where its neighbours do.
    let is_next_to_it = |other: &&Control| {
        control.is_icon
            && other.is_icon
            && control.percent[1] > 12
            && other.bounds.is_level_with(control.bounds)
            && other.bounds.gap_across(control.bounds) < 2 * control.bounds.height()
    };
    owner_by_itself(control, view)
        .or_else(|| view.controls.iter().filter(is_next_to_it).find_map(|other| owner_by_itself(other, view)))
}

fn owner_by_itself<'a>(control: &Control, view: &'a View) -> Option<&'a Control> {
    // Nameless controls are alike only in one column.
    let is_in_line = |other: &Control| {
        !control.label.is_empty()
            || other.bounds.gap_across(control.bounds) < 0 && other.bounds.width() < 2 * control.bounds.width()
    };
    let twins = || {
        view.controls
            .iter()
            .filter(|other| other.label == control.label && other.role == control.role && is_in_line(other))
    };
    let is_repeated = twins().count() > 1 && matches!(control.role, Role::Icon | Role::Button | Role::Link);
    let title = heading(&view.screen).map(|title| title.bounds);
    let names = || {
        let is_a_name = |other: &&Control| {
            !other.is_icon && !other.label.is_empty() && other.role != Role::Field && Some(other.bounds) != title
        };
        view.controls.iter().filter(is_a_name).filter(|other| {
            other.label != control.label
                && view.controls.iter().filter(|same| same.label == other.label).count()
                    < twins().count().max(2) + usize::from(other.role != Role::Button)
        })
    };
    // A table's cell may pass for a button, but no other row has one of that name.
    let is_a_cell = |other: &Control| {
        is_repeated
            && other.percent[0] < 35
            && view.controls.iter().filter(|same| same.label == other.label).count() == 1
    };
    let level = names().find(|other| {
        (other.role != Role::Button || is_a_cell(other))
            && other.role != Role::Tab
            && other.bounds.is_level_with(control.bounds)
            && other.bounds.left < control.bounds.left
    });
    // A table may have its buttons before the names.
    let after = || {
        let is_level = |other: &&Control| {
            other.bounds.is_level_with(control.bounds)
                && other.bounds.left >= control.point.x
                && other.role != Role::Tab
        };
        names().find(is_level).filter(|_| {
            is_repeated
                && control.is_icon
                && control.percent[0] < 35
                && twins().all(|twin| twin.bounds.gap_across(control.bounds) < 0)
        })
    };
    // A card's name is its first text after the card before.
    let floor = twins().map(|twin| twin.bounds.bottom).filter(|bottom| *bottom <= control.bounds.top).max();
    let pitch = twins()
        .map(|twin| (twin.bounds.top - control.bounds.top).abs())
        .filter(|gap| *gap > control.bounds.height())
        .min()
        .unwrap_or(0);
    let above = || {
        names().find(|other| {
            other.bounds.top >= floor.unwrap_or(control.bounds.bottom - pitch) && other.bounds.top < control.bounds.top
        })
    };
    // A lone icon above the list is the bar's, and one at its foot floats over it.
    level
        .filter(|_| is_repeated || (control.role == Role::Icon && (13..78).contains(&control.percent[1])))
        .or_else(after)
        .or_else(|| above().filter(|_| is_repeated))
}

/// Each control that may be touched, with its toggle. A field goes by its name.
pub(super) fn controls_of(view: &View) -> Vec<(Control, Option<Control>)> {
    let fields = Field::all_of(&view.screen, &view.controls);
    let title = view.title();
    let is_in_a_row = |toggle: &Control| {
        view.controls.iter().any(|row| !row.role.is_toggle() && row.toggle(&view.controls) == Some(toggle))
    };
    let is_name = |text: &Control| {
        text.role == Role::Text
            && view.controls.iter().any(|other| other.role == Role::Slider && other.label == text.label)
            || fields.iter().any(|field| {
                let is_before_it = text.role == Role::Button
                    && text.bounds.is_level_with(field.control.bounds)
                    && text.point.x < field.control.bounds.left;
                (text.role == Role::Text || is_before_it) && field.name == text.label
            })
    };
    let is_ornament = |control: &Control| control.role == Role::Text && control.is_icon;
    let usable = view.controls.iter().filter(|control| {
        (Some(control.bounds) != title.map(|title| title.bounds) || has_arrow(control, view))
            && !is_in_a_row(control)
            && !is_name(control)
            && !is_ornament(control)
    });
    let named = |control: &Control| {
        fields
            .iter()
            .map(|field| &field.control)
            .find(|field| field.bounds == control.bounds)
            .unwrap_or(control)
            .clone()
    };
    usable.map(|control| (named(control), control.toggle(&view.controls).cloned())).collect()
}

/// Whether a drop-down's arrow lies in it, or right after its text.
pub(super) fn has_arrow(control: &Control, view: &View) -> bool {
    let reach = if control.role == Role::Text { 2 * control.bounds.height() } else { 0 };
    let area = Rect { right: control.bounds.right + reach, ..control.bounds };
    let is_its_arrow = |element: &Element| {
        matches!(element.icon.as_deref(), Some("dropdown" | "chevron down")) && area.contains(element.bounds.centre())
    };
    view.screen.elements.iter().any(is_its_arrow)
}

/// Whether it is a drop-down with a caption. One without holds commands.
pub(super) fn holds_a_value(control: &Control, view: &View) -> bool {
    !control.caption.is_empty() && only_unfolds(control, view) == Some(true)
}

/// Whether an arrow at a row's end shows that it has rows of its own.
pub(super) fn heads_a_section(row: &Control, view: &View) -> bool {
    crate::drawer::arrow_of(row, &view.screen).is_some()
}

/// Whether its looks show that it only unfolds something, whatever its label: `true` for a drop-down with its arrow, and
/// `false` for one of a numbered series of buttons, such as tabs or pages.
pub(super) fn only_unfolds(control: &Control, view: &View) -> Option<bool> {
    let stem = |label: &str| label.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
    let series = view
        .controls
        .iter()
        .filter(|other| other.label != stem(&other.label) && stem(&other.label) == stem(&control.label));
    let is_numbered = stem(&control.label).contains(char::is_alphabetic)
        && series.filter(|other| other.label != control.label).count() >= 2;
    let is_the_title = view.title().is_some_and(|title| title.bounds == control.bounds);
    let has_arrow = has_arrow(control, view);
    ((control.role == Role::Button || is_the_title) && (has_arrow || is_numbered)).then_some(has_arrow)
}
