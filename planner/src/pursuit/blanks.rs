//! Fields that have no frame at all, as a message's have: the blank after "To:", and the blank under its headers.

use tapsight_matching::words;
use tapsight_screen::{Point, Rect, Role, TextLine};

use crate::Control;
use crate::form::Field;
use crate::navigator::View;
use crate::terms::is_in;

/// Each line that opens with one word and a colon, with that word and what follows.
fn headers(view: &View) -> impl Iterator<Item = (&TextLine, &str, &str)> {
    view.screen.live_texts().filter_map(|line| {
        let (name, rest) = line.text.split_once(':')?;
        (!name.is_empty() && name.chars().all(char::is_alphabetic)).then_some((line, name, rest.trim()))
    })
}

pub(super) fn has_headers(view: &View) -> bool {
    headers(view).count() >= 2 && view.fields().iter().all(|field| field.is_taken)
}

/// The blank as a field that is touched through the control of a line beside it.
fn field_at(blank: Rect, line: &TextLine, name: &str, view: &View) -> Option<Field> {
    let control = view.controls.iter().find(|control| control.bounds.contains(line.bounds.centre()))?;
    let is_empty = view.screen.live_texts().all(|other| !blank.contains(other.bounds.centre()))
        && view.controls.iter().all(|other| other == control || !blank.contains(other.point));
    let point = Point::new(blank.left + blank.width() / 4, blank.centre().y);
    is_empty.then(|| Field::new(Control { point, ..control.clone() }, name, ""))
}

/// A caption alone on its line, among other headers. With a field of its own under it, it would be that field's.
pub(super) fn after_a_caption(view: &View) -> Option<Field> {
    let (line, name, _) = headers(view).find(|(.., rest)| rest.is_empty())?;
    let (next, ..) = headers(view).find(|(other, ..)| other.bounds.top > line.bounds.bottom)?;
    let is_between =
        |other: &Control| other.role == Role::Field && (line.bounds.bottom..next.bounds.top).contains(&other.point.y);
    let blank = Rect { left: line.bounds.right, right: view.screen.width as i32, ..line.bounds };
    field_at(blank, line, name, view).filter(|_| !view.controls.iter().any(is_between))
}

/// A message's body, once its headers have their values.
pub(super) fn body(view: &View) -> Option<Field> {
    let (line, ..) = headers(view).skip(1).last()?;
    let top = line.bounds.bottom + line.bounds.height();
    let blank = Rect { top, bottom: top + view.screen.height as i32 / 8, ..view.screen.bounds() };
    field_at(blank, line, "", view)
}

/// An editor's area, known only by a hint such as "Enter your message".
pub(super) fn hinted(view: &View) -> impl Iterator<Item = Field> {
    let is_a_hint = |text: &&Control| {
        matches!(text.role, Role::Row | Role::Text)
            && !text.label.ends_with('.')
            && matches!(&words(&text.label)[..], [verb, your, _] if is_in("enter type write", verb) && is_in("your a", your))
    };
    view.controls
        .iter()
        .filter(is_a_hint)
        .map(|hint| Field::new(hint.clone(), hint.label.rsplit(' ').next().unwrap_or_default(), ""))
}
