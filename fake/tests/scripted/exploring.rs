//! The explorer, with its report and its replays.

use std::collections::BTreeSet;
use std::path::Path;

use tapsight_fake::{APP, FakePhone, Ui};
use tapsight_scenarios::RunOptions;
use tapsight_screen::{Input, Key};
use tapsight_survey::{Findings, FlawKind, Options};

use crate::support::{all_text_in, flow, run_file, shop};

fn explore(phone: &FakePhone, options: &Options) -> Findings {
    tapsight_survey::explore(&mut phone.agent(), APP, options, &mut |step| println!("{step}")).unwrap()
}

#[test]
fn it_signs_in_reproduces_the_crash_leaves_the_account_alone_and_resumes() {
    let (phone, folder, mut options) = (FakePhone::new(shop), tempfile::tempdir().unwrap(), Options::default());
    options.errand = options.errand.with("email", "ada@example.com").with("password", "open sesame").max_steps(6);
    (options.folder, options.errand.maps) = (folder.path().into(), Some(folder.path().into()));
    assert_eq!(explore(&phone, &options).stopped, "the budget of steps is spent");

    (options.resumes, options.errand.most_steps) = (true, 400);
    let findings = explore(&phone, &options);
    assert_eq!(findings.stopped, "nothing is left to try");
    let titles: Vec<_> = findings.screens.values().map(|screen| screen.title.as_str()).collect();
    assert!(["Orders", "Receipt", "Settings", "Reports"].iter().all(|title| titles.contains(title)), "{titles:?}");
    assert_eq!(findings.crashes.iter().map(|crash| crash.is_reproduced).collect::<Vec<_>>(), [Some(true)]);
    assert!(
        findings.flaws.iter().any(|flaw| flaw.kind == FlawKind::Avoided && flaw.control.contains("Delete account"))
    );
    let done: BTreeSet<_> = phone.log().into_iter().collect();
    assert!(done.len() < 4 && done.contains("opened 200") && !done.contains("account deleted"), "{done:?}");
    assert!(!all_text_in(folder.path()).contains("open sesame"));
}

#[test]
fn it_says_when_a_sign_in_bars_the_way() {
    let (folder, mut options) = (tempfile::tempdir().unwrap(), Options::default());
    (options.folder, options.most_bytes) = (folder.path().into(), 0);
    assert!(explore(&FakePhone::new(shop), &options).stopped.contains("a sign-in form bars the way"));
    assert!(!folder.path().join("screens").exists());
}

#[test]
fn a_permission_prompt_that_stays_does_not_use_up_the_budget() {
    let phone = FakePhone::new(|ui| match ui.page().as_str() {
        "home" => {
            ui.title("Notes");
            ui.row("Import", "").then(|| ui.go("prompt"));
        }
        _ => {
            ui.dialog("Allow Notes to access photos and media?");
            ui.button("Allow");
            ui.button("Deny");
        }
    });
    let (folder, mut options) = (tempfile::tempdir().unwrap(), Options::default());
    (options.folder, options.errand.most_steps) = (folder.path().into(), 60);
    assert_eq!(explore(&phone, &options).stopped, "nothing is left to try");
}

fn options_in(folder: &Path, most_steps: usize) -> Options {
    let mut options = Options::default();
    (options.folder, options.errand.most_steps) = (folder.join("report"), most_steps);
    options
}

/// Forty like rows that each open a page of commands.
fn gallery(ui: &mut Ui) {
    let name = |number: u8| {
        format!("{}{} demo", char::from(b'A' + number / 20), char::from(b'a' + number % 20).to_string().repeat(3))
    };
    match ui.page().as_str() {
        "home" => {
            ui.title("Gallery");
            for name in (0..40).map(name) {
                ui.row(&name, "").then(|| ui.go(&name));
            }
        }
        page => {
            ui.title(page);
            ["Alpha", "Beta", "Gamma", "Delta"].iter().for_each(|label| ui.switch(&format!("{label} {page}")));
        }
    }
}

#[test]
fn like_rows_that_lead_to_different_pages_are_a_menu() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(explore(&FakePhone::new(gallery), &options_in(folder.path(), 110)).screens.len(), 41);
}

#[test]
fn back_is_given_up_where_it_keeps_leaving_the_app() {
    let phone = FakePhone::new(|ui| {
        let page = ui.page();
        gallery(ui);
        let is_cancelled = page != "home" && ui.button("Cancel");
        // Each page takes the place of the last, as in an app that keeps no history.
        let next = if is_cancelled { "home".into() } else { ui.page() };
        if next != page {
            (0..2).for_each(|_| ui.back());
            ui.go(&next);
        }
    });
    let folder = tempfile::tempdir().unwrap();
    let screens = explore(&phone, &options_in(folder.path(), 100)).screens.len();
    let backs = phone.inputs().into_iter().filter(|input| *input == Input::Press(vec![Key::BACK])).count();
    assert!(screens > 20 && backs <= 3, "{screens} screens, {backs} times Back");
}

/// A build of an app with a sign-in form. The second has faults, and differs in other ways.
fn build(version: u32) -> FakePhone {
    FakePhone::new(move |ui| match ui.page().as_str() {
        "home" if ui.value("user").is_empty() => shop(ui),
        "home" => {
            ui.title("Bank");
            for page in ["Account", if version == 1 { "Offers" } else { "Cards" }, "Help"] {
                ui.row(page, "").then(|| ui.go(page));
            }
        }
        "Account" => {
            ui.title("Account");
            ui.text(if version == 1 { "Owner: Ada" } else { "Owner: null" });
            ui.switch("Paper statements");
            if version == 2 {
                ui.button("Refresh");
            }
            // This shows once only, as when a server stumbles.
            if ui.uptime().as_secs() < 20 {
                ui.text("java.net.SocketException");
            }
        }
        page => {
            ui.title(page);
            ui.text(&format!("All about {page}"));
            ui.text(&format!("{page} are for everyone"));
        }
    })
}

#[test]
fn findings_are_confirmed_builds_compared_and_the_flows_pass_twice() {
    let folder = tempfile::tempdir().unwrap();
    let setup = flow(
        "- tapOn: Email\n- inputText: ada@example.com\n- tapOn: Password\n- inputText: ${PASSWORD}\n- tapOn: Sign in",
    );
    let mut options = options_in(&folder.path().join("old"), 200);
    options.setup = Some(setup.path().join("flow.yaml"));
    options.variables = vec![("PASSWORD".into(), "open sesame".into())];
    assert!(explore(&build(1), &options).flaws.is_empty());

    (options.earlier, options.flows) = (Some(options.folder.clone()), Some(folder.path().join("flows")));
    options.folder = folder.path().join("new");
    let findings = explore(&build(2), &options);
    let flaws: Vec<_> = findings.flaws.iter().map(|flaw| (flaw.kind, flaw.control.as_str())).collect();
    assert_eq!(flaws, [(FlawKind::RawText, "the text \"Owner: null\""), (FlawKind::Dead, "the button \"Refresh\"")]);
    let steps: Vec<_> = findings.flaws[1].steps.iter().map(|step| step.text.as_str()).collect();
    assert_eq!(steps, ["Start the app afresh", "Tap the row \"Account\"", "Tap the button \"Refresh\""]);
    let mut changes: Vec<_> = findings.changes.iter().flatten().map(ToString::to_string).collect();
    changes.sort();
    let expected = [
        r#"changed: the row "Offers" on "Bank" now says "Cards""#,
        r#"gone: the screen "Offers""#,
        r#"new: the button "Refresh" on "Account""#,
        r#"new: the screen "Cards""#,
    ];
    assert_eq!(changes, expected);

    let (suite, phone, mut run) = (findings.suite.unwrap(), build(2), RunOptions::default());
    assert_eq!((suite.flows.len(), suite.left_out.len()), (1, 0));
    std::fs::rename(&suite.flows[0], suite.flows[0].with_file_name("flow.yaml")).unwrap();
    run.variables = options.variables.clone();
    for _ in 0..2 {
        assert_eq!(run_file(&phone, &folder.path().join("flows"), run.clone()).failure, None);
    }
    assert!(run_file(&build(1), &folder.path().join("flows"), run).failure.unwrap().contains("Cards"));
    assert!(!all_text_in(folder.path()).contains("open sesame"));

    (options.variables, options.flows) = (vec![("PASSWORD".into(), "guess".into())], None);
    std::fs::write(setup.path().join("flow.yaml"), format!("appId: {APP}\n---\n- assertVisible: Bank")).unwrap();
    let refusal = tapsight_survey::explore(&mut build(2).agent(), APP, &options, &mut |_| {}).unwrap_err();
    assert!(refusal.to_string().starts_with("the setup flow does not pass"), "{refusal}");
}

#[test]
fn a_drawers_sections_are_opened_before_a_busy_page_is_worked_through() {
    const SECTIONS: [(&str, [&str; 3]); 3] = [
        ("Sales", ["Orders", "Invoices", "Refunds"]),
        ("Stock", ["Shelves", "Suppliers", "Deliveries"]),
        ("People", ["Staff", "Shifts", "Holidays"]),
    ];
    let phone = FakePhone::new(|ui| match ui.page().as_str() {
        "drawer" => {
            ui.dialog("");
            for (section, pages) in SECTIONS {
                ui.row(section, "").then(|| ui.set("open", section));
                for page in pages {
                    if ui.value("open") == section && ui.row(page, "") {
                        ui.log(page);
                        ui.back();
                        ui.go(page);
                    }
                }
            }
        }
        page => {
            ui.title(page);
            ui.bar_icon("menu").then(|| ui.go("drawer"));
            for chart in "Rain Wind Snow Frost Hail Fog Sun Cloud Storm Heat Tide Smog".split(' ') {
                ui.button(&format!("{chart} of {page}"));
            }
        }
    });
    let (folder, mut options) = (tempfile::tempdir().unwrap(), Options::default());
    (options.folder, options.errand.most_steps) = (folder.path().into(), 32);
    explore(&phone, &options);
    assert_eq!(phone.log().into_iter().collect::<BTreeSet<_>>().len(), 9, "{:?}", phone.log());
}
