//! Which way each straight runs. A short duct is a box, and only its neighbours tell its length from its width.

use super::draft::Named;
use super::draft::Opening;
use super::faces::{butt, flat_faces, size_ratio};
use super::gaps;
use crate::geometry::faces::FlatFace;
use crate::model::spine::JOINT_REACH;
use crate::model::{Building, ElementId, Pair, Role, Section, Spine};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// A port this near to the middle of an end is on that end. Ports often lie a little inside a socket.
const END_ZONE: f64 = 4.0 * JOINT_REACH;

/// The ends on the two sides of a missing fitting have one size, to within this factor.
const SAME_SIZE: f64 = 1.02;

/// Gives each straight its spine, or makes it a rigid fitting if it cannot have one.
pub(super) fn settle(building: &mut Building, neighbours: &[Pair], named: &[Named]) {
    let possible = |id: ElementId| match building.element(id) {
        element if element.role == Role::Straight => element.possible_spines(),
        _ => SmallVec::new(),
    };
    let ids: Vec<ElementId> = building.loaded_ids().collect();
    let spines: Vec<SmallVec<[Spine; 1]>> = ids.into_par_iter().map(possible).collect();
    let is_in_doubt = |id: &ElementId| spines[id.index()].len() > 1;
    let doubtful = neighbours.par_iter().filter(|pair| pair.iter().any(is_in_doubt));
    let mut votes: Vec<(ElementId, usize)> =
        doubtful.flat_map_iter(|&pair| butting_axes(building, &spines, pair)).collect();
    for Named { pair, point, .. } in named {
        let Some(point) = point else { continue };
        for &id in pair.iter().filter(|id| is_in_doubt(id)) {
            let has_it = |spine: &Spine| spine.ends.iter().any(|end| end.distance(*point) < END_ZONE);
            votes.extend(spines[id.index()].iter().position(has_it).map(|axis| (id, axis)));
        }
    }
    let decided: FxHashSet<ElementId> = votes.iter().map(|(id, _)| *id).collect();
    let undecided: Vec<ElementId> =
        building.loaded_ids().filter(|id| is_in_doubt(id) && !decided.contains(id)).collect();
    votes.par_extend(undecided.into_par_iter().flat_map_iter(|id| axes_across_gaps(building, &spines, id)));
    let mut counts = FxHashMap::<(ElementId, usize), usize>::default();
    for vote in votes {
        *counts.entry(vote).or_default() += 1;
    }
    building.loaded_mut().par_iter_mut().zip(&spines).enumerate().for_each(|(index, (element, spines))| {
        let id = ElementId(index as u32);
        if element.role == Role::Straight {
            // Of equals the last is taken, and that is to be the longest.
            let best = (0..spines.len()).rev().max_by_key(|&axis| counts.get(&(id, axis)));
            element.settle_straight(best.map(|axis| spines[axis]));
        }
    });
}

/// The faces by which an element could be joined. Those of a straight come with the index of their spine.
fn possible_ends(building: &Building, spines: &[Spine], id: ElementId) -> Vec<(FlatFace, Option<usize>)> {
    if spines.is_empty() {
        return flat_faces(building, id).map(|face| (face, None)).collect();
    }
    let solid = &building.element(id).solid;
    let of_spine = |(axis, spine): (usize, &Spine)| {
        spine.end_faces(Section::of(solid, spine.axis()).size()).map(|face| (face, Some(axis)))
    };
    spines.iter().enumerate().flat_map(of_spine).collect()
}

/// For each of the two that is a straight, the spine by whose end it butts against the other.
fn butting_axes(building: &Building, spines: &[SmallVec<[Spine; 1]>], both: Pair) -> Vec<(ElementId, usize)> {
    let [own, theirs] = both.map(|id| possible_ends(building, &spines[id.index()], id));
    let mut votes = Vec::new();
    for (face, axis) in &own {
        for (_, other_axis) in theirs.iter().filter(|(other, _)| butt(face, other)) {
            // Two equal ducts side by side also have opposed faces of one size.
            let are_side_by_side = axis.is_some_and(|axis| axis > 0) && other_axis.is_some_and(|axis| axis > 0);
            if !are_side_by_side {
                votes.extend(axis.map(|axis| (both[0], axis)));
                votes.extend(other_axis.map(|axis| (both[1], axis)));
            }
        }
    }
    votes.sort_unstable();
    votes.dedup();
    votes
}

/// For a straight that touches nothing, the spines that lead across a missing fitting to another of the same section.
fn axes_across_gaps(building: &Building, spines: &[SmallVec<[Spine; 1]>], id: ElementId) -> Vec<(ElementId, usize)> {
    let obb = &building.element(id).solid.obb;
    let [least, middle, _] = obb.sorted_sizes();
    let around = obb.aabb().grown(gaps::reach(least.hypot(middle) / 2.0));
    let own = possible_ends(building, &spines[id.index()], id);
    let mut votes = Vec::new();
    for other in
        building.search(|node| node.overlaps(&around)).filter(|&other| other != id && !spines[other.index()].is_empty())
    {
        for (theirs, other_axis) in possible_ends(building, &spines[other.index()], other) {
            for &(face, axis) in own.iter().filter(|(face, _)| size_ratio(face, &theirs) <= SAME_SIZE) {
                let ends = [Opening { owner: id, face }, Opening { owner: other, face: theirs }];
                let is_linked = gaps::corner(ends).or_else(|| gaps::in_line(ends)).is_some();
                if is_linked && (axis == Some(0) || other_axis == Some(0)) {
                    votes.extend(axis.map(|axis| (id, axis)));
                }
            }
        }
    }
    votes
}
