//! A drawer that has no scrim, so that the page beside it looks as live as its own rows.

use tapsight_screen::{Element, Rect, Role, Screen, State, TextLine};

use crate::Control;
use crate::form::Field;

/// Fewer rows than this may end at one edge by chance.
const MIN_ROWS: usize = 3;
/// A longer text is no name of a place.
const MAX_WORDS: usize = 4;
/// A shorter word in capitals is as likely an abbreviation.
const SHORTEST_HEADING: usize = 5;

/// What a small arrow is read as.
pub(crate) const ARROW_MARKS: [char; 2] = ['-', '~'];

/// The panel down one side of an upright screen that several rows fill from edge to edge.
pub(crate) fn side_panel(screen: &Screen) -> Option<Rect> {
    let (width, height) = (screen.width as i32, screen.height as i32);
    let rows = || screen.elements.iter().filter(|row| row.role == Role::Row && width < height).map(|row| row.bounds);
    // Each row's gap to the panel's side of the screen, and its reach from there.
    let depth = |spans: Vec<(i32, i32)>| {
        let is_a_panels =
            |(gap, reach): &(i32, i32)| *gap < width / 8 && (width * 2 / 5..width * 7 / 8).contains(reach);
        let mut reaches: Vec<_> = spans.into_iter().filter(is_a_panels).map(|(_, reach)| reach).collect();
        reaches.sort_unstable();
        let middle = *reaches.get(reaches.len() / 2)?;
        (reaches.iter().filter(|reach| (**reach - middle).abs() < width / 25).count() >= MIN_ROWS).then_some(middle)
    };
    let left = depth(rows().map(|row| (row.left, row.right)).collect()).map(|depth| Rect::new(0, 0, depth, height));
    left.or_else(|| {
        let depth = depth(rows().map(|row| (width - row.right, width - row.left)).collect())?;
        Some(Rect::new(width - depth, 0, width, height))
    })
}

/// The list that has dropped down under a menu icon, as far as the first line of the `page` that it pushes down or covers.
pub(crate) fn dropped_panel(screen: &Screen, icon: Rect, page: &[TextLine]) -> Option<Rect> {
    let is_the_pages = |line: &&TextLine| {
        let is_like = |other: &&TextLine| {
            other.text == line.text && (other.bounds.left - line.bounds.left).abs() < 2 * line.bounds.height()
        };
        // The menu may repeat a line of the page, whose own is then the lower.
        let lower = screen.texts.iter().filter(is_like).filter(|other| other.bounds.top > line.bounds.bottom).count();
        lower < page.iter().filter(is_like).count()
            && page.iter().any(|old| {
                old.text == line.text && (old.bounds.left - line.bounds.left).abs() * 4 < line.bounds.height()
            })
    };
    let below = || screen.texts.iter().filter(|line| line.bounds.top > icon.bottom);
    // A search box may stay between the bar and its menu.
    let start = below().filter(|line| !is_the_pages(line)).map(|line| line.bounds.top).min()?;
    let is_past_its_start = |line: &&TextLine| line.bounds.top > start || start - icon.bottom > 3 * icon.height();
    let end = below()
        .filter(is_the_pages)
        .filter(is_past_its_start)
        .map(|line| line.bounds.top)
        .min()
        .unwrap_or(screen.height as i32);
    let panel = Rect::new(0, icon.top, screen.width as i32, end);
    let rows = screen
        .elements
        .iter()
        .filter(|row| row.lines.len() == 1 && row.bounds.top > icon.centre().y && panel.contains(row.point));
    (rows.count() >= MIN_ROWS && has_dropped(screen, panel) && is_news(screen, panel, page)).then_some(panel)
}

/// What still shows of such a list once its bar has scrolled away. It starts above the screen.
pub(crate) fn scrolled_panel(screen: &Screen, page: &[TextLine]) -> Option<Rect> {
    let is_the_pages = |line: &&TextLine| {
        page.iter()
            .any(|old| old.text == line.text && (old.bounds.left - line.bounds.left).abs() * 4 < line.bounds.height())
    };
    let end = screen.texts.iter().filter(is_the_pages).map(|line| line.bounds.top).min();
    let panel = Rect::new(0, -1, screen.width as i32, end.unwrap_or(screen.height as i32));
    screen.texts.iter().any(|line| panel.contains(line.bounds.centre())).then_some(panel)
}

/// Whether much of a panel's text was not on the `page` before. A menu icon may as well hide a menu, and move the page.
pub(crate) fn is_news(screen: &Screen, panel: Rect, page: &[TextLine]) -> bool {
    let lines: Vec<_> = screen.texts.iter().filter(|line| panel.contains(line.bounds.centre())).collect();
    let new = lines.iter().filter(|line| {
        !page.iter().any(|old| old.text == line.text || line.text.contains(&old.text) && old.text.contains(' '))
    });
    2 * new.count() >= lines.len()
}

/// Whether a panel is as wide as the screen, and opens with a menu icon or has scrolled past that.
pub(crate) fn has_dropped(screen: &Screen, panel: Rect) -> bool {
    let is_its_icon = |icon: &Element| {
        icon.icon.as_deref() == Some("menu")
            && (panel.top..panel.top + screen.height as i32 / 16).contains(&icon.point.y)
    };
    (panel.left, panel.right) == (0, screen.width as i32) && (panel.top < 0 || screen.elements.iter().any(is_its_icon))
}

/// Whether a row or a field runs from deep in the panel to well past it, as on a page that has taken its place.
pub(crate) fn is_overrun(screen: &Screen, panel: Rect) -> bool {
    screen.elements.iter().filter(|element| matches!(element.role, Role::Row | Role::Field)).any(|element| {
        let inside = element.bounds.intersection(panel).width();
        inside * 3 > panel.width() * 2 && element.bounds.width() - inside > screen.width as i32 / 8
    })
}

/// What shows of the page beside a panel, under the bar.
pub(crate) fn beside(screen: &Screen, panel: Rect) -> Vec<String> {
    let is_beside =
        |line: &&TextLine| !panel.contains(line.bounds.centre()) && line.bounds.top > screen.height as i32 / 12;
    screen.texts.iter().filter(is_beside).map(|line| line.text.clone()).collect()
}

/// Makes the panel the screen's overlay, and leaves out what lies beside it.
pub(crate) fn confine(screen: &mut Screen, panel: Rect) {
    screen.elements.retain(|element| panel.contains(element.bounds.centre()));
    screen.texts.retain(|line| panel.contains(line.bounds.centre()));
    screen.overlay = Some(panel);
}

/// Leaves out the words in capitals that head a drawer's groups. They take no tap, and a browser gives it to a neighbour.
pub(crate) fn drop_headings(screen: &Screen, controls: &mut Vec<Control>) {
    let has_an_icon = |row: &Control| {
        screen.elements.iter().any(|other| other.icon.is_some() && other.bounds.is_level_with(row.bounds))
    };
    let is_a_heading = |row: &Control| {
        matches!(row.role, Role::Row | Role::Text)
            && row.label.len() >= SHORTEST_HEADING
            && row.label.chars().all(|letter| letter.is_uppercase() || letter == ' ')
            && !has_an_icon(row)
    };
    let count = controls.iter().filter(|row| is_a_heading(row)).count();
    // With nothing between them they head no groups, and are the rows themselves.
    let named: Vec<_> = controls.iter().filter(|row| !row.is_icon && !row.label.is_empty()).collect();
    let has_groups = !named.windows(2).any(|pair| pair.iter().all(|row| is_a_heading(row)));
    if count >= 2 && 2 * count < controls.len() && has_groups {
        controls.retain(|row| !is_a_heading(row));
    }
}

/// The arrow after a row's name, which unfolds its section.
pub(crate) fn arrow_of(row: &Control, screen: &Screen) -> Option<Rect> {
    let is_it = |element: &&Element| {
        element.icon.as_deref().is_some_and(|icon| icon.starts_with("chevron") || icon == "dropdown")
            && element.bounds.is_level_with(row.bounds)
            && element.bounds.left > row.point.x.min(row.bounds.left + 2 * row.bounds.height())
    };
    // One that stands close to the name is read as its last letter.
    let as_a_mark = || {
        let line = screen
            .texts
            .iter()
            .find(|line| line.text.ends_with(ARROW_MARKS) && row.bounds.contains(line.bounds.centre()))?;
        Some(Rect { left: line.bounds.right - line.bounds.height() / 2, ..line.bounds })
    };
    screen.elements.iter().find(is_it).map(|arrow| arrow.bounds).or_else(as_a_mark)
}

/// Whether most of a drawer's `lines` stand in it still, wherever its sections have pushed them.
pub(crate) fn shows_again(screen: &Screen, panel: Rect, lines: &[TextLine]) -> bool {
    let has_stayed = |old: &&TextLine| {
        screen
            .texts
            .iter()
            .any(|now| now.text == old.text && (now.bounds.left - old.bounds.left).abs() * 4 < old.bounds.height())
    };
    let count = lines.iter().filter(has_stayed).count();
    count > MIN_ROWS + 1 && 3 * count >= 2 * lines.len() && !is_overrun(screen, panel)
}

/// A drawer is a list of places, whatever each was taken for. Only its search box is a field.
pub(crate) fn make_rows(screen: &Screen, controls: &mut [Control]) {
    let fields = Field::all_of(screen, controls);
    let boxes: Vec<_> = fields.iter().filter(|field| field.is_search_box(controls) || field.shown.is_empty()).collect();
    let is_a_form = controls.iter().any(Control::affirms);
    let bar = controls.iter().find(|icon| icon.is_the_menu_icon()).map(|icon| icon.bounds);
    let is_in_the_list = |row: &&mut Control| {
        !row.is_icon && row.label.contains(char::is_alphabetic) && bar.is_none_or(|bar| !bar.is_level_with(row.bounds))
    };
    for row in controls.iter_mut().filter(is_in_the_list).filter(|_| !is_a_form) {
        // A dim row is not a disabled one, and an arrow close to its name is read as a dash.
        row.state.retain(|state| *state != State::Disabled);
        row.label.truncate(row.label.trim_end_matches(ARROW_MARKS).trim_end().len());
        let is_short = row.label.split(' ').count() <= MAX_WORDS && !row.label.contains('@');
        let is_a_box = boxes.iter().any(|field| field.control.bounds == row.bounds);
        if row.role == Role::Field && !is_a_box
            || (matches!(row.role, Role::Text | Role::Tab | Role::Link)
                || row.role == Role::Button && arrow_of(row, screen).is_some())
                && is_short
        {
            row.role = Role::Row;
        } else if row.role == Role::Checkbox && arrow_of(row, screen).is_some() {
            // Its icon is a square.
            (row.role, row.point, row.state) = (Role::Row, row.bounds.centre(), Vec::new());
        }
    }
    let keys: Vec<_> = controls.iter().map(|row| Control { twin: 0, ..row.clone() }.key()).collect();
    for (at, row) in controls.iter_mut().enumerate().filter(|(_, row)| row.role == Role::Row) {
        row.twin = keys[..at].iter().filter(|key| **key == keys[at]).count();
    }
}

/// A row that an edge of the screen cuts through is misread. It is whole after a scroll.
pub(crate) fn drop_cut_rows(screen: &Screen, controls: &mut Vec<Control>) {
    let is_dropped = screen.overlay.is_some_and(|panel| has_dropped(screen, panel));
    let is_cut = |row: &Control| !row.is_icon && !(6..93).contains(&row.percent[1]);
    controls.retain(|row| !(is_dropped && is_cut(row)));
}

/// A small arrow beside a row's name is a part of that row.
pub(crate) fn drop_arrows(controls: &mut Vec<Control>) {
    let rows: Vec<_> =
        controls.iter().filter(|row| !row.is_icon && !row.label.is_empty()).map(|row| row.bounds).collect();
    controls.retain(|arrow| {
        let is_its_row = |row: &Rect| row.is_level_with(arrow.bounds) && row.gap_across(arrow.bounds) < row.height();
        !(arrow.is_icon && arrow.label == "dropdown" && rows.iter().any(is_its_row))
    });
}

/// A drawer may open under the page's bar, whose other icons are none of its own.
pub(crate) fn drop_the_bar(controls: &mut Vec<Control>) {
    if let Some(menu) = controls.iter_mut().find(|control| control.is_the_menu_icon()) {
        // The bar may pass for one more row, and the icon for its ornament.
        menu.role = Role::Icon;
        let menu = menu.bounds;
        controls.retain(|other| {
            other.bounds == menu
                || other.cancels()
                || !(other.is_icon || other.label.is_empty())
                || !other.bounds.is_level_with(menu)
        });
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn rows(left: i32, right: i32) -> Screen {
        let row = |at| Element::new(Role::Row, Rect::new(left, 100 + 50 * at, right, 140 + 50 * at));
        Screen::new(400, 900, (0..4).map(row).collect())
    }

    #[test]
    fn words_in_capitals_head_groups_unless_most_rows_have_them() {
        let left = |labels: &[&str]| {
            let row = |(at, label): (i32, &&str)| {
                Element::new(Role::Row, Rect::new(0, 50 * at, 300, 50 * at + 40)).labelled(label)
            };
            let screen = Screen::new(400, 900, (0..).zip(labels).map(row).collect());
            let mut controls = Control::all_of(&screen);
            drop_headings(&screen, &mut controls);
            controls.into_iter().map(|control| control.label).collect::<Vec<_>>()
        };
        assert_eq!(left(&["LIBRARY", "Books", "FAQ", "ACCOUNT", "Profile"]), ["Books", "FAQ", "Profile"]);
        assert_eq!(left(&["BOOKS", "PROFILE", "Ada"]).len(), 3);
        assert_eq!(left(&["BOOKS", "SHELVES", "Ada", "Help", "Log out"]).len(), 5);
    }

    #[test]
    fn a_dropped_menu_ends_where_the_page_begins() {
        let mut icon = Element::new(Role::Icon, Rect::new(350, 30, 390, 70));
        icon.icon = Some("menu".into());
        let title = |top| Element::new(Role::Text, Rect::new(20, top, 200, top + 30)).labelled("Garden");
        let page = Screen::new(400, 900, vec![icon.clone(), title(100)]);
        let with = |labels: &[&str]| {
            let row = |(at, label): (i32, &&str)| {
                Element::new(Role::Row, Rect::new(0, 80 + 50 * at, 400, 125 + 50 * at)).labelled(label)
            };
            let shown = Screen::new(400, 900, (0..).zip(labels).map(row).chain([icon.clone(), title(300)]).collect());
            dropped_panel(&shown, icon.bounds, &page.texts)
        };
        assert_eq!(with(&["Garden", "Kitchen", "Cellar"]), Some(Rect::new(0, 30, 400, 300)));
        assert_eq!(with(&["Kitchen"]), None);
    }

    proptest! {
        #[test]
        fn any_panel_is_found_on_its_side_and_a_pages_rows_are_none(depth in 160..340, margin in 0..20) {
            prop_assert_eq!(side_panel(&rows(margin, depth)), Some(Rect::new(0, 0, depth, 900)));
            prop_assert_eq!(side_panel(&rows(400 - depth, 400 - margin)), Some(Rect::new(400 - depth, 0, 400, 900)));
            prop_assert_eq!(side_panel(&rows(margin, 400 - margin)), None);
        }
    }
}
