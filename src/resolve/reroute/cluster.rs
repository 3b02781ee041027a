//! The fittings that hang rigidly together, with the ends of the straights that meet them.

use super::track::SpineEnd;
use crate::geometry::Vec3;
use crate::model::network::Joint;
use crate::model::{ElementId, Role};
use crate::scene::{JointKey, Layout};

/// Two ends within about 3° of opposite are in line.
const IN_LINE: f64 = -0.9986;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Seed {
    Member(ElementId),
    End(SpineEnd),
}

/// A joint to something that does not move rigidly with the cluster: a host, a flexible duct or held equipment.
pub(super) struct Exit {
    pub key: JointKey,
    pub joint: Joint,
    pub other: ElementId,
}

#[derive(Default)]
pub(super) struct Cluster {
    pub members: Vec<ElementId>,
    pub ends: Vec<SpineEnd>,
    pub exits: Vec<Exit>,
}

/// The end of an element's spine that a joint is at. `None` for one on its side.
pub(super) fn end_at(layout: &Layout, element: ElementId, joint: &Joint) -> Option<SpineEnd> {
    if joint.on_side && joint.elements[1] == element {
        return None;
    }
    let spine = layout.building.element(element).spine?;
    Some(SpineEnd { element, end: spine.nearest_end(joint.point_on(element)) })
}

impl Cluster {
    /// It is the same from any of its members and ends.
    pub fn around(layout: &Layout, first: Seed, is_held: impl Fn(ElementId) -> bool) -> Self {
        let mut cluster = Self::default();
        let mut seeds = vec![first];
        let mut next = 0;
        while let Some(&seed) = seeds.get(next) {
            next += 1;
            let id = cluster.take(seed);
            for (key, joint) in layout.intact_joints(id) {
                if matches!(seed, Seed::End(own) if end_at(layout, id, joint) != Some(own)) {
                    continue;
                }
                let other = joint.other(id);
                let found = match layout.building.element(other).role {
                    Role::Straight => end_at(layout, other, joint).map(Seed::End),
                    Role::Flexible => None,
                    _ => (!is_held(other)).then_some(Seed::Member(other)),
                };
                match found {
                    Some(found) if seeds.contains(&found) => {}
                    Some(found) => seeds.push(found),
                    None => cluster.exits.push(Exit { key, joint: *joint, other }),
                }
            }
        }
        cluster.members.sort_unstable();
        cluster.ends.sort_unstable();
        cluster
    }

    fn take(&mut self, seed: Seed) -> ElementId {
        match seed {
            Seed::Member(id) => {
                self.members.push(id);
                id
            }
            Seed::End(end) => {
                self.ends.push(end);
                end.element
            }
        }
    }

    /// The ends of the track that it belongs to: its only one or two, or else two that are in line.
    pub fn own_ends(&self, layout: &Layout) -> Vec<SpineEnd> {
        if self.ends.len() <= 2 {
            return self.ends.clone();
        }
        for (place, &first) in self.ends.iter().enumerate() {
            let is_opposite = |second: &&SpineEnd| outward(layout, first).dot(outward(layout, **second)) < IN_LINE;
            if let Some(&second) = self.ends[place + 1..].iter().find(is_opposite) {
                return vec![first, second];
            }
        }
        Vec::new()
    }
}

fn outward(layout: &Layout, SpineEnd { element, end }: SpineEnd) -> Vec3 {
    let axis = layout.edit(element).spine(layout.building.element(element)).map_or(Vec3::ZERO, |spine| spine.axis());
    if end == 0 { -axis } else { axis }
}
