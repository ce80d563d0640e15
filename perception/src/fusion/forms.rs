//! Corrects the detector about a form's parts, by how they stand to one another.

use tapsight_screen::{Element, Frame, Rect, Role, TextLine};

use crate::content::Paint;

/// One text above one field may as well be the last row of a list.
const MIN_CAPTIONS: usize = 2;

fn fields(controls: &[Element]) -> impl Iterator<Item = Rect> {
    controls.iter().filter(|control| control.role == Role::Field).map(|field| field.bounds)
}

/// Whether a line stands right above a field, and starts where that does.
fn captions(line: &TextLine, field: Rect) -> bool {
    let (text, height) = (line.bounds, line.bounds.height());
    (-height / 2..height * 3 / 2).contains(&(field.top - text.bottom)) && (text.left - field.left).abs() < height
}

/// A row that has nothing but a field's caption, and a field around another with its caption, are plain text.
pub(super) fn free_captions(controls: &mut Vec<Element>, loose: &mut Vec<TextLine>) {
    let boxes: Vec<_> = fields(controls).collect();
    let is_a_caption = |line: &TextLine| boxes.iter().any(|field| captions(line, *field));
    let is_only_one = |control: &Element| matches!(&control.lines[..], [line] if is_a_caption(line));
    let toggles: Vec<_> = controls.iter().filter(|each| each.role.is_toggle()).map(|toggle| toggle.bounds).collect();
    let is_its_row = |row: &Element| {
        row.role == Role::Row && is_only_one(row) && toggles.iter().all(|toggle| !row.bounds.contains(toggle.centre()))
    };
    let count =
        controls.iter().filter(|row| is_its_row(row)).count() + loose.iter().filter(|l| is_a_caption(l)).count();
    let surrounds_one = |outer: &Element| {
        let is_inside = |inner: &Rect| *inner != outer.bounds && outer.bounds.contains(inner.centre());
        outer.role == Role::Field && is_only_one(outer) && boxes.iter().any(is_inside)
    };
    let freed = controls.extract_if(.., |each| (count >= MIN_CAPTIONS && is_its_row(each)) || surrounds_one(each));
    loose.extend(freed.flat_map(|control| control.lines));
    tapsight_screen::in_reading_order(loose, |line| line.bounds);
}

/// A field that opens with a checkbox is that checkbox's row.
pub(super) fn drop_fields_of_toggles(controls: &mut Vec<Element>, loose: &mut Vec<TextLine>) {
    let marks: Vec<_> = controls.iter().filter(|each| each.role == Role::Checkbox).map(|each| each.bounds).collect();
    let has_a_mark = |field: &mut Element| {
        let start = Rect { right: field.bounds.left + field.bounds.width() / 5, ..field.bounds };
        field.role == Role::Field && marks.iter().any(|mark| mark.share_within(start) > 0.8)
    };
    loose.extend(controls.extract_if(.., has_a_mark).flat_map(|field| field.lines));
}

/// A field that is one of a list's rows in its size, its text's place and its colours is one more row.
pub(super) fn rejoin_lists(frame: &Frame, controls: &mut [Element]) {
    let is_its_like = |field: &Element, row: &Element| {
        let ([text], [theirs], height) = (&field.lines[..], &row.lines[..], row.bounds.height()) else { return false };
        let (ours, others) = (field.bounds, row.bounds);
        row.role == Role::Row
            && ours.gap_down(others).abs() * 3 < height
            && (ours.height() - height).abs() * 4 < height
            && (ours.width() - others.width()).abs() < height
            && (text.bounds.left - theirs.bounds.left).abs() * 4 < theirs.bounds.height()
            && Paint::of(frame, text.bounds).is_like(Paint::of(frame, theirs.bounds))
    };
    for at in 0..controls.len() {
        let field = &controls[at];
        if let Some(row) = controls.iter().find(|row| field.role == Role::Field && is_its_like(field, row)) {
            let lines = field.lines.clone();
            controls[at] = Element::new(Role::Row, field.bounds).used(row.uses.clone());
            controls[at].lines = lines;
        }
    }
}
