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
        let mut names: Vec<_> = rows(include_str!("../weights/icons.txt")).collect();
        for learned in rows(include_str!("../weights/icon-labels.txt")) {
            names
                .iter_mut()
                .filter(|icon| icon.name == learned.name)
                .for_each(|icon| icon.synonyms.extend(&learned.synonyms));
        }
        names
    });
    &NAMES
}

fn rows(table: &'static str) -> impl Iterator<Item = IconName> {
    table.lines().filter(|line| !line.starts_with('#')).filter_map(|row| {
        let mut cells = row.split(" | ");
        Some(IconName { name: cells.next()?, synonyms: cells.next()?.split(", ").collect() })
    })
}
