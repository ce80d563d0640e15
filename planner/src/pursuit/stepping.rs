//! Evidence for "the next month" and its like. The arrow that leads there has no such words, so only the result shows it.

use tapsight_matching::words;
use tapsight_screen::{Screen, TextLine};

use crate::goal::Intent;

const MONTHS: &str = "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";

/// Where a word stands in a cycle of names, written out or cut short.
fn place_in(names: &str, word: &str) -> Option<i64> {
    (0..).zip(names.split(' ')).find(|(_, name)| word.len() >= 3 && name.starts_with(word)).map(|(place, _)| place)
}

/// The one month, weekday or year that a line names.
fn value(unit: &str, line: &TextLine) -> Option<i64> {
    let mut values = words(&line.text).into_iter().filter_map(|word| match unit {
        "month" => place_in(MONTHS, &word),
        "day" => place_in(WEEKDAYS, &word),
        _ => word.parse().ok().filter(|year| (1900..2200).contains(year)),
    });
    values.next().filter(|_| values.next().is_none())
}

/// Says so if the wish is for the next or previous month, day or year, and a text has taken just that step in its place.
pub(super) fn stepped(intent: &Intent, before: &Screen, after: &Screen) -> Option<String> {
    let Intent::Wish(wish) = intent else { return None };
    let said = wish.say(wish.content());
    let (way, unit) = said.split_once(' ')?;
    let step = match way {
        "next" | "following" => 1,
        "previous" | "last" => -1,
        _ => return None,
    };
    let cycle = match unit {
        "month" => 12,
        "day" => 7,
        "year" => i64::MAX,
        _ => return None,
    };
    // The rows of a list hold dates too, so only the topmost is taken to say what the screen shows.
    let [old, new] =
        [before, after].map(|screen| screen.live_texts().find_map(|line| Some((line, value(unit, line)?))));
    let ((old, from), (new, to)) = old.zip(new)?;
    (old.bounds.overlap(new.bounds) > 0.3 && (from + step).rem_euclid(cycle) == to)
        .then(|| format!("{:?} became {:?}", old.text, new.text))
}

#[cfg(test)]
mod tests {
    use super::*;
    use tapsight_screen::Rect;

    #[test]
    fn only_one_step_the_right_way_counts() {
        let showing = |text: &str| {
            let mut screen = Screen::new(400, 900, Vec::new());
            screen.texts.push(TextLine::new(text, Rect::new(100, 40, 300, 60), 1.0));
            screen
        };
        for (goal, before, after, is_met) in [
            ("the next month", "December '26", "January '27", true),
            ("the previous month", "Jan 2027", "Dec 2026", true),
            ("the next day", "Sun, 3 May", "Mon, 4 May", true),
            ("last year", "May 2027", "May 2026", true),
            ("the next month", "March", "February", false),
            ("the next month", "March", "May", false),
            ("the next month", "Sun, 3 May", "Mon, 4 May", false),
            ("the next song", "March", "April", false),
        ] {
            let evidence =
                stepped(&Intent::Wish(Box::new(crate::goal::Wish::to_open(goal))), &showing(before), &showing(after));
            assert_eq!(evidence.is_some(), is_met, "{goal} from {before} to {after}");
        }
    }
}
