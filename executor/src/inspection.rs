//! What the device knows and its pixels do not show: the view hierarchy, and crashes.

use std::time::{Duration, UNIX_EPOCH};

use crate::parse::{hierarchy, logcat};
use crate::{Crash, Device, DeviceError, View};

/// `uiautomator` waits this long for an idle screen before it gives up.
const IDLE_WAIT: Duration = Duration::from_secs(10);

impl Device {
    /// The views of the window in front, in a frame's pixels. It takes seconds, and is [`DeviceError::Failed`] on a
    /// screen that keeps animating.
    pub fn hierarchy(&mut self) -> Result<Vec<View>, DeviceError> {
        // A failed dump leaves the old file in place, so each has a name of its own.
        let file = format!("/data/local/tmp/tapsight-{}.xml", UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos());
        self.check_interrupt()?;
        let output = self.send(
            &format!("uiautomator dump {file} 2>&1; cat {file} 2>/dev/null; rm -f {file} 2>/dev/null"),
            true,
            self.timeouts.command + IDLE_WAIT,
        )?;
        let mut views = hierarchy::parse(&String::from_utf8_lossy(&output.stdout))
            .map_err(|cause| DeviceError::Failed("uiautomator dump".into(), cause))?;
        for view in &mut views {
            view.bounds = self.frame_box(view.bounds)?;
        }
        Ok(views)
    }

    /// Pixels to one of Android's density-independent pixels, where the device says.
    pub fn density(&self) -> Result<Option<f32>, DeviceError> {
        // Physical density: 420, and then perhaps an override.
        let answer = self.query("wm density")?.text();
        Ok(answer
            .split_whitespace()
            .last()
            .and_then(|dots| dots.parse::<u16>().ok())
            .map(|dots| f32::from(dots) / 160.0))
    }

    /// The last lines that a running app has logged, the oldest first; none if it is not running.
    pub fn recent_log(&self, package: &str, count: usize) -> Result<Vec<String>, DeviceError> {
        let pids = self.query(&format!("pidof {}", crate::quote(package)))?.text();
        let Some(pid) = pids.split_whitespace().next().and_then(|pid| pid.parse::<u32>().ok()) else {
            return Ok(Vec::new());
        };
        // `-t` counts the lines of all processes, before `--pid` filters them.
        let log = self.query(&format!("logcat -v time -d -t 5000 --pid={pid}"))?.text();
        let lines: Vec<_> =
            log.lines().filter(|line| !line.starts_with("-----")).map(tapsight_screen::one_line).collect();
        Ok(lines[lines.len().saturating_sub(count)..].to_vec())
    }

    /// Every app's crashes and ANRs that are still in the log.
    pub fn crashes(&self) -> Result<Vec<Crash>, DeviceError> {
        let log =
            self.query("logcat -v time -b crash -t 2000 -d; logcat -v time -b main -b system -d -s ActivityManager:E")?;
        Ok(logcat::crashes(&String::from_utf8_lossy(&log.stdout)))
    }
}
