//! States and values: what `see` gives, and how goals and flows set a slider.

use serde_json::json;
use tapsight_screen::{Role, State};

use crate::support::{Phone, play};

const SLIDERS: &str =
    "<style>input[type=range] { all: revert; display: block; width: 90%; margin: 10px 0 34px }</style>
    <div>Brightness</div><input type=range value=25><div>Warmth</div><input type=range value=70>
    <div>Size</div><input type=range value=0 step=50>";
const VALUES: &str = "[...document.querySelectorAll('[type=range]')].map(slider => Math.round(slider.value / 10))";

#[test]
fn the_current_segment_and_a_faded_button_are_told_with_their_chances() {
    let phone = Phone::at("home");
    phone.show(
        "<style>nav, nav b { display: flex; flex: 1; justify-content: center; font-weight: 500; line-height: 38px }</style>
        <nav style='border: 1px solid #777; border-radius: 20px; overflow: hidden'>
        <b>Day</b><b style='background: #d5defa'>Week</b><b>Month</b></nav>
        <p><button>Export</button></p><p><button style='opacity: .4'>Publish</button></p>",
    );
    let screen = phone.run(&["see", "--json"]).screen();
    let chance = |label: &str, state| {
        let element = screen.elements.iter().find(|element| element.label == label).unwrap();
        assert_eq!(element.is(state), element.chance_of(state).unwrap() > 0.5, "{element:?}");
        element.is(state)
    };
    assert_eq!(["Day", "Week", "Month"].map(|label| chance(label, State::Selected)), [false, true, false]);
    assert_eq!(["Export", "Publish"].map(|label| chance(label, State::Disabled)), [false, true]);
}

#[test]
fn a_slider_shows_its_value_and_is_set_by_a_flow_or_a_goal() {
    let phone = Phone::at("home");
    phone.show(SLIDERS);
    let screen = phone.run(&["see", "--json"]).screen();
    let sliders: Vec<_> = screen.elements.iter().filter(|element| element.role == Role::Slider).collect();
    assert_eq!(
        sliders.iter().map(|slider| slider.label.as_str()).collect::<Vec<_>>(),
        ["Brightness", "Warmth", "Size"]
    );
    assert!(sliders.iter().zip([0.25, 0.7, 0.0]).all(|(slider, value)| slider.is_at(value)), "{sliders:#?}");

    play(&phone, "- setSlider: {element: Warmth, value: 40%}").succeeds();
    phone.run(&["do", "set the brightness to 90%"]).succeeds();
    assert_eq!(phone.js(VALUES), json!([9, 4, 0]));
    play(&phone, "- setSlider: {element: Size, value: 0.7}").reports("not 70%; it may have no step there");
    play(&phone, "- setSlider: {element: Size, value: 70}").fails(2, "write 0 to 1, or 0% to 100%");
}

#[test]
fn a_slider_that_ignores_a_touch_on_its_track_is_dragged() {
    let phone = Phone::at("home");
    phone.show(
        "<div>Zoom</div><div id=track style='position: relative; height: 4px; margin: 24px 10px; background: #ccc'>
        <div id=thumb style='position: absolute; left: 20%; top: -12px; width: 28px; height: 28px; margin-left: -14px;
        border-radius: 50%; background: #3557b7; touch-action: none'
        onpointermove='this.style.left = (event.x - track.offsetLeft) / track.offsetWidth * 100 + `%`'></div></div>",
    );
    play(&phone, "- setSlider: {element: Zoom, value: 0.8}").succeeds();
    assert_eq!(phone.js("Math.round(parseFloat(thumb.style.left) / 10)"), 8);
}
