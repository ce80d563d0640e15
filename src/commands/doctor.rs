use std::env::consts::{ARCH, OS};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use tapsight_executor::{Capture, Device, DeviceError, Server, find_adb};
use tapsight_models::{Embedder, Model, Tesseract, Weights, load_runtime};
use tapsight_screen::{Input, Key};

use super::Outcome;
use crate::settings::Settings;
use crate::{config, output};

#[derive(clap::Args)]
pub struct Args {
    /// Check only what is needed to see image files, and download what is missing of it
    #[arg(long)]
    no_device: bool,
    /// Also write what a bug report needs to this file, with no picture, serial, path or text of the screen
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

type Check = fn(&Settings) -> Result<String>;
type DeviceCheck = fn(&mut Device) -> Result<String>;

const SEEING: [(&str, Check); 3] = [("ONNX Runtime", runtime), ("networks", networks), ("embedder", embedder)];
const ACTING: [(&str, DeviceCheck); 5] =
    [("screenshot", screenshot), ("input", input), ("hierarchy", hierarchy), ("stream", stream), ("typing", typing)];

struct Findings {
    /// The lines for a bug report.
    report: String,
    has_failed: bool,
}

impl Findings {
    /// Prints one line. A part that is not needed is only warned of.
    fn add(&mut self, name: &str, is_needed: bool, outcome: Result<String>) -> Result<()> {
        let (verdict, detail) = match outcome {
            Ok(detail) => ("ok", detail),
            Err(problem) => (if is_needed { "FAIL" } else { "warn" }, problem.to_string()),
        };
        self.has_failed |= verdict == "FAIL";
        let words = detail.split(' ').map(|word| if word.contains(['/', '\\']) { "<path>" } else { word });
        self.report += &format!("{verdict:5} {name:13} {}\n", words.collect::<Vec<_>>().join(" "));
        Ok(output::print(format_args!("{verdict:5} {name:13} {detail}"))?)
    }
}

pub fn run(args: Args, settings: &Settings) -> Result<Outcome> {
    let report = format!("tapsight {} on {OS} {ARCH}\n", env!("CARGO_PKG_VERSION"));
    let mut findings = Findings { report, has_failed: false };
    if let Some(path) = config::path() {
        findings.add("config", true, Ok(path.display().to_string()))?;
    }
    SEEING.iter().try_for_each(|(name, check)| findings.add(name, true, check(settings)))?;
    findings.add("Tesseract", settings.lang.is_some(), tesseract(settings))?;
    if !args.no_device {
        findings.add("adb", true, adb())?;
        check_device(settings, &mut findings)?;
    }
    if let Some(path) = &args.report {
        let attached = Server::from_env().and_then(|server| server.devices()).unwrap_or_default();
        let serials = attached.into_iter().map(|listing| listing.serial).chain(settings.device.clone());
        let report = serials.fold(findings.report, |report, serial| report.replace(&serial, "<serial>"));
        std::fs::write(path, report).with_context(|| path.display().to_string())?;
    }
    Ok(if findings.has_failed { Outcome::Unusable } else { Outcome::Done })
}

fn check_device(settings: &Settings, findings: &mut Findings) -> Result<()> {
    let mut device = match settings.connect() {
        Ok(device) => device,
        Err(problem) => return findings.add("device", true, Err(problem)),
    };
    device.wants_exact_frames = true;
    crate::USES_A_DEVICE.store(true, std::sync::atomic::Ordering::Relaxed);
    findings.add("device", true, description(&device))?;
    ACTING.iter().try_for_each(|(name, check)| {
        let start = Instant::now();
        let outcome = check(&mut device).map(|detail| format!("{detail} in {} ms", start.elapsed().as_millis()));
        let is_needed =
            ["screenshot", "input"].contains(name) || (*name == "stream" && settings.capture == Some(Capture::Scrcpy));
        findings.add(name, is_needed, outcome)
    })
}

fn runtime(_: &Settings) -> Result<String> {
    Ok(load_runtime()?.display().to_string())
}

fn networks(settings: &Settings) -> Result<String> {
    let weights = settings.models.as_ref().map_or_else(|| Ok(Weights::default()), Weights::in_folder)?;
    Model::ALL.iter().try_for_each(|&model| weights.load(model, 1).map(drop))?;
    Ok(settings.models.as_ref().map_or("built in".into(), |folder| folder.display().to_string()))
}

fn embedder(_: &Settings) -> Result<String> {
    Embedder::load()?.embed("settings")?;
    Ok("all-MiniLM-L6-v2".into())
}

fn tesseract(settings: &Settings) -> Result<String> {
    let language = settings.lang.as_deref().unwrap_or("eng");
    Ok(format!("{} with {language}", Tesseract::new(language)?.version()))
}

fn adb() -> Result<String> {
    let server = Server::from_env()?;
    server.devices()?;
    Ok(format!(
        "{}, server at {}",
        find_adb().map_or("not on this machine".into(), |path| path.display().to_string()),
        server.address()
    ))
}

fn description(device: &Device) -> Result<String> {
    device.wake()?;
    device.pass_lock_screen()?;
    let (model, android) = (device.property("ro.product.model")?, device.property("ro.build.version.release")?);
    Ok(format!("{} ({model}, Android {android})", device.serial()))
}

#[allow(clippy::disallowed_methods, reason = "this times the device itself, which must work without the networks")]
fn screenshot(device: &mut Device) -> Result<String> {
    let frame = device.capture()?;
    ensure!(!frame.is_black(), DeviceError::SecureScreen);
    Ok(format!("{}x{}", frame.width(), frame.height()))
}

#[allow(clippy::disallowed_methods, reason = "this times the device itself, which must work without the networks")]
fn input(device: &mut Device) -> Result<String> {
    // KEYCODE_UNKNOWN needs the same permission as a touch, and no app acts on it.
    device.perform(&Input::Press(vec![Key(0)]))?;
    Ok("a harmless key".into())
}

fn hierarchy(device: &mut Device) -> Result<String> {
    match device.hierarchy() {
        Ok(views) => Ok(format!("{} views", views.len())),
        // Its own words may quote the screen.
        Err(DeviceError::Failed(..)) => {
            bail!(
                "`uiautomator dump` failed, so `id` selectors will; try a still screen, and stop other automation tools"
            )
        }
        Err(error) => Err(error.into()),
    }
}

fn stream(device: &mut Device) -> Result<String> {
    match device.stream_name() {
        Err(DeviceError::NoStream(cause)) => {
            bail!("{cause}; with scrcpy 3 or 4, frames come faster and two fingers work")
        }
        name => Ok(format!("{} agrees with screencap; started", name?)),
    }
}

fn typing(device: &mut Device) -> Result<String> {
    match device.check_typable("é") {
        Err(DeviceError::NeedsKeyboard(_)) => {
            bail!("ASCII only; install scrcpy here or ADBKeyboard on the device for the rest")
        }
        outcome => Ok(outcome.map(|()| "any text; asked".into())?),
    }
}
