//! A field's value, which may hold `${...}` and so be known only when its step runs.

use std::time::Duration;

use tapsight_screen::{Direction, Key, Point, Rect};

use crate::problem::Problem;
use crate::yaml::Node;

/// What a field's text can stand for.
pub(crate) trait Scalar: Sized + Clone {
    fn read(text: &str) -> Result<Self, String>;
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Late<T> {
    Known(T),
    Template(String),
}

impl<T: Scalar> Late<T> {
    pub(crate) fn parse(node: &Node) -> Result<Self, Problem> {
        match node.text()? {
            text if text.contains("${") => Ok(Self::Template(text.to_owned())),
            text => T::read(text).map(Self::Known).map_err(|cause| node.place.error(cause)),
        }
    }
}

#[derive(Debug, PartialEq)]
pub(crate) enum Piece<'a> {
    Text(&'a str),
    Script(&'a str),
}

/// Where the `}` stands that closes an expression. Braces in strings and regular expressions do not count.
fn closing_brace(source: &str) -> Option<usize> {
    let (mut depth, mut closers, mut previous) = (0_usize, Vec::new(), '(');
    let mut characters = source.char_indices();
    while let Some((at, character)) = characters.next() {
        match (closers.last(), character) {
            (Some(_), '\\') => _ = characters.next(),
            (Some('/'), '[') => closers.push(']'),
            (Some(closer), _) => _ = (*closer == character).then(|| closers.pop()),
            (None, '"' | '\'' | '`') => closers.push(character),
            // After a value, a slash divides.
            (None, '/') if "(,=:[!&|?{;".contains(previous) => closers.push('/'),
            (None, '{') => depth += 1,
            (None, '}') if depth == 0 => return Some(at),
            (None, '}') => depth -= 1,
            _ => {}
        }
        previous = if character.is_whitespace() { previous } else { character };
    }
    None
}

/// `\${` is plain text, and so is a `${` that nothing closes.
pub(crate) fn pieces(mut template: &str) -> Vec<Piece<'_>> {
    let (mut pieces, mut is_balanced) = (Vec::new(), true);
    while let Some((before, rest)) = template.split_once("${") {
        // A comment may hold a lone quote. From then on Maestro's rule holds: up to the last `}` before the next `$`.
        let is_scanned = is_balanced && !before.ends_with('\\');
        let balanced = is_scanned.then(|| closing_brace(rest)).flatten();
        is_balanced &= !is_scanned || balanced.is_some();
        let end = balanced.or_else(|| rest[..rest.find('$').unwrap_or(rest.len())].rfind('}'));
        match (before.strip_suffix('\\'), end) {
            (None, Some(end)) => {
                pieces.extend([Piece::Text(before), Piece::Script(&rest[..end])]);
                template = &rest[end + 1..];
            }
            (unescaped, _) => {
                pieces.extend([Piece::Text(unescaped.unwrap_or(before)), Piece::Text("${")]);
                template = rest;
            }
        }
    }
    pieces.push(Piece::Text(template));
    pieces
}

impl Scalar for String {
    fn read(text: &str) -> Result<Self, String> {
        Ok(text.to_owned())
    }
}

impl Scalar for bool {
    fn read(text: &str) -> Result<Self, String> {
        match text.trim().to_lowercase().as_str() {
            "true" | "yes" | "on" | "enabled" => Ok(true),
            "false" | "no" | "off" | "disabled" => Ok(false),
            _ => Err(format!("{text:?} is neither true nor false")),
        }
    }
}

impl Scalar for f64 {
    fn read(text: &str) -> Result<Self, String> {
        let number = text.trim().replace('_', "").parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| format!("{text:?} is not a number; write one such as 5000, with no unit"))
    }
}

impl Scalar for i32 {
    fn read(text: &str) -> Result<Self, String> {
        f64::read(text).map(|number| number as i32)
    }
}

impl Scalar for usize {
    fn read(text: &str) -> Result<Self, String> {
        i32::read(text)?.try_into().map_err(|_| format!("{text:?} cannot be negative"))
    }
}

/// From 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Share(pub f32);

impl Scalar for Share {
    fn read(text: &str) -> Result<Self, String> {
        let share = match text.trim().strip_suffix('%') {
            Some(percent) => f64::read(percent).map(|percent| percent / 100.0),
            None => f64::read(text),
        };
        let share = share.ok().filter(|share| (0.0..=1.0).contains(share)).map(|share| Self(share as f32));
        share.ok_or_else(|| format!("{text:?} is no share of the way; write 0 to 1, or 0% to 100%"))
    }
}

/// By how much a pinch zooms.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale(pub f32);

impl Scalar for Scale {
    fn read(text: &str) -> Result<Self, String> {
        let scale =
            f64::read(text).ok().map(|scale| scale as f32).filter(|scale| tapsight_agent::PINCH_SCALES.contains(scale));
        scale
            .map(Self)
            .ok_or_else(|| format!("{text:?} is no scale; write 0.2 to 5, where 2 zooms in to twice the size"))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Fingers {
    One,
    Two,
}

impl Scalar for Fingers {
    fn read(text: &str) -> Result<Self, String> {
        match text.trim() {
            "1" => Ok(Self::One),
            "2" => Ok(Self::Two),
            _ => Err(format!("a swipe cannot have {text:?} fingers; write 1 or 2")),
        }
    }
}

/// In milliseconds.
impl Scalar for Duration {
    fn read(text: &str) -> Result<Self, String> {
        usize::read(text).map(|millis| Self::from_millis(millis as u64))
    }
}

impl Scalar for Direction {
    fn read(text: &str) -> Result<Self, String> {
        text.parse()
    }
}

impl Scalar for tapsight_screen::Role {
    fn read(text: &str) -> Result<Self, String> {
        text.parse()
    }
}

#[rustfmt::skip]
const MAESTRO_KEYS: &[(&str, u16)] = &[
    ("lock", 276), ("remote dpad up", 19), ("remote dpad down", 20), ("remote dpad left", 21), ("remote dpad right", 22),
    ("remote dpad center", 23), ("remote media play pause", 85), ("remote media stop", 86), ("remote media next", 87),
    ("remote media previous", 88), ("remote media rewind", 89), ("remote media fast forward", 90),
    ("remote system navigation up", 280), ("remote system navigation down", 281), ("remote button a", 96),
    ("remote button b", 97), ("remote menu", 82), ("tv input", 178), ("tv input hdmi 1", 243), ("tv input hdmi 2", 244),
    ("tv input hdmi 3", 245),
];

impl Scalar for Key {
    fn read(text: &str) -> Result<Self, String> {
        let name = text.trim().replace('_', " ");
        MAESTRO_KEYS
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(&name))
            .map_or_else(|| text.parse(), |&(_, code)| Ok(Self(code)))
    }
}

/// Android's `user_rotation`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rotation(pub u8);

impl Scalar for Rotation {
    fn read(text: &str) -> Result<Self, String> {
        let names = ["PORTRAIT", "LANDSCAPE_LEFT", "UPSIDE_DOWN", "LANDSCAPE_RIGHT"];
        let turns =
            names.iter().position(|name| name.replace('_', "").eq_ignore_ascii_case(&text.replace(['_', ' '], "")));
        turns.map(|turns| Self(turns as u8)).ok_or_else(|| format!("{text:?} is not one of: {}", names.join(", ")))
    }
}

/// Two numbers parted by a comma: pixels or percentages of a box, or a latitude and a longitude.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pair {
    pub numbers: [f64; 2],
    pub is_percent: bool,
}

impl Pair {
    pub(crate) const fn percent(x: f64, y: f64) -> Self {
        Self { numbers: [x, y], is_percent: true }
    }

    pub(crate) fn within(self, area: Rect) -> Point {
        let along = |number: f64, length: i32| {
            if self.is_percent { ((number * f64::from(length) / 100.0) as i32).min(length - 1) } else { number as i32 }
        };
        Point::new(
            area.left.saturating_add(along(self.numbers[0], area.width())),
            area.top.saturating_add(along(self.numbers[1], area.height())),
        )
    }
}

impl Scalar for Pair {
    fn read(text: &str) -> Result<Self, String> {
        let number = |part: &str| f64::read(part.trim().trim_end_matches('%')).ok();
        let numbers = text.split_once(',').and_then(|(x, y)| Some([number(x)?, number(y)?]));
        match (numbers, text.matches('%').count()) {
            (Some(numbers), 0) => Ok(Self { numbers, is_percent: false }),
            (Some(numbers), 2) if numbers.iter().all(|share| (0.0..=100.0).contains(share)) => {
                Ok(Self { numbers, is_percent: true })
            }
            _ => Err(format!("{text:?} is no point; write pixels as 540,1200 or shares up to 100 as 50%,80%")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn an_expression_may_hold_braces_and_an_escaped_one_is_text() {
        let scripts = |template| {
            pieces(template).into_iter().filter(|piece| matches!(piece, Piece::Script(_))).collect::<Vec<_>>()
        };
        assert_eq!(scripts("${f({a: 1})} and ${b}$5 \\${c} ${d"), [Piece::Script("f({a: 1})"), Piece::Script("b")]);
        for script in ["'$6.00' == '$7.00'", r"/^\$[}'/]\d{2}$/.test(a)", "`${a}}`", "a / b + '}'", "a // it's"] {
            assert_eq!(
                pieces(&format!("<${{{script}}}>")),
                [Piece::Text("<"), Piece::Script(script), Piece::Text(">")]
            );
        }
    }

    proptest! {
        #[test]
        fn the_pieces_make_up_the_template(template in "[a${} é'/\\[]{0,20}") {
            let whole = pieces(&template).into_iter().map(|piece| match piece {
                Piece::Text(text) => text.to_owned(),
                Piece::Script(script) => format!("${{{script}}}"),
            });
            prop_assert_eq!(whole.collect::<String>(), template);
        }

        #[test]
        fn a_percentage_stays_within_its_box(x in 0..=100, y in 0..=100, width in 1..3000, height in 1..3000) {
            let area = Rect::new(7, 9, 7 + width, 9 + height);
            let spot = Pair::read(&format!("{x}%, {y}%")).unwrap();
            prop_assert!(area.contains(spot.within(area)));
        }
    }
}
