//! Which service each piece of insulation rides on.

use super::joints::JOINT_REACH;
use super::{Building, ElementId, Role};
use rustc_hash::FxHashMap;

/// A host is at least this share of its insulation's size, which rules out a valve within a long sleeve.
const LEAST_SHARE: f64 = 0.5;
/// A host and its insulation have the same middle, to within a thickness of insulation.
const OFF_CENTRE: f64 = 0.05;

/// Each piece of insulation with its host: the one that the file names, or else the service that
/// it is wrapped round.
pub(super) fn hosts(building: &Building, by_entity: &FxHashMap<(u32, u32), ElementId>) -> Vec<(ElementId, ElementId)> {
    let host_of = |id: ElementId| {
        let element = building.element(id);
        let named = building.facts(id).covers.and_then(|host| by_entity.get(&(element.file, host)).copied());
        let wrapped = || {
            let bounds = element.solid.obb.aabb().grown(JOINT_REACH);
            let center = element.solid.obb.center;
            let fits = |&other: &ElementId| {
                let inner = building.element(other).solid.obb;
                building.element(other).role.is_in_run()
                    && bounds.holds(&inner.aabb())
                    && inner.half.length() > LEAST_SHARE * element.solid.obb.half.length()
                    && inner.center.distance(center) < OFF_CENTRE
            };
            building.search(|node| node.contains(center)).filter(fits).min()
        };
        let host = named.or_else(|| (element.role == Role::Insulation).then(wrapped)?)?;
        (!element.role.is_in_run() && building.element(host).role.is_in_run()).then_some((id, host))
    };
    building.ids().filter_map(host_of).collect()
}
