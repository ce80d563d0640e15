//! Setting a date or a time: by the calendar that its field opens, or else typed as the field wants it.

use chrono::{Datelike, NaiveDate};
use tapsight_screen::{Point, Rect, Role};

use super::{Aim, Pursuit};
use crate::answers::saves;
use crate::calendar::Calendar;
use crate::dates::{self, months_between};
use crate::form::Field;
use crate::goal::{Intent, Kind, Wish};
use crate::{Control, Next, Step};

/// A month that is further off is typed, where the field takes keys.
const NEAR: i32 = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    Opened,
    /// The calendar was this many months away before its arrow was touched.
    Turned(i32),
    Picked,
    Entered,
}

/// A date or a time that is being set.
#[derive(Clone, Debug)]
pub(super) struct Dating {
    said: String,
    /// `None` where a row or a button has opened the calendar.
    field: Option<Field>,
    stage: Stage,
    /// For a date that was said without one.
    year: i32,
}

impl Dating {
    fn wanted_on(&self, calendar: &Calendar) -> Option<NaiveDate> {
        let readings = dates::readings(&self.said, self.year);
        let hint = self.field.as_ref().and_then(|field| dates::format_of(&field.shown));
        let is_month_first = hint.map_or(calendar.starts_on_sunday(), |format| format.starts_with("%m"));
        if is_month_first { readings.first() } else { readings.last() }.copied()
    }

    fn as_typed(&self, field: &Field) -> String {
        let has_halves = self.said.contains(char::is_alphabetic);
        let time = dates::time_of(&self.said).map(|time| time.format(if has_halves { "%I:%M%p" } else { "%H:%M" }));
        time.map(|time| time.to_string())
            .or_else(|| dates::written_for(&self.said, &field.shown))
            .unwrap_or(self.said.clone())
    }

    fn shows_in(&self, text: &str) -> bool {
        let words: Vec<_> = text.split(' ').collect();
        let runs = (1..=3).flat_map(|length| words.windows(length));
        match dates::time_of(&self.said) {
            Some(time) => runs.filter_map(|run| dates::time_of(&run.concat())).next_back() == Some(time),
            None => dates::shows(text, &self.said, self.year),
        }
    }
}

impl Pursuit {
    /// Touches a field for dates or times at its start, where the first of its parts is.
    pub(super) fn open_date_field(&mut self, field: &Field, said: &str) -> Next {
        let (bounds, stage) = (field.control.bounds, Stage::Opened);
        self.progress.dating = Some(Dating { said: said.to_owned(), field: Some(field.clone()), stage, year: 0 });
        let point = Point::new(bounds.left + bounds.height().min(bounds.width()) / 2, field.control.point.y);
        Step::Tap(Control { point, ..field.control.clone() }).because(format!("it takes {said:?}"))
    }

    /// Takes up a calendar that the wish's target has opened.
    pub(super) fn use_open_calendar(&mut self, wish: &Wish) -> Option<Next> {
        let said = self.values_left(wish).into_iter().find(|entry| dates::is_a_date(&entry.value))?.value;
        let work = self.progress.work.as_mut().filter(|work| Calendar::on(&work.origin.screen).is_none())?;
        Calendar::on(&self.navigator.view.screen)?;
        work.context.spent |= wish.fit(&said).spelled;
        work.typed.push(said.clone());
        work.is_unsent = true;
        self.progress.dating = Some(Dating { said, field: None, stage: Stage::Opened, year: 0 });
        self.set_date()
    }

    /// Takes up a calendar that the search has opened by the setting's own name.
    pub(super) fn use_found_calendar(&mut self, wish: &Wish) -> Option<Next> {
        let said = wish
            .entries
            .iter()
            .find(|entry| wish.kind == Kind::Choose && dates::is_a_date(&entry.value))?
            .value
            .clone();
        let context = self.context(wish);
        let is_its_own = wish.fit(context.way.last()?).spelled.meets(wish.objects - wish.names)
            && context.spent.holds(wish.objects - wish.item_kinds);
        Calendar::on(&self.navigator.view.screen).filter(|_| is_its_own)?;
        self.progress.dating = Some(Dating { said, field: None, stage: Stage::Opened, year: 0 });
        self.set_date()
    }

    /// The next step toward the date. `None` once it shows and the wish goes on, or if none is being set.
    pub(super) fn set_date(&mut self) -> Option<Next> {
        let (mut dating, view) = (self.progress.dating.take()?, &self.navigator.view);
        let (calendar, said) = (Calendar::on(&view.screen), dating.said.clone());
        if let (Stage::Opened, Some(calendar)) = (dating.stage, &calendar) {
            dating.year = calendar.month.year();
        }
        let wanted = calendar.as_ref().and_then(|calendar| Some((calendar, dating.wanted_on(calendar)?)));
        let away = wanted.map(|(calendar, date)| months_between(calendar.month, date));
        let is_better_typed = view.screen.keyboard.is_some()
            && away.is_some_and(|away| away.abs() > NEAR)
            && dating.field.as_ref().is_some_and(|field| dates::written_for(&said, &field.shown).is_some());
        let (step, stage, aim) = match (dating.stage, wanted.zip(away), &dating.field) {
            (Stage::Turned(before), _, _) if away.is_none_or(|away| away.abs() >= before.abs()) => {
                return Some(self.fail(format!("the calendar does not turn toward {said:?}")));
            }
            (Stage::Opened | Stage::Turned(_), Some(((calendar, date), 0)), _) => {
                (calendar.day(date.day(), &view.controls).map(Step::Tap), Stage::Picked, Some(Aim::Adjust))
            }
            (Stage::Opened | Stage::Turned(_), Some(((calendar, _), away)), _) if !is_better_typed => {
                (calendar.arrow(away > 0, &view.screen, &view.controls).map(Step::Tap), Stage::Turned(away), None)
            }
            (Stage::Opened | Stage::Turned(_), _, Some(field)) => {
                let erase = if field.shown.contains(|c: char| c.is_ascii_digit()) { field.shown.len() + 4 } else { 0 };
                // Tab takes the highlight off its last part, which could not be read otherwise.
                (
                    Some(Step::Type { field: None, text: dating.as_typed(field) + "\t", erase }),
                    Stage::Entered,
                    Some(Aim::Adjust),
                )
            }
            (Stage::Picked, Some(_), _)
                if let Some(ok) = view.controls.iter().find(|each| each.affirms())
                    && view.is_dialog() =>
            {
                (Some(Step::Tap(ok.clone())), Stage::Entered, Some(Aim::Adjust))
            }
            _ => return self.judge_date(&dating),
        };
        let Some(step) = step else { return Some(self.fail(format!("the calendar has no way to {said:?}"))) };
        (self.progress.dating, self.progress.aim) = (Some(Dating { stage, ..dating }), aim);
        Some(step.because(format!("to set {said:?}")))
    }

    fn judge_date(&mut self, dating: &Dating) -> Option<Next> {
        let view = &self.navigator.view;
        // Another field of the form may hold the same date. A keyboard moves them all.
        let fields = view.fields();
        let own = dating.field.as_ref().and_then(|old| {
            fields
                .iter()
                .find(|now| (now.name == old.name || now.name == now.shown) && now.control.twin == old.control.twin)
        });
        // Its parts may be read one by one.
        let row = |level: Rect| {
            let lines = view.screen.live_texts().filter(|line| line.bounds.is_level_with(level));
            lines.map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ")
        };
        let shown = match own {
            Some(field) => {
                [field.shown.clone(), row(field.control.bounds)].into_iter().find(|text| dating.shows_in(text))
            }
            None => view.screen.live_texts().map(|line| row(line.bounds)).find(|text| dating.shows_in(text)),
        };
        let Some(shown) = shown else {
            return Some(Next::Stuck(format!(
                "{:?} was given, but {}",
                dating.said,
                own.map_or("does not show".into(), |field| format!("its field shows {:?}", field.shown))
            )));
        };
        let evidence = format!("{shown:?} now shows");
        self.filled.extend(own.map(|field| (view.page, field.control.key())));
        match (&mut self.progress.work, self.intents.front()) {
            (Some(work), _) => {
                work.evidence.push(evidence);
                work.checks.retain(|check| !matches!(check, super::verify::Check::Used { .. }));
                work.as_typed = Some(view.clone());
                None
            }
            (None, Some((_, Intent::Fill(_, false)))) => Some(Next::Done(evidence)),
            (None, Some((_, Intent::Wish(wish)))) if dating.field.is_none() => {
                let is_ours =
                    wish.must_finish || self.progress.start.as_ref().is_some_and(|start| start.page != view.page);
                let has_a_button = view.controls.iter().any(|each| each.role != Role::Text && saves(&each.label));
                if is_ours && has_a_button {
                    self.refine(vec![Intent::Send]);
                }
                Some(Next::Done(evidence))
            }
            _ => None,
        }
    }
}
