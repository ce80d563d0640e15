//! A month's calendar on the screen: which month it is, its arrows, and where each day lies.

use chrono::{Datelike, NaiveDate, Weekday};
use tapsight_screen::{Element, Point, Rect, Role, Screen, TextLine};

use crate::Control;
use crate::dates::month_of;

/// A row of the months before and after may repeat the other days.
const MIDDLE: std::ops::RangeInclusive<i32> = 15..=22;

pub(crate) struct Calendar {
    /// The first day of its month.
    pub month: NaiveDate,
    heading: Rect,
    /// A day in the first column, and its middle.
    anchor: (i32, Point),
    /// From one column to the next, and from one row to the next.
    pitch: [i32; 2],
}

fn median(values: impl Iterator<Item = i32>) -> Option<i32> {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable();
    values.get(values.len() / 2).copied()
}

impl Calendar {
    /// Single digits are often missed, so the grid is worked out from the days that have two.
    pub(crate) fn on(screen: &Screen) -> Option<Self> {
        let lines: Vec<_> = screen.live_texts().collect();
        // The month and the year may each be a drop-down.
        let pairs = lines.windows(2).filter(|pair| pair[0].bounds.is_level_with(pair[1].bounds)).map(|pair| {
            TextLine::new(format!("{} {}", pair[0].text, pair[1].text), pair[0].bounds.union(pair[1].bounds), 1.0)
        });
        let mut headings = lines.iter().copied().cloned().chain(pairs);
        headings.find_map(|heading| Self::under(month_of(&heading.text)?, heading.bounds, &lines))
    }

    fn under(month: NaiveDate, heading: Rect, lines: &[&TextLine]) -> Option<Self> {
        let below = lines.iter().filter(|line| line.bounds.top > heading.bottom);
        let words = below.flat_map(|line| match line.words.len() {
            0 | 1 => vec![(*line).clone()],
            count => (0..count).filter_map(|at| line.part(at..at + 1)).collect(),
        });
        let days: Vec<(i32, Rect)> = words.filter_map(|word| Some((word.text.parse().ok()?, word.bounds))).collect();
        let at = |day: i32| days.iter().find(|(number, _)| *number == day).map(|(_, bounds)| *bounds);
        let pair = |day: i32, apart: i32| Some((at(day - apart)?, at(day)?));
        let neighbours = || MIDDLE.filter_map(|day| Some((day, pair(day, 1)?)));
        let in_rows = neighbours().filter(|(_, (a, b))| a.is_level_with(*b));
        let across = median(in_rows.map(|(_, (a, b))| b.centre().x - a.centre().x))?;
        let in_columns = MIDDLE.skip(2).filter_map(|day| pair(day, 7)).filter(|(a, b)| a.gap_across(*b) < 0);
        let down = median(in_columns.map(|(a, b)| b.centre().y - a.centre().y))?;
        let (day, (_, first)) = neighbours().find(|(_, (a, b))| b.centre().y > a.bottom && b.right < a.left)?;
        (across > 0 && down > 0).then_some(Self {
            month,
            heading,
            anchor: (day, first.centre()),
            pitch: [across, down],
        })
    }

    /// Where weeks start on Sunday, people write the month before the day.
    pub(crate) fn starts_on_sunday(&self) -> bool {
        self.month.with_day(self.anchor.0.unsigned_abs()).is_some_and(|first| first.weekday() == Weekday::Sun)
    }

    fn place_of(&self, day: u32) -> Point {
        let ((first, middle), [across, down]) = (self.anchor, self.pitch);
        let cells = day as i32 - first;
        Point::new(middle.x + cells.rem_euclid(7) * across, middle.y + cells.div_euclid(7) * down)
    }

    /// The control of a day. One that was not seen is touched through the heading's control.
    pub(crate) fn day(&self, day: u32, controls: &[Control]) -> Option<Control> {
        self.aimed_at(self.place_of(day), controls)
    }

    fn aimed_at(&self, point: Point, controls: &[Control]) -> Option<Control> {
        let around = |point| controls.iter().filter(move |each| each.bounds.contains(point));
        let control = around(point).min_by_key(|each| each.bounds.area()).or(around(self.heading.centre()).next())?;
        Some(Control { point, ..control.clone() })
    }

    /// The arrow to the next month, or to the one before. Where there are arrows for years too, they lie further out.
    pub(crate) fn arrow(&self, is_forward: bool, screen: &Screen, controls: &[Control]) -> Option<Control> {
        let (named, middle) =
            (if is_forward { ["chevron right", ">", "›"] } else { ["chevron left", "<", "‹"] }, self.heading.centre());
        let is_level = |each: &&Element| {
            each.bounds.is_level_with(self.heading) && !each.bounds.contains(middle) && each.role != Role::Region
        };
        let level = || screen.elements.iter().filter(is_level);
        let is_on_its_side = |each: &&Element| {
            (each.point.x > middle.x) == is_forward
                && each.lines.is_empty()
                && !matches!(each.icon.as_deref(), Some("dropdown" | "chevron down"))
        };
        let distance = |each: &&Element| (each.point.x - middle.x).abs();
        let seen = level().filter(|each| named.contains(&each.label.as_str())).min_by_key(distance);
        let seen = seen.or_else(|| level().filter(is_on_its_side).min_by_key(distance));
        let corner = Point::new(self.anchor.1.x + if is_forward { 6 * self.pitch[0] } else { 0 }, middle.y);
        self.aimed_at(seen.map_or(corner, |arrow| arrow.point), controls)
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use proptest::prelude::*;

    /// A month that starts on Mondays, with the ends of its neighbours.
    pub(crate) fn drawn(month: NaiveDate) -> Vec<Element> {
        let start = month.week(Weekday::Mon).first_day();
        let cell = |(at, date): (i32, NaiveDate)| {
            let (left, top) = (30 + at % 7 * 50, 340 + at / 7 * 40);
            Element::new(Role::Button, Rect::new(left, top, left + 20, top + 16)).labelled(&date.day().to_string())
        };
        let bar = [("<", 30, 50), (&month.format("%B %Y").to_string(), 130, 270), (">", 330, 350)]
            .map(|(label, left, right)| Element::new(Role::Button, Rect::new(left, 280, right, 296)).labelled(label));
        bar.into_iter().chain((0..42).zip(start.iter_days()).map(cell)).collect()
    }

    proptest! {
        #[test]
        fn each_day_is_found_in_its_own_month(year in 1990..2040, month in 1..=12_u32, day in 1..=28_u32) {
            let date = NaiveDate::from_ymd_opt(year, month, day).unwrap();
            let (first, elements) = (date.with_day(1).unwrap(), drawn(date.with_day(1).unwrap()));
            let cell = &elements[3 + (date - first.week(Weekday::Mon).first_day()).num_days() as usize];
            let calendar = Calendar::on(&Screen::new(400, 900, elements.clone())).unwrap();
            prop_assert_eq!((calendar.month, calendar.place_of(day)), (first, cell.bounds.centre()));
            prop_assert!(!calendar.starts_on_sunday());
        }
    }
}
