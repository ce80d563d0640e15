//! Times the comparison of two screenshots, with the networks loaded. The argument is a folder of `NAME.png` that has
//! `pairs/NAME.changed.png` and `pairs/NAME.same.png`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use tapsight_perception::{Options, Perceiver, Shot, compare};
use tapsight_screen::Frame;

fn main() -> Result<()> {
    let folder = PathBuf::from(std::env::args().nth(1).context("name the folder")?);
    let (mut perceiver, mut times) = (Perceiver::new(&Options::default())?, Vec::new());
    for kind in ["changed.png", "same.png"] {
        for entry in std::fs::read_dir(&folder)?
            .flatten()
            .filter(|entry| entry.path().extension().is_some_and(|ending| ending == "png"))
        {
            let other = folder.join("pairs").join(entry.file_name()).with_extension(kind);
            let (before, after, start) = (Frame::open(entry.path())?, Frame::open(other)?, Instant::now());
            let (was, is, seen) = (perceiver.see(&before)?, perceiver.see(&after)?, Instant::now());
            std::hint::black_box(compare(&Shot::new(&before, &was), &Shot::new(&after, &is)));
            times.push((start.elapsed(), seen.elapsed()));
        }
    }
    times.sort();
    let ((median, comparing), (slowest, _)) =
        times.get(times.len() / 2).zip(times.last()).context("the folder has no pairs")?;
    println!(
        "a pair of screens: median {median:.0?}, of which {comparing:.0?} after both are seen; slowest {slowest:.0?} of {}",
        times.len()
    );
    Ok(())
}
