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
    /// Its removal was proposed, and an export has made it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub removed: bool,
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
            removed: false,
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

/// The loaded elements of the identity's model and class that fill its box, itself included.
pub fn look_alikes(building: &Building, identity: &Identity) -> Vec<ElementId> {
    identity.bounds.map_or_else(Vec::new, |bounds| filling(building, identity, &bounds))
}

/// The loaded elements of the identity's model and class that fill `bounds`.
fn filling(building: &Building, identity: &Identity, bounds: &[f64; 6]) -> Vec<ElementId> {
    let bounds = Identity::unflatten(bounds);
    let is_alike = |&id: &ElementId| {
        building.file(id).key == identity.model
            && building.class(id).name == identity.class
            && building.element(id).solid.tight_bounds().difference(&bounds) <= SAME_PLACE
    };
    building.search(|node| node.grown(SAME_PLACE).contains(bounds.center())).filter(is_alike).collect()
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
    /// By model and id, the box that a proposed move would give an element.
    proposed_places: FxHashMap<[String; 2], [f64; 6]>,
}

fn tag_key(identity: &Identity) -> [&String; 3] {
    [&identity.model, &identity.class, &identity.tag]
}

impl<'a> Finder<'a> {
    /// `known` holds every identity that will be looked up.
    pub fn new<'k>(building: &'a Building, known: impl IntoIterator<Item = &'k Identity>) -> Self {
        let mut finder = Self {
            building,
            by_id: Index::new(),
            by_tag: Index::new(),
            claimed: FxHashSet::default(),
            shared_tags: FxHashSet::default(),
            proposed_places: FxHashMap::default(),
        };
        let mut first_with_tag = FxHashMap::default();
        for identity in known {
            finder.claimed.extend(finder.by_global_id(identity));
            if *first_with_tag.entry(tag_key(identity)).or_insert(&identity.id) != &identity.id {
                finder.shared_tags.insert(tag_key(identity).map(String::clone));
            }
        }
        finder
    }

    /// An element with new ids that has also taken its proposed place is then found by that place.
    pub fn with_proposed_places<'k>(mut self, places: impl Iterator<Item = (&'k Identity, [f64; 6])>) -> Self {
        for (identity, bounds) in places {
            self.proposed_places.entry([identity.model.clone(), identity.id.clone()]).or_insert(bounds);
        }
        self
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

    /// How far the element's box in its file is from `bounds`.
    pub fn distance(&self, id: ElementId, bounds: &[f64; 6]) -> f64 {
        self.building.element(id).solid.tight_bounds().difference(&Identity::unflatten(bounds))
    }

    fn nearest(&self, identity: &Identity, found: Vec<ElementId>) -> Option<ElementId> {
        let distance = |id: ElementId| identity.bounds.map_or(0.0, |bounds| self.distance(id, &bounds));
        found.into_iter().min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    }

    fn by_global_id(&self, identity: &Identity) -> Option<ElementId> {
        self.nearest(identity, self.look_up(&self.by_id, |facts| &facts.id, (&identity.model, &identity.id)))
    }

    fn by_tag(&self, identity: &Identity) -> Option<ElementId> {
        let mut found = self.look_up(&self.by_tag, Facts::authoring_id, (&identity.model, &identity.tag));
        found.retain(|&id| self.building.class(id).name == identity.class);
        // Steel detailers give one Tag to every like part, so one that is shared, now or before, proves nothing.
        let [id] = found[..] else { return None };
        let was_shared = self.shared_tags.contains(&tag_key(identity).map(String::clone));
        (!self.claimed.contains(&id) && !was_shared).then_some(id)
    }

    fn by_name(&self, identity: &Identity) -> Option<ElementId> {
        self.by_global_id(identity).or_else(|| self.by_tag(identity))
    }

    /// The element of the identity's class that fills `bounds`.
    fn at(&self, identity: &Identity, bounds: &[f64; 6]) -> Option<ElementId> {
        filling(self.building, identity, bounds).into_iter().filter(|id| !self.claimed.contains(id)).min()
    }

    pub fn find(&self, identity: &Identity) -> Option<ElementId> {
        if identity.removed {
            // What stands in its place is the twin that was kept.
            return self.by_name(identity);
        }
        let proposed_place = || self.proposed_places.get(&[identity.model.clone(), identity.id.clone()]);
        self.by_name(identity)
            .or_else(|| self.at(identity, &identity.bounds?))
            .or_else(|| self.at(identity, proposed_place()?))
    }

    /// Whether `identity` is what an export dropped to make the removal of `removed`: that element, or
    /// else, if that is still there, a twin of it that is not.
    pub fn went_with(&self, identity: &Identity, removed: &Identity) -> bool {
        let boxes = identity.bounds.zip(removed.bounds);
        let in_its_place =
            boxes.is_some_and(|(a, b)| Identity::unflatten(&a).difference(&Identity::unflatten(&b)) <= SAME_PLACE);
        let is_alike = identity.model == removed.model && identity.class == removed.class && in_its_place;
        is_alike && self.by_name(identity).is_none() && (identity.id == removed.id || self.by_name(removed).is_some())
    }
}
