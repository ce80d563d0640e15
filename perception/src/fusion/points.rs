//! Where a tap goes.

use tapsight_screen::{Affordance, Element, Point, Rect, Role};

pub(super) fn place(elements: &mut [Element], marks: &[Rect]) {
    let controls: Vec<Rect> =
        elements.iter().filter(|each| each.affords(Affordance::Tap)).map(|each| each.bounds).collect();
    for element in elements {
        let bounds = element.bounds;
        let within: Vec<Rect> = controls
            .iter()
            .copied()
            .filter(|other| other.area() < bounds.area() && other.overlap(bounds) > 0.0)
            .collect();
        // A box's edges are an estimate, but its text is surely part of it. A field's centre puts the caret after short text.
        let text = element.lines.iter().map(|line| line.bounds.centre()).filter(|_| element.role != Role::Field);
        // A toggle's text may belong to a row that leads elsewhere, but its mark always toggles.
        let mark = marks.iter().map(|mark| mark.centre()).filter(|_| element.role.is_toggle());
        element.point = clear_point(bounds, mark.chain(text).chain([bounds.centre()]), &within);
    }
}

/// The first preferred point that is in `bounds` and in no obstacle; else the point of a grid that is furthest from them.
fn clear_point(bounds: Rect, mut preferred: impl Iterator<Item = Point>, obstacles: &[Rect]) -> Point {
    let clearance = |point: &Point| {
        let spot = Rect::new(point.x, point.y, point.x + 1, point.y + 1);
        let to_edges =
            [point.x - bounds.left, bounds.right - 1 - point.x, point.y - bounds.top, bounds.bottom - 1 - point.y];
        obstacles
            .iter()
            .map(|other| other.gap_across(spot).max(other.gap_down(spot)))
            .chain(to_edges)
            .min()
            .unwrap_or(0)
    };
    let grid = (0..16 * 8).map(|at| {
        Point::new(
            bounds.left + bounds.width() * (at % 16 * 2 + 1) / 32,
            bounds.top + bounds.height() * (at / 16 * 2 + 1) / 16,
        )
    });
    preferred.find(|point| clearance(point) >= 0).or_else(|| grid.max_by_key(clearance)).unwrap_or(bounds.centre())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn a_point_avoids_the_controls_within(width in 200..1200, height in 40..300, starts in prop::collection::vec(0..100, 0..4)) {
            let row = Rect::new(10, 500, 10 + width, 500 + height);
            let buttons: Vec<_> = starts.iter().map(|start| row.left + width * start / 100).map(|left| Rect { left, right: left + width / 6, ..row }).collect();
            let point = clear_point(row, [row.centre()].into_iter(), &buttons);
            prop_assert!(row.contains(point) && !buttons.iter().any(|button| button.contains(point)));
        }
    }
}
