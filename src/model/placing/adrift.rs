//! Models that meet no other, and so may well be in the wrong place.

use crate::geometry::Aabb;
use crate::model::File;
use std::sync::Arc;

/// Models whose extents come this close meet. Those of two storeys can have a floor's thickness between them.
const MEET_WITHIN: f64 = 2.0;

pub fn meet(a: &Aabb, b: &Aabb) -> bool {
    !a.is_empty() && !b.is_empty() && a.grown(MEET_WITHIN).overlaps(b)
}

/// The models in groups that meet, directly or through each other.
fn groups(files: &[Arc<File>], extents: &[Aabb]) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for index in (0..files.len()).filter(|&index| !files[index].is_typed() && !extents[index].is_empty()) {
        let touches = |group: &mut Vec<usize>| group.iter().any(|&other| meet(&extents[index], &extents[other]));
        let mut group: Vec<usize> = groups.extract_if(.., touches).flatten().chain([index]).collect();
        group.sort_unstable();
        groups.push(group);
    }
    groups.sort();
    groups
}

/// Whether a model is in another group than some of the rest.
pub fn stands_apart(files: &[Arc<File>], extents: &[Aabb], file: usize) -> bool {
    let groups = groups(files, extents);
    let largest = groups.iter().map(Vec::len).max().unwrap_or_default();
    let is_only_largest = |group: &Vec<usize>| groups.iter().all(|other| other == group || other.len() < largest);
    groups.iter().any(|group| group.contains(&file) && !(group.len() == largest && is_only_largest(group)))
}

/// The indices of the models that are adrift. Of the groups that nobody has confirmed, the one with the most
/// models, and then the most fabric, is taken for the building.
pub fn find(files: &[Arc<File>], extents: &[Aabb]) -> Vec<u32> {
    let mut groups = groups(files, extents);
    groups.retain(|group| !group.iter().any(|&index| files[index].placing.by_hand.is_some_and(|own| own.apart)));
    let fabric = |&index: &usize| {
        let model = &files[index].model;
        let is_fabric: Vec<bool> = model.classes.iter().map(|class| class.is("IfcBuildingElement")).collect();
        model.facts.iter().filter(|facts| is_fabric[facts.class as usize]).count()
    };
    groups.sort_by_cached_key(|group| std::cmp::Reverse((group.len(), group.iter().map(fabric).sum::<usize>())));
    groups.into_iter().skip(1).flatten().map(|index| index as u32).collect()
}
