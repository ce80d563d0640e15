//! Parts a line where its ink changes colour, as between a label and its value or a sentence and its link.

use tapsight_screen::{Frame, Rect, TextLine};

use super::commonest_colour;

/// How far apart two inks must be, summed over red, green and blue.
const OTHER_INK: u32 = 130;

fn distance(a: [u8; 3], b: [u8; 3]) -> u32 {
    a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(b))).sum()
}

/// The mean of the pixels that stand out most from the paper.
fn ink_colour(frame: &Frame, word: Rect, paper: [u8; 3]) -> [u8; 3] {
    let pixels = || frame.rows(word).step_by(2).flat_map(|row| row.as_chunks::<3>().0);
    let strongest = pixels().map(|&pixel| distance(pixel, paper)).max().unwrap_or(0);
    let inked = pixels().filter(|&&pixel| distance(pixel, paper) * 10 >= strongest * 8);
    let (sums, count) = inked.fold(([0_u32; 3], 0), |(sums, count), pixel| {
        (std::array::from_fn(|at| sums[at] + u32::from(pixel[at])), count + 1)
    });
    sums.map(|sum| (sum / u32::max(count, 1)) as u8)
}

pub(super) fn split(frame: &Frame, line: TextLine) -> Vec<TextLine> {
    if line.words.len() < 2 {
        return vec![line];
    }
    let paper = commonest_colour(frame, line.bounds.grown(0, line.bounds.height() / 5)).0;
    // A dot or a dash is too thin to show its true colour, so it goes with the word before.
    let words = line
        .text
        .split(' ')
        .zip(&line.words)
        .enumerate()
        .filter(|(_, (text, _))| text.chars().any(char::is_alphanumeric));
    let inks: Vec<_> = words.map(|(at, (_, &word))| (at, ink_colour(frame, word, paper))).collect();
    let changes = inks.windows(2).filter(|pair| distance(pair[0].1, pair[1].1) > OTHER_INK).map(|pair| pair[1].0);
    let edges: Vec<usize> = [0].into_iter().chain(changes).chain([line.words.len()]).collect();
    if edges.len() == 2 {
        vec![line]
    } else {
        edges.windows(2).filter_map(|edge| line.part(edge[0]..edge[1])).collect()
    }
}
