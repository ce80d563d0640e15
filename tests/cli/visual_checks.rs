//! `diff` and `assertScreen`.

use image::imageops::FilterType;
use serde_json::{Value, json};

use crate::support::{Phone, Workspace, scratch, screenshot, tapsight, text};

const ROW: &str = "display: flex; justify-content: space-between";

fn checkout(total: &str, button: &str, stamp: &str) -> String {
    format!(
        "<p style='{ROW}'><span>Total</span><span>{total}</span></p><p id=stamp>Updated at {stamp}</p>
        <label style='{ROW}'>Gift wrap<input id=gift type=checkbox role=switch></label>
        <div id=art style='height: 90px; background: radial-gradient(#fc0, #06c)'></div><button id=pay {button}>Pay</button>"
    )
}

#[test]
fn density_and_compression_are_no_change() {
    for page in ["settings", "profile", "orders", "game"] {
        let (original, other) = (screenshot(page), scratch(&format!("{page}-720.jpg")));
        image::open(&original).unwrap().resize(720, 1600, FilterType::Lanczos3).save(&other).unwrap();
        tapsight(&["diff", &original, text(&other)]).prints("the screens are the same");
    }
    tapsight(&["diff", &screenshot("home"), "absent.png"]).fails(2, "absent.png");
    tapsight(&["diff", &screenshot("home"), &screenshot("game"), "--draw", &screenshot("home")])
        .fails(2, "would overwrite");
}

#[test]
fn each_change_is_named() {
    let (phone, workspace) = (Phone::at("home"), Workspace::new().flow("flow.yaml", "- takeScreenshot: ../${NAME}"));
    let shoot = |name: &str, script: &str| {
        phone.show(&checkout("43.25", "", "9:15")).js(&format!("{script}; 0"));
        workspace.test(&phone, &[".", "-e", &format!("NAME={name}")]).succeeds();
    };
    shoot("before", "");
    for (script, sentence) in [
        ("gift.checked = true", "the switch \"Gift wrap\" went on"),
        (
            "document.querySelectorAll('main span')[1].innerText = '48.25'",
            "\"Total\" now reads \"48.25\", and not \"43.25\"",
        ),
        ("pay.remove()", "the button \"Pay\" is gone"),
        ("pay.style.translate = '0 90px'", "the button \"Pay\" moved"),
        ("pay.style.opacity = 0.4", "the button \"Pay\" now looks disabled"),
        ("pay.style.background = '#b3261e'", "the button \"Pay\" is recoloured"),
        ("art.style.background = 'radial-gradient(#06c, #fc0)'", "looks different"),
    ] {
        shoot("after", script);
        let ran =
            workspace.offline(&["diff", "tapsight-results/before.png", "tapsight-results/after.png"]).reports(sentence);
        assert_eq!(ran.stdout.lines().count(), 1, "{ran:#?}");
    }
    let ran = workspace.offline(&[
        "diff",
        "tapsight-results/before.png",
        "tapsight-results/after.png",
        "--json",
        "--draw",
        "both.png",
    ]);
    let answer: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(json!([answer["same"], answer["changes"][0]["kind"]]), json!([false, "picture"]));
    assert!(image::open(workspace.0.path().join("both.png")).unwrap().width() > 2160);
}

#[test]
fn a_screen_is_held_to_its_baseline_but_for_what_is_ignored_or_cropped_away() {
    let commands =
        "- assertScreen: {name: button, cropOn: Pay}\n- assertScreen: {name: whole, ignore: [Updated.*, {id: art}]}";
    let (phone, workspace) = (Phone::at("home"), Workspace::new().flow("flow.yaml", commands));
    let run = |flags: &[&str]| workspace.test(&phone, &[&["flow.yaml", "--element-timeout", "0"], flags].concat());
    phone.show(&checkout("43.25", "", "9:15"));
    run(&[]).reports("there is no baseline baselines/button.png");
    run(&["--update-baselines"]).succeeds();

    phone.show(&checkout("43.25", "", "11:40 today")).js("art.style.background = 'red'");
    run(&[]).succeeds();
    phone.show(&checkout("48.25", "", "9:15"));
    run(&[]).reports("flow.yaml:4").reports("1. \"Total\" now reads \"48.25\"").reports("Baseline: ");
    run(&["--update-baselines"]).succeeds();
    phone.show(&checkout("48.25", "style='background: #b3261e'", "9:15"));
    run(&[]).reports("flow.yaml:3");
}
