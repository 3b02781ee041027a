//! What a move would do, before it is made.

use super::connected;
use super::limit::{Cause, Limit, Mode, OPEN_JOINT};
use crate::geometry::{Quat, Vec3};
use crate::model::network::{Joint, Onward, left_behind, walk};
use crate::model::{Edit, ElementId, Holder, Operation, Refit, pair};
use crate::scene::{JointKey, Layout};
use std::collections::{BTreeMap, BTreeSet};

/// The furthest possible move is found to this, which is as fine as lengths are shown.
const LIMIT_PRECISION: f64 = 1e-4;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// How far the selection goes.
    pub by: Vec3,
    /// The new edit of everything that moves or stretches, the selection first.
    pub edits: Vec<(ElementId, Edit)>,
    /// The straights that it cuts into new parts.
    pub refit: Refit,
    /// Why `by` is less than what was asked.
    pub limit: Option<Limit>,
}

impl Plan {
    /// One that does nothing, because of `limit`.
    pub fn refused(limit: Limit) -> Self {
        Self { limit: Some(limit), ..Self::default() }
    }

    /// The whole move, or what prevents it.
    pub fn whole(layout: &Layout, selection: &[ElementId], by: Vec3, mode: Mode) -> Result<Self, Limit> {
        unlocked(layout, selection)?;
        let edits = match mode {
            Mode::Rigid => selection.iter().map(|&id| (id, layout.edit(id).moved(by))).collect(),
            Mode::Connected | Mode::WithEquipment => connected::solve(layout, selection, by, mode)?,
        };
        Ok(Self { by, edits, ..Self::default() })
    }

    /// As much of the move as is possible.
    pub fn furthest(layout: &Layout, selection: &[ElementId], by: Vec3, mode: Mode) -> Self {
        let mut limit = match Self::whole(layout, selection, by, mode) {
            Ok(plan) => return plan,
            Err(limit) => limit,
        };
        let mut best = Self::default();
        // In whole steps, a run stops at the very same place however far it is pulled, and so needs no new check.
        let direction = by / by.length();
        let mut possible = 0u64;
        let mut impossible = (by.length() / LIMIT_PRECISION).ceil() as u64;
        while possible + 1 < impossible {
            let steps = possible.midpoint(impossible);
            match Self::whole(layout, selection, direction * (steps as f64 * LIMIT_PRECISION), mode) {
                Ok(plan) => {
                    best = plan;
                    possible = steps;
                }
                Err(sooner) => {
                    limit = sooner;
                    impossible = steps;
                }
            }
        }
        Self { limit: Some(limit), ..best }
    }

    /// The possible move nearest to `by`, along `axes` and in whole steps of `snap` on each (zero for none).
    /// A run that is held one way can often still go the other.
    pub fn nearest(layout: &Layout, selection: &[ElementId], by: Vec3, mode: Mode, axes: &[Vec3], snap: f64) -> Self {
        let direct = Self::furthest(layout, selection, by, mode);
        let Some(limit) = direct.limit else { return direct };
        let is_another_way = |part: &Vec3| axes.len() > 1 && *part != by && *part != Vec3::ZERO;
        let parts = axes.iter().map(|&axis| by.project_onto(axis)).filter(is_another_way);
        let others = parts.map(|part| Self::furthest(layout, selection, part, mode));
        let best =
            others.fold(direct, |best, next| if next.by.distance(by) < best.by.distance(by) { next } else { best });
        if snap <= 0.0 {
            return Self { limit: Some(limit), ..best };
        }
        let stepped = |length: f64| (length / snap * (1.0 + 1e-9)).trunc() * snap;
        let round = axes.iter().map(|&axis| axis * stepped(best.by.dot(axis))).sum();
        Self { limit: Some(limit), ..Self::whole(layout, selection, round, mode).unwrap_or(best) }
    }

    /// Turns the selection, with its insulation, about `pivot`. A run cannot follow a turn.
    pub fn turn(layout: &Layout, selection: &[ElementId], turn: Quat, pivot: Vec3) -> Self {
        let all = with_insulation(layout, selection);
        let turned = |&id: &ElementId| (id, layout.edit(id).turned(layout.building.element(id), turn, pivot));
        match unlocked(layout, &all) {
            Ok(()) => Self { edits: all.iter().map(turned).collect(), ..Self::default() },
            Err(limit) => Self::refused(limit),
        }
    }

    pub fn changes_nothing(&self) -> bool {
        self.edits.is_empty() && self.refit.is_empty()
    }

    /// A copy of `layout` with the plan carried out, and the ids of its new parts there.
    pub fn carried_out(&self, layout: &Layout) -> (Layout, Vec<ElementId>) {
        let mut after = layout.clone();
        let parts = self.assume_in(&mut after);
        (after, parts)
    }

    /// Carries it out in a copy of the layout, to plan further on top of it. Returns the ids of its new parts.
    pub fn assume_in(&self, layout: &mut Layout) -> Vec<ElementId> {
        let parts = layout.assume_refit(&self.refit);
        layout.assume(&self.edits);
        parts
    }

    /// The same plan for a layout in which its elements have other ids.
    pub(super) fn renamed(&self, rename: impl Fn(ElementId) -> ElementId) -> Self {
        let edits = self.edits.iter().map(|&(id, edit)| (rename(id), edit)).collect();
        Self { edits, refit: self.refit.renamed(rename), ..*self }
    }

    /// What it touches, and what it joins new parts to.
    pub(super) fn involved(&self) -> BTreeSet<ElementId> {
        self.touched().chain(self.refit.joints.iter().flat_map(|joint| joint.holders).filter_map(Holder::old)).collect()
    }

    /// Gives its new parts ids in `layout`. Returns them, and all the operations that carry the plan out.
    pub fn reserved_in(&self, layout: &mut Layout) -> (Vec<ElementId>, Vec<Operation>) {
        let (parts, mut operations) = layout.reserve_refit(&self.refit);
        operations.extend(self.operations());
        (parts, operations)
    }

    /// Those of its edits alone.
    pub fn operations(&self) -> Vec<Operation> {
        Operation::for_edits(self.edits.iter().copied())
    }

    /// What it moves, stretches or replaces.
    pub fn touched(&self) -> impl Iterator<Item = ElementId> + '_ {
        self.moved().chain(self.refit.removed.iter().copied())
    }

    pub fn moved(&self) -> impl Iterator<Item = ElementId> + '_ {
        self.edits.iter().map(|(id, _)| *id)
    }
}

/// The operations that remove the selection with its insulation, or the lock that prevents it.
pub fn removal(layout: &Layout, selection: &[ElementId]) -> Result<Vec<Operation>, Limit> {
    let all = with_insulation(layout, selection);
    unlocked(layout, &all)?;
    Ok(all.into_iter().map(Operation::Remove).collect())
}

/// The selection, and whatever else must go back with it for its joints to stay shut.
pub fn with_their_runs(layout: &Layout, selection: &[ElementId]) -> Vec<ElementId> {
    let building = &layout.building;
    let starts = selection.iter().map(|&id| building.host_or_self(id));
    let together = walk(layout, starts, |next, joint| {
        // The element that the walk comes from goes back.
        let edits = joint.elements.map(|id| if id == next.element { layout.edit(id) } else { Edit::NONE });
        let would_open = joint.opening(building.both(joint.elements), edits) > OPEN_JOINT;
        if would_open { Onward::Continue } else { Onward::Skip }
    });
    let mut found = with_insulation(layout, &Vec::from_iter(together.iter().map(|part| part.element)));
    found.sort_unstable();
    found
}

fn with_insulation(layout: &Layout, selection: &[ElementId]) -> Vec<ElementId> {
    let insulation = selection.iter().flat_map(|&id| layout.building.insulation_on(id));
    let others = insulation.filter(|&&id| layout.is_present(id) && !selection.contains(&id));
    selection.iter().chain(others).copied().collect()
}

fn unlocked(layout: &Layout, ids: &[ElementId]) -> Result<(), Limit> {
    ids.iter().find(|&&id| layout.is_locked(id)).map_or(Ok(()), |&element| Err(Limit { element, cause: Cause::Locked }))
}

/// The joints of `ids` that stand open, each with its gap.
pub fn opened_joints(layout: &Layout, ids: impl IntoIterator<Item = ElementId>) -> Vec<(Joint, f64)> {
    let joints: BTreeMap<JointKey, &Joint> = ids.into_iter().flat_map(|id| layout.joints_of(id)).collect();
    let present = joints.into_values().filter(|joint| joint.elements.iter().all(|&id| layout.is_present(id)));
    let gaps = present.map(|joint| {
        (*joint, joint.opening(layout.building.both(joint.elements), joint.elements.map(|id| layout.edit(id))))
    });
    gaps.filter(|(_, gap)| *gap > OPEN_JOINT).collect()
}

/// How many joints of `ids` stand open, with the open ends that have been taken off what they faced.
pub fn count_tears(layout: &Layout, ids: impl IntoIterator<Item = ElementId> + Clone) -> usize {
    let parted = ids.clone().into_iter().flat_map(|id| left_behind(layout, id).map(move |other| pair(id, other)));
    opened_joints(layout, ids).len() + BTreeSet::from_iter(parted).len()
}
