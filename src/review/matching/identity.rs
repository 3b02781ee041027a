//! What is remembered of an element.

use crate::geometry::{Aabb, Vec3};
use crate::model::length::round_to;
use crate::model::{Building, ElementId};
use crate::review::ledger::comment::is_default;
use serde::{Deserialize, Serialize};
use std::hash::{BuildHasher, BuildHasherDefault};
use xxhash_rust::xxh3::Xxh3Default;

/// The first sighting of an element is kept, and the latest ones, up to this many in all.
const MOST_EARLIER: usize = 3;
/// Boxes that differ by no more than this are of the same element in the same place.
pub const SAME_PLACE: f64 = 0.005;

/// Enough about an element to find it again, or to name it once it is gone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Identity {
    /// The key of its model; empty for a typed-in element.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub model: String,
    pub id: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub tag: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub class: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// Where its file has it.
    #[serde(default, rename = "box", skip_serializing_if = "Option::is_none")]
    pub bounds: Option<[f64; 6]>,
    /// Its removal was proposed, and an export has made it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub removed: bool,
    /// How many other elements have its id.
    #[serde(default, rename = "namesakes", skip_serializing_if = "is_default")]
    pub duplicate_ids: usize,
    /// How many of those come before it in the very same place of the same model.
    #[serde(default, skip_serializing_if = "is_default")]
    pub copy: usize,
    /// What it was known as before each match that was a guess or far away, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<Identity>,
}

impl Identity {
    /// A new part is in no file, so it is remembered as the element that it is a piece of.
    pub fn of(building: &Building, id: ElementId) -> Self {
        let id = building.origin(id);
        let facts = building.facts(id);
        let box_of = |id: ElementId| building.element(id).solid.tight_bounds();
        let bounds = box_of(id);
        let same_id = building.sharing_id_with(id);
        let is_copy = |&&other: &&ElementId| {
            building.file(other).key == building.file(id).key && box_of(other).difference(&bounds) <= SAME_PLACE
        };
        Self {
            model: building.file(id).key.clone(),
            id: facts.id.clone(),
            tag: facts.authoring_id().into(),
            class: building.class(id).name.clone(),
            name: facts.name.clone(),
            bounds: Some(Self::flatten(&bounds)),
            removed: false,
            duplicate_ids: same_id.len().saturating_sub(1),
            copy: same_id.iter().take_while(|&&other| other != id).filter(is_copy).count(),
            earlier: Vec::new(),
        }
    }

    /// The earlier ones, and last itself.
    pub(in crate::review) fn sightings(&self) -> impl Iterator<Item = &Self> {
        self.earlier.iter().chain([self])
    }

    /// Its sightings, to be the earlier ones of the identity that a guess replaces it with.
    pub(in crate::review) fn as_earlier(&self) -> Vec<Self> {
        let shortened = |sighting: &Self| Self {
            class: String::new(),
            name: String::new(),
            earlier: Vec::new(),
            ..sighting.clone()
        };
        let mut all: Vec<Self> = self.sightings().map(shortened).collect();
        all.drain(1..1 + all.len().saturating_sub(MOST_EARLIER));
        all
    }

    /// The same for all identities that were last seen as one element.
    pub fn present_key(&self) -> u64 {
        let parts = (&self.model, &self.id, self.bounds.map(|bounds| bounds.map(f64::to_bits)), self.copy);
        BuildHasherDefault::<Xxh3Default>::default().hash_one(parts)
    }

    /// The same for those that also began as one.
    pub(in crate::review) fn key(&self) -> u64 {
        self.sightings().fold(0, |key: u64, sighting| key.rotate_left(1) ^ sighting.present_key())
    }

    /// Whether the two were once known to be one element. A held proposal remembers it as it was then.
    pub(in crate::review) fn is_kin(&self, other: &Self) -> bool {
        let is_one = |a: &Self, b: &Self| {
            a.present_key() == b.present_key()
                || (a.id == b.id && a.model == b.model && a.duplicate_ids + b.duplicate_ids == 0)
        };
        self.sightings().any(|own| other.sightings().any(|their| is_one(own, their)))
    }

    /// Whether the two are of one class and have one box.
    pub fn fills_place_of(&self, other: &Self) -> bool {
        let boxes = self.bounds.zip(other.bounds);
        self.class == other.class
            && boxes.is_some_and(|(a, b)| Self::unflatten(&a).difference(&Self::unflatten(&b)) <= SAME_PLACE)
    }

    pub fn flatten(bounds: &Aabb) -> [f64; 6] {
        std::array::from_fn(|k| round_to(if k < 3 { bounds.min[k] } else { bounds.max[k - 3] }, 4))
    }

    pub fn unflatten(flat: &[f64; 6]) -> Aabb {
        Aabb { min: Vec3::from_slice(&flat[..3]), max: Vec3::from_slice(&flat[3..]) }
    }

    pub fn label(&self) -> &str {
        [&self.name, &self.class].into_iter().find(|text| !text.is_empty()).unwrap_or(&self.id)
    }
}

/// The loaded elements of the identity's class that fill its box, itself included.
pub fn look_alikes(building: &Building, identity: &Identity) -> Vec<ElementId> {
    identity.bounds.map_or_else(Vec::new, |bounds| filling(building, &identity.class, &bounds))
}

/// The loaded elements of a class that fill `bounds`, in order.
pub(in crate::review) fn filling(building: &Building, class: &str, bounds: &[f64; 6]) -> Vec<ElementId> {
    let bounds = Identity::unflatten(bounds);
    let is_alike = |&id: &ElementId| {
        building.class(id).name == class && building.element(id).solid.tight_bounds().difference(&bounds) <= SAME_PLACE
    };
    let mut found: Vec<ElementId> =
        building.search(|node| node.grown(SAME_PLACE).contains(bounds.center())).filter(is_alike).collect();
    found.sort_unstable();
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_id_is_saved_under_its_released_key() {
        let saved = r#"{"id":"B1","namesakes":2,"copy":1}"#;
        let identity: Identity = serde_json::from_str(saved).unwrap();
        assert_eq!(identity.duplicate_ids, 2);
        assert_eq!(serde_json::to_string(&identity).unwrap(), saved);
    }
}
