//! Writes steps as a flow.

use serde_json::json;
use tapsight_planner::{Control, Secrets, Step};
use tapsight_screen::{Action, Direction, Key, Point, Role};

/// A control's label is cut at this length.
const CUT_LABEL: usize = 80;

/// A flow that is being written. Display gives its YAML.
#[derive(Clone, Debug)]
pub struct FlowWriter {
    head: String,
    lines: Vec<String>,
    secrets: Secrets,
    variables: Vec<(String, String)>,
}

/// A YAML string that no flow takes for a script. YAML lets JSON's strings be, but for a few unprintable characters.
fn literal(text: &str) -> String {
    let quoted = json!(text.replace("${", "\\${")).to_string();
    let is_unprintable = |c: char| c.is_control() || "\u{2028}\u{2029}\u{feff}\u{fffe}\u{ffff}".contains(c);
    quoted.chars().map(|c| if is_unprintable(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() }).collect()
}

/// A label as a pattern that matches it and nothing unlike it.
fn pattern(label: &str) -> String {
    match label.chars().count() {
        CUT_LABEL.. => literal(&format!("{}.*", fancy_regex::escape(label))),
        _ if label.contains(['*', '|', '+', '?', '[', '\\', '{']) => literal(&fancy_regex::escape(label)),
        _ => literal(label),
    }
}

fn selector(control: &Control) -> String {
    let Control { label, role, twin, percent: [x, y], .. } = control;
    let is_named = label.chars().any(char::is_alphanumeric) && !label.contains('\u{fffd}');
    let index = if *twin > 0 && *role != Role::Link { format!(", index: {twin}") } else { String::new() };
    match role {
        Role::Field if is_named => format!("{{text: {}, role: field}}", pattern(label)),
        Role::Field => format!("{{role: field, index: {twin}}}"),
        _ if !is_named => format!("{{point: \"{x}%,{y}%\"}}"),
        _ if control.is_icon => format!("{{icon: {}{index}}}", literal(label)),
        role if role.is_toggle() => format!("{{text: {}, role: {role}{index}}}", pattern(label)),
        _ if index.is_empty() => pattern(label),
        _ => format!("{{text: {}{index}}}", pattern(label)),
    }
}

impl FlowWriter {
    /// An empty flow for this package. Each of `secrets` that is typed is written as a variable.
    pub fn new(app: &str, name: &str, secrets: &Secrets) -> Self {
        let head = format!("appId: {}\nname: {}", literal(app), literal(&secrets.masked(name.to_owned())));
        Self { head, lines: Vec::new(), secrets: secrets.clone(), variables: Vec::new() }
    }

    /// The secrets that the flow must be run with, by their variables' names.
    pub fn variables(&self) -> &[(String, String)] {
        &self.variables
    }

    /// Adds steps that are taken only if this text shows.
    pub fn add_if_shown(&mut self, text: &str, steps: &[Step]) {
        self.lines.push(format!("- runFlow:\n    when:\n      visible: {}\n    commands:", pattern(text)));
        let start = self.lines.len();
        self.add(steps);
        self.lines[start..].iter_mut().for_each(|line| line.insert_str(0, "      "));
    }

    /// Adds these steps. Scrolling before a control becomes scrolling until it shows.
    pub fn add(&mut self, steps: &[Step]) {
        let upper = |way: Direction| way.name().to_uppercase();
        for (at, step) in steps.iter().enumerate() {
            let sought = steps[at..].iter().find(|next| *next != step).and_then(Step::control).map(selector);
            let line = match step {
                Step::Tap(control) => format!("tapOn: {}", selector(control)),
                Step::DoubleTap(control) => format!("doubleTapOn: {}", selector(control)),
                Step::Hold(control) => format!("longPressOn: {}", selector(control)),
                Step::Type { field, text, erase } => {
                    self.lines.extend(field.iter().map(|field| format!("- tapOn: {}", selector(field))));
                    self.lines.extend((*erase > 0).then(|| format!("- eraseText: {erase}")));
                    format!("inputText: {}", self.value(text, field.as_ref()))
                }
                Step::Scroll(toward) => match sought.filter(|selector| !selector.starts_with("{point")) {
                    Some(_) if steps.get(at + 1) == Some(step) => continue,
                    Some(element) => {
                        format!("scrollUntilVisible: {{element: {element}, direction: {}}}", upper(*toward))
                    }
                    None => format!("swipe: {{direction: {}, duration: 700}}", upper(toward.opposite())),
                },
                Step::Swipe(finger) => format!("swipe: {{direction: {}}}", upper(*finger)),
                Step::Pull(height) => format!("swipe: {{start: \"50%,{height}%\", end: \"50%,{}%\"}}", height - 30),
                Step::Back => "back".into(),
                Step::Enter => "pressKey: Enter".into(),
                Step::HideKeyboard => "hideKeyboard".into(),
                Step::Resume => "launchApp: {stopApp: false}".into(),
                Step::Restart => "launchApp".into(),
                _ => "waitForAnimationToEnd".into(),
            };
            self.lines.push(format!("- {line}"));
        }
    }

    /// Adds an action that names no element.
    pub fn add_action(&mut self, action: &Action) {
        let stroke = |from: &Point, to: &Point, millis: u128| {
            format!("swipe: {{start: \"{},{}\", end: \"{},{}\", duration: {millis}}}", from.x, from.y, to.x, to.y)
        };
        let lines = match action {
            Action::Tap(Point { x, y }) => vec![format!("tapOn: {{point: \"{x},{y}\"}}")],
            Action::Swipe { from, to, duration } => vec![stroke(from, to, duration.as_millis())],
            Action::Drag { from, to } => vec![stroke(from, to, 2000)],
            Action::Press(keys) if keys.contains(&Key::BACKSPACE) => vec![format!("eraseText: {}", keys.len())],
            Action::Press(keys) => keys.iter().filter_map(|key| Some(format!("pressKey: {}", key.name()?))).collect(),
            Action::Launch(app) => vec![format!("launchApp: {{appId: {}, stopApp: false}}", literal(app))],
            // It was typed where nothing could be seen, so it may be a PIN.
            Action::Type(text) => vec![format!("inputText: {}", self.variable(text))],
            _ => Vec::new(),
        };
        self.lines.extend(lines.into_iter().map(|line| format!("- {line}")));
    }

    fn value(&mut self, text: &str, field: Option<&Control>) -> String {
        if !self.secrets.shows_in(text) && !field.is_some_and(|field| Secrets::is_secret_name(&field.label)) {
            return literal(text);
        }
        self.variable(text)
    }

    fn variable(&mut self, text: &str) -> String {
        let at = self.variables.iter().position(|(_, value)| value == text).unwrap_or_else(|| {
            let count = self.variables.len();
            self.variables.push((
                if count == 0 { "PASSWORD".into() } else { format!("PASSWORD_{}", count + 1) },
                text.to_owned(),
            ));
            count
        });
        let name = &self.variables[at].0;
        self.lines.push(format!(
            "- assertTrue: {{condition: \"${{{name} !== undefined}}\", label: \"The flow is run with -e {name}=...\"}}"
        ));
        format!("${{{name}}}")
    }
}

impl std::fmt::Display for FlowWriter {
    fn fmt(&self, to: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        writeln!(to, "{}\n---", self.head)?;
        self.lines.iter().try_for_each(|line| writeln!(to, "{line}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Loader;
    use crate::language::command::{Command, Keyboard};
    use crate::language::values::Late;
    use proptest::prelude::*;
    use tapsight_screen::{Element, Rect, Screen};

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
