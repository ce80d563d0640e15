//! What a client has done and checked, to be saved as a flow.

use tapsight_agent::{Action, Event, FlowWriter, Locator, Typed};
use tapsight_planner::Secrets;
use tapsight_screen::{Element, Screen};

/// The journal stops growing here.
const MAX_CALLS: usize = 10_000;

pub enum Step {
    Did(Action),
    /// Typing at the caret, of a text that may be too short to be masked wherever it shows.
    Secret(String),
    Shows(Locator, Box<(Element, Screen)>),
    Absent(Locator),
    Command(String),
}

struct Call {
    /// The id of the list that was the latest when it was made.
    list: u64,
    steps: Vec<Step>,
    /// The package that crashed after it.
    crashed: Option<String>,
}

#[derive(Default)]
pub struct Journal(Vec<Call>);

impl Step {
    pub fn of(event: &Event, is_secret: bool) -> Vec<Self> {
        match &event.action {
            Action::Type { text, into, erase } if is_secret || event.typed == Some(Typed::Masked) => {
                let erasing = (*erase > 0).then(|| Self::Command(format!("eraseText: {erase}")));
                let focusing = into.clone().map(|field| Self::Did(Action::Tap(field)));
                focusing.into_iter().chain(erasing).chain([Self::Secret(text.clone())]).collect()
            }
            action => vec![Self::Did(action.clone())],
        }
    }
}

impl Journal {
    pub fn add(&mut self, list: u64, steps: Vec<Step>) {
        if !steps.is_empty() && self.0.len() < MAX_CALLS {
            self.0.push(Call { list, steps, crashed: None });
        }
    }

    /// Lays a crash to the last thing that was done.
    pub fn note_crash(&mut self, package: &str) {
        let acts = |call: &&mut Call| call.steps.iter().any(|step| matches!(step, Step::Did(_)));
        self.0.iter_mut().rfind(acts).into_iter().for_each(|call| call.crashed = Some(package.to_owned()));
    }

    /// The flow from a list on, and how many crashing steps it leaves out. `None` if nothing was done.
    pub fn flow(
        &self,
        app: &str,
        name: &str,
        since: u64,
        keeps_crashes: bool,
        secrets: &Secrets,
    ) -> Option<(FlowWriter, usize)> {
        let calls: Vec<_> = self.0.iter().filter(|call| call.list >= since).collect();
        let launched = match calls.first()?.steps.first() {
            Some(Step::Did(Action::Launch { package, .. })) => Some(package.as_str()),
            _ => None,
        };
        let mut flow = FlowWriter::new(launched.unwrap_or(app), name, secrets);
        // Scrolling is written with the action that follows it.
        let (mut actions, mut left_out) = (Vec::from_iter(launched.is_none().then(|| Action::launch(app))), 0);
        for call in calls {
            if let Some(package) = call.crashed.clone().filter(|_| !keeps_crashes) {
                actions.push(Action::Stop(package));
                left_out += 1;
                continue;
            }
            for step in &call.steps {
                if !matches!(step, Step::Did(_)) {
                    flow.add(&std::mem::take(&mut actions));
                }
                match step {
                    Step::Did(action) => actions.push(action.clone()),
                    Step::Secret(text) => flow.add_secret_text(text),
                    Step::Shows(target, seen) => {
                        if !flow.add_assertion(&seen.0, &seen.1) {
                            flow.add_command(&format!("assertVisible: {}", flow.selector(target)));
                        }
                    }
                    Step::Absent(target) => flow.add_absence(target),
                    Step::Command(yaml) => flow.add_command(yaml),
                }
            }
        }
        flow.add(&actions);
        Some((flow, left_out))
    }
}
