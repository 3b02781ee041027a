//! A layout, and the ways to change it.

use crate::model::floors::Level;
use crate::model::network::Joint;
use crate::model::rules::Rules;
use crate::model::rules::checker::Checker;
use crate::model::{
    Addition, Asides, Building, ChosenTrades, Edit, ElementId, Exchange, Holder, Nature, NewJoint, NewPart, Operation,
    Pair, Proposal, Refit,
};
use crate::scene::overlay::Overlay;
use crate::scene::rejoining::Rejoining;
use bevy_ecs::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::sync::Arc;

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
pub(in crate::scene) struct News {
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
    pub(super) overlay: Overlay,
    pub(super) rejoining: Rejoining,
    /// Clashes that are approved, and so neither highlighted nor in need of a fix.
    pub(super) accepted: Arc<FxHashSet<Pair>>,
    /// The natures that the user has set for single clashes.
    pub(super) overruled: Arc<FxHashMap<Pair, Nature>>,
    pub(super) asides: Arc<Asides>,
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
            let insulation = parts.iter().zip(&ids).filter(|(other, _)| other.host == Some(index)).map(|(_, &id)| id);
            let addition = new.addition(&self.building, name, new.host.map(|host| ids[host]), insulation.collect());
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

    pub(in crate::scene) fn recheck_everything(&mut self) {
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

    pub(in crate::scene) fn news(&self) -> &News {
        &self.news
    }

    /// Each edited element is named once.
    pub(in crate::scene) fn take_news(&mut self) -> News {
        let mut news = std::mem::take(&mut self.news);
        news.edited.sort_unstable();
        news.edited.dedup();
        news
    }
}
