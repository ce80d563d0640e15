//! Touches and keys.

use std::time::Duration;

use tapsight_screen::{Action, Direction, Key, Point, Rect, one_line};

use crate::{Device, DeviceError};

/// Past Android's "medium" touch-and-hold delay of one second.
const LONG_PRESS: Duration = Duration::from_millis(1100);

/// A quick stroke across `area`, which turns a page or flings a list.
pub fn swipe_within(area: Rect, finger: Direction) -> Action {
    stroke(area, finger, 0.6, Duration::from_millis(250))
}

/// A slow stroke that brings into view what lies `toward` one side of `area`, and leaves part of the old view showing.
pub fn scroll_within(area: Rect, toward: Direction) -> Action {
    stroke(area, toward.opposite(), 0.55, Duration::from_millis(700))
}

/// A stroke through the centre, clear of the edges, where the system takes gestures for itself.
fn stroke(area: Rect, finger: Direction, share: f32, duration: Duration) -> Action {
    let [across, down] = [area.width(), area.height()].map(|side| (side as f32 * share / 2.0) as i32);
    let (x, y) = match finger {
        Direction::Up => (0, -down),
        Direction::Down => (0, down),
        Direction::Left => (-across, 0),
        Direction::Right => (across, 0),
    };
    let centre = area.centre();
    Action::Swipe { from: Point::new(centre.x - x, centre.y - y), to: Point::new(centre.x + x, centre.y + y), duration }
}

impl Device {
    /// Does the action, without waiting for its effect.
    pub fn perform(&mut self, action: &Action) -> Result<(), DeviceError> {
        match action {
            Action::Tap(point) => {
                let tap = self.touch("tap", &[*point])?;
                self.inject(&tap, Duration::ZERO)
            }
            Action::DoubleTap(point) => {
                // `input` took 0.4 s to start before Android 12, longer than a double tap may last, so the two overlap.
                let tap = self.touch("tap", &[*point])?;
                self.inject(&format!("{tap} & sleep 0.12; {tap}; wait"), Duration::ZERO)
            }
            Action::LongPress(point) => self.perform(&Action::Swipe { from: *point, to: *point, duration: LONG_PRESS }),
            Action::Swipe { from, to, duration } => {
                let swipe = self.touch("swipe", &[*from, *to])?;
                self.inject(&format!("{swipe} {}", duration.as_millis()), *duration)
            }
            Action::Drag { from, to } => {
                let drag = self.touch("draganddrop", &[*from, *to])?;
                self.inject(&format!("{drag} {}", LONG_PRESS.as_millis()), 2 * LONG_PRESS)
            }
            Action::Press(keys) => self.press(keys),
            Action::Type(text) => self.type_text(text),
            Action::Launch(package) => self.launch_with(package, &[]),
            Action::Stop(package) => self.stop(package),
            Action::OpenLink(link) => self.open_link_in(link, None),
            other => Err(DeviceError::Failed(format!("{other:?}"), "this version cannot do it".into())),
        }
    }

    pub(crate) fn press(&self, keys: &[Key]) -> Result<(), DeviceError> {
        keys.chunks(100).try_for_each(|keys| {
            let codes: Vec<_> = keys.iter().map(|key| key.0.to_string()).collect();
            self.inject(&format!("input keyevent {}", codes.join(" ")), Duration::ZERO)
        })
    }

    fn touch(&mut self, verb: &str, points: &[Point]) -> Result<String, DeviceError> {
        let mut places = String::new();
        for &point in points {
            let Point { x, y } = self.touch_point(point)?;
            places += &format!(" {x} {y}");
        }
        let display = self.display.ids.filter(|ids| ids.logical != 0).map(|ids| format!(" -d {}", ids.logical));
        Ok(format!("input{} {verb}{places}", display.unwrap_or_default()))
    }

    /// Runs a line of `input` commands that lasts about `lasting`.
    pub(crate) fn inject(&self, line: &str, lasting: Duration) -> Result<(), DeviceError> {
        self.check_interrupt()?;
        let output = self.send(line, false, self.timeouts.command + lasting)?;
        match output.text() {
            text if text.contains("INJECT_EVENTS") => Err(DeviceError::InputRefused),
            text if output.status != 0 || text.contains("Exception") => {
                Err(DeviceError::Failed("input".into(), one_line(&text).chars().take(200).collect()))
            }
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn scrolling_down_moves_the_finger_up_inside_the_area(left in 0..500, top in 0..500, width in 10..2000, height in 10..2000) {
            let area = Rect::new(left, top, left + width, top + height);
            let Action::Swipe { from, to, .. } = scroll_within(area, Direction::Down) else { panic!("not a swipe") };
            prop_assert!(area.contains(from) && area.contains(to) && from.x == to.x && from.y > to.y);
        }
    }
}
