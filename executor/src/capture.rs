//! Screenshots: from the display that is lit, in whichever encoding this link carries faster.

use std::time::{Duration, Instant};

use tapsight_screen::{Frame, Point, Rect};

use crate::parse::dumpsys::{self, DisplayIds};
use crate::parse::screencap;
use crate::{Device, DeviceError};

/// A phone takes about this long to compress a PNG, so a raw frame that is quicker cannot be beaten.
const SLOW_RAW_FRAME: Duration = Duration::from_millis(600);

/// A width and a height.
type Size = (u32, u32);

/// What has been learned about the device's display.
#[derive(Debug, Default)]
pub(crate) struct Display {
    /// Set only where there are several.
    pub ids: Option<DisplayIds>,
    frame_size: Option<Size>,
    /// From `wm size`, in the natural orientation.
    touch_size: Option<Size>,
    raw_time: Option<Duration>,
    png_time: Option<Duration>,
}

impl Display {
    fn prefers_png(&self) -> bool {
        self.raw_time.is_some_and(|raw| raw > SLOW_RAW_FRAME && self.png_time.is_none_or(|png| png < raw))
    }
}

impl Device {
    /// What the display shows now. A secure window gives a black frame; see [`Frame::is_black`].
    pub fn capture(&mut self) -> Result<Frame, DeviceError> {
        let (mut frame, warned) = self.screencap()?;
        // A foldable changes display when it is opened or shut, and the one that it left goes black.
        if warned || (self.display.ids.is_some() && frame.is_black()) {
            let lit = self.lit_display()?;
            if lit.is_some() && lit != self.display.ids {
                self.display.ids = lit;
                frame = self.screencap()?.0;
            }
        }
        let size = Some((frame.width(), frame.height()));
        if self.display.frame_size != size {
            (self.display.frame_size, self.display.touch_size) = (size, None);
        }
        Ok(frame)
    }

    /// The frame, and whether the device warned that it has several displays.
    fn screencap(&mut self) -> Result<(Frame, bool), DeviceError> {
        let png = self.display.prefers_png();
        let display = self.display.ids.map(|ids| format!(" -d {}", ids.physical)).unwrap_or_default();
        let start = Instant::now();
        let output = self.query(&format!("screencap{display}{}", if png { " -p" } else { "" }))?;
        let parsed = screencap::parse(if output.stdout.is_empty() { &output.stderr } else { &output.stdout });
        // A raw format that is unknown here counts as endlessly slow, so PNG takes over.
        let time = Some(if parsed.is_ok() { start.elapsed() } else { Duration::MAX });
        *(if png { &mut self.display.png_time } else { &mut self.display.raw_time }) = time;
        let noise = [&output.stderr[..], &output.stdout[..output.stdout.len().min(256)]].concat();
        match parsed {
            Ok(frame) => Ok((frame, String::from_utf8_lossy(&noise).contains("Multiple displays"))),
            Err(_) if !png && self.display.prefers_png() => self.screencap(),
            Err(cause) => Err(DeviceError::BadFrame(cause)),
        }
    }

    fn lit_display(&self) -> Result<Option<DisplayIds>, DeviceError> {
        match dumpsys::lit_display(&self.query("cmd display get-displays")?.text()) {
            None => Ok(dumpsys::active_viewport(&self.query("dumpsys display")?.text())),
            found => Ok(found),
        }
    }

    /// Where a point of the latest frame lies for `input`, whose pixels differ when the size is overridden.
    pub(crate) fn touch_point(&mut self, point: Point) -> Result<Point, DeviceError> {
        self.sizes().map(|(frame, touch)| scaled(point, frame, touch))
    }

    /// Where a box of the view hierarchy, which is in `input`'s pixels, lies in the latest frame.
    pub(crate) fn frame_box(&mut self, bounds: Rect) -> Result<Rect, DeviceError> {
        let (frame, touch) = self.sizes()?;
        let scale = f64::from(frame.0.min(frame.1)) / f64::from(touch.0.min(touch.1));
        Ok(<[i32; 4]>::from(bounds).map(|edge| (f64::from(edge) * scale).round() as i32).into())
    }

    fn sizes(&mut self) -> Result<(Size, Size), DeviceError> {
        if self.display.frame_size.is_none() {
            self.capture()?;
        }
        let frame = self.display.frame_size.unwrap_or((1, 1));
        if self.display.touch_size.is_none() {
            let other = self.display.ids.filter(|ids| ids.logical != 0).map(|ids| format!(" -d {}", ids.logical));
            let answer = self.query(&format!("wm size{}", other.unwrap_or_default()))?;
            self.display.touch_size = dumpsys::touch_size(&answer.text()).or(Some(frame));
        }
        Ok((frame, self.display.touch_size.unwrap_or(frame)))
    }
}

fn scaled(point: Point, frame: Size, natural: Size) -> Point {
    let turned = (frame.0 > frame.1) != (natural.0 > natural.1);
    let touch = if turned { (natural.1, natural.0) } else { natural };
    let scale = |at: i32, from: u32, to: u32| {
        (i64::from(at) * i64::from(to) / i64::from(from)).clamp(0, i64::from(to) - 1) as i32
    };
    Point::new(scale(point.x, frame.0, touch.0), scale(point.y, frame.1, touch.1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn touches_follow_the_override_size_in_either_orientation() {
        assert_eq!(scaled(Point::new(540, 1200), (1080, 2400), (720, 1600)), Point::new(360, 800));
        assert_eq!(scaled(Point::new(2100, 300), (2400, 1080), (720, 1600)), Point::new(1400, 200));
        assert_eq!(scaled(Point::new(2100, 300), (2400, 1080), (1080, 2400)), Point::new(2100, 300));
    }

    #[test]
    fn png_is_tried_on_a_slow_link_and_kept_only_if_faster() {
        let prefers = |raw, png: Option<u64>| {
            let (raw_time, png_time) = (Some(Duration::from_millis(raw)), png.map(Duration::from_millis));
            Display { raw_time, png_time, ..Display::default() }.prefers_png()
        };
        assert_eq!(
            [prefers(200, None), prefers(3000, None), prefers(3000, Some(900)), prefers(900, Some(2000))],
            [false, true, true, false]
        );
    }
}
