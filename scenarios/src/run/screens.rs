//! Screenshots, and comparing the screen with a saved one: by its pixels, or by its elements.

use std::path::{Component, Path, PathBuf};

use tapsight_agent::{AgentError, Sight};
use tapsight_perception::{Change, Shot, compare};
use tapsight_screen::{Colour, Frame, Rect, draw_numbered};

use super::{Run, Stop};
use crate::language::selector::Written;
use crate::problem::Place;
use crate::select::{FlowSelector, Purpose};

/// Pixels whose red, green and blue differ by less than this in all count as the same.
const SAME_COLOUR: u32 = 40;
const MARK: [u8; 3] = [215, 20, 60];
const MOST_CHANGES: usize = 12;

pub(super) fn with_ending(name: &str, ending: &str) -> String {
    if name.to_lowercase().ends_with(ending) { name.to_owned() } else { format!("{name}{ending}") }
}

/// The name as a path that cannot leave the folder that it is joined to.
fn contained(name: &str) -> PathBuf {
    Path::new(name).components().filter(|part| matches!(part, Component::Normal(_))).collect()
}

fn broken<E: std::fmt::Display>(path: &Path) -> impl Fn(E) -> Stop {
    move |error| Stop::Broken(format!("{}: {error}", path.display()))
}

fn save(frame: &Frame, path: &Path) -> Result<(), Stop> {
    std::fs::create_dir_all(path.with_file_name("")).map_err(broken(path))?;
    frame.save(path).map_err(broken(path))
}

impl Run<'_> {
    /// Where a file that the flow names goes, which is always in the results folder. Its folder is made.
    pub(super) fn output_file(&mut self, name: &str) -> Result<PathBuf, Stop> {
        let path = self.options.folder.join(contained(name));
        if path != self.options.folder.join(name) {
            self.recorder.note(format!("files stay in the results folder, so this is {}", path.display()));
        }
        std::fs::create_dir_all(path.with_file_name("")).map_err(broken(&path))?;
        Ok(path)
    }

    /// The still screen or an element of it, and where that shows secrets.
    pub(super) fn screenshot(&mut self, crop: Option<&Written>) -> Result<(Frame, Vec<Rect>), Stop> {
        self.agent.device().wants_exact_frames = true;
        self.agent.settle()?;
        let (element, sight) = self.steady(crop, Purpose::Presence)?;
        let area = element.map_or(sight.frame.bounds(), |element| element.bounds.intersection(sight.frame.bounds()));
        let moved = |Rect { left, top, right, bottom }| {
            Rect::new(left - area.left, top - area.top, right - area.left, bottom - area.top)
        };
        let secrets = self.recorder.secrets.areas_on(&sight.screen).into_iter().map(moved).collect();
        Ok((sight.frame.cropped(area).unwrap_or(sight.frame), secrets))
    }

    pub(super) fn save_screenshot(&mut self, name: &str, crop: Option<&Written>) -> Result<(), Stop> {
        save(&self.screenshot(crop)?.0, &self.output_file(&with_ending(name, ".png"))?)
    }

    /// Maestro's `assertScreenshot`.
    pub(super) fn compare_pixels(
        &mut self,
        name: &str,
        needed: f64,
        crop: Option<&Written>,
        place: &Place,
    ) -> Result<(), Stop> {
        let name = with_ending(name, ".png");
        let path = Some(self.options.folder.join(contained(&name)))
            .filter(|saved| saved.is_file() && !place.resolve(&name).is_file())
            .unwrap_or(place.resolve(&name));
        let (wanted, (seen, secrets)) = (Frame::open(&path).map_err(broken(&path))?, self.screenshot(crop)?);
        let difference = (seen.bounds() == wanted.bounds()).then(|| pixel_difference(&seen, &wanted));
        let failure = match &difference {
            Some((likeness, _)) if *likeness >= needed => return Ok(()),
            Some((likeness, _)) => {
                format!("{likeness:.1}% of the pixels are as in {name}, and `thresholdPercentage` is {needed}")
            }
            None => format!(
                "the screenshot is a {seen:?} and the reference a {wanted:?}; take the reference again on this device"
            ),
        };
        self.recorder.show("Reference", &wanted, &secrets);
        self.recorder.show("Actual", &seen, &secrets);
        difference.into_iter().for_each(|(_, marked)| self.recorder.show("Difference", &marked, &secrets));
        Err(Stop::Unmet(failure))
    }

    /// `assertScreen`. A baseline is the whole screenshot, which is seen afresh, so that new weights outdate none.
    pub(super) fn compare_elements(
        &mut self,
        name: &str,
        ignored: &[Written],
        crop: Option<&Written>,
        place: &Place,
    ) -> Result<(), Stop> {
        let path = place.resolve("baselines").join(contained(&with_ending(name, ".png")));
        let updates = self.options.updates_baselines;
        if !updates && !path.is_file() {
            return Err(Stop::Broken(format!(
                "there is no baseline {}; run the flow with --update-baselines, then review and commit it",
                path.display()
            )));
        }
        self.agent.device().wants_exact_frames = true;
        self.agent.settle()?;
        let (cropped_on, now) = self.steady(crop, Purpose::Presence)?;
        if now.frame.is_black() {
            return Err(tapsight_executor::DeviceError::SecureScreen.into());
        }
        let baseline = match Frame::open(&path) {
            Err(_) if updates => return self.write_baseline(&now, &path),
            frame => self.agent.perceive(frame.map_err(broken(&path))?)?,
        };
        let ignored: Vec<_> =
            ignored.iter().map(|written| self.selector(written, Purpose::Presence)).collect::<Result<_, _>>()?;
        let mut before = Shot::new(&baseline.frame, &baseline.screen);
        // A picture has no hierarchy, so an `id` ignores the place that it has now.
        let is_seen = |selector: &&FlowSelector| !selector.selector.needs_hierarchy();
        for selector in ignored.iter().filter(is_seen) {
            before.ignored.extend(selector.all(self.agent, &baseline)?.iter().map(|element| element.bounds));
        }
        let (mut changes, timeout) = (Vec::new(), self.patience(true).min(self.time_left()));
        let outcome = self.agent.wait_until(if updates { Default::default() } else { timeout }, |agent, look| {
            // The baseline was seen whole, and the same pixels must give the same elements.
            let sight = agent.perceive(look.sight.frame.clone())?;
            let mut after = Shot::new(&sight.frame, &sight.screen);
            for selector in &ignored {
                after.ignored.extend(selector.all(agent, &sight)?.iter().map(|element| element.bounds));
            }
            after.crop = cropped_on.as_ref().map(|element| element.bounds);
            changes = compare(&before, &after);
            Ok(if changes.is_empty() { Ok(()) } else { Err(AgentError::Unsure(String::new())) })
        });
        match (outcome, self.agent.latest_sight().cloned()) {
            (Err(AgentError::Unsure(cause)), Some(now)) if cause.is_empty() && updates => {
                self.write_baseline(&now, &path)
            }
            (Err(AgentError::Unsure(cause)), Some(now)) if cause.is_empty() => {
                Err(self.explain_changes(&changes, [&baseline, &now], &path))
            }
            (outcome, _) => Ok(outcome?),
        }
    }

    fn write_baseline(&mut self, sight: &Sight, path: &Path) -> Result<(), Stop> {
        save(&sight.frame, path)?;
        self.recorder.note(format!("wrote {}", path.display()));
        Ok(())
    }

    fn explain_changes(&mut self, changes: &[Change], [baseline, now]: [&Sight; 2], path: &Path) -> Stop {
        let mut show = |caption, sight: &Sight, place: fn(&Change) -> Option<Rect>| {
            let boxes = (1..).zip(changes).filter_map(|(number, change)| Some((number, place(change)?, Colour(MARK))));
            let secrets = self.recorder.secrets.areas_on(&sight.screen);
            self.recorder.show(caption, &draw_numbered(&sight.frame, boxes), &secrets);
        };
        show("Baseline", baseline, |change| change.before);
        show("Actual", now, |change| change.after);
        let listed: String =
            (1..).zip(changes).take(MOST_CHANGES).map(|(number, change)| format!("\n{number}. {change}")).collect();
        let rest = changes
            .len()
            .checked_sub(MOST_CHANGES + 1)
            .map_or(String::new(), |rest| format!("\nand {} more", rest + 1));
        Stop::Unmet(format!(
            "the screen differs from {}:{listed}{rest}\nIf that is meant, run the flow with --update-baselines",
            path.display()
        ))
    }
}

/// The percentage of pixels that are the same, and a pale copy with the others marked.
fn pixel_difference(seen: &Frame, wanted: &Frame) -> (f64, Frame) {
    let (mut marked, mut same) = (seen.pixels().clone(), 0_u64);
    for (pixel, other) in marked.pixels_mut().zip(wanted.pixels().pixels()) {
        let is_same = pixel.0.iter().zip(other.0).map(|(a, b)| u32::from(a.abs_diff(b))).sum::<u32>() < SAME_COLOUR;
        same += u64::from(is_same);
        pixel.0 = if is_same { pixel.0.map(|level| 192 + level / 4) } else { MARK };
    }
    (100.0 * same as f64 / seen.bounds().area().max(1) as f64, marked.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn no_name_leaves_its_folder(name in r"(/|\.|\.\.|a){0,8}") {
            let path = Path::new("/results").join(contained(&with_ending(&name, ".png")));
            prop_assert!(path.starts_with("/results") && path.components().all(|part| part != Component::ParentDir));
        }
    }
}
