//! Opening an app by its package, a link, or its name on the home screen.

use tapsight_executor::DeviceError;
use tapsight_screen::Key;

use crate::{Action, Agent, AgentError};

impl Agent {
    /// Opens a link, a package, or an app by a part of its package's name or by its name on the home screen.
    pub fn open(&mut self, what: &str) -> Result<(), AgentError> {
        self.perform(&Action::Open(what.to_owned())).map(drop)
    }

    /// Stops an app, named by its package or the last part of it, and starts it afresh.
    pub fn restart(&mut self, app: &str) -> Result<(), AgentError> {
        self.device.pass_lock_screen()?;
        match &self.packages_named(app)?[..] {
            [package] => self.perform(&Action::restart(package)).map(drop),
            _ => Err(DeviceError::NoSuchApp(app.to_owned()).into()),
        }
    }

    /// Themes and other parts of the system may end in an app's name too, but the home screen cannot open them.
    fn packages_named(&self, name: &str) -> Result<Vec<String>, AgentError> {
        let mut packages: Vec<String> = packages_named(&self.device.packages()?, name).into_iter().cloned().collect();
        if packages.iter().any(|package| !package.eq_ignore_ascii_case(name)) {
            let launchable = self.device.launchable_packages()?;
            packages.retain(|package| launchable.is_empty() || launchable.contains(package));
        }
        Ok(packages)
    }

    /// The action that opens what a name means. An app that only the home screen knows is opened there, and needs none.
    pub(crate) fn open_by_name(&mut self, what: &str) -> Result<Option<Action>, AgentError> {
        self.device.pass_lock_screen()?;
        if is_link(what) {
            return Ok(Some(Action::OpenLink { link: what.to_owned(), package: None }));
        }
        match &self.packages_named(what)?[..] {
            [package] => Ok(Some(Action::launch(package))),
            _ if what.contains('.') && !what.contains(' ') => Err(DeviceError::NoSuchApp(what.to_owned()).into()),
            _ => {
                self.perform(&Action::press(Key::HOME))?;
                self.tap(what).map(|_| None)
            }
        }
    }
}

fn is_link(text: &str) -> bool {
    let is_scheme =
        |scheme: &str| !scheme.is_empty() && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
    text.split_once(':').is_some_and(|(scheme, rest)| is_scheme(scheme) && !rest.starts_with(' '))
}

/// The package of that name, or else those that end in it. Content providers have nothing to open.
fn packages_named<'a>(packages: &'a [String], name: &str) -> Vec<&'a String> {
    let ending = format!(".{}", name.to_lowercase().replace(' ', ""));
    match packages.iter().find(|package| package.eq_ignore_ascii_case(name)) {
        Some(exact) => vec![exact],
        None => packages
            .iter()
            .filter(|package| package.to_lowercase().ends_with(&ending) && !package.contains(".providers."))
            .collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_finds_the_package_that_ends_in_it() {
        let packages = ["org.example.notes", "org.example.providers.notes", "org.example.footnotes"].map(String::from);
        assert_eq!(packages_named(&packages, "Notes"), [&packages[0]]);
        assert!(is_link("tel:123") && is_link("https://example.org/?a=b") && !is_link("Chess: openings"));
    }
}
