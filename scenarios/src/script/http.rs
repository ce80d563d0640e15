//! The requests behind JavaScript's `http`.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

const PATIENCE: Duration = Duration::from_secs(60);
const MOST_BODY_BYTES: u64 = 16 << 20;

#[derive(Deserialize)]
struct Request {
    url: String,
    method: String,
    headers: BTreeMap<String, Value>,
    body: Option<String>,
}

pub(super) fn send(request: &str) -> Result<Value, String> {
    let send = || -> Result<Value, Box<dyn std::error::Error>> {
        let Request { url, method, headers, body } = serde_json::from_str(request)?;
        let mut builder = ureq::http::Request::builder().method(method.to_uppercase().as_str()).uri(url);
        for (name, value) in headers {
            builder = builder.header(name, value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        }
        let config = ureq::Agent::config_builder()
            .tls_config(tapsight_models::system_tls())
            .http_status_as_error(false)
            .timeout_global(Some(PATIENCE));
        let client = config.build().new_agent();
        let mut reply = match body {
            Some(body) => client.run(builder.body(body)?)?,
            None => client.run(builder.body(())?)?,
        };
        let headers: BTreeMap<_, _> = reply
            .headers()
            .iter()
            .map(|(name, value)| (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into_owned()))
            .collect();
        let body = reply.body_mut().with_config().limit(MOST_BODY_BYTES).read_to_vec()?;
        Ok(
            json!({"ok": reply.status().is_success(), "status": reply.status().as_u16(), "headers": headers, "body": String::from_utf8_lossy(&body)}),
        )
    };
    send().map_err(|error| format!("the HTTP request failed: {error}"))
}
