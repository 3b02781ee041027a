//! Access zones: air that material must not enter. Two zones may overlap freely.

use crate::geometry::Solid;

/// The ways in which one of a pair could be in the other's zone. In each, a zone stands in for its element.
pub(super) fn intrusions(a: &Solid, b: &Solid) -> impl Iterator<Item = [Solid; 2]> {
    let in_a = if b.is_zone() { None } else { a.any_zone().map(|zone| [zone, b.clone()]) };
    let in_b = if a.is_zone() { None } else { b.any_zone().map(|zone| [a.clone(), zone]) };
    in_a.into_iter().chain(in_b)
}
