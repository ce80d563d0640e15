//! Installing apps, wiping them, and their permissions.

use std::path::{Path, PathBuf};

use crate::apps::checked;
use crate::parse::dumpsys;
use crate::{Device, DeviceError, quote};

/// Short names for permissions, and the words in Android's own names for them.
#[rustfmt::skip]
const GROUPS: &[(&str, &[&str])] = &[
    ("microphone", &["RECORD_AUDIO"]), ("phone", &["PHONE", "CALL"]), ("storage", &["EXTERNAL_STORAGE", "READ_MEDIA"]),
    ("medialibrary", &["EXTERNAL_STORAGE", "READ_MEDIA"]), ("photos", &["EXTERNAL_STORAGE", "READ_MEDIA"]),
];

fn is_named(permission: &str, name: &str) -> bool {
    let group = GROUPS.iter().find(|(short, _)| short.eq_ignore_ascii_case(name));
    let last = permission.rsplit('.').next().unwrap_or_default();
    permission == name
        || group.map_or_else(
            || last.contains(&name.to_uppercase()),
            |(_, words)| words.iter().any(|word| last.contains(word)),
        )
}

fn expect_success(output: &str, command: &str) -> Result<(), DeviceError> {
    if output.contains("Success") {
        Ok(())
    } else {
        Err(DeviceError::Failed(command.into(), tapsight_screen::one_line(output)))
    }
}

impl Device {
    /// Installs one APK, or an app's base APK with its splits, over any version that is there. Needs Android 7.
    pub fn install(&self, apks: &[PathBuf]) -> Result<(), DeviceError> {
        let created = self.run("cmd package install-create -r -t")?.text();
        expect_success(&created, "install")?;
        // Success: created install session [1234]
        let session: String = created.chars().filter(char::is_ascii_digit).collect();
        let write = |(index, apk): (usize, &PathBuf)| {
            let size = apk.metadata().map_err(|error| unreadable(apk, &error))?.len();
            expect_success(
                &self.feed(apk, &format!("cmd package install-write -S {size} {session} {index}.apk -"))?,
                "install",
            )
        };
        if let Err(error) = apks.iter().enumerate().try_for_each(write) {
            return self.run(&format!("cmd package install-abandon {session}")).and(Err(error));
        }
        expect_success(
            &self.send(&format!("cmd package install-commit {session}"), false, self.timeouts.boot)?.text(),
            "install",
        )
    }

    /// Wipes an app's data, which also stops it.
    pub fn clear_data(&self, package: &str) -> Result<(), DeviceError> {
        let output = self.run_privileged("pm clear", &format!("pm clear {}", checked(package)?))?.text();
        if output.trim().starts_with("Failed") {
            Err(DeviceError::NoSuchApp(package.to_owned()))
        } else {
            expect_success(&output, "pm clear")
        }
    }

    /// Ends an app as Android does when memory is short. That works only in the background, so Home comes first.
    pub fn kill(&self, package: &str) -> Result<(), DeviceError> {
        if self.foreground()?.as_deref() == Some(package) {
            self.press(tapsight_screen::Key::HOME)?;
        }
        let kill = format!("am kill {0}; pidof {0}", checked(package)?);
        self.wait_until(self.timeouts.settle, || Ok(self.run(&kill)?.stdout.trim_ascii().is_empty())).map(drop)
    }

    /// Grants (true) or revokes an app's runtime permissions, each named in full, by a word such as `camera`, or as
    /// `all` for the rest. Gives the names that the app does not ask for.
    pub fn set_permissions(&self, package: &str, wishes: &[(String, bool)]) -> Result<Vec<String>, DeviceError> {
        let dump = self.query(&format!("dumpsys package {}", checked(package)?))?.text();
        let mut asked = dumpsys::runtime_permissions(&dump);
        // Before Android 10 the dump leaves out those that were never granted. `pm` turns down any that is no runtime one.
        if self.is_before(29)? {
            let unlisted =
                dumpsys::requested_permissions(&dump).filter(|name| !dump.contains(&format!("{name}: granted=")));
            asked.extend(unlisted.map(|name| (name, false)));
        }
        let changes = asked.iter().filter_map(|&(permission, is_granted)| {
            let (_, wanted) = wishes
                .iter()
                .find(|(name, _)| name != "all" && is_named(permission, name))
                .or(wishes.iter().find(|(name, _)| name == "all"))?;
            (*wanted != is_granted)
                .then(|| format!("pm {} {package} {}", if *wanted { "grant" } else { "revoke" }, quote(permission)))
        });
        changes
            .collect::<Vec<_>>()
            .chunks(10)
            .try_for_each(|some| self.run_privileged("pm grant", &some.join("; ")).map(drop))?;
        let unknown = wishes
            .iter()
            .filter(|(name, _)| name != "all" && !asked.iter().any(|(permission, _)| is_named(permission, name)));
        Ok(unknown.map(|(name, _)| name.clone()).collect())
    }
}

/// The package that an APK holds.
pub fn package_of(apk: &Path) -> Result<String, DeviceError> {
    use std::io::Read;
    const MOST_MANIFEST_BYTES: u64 = 16 << 20;
    let read = || {
        let (mut archive, mut bytes) = (zip::ZipArchive::new(std::fs::File::open(apk)?)?, Vec::new());
        archive.by_name("AndroidManifest.xml")?.take(MOST_MANIFEST_BYTES).read_to_end(&mut bytes)?;
        crate::parse::manifest::package(&bytes).ok_or_else(|| std::io::Error::other("its manifest names no package"))
    };
    read().map_err(|error| unreadable(apk, &error))
}

pub(crate) fn unreadable(path: &Path, error: &std::io::Error) -> DeviceError {
    DeviceError::Unreadable(path.display().to_string(), error.to_string())
}
