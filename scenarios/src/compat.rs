//! Released names that the core has replaced.
#![allow(deprecated)]

use tapsight_agent::Action;
use tapsight_planner::{Secrets, Step};
use tapsight_screen::Input;

/// A flow that is being written. Display gives its YAML.
#[derive(Clone, Debug)]
#[deprecated(note = "use `tapsight_agent::FlowWriter`, which takes actions")]
pub struct FlowWriter {
    flow: tapsight_agent::FlowWriter,
    app: String,
}

impl FlowWriter {
    /// An empty flow for this package. Each of `secrets` that is typed is written as a variable.
    pub fn new(app: &str, name: &str, secrets: &Secrets) -> Self {
        Self { flow: tapsight_agent::FlowWriter::new(app, name, secrets), app: app.to_owned() }
    }

    /// The secrets that the flow must be run with, by their variables' names.
    pub fn variables(&self) -> &[(String, String)] {
        self.flow.variables()
    }

    /// Adds steps that are taken only if this text shows.
    pub fn add_if_shown(&mut self, text: &str, steps: &[Step]) {
        self.flow.add_if_shown(text, &self.actions(steps));
    }

    /// Adds these steps.
    pub fn add(&mut self, steps: &[Step]) {
        self.flow.add(&self.actions(steps));
    }

    /// Adds an input that names no element.
    pub fn add_action(&mut self, action: &Input) {
        self.flow.add(&[match action.clone() {
            Input::Tap(point) => Action::Tap(point.into()),
            Input::Swipe { from, to, duration } => Action::Stroke { from, to, duration },
            Input::Drag { from, to } => Action::Drag { from, to },
            Input::Press(keys) => Action::Press(keys),
            Input::Launch(app) => Action::launch(&app),
            // It was typed where nothing could be seen, so it may be a PIN.
            Input::Type(text) => return self.flow.add_secret_text(&text),
            _ => return,
        }]);
    }

    fn actions(&self, steps: &[Step]) -> Vec<Action> {
        steps.iter().map(|step| Action::for_step(step, &self.app)).collect()
    }
}

impl std::fmt::Display for FlowWriter {
    fn fmt(&self, to: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.flow.fmt(to)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Loader;
    use crate::language::command::{Command, Keyboard};
    use crate::language::values::Late;
    use proptest::prelude::*;
    use tapsight_planner::Control;
    use tapsight_screen::{Direction, Element, Rect, Role, Screen};

    proptest! {
        #[test]
        fn any_text_is_read_back_as_text(text in "(\\PC|\\$\\{|[\\\\\"'\n\u{85}:#}]){1,12}") {
            let screen = Screen::new(99, 99, vec![Element::new(Role::Button, Rect::new(0, 0, 9, 9)).labelled(&text)]);
            let mut flow = FlowWriter::new("app", &text, &Secrets::default());
            flow.add(&[Step::Type { field: None, text: text.clone(), erase: 0 }]);
            flow.add_if_shown(&text, &[Step::Scroll(Direction::Down), Step::Tap(Control::all_of(&screen).remove(0))]);
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, flow.to_string()).unwrap();
            let mut loader = Loader::default();
            let read = loader.load(file.path());
            prop_assert_eq!(loader.problems().map(ToString::to_string).collect::<Vec<_>>(), [""; 0]);
            let typed = match &read.unwrap().steps[0].command {
                Command::Keyboard(Keyboard::Type(Late::Known(known))) => known.clone(),
                Command::Keyboard(Keyboard::Type(Late::Template(template))) => {
                    crate::script::Script::new(std::time::Instant::now() + std::time::Duration::from_secs(60)).unwrap().fill(template).unwrap()
                }
                other => panic!("{other:?}"),
            };
            prop_assert_eq!(typed, text);
        }
    }
}
