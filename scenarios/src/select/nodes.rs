//! What a selector chooses among: one shape for what was seen and for what the hierarchy lists.

use tapsight_executor::View;
use tapsight_screen::{Affordance, Element, Point, Rect, Role, Screen, State, TextLine};

/// A text is looked for across this many lines, or runs of a line.
const MOST_WRAPPED_LINES: usize = 8;

#[derive(Clone, Debug, Default)]
pub(crate) struct Node {
    pub bounds: Rect,
    pub point: Point,
    /// What it shows, then its other names.
    pub texts: Vec<String>,
    pub id: String,
    pub parent: Option<usize>,
    pub takes_taps: bool,
    pub is_disabled: bool,
    pub is_selected: bool,
    pub is_checked: bool,
    pub is_focused: bool,
    /// The rest is known only by sight.
    pub role: Option<Role>,
    pub icon: Option<String>,
    pub caption: Option<String>,
}

impl Node {
    pub(crate) fn element(&self) -> Element {
        let mut element =
            Element::new(self.role.unwrap_or(if self.takes_taps { Role::Button } else { Role::Text }), self.bounds);
        if let Some(text) = self.texts.first() {
            element = element.labelled(text);
        } else {
            element.label = self
                .icon
                .clone()
                .or(self.caption.clone())
                .unwrap_or_else(|| self.id.rsplit('/').next().unwrap_or_default().to_owned());
        }
        element.point = self.point;
        element
    }
}

pub(crate) fn from_hierarchy(views: &[View]) -> Vec<Node> {
    let node = |view: &View| Node {
        bounds: view.bounds,
        point: view.bounds.centre(),
        texts: [&view.text, &view.hint, &view.description]
            .into_iter()
            .filter(|text| !text.is_empty())
            .cloned()
            .collect(),
        id: view.id.clone(),
        parent: view.parent,
        takes_taps: view.is_clickable,
        is_disabled: !view.is_enabled,
        is_selected: view.is_selected,
        is_checked: view.is_checked,
        is_focused: view.is_focused,
        ..Node::default()
    };
    views.iter().map(node).collect()
}

/// Each element, in the smallest one that holds it. Each line, and each run of lines, is a node in its element.
pub(crate) fn from_sight(screen: &Screen) -> Vec<Node> {
    let elements = &screen.elements;
    let whole = |element: &Element| {
        let holders = (0..elements.len()).filter(|&at| {
            elements[at].bounds.area() > element.bounds.area() && element.bounds.share_within(elements[at].bounds) > 0.8
        });
        // A row is checked if the switch in it is, as a selector with both `text` and `checked` expects.
        let toggles = elements.iter().filter(|other| {
            other.role.is_toggle()
                && other.caption.as_ref() == Some(&element.label)
                && other.bounds.is_level_with(element.bounds)
        });
        Node {
            bounds: element.bounds,
            point: element.point,
            texts: Some(element.text()).filter(|text| !text.is_empty()).into_iter().collect(),
            parent: holders.min_by_key(|&at| elements[at].bounds.area()),
            takes_taps: element.affords(Affordance::Tap),
            is_disabled: element.is(State::Disabled),
            is_selected: element.is(State::Selected),
            is_checked: toggles.chain([element]).any(|toggle| toggle.is(State::Checked)),
            role: Some(element.role),
            icon: element.icon.clone(),
            caption: element.caption.clone(),
            ..Node::default()
        }
    };
    let mut nodes: Vec<Node> = elements.iter().map(whole).collect();
    for (at, element) in elements.iter().enumerate() {
        let lengths = 1..element.lines.len().min(MOST_WRAPPED_LINES + 1);
        for run in lengths.flat_map(|length| element.lines.windows(length)) {
            let bounds = run.iter().map(|line| line.bounds).fold(run[0].bounds, Rect::union);
            let point = if element.role == Role::Field { element.point } else { run[0].bounds.centre() };
            nodes.push(Node {
                bounds,
                point,
                texts: vec![joined(run)],
                parent: Some(at),
                icon: None,
                caption: None,
                ..nodes[at].clone()
            });
        }
    }
    nodes
}

fn joined(lines: &[TextLine]) -> String {
    lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ")
}
