//! What is typed into fields.

use tapsight_matching::Matcher;

use crate::Secrets;
use crate::terms::{Terms, is_in, units};

const SAME_FIELD: f32 = 0.6;
/// People call the first field of a sign-in form by any of these.
const IDENTITIES: &str = "user username email login account mail";

/// A value, and the name of the field that it is for. The name may be empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Entry {
    pub name: String,
    pub value: String,
}

impl Entry {
    /// How surely a field of this name is meant, from 0 to 1.
    pub(crate) fn fits(&self, field: &str, matcher: &mut Matcher) -> f32 {
        let name = self.name.replace(['_', '-'], " ");
        let terms = Terms::new(&name, "");
        let fit = terms.spelled(field);
        let is_identity =
            |text: &str| units(text).iter().any(|word| is_in(IDENTITIES, word)) && !Secrets::is_secret_name(text);
        if name.is_empty() || field.is_empty() {
            0.0
        } else if !fit.cover.is_empty() && fit.cover == terms.all() {
            0.9 + fit.precision / 10.0
        } else if Secrets::is_secret_name(&name) != Secrets::is_secret_name(field) {
            // A password must never land in a field that shows it.
            0.0
        } else if is_identity(&name) && is_identity(field) {
            0.7
        } else {
            matcher.likeness(&name, field).min(0.85)
        }
    }
}

/// The user's values for fields, by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Values(pub(crate) Vec<Entry>);

impl FromIterator<(String, String)> for Values {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(name, value)| Entry { name, value }).collect())
    }
}

impl Values {
    /// Adds a value for the field of that name.
    pub fn insert(&mut self, name: &str, value: &str) {
        self.0.push(Entry { name: name.to_owned(), value: value.to_owned() });
    }

    /// Those whose names say that they are secret.
    pub fn secrets(&self) -> Secrets {
        let mut secrets = Secrets::default();
        self.0.iter().for_each(|entry| secrets.consider(&entry.name, &entry.value));
        secrets
    }

    pub(crate) fn for_field(&self, field: &str, matcher: &mut Matcher) -> Option<&str> {
        let fits = self.0.iter().map(|entry| (entry.fits(field, matcher), entry.value.as_str()));
        fits.filter(|(fit, _)| *fit >= SAME_FIELD).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, value)| value)
    }
}

/// A value that a field of this name is likely to take. The addresses and numbers are reserved for examples.
pub(crate) fn plausible(field: &str) -> &'static str {
    const BY_WORD: [(&str, &str); 9] = [
        ("email mail", "test@example.com"),
        ("password passphrase", "Test-1234-test"),
        ("phone mobile telephone", "2025550123"),
        ("url website link address server host", "https://example.com"),
        ("date birthday", "01/02/2020"),
        ("year", "2020"),
        ("zip postcode postal", "12345"),
        ("pin code", "1234"),
        ("number amount price quantity count age size weight height minutes port", "12"),
    ];
    let said = units(field);
    BY_WORD.iter().find(|(names, _)| said.iter().any(|word| is_in(names, word))).map_or("Test", |(_, value)| value)
}
