use image::RgbImage;
use tapsight_screen::Point;

use super::*;

fn control(role: Role, edges: [i32; 4]) -> Judgement {
    Judgement::used(edges.into(), role, Element::new(role, edges.into()).uses)
}

/// A line whose characters are each 20 pixels wide.
fn line(text: &str, left: i32, top: i32) -> TextLine {
    let span = |from: usize, to: usize| Rect::new(left + 20 * from as i32, top, left + 20 * to as i32, top + 36);
    let words = text.split(' ').scan(0, |at, word| Some(span(std::mem::replace(at, *at + word.len() + 1), *at - 1)));
    let mut line = TextLine::new(text, span(0, text.len()), 1.0);
    line.words = words.collect();
    line
}

fn fused(controls: Vec<Judgement>, lines: Vec<TextLine>) -> Screen {
    fuse(&RgbImage::new(1080, 2400).into(), &Regions::default(), Content { lines, ..Content::default() }, controls)
}

fn labels(screen: &Screen) -> Vec<(Role, &str)> {
    screen.elements.iter().map(|element| (element.role, element.label.as_str())).collect()
}

#[test]
fn a_switch_takes_its_rows_title_and_a_field_the_text_above() {
    let controls = vec![
        control(Role::Row, [0, 200, 1080, 400]),
        control(Role::Switch, [900, 250, 1040, 350]),
        control(Role::Field, [40, 560, 1040, 700]),
    ];
    let screen = fused(
        controls,
        vec![line("Dark theme", 40, 250), line("Saves the battery at night", 40, 305), line("Email", 40, 510)],
    );
    assert_eq!(
        labels(&screen),
        [(Role::Row, "Dark theme"), (Role::Switch, "Dark theme"), (Role::Text, "Email"), (Role::Field, "Email")]
    );
}

#[test]
fn a_link_takes_its_words_and_leaves_the_sentence_whole() {
    let screen = fused(vec![control(Role::Link, [215, 490, 325, 545])], vec![line("Read our terms first", 40, 500)]);
    assert_eq!(labels(&screen), [(Role::Text, "Read our terms first"), (Role::Link, "terms")]);
    assert_eq!(screen.texts.len(), 1);
    assert!(!screen.elements[1].bounds.contains(screen.elements[0].point));
}

#[test]
fn crowded_tabs_do_not_run_together() {
    let screen = fused(
        vec![control(Role::Tab, [20, 480, 170, 560]), control(Role::Tab, [170, 480, 320, 560])],
        vec![line("Unread Marked", 40, 500)],
    );
    assert_eq!(screen.texts.iter().map(|line| line.text.as_str()).collect::<Vec<_>>(), ["Unread", "Marked"]);
    assert_eq!(screen.elements[1].point, Point::new(240, 518));
}

#[test]
fn ids_survive_scrolling_and_tell_twins_apart() {
    let ids = |top: i32| {
        let controls = [top, top + 200].map(|top| control(Role::Button, [0, top, 400, top + 100]));
        let screen = fused(controls.into(), vec![line("Delete", 40, top + 30), line("Delete", 40, top + 230)]);
        screen.elements.into_iter().map(|element| element.id).collect::<Vec<_>>()
    };
    assert_eq!(ids(300), ids(777));
    assert_ne!(ids(300)[0], ids(300)[1]);
}

#[test]
fn bars_divide_a_line_of_links_but_not_a_rows_text() {
    let seen = |role| fused(vec![control(role, [30, 490, 700, 545])], vec![line("All notes | Tags | Trash", 40, 500)]);
    assert_eq!(labels(&seen(Role::Button)), [(Role::Link, "All notes"), (Role::Link, "Tags"), (Role::Link, "Trash")]);
    assert_eq!(seen(Role::Button).elements[1].point, Point::new(320, 518));
    assert_eq!(labels(&seen(Role::Row)), [(Role::Row, "All notes | Tags | Trash")]);
}

#[test]
fn a_forms_captions_are_no_rows_but_a_lists_last_row_is_one() {
    let part = |top| {
        [control(Role::Row, [30, top - 20, 1050, top + 50]), control(Role::Field, [40, top + 55, 1040, top + 170])]
    };
    let screen = fused(
        [part(300), part(600)].into_iter().flatten().collect(),
        vec![line("Town", 40, 300), line("Street", 40, 600)],
    );
    assert_eq!(
        labels(&screen),
        [(Role::Text, "Town"), (Role::Field, "Town"), (Role::Text, "Street"), (Role::Field, "Street")]
    );
    assert_eq!(labels(&fused(part(300).into(), vec![line("Milk", 40, 300)]))[0], (Role::Row, "Milk"));
}

#[test]
fn a_field_around_a_checkbox_or_in_line_with_a_lists_rows_is_none() {
    let ticked = vec![control(Role::Field, [30, 280, 1050, 380]), control(Role::Checkbox, [40, 300, 90, 350])];
    assert_eq!(
        labels(&fused(ticked, vec![line("Active", 120, 305)])),
        [(Role::Checkbox, "Active"), (Role::Text, "Active")]
    );
    let list = || vec![control(Role::Row, [0, 200, 1080, 330]), control(Role::Field, [0, 330, 1080, 460])];
    let role = |left| fused(list(), vec![line("Milk", 40, 220), line("Eggs", left, 380)]).elements[1].role;
    assert_eq!([role(40), role(90)], [Role::Row, Role::Field]);
}

#[test]
fn two_bars_are_the_menu_in_the_top_bars_corner_and_a_handle_in_a_list() {
    let named = |top| {
        let mut icon = [Element::new(Role::Icon, Rect::new(980, top, 1040, top + 60))];
        icon[0].icon = Some("drag handle".into());
        naming::name_the_bars_menu(&mut icon, Rect::new(0, 0, 1080, 2400));
        icon[0].icon.clone().unwrap()
    };
    assert_eq!([named(100), named(600)], ["menu", "drag handle"]);
}

#[test]
fn a_first_line_in_its_own_colour_is_a_title_and_no_part_of_the_next() {
    let parts = |ink: [u8; 3]| {
        let paint = |x: u32, y: u32| {
            image::Rgb(if x % 8 > 2 {
                [255; 3]
            } else if y < 140 {
                ink
            } else {
                [0; 3]
            })
        };
        let lines = vec![line("Train times", 40, 100), line("Weekdays at seven", 40, 145)];
        paragraphs::apart_from_its_title(lines, &RgbImage::from_fn(500, 300, paint).into()).len()
    };
    assert_eq!([parts([0, 0, 0]), parts([20, 120, 230])], [1, 2]);
}
