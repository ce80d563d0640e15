//! The view hierarchy, asked for at most once a screen because a dump takes seconds.

use std::time::{Duration, Instant};

use tapsight_executor::{DeviceError, View, is_same};
use tapsight_screen::Frame;

use crate::{Agent, AgentError};

/// Behind a black frame anything may change unseen.
const BLIND_DUMP_LIFE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(crate) struct Hierarchy {
    /// The latest dump, or its failure, with the frame that it belongs to.
    pub latest: Option<(Frame, Instant, Result<Vec<View>, String>)>,
    pub spent: Duration,
    pub is_expected: bool,
}

impl Hierarchy {
    pub(crate) fn forget(&mut self) {
        self.latest = None;
    }
}

impl Agent {
    /// Says whether the hierarchy will be asked for after the coming actions. Then its dump starts with their input.
    pub fn expect_hierarchy(&mut self, is_expected: bool) {
        self.hierarchy.is_expected = is_expected;
    }

    /// The views behind this frame, which must be the one that shows; or why the dump failed.
    pub fn hierarchy(&mut self, frame: &Frame) -> Result<Result<&[View], &str>, AgentError> {
        let holds = |(old, at, _): &(Frame, Instant, _)| {
            is_same(old, frame) && (!frame.is_black() || self.device.clock().since(*at) < BLIND_DUMP_LIFE)
        };
        let latest = match self.hierarchy.latest.take().filter(holds) {
            Some(latest) => latest,
            None => {
                let start = self.now();
                let views = match self.device.hierarchy() {
                    Err(DeviceError::Failed(_, cause)) => Err(cause),
                    outcome => Ok(outcome?),
                };
                self.hierarchy.spent += self.since(start);
                (frame.clone(), self.now(), views)
            }
        };
        Ok(self.hierarchy.latest.insert(latest).2.as_deref().map_err(String::as_str))
    }
}
