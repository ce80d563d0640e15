//! The file in which the token outlasts the server, so that an open page finds its way back.

use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::Console;

const VERSION: u32 = 1;

/// The token's file cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("the console's token cannot be kept in {0} ({1}); start it with --new-token, or set TAPSIGHT_DATA")]
pub struct TokenError(String, io::Error);

#[derive(Serialize, Deserialize)]
struct Kept {
    version: u32,
    token: String,
}

fn read(path: &Path) -> io::Result<String> {
    let Kept { version, token } = serde_json::from_slice(&std::fs::read(path)?)?;
    let is_token = token.len() == 32 && token.bytes().all(|byte| byte.is_ascii_hexdigit());
    (version == VERSION && is_token).then_some(token).ok_or(io::Error::other("it holds no token of this version"))
}

fn write(path: &Path, token: &str) -> io::Result<()> {
    std::fs::create_dir_all(path.with_file_name(""))?;
    // Only its owner can read a temporary file.
    let mut file = tempfile::NamedTempFile::new_in(path.with_file_name(""))?;
    file.write_all(&serde_json::to_vec(&Kept { version: VERSION, token: token.to_owned() })?)?;
    Ok(file.persist(path).map(drop)?)
}

impl Console {
    /// Takes the token that this file holds. If there is no file, or with `renews`, it keeps its own there.
    pub fn keeping_token(self, path: &Path, renews: bool) -> Result<Self, TokenError> {
        let token =
            if path.exists() && !renews { read(path) } else { write(path, &self.token).map(|()| self.token.clone()) };
        Ok(Self { token: token.map_err(|error| TokenError(path.display().to_string(), error))?, ..self })
    }
}
