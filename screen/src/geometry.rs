//! Points and boxes, in a frame's pixels.

use serde::{Deserialize, Serialize};

/// A pixel position, from the top left. In JSON, `[x, y]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "[i32; 2]", into = "[i32; 2]")]
pub struct Point {
    /// Pixels from the left.
    pub x: i32,
    /// Pixels from the top.
    pub y: i32,
}

impl Point {
    /// The point at `x`, `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The straight-line distance to `other`.
    pub fn distance(self, other: Self) -> f32 {
        ((self.x - other.x) as f32).hypot((self.y - other.y) as f32)
    }
}

impl From<[i32; 2]> for Point {
    fn from([x, y]: [i32; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Point> for [i32; 2] {
    fn from(point: Point) -> Self {
        [point.x, point.y]
    }
}

/// A box that holds its left and top edges and not its right and bottom. In JSON, `[left, top, right, bottom]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "[i32; 4]", into = "[i32; 4]")]
pub struct Rect {
    /// The first column inside.
    pub left: i32,
    /// The first row inside.
    pub top: i32,
    /// The first column past the box.
    pub right: i32,
    /// The first row past the box.
    pub bottom: i32,
}

impl Rect {
    /// The box with these edges.
    pub const fn new(left: i32, top: i32, right: i32, bottom: i32) -> Self {
        Self { left, top, right, bottom }
    }

    /// The width, or 0 if the edges cross.
    pub fn width(self) -> i32 {
        (self.right - self.left).max(0)
    }

    /// The height, or 0 if the edges cross.
    pub fn height(self) -> i32 {
        (self.bottom - self.top).max(0)
    }

    /// The number of pixels inside.
    pub fn area(self) -> i64 {
        i64::from(self.width()) * i64::from(self.height())
    }

    /// Whether it holds no pixel.
    pub fn is_empty(self) -> bool {
        self.area() == 0
    }

    /// The middle pixel.
    pub fn centre(self) -> Point {
        Point::new(self.left + self.width() / 2, self.top + self.height() / 2)
    }

    /// Whether `point` is inside.
    pub fn contains(self, point: Point) -> bool {
        (self.left..self.right).contains(&point.x) && (self.top..self.bottom).contains(&point.y)
    }

    /// What both boxes hold; empty if they are apart.
    pub fn intersection(self, other: Self) -> Self {
        let (left, top) = (self.left.max(other.left), self.top.max(other.top));
        Self::new(left, top, self.right.min(other.right).max(left), self.bottom.min(other.bottom).max(top))
    }

    /// The smallest box around both.
    pub fn union(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self::new(left, top, self.right.max(other.right), self.bottom.max(other.bottom))
    }

    /// Intersection over union, from 0 (apart) to 1 (the same).
    pub fn overlap(self, other: Self) -> f32 {
        let shared = self.intersection(other).area();
        shared as f32 / (self.area() + other.area() - shared).max(1) as f32
    }

    /// The share of this box that lies in `other`.
    pub fn share_within(self, other: Self) -> f32 {
        self.intersection(other).area() as f32 / self.area().max(1) as f32
    }

    /// The box with each side moved outward; negative amounts shrink it.
    pub fn grown(self, across: i32, down: i32) -> Self {
        Self::new(self.left - across, self.top - down, self.right + across, self.bottom + down)
    }

    /// The box on a screen that is `factor` times as large.
    pub fn scaled(self, factor: f32) -> Self {
        <[i32; 4]>::from(self).map(|edge| (edge as f32 * factor).round() as i32).into()
    }

    /// The columns between the boxes; negative where they share columns.
    pub fn gap_across(self, other: Self) -> i32 {
        self.left.max(other.left) - self.right.min(other.right)
    }

    /// The rows between the boxes; negative where they share rows.
    pub fn gap_down(self, other: Self) -> i32 {
        self.top.max(other.top) - self.bottom.min(other.bottom)
    }

    /// Whether the two stand side by side, sharing over half of the shorter one's rows.
    pub fn is_level_with(self, other: Self) -> bool {
        -2 * self.gap_down(other) > self.height().min(other.height())
    }
}

impl From<[i32; 4]> for Rect {
    fn from([left, top, right, bottom]: [i32; 4]) -> Self {
        Self { left, top, right, bottom }
    }
}

impl From<Rect> for [i32; 4] {
    fn from(rect: Rect) -> Self {
        [rect.left, rect.top, rect.right, rect.bottom]
    }
}

/// Sorts top to bottom, and left to right among boxes that stand level.
pub fn in_reading_order<T>(items: &mut [T], bounds: impl Fn(&T) -> Rect) {
    items.sort_by_key(|item| (bounds(item).top, bounds(item).left));
    let mut start = 0;
    while start < items.len() {
        let first = bounds(&items[start]);
        let is_level = |item: &T| first.is_level_with(bounds(item)) && first.height() < 5 * bounds(item).height();
        let count = 1 + items[start + 1..].iter().take_while(|item| is_level(item)).count();
        items[start..start + count].sort_by_key(|item| bounds(item).left);
        start += count;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn rects() -> impl Strategy<Value = Rect> {
        (-50..200, -50..200, 1..200, 1..200).prop_map(|(x, y, w, h)| Rect::new(x, y, x + w, y + h))
    }

    proptest! {
        #[test]
        fn the_intersection_holds_what_both_hold(a in rects(), b in rects(), x in -50..400, y in -50..400) {
            let point = Point::new(x, y);
            prop_assert_eq!(a.intersection(b).contains(point), a.contains(point) && b.contains(point));
        }

        #[test]
        fn the_union_holds_both(a in rects(), b in rects()) {
            prop_assert_eq!((a.share_within(a.union(b)), b.share_within(a.union(b))), (1.0, 1.0));
        }

        #[test]
        fn overlap_is_a_symmetric_share(a in rects(), b in rects()) {
            prop_assert_eq!(a.overlap(b), b.overlap(a));
            prop_assert_eq!(a.overlap(b) == 1.0, a == b);
            prop_assert_eq!(a.overlap(b) > 0.0, a.gap_across(b) < 0 && a.gap_down(b) < 0);
        }

        #[test]
        fn the_centre_is_inside(a in rects()) {
            prop_assert!(a.contains(a.centre()));
        }
    }
}
