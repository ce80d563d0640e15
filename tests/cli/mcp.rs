//! `mcp`, through the official SDK's client.

use rmcp::ServiceExt;
use rmcp::model::CallToolRequestParams;
use rmcp::transport::TokioChildProcess;
use serde_json::{Value, json};

use crate::support::{Phone, Workspace};

#[test]
fn every_tool_works_and_answers_with_the_new_screen() {
    let (phone, runtime) = (Phone::new(), tokio::runtime::Runtime::new().unwrap());
    let mut command = phone.command();
    command.arg("mcp");
    let client = runtime.block_on(async {
        ().serve(TokioChildProcess::new(tokio::process::Command::from(command)).unwrap()).await.unwrap()
    });
    let mut untried: Vec<_> =
        runtime.block_on(client.list_all_tools()).unwrap().into_iter().map(|tool| tool.name.into_owned()).collect();
    let mut call = |name: &'static str, arguments: Value, is_error: bool, says: &str| {
        let request = CallToolRequestParams::new(name).with_arguments(rmcp::model::object(arguments));
        let result = json!(runtime.block_on(client.call_tool(request)).unwrap());
        assert!(
            result["isError"] == is_error && result["content"][0]["text"].as_str().unwrap().contains(says),
            "{name}: {}",
            result["content"][0]
        );
        untried.retain(|other| other != name);
        result
    };
    call("open", json!({"app": "demo"}), false, "button \"Sign in\"");
    call("type", json!({"text": "ada@example.com", "into": "Email"}), false, "ada@example.com");
    call("do", json!({"goal": "sign in", "with": {"password": "open sesame"}}), false, "Signed in as");
    call("tap", json!({"target": "Zebra"}), true, "Orders");
    call("tap", json!({"label": "Orders"}), true, "unknown field");
    let seen = call("look", json!({"picture": true}), false, "dev.tapsight.demo");
    assert_eq!(seen["content"][1]["mimeType"], "image/jpeg");
    let line = seen["content"][0]["text"].as_str().unwrap().lines().find(|line| line.contains("\"Orders\"")).unwrap();
    call("tap", json!({"number": line.split(' ').next().unwrap().parse::<u32>().unwrap()}), false, "Order 3");
    call("swipe", json!({"direction": "up"}), false, "Swiped");
    call("wait_for", json!({"target": "Order 1", "gone": true}), false, "has gone");
    call("wait_for", json!({"target": "Zebra", "seconds": 1}), true, "does not show");
    call("wait_for", json!({"target": "Zebra", "seconds": 301}), true, "at most 300");
    call("press", json!({"key": "back"}), false, "Diagnostics");
    let flows = Workspace::new().flow("flow.yaml", "- tapOn: ${PAGE}");
    call("run_scenario", json!({"path": flows.0.path(), "env": {"PAGE": "Lists"}}), false, "1 passed");
    assert_eq!((phone.js("state.page"), untried), (json!("lists"), vec![]));
    runtime.block_on(client.cancel()).unwrap();
}
