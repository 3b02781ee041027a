//! One fix of a campaign, in a form that can be made in a layout other than the one it was planned in.

use super::goal::Goal;
use crate::geometry::mesh_pair::MeshPair;
use crate::geometry::{Aabb, Solid, Vec3};
use crate::model::{Edit, ElementId};
use crate::resolve::Freedom;
use crate::resolve::Plan;
use crate::resolve::fixes::{Fix, Validator};
use crate::scene::Layout;
use rustc_hash::FxHashMap;

/// A step that comes this near to where an earlier one has left rests on that one.
const NEAR: f64 = 0.001;
/// A fix is shown with this much of its surroundings.
const SURROUNDINGS: f64 = 0.4;

/// How an element that the plan involves stood when it was planned.
#[derive(Clone, Debug)]
struct Premise {
    id: ElementId,
    /// The GlobalId of a new part, which has another id in each layout.
    part: Option<String>,
    edit: Edit,
}

#[derive(Clone, Debug)]
pub struct Step {
    /// Its element is one that a file has. The ids in its plan are those of the layout that it was planned in.
    pub fix: Fix,
    /// The goals that it ends.
    pub goals: Vec<Goal>,
    /// The fixes of runs that only make way for it. They are part of `fix`.
    pub making_way: Vec<Fix>,
    /// Where it does its work.
    pub bounds: Aabb,
    /// The direction in which to look, to see it from the side.
    pub side_view: Vec3,
    premises: Vec<Premise>,
    /// The GlobalIds of its new parts.
    made: Vec<String>,
    /// The space that it leaves, and the space that it takes.
    left: Vec<Solid>,
    taken: Vec<Solid>,
}

impl Step {
    /// `layout` is the one that the fix was planned in. It has no goals yet.
    pub(super) fn new(layout: &Layout, fix: Fix, making_way: Vec<Fix>) -> Self {
        let building = &layout.building;
        let plan = &fix.plan;
        let premise = |id: ElementId| Premise {
            id,
            part: building.is_part(id).then(|| building.facts(id).id.clone()),
            edit: layout.edit(id),
        };
        let made = plan.refit.parts.iter().filter(|new| new.is_shifted()).map(|new| new.solid.clone());
        let taken: Vec<Solid> = plan.edits.iter().map(|(id, edit)| layout.solid_under(*id, edit)).chain(made).collect();
        let present = plan.touched().filter(|&id| layout.is_present(id));
        Self {
            goals: Vec::new(),
            making_way,
            bounds: Aabb::of_boxes(taken.iter().map(|solid| solid.obb.aabb())).grown(SURROUNDINGS),
            side_view: side_view(layout, plan),
            premises: plan.involved().into_iter().map(premise).collect(),
            made: plan.refit.parts.iter().map(|new| new.global_id(building)).collect(),
            left: present.map(|id| layout.solid(id).clone()).collect(),
            taken,
            fix: Fix { element: building.origin(fix.element), ..fix },
        }
    }

    /// Its plan with the ids of `layout`; `None` if something that it involves stands otherwise there.
    pub fn plan_in(&self, layout: &Layout) -> Option<Plan> {
        let building = &layout.building;
        let parts = building.added_ids().filter(|&id| building.is_part(id) && layout.is_present(id));
        let parts: FxHashMap<&str, ElementId> = parts.map(|id| (building.facts(id).id.as_str(), id)).collect();
        let mut ids = FxHashMap::default();
        for premise in &self.premises {
            let id = premise.part.as_ref().map_or(Some(premise.id), |name| parts.get(name.as_str()).copied())?;
            if layout.edit(id) != premise.edit {
                return None;
            }
            ids.insert(premise.id, id);
        }
        Some(self.fix.plan.renamed(|id| ids[&id]))
    }

    /// The same, and only if it touches nothing that is locked and does no harm there.
    pub fn confirmed_in(&self, layout: &Layout) -> Option<Plan> {
        let plan = self.plan_in(layout).filter(|plan| !plan.touched().any(|id| layout.is_locked(id)))?;
        let freedom = Freedom { open_ends: false, ..Freedom::of(layout, true) };
        let is_harmless = Validator::new(layout).if_harmless(&plan, self.fix.element, freedom).is_some();
        is_harmless.then_some(plan)
    }

    /// Whether it changes what an earlier step has changed or made, or goes where that has made room.
    pub(super) fn rests_on(&self, earlier: &Self) -> bool {
        let is_theirs = |premise: &Premise| {
            let is_same = |other: &Premise| match &premise.part {
                Some(_) => other.part == premise.part,
                None => other.id == premise.id,
            };
            let is_changed = |other: &Premise| earlier.fix.plan.touched().any(|id| id == other.id);
            premise.part.as_ref().is_some_and(|name| earlier.made.contains(name))
                || earlier.premises.iter().any(|other| is_same(other) && is_changed(other))
        };
        let meet = |a: &Solid, b: &Solid| {
            a.reach().overlaps(&b.reach())
                && (b.contains(a.obb.center) || MeshPair::new(a, b).closest_points(NEAR, 0.0).is_some())
        };
        self.premises.iter().any(is_theirs)
            || self.taken.iter().any(|own| earlier.left.iter().any(|old| meet(own, old)))
    }
}

/// Across both the way that a plan goes, and the longest straight that it takes that way.
fn side_view(layout: &Layout, plan: &Plan) -> Vec3 {
    let way = plan.by.normalize_or(Vec3::Z);
    let spines = plan.touched().filter_map(|id| layout.building.element(layout.building.origin(id)).spine);
    let widest =
        spines.map(|spine| (spine.axis() * spine.length()).cross(way)).max_by(|a, b| a.length().total_cmp(&b.length()));
    let across = widest.and_then(Vec3::try_normalize).unwrap_or(Vec3::Y);
    if across.z > 0.0 { -across } else { across }
}
