//! The one judge of a fix. It compares what a plan's elements meet after it with what they met before.
//!
//! Everything is tested against everything, whatever the rules check: a fix that runs a duct through a light is none.
//! A new part is compared with the straight that it is a piece of.

use crate::geometry::mesh_pair::MeshPair;
use crate::geometry::{Obb, Vec3, sat};
use crate::model::rules::Rules;
use crate::model::rules::checker::{Checker, Finding};
use crate::model::{Construct, ElementId, Nature, Pair, Role, Trade, pair};
use crate::narrow_phase::{Kind, Limits};
use crate::resolve::anchoring::loosened;
use crate::resolve::constraints::{Violation, breaches, is_over_ceiling};
use crate::resolve::device::Device;
use crate::resolve::may_move::MayMove;
use crate::resolve::seating::{SQUARE_ON, ceilings_of, is_drawn_through, is_terminal, is_wall_light, needs_gap};
use crate::resolve::{Cause, Limit, Plan, opened_joints};
use crate::scene::Layout;
use crate::scene::nature::judge;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// A clash that stays may seem this much deeper, or a gap this much narrower, from measuring alone.
const NOISE: f64 = 0.001;
/// Gaps are measured up to this.
const WIDEST_GAP: f64 = 0.1;

struct Contact {
    other: ElementId,
    finding: Finding,
    nature: Nature,
    badness: OnceLock<f64>,
}

pub struct Validator<'a> {
    pub layout: &'a Layout,
    everything: Checker,
    contacts: Mutex<FxHashMap<ElementId, Arc<[Contact]>>>,
}

/// A plan carried out in a copy.
pub struct Validated<'a> {
    pub(super) validator: &'a Validator<'a>,
    pub layout: Layout,
    /// Each element that is moved or new, with those that stood for it before.
    pub(super) changed: BTreeMap<ElementId, Vec<ElementId>>,
    /// What the plan takes out, whether or not new parts are pieces of it.
    pub(super) removed: Vec<ElementId>,
    /// The new straights that lie just where their origin did.
    unmoved: FxHashSet<ElementId>,
    /// The pairs of origins that still meet, each with whether that needs mending.
    standing: FxHashMap<Pair, bool>,
    pub violations: Vec<Violation>,
}

/// The depth of a clash, or less than zero by its gap.
fn badness(layout: &Layout, both: [ElementId; 2], finding: &Finding) -> f64 {
    let found = layout.measure(both, finding);
    found.depth().or(found.out_of_zone.map(Vec3::length)).unwrap_or(-found.size())
}

/// Whether a straight passes square through a panel, such as one of a curtain wall. That is as bad at any place on it.
fn pierces(layout: &Layout, id: ElementId, panel: ElementId) -> bool {
    let id = layout.building.host_or_self(id);
    let element = layout.building.element(id);
    let Some(spine) = layout.edit(id).spine(element) else { return false };
    let obb = &layout.solid(panel).obb;
    let is_square_on = spine.axis().dot(obb.axis(obb.half.min_position())).abs() > SQUARE_ON;
    let is_panel = layout.building.class(panel).is("IfcPlate");
    let passes =
        obb.clip_line(spine.ends[0], spine.axis()).is_some_and(|[enter, leave]| enter > 0.0 && leave < spine.length());
    element.role == Role::Straight && is_panel && is_square_on && passes
}

fn distance(layout: &Layout, [a, b]: [ElementId; 2], limit: f64) -> f64 {
    let [a, b] = [a, b].map(|id| layout.solid(id));
    let is_near = sat::pushes_exceed(&a.obb, &b.obb, sat::AxisSet::Space, -limit);
    is_near.then(|| MeshPair::new(a, b).closest_points(limit, 0.0)).flatten().map_or(limit, |[p, q]| p.distance(q))
}

impl<'a> Validator<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        Self { layout, everything: Checker::new(&layout.building, Rules::default()), contacts: Mutex::default() }
    }

    /// What one element meets in `layout`, of those that `admit` passes.
    fn meetings(&self, layout: &Layout, id: ElementId, admit: impl Fn(ElementId) -> bool) -> Vec<Contact> {
        let near = layout.near(&layout.checker.surroundings(id, layout.solid(id).reach()));
        let contact = |other: ElementId| {
            let finding = self.finding(layout, pair(id, other))?;
            let nature = judge(layout, pair(id, other), &finding).reason.nature();
            Some(Contact { other, finding, nature, badness: OnceLock::new() })
        };
        near.into_iter().filter(|&other| other != id && admit(other)).filter_map(contact).collect()
    }

    fn finding(&self, layout: &Layout, both: Pair) -> Option<Finding> {
        let is_strict = layout.limits(both).is_some_and(|own| own.tolerance <= Limits::default().tolerance);
        let beyond_rules = || {
            let solids = both.map(|id| layout.solid(id));
            (!is_strict).then(|| self.everything.clash(&layout.building, both, solids, |a, b| layout.joins(a, b)))?
        };
        layout.clash(both[0], both[1]).or_else(beyond_rules)
    }

    fn contacts(&self, id: ElementId) -> Arc<[Contact]> {
        let known = || self.contacts.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(contacts) = known().get(&id) {
            return contacts.clone();
        }
        let contacts = self.meetings(self.layout, id, |_| true).into();
        known().entry(id).or_insert(contacts).clone()
    }

    pub fn of(&self, plan: &Plan) -> Validated<'_> {
        let (layout, parts) = plan.carried_out(self.layout);
        let building = &layout.building;
        let ancestors = |id: ElementId| {
            let replaced =
                plan.refit.removed.iter().copied().filter(|&old| building.origin(old) == building.origin(id));
            let is_new = parts.contains(&id) || plan.refit.restored.contains(&id);
            (id, if is_new { replaced.collect() } else { vec![id] })
        };
        let changed = plan.moved().chain(parts.iter().copied()).map(ancestors).collect();
        let made = parts.iter().zip(&plan.refit.parts);
        let unmoved = made.filter(|(_, new)| !new.is_shifted());
        let unmoved = unmoved.map(|(&id, _)| id).collect();
        let mut validated = Validated {
            validator: self,
            layout,
            changed,
            removed: plan.refit.removed.clone(),
            unmoved,
            standing: FxHashMap::default(),
            violations: Vec::new(),
        };
        validated.compare();
        validated.find_tears(plan);
        validated
    }

    /// What comes of a plan, unless it does any harm.
    pub fn if_valid(&self, plan: &Plan, chosen: ElementId, may_move: MayMove) -> Option<Validated<'_>> {
        let is_allowed = breaches(self.layout, plan, chosen, may_move).is_empty()
            && loosened(self.layout, plan, may_move).is_empty();
        is_allowed.then(|| self.of(plan)).filter(|after| after.violations.is_empty())
    }
}

impl Validated<'_> {
    fn ancestors(&self, id: ElementId) -> Vec<ElementId> {
        self.changed.get(&id).cloned().unwrap_or_else(|| vec![id])
    }

    /// Each contact that the changed elements had, with the element that had it.
    fn visit_earlier(&self, mut visit: impl FnMut(ElementId, &Contact)) {
        for &old in self.changed.values().flatten().chain(&self.removed).collect::<BTreeSet<_>>() {
            self.validator.contacts(old).iter().for_each(|contact| visit(old, contact));
        }
    }

    fn compare(&mut self) {
        let mut crossed = FxHashSet::default();
        self.visit_earlier(|old, contact| {
            crossed.extend(
                (contact.nature == Nature::Penetration).then(|| (self.layout.building.system(old), contact.other)),
            );
        });
        let mut violations = Vec::new();
        let mut standing = FxHashMap::<Pair, bool>::default();
        for &id in self.changed.keys() {
            let is_untested = |other: ElementId| other > id || !self.changed.contains_key(&other);
            for now in self.validator.meetings(&self.layout, id, is_untested) {
                let needs_mending = now.nature.needs_mending() && self.layout.clash(id, now.other).is_some();
                *standing.entry(self.layout.building.origins([id, now.other])).or_default() |= needs_mending;
                violations.extend(self.fault(id, &now, &crossed).map(|cause| self.violation([id, now.other], cause)));
            }
        }
        self.visit_earlier(|old, contact| {
            let cause = match contact.nature {
                // It may come forward onto the face of a wall that stands before its own.
                Nature::Seated if is_wall_light(self.validator.layout, old) && is_wall_light(&self.layout, old) => {
                    return;
                }
                Nature::Seated if self.changed.contains_key(&old) && !self.only_hangs_in(old, contact.other) => {
                    Cause::Unseats
                }
                Nature::Joint => Cause::Unjoined,
                Nature::Embedded => Cause::Unburies,
                _ if is_drawn_through(self.validator.layout, old, contact.other) => Cause::Unjoined,
                _ => return,
            };
            if !standing.contains_key(&self.layout.building.origins([old, contact.other])) {
                violations.push(self.violation([old, contact.other], cause));
            }
        });
        self.standing = standing;
        self.violations = violations;
    }

    /// Whether a machine reaches up into the floor above, which does not carry it as a ceiling carries a light.
    fn only_hangs_in(&self, id: ElementId, host: ElementId) -> bool {
        let before = self.validator.layout;
        let is_floor = matches!(before.building.element(host).construct, Construct::Slab | Construct::Finish);
        let [own, theirs] = [id, host].map(|id| before.solid(id).obb.center.z);
        is_floor && own < theirs && Device::of(before, id) == Some(Device::Machine)
    }

    /// Whatever was joined to a changed element must be joined to as much as it was.
    fn find_tears(&mut self, plan: &Plan) {
        let before = self.validator.layout;
        // Shifts that are each too small to pass on can add up.
        let were_open = opened_joints(before, plan.moved());
        for (joint, _) in opened_joints(&self.layout, plan.moved()) {
            let holds = self.layout.intact_joints(joint.elements[0]).any(|(_, own)| *own == joint);
            if holds && were_open.iter().all(|(old, _)| *old != joint) {
                let [own, other] = joint.elements;
                let both = if self.changed.contains_key(&own) { [own, other] } else { [other, own] };
                self.violations.push(self.violation(both, Cause::Unjoined));
            }
        }

        for id in plan.touched() {
            for other in before.intact_joints(id).map(|(_, joint)| joint.other(id)) {
                let count = |layout: &Layout| layout.intact_joints(other).count();
                if self.layout.is_present(other) && count(&self.layout) < count(before) {
                    let violation = self.violation([id, other], Cause::Unjoined);
                    self.violations.push(violation);
                }
            }
        }
    }

    /// `crossed` has each run with the walls and slabs that it passed through before.
    fn fault(&self, id: ElementId, now: &Contact, crossed: &FxHashSet<(ElementId, ElementId)>) -> Option<Cause> {
        let building = &self.layout.building;
        let is_fitting = building.element(building.host_or_self(id)).role == Role::Fitting;
        if now.nature == Nature::Penetration && !is_fitting && crossed.contains(&(building.system(id), now.other)) {
            return None;
        }
        let is_in_host = building.element(now.other).construct.is_flat_host() && now.finding.verdict.kind == Kind::Hard;
        let is_new = !self.ancestors(id).contains(&id);
        // A straight may keep a conflict that it had, but no new fitting takes one over.
        if is_new && is_fitting && (now.nature.needs_mending() || (is_in_host && now.nature != Nature::Embedded)) {
            return Some(Cause::InTheWay);
        }
        // A ceiling can have a hole for each terminal, which then meets it only once it has moved.
        let is_in_ceiling = building.element(now.other).construct == Construct::Ceiling;
        if now.nature == Nature::Seated && is_in_ceiling && !is_new && is_terminal(&self.layout, id) {
            return (!ceilings_of(self.validator.layout, id).contains(&now.other)).then_some(Cause::Jumps);
        }
        let is_as_it_was = self.unmoved.contains(&id) && !self.changed.contains_key(&now.other);
        let now_badness = || *now.badness.get_or_init(|| badness(&self.layout, [id, now.other], &now.finding));
        let theirs = self.ancestors(now.other);
        let mut cause = Cause::InTheWay;
        for old in self.ancestors(id) {
            for before in self.validator.contacts(old).iter().filter(|before| theirs.contains(&before.other)) {
                let was = || {
                    *before.badness.get_or_init(|| badness(self.validator.layout, [old, before.other], &before.finding))
                };
                let is_no_worse = match (before.nature.needs_mending(), now.nature.needs_mending()) {
                    (false, true) => false,
                    // What is laid in a wall stays so, and nothing is cleared by being pushed into one.
                    _ if (before.nature == Nature::Embedded) != (now.nature == Nature::Embedded) => false,
                    (true, true) if is_as_it_was => true,
                    (true, true) => self.needs_same_cut([old, id], now.other) || now_badness() <= was() + NOISE,
                    (_, false) => true,
                };
                if is_no_worse {
                    return None;
                }
                cause = Cause::Deeper;
            }
        }
        Some(cause)
    }

    /// Whether the builder has as much to cut out of `host` for the new part as for the old, whatever the depth of their clash.
    fn needs_same_cut(&self, [old, new]: [ElementId; 2], host: ElementId) -> bool {
        let still_pierces = pierces(&self.layout, new, host) && pierces(self.validator.layout, old, host);
        still_pierces || self.is_same_notch([old, new], host)
    }

    /// Whether a part is in a partition above a ceiling, and no further in plan than it was. The studs there are cut to suit
    /// at any level.
    fn is_same_notch(&self, [old, new]: [ElementId; 2], wall: ElementId) -> bool {
        let element = self.layout.building.element(wall);
        if element.construct != Construct::Wall || element.trade == Trade::Structure {
            return false;
        }
        let [before, after] = [self.validator.layout.solid(old).obb, self.layout.solid(new).obb];
        let wall = self.layout.solid(wall).obb;
        let shared = |own: &Obb, way: Vec3| {
            let apart = (own.center - wall.center).dot(way);
            (apart + own.radius(way)).min(wall.radius(way)) - (apart - own.radius(way)).max(-wall.radius(way))
        };
        let mut level_sides = (0..3).map(|side| wall.axis(side)).filter(|way| way.z.abs() < SQUARE_ON);
        level_sides.all(|way| shared(&after, way) <= shared(&before, way) + NOISE) && is_over_ceiling(&self.layout, new)
    }

    pub(super) fn violation(&self, [id, other]: [ElementId; 2], cause: Cause) -> Violation {
        let known = |id: ElementId| self.ancestors(id).first().copied().unwrap_or(self.layout.building.origin(id));
        let body = self.layout.solid(id).obb;
        let [own, theirs] = [body, self.layout.solid(other).obb].map(|obb| obb.aabb());
        let point = own.intersection(&theirs).center();
        Violation { mover: known(id), body, point, limit: Limit { element: known(other), cause } }
    }

    /// Whether a clash that needed mending is gone.
    pub fn has_cleared(&self, clash: Pair) -> bool {
        let is_changed =
            |id: &ElementId| self.removed.contains(id) || self.changed.values().any(|ancestors| ancestors.contains(id));
        clash.iter().any(is_changed) && self.standing.get(&self.layout.building.origins(clash)) != Some(&true)
    }

    /// Every open conflict that is gone, whether it was asked about or not.
    pub fn cleared(&self) -> Vec<Pair> {
        let before = self.validator.layout;
        let mut cleared = BTreeSet::new();
        self.visit_earlier(|old, contact| {
            let clash = pair(old, contact.other);
            let is_listed = || !before.is_accepted(clash) && before.clash(old, contact.other).is_some();
            cleared.extend((contact.nature.needs_mending() && self.has_cleared(clash) && is_listed()).then_some(clash));
        });
        cleared.into_iter().collect()
    }

    /// The least gap that the plan makes, and a harm for each that is under `wanted`. A gap that was as narrow
    /// before does not count. `None` where nothing comes near.
    pub fn gaps(&self, wanted: f64) -> (Option<f64>, Vec<Violation>) {
        let building = &self.layout.building;
        let mut least = WIDEST_GAP.max(wanted + NOISE);
        let mut found = None;
        let mut violations = Vec::new();
        for (&id, ancestors) in self.changed.iter().filter(|(id, _)| !self.unmoved.contains(id)) {
            let limit = least.max(wanted);
            for other in self.layout.near(&self.layout.solid(id).obb.aabb().grown(limit)) {
                let is_mismatched = building.system(other) != building.system(id)
                    && !self.changed.contains_key(&other)
                    && needs_gap(&self.layout, [id, other])
                    && !self.layout.joins(building.host_or_self(id), building.host_or_self(other))
                    && !self.standing.contains_key(&building.origins([id, other]));
                let gap = if is_mismatched { distance(&self.layout, [id, other], limit) } else { limit };
                let was_as_near = |&old: &ElementId| {
                    self.validator
                        .contacts(old)
                        .iter()
                        .all(|contact| contact.other != other || !contact.nature.needs_mending())
                        && distance(self.validator.layout, [old, other], limit) < gap + NOISE
                };
                if gap >= limit || ancestors.iter().any(was_as_near) {
                    continue;
                }
                least = least.min(gap);
                found = Some(least);
                violations.extend((gap < wanted - NOISE).then(|| self.violation([id, other], Cause::Crowds)));
            }
        }
        (found, violations)
    }

    /// The lowest world Z of what has become of these elements, with their insulation.
    pub fn underside(&self, movers: &[ElementId]) -> f64 {
        let building = &self.validator.layout.building;
        let is_theirs =
            |ancestors: &[ElementId]| ancestors.iter().any(|&old| movers.contains(&building.host_or_self(old)));
        let mut moved = Vec::from_iter(self.changed.iter().filter(|(id, _)| !self.unmoved.contains(id)));
        // A mover that was replaced by the fittings of its neighbour has left nothing of its own.
        if moved.iter().any(|(_, ancestors)| is_theirs(ancestors)) {
            moved.retain(|(_, ancestors)| is_theirs(ancestors));
        }
        moved.iter().map(|(id, _)| self.layout.solid(**id).tight_bounds().min.z).fold(f64::INFINITY, f64::min)
    }
}
