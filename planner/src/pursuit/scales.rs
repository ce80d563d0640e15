//! Bringing a slider or a stepper to a number, by reading what it shows after each touch.

use tapsight_screen::Role;

use super::verify::Check;
use super::{Aim, Pursuit};
use crate::goal::Wish;
use crate::navigator::View;
use crate::terms::Fit;
use crate::values::number_in;
use crate::{Control, Next, Step};

const MAX_SLIDES: usize = 5;
const MAX_STEPS: usize = 20;

/// A number between a minus and a plus.
pub(super) struct Stepper<'a> {
    less: &'a Control,
    more: &'a Control,
    pub value: f32,
}

impl<'a> Stepper<'a> {
    /// The one that stands after this name.
    pub(super) fn of(name: &Control, view: &'a View) -> Option<Self> {
        let is_a_name = matches!(name.role, Role::Row | Role::Text) && name.label.contains(char::is_alphabetic);
        let level = |labels: [&str; 2]| {
            let is_it =
                |each: &&Control| labels.contains(&each.label.as_str()) && name.bounds.is_level_with(each.bounds);
            view.controls.iter().filter(|_| is_a_name && !name.is_icon).find(is_it)
        };
        let (less, more) = (level(["minus", "-"])?, level(["add", "+"])?);
        let mut between = view.screen.live_texts().filter(|line| {
            line.bounds.is_level_with(less.bounds) && (less.point.x..more.point.x).contains(&line.bounds.centre().x)
        });
        Some(Self { less, more, value: between.find_map(|line| number_in(&line.text))? })
    }
}

/// The number that the wish has for this control: its value, or the one whose unit the control names.
pub(super) fn wanted(wish: &Wish, control: &Control) -> Option<f32> {
    let named = || wish.entries.iter().filter(|entry| Fit::between(&entry.name, &control.label).is_whole());
    wish.number().or_else(|| named().find_map(|entry| entry.value.parse().ok()))
}

/// The number in a slider's caption, unless that is a percentage.
pub(super) fn reading_of(slider: &Control) -> Option<f32> {
    number_in(&slider.label).filter(|_| !slider.label.contains('%'))
}

/// Where to touch a slider next, given the places that it has stood at and what it read there.
pub(super) fn next_place(wanted: f32, tried: &[(f32, f32)]) -> Option<f32> {
    let &(place, value) = tried.last()?;
    // Until two readings differ, the scale is taken to start at nought.
    let differing = tried.iter().filter(|(_, other)| *other != value);
    let furthest = differing.max_by(|a, b| (a.1 - value).abs().total_cmp(&(b.1 - value).abs()));
    let origin = if tried.len() == 1 { (0.0, 0.0) } else { (place, value) };
    let guess = match furthest.copied().unwrap_or(origin) {
        (other_place, other) if other != value && (place - other_place).abs() > 0.02 => {
            place + (wanted - value) * (place - other_place) / (value - other)
        }
        _ => place + 0.5 * (wanted - value).signum(),
    };
    Some(guess.clamp(0.0, 1.0))
}

/// The slider as it is now, aimed at this share of its length.
pub(super) fn aimed_at(share: f32, slider: &Control, view: &View) -> Option<Control> {
    let element = view.slider_at(slider)?;
    let point = element.point_at(share);
    let now = Control::for_element(element, &view.screen);
    Some(Control { point, percent: [point.x * 100 / view.screen.width.max(1) as i32, now.percent[1]], ..now })
}

/// Where the slider stands now, and what it reads there.
pub(super) fn sample(slider: &Control, view: &View) -> Option<(f32, f32)> {
    let element = view.slider_at(slider)?;
    element.value.zip(reading_of(&Control::of(element, &view.screen)))
}

/// The number that a slider, or the stepper beside a name, shows now.
pub(super) fn shown(control: &Control, view: &View) -> Option<f32> {
    match control.role {
        Role::Slider => Some(sample(control, view)?.1),
        _ => Some(Stepper::of(control, view)?.value),
    }
}

impl Pursuit {
    /// The next touch, while a slider or a stepper that was used does not show the wanted number.
    pub(super) fn adjust(&mut self, wish: &Wish) -> Option<Next> {
        let (view, work) = (&self.navigator.view, self.progress.work.as_mut()?);
        let (control, (place, value), most) = match work.checks.last()? {
            Check::Slider(slider) => (slider, sample(slider, view)?, MAX_SLIDES),
            Check::Stepper(name) => (name, (0.0, shown(name, view)?), MAX_STEPS),
            _ => return None,
        };
        let goal = wanted(wish, control)?;
        let is_past = work.readings.first().is_some_and(|(_, first)| (goal - first) * (goal - value) < 0.0);
        let is_stuck = work.readings.iter().filter(|earlier| **earlier == (place, value)).count() > 1;
        if value == goal || is_stuck || work.readings.len() > most || (is_past && control.role != Role::Slider) {
            return None;
        }
        work.readings.push((place, value));
        let touched = match control.role {
            Role::Slider => aimed_at(next_place(goal, &work.readings)?, control, view)?,
            _ => Stepper::of(control, view)
                .map(|stepper| if goal > value { stepper.more } else { stepper.less })?
                .clone(),
        };
        Some(self.take(Step::Tap(touched), Aim::Adjust, format!("it shows {value}, and {goal} is wanted")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn a_scale_of_whole_numbers_is_set_in_a_few_touches(least in 0..20, span in 2..30, from in 0.0..1.0_f32, to in 0.0..1.0_f32) {
            let snapped = |place: f32| {
                let steps = (place * span as f32).round();
                (steps / span as f32, least as f32 + steps)
            };
            let (wanted, mut tried) = (snapped(to).1, vec![snapped(from)]);
            while tried.len() <= MAX_SLIDES && tried[tried.len() - 1].1 != wanted {
                tried.push(snapped(next_place(wanted, &tried).unwrap()));
            }
            prop_assert_eq!(tried[tried.len() - 1].1, wanted);
        }
    }
}
