//! WAV files.

use std::io::{BufReader, Read};
use std::path::Path;

use super::resampling::{CHUNK, Resampler};
use crate::VoiceError;

/// A longer recording is refused.
pub const MOST_WAV_SECONDS: u32 = 120;
const MAX_HEADER_BYTES: u64 = 64 << 10;
/// A recorder that writes to a pipe gives the length as nought, or as this or more.
const ENDLESS: u32 = 0x7fff_0000;

/// Gives samples of unknown length one that `hound` accepts: long, and a whole number of frames.
fn supply_length(head: &mut [u8]) -> Option<()> {
    let (mut at, mut frame_bytes) = (12_usize, 1);
    loop {
        let chunk = head.get_mut(at..)?;
        let length = u32::from_le_bytes(*chunk.get(4..)?.first_chunk()?);
        match &chunk[..4] {
            b"fmt " => frame_bytes = u32::from(u16::from_le_bytes(*chunk.get(20..)?.first_chunk()?)).max(1),
            b"data" if (1..ENDLESS).contains(&length) => return Some(()),
            b"data" => {
                chunk[4..8].copy_from_slice(&(ENDLESS - ENDLESS % frame_bytes).to_le_bytes());
                return Some(());
            }
            _ => {}
        }
        at = at.checked_add(8)?.checked_add(length as usize)?.checked_add(length as usize % 2)?;
    }
}

/// A WAV file of integers or floats.
pub fn read_wav(path: &Path) -> Result<Vec<f32>, VoiceError> {
    let fault = |cause: &dyn std::fmt::Display| {
        VoiceError::Audio(format!("{}: {cause}; give a PCM WAV file of up to {MOST_WAV_SECONDS} s", path.display()))
    };
    let (mut file, mut head) = (std::fs::File::open(path).map_err(|error| fault(&error))?, Vec::new());
    file.by_ref().take(MAX_HEADER_BYTES).read_to_end(&mut head).map_err(|error| fault(&error))?;
    supply_length(&mut head);
    let mut wav = hound::WavReader::new(head.chain(BufReader::new(file))).map_err(|error| fault(&error))?;
    let (spec, mut resampler) = (wav.spec(), Resampler::new(wav.spec().sample_rate, wav.spec().channels)?);
    let most = MOST_WAV_SECONDS as usize * spec.sample_rate as usize * usize::from(spec.channels);
    let full_scale = 2_f32.powi(i32::from(spec.bits_per_sample) - 1);
    let samples: Box<dyn Iterator<Item = hound::Result<f32>>> = match spec.sample_format {
        hound::SampleFormat::Float => Box::new(wav.samples()),
        hound::SampleFormat::Int => {
            Box::new(wav.samples::<i32>().map(|sample| sample.map(|sample| sample as f32 / full_scale)))
        }
    };
    // A file that was written to a pipe claims to be longer than it is.
    let whole = samples.take(most + 1).take_while(|sample| !matches!(sample, Err(hound::Error::IoError(_))));
    let samples: Vec<f32> = whole.collect::<Result<_, _>>().map_err(|error| fault(&error))?;
    if samples.len() > most {
        return Err(fault(&"it is too long"));
    }
    Ok([resampler.push(&samples), resampler.push(&vec![0.0; 2 * CHUNK * usize::from(spec.channels)])].concat())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn any_header_without_a_length_gives_the_same_sound(
            channels in 1..4_u16,
            bits in prop::sample::select(vec![8, 16, 24]),
            claimed in prop::sample::select(vec![0, 0x7fff_f000, 0x7fff_ffff, 0x8000_0000, u32::MAX]),
        ) {
            let file = tempfile::NamedTempFile::new().unwrap();
            let spec = hound::WavSpec { channels, sample_rate: 16_000, bits_per_sample: bits, sample_format: hound::SampleFormat::Int };
            let mut wav = hound::WavWriter::create(file.path(), spec).unwrap();
            (0..600).for_each(|at| wav.write_sample(at % 100).unwrap());
            wav.finalize().unwrap();
            let (whole, mut bytes) = (read_wav(file.path()).unwrap(), std::fs::read(file.path()).unwrap());
            for at in [0, bytes.windows(4).position(|name| name == b"data").unwrap()] {
                bytes[at + 4..at + 8].copy_from_slice(&claimed.to_le_bytes());
            }
            std::fs::write(file.path(), bytes).unwrap();
            prop_assert_eq!(read_wav(file.path()).unwrap(), whole);
        }

        #[test]
        fn any_bytes_lose_at_most_a_length(mut head in prop::collection::vec(prop::sample::select(b"\0\x02\xffdatfm ".to_vec()), 0..60)) {
            let before = head.clone();
            supply_length(&mut head);
            prop_assert!(before.iter().zip(&head).filter(|(old, new)| old != new).count() <= 4);
        }
    }
}
