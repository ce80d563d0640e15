//! Grey crops of a frame. models/training/ink.py prepares the networks' training crops in the same way.

use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};
use tapsight_screen::{Frame, Rect};

/// Fainter ink than this is not stretched to full strength, or noise would look like text.
const LEAST_CONTRAST: f32 = 24.0;

#[derive(Clone, Debug, Hash)]
pub(crate) struct Patch {
    pub width: usize,
    pub levels: Vec<u8>,
}

pub(crate) fn grey(pixel: [u8; 3]) -> u8 {
    let [red, green, blue] = pixel.map(u16::from);
    ((red * 77 + green * 150 + blue * 29) >> 8) as u8
}

/// Resizes rows of pixels, averaging when it shrinks them.
pub(crate) fn resize(bytes: &[u8], kind: PixelType, from: (u32, u32), to: (u32, u32)) -> Vec<u8> {
    resize_part(bytes, kind, from, [0, 0, from.0, from.1].map(f64::from), to)
}

/// The same for what lies within a left, top, right and bottom, which need not fall on whole pixels.
pub(crate) fn resize_part(bytes: &[u8], kind: PixelType, from: (u32, u32), part: [f64; 4], to: (u32, u32)) -> Vec<u8> {
    let [left, top, right, bottom] = part;
    // Rounding may put a far edge just past the picture's.
    let (width, height) = (right.min(from.0.into()) - left, bottom.min(from.1.into()) - top);
    let filter = if height >= f64::from(2 * to.1) { FilterType::Box } else { FilterType::Bilinear };
    let mut target = Image::new(to.0, to.1, kind);
    let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(filter)).crop(left, top, width, height);
    let source = ImageRef::new(from.0, from.1, bytes, kind).expect("callers give whole rows");
    Resizer::new().resize(&source, &mut target, &options).expect("both pictures have one pixel type");
    target.into_vec()
}

impl Patch {
    /// At least one pixel of `area`, with the frame's edge repeated where the area passes it.
    pub(crate) fn of(frame: &Frame, area: Rect) -> Self {
        let (width, height, bounds) = (area.width().max(1), area.height().max(1), frame.bounds());
        let (pixels, _) = frame.pixels().as_raw().as_chunks::<3>();
        let mut levels = Vec::with_capacity(width as usize * height as usize);
        let last = bounds.right - 1;
        let inside = area.left.clamp(0, last + 1) as usize..(area.left + width).clamp(0, last + 1) as usize;
        let before = (-area.left).clamp(0, width) as usize;
        for y in area.top..area.top + height {
            let row =
                &pixels[y.clamp(0, bounds.bottom - 1) as usize * bounds.right as usize..][..bounds.right as usize];
            let start = levels.len();
            levels.resize(start + before, grey(row[0]));
            levels.extend(row[inside.clone()].iter().map(|&pixel| grey(pixel)));
            levels.resize(start + width as usize, grey(row[last as usize]));
        }
        Self { width: width as usize, levels }
    }

    pub(crate) fn height(&self) -> usize {
        self.levels.len() / self.width
    }

    pub(crate) fn rows(&self) -> std::slice::ChunksExact<'_, u8> {
        self.levels.chunks_exact(self.width)
    }

    pub(crate) fn resized(&self, width: usize, height: usize) -> Self {
        let (from, to) = ((self.width as u32, self.height() as u32), (width.max(1) as u32, height.max(1) as u32));
        Self { width: to.0 as usize, levels: resize(&self.levels, PixelType::U8, from, to) }
    }

    pub(crate) fn at_height(&self, height: usize) -> Self {
        self.resized((self.width * height).div_ceil(self.height()), height)
    }

    /// The median level of the outermost pixels.
    pub(crate) fn background(&self) -> u8 {
        let ends = self.rows().flat_map(|row| [row[0], row[self.width - 1]]);
        let mut rim: Vec<u8> =
            ends.chain(self.rows().take(1).chain(self.rows().next_back()).flatten().copied()).collect();
        let middle = rim.len() / 2;
        *rim.select_nth_unstable(middle).1
    }

    /// Background at 0 and the strongest ink at 1, whichever of them is lighter.
    pub(crate) fn ink(&self) -> Vec<f32> {
        let background = f32::from(self.background());
        let (low, high) =
            self.levels.iter().fold((u8::MAX, 0), |(low, high), &level| (low.min(level), high.max(level)));
        let (low, high) = (f32::from(low) - background, f32::from(high) - background);
        let strongest = if high >= -low { high.max(LEAST_CONTRAST) } else { low.min(-LEAST_CONTRAST) };
        self.levels.iter().map(|&level| (f32::from(level) - background) / strongest).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use image::{Rgb, RgbImage};
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn any_patch_repeats_the_frames_edge_where_it_passes_it(left in -30..30_i32, top in -30..30_i32, width in 1..50_i32) {
            let level = |x: i32, y: i32| grey([(x.clamp(0, 9) * 20 + y.clamp(0, 9)) as u8; 3]);
            let frame = RgbImage::from_fn(10, 10, |x, y| Rgb([(x * 20 + y) as u8; 3])).into();
            let expected: Vec<u8> = (top..top + 2).flat_map(|y| (left..left + width).map(move |x| level(x, y))).collect();
            prop_assert_eq!(Patch::of(&frame, Rect::new(left, top, left + width, top + 2)).levels, expected);
        }
    }
}
