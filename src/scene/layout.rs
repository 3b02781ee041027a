//! A frozen copy of where everything stands, which another thread can plan moves against.

use crate::geometry::{Aabb, Solid, Vec3};
use crate::model::checker::{Checker, Finding};
use crate::model::{Building, Edit, ElementId, Pair, pair};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::sync::Arc;

/// What may not be moved.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Locks {
    pub files: BTreeSet<u32>,
    pub elements: BTreeSet<ElementId>,
}

impl Locks {
    pub fn holds(&self, building: &Building, id: ElementId) -> bool {
        self.elements.contains(&id) || self.files.contains(&building.element(id).file)
    }
}

#[derive(Clone)]
pub struct Layout {
    pub building: Arc<Building>,
    pub checker: Arc<Checker>,
    edited: FxHashMap<ElementId, (Edit, Solid)>,
    locks: Locks,
    accepted: Arc<FxHashSet<Pair>>,
}

impl Layout {
    pub(super) fn new(
        building: Arc<Building>,
        checker: Arc<Checker>,
        edited: FxHashMap<ElementId, (Edit, Solid)>,
        locks: Locks,
        accepted: Arc<FxHashSet<Pair>>,
    ) -> Self {
        Self { building, checker, edited, locks, accepted }
    }

    pub fn edit(&self, id: ElementId) -> Edit {
        self.edited.get(&id).map_or(Edit::NONE, |(edit, _)| *edit)
    }

    pub fn solid(&self, id: ElementId) -> &Solid {
        self.edited.get(&id).map_or(&self.building.element(id).solid, |(_, solid)| solid)
    }

    /// How the element would stand under another edit. Its shape is shared where it can be.
    pub fn solid_under(&self, id: ElementId, edit: &Edit) -> Solid {
        let now = self.edit(id);
        if now.same_shape(edit) && now.turn == edit.turn {
            self.solid(id).moved(edit.offset - now.offset)
        } else {
            edit.solid(self.building.element(id))
        }
    }

    pub fn apply(&mut self, edits: &[(ElementId, Edit)]) {
        for (id, edit) in edits {
            self.edited.insert(*id, (*edit, self.solid_under(*id, edit)));
        }
    }

    pub fn is_locked(&self, id: ElementId) -> bool {
        self.locks.holds(&self.building, id)
    }

    /// The elements that stand in a box which `accept` passes. It must pass every box around those, too.
    pub fn search(&self, accept: impl Fn(&Aabb) -> bool) -> Vec<ElementId> {
        let edited = self.edited.iter().filter(|(_, (edit, solid))| !edit.removed && accept(&solid.obb.aabb()));
        let mut found: Vec<ElementId> = edited.map(|(&id, _)| id).collect();
        found.extend(self.building.search(&accept).filter(|id| !self.edited.contains_key(id)));
        found.sort_unstable();
        found
    }

    pub fn near(&self, bounds: &Aabb) -> Vec<ElementId> {
        self.search(|other| other.overlaps(bounds))
    }

    /// The elements that `id` might clash with if it stood as `solid`.
    pub fn candidates(&self, id: ElementId, solid: &Solid) -> Vec<ElementId> {
        let Some(reach) = self.checker.widest_clearance(id) else { return Vec::new() };
        let mut found = self.near(&solid.obb.aabb().grown(reach));
        found.retain(|&other| other != id);
        found
    }

    /// The clash, if any, between two elements as they stand.
    pub fn clash(&self, a: ElementId, b: ElementId) -> Option<Finding> {
        self.checker.clash(&self.building, [a, b], [self.solid(a), self.solid(b)])
    }

    /// The elements that `id` has an open clash with.
    pub fn clashing_with(&self, id: ElementId) -> Vec<ElementId> {
        let open = |&other: &ElementId| !self.accepted.contains(&pair(id, other)) && self.clash(id, other).is_some();
        self.candidates(id, self.solid(id)).into_iter().filter(open).collect()
    }

    /// The first element that `admit` passes on a ray along the unit `direction` within `range`,
    /// and how far along it is.
    pub fn cast(
        &self,
        origin: Vec3,
        direction: Vec3,
        range: [f64; 2],
        admit: impl Fn(ElementId) -> bool,
    ) -> Option<(ElementId, f64)> {
        let entry = |bounds: &Aabb| {
            let [enter, leave] = bounds.grown(1e-6).clip_line(origin, direction)?;
            (enter <= range[1] && leave >= range[0]).then_some(enter)
        };
        let crossed = self.search(|bounds| entry(bounds).is_some()).into_iter().filter(|&id| admit(id));
        let mut crossed: Vec<(f64, ElementId)> =
            crossed.filter_map(|id| Some((entry(&self.solid(id).obb.aabb())?, id))).collect();
        crossed.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut first = None;
        for (enter, id) in crossed {
            let limit = first.map_or(range[1], |(_, distance)| distance);
            if enter > limit {
                break;
            }
            first = self.solid(id).cast(origin, direction, [range[0], limit]).map(|distance| (id, distance)).or(first);
        }
        first
    }
}
