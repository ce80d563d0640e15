//! Dates and times of day, as people write them and as fields show them.

use chrono::{Datelike, Month, NaiveDate, NaiveTime, Weekday};

use crate::terms::is_in;

/// The numbers and month names of a text, without its separators, weekday and small words.
pub(crate) fn parts(text: &str) -> Vec<String> {
    let is_part = |word: &&str| !word.is_empty() && !is_in("the of", word) && word.parse::<Weekday>().is_err();
    let plain = |word: &str| match word.starts_with(|c: char| c.is_ascii_digit()) {
        true => ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end)).unwrap_or(word).to_owned(),
        false => word.to_owned(),
    };
    text.to_lowercase().split(|c: char| !c.is_alphanumeric()).filter(is_part).map(plain).collect()
}

fn read(parts: &[String], usual_year: i32) -> Vec<NaiveDate> {
    let has_year = parts.iter().any(|part| part.len() == 4 && part.parse::<u32>().is_ok());
    let (text, formats): (_, &[&str]) = match parts {
        [year, _, _] if has_year && year.parse::<u32>().is_ok_and(|year| year > 31) => {
            (parts.join(" "), &["%Y %m %d", "%Y %B %d"])
        }
        [_, _, _] if has_year => (parts.join(" "), &["%m %d %Y", "%d %m %Y", "%B %d %Y", "%d %B %Y"]),
        [_, _] => (format!("{} {usual_year}", parts.join(" ")), &["%B %d %Y", "%d %B %Y"]),
        _ => return Vec::new(),
    };
    let mut dates: Vec<_> = formats.iter().filter_map(|format| NaiveDate::parse_from_str(&text, format).ok()).collect();
    dates.dedup();
    dates
}

/// The dates that a text may mean: two for "03/04/2027", with the month first and then the day. One that has no year
/// gets the usual one.
pub(crate) fn readings(text: &str, usual_year: i32) -> Vec<NaiveDate> {
    let mut dates = read(&parts(text), usual_year);
    // Those who write dots put the day first.
    if dates.len() == 2 && text.contains('.') {
        dates.remove(0);
    }
    dates
}

/// In a leap year every day and month make a date.
const ANY_YEAR: i32 = 2000;

pub(crate) fn is_a_date(text: &str) -> bool {
    !readings(text, ANY_YEAR).is_empty()
}

/// Whether a line has the date that was said. Where both could be read two ways, their numbers must be in one order.
pub(crate) fn shows(line: &str, said: &str, year: i32) -> bool {
    let (parts, wanted) = (parts(line), readings(said, year));
    let has_year = |at: usize| parts.get(at).is_some_and(|part| part.len() == 4 && part.parse::<u32>().is_ok());
    let is_it = |shown: Vec<NaiveDate>| match (&shown[..], &wanted[..]) {
        ([shown, _], [wanted, _]) => shown == wanted,
        _ => shown.iter().any(|date| wanted.contains(date)),
    };
    parts.windows(3).any(|run| is_it(read(run, year)))
        || parts.windows(2).enumerate().any(|(at, run)| !has_year(at + 2) && is_it(read(run, year)))
}

/// The first day of the month that a calendar's heading names.
pub(crate) fn month_of(heading: &str) -> Option<NaiveDate> {
    let [month, year] = &parts(heading)[..] else { return None };
    NaiveDate::from_ymd_opt(
        year.parse().ok().filter(|year| *year > 999)?,
        month.parse::<Month>().ok()?.number_from_month(),
        1,
    )
}

pub(crate) fn months_between(from: NaiveDate, to: NaiveDate) -> i32 {
    (to.year() - from.year()) * 12 + to.month() as i32 - from.month() as i32
}

/// The format that a field asks for, by a hint such as "dd.mm.yyyy" or by the date that it holds.
pub(crate) fn format_of(shown: &str) -> Option<String> {
    let shown = shown.to_lowercase().replace(' ', "");
    let mark = shown.chars().find(|c| "/.-".contains(*c))?;
    let order = match shown.split(mark).collect::<Vec<_>>()[..] {
        ["mm", "dd", "yyyy"] => ["%m", "%d", "%Y"],
        ["dd", "mm", "yyyy"] => ["%d", "%m", "%Y"],
        ["yyyy", "mm", "dd"] => ["%Y", "%m", "%d"],
        [first, ..] => match readings(&shown, ANY_YEAR)[..] {
            [_] if first.len() == 4 => ["%Y", "%m", "%d"],
            [date] if first.parse() == Ok(date.day()) && (mark == '.' || date.day() > 12) => ["%d", "%m", "%Y"],
            [date] if date.day() > 12 => ["%m", "%d", "%Y"],
            _ => return None,
        },
        [] => return None,
    };
    Some(order.join(&mark.to_string()))
}

/// A date as a field that shows this wants it. One that reads two ways is taken to be in the field's own order.
pub(crate) fn written_for(said: &str, shown: &str) -> Option<String> {
    let (format, dates) = (format_of(shown)?, readings(said, ANY_YEAR));
    let date = if format.starts_with("%d") { dates.last() } else { dates.first() }?;
    let is_clear = parts(said).len() == 3 && (dates.len() == 1 || !format.starts_with("%Y"));
    is_clear.then(|| date.format(&format).to_string())
}

/// "9:30 pm" or "21:30".
pub(crate) fn time_of(text: &str) -> Option<NaiveTime> {
    let text = text.replace(' ', "");
    ["%I:%M%p", "%H:%M"].iter().find_map(|format| NaiveTime::parse_from_str(&text, format).ok())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn a_date_is_read_back_however_it_is_written(
            days in 693_596..767_000,
            format in prop::sample::select(&["%Y-%m-%d", "%d.%m.%Y", "%B %-d, %Y", "%a, the %-dth of %b %Y"][..]),
        ) {
            let date = NaiveDate::from_num_days_from_ce_opt(days).unwrap();
            let said = date.format(format).to_string();
            prop_assert_eq!(readings(&said, 0), [date]);
            prop_assert_eq!(written_for(&said, "MM/ DD/YYYY"), Some(date.format("%m/%d/%Y").to_string()));
            let line = |date: NaiveDate| date.format("Due %b %-d, %Y at noon").to_string();
            prop_assert!(shows(&line(date), &said, 0) && !shows(&line(date.succ_opt().unwrap()), &said, 0));
        }
    }

    #[test]
    fn a_date_that_reads_two_ways_keeps_its_order() {
        assert_eq!(written_for("3/4/2027", "dd/mm/yyyy").unwrap(), "03/04/2027");
        assert_eq!(written_for("3/4/2027", "2026-01-31"), None);
        assert!(shows("03/04/2027", "3/4/2027", 0) && !shows("04/03/2027", "3/4/2027", 0));
        assert!(shows("Tue, May 4", "4 May", 2027) && !shows("May 4, 2026", "4 May", 2027));
        assert!(!["555 0100", "1.2.3", "May", "31/31/2027", "5 10"].iter().any(|text| is_a_date(text)));
    }
}
