//! The strokes that swipe and scroll.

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
        fn scrolling_down_moves_the_finger_up_inside_the_area(left in 0..500, top in 0..500, width in 10..2000, height in 10..2000) {
            let area = Rect::new(left, top, left + width, top + height);
            let Input::Swipe { from, to, .. } = scroll_within(area, Direction::Down) else { panic!("not a swipe") };
            prop_assert!(area.contains(from) && area.contains(to) && from.x == to.x && from.y > to.y);
        }
    }
}
