//! The joints that proposals make and part, on top of those that the files have.

use crate::model::joints::{Joint, Joints};
use crate::model::{ElementId, Pair};
use rustc_hash::{FxHashMap, FxHashSet};

/// Tells one joint from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum JointKey {
    /// An index into [`Joints::all`].
    Loaded(u32),
    Made(Pair),
}

#[derive(Clone, Default)]
pub(super) struct Rejoining {
    /// Each joint is listed under both of its elements.
    made: FxHashMap<ElementId, Vec<Joint>>,
    parted: FxHashSet<Pair>,
}

impl Rejoining {
    pub fn set_made(&mut self, joint: Joint, is_made: bool) {
        for id in joint.elements {
            let own = self.made.entry(id).or_default();
            own.retain(|known| known.pair() != joint.pair());
            own.extend(is_made.then_some(joint));
        }
    }

    pub fn set_parted(&mut self, pair: Pair, is_parted: bool) {
        if is_parted {
            self.parted.insert(pair);
        } else {
            self.parted.remove(&pair);
        }
    }

    /// In no particular order.
    pub fn parted(&self) -> impl Iterator<Item = Pair> {
        self.parted.iter().copied()
    }

    pub fn joints_of<'a>(&'a self, loaded: &'a Joints, id: ElementId) -> impl Iterator<Item = (JointKey, &'a Joint)> {
        let kept = loaded.of(id).filter(|(_, joint)| !self.parted.contains(&joint.pair()));
        let made = self.made.get(&id).into_iter().flatten();
        kept.map(|(index, joint)| (JointKey::Loaded(index), joint))
            .chain(made.map(|joint| (JointKey::Made(joint.pair()), joint)))
    }
}
