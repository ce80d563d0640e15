//! A model served by Ollama, held to a JSON schema and a deadline.

use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use url::Url;

use crate::ModelError;
use crate::http::{Failure, post_json};

/// Enough for an answer about a full screen, and a stop for a model that never ends.
const MOST_TOKENS: i32 = 2048;

/// One model on the server that `OLLAMA_HOST` names.
pub struct Ollama {
    url: Url,
    model: String,
    patience: Duration,
}

impl Ollama {
    /// Does not connect yet. Each question fails once it has taken `patience`.
    pub fn new(model: &str, patience: Duration) -> Result<Self, ModelError> {
        let host = std::env::var("OLLAMA_HOST").unwrap_or_default();
        let url = address(&host).ok_or_else(|| {
            ModelError::Ollama(format!("OLLAMA_HOST={host:?} is no address; give one like localhost:11434"))
        })?;
        Ok(Self { url, model: model.to_owned(), patience })
    }

    /// The model's answer to a prompt and perhaps a picture. It is JSON, but the caller must still check its sense.
    pub fn ask(&self, prompt: &str, png: Option<&[u8]>, schema: Value) -> Result<Value, ModelError> {
        let Self { url, model, patience } = self;
        let fault = |what: String| ModelError::Ollama(format!("Ollama at {url} {what}"));
        let request = json!({
            "model": model,
            "prompt": prompt,
            "images": Vec::from_iter(png.map(|bytes| STANDARD.encode(bytes))),
            "format": schema,
            "stream": false,
            "options": {"temperature": 0.0, "num_predict": MOST_TOKENS},
        });
        let reply =
            post_json(&format!("{url}api/generate"), None, &request, *patience).map_err(|failure| match failure {
                Failure::TimedOut => fault(format!(
                    "gave no answer in {} s; raise --ollama-timeout or choose a smaller model",
                    patience.as_secs_f32()
                )),
                other => fault(format!(
                    "failed ({other}); check that `ollama serve` runs and that `ollama pull {model}` was done"
                )),
            })?;
        serde_json::from_str(reply["response"].as_str().unwrap_or_default())
            .map_err(|_| fault("answered with something other than JSON; choose another --ollama-model".into()))
    }
}

/// Reads a host as Ollama's own command does: the scheme and the port may be left out.
fn address(host: &str) -> Option<Url> {
    let host = host.trim();
    if host.contains("://") {
        let url = Url::parse(&format!("{}/", host.trim_end_matches('/'))).ok();
        return url.filter(|url| matches!(url.scheme(), "http" | "https") && url.has_host());
    }
    let name = if host.is_empty() || host.starts_with(':') { "127.0.0.1" } else { "" };
    let has_port = host.rsplit_once(':').is_some_and(|(_, port)| !port.contains(']'));
    Url::parse(&format!("http://{name}{host}{}", if has_port { "" } else { ":11434" })).ok()
}

#[cfg(test)]
mod tests {
    use super::address;

    #[test]
    fn hosts_are_read_as_ollama_reads_them() {
        for (host, url) in [
            ("", "http://127.0.0.1:11434/"),
            (":99", "http://127.0.0.1:99/"),
            ("localhost", "http://localhost:11434/"),
            ("[::1]", "http://[::1]:11434/"),
            ("localhost:80", "http://localhost/"),
            ("https://localhost/ollama", "https://localhost/ollama/"),
        ] {
            assert_eq!(address(host).unwrap().as_str(), url);
        }
        for bad in ["two words", "ftp://localhost", "localhost:port"] {
            assert_eq!(address(bad), None, "{bad}");
        }
    }
}
