//! Starting and stopping apps, and what is in front.

use tapsight_screen::{Key, one_line};

use crate::parse::dumpsys;
use crate::{Device, DeviceError, Output, quote};

/// NEW_TASK and RESET_TASK_IF_NEEDED, as a launcher sets them.
const LAUNCHER_FLAGS: &str = "0x10200000";

impl Device {
    /// The package whose window has the focus, where the device says.
    pub fn foreground(&self) -> Result<Option<String>, DeviceError> {
        match dumpsys::foreground(&self.query("dumpsys window")?.text()) {
            None => Ok(dumpsys::foreground(&self.query("dumpsys activity activities")?.text())),
            found => Ok(found),
        }
    }

    /// The installed packages.
    pub fn packages(&self) -> Result<Vec<String>, DeviceError> {
        let listing = self.query("pm list packages")?.text();
        Ok(listing.lines().filter_map(|line| line.strip_prefix("package:")).map(one_line).collect())
    }

    /// Whether the on-screen keyboard is drawn.
    pub fn is_keyboard_shown(&self) -> Result<bool, DeviceError> {
        match dumpsys::keyboard_inset(&self.query("dumpsys window")?.text()) {
            Some(shown) => Ok(shown),
            None => Ok(dumpsys::keyboard_shown(&self.query("dumpsys input_method")?.text())),
        }
    }

    /// Closes the keyboard, and says whether it was up. If it is not, nothing is pressed: Back would leave the page.
    pub fn hide_keyboard(&self) -> Result<bool, DeviceError> {
        let shown = self.is_keyboard_shown()?;
        if shown {
            self.press(Key::BACK)?;
        }
        Ok(shown)
    }

    /// Brings an app to the front with these extras in its intent. A value that reads as a boolean or a number goes as one.
    pub fn launch_with(&self, package: &str, extras: &[(String, String)]) -> Result<(), DeviceError> {
        let (name, intent) = (checked(package)?, "-a android.intent.action.MAIN -c android.intent.category.LAUNCHER");
        let resolved = self.query(&format!("cmd package resolve-activity --brief {name}"))?.text();
        let extras: String = extras
            .iter()
            .map(|(key, value)| format!(" {} {} {}", extra_flag(value), quote(key), quote(value)))
            .collect();
        let output = match dumpsys::launcher_activity(&resolved, package) {
            Some(activity) => {
                self.run(&format!("am start -W {intent} -f {LAUNCHER_FLAGS} -n {}{extras}", quote(activity)))?
            }
            None if !extras.is_empty() => {
                self.run(&format!("am start -W {intent} -f {LAUNCHER_FLAGS} -p {name}{extras}"))?
            }
            // Without --pct-syskeys, monkey gives up on a device that has no physical keys.
            None => self.run(&format!("monkey -p {name} --pct-syskeys 0 -c android.intent.category.LAUNCHER 1"))?,
        };
        started(&output, package)
    }

    pub(crate) fn stop(&self, package: &str) -> Result<(), DeviceError> {
        self.run(&format!("am force-stop {}", checked(package)?)).map(drop)
    }

    /// Opens a link in this package, or else in whichever takes it.
    pub fn open_link_in(&self, link: &str, package: Option<&str>) -> Result<(), DeviceError> {
        let handler = package.map(checked).transpose()?.map(|name| format!(" -p {name}")).unwrap_or_default();
        started(&self.run(&format!("am start -W -a android.intent.action.VIEW -d {}{handler}", quote(link)))?, link)
    }
}

/// A number counts only if it prints as it was written, so "007" stays text.
fn extra_flag(value: &str) -> &'static str {
    match value {
        "true" | "false" => "--ez",
        _ if value.parse::<i32>().is_ok_and(|number| number.to_string() == value) => "--ei",
        _ if value.contains('.') && value.parse::<f32>().is_ok_and(|number| number.to_string() == value) => "--ef",
        _ => "--es",
    }
}

/// Keeps a name from being read as an option.
pub(crate) fn checked(package: &str) -> Result<&str, DeviceError> {
    let is_name = !package.is_empty() && package.chars().all(|c| c.is_ascii_alphanumeric() || "._".contains(c));
    if is_name { Ok(package) } else { Err(DeviceError::NoSuchApp(package.to_owned())) }
}

fn started(output: &Output, what: &str) -> Result<(), DeviceError> {
    let text = output.text();
    if text.lines().any(|line| line.starts_with("Error") || line.contains("monkey aborted")) {
        Err(DeviceError::NoSuchApp(what.to_owned()))
    } else if output.status != 0 {
        Err(DeviceError::Failed("am start".into(), one_line(&text).chars().take(200).collect()))
    } else {
        Ok(())
    }
}
