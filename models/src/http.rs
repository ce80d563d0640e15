//! One JSON request to a model's server.

use std::time::Duration;

use serde_json::Value;

use crate::system_tls;

/// How much of a server's complaint is repeated.
const MAX_COMPLAINT_CHARS: usize = 200;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("no answer in time")]
    TimedOut,
    #[error("status {status}: {complaint}")]
    Refused { status: u16, complaint: String, retry_after: Option<Duration> },
    #[error("{0}")]
    Other(String),
}

impl From<ureq::Error> for Failure {
    fn from(error: ureq::Error) -> Self {
        if matches!(error, ureq::Error::Timeout(_)) { Self::TimedOut } else { Self::Other(error.to_string()) }
    }
}

/// Follows no redirect, so that the key goes nowhere but to `url`.
pub(crate) fn post_json(url: &str, key: Option<&str>, body: &Value, timeout: Duration) -> Result<Value, Failure> {
    let config = ureq::Agent::config_builder().tls_config(system_tls()).timeout_global(Some(timeout));
    let request = config.http_status_as_error(false).max_redirects(0).build().new_agent().post(url);
    let request =
        key.into_iter().fold(request, |request, key| request.header("Authorization", format!("Bearer {key}")));
    let mut reply = request.content_type("application/json").send(body.to_string())?;
    let text = reply.body_mut().read_to_string()?;
    if reply.status().is_success() {
        return serde_json::from_str(&text).map_err(|_| Failure::Other("its answer is not JSON".into()));
    }
    let seconds = reply.headers().get("Retry-After").and_then(|value| value.to_str().ok()?.parse().ok());
    let text = key.into_iter().fold(text, |text, key| text.replace(key, "••••"));
    let complaint = text.chars().filter(|c| !c.is_control()).take(MAX_COMPLAINT_CHARS).collect();
    Err(Failure::Refused { status: reply.status().as_u16(), complaint, retry_after: seconds.map(Duration::from_secs) })
}
