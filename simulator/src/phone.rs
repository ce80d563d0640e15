//! The phone's state: which apps run, which is in front, the keyboard, settings and the log.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::apps::{App, LAUNCHER, SYSTEM_UI};
use crate::browser::{Browser, Page};
use crate::display::Display;

pub(crate) const STOCK_KEYBOARD: &str = "com.android.inputmethod.latin/.LatinIME";
pub(crate) const ADB_KEYBOARD: &str = "com.android.adbkeyboard/.AdbIME";
/// What every app's page is given, as Android gives an app its framework.
const FRAMEWORK: &str = include_str!("../apps/framework.js");

/// What an app has asked of the system.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Request {
    Launch(String),
    Crash(String),
    /// A line for the log, from its level on.
    Log(String),
}

pub(crate) struct Phone {
    pub display: Display,
    pub apps: Vec<App>,
    pub foreground: &'static str,
    /// Each running app's page and process id.
    pub running: HashMap<&'static str, (Page, u32)>,
    launches: u32,
    /// By "namespace name".
    pub settings: BTreeMap<String, String>,
    pub crash_log: String,
    pub clipboard: String,
    /// Fingers are moving on the page.
    pub is_touched: bool,
    pub files: HashMap<String, String>,
    /// Where and when a finger went down, between `input motionevent` calls.
    pub finger: Option<([f64; 2], std::time::Instant)>,
}

impl Phone {
    pub(crate) fn boot(browser: Browser, apps: Vec<App>) -> Result<Self> {
        let system = apps.iter().find(|app| app.package == SYSTEM_UI).context("no system app")?;
        let settings = [
            ("secure default_input_method", STOCK_KEYBOARD),
            ("secure enabled_input_methods", STOCK_KEYBOARD),
            ("system accelerometer_rotation", "1"),
        ];
        let mut phone = Self {
            display: Display::new(browser, &system.origin)?,
            apps,
            foreground: LAUNCHER,
            running: HashMap::new(),
            launches: 0,
            settings: settings.into_iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
            crash_log: String::new(),
            clipboard: String::new(),
            is_touched: false,
            files: HashMap::new(),
            finger: None,
        };
        phone.launch(LAUNCHER)?;
        Ok(phone)
    }

    pub(crate) fn app(&self, package: &str) -> Option<&App> {
        self.apps.iter().find(|app| app.package == package && package != SYSTEM_UI)
    }

    pub(crate) fn page(&self) -> Result<Page> {
        Ok(self.running.get(self.foreground).context("nothing is in front")?.0.clone())
    }

    pub(crate) fn call(&mut self, method: &str, params: Value) -> Result<Value> {
        let page = self.page()?;
        self.display.browser.call(Some(&page), method, params)
    }

    /// Runs a script in the app that is in front.
    pub(crate) fn evaluate(&mut self, script: &str) -> Result<Value> {
        let page = self.page()?;
        self.display.browser.evaluate(&page, script)
    }

    pub(crate) fn launch(&mut self, package: &str) -> Result<()> {
        let (package, origin) =
            self.app(package).map(|app| (app.package, app.origin.clone())).context("no such package")?;
        if !self.running.contains_key(package) {
            let page = self.display.browser.new_page()?;
            self.display.fit_app(&page)?;
            for (method, params) in [
                ("Page.enable", json!({})),
                ("Page.addScriptToEvaluateOnNewDocument", json!({"source": FRAMEWORK})),
                ("Emulation.setTouchEmulationEnabled", json!({"enabled": true})),
                ("Emulation.setFocusEmulationEnabled", json!({"enabled": true})),
            ] {
                self.display.browser.call(Some(&page), method, params)?;
            }
            self.display.browser.navigate(&page, &origin)?;
            self.launches += 1;
            self.running.insert(package, (page, 4000 + self.launches));
        }
        self.foreground = package;
        Ok(())
    }

    pub(crate) fn stop(&mut self, package: &str) -> Result<()> {
        if let Some((page, _)) = self.running.remove(package) {
            self.display.browser.close_page(&page)?;
        }
        if self.foreground == package { self.launch(LAUNCHER) } else { Ok(()) }
    }

    pub(crate) fn clear(&mut self, package: &str) -> Result<()> {
        let origin = self.app(package).context("no such package")?.origin.clone();
        self.stop(package)?;
        self.call(
            "Storage.clearDataForOrigin",
            json!({"origin": url::Url::parse(&origin)?.origin().ascii_serialization(), "storageTypes": "all"}),
        )
        .map(drop)
    }

    pub(crate) fn rotate(&mut self, rotation: u8) -> Result<()> {
        self.display.rotation = rotation % 4;
        self.running.values().try_for_each(|(page, _)| self.display.fit_app(page))
    }

    pub(crate) fn setting(&self, name: &str) -> &str {
        self.settings.get(name).map_or("null", String::as_str)
    }

    /// Does what the app in front has asked for, and says whether the keyboard is drawn.
    pub(crate) fn catch_up(&mut self) -> Result<bool> {
        let script = format!("android.poll({})", self.display.keyboard_height());
        let page = self.page()?;
        let (wants_keyboard, requests): (bool, Vec<Request>) =
            serde_json::from_value(self.display.browser.observe(&page, &script)?)?;
        match requests.first() {
            Some(Request::Launch(package)) => self.launch(package)?,
            Some(Request::Crash(exception)) => self.crash(exception)?,
            Some(Request::Log(line)) => self.log(line)?,
            None => return Ok(wants_keyboard && self.setting("secure default_input_method") == STOCK_KEYBOARD),
        }
        Ok(false)
    }

    fn log(&mut self, line: &str) -> Result<()> {
        let time = String::from_utf8(std::process::Command::new("date").arg("+%m-%d %H:%M:%S.000").output()?.stdout)?;
        self.crash_log += &format!("{} {line}\n", time.trim());
        Ok(())
    }

    fn crash(&mut self, exception: &str) -> Result<()> {
        let (package, process) = (self.foreground, self.running.get(self.foreground).map_or(0, |running| running.1));
        for line in ["FATAL EXCEPTION: main", &format!("Process: {package}, PID: {process}")]
            .into_iter()
            .chain(exception.lines())
        {
            self.log(&format!("E/AndroidRuntime({process:5}): {line}"))?;
        }
        self.stop(package)
    }
}
