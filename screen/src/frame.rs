//! A picture of a display.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Seek};
use std::path::Path;
use std::sync::Arc;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbImage};

use crate::Rect;

/// The largest picture that is decoded.
pub const MAX_PIXELS: u64 = 50_000_000;
/// Brighter than a secure window's black after compression, and darker than any text.
const BLACK: u8 = 8;

/// Why a picture could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FrameError {
    /// The file could not be opened or written.
    #[error("{0}; check the path")]
    Io(#[from] std::io::Error),
    /// The bytes are in no supported format.
    #[error("not a PNG, JPEG or WebP image; save the screenshot in one of those formats")]
    NotAnImage,
    /// The picture is cut short or corrupt.
    #[error("the image is truncated or damaged ({0}); take or copy it again")]
    Damaged(String),
    /// The picture has more than [`MAX_PIXELS`].
    #[error("the image is {0}x{1}, over the limit of 50 megapixels; scale it down")]
    TooLarge(u32, u32),
}

impl From<ImageError> for FrameError {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::Unsupported(_) => Self::NotAnImage,
            other => Self::Damaged(crate::one_line(&other.to_string())),
        }
    }
}

/// An upright RGB picture. Cloning shares the pixels.
#[derive(Clone, PartialEq, Eq)]
pub struct Frame(Arc<RgbImage>);

impl std::fmt::Debug for Frame {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Frame({}x{})", self.width(), self.height())
    }
}

impl From<RgbImage> for Frame {
    fn from(pixels: RgbImage) -> Self {
        Self(Arc::new(pixels))
    }
}

impl Frame {
    /// Reads a PNG, JPEG or WebP file, whatever its name, turning it as its EXIF says and laying it on white.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FrameError> {
        Self::read(BufReader::new(File::open(path)?))
    }

    /// As [`Frame::open`], from memory.
    pub fn decode(bytes: &[u8]) -> Result<Self, FrameError> {
        Self::read(Cursor::new(bytes))
    }

    /// The frame with these rows of red, green and blue bytes, if their number fits the size.
    pub fn from_rgb(width: u32, height: u32, bytes: Vec<u8>) -> Option<Self> {
        RgbImage::from_raw(width, height, bytes).map(Self::from)
    }

    fn read(mut source: impl BufRead + Seek) -> Result<Self, FrameError> {
        let format = image::guess_format(source.fill_buf()?)?;
        let mut decoder = ImageReader::with_format(&mut source, format).into_decoder()?;
        let (width, height) = decoder.dimensions();
        if u64::from(width) * u64::from(height) > MAX_PIXELS {
            return Err(FrameError::TooLarge(width, height));
        }
        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        let mut picture = DynamicImage::from_decoder(decoder)?;
        if format == ImageFormat::Jpeg && !has_jpeg_ending(source)? {
            return Err(FrameError::Damaged("the JPEG has no end".into()));
        }
        picture.apply_orientation(orientation);
        Ok(on_white(picture).into())
    }

    /// The frame as a PNG file's bytes.
    pub fn to_png(&self) -> Result<Vec<u8>, FrameError> {
        let mut bytes = Cursor::new(Vec::new());
        self.0.write_to(&mut bytes, ImageFormat::Png)?;
        Ok(bytes.into_inner())
    }

    /// A JPEG that is shrunk until its shorter side is near `side`, with the `hidden` areas greyed out.
    pub fn thumbnail(&self, side: u32, hidden: &[Rect]) -> Result<Vec<u8>, FrameError> {
        let (pixels, shrink) = (self.pixels(), (self.width().min(self.height()) / side.max(1)).max(1));
        let small = RgbImage::from_fn(self.width() / shrink, self.height() / shrink, |x, y| {
            let (x, y, far) = (x * shrink, y * shrink, shrink.div_ceil(2).min(shrink - 1));
            if hidden.iter().any(|area| area.contains(crate::Point::new(x as i32, y as i32))) {
                return image::Rgb([90; 3]);
            }
            let corners = [(x, y), (x + far, y), (x, y + far), (x + far, y + far)].map(|at| pixels[at].0);
            image::Rgb(std::array::from_fn(|channel| {
                (corners.iter().map(|pixel| u16::from(pixel[channel])).sum::<u16>() / 4) as u8
            }))
        });
        let mut bytes = Vec::new();
        small.write_with_encoder(image::codecs::jpeg::JpegEncoder::new_with_quality(&mut bytes, 72))?;
        Ok(bytes)
    }

    /// Writes the frame in the format that the file's ending names, or as PNG.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FrameError> {
        let mut bytes = Cursor::new(Vec::new());
        self.0.write_to(&mut bytes, ImageFormat::from_path(&path).unwrap_or(ImageFormat::Png))?;
        Ok(std::fs::write(path, bytes.into_inner())?)
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.0.width()
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.0.height()
    }

    /// The box of the whole frame.
    pub fn bounds(&self) -> Rect {
        Rect::new(0, 0, self.width() as i32, self.height() as i32)
    }

    /// The pixels.
    pub fn pixels(&self) -> &RgbImage {
        &self.0
    }

    /// The part of it that lies in `area`, if any does.
    pub fn cropped(&self, area: Rect) -> Option<Self> {
        let area = Some(area.intersection(self.bounds())).filter(|area| !area.is_empty())?;
        Self::from_rgb(area.width() as u32, area.height() as u32, self.rows(area).flatten().copied().collect())
    }

    /// The RGB bytes of each row of `area`, as far as it lies in the frame.
    pub fn rows(&self, area: Rect) -> impl Iterator<Item = &[u8]> {
        let area = area.intersection(self.bounds());
        let (stride, columns) = (self.width() as usize * 3, area.left as usize * 3..area.right as usize * 3);
        let count = if area.is_empty() { 0 } else { area.height() as usize };
        self.0
            .as_raw()
            .chunks_exact(stride.max(1))
            .skip(area.top as usize)
            .take(count)
            .map(move |row| &row[columns.clone()])
    }

    /// Whether all but the system bars is black, as when an app forbids screenshots or the display is off.
    pub fn is_black(&self) -> bool {
        let bounds = self.bounds();
        let sides = if bounds.width() > bounds.height() { bounds.width() * 8 / 100 } else { 0 };
        let bars = bounds.height() * 8 / 100;
        self.rows(bounds.grown(-sides, -bars)).all(|row| row.iter().fold(0, |most, &level| level.max(most)) <= BLACK)
    }
}

/// The decoder fills a truncated JPEG with grey and reports nothing, so look for the end marker after the last scan.
fn has_jpeg_ending(mut source: impl BufRead + Seek) -> std::io::Result<bool> {
    let mut bytes = Vec::new();
    source.rewind()?;
    source.read_to_end(&mut bytes)?;
    let mut at = 2;
    while let Some(&[0xFF, marker, high, low]) = bytes.get(at..at + 4) {
        match marker {
            0xDA => break,
            0xFF => at += 1,
            _ => at += 2 + usize::from(u16::from_be_bytes([high, low])),
        }
    }
    Ok(bytes.get(at..).is_some_and(|scan| scan.windows(2).rev().any(|pair| pair == [0xFF, 0xD9])))
}

fn on_white(picture: DynamicImage) -> RgbImage {
    if !picture.color().has_alpha() {
        return picture.into_rgb8();
    }
    let clear = picture.into_rgba8();
    let mut solid = RgbImage::new(clear.width(), clear.height());
    for (to, &[red, green, blue, alpha]) in solid.as_chunks_mut::<3>().0.iter_mut().zip(clear.as_chunks::<4>().0) {
        let over_white = |level: u8| (u16::from(level) * u16::from(alpha) / 255) as u8 + (255 - alpha);
        // Every screenshot comes this way, and all its pixels are opaque.
        *to = if alpha == 255 { [red, green, blue] } else { [over_white(red), over_white(green), over_white(blue)] };
    }
    solid
}

#[cfg(test)]
mod tests {
    use super::*;
    use image::Rgb;

    #[test]
    fn what_is_clear_shows_white() {
        let pixels = vec![10, 20, 30, 255, 10, 20, 30, 0, 0, 255, 0, 128];
        let solid = on_white(image::RgbaImage::from_raw(3, 1, pixels).unwrap().into());
        assert_eq!(solid.into_raw(), [10, 20, 30, 255, 255, 255, 127, 255, 127]);
    }

    fn noisy(format: ImageFormat) -> Vec<u8> {
        let picture = RgbImage::from_fn(64, 64, |x, y| Rgb([(x * y) as u8, (x * 37) as u8, (y * 91) as u8]));
        let mut bytes = Cursor::new(Vec::new());
        picture.write_to(&mut bytes, format).unwrap();
        bytes.into_inner()
    }

    #[test]
    fn a_file_cut_anywhere_is_refused() {
        for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP] {
            let whole = noisy(format);
            assert_eq!(Frame::decode(&whole).unwrap().width(), 64);
            for length in (0..whole.len() - 30).step_by(7) {
                assert!(Frame::decode(&whole[..length]).is_err(), "{format:?} cut to {length} of {}", whole.len());
            }
        }
    }

    #[test]
    fn a_jpeg_may_have_a_trailer() {
        let bytes = [noisy(ImageFormat::Jpeg), b"maker's notes".to_vec()].concat();
        assert!(Frame::decode(&bytes).is_ok());
    }

    #[test]
    fn a_secure_window_is_black_between_its_bars_and_a_dark_theme_is_not() {
        let mut picture = RgbImage::from_fn(100, 200, |_, y| Rgb([if (10..190).contains(&y) { 0 } else { 200 }; 3]));
        assert!(Frame::from(picture.clone()).is_black());
        picture.put_pixel(3, 100, Rgb([90; 3]));
        assert!(!Frame::from(picture).is_black());
    }

    #[test]
    fn rows_outside_the_frame_are_left_out() {
        let frame = Frame::from(RgbImage::new(10, 10));
        assert_eq!(frame.rows(Rect::new(8, -5, 20, 2)).map(<[u8]>::len).collect::<Vec<_>>(), [6, 6]);
        assert_eq!(frame.rows(Rect::new(15, 0, 20, 5)).count(), 0);
    }
}
