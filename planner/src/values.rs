//! What is typed into fields.

use crate::Secrets;
use crate::terms::{Fit, is_in, units};

pub(crate) const SAME_FIELD: f32 = 0.55;
/// People call the first field of a sign-in form by any of these.
const IDENTITIES: &str = "user username email login account mail";

/// A value, and the name of the field that it is for. The name may be empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Entry {
    pub name: String,
    pub value: String,
    /// It is typed just as it stands. Otherwise words that the way has used are cut from its ends.
    pub is_quoted: bool,
    /// Only its place in the sentence marks it as a value.
    pub is_guess: bool,
    /// It follows "called" or the like, so it is the new thing's own name.
    pub is_the_name: bool,
}

impl Entry {
    pub(crate) fn new(name: &str, value: &str) -> Self {
        Self { name: name.to_owned(), value: value.to_owned(), ..Self::default() }
    }

    /// Whether it is a new thing's name, or all that follows the verb.
    pub(crate) fn is_surely_typed(&self) -> bool {
        self.is_the_name || (self.is_guess && self.name.is_empty())
    }

    /// How surely a field of this name is meant, from 0 to 1.
    pub(crate) fn fits(&self, field: &str) -> f32 {
        let name = self.name.replace(['_', '-'], " ");
        let fit = Fit::between(&name, field);
        let is_identity =
            |text: &str| units(text).iter().any(|word| is_in(IDENTITIES, word)) && !Secrets::is_secret_name(text);
        if fit.nearness.is_empty() || fit.explained.is_empty() || fit.is_opposed {
            0.0
        } else if fit.is_whole() {
            0.9 + fit.precision() / 10.0
        } else if Secrets::is_secret_name(&name) != Secrets::is_secret_name(field) {
            // A password must never land in a field that shows it.
            0.0
        } else {
            // A name may say more than the field does, as "Ada's mobile number" does for "Number".
            let explained = fit.explained.iter().sum::<f32>() / fit.explained.len() as f32;
            (explained * (0.8 + fit.spelled.len() as f32 / 50.0)).max(if is_identity(&name) && is_identity(field) {
                0.7
            } else {
                0.0
            })
        }
    }
}

/// The user's values for fields, by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Values(pub(crate) Vec<Entry>);

impl FromIterator<(String, String)> for Values {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(name, value)| Entry::new(&name, &value)).collect())
    }
}

impl Values {
    /// Adds a value for the field of that name.
    pub fn insert(&mut self, name: &str, value: &str) {
        self.0.push(Entry::new(name, value));
    }

    /// Those whose names say that they are secret.
    pub fn secrets(&self) -> Secrets {
        let mut secrets = Secrets::default();
        self.0.iter().for_each(|entry| secrets.consider(&entry.name, &entry.value));
        secrets
    }

    /// The value for a field, which may go by a row above it.
    pub(crate) fn for_form_field(&self, field: &crate::form::Field) -> Option<&str> {
        self.for_field(&field.name).or_else(|| self.for_field(&field.control.caption))
    }

    pub(crate) fn for_field(&self, field: &str) -> Option<&str> {
        let fits = self.0.iter().map(|entry| (entry.fits(field), entry.value.as_str()));
        fits.filter(|(fit, _)| *fit >= SAME_FIELD).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, value)| value)
    }
}

/// The first number in a text.
pub(crate) fn number_in(text: &str) -> Option<f32> {
    units(text).iter().find_map(|word| {
        word.trim_start_matches(['$', '€', '£'])
            .replace(',', "")
            .parse()
            .ok()
            .filter(|_| word.contains(|c: char| c.is_ascii_digit()))
    })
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
