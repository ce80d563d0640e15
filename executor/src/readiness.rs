//! Getting a device to where it can be used.

use std::time::Duration;

use tapsight_screen::Key;

use crate::parse::dumpsys;
use crate::{Device, DeviceError};

const WAKING: Duration = Duration::from_secs(3);

impl Device {
    /// Waits for Android to finish starting and turns the display on.
    pub fn wake(&self) -> Result<(), DeviceError> {
        let has_booted = || Ok(self.property("sys.boot_completed")? == "1");
        if !has_booted()? {
            log::info!("waiting for {} to finish booting", self.serial());
            if !self.wait_until(self.timeouts.boot, has_booted)? {
                return Err(DeviceError::StillBooting(self.serial().to_owned()));
            }
        }
        let is_awake = || Ok(!dumpsys::is_asleep(&self.query("dumpsys power")?.text()));
        if !is_awake()? {
            self.press(Key::WAKE)?;
            self.wait_until(WAKING, is_awake)?;
        }
        Ok(())
    }

    /// Swipes away a lock screen that asks for nothing, and reports one that asks for a PIN or the like.
    pub fn pass_lock_screen(&self) -> Result<(), DeviceError> {
        let is_open = || Ok(!dumpsys::is_locked(&self.window_state()?));
        if is_open()? {
            return Ok(());
        }
        self.run("wm dismiss-keyguard")?;
        if self.wait_until(WAKING, is_open)? { Ok(()) } else { Err(DeviceError::Locked(self.serial().to_owned())) }
    }
}
