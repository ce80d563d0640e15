//! Android's shell commands.

mod habits;
pub(crate) mod input;
mod packages;
mod screencap;
mod system;

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, bail};

pub use habits::Habit;

use crate::run::Shared;

pub(crate) const COMMANDS: [&str; 20] = [
    "app_process",
    "screencap",
    "input",
    "wm",
    "getprop",
    "dumpsys",
    "am",
    "monkey",
    "cmd",
    "pm",
    "pidof",
    "logcat",
    "settings",
    "ime",
    "uiautomator",
    "cat",
    "rm",
    "tee",
    "screenrecord",
    "pkill",
];

#[derive(Default)]
pub(crate) struct Reply {
    pub stdout: Vec<u8>,
    pub stderr: String,
    pub status: u8,
}

pub(crate) fn run(shared: &Arc<Shared>, words: &[&str]) -> Reply {
    shared.history().push(words.join(" "));
    let start = Instant::now();
    let reply = habits::reply(shared, words, || healthy(shared, words)).unwrap_or_else(|| healthy(shared, words));
    std::thread::sleep(habits::cost(shared, words).saturating_sub(start.elapsed()));
    reply
}

fn healthy(shared: &Shared, words: &[&str]) -> Reply {
    let reply = match words {
        ["screencap", options @ ..] => screencap::run(shared, options),
        _ => text_command(shared, words).map(|text| Reply { stdout: text.into_bytes(), ..Reply::default() }),
    };
    reply.unwrap_or_else(|error| Reply { stderr: format!("{error:#}\n"), status: 1, ..Reply::default() })
}

fn text_command(shared: &Shared, words: &[&str]) -> Result<String> {
    match words {
        ["input", rest @ ..] | ["cmd", "input", rest @ ..] => input::run(shared, rest).map(|()| String::new()),
        ["am", "broadcast", "-a", "ADB_INPUT_B64", "--es", "msg", encoded] => input::broadcast_text(shared, encoded),
        ["am", "broadcast", ..] => Ok("Broadcast completed: result=0\n".into()),
        ["am", rest @ ..] | ["cmd", "activity", rest @ ..] => packages::activity_manager(&mut shared.phone(), rest),
        ["pm", rest @ ..] | ["cmd", "package", rest @ ..] => packages::package_manager(&mut shared.phone(), rest),
        ["monkey", "-p", package, ..] => Ok(packages::monkey(&mut shared.phone(), package)),
        // The shim adds the class path.
        ["app_process", "/", "com.genymobile.scrcpy.Server", version, options @ .., file] => {
            crate::scrcpy::serve(shared, file, version, options).map(|()| String::new())
        }
        ["pidof", package] => packages::process_id(&shared.phone(), package),
        ["getprop", name] => Ok(system::property(&mut shared.faults(), name)),
        ["dumpsys", "package", package] => Ok(packages::permissions(&shared.phone(), package)),
        ["cmd", "uimode", "night", word @ ..] => {
            Ok(format!("Night mode: {}\n", system::switch(&mut shared.phone(), "night", word, "no")))
        }
        ["cmd", "connectivity", "airplane-mode", word @ ..] => {
            Ok(format!("{}d\n", system::switch(&mut shared.phone(), "airplane", word, "disable")))
        }
        ["tee", file, size] => Ok(shared
            .phone()
            .files
            .insert((*file).to_owned(), format!("{size} bytes"))
            .map(|_| String::new())
            .unwrap_or_default()),
        ["screenrecord", file] => text_command(shared, &["tee", file, "no video, only these"]),
        ["cmd", "appops", "set", ..] | ["cmd", "location", "providers", ..] => Ok(String::new()),
        ["pkill", "-INT", "screenrecord"] => Ok(String::new()),
        ["dumpsys", service, ..] => system::dump(shared, service),
        ["cmd", "display", "get-displays"] => Ok(screencap::displays(&shared.faults())),
        ["wm", rest @ ..] => system::window_manager(&shared.faults(), rest),
        ["settings", rest @ ..] => system::settings(&mut shared.phone(), rest),
        ["ime", rest @ ..] => system::input_methods(shared, rest),
        ["logcat", rest @ ..] => system::logcat(&mut shared.phone(), rest),
        ["uiautomator", "dump", .., file] => system::dump_hierarchy(shared, file),
        ["cat", file] => shared
            .phone()
            .files
            .get(*file)
            .cloned()
            .ok_or_else(|| anyhow::anyhow!("cat: {file}: No such file or directory")),
        ["rm", .., file] => {
            shared.phone().files.remove(*file);
            Ok(String::new())
        }
        _ => unknown(words),
    }
}

fn unknown<T>(words: &[&str]) -> Result<T> {
    bail!("not answered by the simulated phone: {words:?}")
}
