//! What a phrase says of an element's colour and of its part of the screen.

use std::ops::Range;

use tapsight_screen::{Colour, Cues, Element, Screen};

use crate::Candidate;

const PLACE_WORDS: &str = "top upper bottom lower left right middle center centre";
/// These may stand among the words of a place, and add nothing.
const PLACE_FILLERS: &str = "the very far extreme most hand side corner part edge end area";
const COLOURS: &str = "red orange yellow green blue purple pink white black grey";

/// Names for a part of an everyday colour, or for the border between two, with their hues and their brightest levels.
const SHADES: [(&str, Range<f32>, Range<f32>); 6] = [
    ("cyan aqua turquoise teal", 160.0..200.0, 60.0..256.0),
    ("magenta fuchsia", 285.0..335.0, 170.0..256.0),
    ("violet", 255.0..310.0, 60.0..256.0),
    ("lime", 70.0..135.0, 200.0..256.0),
    ("olive", 50.0..90.0, 60.0..170.0),
    ("brown", 0.0..45.0, 60.0..180.0),
];

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

/// A part of the screen: across and down, each 0, 0.5 or 1 where it is given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Region {
    shares: [Option<f32>; 2],
    /// Things are counted from it, as in "the second icon from the right".
    is_start: bool,
}

impl Region {
    pub(crate) fn of(words: &[String]) -> Option<Self> {
        let has = |list| words.iter().any(|word| is_in(list, word));
        let middle = has("middle center centre").then_some(0.5);
        let side = |low, high| {
            if has(low) {
                Some(0.0)
            } else if has(high) {
                Some(1.0)
            } else {
                middle
            }
        };
        let is_one =
            has(PLACE_WORDS) && words.iter().all(|word| is_in(PLACE_WORDS, word) || is_in(PLACE_FILLERS, word));
        is_one.then(|| Self { shares: [side("left", "right"), side("top upper", "bottom lower")], is_start: false })
    }

    /// The tokens without "at the top right" at their end or "top right" at their start, and that region.
    pub(crate) fn split_from(tokens: &[String]) -> Option<(Vec<String>, Self)> {
        let at_the_end = (1..tokens.len()).find_map(|at| {
            let region = Self::of(&tokens[at + 1..]).filter(|_| is_in("at on in from near to", &tokens[at]))?;
            Some((tokens[..at].to_vec(), Self { is_start: is_in("from", &tokens[at]), ..region }))
        });
        // One word at the start is an order: "the top Edit" is the highest, wherever that is.
        let at_the_start = || {
            (2..tokens.len()).rev().find_map(|at| {
                let region = Self::of(&tokens[..at]).filter(|region| region.shares.iter().all(Option::is_some))?;
                Some((tokens[at..].to_vec(), region))
            })
        };
        at_the_end.or_else(at_the_start)
    }

    /// How far the element is from it, in shares of the screen; `None` if it is in another part altogether.
    fn distance(self, element: &Element, screen: &Screen) -> Option<f32> {
        let (area, mark) = (screen.bounds(), element.lines.first().map_or(element.bounds, |line| line.bounds).centre());
        let shares = [mark.x as f32 / area.width() as f32, mark.y as f32 / area.height() as f32];
        let gaps = self
            .shares
            .iter()
            .zip(shares)
            .filter_map(|(wanted, share)| wanted.map(|wanted| ((wanted - share).abs(), wanted == 0.5)));
        gaps.map(|(gap, is_middle)| (self.is_start || gap < if is_middle { 0.3 } else { 0.5 }).then_some(gap)).sum()
    }

    /// The nearest to it, with any that are nearly as near. If they are to be counted: all that lie in it, or in the
    /// row at that edge, in the order of counting.
    pub(crate) fn keep(self, candidates: Vec<Candidate>, screen: &Screen, are_counted: bool) -> Vec<Candidate> {
        let measure = |each: Candidate| {
            Some((Self { is_start: self.is_start && are_counted, ..self }.distance(&each.element, screen)?, each))
        };
        let mut measured: Vec<_> = candidates.into_iter().filter_map(measure).collect();
        let Some((least, nearest)) =
            measured.iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(distance, each)| (*distance, each.element.bounds))
        else {
            return Vec::new();
        };
        let is_in_its_row = |each: &Candidate| each.element.bounds.is_level_with(nearest);
        let in_its_row = measured.iter().filter(|(_, each)| is_in_its_row(each)).count();
        let is_upright_count = self.is_start && self.shares[0].is_none();
        measured.retain(|(distance, each)| match are_counted {
            // A count from a corner does not jump to the far side of the screen.
            true => {
                is_upright_count
                    || is_in_its_row(each)
                    || in_its_row == 1 && Self { is_start: false, ..self }.distance(&each.element, screen).is_some()
            }
            false => *distance <= least + 0.03,
        });
        if self.is_start {
            measured.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        measured.into_iter().map(|(_, each)| each).collect()
    }
}

/// Those of this colour: by their ground if any has it, and otherwise by their text or icon.
pub(crate) fn of_colour(candidates: Vec<Candidate>, name: &str) -> Vec<Candidate> {
    let by = |colour: fn(Cues) -> Option<Colour>| {
        let has_it =
            |each: &&Candidate| each.element.cues.and_then(colour).is_some_and(|colour| is_called(name, colour));
        Some(candidates.iter().filter(has_it).cloned().collect::<Vec<_>>()).filter(|found| !found.is_empty())
    };
    by(|cues| Some(cues.colour)).or_else(|| by(|cues| cues.ink)).unwrap_or_default()
}

/// The colour that a word names.
pub(crate) fn colour_named(word: &str) -> Option<&'static str> {
    COLOURS
        .split(' ')
        .chain(SHADES.iter().flat_map(|(names, ..)| names.split(' ')))
        .find(|name| name.eq_ignore_ascii_case(word) || (*name == "grey" && word.eq_ignore_ascii_case("gray")))
}

/// Whether it is a grey, its brightest level, and its hue in degrees.
fn measures(Colour(channels): Colour) -> (bool, f32, f32) {
    let [red, green, blue] = channels.map(f32::from);
    let (most, least) = (red.max(green).max(blue), red.min(green).min(blue));
    let hue = (3.0_f32.sqrt() * (green - blue)).atan2(2.0 * red - green - blue).to_degrees().rem_euclid(360.0);
    (most - least < 40.0, most, hue)
}

fn is_called(name: &str, colour: Colour) -> bool {
    let (is_grey, level, hue) = measures(colour);
    name_of(colour) == name
        || !is_grey
            && SHADES
                .iter()
                .any(|(names, hues, levels)| is_in(names, name) && hues.contains(&hue) && levels.contains(&level))
}

/// The everyday name of a colour.
fn name_of(colour: Colour) -> &'static str {
    match measures(colour) {
        (true, 243.0.., _) => "white",
        (true, ..60.0, _) => "black",
        (true, ..) => "grey",
        (.., ..15.0 | 345.0..) => "red",
        (.., ..45.0) => "orange",
        (.., ..70.0) => "yellow",
        (.., ..175.0) => "green",
        (.., ..260.0) => "blue",
        (.., ..310.0) => "purple",
        _ => "pink",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shade_goes_by_its_own_name_and_by_the_everyday_one() {
        let (cyan, navy, olive) = (Colour([0, 255, 255]), Colour([0, 0, 128]), Colour([128, 128, 0]));
        assert!(is_called("aqua", cyan) && is_called("blue", cyan) && is_called("olive", olive));
        assert!(!is_called("cyan", navy) && !is_called("olive", Colour([255, 255, 0])));
    }
}
