//! Screenshots: from the display that is lit, in whichever encoding this link carries faster.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tapsight_screen::Frame;

use crate::parse::dumpsys::{self, DisplayIds};
use crate::parse::screencap;
use crate::{Device, DeviceError, FrameSource, Preview};

/// A phone takes about this long to compress a PNG, so a raw frame that is quicker cannot be beaten.
const SLOW_RAW_FRAME: Duration = Duration::from_millis(600);
/// Below this, a second screenshot that overlaps the first saves little.
const WORTH_OVERLAPPING: Duration = Duration::from_millis(350);

/// Frames from Android's `screencap` command.
#[derive(Debug, Default)]
pub(crate) struct Screencap(Mutex<Timings>);

/// How long the latest frame of each encoding took.
#[derive(Debug, Default)]
struct Timings {
    raw_time: Option<Duration>,
    png_time: Option<Duration>,
    /// Of all frames so far.
    quickest: Option<Duration>,
}

impl FrameSource for Screencap {
    fn capture(&self, device: &Device) -> Result<Frame, DeviceError> {
        let ((frame, warned), known) = (self.screencap(device)?, device.display().ids);
        // A foldable changes display when it is opened or shut, and the one that it left goes black.
        if warned || (known.is_some() && frame.is_black()) {
            let lit = lit_display(device)?;
            if lit.is_some() && lit != known {
                device.display().ids = lit;
                return Ok(self.screencap(device)?.0);
            }
        }
        Ok(frame)
    }

    /// `screencap` takes its picture at once, and spends the rest of its time handing it over.
    fn capture_ahead(&self, device: &Device, gap: Duration, preview: Preview) -> Result<Vec<Frame>, DeviceError> {
        if self.timings().quickest.is_none_or(|time| time < WORTH_OVERLAPPING) {
            return Ok(vec![self.capture(device)?]);
        }
        std::thread::scope(|scope| {
            let second = scope.spawn(|| {
                // Twice the gap, since the first command may be slower to start than the second.
                device.clock().sleep(2 * gap);
                self.capture(device)
            });
            let first = self.capture(device).inspect(preview);
            Ok(vec![first?, second.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?])
        })
    }
}

impl Timings {
    fn prefers_png(&self) -> bool {
        self.raw_time.is_some_and(|raw| raw > SLOW_RAW_FRAME && self.png_time.is_none_or(|png| png < raw))
    }
}

impl Screencap {
    fn timings(&self) -> MutexGuard<'_, Timings> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The frame, and whether the device warned that it has several displays.
    fn screencap(&self, device: &Device) -> Result<(Frame, bool), DeviceError> {
        let png = self.timings().prefers_png();
        let display = device.display().ids.map(|ids| format!(" -d {}", ids.physical)).unwrap_or_default();
        let start = Instant::now();
        let output = device.query(&format!("screencap{display}{}", if png { " -p" } else { "" }))?;
        // Before Android 14 QPR2, this is all that a secure window gives.
        if output.stdout.is_empty() && output.stderr.is_empty() {
            return Ok((device.black_frame()?, false));
        }
        let parsed = screencap::parse(if output.stdout.is_empty() { &output.stderr } else { &output.stdout });
        // A raw format that is unknown here counts as endlessly slow, so PNG takes over.
        let (time, mut timings) = (if parsed.is_ok() { start.elapsed() } else { Duration::MAX }, self.timings());
        *(if png { &mut timings.png_time } else { &mut timings.raw_time }) = Some(time);
        timings.quickest = Some(timings.quickest.map_or(time, |quickest| quickest.min(time)));
        let tries_png = !png && timings.prefers_png();
        drop(timings);
        let noise = [&output.stderr[..], &output.stdout[..output.stdout.len().min(256)]].concat();
        match parsed {
            Ok(frame) => Ok((frame, String::from_utf8_lossy(&noise).contains("Multiple displays"))),
            Err(_) if tries_png => self.screencap(device),
            Err(cause) => Err(DeviceError::BadFrame(cause)),
        }
    }
}

fn lit_display(device: &Device) -> Result<Option<DisplayIds>, DeviceError> {
    match dumpsys::lit_display(&device.query("cmd display get-displays")?.text()) {
        None => Ok(dumpsys::active_viewport(&device.query("dumpsys display")?.text())),
        found => Ok(found),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn png_is_tried_on_a_slow_link_and_kept_only_if_faster() {
        let prefers = |raw, png: Option<u64>| {
            let (raw_time, png_time) = (Some(Duration::from_millis(raw)), png.map(Duration::from_millis));
            Timings { raw_time, png_time, quickest: None }.prefers_png()
        };
        assert_eq!(
            [prefers(200, None), prefers(3000, None), prefers(3000, Some(900)), prefers(900, Some(2000))],
            [false, true, true, false]
        );
    }
}
