//! Passing a move along a run so that every joint stays shut.
//!
//! The unknowns are the displacements of the joints. A fitting makes all of its joints move alike.
//! A straight makes them move alike across its axis, and takes up the rest by changing length. A
//! flexible duct asks nothing. The move spreads from the selection until nothing more changes.

use super::limit::{Cause, Limit, Mode, OPEN_JOINT};
use crate::geometry::Vec3;
use crate::model::network::{Graph, Joint};
use crate::model::{Edit, ElementId, Role, Spine};
use crate::scene::{JointKey, Layout};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// A straight may not be shortened below this.
pub(super) const SHORTEST_STRAIGHT: f64 = 0.025;
/// One end of a flexible duct may move this share of its span relative to the other.
pub(super) const FLEXIBLE_SHARE: f64 = 0.5;
const LONGEST_FLEXIBLE: f64 = 1.5;
/// What is left of a move below this share of it comes from slightly skew axes, and is not passed on.
const NEGLIGIBLE_SHARE: f64 = 0.002;
/// An element reached this often is in a loop that does not settle.
const MAX_VISITS: u32 = 24;
/// At most this share of an open joint's gap is left at any joint, so that several such never add up to one.
const NEGLIGIBLE_GAP_SHARE: f64 = 0.3;
/// Lengths that differ by less than this differ only by rounding.
const ROUNDING: f64 = 1e-9;
/// A joint that was a little open already has got worse only if it opens by more than this.
const WORSE_BY: f64 = 1e-6;

/// How an element follows the move.
#[derive(Clone, Copy, Default)]
struct Follower {
    visits: u32,
    /// For a straight, only the part across its axis.
    shift: Vec3,
}

struct Solver<'a> {
    layout: &'a Layout,
    selected: FxHashSet<ElementId>,
    by: Vec3,
    mode: Mode,
    negligible: f64,
    shifts: FxHashMap<JointKey, Vec3>,
    reached: FxHashMap<ElementId, Follower>,
    /// Elements that are still to follow one of their joints.
    open: VecDeque<(ElementId, JointKey, &'a Joint)>,
}

pub(super) fn solve(
    layout: &Layout,
    selection: &[ElementId],
    by: Vec3,
    mode: Mode,
) -> Result<Vec<(ElementId, Edit)>, Limit> {
    let building = &layout.building;
    let mut selected = FxHashSet::default();
    let hosts = selection.iter().map(|&id| building.host_or_self(id));
    let selection: Vec<ElementId> = hosts.filter(|&id| selected.insert(id)).collect();
    let negligible = (by.length() * NEGLIGIBLE_SHARE).min(NEGLIGIBLE_GAP_SHARE * OPEN_JOINT) + ROUNDING;
    let mut solver = Solver {
        layout,
        selected,
        by,
        mode,
        negligible,
        shifts: Default::default(),
        reached: Default::default(),
        open: VecDeque::new(),
    };
    for &id in &selection {
        for (key, joint) in layout.intact_joints(id) {
            solver.shifts.insert(key, by);
            solver.open.push_back((joint.other(id), key, joint));
        }
    }
    while let Some((id, key, joint)) = solver.open.pop_front() {
        solver.pass_on(id, key, joint)?;
    }

    let mut followers: Vec<ElementId> = solver.reached.keys().copied().collect();
    followers.sort_unstable();
    let mut edits = Vec::new();
    let moves =
        selection.iter().map(|&id| (id, [by; 2])).chain(followers.into_iter().map(|id| (id, solver.end_shifts(id))));
    for (id, ends) in moves.filter(|(_, ends)| ends.iter().any(|shift| shift.length() > ROUNDING)) {
        for member in std::iter::once(id).chain(layout.insulation_on(id)) {
            if layout.is_locked(member) {
                return Err(Limit { element: member, cause: Cause::Locked });
            }
            edits.push((member, layout.edit(member).with_ends_moved(ends)));
        }
    }
    check_limits(layout, &edits)?;
    Ok(edits)
}

impl Solver<'_> {
    fn shift(&self, joint: JointKey) -> Vec3 {
        self.shifts.get(&joint).copied().unwrap_or_default()
    }

    fn spine(&self, id: ElementId) -> Option<Spine> {
        self.layout.edit(id).spine(self.layout.building.element(id))
    }

    fn holds_plant(&self, id: ElementId) -> bool {
        let may_travel = self.mode == Mode::WithEquipment && !self.layout.building.element(id).trade.is_fabric();
        !may_travel && self.layout.mount(id).is_none()
    }

    /// Makes an element follow one of its joints, and its other joints follow it.
    fn pass_on(&mut self, id: ElementId, from: JointKey, joint: &Joint) -> Result<(), Limit> {
        let shift = self.shift(from);
        let role = self.layout.building.element(id).role;
        let axis = match self.spine(id) {
            Some(spine) if role == Role::Straight => spine.axis(),
            _ => Vec3::ZERO,
        };
        let across = |vector: Vec3| vector - axis * axis.dot(vector);
        let held = match role {
            _ if self.selected.contains(&id) => Some((self.by, Cause::Loop)),
            _ if self.layout.is_locked(id) => Some((Vec3::ZERO, Cause::Locked)),
            Role::Equipment if self.holds_plant(id) => Some((Vec3::ZERO, Cause::Equipment)),
            _ => None,
        };
        if let Some((fixed, cause)) = held {
            let strain = if joint.on_side && joint.elements[1] == id { across(shift - fixed) } else { shift - fixed };
            return if strain.length() > 2.0 * self.negligible { Err(Limit { element: id, cause }) } else { Ok(()) };
        }
        let follower = self.reached.entry(id).or_default();
        follower.visits += 1;
        follower.shift = if across(shift).length() <= self.negligible { Vec3::ZERO } else { across(shift) };
        if follower.visits > MAX_VISITS + self.layout.joints_of(id).count() as u32 {
            return Err(Limit { element: id, cause: Cause::Loop });
        }
        if role != Role::Flexible {
            for (key, joint) in self.layout.intact_joints(id) {
                let lag = across(shift - self.shift(key));
                if lag.length() > self.negligible {
                    *self.shifts.entry(key).or_default() += lag;
                    self.open.push_back((joint.other(id), key, joint));
                }
            }
        }
        Ok(())
    }

    /// How the two ends of an element that the move has reached are displaced.
    fn end_shifts(&self, id: ElementId) -> [Vec3; 2] {
        let element = self.layout.building.element(id);
        let own = self.reached[&id].shift;
        let (Some(original), Some(now)) = (element.spine, self.spine(id)) else { return [own; 2] };
        let flexible = element.role == Role::Flexible;
        let mut ends = [if flexible { Vec3::ZERO } else { own }; 2];
        for (key, joint) in
            self.layout.intact_joints(id).filter(|(_, joint)| !(joint.on_side && joint.elements[1] == id))
        {
            let shift = self.shift(key);
            let along =
                Some(shift.project_onto_normalized(now.axis())).filter(|along| along.length() > self.negligible);
            ends[original.nearest_end(joint.point_on(id))] =
                if flexible { shift } else { own + along.unwrap_or_default() };
        }
        ends
    }
}

/// Whether a flexible duct can take on `edit`. With `may_lengthen` a longer one may be put in its place.
pub(super) fn may_bend(layout: &Layout, id: ElementId, edit: &Edit, may_lengthen: bool) -> bool {
    let element = layout.building.element(id);
    let Some((own, now)) = element.spine.zip(edit.spine(element)) else { return false };
    let most_bend = (own.length() * FLEXIBLE_SHARE).max(layout.edit(id).stretch.length());
    let is_longer = (own.length()..=LONGEST_FLEXIBLE).contains(&now.length()) && now.axis().dot(own.axis()) > 0.0;
    edit.stretch.length() <= most_bend || (may_lengthen && is_longer)
}

fn check_limits(layout: &Layout, edits: &[(ElementId, Edit)]) -> Result<(), Limit> {
    let building = &layout.building;
    let planned: FxHashMap<ElementId, Edit> = edits.iter().copied().collect();
    for &(id, edit) in edits {
        let element = building.element(id);
        let before = layout.edit(id);
        if let Some(spine) = element.spine
            && !edit.same_shape(&before)
        {
            let length = |edit: &Edit| spine.length() + edit.stretch.dot(spine.axis());

            match element.role {
                Role::Straight if length(&edit) < SHORTEST_STRAIGHT.min(length(&before)) - ROUNDING => {
                    return Err(Limit { element: id, cause: Cause::TooShort });
                }
                Role::Flexible if !may_bend(layout, id, &edit, false) => {
                    return Err(Limit { element: id, cause: Cause::OverBent });
                }
                _ => {}
            }
        }
        for (_, joint) in layout.intact_joints(id) {
            let after = joint.elements.map(|id| planned.get(&id).copied().unwrap_or_else(|| layout.edit(id)));
            let before = || joint.elements.map(|id| layout.edit(id));
            let elements = building.both(joint.elements);
            let gap = joint.opening(elements, after);
            if gap > OPEN_JOINT && gap > joint.opening(elements, before()) + WORSE_BY {
                return Err(Limit {
                    element: joint.elements[0],
                    cause: if joint.on_side { Cause::OffHost } else { Cause::Loop },
                });
            }
        }
    }
    Ok(())
}
