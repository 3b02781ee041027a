//! Giving products new places without disturbing any other, and without leaving a placement unused.
//!
//! A placement that only one product uses is changed where it is. Whatever is relative to it, and must not move,
//! is restated. A product that shares its placement gets one of its own.

use super::patches::Patches;
use super::writer::Ref;
use crate::formats::ifc::placement::Placements;
use crate::geometry::Pose;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// The attribute of a product that holds its placement.
pub const PLACEMENT: usize = 5;
/// Placements that differ by less than this are the same.
const UNCHANGED: f64 = 1e-9;

pub struct Relocation {
    pub product: u32,
    /// In the file's coordinates.
    pub to: Pose,
    /// For a port or an opening, its element, which comes earlier in the list.
    pub owner: Option<u32>,
}

pub fn pose_of(placements: &mut Placements, placement: Option<u32>) -> Result<Pose, String> {
    let pose = placements.world(&placement.map(crate::formats::ifc::value::Value::Ref).unwrap_or_default())?;
    pose.ok_or_else(|| "it is placed along an alignment, which cannot be edited".into())
}

pub fn relocate(patches: &mut Patches, placements: &mut Placements, moves: &[Relocation]) -> Result<(), String> {
    let step = placements.step;
    let old = |product: u32| step.get(product).at(PLACEMENT).reference();
    // By placement, how many products that stay where they are use it.
    let mut stayers: FxHashMap<u32, i32> = moves.iter().filter_map(|one| Some((old(one.product)?, 0))).collect();
    let mut children = Vec::new();
    for (id, kind) in step.all().filter(|(_, kind)| !kind.starts_with("IFCCARTESIANPOINT")) {
        for used in step.references(id) {
            match stayers.get_mut(&used) {
                Some(_) if kind == "IFCLOCALPLACEMENT" => children.push(id),
                Some(count) => *count += 1,
                None => {}
            }
        }
    }
    for used in moves.iter().filter_map(|one| old(one.product)) {
        stayers.entry(used).and_modify(|count| *count -= 1);
    }

    // By placement, where it is to be and what it is to be relative to.
    let mut changed = BTreeMap::<u32, (Pose, Option<u32>)>::new();
    let mut placement_of = FxHashMap::default();
    for Relocation { product, to, owner } in moves {
        let is_free =
            |id: &u32| stayers[id] == 0 && step.type_of(*id) == "IFCLOCALPLACEMENT" && !changed.contains_key(id);
        let id = match old(*product).filter(is_free) {
            Some(id) => id,
            None => {
                let new = patches.reserve("IFCLOCALPLACEMENT");
                patches.set(*product, PLACEMENT, Ref(new))?;
                new
            }
        };
        let parent = owner.and_then(|owner| placement_of.get(&owner).copied());
        let mut above = std::iter::successors(owner.and_then(old), |&link| placements.parent(link))
            .take(crate::formats::ifc::placement::MAX_CHAIN);
        // A few files have the element relative to its opening, and that must not become a cycle.
        let parent = if !above.any(|link| link == id) { parent } else { None };
        changed.insert(id, (*to, parent.or_else(|| placements.parent(old(*product)?))));
        placement_of.insert(*product, id);
    }
    for child in children {
        let parent = placements.parent(child);
        if !changed.contains_key(&child) && parent.is_some_and(|parent| changed.contains_key(&parent)) {
            changed.insert(child, (pose_of(placements, Some(child))?, parent));
        }
    }

    for (&id, &(to, parent)) in &changed {
        let from = match parent.and_then(|parent| changed.get(&parent)) {
            Some((pose, _)) => *pose,
            None => pose_of(placements, parent)?,
        };
        let relative = from.inv_mul(&to);
        let before = placements.axes(step.get(id).at(1));
        let is_unchanged = !step.type_of(id).is_empty()
            && parent == placements.parent(id)
            && before.translation.distance(relative.translation) < UNCHANGED
            && (before.rotation.inverse() * relative.rotation).xyz().length() < UNCHANGED;
        if !is_unchanged {
            let axes = patches.writer.axes(&relative);
            patches.replace(id, vec![parent.map_or("$".into(), |parent| Ref(parent).to_string()), axes.to_string()]);
        }
    }
    Ok(())
}
