//! The flow language's commands, judged by what the app and the phone were really given.

use tapsight_simulator::{DEMO_APP, Faults};

use crate::support::{Phone, Workspace, finish, play};
use crate::vision_model::stand_in;

#[test]
fn variables_scripts_conditions_loops_and_hooks_follow_maestros_rules() {
    let header = "appId: ${APP}\nenv: {WHO: \"${WHO || 'nobody'}\"}\nonFlowStart: [{evalScript: \"${output.log = [WHO, MAESTRO_FILENAME, MAESTRO_FROM_SHELL]}\"}]\nonFlowComplete: [{evalScript: \"${console.log('log', output.log.join())}\"}]\n---";
    let commands = r#"
- runFlow: {file: sub/inner.yaml, env: {WHO: inner}}
- runScript: {file: sub/add.js, env: {WORD: "${WHO}!"}}
- runFlow: {when: {platform: iOS}, commands: [{assertTrue: false}]}
- runFlow: {when: {visible: Ping, true: "${maestro.platform == 'android'}"}, commands: [{evalScript: "${output.log.push('when')}"}]}
- repeat: {while: {true: "${output.log.length < 8}"}, commands: [{evalScript: "${output.log.push('again')}"}]}
- retry: {maxRetries: 9, commands: [{evalScript: "${output.log.push('try')}"}, {assertTrue: "${output.log.length == 10}"}]}
- assertTrue: {condition: "${1 > 2}", optional: true}
- retry: {maxRetries: 9, commands: [{evalScript: "${output.log.push('cap')}"}, {assertTrue: {condition: 0, label: Never}}]}
"#;
    let workspace = Workspace::new()
        .file("main.yaml", header.to_owned() + commands)
        .flow("sub/inner.yaml", "- evalScript: ${output.log.push(WHO)}")
        .file("sub/add.js", "const word = WORD;\noutput.log.push(word)");
    let phone = Phone::at("diagnostics");
    let ran = finish(phone.command().current_dir(workspace.0.path()).env("MAESTRO_FROM_SHELL", "shell").args([
        "test",
        "main.yaml",
        "-e",
        "WHO=me",
        "-e",
        &format!("APP={DEMO_APP}"),
    ]));
    assert!(
        ran.reports("main.yaml:13: Never: the condition gave \"0\"")
            .stderr
            .contains("log me,main,shell,inner,me!,when,again,again,try,try,cap,cap,cap,cap\n")
    );
}

#[test]
fn an_endless_script_or_flow_is_stopped_with_its_line() {
    let phone = Phone::new();
    let workspace = Workspace::new()
        .flow("script.yaml", "- retry:\n    commands:\n      - runScript: loop.js")
        .file("loop.js", "let n = 0;\nwhile (true) n++;")
        .flow("loop.yaml", "- repeat: {commands: [{evalScript: '${1}'}]}");
    let ran = workspace
        .test(&phone, &["script.yaml"])
        .reports("script.yaml:5: runScript loop.js: loop.js: the script ran for over 5 s");
    assert_eq!(ran.stderr.matches("✗ runScript").count(), 1);
    workspace
        .test(&phone, &["loop.yaml", "--flow-timeout", "1", "--format", "noop"])
        .reports("the flow ran for over 1 s");
}

#[test]
fn text_is_typed_erased_copied_and_pasted() {
    let phone = Phone::at("profile");
    let commands = "
- copyTextFrom: Nothing here.*
- tapOn: Name
- pasteText
- eraseText: 18
- inputText: ${' ' + maestro.copiedText.length}
- tapOn: Phone
- inputRandomNumber: {length: 10}
- hideKeyboard
- action: hideKeyboard
- tapOn: Anything else
- inputRandomEmail
- hide keyboard
- tapOn: Send me news
- tapOn: Save";
    play(&phone, commands).succeeds();
    assert_eq!(phone.js("[state.profile.name, state.profile.phone.length, /^[a-z]+@/.test(state.profile.note), state.profile.news].join()"), "Nothing here 30,14,true,true");
}

#[test]
fn gestures_reach_the_app_and_a_lists_end_is_noticed() {
    let phone = Phone::at("orders");
    let commands = "
- longPressOn: Order 2
- tapOn: {text: Order 3, point: '90%,50%', repeat: 2, delay: 600}
- tapOn: {point: '50%,13%'}
- scrollUntilVisible: {element: Order 30, centerElement: true}
- tapOn: Order 30
- swipe: {from: Order 30, direction: DOWN}
- swipe: {start: '50%,30%', end: '50%,60%', duration: 800}
- scrollUntilVisible: {element: Order 0, direction: UP, timeout: 60000}";
    play(&phone, commands).reports("the list ended, and text \"Order 0\" was not found");
    assert_eq!(
        phone.js("state.events.join()"),
        "Held order 2,Opened order 3,Opened order 3,Opened order 1,Opened order 30"
    );
}

#[test]
fn the_phone_gets_apps_permissions_links_and_media_and_its_settings_come_back() {
    let commands = r#"
- launchApp: {permissions: {all: deny, microphone: allow}, arguments: {debug: true, count: 3, code: "007", pin: "42", big: 5000000000, rate: 0.1, note: "it's $(date)"}}
- openLink: tapsight-demo://orders?a=1&b=2
- addMedia: [my photo.png]
- startRecording: clips/first
- setOrientation: LANDSCAPE_LEFT
- takeScreenshot: shots/turned
- setDarkMode: enabled
- assertDarkMode
- toggleAirplaneMode
- killApp
- setLocation: {latitude: 1, longitude: 2}"#;
    let workspace = Workspace::new()
        .flow("flow.yaml", commands)
        .file("my photo.png", [7; 3000])
        .file("app/base.apk", vec![1; 2_000_000])
        .file("app/split.APK", [2; 9]);
    let workspace = workspace.file("config.yaml", "platform: {android: {disableAnimations: true}}");
    let phone = Phone::new();
    let settings = || {
        phone.shell("settings get system user_rotation; settings get global animator_duration_scale; cmd uimode night; cmd connectivity airplane-mode")
    };
    let before = settings();
    workspace.test(&phone, &[".", "--app", "app"]).succeeds();
    let history = phone.0.history().unwrap().join("\n");
    for command in [
        "install-write -S 2000000 77 0.apk - 2000000",
        "install-write -S 9 77 1.apk - 9",
        "install-commit",
        "animator_duration_scale 0",
        "pm grant dev.tapsight.demo android.permission.RECORD_AUDIO",
        "--ez debug true --ei count 3 --es code 007 --es pin 42 --el big 5000000000 --ed rate 0.1 --es note it's $(date)",
        "-d tapsight-demo://orders?a=1&b=2",
        "tee /sdcard/Pictures/my photo.png 3000",
        "airplane-mode enable",
        "am kill",
        "set-test-provider-location gps --location 1,2",
        "remove-test-provider gps",
    ] {
        assert!(history.contains(command), "no {command:?} in {history}");
    }
    assert!(!history.contains("permission.CAMERA") && phone.shell(&format!("pidof {DEMO_APP}")).is_empty());
    assert_eq!(
        image::image_dimensions(workspace.0.path().join("tapsight-results/shots/turned.png")).unwrap(),
        (2400, 1080)
    );
    assert!(!workspace.read("tapsight-results/clips/first.mp4").is_empty());
    assert_eq!(settings(), before);
}

#[test]
fn a_screenshot_is_compared_with_its_reference() {
    let commands = "- takeScreenshot: light\n- assertScreenshot: light\n- tapOn: Dark theme\n- assertScreenshot: light";
    play(&Phone::at("settings"), commands).reports("flow.yaml:6: assertScreenshot light: ");
}

#[test]
fn the_ai_commands_ask_ollama_and_are_optional_unless_told_otherwise() {
    let (host, _requests) = stand_in(|request| match request["prompt"].as_str().unwrap() {
        prompt if prompt.contains("the title") => r#"{"text": "Diagnostics"}"#.into(),
        prompt => format!(r#"{{"reason": "no cat here", "yes": {}}}"#, !prompt.contains("a cat")),
    });
    let commands = "- extractTextWithAI: the title\n- assertVisible: ${aiOutput}\n- assertNoDefectsWithAI: {optional: false}\n- assertWithAI: a cat\n- assertWithAI: {assertion: a cat, optional: false}";
    let (phone, workspace) = (Phone::at("diagnostics"), Workspace::new().flow("flow.yaml", commands));
    let ran = finish(phone.command().current_dir(workspace.0.path()).env("OLLAMA_HOST", host).args(["test", "."]));
    assert!(ran.reports("flow.yaml:7: ").stdout.contains("the vision model says no: no cat here"));
}

#[test]
fn only_a_new_crash_or_anr_of_the_app_itself_fails_the_flow() {
    let phone = Phone::at("diagnostics");
    let workspace = Workspace::new().flow("crash.yaml", "- tapOn: Export report\n- back");
    workspace
        .test(&phone, &["."])
        .reports("crash.yaml:3: tapOn Export report: dev.tapsight.demo crashed: java.lang.IllegalStateException");
    assert!(workspace.read("tapsight-results/report.html").contains("Report.export(Report.kt:42)"));

    let anr_on_tap = |package: &str| {
        phone.0.reset(DEMO_APP).unwrap();
        phone.go("diagnostics");
        phone
            .js(&format!("addEventListener('click', () => android.log('E/ActivityManager(  539): ANR in {package}'))"));
        play(&phone, "- tapOn: Ping\n- killApp")
    };
    anr_on_tap("org.example.other").succeeds();
    anr_on_tap(DEMO_APP).reports("dev.tapsight.demo stopped responding");
}

#[test]
fn a_secure_screen_is_driven_through_the_hierarchy() {
    let phone = Phone::at("signin").with(Faults { secure: true, ..Faults::default() });
    play(&phone, "- tapOn: {id: email}\n- inputText: a@b\n- tapOn: Sign in\n- assertVisible: Wrong email or password")
        .succeeds();
    assert_eq!(phone.js("document.getElementById('email').value"), "a@b");
}
