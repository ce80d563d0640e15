//! Selectors: lists of small filters, which describe themselves in a failure.

use std::fmt;
use std::path::PathBuf;

use tapsight_screen::{Direction, Role};

use super::table::{SELECTOR, known_keys, single};
use super::values::{Late, Scalar};
use crate::problem::{Place, Problem};
use crate::yaml::{Node, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Flag {
    Enabled,
    Selected,
    Checked,
    Focused,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Trait {
    Text,
    Square,
    LongText,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Filter {
    Text(String),
    Id(String),
    Icon(String),
    Image(PathBuf),
    Role(Role),
    Means(String),
    Is(Flag, bool),
    Has(Trait),
    Width {
        pixels: i32,
        tolerance: i32,
    },
    Height {
        pixels: i32,
        tolerance: i32,
    },
    /// It lies this way from the other.
    Toward(Direction, Selector),
    HasChild(Selector),
    HasDescendant(Selector),
    Within(Selector),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Selector {
    pub filters: Vec<Filter>,
    pub index: Option<i32>,
}

/// A selector as it was written. Its `${...}` are filled in each time that its step runs.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Written(Node);

/// Gives a template's text, or `None` while the flow is only being checked.
type Fill<'a> = &'a mut dyn FnMut(&str, &Place) -> Result<Option<String>, Problem>;

impl Written {
    pub(super) fn parse(node: &Node) -> Result<Self, Problem> {
        read(node, &mut |_, _| Ok(None))?;
        Ok(Self(node.clone()))
    }

    pub(crate) fn fill(&self, mut fill: impl FnMut(&str) -> Result<String, String>) -> Result<Selector, Problem> {
        read(&self.0, &mut |template, place| fill(template).map(Some).map_err(|cause| place.error(cause)))
    }

    /// As far as shows before its `${...}` are filled in.
    pub(super) fn needs_hierarchy(&self) -> bool {
        self.0.get("id").is_some()
            || read(&self.0, &mut |_, _| Ok(None)).is_ok_and(|selector| selector.needs_hierarchy())
    }

    /// Its own `text`, where that is written out, and the line that holds it.
    pub(crate) fn text(&self) -> Option<(&str, &Place)> {
        let node = self.0.get("text").unwrap_or(&self.0);
        Some((node.text().ok().filter(|text| !text.contains("${"))?, &node.place))
    }

    /// Whether a tap's fields name an element, and not only a point.
    pub(super) fn is_given(node: &Node) -> bool {
        SELECTOR.split_whitespace().take_while(|key| *key != "point").any(|key| node.get(key).is_some())
    }
}

fn scalar<T: Scalar>(node: &Node, fill: Fill) -> Result<Option<T>, Problem> {
    match Late::parse(node)? {
        Late::Known(value) => Ok(Some(value)),
        Late::Template(template) => fill(&template, &node.place)?
            .map(|text| T::read(&text).map_err(|cause| node.place.error(cause)))
            .transpose(),
    }
}

fn read(node: &Node, fill: Fill) -> Result<Selector, Problem> {
    let map = if matches!(node.value, Value::Text(_)) { &single("text", node) } else { node };
    known_keys(map, SELECTOR, "a selector")?;
    let tolerance = map.get("tolerance").map(|node| scalar(node, fill)).transpose()?.flatten().unwrap_or(0);
    let mut selector = Selector::default();
    for (key, value) in map.entries()?.iter().map(|entry| (entry.key.as_str(), &entry.value)) {
        let filter = match key {
            "text" => scalar(value, fill)?.map(Filter::Text),
            "id" => scalar(value, fill)?.map(Filter::Id),
            "icon" => scalar(value, fill)?.map(|name| icon(name, &value.place)).transpose()?,
            "image" => scalar::<String>(value, fill)?.map(|path| Filter::Image(value.place.resolve(&path))),
            "role" => scalar(value, fill)?.map(Filter::Role),
            "means" => scalar(value, fill)?.map(Filter::Means),
            "enabled" => scalar(value, fill)?.map(|is| Filter::Is(Flag::Enabled, is)),
            "selected" => scalar(value, fill)?.map(|is| Filter::Is(Flag::Selected, is)),
            "checked" => scalar(value, fill)?.map(|is| Filter::Is(Flag::Checked, is)),
            "focused" => scalar(value, fill)?.map(|is| Filter::Is(Flag::Focused, is)),
            "width" => scalar(value, fill)?.map(|pixels| Filter::Width { pixels, tolerance }),
            "height" => scalar(value, fill)?.map(|pixels| Filter::Height { pixels, tolerance }),
            "below" => Some(Filter::Toward(Direction::Down, read(value, fill)?)),
            "above" => Some(Filter::Toward(Direction::Up, read(value, fill)?)),
            "leftOf" => Some(Filter::Toward(Direction::Left, read(value, fill)?)),
            "rightOf" => Some(Filter::Toward(Direction::Right, read(value, fill)?)),
            "containsChild" => Some(Filter::HasChild(read(value, fill)?)),
            "childOf" => Some(Filter::Within(read(value, fill)?)),
            "css" => return Err(value.place.error("`css` works only in a browser; select by `text` or `id`")),
            _ => None,
        };
        selector.filters.extend(filter);
        match key {
            "index" => selector.index = scalar(value, fill)?,
            "traits" => selector.filters.extend(traits(value)?),
            "containsDescendants" => {
                for descendant in value.items() {
                    selector.filters.push(Filter::HasDescendant(read(descendant, fill)?));
                }
            }
            _ => {}
        }
    }
    Ok(selector)
}

fn icon(name: String, place: &Place) -> Result<Filter, Problem> {
    let names =
        || tapsight_models::icon_names().iter().flat_map(|icon| icon.synonyms.iter().copied().chain([icon.name]));
    if names().any(|known| known.eq_ignore_ascii_case(&name)) {
        return Ok(Filter::Icon(name));
    }
    Err(place.error(format!(
        "no icon is called {name:?}; {}",
        crate::problem::hint(&name, names(), "`tapsight see` names those on the screen")
    )))
}

fn traits(node: &Node) -> Result<Vec<Filter>, Problem> {
    let names = node.texts()?.join(" ").to_lowercase().replace('_', "-");
    let read = |name| match name {
        "text" => Ok(Filter::Has(Trait::Text)),
        "square" => Ok(Filter::Has(Trait::Square)),
        "long-text" => Ok(Filter::Has(Trait::LongText)),
        _ => Err(node.place.error(format!("{name:?} is not one of: text, square, long-text"))),
    };
    names.split_whitespace().map(read).collect()
}

impl Selector {
    /// Whether it, or a selector within it, has such a filter.
    pub(crate) fn any(&self, is_such: &dyn Fn(&Filter) -> bool) -> bool {
        self.filters.iter().any(|filter| match filter {
            Filter::Toward(_, other)
            | Filter::HasChild(other)
            | Filter::HasDescendant(other)
            | Filter::Within(other) => other.any(is_such),
            _ => is_such(filter),
        })
    }

    /// What it names, in whatever state and number.
    pub(crate) fn without_states(&self) -> Self {
        Self {
            filters: self.filters.iter().filter(|filter| !matches!(filter, Filter::Is(..))).cloned().collect(),
            index: None,
        }
    }

    /// Whether it asks for what pixels cannot show.
    pub(crate) fn needs_hierarchy(&self) -> bool {
        self.any(&|filter| {
            matches!(
                filter,
                Filter::Id(_) | Filter::Is(Flag::Focused, _) | Filter::Width { .. } | Filter::Height { .. }
            )
        })
    }

    /// Whether it asks for what only pixels show.
    pub(crate) fn needs_sight(&self) -> bool {
        self.any(&|filter| matches!(filter, Filter::Icon(_) | Filter::Image(_) | Filter::Role(_) | Filter::Means(_)))
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lower = |name: &dyn fmt::Debug| format!("{name:?}").to_lowercase();
        match self {
            Self::Text(text) => write!(to, "text \"{text}\""),
            Self::Id(id) => write!(to, "id \"{id}\""),
            Self::Icon(name) => write!(to, "the icon \"{name}\""),
            Self::Image(path) => write!(to, "the picture {}", path.display()),
            Self::Role(role) => write!(to, "a {role}"),
            Self::Means(phrase) => write!(to, "what means \"{phrase}\""),
            Self::Is(flag, is) => write!(to, "{}{}", if *is { "" } else { "not " }, lower(flag)),
            Self::Has(quality) => write!(to, "with the trait {}", lower(quality)),
            Self::Width { pixels, tolerance } => write!(to, "{pixels}±{tolerance} wide"),
            Self::Height { pixels, tolerance } => write!(to, "{pixels}±{tolerance} high"),
            Self::Toward(Direction::Up, other) => write!(to, "above ({other})"),
            Self::Toward(Direction::Down, other) => write!(to, "below ({other})"),
            Self::Toward(side, other) => write!(to, "{side} of ({other})"),
            Self::HasChild(other) | Self::HasDescendant(other) => write!(to, "holding ({other})"),
            Self::Within(other) => write!(to, "within ({other})"),
        }
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = self.filters.iter().map(Filter::to_string).chain(self.index.map(|index| format!("index {index}")));
        to.write_str(&parts.collect::<Vec<_>>().join(", "))
    }
}
