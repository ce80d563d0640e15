//! The loop and every front end, on the fake phone.

mod acting;
mod exploring;
mod flows;
mod gate;
mod secrets;
mod support;
mod voice;
