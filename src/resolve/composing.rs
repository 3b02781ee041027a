//! Making one plan of two, where the second was planned on top of the first.

use super::plan::Plan;
use crate::model::{Edit, ElementId, Holder, NewJoint, NewPart, Refit};
use crate::scene::Layout;
use std::collections::BTreeMap;

impl Plan {
    /// `next` was planned in what [`Plan::carried_out`] makes of `layout`, so it may change this plan's new parts.
    pub(super) fn followed_by(&self, layout: &Layout, next: &Self) -> Self {
        let (middle, made) = self.carried_out(layout);
        let (after, _) = next.carried_out(&middle);
        let is_old = |id: &ElementId| !made.contains(id);
        let mut refit = Refit::default();
        // The place in `refit` of each of this plan's parts that is left.
        let mut places = BTreeMap::new();
        for (new, &id) in self.refit.parts.iter().zip(&made).filter(|(_, id)| after.is_present(**id)) {
            let part = after.part(id).unwrap_or(new.part);
            let solid = part.solid().unwrap_or_else(|| after.solid(id).clone());
            let host = new.host.and_then(|host| places.get(&made[host]).copied());
            let shift = new.shift + (part.middle() - new.part.middle()).reject_from_normalized(part.ports[0].direction);
            places.insert(id, refit.parts.len());
            refit.parts.push(NewPart { part, solid, origin: new.origin, host, shift });
        }
        let first_of_next = refit.parts.len();
        for new in &next.refit.parts {
            refit.parts.push(NewPart { host: new.host.map(|host| first_of_next + host), ..new.clone() });
        }

        let by_id = |holder: Holder| if let Holder::New(index) = holder { Holder::Old(made[index]) } else { holder };
        let own_joints = self.refit.joints.iter().map(|joint| NewJoint { holders: joint.holders.map(by_id), ..*joint });
        for mut joint in own_joints.chain(next.refit.joints.iter().copied()) {
            if joint.holders.iter().filter_map(|holder| holder.old()).any(|id| !after.is_present(id)) {
                continue;
            }
            for (holder, point) in joint.holders.iter_mut().zip(&mut joint.points) {
                match *holder {
                    Holder::New(index) => *holder = Holder::New(first_of_next + index),
                    Holder::Old(id) if is_old(&id) => {}
                    Holder::Old(id) => {
                        *holder = Holder::New(places[&id]);
                        *point = after.point(id, *point);
                    }
                }
            }
            refit.joints.push(joint);
        }

        refit.removed = [&self.refit.removed[..], &next.refit.removed].concat();
        refit.removed.retain(is_old);
        refit.restored = [&self.refit.restored[..], &next.refit.restored].concat();
        refit.restored.retain(|&id| after.is_present(id));
        let mut edits: BTreeMap<ElementId, Edit> = self.edits.iter().chain(&next.edits).copied().collect();
        edits.retain(|id, _| is_old(id) && after.is_present(*id));
        Self { by: self.by, edits: edits.into_iter().collect(), refit, limit: None }
    }
}
