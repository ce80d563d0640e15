//! The pictures for the stream. A screenshot of Chromium takes longer than a phone's whole stream lags, so those of
//! screens that have shown before are used again.

use std::collections::VecDeque;

use anyhow::Result;
use image::RgbaImage;

use crate::run::Shared;

/// Each is ten megabytes.
const MOST_KEPT: usize = 8;

/// All that the picture depends on.
#[derive(Clone, Copy, PartialEq)]
struct Looks {
    likeness: u64,
    app: &'static str,
    rotation: u8,
    has_keyboard: bool,
    is_black: bool,
}

#[derive(Default)]
pub(super) struct Camera {
    known: Option<Looks>,
    /// The last screenshot. The page may have changed while it was taken, which only the next look tells.
    unproven: Option<RgbaImage>,
    kept: VecDeque<(Looks, RgbaImage)>,
}

impl Camera {
    pub(super) fn picture_if_changed(&mut self, shared: &Shared) -> Result<Option<RgbaImage>> {
        let is_black = shared.faults().secure;
        let mut phone = shared.phone();
        if phone.is_touched {
            return Ok(None);
        }
        let (has_keyboard, page) = (phone.catch_up()?, phone.page()?);
        let (likeness, rotation) = (phone.display.browser.likeness(&page)?, phone.display.rotation);
        let (looks, unproven) =
            (Looks { likeness, app: phone.foreground, rotation, has_keyboard, is_black }, self.unproven.take());
        if self.known.replace(looks) == Some(looks) {
            self.kept.extend(unproven.map(|picture| (looks, picture)));
            self.kept.drain(..self.kept.len().saturating_sub(MOST_KEPT));
            return Ok(None);
        }
        if let Some((_, picture)) = self.kept.iter().find(|(kept, _)| *kept == looks) {
            return Ok(Some(picture.clone()));
        }
        let picture = phone.display.picture(Some(&page).filter(|_| !is_black), has_keyboard && !is_black)?;
        Ok(Some(self.unproven.insert(picture).clone()))
    }
}
