//! Starting and stopping apps, and what is in front.

use tapsight_screen::{Key, one_line};

use crate::parse::dumpsys;
use crate::{Device, DeviceError, Output, quote};

/// NEW_TASK and RESET_TASK_IF_NEEDED, as a launcher sets them.
const LAUNCHER_FLAGS: &str = "0x10200000";
const LAUNCHER_INTENT: &str = "-a android.intent.action.MAIN -c android.intent.category.LAUNCHER";

impl Device {
    pub(crate) fn window_state(&self) -> Result<String, DeviceError> {
        Ok(dumpsys::without_last_anr(&self.query("dumpsys window")?.text()).to_owned())
    }

    /// The package whose window has the focus, where the device says.
    pub fn foreground(&self) -> Result<Option<String>, DeviceError> {
        match dumpsys::foreground(&self.window_state()?) {
            None => Ok(dumpsys::foreground(&self.query("dumpsys activity activities")?.text())),
            found => Ok(found),
        }
    }

    /// The installed packages.
    pub fn packages(&self) -> Result<Vec<String>, DeviceError> {
        // Without a user, a secure folder or work profile makes it throw. Old versions know no "current".
        for user in ["current", "0"] {
            let listing = self.query(&format!("pm list packages --user {user}"))?.text();
            let packages: Vec<_> =
                listing.lines().filter_map(|line| line.strip_prefix("package:")).map(one_line).collect();
            if !packages.is_empty() {
                return Ok(packages);
            }
        }
        Ok(Vec::new())
    }

    /// The packages that the home screen can open; none where the device does not say.
    pub fn launchable_packages(&self) -> Result<Vec<String>, DeviceError> {
        let listing = self.query(&format!("cmd package query-activities --components {LAUNCHER_INTENT}"))?.text();
        Ok(dumpsys::activities(&listing).map(|(package, _)| one_line(package)).collect())
    }

    fn launcher_activity(&self, package: &str) -> Result<Option<String>, DeviceError> {
        // With two launcher activities, the first question is answered with Android's chooser.
        for question in
            ["resolve-activity --brief".to_owned(), format!("query-activities --components {LAUNCHER_INTENT}")]
        {
            let listing = self.query(&format!("cmd package {question} {package}"))?.text();
            if let found @ Some(_) = dumpsys::launcher_activity(&listing, package) {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// Whether the on-screen keyboard is drawn.
    pub fn is_keyboard_shown(&self) -> Result<bool, DeviceError> {
        match dumpsys::keyboard_inset(&self.window_state()?) {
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
        let typed = |value: &String| match Extra::from_plain(value) {
            Extra::Decimal(number) if (number as f32).to_string() == *value => Extra::Float(number as f32),
            Extra::Decimal(_) => Extra::Text(value.clone()),
            other => other,
        };
        let extras: Vec<_> = extras.iter().map(|(key, value)| (key.clone(), typed(value))).collect();
        self.launch_with_extras(package, &extras)
    }

    /// As [`Device::launch_with`], with each extra's type given.
    pub fn launch_with_extras(&self, package: &str, extras: &[(String, Extra)]) -> Result<(), DeviceError> {
        let (name, intent) = (checked(package)?, LAUNCHER_INTENT);
        let word = |(key, extra): &(String, Extra)| {
            let (flag, value) = match extra {
                Extra::Text(text) => ("--es", text.clone()),
                Extra::Boolean(truth) => ("--ez", truth.to_string()),
                Extra::Whole(number) => {
                    (if i32::try_from(*number).is_ok() { "--ei" } else { "--el" }, number.to_string())
                }
                Extra::Float(number) => ("--ef", number.to_string()),
                // `am` takes a double only from Android 13 on.
                Extra::Decimal(number) => (if self.is_before(33)? { "--ef" } else { "--ed" }, number.to_string()),
            };
            Ok(format!(" {flag} {} {}", quote(key), quote(&value)))
        };
        let extras = extras.iter().map(word).collect::<Result<String, DeviceError>>()?;
        let output = match self.launcher_activity(name)? {
            Some(activity) => {
                self.run(&format!("am start -W {intent} -f {LAUNCHER_FLAGS} -n {}{extras}", quote(&activity)))?
            }
            None if !extras.is_empty() => {
                self.run(&format!("am start -W {intent} -f {LAUNCHER_FLAGS} -p {name}{extras}"))?
            }
            // Without --pct-syskeys, monkey gives up on a device that has no physical keys.
            None => self.run(&format!("monkey -p {name} --pct-syskeys 0 -c android.intent.category.LAUNCHER 1"))?,
        };
        started(&output, package)?;
        // `am` gives up on a slow app that goes on starting.
        let is_in_front = || Ok(self.foreground()?.is_none_or(|front| front == package));
        if output.text().contains("Status: timeout") && !self.wait_until(self.timeouts.boot, is_in_front)? {
            return Err(DeviceError::Failed("am start".into(), format!("{package} did not come to the front")));
        }
        Ok(())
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

/// A value in an intent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Extra {
    /// A string.
    Text(String),
    /// A boolean.
    Boolean(bool),
    /// An int, or a long if it is too large for one.
    Whole(i64),
    /// A double, or a float before Android 13.
    Decimal(f64),
    /// A float.
    Float(f32),
}

impl Extra {
    /// A boolean or a number if the text reads as one. A whole number must print as it was written, so "007" stays text.
    pub fn from_plain(text: &str) -> Self {
        let whole = text.parse().ok().filter(|number: &i64| number.to_string() == text);
        let decimal = text.parse().ok().filter(|_| text.contains('.'));
        let typed = text.parse().ok().map(Self::Boolean).or(whole.map(Self::Whole)).or(decimal.map(Self::Decimal));
        typed.unwrap_or_else(|| Self::Text(text.to_owned()))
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
