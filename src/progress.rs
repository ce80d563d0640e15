//! A run of scenarios as it goes: plain lines, and in a terminal a spinner for each device below them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use tapsight_scenarios::{Event, FlowResult, Status, StepResult, Verdict};
use tapsight_screen::one_line;

use crate::output;

/// The report has more of the app's log.
const LOG_LINES: usize = 5;

pub struct Progress {
    spinners: MultiProgress,
    by_device: Mutex<HashMap<String, ProgressBar>>,
    names_devices: bool,
    results: PathBuf,
}

impl Progress {
    pub fn new(names_devices: bool, results: &Path) -> Self {
        Self { spinners: MultiProgress::new(), by_device: Mutex::default(), names_devices, results: results.to_owned() }
    }

    pub fn show(&self, event: Event) {
        match event {
            Event::FlowStarted { device, flow } => self.say(device, 0, flow.name()),
            Event::StepStarted { device, title, depth, holds_steps } => {
                self.spinner(device).with_elapsed(Duration::ZERO).set_message(title.to_owned());
                if holds_steps {
                    self.say(device, depth + 1, &format!("> {title}"));
                }
            }
            Event::StepEnded { device, step, holds_steps }
                if !holds_steps || matches!(step.status, Status::Skipped | Status::Warned) =>
            {
                self.step(device, step)
            }
            Event::FlowEnded { flow } => self.flow(flow),
            _ => {}
        }
    }

    fn step(&self, device: &str, step: &StepResult) {
        let mark = match step.status {
            Status::Passed => '✓',
            Status::Warned => '!',
            Status::Skipped => '-',
            _ => '✗',
        };
        let source = if step.needed_hierarchy { ", by the hierarchy" } else { "" };
        self.say(device, step.depth + 1, &format!("{mark} {} ({:.1} s{source})", step.title, step.seconds));
        let reason =
            step.message.iter().filter(|_| step.status == Status::Warned).flat_map(|message| message.lines().next());
        step.notes.iter().map(String::as_str).chain(reason).for_each(|note| self.say(device, step.depth + 3, note));
    }

    fn flow(&self, flow: &FlowResult) {
        let word = match flow.verdict {
            Verdict::Passed => "passed",
            Verdict::Flaky => "flaky",
            Verdict::Skipped => "skipped",
            Verdict::Failed => "FAILED",
            _ => "ERROR",
        };
        let device =
            if self.names_devices && !flow.device.is_empty() { format!(" on {}", flow.device) } else { String::new() };
        let pictures =
            flow.evidence(&self.results).into_iter().map(|(caption, path)| format!("{caption}: {}", path.display()));
        let log =
            flow.app_log[flow.app_log.len().saturating_sub(LOG_LINES)..].iter().map(|line| format!("Log: {line}"));
        let lines =
            flow.failure.iter().flat_map(|failure| failure.lines()).map(String::from).chain(pictures).chain(log);
        let failure: String = lines.map(|line| format!("\n    {}", one_line(&line))).collect();
        // A full disk must not end the run, whose report may go elsewhere.
        self.spinners
            .suspend(|| output::print(format_args!("{word}: {}{device} ({:.1} s){failure}", flow.name, flow.seconds)))
            .ok();
    }

    fn say(&self, device: &str, depth: usize, text: &str) {
        let device = if self.names_devices { format!("[{device}] ") } else { String::new() };
        self.spinners.suspend(|| output::progress(format_args!("{device}{}{}", "  ".repeat(depth), one_line(text))));
    }

    fn spinner(&self, device: &str) -> ProgressBar {
        let new = || {
            let style = ProgressStyle::with_template("  {spinner} {prefix:.dim} {wide_msg} {elapsed:.dim}")
                .unwrap_or_else(|_| ProgressStyle::default_spinner());
            let spinner =
                self.spinners.add(ProgressBar::new_spinner().with_style(style).with_prefix(device.to_owned()));
            spinner.enable_steady_tick(Duration::from_millis(120));
            spinner
        };
        self.by_device
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(device.to_owned())
            .or_insert_with(new)
            .clone()
    }
}
