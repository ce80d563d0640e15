//! A test's handle on a phone in another process.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, anyhow};
use serde_json::Value;

use crate::control::Order;
use crate::{Faults, Leads};

/// A running phone. It shuts down when this is dropped, or when this process ends.
pub struct Simulator {
    /// Where it is.
    pub leads: Leads,
    process: Child,
}

impl Simulator {
    /// Runs `program`, the `tapsight-simulator` binary, and waits for its home screen.
    pub fn start(program: &Path) -> Result<Self> {
        let spawned = Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process =
            spawned.with_context(|| format!("cannot run {}; `make test` builds it", program.display()))?;
        let mut line = String::new();
        BufReader::new(process.stdout.take().context("no output")?).read_line(&mut line)?;
        Ok(Self { leads: serde_json::from_str(&line).context("the phone did not start")?, process })
    }

    fn order(&self, order: &Order) -> Result<Value> {
        let link = TcpStream::connect(("127.0.0.1", self.leads.control_port))?;
        writeln!(&link, "{}", serde_json::to_string(order)?)?;
        serde_json::from_reader::<_, Result<Value, String>>(BufReader::new(link))?.map_err(|error| anyhow!(error))
    }

    /// Replaces all its faults.
    pub fn set_faults(&self, faults: Faults) -> Result<()> {
        self.order(&Order::Faults(faults)).map(drop)
    }

    /// Replaces all its habits.
    pub fn set_habits(&self, habits: &[crate::Habit]) -> Result<()> {
        self.order(&Order::Habits(habits.to_vec())).map(drop)
    }

    /// Runs JavaScript in the app that is in front, and gives its value. This is how an app's true state is read.
    pub fn evaluate(&self, script: &str) -> Result<Value> {
        self.order(&Order::Evaluate(script.to_owned()))
    }

    /// Wipes an app's data and starts it.
    pub fn reset(&self, package: &str) -> Result<()> {
        self.order(&Order::Reset(package.to_owned())).map(drop)
    }

    /// Starts an episode of a MiniWoB++ task, and gives its sentence. From then on `localStorage.reward` is the first
    /// reward that the task gave.
    pub fn start_task(&self, name: &str, seed: u32) -> Result<String> {
        self.reset(crate::TASKS_APP)?;
        self.order(&Order::Visit(format!("miniwob/{name}.html")))?;
        let sentence = self.evaluate(&format!("{}\nstartTask({seed})", include_str!("../apps/task.js")))?;
        Ok(sentence.as_str().context("the task has no sentence")?.to_owned())
    }

    /// The package that is in front.
    pub fn foreground(&self) -> Result<String> {
        Ok(serde_json::from_value(self.order(&Order::Foreground)?)?)
    }

    /// The Android commands that it has run since this was last asked.
    pub fn history(&self) -> Result<Vec<String>> {
        Ok(serde_json::from_value(self.order(&Order::History)?)?)
    }

    /// Replaces what its clipboard holds, and gives what that was.
    pub fn swap_clipboard(&self, text: &str) -> Result<String> {
        Ok(serde_json::from_value(self.order(&Order::SwapClipboard(text.to_owned()))?)?)
    }

    /// Its temporary files, and the servers that run on it.
    pub fn leftovers(&self) -> Result<Vec<String>> {
        Ok(serde_json::from_value(self.order(&Order::Leftovers)?)?)
    }

    /// Shows the same phone to adb under one more serial, and gives that.
    pub fn attach_again(&self) -> Result<String> {
        Ok(serde_json::from_value(self.order(&Order::Attach)?)?)
    }

    /// Leaves its adb server with no device.
    pub fn detach_all(&self) -> Result<()> {
        self.order(&Order::DetachAll).map(drop)
    }
}

impl Drop for Simulator {
    fn drop(&mut self) {
        // `wait` closes its standard input, which tells it to stop.
        self.process.wait().ok();
    }
}
