//! Workspaces, shards, retries and reports.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use tapsight_scenarios::{Report, Verdict};
use tapsight_simulator::Faults;

use crate::support::{Phone, Workspace};

const PASS: &str = "- assertTrue: true";

fn verdicts(report: &Report) -> Vec<String> {
    report.flows.iter().map(|flow| format!("{} {:?}", flow.name, flow.verdict)).collect()
}

#[test]
fn the_workspace_config_chooses_and_orders_the_flows() {
    let config = "flows: ['**', '!parts/*']\nexcludeTags: [slow]\nexecutionOrder: {flowsOrder: [z, Fails, b], continueOnFailure: false}";
    let tagged = |header: &str, commands: &str| format!("appId: a.b\n{header}\n---\n{commands}");
    let workspace = Workspace::new()
        .file("config.yml", config)
        .flow("a.yaml", PASS)
        .flow("b.yaml", PASS)
        .flow("deep/z.yaml", PASS)
        .flow("parts/p.yaml", PASS);
    let workspace = workspace
        .file("f.yaml", tagged("name: Fails", "- assertTrue: false"))
        .file("s.yaml", tagged("tags: [slow, smoke]", PASS))
        .file("t.yaml", tagged("tags: smoke", PASS));
    let phone = Phone::new();
    workspace.test(&phone, &["."]).reports("3 passed, 1 failed, 1 skipped");
    assert_eq!(verdicts(&workspace.report()), ["z Passed", "Fails Failed", "b Skipped", "a Passed", "t Passed"]);
    workspace.test(&phone, &[".", "--include-tags", "smoke,other"]).prints("passed: t ").prints("1 passed");
    workspace.test(&phone, &[".", "--include-tags", "none"]).fails(2, "no flow is left to run");
}

#[test]
fn shards_cover_every_flow_once_and_their_reports_merge() {
    let workspace =
        (0..9).fold(Workspace::new(), |workspace, number| workspace.flow(&format!("flows/{number}.yaml"), PASS));
    let phone = Phone::new();
    let share = |workspace: &Workspace, share: usize| {
        workspace
            .test(&phone, &["flows", "--shard", &format!("{share}/3"), "--test-output-dir", &format!("part{share}")])
            .succeeds();
        verdicts(&Report::open(&workspace.0.path().join(format!("part{share}"))).unwrap())
    };
    let shares = [1, 2, 3].map(|number| share(&workspace, number));
    assert!(shares.iter().all(|flows| flows.len() < 9) && shares.concat().len() == 9);
    workspace.offline(&["merge", "part1", "part2", "part3", "--format", "JUNIT"]).prints("9 passed, 0 failed");
    assert_eq!(workspace.read("report.xml").matches("<testcase ").count(), 9);
    workspace.offline(&["merge", "part1", "part3"]).reports("ERROR: shard 2/3: its results are missing");

    let workspace = workspace.flow("flows/00.yaml", PASS);
    assert_eq!(share(&workspace, 2).into_iter().filter(|flow| !flow.starts_with("00")).collect::<Vec<_>>(), shares[1]);
    workspace
        .file("part1/results.json", r#"{"version": 2}"#)
        .offline(&["merge", "part1"])
        .fails(2, "a newer tapsight wrote it");
}

#[test]
fn devices_behind_two_adb_servers_share_a_suite_or_each_run_it() {
    let phones = [Phone::at("diagnostics"), Phone::at("diagnostics")];
    let devices = phones
        .each_ref()
        .map(|phone| format!("{}@127.0.0.1:{}", phone.0.leads.serial, phone.0.leads.adb_port))
        .join(",");
    let workspace = Workspace::new().flow("a.yaml", "- tapOn: Ping").flow("b.yaml", "- tapOn: Ping");
    let pings = || phones.each_ref().map(|phone| phone.js("state.events.length"));
    workspace.offline(&["test", ".", "--device", &devices, "--shard-split", "2"]).prints("2 passed");
    assert_eq!(pings(), [1, 1]);
    workspace.offline(&["test", ".", "--device", &devices, "--shard-all", "2"]).prints("4 passed");
    assert_eq!(pings(), [3, 3]);
    workspace.offline(&["test", ".", "--device", &devices, "--shard-split", "3"]).fails(2, "3 shards need 3 devices");
}

#[test]
fn a_pass_at_the_second_try_is_flaky_and_odd_text_stays_text_in_both_reports() {
    let header = "appId: dev.tapsight.demo\nname: \"<script>alert(1)</script> & \\x07co\"\nproperties: {owner: a<b, seen: \"\\uFFFE\\uFFFF\"}\n---\n";
    let workspace = Workspace::new().file(
        "flow.yaml",
        header.to_owned() + "- tapOn: Collect\n- extendedWaitUntil: {visible: Score 20, timeout: 1}",
    );
    workspace
        .test(&Phone::at("game"), &[".", "--retries", "2", "--format", "junit", "--output", "out/junit.xml"])
        .prints("1 passed (1 flaky), 0 failed");
    let xml = workspace.read("out/junit.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let node = |name| document.descendants().find(|node| node.has_tag_name(name)).unwrap();
    assert_eq!(
        ["name", "file", "status"].map(|name| node("testcase").attribute(name).unwrap()),
        ["<script>alert(1)</script> & co", "./flow.yaml", "SUCCESS"]
    );
    assert_eq!(
        (node("property").attribute("value"), node("testsuite").attribute("timestamp").unwrap().len()),
        (Some("a<b"), 19)
    );
    assert!(node("flakyFailure").attribute("message").unwrap().contains("Score 20"));
    workspace.offline(&["merge", "tapsight-results"]).succeeds();
    let page = workspace.read("report.html");
    assert!(!page.contains("<script") && page.contains("&lt;script&gt;") && page.contains("data:image/jpeg;base64,"));
}

#[test]
fn secrets_reach_no_log_and_no_report() {
    let commands = "
- tapOn: Email
- inputText: ${API_TOKEN}
- tapOn: Password
- inputText: hunter two
- evalScript: ${console.log('using', API_TOKEN)}
- extendedWaitUntil: {visible: 'Hello ${API_TOKEN}', timeout: 1}";
    let workspace = Workspace::new().flow("flow.yaml", commands);
    let ran = workspace.test(&Phone::at("signin"), &[".", "-e", "API_TOKEN=zebra-77"]).reports("Hello ••••");
    for text in [
        ran.stdout,
        ran.stderr,
        workspace.read("tapsight-results/results.json"),
        workspace.read("tapsight-results/report.html"),
    ] {
        assert!(!text.contains("zebra-77") && !text.contains("hunter two"), "{text}");
    }
    let picture = workspace
        .0
        .path()
        .join("tapsight-results/steps")
        .join(workspace.report().flows[0].steps[5].picture.as_ref().unwrap());
    let seen = workspace.offline(&["see", picture.to_str().unwrap()]).prints("Sign in");
    assert!(!seen.stdout.contains("zebra"));
}

/// Starts a run, and returns once its log has said `cue`.
fn start(workspace: &Workspace, phone: &Phone, arguments: &[&str], cue: &str) -> Child {
    let mut child = phone
        .command()
        .current_dir(workspace.0.path())
        .arg("test")
        .args(arguments)
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    wait_for(&mut child, cue);
    child
}

fn wait_for(child: &mut Child, cue: &str) {
    assert!(
        BufReader::with_capacity(1, child.stderr.as_mut().unwrap()).lines().any(|line| line.unwrap().contains(cue)),
        "never said {cue:?}"
    );
}

fn interrupt(child: Child) -> Option<i32> {
    assert!(Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success());
    child.wait_with_output().unwrap().status.code()
}

fn three_flows() -> Workspace {
    Workspace::new()
        .flow("1.yaml", PASS)
        .flow(
            "2.yaml",
            "- evalScript: ${console.log('waiting')}\n- extendedWaitUntil: {visible: Never, timeout: 600000}",
        )
        .flow("3.yaml", PASS)
}

#[test]
fn ctrl_c_leaves_a_valid_report_of_what_ran() {
    let (workspace, phone) = (three_flows(), Phone::new());
    assert_eq!(interrupt(start(&workspace, &phone, &[".", "--output", "junit.xml"], "waiting")), Some(130));
    assert_eq!(verdicts(&workspace.report()), ["1 Passed", "2 Error", "3 Error"]);
    assert_eq!(
        roxmltree::Document::parse(&workspace.read("junit.xml")).unwrap().root_element().attribute("errors"),
        Some("2")
    );
}

#[test]
fn a_killed_run_merges_as_what_it_finished_and_no_pass() {
    let (workspace, phone) = (three_flows(), Phone::new());
    workspace.test(&phone, &["1.yaml"]).succeeds();
    let mut run = start(&workspace, &phone, &["."], "waiting");
    run.kill().and_then(|()| run.wait()).unwrap();
    workspace.offline(&["merge", "tapsight-results"]).reports("1 passed, 0 failed, 2 not finished");
    assert_eq!(verdicts(&workspace.report()), ["1 Passed", "2 Error", "3 Error"]);
}

#[test]
fn a_closed_pipe_keeps_the_status() {
    let (workspace, phone) = (
        Workspace::new().flow("flow.yaml", "- assertTrue: ${'$6' == '$7'}").flow("bad/flow.yaml", "- tpaOn: A"),
        Phone::new(),
    );
    for (arguments, status) in [(["test", "flow.yaml"], 1), (["check", "bad"], 2), (["check", "flow.yaml"], 0)] {
        let closed = std::io::pipe().unwrap().1;
        let ran = phone
            .command()
            .current_dir(workspace.0.path())
            .args(arguments)
            .stdout(closed)
            .stderr(Stdio::null())
            .status();
        assert_eq!(ran.unwrap().code(), Some(status), "{arguments:?}");
    }
}

#[test]
fn a_device_that_returns_costs_one_flow_and_a_lost_one_leaves_a_report() {
    let (workspace, phone) = (three_flows(), Phone::new());
    let run = start(&workspace, &phone, &[".", "--timeout", "30"], "waiting");
    phone.0.set_faults(Faults { dropped_frames: 3, ..Faults::default() }).unwrap();
    assert_eq!(run.wait_with_output().unwrap().status.code(), Some(1));
    assert_eq!(verdicts(&workspace.report()), ["1 Passed", "2 Error", "3 Passed"]);

    let run = start(&workspace, &phone, &[".", "--timeout", "3"], "waiting");
    phone.0.set_faults(Faults { unplugged: true, ..Faults::default() }).unwrap();
    phone.0.detach_all().unwrap();
    assert_eq!(run.wait_with_output().unwrap().status.code(), Some(2));
    assert!(
        workspace.report().flows[2].verdict == Verdict::Error
            && workspace.read("tapsight-results/report.html").contains("2 not finished")
    );
}

#[test]
fn a_continuous_run_starts_again_when_a_flow_changes() {
    let (workspace, phone) = (Workspace::new().flow("flow.yaml", "- tpaOn: Demo"), Phone::new());
    let mut run = start(&workspace, &phone, &[".", "--continuous"], "waiting for a flow to change");
    let workspace = workspace.flow("flow.yaml", PASS);
    wait_for(&mut run, "waiting for a flow to change");
    assert_eq!((interrupt(run), verdicts(&workspace.report())), (Some(0), vec!["flow Passed".into()]));
}
