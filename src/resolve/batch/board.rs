//! The fixes that stand, with the layout that they lead to. Any of them can be taken back, with those that rest on it.

use super::goal::{Goal, GoalIndex};
use super::planned::PlannedFix;
use crate::geometry::{Aabb, BoxIndex};
use crate::model::network::Joint;
use crate::model::rules::Keep;
use crate::model::{Edit, ElementId, Pair, pair};
use crate::resolve::Plan;
use crate::scene::Layout;
use std::collections::BTreeSet;

/// How the layout stood where a plan has changed it.
pub(super) struct Undo {
    edits: Vec<(ElementId, Edit)>,
    joints: Vec<(Pair, Option<Joint>)>,
}

impl Undo {
    pub fn apply(&self, layout: &mut Layout) {
        layout.assume(&self.edits);
        for &(both, earlier) in &self.joints {
            layout.assume_joint(both, earlier);
        }
    }
}

/// Carries a plan out. Returns the goals that it has ended, and how to undo it.
pub(super) fn carry_out(layout: &mut Layout, index: &GoalIndex, plan: &Plan) -> (Vec<Goal>, Undo) {
    let mut goals = index.at_stake(layout, plan);
    let mut edits = Vec::from_iter(plan.touched().map(|id| (id, layout.edit(id))));
    // A joint of a new part ends with that part.
    let of_old =
        plan.refit.joints.iter().filter_map(|joint| Some(pair(joint.holders[0].old()?, joint.holders[1].old()?)));
    let joints = of_old.map(|both| (both, layout.made_joint(both))).collect();
    edits.extend(plan.refit.restored.iter().map(|&id| (id, layout.edit(id))));
    edits.extend(plan.assume_in(layout).into_iter().map(|id| (id, Edit::REMOVED)));
    goals.retain(|goal| !goal.is_open(layout));
    (goals, Undo { edits, joints })
}

pub(super) struct Standing {
    pub planned: PlannedFix,
    pub undo: Undo,
    /// The later fixes that rest on it, whether they still stand or not.
    dependents: Vec<usize>,
}

/// A fix is known by its place, which no other gets when it is taken back.
pub(super) struct Board {
    pub layout: Layout,
    fixes: Vec<Option<Standing>>,
    footprints: BoxIndex<usize>,
    /// How often fixes have been made or taken back, and where each edition differs from the one before.
    pub edition: usize,
    changes: BoxIndex<usize>,
}

impl Board {
    pub fn new(layout: Layout) -> Self {
        Self { layout, fixes: Vec::new(), footprints: BoxIndex::default(), edition: 0, changes: BoxIndex::default() }
    }

    /// The place that the next fix will get.
    pub fn next_place(&self) -> usize {
        self.fixes.len()
    }

    pub fn get(&self, place: usize) -> Option<&Standing> {
        self.fixes[place].as_ref()
    }

    /// The places of the fixes that have changed anything in these boxes, whether they still stand or not.
    pub fn near(&self, boxes: &[Aabb]) -> BTreeSet<usize> {
        self.footprints.near(boxes).collect()
    }

    pub fn has_changed_near(&self, boxes: &[Aabb], since: usize) -> bool {
        self.changes.near(boxes).any(|edition| edition > since)
    }

    /// Its own place, and those of all the fixes that could not stand without it.
    pub fn with_dependents(&self, place: usize) -> BTreeSet<usize> {
        let mut found = BTreeSet::new();
        let mut waiting = vec![place];
        while let Some(place) = waiting.pop() {
            if let Some(standing) = self.get(place)
                && found.insert(place)
            {
                waiting.extend(&standing.dependents);
            }
        }
        found
    }

    /// A fork of the layout without some fixes. They must include all that rest on them.
    pub fn without(&self, places: &BTreeSet<usize>) -> Layout {
        let mut layout = self.layout.clone();
        for standing in places.iter().rev().filter_map(|&place| self.get(place)) {
            standing.undo.apply(&mut layout);
        }
        layout
    }

    /// Takes `layout`, which is the board's own without the fixes at `taken_back`, and with those that are `made`.
    pub fn exchange(&mut self, layout: Layout, taken_back: &BTreeSet<usize>, made: Vec<(PlannedFix, Undo)>) {
        self.layout = layout;
        self.edition += 1;
        let margin = widest_gap(&self.layout);
        for standing in taken_back.iter().filter_map(|&place| self.fixes[place].take()) {
            for bounds in standing.planned.footprint(margin) {
                self.changes.insert(&bounds, self.edition);
            }
        }
        for (planned, undo) in made {
            let place = self.next_place();
            let footprint = planned.footprint(margin);
            for earlier in self.near(&footprint) {
                if let Some(standing) = &mut self.fixes[earlier]
                    && planned.rests_on(&standing.planned)
                {
                    standing.dependents.push(place);
                }
            }
            for bounds in &footprint {
                self.footprints.insert(bounds, place);
                self.changes.insert(bounds, self.edition);
            }
            self.fixes.push(Some(Standing { planned, undo, dependents: Vec::new() }));
        }
    }

    /// Takes back each fix whose conflicts a later one has ended as well, by moving their other elements.
    pub fn drop_needless(&mut self) {
        for place in (0..self.next_place()).rev() {
            let Some(own) = self.get(place).map(|standing| &standing.planned) else { continue };
            let moves_obstacle = |&other: &usize| {
                let is_obstacle = |id: ElementId| own.goals.iter().any(|goal| goal.origins.contains(&id));
                other > place && self.get(other).is_some_and(|later| later.planned.changed().any(is_obstacle))
            };
            let Some(later) = self.near(&own.footprint(0.0)).into_iter().rfind(moves_obstacle) else { continue };
            let alone = BTreeSet::from([place]);
            if self.with_dependents(place) != alone {
                continue;
            }
            let layout = self.without(&alone);
            if own.goals.iter().all(|goal| !goal.is_open(&layout)) {
                let goals = own.goals.clone();
                self.exchange(layout, &alone, Vec::new());
                self.fixes[later].iter_mut().for_each(|standing| standing.planned.goals.extend(&goals));
            }
        }
    }

    /// In the order in which they are to be made.
    pub fn into_fixes(self) -> Vec<PlannedFix> {
        self.fixes.into_iter().flatten().map(|standing| standing.planned).collect()
    }
}

/// Two fixes that are further apart than this cannot affect each other.
fn widest_gap(layout: &Layout) -> f64 {
    let rules = layout.rules();
    // No fix moves a floor.
    let clearances = rules.rules.iter().filter(|rule| rule.keeps != Keep::Headroom).filter_map(|rule| rule.clearance);
    clearances.fold(rules.fixes.gap.max(rules.limits.clearance), f64::max)
}
