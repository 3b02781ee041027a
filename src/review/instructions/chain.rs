//! The new parts of one straight, in order.

use crate::model::{ElementId, Part, PartKind, chains};
use crate::scene::Layout;
use std::collections::BTreeMap;

/// The cosine of about 1°.
const PARALLEL: f64 = 0.9998;

pub(super) struct Chain {
    /// The straight as its file has it.
    pub origin: ElementId,
    pub members: Vec<ElementId>,
    pub parts: Vec<Part>,
}

impl Chain {
    /// Each of `ids` that is no insulation is in one.
    pub fn all_of(layout: &Layout, ids: &[ElementId]) -> Vec<Self> {
        let building = &layout.building;
        let mut by_origin = BTreeMap::<ElementId, (Vec<ElementId>, Vec<Part>)>::new();
        for &id in ids.iter().filter(|&&id| building.element(id).host.is_none()) {
            by_origin.entry(building.origin(id)).or_default().extend(layout.part(id).map(|part| (id, part)));
        }
        let mut all = Vec::new();
        for (origin, (ids, parts)) in by_origin {
            for chain in chains(&parts) {
                let (members, parts) = chain.into_iter().map(|place| (ids[place], parts[place])).unzip();
                all.push(Self { origin, members, parts });
            }
        }
        all
    }

    /// The places of the straights that run the same way as the origin.
    pub fn legs(&self, layout: &Layout) -> Vec<usize> {
        let Some(spine) = layout.building.element(self.origin).spine else { return Vec::new() };
        let is_leg =
            |part: &Part| part.kind == PartKind::Straight && part.ports[0].direction.dot(spine.axis()) > PARALLEL;
        (0..self.parts.len()).filter(|&place| is_leg(&self.parts[place])).collect()
    }

    /// Whether it leaves in another direction than it came in, or has no straight along its origin.
    pub fn turns(&self, layout: &Layout) -> bool {
        let [first, last] = [self.parts[0].ports[0], self.parts[self.parts.len() - 1].ports[1]];
        first.direction.dot(last.direction) < PARALLEL || self.legs(layout).is_empty()
    }
}
