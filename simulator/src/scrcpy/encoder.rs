//! H.264, which only a build with the `scrcpy` feature encodes.

use anyhow::Result;
use image::RgbaImage;

/// A function from each picture, or none for the last one again, to its NAL units.
#[cfg(feature = "scrcpy")]
pub(super) fn new() -> Result<impl FnMut(Option<&RgbaImage>) -> Result<Vec<Vec<u8>>>> {
    use openh264::encoder::{BitRate, Complexity, Encoder, EncoderConfig, FrameRate, QpRange};
    use openh264::formats::{RgbaSliceU8, YUVBuffer};

    // scrcpy's default rate, spread over 60 frames a second as it tells a phone's encoder to.
    let config = EncoderConfig::new()
        .bitrate(BitRate::from_bps(8_000_000))
        .max_frame_rate(FrameRate::from_hz(60.0))
        .qp(QpRange::new(18, 32))
        .complexity(Complexity::Low)
        .skip_frames(false)
        .adaptive_quantization(false)
        .background_detection(false)
        .num_threads(1);
    let (mut encoder, mut last) = (Encoder::with_api_config(openh264::OpenH264API::from_source(), config)?, None);
    Ok(move |picture: Option<&RgbaImage>| {
        if let Some(picture) = picture {
            let size = (picture.width() as usize, picture.height() as usize);
            last = Some(YUVBuffer::from_rgba8_source(RgbaSliceU8::new(picture.as_raw(), size)));
        }
        let bytes = last.as_ref().map(|last| encoder.encode(last).map(|coded| coded.to_vec())).transpose()?;
        Ok(openh264::nal_units(&bytes.unwrap_or_default()).map(<[u8]>::to_vec).collect())
    })
}

#[cfg(not(feature = "scrcpy"))]
pub(super) fn new() -> Result<fn(Option<&RgbaImage>) -> Result<Vec<Vec<u8>>>> {
    anyhow::bail!("[server] ERROR: this simulator was built without the `scrcpy` feature")
}
