//! What `screencap` prints: a PNG, or raw pixels behind a header of 12 or 16 bytes, perhaps after a warning.

use tapsight_screen::{Frame, MAX_PIXELS, one_line};

const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
const MOST_NOISE_BYTES: usize = 4096;

pub(crate) fn parse(output: &[u8]) -> Result<Frame, String> {
    // Without shell v2, warnings come in the same stream, as whole lines before the picture.
    let line_ends = output.iter().take(MOST_NOISE_BYTES).enumerate().filter(|(_, byte)| **byte == b'\n');
    for rest in [0].into_iter().chain(line_ends.map(|(at, _)| at + 1)).map(|start| &output[start..]) {
        if rest.starts_with(PNG_SIGNATURE) {
            return Frame::decode(rest).map_err(|error| error.to_string());
        }
        if let Some(frame) = raw(rest) {
            return Ok(frame);
        }
    }
    Err(match std::str::from_utf8(output) {
        Ok("") => "screencap printed nothing".to_owned(),
        Ok(message) if message.len() < MOST_NOISE_BYTES => one_line(message),
        _ => format!("its {} bytes are no whole picture", output.len()),
    })
}

fn raw(bytes: &[u8]) -> Option<Frame> {
    let [width, height, format] = [0, 4, 8].map(|at| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?)));
    let (width, height, format) = (width?, height?, format?);
    let count = Some(u64::from(width) * u64::from(height)).filter(|count| (1..=MAX_PIXELS).contains(count))? as usize;
    let ten_bits = |pixel: [u8; 4]| [2, 12, 22].map(|shift| (u32::from_le_bytes(pixel) >> shift) as u8);
    let rgb = match format {
        1 | 2 => convert(bytes, count, |[red, green, blue, _]| [red, green, blue]),
        3 => convert(bytes, count, |pixel: [u8; 3]| pixel),
        4 => convert(bytes, count, |pixel| {
            let bits = u16::from_le_bytes(pixel);
            [(bits >> 11, 31), (bits >> 5 & 63, 63), (bits & 31, 31)].map(|(level, most)| (level * 255 / most) as u8)
        }),
        5 => convert(bytes, count, |[blue, green, red, _]| [red, green, blue]),
        43 => convert(bytes, count, ten_bits),
        _ => None,
    };
    Frame::from_rgb(width, height, rgb?)
}

/// The header's length is whatever the pixels leave over.
fn convert<const N: usize>(bytes: &[u8], count: usize, to_rgb: impl Fn([u8; N]) -> [u8; 3]) -> Option<Vec<u8>> {
    let header = bytes.len().checked_sub(count * N).filter(|header| matches!(header, 12 | 16))?;
    Some(bytes[header..].as_chunks().0.iter().map(|&pixel| to_rgb(pixel)).collect::<Vec<_>>().into_flattened())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn output(header: &[u32], pixels: &[u8]) -> Vec<u8> {
        header.iter().flat_map(|word| word.to_le_bytes()).chain(pixels.iter().copied()).collect()
    }

    #[test]
    fn every_pixel_format_gives_the_same_colour() {
        let formats: [(u32, &[u8]); 6] = [
            (1, &[255, 255, 0, 255]),
            (2, &[255, 255, 0, 0]),
            (3, &[255, 255, 0]),
            (4, &[0xE0, 0xFF]),
            (5, &[0, 255, 255, 255]),
            (43, &[0xFF, 0xFF, 0x0F, 0xC0]),
        ];
        for (format, pixel) in formats {
            assert_eq!(
                parse(&output(&[1, 1, format, 1], pixel)).unwrap().pixels().as_raw(),
                &[255, 255, 0],
                "{format}"
            );
        }
    }

    #[test]
    fn a_png_may_follow_a_warning() {
        let frame = Frame::from_rgb(1, 1, vec![1, 2, 3]).unwrap();
        assert_eq!(
            parse(&[b"[Warning] Multiple displays\nwere found\n", &frame.to_png().unwrap()[..]].concat()),
            Ok(frame)
        );
    }

    #[test]
    fn a_complaint_is_passed_on() {
        assert_eq!(parse(b"Capturing failed.\n"), Err("Capturing failed.".into()));
    }

    proptest! {
        #[test]
        fn either_header_works_after_any_noise(width in 1..24_u32, height in 1..24_u32, new in any::<bool>(), noise in "([ -~]{0,60}\n){0,3}") {
            let pixels: Vec<u8> = (0..width * height).flat_map(|at| [at as u8, 10, 13, 255]).collect();
            let whole = [noise.as_bytes(), &output(&[width, height, 1, 1][..3 + usize::from(new)], &pixels)].concat();
            let expected = (0..width * height).flat_map(|at| [at as u8, 10, 13]).collect();
            prop_assert_eq!(parse(&whole).ok(), Frame::from_rgb(width, height, expected));
            prop_assert!(parse(&whole[..whole.len() - 5]).is_err());
        }

        #[test]
        fn a_header_that_promises_too_much_is_refused(header in any::<[u32; 2]>(), format in 0..6_u32) {
            prop_assert!(parse(&output(&[header[0] | 64, header[1], format], &[0; 64])).is_err());
        }
    }
}
