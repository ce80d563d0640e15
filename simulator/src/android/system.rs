//! Properties, settings, input methods, `dumpsys`, the log and the view hierarchy.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::unknown;
use crate::Faults;
use crate::display::{NATURAL_SIZE, RATIO, STATUS_BAR};
use crate::phone::{ADB_KEYBOARD, Phone, STOCK_KEYBOARD};
use crate::run::Shared;

/// `uiautomator` waits this long for the screen to be idle.
const IDLE: Duration = Duration::from_secs(1);

pub(super) fn property(faults: &mut Faults, name: &str) -> String {
    let value = match name {
        "sys.boot_completed" if faults.booting > 0 => {
            faults.booting -= 1;
            ""
        }
        "sys.boot_completed" => "1",
        "ro.kernel.qemu" | "ro.boot.qemu" if faults.emulator => "1",
        "ro.hardware" if faults.emulator => "ranchu",
        "ro.product.model" => "Simulated",
        "ro.build.version.release" => "14",
        "ro.build.version.sdk" => "34",
        _ => "",
    };
    format!("{value}\n")
}

pub(super) fn dump(shared: &Shared, service: &str) -> Result<String> {
    let (faults, mut phone) = (shared.faults().clone(), shared.phone());
    let has_keyboard = phone.catch_up()?;
    let (package, (width, height)) = (phone.foreground, phone.display.size());
    let record = format!("ActivityRecord{{14d88c3 u0 {package}/.Main t9}}");
    Ok(match service {
        "window" => {
            let frame = if has_keyboard {
                format!("[0,{}][{width},{height}]", phone.display.keyboard_top())
            } else {
                "[0,0][0,0]".into()
            };
            let inset = if faults.stale_keyboard_flag {
                String::new()
            } else {
                format!("  InsetsSource id=3 type=ime frame={frame} visible={has_keyboard}\n")
            };
            format!(
                "  mCurrentFocus=Window{{2785a60 u0 {package}/{package}.Main}}\n  mFocusedApp={record}\n  mDreamingLockscreen={}\n{inset}",
                faults.locked
            )
        }
        "activity" => format!("  topResumedActivity={record}\n"),
        "input_method" => format!(
            "  mCurId={} mHaveConnection=true mBoundToMethod=true\n  mInputShown={}\n  mIsInputViewShown={has_keyboard}\n",
            phone.setting("secure default_input_method"),
            has_keyboard || faults.stale_keyboard_flag
        ),
        "power" => format!("  mWakefulness={}\n", if faults.asleep { "Asleep" } else { "Awake" }),
        _ => format!("Can't find service: {service}\n"),
    })
}

pub(super) fn window_manager(faults: &Faults, words: &[&str]) -> Result<String> {
    let size = |kind, (width, height): (u32, u32)| format!("{kind} size: {width}x{height}\n");
    match words {
        ["size", ..] => Ok(size("Physical", NATURAL_SIZE)
            + &faults.override_size.map(|chosen| size("Override", chosen)).unwrap_or_default()),
        ["density"] => Ok("Physical density: 420\n".into()),
        ["dismiss-keyguard"] => Ok(String::new()),
        _ => unknown(words),
    }
}

pub(super) fn settings(phone: &mut Phone, words: &[&str]) -> Result<String> {
    match words {
        ["get", namespace, name] => return Ok(format!("{}\n", phone.setting(&format!("{namespace} {name}")))),
        ["put", namespace, name, value] => phone.settings.insert(format!("{namespace} {name}"), (*value).to_owned()),
        ["delete", namespace, name] => phone.settings.remove(&format!("{namespace} {name}")),
        _ => return unknown(words),
    };
    let is_fixed = phone.setting("system accelerometer_rotation") == "0";
    phone.rotate(if is_fixed { phone.setting("system user_rotation").parse().unwrap_or(0) } else { 0 })?;
    Ok(String::new())
}

/// A setting that `cmd` prints, or sets if it is given a word.
pub(super) fn switch(phone: &mut Phone, name: &str, word: &[&str], default: &str) -> String {
    let setting = phone.settings.entry(format!("cmd {name}")).or_insert(default.to_owned());
    word.iter().for_each(|word| (*word).clone_into(setting));
    setting.clone()
}

pub(super) fn input_methods(shared: &Shared, words: &[&str]) -> Result<String> {
    let installed: Vec<_> =
        [STOCK_KEYBOARD].into_iter().chain(shared.faults().adb_keyboard.then_some(ADB_KEYBOARD)).collect();
    let mut phone = shared.phone();
    let setting = phone.setting("secure enabled_input_methods").to_owned();
    let mut enabled: Vec<&str> = setting.split(':').collect();
    match words {
        ["list", options @ ..] => {
            return Ok(if options.contains(&"-a") { installed } else { enabled }.join("\n") + "\n");
        }
        ["enable", id] if installed.contains(id) => enabled.extend((!enabled.contains(id)).then_some(id)),
        ["disable", id] => enabled.retain(|each| each != id),
        ["set", id] => {
            ensure!(enabled.contains(id), "Unknown input method {id} cannot be selected");
            phone.settings.insert("secure default_input_method".into(), (*id).to_owned());
        }
        _ => return unknown(words),
    }
    phone.settings.insert("secure enabled_input_methods".into(), enabled.join(":"));
    Ok(String::new())
}

pub(super) fn logcat(phone: &mut Phone, words: &[&str]) -> Result<String> {
    phone.catch_up()?;
    if words.contains(&"-c") {
        phone.crash_log.clear();
    }
    let process = words.iter().find_map(|word| word.strip_prefix("--pid=")).map(|id| format!("({id:>5})"));
    let since = words.windows(2).find(|pair| pair[0] == "-t" && pair[1].contains(':')).map_or("", |pair| pair[1]);
    let is_wanted = |line: &&str| {
        *line >= since
            && (!words.contains(&"-b") || words.contains(&"crash") == line.contains("E/AndroidRuntime"))
            && process.as_ref().is_none_or(|id| line.contains(id))
    };
    Ok(phone.crash_log.split_inclusive('\n').filter(is_wanted).collect())
}

pub(super) fn dump_hierarchy(shared: &Shared, file: &str) -> Result<String> {
    std::thread::sleep(IDLE);
    if shared.faults().never_idle {
        return Ok("ERROR: could not get idle state.\n".into());
    }
    let mut phone = shared.phone();
    let script = format!("android.hierarchy({:?}, {RATIO}, {STATUS_BAR})", phone.foreground);
    let hierarchy = phone.evaluate(&script)?.as_str().unwrap_or_default().to_owned();
    phone.files.insert(file.to_owned(), hierarchy);
    Ok(format!("UI hierchary dumped to: {file}\n"))
}
