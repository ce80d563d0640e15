//! Gives each parser real output that has been cut, spliced and scrambled.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{dumpsys, hierarchy, logcat, screencap};

const SAMPLES: [&str; 10] = [
    "  mCurrentFocus=Window{2785a60 u0 a.b/a.b.Main}\n  mFocusedApp=ActivityRecord{14d88c3 u0 a.b/.Main t9}\n",
    "  InsetsSource id=3 type=ime frame=[0,0][0,0] visible=true\n  mInputShown=true\n  mWakefulness=Asleep\n",
    "Physical size: 1080x2400\nOverride size: 720x1600\n",
    "Display id 0: DisplayInfo{\"Built-in\", displayId 0, state ON, uniqueId \"local:4619827259835644672\"}\n",
    "  mViewports=[DisplayViewport{type=INTERNAL, valid=true, isActive=true, displayId=0, uniqueId='local:46'}]\n",
    "    runtime permissions:\n      android.permission.CAMERA: granted=true, flags=[]\npriority=0\na.b/.Main\n",
    "12-25 09:30:00.000 E/AndroidRuntime(  71): Process: a.b, PID: 71\n12-25 09:30:00.000 E/AndroidRuntime(  71): Error\n",
    "12-25 09:30:00.000 E/ActivityManager(   5): ANR in a.b (a.b/.Main)\n12-25 09:30:00.000 F/DEBUG   (9): >>> a.b <<<\n",
    "<?xml version='1.0'?><hierarchy><node text=\"a\" bounds=\"[0,0][9,9]\"><node bounds=\"[1,1][2,2]\"/></node></hierarchy>",
    "\x02\0\0\0\x02\0\0\0\x01\0\0\0\x01\0\0\0abcdefghijklmnop",
];
const SPLINTERS: [&str; 10] =
    ["", "é", "\u{1f9e0}", "\r\n", "\0", "-", "99999999999999999999", "4294967295", "): ", "<node>"];

fn damaged() -> impl Strategy<Value = Vec<u8>> {
    let splinter = prop_oneof![select(&SPLINTERS[..]).prop_map(Vec::from), prop::collection::vec(any::<u8>(), 0..5)];
    let wounds = prop::collection::vec((any::<Index>(), 0..9_usize, splinter), 0..6);
    (prop::collection::vec(select(&SAMPLES[..]), 1..3), wounds).prop_map(|(samples, wounds)| {
        let mut bytes = samples.concat().into_bytes();
        for (at, length, splinter) in wounds {
            let at = at.index(bytes.len() + 1);
            bytes.splice(at..(at + length).min(bytes.len()), splinter);
        }
        bytes
    })
}

#[test]
fn a_blamed_name_cannot_steer_a_terminal() {
    assert_eq!(logcat::crashes("12-25 09:30:00.000 E/AndroidRuntime(7): Process: a.b\x1b, PID: 7")[0].package, "a.b");
}

proptest! {
    #[test]
    fn no_parser_panics_or_invents_anything(bytes in damaged()) {
        let text = String::from_utf8_lossy(&bytes);
        let _ = (dumpsys::lit_display(&text), dumpsys::active_viewport(&text), dumpsys::keyboard_inset(&text));
        let _ = (dumpsys::keyboard_shown(&text), dumpsys::is_asleep(&text), dumpsys::is_locked(&text));
        let _ = (dumpsys::launcher_activity(&text, "a.b"), dumpsys::runtime_permissions(&text));
        let _ = (dumpsys::shade_bottom(&text), dumpsys::without_last_anr(&text), dumpsys::requested_permissions(&text).count());
        prop_assert!(dumpsys::touch_size(&text).is_none_or(|(width, height)| width > 0 && height > 0));
        prop_assert!(dumpsys::foreground(&text).is_none_or(|package| text.contains(&package) && !package.contains(char::is_control)));
        prop_assert!(logcat::crashes(&text).iter().all(|crash| !crash.to_string().contains(char::is_control)));
        prop_assert!(screencap::parse(&bytes).ok().is_none_or(|frame| (1..=bytes.len()).contains(&(frame.bounds().area() as usize))));
        let views = hierarchy::parse(&text).unwrap_or_default();
        prop_assert!(views.iter().enumerate().all(|(at, view)| view.parent.is_none_or(|parent| parent < at)));
    }
}
