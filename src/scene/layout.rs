//! Where everything stands: the loaded models with the proposals laid over them.

use super::overlay::Overlay;
use super::rejoining::{JointKey, Rejoining};
use crate::geometry::{Aabb, Solid, Vec3};
use crate::model::floors::Level;
use crate::model::network::{Fit, Graph, JOINT_REACH, Joint, ServiceKind};
use crate::model::rules::Rules;
use crate::model::rules::checker::Checker;
use crate::model::{
    Addition, Asides, Building, ChosenTrades, Edit, ElementId, Exchange, Holder, Nature, NewJoint, NewPart, Operation,
    Pair, Part, PartKind, Proposal, Refit,
};
use bevy_ecs::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::sync::Arc;

/// A ray that passes this close to a box is tested against what is in it.
const RAY_SLACK: f64 = 1e-6;

/// What may not be moved.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Locks {
    pub files: BTreeSet<u32>,
    pub elements: BTreeSet<ElementId>,
}

impl Locks {
    pub fn holds(&self, building: &Building, id: ElementId) -> bool {
        [id, building.origin(id)].iter().any(|id| self.elements.contains(id))
            || self.files.contains(&building.element(id).file)
    }
}

/// What has changed in a layout since the entities last followed it.
#[derive(Clone, Default)]
pub(super) struct News {
    /// Elements with another place, shape, presence or joint.
    pub edited: Vec<ElementId>,
    /// Elements of clashes that were accepted or reopened.
    pub accepted: Vec<ElementId>,
    /// Clashes whose natures were set or unset by hand.
    pub overruled: Vec<Pair>,
    /// The natures of families, or what is set aside, have changed.
    pub natures: bool,
    pub rules: bool,
    /// The loaded elements are other ones, under the same ids.
    pub rebuilt: bool,
}

/// The one way to read elements, joints and rules. A copy costs only as much as the latest changes, so a
/// drag or another thread plans its moves against one.
#[derive(Resource, Clone, Default)]
pub struct Layout {
    pub building: Building,
    pub checker: Checker,
    pub locks: Locks,
    overlay: Overlay,
    rejoining: Rejoining,
    /// Clashes that are approved, and so neither highlighted nor in need of a fix.
    accepted: Arc<FxHashSet<Pair>>,
    /// The natures that the user has set for single clashes.
    overruled: Arc<FxHashMap<Pair, Nature>>,
    asides: Arc<Asides>,
    /// The ids of parts that were only previewed, to be given to the next ones.
    spare: Vec<ElementId>,
    news: News,
}

/// Changing a layout.
impl Layout {
    /// The loaded elements where their files put them, and none of the added ones.
    pub fn new(building: Building, rules: Rules) -> Self {
        let mut layout = Self { checker: Checker::new(&building, rules), building, ..Self::default() };
        for id in layout.building.added_ids() {
            layout.set_edit(id, Edit::REMOVED);
        }
        layout
    }

    /// Gives an id to an element that [`Operation::Add`] can then bring in. Nothing is rebuilt for it.
    pub fn reserve(&mut self, addition: Addition) -> ElementId {
        let id = self.building.add(addition);
        self.checker.admit(&self.building, id);
        self.set_edit(id, Edit::REMOVED);
        id
    }

    /// Gives ids to new parts, in order. `names` are their GlobalIds.
    pub fn reserve_parts(&mut self, parts: &[NewPart], names: Vec<String>) -> Vec<ElementId> {
        let reused = self.spare.drain(..parts.len().min(self.spare.len()));
        let fresh = (self.building.id_count() as u32..).map(ElementId);
        let ids: Vec<ElementId> = reused.chain(fresh).take(parts.len()).collect();
        for (index, (new, name)) in parts.iter().zip(names).enumerate() {
            let riders = parts.iter().zip(&ids).filter(|(other, _)| other.host == Some(index)).map(|(_, &id)| id);
            let addition = new.addition(&self.building, name, new.host.map(|host| ids[host]), riders.collect());
            let id = ids[index];
            if id.index() == self.building.id_count() {
                self.reserve(addition);
                continue;
            }
            self.building.replace(id, addition);
            self.checker.admit(&self.building, id);
            self.checker.count(id, -1);
            self.overlay.insert(id, Edit::REMOVED, new.solid.clone());
        }
        ids
    }

    /// Gives ids to a refit's parts. Returns them, and the operations that make the refit.
    pub fn reserve_refit(&mut self, refit: &Refit) -> (Vec<ElementId>, Vec<Operation>) {
        let names = refit.parts.iter().map(|new| new.global_id(&self.building)).collect();
        let ids = self.reserve_parts(&refit.parts, names);
        let id_of = |holder: Holder| match holder {
            Holder::Old(id) => id,
            Holder::New(index) => ids[index],
        };
        let mut operations: Vec<Operation> = refit.removed.iter().copied().map(Operation::Remove).collect();
        operations.extend(ids.iter().chain(&refit.restored).copied().map(Operation::Add));
        for &NewJoint { holders, points, on_side } in &refit.joints {
            let made = Joint::made(holders.map(id_of), points, on_side);
            // A part takes over its straight's joint as that was, sure or doubtful.
            let [a, b] = self.building.origins(made.elements);
            let Joint { evidence, fit, .. } = *self.building.network.between(a, b).unwrap_or(&made);
            operations.push(Operation::Join(Joint { evidence, fit, ..made }));
        }
        (ids, operations)
    }

    /// Frees the ids of parts that are absent, and that no proposal or undo step refers to.
    pub fn release(&mut self, ids: Vec<ElementId>) {
        self.spare.extend(ids.into_iter().filter(|&id| self.checker.can_admit(id)));
        self.spare.sort_unstable();
    }

    /// Makes a refit in a copy, to plan further on top of it. Returns the ids of its parts.
    pub fn assume_refit(&mut self, refit: &Refit) -> Vec<ElementId> {
        let (ids, operations) = self.reserve_refit(refit);
        let proposal = Proposal { operations, ..Proposal::default() };
        self.carry_out([&Exchange { withdrawn: Vec::new(), made: vec![Arc::new(proposal)] }]);
        // A proposal forgets the move of an element that it removes, and later plans must find the copy alike.
        for &id in &refit.removed {
            self.set_edit(id, Edit::REMOVED);
        }
        ids
    }

    /// Carries out the exchanges in turn. An element that ends up as it was is left alone.
    pub fn carry_out<'a>(&mut self, exchanges: impl IntoIterator<Item = &'a Exchange>) {
        let mut edits = FxHashMap::default();
        for exchange in exchanges {
            for (proposals, in_force) in [(&exchange.withdrawn, false), (&exchange.made, true)] {
                for operation in proposals.iter().flat_map(|proposal| &proposal.operations) {
                    self.switch(operation, in_force, &mut edits);
                }
            }
        }
        for (id, edit) in edits {
            self.set_edit(id, edit);
        }
    }

    /// Puts an operation in force or takes it back. What it does to an element is gathered in `edits`.
    fn switch(&mut self, operation: &Operation, in_force: bool, edits: &mut FxHashMap<ElementId, Edit>) {
        let id = operation.elements()[0];
        let edit = edits.entry(id).or_insert_with(|| self.edit(id));
        match *operation {
            Operation::Move(_, movement) => edit.set_movement(if in_force { movement } else { Edit::NONE.movement() }),
            Operation::Add(_) => edit.removed = !in_force,
            Operation::Remove(_) => edit.removed = in_force,
            Operation::Reshape(_, half) => edit.half = in_force.then_some(half),
            Operation::Join(joint) => {
                self.rejoining.set_made(joint, in_force);
                self.news.edited.extend(joint.elements);
            }
        }
    }

    /// Makes a plan's edits in a copy, to plan further on top of them.
    pub fn assume(&mut self, edits: &[(ElementId, Edit)]) {
        for &(id, edit) in edits {
            self.set_edit(id, edit);
        }
    }

    /// The joint that a proposal has made between two elements.
    pub fn made_joint(&self, both: Pair) -> Option<Joint> {
        self.rejoining.made_between(both)
    }

    /// In a copy, puts an earlier joint between two elements in the place of the one that is made, or else none.
    pub fn assume_joint(&mut self, both: Pair, earlier: Option<Joint>) {
        if let Some(joint) = earlier.or(self.made_joint(both)) {
            self.rejoining.set_made(joint, earlier.is_some());
        }
    }

    fn set_edit(&mut self, id: ElementId, edit: Edit) {
        let before = self.edit(id);
        if edit == before {
            return;
        }
        if edit.removed != before.removed {
            self.checker.count(id, if edit.removed { -1 } else { 1 });
        }
        if edit == Edit::NONE && !self.building.is_added(id) {
            self.overlay.remove(id);
        } else {
            self.overlay.insert(id, edit, self.solid_under(id, &edit));
        }
        self.news.edited.push(id);
    }

    pub fn set_rules(&mut self, rules: Rules) {
        if rules.checks_as(self.rules()) {
            self.news.natures |= rules.natures != self.rules().natures;
            self.checker.rules = rules;
        } else {
            self.bind_rules(rules);
        }
    }

    fn bind_rules(&mut self, rules: Rules) {
        self.checker = Checker::new(&self.building, rules);
        self.spare.clear();
        for (id, _) in self.overlay.iter().filter(|(_, placed)| placed.edit.removed) {
            self.checker.count(id, -1);
        }
        self.recheck_everything();
    }

    /// Takes another edition of the building, in which the same ids mean the same elements, with all the proposals.
    pub fn rebuild(&mut self, building: Building, in_force: &Exchange) {
        let locks = std::mem::take(&mut self.locks);
        *self = Self {
            locks,
            accepted: self.accepted.clone(),
            overruled: self.overruled.clone(),
            asides: self.asides.clone(),
            ..Self::new(building, self.rules().clone())
        };
        self.carry_out([in_force]);
        self.news = News { edited: self.building.ids().collect(), rules: true, rebuilt: true, ..News::default() };
    }

    /// Trades decide which rules hold, and how everything is drawn.
    pub fn choose_trades(&mut self, chosen: ChosenTrades) {
        self.building.choose_trades(chosen);
        self.bind_rules(self.rules().clone());
        self.news.rebuilt = true;
    }

    pub fn choose_levels(&mut self, levels: Vec<Level>) {
        self.building.choose_levels(levels);
    }

    pub(super) fn recheck_everything(&mut self) {
        self.news.rules = true;
    }

    pub fn set_accepted(&mut self, pairs: FxHashSet<Pair>) {
        self.news.accepted.extend(pairs.symmetric_difference(&self.accepted).flatten());
        self.accepted = Arc::new(pairs);
    }

    pub fn set_overruled(&mut self, natures: FxHashMap<Pair, Nature>) {
        self.news.overruled.extend(natures.keys().chain(self.overruled.keys()));
        self.overruled = Arc::new(natures);
    }

    pub fn set_asides(&mut self, asides: Asides) {
        self.news.natures |= asides != *self.asides;
        self.asides = Arc::new(asides);
    }

    pub(super) fn news(&self) -> &News {
        &self.news
    }

    /// Each edited element is named once.
    pub(super) fn take_news(&mut self) -> News {
        let mut news = std::mem::take(&mut self.news);
        news.edited.sort_unstable();
        news.edited.dedup();
        news
    }
}

/// Reading a layout.
impl Layout {
    pub fn rules(&self) -> &Rules {
        &self.checker.rules
    }

    #[inline]
    pub fn edit(&self, id: ElementId) -> Edit {
        self.overlay.get(id).map_or(Edit::NONE, |placed| placed.edit)
    }

    /// The elements that are added, or that differ from their files, in no particular order.
    pub fn edits(&self) -> impl Iterator<Item = (ElementId, Edit)> {
        self.overlay.iter().map(|(id, placed)| (id, placed.edit))
    }

    pub fn is_present(&self, id: ElementId) -> bool {
        self.overlay.get(id).is_none_or(|placed| !placed.edit.removed)
    }

    pub fn present(&self) -> impl Iterator<Item = ElementId> {
        self.building.ids().filter(|&id| self.is_present(id))
    }

    pub fn present_count(&self) -> usize {
        self.building.id_count() - self.overlay.absent_count()
    }

    #[inline]
    pub fn solid(&self, id: ElementId) -> &Solid {
        self.overlay.get(id).map_or_else(|| &self.building.element(id).solid, |placed| &placed.solid)
    }

    /// A new part as it stands; `None` for any other element.
    pub fn part(&self, id: ElementId) -> Option<Part> {
        self.building.part(id, &self.edit(id))
    }

    /// What is present of an element's origin: that itself, or the parts that it has been cut into.
    pub fn pieces(&self, id: ElementId) -> impl Iterator<Item = ElementId> {
        let origin = self.building.origin(id);
        self.building.parts_of(origin).chain([origin]).filter(|&piece| self.is_present(piece))
    }

    /// The element if it is present, or else the piece of the same straight that is nearest to `point`.
    pub fn stand_in(&self, id: ElementId, point: Vec3) -> Option<ElementId> {
        if self.is_present(id) {
            return Some(id);
        }
        let distance = |&other: &ElementId| {
            let obb = &self.solid(other).obb;
            (obb.local_point(point).abs() - obb.half).max(Vec3::ZERO).length()
        };
        self.pieces(id).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The new straight that answers to the id of one that has been cut: the longest of those that have one of its ends, or
    /// else the longest of all.
    pub fn successor(&self, id: ElementId) -> Option<ElementId> {
        let building = &self.building;
        let spine = building.element(id).spine.filter(|_| !self.is_present(id))?;
        let pieces = building.parts_of(id).filter(|&piece| self.is_present(piece));
        let straights =
            pieces.filter_map(|piece| Some((piece, self.part(piece).filter(|part| part.kind == PartKind::Straight)?)));
        let claim = |part: &Part| {
            let has_an_end =
                part.ports.iter().any(|port| spine.ends.iter().any(|end| end.distance(port.center) < JOINT_REACH));
            // In millimetres, so that rounding does not decide between equals.
            (has_an_end, (part.length() * 1000.0).round() as u64)
        };
        straights.max_by_key(|(_, part)| claim(part)).map(|(piece, _)| piece)
    }

    /// The insulation that is on an element.
    pub fn riders(&self, id: ElementId) -> impl Iterator<Item = ElementId> {
        self.building.riders(id).iter().copied().filter(|&rider| self.is_present(rider))
    }

    /// Where a point of the element as its file has it is now.
    pub fn point(&self, id: ElementId, point: Vec3) -> Vec3 {
        self.edit(id).point(self.building.element(id), point)
    }

    /// The joints of an element that no move has torn open.
    pub fn intact_joints(&self, id: ElementId) -> impl Iterator<Item = (JointKey, &Joint)> {
        self.joints_of(id).filter(|(_, joint)| {
            joint.holds(self.building.both(joint.elements), joint.elements.map(|id| self.edit(id)))
        })
    }

    /// How the element would stand under another edit. Its shape is shared where it can be.
    pub fn solid_under(&self, id: ElementId, edit: &Edit) -> Solid {
        let element = self.building.element(id);
        let now = self.edit(id);
        if edit.same_shape(&Edit::NONE) || !edit.same_shape(&now) || edit.turn != now.turn {
            edit.solid(element)
        } else {
            // Keeping a stretched shape keeps its hierarchy.
            self.solid(id).moved(edit.offset - now.offset)
        }
    }

    pub fn bounds_of(&self, ids: impl IntoIterator<Item = ElementId>) -> Aabb {
        Aabb::of_boxes(ids.into_iter().map(|id| self.solid(id).obb.aabb()))
    }

    /// The joints of an element, whether they still hold or a move has torn them.
    pub fn joints_of(&self, id: ElementId) -> impl Iterator<Item = (JointKey, &Joint)> {
        self.rejoining.joints_of(&self.building.network, id)
    }

    /// Where a joint is now on one of its elements.
    pub fn joint_point(&self, joint: &Joint, id: ElementId) -> Vec3 {
        joint.point_under(id, self.building.element(id), &self.edit(id))
    }

    pub fn service_kind(&self, id: ElementId) -> ServiceKind {
        self.building.service_kind(id, self.rules().fixes.drain_fall)
    }

    /// Whether a joint holds two elements together, and accounts for their contact.
    pub fn joins(&self, a: ElementId, b: ElementId) -> bool {
        self.joins_under(a, b, |id| self.edit(id))
    }

    /// The same, if each element had the edit that `edit` gives.
    pub fn joins_under(&self, a: ElementId, b: ElementId, edit: impl Fn(ElementId) -> Edit) -> bool {
        let mut between = self.joints_of(a).filter(|(_, joint)| joint.other(a) == b && joint.fit != Fit::Overlaps);
        between.any(|(_, joint)| joint.holds(self.building.both(joint.elements), joint.elements.map(&edit)))
    }

    pub fn accepted(&self) -> &FxHashSet<Pair> {
        &self.accepted
    }

    pub fn overruled(&self) -> &FxHashMap<Pair, Nature> {
        &self.overruled
    }

    pub fn asides(&self) -> &Asides {
        &self.asides
    }

    pub fn is_accepted(&self, pair: Pair) -> bool {
        self.accepted.contains(&pair) || self.accepted.contains(&self.building.origins(pair))
    }

    pub fn is_locked(&self, id: ElementId) -> bool {
        self.locks.holds(&self.building, id)
    }

    /// The elements that stand in a box which `accept` passes. It must pass every box around those, too.
    pub fn search(&self, accept: impl Fn(&Aabb) -> bool) -> Vec<ElementId> {
        let mut found: Vec<ElementId> = self.overlay.search(&accept).collect();
        found.extend(self.building.search(&accept).filter(|&id| self.overlay.get(id).is_none()));
        found.sort_unstable();
        found
    }

    pub fn near(&self, bounds: &Aabb) -> Vec<ElementId> {
        self.search(|other| other.overlaps(bounds))
    }

    /// The elements that `id` might clash with if it stood as `solid`.
    pub fn candidates(&self, id: ElementId, solid: &Solid) -> Vec<ElementId> {
        if self.checker.widest_clearance(id).is_none() {
            return Vec::new();
        }
        let mut found = self.near(&self.checker.surroundings(id, solid.reach()));
        found.retain(|&other| other != id);
        found
    }

    /// The first element that `admit` passes on a ray along the unit `direction` within `range`,
    /// and how far along it is.
    pub fn cast(
        &self,
        origin: Vec3,
        direction: Vec3,
        range: [f64; 2],
        admit: impl Fn(ElementId) -> bool,
    ) -> Option<(ElementId, f64)> {
        let entry = |bounds: &Aabb| {
            let [enter, leave] = bounds.grown(RAY_SLACK).clip_line(origin, direction)?;
            (enter <= range[1] && leave >= range[0]).then_some(enter)
        };
        let crossed = self.search(|bounds| entry(bounds).is_some()).into_iter().filter(|&id| admit(id));
        let mut crossed: Vec<(f64, ElementId)> =
            crossed.filter_map(|id| Some((entry(&self.solid(id).obb.aabb())?, id))).collect();
        crossed.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut first = None;
        for (enter, id) in crossed {
            let limit = first.map_or(range[1], |(_, distance)| distance);
            if enter > limit {
                break;
            }
            first = self.solid(id).cast(origin, direction, [range[0], limit]).map(|distance| (id, distance)).or(first);
        }
        first
    }
}

impl Graph for Layout {
    fn building(&self) -> &Building {
        &self.building
    }

    fn edit(&self, id: ElementId) -> Edit {
        Layout::edit(self, id)
    }

    fn holding_joints(&self, id: ElementId) -> impl Iterator<Item = &Joint> {
        self.intact_joints(id).map(|(_, joint)| joint)
    }
}
