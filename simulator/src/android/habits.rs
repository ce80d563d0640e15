//! What real phones do and a healthy simulator would not.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Reply;
use crate::DEMO_APP;
use crate::run::Shared;

const FROZEN: &str = "WINDOW MANAGER LAST ANR (dumpsys window lastanr)
  mCurrentFocus=Window{1a u0 org.example.old/org.example.old.Main}
  mDreamingLockscreen=true
  InsetsSource id=3 type=ime frame=[0,1500][1080,2400] visible=true
WINDOW MANAGER POLICY STATE (dumpsys window policy)
";
const CHOOSER: &str = "priority=0 isDefault=false\nandroid/com.android.internal.app.ResolverActivity\n";
const SLOW_START: Duration = Duration::from_secs(2);

/// A way in which the phone differs from a healthy one. It may have several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Habit {
    /// `dumpsys window` opens with the state at an earlier ANR: another app, locked, with the keyboard up.
    FrozenWindowDump,
    /// The demo app also has a debugging library's launcher activity, which shows nothing.
    TwoLaunchers,
    /// `pm list packages` throws unless it is given a user.
    SecureFolder,
    /// A theme's package ends in the same word as the demo app's.
    ThemeOverlay,
    /// `pm clear`, `pm grant` and `settings put` are refused.
    GuardedCommands,
    /// It is Android 9: `dumpsys package` lists a permission as a runtime one only once it is granted.
    Android9,
    /// An app takes two seconds to come to the front, and `am start` gives up before that.
    SlowStart,
    /// `screencap` prints nothing, as for a secure window before Android 14.
    NoScreenshot,
    /// A heads-up notification takes the touches in the top sixth, while the app's page has an element `#heads-up`.
    HeadsUp,
    /// A screenshot takes 500 ms, `input` 80, a dump 2,000 and any other command 40. The stream is 60 behind.
    RealCosts,
    /// scrcpy's server is version 4.1, and not 3.3.1.
    Scrcpy4,
    /// It is a version that nobody knows.
    UnknownScrcpy,
    /// Its video is not what the screen shows.
    StreamIsUpsideDown,
    /// It closes its sockets.
    StreamEnds,
    /// It takes touches, but sends no more pictures.
    StreamFreezes,
}

/// The least time that a command takes.
pub(super) fn cost(shared: &Shared, words: &[&str]) -> Duration {
    Duration::from_millis(match words {
        _ if !shared.has(Habit::RealCosts) => 0,
        ["screencap", ..] => 500,
        ["input", ..] => 80,
        ["uiautomator", ..] => 2000,
        _ => 40,
    })
}

/// The reply to a command, if a habit changes it. `healthy` runs it as usual.
pub(super) fn reply(shared: &std::sync::Arc<Shared>, words: &[&str], healthy: impl Fn() -> Reply) -> Option<Reply> {
    let habits = shared.habits().clone();
    habits.into_iter().find_map(|habit| {
        let says = |text: &str| Some(Reply { stdout: text.into(), ..Reply::default() });
        let after =
            |text: &str| Some(Reply { stdout: [text.as_bytes(), &healthy().stdout].concat(), ..Reply::default() });
        let lacks = |permission| {
            let stderr =
                format!("java.lang.SecurityException: uid 2000 does not have android.permission.{permission}\n");
            Some(Reply { stderr, status: 255, ..Reply::default() })
        };
        match (habit, words) {
            (Habit::FrozenWindowDump, ["dumpsys", "window"]) => after(FROZEN),
            (Habit::TwoLaunchers, [_, _, "resolve-activity", .., DEMO_APP]) => says(CHOOSER),
            (Habit::TwoLaunchers, [_, _, "query-activities", ..]) => after(&format!("{DEMO_APP}/leaks.Launcher\n")),
            (Habit::TwoLaunchers, ["monkey", ..]) => says("Events injected: 1\n"),
            (Habit::TwoLaunchers, ["am", .., activity]) if activity.ends_with("leaks.Launcher") => says("Status: ok\n"),
            (Habit::SecureFolder, ["pm", "list", "packages"]) => lacks("INTERACT_ACROSS_USERS"),
            (Habit::ThemeOverlay, ["pm", "list", ..]) => after("package:com.android.theme.icon_pack.demo\n"),
            (Habit::GuardedCommands, ["pm", "clear", ..]) => lacks("CLEAR_APP_USER_DATA"),
            (Habit::GuardedCommands, ["pm", "grant", ..]) => lacks("GRANT_RUNTIME_PERMISSIONS"),
            (Habit::GuardedCommands, ["settings", "put", ..]) => lacks("WRITE_SECURE_SETTINGS"),
            (Habit::Android9, ["getprop", "ro.build.version.sdk"]) => says("28\n"),
            (Habit::Android9, ["dumpsys", "package", _]) => {
                let listing = String::from_utf8_lossy(&healthy().stdout).into_owned();
                let granted: String = listing.split_inclusive('\n').filter(|line| !line.contains("=false")).collect();
                says(&format!("    requested permissions:\n      android.permission.CAMERA\n{granted}"))
            }
            (Habit::SlowStart, ["am", "start", .., "-n", activity]) => {
                let (shared, package) = (shared.clone(), activity.split('/').next()?.to_owned());
                std::thread::spawn(move || {
                    std::thread::sleep(SLOW_START);
                    shared.phone().launch(&package)
                });
                says("Status: timeout\n")
            }
            (Habit::NoScreenshot, ["screencap", ..]) => says(""),
            (Habit::HeadsUp, ["dumpsys", "window", "windows"]) => {
                let shows = shared.phone().evaluate("!!document.getElementById('heads-up')").ok()? == true;
                let region = if shows { "(0,0,1080,400)" } else { "" };
                after(&format!(
                    "  Window #2 Window{{7c u0 NotificationShade}}:\n    touchable region=SkRegion({region})\n"
                ))
            }
            _ => None,
        }
    })
}
