//! What a page's pointer, wheel and buttons order.

use std::time::Duration;

use tapsight_screen::{Direction, Element, Point, Role};

use super::Mode;
use super::conversation::{Bubble, Conversation, Draft};
use crate::{Certainty, Order, Verb};

impl Conversation {
    /// A tap or a long press, of the control there if there is one.
    pub(super) fn touch_at(&self, point: Point, verb: Verb) -> Order {
        let under = self.registry.numbered().filter(|element| {
            element.bounds.contains(point) && !matches!(element.role, Role::Region | Role::Slider | Role::Image)
        });
        match under.min_by_key(|element| element.bounds.area()).cloned() {
            Some(mut element) => {
                element.point = point;
                Order::Use(verb, Box::new(element))
            }
            None if verb == Verb::Tap => Order::TapAt(point),
            None => Order::HoldAt(point),
        }
    }

    /// The largest pane needs no naming, so a scenario can scroll it on any phone.
    pub(super) fn scroll_at(&self, point: Point, toward: Direction) -> Order {
        let panes =
            self.registry.screen().elements.iter().filter(|each| each.role == Role::Region).map(|each| each.bounds);
        let largest = panes.clone().max_by_key(|pane| pane.area());
        let under = panes.filter(|pane| pane.contains(point)).min_by_key(|pane| pane.area());
        Order::Scroll(toward, under.filter(|_| under != largest))
    }

    pub(super) fn stroke(from: Point, to: Point, millis: u64) -> Order {
        Order::Stroke(from, to, Duration::from_millis(millis.clamp(50, 5000)))
    }

    pub(super) fn element_at(&self, point: Point) -> Option<Element> {
        self.pointable().into_iter().find(|element| element.bounds.contains(point)).cloned()
    }

    /// Carries out what needed no words. A click is its own permission.
    pub(super) fn obey_click(&mut self, order: Order, is_secret: bool) {
        let asks = matches!(order, Order::Scenario(_));
        let bubble = Bubble { outcome: Certainty::Exact, is_secret, ..self.bubble(String::new()) };
        self.carry_out(bubble, order, !asks);
    }

    /// The same for what works the device, which in Turtle mode waits as words that can be edited.
    pub(super) fn propose(&mut self, order: Order, is_secret: bool) {
        self.cancel();
        if self.options.mode == Mode::Rabbit {
            return self.obey_click(order, is_secret);
        }
        let text = match &order {
            Order::Use(verb, element) if !element.label.is_empty() => {
                format!("{} {}", verb.word(), crate::registry::name(element))
            }
            Order::Type(text) if !is_secret => format!("type {text}"),
            other => other.to_string(),
        };
        self.draft = Some(Draft { text, is_typed: true, click: Some((order, is_secret)) });
    }
}
