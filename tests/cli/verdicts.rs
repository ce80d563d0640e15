//! Apps that are broken in ways that a flow could overlook, each beside its sound twin.

use serde_json::json;
use tapsight_simulator::Faults;

use crate::support::{Phone, Ran, Workspace, scratch, text};

fn play_with(phone: &Phone, commands: &str, flags: &[&str]) -> Ran {
    Workspace::new()
        .flow("flow.yaml", commands)
        .test(phone, &[&["flow.yaml", "--element-timeout", "0"], flags].concat())
}

fn play(phone: &Phone, commands: &str) -> Ran {
    play_with(phone, commands, &[])
}

fn by_pixels(phone: &Phone, commands: &str) -> Ran {
    play_with(phone, commands, &["--pixels-only"])
}

#[test]
fn a_text_matches_whole_and_is_copied_whole() {
    let phone = Phone::at("home");
    phone.show("<p><b style='color: #c00'>Not</b> connected<p style='width: 130px'>Your card was not approved<p>Status: <b style='color: #c00'>Failed</b>");
    let commands = "- assertVisible: Not connected\n- assertNotVisible: connected\n- copyTextFrom: Your card.*\n- assertTrue: ${maestro.copiedText.endsWith('approved')}\n- assertVisible: connected";
    by_pixels(&phone, commands).reports("flow.yaml:7").reports("only a part of \"Not connected\"");
    by_pixels(&phone, "- assertVisible: approved").reports("only a part of \"Your card was not approved\"");
    // "Failed" may be a text of its own, which only the hierarchy knows.
    by_pixels(&phone, "- assertNotVisible: Failed").reports("leave out --pixels-only");
    play(&phone, "- assertVisible: Failed").succeeds();
}

#[test]
fn what_cannot_be_read_is_not_called_absent() {
    let phone = Phone::at("home");
    phone.show("<p>Ошибка<p>Error: all calls failed<p>1 234,50 €");
    by_pixels(&phone, "- assertNotVisible: Goodbye\n- assertNotVisible: Ошибка")
        .reports("flow.yaml:4")
        .reports("--lang");
    play(&phone, "- assertNotVisible: Готово\n- assertNotVisible: '\\QError:\\E.*'")
        .reports("flow.yaml:4")
        .reports("is still there");
    play(&phone, r"- assertVisible: '1\.234,50 €'").reports("was not found");
}

#[test]
fn a_state_is_never_guessed() {
    let phone = Phone::at("home");
    phone.show("<button disabled style='opacity: .6; background: #3557b7; color: #fff'><span>Pay now</span></button><button>Go on</button><p>Prices include tax</p>");
    play(&phone, "- assertVisible: {text: Pay now, enabled: false}\n- assertVisible: {text: Pay now, enabled: true}")
        .reports("flow.yaml:4")
        .reports("is there, but disabled");
    by_pixels(&phone, "- assertVisible: {text: Go on, enabled: true}\n- assertVisible: {text: Pay now, enabled: true}")
        .reports("flow.yaml:4");
    by_pixels(
        &phone,
        "- assertNotVisible: {text: Go on, selected: true}\n- assertNotVisible: {text: Prices.*, selected: true}",
    )
    .reports("flow.yaml:4")
    .reports("the pixels do not show whether it is selected");
    phone.go("settings");
    play(
        &phone,
        "- assertVisible: {text: Notifications, checked: true}\n- assertVisible: {text: Notifications, checked: false}",
    )
    .reports("flow.yaml:4")
    .reports("is there, but checked");
}

#[test]
fn what_the_hierarchy_lists_is_not_tapped_while_it_is_covered_or_clipped() {
    let phone = Phone::at("home");
    let button =
        "<button id=send onclick=\"hit('send')\" style='position: fixed; bottom: 90px; left: 150px'>Send now</button>";
    let snackbar = "<div id=bar onclick=\"hit('bar')\" style='position: fixed; inset: auto 8px 80px; height: 70px; padding: 20px; background: #333; color: #fff'>Draft saved</div>";
    phone.show(&format!("{button}{snackbar}<div style='height: 0; overflow: hidden'><button onclick=\"hit('clipped')\">Details</button></div>"));
    for selector in ["Send now", "{id: send}"] {
        play(&phone, &format!("- tapOn: {selector}")).reports("covered by \"Draft saved\"");
    }
    play(&phone, "- tapOn: Details").reports("clipped");
    phone.js("bar.remove()");
    play(&phone, "- tapOn: {id: send}").succeeds();
    assert_eq!(phone.js("hits"), json!(["send"]));
}

#[test]
fn a_field_holds_just_what_was_typed_or_the_step_fails() {
    let phone = Phone::at("home");
    let fill = |attributes: &str, commands: &str| {
        phone.show(&format!("<label class=field>Value<input id=own {attributes}></label>"));
        (play(&phone, &format!("- tapOn: Value\n{commands}")), phone.js("own.value"))
    };
    assert_eq!(
        fill("value=a.rather.long.address.for.tests@mail.example.org", "- eraseText\n- inputText: a@b.org").1,
        "a@b.org"
    );
    let completes = "oninput=\"if (value == 'Ann' && event.data) { value = 'Annabel'; setSelectionRange(3, 7) }\"";
    let (ran, value) = fill(completes, "- inputText: Ann");
    assert_eq!((ran.status, value), (0, json!("Ann")));
    fill("oninput=\"if (value == 'Ann') value = 'Annabel'\"", "- inputText: Ann")
        .0
        .reports("turned the text into \"Annabel\"");
    fill("oninput=\"value = (value.replace('.', '') / 100).toFixed(2)\"", "- inputText: '4825'")
        .0
        .reports("turned the text into \"48.25\"");
    phone.0.set_faults(Faults { lose_key: Some(2), ..Faults::default() }).unwrap();
    assert_eq!(fill("", "- inputText: '48.25'").1, "48.25");

    phone.0.set_faults(Faults::default()).unwrap();
    phone.show(&format!(
        "<label class=field>Value<textarea id=own rows=5 style='font: inherit; padding: 12px'>{}</textarea></label>",
        "Some words that go on. ".repeat(7)
    ));
    play(&phone, "- tapOn: {id: own, point: '30%,20%'}\n- eraseText: 200").succeeds();
    assert_eq!(phone.js("own.value"), "");
}

#[test]
fn a_sideways_scroll_finds_the_list_that_moves() {
    let phone = Phone::at("home");
    let card = |name: &str| {
        format!(
            "<div onclick=\"hit('{name}')\" style='flex: none; width: 140px; height: 110px; padding: 12px; background: #dde3f8'>{name}</div>"
        )
    };
    let cards = ["Apples", "Pears", "Plums", "Grapes", "Melons", "Limes", "Figs"].map(card).concat();
    phone.show(&format!("<div style='position: fixed; left: 0; right: 0; display: flex; gap: 12px; padding: 16px; overflow: auto'>{cards}</div>"));
    play(&phone, "- scrollUntilVisible: {element: Figs, direction: RIGHT, timeout: 120000}\n- tapOn: Figs").succeeds();
    assert_eq!(phone.js("hits"), json!(["Figs"]));
    phone.run(&["scroll", "left", "--to", "Apples"]).succeeds();
}

#[test]
fn a_row_is_scrolled_clear_of_a_tab_bar() {
    let phone = Phone::at("home");
    let bar = "<div onclick=\"hit('bar')\" style='position: fixed; inset: auto 0 0; height: 110px; background: #eee; padding: 20px'>Overview</div>";
    phone.show(&format!("<p style='flex: none; height: 690px'>Funds</p><button onclick=\"hit('manage')\">Manage</button><p style='flex: none; height: 500px'></p>{bar}"));
    play(&phone, "- scrollUntilVisible: {element: Manage}\n- tapOn: Manage").succeeds();
    assert_eq!(phone.js("hits"), json!(["manage"]));
}

#[test]
fn a_template_with_another_digit_or_word_is_no_match() {
    let phone = Phone::at("home");
    let shot = |label: &str| {
        phone.show(&format!("<button style='position: fixed; left: 40px; top: 100px; width: 220px'>{label}</button>"));
        play_with(&phone, &format!("- takeScreenshot: {label}"), &["--test-output-dir", text(&scratch("templates"))])
            .succeeds();
        scratch(&format!("templates/{label}.png"))
    };
    let [same, digit, word] = ["Collect 300 coins", "Collect 800 coins", "Collect 300 cards"].map(shot);
    for scale in [0.67, 1.0] {
        let (template, cut) = (scratch("coins.png"), image::open(&same).unwrap().crop_imm(90, 310, 610, 160));
        cut.resize((610.0 * scale) as u32, 999, image::imageops::FilterType::CatmullRom).save(&template).unwrap();
        let statuses = [&same, &digit, &word]
            .map(|image| phone.run(&["find", "--image", text(image), "--template", text(&template)]).status);
        assert_eq!(statuses, [0, 1, 1], "{scale}");
    }
}

#[test]
fn a_failure_names_its_pictures_and_carries_the_apps_log() {
    let phone = Phone::at("diagnostics");
    let process = phone.shell("pidof dev.tapsight.demo");
    phone.js(&format!("android.log('W/Sync({process:>5}): the token zebra-77 has expired')"));
    let workspace = Workspace::new().flow("flow.yaml", "- tapOn: Ping\n- assertVisible: Synced");
    let ran = workspace
        .test(&phone, &[".", "--element-timeout", "0", "-e", "TOKEN=zebra-77"])
        .reports("the token •••• has expired");
    for caption in ["Before the last action: ", "At the failure: "] {
        let path = ran.stdout.split(caption).nth(1).unwrap().lines().next().unwrap();
        assert!(image::open(workspace.0.path().join(path)).is_ok());
    }
    assert!(workspace.read("tapsight-results/report.html").contains("has expired"));
}
