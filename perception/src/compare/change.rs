//! One way in which two screens differ, in words and as a picture.

use std::fmt;

use image::{Rgb, RgbImage, imageops};
use serde::Serialize;
use tapsight_screen::{Colour, Frame, Rect, Role, draw_numbered, one_line};

/// What became of an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ChangeKind {
    /// It no longer shows.
    Gone,
    /// It did not show before.
    New,
    /// It says something else, or is another icon.
    Text,
    /// A toggle went on.
    On,
    /// A toggle went off.
    Off,
    /// It is greyed out or has faded.
    Disabled,
    /// It no longer is.
    Enabled,
    /// It became the current tab.
    Selected,
    /// It no longer is.
    Deselected,
    /// It or its ground has another colour.
    Recoloured,
    /// It stands elsewhere.
    Moved,
    /// Its pixels, or those near it, differ in some other way.
    Picture,
}

/// One difference between two screens. Display gives a sentence.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// What happened.
    pub kind: ChangeKind,
    /// What it happened to.
    pub role: Role,
    /// Its text, or its icon's name; empty if it has neither.
    pub label: String,
    /// The text that says what it is for, or else the nearest.
    pub near: Option<String>,
    /// For [`ChangeKind::Text`], what it says now.
    pub now: Option<String>,
    /// Its box on the first screen, in that screen's pixels.
    pub before: Option<Rect>,
    /// Its box on the second.
    pub after: Option<Rect>,
    /// How many more elements moved along with it.
    pub others: usize,
}

impl fmt::Display for Change {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (role, label, near) = (self.role, one_line(&self.label), self.near.as_deref().map(one_line));
        let now = self.now.as_deref().map(one_line).unwrap_or_default();
        let place = self.after.or(self.before).unwrap_or_default().centre();
        match (near, label.is_empty()) {
            (Some(near), _) if self.kind == ChangeKind::Text && role != Role::Icon => {
                return write!(to, "\"{near}\" now reads \"{now}\", and not \"{label}\"");
            }
            (Some(near), true) => write!(to, "the {role} by \"{near}\""),
            (None, true) => write!(to, "the {role} at {},{}", place.x, place.y),
            (Some(near), false) => write!(to, "the {role} \"{label}\" by \"{near}\""),
            (None, false) => write!(to, "the {role} \"{label}\""),
        }?;
        to.write_str(&match self.kind {
            ChangeKind::Gone => " is gone".into(),
            ChangeKind::New => " is new".into(),
            ChangeKind::Text if role == Role::Icon => format!(" is now \"{now}\""),
            ChangeKind::Text => format!(" now reads \"{now}\""),
            ChangeKind::On => " went on".into(),
            ChangeKind::Off => " went off".into(),
            ChangeKind::Disabled => " now looks disabled".into(),
            ChangeKind::Enabled => " no longer looks disabled".into(),
            ChangeKind::Selected => " is now selected".into(),
            ChangeKind::Deselected => " is no longer selected".into(),
            ChangeKind::Recoloured => " is recoloured".into(),
            ChangeKind::Moved if self.others == 0 => " moved".into(),
            ChangeKind::Moved => format!(" moved, and {} more with it", self.others),
            ChangeKind::Picture => " looks different".into(),
        })
    }
}

/// The two screens side by side at one height, with each change boxed and numbered from 1.
pub fn draw_changes(before: &Frame, after: &Frame, changes: &[Change]) -> Frame {
    let height = before.height().min(after.height());
    let marked = |frame: &Frame, place: fn(&Change) -> Option<Rect>| {
        let factor = height as f32 / frame.height() as f32;
        let width = ((frame.width() as f32 * factor).round() as u32).max(1);
        let boxes = (1..)
            .zip(changes)
            .filter_map(|(number, change)| Some((number, place(change)?.scaled(factor), Colour([215, 20, 60]))));
        draw_numbered(&imageops::thumbnail(frame.pixels(), width, height).into(), boxes)
    };
    let (left, right, gutter) =
        (marked(before, |change| change.before), marked(after, |change| change.after), height / 50);
    let mut both = RgbImage::from_pixel(left.width() + gutter + right.width(), height, Rgb([128; 3]));
    imageops::replace(&mut both, left.pixels(), 0, 0);
    imageops::replace(&mut both, right.pixels(), i64::from(left.width() + gutter), 0);
    both.into()
}
