//! The fake phone as each part of a device, and as an agent's vision.

use std::path::Path;
use std::time::{Duration, Instant};

use tapsight_agent::Vision;
use tapsight_executor::{Clock, Device, DeviceError, FrameSource, InputSink, Output, Shell};
use tapsight_perception::ModelError;
use tapsight_screen::{Frame, Input, Screen};

use crate::{APP, FakePhone, Phone};

/// What one screenshot costs on the virtual clock.
const CAPTURE_TIME: Duration = Duration::from_millis(100);

impl Clock for FakePhone {
    fn now(&self) -> Instant {
        let phone = self.lock();
        phone.booted + phone.ui.uptime
    }

    fn sleep(&self, duration: Duration) {
        self.lock().ui.uptime += duration;
    }
}

impl FrameSource for FakePhone {
    fn capture(&self, _: &Device) -> Result<Frame, DeviceError> {
        let Phone { app, ui, frames, .. } = &mut *self.lock();
        ui.uptime += CAPTURE_TIME;
        Ok(frames.draw(ui.screen(app)))
    }
}

impl Vision for FakePhone {
    fn see(&mut self, frame: &Frame) -> Result<Screen, ModelError> {
        Ok(self.lock().frames.screen_of(frame))
    }
}

impl InputSink for FakePhone {
    fn send(&self, _: &Device, input: &Input) -> Result<(), DeviceError> {
        let Phone { app, ui, inputs, .. } = &mut *self.lock();
        inputs.push(input.clone());
        ui.take(input, app);
        Ok(())
    }
}

impl Shell for FakePhone {
    fn run(&self, _: &Device, command: &str, _: bool, _: Duration) -> Result<Output, DeviceError> {
        let ui = &mut self.lock().ui;
        let answer = match command.split(' ').collect::<Vec<_>>()[..] {
            ["getprop", "sys.boot_completed"] => "1".into(),
            ["dumpsys", "window"] => format!(
                "mCurrentFocus=Window{{1 u0 {}/.Main}}\nInsetsSource type=ime frame=[0,1][1,2] visible={}",
                if ui.page().is_empty() { "org.example.launcher" } else { APP },
                ui.focus.is_some()
            ),
            ["pm", "list", "packages", ..] => format!("package:{APP}"),
            _ if command.contains("logcat") => ui.crash_log.clone(),
            ["monkey", "-p", APP, ..] => {
                ui.launch();
                String::new()
            }
            ["monkey", ..] => "monkey aborted".into(),
            ["am", "force-stop", APP] => {
                ui.stop();
                String::new()
            }
            ["uiautomator", ..] => "ERROR: this phone has no view hierarchy".into(),
            _ => String::new(),
        };
        let mut output = Output::default();
        output.stdout = answer.into();
        Ok(output)
    }

    fn run_with_file(&self, _: &Device, command: &str, _: &Path) -> Result<Output, DeviceError> {
        Err(DeviceError::Failed(command.into(), "this phone has no files".into()))
    }
}
