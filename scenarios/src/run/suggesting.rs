//! For `--suggest`: the label that a missing text has most likely been renamed to.

use tapsight_agent::FlowWriter;
use tapsight_matching::{are_opposed, words};

use super::Run;
use crate::language::selector::{Filter, Selector, Written};
use crate::report::Suggestion;
use crate::select::{Pattern, Purpose, from_sight};

/// How alike in meaning or spelling a label must be, and how far ahead of the next.
const ALIKE: f32 = 0.45;
const LEAD: f32 = 0.05;

impl Run<'_> {
    pub(super) fn is_renamed(&self, written: &Written) -> bool {
        written.text().is_some_and(|(old, _)| self.recorder.suggestions().iter().any(|known| known.old == old))
    }

    /// The suggestion, and the selector with it. What may be absent is not repaired.
    pub(super) fn suggest(
        &mut self,
        written: &Written,
        selector: &Selector,
        purpose: Purpose,
    ) -> Option<(Suggestion, Selector)> {
        let (old, place) =
            written.text().filter(|_| self.options.suggests && !self.is_optional && !self.is_in_a_condition)?;
        let label = self.likeliest(&Pattern::new(old).text().replace(".*", " "), purpose)?;
        let new: String = serde_json::from_str(&FlowWriter::exact_text(&label)).ok()?;
        let renamed = |filter: &Filter| {
            if matches!(filter, Filter::Text(_)) { Filter::Text(new.clone()) } else { filter.clone() }
        };
        let selector = Selector { filters: selector.filters.iter().map(renamed).collect(), index: selector.index };
        Some((
            Suggestion { file: place.file.display().to_string(), line: place.line, old: old.to_owned(), label },
            selector,
        ))
    }

    fn likeliest(&mut self, old: &str, purpose: Purpose) -> Option<String> {
        let (nodes, policy) = (from_sight(self.agent.latest_sight()?), &self.options.errand.policy);
        let (old_words, matcher) = (words(old), self.agent.matcher());
        let (digits, old_harm) =
            (|text: &str| text.replace(|c: char| !c.is_ascii_digit(), ""), policy.harm_in(old, matcher));
        let usable =
            nodes.iter().filter(|node| node.part_of.is_none() && (node.takes_taps || purpose != Purpose::Touch));
        let mut labels: Vec<&String> = usable.filter_map(|node| node.texts.first()).collect();
        labels.sort_unstable();
        labels.dedup();
        // Another number or the opposite word is a fault of the app, and a guess must do no harm that was not asked for.
        labels.retain(|label| {
            let is_opposite = words(label)
                .iter()
                .filter(|word| !old_words.contains(word))
                .any(|word| old_words.iter().any(|other| are_opposed(word, other)));
            let is_harmful =
                purpose == Purpose::Touch && policy.harm_in(label, matcher).is_some_and(|harm| Some(harm) != old_harm);
            digits(label) == digits(old) && !is_opposite && !is_harmful && !self.recorder.secrets.shows_in(label)
        });
        let mut likeness = |label: &str| {
            let (own, spelled) =
                (words(label), strsim::normalized_levenshtein(&old.to_lowercase(), &label.to_lowercase()));
            let shared = 2 * own.iter().filter(|word| old_words.contains(word)).count();
            matcher
                .likeness(old, label)
                .max(spelled as f32)
                .max(shared as f32 / (own.len() + old_words.len()).max(1) as f32)
        };
        let mut ranked: Vec<_> = labels.into_iter().map(|label| (likeness(label), label)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (best, label) = ranked.first()?;
        (*best >= ALIKE && ranked.get(1).is_none_or(|(next, _)| best - next >= LEAD)).then(|| (*label).clone())
    }
}
