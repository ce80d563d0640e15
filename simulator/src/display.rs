//! The screen: an app's page between the system bars, with the system's own page laid over it.

use std::collections::HashMap;

use anyhow::Result;
use image::{RgbaImage, imageops};
use serde_json::json;

use crate::browser::{Browser, Page};

/// 412x915 dp at this ratio is exactly 1080x2400 pixels.
pub(crate) const RATIO: f64 = 2.6225;
pub(crate) const NATURAL_SIZE: (u32, u32) = (1080, 2400);
const NATURAL_DP: (u32, u32) = (412, 915);
/// Heights in dp. apps/system/index.html draws the same.
pub(crate) const STATUS_BAR: u32 = 24;
pub(crate) const NAVIGATION_BAR: u32 = 48;

pub(crate) struct Display {
    pub browser: Browser,
    pub system: Page,
    pub rotation: u8,
    /// The system's layer, by whether the screen is turned and the keyboard is up.
    layers: HashMap<(bool, bool), RgbaImage>,
}

pub(crate) fn pixels(dp: u32) -> u32 {
    (f64::from(dp) * RATIO).round() as u32
}

impl Display {
    pub(crate) fn new(mut browser: Browser, system_url: &str) -> Result<Self> {
        let system = browser.new_page()?;
        browser.navigate(&system, system_url)?;
        browser.call(
            Some(&system),
            "Emulation.setDefaultBackgroundColorOverride",
            json!({"color": {"r": 0, "g": 0, "b": 0, "a": 0}}),
        )?;
        Ok(Self { browser, system, rotation: 0, layers: HashMap::new() })
    }

    fn turned(&self, (width, height): (u32, u32)) -> (u32, u32) {
        if self.rotation % 2 == 1 { (height, width) } else { (width, height) }
    }

    pub(crate) fn size(&self) -> (u32, u32) {
        self.turned(NATURAL_SIZE)
    }

    /// How many dp of the app the keyboard covers.
    pub(crate) fn keyboard_height(&self) -> u32 {
        if self.rotation % 2 == 1 { 160 } else { 250 }
    }

    pub(crate) fn keyboard_top(&self) -> u32 {
        self.size().1 - pixels(NAVIGATION_BAR + self.keyboard_height())
    }

    pub(crate) fn fit_app(&mut self, page: &Page) -> Result<()> {
        self.fit(page, STATUS_BAR + NAVIGATION_BAR)
    }

    fn fit(&mut self, page: &Page, bars: u32) -> Result<()> {
        let (width, height) = self.turned(NATURAL_DP);
        let metrics = json!({"width": width, "height": height - bars, "deviceScaleFactor": RATIO, "mobile": true});
        self.browser.emulate(page, metrics)
    }

    /// Lays the system's page out as it now shows.
    pub(crate) fn arrange_system(&mut self, has_keyboard: bool) -> Result<()> {
        let (system, height) = (self.system.clone(), if has_keyboard { self.keyboard_height() } else { 0 });
        self.fit(&system, 0)?;
        self.browser.evaluate(&system, &format!("showKeyboard({height})")).map(drop)
    }

    /// The screen as a camera would see it. Without a page, the app's window is black.
    pub(crate) fn picture(&mut self, app: Option<&Page>, has_keyboard: bool) -> Result<RgbaImage> {
        let ((width, height), key) = (self.size(), (self.rotation % 2 == 1, has_keyboard));
        if !self.layers.contains_key(&key) {
            self.arrange_system(has_keyboard)?;
            let layer = image::load_from_memory(&self.browser.screenshot(&self.system)?)?.into_rgba8();
            self.layers.insert(key, imageops::resize(&layer, width, height, imageops::FilterType::Nearest));
        }
        let mut picture = self.layers[&key].clone();
        let window = app
            .map(|page| anyhow::Ok(image::load_from_memory(&self.browser.screenshot(page)?)?.into_rgb8()))
            .transpose()?;
        let window = window.unwrap_or_default();
        let mut rows = window.rows();
        for row in picture.rows_mut().skip(pixels(STATUS_BAR) as usize) {
            let mut source = rows.next().into_iter().flatten();
            for pixel in row {
                let [red, green, blue] = source.next().map_or([0; 3], |under| under.0);
                pixel.0 = if pixel[3] < 255 { [red, green, blue, 255] } else { pixel.0 };
            }
        }
        Ok(picture)
    }
}
