//! `am`, `pm`, `monkey` and `pidof`.

use anyhow::{Context, Result};

use super::unknown;
use crate::DEMO_APP;
use crate::phone::Phone;

/// Links that start with this open the demo app at the page that follows.
const DEMO_LINK: &str = "tapsight-demo://";

pub(super) fn activity_manager(phone: &mut Phone, words: &[&str]) -> Result<String> {
    let option = |name: &str| words.windows(2).find(|pair| pair[0] == name).map(|pair| pair[1]);
    match words {
        ["force-stop", package] => phone.stop(package)?,
        ["kill", package] if *package != phone.foreground => phone.stop(package)?,
        ["kill", _] => {}
        ["start" | "start-activity", ..] => {
            let page = option("-d").and_then(|link| link.strip_prefix(DEMO_LINK));
            let package = option("-n").and_then(|component| component.split('/').next()).or(page.map(|_| DEMO_APP));
            let Some(package) = package.filter(|package| phone.app(package).is_some()) else {
                return Ok("Error: Activity not started, unable to resolve Intent\n".into());
            };
            phone.launch(package)?;
            if let Some(page) = page {
                phone.evaluate(&format!("location.hash = {}", serde_json::to_string(page)?))?;
            }
            return Ok("Starting: Intent { }\nStatus: ok\n".into());
        }
        _ => return unknown(words),
    }
    Ok(String::new())
}

pub(super) fn package_manager(phone: &mut Phone, words: &[&str]) -> Result<String> {
    match words {
        ["list", "packages", ..] => Ok(phone.apps.iter().map(|app| format!("package:{}\n", app.package)).collect()),
        ["query-activities", .., last] => {
            let apps = phone.apps.iter().filter(|app| app.package == *last || last.ends_with("LAUNCHER"));
            Ok(apps.filter_map(|app| phone.app(app.package)).map(|app| format!("{}/.Main\n", app.package)).collect())
        }
        ["resolve-activity", .., package] => Ok(phone
            .app(package)
            .map_or("No activity found\n".into(), |_| format!("priority=0 isDefault=true\n{package}/.Main\n"))),
        [verb @ ("grant" | "revoke"), package, permission] => {
            phone.settings.insert(format!("{package} {permission}"), (*verb == "grant").to_string());
            Ok(String::new())
        }
        ["install-create", ..] => Ok("Success: created install session [77]\n".into()),
        ["install-write", "-S", promised, "77", _, "-", given] if promised == given => {
            Ok(format!("Success: streamed {given} bytes\n"))
        }
        ["install-commit" | "install-abandon", "77"] => Ok("Success\n".into()),
        ["clear", package] => phone.clear(package).map(|()| "Success\n".into()).context("Failed"),
        _ => unknown(words),
    }
}

pub(super) fn permissions(phone: &Phone, package: &str) -> String {
    let line = |name| {
        let permission = format!("android.permission.{name}");
        format!(
            "      {permission}: granted={}, flags=[ ]\n",
            phone.setting(&format!("{package} {permission}")) == "true"
        )
    };
    format!("    runtime permissions:\n{}", ["CAMERA", "RECORD_AUDIO"].map(line).concat())
}

pub(super) fn monkey(phone: &mut Phone, package: &str) -> String {
    phone.launch(package).map_or("** No activities found to run, monkey aborted.\n", |()| "Events injected: 1\n").into()
}

pub(super) fn process_id(phone: &Phone, package: &str) -> Result<String> {
    phone.running.get(package).map(|(_, process)| format!("{process}\n")).context("")
}
