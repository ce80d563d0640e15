//! The XML that `uiautomator dump` writes.

use std::collections::HashMap;

use tapsight_screen::Rect;

/// One node of the view hierarchy.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// The index of the view that holds it.
    pub parent: Option<usize>,
    /// Its box.
    pub bounds: Rect,
    /// Its text.
    pub text: String,
    /// What an empty field shows.
    pub hint: String,
    /// Its accessibility label.
    pub description: String,
    /// Its resource id.
    pub id: String,
    /// It takes taps.
    pub is_clickable: bool,
    /// It is not greyed out.
    pub is_enabled: bool,
    /// It is the current tab or the like.
    pub is_selected: bool,
    /// It is a toggle.
    pub is_checkable: bool,
    /// It is a toggle that is on.
    pub is_checked: bool,
    /// It has the keyboard's focus.
    pub is_focused: bool,
}

// [0,1517][1080,2400]
pub(super) fn bounds(text: &str) -> Option<Rect> {
    let edges: Vec<i32> = text.split(['[', ']', ',']).filter_map(|edge| edge.parse().ok()).collect();
    <[i32; 4]>::try_from(edges).ok().map(|edges| edges.map(|edge| edge.clamp(-1 << 24, 1 << 24)).into())
}

/// The views, each after its parent. The XML may follow `uiautomator`'s own chatter.
pub(crate) fn parse(output: &str) -> Result<Vec<View>, String> {
    let start = output
        .find("<displays")
        .or_else(|| output.find("<hierarchy"))
        .ok_or_else(|| output.lines().next().unwrap_or("it printed nothing").trim().to_owned())?;
    let document = roxmltree::Document::parse(output[start..].trim_end()).map_err(|error| error.to_string())?;
    // With `--windows`, each tree is in a window. The lowest comes first here, since what comes later lies on top.
    let mut trees: Vec<_> = document.descendants().filter(|node| node.has_tag_name("hierarchy")).collect();
    trees.retain(|tree| {
        tree.parent().and_then(|window| window.attribute("type")).is_none_or(|kind| kind.ends_with("APPLICATION"))
    });
    trees.sort_by_key(|tree| tree.parent().and_then(|window| window.attribute("layer")?.parse::<i32>().ok()));
    let nodes = || trees.iter().flat_map(roxmltree::Node::descendants).filter(|node| node.has_tag_name("node"));
    let indices: HashMap<_, _> = nodes().enumerate().map(|(index, node)| (node.id(), index)).collect();
    let view = |node: roxmltree::Node| {
        let text = |name| node.attribute(name).unwrap_or_default().to_owned();
        let is = |name| node.attribute(name) == Some("true");
        View {
            parent: node.parent().and_then(|parent| indices.get(&parent.id()).copied()),
            bounds: bounds(&text("bounds")).unwrap_or_default(),
            text: text("text"),
            hint: text("hint"),
            description: text("content-desc"),
            id: text("resource-id"),
            is_clickable: is("clickable"),
            is_enabled: is("enabled"),
            is_selected: is("selected"),
            is_checkable: is("checkable"),
            is_checked: is("checked"),
            is_focused: is("focused"),
        }
    };
    Ok(nodes().map(view).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn a_screen_that_never_idles_gives_its_complaint() {
        assert_eq!(
            parse("ERROR: could not get idle state.\ncat: no such file\n"),
            Err("ERROR: could not get idle state.".into())
        );
    }

    #[test]
    fn a_popup_comes_after_its_app_and_the_systems_windows_are_left_out() {
        let window = |(layer, kind, text)| {
            format!("<window layer='{layer}' type='TYPE_{kind}'><hierarchy><node text='{text}'/></hierarchy></window>")
        };
        let windows =
            [(3, "SYSTEM", "9:30"), (2, "INPUT_METHOD", "q"), (1, "APPLICATION", "popup"), (0, "APPLICATION", "app")];
        let views =
            parse(&format!("dumped\n<displays><display id='0'>{}</display></displays>", windows.map(window).concat()));
        assert_eq!(views.unwrap().into_iter().map(|view| view.text).collect::<Vec<_>>(), ["app", "popup"]);
    }

    proptest! {
        #[test]
        fn a_views_text_box_and_parent_come_back(text in "[ -~é]{0,20}", edges in [0..3000, 0..3000, 0..3000, 0..3000]) {
            let ([left, top, right, bottom], escaped) = (edges, text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;"));
            let node = format!("<node text=\"{escaped}\" checked=\"true\" bounds=\"[{left},{top}][{right},{bottom}]\"/>");
            let views = parse(&format!("UI hierchary dumped\n<?xml version='1.0'?><hierarchy><node/><node>{node}</node></hierarchy>\n")).unwrap();
            prop_assert_eq!(&views[2], &View { parent: Some(1), bounds: edges.into(), text, is_checked: true, ..View::default() });
        }
    }
}
