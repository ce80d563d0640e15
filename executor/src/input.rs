//! Touches and keys, through Android's `input` command.

use std::time::Duration;

use tapsight_screen::{Input, Key, Point, one_line};

use crate::{Device, DeviceError, InputSink, typing};

/// Past Android's "medium" touch-and-hold delay of one second.
pub(crate) const LONG_PRESS: Duration = Duration::from_millis(1100);

#[derive(Debug)]
pub(crate) struct InputCommand;

impl InputSink for InputCommand {
    fn send(&self, device: &Device, input: &Input) -> Result<(), DeviceError> {
        match input {
            Input::Tap(point) => inject(device, &touch(device, "tap", &[*point])?, Duration::ZERO),
            Input::DoubleTap(point) => {
                // `input` took 0.4 s to start before Android 12, longer than a double tap may last, so the two overlap.
                let tap = touch(device, "tap", &[*point])?;
                inject(device, &format!("{tap} & sleep 0.12; {tap}; wait"), Duration::ZERO)
            }
            Input::LongPress(point) => {
                self.send(device, &Input::Swipe { from: *point, to: *point, duration: LONG_PRESS })
            }
            Input::Swipe { from, to, duration } => inject(
                device,
                &format!("{} {}", touch(device, "swipe", &[*from, *to])?, duration.as_millis()),
                *duration,
            ),
            Input::Drag { from, to } => {
                let drag = touch(device, "draganddrop", &[*from, *to])?;
                inject(device, &format!("{drag} {}", LONG_PRESS.as_millis()), 2 * LONG_PRESS)
            }
            Input::Press(keys) => press(device, keys),
            Input::Type(text) => typing::type_in_parts(device, text, typing::PART_CHARS),
            other => Err(DeviceError::Failed(format!("{other:?}"), "this version cannot do it".into())),
        }
    }

    fn check_typable(&self, device: &Device, text: &str) -> Result<(), DeviceError> {
        typing::check_keyboard(device, text)
    }

    fn type_slowly(&self, device: &Device, text: &str) -> Result<(), DeviceError> {
        typing::type_in_parts(device, text, 1)
    }
}

pub(crate) fn press(device: &Device, keys: &[Key]) -> Result<(), DeviceError> {
    keys.chunks(100).try_for_each(|keys| {
        let codes: Vec<_> = keys.iter().map(|key| key.0.to_string()).collect();
        inject(device, &format!("input keyevent {}", codes.join(" ")), Duration::ZERO)
    })
}

fn touch(device: &Device, verb: &str, points: &[Point]) -> Result<String, DeviceError> {
    let place = |&point| device.touch_point(point).map(|Point { x, y }| format!(" {x} {y}"));
    let places = points.iter().map(place).collect::<Result<String, _>>()?;
    Ok(format!("input{} {verb}{places}", device.display().flag()))
}

/// Runs a line of `input` commands that lasts about `lasting`.
pub(crate) fn inject(device: &Device, line: &str, lasting: Duration) -> Result<(), DeviceError> {
    device.check_interrupt()?;
    let output = device.send(line, false, device.timeouts.command + lasting)?;
    match output.text() {
        text if text.contains("INJECT_EVENTS") => Err(DeviceError::InputRefused),
        text if output.status != 0 || text.contains("Exception") => {
            Err(DeviceError::Failed("input".into(), one_line(&text).chars().take(200).collect()))
        }
        _ => Ok(()),
    }
}
