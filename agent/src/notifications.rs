//! Waiting out a heads-up notification that hides a target.

use std::time::Duration;

use tapsight_matching::Match;
use tapsight_screen::Element;

use crate::{Agent, AgentError, Sight};

/// A heads-up goes by itself after five seconds, unless it is a call or an alarm.
const LONGEST_SHOWING: Duration = Duration::from_secs(10);
const BETWEEN_QUESTIONS: Duration = Duration::from_millis(300);

impl Agent {
    /// Waits if a notification may be why a target was not found, or lies over one that only the hierarchy has. Says
    /// whether it waited. What is seen within a notification is the notification's, and can be touched.
    pub(crate) fn wait_out_notification(
        &mut self,
        found: &Result<(Element, Sight), AgentError>,
    ) -> Result<bool, AgentError> {
        let point = match found {
            Err(AgentError::Unmatched { outcome: Match::NotFound(_), .. } | AgentError::Gone(_)) => None,
            Ok((element, sight)) if element.point.y < sight.frame.bounds().centre().y && !is_seen(element, sight) => {
                Some(element.point)
            }
            _ => return Ok(false),
        };
        let (start, mut has_waited) = (self.now(), false);
        while self.device.notification_area()?.is_some_and(|area| point.is_none_or(|point| area.contains(point))) {
            if self.since(start) > LONGEST_SHOWING {
                let stays = "a notification lies over the target and does not go; answer or dismiss it";
                return point.map_or(Ok(false), |_| Err(AgentError::Unsure(stays.into())));
            }
            self.device.clock().sleep(BETWEEN_QUESTIONS);
            has_waited = true;
        }
        if has_waited {
            self.hierarchy.forget();
            self.settle()?;
        }
        Ok(has_waited)
    }
}

fn is_seen(element: &Element, sight: &Sight) -> bool {
    let texts = sight.screen.live_texts().map(|line| line.bounds);
    texts.chain(sight.screen.elements.iter().map(|each| each.bounds)).any(|seen| seen.overlap(element.bounds) > 0.8)
}
