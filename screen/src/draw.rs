//! Numbered boxes over a frame.

use std::convert::Infallible;

use embedded_graphics::mono_font::{MonoTextStyle, ascii::FONT_9X15_BOLD};
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::{DrawTarget, Drawable, OriginDimensions, Pixel, Size};
use embedded_graphics::text::{Baseline, Text};
use image::{Rgb, RgbImage};

use crate::{Colour, Frame, Rect};

/// The frame with each box outlined in its colour and tagged with its number.
pub fn draw_numbered(frame: &Frame, boxes: impl IntoIterator<Item = (usize, Rect, Colour)>) -> Frame {
    let mut picture = frame.pixels().clone();
    let scale = (frame.width().min(frame.height()) as i32 / 480).max(1);
    let line = scale + 1;
    // The outline goes around a box, where it hides no ink.
    let around = |(number, bounds, colour): (usize, Rect, Colour)| {
        (number, bounds.grown(line, line).intersection(frame.bounds()), colour)
    };
    let boxes: Vec<_> = boxes.into_iter().map(around).collect();
    for &(_, Rect { left, top, right, bottom }, colour) in &boxes {
        fill(&mut picture, Rect::new(left, top, right, top + line), colour);
        fill(&mut picture, Rect::new(left, bottom - line, right, bottom), colour);
        fill(&mut picture, Rect::new(left, top, left + line, bottom), colour);
        fill(&mut picture, Rect::new(right - line, top, right, bottom), colour);
    }
    for (number, bounds, colour) in boxes {
        let digits = number.to_string();
        let (width, height) = ((digits.len() as i32 * 9 + 4) * scale, 15 * scale);
        // A tag inside a low box would hide its text.
        let top = if bounds.height() < 4 * height { (bounds.top - height).max(0) } else { bounds.top };
        let tag = Rect::new(bounds.left, top, bounds.left + width, top + height);
        fill(&mut picture, tag, colour);
        let style = MonoTextStyle::new(&FONT_9X15_BOLD, BinaryColor::On);
        let Ok(_) = Text::with_baseline(&digits, (2, 0).into(), style, Baseline::Top).draw(&mut Tag {
            picture: &mut picture,
            tag,
            scale,
        });
    }
    picture.into()
}

fn fill(picture: &mut RgbImage, area: Rect, Colour(colour): Colour) {
    let area = area.intersection(Rect::new(0, 0, picture.width() as i32, picture.height() as i32));
    for y in area.top..area.bottom {
        for x in area.left..area.right {
            picture.put_pixel(x as u32, y as u32, Rgb(colour));
        }
    }
}

/// Enlarges the bitmap font into a tag.
struct Tag<'a> {
    picture: &'a mut RgbImage,
    tag: Rect,
    scale: i32,
}

impl OriginDimensions for Tag<'_> {
    fn size(&self) -> Size {
        Size::new(self.tag.width() as u32, self.tag.height() as u32)
    }
}

impl DrawTarget for Tag<'_> {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<BinaryColor>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        for Pixel(at, _) in pixels {
            let (left, top) = (self.tag.left + at.x * self.scale, self.tag.top + at.y * self.scale);
            fill(self.picture, Rect::new(left, top, left + self.scale, top + self.scale), Colour([255; 3]));
        }
        Ok(())
    }
}
