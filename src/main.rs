//! The `tapsight` command. Exit status: 0 done; 1 not found; 2 bad usage, bad input or no device.

mod commands;
mod config;
#[cfg(feature = "mcp")]
mod mcp;
mod output;
mod progress;
mod settings;
#[cfg(feature = "voice")]
mod speech;

use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use clap::{Parser, Subcommand};
use tapsight_agent::AgentError;
use tapsight_executor::DeviceError;

use commands::*;
use settings::Settings;

/// How long a device gets, after Ctrl-C, to have its settings put back and a run's report written.
const GRACE: Duration = Duration::from_secs(20);

/// Operates an Android device by looking at its screen.
#[derive(Parser)]
#[command(name = "tapsight", version, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Subcommand)]
enum Command {
    /// List the elements of each image, or of the device's screen
    See(see::Args),
    /// Name the element that each phrase means
    Find(find::Args),
    /// Say how two screenshots differ, by their elements
    Diff(diff::Args),
    /// Tap the element that a phrase means
    Tap(tap::Args),
    /// Type text, and read it back
    Type(type_text::Args),
    /// Move a finger across the screen
    Swipe(swipe::Args),
    /// Zoom with two fingers
    Pinch(pinch::Args),
    /// Drag one element onto another
    Drag(drag::Args),
    /// Scroll by a page, or until something shows
    Scroll(scroll::Args),
    /// Press keys, such as back, home or enter
    Press(press::Args),
    /// Open an app or a link
    Open(open::Args),
    /// Pursue a goal from the current screen
    Do(pursue::Args),
    /// Map an app, and find its crashes
    Explore(explore::Args),
    /// Run Maestro flows by sight
    Test(Box<test::Args>),
    /// Validate flows without a device
    Check(check::Args),
    /// Make one report from the results of several runs of `test`
    Merge(merge::Args),
    /// List what can be said on a screen
    Commands(list_commands::Args),
    /// Carry out one voice command, from text or a recording
    Say(say::Args),
    /// Listen for voice commands
    Listen(listen::Args),
    /// Serve the voice console's page
    Console(console::Args),
    /// List, remove, export, import and sync learned corrections
    Dictionary(dictionary::Args),
    /// Serve the hub through which a team shares corrections, or administer it
    Hub(hub::Args),
    /// Serve the device to other agents, by the Model Context Protocol on standard input and output
    Mcp(mcp::Args),
    /// List the attached devices
    Devices(devices::Args),
    /// Check adb, the device, Tesseract, ONNX Runtime and the models
    Doctor(doctor::Args),
    /// Print a shell's completion script
    Completions(manual::Completions),
    /// Print the man page
    Man(manual::Pages),
}

fn run(Cli { command, settings }: Cli) -> anyhow::Result<Outcome> {
    let settings = settings.with_defaults(config::load()?);
    match command {
        Command::See(args) => see::run(args, &settings),
        Command::Find(args) => find::run(args, &settings),
        Command::Diff(args) => diff::run(&args, &settings),
        Command::Tap(args) => tap::run(args, &settings),
        Command::Type(args) => type_text::run(args, &settings),
        Command::Swipe(args) => swipe::run(args, &settings),
        Command::Pinch(args) => pinch::run(&args, &settings),
        Command::Drag(args) => drag::run(args, &settings),
        Command::Scroll(args) => scroll::run(args, &settings),
        Command::Press(args) => press::run(args, &settings),
        Command::Open(args) => open::run(args, &settings),
        Command::Do(args) => pursue::run(&args, &settings),
        Command::Explore(args) => explore::run(&args, &settings),
        Command::Test(args) => test::run(&args, &settings),
        Command::Check(args) => check::run(&args),
        Command::Merge(args) => merge::run(&args),
        Command::Commands(args) => list_commands::run(&args, &settings),
        Command::Say(args) => say::run(&args, &settings),
        Command::Listen(args) => listen::run(&args, &settings),
        Command::Console(args) => console::run(&args, &settings),
        Command::Dictionary(args) => dictionary::run(&args, &settings),
        Command::Hub(args) => hub::run(&args, &settings),
        Command::Mcp(args) => mcp::run(&args, &settings),
        Command::Completions(args) => manual::completions(&args),
        Command::Man(args) => manual::pages(&args),
        Command::Devices(args) => devices::run(args),
        Command::Doctor(args) => doctor::run(args, &settings),
    }
}

static USES_A_DEVICE: AtomicBool = AtomicBool::new(false);

fn on_interrupt() {
    tapsight_executor::interrupt();
    if USES_A_DEVICE.load(Ordering::Relaxed) {
        std::thread::sleep(GRACE);
    }
    std::process::exit(Outcome::Interrupted as i32);
}

/// ONNX Runtime keeps a device id and a log of events even with its telemetry turned off, unless it finds this variable.
#[allow(unsafe_code)]
fn forbid_telemetry() {
    // SAFETY: `main` calls this first, so no other thread can be reading the environment.
    unsafe { std::env::set_var("ORT_DISABLE_TELEMETRY", "1") }
}

fn main() -> ExitCode {
    forbid_telemetry();
    let cli = Cli::parse();
    output::show_warnings();
    if let Err(error) = ctrlc::set_handler(on_interrupt) {
        log::warn!("Ctrl-C will not put the device's settings back: {error}");
    }
    let error = match run(cli) {
        Ok(outcome) => return ExitCode::from(outcome as u8),
        Err(error) => error,
    };
    output::report(&error);
    ExitCode::from(match error.downcast_ref::<AgentError>() {
        Some(AgentError::Device(DeviceError::Interrupted)) => Outcome::Interrupted as u8,
        Some(error) if error.is_about_the_screen() => Outcome::NotFound as u8,
        _ => Outcome::Unusable as u8,
    })
}
