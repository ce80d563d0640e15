//! A page in Chromium, used with real clicks and keys.

use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tapsight_simulator::Desktop;

use crate::support::scratch;

/// Dates mouse events by seconds from now, so that a busy machine does not turn a swipe into a hold.
pub fn moments() -> impl Fn(f64) -> Value {
    let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs_f64();
    move |seconds| json!({"timestamp": now + seconds})
}

pub struct Page(pub Desktop);

impl Page {
    pub fn open(url: &str) -> Self {
        Self(Desktop::open(url, None).unwrap())
    }

    pub fn with_microphone(url: &str, wav: &Path) -> Self {
        Self(Desktop::open(url, Some(wav)).unwrap())
    }

    #[track_caller]
    pub fn js(&mut self, script: &str) -> Value {
        self.0.evaluate(script).unwrap()
    }

    #[track_caller]
    pub fn until(&mut self, script: &str) -> &mut Self {
        let start = Instant::now();
        while !self.0.evaluate(script).is_ok_and(|value| value == true) {
            assert!(
                start.elapsed() < Duration::from_secs(90),
                "never {script}: {}",
                self.js("document.body.innerText")
            );
            std::thread::sleep(Duration::from_millis(50));
        }
        self
    }

    #[track_caller]
    pub fn shows(&mut self, selector: &str, text: &str) -> &mut Self {
        self.until(&format!("(each => each.checkVisibility() && each.innerText.includes({text:?}))(document.querySelector({selector:?}))"))
    }

    pub fn reload(&mut self) -> &mut Self {
        self.js("globalThis.isOld = true; location.reload()");
        self.until("!globalThis.isOld && document.readyState == 'complete'")
    }

    pub fn press(&mut self, key: &str, modifiers: u8) -> &mut Self {
        let text = if key == "Enter" { "\r" } else { "" };
        let event = json!({"type": "keyDown", "key": key, "code": key, "text": text, "modifiers": modifiers});
        self.0.call("Input.dispatchKeyEvent", event).unwrap();
        self
    }

    /// Replaces what a box holds, and presses Enter.
    pub fn fill(&mut self, selector: &str, text: &str) -> &mut Self {
        self.js(&format!("(box => (box.focus(), box.select()))(document.querySelector({selector:?}))"));
        self.0.call("Input.insertText", json!({"text": text})).unwrap();
        self.press("Enter", 0)
    }

    /// The middle of an element, once it shows.
    #[track_caller]
    pub fn place(&mut self, selector: &str) -> [f64; 2] {
        self.until(&format!("document.querySelector({selector:?}).checkVisibility()"));
        let middle = "each => (each.scrollIntoView({block: 'nearest'}), (box => [box.x + box.width / 2, box.y + box.height / 2])(each.getBoundingClientRect()))";
        serde_json::from_value(self.js(&format!("({middle})(document.querySelector({selector:?}))"))).unwrap()
    }

    pub fn mouse(&mut self, kind: &str, [x, y]: [f64; 2], more: Value) -> &mut Self {
        let mut event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1});
        event.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
        self.0.call("Input.dispatchMouseEvent", event).unwrap();
        self
    }

    pub fn click_at(&mut self, place: [f64; 2], more: Value) -> &mut Self {
        self.mouse("mousePressed", place, more.clone()).mouse("mouseReleased", place, more)
    }

    #[track_caller]
    pub fn click(&mut self, selector: &str) -> &mut Self {
        let place = self.place(selector);
        self.click_at(place, json!({}))
    }

    pub fn resize(&mut self, width: u32, height: u32) -> &mut Self {
        let size = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.0.call("Emulation.setDeviceMetricsOverride", size).unwrap();
        self
    }

    /// Checks it with axe-core in both schemes and at both widths, and leaves a picture of each.
    #[track_caller]
    pub fn is_accessible(&mut self, name: &str) -> &mut Self {
        for (width, scheme) in [(360, "dark"), (360, "light"), (1280, "dark"), (1280, "light")] {
            let violations = self.resize(width, 800).0.violations(scheme).unwrap();
            std::fs::write(scratch(&format!("{name}-{width}-{scheme}.png")), self.0.screenshot().unwrap()).unwrap();
            assert_eq!(violations, [""; 0], "{width} {scheme}");
            assert_eq!(self.js("document.documentElement.scrollWidth <= innerWidth"), true, "{width}");
        }
        self
    }
}
