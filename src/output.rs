//! Results on standard output, and everything else on standard error.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use unicode_width::UnicodeWidthStr;

static IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// Prints a line. A closed pipe is no error, so that the command still ends with the status that it has earned.
pub fn print(line: impl Display) -> io::Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => IS_CLOSED.store(true, Ordering::Relaxed),
        outcome => outcome?,
    }
    Ok(())
}

/// Whether the reader of standard output has gone, which ends a command that would otherwise run for ever.
#[cfg(feature = "voice")]
pub fn is_closed() -> bool {
    IS_CLOSED.load(Ordering::Relaxed)
}

pub fn print_json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    Ok(print(serde_json::to_string(value)?)?)
}

/// Prints rows in aligned columns.
pub fn print_table<const N: usize>(rows: &[[String; N]]) -> io::Result<()> {
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    rows.iter().try_for_each(|row| {
        let cells = row.iter().zip(widths).map(|(cell, width)| format!("{cell}{}  ", " ".repeat(width - cell.width())));
        print(cells.collect::<String>().trim_end())
    })
}

pub fn progress(line: impl Display) {
    // With standard error closed there is nowhere left to complain.
    writeln!(io::stderr(), "{line}").ok();
}

pub fn note(message: impl Display) {
    progress(format_args!("tapsight: {message}"));
}

/// Our own errors already hold their cause, so a cause that repeats is left out.
pub fn report(error: &anyhow::Error) {
    note(
        error
            .chain()
            .map(ToString::to_string)
            .reduce(|all, cause| if all.contains(&cause) { all } else { format!("{all}: {cause}") })
            .unwrap_or_default(),
    );
}

struct Warnings;

impl log::Log for Warnings {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target().starts_with("tapsight")
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            note(format_args!(
                "{}{}",
                if record.level() <= log::Level::Warn { "warning: " } else { "" },
                record.args()
            ));
        }
    }

    fn flush(&self) {}
}

pub fn show_warnings() {
    if log::set_logger(&Warnings).is_ok() {
        let asked = std::env::var("TAPSIGHT_LOG").ok().and_then(|level| level.parse().ok());
        log::set_max_level(asked.unwrap_or(log::LevelFilter::Info));
    }
}

/// Leaves the file as it was unless all can be written.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let (path, old) = (path.canonicalize().unwrap_or(path.to_owned()), path.metadata().ok());
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A pipe or a terminal cannot be replaced.
        return std::fs::write(path, bytes);
    }
    let mut new = tempfile::Builder::new().make_in(path.with_file_name(""), |path| File::create_new(path))?;
    old.map_or(Ok(()), |old| new.as_file().set_permissions(old.permissions()))?;
    new.as_file_mut().write_all(bytes)?;
    new.as_file().sync_all()?;
    Ok(new.persist(path).map(drop)?)
}

/// Writes a file whole or not at all, and makes its folder if need be.
pub fn save(path: &Path, bytes: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let written = std::fs::create_dir_all(path.with_file_name("")).and_then(|()| replace(path, bytes.as_ref()));
    written.map_err(|error| anyhow::anyhow!("{} cannot be written ({error}); name another file", path.display()))
}
