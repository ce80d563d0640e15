//! What a phrase says of an element's colour and of its part of the screen.

use tapsight_screen::{Colour, Element, Screen};

use crate::Candidate;

const PLACE_WORDS: &str = "top upper bottom lower left right middle center centre";
/// These may stand among the words of a place, and add nothing.
const PLACE_FILLERS: &str = "the very far extreme most hand side corner part edge end area";
const COLOURS: &str = "red orange yellow green blue purple pink white black grey";

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

/// A part of the screen: across and down, each 0, 0.5 or 1 where it is given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Region([Option<f32>; 2]);

impl Region {
    fn of(words: &[String]) -> Option<Self> {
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
        is_one.then(|| Self([side("left", "right"), side("top upper", "bottom lower")]))
    }

    /// The tokens without "at the top right" at their end or "top right" at their start, and that region.
    pub(crate) fn split_from(tokens: &[String]) -> Option<(Vec<String>, Self)> {
        let at_the_end = (1..tokens.len()).find_map(|at| {
            Some((
                tokens[..at].to_vec(),
                Self::of(&tokens[at + 1..]).filter(|_| is_in("at on in from near to", &tokens[at]))?,
            ))
        });
        // One word at the start is an order: "the top Edit" is the highest, wherever that is.
        let at_the_start = || {
            (2..tokens.len()).rev().find_map(|at| {
                let region = Self::of(&tokens[..at]).filter(|region| region.0.iter().all(Option::is_some))?;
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
            .0
            .iter()
            .zip(shares)
            .filter_map(|(wanted, share)| wanted.map(|wanted| ((wanted - share).abs(), wanted == 0.5)));
        gaps.map(|(gap, is_middle)| (gap < if is_middle { 0.3 } else { 0.5 }).then_some(gap)).sum()
    }

    /// Those that lie in it. Unless they are to be counted, only the nearest, with any that are nearly as near.
    pub(crate) fn keep(self, candidates: Vec<Candidate>, screen: &Screen, are_counted: bool) -> Vec<Candidate> {
        let measured: Vec<_> =
            candidates.into_iter().filter_map(|each| Some((self.distance(&each.element, screen)?, each))).collect();
        let least = measured.iter().map(|(distance, _)| *distance).fold(f32::MAX, f32::min);
        measured
            .into_iter()
            .filter(|(distance, _)| are_counted || *distance <= least + 0.03)
            .map(|(_, each)| each)
            .collect()
    }
}

/// The colour that a word names.
pub(crate) fn colour_named(word: &str) -> Option<&'static str> {
    COLOURS
        .split(' ')
        .find(|name| name.eq_ignore_ascii_case(word) || (*name == "grey" && word.eq_ignore_ascii_case("gray")))
}

/// The everyday name of a colour.
pub(crate) fn name_of(Colour(channels): Colour) -> &'static str {
    let [red, green, blue] = channels.map(f32::from);
    let (most, least) = (red.max(green).max(blue), red.min(green).min(blue));
    let hue = (3.0_f32.sqrt() * (green - blue)).atan2(2.0 * red - green - blue).to_degrees().rem_euclid(360.0);
    match (most - least < 40.0, most, hue) {
        (true, 225.0.., _) => "white",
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
