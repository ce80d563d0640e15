//! Starts the simulated phone, alone or around one command.

use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use clap::Parser;
use tapsight_simulator::{Running, run_as_shim};

/// A simulated Android phone behind its own adb server.
#[derive(Parser)]
struct Args {
    /// Install this web build, as a folder with an index.html or a server on this machine, and open it. Its package is
    /// dev.tapsight.web
    #[arg(long, value_name = "DIR_OR_URL")]
    web_app: Option<String>,
    /// Run this with the phone as its only device. Without it, print where the phone is as one line of JSON, and
    /// run until standard input closes
    #[arg(trailing_var_arg = true)]
    command: Vec<String>,
}

fn main() -> Result<ExitCode> {
    if let Some(status) = run_as_shim() {
        return status;
    }
    let args = Args::parse();
    let phone = Running::start_with(args.web_app.as_deref())?;
    let (stop, stopped) = std::sync::mpsc::channel();
    let signalled = stop.clone();
    ctrlc::set_handler(move || _ = signalled.send(()))?;
    if let Some((program, arguments)) = args.command.split_first() {
        let status = Command::new(program)
            .args(arguments)
            .envs(phone.leads.environment())
            .env_remove("ADB_SERVER_SOCKET")
            .status();
        return Ok(
            ExitCode::from(status.with_context(|| format!("cannot run {program}"))?.code().unwrap_or(130) as u8),
        );
    }
    println!("{}", serde_json::to_string(&phone.leads)?);
    std::thread::spawn(move || {
        std::io::copy(&mut std::io::stdin(), &mut std::io::sink()).ok();
        stop.send(()).ok();
    });
    stopped.recv()?;
    Ok(ExitCode::SUCCESS)
}
