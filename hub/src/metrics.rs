//! Counts of this copy's requests, for Prometheus. They name no account.

use std::fmt;
use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

pub(crate) const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
const BUCKET_SECONDS: [f64; 6] = [0.005, 0.01, 0.025, 0.05, 0.1, 1.0];

pub(crate) struct Metrics {
    registry: Registry,
    requests: Family<[(&'static str, u16); 1], Counter>,
    seconds: Histogram,
}

impl Default for Metrics {
    fn default() -> Self {
        let (mut registry, requests, seconds) =
            (Registry::with_prefix("tapsight_hub"), Family::default(), Histogram::new(BUCKET_SECONDS));
        registry.register("requests", "Requests by status", requests.clone());
        registry.register("request_seconds", "Time to answer", seconds.clone());
        Self { registry, requests, seconds }
    }
}

impl Metrics {
    pub(crate) fn count(&self, status: u16, took: Duration) {
        self.requests.get_or_create(&[("status", status)]).inc();
        self.seconds.observe(took.as_secs_f64());
    }
}

impl fmt::Display for Metrics {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        prometheus_client::encoding::text::encode(to, &self.registry)
    }
}
