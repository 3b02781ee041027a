//! One fix of many, in a form that can be made in a layout other than the one it was planned in.

use super::goal::Goal;
use crate::geometry::mesh_pair::MeshPair;
use crate::geometry::{Aabb, Solid, Vec3};
use crate::model::{Edit, ElementId};
use crate::resolve::MayMove;
use crate::resolve::Plan;
use crate::resolve::fixes::{Fix, Validator};
use crate::scene::Layout;
use rustc_hash::{FxHashMap, FxHashSet};

/// A fix that comes this near to where an earlier one has left rests on that one.
const NEAR: f64 = 0.001;
/// A fix is shown with this much of its surroundings.
const SURROUNDINGS: f64 = 0.4;

/// How an element that the plan involves stood when it was planned.
#[derive(Clone, Debug)]
struct Precondition {
    id: ElementId,
    origin: ElementId,
    /// The GlobalId of a new part, which has another id in each layout.
    part: Option<String>,
    edit: Edit,
}

#[derive(Clone, Debug)]
pub struct PlannedFix {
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
    /// What it was allowed to move.
    may_move: MayMove,
    preconditions: Vec<Precondition>,
    /// The GlobalIds of its new parts.
    made: Vec<String>,
    /// Round all that it involves, before and after.
    extent: Aabb,
    /// The space that it leaves, and the space that it takes.
    left: Vec<Solid>,
    taken: Vec<Solid>,
}

impl PlannedFix {
    /// `layout` is the one that the fix was planned in. It has no goals yet.
    pub(super) fn new(layout: &Layout, fix: Fix, making_way: Vec<Fix>, may_move: MayMove) -> Self {
        let building = &layout.building;
        let plan = &fix.plan;
        let precondition = |id: ElementId| Precondition {
            id,
            origin: building.origin(id),
            part: building.is_part(id).then(|| building.facts(id).id.clone()),
            edit: layout.edit(id),
        };
        let made = plan.refit.parts.iter().filter(|new| new.is_shifted()).map(|new| new.solid.clone());
        let taken: Vec<Solid> = plan.edits.iter().map(|(id, edit)| layout.solid_under(*id, edit)).chain(made).collect();
        let present = plan.touched().filter(|&id| layout.is_present(id));
        let involved = plan.involved();
        let before = involved.iter().map(|&id| layout.solid(id));
        let after = taken.iter().chain(plan.refit.parts.iter().map(|new| &new.solid));
        let extent = Aabb::of_boxes(before.chain(after).map(Solid::reach)).grown(NEAR);
        Self {
            extent,
            goals: Vec::new(),
            making_way,
            may_move,
            bounds: Aabb::of_boxes(taken.iter().map(|solid| solid.obb.aabb())).grown(SURROUNDINGS),
            side_view: side_view(layout, plan),
            preconditions: involved.into_iter().map(precondition).collect(),
            made: plan.refit.parts.iter().map(|new| new.global_id(building)).collect(),
            left: present.map(|id| layout.solid(id).clone()).collect(),
            taken,
            fix: Fix { element: building.origin(fix.element), ..fix },
        }
    }

    /// What it comes clear of, and what does so, as their files have them.
    pub fn elements_of_goals(&self) -> Vec<ElementId> {
        self.goals.iter().flat_map(|goal| goal.origins).collect()
    }

    /// Its plan with the ids of `layout`; `None` if something that it involves stands otherwise there.
    pub fn plan_in(&self, layout: &Layout) -> Option<Plan> {
        let mut ids = FxHashMap::default();
        for precondition in &self.preconditions {
            let id = match &precondition.part {
                Some(name) => layout.pieces(precondition.origin).find(|&id| layout.building.facts(id).id == *name)?,
                None => precondition.id,
            };
            if layout.edit(id) != precondition.edit {
                return None;
            }
            ids.insert(precondition.id, id);
        }
        Some(self.fix.plan.renamed(|id| ids[&id]))
    }

    /// The same, and only if it touches nothing that is locked and does no harm there.
    pub fn confirmed_in(&self, layout: &Layout) -> Option<Plan> {
        let plan = self.plan_in(layout).filter(|plan| !plan.touched().any(|id| layout.is_locked(id)))?;
        let has_no_violation = Validator::new(layout).if_valid(&plan, self.fix.element, self.may_move).is_some();
        has_no_violation.then_some(plan)
    }

    /// The same, and only if it is as good there: it leaves as wide a gap, and crowds no fittings.
    pub(super) fn as_good_in(&self, layout: &Layout) -> Option<Plan> {
        let plan = self.plan_in(layout)?;
        let validator = Validator::new(layout);
        let after = validator.if_valid(&plan, self.fix.element, self.may_move)?;
        let gap = self.fix.gap.unwrap_or(f64::MAX).min(layout.rules().fixes.gap);
        (after.gaps(gap).1.is_empty() && after.unfit_for_batch().is_empty()).then_some(plan)
    }

    /// The boxes round all that it changes, before and after.
    pub(super) fn footprint(&self, margin: f64) -> Vec<Aabb> {
        self.left.iter().chain(&self.taken).map(|solid| solid.reach().grown(margin)).collect()
    }

    /// The elements that it changes, as their files have them.
    pub(super) fn changed(&self) -> impl Iterator<Item = ElementId> {
        let is_touched = |precondition: &&Precondition| self.fix.plan.touched().any(|id| id == precondition.id);
        self.preconditions.iter().filter(is_touched).map(|precondition| precondition.origin)
    }

    /// Whether it changes what an earlier fix has changed or made, or goes where that has made room.
    pub(super) fn rests_on(&self, earlier: &Self) -> bool {
        if !self.extent.overlaps(&earlier.extent) {
            return false;
        }
        let changed = FxHashSet::from_iter(earlier.fix.plan.touched());
        let is_theirs = |own: &Precondition| {
            let is_same = |other: &Precondition| other.origin == own.origin && other.part == own.part;
            own.part.as_ref().is_some_and(|name| earlier.made.contains(name))
                || earlier.preconditions.iter().any(|other| is_same(other) && changed.contains(&other.id))
        };
        let meet = |a: &Solid, b: &Solid| {
            a.reach().overlaps(&b.reach())
                && (b.contains(a.obb.center) || MeshPair::new(a, b).closest_points(NEAR, 0.0).is_some())
        };
        self.preconditions.iter().any(is_theirs)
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
