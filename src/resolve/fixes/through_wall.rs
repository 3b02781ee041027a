//! The fix for an air intake that stops inside a partition: it is drawn on through, where nothing stands before it.

use super::effect::{Fix, FixKind};
use super::fix_request::Task;
use super::search::Search;
use crate::geometry::{Obb, Vec3};
use crate::model::{ElementId, Role};
use crate::resolve::intake::{FREE_BEFORE, Intake, intakes};
use crate::resolve::limit::STILL;
use crate::resolve::router::{Demand, Extent, distance_past, rounded_up, taken_by};
use crate::resolve::{Cause, Limit, Plan};
use crate::scene::Layout;

/// An intake that stops inside its wall.
pub(super) struct ShortIntake {
    straight: ElementId,
    wall: ElementId,
    intake: Intake,
    /// What takes its end through.
    by: Vec3,
}

impl ShortIntake {
    pub fn of(layout: &Layout, [mover, wall]: Task) -> Option<Self> {
        let straight = layout.building.host_or_self(mover);
        let is_locked = layout.insulation_on(straight).chain([straight]).any(|id| layout.is_locked(id));
        if is_locked || layout.building.element(straight).role != Role::Straight {
            return None;
        }
        intakes(layout, straight).into_iter().find_map(|intake| {
            let partition = intake.partition.filter(|own| own.wall == wall && own.short_by > STILL)?;
            Some(Self { straight, wall, intake, by: intake.outward * rounded_up(partition.short_by) })
        })
    }

    /// The space that it needs before it, once it is through.
    fn throat(&self, layout: &Layout) -> Obb {
        let body = layout.solid(self.straight).obb;
        let mut half = body.half;
        half[body.local_direction(self.intake.outward).abs().max_position()] = FREE_BEFORE / 2.0;
        let center = self.intake.at + self.by + self.intake.outward * FREE_BEFORE / 2.0;
        Obb { center, half, ..body }.grown(-STILL)
    }

    /// All that stands in that space.
    fn obstacles(&self, layout: &Layout) -> Vec<ElementId> {
        let throat = self.throat(layout);
        let mut near = layout.near(&throat.aabb());
        near.retain(|&id| taken_by(layout.solid(id), &throat).is_some());
        near
    }

    fn drawn_through(&self, layout: &Layout) -> Result<Plan, Limit> {
        if let Some(&element) = self.obstacles(layout).first() {
            return Err(Limit { element, cause: Cause::InTheWay });
        }
        let spine = layout.edit(self.straight).spine(layout.building.element(self.straight));
        let mut ends = [Vec3::ZERO; 2];
        ends[spine.map_or(0, |spine| spine.nearest_end(self.intake.at))] = self.by;
        let all = [self.straight].into_iter().chain(layout.insulation_on(self.straight));
        let edits = all.map(|id| (id, layout.edit(id).with_ends_moved(ends))).collect();
        Ok(Plan { by: self.by, edits, ..Plan::default() })
    }
}

impl Search<'_> {
    /// Where a beam stands behind the wall, the intake is first lowered to pass under that.
    pub fn through_wall(&mut self, short: &ShortIntake, tasks: &[Task]) -> Option<Fix> {
        let layout = self.layout();
        match short.drawn_through(layout).map(|plan| self.confirmed(plan, FixKind::Lengthen, tasks)) {
            Ok(Some(fix)) => return Some(fix),
            Ok(None) => {}
            Err(limit) => self.limits.push(limit),
        }
        let reach = self.fix_request.reach;
        let throat = short.throat(layout);
        let past = |id: ElementId| distance_past(layout.solid(id), &throat, Vec3::NEG_Z, self.gap, reach);
        let drop = rounded_up(short.obstacles(layout).into_iter().filter_map(past).reduce(f64::max)?);
        if drop > reach {
            return None;
        }
        let shift = Vec3::NEG_Z * drop;
        let router = self.router(&[], self.request(vec![Demand::moved(short.straight, shift, Extent::Most)]));
        self.with_demands_met(router, shift, tasks, |lowered| then_through(layout, &lowered, short.wall))
    }
}

/// A plan, and then the intakes that it has moved drawn through the wall. `None` if there is room for none.
fn then_through(layout: &Layout, plan: &Plan, wall: ElementId) -> Option<Plan> {
    let (after, parts) = plan.carried_out(layout);
    let shorts = plan.moved().chain(parts).filter_map(|id| ShortIntake::of(&after, [id, wall]));
    let throughs = shorts.filter_map(|short| short.drawn_through(&after).ok());
    let through = Plan { edits: throughs.flat_map(|plan| plan.edits).collect(), ..Plan::default() };
    (!through.edits.is_empty()).then(|| plan.followed_by(layout, &through))
}
