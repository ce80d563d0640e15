//! Regions from edges and connected components, for when there is no network.

use std::collections::BTreeMap;

use image::{GrayImage, Luma};
use imageproc::gradients::sobel_gradients;
use imageproc::region_labelling::{Connectivity, connected_components};
use tapsight_screen::{Frame, Rect};

use super::{Regions, ink};
use crate::patch::Patch;

/// The shorter side of the working picture. A phone's dp is then 1.5 pixels, which the sizes below assume.
const SIDE: f32 = 600.0;
const EDGE_STRENGTH: u16 = 60;
const TALLEST_LETTER: i32 = 46;
const SYSTEM_BAR: i32 = 36;

pub(super) fn find(frame: &Frame) -> Regions {
    let (short, long) = (frame.width().min(frame.height()) as f32, frame.width().max(frame.height()) as f32);
    let scale = (SIDE / short).min(8.0 * SIDE / long);
    let small = Patch::of(frame, frame.bounds())
        .resized((frame.width() as f32 * scale) as usize, (frame.height() as f32 * scale) as usize);
    let height = small.height() as i32;
    let Some(grey) = GrayImage::from_raw(small.width as u32, height as u32, small.levels).filter(|grey| grey.len() > 1)
    else {
        return Regions::default();
    };

    let mut parts = components(&grey);
    parts.retain(|part| part.centre().y > SYSTEM_BAR && part.centre().y < height - SYSTEM_BAR);
    let (letters, shapes): (Vec<_>, Vec<_>) = parts.into_iter().partition(|part| part.height() <= TALLEST_LETTER);
    let words = joined(ink::without_repeats(letters.into_iter().filter(|part| part.height() >= 7).collect()));
    let (icons, lines): (Vec<_>, Vec<_>) =
        words.into_iter().filter(|word| word.height() >= 10).partition(|word| word.width() * 10 < word.height() * 14);
    let icons: Vec<_> = icons.into_iter().filter(|icon| icon.height() >= 20).collect();

    let mut controls: Vec<_> = shapes.into_iter().filter(|shape| shape.height() < 130 && shape.width() > 40).collect();
    let loose = icons.iter().map(|icon| icon.grown(14, 14)).chain(lines.iter().map(|line| line.grown(12, 14)));
    for bounds in loose {
        if !controls.iter().any(|control| control.contains(bounds.centre())) {
            controls.push(bounds);
        }
    }
    let in_frame = |boxes: Vec<Rect>| {
        let enlarged = boxes
            .into_iter()
            .map(|bounds| Rect::from(<[i32; 4]>::from(bounds).map(|edge| (edge as f32 / scale) as i32)));
        enlarged.map(|bounds| bounds.intersection(frame.bounds())).filter(|bounds| !bounds.is_empty()).collect()
    };
    Regions { lines: in_frame(lines), icons: in_frame(icons), controls: in_frame(controls), ..Regions::default() }
}

fn components(grey: &GrayImage) -> Vec<Rect> {
    let gradients = sobel_gradients(grey);
    let edges =
        GrayImage::from_fn(grey.width(), grey.height(), |x, y| Luma([u8::from(gradients[(x, y)][0] > EDGE_STRENGTH)]));
    let mut boxes = BTreeMap::new();
    for (x, y, &Luma([label])) in connected_components(&edges, Connectivity::Eight, Luma([0]))
        .enumerate_pixels()
        .filter(|(.., label)| label[0] != 0)
    {
        let pixel = Rect::new(x as i32, y as i32, x as i32 + 1, y as i32 + 1);
        boxes.entry(label).and_modify(|bounds: &mut Rect| *bounds = bounds.union(pixel)).or_insert(pixel);
    }
    boxes.into_values().collect()
}

fn joined(mut letters: Vec<Rect>) -> Vec<Rect> {
    letters.sort_by_key(|letter| letter.left);
    let mut lines: Vec<Rect> = Vec::new();
    for letter in letters {
        match lines.iter_mut().find(|line| {
            line.is_level_with(letter) && line.gap_across(letter) * 10 < line.height().min(letter.height()) * 6
        }) {
            Some(line) => *line = line.union(letter),
            None => lines.push(letter),
        }
    }
    lines
}
