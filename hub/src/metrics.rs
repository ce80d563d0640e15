//! Counts of this copy's requests, in Prometheus's text format. They name no account.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

const BUCKET_SECONDS: [f64; 7] = [0.005, 0.01, 0.025, 0.05, 0.1, 1.0, f64::INFINITY];

#[derive(Default)]
pub(crate) struct Metrics {
    by_status: BTreeMap<u16, u64>,
    buckets: [u64; BUCKET_SECONDS.len()],
    seconds: f64,
}

impl Metrics {
    pub(crate) fn count(&mut self, status: u16, took: Duration) {
        *self.by_status.entry(status).or_default() += 1;
        self.seconds += took.as_secs_f64();
        self.buckets
            .iter_mut()
            .zip(BUCKET_SECONDS)
            .for_each(|(count, most)| *count += u64::from(took.as_secs_f64() <= most));
    }
}

impl fmt::Display for Metrics {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(to, "# TYPE tapsight_hub_requests_total counter")?;
        self.by_status.iter().try_for_each(|(status, count)| {
            writeln!(to, "tapsight_hub_requests_total{{status=\"{status}\"}} {count}")
        })?;
        writeln!(to, "# TYPE tapsight_hub_request_seconds histogram")?;
        for (count, most) in self.buckets.iter().zip(BUCKET_SECONDS) {
            writeln!(
                to,
                "tapsight_hub_request_seconds_bucket{{le=\"{}\"}} {count}",
                most.to_string().replace("inf", "+Inf")
            )?;
        }
        writeln!(to, "tapsight_hub_request_seconds_sum {}", self.seconds)?;
        writeln!(to, "tapsight_hub_request_seconds_count {}", self.by_status.values().sum::<u64>())
    }
}
