//! Tells from the pixels alone when most of a frame's text is too small for the detector at its usual scale.

use tapsight_screen::{Frame, Rect};

use super::network::input_for;

/// Upright strips of the frame are sampled, each about as wide as a short word.
const STRIPS: i32 = 10;
const STRIP_WIDTH: i32 = 32;
/// Grey levels between two neighbours at a letter's edge.
const EDGE: u8 = 40;
/// In the frame's pixels. Anything lower is a rule or grain, or could not be read anyway.
const LOWEST_LINE: usize = 5;
const FEWEST_LINES: usize = 40;
/// Heights of ink in the networks' input: where the detector starts to miss lines, and where it finds them best.
const TOO_SMALL: f32 = 6.0;
const USUAL: f32 = 10.0;
/// The maps of a larger input would take too much memory, and its tiles too long.
const MOST_PIXELS: f32 = 4_500_000.0;

/// The heights of the runs of rows that cross letters, in one strip.
fn line_heights(frame: &Frame, left: i32) -> Vec<usize> {
    let crosses_letters = |row: &[u8]| {
        let pixels = row.as_chunks::<3>().0;
        pixels.iter().zip(&pixels[1..]).filter(|(a, b)| a[1].abs_diff(b[1]) > EDGE).count() >= 4
    };
    let rows: Vec<bool> =
        frame.rows(Rect { left, right: left + STRIP_WIDTH, ..frame.bounds() }).map(crosses_letters).collect();
    rows.split(|is_inked| !is_inked).map(<[bool]>::len).filter(|height| *height >= LOWEST_LINE).collect()
}

/// How many pixels of input each of the frame's should become, if the usual are too few.
pub(crate) fn scale_for_small_text(frame: &Frame) -> Option<f32> {
    let width = frame.bounds().width();
    let mut heights: Vec<usize> =
        (0..STRIPS).flat_map(|strip| line_heights(frame, width * (2 * strip + 1) / (2 * STRIPS))).collect();
    heights.sort_unstable();
    // A strip may cross only a word's low letters, so a line's true height is among the greater ones.
    let height = *heights.get(heights.len() * 3 / 4).filter(|_| heights.len() >= FEWEST_LINES)? as f32;
    let usual = input_for(frame).width() as f32 / width as f32;
    let scale = (USUAL / height).min((MOST_PIXELS / frame.bounds().area() as f32).sqrt());
    (height * usual < TOO_SMALL && scale > 1.3 * usual).then_some(scale)
}

#[cfg(test)]
mod tests {
    use super::*;
    use image::{Rgb, RgbImage};

    fn page(width: u32, height: u32, letters: u32) -> Frame {
        let is_ink = |x: u32, y: u32| y % (2 * letters) < letters && x % 6 < 2;
        RgbImage::from_fn(width, height, |x, y| Rgb([if is_ink(x, y) { 30 } else { 250 }; 3])).into()
    }

    #[test]
    fn small_letters_ask_for_a_closer_look_and_a_phones_usual_ones_do_not() {
        assert_eq!(scale_for_small_text(&page(1080, 2400, 30)), None);
        assert_eq!(scale_for_small_text(&page(1080, 2400, 10)), Some(1.0));
        assert_eq!(scale_for_small_text(&page(2560, 1440, 20)), Some(0.5));
        assert_eq!(scale_for_small_text(&page(1, 1, 1)), None);
    }
}
