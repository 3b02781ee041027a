//! Reading the network, and the one walk over it.

use super::joint::{Fit, Joint};
use crate::geometry::Vec3;
use crate::model::{Building, Edit, ElementId};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use std::collections::VecDeque;

/// A joint as one of its elements sees it.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub other: ElementId,
    /// Where it is now.
    pub at: Vec3,
    pub joint: Joint,
}

/// Elements and the joints that hold between them: those of the loaded building, or those of a layout.
pub trait Graph {
    fn building(&self) -> &Building;

    fn edit(&self, id: ElementId) -> Edit;

    fn holding_joints(&self, id: ElementId) -> impl Iterator<Item = &Joint>;

    fn links(&self, id: ElementId) -> SmallVec<[Link; 4]> {
        let element = self.building().element(id);
        let edit = self.edit(id);
        let link =
            |joint: &Joint| Link { other: joint.other(id), at: joint.point_under(id, element, &edit), joint: *joint };
        self.holding_joints(id).map(link).collect()
    }

    fn neighbours(&self, id: ElementId) -> impl Iterator<Item = ElementId> {
        self.holding_joints(id).map(move |joint| joint.other(id))
    }

    /// What it is mounted on, if it is a collar, an actuator or the like.
    fn mount(&self, id: ElementId) -> Option<ElementId> {
        let mut joints = self.holding_joints(id);
        let first = joints.next()?;
        let is_mounted = first.fit == Fit::Mounted && first.elements[0] == id;
        (is_mounted && joints.all(|joint| joint.fit == Fit::Mounted)).then_some(first.elements[1])
    }
}

impl Graph for Building {
    fn building(&self) -> &Building {
        self
    }

    fn edit(&self, _: ElementId) -> Edit {
        Edit::NONE
    }

    fn holding_joints(&self, id: ElementId) -> impl Iterator<Item = &Joint> {
        self.network.joints_of(id).map(|(_, joint)| joint)
    }
}

/// An element that a walk has come to.
#[derive(Clone, Copy, Debug)]
pub struct Reached {
    pub element: ElementId,
    /// The place in the walk's result of the element before it; `None` at a start.
    pub before: Option<usize>,
    /// About how much service lies between the start and it.
    pub distance: f64,
}

/// What a walk does with an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Onward {
    /// Leaves it out, unless another joint leads to it.
    Skip,
    /// Takes it, and goes no further that way.
    Stop,
    Continue,
}

/// The starts, and what `rule` lets the walk come to from them, those behind the fewest joints first. The rule is given
/// each element with the joint that leads to it.
pub fn walk(
    graph: &impl Graph,
    starts: impl IntoIterator<Item = ElementId>,
    mut rule: impl FnMut(&Reached, &Joint) -> Onward,
) -> Vec<Reached> {
    let mut seen = FxHashSet::default();
    let starts = starts.into_iter().filter(|&id| seen.insert(id));
    let mut found: Vec<Reached> = starts.map(|element| Reached { element, before: None, distance: 0.0 }).collect();
    let mut open: VecDeque<usize> = (0..found.len()).collect();
    while let Some(place) = open.pop_front() {
        let here = found[place];
        let own_length = 2.0 * graph.building().element(here.element).solid.obb.half.max_element();
        let distance = if here.before.is_some() { here.distance + own_length } else { 0.0 };
        for joint in graph.holding_joints(here.element) {
            let next = Reached { element: joint.other(here.element), before: Some(place), distance };
            if seen.contains(&next.element) {
                continue;
            }
            match rule(&next, joint) {
                Onward::Skip => continue,
                Onward::Stop => {}
                Onward::Continue => open.push_back(found.len()),
            }
            seen.insert(next.element);
            found.push(next);
        }
    }
    found
}
