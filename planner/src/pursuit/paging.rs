//! Lists that come in numbered pages.

use tapsight_matching::words;
use tapsight_screen::{Role, State};

use super::Pursuit;
use crate::Control;
use crate::navigator::View;
use crate::terms::is_in;

fn numbers_beside<'a>(control: &'a Control, view: &'a View) -> impl Iterator<Item = &'a Control> {
    view.controls.iter().filter(|other| other.label.parse::<u8>().is_ok() && other.bounds.is_level_with(control.bounds))
}

/// Whether it is the arrow right after a list's page numbers. A row that ends in a count and an arrow has a name too.
pub(super) fn is_the_next_page(control: &Control, view: &View) -> bool {
    let is_an_arrow = |each: &Control| {
        ["chevron right", ">", "›", "»", "next", "next »", "next ›"].contains(&each.label.to_lowercase().as_str())
    };
    let level = || view.controls.iter().filter(|other| other.bounds.is_level_with(control.bounds));
    let is_a_name = |other: &Control| {
        !other.is_icon
            && words(&other.label).iter().any(|word| {
                word.len() > 2
                    && word.contains(char::is_alphabetic)
                    && !is_in("previous prev next first last page", word)
            })
    };
    is_an_arrow(control) && level().find(|each| is_an_arrow(each)) == Some(control)
        && !control.is(State::Disabled)
        && !level().any(is_a_name)
        && numbers_beside(control, view).any(|number| number.point.x < control.point.x)
        // A calendar has more rows of numbers.
        && crate::calendar::Calendar::on(&view.screen).is_none()
}

impl Pursuit {
    /// Whether it only shows more of the same list. A row of numbers may as well be a rating, unless the goal says otherwise.
    pub(super) fn turns_the_page(&self, control: &Control) -> bool {
        let view = &self.navigator.view;
        is_the_next_page(control, view)
            || control.role != Role::Field
                && control.label.parse::<u8>().is_ok()
                && numbers_beside(control, view).count() >= 3
                && words(&self.goal.sentence).iter().any(|word| is_in("tabs pages", word))
    }
}
