//! `screencap`.

use std::io::Cursor;
use std::time::Duration;

use anyhow::Result;
use image::{ImageFormat, RgbaImage};

use super::Reply;
use crate::Faults;
use crate::run::Shared;

const MAIN_DISPLAY: &str = "4619827677550801152";
const COVER_DISPLAY: &str = "4619827677550801153";
const WARNING: &str = "[Warning] Multiple displays were found, but no display id was specified!\n";

pub(super) fn displays(faults: &Faults) -> String {
    let line = |id, state, physical| {
        format!(
            "Display id {id}: DisplayInfo{{\"Screen\", displayId {id}, state {state}, uniqueId \"local:{physical}\"}}\n"
        )
    };
    if faults.foldable {
        line(0, "OFF", COVER_DISPLAY) + &line(1, "ON", MAIN_DISPLAY)
    } else {
        line(0, "ON", MAIN_DISPLAY)
    }
}

pub(super) fn run(shared: &Shared, options: &[&str]) -> Result<Reply> {
    while shared.faults().hang {
        std::thread::sleep(Duration::from_millis(50));
    }
    let faults = shared.faults().clone();
    let picture = {
        let mut phone = shared.phone();
        let has_keyboard = phone.catch_up()?;
        let (page, (width, height)) = (phone.page()?, phone.display.size());
        if faults.asleep || (faults.foldable && !options.contains(&MAIN_DISPLAY)) {
            RgbaImage::from_pixel(width, height, [0, 0, 0, 255].into())
        } else {
            phone.display.picture(Some(&page).filter(|_| !faults.secure), has_keyboard && !faults.secure)?
        }
    };
    if let Some(script) = &faults.after_each_frame {
        shared.phone().evaluate(script)?;
    }
    std::thread::sleep(Duration::from_millis(fastrand::u64(0..=faults.frame_delay)));

    let mut stdout = Vec::new();
    if options.contains(&"-p") {
        picture.write_to(&mut Cursor::new(&mut stdout), ImageFormat::Png)?;
    } else {
        let header = [picture.width(), picture.height(), if faults.unknown_pixel_format { 22 } else { 1 }, 1]
            .map(u32::to_le_bytes);
        stdout = [header[..if faults.old_android { 3 } else { 4 }].as_flattened(), picture.as_raw()].concat();
    }
    Ok(Reply {
        stdout,
        stderr: if faults.foldable && !options.contains(&"-d") { WARNING } else { "" }.into(),
        status: 0,
    })
}
