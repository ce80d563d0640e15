//! A flow's selector as a locator: by sight first, and in the hierarchy for what sight cannot give or is unsure of.

use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tapsight_agent::{Agent, AgentError, Located, Look, Sight};
use tapsight_executor::{DeviceError, View};
use tapsight_screen::Element;

use super::cover::cover;
use super::nodes::{confirm_states, from_hierarchy, from_sight};
use super::{Leniency, Node, Search, unread};
use crate::language::selector::{Filter, Flag, Selector};

/// What an element is looked for, which decides who gets the benefit of a doubt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Purpose {
    Touch,
    Presence,
    Absence,
}

/// A selector with its variables filled in. As in Maestro, it takes the first of twins.
#[derive(Debug)]
pub(crate) struct FlowSelector {
    pub selector: Selector,
    purpose: Purpose,
    pixels_only: bool,
    trace: Mutex<Trace>,
}

/// How it was looked for, for the report.
#[derive(Debug, Default)]
pub(crate) struct Trace {
    pub needed_hierarchy: bool,
    pub warning: Option<String>,
    pub ids: Vec<String>,
    /// Why what has its name did not match, at the last look.
    pub misses: Vec<String>,
}

/// What sight says of a selector.
enum Seen {
    Sure(Node),
    /// This node matches, unless a doubt about it goes the other way.
    Perhaps(Node),
    Nothing,
}

impl fmt::Display for FlowSelector {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.selector, to)
    }
}

impl FlowSelector {
    pub(crate) fn new(selector: Selector, purpose: Purpose, pixels_only: bool) -> Self {
        Self { selector, purpose, pixels_only, trace: Mutex::default() }
    }

    pub(crate) fn trace(&self) -> MutexGuard<'_, Trace> {
        self.trace.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Every element that may match, in the hierarchy if it needs that and otherwise by sight.
    pub(crate) fn all(&self, agent: &mut Agent, sight: &Sight) -> Result<Vec<Element>, AgentError> {
        let nodes = match self.selector.needs_hierarchy() {
            true if self.pixels_only => return Err(self.refusal(false)),
            true => from_hierarchy(
                agent.hierarchy(&sight.frame)?.map_err(|cause| AgentError::Unsure(self.lacks_hierarchy(cause)))?,
            ),
            false => from_sight(sight),
        };
        Ok(matches(&self.selector, nodes, Leniency::Doubtful, agent, sight)?
            .iter()
            .map(|(_, node)| node.element())
            .collect())
    }

    fn refusal(&self, is_black: bool) -> AgentError {
        AgentError::BadInput(match (is_black, self.pixels_only) {
            (true, _) => DeviceError::SecureScreen.to_string(),
            (_, true) => format!("{self} cannot be seen in pixels; select by text, or leave out --pixels-only"),
            _ => format!("{self} needs both the hierarchy and sight; use `id` apart from icon, image, role and means"),
        })
    }

    fn lacks_hierarchy(&self, cause: &str) -> String {
        format!(
            "{self} needs the view hierarchy, and `uiautomator dump` failed ({cause}); select by text, or stop the screen's animation"
        )
    }

    /// No views if the hierarchy is forbidden or the dump fails.
    fn views(&self, agent: &mut Agent, look: &Look) -> Result<Vec<View>, AgentError> {
        if self.pixels_only || look.is_past {
            return Ok(Vec::new());
        }
        Ok(agent.hierarchy(&look.sight.frame)?.map(<[View]>::to_vec).unwrap_or_else(|cause| {
            self.trace().warning =
                Some(format!("`uiautomator dump` failed ({cause}), so this was judged from pixels alone"));
            Vec::new()
        }))
    }

    fn by_sight(&self, nodes: &[Node], agent: &mut Agent, sight: &Sight) -> Result<Seen, AgentError> {
        let mut first = |leniency| {
            matches(&self.selector, nodes.to_vec(), leniency, agent, sight).map(|all| all.into_iter().next())
        };
        let sure = first(if self.purpose == Purpose::Touch { Leniency::WithLinks } else { Leniency::Strict })?;
        // A picture is slow to find, and no doubt is about it.
        let is_settled = (sure.is_some() && self.selector.index.is_none())
            || matches!(self.selector.filters[..], [Filter::Image(_)]);
        let possible = if is_settled { sure.clone() } else { first(Leniency::Doubtful)? };
        Ok(match (sure, possible) {
            (Some((at, node)), possible) if possible.as_ref().is_none_or(|(other, _)| *other == at) => Seen::Sure(node),
            (_, Some((_, node))) => Seen::Perhaps(node),
            _ => Seen::Nothing,
        })
    }

    fn by_hierarchy(&self, views: &[View], agent: &mut Agent, sight: &Sight) -> Result<Option<Element>, AgentError> {
        let nodes = from_hierarchy(views);
        self.trace().ids = nodes.iter().filter_map(|node| node.id.rsplit('/').next()).map(String::from).collect();
        let listed = matches(&self.selector, nodes.clone(), Leniency::Strict, agent, sight)?;
        if listed.is_empty() {
            self.note_misses(nodes, agent, sight)?;
        }
        for (at, node) in listed {
            // Only a text shows for certain that it is hidden, and an absence is never rested on sight alone.
            let is_checked =
                self.purpose == Purpose::Touch || (self.purpose == Purpose::Presence && !views[at].text.is_empty());
            match is_checked.then(|| cover(views, at, sight)).flatten() {
                Some(cover) => self.trace().misses.push(format!("the {} is there, but {cover}", node.element())),
                None => return Ok(Some(node.element())),
            }
        }
        Ok(None)
    }

    fn note_misses(&self, nodes: Vec<Node>, agent: &mut Agent, sight: &Sight) -> Result<(), AgentError> {
        if self.trace().misses.is_empty() {
            let mut search = Search { nodes, sight, matcher: agent.matcher(), leniency: Leniency::Strict };
            self.trace().misses = search.misses(&self.selector).map_err(AgentError::BadInput)?;
        }
        Ok(())
    }

    fn unsure(&self, cause: &str) -> Located {
        let verdict = if self.purpose == Purpose::Absence { "may be there" } else { "was not found for certain" };
        Located::Unsure(format!("{self} {verdict}: {cause}"))
    }

    fn by_sight_first(&self, agent: &mut Agent, look: &Look) -> Result<Located, AgentError> {
        let (selector, sight) = (&self.selector, look.sight);
        let mut nodes = from_sight(sight);
        let mut seen = self.by_sight(&nodes, agent, sight)?;
        // A control may be disabled or selected and look no different, so for these the hierarchy is always asked.
        let asks_the_unseen = selector.any(&|filter| matches!(filter, Filter::Is(Flag::Enabled | Flag::Selected, _)));
        let is_there = selector.any(&|filter| matches!(filter, Filter::Is(..)))
            && !matches(&selector.without_states(), nodes.clone(), Leniency::Strict, agent, sight)?.is_empty();
        if is_there
            && (asks_the_unseen
                || !matches!(seen, Seen::Sure(_)) && (look.is_thorough || matches!(seen, Seen::Perhaps(_))))
        {
            let views = self.views(agent, look)?;
            confirm_states(&mut nodes, &views, sight.frame.bounds());
            seen = if look.is_past && !self.pixels_only { Seen::Nothing } else { self.by_sight(&nodes, agent, sight)? };
            self.trace().needed_hierarchy |= !views.is_empty();
        }
        let doubtful = match seen {
            Seen::Sure(node) => return Ok(Some(node.element()).into()),
            Seen::Nothing if !look.is_thorough => return Ok(None.into()),
            Seen::Perhaps(node) => Some(node),
            Seen::Nothing => None,
        };
        self.note_misses(nodes, agent, sight)?;
        let is_searched = !selector.needs_sight() && !is_there;
        let views = if is_searched || self.purpose == Purpose::Absence { self.views(agent, look)? } else { Vec::new() };
        if is_searched && let Some(listed) = self.by_hierarchy(&views, agent, sight)? {
            self.trace().needed_hierarchy = true;
            return Ok(Some(listed).into());
        }
        let is_listed = |node: &Node| {
            is_searched && views.iter().any(|view| !view.text.is_empty() && view.bounds.contains(node.point))
        };
        if let Some(node) = doubtful.filter(|node| !is_listed(node)) {
            let cause = self
                .trace()
                .misses
                .first()
                .cloned()
                .unwrap_or_else(|| format!("the pixels leave open whether it is the {}", node.element()));
            return Ok(self.unsure(
                &(cause
                    + if self.pixels_only {
                        "; leave out --pixels-only, so that the hierarchy can be asked"
                    } else {
                        ", and the hierarchy does not say"
                    }),
            ));
        }
        let unread = unread::doubt(selector, agent, sight, &views).filter(|_| self.purpose == Purpose::Absence);
        Ok(unread.map_or(None.into(), |cause| self.unsure(&cause)))
    }
}

fn matches(
    selector: &Selector,
    nodes: Vec<Node>,
    leniency: Leniency,
    agent: &mut Agent,
    sight: &Sight,
) -> Result<Vec<(usize, Node)>, AgentError> {
    let mut search = Search { nodes, sight, matcher: agent.matcher(), leniency };
    Ok(search
        .all(selector)
        .map_err(AgentError::BadInput)?
        .into_iter()
        .map(|at| (at, search.nodes[at].clone()))
        .collect())
}

impl tapsight_agent::Selector for FlowSelector {
    fn locate(&self, agent: &mut Agent, look: &Look) -> Result<Located, AgentError> {
        let is_black = look.sight.frame.is_black();
        if !look.is_past {
            self.trace().misses.clear();
        }
        if !self.selector.needs_hierarchy() && !is_black {
            return self.by_sight_first(agent, look);
        } else if look.is_past {
            return Ok(None.into());
        } else if self.pixels_only || self.selector.needs_sight() {
            return Err(self.refusal(is_black));
        }
        let views = match agent.hierarchy(&look.sight.frame)? {
            Ok(views) => views.to_vec(),
            Err(cause) => return Ok(Located::Unsure(self.lacks_hierarchy(cause))),
        };
        self.trace().needed_hierarchy = true;
        Ok(self.by_hierarchy(&views, agent, look.sight)?.into())
    }
}
