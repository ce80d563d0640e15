//! Parts a line into runs: at a gap wider than its spaces, at a bullet or bar, and where its ink changes colour.
//! That is how a label stands apart from its value, and a link from its sentence.

use tapsight_screen::{Frame, Rect, TextLine};

use super::colour::{commonest_colour, distance, ink_colour};

/// How far apart two inks must be, summed over red, green and blue.
const OTHER_INK: u32 = 130;
/// A gap of this share of the line's height is wider than a space...
const WIDE_GAP: f32 = 0.42;
/// ...if it is also this many times the line's narrowest, since some fonts have wide spaces.
const WIDER_THAN_A_SPACE: f32 = 1.4;
/// What a space is taken to be in a line that has no second gap to compare with.
const USUAL_SPACE: f32 = 0.58;
/// A 1 is set as wide as the other digits, which leaves this much paper beside it.
const BESIDE_A_ONE: f32 = 0.2;

/// The widest stretch of bare paper between two words.
fn gap(frame: &Frame, before: Rect, after: Rect, paper: [u8; 3]) -> f32 {
    let reach = before.height() / 2;
    let area =
        Rect { left: before.right.min(after.left) - reach, right: after.left.max(before.right) + reach, ..before };
    let mut strongest = vec![0; area.width() as usize];
    for row in frame.rows(area) {
        strongest
            .iter_mut()
            .zip(row.as_chunks().0)
            .for_each(|(most, &pixel)| *most = distance(pixel, paper).max(*most));
    }
    let faint = strongest.iter().max().map_or(0, |most| most / 3);
    strongest.split(|&ink| ink > faint).map(<[u32]>::len).max().unwrap_or(0) as f32
}

pub(super) fn split(frame: &Frame, line: TextLine) -> Vec<TextLine> {
    let texts: Vec<&str> = line.text.split(' ').collect();
    if line.words.len() < 2 || texts.len() != line.words.len() {
        return vec![line];
    }
    let (height, paper) =
        (line.bounds.height() as f32, commonest_colour(frame, line.bounds.grown(0, line.bounds.height() / 5)).0);
    let gaps: Vec<f32> = line.words.windows(2).map(|pair| gap(frame, pair[0], pair[1], paper)).collect();
    let space = if gaps.len() > 1 { gaps.iter().copied().fold(f32::MAX, f32::min) } else { USUAL_SPACE * height };
    let ones = |at: usize| f32::from(texts[at - 1].ends_with('1')) + f32::from(texts[at].starts_with('1'));
    let is_wide = |at: usize| {
        gaps[at - 1] - ones(at) * BESIDE_A_ONE * height > (WIDE_GAP * height).max(WIDER_THAN_A_SPACE * space)
    };
    let is_divider = |at: usize| ["•", "|"].contains(&texts[at]);
    // A dot or a dash is too thin to show its true colour, so it goes with the word before.
    let lettered = (0..texts.len()).filter(|&at| texts[at].chars().any(char::is_alphanumeric));
    let inks: Vec<_> = lettered.map(|at| (at, ink_colour(frame, line.words[at], paper))).collect();
    let is_recoloured =
        |at: usize| inks.windows(2).any(|pair| pair[1].0 == at && distance(pair[0].1, pair[1].1) > OTHER_INK);

    let starts =
        (1..texts.len()).filter(|&at| is_wide(at) || is_divider(at) || is_divider(at - 1) || is_recoloured(at));
    let edges: Vec<usize> = [0].into_iter().chain(starts).chain([texts.len()]).collect();
    if edges.len() == 2 {
        return vec![line];
    }
    let run = |edge: &[usize]| {
        let mut run = line.part(edge[0]..edge[1])?;
        run.is_continuation = edge[0] > 0 && !is_wide(edge[0]);
        Some(run)
    };
    edges.windows(2).filter_map(run).collect()
}
