//! `mcp`, through the official SDK's client.

use rmcp::model::CallToolRequestParams;
use rmcp::service::RunningService;
use rmcp::transport::TokioChildProcess;
use rmcp::{RoleClient, ServiceExt};
use serde_json::{Value, json};
use tapsight_simulator::DEMO_APP;

use crate::support::{Phone, Workspace};

struct Client(RunningService<RoleClient, ()>, tokio::runtime::Runtime);

impl Client {
    fn start(phone: &Phone, flags: &[&str]) -> Self {
        let (mut command, runtime) = (phone.command(), tokio::runtime::Runtime::new().unwrap());
        command.arg("mcp").args(flags);
        let serve =
            async { ().serve(TokioChildProcess::new(tokio::process::Command::from(command)).unwrap()).await.unwrap() };
        Self(runtime.block_on(serve), runtime)
    }

    #[track_caller]
    fn call(&self, name: &'static str, arguments: Value, is_error: bool, says: &str) -> Value {
        let request = CallToolRequestParams::new(name).with_arguments(rmcp::model::object(arguments));
        let result = json!(self.1.block_on(self.0.call_tool(request)).unwrap());
        let text = result["content"][0]["text"].as_str().unwrap();
        assert!(result["isError"] == is_error && text.contains(says), "{name}: {text}");
        result
    }

    /// The screen of a call that succeeds.
    #[track_caller]
    fn does(&self, name: &'static str, arguments: Value, says: &str) -> Value {
        self.call(name, arguments, false, says)["structuredContent"]["screen"].clone()
    }

    #[track_caller]
    fn refuses(&self, name: &'static str, arguments: Value, says: &str) {
        self.call(name, arguments, true, says);
    }

    fn end(self) {
        self.1.block_on(self.0.cancel()).unwrap();
    }
}

fn number_of<'a>(screen: &'a Value, label: &str) -> &'a Value {
    &screen["elements"].as_array().unwrap().iter().find(|each| each["label"] == label).unwrap()["number"]
}

#[test]
fn each_action_answers_with_the_new_screen() {
    let phone = Phone::new();
    let client = Client::start(&phone, &[]);
    let tools = client.1.block_on(client.0.list_all_tools()).unwrap();
    assert!(tools.len() == 16 && tools.iter().all(|tool| tool.annotations.is_some() && tool.output_schema.is_some()));
    client.refuses("device", json!({"serial": "nobody"}), "nobody");
    client.does("device", json!({}), &phone.0.leads.serial);
    client.does("open", json!({"app": "demo"}), "button \"Sign in\"");
    client.does("type", json!({"text": "ada@example.com", "into": "Email"}), "ada@example.com");
    client.does("do", json!({"goal": "sign in", "with": {"password": "open sesame"}}), "Signed in as");
    client.refuses("tap", json!({"target": "Zebra"}), "Orders");
    client.refuses("tap", json!({"label": "Orders"}), "unknown field");
    let seen = client.call("look", json!({"picture": true}), false, "dev.tapsight.demo");
    assert_eq!(seen["content"][1]["mimeType"], "image/jpeg");
    client.does("tap", json!({"number": number_of(&seen["structuredContent"]["screen"], "Orders")}), "Order 3");
    client.does("swipe", json!({"direction": "up"}), "Swiped");
    client.does("wait_for", json!({"target": "Order 1", "gone": true}), "has gone");
    client.refuses("wait_for", json!({"target": "Zebra", "seconds": 1}), "does not show");
    client.refuses("wait_for", json!({"target": "Zebra", "seconds": 301}), "at most 300");
    client.refuses("pinch", json!({"scale": 2}), "scrcpy");
    client.does("press", json!({"key": "back"}), "Diagnostics");
    let flows = Workspace::new().flow("flow.yaml", "- tapOn: ${PAGE}");
    client.does("run_scenario", json!({"path": flows.0.path(), "env": {"PAGE": "Lists"}}), "1 passed");
    assert_eq!(phone.js("state.page"), "lists");

    phone.show("<button style='position: fixed; inset: 200px 20px auto' onclick='setTimeout(() => this.textContent = `Delivered`, 1200)'>Order tea</button>");
    client.does("look", json!({}), "Order tea");
    client.does("tap", json!({"target": "Order tea"}), "Delivered");
    client.does("drag", json!({"from": "Delivered", "to": "300,1500"}), "Dragged");
    client.end();
}

#[test]
fn brief_answers_say_what_changed_and_the_work_is_saved_as_a_flow_that_passes() {
    let (phone, workspace) = (Phone::new(), Workspace::new());
    let (client, path) = (Client::start(&phone, &["--brief"]), workspace.0.path().join("saved.yaml"));
    client.does("open", json!({"app": "demo", "restart": true}), "Screen of");
    client.does("type", json!({"text": "nobody", "into": "Email"}), "Changes");
    client.does("type", json!({"text": "ada@example.com", "into": "Email", "clear": true}), "\"ada@example.com\"");
    client.does("type", json!({"text": "open sesame", "into": "Password"}), "Masked");
    client.does("press", json!({"key": "hide keyboard"}), "closed");
    client.does("tap", json!({"target": "Sign in"}), "Screen of");
    let before = client.does("tap", json!({"target": "settings"}), "Sign out");
    let toggle = json!({"number": number_of(&before, "Sync over Wi-Fi only"), "list": before["id"]});
    let after = client.does("tap", toggle.clone(), "checked");
    assert_eq!((&after["is_whole"], after["elements"].as_array().unwrap().len()), (&json!(false), 1));
    client.refuses("tap", toggle, "old list");
    client.does("assert", json!({"target": "Sync over Wi-Fi only", "checked": true}), "No element changed");
    client.does("compare", json!({"list": before["id"]}), "Sync over Wi-Fi only");
    client.does("press", json!({"key": "back"}), "Orders");
    client.does("tap", json!({"target": "Diagnostics"}), "Export report");
    client.does("tap", json!({"target": "Export report"}), "the report has no rows");
    client.does("logs", json!({}), "Report.kt:42");
    client.does("logs", json!({}), "Nothing new");
    client.does("open", json!({"app": DEMO_APP}), "Signed in as");
    client.does("tap", json!({"target": "Orders"}), "Order 3");
    client.does("swipe", json!({"direction": "up", "until": "Order 24"}), "Scrolled to");
    client.does("assert", json!({"target": "Order 1", "absent": true}), "has gone");
    client.does("save_flow", json!({"path": path}), "-e PASSWORD=...`. What crashed the app is left out");
    client.refuses("save_flow", json!({"path": path}), "exists");
    client.does("save_flow", json!({"path": path.with_file_name("crash.yaml"), "keep_crashes": true}), "Saved");
    client.end();
    assert!(!workspace.read("saved.yaml").contains("sesame") && workspace.read("crash.yaml").contains("Export report"));
    phone.0.reset(DEMO_APP).unwrap();
    workspace.test(&phone, &["saved.yaml", "-e", "PASSWORD=open sesame"]).succeeds();
    assert_eq!(phone.js("[state.user, state.page]"), json!(["ada@example.com", "orders"]));
}
