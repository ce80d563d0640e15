//! Finds a user's picture in a frame, whatever resolution it was cut from.

use tapsight_screen::{Element, Frame, Rect, Role, Use};

use crate::difference::{Picture, spots};
use crate::patch::Patch;
use crate::pool;

/// The template's side (the root of its area) in the first, rough search and in the second, close one.
const ROUGH_SIDE: f32 = 13.0;
const CLOSE_SIDE: f32 = 40.0;
const SCALE_STEP: f32 = 1.11;
/// Steps either side of the template's own size: from under a quarter to over four times.
const SCALE_STEPS: i32 = 14;
const ROUGH_LIKENESS: f32 = 0.6;
const LIKENESS: f32 = 0.92;
const MOST_CANDIDATES: usize = 60;
/// How many pixels a match may be off by.
const RIM: i32 = 3;
/// The largest difference in mean red, green or blue.
const COLOUR_TOLERANCE: f32 = 40.0;

/// Why a picture cannot be a template.
#[derive(Debug, thiserror::Error)]
#[error(
    "the template is nearly blank or under 8 pixels a side, so it would match anywhere; cut out something with a shape"
)]
#[non_exhaustive]
pub struct TemplateError;

/// A picture to look for.
#[derive(Clone, Debug)]
pub struct Template {
    grey: Patch,
    colour: [f32; 3],
    picture: Frame,
}

/// Levels less their mean, scaled to length 1, so that a dot product is a correlation. `None` if they are flat.
fn pattern(patch: &Patch) -> Option<Vec<f32>> {
    let count = patch.levels.len() as f32;
    let mean = patch.levels.iter().map(|&level| f32::from(level)).sum::<f32>() / count;
    let length = patch.levels.iter().map(|&level| (f32::from(level) - mean).powi(2)).sum::<f32>().sqrt();
    (length > 4.0 * count.sqrt())
        .then(|| patch.levels.iter().map(|&level| (f32::from(level) - mean) / length).collect())
}

fn mean_colour(frame: &Frame, area: Rect) -> [f32; 3] {
    let pixels = frame.rows(area).flat_map(|row| row.as_chunks::<3>().0);
    let sums =
        pixels.fold([0_u64; 3], |sums, pixel| std::array::from_fn(|channel| sums[channel] + u64::from(pixel[channel])));
    sums.map(|sum| sum as f32 / area.area().max(1) as f32)
}

impl Template {
    /// The template that shows this picture.
    pub fn new(picture: &Frame) -> Result<Self, TemplateError> {
        let template = Self {
            grey: Patch::of(picture, picture.bounds()),
            colour: mean_colour(picture, picture.bounds()),
            picture: picture.clone(),
        };
        let has_shape = picture.width().min(picture.height()) >= 8 && pattern(&template.at_side(ROUGH_SIDE)).is_some();
        if has_shape { Ok(template) } else { Err(TemplateError) }
    }

    fn at_side(&self, side: f32) -> Patch {
        let scale = (side / (self.grey.levels.len() as f32).sqrt()).min(1.0);
        let [width, height] =
            [self.grey.width, self.grey.height()].map(|length| ((length as f32 * scale).round() as usize).max(4));
        self.grey.resized(width, height)
    }

    /// A correlation is a mean, in which another digit or a missing mark is lost.
    fn has_every_detail(&self, frame: &Frame, bounds: Rect) -> bool {
        let Some(seen) = frame.cropped(bounds) else { return false };
        let size = (seen.width().min(self.picture.width()), seen.height().min(self.picture.height()));
        let [wanted, seen] = [&self.picture, &seen].map(|picture| Picture::of(picture, size));
        // The rim may show a sliver of whatever lies beyond it.
        let inside = Rect::new(0, 0, size.0 as i32, size.1 as i32).grown(-RIM, -RIM);
        spots(&wanted, &seen, RIM, 1.0).iter().all(|spot| spot.bounds.intersection(inside).is_empty())
    }

    /// Each place where the frame shows the template, in reading order, with its likeness as the confidence.
    pub fn find(&self, frame: &Frame) -> Vec<Element> {
        let (whole, rough) = (Patch::of(frame, frame.bounds()), self.at_side(ROUGH_SIDE));
        // Smaller than this on the screen, nothing can be told from anything else.
        let smallest = (frame.width().min(frame.height()) as f32 / 40.0).max(12.0);
        let scales = (-SCALE_STEPS..=SCALE_STEPS).map(|step| SCALE_STEP.powi(step));
        let scales: Vec<f32> =
            scales.filter(|scale| scale * (self.grey.levels.len() as f32).sqrt() >= smallest).collect();
        let found = pool::map(&scales, |scale| {
            let shrink =
                [rough.width as f32 / self.grey.width as f32, rough.height() as f32 / self.grey.height() as f32]
                    .map(|share| share / scale);
            search(&whole, &rough, shrink)
        });
        let candidates = best_apart(found.concat(), 0.6);
        let close = self.at_side(CLOSE_SIDE);
        let mut refined = pool::map(&candidates[..candidates.len().min(MOST_CANDIDATES)], |&(_, bounds)| {
            refine(frame, &close, bounds)
        });
        let has_colour = |bounds| {
            mean_colour(frame, bounds)
                .iter()
                .zip(self.colour)
                .all(|(seen, wanted)| (seen - wanted).abs() < COLOUR_TOLERANCE)
        };
        refined.retain(|&(likeness, bounds)| {
            likeness >= LIKENESS && has_colour(bounds) && self.has_every_detail(frame, bounds)
        });
        let mut matches = best_apart(refined, 0.2);
        // A clearly better match shows that the rest are only look-alikes.
        let best = matches.first().map_or(0.0, |best| best.0);
        matches.retain(|(likeness, _)| *likeness > best - 0.03);
        tapsight_screen::in_reading_order(&mut matches, |each| each.1);
        let element = |(likeness, bounds)| {
            Element::new(Role::Image, bounds).used(vec![Use::new(tapsight_screen::Affordance::Tap, likeness)])
        };
        matches.into_iter().map(element).collect()
    }
}

/// The best first, without those that overlap a better one by more than `overlap`.
fn best_apart(mut found: Vec<(f32, Rect)>, overlap: f32) -> Vec<(f32, Rect)> {
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut kept: Vec<(f32, Rect)> = Vec::new();
    for candidate in found {
        if kept.len() < MOST_CANDIDATES && kept.iter().all(|other| other.1.overlap(candidate.1) <= overlap) {
            kept.push(candidate);
        }
    }
    kept
}

/// Normalised cross-correlation of `template` with the frame shrunk by `shrink`, a row of places at a time.
fn search(whole: &Patch, template: &Patch, shrink: [f32; 2]) -> Vec<(f32, Rect)> {
    let (width, height) =
        ((whole.width as f32 * shrink[0]).round() as usize, (whole.height() as f32 * shrink[1]).round() as usize);
    let Some(pattern) = pattern(template).filter(|_| width >= template.width && height >= template.height()) else {
        return Vec::new();
    };
    let levels: Vec<f32> =
        whole.resized(width, height).levels.into_iter().map(|level| f32::from(level) - 128.0).collect();
    let (places, count, mut found) = (width - template.width + 1, pattern.len() as f32, Vec::new());
    for top in 0..=height - template.height() {
        let (mut products, mut sums, mut squares) = (vec![0.0; places], vec![0.0; width], vec![0.0; width]);
        for (weights, row) in pattern.chunks_exact(template.width).zip(levels[top * width..].chunks_exact(width)) {
            for (offset, weight) in weights.iter().enumerate() {
                products.iter_mut().zip(&row[offset..]).for_each(|(product, level)| *product += weight * level);
            }
            for ((sum, square), level) in sums.iter_mut().zip(&mut squares).zip(row) {
                (*sum, *square) = (*sum + level, *square + level * level);
            }
        }
        for (left, product) in products.into_iter().enumerate().filter(|(_, product)| *product > 2.0 * count.sqrt()) {
            let [sum, square] =
                [&sums, &squares].map(|columns| columns[left..left + template.width].iter().sum::<f32>());
            let likeness = product / (square - sum * sum / count).max(1.0).sqrt();
            if likeness > ROUGH_LIKENESS {
                let (x, y) = (|at| (at * whole.width / width) as i32, |at| (at * whole.height() / height) as i32);
                found
                    .push((likeness, Rect::new(x(left), y(top), x(left + template.width), y(top + template.height()))));
            }
        }
    }
    best_apart(found, 0.3)
}

/// Moves and scales the box for as long as that makes it more like the template.
fn refine(frame: &Frame, template: &Patch, start: Rect) -> (f32, Rect) {
    let wanted = pattern(template).unwrap_or_default();
    let likeness = |bounds: Rect| {
        let seen = pattern(&Patch::of(frame, bounds).resized(template.width, template.height())).unwrap_or_default();
        (seen.iter().zip(&wanted).map(|(a, b)| a * b).sum::<f32>(), bounds)
    };
    let (mut best, mut step) = (likeness(start), (start.width().min(start.height()) / 16).max(1));
    while step > 0 {
        let Rect { left, top, right, bottom } = best.1;
        let moves =
            [(1, 0, 1, 0), (0, 1, 0, 1), (1, 0, -1, 0), (0, 1, 0, -1), (0, 0, 1, 0), (0, 0, 0, 1), (1, 1, -1, -1)];
        let moved = moves.into_iter().flat_map(|(l, t, r, b)| {
            [step, -step].map(|by| Rect::new(left + l * by, top + t * by, right + r * by, bottom + b * by))
        });
        match moved.filter(|bounds| bounds.overlap(start) > 0.55).map(likeness).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some(better) if better.0 > best.0 => best = better,
            _ => step /= 2,
        }
    }
    (best.0, best.1.intersection(frame.bounds()))
}
