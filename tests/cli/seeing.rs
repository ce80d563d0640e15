//! What `see` and `find` say of the demo app, which no training has seen.

use tapsight_screen::{Affordance, Direction, Element, Frame, Role, Screen, State};

use crate::support::{command, finish, says, scratch, screenshot, seen, tapsight, text};

#[track_caller]
fn the<'a>(screen: &'a Screen, role: Role, label: &str) -> &'a Element {
    let found = screen.elements.iter().find(|element| element.role == role && element.label == label);
    found.unwrap_or_else(|| {
        panic!("no {role} {label:?} among {:#?}", screen.elements.iter().map(ToString::to_string).collect::<Vec<_>>())
    })
}

#[test]
fn the_json_keeps_the_contract() {
    let json = tapsight(&["see", "--json", &screenshot("signin")]).json();
    assert_eq!((&json["width"], &json["height"]), (&1080.into(), &2400.into()));
    let button = json["elements"].as_array().unwrap().iter().find(|element| element["label"] == "Sign in").unwrap();
    assert_eq!(
        (&button["role"], &button["affordances"][0], &button["uses"][0]["affordance"]),
        (&"button".into(), &"tap".into(), &"tap".into())
    );
    assert_eq!((&button["cues"]["colour"], &button["cues"]["shape"]), (&"#3557b7".into(), &"bar".into()));
    assert!(button["id"].as_str().unwrap().starts_with("btn-") && button["confidence"].as_f64().unwrap() > 0.5);
    assert_eq!(["box", "point", "state"].map(|key| button[key].as_array().unwrap().len()), [4, 2, 0]);
    assert!(
        json["texts"][0]["text"].is_string()
            && json["texts"][0]["box"].is_array()
            && json["texts"][0]["confidence"].is_number()
    );
}

#[test]
fn fields_take_their_captions_and_controls_show_their_states() {
    let profile = seen("profile");
    assert!(the(&profile, Role::Field, "Name").affords(Affordance::Type));
    assert!(!the(&profile, Role::Checkbox, "Send me news").is(State::Checked));
    let settings = seen("settings");
    assert_eq!(
        ["Dark theme", "Notifications"].map(|label| the(&settings, Role::Switch, label).is(State::Checked)),
        [false, true]
    );
    let diagnostics = seen("diagnostics");
    assert_eq!(
        ["Ping", "Upload logs"].map(|label| the(&diagnostics, Role::Button, label).is(State::Disabled)),
        [false, true]
    );
}

#[test]
fn a_long_list_scrolls_and_its_columns_stay_apart() {
    let orders = seen("orders");
    assert!(says(&orders, "Order 7") && says(&orders, "$25.90"));
    assert_eq!(the(&orders, Role::Region, "").uses[0].directions, [Direction::Up, Direction::Down]);
}

#[test]
fn icons_are_named_and_not_read_as_letters() {
    let lists = seen("lists");
    assert_eq!(
        lists.texts.iter().map(|line| line.text.as_str()).collect::<Vec<_>>(),
        ["Lists", "Rent", "Groceries", "Travel"]
    );
    for shape in ["back", "add", "edit", "delete"] {
        assert!(the(&lists, Role::Icon, shape).affords(Affordance::Tap));
    }
}

#[test]
fn a_large_number_on_its_own_is_read_whole() {
    let counters = seen("counters");
    assert_eq!(counters.texts.iter().map(|line| line.text.as_str()).collect::<Vec<_>>(), ["Lists", "0", "7", "48"]);
}

#[test]
fn what_is_under_a_dialog_or_is_a_keyboard_or_system_bar_is_not_offered() {
    let dialog = seen("dialog");
    let overlay = dialog.overlay.unwrap();
    assert!(
        says(&dialog, "Cancel") && dialog.elements.iter().all(|element| overlay.contains(element.point)),
        "{dialog:#?}"
    );
    let (covered, live): (Vec<_>, Vec<_>) = dialog.texts.iter().partition(|line| line.is_covered);
    assert!(!covered.is_empty() && covered.iter().all(|line| !overlay.contains(line.bounds.centre())), "{dialog:#?}");
    assert!(live.iter().all(|line| overlay.contains(line.bounds.centre())), "{dialog:#?}");
    let typing = seen("keyboard");
    let keys = typing.keyboard.unwrap();
    assert!(
        says(&typing, "Sign in") && typing.elements.iter().all(|element| (63..keys.top).contains(&element.point.y)),
        "{typing:#?}"
    );
}

#[test]
fn a_card_under_a_dark_menu_is_no_dialog() {
    let card = seen("card");
    assert!(card.overlay.is_none() && says(&card, "Brewing") && says(&card, "Monday"), "{card:#?}");
}

#[test]
fn a_mark_makes_a_toggle_and_an_underline_a_field() {
    let form = seen("form");
    for (role, label, is_checked) in [
        (Role::Checkbox, "Repeat the alarm every morning", true),
        (Role::Checkbox, "Vibrate while it is ringing", false),
        (Role::Radio, "Gentle", true),
        (Role::Radio, "Loud", false),
    ] {
        assert_eq!(the(&form, role, label).is(State::Checked), is_checked, "{label}");
    }
    assert_eq!(the(&form, Role::Field, "45").caption.as_deref(), Some("Minutes"));
}

#[test]
fn accents_and_currencies_are_read_and_another_script_needs_its_language() {
    let screen = seen("scripts");
    for line in ["Déjà vu à Zürich", "Señor 1.234,56 €", "Total £19.99"] {
        assert!(says(&screen, line), "no {line:?} in {:#?}", screen.texts);
    }
    assert!(tapsight(&["see", &screenshot("scripts")]).stderr.contains("--lang"));
    tapsight(&["find", "--lang", "rus+eng", "--image", &screenshot("scripts"), "настройки профиля", "Total £19.99"])
        .succeeds();
    tapsight(&["find", "--lang", "chi_sim", "--image", &screenshot("scripts"), "取消", "通知设置"]).succeeds();
    tapsight(&["see", "--lang", "xyz", &screenshot("scripts")]).fails(2, "lacks the language \"xyz\"");
}

#[test]
fn find_answers_each_phrase_in_order() {
    let ran = tapsight(&["find", "--json", "--image", &screenshot("home"), "more options", "book a taxi", "ORDERS"])
        .fails(1, "\"book a taxi\" was not found");
    let labels: Vec<_> = ran
        .stdout
        .lines()
        .map(|line| serde_json::from_str::<Option<Element>>(line).unwrap().map(|element| element.label))
        .collect();
    assert_eq!(labels, [Some("more".into()), None, Some("Orders".into())]);
    tapsight(&["find", "--image", &screenshot("home"), &"long ".repeat(101)]).fails(2, "at most 500 characters");
}

#[test]
fn an_id_names_its_element_in_another_run() {
    let id = the(&seen("orders"), Role::Row, "Order 9").id.clone();
    tapsight(&["find", "--image", &screenshot("orders-scrolled"), &id]).prints("\"Order 9\"");
}

#[test]
fn the_drawing_outlines_what_the_table_lists() {
    let (source, drawing) = (screenshot("signin"), scratch("drawn signin.png"));
    tapsight(&["see", &source, "--draw", text(&drawing)]).prints("button  Sign in");
    let button = the(&seen("signin"), Role::Button, "Sign in").bounds;
    assert_eq!(
        Frame::open(&drawing).unwrap().pixels()[(button.centre().x as u32, button.bottom as u32)].0,
        [215, 20, 60]
    );
    tapsight(&["see", &source, "--draw", &source]).fails(2, "would overwrite");
}

#[test]
fn without_onnx_runtime_heuristics_and_tesseract_take_over_with_one_warning() {
    let ran = finish(command().env("ORT_DYLIB_PATH", "/nowhere.so").args(["see", "--json", &screenshot("signin")]));
    assert_eq!(ran.stderr.lines().count(), 1, "{ran:#?}");
    let screen = ran.screen();
    assert!(
        the(&screen, Role::Button, "Sign in").affords(Affordance::Tap)
            && the(&screen, Role::Field, "Email").affords(Affordance::Type)
    );
}

#[test]
fn an_accelerator_that_the_runtime_lacks_gives_way_to_the_cpu_with_one_warning() {
    let ran = tapsight(&["see", "--accelerator", "CUDA", &screenshot("signin")]).prints("button  Sign in");
    assert!(ran.stderr.lines().count() == 1 && ran.stderr.contains("Using the CPU; set ORT_DYLIB_PATH"), "{ran:#?}");
    tapsight(&["see", "--accelerator", "tpu"]).fails(2, "cpu, cuda, coreml, directml");
}

#[test]
fn onnx_runtime_keeps_no_telemetry() {
    let (home, cache) = (tempfile::tempdir().unwrap(), dirs::cache_dir().unwrap().join("tapsight"));
    std::fs::create_dir(home.path().join(".cache")).unwrap();
    std::os::unix::fs::symlink(cache, home.path().join(".cache/tapsight")).unwrap();
    let ran =
        finish(command().env("HOME", home.path()).env_remove("XDG_CACHE_HOME").args(["see", &screenshot("signin")]));
    assert_eq!(ran.prints("Sign in").stderr, "");
    assert!(!home.path().join(".cache/Microsoft").exists());
}

#[test]
fn the_config_file_gives_defaults_and_flags_override_them() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("my models")).unwrap();
    std::fs::write(folder.path().join("my models/detector.onnx"), "no network").unwrap();
    std::fs::write(folder.path().join("config.toml"), "\u{feff}models = \"my models\"\r\n").unwrap();
    let see = |flags: &[&str]| {
        finish(
            command()
                .env("TAPSIGHT_CONFIG", folder.path().join("config.toml"))
                .args(["see", &screenshot("signin")])
                .args(flags),
        )
    };
    assert!(see(&[]).prints("Sign in").stderr.contains("detector.onnx cannot be used"));
    assert_eq!(see(&["--models", concat!(env!("CARGO_MANIFEST_DIR"), "/models/weights")]).prints("Sign in").stderr, "");
    see(&["--models", "/nowhere"]).fails(2, "holds no detector.onnx");
}
