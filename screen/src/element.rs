//! A thing on a screen: what it shows, and how it can be used.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

use crate::{Direction, Point, Rect, TextLine};

/// Declares an enum whose variants have one name in JSON, in messages and on the command line.
macro_rules! named_enum {
    ($(#[$about:meta])* $kind:ident { $($(#[$doc:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $kind {
            $($(#[$doc])* #[serde(rename = $name)] $variant,)*
        }

        impl $kind {
            /// Every value.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in JSON and messages.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }

        impl std::fmt::Display for $kind {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(self.name())
            }
        }

        impl std::str::FromStr for $kind {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                Self::ALL.iter().copied().find(|value| value.name().eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
                    format!("{text:?} is not one of: {}", [$($name),*].join(", "))
                })
            }
        }
    };
}
pub(crate) use named_enum;

named_enum! {
    /// What kind of thing an element looks like.
    #[non_exhaustive]
    Role {
        /// A button with text.
        Button = "button",
        /// An icon, alone or as a button.
        Icon = "icon",
        /// A text field.
        Field = "field",
        /// An on-off switch.
        Switch = "switch",
        /// A checkbox.
        Checkbox = "checkbox",
        /// A radio button.
        Radio = "radio",
        /// A tab, or a destination in a navigation bar.
        Tab = "tab",
        /// A row of a list or menu.
        Row = "row",
        /// A link in running text.
        Link = "link",
        /// A slider.
        Slider = "slider",
        /// A picture or card.
        Image = "image",
        /// Text that belongs to no control.
        Text = "text",
        /// An area that scrolls or swipes.
        Region = "region",
    }
}

impl Role {
    /// Whether it can be checked.
    pub fn is_toggle(self) -> bool {
        matches!(self, Self::Switch | Self::Checkbox | Self::Radio)
    }
}

named_enum! {
    /// A way to use an element.
    #[non_exhaustive]
    Affordance {
        /// Touch it.
        Tap = "tap",
        /// Touch and hold it.
        LongPress = "long_press",
        /// Type into it.
        Type = "type",
        /// Move through it up and down.
        Scroll = "scroll",
        /// Move it sideways.
        Swipe = "swipe",
        /// It only shows something.
        Read = "read",
    }
}

named_enum! {
    /// A state that shows.
    #[non_exhaustive]
    State {
        /// A toggle that is on.
        Checked = "checked",
        /// The current tab or chip.
        Selected = "selected",
        /// Greyed out.
        Disabled = "disabled",
    }
}

named_enum! {
    /// An element's size against the screen's.
    Size {
        /// About a fingertip or less.
        Small = "small",
        /// Up to a tenth of the screen.
        Medium = "medium",
        /// Over a tenth of the screen.
        Large = "large",
    }
}

named_enum! {
    /// The part of the screen that holds an element's centre.
    Position {
        /// The top sixth, where app bars are.
        Top = "top",
        /// Between the two.
        Middle = "middle",
        /// The bottom sixth, where navigation is.
        Bottom = "bottom",
    }
}

named_enum! {
    /// An element's proportions.
    Shape {
        /// About as wide as tall.
        Square = "square",
        /// Wider than tall.
        Wide = "wide",
        /// Taller than wide.
        Tall = "tall",
        /// Wide, and nearly as wide as the screen.
        Bar = "bar",
    }
}

/// A colour. In JSON, `"#rrggbb"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Colour(pub [u8; 3]);

impl From<Colour> for String {
    fn from(Colour([red, green, blue]): Colour) -> Self {
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let value =
            text.strip_prefix('#').filter(|hex| hex.len() == 6).and_then(|hex| u32::from_str_radix(hex, 16).ok());
        let [_, red, green, blue] =
            value.ok_or_else(|| format!("{text:?} is not a colour like #1a73e8"))?.to_be_bytes();
        Ok(Self([red, green, blue]))
    }
}

/// How an element looks, whatever it says.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cues {
    /// Its size.
    pub size: Size,
    /// Its place.
    pub position: Position,
    /// Its proportions.
    pub shape: Shape,
    /// Its commonest colour.
    pub colour: Colour,
    /// The colour of its text or its icon.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ink: Option<Colour>,
}

impl Cues {
    /// The cues of `bounds` on a screen that fills `screen`.
    pub fn of(bounds: Rect, screen: Rect, colour: Colour) -> Self {
        let (width, height) = (bounds.width(), bounds.height());
        let size = match bounds.area() {
            _ if width.max(height) * 6 <= screen.width().min(screen.height()) => Size::Small,
            area if area * 10 <= screen.area() => Size::Medium,
            _ => Size::Large,
        };
        let position = match bounds.centre().y * 6 / screen.height().max(1) {
            ..=0 => Position::Top,
            1..=4 => Position::Middle,
            _ => Position::Bottom,
        };
        let shape = if height * 2 > width * 3 {
            Shape::Tall
        } else if width * 2 <= height * 3 {
            Shape::Square
        } else if width * 5 >= screen.width() * 4 {
            Shape::Bar
        } else {
            Shape::Wide
        };
        Self { size, position, shape, colour, ink: None }
    }
}

/// One affordance, with how sure the detector is of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Use {
    /// The way of use.
    pub affordance: Affordance,
    /// From 0 to 1.
    #[serde(serialize_with = "rounded")]
    pub confidence: f32,
    /// For scrolling and swiping, the ways it moves.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub directions: Vec<Direction>,
}

impl Use {
    /// The affordance, with its usual directions.
    pub fn new(affordance: Affordance, confidence: f32) -> Self {
        let directions = match affordance {
            Affordance::Scroll => vec![Direction::Up, Direction::Down],
            Affordance::Swipe => vec![Direction::Left, Direction::Right],
            _ => Vec::new(),
        };
        Self { affordance, confidence, directions }
    }
}

/// How likely an element is to have a state.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StateChance {
    /// The state.
    pub state: State,
    /// From 0 to 1. Over a half, the element is given the state.
    #[serde(serialize_with = "rounded")]
    pub chance: f32,
}

impl StateChance {
    /// The state with its chance.
    pub fn new(state: State, chance: f32) -> Self {
        Self { state, chance }
    }
}

/// A region of a screen with its content and its affordances.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Element {
    /// Made from its role and label, so it is the same when the screen is seen again or scrolled.
    pub id: String,
    /// Its own text, else its icon's name, else its caption. Empty if it has none of them.
    pub label: String,
    /// What it looks like.
    pub role: Role,
    /// Its box.
    #[serde(rename = "box")]
    pub bounds: Rect,
    /// Where a tap goes: inside it, and clear of any control within it.
    pub point: Point,
    /// How it can be used.
    pub affordances: Vec<Affordance>,
    /// The states that show.
    pub state: Vec<State>,
    /// Each state that the detector looked for in it, with its chance.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub chances: Vec<StateChance>,
    /// The states of which the pixels do not settle whether it has them. Not in JSON.
    #[serde(skip)]
    pub unsure: Vec<State>,
    /// How sure its main affordance is, from 0 to 1.
    #[serde(serialize_with = "rounded")]
    pub confidence: f32,
    /// Each affordance with its own confidence.
    pub uses: Vec<Use>,
    /// How it looks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cues: Option<Cues>,
    /// Its own lines, in reading order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<TextLine>,
    /// The name of its icon's shape.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub icon: Option<String>,
    /// For a field, toggle or slider, the text beside or above it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub caption: Option<String>,
    /// How far along its track a slider's thumb is, from 0 at the left to 1 at the right.
    #[serde(default, skip_serializing_if = "Option::is_none", serialize_with = "rounded_if_any")]
    pub value: Option<f32>,
    /// The stretch that a slider's thumb moves along.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub track: Option<Rect>,
}

impl Element {
    /// A bare element with its role's usual affordances.
    pub fn new(role: Role, bounds: Rect) -> Self {
        let affordances: &[Affordance] = match role {
            Role::Text => &[Affordance::Read],
            Role::Region => &[Affordance::Scroll],
            Role::Field => &[Affordance::Tap, Affordance::Type],
            _ => &[Affordance::Tap],
        };
        Self {
            id: String::new(),
            label: String::new(),
            role,
            bounds,
            point: bounds.centre(),
            affordances: affordances.to_vec(),
            state: Vec::new(),
            chances: Vec::new(),
            unsure: Vec::new(),
            confidence: 1.0,
            uses: affordances.iter().map(|&affordance| Use::new(affordance, 1.0)).collect(),
            cues: None,
            lines: Vec::new(),
            icon: None,
            caption: None,
            value: None,
            track: None,
        }
    }

    /// The element with `text` as its label and its only line.
    pub fn labelled(mut self, text: &str) -> Self {
        self.label = text.to_owned();
        self.lines = vec![TextLine::new(text, self.bounds, 1.0)];
        self
    }

    /// The element with these uses, the main one first.
    pub fn used(mut self, uses: Vec<Use>) -> Self {
        self.affordances = uses.iter().map(|each| each.affordance).collect();
        self.confidence = uses.first().map_or(0.0, |each| each.confidence);
        self.uses = uses;
        self
    }

    /// Whether it can be used in this way.
    pub fn affords(&self, affordance: Affordance) -> bool {
        self.affordances.contains(&affordance)
    }

    /// Whether it shows this state.
    pub fn is(&self, state: State) -> bool {
        self.state.contains(&state)
    }

    /// How likely it is to have this state, if the detector looked for that.
    pub fn chance_of(&self, state: State) -> Option<f32> {
        self.chances.iter().find(|each| each.state == state).map(|each| each.chance)
    }

    /// Where a slider's thumb is at this value.
    pub fn point_at(&self, value: f32) -> Point {
        // The thumb's centre stops short of each end of the box.
        let inset = (self.bounds.height() / 4).min(self.bounds.width() / 10);
        let track = self.track.unwrap_or(self.bounds.grown(-inset, 0));
        Point::new(track.left + ((track.width() - 1) as f32 * value.clamp(0.0, 1.0)).round() as i32, track.centre().y)
    }

    /// Whether it is a slider that shows this value, as nearly as pixels tell.
    pub fn is_at(&self, value: f32) -> bool {
        self.value.is_some_and(|shown| (shown - value).abs() <= 0.03)
    }

    /// All its own text, lines joined by spaces.
    pub fn text(&self) -> String {
        self.lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ")
    }
}

impl fmt::Display for Element {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { role, label, point: Point { x, y }, .. } = self;
        match label.as_str() {
            "" => write!(formatter, "{role} at {x},{y}"),
            _ => write!(formatter, "{role} {label:?} at {x},{y}"),
        }
    }
}

pub(crate) fn rounded<S: Serializer>(share: &f32, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64((f64::from(*share) * 100.0).round() / 100.0)
}

fn rounded_if_any<S: Serializer>(share: &Option<f32>, serializer: S) -> Result<S::Ok, S::Error> {
    match share {
        Some(share) => rounded(share, serializer),
        None => serializer.serialize_none(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_element_survives_json() {
        let bounds = Rect::new(63, 1170, 1017, 1302);
        let mut element = Element::new(Role::Field, bounds).labelled("Name");
        element.cues = Some(Cues::of(bounds, Rect::new(0, 0, 1080, 2400), Colour([26, 115, 232])));
        let json = serde_json::to_value(&element).unwrap();
        assert_eq!(json["box"], serde_json::json!([63, 1170, 1017, 1302]));
        assert_eq!(json["affordances"], serde_json::json!(["tap", "type"]));
        let cues = serde_json::json!({"size": "medium", "position": "middle", "shape": "bar", "colour": "#1a73e8"});
        assert_eq!(json["cues"], cues);
        assert_eq!(serde_json::from_value::<Element>(json).unwrap(), element);
    }
}
