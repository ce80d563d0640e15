//! Pure parsers for what adb and Android print.

pub(crate) mod devices;
pub(crate) mod dumpsys;
#[cfg(test)]
mod fuzz;
pub(crate) mod hierarchy;
pub(crate) mod logcat;
pub(crate) mod manifest;
pub(crate) mod screencap;
