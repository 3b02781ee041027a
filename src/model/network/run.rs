//! A run: the parts from one node of the network to the next.

use super::centreline::Centreline;
use super::ends::{End, Meeting, ends};
use super::graph::Graph;
use super::joint::Fit;
use crate::model::length::Units;
use crate::model::{Building, ElementId};
use rustc_hash::FxHashSet;

/// Where a run stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Node {
    /// A fitting with three ends or more, or one of the parts that meet where such a fitting is missing.
    Tee(ElementId),
    /// The straight on whose side it sits.
    Takeoff(ElementId),
    Terminal(ElementId),
    Plant(ElementId),
    Cap,
    OpenEnd,
    /// It comes back to where it began.
    Ring,
}

impl Node {
    pub fn element(self) -> Option<ElementId> {
        match self {
            Self::Tee(id) | Self::Takeoff(id) | Self::Terminal(id) | Self::Plant(id) => Some(id),
            Self::Cap | Self::OpenEnd | Self::Ring => None,
        }
    }
}

/// Every part is in exactly one. A tee is in the run that leaves by its first end.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub nodes: [Node; 2],
    /// In order from the first node.
    pub path: Vec<ElementId>,
    /// The collars, actuators and the like on its parts.
    pub mounted: Vec<ElementId>,
    /// What sits on the sides of its straights.
    pub takeoffs: Vec<ElementId>,
    pub centreline: Centreline,
}

fn leads_to(end: &End, own: ElementId, other: ElementId) -> bool {
    end.joints.iter().any(|joint| joint.other(own) == other)
}

/// Adds the parts beyond one end of `start` to `path`, and returns the node at which they stop.
fn follow(graph: &impl Graph, start: ElementId, first: Option<&End>, path: &mut Vec<ElementId>) -> Node {
    let mut here = start;
    let mut onward = first.cloned();
    loop {
        let Some(end) = onward else { return Node::Cap };
        let next = match end.meets {
            Meeting::Open { .. } => return Node::OpenEnd,
            Meeting::Side(host) => return Node::Takeoff(host),
            Meeting::Plant(id) if graph.building().class(id).is("IfcFlowTerminal") => return Node::Terminal(id),
            Meeting::Plant(id) => return Node::Plant(id),
            Meeting::Joined(next) => next,
        };
        let theirs = ends(graph, next);
        let Some(entry) = theirs.iter().position(|end| leads_to(end, next, here)) else { return Node::Tee(next) };
        if end.joints.len() > 1 || theirs[entry].joints.len() > 1 {
            return Node::Tee(next);
        }
        if next == start {
            return Node::Ring;
        }
        if theirs.len() > 2 {
            path.extend((entry == 0).then_some(next));
            return Node::Tee(next);
        }
        path.push(next);
        here = next;
        onward = theirs.get(1 - entry).cloned();
    }
}

impl Run {
    /// The run that a part, its insulation or something mounted on it belongs to.
    pub fn through(graph: &impl Graph, id: ElementId) -> Option<Self> {
        let building = graph.building();
        let id = building.host_or_self(id);
        let id = graph.mount(id).unwrap_or(id);
        if !building.element(id).role.is_part() {
            return None;
        }
        let own = ends(graph, id);
        let mut path = Vec::new();
        let first = follow(graph, id, own.first(), &mut path);
        path.reverse();
        path.push(id);
        let last = match first {
            Node::Ring => Node::Ring,
            _ if own.len() > 2 => Node::Tee(id),
            _ => follow(graph, id, own.get(1), &mut path),
        };
        let mut nodes = [first, last];
        if path.last() < path.first() {
            path.reverse();
            nodes.reverse();
        }
        let centreline = Centreline::of(graph, &path, nodes.map(Node::element));
        let mut run = Self { nodes, path, mounted: Vec::new(), takeoffs: Vec::new(), centreline };
        for &part in &run.path {
            for joint in graph.holding_joints(part).filter(|joint| joint.is_hosted_by(part)) {
                let other = joint.other(part);
                if graph.mount(other) == Some(part) {
                    run.mounted.push(other);
                } else if joint.fit != Fit::Mounted {
                    run.takeoffs.push(other);
                }
            }
        }
        Some(run)
    }

    /// The runs that these elements are in, each once.
    pub fn all_through(graph: &impl Graph, ids: impl IntoIterator<Item = ElementId>) -> Vec<Self> {
        let mut seen = FxHashSet::default();
        let mut runs = Vec::new();
        for id in ids {
            if seen.contains(&graph.building().host_or_self(id)) {
                continue;
            }
            if let Some(run) = Self::through(graph, id)
                && !seen.contains(&run.path[0])
            {
                seen.extend(run.members());
                runs.push(run);
            }
        }
        runs
    }

    /// Its parts in order, and then what is mounted on them.
    pub fn members(&self) -> impl Iterator<Item = ElementId> + '_ {
        self.path.iter().chain(&self.mounted).copied()
    }

    /// Those of its straights in words, in order along it.
    pub fn sizes(&self, building: &Building, units: Units) -> Vec<String> {
        let sizes = self.path.iter().filter_map(|&id| building.element(id).size);
        let mut words: Vec<String> = sizes.map(|size| size.words(units)).collect();
        words.dedup();
        words
    }

    /// The plant, fixtures and terminals that it ends at.
    pub fn plant(&self) -> impl Iterator<Item = ElementId> + '_ {
        self.nodes.iter().filter_map(|node| match *node {
            Node::Terminal(id) | Node::Plant(id) => Some(id),
            _ => None,
        })
    }
}
