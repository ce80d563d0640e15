//! Facts from `dumpsys`, `wm` and `cmd`. Each is `None` where this Android does not print it.

/// A display under its two names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DisplayIds {
    /// What `screencap -d` takes.
    pub physical: u64,
    /// What `input -d` takes.
    pub logical: u32,
}

fn number_after<T: std::str::FromStr>(text: &str, marker: &str) -> Option<T> {
    text.split_once(marker)?.1.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

/// After any ANR, `dumpsys window` opens with a frozen copy of the state at that moment.
pub(crate) fn without_last_anr(window: &str) -> &str {
    match window.rfind("WINDOW MANAGER POLICY STATE") {
        Some(live) if window[..live].contains("WINDOW MANAGER LAST ANR") => &window[live..],
        _ => window,
    }
}

//   Window #3 Window{8a1f2c u0 NotificationShade}:
//     touchable region=SkRegion((0,0,1080,63)(21,63,1059,380))
// Before Android 11 the shade is part of the StatusBar window.
pub(crate) fn shade_bottom(windows: &str) -> Option<i32> {
    let is_the_shade = |window: &&str| {
        let title = window.lines().next().unwrap_or_default();
        (title.contains(" NotificationShade}") || title.contains(" StatusBar}")) && !window.contains("isVisible=false")
    };
    let regions = windows.split("Window #").filter(is_the_shade);
    let regions = regions.filter_map(|window| window.split_once("touchable region=SkRegion(")?.1.lines().next());
    regions.flat_map(|region| region.split(')')).filter_map(|part| part.split(',').nth(3)?.parse().ok()).max()
}

// Display id 0: DisplayInfo{"Built-in Screen", displayId 0, ..., state ON, ..., uniqueId "local:4619827677550801152", ...
pub(crate) fn lit_display(get_displays: &str) -> Option<DisplayIds> {
    get_displays.lines().filter(|line| line.contains(", state ON,")).find_map(|line| {
        Some(DisplayIds {
            physical: number_after(line, "uniqueId \"local:")?,
            logical: number_after(line, "Display id ")?,
        })
    })
}

// DisplayViewport{type=INTERNAL, valid=true, isActive=true, displayId=0, uniqueId='local:4619827677550801152', ...
pub(crate) fn active_viewport(display: &str) -> Option<DisplayIds> {
    let viewports = display.split("DisplayViewport{").skip(1).filter_map(|rest| rest.split('}').next());
    viewports.filter(|fields| fields.contains("type=INTERNAL") && fields.contains("isActive=true")).find_map(|fields| {
        Some(DisplayIds {
            physical: number_after(fields, "uniqueId='local:")?,
            logical: number_after(fields, "displayId=")?,
        })
    })
}

// Physical size: 1440x3200
// Override size: 1080x2400
pub(crate) fn touch_size(wm_size: &str) -> Option<(u32, u32)> {
    ["Override size:", "Physical size:"].into_iter().find_map(|marker| {
        let (width, height) = wm_size.split_once(marker)?.1.split_whitespace().next()?.split_once('x')?;
        Some((width.parse().ok()?, height.parse().ok()?)).filter(|&(width, height)| width > 0 && height > 0)
    })
}

// mCurrentFocus=Window{2785a60 u0 com.example/com.example.Main}
// mFocusedApp=ActivityRecord{14d88c3 u0 com.example/.Main t9}
// A second display adds lines, some null, and its mFocusedApp may come first: so the focused window decides.
pub(crate) fn foreground(dump: &str) -> Option<String> {
    ["mCurrentFocus=", "topResumedActivity=", "mResumedActivity:", "mFocusedApp="].into_iter().find_map(|marker| {
        let records = dump.lines().filter_map(|line| Some(line.split_once(marker)?.1));
        let (package, _) =
            records.flat_map(|record| record.split([' ', '{', '}'])).find_map(|word| word.split_once('/'))?;
        Some(package.to_owned()).filter(|name| !name.contains(char::is_control))
    })
}

// InsetsSource id=3 type=ime frame=[0,1517][1080,2400] visibleFrame=[0,1517][1080,2400] visible=true
pub(crate) fn keyboard_inset(window: &str) -> Option<bool> {
    let insets = window.lines().filter(|line| line.contains("type=ime ") || line.contains("type=ITYPE_IME "));
    let shown = insets.filter_map(|line| {
        let frame = super::hierarchy::bounds(line.split_once(" frame=")?.1.split(' ').next()?)?;
        Some(line.contains(" visible=true") && frame.height() > 0)
    });
    shown.reduce(|a, b| a || b)
}

// mInputShown can be true with no keyboard drawn, so it counts only together with mIsInputViewShown.
pub(crate) fn keyboard_shown(input_method: &str) -> bool {
    input_method.contains("mInputShown=true") && input_method.contains("mIsInputViewShown=true")
}

// mWakefulness=Asleep
pub(crate) fn is_asleep(power: &str) -> bool {
    power.split_once("mWakefulness=").is_some_and(|(_, state)| !state.starts_with("Awake"))
}

pub(crate) fn is_locked(window: &str) -> bool {
    ["mShowingLockscreen=true", "mDreamingLockscreen=true", "isKeyguardShowing=true"]
        .iter()
        .any(|sign| window.contains(sign))
}

// priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=true
// com.example/.Main
/// Each package and class in a listing of activities.
pub(crate) fn activities(listing: &str) -> impl Iterator<Item = (&str, &str)> {
    listing.lines().map(str::trim).filter(|line| !line.contains(' ')).filter_map(|line| line.split_once('/'))
}

/// A debugging library may add a launcher activity of its own. The app's is the one whose name is most like the package's.
pub(crate) fn launcher_activity(listing: &str, package: &str) -> Option<String> {
    let likeness = |class: &str| match class.starts_with('.') {
        true => usize::MAX,
        false => class.split('.').zip(package.split('.')).take_while(|(a, b)| a == b).count(),
    };
    let own = activities(listing).filter(|(owner, _)| *owner == package);
    own.min_by_key(|(_, class)| std::cmp::Reverse(likeness(class))).map(|(_, class)| format!("{package}/{class}"))
}

//     requested permissions:
//       android.permission.CAMERA
pub(crate) fn requested_permissions(package: &str) -> impl Iterator<Item = &str> {
    let lines = package.split_once("requested permissions:").map_or("", |(_, rest)| rest).lines().skip(1);
    lines.map_while(|line| line.trim().split(':').next().filter(|name| name.contains('.') && !name.contains(' ')))
}

//       runtime permissions:
//         android.permission.CAMERA: granted=false, flags=[ USER_SENSITIVE_WHEN_GRANTED ]
pub(crate) fn runtime_permissions(package: &str) -> Vec<(&str, bool)> {
    let lines = package.split_once("runtime permissions:").map_or("", |(_, rest)| rest).lines().skip(1);
    lines
        .map_while(|line| line.trim().split_once(": granted="))
        .map(|(name, rest)| (name, rest.starts_with("true")))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn the_foreground_app_is_found_in_every_androids_wording() {
        for dump in [
            "  mCurrentFocus=Window{4330b6c0 a.b/a.b.Sub paused=false}",
            "  mCurrentFocus=null\n  mFocusedApp=AppWindowToken{38600b56 token=Token{9ea ActivityRecord{2c7 u0 a.b/c t181}}}",
            "  mCurrentFocus=null\n  mFocusedApp=ActivityRecord{1 u0 cover/.Home t9}\n  mCurrentFocus=Window{2 u0 a.b/c}",
            "  mCurrentFocus=Window{2 u0 PopupWindow:91f}\n  mFocusedApp=ActivityRecord{d9b u0 a.b/.Main} t57}",
            "    mResumedActivity: ActivityRecord{1e44eb8 u0 a.b/.Main t653}",
        ] {
            assert_eq!(foreground(dump).as_deref(), Some("a.b"), "{dump}");
        }
        assert_eq!(foreground("  mCurrentFocus=null"), None);
    }

    #[test]
    fn a_visible_keyboard_without_height_is_not_shown() {
        let inset = |frame| {
            keyboard_inset(&format!("InsetsSource id=3 type=ime frame={frame} visibleFrame=[0,1][2,3] visible=true"))
        };
        assert_eq!((inset("[0,1517][1080,2400]"), inset("[0,2400][1080,2400]")), (Some(true), Some(false)));
        assert_eq!(keyboard_inset("mCurrentFocus=null"), None);
        assert!(!keyboard_shown("mInputShown=true\nmIsInputViewShown=false"));
    }

    #[test]
    fn the_override_size_wins() {
        assert_eq!(touch_size("Physical size: 1440x3200\r\nOverride size: 1080x2400\r\n"), Some((1080, 2400)));
        assert_eq!(touch_size("Physical size: 0x0"), None);
    }

    #[test]
    fn the_lit_display_is_chosen() {
        let lit = Some(DisplayIds { physical: 22, logical: 3 });
        let displays = "Display id 0: DisplayInfo{x, state OFF, uniqueId \"local:11\"}\nDisplay id 3: DisplayInfo{y, state ON, uniqueId \"local:22\"}";
        assert_eq!(lit_display(displays), lit);
        let viewports = "mViewports=[DisplayViewport{type=INTERNAL, isActive=false, displayId=0, uniqueId='local:11'}, \
                         DisplayViewport{type=INTERNAL, isActive=true, displayId=3, uniqueId='local:22'}]";
        assert_eq!(active_viewport(viewports), lit);
    }

    #[test]
    fn the_resolver_is_no_launcher_activity() {
        assert_eq!(launcher_activity("priority=0\nandroid/com.android.internal.app.ResolverActivity\n", "a.b"), None);
        assert_eq!(launcher_activity("priority=0\r\na.b/.Main\r\n", "a.b").unwrap(), "a.b/.Main");
    }

    #[test]
    fn of_two_launcher_activities_the_apps_own_is_chosen() {
        let listing = "a.b.debug/leaks.internal.Launcher\na.b.debug/a.b.ui.Main\n";
        assert_eq!(launcher_activity(listing, "a.b.debug").unwrap(), "a.b.debug/a.b.ui.Main");
    }

    #[test]
    fn the_state_at_the_last_anr_is_passed_over() {
        let focus = |package| format!("  mCurrentFocus=Window{{1 u0 {package}/.Main}}\n");
        let live = format!("WINDOW MANAGER POLICY STATE (dumpsys window policy)\n{}", focus("a.b"));
        let dump = format!("WINDOW MANAGER LAST ANR (dumpsys window lastanr)\n{}{live}", focus("old.app"));
        assert_eq!((without_last_anr(&dump), without_last_anr(&live)), (&*live, &*live));
    }

    #[test]
    fn only_the_shades_touchable_region_counts() {
        let window =
            |name, region| format!("  Window #1 Window{{8a u0 {name}}}:\n    touchable region=SkRegion({region})\n");
        let keyboard = window("InputMethod", "(0,1398,1080,2220)");
        assert_eq!(
            shade_bottom(&(window("NotificationShade", "(0,0,1080,63)(21,63,1059,380)") + &keyboard)),
            Some(380)
        );
        assert_eq!(shade_bottom(&(window("NotificationShade", "") + &keyboard)), None);
    }

    #[test]
    fn requested_permissions_end_at_the_next_heading() {
        let dump = "  requested permissions:\n    a.permission.CAMERA\n    a.permission.SMS: restricted=true\n  install permissions:\n    a.b: granted=true";
        assert_eq!(requested_permissions(dump).collect::<Vec<_>>(), ["a.permission.CAMERA", "a.permission.SMS"]);
    }

    proptest! {
        #[test]
        fn a_size_is_read_among_other_lines(width in 1..9999_u32, height in 1..9999_u32, noise in "([a-zé {}=:]{0,20}\n){0,3}") {
            prop_assert_eq!(touch_size(&format!("{noise}Physical size: {width}x{height}\n{noise}")), Some((width, height)));
        }
    }
}
