//! A browser for the pages that the product serves and writes.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::browser::{Browser, Page};
use crate::run::Owned;

/// One window of a Chromium of its own.
pub struct Desktop {
    browser: Browser,
    page: Page,
    _process: Owned,
    _profile: TempDir,
}

impl Desktop {
    /// Opens an address. With a WAV file, the page has been allowed a microphone that plays it once.
    pub fn open(url: &str, microphone: Option<&Path>) -> Result<Self> {
        let (profile, mut flags) = (tempfile::tempdir()?, vec!["--window-size=1360,960".to_owned()]);
        flags.extend(microphone.into_iter().flat_map(|wav| {
            [
                "--use-fake-device-for-media-stream".into(),
                "--use-fake-ui-for-media-stream".into(),
                format!("--use-file-for-fake-audio-capture={}%noloop", wav.display()),
            ]
        }));
        let (mut browser, process) = Browser::launch(profile.path(), &flags)?;
        if microphone.is_some() {
            browser.call(None, "Browser.grantPermissions", json!({"permissions": ["audioCapture"]}))?;
        }
        let page = browser.new_page()?;
        browser.call(Some(&page), "Emulation.setFocusEmulationEnabled", json!({"enabled": true}))?;
        browser.navigate(&page, url)?;
        Ok(Self { browser, page, _process: process, _profile: profile })
    }

    /// Runs JavaScript in the page, and gives its value.
    pub fn evaluate(&mut self, script: &str) -> Result<Value> {
        self.browser.evaluate(&self.page, script)
    }

    /// Makes any call of the DevTools protocol, such as a key press.
    pub fn call(&mut self, method: &str, params: Value) -> Result<Value> {
        self.browser.call(Some(&self.page), method, params)
    }

    /// The window, as a PNG.
    pub fn screenshot(&mut self) -> Result<Vec<u8>> {
        self.browser.screenshot(&self.page)
    }

    /// Turns to the `light` or `dark` scheme, and gives what axe-core then finds wrong.
    pub fn violations(&mut self, scheme: &str) -> Result<Vec<String>> {
        self.call(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]}),
        )?;
        self.evaluate(&std::fs::read_to_string(
            Path::new(env!("CARGO_MANIFEST_DIR")).join("node_modules/axe-core/axe.min.js"),
        )?)?;
        let found =
            "axe.run().then(all => all.violations.map(each => `${each.id}: ${each.nodes.map(node => node.html)}`))";
        Ok(serde_json::from_value(self.evaluate(found)?)?)
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        self.browser.close().ok();
    }
}
