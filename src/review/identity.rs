//! Finding an element again in a new export.

use crate::geometry::{Aabb, Vec3};
use crate::model::length::round_to;
use crate::model::{Building, ElementId, Facts};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;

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
}

impl Identity {
    pub fn of(building: &Building, id: ElementId) -> Self {
        let facts = building.facts(id);
        Self {
            model: building.file(id).key.clone(),
            id: facts.id.clone(),
            tag: facts.authoring_id().into(),
            class: building.class(id).name.clone(),
            name: facts.name.clone(),
            bounds: Some(Self::flatten(&building.element(id).solid.tight_bounds())),
        }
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

type Index<'a> = OnceCell<FxHashMap<(&'a str, &'a str), smallvec::SmallVec<[ElementId; 1]>>>;

/// Looks elements up by GlobalId, then by Tag, then by class and geometry.
pub struct Finder<'a> {
    building: &'a Building,
    by_id: Index<'a>,
    by_tag: Index<'a>,
    /// Elements that some remembered id names. No other identity may be matched to them by guesswork.
    claimed: FxHashSet<ElementId>,
    /// The model, class and Tag of remembered elements that had those in common with another.
    shared_tags: FxHashSet<[String; 3]>,
}

fn tag_key(identity: &Identity) -> [&String; 3] {
    [&identity.model, &identity.class, &identity.tag]
}

impl<'a> Finder<'a> {
    /// `known` holds every identity that will be looked up.
    pub fn new<'k>(building: &'a Building, known: impl IntoIterator<Item = &'k Identity>) -> Self {
        let (by_id, by_tag, claimed, shared_tags) = Default::default();
        let mut finder = Self { building, by_id, by_tag, claimed, shared_tags };
        let mut first_with_tag = FxHashMap::default();
        for identity in known {
            finder.claimed.extend(finder.by_global_id(identity));
            if *first_with_tag.entry(tag_key(identity)).or_insert(&identity.id) != &identity.id {
                finder.shared_tags.insert(tag_key(identity).map(String::clone));
            }
        }
        finder
    }

    fn look_up(&self, index: &Index<'a>, key: fn(&Facts) -> &str, wanted: (&str, &str)) -> Vec<ElementId> {
        let building = self.building;
        let index = index.get_or_init(|| {
            let mut index = FxHashMap::<_, smallvec::SmallVec<[ElementId; 1]>>::default();
            building.ids().for_each(|id| {
                index.entry((building.file(id).key.as_str(), key(building.facts(id)))).or_default().push(id)
            });
            index
        });
        index.get(&wanted).filter(|_| !wanted.1.is_empty()).map_or_else(Vec::new, |found| found.to_vec())
    }

    fn distance(&self, id: ElementId, bounds: &[f64; 6]) -> f64 {
        self.building.element(id).solid.tight_bounds().difference(&Identity::unflatten(bounds))
    }

    fn nearest(&self, identity: &Identity, found: Vec<ElementId>) -> Option<ElementId> {
        let distance = |id: ElementId| identity.bounds.map_or(0.0, |bounds| self.distance(id, &bounds));
        found.into_iter().min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    }

    fn by_global_id(&self, identity: &Identity) -> Option<ElementId> {
        self.nearest(identity, self.look_up(&self.by_id, |facts| &facts.id, (&identity.model, &identity.id)))
    }

    fn could_be(&self, identity: &Identity, id: ElementId) -> bool {
        !self.claimed.contains(&id)
            && self.building.file(id).key == identity.model
            && self.building.class(id).name == identity.class
    }

    /// The element of the identity's class that fills `bounds`.
    pub fn at(&self, identity: &Identity, bounds: &[f64; 6]) -> Option<ElementId> {
        let center = Identity::unflatten(bounds).center();
        let near = self.building.search(|node| node.grown(SAME_PLACE).contains(center));
        near.filter(|&id| self.could_be(identity, id) && self.distance(id, bounds) <= SAME_PLACE).min()
    }

    pub fn find(&self, identity: &Identity) -> Option<ElementId> {
        let by_tag = || {
            let mut found = self.look_up(&self.by_tag, Facts::authoring_id, (&identity.model, &identity.tag));
            found.retain(|&id| self.building.class(id).name == identity.class);
            // Steel detailers give one Tag to every like part, so one that is shared, now or before, proves nothing.
            let [id] = found[..] else { return None };
            let was_shared = self.shared_tags.contains(&tag_key(identity).map(String::clone));
            (self.could_be(identity, id) && !was_shared).then_some(id)
        };
        self.by_global_id(identity).or_else(by_tag).or_else(|| self.at(identity, &identity.bounds?))
    }
}
