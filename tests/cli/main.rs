//! The binary, end to end, through the real adb and the simulated phone.

mod capture;
mod connection;
mod console;
mod examples;
mod exploring;
mod flow_commands;
mod flow_files;
mod flow_selectors;
mod goals;
mod hub;
mod images;
mod mcp;
mod postgres;
mod real_app;
mod reuse;
mod seeing;
mod stored;
mod suites;
mod support;
mod templates;
mod touching;
mod typing;
mod vision_model;
mod voice;
