//! The control port, which the product never sees: one line of JSON in, one out.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::adb_server::AdbServer;
use crate::run::Shared;
use crate::{Faults, Habit, adbd};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Order {
    Faults(Faults),
    Habits(Vec<Habit>),
    /// Runs a script in the app that is in front.
    Evaluate(String),
    /// Wipes an app's data and starts it.
    Reset(String),
    /// Loads this path in the app that is in front.
    Visit(String),
    Foreground,
    History,
    /// Replaces the clipboard, and gives what it held.
    SwapClipboard(String),
    Leftovers,
    /// Shows the same phone to adb under one more serial.
    Attach,
    DetachAll,
}

pub(crate) fn listen(shared: &Arc<Shared>, server: AdbServer) -> Result<u16> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let (port, shared) = (listener.local_addr()?.port(), shared.clone());
    let answer = move |link: TcpStream| {
        let mut line = String::new();
        BufReader::new(&link).read_line(&mut line)?;
        let outcome = serde_json::from_str(&line).map_err(Into::into).and_then(|order| obey(&shared, &server, order));
        writeln!(&link, "{}", json!(outcome.map_err(|error| format!("{error:#}"))))
    };
    std::thread::spawn(move || listener.incoming().flatten().for_each(|link| _ = answer(link)));
    Ok(port)
}

fn obey(shared: &Arc<Shared>, server: &AdbServer, order: Order) -> Result<Value> {
    match order {
        Order::Faults(faults) => *shared.faults() = faults,
        Order::Habits(habits) => *shared.habits() = habits,
        Order::Evaluate(script) => return shared.phone().evaluate(&script),
        Order::Reset(package) => {
            let mut phone = shared.phone();
            phone.clear(&package)?;
            phone.launch(&package)?;
        }
        Order::Visit(path) => {
            let mut phone = shared.phone();
            let (page, origin) = (phone.page()?, phone.app(phone.foreground).map(|app| app.origin.clone()));
            phone.display.browser.navigate(&page, &format!("{}/{path}", origin.unwrap_or_default()))?;
        }
        Order::Foreground => {
            let mut phone = shared.phone();
            return phone.catch_up().map(|_| json!(phone.foreground));
        }
        Order::History => return Ok(json!(std::mem::take(&mut *shared.history()))),
        Order::SwapClipboard(text) => return Ok(json!(std::mem::replace(&mut shared.phone().clipboard, text))),
        Order::Leftovers => {
            let files: Vec<_> = shared.phone().files.keys().filter(|file| file.contains("/tmp/")).cloned().collect();
            return Ok(json!([files, shared.sockets().keys().cloned().collect()].concat()));
        }
        Order::Attach => return Ok(json!(server.attach(adbd::listen(shared)?, false)?)),
        Order::DetachAll => server.detach_all()?,
    }
    Ok(Value::Null)
}
