//! The explorer, with its report and its replays.

use tapsight_fake::{APP, FakePhone};
use tapsight_survey::{Findings, FlawKind, Options};

use crate::support::{all_text_in, shop};

fn explore(phone: &FakePhone, options: &Options) -> Findings {
    tapsight_survey::explore(&mut phone.agent(), APP, options, &mut |_| {}).unwrap()
}

#[test]
fn it_signs_in_reproduces_the_crash_leaves_the_account_alone_and_resumes() {
    let (phone, folder, mut options) = (FakePhone::new(shop), tempfile::tempdir().unwrap(), Options::default());
    options.errand = options.errand.with("email", "ada@example.com").with("password", "open sesame").max_steps(6);
    (options.folder, options.errand.maps) = (folder.path().into(), Some(folder.path().into()));
    assert_eq!(explore(&phone, &options).stopped, "the budget of steps is spent");

    (options.resumes, options.errand.most_steps) = (true, 300);
    let findings = explore(&phone, &options);
    assert_eq!(findings.stopped, "nothing is left to try");
    let titles: Vec<_> = findings.screens.values().map(|screen| screen.title.as_str()).collect();
    assert!(["Orders", "Receipt", "Settings", "Reports"].iter().all(|title| titles.contains(title)), "{titles:?}");
    assert_eq!(findings.crashes.iter().map(|crash| crash.is_reproduced).collect::<Vec<_>>(), [Some(true)]);
    assert!(
        findings.flaws.iter().any(|flaw| flaw.kind == FlawKind::Avoided && flaw.control.contains("Delete account"))
    );
    assert!(phone.log().len() < 4 && !phone.log().contains(&"account deleted".into()), "{:?}", phone.log());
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
