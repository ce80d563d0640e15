//! Makes a video's pictures comparable with each other and with a screenshot.

use tapsight_screen::{Frame, Rect};

/// The side of H.264's macroblock, which is also the most by which an encoder rounds a side down.
const BLOCK: usize = 16;
/// What compression alone may change: a block's mean in one colour, and the green of one pixel. It blurs the other two.
const MEAN_NOISE: i32 = 3;
const PIXEL_NOISE: u8 = 40;
/// Block means of a screenshot and a picture of the same screen differ by less, whichever colour matrix was used.
const OTHER_CONTENT: u32 = 36;

/// The picture at a screenshot's `size`, turned either way; `None` if it is more than rounding away from that.
pub(super) fn at_size(picture: Frame, size: (u32, u32)) -> Option<Frame> {
    let own = (picture.width(), picture.height());
    let is_near = |size: &(u32, u32)| size.0.abs_diff(own.0).max(size.1.abs_diff(own.1)) < BLOCK as u32;
    let (width, height) = [size, (size.1, size.0)].into_iter().find(is_near)?;
    if own == (width, height) {
        return Some(picture);
    }
    let rows: Vec<_> = picture.rows(picture.bounds()).map(|row| row.as_chunks::<3>().0).collect();
    let mut pixels = Vec::with_capacity((width * height) as usize);
    for row in (0..height).map(|y| rows[(y * own.1 / height) as usize]) {
        pixels.extend((0..width).map(|x| row[(x * own.0 / width) as usize]));
    }
    Frame::from_rgb(width, height, pixels.into_flattened())
}

fn blocks(frame: &Frame) -> impl Iterator<Item = Rect> {
    let whole = frame.bounds();
    (0..whole.bottom).step_by(BLOCK).flat_map(move |top| {
        let block = move |left| Rect::new(left, top, left + BLOCK as i32, top + BLOCK as i32).intersection(whole);
        (0..whole.right).step_by(BLOCK).map(block)
    })
}

fn has_changed(held: &Frame, new: &Frame, block: Rect) -> bool {
    let (mut sums, mut most) = ([0; 3], 0);
    for (old, new) in held.rows(block).zip(new.rows(block)).filter(|(old, new)| old != new) {
        for (old, new) in old.as_chunks::<3>().0.iter().zip(new.as_chunks::<3>().0) {
            sums = std::array::from_fn(|colour| sums[colour] + i32::from(new[colour]) - i32::from(old[colour]));
            most = most.max(new[1].abs_diff(old[1]));
        }
    }
    most > PIXEL_NOISE || sums.iter().any(|sum| sum.abs() > MEAN_NOISE * block.width() * block.height())
}

/// `new`, with the pixels of `held` wherever only compression tells them apart. What did not change is then the same to
/// the bit, as in screenshots, so stillness shows and perception's caches hit.
pub(super) fn steadied(held: &Frame, new: &Frame) -> Frame {
    if held.bounds() != new.bounds() || held == new {
        return new.clone();
    }
    let mut pixels = None;
    for block in blocks(new).filter(|&block| has_changed(held, new, block)) {
        let pixels = pixels.get_or_insert_with(|| held.pixels().as_raw().clone());
        let rows = pixels.chunks_exact_mut(new.width() as usize * 3).skip(block.top as usize);
        for (to, from) in rows.zip(new.rows(block)) {
            to[block.left as usize * 3..][..from.len()].copy_from_slice(from);
        }
    }
    pixels.and_then(|pixels| Frame::from_rgb(new.width(), new.height(), pixels)).unwrap_or_else(|| held.clone())
}

/// Whether a picture shows what the screenshot does. A clock or a spinner may differ. Blank areas prove nothing, so the
/// blocks that differ are weighed against those that show an edge.
pub(super) fn agrees(screenshot: &Frame, picture: &Frame) -> bool {
    let levels = |frame: &Frame| {
        let mean =
            |block| frame.rows(block).flatten().map(|&level| u32::from(level)).sum::<u32>() / (3 * block.area() as u32);
        blocks(frame).map(mean).collect::<Vec<_>>()
    };
    let (exact, lossy) = (levels(screenshot), levels(picture));
    let edges = exact.windows(2).filter(|pair| pair[0].abs_diff(pair[1]) > OTHER_CONTENT / 2).count();
    let others = exact.iter().zip(&lossy).filter(|(exact, lossy)| exact.abs_diff(**lossy) > OTHER_CONTENT).count();
    screenshot.bounds() == picture.bounds() && others * 3 <= edges
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::changed_area;
    use image::{Rgb, RgbImage};
    use proptest::prelude::*;
    use tapsight_screen::Point;

    /// A page with lines of ink in its upper half, a mark, and noise that sums to nothing.
    fn page(mark: Rect, noise: u8) -> Frame {
        let level = |x: u32, y: u32| {
            let is_ink = mark.contains(Point::new(x as i32, y as i32)) || (y < 100 && y % 32 < 16 && x % 48 < 16);
            (if is_ink { 40 } else { 215 }) + if (x + y).is_multiple_of(2) { noise } else { 0 } - noise / 2
        };
        RgbImage::from_fn(120, 200, |x, y| Rgb([level(x, y); 3])).into()
    }

    proptest! {
        #[test]
        fn any_mark_shows_through_and_no_noise_does(left in 0..118, top in 104..190, noise in 0..30_u8) {
            let (blank, mark) = (page(Rect::default(), 0), Rect::new(left, top, left + 2, top + 9));
            prop_assert_eq!(&steadied(&blank, &page(Rect::default(), noise)), &blank);
            let changed = changed_area(&blank, &steadied(&blank, &page(mark, noise)), blank.bounds()).unwrap();
            prop_assert_eq!(changed.union(mark), changed);
            prop_assert_eq!(changed.intersection(mark.grown(16, 16)), changed);
        }
    }

    #[test]
    fn a_noisy_picture_of_a_rounded_size_agrees_and_an_upturned_or_small_one_does_not() {
        let (exact, noisy) = (page(Rect::default(), 0), page(Rect::new(3, 150, 9, 170), 20));
        let rounded = image::imageops::resize(noisy.pixels(), 112, 192, image::imageops::Triangle);
        assert!(agrees(&exact, &at_size(rounded.into(), (200, 120)).unwrap()));
        assert!(!agrees(&exact, &image::imageops::flip_vertical(noisy.pixels()).into()));
        assert_eq!(at_size(noisy, (240, 400)), None);
    }
}
