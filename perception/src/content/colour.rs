//! The colours of a region.

use tapsight_screen::{Colour, Frame, Rect};

const SAMPLES_A_SIDE: usize = 12;
/// About this many rows of a tall box are searched for its ink.
const INK_ROWS: usize = 16;

/// The colour that most of a grid of samples share, give or take compression.
pub(crate) fn commonest_colour(frame: &Frame, area: Rect) -> Colour {
    let step = |side: i32| (side as usize / SAMPLES_A_SIDE).max(1);
    let rows = frame.rows(area).step_by(step(area.height()));
    let mut samples: Vec<[u8; 3]> =
        rows.flat_map(|row| row.as_chunks().0.iter().copied().step_by(step(area.width()))).collect();
    let bucket = |colour: &[u8; 3]| colour.map(|level| level >> 3);
    samples.sort_unstable_by_key(|colour| (bucket(colour), *colour));
    let commonest = samples.chunk_by(|a, b| bucket(a) == bucket(b)).max_by_key(|alike| alike.len());
    Colour(commonest.map_or([0; 3], |alike| alike[alike.len() / 2]))
}

/// How far apart two colours are, summed over red, green and blue.
pub(super) fn distance(a: [u8; 3], b: [u8; 3]) -> u32 {
    a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(b))).sum()
}

/// The mean of the pixels that stand out most from the paper.
pub(super) fn ink_colour(frame: &Frame, word: Rect, paper: [u8; 3]) -> [u8; 3] {
    let rows = frame.rows(word).step_by((word.height() as usize / INK_ROWS).max(2));
    let (mut strongest, mut inked) = (0, Vec::new());
    for &pixel in rows.flat_map(|row| row.as_chunks::<3>().0).filter(|pixel| **pixel != paper) {
        let strength = distance(pixel, paper);
        strongest = strongest.max(strength);
        inked.extend((strength * 10 >= strongest * 8).then_some((strength, pixel)));
    }
    inked.retain(|(strength, _)| strength * 10 >= strongest * 8);
    if inked.is_empty() {
        return paper;
    }
    let sums: [u32; 3] = std::array::from_fn(|at| inked.iter().map(|(_, pixel)| u32::from(pixel[at])).sum());
    sums.map(|sum| (sum / inked.len() as u32) as u8)
}

/// The colour of a text or an icon, and of what it stands on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Paint {
    pub ink: [u8; 3],
    pub paper: [u8; 3],
}

impl Paint {
    /// Thin strokes come out paler at a low density, so inks must differ by more than papers.
    const OTHER_INK: u32 = 100;
    const OTHER_PAPER: u32 = 30;

    pub(crate) fn of(frame: &Frame, bounds: Rect) -> Self {
        let paper = commonest_colour(frame, bounds.grown(0, bounds.height() / 5)).0;
        Self { ink: ink_colour(frame, bounds, paper), paper }
    }

    pub(crate) fn is_like(self, other: Self) -> bool {
        distance(self.ink, other.ink) < Self::OTHER_INK && distance(self.paper, other.paper) < Self::OTHER_PAPER
    }

    /// WCAG's contrast ratio, from 1 to 21.
    pub(crate) fn contrast(self) -> f32 {
        let luminance = |colour: [u8; 3]| {
            let [red, green, blue] = colour.map(|level| (f32::from(level) / 255.0).powf(2.2));
            0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05
        };
        let (ink, paper) = (luminance(self.ink), luminance(self.paper));
        ink.max(paper) / ink.min(paper)
    }

    /// How far the more colourful of the two is from grey, from 0 to 255.
    pub(crate) fn vividness(self) -> u8 {
        let spread = |[red, green, blue]: [u8; 3]| red.max(green).max(blue) - red.min(green).min(blue);
        spread(self.ink).max(spread(self.paper))
    }
}
