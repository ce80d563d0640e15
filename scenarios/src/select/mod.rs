//! Resolves a selector, by Maestro's rules, among the nodes of a screen or of a hierarchy.

mod cover;
mod java;
mod locator;
mod misses;
mod nodes;
mod pattern;
mod unread;

use tapsight_agent::{Locator, Sight};
use tapsight_matching::{Match, Matcher};
use tapsight_perception::Template;
use tapsight_screen::{Direction, Element, Frame, Role, State};

pub(crate) use locator::{FlowSelector, Purpose, Trace};
pub(crate) use nodes::{Node, from_sight};
pub(crate) use pattern::Pattern;

use crate::language::selector::{Filter, Flag, Selector, Trait};

/// What a search makes of that which sight leaves open.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Leniency {
    /// Only what is sure matches.
    Strict,
    /// The same, and a link within a longer text.
    WithLinks,
    /// Whatever may match does.
    Doubtful,
    /// So does a part of a text, to say why it lost.
    WithParts,
}

struct Search<'a> {
    nodes: Vec<Node>,
    sight: &'a Sight,
    matcher: &'a mut Matcher,
    leniency: Leniency,
}

impl Search<'_> {
    fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.nodes[node].parent, |&at| self.nodes[at].parent)
    }

    /// Every match, the best first. An error is a template or a pattern that cannot be used.
    fn all(&mut self, selector: &Selector) -> Result<Vec<usize>, String> {
        let pictured =
            selector.filters.iter().find_map(|filter| if let Filter::Image(path) = filter { Some(path) } else { None });
        let mut kept: Vec<usize> = match pictured {
            Some(path) => self.add_pictures(path)?,
            None => (0..self.nodes.len()).filter(|&at| !self.nodes[at].bounds.is_empty()).collect(),
        };
        let mut distances = vec![0; self.nodes.len()];
        for filter in &selector.filters {
            self.apply(filter, selector, &mut kept, &mut distances)?;
        }
        let holders: Vec<usize> = kept.iter().flat_map(|&at| self.ancestors(at)).collect();
        let is_run = |at: usize, other: usize| {
            at != other
                && self.nodes[at].role.is_some()
                && self.nodes[at].parent == self.nodes[other].parent
                && self.nodes[other].bounds.share_within(self.nodes[at].bounds) == 1.0
                && self.nodes[other].bounds != self.nodes[at].bounds
        };
        let mut deepest: Vec<usize> = kept
            .iter()
            .copied()
            .filter(|&at| !holders.contains(&at) && !kept.iter().any(|&other| is_run(at, other)))
            .collect();
        // Seen boxes are a pixel or two off, which must not reorder the buttons of one row.
        tapsight_screen::in_reading_order(&mut deepest, |&at| self.nodes[at].bounds);
        Ok(match selector.index {
            Some(index) => usize::try_from(if index < 0 { deepest.len() as i32 + index } else { index })
                .ok()
                .and_then(|at| deepest.get(at).copied())
                .into_iter()
                .collect(),
            None => {
                deepest.sort_by_key(|&at| (!self.nodes[at].takes_taps, distances[at]));
                deepest
            }
        })
    }

    fn apply(
        &mut self,
        filter: &Filter,
        whole: &Selector,
        kept: &mut Vec<usize>,
        distances: &mut [i32],
    ) -> Result<(), String> {
        let others = match filter {
            Filter::Toward(_, other)
            | Filter::HasChild(other)
            | Filter::HasDescendant(other)
            | Filter::Within(other) => self.all(other)?,
            _ => Vec::new(),
        };
        let meant = if let Filter::Means(phrase) = filter {
            self.matcher.find(&self.sight.screen, phrase)
        } else {
            Match::NotFound(Vec::new())
        };
        let nodes = &self.nodes;
        match filter {
            Filter::Text(text) => self.keep_texts(text, whole, kept)?,
            Filter::Id(id) => {
                let pattern = Pattern::new(id);
                kept.retain(|&at| {
                    !nodes[at].id.is_empty()
                        && (pattern.matches(&nodes[at].id)
                            || nodes[at].id.rsplit('/').next().is_some_and(|last| pattern.matches(last)))
                });
                pattern.finish()?;
            }
            Filter::Icon(name) => kept.retain(|&at| names_icon(name, &nodes[at])),
            Filter::Image(_) => {}
            Filter::Role(role) => kept.retain(|&at| nodes[at].role == Some(*role)),
            Filter::Means(_) => {
                // Several are chosen among only by a selector that says how.
                let equals = if let Match::Ambiguous(equals) = &meant { &equals[..] } else { &[] };
                let equals = equals
                    .iter()
                    .map(|each| &each.element)
                    .filter(|_| whole.index.is_some() || whole.filters.len() > 1);
                let boxes: Vec<_> = equals.chain(meant.element()).map(|element| element.bounds).collect();
                kept.retain(|&at| boxes.contains(&nodes[at].bounds));
            }
            Filter::Is(flag, wanted) => kept
                .retain(|&at| has(&nodes[at], *flag).map_or(self.leniency >= Leniency::Doubtful, |has| has == *wanted)),
            Filter::Has(quality) => kept.retain(|&at| is_such(&nodes[at], *quality)),
            Filter::Width { pixels, tolerance } => {
                kept.retain(|&at| nodes[at].bounds.width().abs_diff(*pixels) <= tolerance.unsigned_abs())
            }
            Filter::Height { pixels, tolerance } => {
                kept.retain(|&at| nodes[at].bounds.height().abs_diff(*pixels) <= tolerance.unsigned_abs())
            }
            Filter::Toward(side, _) => kept.retain(|&at| {
                let anchors = others.iter().filter(|&&other| lies_toward(&nodes[at], *side, &nodes[other]));
                anchors
                    .map(|&other| distance(&nodes[at], &nodes[other]))
                    .min()
                    .map(|nearest| distances[at] += nearest)
                    .is_some()
            }),
            Filter::HasChild(_) => kept.retain(|&at| {
                others.iter().any(|&other| nodes[other].parent == Some(at) || is_own_text(nodes, at, other))
            }),
            Filter::HasDescendant(_) => kept.retain(|&at| {
                others
                    .iter()
                    .any(|&other| self.ancestors(other).any(|holder| holder == at) || is_own_text(nodes, at, other))
            }),
            Filter::Within(_) => kept.retain(|&at| self.ancestors(at).any(|holder| others.contains(&holder))),
        }
        Ok(())
    }

    /// An icon answers to a text, as it would to its accessibility label, only where no text on the screen does.
    fn keep_texts(&self, text: &str, whole: &Selector, kept: &mut Vec<usize>) -> Result<(), String> {
        let (pattern, nodes) = (Pattern::new(text), &self.nodes);
        let asks_for_a_role = whole.filters.iter().any(|filter| matches!(filter, Filter::Role(_)));
        let shows = |&at: &usize| match &nodes[at] {
            Node { role: None, texts, .. } => texts.iter().any(|value| pattern.matches(value)),
            Node { role, texts, caption, part_of, .. } => {
                let is_whole = part_of.as_ref().is_none_or(|longer| {
                    self.leniency
                        >= match longer.is_sure {
                            true => Leniency::WithParts,
                            false => Leniency::Doubtful,
                        }
                        || (*role == Some(Role::Link) && self.leniency == Leniency::WithLinks)
                });
                let caption = caption.iter().filter(|_| asks_for_a_role || *role == Some(Role::Field));
                texts.iter().filter(|_| is_whole).chain(caption).any(|reading| pattern.matches_reading(reading))
            }
        };
        let has_place = whole.filters.iter().any(|filter| matches!(filter, Filter::Toward(..) | Filter::Within(_)));
        let takes_icons = has_place || !kept.iter().any(shows);
        kept.retain(|at| {
            shows(at)
                || (takes_icons
                    && nodes[*at].takes_taps
                    && nodes[*at].texts.is_empty()
                    && names_icon(text, &nodes[*at]))
        });
        pattern.finish()
    }

    fn add_pictures(&mut self, path: &std::path::Path) -> Result<Vec<usize>, String> {
        let fault = |error: &dyn std::error::Error| format!("{}: {error}", path.display());
        let template =
            Template::new(&Frame::open(path).map_err(|error| fault(&error))?).map_err(|error| fault(&error))?;
        let found: Vec<Element> =
            match Locator::Picture(template).find(&self.sight.frame, &self.sight.screen, self.matcher) {
                Match::Found(only) => vec![only.element],
                Match::Ambiguous(all) | Match::NotFound(all) => all.into_iter().map(|each| each.element).collect(),
            };
        let first = self.nodes.len();
        for Element { bounds, point, role, .. } in found {
            let parent = (0..first)
                .filter(|&at| bounds.share_within(self.nodes[at].bounds) > 0.8)
                .min_by_key(|&at| self.nodes[at].bounds.area());
            self.nodes.push(Node { bounds, point, parent, role: Some(role), takes_taps: true, ..Node::default() });
        }
        Ok((first..self.nodes.len()).collect())
    }
}

/// A seen control and its only text are one node, where a hierarchy would have two.
fn is_own_text(nodes: &[Node], control: usize, text: usize) -> bool {
    control == text && nodes[control].role.is_some() && nodes[control].takes_taps
}

fn names_icon(name: &str, node: &Node) -> bool {
    let shape = tapsight_models::icon_names().iter().find(|icon| Some(icon.name) == node.icon.as_deref());
    shape.is_some_and(|icon| {
        icon.synonyms.iter().chain([&icon.name]).any(|known| known.eq_ignore_ascii_case(name.trim()))
    })
}

/// `None` if sight could not tell.
fn has(node: &Node, flag: Flag) -> Option<bool> {
    let (state, has) = match flag {
        Flag::Enabled => (State::Disabled, !node.is_disabled),
        Flag::Selected => (State::Selected, node.is_selected),
        Flag::Checked => (State::Checked, node.is_checked),
        Flag::Focused => return Some(node.is_focused),
    };
    (!node.unsure.contains(&state)).then_some(has)
}

fn is_such(node: &Node, quality: Trait) -> bool {
    match quality {
        Trait::Text => !node.texts.is_empty(),
        Trait::Square => (node.bounds.width() - node.bounds.height()).abs() * 100 <= 3 * node.bounds.height(),
        Trait::LongText => node.texts.first().is_some_and(|text| text.chars().count() > 200),
    }
}

/// Maestro compares top-left corners. Seen boxes are estimates, so theirs must differ by more than the error.
fn lies_toward(node: &Node, side: Direction, anchor: &Node) -> bool {
    let (here, there) = (node.bounds, anchor.bounds);
    let slack = if node.role.is_some() { here.height().min(there.height()) / 4 } else { 0 };
    match side {
        Direction::Up => here.top + slack < there.top,
        Direction::Down => here.top - slack > there.top,
        Direction::Left => here.left + slack < there.left,
        Direction::Right => here.left - slack > there.left,
    }
}

fn distance(node: &Node, anchor: &Node) -> i32 {
    node.bounds.centre().distance(anchor.bounds.centre()) as i32
}
