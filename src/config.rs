//! The optional config file.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use crate::settings::Settings;

const MOST_BYTES: u64 = 1 << 20;

/// `TAPSIGHT_CONFIG`, which must exist, or the usual place if a file is there.
pub fn path() -> Option<PathBuf> {
    let usual = || dirs::config_dir().map(|folder| folder.join("tapsight/config.toml")).filter(|path| path.exists());
    std::env::var_os("TAPSIGHT_CONFIG").filter(|path| !path.is_empty()).map(PathBuf::from).or_else(usual)
}

pub fn load() -> Result<Settings> {
    path().map_or_else(
        || Ok(Settings::default()),
        |path| read(&path).with_context(|| format!("the config file {}", path.display())),
    )
}

fn read(path: &Path) -> Result<Settings> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MOST_BYTES, "it is over the limit of 1 MiB");
    let mut settings = parse(&bytes)?;
    settings.models = settings.models.map(|models| path.with_file_name("").join(models));
    Ok(settings)
}

fn parse(bytes: &[u8]) -> Result<Settings> {
    let (text, _, is_garbled) = encoding_rs::UTF_8.decode(bytes);
    ensure!(!is_garbled, "it is not Unicode text; save it as UTF-8");
    toml::from_str(&text).map_err(|error| anyhow!("{}", error.to_string().trim_end()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_reads_the_same_however_it_was_saved() {
        let text = "detector = \"Heuristic\"\r\ntimeout = 30\r\n";
        let wanted = Settings { detector: "heuristic".parse().ok(), timeout: Some(30), ..Settings::default() };
        let marked = format!("\u{feff}{text}");
        for bytes in [
            text.into(),
            marked.clone().into_bytes(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
        ] {
            assert_eq!(parse(&bytes).unwrap(), wanted);
        }
    }

    #[test]
    fn a_mistyped_key_is_named_with_its_line_and_the_choices() {
        let message = parse(b"\ndetecter = \"onnx\"").unwrap_err().to_string();
        assert!(
            message.contains("line 2") && message.contains("`detecter`") && message.contains("`detector`"),
            "{message}"
        );
    }
}
