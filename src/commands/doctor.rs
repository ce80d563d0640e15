use anyhow::{Result, ensure};
use tapsight_executor::{DeviceError, Server, find_adb};
use tapsight_models::{Embedder, Model, Tesseract, Weights, load_runtime};

use super::Outcome;
use crate::settings::Settings;
use crate::{config, output};

#[derive(clap::Args)]
pub struct Args {
    /// Check only what is needed to see image files, and download what is missing of it
    #[arg(long)]
    no_device: bool,
}

type Check = fn(&Settings) -> Result<String>;

const SEEING: [(&str, Check); 4] =
    [("ONNX Runtime", runtime), ("networks", networks), ("embedder", embedder), ("Tesseract", tesseract)];
const ACTING: [(&str, Check); 2] = [("adb", adb), ("device", device)];

pub fn run(args: Args, settings: &Settings) -> Result<Outcome> {
    if let Some(path) = config::path() {
        output::print(format_args!("ok    {:13} {}", "config", path.display()))?;
    }
    let mut outcome = Outcome::Done;
    for (name, check) in SEEING.iter().chain(ACTING.iter().filter(|_| !args.no_device)) {
        match check(settings) {
            Ok(detail) => output::print(format_args!("ok    {name:13} {detail}"))?,
            Err(problem) => {
                outcome = Outcome::Unusable;
                output::print(format_args!("FAIL  {name:13} {problem}"))?;
            }
        }
    }
    Ok(outcome)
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

fn adb(_: &Settings) -> Result<String> {
    let server = Server::from_env()?;
    server.devices()?;
    Ok(format!(
        "{}, server at {}",
        find_adb().map_or("not on this machine".into(), |path| path.display().to_string()),
        server.address()
    ))
}

fn device(settings: &Settings) -> Result<String> {
    let mut device = settings.connect()?;
    device.wake()?;
    device.pass_lock_screen()?;
    let start = std::time::Instant::now();
    #[allow(clippy::disallowed_methods, reason = "this times the device itself, which must work without the networks")]
    let frame = device.capture()?;
    let millis = start.elapsed().as_millis();
    ensure!(!frame.is_black(), DeviceError::SecureScreen);
    let (model, android) = (device.property("ro.product.model")?, device.property("ro.build.version.release")?);
    let typing =
        if device.check_typable("é").is_ok() { "any text" } else { "ASCII only (install ADBKeyboard for the rest)" };
    Ok(format!(
        "{} ({model}, Android {android}); a {}x{} frame in {millis} ms; types {typing}",
        device.serial(),
        frame.width(),
        frame.height()
    ))
}
