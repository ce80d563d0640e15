//! Times each stage of perception, and watches its memory. `make bench` gives it a folder of screenshots.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tapsight_perception::{Options, Perceiver, Work};
use tapsight_screen::Frame;

const MEMORY_FRAMES: usize = 2000;
const COLD_STARTS: usize = 15;

fn screenshots(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in std::fs::read_dir(folder).with_context(|| folder.display().to_string())? {
        match entry?.path() {
            path if path.is_dir() => found.extend(screenshots(&path)?),
            path if path.extension().is_some_and(|ending| ending == "jpg" || ending == "png") => found.push(path),
            _ => {}
        }
    }
    found.sort();
    Ok(found)
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}

fn report(name: &str, times: impl Iterator<Item = Duration>) {
    let mut millis: Vec<f64> = times.map(|time| time.as_secs_f64() * 1000.0).collect();
    millis.sort_by(f64::total_cmp);
    let (mean, at) = (millis.iter().sum::<f64>() / millis.len() as f64, |percent| millis[millis.len() * percent / 100]);
    println!("{name:24} mean {mean:6.1} ms   median {:6.1}   p95 {:6.1}", at(50), at(95));
}

fn stages(paths: &[PathBuf]) -> Result<()> {
    let (mut perceiver, mut runs) = (Perceiver::new(&Options::default())?, Vec::<([Duration; 3], Work)>::new());
    for path in paths {
        let (frame, decoding) = timed(|| Frame::open(path));
        let (frame, copy) = (frame?, Frame::open(path)?);
        let (seen, new) = timed(|| perceiver.see(&frame));
        let work = seen.map(|_| perceiver.work())?;
        runs.push(([decoding, new, timed(|| perceiver.see(&copy)).1], work));
    }
    report("decoding the file", runs.iter().map(|run| run.0[0]));
    report("  network", runs.iter().map(|run| run.1.network));
    report("  regions", runs.iter().map(|run| run.1.regions));
    report("  content", runs.iter().map(|run| run.1.content));
    report("  affordance", runs.iter().map(|run| run.1.affordance));
    report("  fusion", runs.iter().map(|run| run.1.fusion));
    report("one new frame alone", runs.iter().map(|run| run.0[1]));
    report("an unchanged frame", runs.iter().map(|run| run.0[2]));
    Ok(())
}

/// The frame with a patch of its middle repainted, as when a control changes.
fn with_a_change(frame: &Frame) -> Frame {
    let (mut pixels, side) = (frame.pixels().clone(), frame.width() / 10);
    let patch = (frame.height() / 2..).take(side as usize / 2).flat_map(|y| (8 * side..9 * side).map(move |x| (x, y)));
    patch.for_each(|at| pixels[at].0 = [53, 87, 183]);
    pixels.into()
}

/// The frame as it was before what lies between its bars scrolled by a third. The part that has gone is a mirror image
/// of the part that is new, so that none of the new part's lines has been read.
fn before_a_scroll(frame: &Frame) -> Frame {
    let (source, list) = (frame.pixels(), frame.height() / 8..frame.height() * 92 / 100);
    let third = list.len() as u32 / 3;
    let pixel = |x, y| match y {
        _ if !list.contains(&y) => source[(x, y)],
        _ if y < list.start + third => source[(frame.width() - 1 - x, list.end - 1 - (y - list.start))],
        _ => source[(x, y - third)],
    };
    image::RgbImage::from_fn(frame.width(), frame.height(), pixel).into()
}

/// Times a frame that follows a similar one beside the same frame as a new one, and counts the elements that they share.
fn following(paths: &[PathBuf], name: &str, earlier: fn(&Frame) -> Frame) -> Result<()> {
    let (mut follower, mut fresh) = (Perceiver::new(&Options::default())?, Perceiver::new(&Options::default())?);
    let (mut times, mut shared, mut all) = (Vec::new(), 0, 0);
    for path in paths {
        let frame = Frame::open(path)?;
        follower.see(&earlier(&frame))?;
        let ((next, next_time), (whole, whole_time)) =
            (timed(|| follower.see_next(&frame)), timed(|| fresh.see(&frame)));
        let (next, whole) = (next?.elements, whole?.elements);
        if follower.work().is_partial {
            times.push((next_time, whole_time));
            shared += 2 * whole.iter().filter(|own| next.iter().any(|other| other.id == own.id)).count();
            all += whole.len() + next.len();
        }
    }
    ensure!(!times.is_empty(), "no frame was looked at in part");
    report(name, times.iter().map(|pair| pair.0));
    report("  the same as a new one", times.iter().map(|pair| pair.1));
    println!(
        "  {} of {} frames were looked at in part; {}% of their elements have a whole look's id",
        times.len(),
        paths.len(),
        shared * 100 / all.max(1)
    );
    Ok(())
}

fn cold_starts(paths: &[PathBuf]) -> Result<()> {
    let mut times = Vec::new();
    for path in paths.iter().step_by(paths.len().div_ceil(COLD_STARTS)) {
        let (status, time) = timed(|| {
            Command::new(env!("CARGO_BIN_EXE_tapsight"))
                .arg("see")
                .arg(path)
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .status()
        });
        ensure!(status?.success(), "`see` failed on {}", path.display());
        times.push(time);
    }
    report("`see IMAGE`, cold start", times.into_iter());
    Ok(())
}

fn megabytes(field: &str) -> Result<u64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    Ok(status
        .split_once(field)
        .and_then(|(_, rest)| rest.split_whitespace().next())
        .context("no such field")?
        .parse::<u64>()?
        / 1024)
}

/// Each pass over the screenshots is tinted differently, so that no frame and no line is ever seen twice.
fn memory(paths: &[PathBuf]) -> Result<()> {
    let mut perceiver = Perceiver::new(&Options::default())?;
    print!("resident MB after");
    for (count, path) in (1..=MEMORY_FRAMES).zip(paths.iter().cycle()) {
        let (mut pixels, tint) = (Frame::open(path)?.pixels().clone(), (count / paths.len()) as u8);
        pixels.iter_mut().for_each(|level| *level = level.saturating_sub(tint));
        perceiver.see(&pixels.into())?;
        if count % (MEMORY_FRAMES / 5) == 0 {
            print!("  {count} frames: {}", megabytes("VmRSS:")?);
        }
    }
    println!("  peak: {}", megabytes("VmHWM:")?);
    Ok(())
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let paths = screenshots(Path::new(arguments.first().context("usage: perception FOLDER [speed|memory]")?))?;
    ensure!(!paths.is_empty(), "the folder holds no screenshots");
    let wants = |part: &str| arguments.get(1).is_none_or(|only| only == part);
    if wants("speed") {
        stages(&paths)?;
        following(&paths, "one control changed", with_a_change)?;
        following(&paths, "scrolled by a third", before_a_scroll)?;
        cold_starts(&paths)?;
    }
    if wants("memory") { memory(&paths) } else { Ok(()) }
}
