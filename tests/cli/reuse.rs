//! What perception keeps between frames, and what its layers keep from each other.

use tapsight_perception::{Options, Perceiver};
use tapsight_screen::{Affordance, Frame, Screen};

use crate::support::screenshot;

fn frame(name: &str) -> Frame {
    Frame::open(screenshot(name)).unwrap()
}

#[test]
fn an_unchanged_frame_runs_nothing_and_a_scrolled_one_reads_only_its_new_lines() {
    let mut perceiver = Perceiver::new(&Options::default()).unwrap();
    let first = perceiver.see(&frame("orders")).unwrap();
    assert!(perceiver.work().lines_read >= first.texts.len());

    assert_eq!(perceiver.see(&frame("orders")).unwrap(), first);
    assert!(perceiver.work().network.is_zero());

    let scrolled = perceiver.see(&frame("orders-scrolled")).unwrap();
    let new = scrolled.texts.iter().filter(|line| first.texts.iter().all(|old| old.text != line.text)).count();
    assert!(new >= 4 && perceiver.work().lines_read <= new + 2, "{} read, {new} new", perceiver.work().lines_read);
    assert_eq!(scrolled, Perceiver::new(&Options::default()).unwrap().see(&frame("orders-scrolled")).unwrap());
}

#[test]
fn a_next_frame_is_looked_at_only_where_it_changed_and_gives_what_a_whole_look_does() {
    let gist = |screen: Screen| {
        screen.elements.into_iter().map(|each| (each.role, each.label, each.state)).collect::<Vec<_>>()
    };
    for (before, after, is_partial) in
        [("orders", "orders-scrolled", true), ("settings", "settings-toggled", true), ("lists", "dialog", false)]
    {
        let mut perceiver = Perceiver::new(&Options::default()).unwrap();
        perceiver.see_next(&frame(before)).unwrap();
        let next = perceiver.see_next(&frame(after)).unwrap();
        assert_eq!(perceiver.work().is_partial, is_partial, "{after}");
        let whole = perceiver.see(&frame(after)).unwrap();
        assert!(!perceiver.work().is_partial);
        assert_eq!(gist(next), gist(whole), "{after}");
    }
}

#[test]
fn affordances_do_not_depend_on_what_is_read() {
    // A reader whose alphabet has its letters reversed returns other words for the same pixels.
    let mut reader = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/models/weights/reader.onnx")).unwrap();
    let alphabet = reader.windows(26).position(|bytes| bytes == b"abcdefghijklmnopqrstuvwxyz").unwrap();
    reader[alphabet..alphabet + 26].reverse();
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("reader.onnx"), reader).unwrap();
    let mut garbling = Options::default();
    garbling.models = Some(folder.path().to_owned());

    let judged = |screen: &Screen| {
        let usable = screen.elements.iter().filter(|element| !element.affords(Affordance::Read));
        usable
            .map(|element| (element.bounds, element.role, element.uses.clone(), element.state.clone()))
            .collect::<Vec<_>>()
    };
    for page in ["signin", "settings", "dialog", "orders"] {
        let [read, garbled] =
            [&Options::default(), &garbling].map(|options| Perceiver::new(options).unwrap().see(&frame(page)).unwrap());
        assert_ne!(read.texts[0].text, garbled.texts[0].text);
        assert!(judged(&read).len() >= 2);
        assert_eq!(judged(&read), judged(&garbled), "{page}");
    }
}
