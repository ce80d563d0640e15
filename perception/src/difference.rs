//! Where two pictures of one size differ by more than density, anti-aliasing and compression can explain.

use fast_image_resize::PixelType;
use tapsight_screen::{Frame, Point, Rect};

use crate::patch::{grey, resize};
use crate::pool;

/// Pictures are compared in squares of this side, each of which may slip by a pixel or two.
const TILE: i32 = 8;
#[rustfmt::skip]
const SLIPS: [(i32, i32); 15] = [
    (0, 0), (1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1), (2, 0), (-2, 0), (2, 1), (-2, 1), (2, -1), (-2, -1),
];
/// A level may be off by this much anywhere, and near an edge by this share of the edge's contrast as well.
const NOISE: f32 = 11.0;
const EDGE_NOISE: f32 = 0.2;
/// A thin line is rounded to whole pixels, so at another density it may weigh up to twice as much.
const LINE_NOISE: f32 = 0.5;

/// Brightness and two channels of colour, slightly blurred.
pub(crate) struct Picture {
    width: i32,
    height: i32,
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    pub(crate) fn of(frame: &Frame, (width, height): (u32, u32)) -> Self {
        let mut bytes =
            resize(frame.pixels().as_raw(), PixelType::U8x3, (frame.width(), frame.height()), (width, height));
        blur(&mut bytes, 3);
        blur(&mut bytes, 3 * width as usize);
        // Compression keeps colour at half the resolution, so colour counts for half.
        let split = |&pixel: &[u8; 3]| {
            let tint = |level: u8| ((256 + i16::from(level) - i16::from(grey(pixel))) / 2) as u8;
            [grey(pixel), tint(pixel[0]), tint(pixel[2])]
        };
        Self { width: width as i32, height: height as i32, pixels: bytes.as_chunks().0.iter().map(split).collect() }
    }

    /// Makes an area the same as in another picture of its size.
    pub(crate) fn copy_from(&mut self, other: &Self, area: Rect) {
        for Point { x, y } in points(area.intersection(Rect::new(0, 0, self.width, self.height))) {
            self.pixels[(y * self.width + x) as usize] = other.at(x, y);
        }
    }

    fn at(&self, x: i32, y: i32) -> [u8; 3] {
        self.pixels[(y.clamp(0, self.height - 1) * self.width + x.clamp(0, self.width - 1)) as usize]
    }

    fn row(&self, y: i32) -> &[[u8; 3]] {
        &self.pixels[(y.clamp(0, self.height - 1) * self.width) as usize..][..self.width as usize]
    }

    /// How far a pixel is from every value that this picture takes within half a pixel of a place.
    fn distance(&self, pixel: [u8; 3], x: i32, y: i32) -> u8 {
        let (own, around) =
            (self.at(x, y), [(1, 0), (-1, 0), (0, 1), (0, -1)].map(|(across, down)| self.at(x + across, y + down)));
        let outside = |channel: usize| {
            let halfway = around.iter().map(|other| own[channel].midpoint(other[channel]));
            let (low, high) =
                halfway.fold((own[channel], own[channel]), |(low, high), level| (low.min(level), high.max(level)));
            low.saturating_sub(pixel[channel]).max(pixel[channel].saturating_sub(high))
        };
        outside(0).max(outside(1)).max(outside(2))
    }

    fn contrast(&self, area: Rect) -> u8 {
        let spread = |channel: usize| {
            let levels = points(area).map(|Point { x, y }| self.at(x, y)[channel]);
            let (low, high) = levels.fold((u8::MAX, 0), |(low, high), level| (low.min(level), high.max(level)));
            high.saturating_sub(low)
        };
        spread(0).max(spread(1)).max(spread(2))
    }
}

/// Weighs each byte 2 to 1 to 1 with those `step` before and after it.
fn blur(bytes: &mut [u8], step: usize) {
    let old = bytes.to_vec();
    let neighbours = old.iter().zip(old.get(2 * step..).unwrap_or_default());
    for (byte, (before, after)) in bytes.iter_mut().skip(step).zip(neighbours) {
        *byte = ((2 * u16::from(*byte) + u16::from(*before) + u16::from(*after) + 2) / 4) as u8;
    }
}

fn points(area: Rect) -> impl Iterator<Item = Point> {
    (area.top..area.bottom).flat_map(move |y| (area.left..area.right).map(move |x| Point::new(x, y)))
}

/// A place where two pictures differ.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    pub bounds: Rect,
    /// The largest difference in it, as a multiple of what noise explains.
    pub strength: f32,
    /// It is more than a line's weight could make it.
    pub is_bold: bool,
}

/// The spots stronger than `least`, with neighbouring ones joined. Rows may lie up to `drift` pixels higher or lower in
/// `b`, since rounding to whole pixels adds up down a list.
pub(crate) fn spots(a: &Picture, b: &Picture, drift: i32, least: f32) -> Vec<Spot> {
    let whole = Rect::new(0, 0, a.width, a.height);
    let bands: Vec<i32> = (0..a.height).step_by(TILE as usize).collect();
    // What only one picture has could slip out of the other's tiles, so each is looked for in the other.
    let in_band = |&top: &i32| {
        let tiles = || {
            (0..a.width)
                .step_by(TILE as usize)
                .map(|left| Rect::new(left, top, left + TILE, top + TILE).intersection(whole))
        };
        let one_way = |(own, other)| {
            let shift = band_shift(own, other, top, drift);
            tiles().filter_map(move |tile| compare_tile(own, other, tile, shift, least))
        };
        [(a, b), (b, a)].into_iter().flat_map(one_way).collect::<Vec<_>>()
    };
    let mut joined: Vec<Spot> = Vec::new();
    for mut spot in pool::map(&bands, in_band).into_iter().flatten() {
        while let Some(at) =
            joined.iter().position(|other| !other.bounds.grown(TILE, TILE).intersection(spot.bounds).is_empty())
        {
            let other = joined.swap_remove(at);
            spot = Spot {
                bounds: spot.bounds.union(other.bounds),
                strength: spot.strength.max(other.strength),
                is_bold: spot.is_bold || other.is_bold,
            };
        }
        joined.push(spot);
    }
    joined
}

/// How much lower the rows around a band lie in `b`.
fn band_shift(a: &Picture, b: &Picture, top: i32, drift: i32) -> i32 {
    let cost = |shift: &i32| {
        let pairs = (top - TILE / 2..top + TILE * 3 / 2).flat_map(|y| a.row(y).iter().zip(b.row(y + shift)).step_by(3));
        (pairs.map(|(a, b)| u32::from(a[0].abs_diff(b[0])).pow(2)).sum::<u32>(), shift.abs())
    };
    if cost(&0).0 == 0 { 0 } else { (-drift..=drift).min_by_key(cost).unwrap_or(0) }
}

fn compare_tile(a: &Picture, b: &Picture, tile: Rect, shift: i32, least: f32) -> Option<Spot> {
    let is_close = |Point { x, y }| {
        a.at(x, y).iter().zip(b.at(x, y + shift)).all(|(a, b)| f32::from(a.abs_diff(b)) <= NOISE * least)
    };
    if points(tile).all(is_close) {
        return None;
    }
    let around = tile.grown(2, 2);
    let contrast =
        a.contrast(around).max(b.contrast(Rect { top: around.top + shift, bottom: around.bottom + shift, ..around }));
    let allowance = |share: f32| NOISE + share * f32::from(contrast);
    let strength = |Point { x, y }, (across, down): (i32, i32)| {
        f32::from(b.distance(a.at(x, y), x + across, y + down + shift)) / allowance(EDGE_NOISE)
    };
    let mut best = (f32::MAX, SLIPS[0]);
    for slip in SLIPS {
        let worst = points(tile)
            .map(|point| strength(point, slip))
            .try_fold(0.0, |worst, each| (each < best.0).then_some(each.max(worst)));
        best = worst.map_or(best, |worst| (worst, slip));
        if best.0 <= least {
            return None;
        }
    }
    let differing = points(tile).filter(|point| strength(*point, best.1) > least);
    let bounds = differing.map(|Point { x, y }| Rect::new(x, y, x + 1, y + 1)).reduce(Rect::union)?;
    Some(Spot { bounds, strength: best.0, is_bold: best.0 * allowance(EDGE_NOISE) > allowance(LINE_NOISE) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use image::{Rgb, RgbImage};
    use proptest::prelude::*;

    /// Dark boxes on white, drawn at this many pixels to each of the 100 by 100 that are compared.
    fn drawn(boxes: &[Rect], scale: f32) -> Picture {
        let is_inked = |x, y| boxes.iter().any(|each| each.scaled(scale).contains(Point::new(x as i32, y as i32)));
        let side = (100.0 * scale).round() as u32;
        Picture::of(
            &RgbImage::from_fn(side, side, |x, y| Rgb([if is_inked(x, y) { 20 } else { 250 }; 3])).into(),
            (100, 100),
        )
    }

    proptest! {
        #[test]
        fn density_is_no_difference_and_a_dot_is(left in 5..40, top in 5..40, width in 4..30, height in 4..30, scale in 1.0..3.0_f32, x in 80..95, y in 5..90) {
            let (shape, dot) = (Rect::new(left, top, left + width, top + height), Rect::new(x, y, x + 3, y + 3));
            prop_assert!(spots(&drawn(&[shape], 1.0), &drawn(&[shape], scale), 3, 1.0).is_empty());
            let found = spots(&drawn(&[shape], 1.0), &drawn(&[shape, dot], scale), 3, 1.0);
            prop_assert!(matches!(found[..], [only] if !only.bounds.intersection(dot.grown(5, 5)).is_empty()), "{:?}", found);
        }
    }
}
