//! Files that are fetched once into the cache, each pinned by its SHA-256.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use sha2::{Digest, Sha256};
use ureq::tls::{RootCerts, TlsConfig};

use crate::ModelError;

const MAX_BYTES: u64 = 2 << 30;

pub(crate) fn cache_folder() -> PathBuf {
    dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("tapsight")
}

/// A file of a Hugging Face repository, from the cache if it is there.
pub(crate) fn from_hub(repository: &str, file: &str, sha256: &str) -> Result<PathBuf, ModelError> {
    let path = cache_folder().join(repository).join(file);
    if !is_whole(&path, sha256) {
        let hub = std::env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".into());
        let url = format!("{}/{repository}/resolve/main/{file}", hub.trim_end_matches('/'));
        log::info!("downloading {repository}/{file}, once");
        fetch(&url, &path, sha256).map_err(|cause| ModelError::Download { url, path: path.clone(), cause })?;
    }
    Ok(path)
}

/// Whether a cached file is there, and not cut short by a full disk or a crash. Hashing is slow, so a file beside it
/// keeps the length that it had when its hash was right.
pub(crate) fn is_whole(path: &Path, sha256: &str) -> bool {
    let Ok(length) = path.metadata().map(|file| file.len().to_string()) else { return false };
    let note = path.with_added_extension("length");
    if std::fs::read_to_string(&note).is_ok_and(|checked| checked == length) {
        return true;
    }
    let is_right = std::fs::File::open(path).and_then(|file| copy(file, std::io::sink(), sha256)).is_ok();
    if is_right {
        // In a cache that cannot be written to, the file is hashed every time.
        std::fs::write(note, length).ok();
    }
    is_right
}

/// TLS that trusts what the system trusts.
#[expect(deprecated, reason = "ring lacks post-quantum ciphers, but builds without CMake")]
pub fn system_tls() -> TlsConfig {
    let ciphers = Arc::new(rustls::crypto::ring::default_provider());
    TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(ciphers).build()
}

// hf-hub trusts only its bundled roots and sets no time-out, so it fails behind a company's proxy and can hang.
fn fetch(url: &str, path: &Path, sha256: &str) -> Result<(), String> {
    let config = ureq::Agent::config_builder()
        .tls_config(system_tls())
        .timeout_resolve(Some(Duration::from_secs(10)))
        .timeout_connect(Some(Duration::from_secs(10)))
        .timeout_recv_response(Some(Duration::from_secs(120)))
        .timeout_recv_body(Some(Duration::from_secs(1800)));
    let body = config.build().new_agent().get(url).call().map_err(|error| error.to_string())?.into_body();
    let style =
        ProgressStyle::with_template("{bar:40} {bytes}/{total_bytes} {eta}").map_err(|error| error.to_string())?;
    let bar = ProgressBar::new(body.content_length().unwrap_or(0)).with_style(style);
    let stored = store(bar.wrap_read(body.into_reader()), path, sha256);
    bar.finish_and_clear();
    stored.map_err(|error| error.to_string())
}

/// Puts `source` at `path` only if it is whole and right, so that whatever is in the cache can be trusted.
pub(crate) fn store(source: impl Read, path: &Path, sha256: &str) -> std::io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    copy(source, &mut file, sha256)?;
    file.persist(path)?;
    Ok(())
}

/// Fails, once all is copied, unless that has this hash.
fn copy(source: impl Read, mut sink: impl Write, sha256: &str) -> std::io::Result<()> {
    let (mut source, mut hash, mut chunk) = (source.take(MAX_BYTES), Sha256::new(), vec![0; 1 << 16]);
    while let count @ 1.. = source.read(&mut chunk)? {
        hash.update(&chunk[..count]);
        sink.write_all(&chunk[..count])?;
    }
    let found: String = hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    if found == sha256 { Ok(()) } else { Err(std::io::Error::other(format!("its SHA-256 is {found}, not {sha256}"))) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_pinned_bytes_are_kept() {
        let abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        assert!(store(&b"abd"[..], &path, abc).unwrap_err().to_string().contains("SHA-256"));
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
        store(&b"abc"[..], &path, abc).unwrap();
        assert_eq!(std::fs::read(&path).unwrap(), b"abc");
        assert!(is_whole(&path, abc));
        std::fs::write(&path, "ab").unwrap();
        assert!(!is_whole(&path, abc));
    }
}
