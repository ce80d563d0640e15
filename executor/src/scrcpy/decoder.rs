//! H.264, which only a build with the `scrcpy` feature decodes.

use tapsight_screen::Frame;

use super::no_stream;
use crate::DeviceError;

pub(super) fn check_built_in() -> Result<(), DeviceError> {
    if cfg!(feature = "scrcpy") { Ok(()) } else { Err(no_stream("this build lacks the `scrcpy` feature")) }
}

/// A function from each packet to the picture that it completes, if any.
#[cfg(feature = "scrcpy")]
pub(super) fn new() -> std::io::Result<impl FnMut(&[u8]) -> std::io::Result<Option<Frame>>> {
    use openh264::formats::YUVSource;

    let mut decoder = openh264::decoder::Decoder::new().map_err(std::io::Error::other)?;
    let (mut known, mut frame) = (<[Vec<u8>; 3]>::default(), None);
    Ok(move |packet: &[u8]| {
        let picture = decoder.decode(packet).map_err(|_| std::io::Error::other("its video cannot be decoded"))?;
        Ok(picture.and_then(|picture| {
            let planes = [picture.y(), picture.u(), picture.v()];
            // A still screen is sent again and again, and its colours take longer to convert than to decode.
            if known != planes {
                known.iter_mut().zip(planes).for_each(|(known, plane)| plane.clone_into(known));
                let ((width, height), mut pixels) = (picture.dimensions(), vec![0; picture.rgb8_len()]);
                picture.write_rgb8(&mut pixels);
                frame = Frame::from_rgb(width as u32, height as u32, pixels);
            }
            frame.clone()
        }))
    })
}

#[cfg(not(feature = "scrcpy"))]
pub(super) fn new() -> std::io::Result<fn(&[u8]) -> std::io::Result<Option<Frame>>> {
    Err(std::io::ErrorKind::Unsupported.into())
}
