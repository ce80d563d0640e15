//! The video socket: a picture when the screen changes, repeated a few times once it is still.

use std::io::Write;
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::Result;
use image::RgbaImage;

use super::camera::Camera;
use super::encoder;
use crate::Habit;
use crate::run::Shared;

/// Each look at Chromium costs processor time that a real phone would not take from its host.
const POLL: Duration = Duration::from_millis(20);
const REPEAT_AFTER: Duration = Duration::from_millis(100);
const MOST_REPEATS: u32 = 10;
const REAL_LAG: Duration = Duration::from_millis(60);
/// The kinds of NAL unit that configure a decoder, and the kind that is a key frame.
const CONFIGURATION: [u8; 2] = [7, 8];
const KEY_FRAME: u8 = 5;

fn kind(unit: &[u8]) -> u8 {
    unit.iter().skip_while(|&&byte| byte == 0).nth(1).map_or(0, |header| header & 31)
}

pub(super) fn send(shared: &Shared, mut socket: &UnixStream, is_version_4: bool, has_ended: &AtomicBool) -> Result<()> {
    let (mut encode, start) = (encoder::new()?, Instant::now());
    let (mut camera, mut size, mut sent, mut repeats) = (Camera::default(), None, start, 0);
    socket.write_all(format!("{:\0<64}h264", "Simulated").as_bytes())?;
    while !has_ended.load(Ordering::Relaxed) && !shared.has(Habit::StreamEnds) {
        sleep(POLL);
        if shared.has(Habit::StreamFreezes) {
            continue;
        }
        let (taken, mut picture) = (Instant::now(), camera.picture_if_changed(shared)?);
        match &mut picture {
            Some(picture) if shared.has(Habit::StreamIsUpsideDown) => image::imageops::flip_vertical_in_place(picture),
            None if repeats == MOST_REPEATS || sent.elapsed() < REPEAT_AFTER => continue,
            _ => {}
        }
        repeats = if picture.is_some() { 0 } else { repeats + 1 };
        if let Some((width, height)) = picture.as_ref().map(RgbaImage::dimensions).filter(|&new| Some(new) != size) {
            let header = [1 << 31, width, height].map(u32::to_be_bytes);
            let skipped = if is_version_4 {
                0
            } else if size.is_none() {
                1
            } else {
                3
            };
            socket.write_all(header[skipped..].as_flattened())?;
            size = Some((width, height));
        }
        let (configuration, frame): (Vec<_>, Vec<_>) =
            encode(picture.as_ref())?.into_iter().partition(|unit| CONFIGURATION.contains(&kind(unit)));
        if shared.has(Habit::RealCosts) {
            sleep(REAL_LAG.saturating_sub(taken.elapsed()));
        }
        let top_flag = 1_u64 << if is_version_4 { 62 } else { 63 };
        let key_flag = if frame.iter().any(|unit| kind(unit) == KEY_FRAME) { top_flag >> 1 } else { 0 };
        let time = (taken - start).as_micros() as u64;
        for (flags, body) in [(top_flag, configuration.concat()), (key_flag | time, frame.concat())] {
            if !body.is_empty() {
                socket.write_all(&[&flags.to_be_bytes()[..], &(body.len() as u32).to_be_bytes(), &body].concat())?;
            }
        }
        sent = Instant::now();
    }
    Ok(())
}
