//! A synthetic speaker.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use serde_json::json;

/// Has Piper's `john`, `kristin` or `cori` say each text into its WAV file, unless that exists. A steady voice says a
/// text the same way each time.
pub fn speak(lines: &[(&str, String, PathBuf)], is_steady: bool) -> Result<()> {
    // The first call downloads the voice.
    static TURN: Mutex<()> = Mutex::new(());
    let (_turn, root) =
        (TURN.lock().unwrap_or_else(PoisonError::into_inner), Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    let piper = Command::new(root.join(".cache/speech/bin/python"))
        .arg(root.join("scripts/speak.py"))
        .stdin(Stdio::piped())
        .spawn();
    let mut piper = piper.context("Piper is not installed; run `make test`")?;
    let mut orders = piper.stdin.take().context("no input")?;
    for (voice, text, path) in lines {
        writeln!(orders, "{}", json!({"voice": voice, "text": text, "path": path, "is_steady": is_steady}))?;
    }
    drop(orders);
    ensure!(piper.wait()?.success(), "Piper failed");
    Ok(())
}
