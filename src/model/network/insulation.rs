//! Which part each piece of insulation or lining rides on.

use crate::geometry::Obb;
use crate::model::spine::JOINT_REACH;
use crate::model::{Building, ElementId, Role};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// No insulation or lining is thicker than this.
const THICKEST: f64 = 0.15;
/// A fitting and its insulation have the same middle, to within this.
const OFF_CENTRE: f64 = 0.05;
/// A cover that nothing calls insulation has at least this share of its host's size, which a sleeve or a hanger has not.
const LEAST_SHARE: f64 = 0.5;
/// Axes within about 2° of each other are parallel.
const PARALLEL: f64 = 0.9994;

/// Each piece with its host: the one that its file names, or else the part that it lies round or in.
pub(super) fn hosts(building: &Building, by_entity: &FxHashMap<(u32, u32), ElementId>) -> Vec<(ElementId, ElementId)> {
    let ids: Vec<ElementId> = building.loaded_ids().filter(|&id| could_be_cover(building, id)).collect();
    let host_of = |id: ElementId| Some((id, named_host(building, id, by_entity).or_else(|| wrapped(building, id))?));
    ids.into_par_iter().filter_map(host_of).collect()
}

fn could_be_cover(building: &Building, id: ElementId) -> bool {
    let element = building.element(id);
    let is_plain = || building.class(id).is_any(&["IfcCovering", "IfcBuildingElementProxy", "IfcBuildingElementPart"]);
    match element.role {
        Role::Insulation => true,
        Role::Other => !element.solid.is_zone() && (building.facts(id).covers.is_some() || is_plain()),
        _ => false,
    }
}

fn named_host(building: &Building, id: ElementId, by_entity: &FxHashMap<(u32, u32), ElementId>) -> Option<ElementId> {
    let facts = building.facts(id);
    let is_covering = building.class(id).is("IfcCovering") || building.element(id).role == Role::Insulation;
    let whole = if is_covering { facts.assembly } else { None };
    let host = *by_entity.get(&(building.element(id).file, facts.covers.or(whole)?))?;
    building.element(host).role.is_in_run().then_some(host)
}

fn wrapped(building: &Building, id: ElementId) -> Option<ElementId> {
    let element = building.element(id);
    let cover = &element.solid.obb;
    let is_called_insulation = element.role == Role::Insulation;
    let is_covering = building.class(id).is("IfcCovering");
    let fit = |host: ElementId| {
        let inner = building.element(host);
        let share = match inner.role {
            Role::Straight => share_along(cover, &inner.solid.obb),
            Role::Fitting | Role::Flexible if is_called_insulation || is_covering => {
                share_round(cover, &inner.solid.obb)
            }
            Role::Equipment if is_called_insulation => share_round(cover, &inner.solid.obb),
            _ => None,
        }?;
        let is_hollow = || !element.solid.contains(cover.center);
        (is_called_insulation || is_covering || (share >= LEAST_SHARE && is_hollow())).then_some((host, share))
    };
    let near = building.search(|node| node.grown(JOINT_REACH).contains(cover.center));
    let best = near.filter_map(fit).max_by(|a, b| a.1.total_cmp(&b.1).then(b.0.cmp(&a.0)));
    best.map(|(host, _)| host)
}

/// How alike in length a cover and a straight are, from 0 to 1, if the one lies along the other's axis and follows its section.
fn share_along(cover: &Obb, straight: &Obb) -> Option<f64> {
    let offset = straight.local_point(cover.center).abs();
    let along = |axis: usize| {
        let way = straight.axis(axis);
        let own_axis = cover.local_direction(way).abs();
        let follows_section = [(axis + 1) % 3, (axis + 2) % 3].into_iter().all(|side| {
            // The box of a round cover can be turned about the axis, and then casts a wider shadow than the cover does.
            let own = cover.half[cover.local_direction(straight.axis(side)).abs().max_position()];
            offset[side] <= 2.0 * JOINT_REACH
                && (own - straight.half[side]).abs() <= THICKEST
                && own >= straight.half[side] / 2.0
        });
        let lengths = [cover.half[own_axis.max_position()], straight.half[axis]];
        (own_axis.max_element() > PARALLEL && follows_section)
            .then(|| lengths[0].min(lengths[1]) / lengths[0].max(lengths[1]))
    };
    along(straight.half.max_position()).or_else(|| share_round(cover, straight))
}

/// How alike in size a cover and what it holds are, from 0 to 1.
fn share_round(cover: &Obb, inner: &Obb) -> Option<f64> {
    let share = inner.half.length() / cover.half.length();
    let holds = cover.aabb().grown(JOINT_REACH).holds(&inner.aabb());
    (holds && share > LEAST_SHARE && inner.center.distance(cover.center) < OFF_CENTRE).then_some(share.min(1.0))
}
