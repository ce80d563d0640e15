//! Writes actions as a flow.

use serde_json::json;
use tapsight_planner::{Control, Secrets};
use tapsight_screen::{Direction, Element, Key, Point, Role, Screen, State};

use crate::action::pinch_scale;
use crate::perform::PULL_PERCENT;
use crate::{Action, Locator};

/// A control's label is cut at this length.
const CUT_LABEL: usize = 80;

/// A flow that is being written. Display gives its YAML.
#[derive(Clone, Debug)]
pub struct FlowWriter {
    app: String,
    name: String,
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

/// Text that means itself in a pattern. Libraries also escape `#`, `-` and `&`, which only makes a flow harder to read.
fn escaped(text: &str) -> String {
    text.chars().flat_map(|c| "\\.+*?()|[]{}^$".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

/// A command that fails, and says why, unless the flow was given this variable.
fn check_for(name: &str) -> String {
    format!("assertTrue: {{condition: \"${{{name} !== undefined}}\", label: \"The flow is run with -e {name}=...\"}}")
}

impl FlowWriter {
    /// The YAML of a selector's `text` that matches this text and no other.
    pub fn exact_text(text: &str) -> String {
        literal(&escaped(text))
    }

    /// An empty flow for this package. Each of `secrets` that is typed is written as a variable.
    pub fn new(app: &str, name: &str, secrets: &Secrets) -> Self {
        let (app, name) = (app.to_owned(), secrets.masked(name.to_owned()));
        Self { app, name, lines: Vec::new(), secrets: secrets.clone(), variables: Vec::new() }
    }

    /// The secrets that the flow must be run with, by their variables' names.
    pub fn variables(&self) -> &[(String, String)] {
        &self.variables
    }

    /// Adds actions that are done only if this text shows.
    pub fn add_if_shown(&mut self, text: &str, actions: &[Action]) {
        self.lines.push(format!("- runFlow:\n    when:\n      visible: {}\n    commands:", self.pattern(text)));
        let start = self.lines.len();
        self.add(actions);
        self.lines[start..].iter_mut().for_each(|line| line.insert_str(0, "      "));
    }

    /// Adds these actions, such as those of [`Event`](crate::Event)s. Scrolling before a control becomes scrolling until
    /// it shows.
    pub fn add(&mut self, actions: &[Action]) {
        for (at, action) in actions.iter().enumerate() {
            let commands = self.commands(action, &actions[at + 1..]);
            self.lines.extend(commands.into_iter().map(|command| format!("- {command}")));
        }
    }

    /// Adds typing at the caret, with the text as a variable however short it is.
    pub fn add_secret_text(&mut self, text: &str) {
        self.variable(text);
        self.add(&[Action::typing(text)]);
    }

    /// Adds values that have turned out to be secret.
    pub fn add_secrets(&mut self, secrets: &Secrets) {
        self.secrets.add_all(secrets);
    }

    /// Adds a command as it is written, without its dash.
    pub fn add_command(&mut self, yaml: &str) {
        self.lines.push(format!("- {}", yaml.trim().replace('\n', "\n  ")));
    }

    /// Adds an assertion that an element of the screen shows, with those of its states that sight is sure of. False if
    /// the element has no name to be found by.
    pub fn add_assertion(&mut self, element: &Element, screen: &Screen) -> bool {
        let mut control = Control::for_element(element, screen);
        let text = element.lines.last().map(|line| line.text.clone()).unwrap_or_default();
        match control.role {
            Role::Slider => control.role = Role::Text,
            // What a field holds is what is worth checking.
            Role::Field if text.contains(char::is_alphanumeric) && !self.secrets.shows_in(&text) => {
                control.label = text
            }
            _ => {}
        }
        let selector = self.selector(&control.into());
        let is_sure = |state| !element.unsure.contains(&state);
        let states = [
            (element.role.is_toggle() && is_sure(State::Checked))
                .then(|| format!("checked: {}", element.is(State::Checked))),
            (element.is(State::Selected) && is_sure(State::Selected)).then(|| "selected: true".into()),
            (element.is(State::Disabled) && is_sure(State::Disabled)).then(|| "enabled: false".into()),
        ];
        let states: String = states.into_iter().flatten().map(|state| format!(", {state}")).collect();
        self.add_command(&match selector.strip_suffix('}') {
            _ if selector.starts_with("{point") => return false,
            _ if states.is_empty() => format!("assertVisible: {selector}"),
            Some(fields) => format!("assertVisible: {fields}{states}}}"),
            None => format!("assertVisible: {{text: {selector}{states}}}"),
        });
        true
    }

    /// Adds an assertion that what the locator means does not show.
    pub fn add_absence(&mut self, locator: &Locator) {
        self.add_command(&format!("assertNotVisible: {}", self.selector(locator)));
    }

    /// Takes out the commands so far, to be edited, each as [`FlowWriter::add_command`] takes it. The variables stay, and
    /// the checks for them are left to [`FlowWriter::with_commands`].
    pub fn take_commands(&mut self) -> Vec<String> {
        let text = std::mem::take(&mut self.lines).iter().map(|line| format!("\n{line}")).collect::<String>();
        let commands = text.split("\n- ").skip(1).map(|command| command.replace("\n  ", "\n"));
        commands.filter(|command| self.variables.iter().all(|(name, _)| check_for(name) != *command)).collect()
    }

    /// A flow of just these commands, and only the variables that they use. It first checks that it was given those.
    pub fn with_commands(&self, commands: &[String]) -> Self {
        let mut flow = Self { lines: Vec::new(), ..self.clone() };
        flow.variables.retain(|(name, _)| commands.iter().any(|command| command.contains(&format!("${{{name}}}"))));
        let checks: Vec<_> = flow.variables.iter().map(|(name, _)| check_for(name)).collect();
        checks.iter().chain(commands).for_each(|command| flow.add_command(command));
        flow
    }

    fn commands(&mut self, action: &Action, rest: &[Action]) -> Vec<String> {
        let upper = |way: Direction| way.name().to_uppercase();
        let stroke = |from: &Point, to: &Point, millis: u128| {
            format!("swipe: {{start: \"{},{}\", end: \"{},{}\", duration: {millis}}}", from.x, from.y, to.x, to.y)
        };
        vec![match action {
            Action::Tap(locator) => format!("tapOn: {}", self.selector(locator)),
            Action::DoubleTap(locator) => format!("doubleTapOn: {}", self.selector(locator)),
            Action::LongPress(locator) => format!("longPressOn: {}", self.selector(locator)),
            Action::Type { text, into, erase } => {
                let focusing = into.as_ref().map(|field| format!("tapOn: {}", self.selector(field)));
                let erasing = (*erase > 0).then(|| format!("eraseText: {erase}"));
                let typing = if text.is_empty() { Vec::new() } else { self.typing(text, into.as_ref()) };
                return focusing.into_iter().chain(erasing).chain(typing).collect();
            }
            Action::Scroll(toward) => {
                let strokes =
                    rest.iter().take_while(|next| matches!(next, Action::Scroll(way) if way == toward)).count();
                let sought = rest.get(strokes).and_then(Action::locator).map(|next| self.selector(next));
                match sought.filter(|selector| !selector.starts_with("{point")) {
                    Some(_) if strokes > 0 => return Vec::new(),
                    Some(element) => {
                        format!("scrollUntilVisible: {{element: {element}, direction: {}}}", upper(*toward))
                    }
                    None => format!("swipe: {{direction: {}, duration: 700}}", upper(toward.opposite())),
                }
            }
            Action::Swipe(finger) => format!("swipe: {{direction: {}}}", upper(*finger)),
            Action::Stroke { from, to, duration } => stroke(from, to, duration.as_millis()),
            Action::Drag { from, to } => {
                format!(
                    "dragAndDrop: {{from: {}, to: {}}}",
                    self.selector(&(*from).into()),
                    self.selector(&(*to).into())
                )
            }
            Action::TwoFingers { from, to, duration } => {
                let [start, end] = [from, to].map(|[a, b]| Point::new(a.x.midpoint(b.x), a.y.midpoint(b.y)));
                match pinch_scale(from, to) {
                    Some(scale) => format!("pinch: {scale:.2}"),
                    None => stroke(&start, &end, duration.as_millis()).replace('}', ", fingers: 2}"),
                }
            }
            Action::PullUp(height) => {
                format!("swipe: {{start: \"50%,{height}%\", end: \"50%,{}%\"}}", height - PULL_PERCENT)
            }
            Action::Press(keys) if keys[..] == [Key::BACK] => "back".into(),
            Action::Press(keys) if keys.contains(&Key::BACKSPACE) => format!("eraseText: {}", keys.len()),
            Action::Press(keys) => {
                return keys.iter().filter_map(|key| Some(format!("pressKey: {}", key.name()?))).collect();
            }
            Action::HideKeyboard => "hideKeyboard".into(),
            Action::OpenLink { link, .. } => format!("openLink: {}", literal(&self.secrets.masked(link.clone()))),
            Action::Launch { package, restarts: true, .. } if *package == self.app => "launchApp".into(),
            Action::Launch { package, .. } if *package == self.app => "launchApp: {stopApp: false}".into(),
            Action::Launch { package, restarts, .. } => {
                format!("launchApp: {{appId: {}, stopApp: {restarts}}}", literal(package))
            }
            Action::Stop(package) => format!("stopApp: {}", literal(package)),
            Action::Kill(package) => format!("killApp: {}", literal(package)),
            Action::ClearData(package) => format!("clearState: {}", literal(package)),
            _ => "waitForAnimationToEnd".into(),
        }]
    }

    /// A label as a pattern that matches it and nothing unlike it. Any text matches in the place of a secret.
    fn pattern(&self, label: &str) -> String {
        let (mut parts, mut start) = (Vec::new(), 0);
        for secret in self.secrets.find_in(label) {
            parts.push(&label[start..secret.start]);
            start = secret.end;
        }
        parts.push(&label[start..]);
        parts.extend((label.chars().count() >= CUT_LABEL).then_some(""));
        literal(&parts.into_iter().map(escaped).collect::<Vec<_>>().join(".*"))
    }

    /// The YAML of the selector that it writes for a locator.
    pub fn selector(&self, locator: &Locator) -> String {
        let Control { label, role, twin, is_icon, percent: [x, y], .. } = match locator {
            Locator::Control(control) => &**control,
            Locator::Point(Point { x, y }) => return format!("{{point: \"{x},{y}\"}}"),
            Locator::Phrase(phrase) => return format!("{{means: {}}}", literal(&self.secrets.masked(phrase.clone()))),
            other => return literal(&self.secrets.masked(other.to_string())),
        };
        let is_named =
            self.secrets.masked(label.clone()).contains(char::is_alphanumeric) && !label.contains('\u{fffd}');
        let index = if *twin > 0 && *role != Role::Link { format!(", index: {twin}") } else { String::new() };
        match role {
            Role::Field if is_named => format!("{{text: {}, role: field}}", self.pattern(label)),
            Role::Field => format!("{{role: field, index: {twin}}}"),
            // Where a slider is touched is its value.
            _ if !is_named || *role == Role::Slider => format!("{{point: \"{x}%,{y}%\"}}"),
            _ if *is_icon => format!("{{icon: {}{index}}}", literal(label)),
            role if role.is_toggle() => format!("{{text: {}, role: {role}{index}}}", self.pattern(label)),
            _ if index.is_empty() => self.pattern(label),
            _ => format!("{{text: {}{index}}}", self.pattern(label)),
        }
    }

    fn typing(&mut self, text: &str, field: Option<&Locator>) -> Vec<String> {
        let is_variable = self.variables.iter().any(|(_, value)| value == text);
        if !is_variable
            && !self.secrets.shows_in(text)
            && !field.is_some_and(|field| Secrets::is_secret_name(&field.to_string()))
        {
            return vec![format!("inputText: {}", literal(text))];
        }
        let name = self.variable(text);
        vec![check_for(name), format!("inputText: ${{{name}}}")]
    }

    fn variable(&mut self, text: &str) -> &str {
        let at = self.variables.iter().position(|(_, value)| value == text).unwrap_or_else(|| {
            let count = self.variables.len();
            self.variables.push((
                if count == 0 { "PASSWORD".into() } else { format!("PASSWORD_{}", count + 1) },
                text.to_owned(),
            ));
            count
        });
        &self.variables[at].0
    }
}

impl std::fmt::Display for FlowWriter {
    fn fmt(&self, to: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        writeln!(to, "appId: {}\nname: {}\n---", literal(&self.app), literal(&self.name))?;
        self.lines.iter().try_for_each(|line| writeln!(to, "{line}"))
    }
}
