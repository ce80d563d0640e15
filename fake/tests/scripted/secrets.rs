//! Secrets are masked at every outlet, and nowhere before.

use tapsight_agent::{FlowWriter, GoalOptions};
use tapsight_fake::{APP, FakePhone};
use tapsight_scenarios::RunOptions;
use tapsight_voice::Input;

use crate::support::{Speaker, all_text_in, pursue_with, run_file, shop};

#[test]
fn a_secret_hides_no_label_from_the_planner_and_its_saved_flow_still_runs() {
    let app = || {
        FakePhone::new(|ui| {
            ui.title(&ui.page());
            (ui.page() == "home" && ui.row("Admin panel", "")).then(|| ui.go("Admin panel"));
        })
    };
    let (folder, mut options) = (tempfile::tempdir().unwrap(), GoalOptions::default().with("password", "admin"));
    options.maps = Some(folder.path().into());
    let attempt = pursue_with(&app(), "open Admin panel", &options);
    assert!(attempt.is_reached && !attempt.account.contains("Admin"), "{attempt:?}");

    let (mut flow, phone) = (FlowWriter::new(APP, "open Admin panel", &attempt.secrets), app());
    flow.add(&attempt.actions());
    std::fs::write(folder.path().join("flow.yaml"), flow.to_string()).unwrap();
    assert!(!all_text_in(folder.path()).contains("admin"));
    run_file(&phone, folder.path(), RunOptions::default());
    assert_eq!(phone.page(), "Admin panel");
}

#[test]
fn a_password_that_is_misread_reaches_neither_the_map_nor_the_explorers_report() {
    let phone = FakePhone::new(|ui| {
        ui.title(if ui.page() == "home" { "Keys" } else { "Tr0ubadorc7" });
        ui.row("Your password is Troubadorc7", "").then(|| ui.go("shown"));
    });
    let (folder, mut options) = (tempfile::tempdir().unwrap(), tapsight_survey::Options::default());
    options.errand = options.errand.with("password", "Tr0ubadore7").max_steps(8);
    (options.folder, options.errand.maps) = (folder.path().into(), Some(folder.path().into()));
    tapsight_survey::explore(&mut phone.agent(), APP, &options, &mut |line| assert!(!line.contains("ubador"))).unwrap();
    let written = all_text_in(folder.path());
    assert!(written.contains("your password is ••••") && !written.contains("ubador"));
}

#[test]
fn a_recording_has_a_variable_for_what_a_field_masked() {
    let phone = FakePhone::new(|ui| if ui.page() == "home" { ui.password("Magic word") } else { shop(ui) });
    let mut speaker = Speaker::new(&phone);
    speaker.session.give(Input::Record(true));
    speaker.ends("magic word", "done").ends("type swordfish", "done").session.give(Input::Record(false));
    let flow = speaker.next("scenario");
    assert!(flow["yaml"].as_str().unwrap().contains("inputText: ${PASSWORD}"), "{flow}");
    assert_eq!(phone.value("Magic word"), "swordfish");
    assert!(!speaker.heard.contains("swordfish"));
}
