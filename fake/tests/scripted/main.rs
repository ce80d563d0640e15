//! The loop and every front end, on the fake phone.

mod acting;
mod advice;
mod exploring;
mod failures;
mod flows;
mod forms;
mod gate;
mod goals;
mod lists;
mod navigating;
mod secrets;
mod support;
mod voice;
