//! Text that stands alone, is struck or raised, or is very small.

use std::os::unix::fs::MetadataExt;
use std::process::Command;

use crate::support::{Phone, says, scratch, tapsight, text};

#[test]
fn tiles_and_prices_are_read() {
    let phone = Phone::at("home");
    let tile = |digit| {
        format!("<b style='flex: 1; background: #e3ecd9; font: 700 38px/84px Roboto; text-align: center'>{digit}</b>")
    };
    phone.show(&format!(
        "<div style='display: flex; gap: 8px; padding: 8px; background: #8fa37a'>{}</div>
        <p><s>$35.50</s></p><p><s>Water the plants</s></p><p style='font-size: 22px'>$27<sup style='font-size: 13px'>95</sup></p>",
        ["3", "9", "1", "6"].map(tile).concat()
    ));
    let screen = phone.run(&["see", "--json"]).screen();
    for line in ["3", "9", "1", "6", "$35.50", "Water the plants", "$27.95"] {
        assert!(says(&screen, line), "no {line:?} in {:#?}", screen.texts);
    }
}

#[test]
fn small_text_on_a_large_screen_is_found() {
    let (page, picture) = (scratch("dense.html"), scratch("dense.png"));
    let lines: Vec<String> = (0..360).map(|at| format!("Parcel {} arrives", 2000 + at * 7)).collect();
    let cells: String = lines.iter().map(|line| format!("<div>{line}</div>")).collect();
    let grid = "margin: 130px 40px; display: grid; grid-template-columns: repeat(9, 1fr); font: 17px/28px Roboto";
    std::fs::write(&page, format!("<body style='{grid}; align-content: start'>{cells}")).unwrap();
    let mut chromium = Command::new("chromium-headless-shell");
    chromium.args(["--headless", "--disable-gpu", "--disable-background-networking", "--window-size=2560,1440"]);
    let profile = tempfile::tempdir().unwrap();
    chromium.args(["--host-resolver-rules=MAP * ~NOTFOUND", &format!("--user-data-dir={}", text(profile.path()))]);
    chromium.args((profile.path().metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
    assert!(chromium.arg(format!("--screenshot={}", text(&picture))).arg(&page).output().unwrap().status.success());
    let screen = tapsight(&["see", "--json", text(&picture)]).screen();
    let read = lines.iter().filter(|line| says(&screen, line)).count();
    assert!(read * 100 >= lines.len() * 95, "{read} of {} lines were read", lines.len());
}
