//! Flow files as people write and save them, checked without a device.

use crate::support::{Workspace, tapsight};

#[test]
fn a_mistake_is_named_with_its_file_line_and_a_hint() {
    let bomb = (1..12).fold("- &a0 [x, x]\n".to_owned(), |text, level| {
        text + &format!("- &a{level} [{}]\n", format!("*a{}, ", level - 1).repeat(9))
    });
    for (commands, message) in [
        ("- back\n- tapon: Save", "flow.yaml:4: `tapon` is no command; did you mean `tapOn`?"),
        ("- tapOn:\n    txet: Save", "flow.yaml:4: `tapOn` has no field `txet`; did you mean `text`?"),
        ("- tapOn:\n  text: Save", "flow.yaml:4: `text` stands beside `tapOn`; indent it further"),
        ("- tapOn:\n    text: Save\n   index: 1", "flow.yaml:5: "),
        ("- tapOn:\n\ttext: Save", "check the indentation"),
        ("- tapOn", "flow.yaml:3: `tapOn` needs a value"),
        ("- tapOn: {label: Save}", "flow.yaml:3: `tapOn` names no element"),
        ("- tapOn: {icon: setings}", "did you mean `settings`?"),
        ("- extendedWaitUntil: {visible: A, timeout: 5s}", "flow.yaml:3: \"5s\" is not a number"),
        ("- pressKey: Entre", "flow.yaml:3: \"Entre\" is no key"),
        ("- runFlow: absent.yaml", "flow.yaml:3: absent.yaml cannot be read"),
        (
            "- runFlow: other.yaml",
            "other.yaml:3: flows run each other in a circle (flow.yaml > other.yaml > flow.yaml)",
        ),
        (&bomb, "the aliases expand to over"),
        (&format!("- {}", "[".repeat(200) + &"]".repeat(200)), "nested over 100 deep"),
        (&"- back\n".repeat(200_000), "over the limit of 1 MiB"),
    ] {
        let workspace = Workspace::new().flow("flow.yaml", commands).flow("other.yaml", "- runFlow: flow.yaml");
        workspace.offline(&["check", "flow.yaml"]).fails(2, message);
        workspace.offline(&["test", "flow.yaml"]).fails(2, message);
    }
    Workspace::new()
        .file("bare.yaml", "- back\n")
        .offline(&["check", "."])
        .fails(2, "a flow is a header with `appId:`");
}

#[test]
fn what_may_fail_later_is_a_warning_with_its_line() {
    let commands =
        "- runScript: gone.js\n- setLocation: {latitude: 1, longitude: 2}\n- inputText: {text: 7, id: extra}";
    let ran = Workspace::new()
        .flow("a.yaml", commands)
        .offline(&["check", "a.yaml"])
        .prints("flows: 1, errors: 0, warnings: 1");
    assert!(ran.stderr.contains("a.yaml:3: warning: the script gone.js is missing"));
}

#[test]
fn what_does_not_mean_what_it_seems_to_is_a_warning() {
    let commands = "- assertNotVisible: Total (net\n- runFlow: {when: {visible: {below: {id: '*x'}}}, commands: [back]}\n- assertTrue: 1 == 2\n- inputText: (fine";
    let ran = Workspace::new().flow("flow.yaml", commands).offline(&["check", "."]).prints("errors: 0, warnings: 3");
    assert!(ran.stderr.contains("flow.yaml:3: warning: \"Total (net\" is no valid pattern, so it is taken literally"));
}

#[test]
fn a_flow_reads_the_same_however_it_was_saved() {
    let plain = "appId: a.b\n---\n- inputText: Zoë\n- runScript: café.js\n";
    let (marked, windows) = (format!("\u{feff}{plain}"), plain.replace('\n', "\r\n"));
    let wide = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    for bytes in [
        plain.into(),
        marked.clone().into(),
        windows.clone().into(),
        wide(&marked, u16::to_le_bytes),
        wide(&marked, u16::to_be_bytes),
        wide(&windows, u16::to_le_bytes),
    ] {
        let ran = Workspace::new()
            .file("a folder/My Flow.YML", bytes)
            .offline(&["check", "a folder"])
            .prints("flows: 1, errors: 0");
        assert!(ran.stderr.contains("a folder/My Flow.YML:4: warning: the script café.js is missing"), "{ran:#?}");
    }
}

#[test]
fn the_examples_are_valid_and_the_schema_knows_their_commands() {
    tapsight(&["check", concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios/examples")]).prints("errors: 0, warnings: 0");
    let commands = &tapsight(&["check", "--schema"]).json()["definitions"]["commands"]["items"]["anyOf"];
    assert!(commands[0]["enum"].as_array().unwrap().contains(&"back".into()));
    assert_eq!(
        commands[1]["properties"]["repeat"]["anyOf"][0]["properties"]["while"]["$ref"],
        "#/definitions/condition"
    );
}
