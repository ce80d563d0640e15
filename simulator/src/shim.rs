//! Android's commands, as links to this binary that pass their arguments to the phone.

use std::io::{Read, Write};
use std::net::Shutdown;
use std::os::unix::fs::symlink;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::android::{self, COMMANDS, Reply};
use crate::run::Shared;

/// The host's own programs that a command line may use. None of them deletes or moves a file.
const FILTERS: [&str; 11] = ["sh", "dd", "grep", "head", "tail", "tr", "cut", "wc", "sleep", "base64", "date"];

pub(crate) fn install(shared: &Arc<Shared>) -> Result<()> {
    let bin = shared.folder.join("bin");
    std::fs::create_dir(&bin)?;
    std::fs::create_dir(shared.folder.join("storage"))?;
    for name in COMMANDS {
        symlink(std::env::current_exe()?, bin.join(name))?;
    }
    for name in FILTERS {
        symlink(which::which(name).with_context(|| format!("{name} is missing"))?, bin.join(name))?;
    }
    let (listener, shared) = (UnixListener::bind(bin.join("socket"))?, shared.clone());
    std::thread::spawn(move || {
        for link in listener.incoming().flatten() {
            let shared = shared.clone();
            std::thread::spawn(move || answer(&shared, link));
        }
    });
    Ok(())
}

/// The reply is the status, the length of standard error, then both streams.
fn answer(shared: &Arc<Shared>, mut link: UnixStream) -> std::io::Result<()> {
    let mut request = String::new();
    link.read_to_string(&mut request)?;
    let Reply { stdout, stderr, status } = android::run(shared, &request.split('\0').collect::<Vec<_>>());
    link.write_all(&[&[status][..], &(stderr.len() as u32).to_le_bytes(), stderr.as_bytes()].concat())?;
    link.write_all(&stdout)
}

/// If this process was started under an Android command's name, runs that command and gives its status.
pub fn run_as_shim() -> Option<Result<ExitCode>> {
    let mut words: Vec<String> = std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
    words[0] = Path::new(words.first()?).file_name()?.to_str().filter(|name| COMMANDS.contains(name))?.to_owned();
    let mut ask = || {
        // A command that takes a file is told only its size.
        if words[0] == "tee" || words.iter().any(|word| word == "install-write") {
            let promised = words.windows(2).find(|pair| pair[0] == "-S").and_then(|pair| pair[1].parse().ok());
            let mut file = std::io::stdin().take(promised.unwrap_or(u64::MAX));
            words.push(std::io::copy(&mut file, &mut std::io::sink())?.to_string());
        }
        words.extend(std::env::var("CLASSPATH").ok().filter(|_| words[0] == "app_process"));
        let mut link = UnixStream::connect(Path::new(&std::env::var("PATH")?).join("socket"))?;
        link.write_all(words.join("\0").as_bytes())?;
        link.shutdown(Shutdown::Write)?;
        let mut header = [0; 5];
        link.read_exact(&mut header)?;
        let [status, length @ ..] = header;
        std::io::copy(&mut (&link).take(u32::from_le_bytes(length).into()), &mut std::io::stderr())?;
        std::io::copy(&mut link, &mut std::io::stdout())?;
        Ok(ExitCode::from(status))
    };
    Some(ask())
}
