//! Finding an element by a picture of it.

use image::imageops::FilterType;
use tapsight_screen::{Point, Rect};

use crate::support::{Phone, scratch, screenshot, tapsight, text};

/// The gear in the demo app's bar, and the first row's pencil.
const GEAR: Rect = Rect::new(835, 102, 925, 192);
const PENCIL: Rect = Rect::new(826, 272, 916, 362);

fn cut(page: &str, area: Rect, scale: f32) -> String {
    let part = image::open(screenshot(page)).unwrap().crop_imm(
        area.left as u32,
        area.top as u32,
        area.width() as u32,
        area.height() as u32,
    );
    let path = scratch(&format!("{page}-{}-{scale}.png", area.top));
    part.resize((area.width() as f32 * scale) as u32, 9999, FilterType::CatmullRom).save(&path).unwrap();
    text(&path).to_owned()
}

#[test]
fn a_template_from_another_resolution_is_found() {
    for scale in [0.45, 0.67, 1.0, 1.33, 2.4] {
        let found =
            tapsight(&["find", "--json", "--image", &screenshot("home"), "--template", &cut("home", GEAR, scale)])
                .json();
        assert!(
            serde_json::from_value::<Point>(found["point"].clone()).unwrap().distance(GEAR.centre()) < 5.0,
            "{scale}: {found}"
        );
    }
}

#[test]
fn a_template_matches_nowhere_else_and_a_blank_one_is_refused() {
    let gear = cut("home", GEAR, 0.8);
    for page in ["signin", "lists", "settings", "orders", "game", "keyboard"] {
        tapsight(&["find", "--image", &screenshot(page), "--template", &gear]).fails(1, "the template was not found");
    }
    tapsight(&["find", "--image", &screenshot("lists"), "--template", &cut("lists", PENCIL, 0.9)])
        .fails(1, "ambiguous");
    tapsight(&[
        "find",
        "--image",
        &screenshot("home"),
        "--template",
        &cut("home", Rect::new(400, 1900, 500, 2000), 1.0),
    ])
    .fails(2, "nearly blank");
}

#[test]
fn a_template_is_tapped() {
    let phone = Phone::at("home");
    phone.run(&["tap", "--template", &cut("home", GEAR, 0.7)]).succeeds();
    assert_eq!(phone.js("state.page"), "settings");
}
