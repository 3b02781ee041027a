//! Trying moves of one element against everything around it, with the engine's own test.

use super::conduct::breaches;
use super::{Limit, Mode, Plan};
use crate::geometry::{Solid, Vec3};
use crate::model::rules::checker::Finding;
use crate::model::{ElementId, Pair, Role, pair};
use crate::narrow_phase::Kind;
use crate::scene::Layout;
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

/// Offsets near a blocked one are passed over untested, so their radius is kept this much too small.
const CERTAINTY: f64 = 0.001;
/// How many recent obstacles are tried first. Nearby moves usually fail on the same one.
const REMEMBERED: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Free,
    /// Nothing is hit, but something is closer than its clearance.
    TooClose(ElementId),
    /// `other` is hit, and so it is by every move within `radius` of this one.
    Blocked {
        other: ElementId,
        radius: f64,
    },
    /// The run cannot follow, or may not go there.
    Limited(Limit),
}

impl Outcome {
    pub fn blocker(&self) -> Option<ElementId> {
        match *self {
            Self::Free => None,
            Self::TooClose(other) | Self::Blocked { other, .. } | Self::Limited(Limit { element: other, .. }) => {
                Some(other)
            }
        }
    }
}

/// All that a move leaves undone or makes worse.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// The targets that the element still clashes with.
    pub remaining: Vec<ElementId>,
    /// Clashes that did not exist before: the mover, then what it meets.
    pub created: Vec<[ElementId; 2]>,
}

pub struct Trial<'a> {
    pub layout: &'a Layout,
    pub element: ElementId,
    /// The elements that it must come clear of. Any other clash that exists now may stay.
    pub targets: Vec<ElementId>,
    mode: Mode,
    existing: FxHashMap<Pair, Option<Kind>>,
    recent: Vec<[ElementId; 2]>,
}

/// A plan whose solids are made only when needed, since most moves fail on the first test.
struct Moved<'a> {
    layout: &'a Layout,
    plan: &'a Plan,
    solids: FxHashMap<ElementId, (usize, OnceCell<Solid>)>,
}

impl<'a> Moved<'a> {
    fn new(layout: &'a Layout, plan: &'a Plan) -> Self {
        Self {
            layout,
            plan,
            solids: plan.moved().enumerate().map(|(place, id)| (id, (place, OnceCell::new()))).collect(),
        }
    }

    fn solid(&self, id: ElementId) -> &Solid {
        match self.solids.get(&id) {
            Some((place, solid)) => solid.get_or_init(|| self.layout.solid_under(id, &self.plan.edits[*place].1)),
            None => self.layout.solid(id),
        }
    }

    fn joins(&self, a: ElementId, b: ElementId) -> bool {
        let edit = |id: ElementId| match self.solids.get(&id) {
            Some((place, _)) => self.plan.edits[*place].1,
            None => self.layout.edit(id),
        };
        self.layout.joins_under(a, b, edit)
    }

    /// Every pair that the plan might have changed, those among the movers last.
    fn pairs(&self) -> impl Iterator<Item = [ElementId; 2]> + '_ {
        let with_others = self.plan.moved().flat_map(|id| {
            let near = self.layout.candidates(id, self.solid(id)).into_iter();
            near.filter(|other| !self.solids.contains_key(other)).map(move |other| [id, other])
        });
        let among_movers = self.plan.moved().enumerate().flat_map(move |(place, id)| {
            let bounds = self.solid(id).obb.aabb().grown(self.layout.checker.widest_clearance(id).unwrap_or_default());
            let later = self.plan.moved().skip(place + 1);
            later.filter(move |&other| bounds.overlaps(&self.solid(other).obb.aabb())).map(move |other| [id, other])
        });
        with_others.chain(among_movers)
    }
}

impl<'a> Trial<'a> {
    pub fn new(layout: &'a Layout, element: ElementId, targets: Vec<ElementId>, mode: Mode) -> Self {
        let recent = targets.iter().take(REMEMBERED).map(|&other| [element, other]).collect();
        Self { layout, element, targets, mode, existing: FxHashMap::default(), recent }
    }

    pub fn plan(&self, by: Vec3) -> Result<Plan, Limit> {
        Plan::whole(self.layout, &[self.element], by, self.mode)
    }

    fn is_target(&self, [a, b]: [ElementId; 2]) -> bool {
        (a == self.element && self.targets.contains(&b)) || (b == self.element && self.targets.contains(&a))
    }

    /// The finding on a pair, if it counts against the move.
    fn fault(&mut self, moved: &Moved, [a, b]: [ElementId; 2]) -> Option<Finding> {
        let layout = self.layout;
        if !layout.is_present(b) {
            return None;
        }
        let solids = [moved.solid(a), moved.solid(b)];
        let finding = layout.checker.clash(&layout.building, [a, b], solids, |a, b| moved.joins(a, b))?;
        if self.is_target([a, b]) {
            return Some(finding);
        }
        let before =
            *self.existing.entry(pair(a, b)).or_insert_with(|| layout.clash(a, b).map(|found| found.verdict.kind));
        let worse = before.is_none_or(|kind| kind == Kind::Clearance && finding.verdict.kind != Kind::Clearance);
        worse.then_some(finding)
    }

    /// Whether the move clears the targets and creates nothing. With `thorough`, a pair that is too
    /// close does not end the search for one that is hit.
    pub fn outcome(&mut self, by: Vec3, thorough: bool) -> Outcome {
        let plan = match self.plan(by) {
            Ok(plan) => plan,
            Err(limit) => return Outcome::Limited(limit),
        };
        let moved = Moved::new(self.layout, &plan);
        let mut outcome = Outcome::Free;
        let suspects = self.recent.clone();
        let unmoved_targets: Vec<_> =
            self.targets.iter().map(|&other| [self.element, other]).filter(|_| plan.edits.is_empty()).collect();
        for [id, other] in
            suspects.iter().copied().chain(unmoved_targets).chain(moved.pairs().filter(|pair| !suspects.contains(pair)))
        {
            let Some(finding) = self.fault(&moved, [id, other]) else { continue };
            self.recent.retain(|&known| known != [id, other]);
            self.recent.insert(0, [id, other]);
            self.recent.truncate(REMEMBERED);
            if finding.verdict.kind != Kind::Clearance {
                // Only the element itself is known to move by exactly `by`, and only against what stays.
                // A shorter move might not tear the joint that excuses a neighbour.
                let certain = id == self.element && self.stays(other) && !self.layout.joins(id, other);
                let radius =
                    if certain { finding.verdict.at_least - finding.limits.tolerance - CERTAINTY } else { 0.0 };
                return Outcome::Blocked { other, radius };
            }
            outcome = Outcome::TooClose(other);
            if !thorough {
                break;
            }
        }
        let breach = || breaches(self.layout, &plan, self.element).first().map(|harm| Outcome::Limited(harm.limit));
        (outcome == Outcome::Free).then(breach).flatten().unwrap_or(outcome)
    }

    fn stays(&self, id: ElementId) -> bool {
        self.mode == Mode::Rigid || self.layout.building.element(id).role == Role::Other
    }

    pub fn tally(&mut self, plan: &Plan) -> Tally {
        let moved = Moved::new(self.layout, plan);
        let mut tally = Tally::default();
        for [id, other] in moved.pairs() {
            match self.fault(&moved, [id, other]) {
                Some(_) if self.is_target([id, other]) => {
                    tally.remaining.push(if id == self.element { other } else { id })
                }
                Some(_) => tally.created.push([id, other]),
                None => {}
            }
        }
        tally
    }
}
