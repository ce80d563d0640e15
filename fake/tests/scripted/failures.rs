//! What a failed flow tells, and how it is repaired and resumed.

use std::process::Command;

use tapsight_fake::FakePhone;
use tapsight_scenarios::{Report, RunOptions, Status, Verdict};

use crate::support::{flow, play, run_file, shop_at};

fn options(change: impl FnOnce(&mut RunOptions)) -> RunOptions {
    let mut options = RunOptions::default();
    change(&mut options);
    options
}

#[test]
fn each_near_miss_says_why_it_lost() {
    for (selector, reason) in [
        ("{text: Dark theme, checked: true}", "the switch \"Dark theme\" at 140,128 is there, but not checked"),
        ("{text: Dark theme, below: Nickname}", "is there, but not below (text \"Nickname\")"),
        ("{text: Dark theme, role: button}", "is there, but not a button"),
        ("{text: Dark theme, index: 2}", "`index` is 2 and only 1 like it show"),
        ("Dark", "\"Dark theme\" at 51,120, which says more"),
    ] {
        let failure = play(&shop_at("Settings"), &format!("- assertVisible: {selector}"));
        assert!(failure.contains(reason), "{failure}");
    }
}

#[test]
fn a_retried_flow_keeps_its_first_try_with_the_crash_and_a_launch_shows_what_came_up() {
    let phone = FakePhone::new(|ui| {
        ui.title("Reports");
        if ui.button("Export") && ui.value("crashed").is_empty() {
            ui.set("crashed", "once");
            ui.crash("java.lang.IllegalStateException: no rows");
        }
    });
    let folder = flow("- stopApp\n- launchApp\n- tapOn: Export");
    let result = run_file(&phone, folder.path(), options(|options| options.retries = 1));
    let first = &result.earlier_tries[0];
    assert!(result.verdict == Verdict::Flaky && first.crash_log.as_ref().unwrap().contains("no rows"));
    assert_eq!(
        first.steps[2].evidence.iter().map(|(caption, _)| caption).collect::<Vec<_>>(),
        ["Before the last action", "At the failure"]
    );
    assert_eq!(result.steps[1].picture, result.steps[2].picture);

    let (report, files) = (
        Report::open(&folder.path().join("results")).unwrap(),
        ["report.html", "report.xml"].map(|name| folder.path().join(name)),
    );
    report.write_html(&files[0]).and(report.write_junit(&files[1])).unwrap();
    assert!(files.iter().all(|file| std::fs::read_to_string(file).unwrap().contains("AndroidRuntime")));
}

#[test]
fn a_renamed_label_is_suggested_in_a_patch_and_the_flow_still_fails() {
    let commands = "- tapOn: My settings # the gear\r\n- assertVisible: {text: 'Dark themes on', checked: false}\r\n- tapOn: Notifications";
    let (phone, folder) = (shop_at("home"), flow(commands));
    let result = run_file(&phone, folder.path(), options(|options| options.suggests = true));
    assert_eq!(
        result.steps.iter().map(|step| step.status).collect::<Vec<_>>(),
        [Status::Failed, Status::Failed, Status::Passed]
    );
    assert!(
        result.verdict == Verdict::Failed
            && result
                .failure
                .unwrap()
                .contains("flow.yaml:3: text \"My settings\" was not found, so the flow ran on with \"Settings\"")
    );

    let patch = Report::open(&folder.path().join("results")).unwrap().write_patch().unwrap().unwrap();
    assert!(
        Command::new("patch")
            .args(["--binary", "--quiet"])
            .args([folder.path().join("flow.yaml"), patch])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(run_file(&shop_at("home"), folder.path(), RunOptions::default()).failure, None);
}

#[test]
fn another_number_an_opposite_and_a_harm_are_not_suggested() {
    let phone = FakePhone::new(|ui| {
        for label in ["Total 18.99", "Disable sync", "Delete account"] {
            ui.button(label).then(|| ui.log(label));
        }
    });
    for text in ["Total 19.99", "Enable sync", "Select account"] {
        let result =
            run_file(&phone, flow(&format!("- tapOn: {text}")).path(), options(|options| options.suggests = true));
        assert!(result.suggestions.is_empty() && phone.log().is_empty(), "{text}");
    }
}

#[test]
fn a_flow_goes_on_from_a_step_on_the_screen_as_it_is() {
    let (phone, folder) =
        (shop_at("Settings"), flow("- launchApp\n- tapOn: Settings\n- runFlow: {commands: [tapOn: Dark theme]}"));
    let result = run_file(&phone, folder.path(), options(|options| options.first_step = 3));
    assert_eq!(
        result.steps.iter().map(|step| step.status).collect::<Vec<_>>(),
        [Status::Skipped, Status::Skipped, Status::Passed, Status::Passed]
    );
    assert_eq!((phone.value("Dark theme"), phone.inputs().len()), ("on".into(), 1));
}

#[test]
fn a_screenshot_that_differs_shows_the_reference_itself_and_the_difference() {
    let folder = flow(
        "- takeScreenshot: /../first\n- tapOn: Dark theme\n- assertScreenshot: {path: first, thresholdPercentage: 100}",
    );
    let result = run_file(&shop_at("Settings"), folder.path(), RunOptions::default());
    let pictures = result.evidence(&folder.path().join("results"));
    assert_eq!(
        pictures.iter().filter(|(_, path)| path.is_file()).map(|(caption, _)| caption).collect::<Vec<_>>(),
        ["Reference", "Actual", "Difference"]
    );
}
