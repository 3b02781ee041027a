//! What a plan does to the ends that have no sure joint, and to whatever those face.

use super::Plan;
use super::constraints::Violation;
use super::limit::STILL;
use super::may_move::{MayMove, is_unbridged};
use crate::geometry::Vec3;
use crate::geometry::lines::closest_on_segment;
use crate::model::naming::noun;
use crate::model::network::{Anchor, End, Fit, Joint, Onward, anchors, ends, walk};
use crate::model::{Building, Edit, ElementId, PartKind};
use crate::scene::Layout;
use crate::words::counted;
use rustc_hash::FxHashSet;

/// An end may be meant for a fitting that is no further ahead than this.
const MEANT_FOR: f64 = 0.25;

/// Whether an anchor of `id` is still where it was, on that element or on a part that takes its place.
fn stays(layout: &Layout, plan: &Plan, id: ElementId, anchor: &Anchor) -> bool {
    let building = &layout.building;
    let is_on = |line: [Vec3; 2]| match anchor.is_on_side {
        true => closest_on_segment(anchor.point, line).distance(anchor.point) <= STILL,
        false => line.iter().any(|end| end.distance(anchor.point) <= STILL),
    };
    let origin = building.origin(id);
    let is_replaced = plan.refit.removed.contains(&id);
    let mut edits = plan.edits.iter().filter(|(other, _)| *other == if is_replaced { origin } else { id });
    let Some((moved, edit)) = edits.next() else {
        let pieces = plan.refit.parts.iter().filter(|new| building.system(new.origin) == building.system(origin));
        let mut could_hold = pieces.filter(|new| !anchor.is_on_side || new.part.kind == PartKind::Straight);
        return could_hold.any(|new| is_on(new.part.ports.map(|port| port.center)));
    };
    let element = building.element(*moved);
    match edit.spine(element) {
        Some(spine) if anchor.is_on_side || spine.ends.len() == ends(layout, id).len() => is_on(spine.ends),
        _ => *edit == layout.edit(id),
    }
}

/// Each anchor that a plan moves, with its element.
fn moved_anchors<'a>(layout: &'a Layout, plan: &'a Plan) -> impl Iterator<Item = (ElementId, Anchor)> + 'a {
    // A straight that the plan restores has no ends yet. Those of its pieces count.
    let present = plan.touched().filter(|&id| layout.is_present(id));
    let all = present.flat_map(|id| anchors(layout, id).into_iter().map(move |anchor| (id, anchor)));
    all.filter(|(id, anchor)| !stays(layout, plan, *id, anchor))
}

/// A harm for each anchor that the plan moves and may not.
pub(super) fn loosened(layout: &Layout, plan: &Plan, may_move: MayMove) -> Vec<Violation> {
    let mut violations = Vec::new();
    for (id, anchor) in moved_anchors(layout, plan) {
        if let Some(limit) = may_move.limit_at(layout, id, &anchor) {
            violations.push(Violation { mover: id, body: layout.solid(id).obb, point: anchor.point, limit });
        }
    }
    violations
}

/// One of the `changed` parts that hangs on the rest of its service only across gaps, of which one is a missing fitting.
pub(super) fn adrift(layout: &Layout, changed: impl Iterator<Item = ElementId>) -> Option<ElementId> {
    let building = &layout.building;
    let is_changed = |id: ElementId| building.is_part(id) || layout.edit(id) != Edit::NONE;
    let mut held = FxHashSet::default();
    for start in changed.filter(|&id| building.element(id).role.is_part()) {
        if held.contains(&start) {
            continue;
        }
        let mut has_gap = false;
        let together = walk(layout, [start], |next, joint| match next.element {
            _ if is_unbridged(layout, joint) => {
                has_gap = true;
                Onward::Skip
            }
            id if is_changed(id) => Onward::Continue,
            _ if joint.fit == Fit::Gasket => Onward::Skip,
            _ => Onward::Stop,
        });
        let holds = |id: ElementId| !is_changed(id) || !building.element(id).role.is_part();
        if has_gap && !together.iter().any(|part| holds(part.element)) {
            return Some(start);
        }
        held.extend(together.iter().map(|part| part.element));
    }
    None
}

/// An end that stays, and points at a `fitting` that is to move. Its own joint is only a guess, so it may be meant for that.
pub(super) fn pointing_at(layout: &Layout, fitting: ElementId, stays: impl Fn(ElementId) -> bool) -> Option<ElementId> {
    let building = &layout.building;
    let obb = layout.solid(fitting).obb;
    let points_at_it = |end: &End| {
        let is_near = obb.clip_line(end.at, end.outward).is_some_and(|[enter, leave]| leave > 0.0 && enter < MEANT_FOR);
        is_near && end.joints.iter().any(Joint::is_doubtful)
    };
    layout.near(&obb.aabb().grown(MEANT_FOR)).into_iter().find(|&other| {
        building.element(other).trade == building.element(fitting).trade
            && stays(other)
            && ends(layout, other).iter().any(points_at_it)
    })
}

/// What a person must be told about the open ends of a plan.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LooseEnds {
    /// The open ends that it moves, each with its element and where it was.
    pub moved: Vec<(ElementId, Vec3)>,
    /// The services that are left behind by an open end that faced them, or that they faced.
    pub left_behind: Vec<ElementId>,
}

impl LooseEnds {
    pub fn of(layout: &Layout, plan: &Plan) -> Self {
        let mut loose = Self::default();
        for (id, anchor) in moved_anchors(layout, plan) {
            if ends(layout, id).iter().any(|end| end.is_open() && end.at == anchor.point) {
                loose.moved.push((id, anchor.point));
            }
            let goes_too = |other: &ElementId| plan.edits.iter().any(|(moved, _)| moved == other);
            loose.left_behind.extend(anchor.leaves.filter(|other| !goes_too(other) && layout.is_present(*other)));
        }
        loose.left_behind.sort_unstable();
        loose.left_behind.dedup();
        loose
    }

    /// Such as `moves 2 open ends and leaves the pump behind`. `None` if there is nothing to tell.
    pub fn words(&self, building: &Building) -> Option<String> {
        let moved = (!self.moved.is_empty()).then(|| format!("moves {}", counted(self.moved.len(), "open end")));
        let left = match self.left_behind[..] {
            [] => None,
            [only] => Some(format!("leaves the {} behind", noun(building, only))),
            _ => Some(format!("leaves {} behind", counted(self.left_behind.len(), "service"))),
        };
        [moved, left].into_iter().flatten().reduce(|first, second| format!("{first} and {second}"))
    }
}
