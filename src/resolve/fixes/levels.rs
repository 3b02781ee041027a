//! Lowering or raising a system once, with its branches, to a level that clears many conflicts together.

use super::effect::Fix;
use super::fix_request::Task;
use super::search::Search;
use crate::geometry::Vec3;
use crate::model::network::{Onward, walk};
use crate::model::{ElementId, Role};
use crate::resolve::constraints::breach_of_move;
use crate::resolve::kept_room::bulk;
use crate::resolve::precedence::is_drain;
use crate::resolve::router::{Demand, Extent, Pool, Request, distance_past, rounded_up};
use crate::resolve::{AllowedKind, Cause, Mode, Plan};
use crate::scene::Layout;
use std::cmp::Reverse;

/// With fewer conflicts than this, the router finds the level by itself.
const LEAST_CONFLICTS: usize = 3;
/// How many levels are tried, for how many parts of one system, and how far apart they are at least.
const MOST_LEVELS: usize = 4;
const MOST_GROUPS: usize = 3;
const LEAST_APART: f64 = 0.04;
/// A plain move is quick to try, and so is tried to this many.
const MOST_PLAIN_LEVELS: usize = 10;
/// A straight that rises by more than this takes up a change of level by its length.
const UPRIGHT: f64 = 0.999;
/// No more elements than this are moved as one.
const MOST_MOVED: usize = 600;
/// No more straights than this are rerouted as one.
const MOST_REROUTED: usize = 40;
/// What stops a plain move, and can be mended with new parts.
const NEEDS_PARTS: [Cause; 4] = [Cause::Adrift, Cause::OverBent, Cause::TooShort, Cause::OpenEnd];

struct Level {
    shift: Vec3,
    /// Those that it clears, if their movers go that far.
    targets: Vec<Task>,
}

/// How far a part has gone up from where its file has it. `None` for a new fitting, or the slant of an offset.
fn risen(layout: &Layout, id: ElementId) -> Option<f64> {
    let Some(part) = layout.part(id) else { return Some(layout.edit(id).offset.z) };
    let spine = layout.building.element(layout.building.origin(id)).spine?;
    let is_parallel = part.ports.iter().all(|port| port.direction.dot(spine.axis()).abs() > UPRIGHT);
    is_parallel.then(|| (part.middle() - spine.ends[0]).reject_from_normalized(spine.axis()).z)
}

fn better(first: Option<Fix>, second: Option<Fix>) -> Option<Fix> {
    first.into_iter().chain(second).max_by(|a, b| a.worth().total_cmp(&b.worth()))
}

impl Search<'_> {
    /// The best such fix, if there is any.
    pub fn level_fix(&mut self, tasks: &[Task]) -> Option<Fix> {
        let layout = self.layout();
        let mut waiting = self.with_companions(tasks);
        let mut groups = Vec::new();
        // A run can lead through several storeys.
        while let Some(&[mover, _]) = waiting.iter().find(|task| tasks.contains(task)) {
            let group = self.at_one_level(mover);
            let targets =
                Vec::from_iter(waiting.extract_if(.., |task| group.contains(&layout.building.host_or_self(task[0]))));
            if targets.len() >= LEAST_CONFLICTS || is_drain(layout, mover) {
                groups.push((group, targets));
            }
        }
        groups.sort_by_key(|(_, targets)| Reverse(targets.len()));
        groups.iter().take(MOST_GROUPS).find_map(|(group, targets)| self.best_level(group, targets, tasks))
    }

    /// The best fix that takes a run to one lane at its side. With so little choice, a search gets to the end of a long run.
    pub fn side_fix(&mut self, tasks: &[Task]) -> Option<Fix> {
        let layout = self.layout();
        let spines = tasks.iter().filter_map(|task| layout.edit(task[0]).spine(layout.building.element(task[0])));
        let spans = spines.map(|spine| (spine.ends[1] - spine.ends[0]).with_z(0.0));
        let side = spans.max_by(|a, b| a.length().total_cmp(&b.length()))?.cross(Vec3::Z).try_normalize()?;
        let mut best: Option<Fix> = None;
        for Level { shift, targets } in self.levels([side, -side], tasks, tasks).into_iter().take(MOST_LEVELS) {
            if targets.len() < 2 || best.as_ref().is_some_and(|best| best.cleared.len() >= targets.len()) {
                break;
            }
            best = better(best, self.reroute_on(Pool::of(shift), &targets, &targets));
        }
        best
    }

    fn best_level(&mut self, group: &[ElementId], targets: &[Task], tasks: &[Task]) -> Option<Fix> {
        let layout = self.layout();
        let may_move = self.fix_request.may_move(layout);
        let may_move_as_one = self.fix_request.allowed_kinds.contains(&AllowedKind::Moves)
            && group.len() <= MOST_MOVED
            && !group.iter().any(|&id| may_move.holds(layout, id));
        let mut best: Option<Fix> = None;
        let levels = self.levels([Vec3::NEG_Z, Vec3::Z], tasks, targets);
        for (place, Level { shift, targets }) in levels.into_iter().enumerate().take(MOST_PLAIN_LEVELS) {
            if best.as_ref().is_some_and(|best| best.cleared.len() >= targets.len()) {
                break;
            }
            let own = Vec::from_iter(tasks.iter().copied().filter(|task| targets.contains(task)));
            let known = self.limits.len();
            let mut found = None;
            if may_move_as_one {
                found = self.move_until_clear(shift, &own, |by| Plan::whole(layout, group, by, Mode::Connected));
            }
            // Where something holds the system, offsets lead back to it. A drain can have none.
            if found.is_none() && place < MOST_LEVELS && !is_drain(layout, group[0]) {
                let has_offsets = group.iter().any(|&id| layout.building.is_part(id));
                let lacks_parts =
                    has_offsets || self.limits[known..].iter().any(|limit| NEEDS_PARTS.contains(&limit.cause));
                found = self.reroute_on(Pool::of(shift), &targets, &own);
                if lacks_parts && !found.as_ref().is_some_and(|fix| fix.is_plainly_best(&own)) {
                    found = better(found, self.brought_to_level(group, shift, &targets, &own));
                }
            }
            best = better(best, found);
        }
        best
    }

    /// Takes as much of a group to a level as can go. Unlike a plain move, that supplies missing fittings and longer flexible
    /// ducts.
    fn brought_to_level(&mut self, group: &[ElementId], shift: Vec3, targets: &[Task], tasks: &[Task]) -> Option<Fix> {
        let layout = self.layout();
        let straights =
            Vec::from_iter(group.iter().copied().filter(|&id| layout.building.element(id).role == Role::Straight));
        if straights.len() > MOST_REROUTED {
            return None;
        }
        // What an earlier fix has taken part of the way goes only the rest, so that its offsets are no longer needed.
        let gone = |id: ElementId| risen(layout, layout.building.host_or_self(id));
        let wanted = tasks.first().and_then(|task| gone(task[0])).unwrap_or_default() + shift.z;
        let mut demands = Vec::new();
        for id in straights {
            let rest = gone(id).map(|gone| wanted - gone).filter(|rest| rest * shift.z > 0.0);
            demands.extend(rest.map(|rest| Demand::moved(id, Vec3::Z * rest, Extent::Most)));
        }
        let router = self.router(targets, Request { lengthens_flexibles: true, ..self.request(demands) });
        self.with_demands_met(router, shift, tasks, Some)
    }

    /// Those that clear the most come first.
    fn levels(&self, ways: [Vec3; 2], tasks: &[Task], targets: &[Task]) -> Vec<Level> {
        let layout = self.layout();
        let reach = self.fix_request.reach;
        let mut levels: Vec<Level> = Vec::new();
        for way in ways {
            let mut needs: Vec<(f64, Task)> = Vec::new();
            for &[mover, obstacle] in targets {
                let body = layout.solid(layout.insulation_on(mover).next().unwrap_or(mover)).obb;
                let margin = layout.limits([mover, obstacle]).map_or(0.0, |limits| limits.clearance).max(self.gap);
                let Some(past) =
                    distance_past(&bulk(layout, [mover, obstacle]), &body, way, margin, reach).map(rounded_up)
                else {
                    continue;
                };
                if past <= reach && breach_of_move(layout, mover, &body, way * past).is_none() {
                    needs.push((past, [mover, obstacle]));
                }
            }
            needs.sort_by(|a, b| b.0.total_cmp(&a.0));
            let mut last = f64::MAX;
            for (place, &(distance, _)) in needs.iter().enumerate() {
                let targets = Vec::from_iter(needs[place..].iter().map(|(_, task)| *task));
                if distance < last - LEAST_APART && targets.iter().any(|task| tasks.contains(task)) {
                    levels.push(Level { shift: way * distance, targets });
                    last = distance;
                }
            }
        }
        levels.sort_by_key(|level| Reverse(level.targets.len()));
        levels
    }

    /// All that must change level with an element, up to the risers, drops and flexible ducts.
    fn at_one_level(&self, id: ElementId) -> Vec<ElementId> {
        let layout = self.layout();
        let takes_it_up = |id: ElementId| {
            let element = layout.building.element(id);
            let is_upright = || layout.edit(id).spine(element).is_some_and(|spine| spine.axis().z.abs() > UPRIGHT);
            element.role == Role::Flexible || (element.role == Role::Straight && is_upright())
        };
        let start = layout.building.host_or_self(id);
        let is_alone = takes_it_up(start);
        let reached =
            walk(
                layout,
                [start],
                |next, _| if is_alone || takes_it_up(next.element) { Onward::Skip } else { Onward::Continue },
            );
        reached.iter().map(|reached| reached.element).collect()
    }
}
