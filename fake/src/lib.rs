//! A phone of scripted screens with a virtual clock. A test on it needs no adb, browser, network or weights.
//!
//! An app is one function that lays out the current page. It runs for every frame and for every input, and a control
//! returns true in the run in which it is touched.
//!
//! ```
//! use tapsight_fake::FakePhone;
//!
//! let phone = FakePhone::new(|ui| {
//!     ui.title("Checkout");
//!     ui.field("Amount");
//!     if ui.button("Pay") {
//!         ui.log("paid");
//!     }
//! });
//! let mut agent = phone.agent();
//! agent.type_into("Amount", "5")?;
//! agent.tap("Pay")?;
//! assert_eq!((phone.value("Amount"), phone.log()), ("5".into(), vec!["paid".into()]));
//! # Ok::<(), tapsight_agent::AgentError>(())
//! ```

mod frames;
mod parts;
mod ui;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tapsight_agent::Agent;
use tapsight_executor::Device;
use tapsight_matching::Matcher;
use tapsight_screen::Input;

use frames::Frames;
pub use ui::Ui;

/// The package of the scripted app.
pub const APP: &str = "org.example.app";

/// A handle on a fake phone. Clones are handles on the same one.
#[derive(Clone)]
pub struct FakePhone(Arc<Mutex<Phone>>);

struct Phone {
    app: Box<dyn FnMut(&mut Ui) + Send>,
    ui: Ui,
    frames: Frames,
    inputs: Vec<Input>,
    booted: Instant,
}

impl std::fmt::Debug for FakePhone {
    fn fmt(&self, to: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        to.write_str("FakePhone")
    }
}

impl FakePhone {
    /// A phone with this app in front, on its page `home`.
    pub fn new(app: impl FnMut(&mut Ui) + Send + 'static) -> Self {
        let (frames, inputs) = Default::default();
        Self(Arc::new(Mutex::new(Phone { app: Box::new(app), ui: Ui::new(), frames, inputs, booted: Instant::now() })))
    }

    fn lock(&self) -> MutexGuard<'_, Phone> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// An agent that sees its screens as they were scripted, and matches by spelling alone.
    pub fn agent(&self) -> Agent {
        let device = Device::from_parts("fake", self.clone(), self.clone(), self.clone(), self.clone());
        Agent::with_vision(device, self.clone(), Matcher::without_meaning()).expect("a fake phone is always awake")
    }

    /// What the app has logged.
    pub fn log(&self) -> Vec<String> {
        self.lock().ui.logged.clone()
    }

    /// What a field, toggle, radio group or slider holds. A toggle holds "on" or nothing.
    pub fn value(&self, name: &str) -> String {
        self.lock().ui.value(name)
    }

    /// The page that shows; empty on the home screen.
    pub fn page(&self) -> String {
        self.lock().ui.page()
    }

    /// Every touch, key and text that it was sent.
    pub fn inputs(&self) -> Vec<Input> {
        self.lock().inputs.clone()
    }

    /// How much time has passed on its clock.
    pub fn uptime(&self) -> Duration {
        self.lock().ui.uptime
    }
}
