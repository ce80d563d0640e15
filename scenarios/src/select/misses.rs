//! Why the elements that have a selector's name do not match it.

use super::{Leniency, Search, has};
use crate::language::selector::{Filter, Flag, Selector};

const MOST_MISSES: usize = 3;

impl Search<'_> {
    /// A sentence for each of the first few.
    pub(super) fn misses(&mut self, selector: &Selector) -> Result<Vec<String>, String> {
        let is_a_name =
            |filter: &Filter| matches!(filter, Filter::Text(_) | Filter::Id(_) | Filter::Icon(_) | Filter::Means(_));
        let (names, others): (Vec<_>, Vec<_>) = selector.filters.iter().cloned().partition(is_a_name);
        if names.is_empty() {
            return Ok(Vec::new());
        }
        // With a role, a text also names the control that it captions.
        let roles = others.iter().filter(|filter| matches!(filter, Filter::Role(_))).cloned();
        let mut named = Vec::new();
        for (filters, leniency) in [
            (names.iter().cloned().chain(roles).collect(), Leniency::Strict),
            (names.clone(), Leniency::Strict),
            (names, Leniency::WithParts),
        ] {
            self.leniency = leniency;
            named = if named.is_empty() { self.all(&Selector { filters, index: None })? } else { named };
        }
        self.leniency = Leniency::Strict;
        let fitting = self.all(&Selector { index: None, ..selector.clone() })?.len();
        let mut misses = Vec::new();
        for at in named.into_iter().take(MOST_MISSES) {
            let mut reason = self.nodes[at].part_of.as_ref().map(|longer| {
                format!("{} a part of \"{}\"", if longer.is_sure { "only" } else { "perhaps only" }, longer.text)
            });
            for filter in &others {
                let (mut kept, mut distances) = (vec![at], vec![0; self.nodes.len()]);
                self.apply(filter, selector, &mut kept, &mut distances)?;
                reason = reason.or_else(|| kept.is_empty().then(|| self.shortfall(at, filter)));
            }
            let too_few = || {
                selector
                    .index
                    .map(|index| format!("`index` is {index} and only {fitting} like it show, counted from 0"))
            };
            misses.extend(
                reason
                    .or_else(too_few)
                    .map(|reason| format!("the {} is there, but {reason}", self.nodes[at].element())),
            );
        }
        Ok(misses)
    }

    fn shortfall(&self, at: usize, filter: &Filter) -> String {
        let node = &self.nodes[at];
        match filter {
            Filter::Is(flag, _) if has(node, *flag).is_none() => {
                format!("the pixels do not show whether it is {}", Filter::Is(*flag, true))
            }
            Filter::Is(Flag::Enabled, true) => "disabled".into(),
            Filter::Is(flag, wanted) => Filter::Is(*flag, !wanted).to_string(),
            Filter::Width { .. } | Filter::Height { .. } => {
                format!("{} by {} pixels", node.bounds.width(), node.bounds.height())
            }
            _ => format!("not {filter}"),
        }
    }
}
