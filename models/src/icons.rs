//! The shapes that the icon namer knows.

use std::sync::LazyLock;

/// An icon's shape and what people call it.
#[derive(Debug)]
#[non_exhaustive]
pub struct IconName {
    /// The shape's own name.
    pub name: &'static str,
    /// Its other names, the most usual first. One may belong to several shapes.
    pub synonyms: Vec<&'static str>,
}

/// Every shape that can be named.
pub fn icon_names() -> &'static [IconName] {
    static NAMES: LazyLock<Vec<IconName>> = LazyLock::new(|| {
        let rows = include_str!("../weights/icons.txt").lines().filter(|line| !line.starts_with('#'));
        let parsed = rows.filter_map(|row| {
            let mut cells = row.split(" | ");
            Some(IconName { name: cells.next()?, synonyms: cells.next()?.split(", ").collect() })
        });
        parsed.collect()
    });
    &NAMES
}
