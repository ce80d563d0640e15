//! What a selector chooses among: one shape for what was seen and for what the hierarchy lists.

use tapsight_agent::Sight;
use tapsight_executor::View;
use tapsight_perception::{WholeText, whole_texts};
use tapsight_screen::{Affordance, Element, Point, Rect, Role, State, TextLine};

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
    /// The box of the toggle that it is, or that stands in its row.
    pub toggle: Option<Rect>,
    /// The states that sight could not settle.
    pub unsure: Vec<State>,
    pub part_of: Option<LongerText>,
}

/// A text of which a node shows only a colour's run or some lines.
#[derive(Clone, Debug)]
pub(crate) struct LongerText {
    pub text: String,
    /// If not, the node may be a text of its own after all.
    pub is_sure: bool,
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
    let mut nodes: Vec<Node> = views.iter().map(node).collect();
    // A label has the states of its control, and a row that of its switch. Each view comes after its parent.
    let mut controls: Vec<Option<usize>> = Vec::new();
    let mut toggles: Vec<Vec<bool>> = vec![Vec::new(); views.len()];
    for (at, view) in views.iter().enumerate() {
        let around = view.parent.and_then(|parent| *controls.get(parent)?);
        around.filter(|_| view.is_checkable).into_iter().for_each(|row| toggles[row].push(view.is_checked));
        controls.push(if view.is_clickable { Some(at) } else { around });
    }
    for (node, control) in nodes.iter_mut().zip(controls).filter_map(|(node, control)| Some((node, control?))) {
        node.is_disabled |= !views[control].is_enabled;
        node.is_selected |= views[control].is_selected;
        node.is_checked |= views[control].is_checked || toggles[control] == [true];
    }
    nodes
}

/// Gives what was seen the states of the views in its place. A canvas has no such view, so there sight's word stands.
pub(crate) fn confirm_states(seen: &mut [Node], views: &[View], screen: Rect) {
    let listed = from_hierarchy(views);
    let smallest = |fits: &dyn Fn(&View) -> bool| {
        (0..views.len()).filter(|&at| fits(&views[at])).min_by_key(|&at| views[at].bounds.area())
    };
    for node in seen {
        let own = smallest(&|view| {
            let is_a_thing =
                view.is_clickable || view.is_checkable || !view.text.is_empty() || !view.description.is_empty();
            is_a_thing && view.bounds.contains(node.point) && view.bounds.area() * 4 < screen.area()
        });
        let toggle = node
            .toggle
            .map_or(own, |toggle| smallest(&|view| view.is_checkable && !view.bounds.intersection(toggle).is_empty()));
        if let Some(own) = own {
            (node.is_disabled, node.is_selected) = (listed[own].is_disabled, listed[own].is_selected);
            node.unsure.retain(|state| *state == State::Checked);
        }
        if let Some(toggle) = toggle {
            node.is_checked = if node.toggle.is_some() { views[toggle].is_checked } else { listed[toggle].is_checked };
            node.unsure.retain(|state| *state != State::Checked);
        }
    }
}

/// Each element, in the smallest one that holds it. Each line, each run of lines and each whole text is a node in its
/// element.
pub(crate) fn from_sight(sight: &Sight) -> Vec<Node> {
    let (elements, texts) = (&sight.screen.elements, whole_texts(&sight.frame, &sight.screen));
    let whole = |element: &Element| {
        let holders = (0..elements.len()).filter(|&at| {
            elements[at].bounds.area() > element.bounds.area() && element.bounds.share_within(elements[at].bounds) > 0.8
        });
        // A row is checked if the switch in it is, as a selector with both `text` and `checked` expects.
        let in_its_row = elements.iter().filter(|other| {
            other.caption.as_ref() == Some(&element.label) && other.bounds.is_level_with(element.bounds)
        });
        let toggle = [element].into_iter().chain(in_its_row).find(|each| each.role.is_toggle());
        let is_unsure =
            |state: &State| toggle.filter(|_| *state == State::Checked).unwrap_or(element).unsure.contains(state);
        Node {
            bounds: element.bounds,
            point: element.point,
            texts: Some(element.text()).filter(|text| !text.is_empty()).into_iter().collect(),
            parent: holders.min_by_key(|&at| elements[at].bounds.area()),
            takes_taps: element.affords(Affordance::Tap),
            is_disabled: element.is(State::Disabled),
            is_selected: element.is(State::Selected),
            is_checked: toggle.is_some_and(|toggle| toggle.is(State::Checked)),
            role: Some(element.role),
            icon: element.icon.clone(),
            caption: element.caption.clone(),
            toggle: toggle.map(|toggle| toggle.bounds),
            unsure: State::ALL.iter().copied().filter(is_unsure).collect(),
            // A button's frame parts its words from those beside it, however near they stand.
            part_of: longer_text(&element.lines, &texts).filter(|_| !matches!(element.role, Role::Button | Role::Tab)),
            ..Node::default()
        }
    };
    let mut nodes: Vec<Node> = elements.iter().map(whole).collect();
    let mut add = |run: &[TextLine], at: usize| {
        let bounds = run.iter().map(|line| line.bounds).fold(run[0].bounds, Rect::union);
        let point = if elements[at].role == Role::Field { elements[at].point } else { run[0].bounds.centre() };
        let part_of = longer_text(run, &texts);
        nodes.push(Node {
            bounds,
            point,
            texts: vec![joined(run)],
            parent: Some(at),
            icon: None,
            caption: None,
            part_of,
            ..nodes[at].clone()
        });
    };
    for (at, element) in elements.iter().enumerate() {
        let lengths = 1..element.lines.len().min(MOST_WRAPPED_LINES + 1);
        lengths.flat_map(|length| element.lines.windows(length)).for_each(|run| add(run, at));
    }
    for text in &texts {
        let has_all = |element: &Element| {
            (text.lines.len() <= MOST_WRAPPED_LINES || text.lines.len() == element.lines.len())
                && text.lines.iter().all(|line| element.lines.contains(line))
        };
        let has_its_start =
            |element: &Element| element.lines.iter().any(|line| line.bounds.share_within(text.lines[0].bounds) > 0.9);
        let owner = elements.iter().position(has_its_start).filter(|_| !elements.iter().any(has_all));
        owner.into_iter().for_each(|at| add(&text.lines, at));
    }
    nodes
}

/// The text in which these lines start or end, unless they do so at its ends.
fn longer_text(run: &[TextLine], texts: &[WholeText]) -> Option<LongerText> {
    let cut = |piece: &TextLine, is_end: bool| {
        let holds_it = |line: &TextLine| piece.bounds.share_within(line.bounds) > 0.9;
        let (text, at) = texts.iter().find_map(|text| Some((text, text.lines.iter().position(holds_it)?)))?;
        // A link has only some words of its line.
        let (before, after) = text.lines[at].text.split_once(&piece.text).unwrap_or_default();
        let is_sure = match is_end {
            true if !after.is_empty() => after.trim_start().starts_with(char::is_lowercase),
            true => *text.surely_continues.get(at + 1)?,
            false if !before.is_empty() => piece.text.starts_with(char::is_lowercase),
            false => *text.surely_continues.get(at).filter(|_| at > 0)?,
        };
        Some(LongerText { text: text.text(), is_sure })
    };
    [cut(run.first()?, false), cut(run.last()?, true)].into_iter().flatten().max_by_key(|longer| longer.is_sure)
}

fn joined(lines: &[TextLine]) -> String {
    lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ")
}
