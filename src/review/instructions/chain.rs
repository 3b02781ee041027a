//! The new parts of one straight, in order.

use crate::geometry::Vec3;
use crate::model::network::JOINT_REACH;
use crate::model::{ElementId, Part, PartKind};
use crate::scene::Layout;

/// The cosine of about 1°.
const PARALLEL: f64 = 0.9998;

pub(super) struct Chain {
    /// The straight as its file has it.
    pub origin: ElementId,
    pub members: Vec<ElementId>,
    pub parts: Vec<Part>,
}

impl Chain {
    /// Each of `ids` that is no insulation is in one. Parts that a move has torn apart are in several.
    pub fn all_of(layout: &Layout, ids: &[ElementId]) -> Vec<Self> {
        let building = &layout.building;
        let bare = ids.iter().copied().filter(|&id| building.element(id).host.is_none());
        let mut left = Vec::from_iter(bare.filter_map(|id| Some((id, layout.part(id)?))));
        let follows = |(a, first): &(ElementId, Part), (b, second): &(ElementId, Part)| {
            a != b
                && building.origin(*a) == building.origin(*b)
                && first.ports[1].center.distance(second.ports[0].center) < JOINT_REACH
        };
        let mut chains = Vec::new();
        while !left.is_empty() {
            let head = left.iter().position(|own| left.iter().all(|other| !follows(other, own)));
            let mut chain = vec![left.remove(head.unwrap_or_default())];
            while let Some(next) = left.iter().position(|other| follows(&chain[chain.len() - 1], other)) {
                chain.push(left.remove(next));
            }
            let origin = building.origin(chain[0].0);
            let (members, parts) = chain.into_iter().unzip();
            chains.push(Self { origin, members, parts });
        }
        chains
    }

    /// The places of the straights that run the same way as the origin.
    pub fn legs(&self, layout: &Layout) -> Vec<usize> {
        let Some(spine) = layout.building.element(self.origin).spine else { return Vec::new() };
        let is_leg =
            |part: &Part| part.kind == PartKind::Straight && part.ports[0].direction.dot(spine.axis()) > PARALLEL;
        (0..self.parts.len()).filter(|&place| is_leg(&self.parts[place])).collect()
    }

    /// Whether it leaves in another direction than it came in, or begins or ends with fittings.
    pub fn turns(&self, layout: &Layout) -> bool {
        let [first, last] = [self.parts[0].ports[0], self.parts[self.parts.len() - 1].ports[1]];
        first.direction.dot(last.direction) < PARALLEL || self.legs(layout).is_empty()
    }

    /// Its ends, and the corners between them.
    pub fn centreline(&self) -> Vec<Vec3> {
        let corners = self.parts.iter().filter(|part| part.is_bend()).map(Part::corner);
        let ends = [self.parts[0].ports[0].center, self.parts[self.parts.len() - 1].ports[1].center];
        [ends[0]].into_iter().chain(corners).chain([ends[1]]).collect()
    }
}
