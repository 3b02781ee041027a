//! Proposing a fix in one direction, and mending the proposal until it does no harm.

use super::audit::Audit;
use super::brief::{Brief, Means};
use super::crew::{Crew, Task, distance_past};
use super::effect::{Fix, FixKind};
use crate::geometry::{Obb, Vec3, across};
use crate::model::{ElementId, Profile, Role};
use crate::narrow_phase::measure;
use crate::resolve::anchoring::loosened;
use crate::resolve::conduct::{Harm, breaches};
use crate::resolve::reroute::{Router, Size, bow};
use crate::resolve::{Cause, Limit, Mode, Plan};
use crate::scene::Layout;

/// Offsets are multiples of this.
const ROUND: f64 = 0.005;
/// How often a proposal is taken past one more obstacle, and how often it gets more cuts at one distance.
const MOST_STEPS: usize = 5;
const MOST_REPAIRS: usize = 5;
/// How often a crew is joined by more of what is in its way.
const MOST_RECRUITS: usize = 3;
/// The middle of a flexible duct is tried at these multiples of its way out, since the clash is seldom at the middle.
const BOW_FACTORS: [f64; 6] = [1.0, 1.5, 2.25, 3.5, 5.0, 8.0];

/// How much of the run goes along.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Extent {
    /// As much as can. It is cut only where something holds it.
    Whole,
    /// As little as there is room for.
    Least,
}

pub(super) struct Search<'a> {
    pub audit: &'a Audit<'a>,
    pub brief: &'a Brief,
    /// The installation gap to aim for.
    pub gap: f64,
    /// A proposal that leaves less than the gap is mended like any other.
    pub insists_on_gap: bool,
}

fn rounded_up(distance: f64) -> f64 {
    (distance / ROUND - 1e-3).ceil().max(1.0) * ROUND
}

impl Search<'_> {
    fn layout(&self) -> &Layout {
        self.audit.layout
    }

    /// A limit as a harm that is done at no one place.
    fn refusal(&self, mover: ElementId, limit: Limit) -> Vec<Harm> {
        let body = self.layout().solid(mover).obb;
        vec![Harm { mover, body, point: body.center, limit }]
    }

    /// The fix, or all that is wrong with the plan.
    pub fn confirm(&self, plan: Plan, kind: FixKind, tasks: &[Task], movers: &[ElementId]) -> Result<Fix, Vec<Harm>> {
        let layout = self.layout();
        let refuse = |harms: Vec<Harm>| if harms.is_empty() { Ok(()) } else { Err(harms) };
        if !self.brief.means.contains(&Means::of(kind)) {
            return Err(self.refusal(movers[0], Limit { element: movers[0], cause: Cause::NotAllowed }));
        }
        refuse(breaches(layout, &plan, self.brief.element))?;
        // A rigid move is asked to leave its run.
        if self.brief.mode != Mode::Rigid {
            refuse(loosened(layout, &plan, self.brief.freedom(layout)))?;
        }
        let mut after = self.audit.of(&plan);
        refuse(std::mem::take(&mut after.harms))?;
        let stays = |&[mover, element]: &Task| {
            let body = layout.solid(mover).obb.moved(plan.by);
            Harm { mover, body, point: body.center, limit: Limit { element, cause: Cause::Stays } }
        };
        refuse(tasks.iter().filter(|&&task| !after.has_cleared(task)).map(stays).collect())?;
        let (gap, crowded) = after.gaps(if self.insists_on_gap { self.gap } else { 0.0 });
        refuse(crowded)?;
        let left = self.brief.clashes.iter().copied().filter(|&clash| !after.has_cleared(clash)).collect();
        Ok(Fix { left, ..Fix::of(layout, plan, kind, movers, &after, gap) })
    }

    /// Takes the crew along `way`, past one obstacle after another. Fails with what stopped its first proposal.
    pub fn shift(&self, crew: &Crew, way: Vec3, extent: Extent) -> Result<Fix, Limit> {
        self.shift_from(crew, way, extent, crew.distance(way, None, [self.gap, self.brief.reach]))
    }

    /// The same, as one offset with those that the crew's straights have near by. `None` if that makes no fix.
    pub fn shift_level(&self, crew: &Crew, way: Vec3) -> Option<Fix> {
        let levelled = crew.levelled(way)?;
        let distance = crew.distance(way, None, [self.gap, self.brief.reach]).max(levelled.least_to_level());
        self.shift_from(&levelled, way, Extent::Least, distance).ok()
    }

    fn shift_from(&self, crew: &Crew, way: Vec3, extent: Extent, mut distance: f64) -> Result<Fix, Limit> {
        if extent == Extent::Least {
            distance = distance.max(Router::new(self.layout(), crew.request(way, None)).least_rise(way));
        }
        let mut first_limit = None;
        for _ in 0..MOST_STEPS {
            distance = rounded_up(distance);
            if distance > self.brief.reach + 1e-9 {
                break;
            }
            let harms = match self.route(crew, way * distance, None, extent) {
                Ok(fix) => return Ok(fix),
                Err(harms) => harms,
            };
            first_limit.get_or_insert(harms[0].limit);
            if let Some(fix) = self.route_with_blockers(crew, way * distance, &harms, extent) {
                return Ok(fix);
            }
            let further = harms
                .iter()
                .map(|harm| self.distance_past(harm, way))
                .try_fold(0.0, |most, next| Some(next?.max(most)));
            let Some(further) = further else { break };
            distance += further.max(ROUND);
        }
        Err(first_limit.unwrap_or(Limit { element: crew.tasks[0][1], cause: Cause::OutOfReach }))
    }

    /// Tries again with the parts of the crew's own run that have stood in its way, so that the two keep their spacing.
    fn route_with_blockers(&self, crew: &Crew, by: Vec3, harms: &[Harm], extent: Extent) -> Option<Fix> {
        let blockers = |harms: &[Harm]| -> Option<Vec<ElementId>> {
            let is_blocked = |harm: &Harm| matches!(harm.limit.cause, Cause::InTheWay | Cause::Deeper | Cause::Crowds);
            harms.iter().map(|harm| is_blocked(harm).then_some(harm.limit.element)).collect()
        };
        let mut larger = crew.joined_by(&blockers(harms)?)?;
        for _ in 0..MOST_RECRUITS {
            match self.route(&larger, by, None, extent) {
                Ok(fix) => return Some(fix),
                Err(harms) => larger = larger.joined_by(&blockers(&harms)?)?,
            }
        }
        None
    }

    /// How much further a harm's mover must go. `None` if going on would not help.
    fn distance_past(&self, harm: &Harm, way: Vec3) -> Option<f64> {
        let layout = self.layout();
        let Limit { element, cause } = harm.limit;
        let is_passable = matches!(cause, Cause::InTheWay | Cause::Deeper | Cause::Crowds)
            && !layout.building.element(element).construct.is_sheet();
        let clearance = layout.checker.limits([harm.mover, element]).map_or(0.0, |limits| limits.clearance);
        is_passable
            .then(|| distance_past(layout, &harm.body, element, way, [self.gap.max(clearance), self.brief.reach]))?
    }

    /// Gives the crew's duct the deepest section that passes. With `holds_far_side`, only one whose far side stays.
    pub fn flatten(&self, crew: &Crew, way: Vec3, holds_far_side: bool) -> Option<Fix> {
        let limits = &self.layout().rules().fixes;
        let (now, side) = crew.duct(way).filter(|_| self.brief.means.contains(&Means::Resizes))?;
        let depth = now.size()[side];
        let deepest = (depth / limits.size_step - 0.5).floor() as u32;
        let sizes = (1..=deepest).rev().map(|steps| f64::from(steps) * limits.size_step);
        let profiles = sizes.map_while(|size| [Size::Width, Size::Height][side](size).profile(&now, limits));
        let proposals = profiles.filter_map(|profile| {
            let held = (depth - profile.size()[side]) / 2.0;
            let needed = crew.distance(way, Some(profile), [self.gap, self.brief.reach]);
            let distance = if needed <= held + 1e-6 { held } else { held + rounded_up(needed - held) };
            (distance <= self.brief.reach && (distance == held || !holds_far_side)).then_some((profile, distance))
        });
        let mut proposals = proposals.take(if holds_far_side { 1 } else { MOST_STEPS });
        proposals.find_map(|(profile, distance)| self.route(crew, way * distance, Some(profile), Extent::Least).ok())
    }

    /// Fails with the harms that no cut can spare, of which there is at least one.
    fn route(&self, crew: &Crew, by: Vec3, profile: Option<Profile>, extent: Extent) -> Result<Fix, Vec<Harm>> {
        let layout = self.layout();
        let movers = crew.movers();
        let is_loose = |&id: &ElementId| {
            layout.building.element(id).role == Role::Fitting && layout.intact_joints(id).next().is_none()
        };
        if let Some(element) = movers.iter().copied().find(is_loose) {
            return Err(self.refusal(element, Limit { element, cause: Cause::Loose }));
        }
        if let Some(element) = crew.barrier(by, profile) {
            return Err(self.refusal(movers[0], Limit { element, cause: Cause::Jumps }));
        }
        let mut router = Router::new(layout, crew.request(by, profile));
        if extent == Extent::Least {
            router.confine();
        }
        let mut harms = Vec::new();
        for _ in 0..MOST_REPAIRS {
            let plan = router.plan().map_err(|limit| self.unroutable(crew, by, profile, limit))?;
            let kind =
                profile.map_or(if plan.refit.is_empty() { FixKind::Move } else { FixKind::Offset }, FixKind::Resize);
            harms = match self.confirm(plan, kind, &crew.tasks, &movers) {
                Ok(fix) => return Ok(fix),
                Err(harms) if matches!(harms[0].limit.cause, Cause::NotAllowed | Cause::Stays | Cause::Adrift) => {
                    return Err(harms);
                }
                Err(harms) => harms,
            };
            let unspared = router.spare(&Vec::from_iter(harms.iter().map(|harm| (harm.mover, harm.point))));
            if !unspared.is_empty() {
                return Err(unspared.into_iter().map(|index| harms[index]).collect());
            }
        }
        Err(harms)
    }

    /// Where something lies along the whole run, no cut has room. That thing then says more than what holds the run.
    fn unroutable(&self, crew: &Crew, by: Vec3, profile: Option<Profile>, limit: Limit) -> Vec<Harm> {
        let harm = |([mover, element], body): (Task, Obb)| Harm {
            mover,
            body,
            point: body.center,
            limit: Limit { element, cause: Cause::InTheWay },
        };
        let harms: Vec<Harm> = crew.obstacles(by, profile).into_iter().map(harm).collect();
        if harms.is_empty() { self.refusal(crew.tasks[0][0], limit) } else { harms }
    }

    /// The bends of a flexible duct that clear its tasks, one for each direction that does.
    pub fn bends(&self, id: ElementId, tasks: &[Task]) -> Vec<Result<Fix, Limit>> {
        let layout = self.layout();
        let escape = |&[mover, other]: &Task| {
            measure(layout.solid(mover), layout.solid(other), layout.clash(mover, other)?.verdict.kind).escape
        };
        let deepest =
            tasks.iter().filter_map(escape).max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
        let Some(spine) = layout.edit(id).spine(layout.building.element(id)) else { return Vec::new() };
        let mut ways: Vec<Vec3> = across(spine.axis()).into_iter().flat_map(|axis| [-axis, axis]).collect();
        ways.extend(deepest.try_normalize().filter(|own| ways.iter().all(|way| way.dot(*own) < 0.99)));
        let bend = |way: Vec3| {
            let mut limit = Limit { element: id, cause: Cause::OverBent };
            for factor in BOW_FACTORS {
                let plan = bow(layout, id, way * rounded_up(factor * (deepest.length() + self.gap)));
                let is_last = plan.limit.is_some();
                match self.confirm(Plan { limit: None, ..plan }, FixKind::Bend, tasks, &[id]) {
                    Ok(fix) => return Ok(fix),
                    Err(harms) if harms[0].limit.cause != Cause::Stays => limit = harms[0].limit,
                    Err(_) => {}
                }
                if is_last {
                    break;
                }
            }
            Err(limit)
        };
        ways.into_iter().map(bend).collect()
    }
}
