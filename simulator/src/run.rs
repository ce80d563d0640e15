//! Puts the phone's parts together, and takes them down again.

use std::collections::HashMap;
use std::os::unix::net::UnixStream;
use std::process::Child;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::adb_server::AdbServer;
use crate::browser::Browser;
use crate::phone::Phone;
use crate::{Faults, Habit, adbd, apps, control, shim};

/// Where a running phone is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Leads {
    /// Its private adb server's port.
    pub adb_port: u16,
    /// Its serial there.
    pub serial: String,
    /// Its control port.
    pub control_port: u16,
}

impl Leads {
    /// The variables that lead adb, and tapsight, to the phone.
    pub fn environment(&self) -> [(&'static str, String); 2] {
        [("ANDROID_ADB_SERVER_PORT", self.adb_port.to_string()), ("ANDROID_SERIAL", self.serial.clone())]
    }
}

/// What the phone's threads share. Faults have their own lock, so that they can change while a command hangs.
pub(crate) struct Shared {
    phone: Mutex<Phone>,
    faults: Mutex<Faults>,
    habits: Mutex<Vec<Habit>>,
    history: Mutex<Vec<String>>,
    sockets: Mutex<HashMap<String, Sender<UnixStream>>>,
    pub folder: std::path::PathBuf,
}

impl Shared {
    pub(crate) fn phone(&self) -> MutexGuard<'_, Phone> {
        self.phone.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn habits(&self) -> MutexGuard<'_, Vec<Habit>> {
        self.habits.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn has(&self, habit: Habit) -> bool {
        self.habits().contains(&habit)
    }

    /// What listens on the phone, by the name of its abstract socket.
    pub(crate) fn sockets(&self) -> MutexGuard<'_, HashMap<String, Sender<UnixStream>>> {
        self.sockets.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The Android commands that have run since this was last taken.
    pub(crate) fn history(&self) -> MutexGuard<'_, Vec<String>> {
        self.history.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn faults(&self) -> MutexGuard<'_, Faults> {
        self.faults.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A child process that ends when this is dropped.
pub(crate) struct Owned(pub Child);

impl Drop for Owned {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// A phone in this process, which must be the `tapsight-simulator` binary.
pub struct Running {
    /// Where it is.
    pub leads: Leads,
    shared: Arc<Shared>,
    _adb: Owned,
    chromium: Owned,
    _folder: TempDir,
}

impl Running {
    /// Boots to the home screen.
    pub fn start() -> Result<Self> {
        Self::start_with(None)
    }

    /// Boots, with a web build's folder or a local server's address as one more app, which it opens.
    pub fn start_with(web_app: Option<&str>) -> Result<Self> {
        let mut apps = apps::serve()?;
        apps.extend(web_app.map(apps::web_app).transpose()?);
        let folder = tempfile::Builder::new().prefix("tapsight-phone").tempdir()?;
        let (browser, chromium) = Browser::launch(&folder.path().join("chromium"), &[])?;
        let mut phone = Phone::boot(browser, apps)?;
        web_app.map(|_| phone.launch(apps::WEB_APP)).transpose()?;
        let shared = Arc::new(Shared {
            phone: Mutex::new(phone),
            faults: Mutex::default(),
            habits: Mutex::default(),
            history: Mutex::default(),
            sockets: Mutex::default(),
            folder: folder.path().to_owned(),
        });
        shim::install(&shared)?;
        let (server, adb) = AdbServer::start(folder.path())?;
        let serial = server.attach(adbd::listen(&shared)?, true)?;
        let leads = Leads { adb_port: server.port, serial, control_port: control::listen(&shared, server)? };
        Ok(Self { leads, shared, _adb: adb, chromium, _folder: folder })
    }
}

impl Drop for Running {
    /// Chromium's helpers write to their profile until it is closed in good order.
    fn drop(&mut self) {
        if self.shared.phone().display.browser.close().is_ok() {
            self.chromium.0.wait().ok();
        }
    }
}
