//! `explore`, on the demo app.

use tapsight_simulator::DEMO_APP;
use tapsight_survey::{Findings, FlawKind};

use crate::page::Page;
use crate::support::{Phone, Workspace, all_text_in, text};

#[test]
fn it_passes_the_sign_in_finds_the_crash_and_leaves_the_account_alone() {
    let (phone, workspace) = (Phone::at("signin"), Workspace::new());
    let folder = workspace.0.path().join("report");
    let explore = |more: &[&str]| {
        let values = ["--with", "email=ada@example.com", "--with", "password=open sesame"];
        phone.run(&[&["explore", DEMO_APP, "--output", text(&folder)], &values[..], more].concat())
    };
    explore(&["--max-steps", "6"]).prints("the budget of steps is spent");
    let is_unfinished = |so_far: Findings| {
        so_far.steps < 200
            && (so_far.crashes.is_empty() || !so_far.flaws.iter().any(|flaw| flaw.control.contains("Delete account")))
    };
    while is_unfinished(Findings::open(&folder).unwrap()) {
        explore(&["--resume", "--max-steps", "20"]);
    }
    explore(&["--resume", "--max-steps", "0"]).reports("1.yaml reproduces it");
    let findings = Findings::open(&folder).unwrap();
    assert!(
        findings.flaws.iter().any(|flaw| flaw.kind == FlawKind::Avoided && flaw.control.contains("Delete account"))
    );
    assert!(!findings.screens.values().any(|screen| screen.title.contains("your account")));
    assert!(![all_text_in(&folder), all_text_in(phone.1.path())].concat().contains("open sesame"));
    assert_eq!(phone.run(&["open", DEMO_APP]).status, 0);
    assert_eq!(
        phone.js(
            "state.events.filter(event => event.includes('Opened order')).length < 3 && state.lists.includes('Rent')"
        ),
        true
    );

    phone.0.reset(DEMO_APP).unwrap();
    workspace.test(&phone, &["report/crashes/1.yaml", "-e", "PASSWORD=open sesame"]).reports("the report has no rows");

    let mut page = Page::open(&format!("file://{}/report.html", folder.display()));
    page.shows(".fault .steps", "Tap the button \"Export report\"")
        .fill("#search input", "upload LOGS")
        .shows("#chosen h3", "Diagnostics");
    page.js("document.querySelector('[aria-pressed=true]').focus()");
    page.press("ArrowLeft", 0).shows("#chosen h3", "Demo").click("[data-by]").until("d3.zoomTransform(graph).k > 1");
    page.is_accessible("exploration");
}

#[test]
fn it_refuses_what_it_cannot_use() {
    let (phone, workspace) = (Phone::at("signin"), Workspace::new().file("app.apk", "no archive"));
    let folder = workspace.0.path().join("report");
    phone.run(&["explore", DEMO_APP, "--output", text(&folder), "--resume"]).fails(2, "leave out --resume");
    phone.run(&["explore", "no.such.app", "--output", text(&folder)]).fails(2, "no.such.app");
    phone.run(&["explore", text(&workspace.0.path().join("app.apk"))]).fails(2, "cannot be read");
}

#[test]
#[ignore = "takes long; `make soak` runs it"]
fn soak_it_says_when_a_sign_in_bars_the_way() {
    let (phone, workspace) = (Phone::at("signin"), Workspace::new());
    let folder = workspace.0.path().join("report");
    phone
        .run(&["explore", DEMO_APP, "--output", text(&folder), "--max-disk", "0"])
        .prints("a sign-in form bars the way");
    assert!(!folder.join("screens").exists());
}
