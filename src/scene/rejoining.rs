//! The joints that proposals make, on top of those that the files have.

use crate::layered::Layered;
use crate::model::network::{Joint, Network};
use crate::model::{ElementId, Pair};

/// Tells one joint from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum JointKey {
    /// An index into [`Network::joints`].
    Loaded(u32),
    Made(Pair),
}

#[derive(Clone, Default)]
pub(super) struct Rejoining {
    /// Each joint is listed under both of its elements.
    made: Layered<ElementId, Vec<Joint>>,
}

impl Rejoining {
    pub fn set_made(&mut self, joint: Joint, is_made: bool) {
        for id in joint.elements {
            let mut own = self.made.list(id).to_vec();
            own.retain(|known| known.pair() != joint.pair());
            own.extend(is_made.then_some(joint));
            self.made.insert(id, own);
        }
    }

    pub fn made_between(&self, both: Pair) -> Option<Joint> {
        self.made.list(both[0]).iter().find(|joint| joint.pair() == both).copied()
    }

    pub fn joints_of<'a>(&'a self, loaded: &'a Network, id: ElementId) -> impl Iterator<Item = (JointKey, &'a Joint)> {
        let kept = loaded.joints_of(id);
        let made = self.made.list(id).iter();
        kept.map(|(index, joint)| (JointKey::Loaded(index), joint))
            .chain(made.map(|joint| (JointKey::Made(joint.pair()), joint)))
    }
}
