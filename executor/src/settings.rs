//! The device's own settings. Each that is changed is put back when the [`Device`] is dropped.

use std::sync::PoisonError;
use std::time::Duration;

use tapsight_screen::one_line;

use crate::{Device, DeviceError, quote};

const PROVIDERS: [&str; 3] = ["gps", "network", "fused"];

/// Something of the system's that is on or off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Switch {
    /// Airplane mode. Changing it needs Android 11.
    AirplaneMode,
    /// The dark theme. It needs Android 10.
    DarkMode,
}

impl Switch {
    /// The command that prints it, and the words after it that turn it off and on.
    fn command(self) -> (&'static str, [&'static str; 2]) {
        match self {
            Self::AirplaneMode => ("cmd connectivity airplane-mode", ["disable", "enable"]),
            Self::DarkMode => ("cmd uimode night", ["no", "yes"]),
        }
    }
}

impl Device {
    /// The word that would set it as it is now, such as `enable` or `auto`.
    fn state(&self, switch: Switch) -> Result<String, DeviceError> {
        let command = switch.command().0;
        // "enabled", or "Night mode: yes"
        let answer = one_line(&self.query(command)?.text());
        let word = answer.rsplit(' ').next().unwrap_or_default().trim_end_matches('d');
        let is_known = ["enable", "disable", "yes", "no", "auto"].contains(&word) || word.starts_with("custom");
        if is_known { Ok(word.to_owned()) } else { Err(DeviceError::Failed(command.into(), answer)) }
    }

    /// Whether it is on.
    pub fn is_on(&self, switch: Switch) -> Result<bool, DeviceError> {
        Ok(self.state(switch)? == switch.command().1[1])
    }

    /// Turns it on or off.
    pub fn set(&mut self, switch: Switch, on: bool) -> Result<(), DeviceError> {
        let (command, words) = switch.command();
        self.remember(command, format!("{command} {}", quote(&self.state(switch)?)));
        self.run(&format!("{command} {}", words[usize::from(on)])).map(drop)
    }

    /// Holds the display at this many quarter turns from its natural orientation.
    pub fn rotate(&mut self, turns: u8) -> Result<(), DeviceError> {
        self.put("system accelerometer_rotation", 0)?;
        self.put("system user_rotation", turns % 4)
    }

    /// Turns the system's animations off.
    pub fn disable_animations(&mut self) -> Result<(), DeviceError> {
        ["global window_animation_scale", "global transition_animation_scale", "global animator_duration_scale"]
            .into_iter()
            .try_for_each(|name| self.put(name, 0))
    }

    fn put(&mut self, name: &'static str, value: u8) -> Result<(), DeviceError> {
        let undo = match one_line(&self.query(&format!("settings get {name}"))?.text()).as_str() {
            "null" => format!("settings delete {name}"),
            old => format!("settings put {name} {}", quote(old)),
        };
        self.remember(name, undo);
        self.run_privileged("settings put", &format!("settings put {name} {value}")).map(drop)
    }

    /// Only the first change to a setting knows the user's own value.
    fn remember(&self, setting: &'static str, undo: String) {
        let mut known = self.undo.lock().unwrap_or_else(PoisonError::into_inner);
        if known.iter().all(|(changed, _)| *changed != setting) {
            known.push((setting, undo));
        }
    }

    /// Whether it says that it is an emulator.
    pub fn is_emulator(&self) -> Result<bool, DeviceError> {
        Ok(self.property("ro.kernel.qemu")? == "1" || self.property("ro.boot.qemu")? == "1")
    }

    /// Tells it where it is: an emulator through its console, and a phone through test providers, which need Android 12.
    pub fn set_location(&self, latitude: f64, longitude: f64) -> Result<(), DeviceError> {
        let fix = ["geo", "fix", &longitude.to_string(), &latitude.to_string()];
        if self.is_emulator()? && self.shell.tell_emulator(&fix)? {
            return Ok(());
        }
        let fault = |cause: String| DeviceError::Failed("setLocation".into(), cause);
        if self.is_before(31)? {
            return Err(fault("it needs Android 12, or an emulator on this machine".into()));
        }
        let allow = "cmd appops set com.android.shell android:mock_location";
        let for_each = |words: &str| {
            PROVIDERS.map(|provider| format!("cmd location providers {}", words.replace("{}", provider))).join("; ")
        };
        self.remember("location", format!("{}; {allow} default", for_each("remove-test-provider {}")));
        // Adding a provider that is there only replaces it.
        let steps = [
            format!("{allow} allow"),
            for_each("add-test-provider {}"),
            for_each("set-test-provider-enabled {} true"),
            for_each(&format!("set-test-provider-location {{}} --location {latitude},{longitude}")),
        ];
        let output = self.run_privileged("cmd location", &steps.join("; "))?;
        if output.status == 0 { Ok(()) } else { Err(fault(one_line(&output.text()).chars().take(200).collect())) }
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        let undo = std::mem::take(self.undo.get_mut().unwrap_or_else(PoisonError::into_inner));
        let line = undo.iter().rev().map(|(_, undo)| undo.as_str()).collect::<Vec<_>>().join("; ");
        // A device that is gone is not waited for again.
        self.timeouts.command = self.timeouts.command.min(Duration::from_secs(3));
        if !line.is_empty() && self.send(&line, true, self.timeouts.command).is_err() {
            log::warn!("the settings of {} could not be put back; run: adb shell {}", self.serial(), quote(&line));
        }
    }
}
