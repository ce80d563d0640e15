//! Thin level strokes that stand alone, such as a text field's underline. The network sees too coarsely to find them.

use tapsight_screen::{Frame, Rect};

/// Grey levels between a stroke and its ground. A list's dividers are fainter.
const CONTRAST: u8 = 45;
/// How far two greys may differ and still be one colour.
const SAME: u8 = 24;
/// In dp.
const SHORTEST: i32 = 36;
const THICKEST: i32 = 3;
const STEP: i32 = 9;

struct Greys<'a> {
    frame: &'a Frame,
    dp: f32,
}

impl Greys<'_> {
    fn pixels(&self, dp: i32) -> i32 {
        (dp as f32 * self.dp).round().max(1.0) as i32
    }

    fn at(&self, x: i32, y: i32) -> u8 {
        let bounds = self.frame.bounds();
        let pixel =
            self.frame.pixels().get_pixel(x.clamp(0, bounds.right - 1) as u32, y.clamp(0, bounds.bottom - 1) as u32);
        crate::patch::grey(pixel.0)
    }

    fn is_stroke(&self, x: i32, y: i32, reach: i32) -> bool {
        let (level, below) = (self.at(x, y), self.at(x, y + reach));
        level.abs_diff(below) > CONTRAST && level.abs_diff(self.at(x, y - reach)) > CONTRAST
    }

    /// Whether both ends turn into the sides of a box.
    fn is_side_of_box(&self, rule: Rect) -> bool {
        let (level, corner) = (self.at(rule.centre().x, rule.top), self.pixels(26));
        let turns = |columns: std::ops::Range<i32>, way: i32| {
            [9, 15].iter().all(|&dp| {
                let y = rule.top + way * self.pixels(dp);
                columns.clone().any(|x| self.at(x, y).abs_diff(level) < CONTRAST)
            })
        };
        let slack = self.pixels(1);
        [-1, 1].into_iter().any(|way| {
            turns(rule.left - corner..rule.left + slack, way) && turns(rule.right - slack..rule.right + corner, way)
        })
    }

    fn strokes_in_row(&self, y: i32) -> Vec<Rect> {
        let (width, reach, step) = (self.frame.bounds().right, self.pixels(THICKEST), self.pixels(STEP));
        let (mut strokes, mut x) = (Vec::new(), 0);
        while x < width {
            if self.is_stroke(x, y, reach) {
                let (level, ground) = (self.at(x, y), self.at(x, y + reach));
                let continues = |x: &i32| self.at(*x, y).abs_diff(level) < SAME;
                let left = (0..x).rev().take_while(continues).last().unwrap_or(x);
                let right = (x..width).take_while(continues).last().unwrap_or(x) + 1;
                let is_clear = |x: &i32| self.is_stroke(*x, y, reach) && self.at(*x, y + reach).abs_diff(ground) < SAME;
                if right - left >= self.pixels(SHORTEST)
                    && (left..right).filter(is_clear).count() as i32 * 10 > (right - left) * 9
                {
                    strokes.push(Rect::new(left, y, right, y + 1));
                }
                x = right;
            }
            x += step;
        }
        strokes
    }
}

pub(super) fn find(frame: &Frame, dp: f32) -> Vec<Rect> {
    let greys = Greys { frame, dp };
    let mut rules: Vec<Rect> = Vec::new();
    for stroke in (0..frame.bounds().bottom).flat_map(|y| greys.strokes_in_row(y)) {
        match rules.iter_mut().rfind(|rule| rule.gap_down(stroke) <= 0 && rule.gap_across(stroke) < 0) {
            Some(rule) => *rule = rule.union(stroke),
            None => rules.push(stroke),
        }
    }
    rules.retain(|rule| rule.left > 0 && rule.right < frame.bounds().right && !greys.is_side_of_box(*rule));
    rules
}

#[cfg(test)]
mod tests {
    use super::*;
    use image::{Rgb, RgbImage};
    use proptest::prelude::*;
    use tapsight_screen::Point;

    proptest! {
        #[test]
        fn an_underline_is_a_rule_and_a_frame_is_not(left in 20..300_i32, width in 90..380_i32, thick in 1..4_i32, dark in any::<bool>()) {
            let (underline, outer) = (Rect::new(left, 200, left + width, 200 + thick), Rect::new(left, 400, left + width, 500));
            let is_ink = |at: Point| underline.contains(at) || (outer.contains(at) && !outer.grown(-thick, -thick).contains(at));
            let level = |x: u32, y: u32| if is_ink(Point::new(x as i32, y as i32)) == dark { 90_u8 } else { 240 };
            prop_assert_eq!(find(&Frame::from(RgbImage::from_fn(720, 1280, |x, y| Rgb([level(x, y); 3]))), 1.84), [underline]);
        }
    }
}
