//! The strokes that swipe, scroll and pinch.

use std::time::Duration;

use tapsight_screen::{Direction, Input, Point, Rect};

/// A quick stroke across `area`, which turns a page or flings a list.
pub fn swipe_within(area: Rect, finger: Direction) -> Input {
    stroke(area, finger, 0.6, Duration::from_millis(250))
}

/// A slow stroke that brings into view what lies `toward` one side of `area`, and leaves part of the old view showing.
pub fn scroll_within(area: Rect, toward: Direction) -> Input {
    stroke(area, toward.opposite(), 0.55, Duration::from_millis(700))
}

/// Where two fingers land and lift to zoom by `scale` about the centre of `area`. Above 1 they spread.
pub fn pinch_within(area: Rect, scale: f32) -> [[Point; 2]; 2] {
    // Along the diagonal, since Android ignores fingers that are close together.
    let fingers = |share: f32| {
        let [across, down] =
            [area.width(), area.height().min(area.width())].map(|side| (side as f32 * share * 0.35) as i32);
        [-1, 1].map(|way| Point::new(area.centre().x + way * across, area.centre().y + way * down))
    };
    [fingers(scale.recip().min(1.0)), fingers(scale.min(1.0))]
}

/// Where two fingers land and lift to make this stroke side by side on a `screen`.
pub fn side_by_side(from: Point, to: Point, screen: Rect) -> [[Point; 2]; 2] {
    let gap = screen.width().min(screen.height()) / 12;
    let (across, down) = if (to.y - from.y).abs() >= (to.x - from.x).abs() { (gap, 0) } else { (0, gap) };
    let inside = |at: i32, side: i32, room: i32| at.min(side - 1 - room).max(room);
    [from, to].map(|at| {
        let (x, y) = (inside(at.x, screen.right, across), inside(at.y, screen.bottom, down));
        [-1, 1].map(|way| Point::new(x + way * across, y + way * down))
    })
}

/// A stroke through the centre, clear of the edges, where the system takes gestures for itself.
fn stroke(area: Rect, finger: Direction, share: f32, duration: Duration) -> Input {
    let [across, down] = [area.width(), area.height()].map(|side| (side as f32 * share / 2.0) as i32);
    let (x, y) = match finger {
        Direction::Up => (0, -down),
        Direction::Down => (0, down),
        Direction::Left => (-across, 0),
        Direction::Right => (across, 0),
    };
    let centre = area.centre();
    Input::Swipe { from: Point::new(centre.x - x, centre.y - y), to: Point::new(centre.x + x, centre.y + y), duration }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn any_pinch_stays_inside_and_has_its_scale(width in 600..2000, height in 600..2000, scale in 0.2..5_f32) {
            let area = Rect::new(30, 50, 30 + width, 50 + height);
            let [from, to] = pinch_within(area, scale);
            prop_assert!(from.iter().chain(&to).all(|&at| area.contains(at)));
            prop_assert!((to[0].distance(to[1]) / from[0].distance(from[1]) / scale - 1.0).abs() < 0.04);
        }

        #[test]
        fn any_two_fingers_stay_on_the_screen_and_as_far_apart(ends in [0..400, 0..900, 0..400, 0..900]) {
            let screen = Rect::new(0, 0, 400, 900);
            let [from, to] = side_by_side(Point::new(ends[0], ends[1]), Point::new(ends[2], ends[3]), screen);
            prop_assert!(from.iter().chain(&to).all(|&at| screen.contains(at)));
            prop_assert_eq!(from[0].distance(from[1]), to[0].distance(to[1]));
        }

        #[test]
        fn scrolling_down_moves_the_finger_up_inside_the_area(left in 0..500, top in 0..500, width in 10..2000, height in 10..2000) {
            let area = Rect::new(left, top, left + width, top + height);
            let Input::Swipe { from, to, .. } = scroll_within(area, Direction::Down) else { panic!("not a swipe") };
            prop_assert!(area.contains(from) && area.contains(to) && from.x == to.x && from.y > to.y);
        }
    }
}
