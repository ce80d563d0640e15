//! Our own line reader: a CTC network for Latin script.

use std::ops::Range;

use tapsight_models::{Model, ModelError, Network, Weights};

use crate::patch::Patch;

const HEIGHT: usize = 32;
/// The network learned on lines with blank columns after them.
const PADDING: usize = 12;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Reading {
    pub text: String,
    /// The chance of its least sure character.
    pub confidence: f32,
    /// Where each word lies, in shares of the patch's width.
    pub words: Vec<Range<f32>>,
}

impl Reading {
    /// Takes another's text. Tesseract gives no places for its words, so ours are kept if they are as many.
    pub(super) fn correct(&mut self, other: Self) {
        if other.text.split(' ').count() != self.words.len() {
            self.words = other.words;
        }
        (self.text, self.confidence) = (other.text, other.confidence);
    }
}

pub(super) struct Reader {
    network: Network,
    pub symbols: Vec<char>,
}

impl Reader {
    pub(super) fn load(weights: &Weights) -> Result<Self, ModelError> {
        let network = weights.load(Model::Reader, 1)?;
        Ok(Self { symbols: network.metadata("symbols")?.chars().collect(), network })
    }

    pub(super) fn read(&mut self, patch: &Patch) -> Result<Reading, ModelError> {
        let line = patch.at_height(HEIGHT);
        let width = (line.width + PADDING).next_multiple_of(4);
        let mut pixels = vec![0.0; width * HEIGHT];
        for (padded, row) in pixels.chunks_exact_mut(width).zip(line.ink().chunks_exact(line.width)) {
            padded[..line.width].copy_from_slice(row);
        }
        let [chances] = self.network.run(&[1, 1, HEIGHT, width], &[&pixels])?;
        Ok(decode(&chances.values, &self.symbols, 4.0 / line.width as f32))
    }
}

/// Greedy CTC decoding. Class 0 is the blank, and each frame is `step` of the patch wide.
fn decode(chances: &[f32], symbols: &[char], step: f32) -> Reading {
    let best = chances.chunks_exact(symbols.len() + 1).enumerate().map(|(at, frame)| {
        let (class, chance) = frame
            .iter()
            .enumerate()
            .fold((0, 0.0), |best, (class, &chance)| if chance > best.1 { (class, chance) } else { best });
        (at as f32 * step, class, chance)
    });
    let (mut reading, mut in_word) = (Reading { confidence: 1.0, ..Reading::default() }, false);
    for run in best.collect::<Vec<_>>().chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1 != 0) {
        let (at, class, _) = run[0];
        let symbol = symbols[class - 1];
        if symbol != ' ' {
            match reading.words.last_mut() {
                Some(word) if in_word => word.end = at + 2.0 * step,
                last => {
                    reading.text.extend(last.map(|_| ' '));
                    reading.words.push(at - step..at + 2.0 * step);
                }
            }
            reading.text.push(symbol);
            reading.confidence = reading.confidence.min(run.iter().map(|frame| frame.2).fold(0.0, f32::max));
        }
        in_word = symbol != ' ';
    }
    reading
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_corrected_line_keeps_its_words_places_unless_their_number_changes() {
        let other = |text: &str| Reading { text: text.into(), confidence: 0.9, words: Vec::new() };
        let mut reading = Reading { text: "see erot".into(), confidence: 0.5, words: vec![0.0..0.4, 0.5..1.0] };
        reading.correct(other("see erat"));
        assert_eq!(reading, Reading { words: vec![0.0..0.4, 0.5..1.0], ..other("see erat") });
        reading.correct(other("see e rat"));
        assert_eq!(reading, other("see e rat"));
    }

    #[test]
    fn repeats_collapse_unless_a_blank_parts_them() {
        let frames = [1, 2, 2, 0, 2, 1, 0, 1, 3, 1];
        let chances: Vec<f32> = frames
            .iter()
            .flat_map(|&class| (0..4).map(move |c| if c == class { 1.0 - c as f32 / 10.0 } else { 0.0 }))
            .collect();
        let reading = decode(&chances, &[' ', 'a', 'b'], 1.0);
        assert_eq!(reading, Reading { text: "aa b".into(), confidence: 0.7, words: vec![0.0..6.0, 7.0..10.0] });
    }
}
