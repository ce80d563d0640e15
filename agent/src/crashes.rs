//! Noticing that an app has crashed.

use std::collections::HashSet;

use tapsight_executor::{Crash, Device, DeviceError};

use crate::{Agent, AgentError};

/// Tells the crashes of some apps from those of others, and from old ones.
#[derive(Debug, Default)]
pub struct CrashWatch {
    known: HashSet<Crash>,
    packages: HashSet<String>,
    /// The moments of the last two readings. The next starts at the older, since a crash takes a while to be logged.
    read_at: [Option<String>; 2],
}

impl CrashWatch {
    /// Watches no app yet. What is in the device's log by now is old.
    pub fn new(device: &Device) -> Result<Self, DeviceError> {
        let (old, now) = device.crashes_since(None)?;
        Ok(Self { known: old.into_iter().collect(), packages: HashSet::new(), read_at: [now.clone(), now] })
    }

    /// Watches this package too.
    pub fn watch(&mut self, package: &str) {
        self.packages.insert(package.to_owned());
    }

    /// The first crash of a watched app since the last call.
    pub fn check(&mut self, device: &Device) -> Result<Option<Crash>, DeviceError> {
        let (logged, now) = device.crashes_since(self.read_at[0].as_deref())?;
        self.read_at = [self.read_at[1].take(), now];
        let new: Vec<_> = logged.into_iter().filter(|crash| self.known.insert(crash.clone())).collect();
        Ok(new.into_iter().find(|crash| self.packages.contains(&crash.package)))
    }
}

impl Agent {
    /// The apps whose crash ends a wait. At first there are none.
    pub fn crash_watch(&mut self) -> &mut CrashWatch {
        &mut self.crashes
    }

    /// Fails if a watched app has crashed since the last check.
    pub fn check_for_crash(&mut self) -> Result<(), AgentError> {
        if self.crashes.packages.is_empty() {
            return Ok(());
        }
        self.crashes.check(&self.device)?.map_or(Ok(()), |crash| Err(AgentError::Crashed(Box::new(crash))))
    }
}
