//! What the device knows and its pixels do not show: the view hierarchy, and crashes.

use std::time::{Duration, UNIX_EPOCH};

use tapsight_screen::Frame;

use crate::parse::{hierarchy, logcat};
use crate::{Crash, Device, DeviceError, Settled, View};

/// `uiautomator` waits this long for an idle screen before it gives up.
const IDLE_WAIT: Duration = Duration::from_secs(10);
const NOW: &str = "now:";

impl Device {
    /// The views of the app's windows (before Android 11, of the one in front), in a frame's pixels. It takes seconds, and is [`DeviceError::Failed`] on a
    /// screen that keeps animating.
    pub fn hierarchy(&mut self) -> Result<Vec<View>, DeviceError> {
        self.dump_views()
    }

    /// As [`Device::settle`], with the hierarchy dumped meanwhile, since a dump begins by waiting for an idle screen.
    /// There are no views if the dump failed, or ended before the screen was still.
    pub fn settle_and_dump(&mut self, before: Option<&Frame>) -> Result<(Settled, Option<Vec<View>>), DeviceError> {
        let device = &*self;
        std::thread::scope(|scope| {
            let dump = scope.spawn(|| device.dump_views());
            let settled = device.wait_for_stillness(before, &mut |_| {})?;
            let is_current = settled.is_still && !dump.is_finished();
            let views = dump.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            Ok((settled, views.ok().filter(|_| is_current)))
        })
    }

    fn dump_views(&self) -> Result<Vec<View>, DeviceError> {
        // An Android that has no `--windows` ignores it.
        // A failed dump leaves the old file in place, so each has a name of its own.
        let file = format!("/data/local/tmp/tapsight-{}.xml", UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos());
        self.check_interrupt()?;
        let output = self.send(
            &format!("uiautomator dump --windows {file} 2>&1; cat {file} 2>/dev/null; rm -f {file} 2>/dev/null"),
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
        self.crashes_since(None).map(|(crashes, _)| crashes)
    }

    /// Those from a moment of the log on, and the present moment for a later call. The whole log holds megabytes.
    pub fn crashes_since(&self, moment: Option<&str>) -> Result<(Vec<Crash>, Option<String>), DeviceError> {
        let [crash, main] = moment.map_or([" -t 2000".into(), String::new()], |moment| {
            [(); 2].map(|()| format!(" -t {}", crate::quote(moment)))
        });
        let log = self.query(&format!(
            "date '+{NOW}%m-%d %H:%M:%S.000'; logcat -v time -b crash{crash} -d; logcat -v time -b main -b system{main} -d -s ActivityManager:E"
        ))?;
        let log = String::from_utf8_lossy(&log.stdout);
        let now = log.lines().next().and_then(|line| line.strip_prefix(NOW)).map(|now| now.trim().to_owned());
        Ok((logcat::crashes(&log), now))
    }
}
