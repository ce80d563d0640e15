//! What the scorer and the user's values say of a control before it is tried.

use super::Explorer;
use crate::form::sender;
use crate::goal::Wish;
use crate::scorer::{Context, Label, Scene, scores};

/// What someone who meets a welcome page or a sign-in form is after.
const WAYS_IN: [&str; 2] = ["get started", "sign in"];

#[derive(Clone, Copy, Default)]
pub(super) struct Promise {
    /// The chance that it changes something at once, and so opens no screen.
    pub acts: f32,
    /// The chance that it leads past a welcome page or a sign-in form.
    pub leads_in: f32,
    /// It sends a form for which the user has given values.
    pub sends_values: bool,
}

impl Explorer {
    pub(super) fn weigh_new_controls(&mut self) {
        let view = &self.navigator.view;
        if view.controls.iter().all(|control| self.promises.contains_key(&(view.page, control.key()))) {
            return;
        }
        let labels = view.controls.iter().map(|control| Label {
            text: control.label.clone(),
            detail: control.detail.clone(),
            role: control.role,
            is_icon: control.is_icon,
        });
        let title = view.title().map(|title| title.label.clone()).unwrap_or_default();
        let scene = Scene { title, is_overlay: view.screen.overlay.is_some(), labels: labels.collect() };
        let [first, second] = WAYS_IN.map(|words| scores(&Wish::to_open(words), &Context::default(), &scene));
        let fields = view.fields();
        let has_values = fields.iter().any(|field| self.brief.values.for_form_field(field).is_some());
        let sending = sender(&view.controls, &fields).filter(|_| has_values);
        for (control, (first, second)) in view.controls.iter().zip(first.iter().zip(&second)) {
            let leads_in = (first.way + first.target).max(second.way + second.target);
            let promise = Promise { acts: first.acts, leads_in, sends_values: sending == Some(control) };
            self.promises.insert((view.page, control.key()), promise);
        }
    }
}
