//! Which display is in use, and how a frame's pixels relate to those that touches are given in.

use std::sync::{MutexGuard, PoisonError};

use tapsight_screen::{Frame, Point, Rect};

use crate::parse::dumpsys::{self, DisplayIds};
use crate::{Device, DeviceError};

/// A width and a height.
type Size = (u32, u32);

#[derive(Debug, Default)]
pub(crate) struct Display {
    /// Set only where there are several.
    pub ids: Option<DisplayIds>,
    frame_size: Option<Size>,
    /// From `wm size`, in the natural orientation.
    touch_size: Option<Size>,
}

impl Display {
    pub(crate) fn note_frame(&mut self, frame: &Frame) {
        let size = Some((frame.width(), frame.height()));
        if self.frame_size != size {
            (self.frame_size, self.touch_size) = (size, None);
        }
    }

    /// The flag that aims `input` or `wm` at it; empty for the main display.
    pub(crate) fn flag(&self) -> String {
        self.ids.filter(|ids| ids.logical != 0).map(|ids| format!(" -d {}", ids.logical)).unwrap_or_default()
    }
}

impl Device {
    pub(crate) fn display(&self) -> MutexGuard<'_, Display> {
        self.display.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Where a point of the latest frame lies for `input`, whose pixels differ when the size is overridden.
    pub(crate) fn touch_point(&self, point: Point) -> Result<Point, DeviceError> {
        self.sizes().map(|(frame, touch)| scaled(point, frame, touch))
    }

    /// Where a box of the view hierarchy, which is in `input`'s pixels, lies in the latest frame.
    pub(crate) fn frame_box(&self, bounds: Rect) -> Result<Rect, DeviceError> {
        let (frame, touch) = self.sizes()?;
        let scale = f64::from(frame.0.min(frame.1)) / f64::from(touch.0.min(touch.1));
        Ok(<[i32; 4]>::from(bounds).map(|edge| (f64::from(edge) * scale).round() as i32).into())
    }

    /// A black frame as large as the latest, or else as the display.
    pub(crate) fn black_frame(&self) -> Result<Frame, DeviceError> {
        let (known, command) = {
            let display = self.display();
            (display.frame_size, format!("wm size{}", display.flag()))
        };
        let size = if known.is_some() { known } else { dumpsys::touch_size(&self.query(&command)?.text()) };
        size.filter(|&(width, height)| u64::from(width) * u64::from(height) <= tapsight_screen::MAX_PIXELS)
            .and_then(|(width, height)| Frame::from_rgb(width, height, vec![0; width as usize * height as usize * 3]))
            .ok_or(DeviceError::BadFrame("it printed nothing".into()))
    }

    /// The part of the frame in which a heads-up notification takes touches, if one shows.
    pub fn notification_area(&self) -> Result<Option<Rect>, DeviceError> {
        let Some(bottom) = dumpsys::shade_bottom(&self.query("dumpsys window windows")?.text()) else {
            return Ok(None);
        };
        let (((width, height), _), area) = (self.sizes()?, self.frame_box(Rect::new(0, 0, 0, bottom))?);
        // Less is the status bar alone, and more is the shade pulled down.
        let is_a_notification = (width.max(height) as i32 / 12..height as i32 * 2 / 3).contains(&area.bottom);
        Ok(is_a_notification.then_some(Rect { right: width as i32, ..area }))
    }

    fn sizes(&self) -> Result<(Size, Size), DeviceError> {
        if self.display().frame_size.is_none() {
            self.frame()?;
        }
        let Display { frame_size, touch_size, .. } = *self.display();
        let (frame, command) = (frame_size.unwrap_or((1, 1)), format!("wm size{}", self.display().flag()));
        let touch = match touch_size {
            Some(known) => known,
            None => dumpsys::touch_size(&self.query(&command)?.text()).unwrap_or(frame),
        };
        self.display().touch_size = Some(touch);
        Ok((frame, touch))
    }
}

pub(crate) fn scaled(point: Point, frame: Size, natural: Size) -> Point {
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
}
