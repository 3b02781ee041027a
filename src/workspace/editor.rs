//! The one way to change an open project. Each change is a step that can be undone.

use super::history::{Change, History, ReviewChange, Swap, UndoStep};
use super::placing;
use crate::error::{Error, InFile, Result};
use crate::formats::project::TYPED_COLOUR;
use crate::formats::{bcf, files};
use crate::geometry::Solid;
use crate::model::floors::Level;
use crate::model::network::{Tie, TieScope};
use crate::model::rules::Rules;
use crate::model::{
    Addition, AsideSubject, ChosenTrades, Class, ElementId, Exchange, Facts, Operation, Placement, Proposals, pair,
};
use crate::resolve::{Plan, batch};
use crate::review::listing::Scope;
use crate::review::meeting::{SavedView, Subject};
use crate::review::{Choice, Comment, Decided, Ledger, Record};
use crate::scene::{Layout, Locks};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use rustc_hash::FxHashSet;
use std::path::Path;

/// A proposal that the layout shows and that is not yet made, as during a drag. The review does not follow it.
#[derive(Resource, Default)]
pub struct Preview {
    shown: Option<Exchange>,
    /// The new parts in it, whose ids are free again when it ends.
    parts: Vec<ElementId>,
    /// It shows planned fixes, which can stay in view for a long time.
    is_of_steps: bool,
}

impl Preview {
    pub fn is_showing(&self) -> bool {
        self.shown.is_some()
    }

    /// Whether it changes from frame to frame, as during a drag.
    pub fn is_fleeting(&self) -> bool {
        self.is_showing() && !self.is_of_steps
    }
}

/// The methods that make a step return whether anything did change. Each ends any preview first.
#[derive(SystemParam)]
pub struct Editor<'w> {
    layout: ResMut<'w, Layout>,
    proposals: ResMut<'w, Proposals>,
    preview: ResMut<'w, Preview>,
    ledger: ResMut<'w, Ledger>,
    history: ResMut<'w, History>,
}

impl Editor<'_> {
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub fn proposals(&self) -> &Proposals {
        &self.proposals
    }

    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    pub fn has_steps(&self) -> bool {
        self.history.next_undo().is_some()
    }

    fn proposing(&self, operations: &[Operation]) -> Exchange {
        self.proposals.proposing(&self.layout.building, self.proposals.next_number(), operations)
    }

    /// Shows what proposing `operations` would do, in place of any earlier preview.
    pub fn preview(&mut self, operations: &[Operation]) {
        let next = self.proposing(operations);
        let back = self.preview.shown.take().map(|shown| shown.reversed());
        self.layout.carry_out(back.iter().chain([&next]));
        self.preview.shown = Some(next);
        self.preview.is_of_steps = false;
    }

    pub fn is_previewing(&self) -> bool {
        self.preview.is_showing()
    }

    pub fn end_preview(&mut self) {
        if let Some(shown) = &self.preview.shown {
            self.layout.carry_out([&shown.reversed()]);
            self.preview.shown = None;
            self.layout.release(std::mem::take(&mut self.preview.parts));
        }
    }

    /// The operations of a plan, and the ids that its new parts have been given.
    fn operations_for(&mut self, plan: &Plan) -> (Vec<ElementId>, Vec<Operation>) {
        if !self.preview.parts.is_empty() {
            self.end_preview();
        }
        if plan.refit.is_empty() {
            return (Vec::new(), plan.operations());
        }
        plan.reserved_in(&mut self.layout)
    }

    /// As [`Editor::preview`]. Returns the ids of the plan's new parts, which last only as long as the preview.
    pub fn preview_plan(&mut self, plan: &Plan) -> &[ElementId] {
        let (parts, operations) = self.operations_for(plan);
        self.preview(&operations);
        self.preview.parts = parts;
        &self.preview.parts
    }

    /// Returns the ids of the plan's new parts.
    pub fn propose_plan(&mut self, label: &str, plan: &Plan) -> Vec<ElementId> {
        let (parts, operations) = self.operations_for(plan);
        if !self.propose(label, &operations) {
            self.end_preview();
        }
        parts
    }

    pub fn propose(&mut self, label: &str, operations: &[Operation]) -> bool {
        let exchange = self.proposing(operations);
        !exchange.changes_nothing() && self.make(label, Change::Proposals(vec![exchange]))
    }

    /// Makes several proposals as one step. `plan` is given each item with the layout as the items before
    /// it have left it. Returns how many it gave operations for.
    pub fn propose_each<T>(
        &mut self,
        label: &str,
        items: impl IntoIterator<Item = T>,
        mut plan: impl FnMut(&mut Layout, T) -> Option<Vec<Operation>>,
    ) -> usize {
        self.end_preview();
        let mut exchanges = Vec::new();
        for item in items {
            if let Some(operations) = plan(&mut self.layout, item) {
                let exchange = self.proposing(&operations);
                self.layout.carry_out([&exchange]);
                self.proposals.carry_out(&exchange);
                exchanges.push(exchange);
            }
        }
        let count = exchanges.len();
        if count > 0 {
            self.record(label, Change::Proposals(exchanges));
        }
        count
    }

    /// Makes planned fixes in turn, as one undo step. Returns for each whether it still did no harm, and
    /// so was made.
    pub fn propose_steps(&mut self, label: &str, steps: &[&batch::PlannedFix]) -> Vec<bool> {
        let mut made = Vec::new();
        self.propose_each(label, steps, |layout, step| {
            let plan = step.confirmed_in(layout);
            made.push(plan.is_some());
            Some(plan?.reserved_in(layout).1)
        });
        made
    }

    /// Shows planned fixes. Returns what the last one moves or makes; `None` if one no longer fits.
    pub fn preview_steps(&mut self, steps: &[&batch::PlannedFix]) -> Option<Vec<ElementId>> {
        self.end_preview();
        let mut all = Vec::new();
        let mut changed = Vec::new();
        for step in steps {
            let plan = step.plan_in(&self.layout)?;
            let (parts, operations) = plan.reserved_in(&mut self.layout);
            all.extend(operations);
            self.preview(&all);
            changed = plan.moved().chain(parts.iter().copied()).collect();
            self.preview.parts.extend(parts);
        }
        self.preview.is_of_steps = true;
        Some(changed)
    }

    /// Takes back the proposals with these numbers, and those that rest on them.
    pub fn withdraw(&mut self, label: &str, numbers: &[u32]) -> bool {
        let exchange = self.proposals.withdrawing(&self.layout.building, numbers);
        !exchange.changes_nothing() && self.make(label, Change::Proposals(vec![exchange]))
    }

    /// Gives ids to typed-in elements that a proposal can then add. Each is named by its stem and the
    /// first free number.
    pub fn reserve_typed(&mut self, elements: Vec<(String, Class, Solid)>) -> Vec<ElementId> {
        let building = &self.layout.building;
        let typed = building.files.iter().filter(|file| file.is_typed()).flat_map(|file| &file.model.facts);
        let added = building.added_ids().map(|id| building.facts(id));
        let mut taken: FxHashSet<String> = typed.chain(added).map(|facts| facts.id.clone()).collect();
        let file = self.layout.building.typed_file();
        let mut ids = Vec::new();
        for (stem, class, solid) in elements {
            let mut names = (1..).map(|number| format!("{stem} {number}"));
            let name = names.find(|name| !taken.contains(name)).unwrap_or_default();
            taken.insert(name.clone());
            let facts = Facts { id: name.clone(), name, colour: TYPED_COLOUR, ..Facts::default() };
            ids.push(self.layout.reserve(Addition::new(file, facts, class, solid)));
        }
        ids
    }

    /// Adds typed-in elements as one step, each as a proposal of its own.
    pub fn add_typed(&mut self, label: &str, elements: Vec<(String, Class, Solid)>) -> Vec<ElementId> {
        let ids = self.reserve_typed(elements);
        self.propose_each(label, &ids, |_, &id| Some(vec![Operation::Add(id)]));
        ids
    }

    /// Lets `change` alter the issues, the topics, the meeting, the views, and the records at `indices`.
    pub fn review(&mut self, label: &str, indices: &[usize], change: impl FnOnce(&mut Ledger)) -> bool {
        let old_records: Vec<Record> = indices.iter().map(|&index| self.ledger.records[index].clone()).collect();
        let old_issues = self.ledger.issues.clone();
        let old_topics = self.ledger.topics.clone();
        let old_meeting = self.ledger.meeting.clone();
        let old_views = self.ledger.views.clone();
        change(&mut self.ledger);
        self.ledger.number_topics();
        let mut records = Vec::new();
        for (&index, before) in indices.iter().zip(old_records) {
            if before != self.ledger.records[index] {
                records.push((index, Swap { before, after: self.ledger.records[index].clone() }));
            }
        }
        let mut views = Vec::new();
        for new in &self.ledger.views {
            let old = old_views.iter().find(|old| old.of == new.of).and_then(|old| old.view.as_deref());
            if old != new.view.as_deref() {
                views.push((new.of, Swap { before: old.cloned(), after: new.view.as_deref().cloned() }));
            }
        }
        let issues = old_issues.all().iter().zip(self.ledger.issues.all()).filter(|(before, after)| before != after);
        let issues = issues.map(|(before, after)| Swap { before: before.clone(), after: after.clone() }).collect();
        let topics = Swap { before: old_topics, after: self.ledger.topics.clone() };
        let meeting = Swap { before: old_meeting, after: self.ledger.meeting.clone() };
        let change = ReviewChange { records, issues, topics, meeting, views };
        !change.changes_nothing() && self.make(label, Change::Review(Box::new(change)))
    }

    pub fn decide(&mut self, label: &str, chosen: &Scope, author: &str, choice: &Choice) -> bool {
        let scope = Scope { records: self.ledger.affected_by(choice, &chosen.records), ..chosen.clone() };
        self.review(label, &scope.records, |ledger| ledger.decide(&scope, author, choice))
    }

    pub fn comment(&mut self, chosen: &Scope, comment: &Comment) -> bool {
        self.review("Comment", &chosen.records, |ledger| ledger.comment(chosen, comment))
    }

    /// Looking round is no step to undo. It leaves unsaved work only for an issue on the agenda or a topic, whose
    /// views are prepared on purpose.
    pub fn remember_view(&mut self, subject: Subject, view: SavedView) {
        // Nothing that follows the ledger depends on a view.
        self.ledger.bypass_change_detection().remember(subject, Some(view));
        if self.ledger.meeting.agenda.contains(&subject) || subject.topic(&self.ledger).is_some() {
            self.history.set_changed();
        }
    }

    pub fn import_bcf(&mut self, path: &Path) -> Result<bcf::Imported> {
        let mut topics = bcf::read(&files::read(path)?).in_file(path)?;
        for view in topics.iter_mut().flat_map(|topic| &mut topic.viewpoints) {
            view.place(&self.layout.building.world_from_first_file());
        }
        let all: Vec<usize> = (0..self.ledger.records.len()).collect();
        let mut imported = bcf::Imported::default();
        self.end_preview();
        let layout = self.layout.clone();
        self.review("Import BCF", &all, |ledger| imported = bcf::merge(ledger, &layout, topics));
        Ok(imported)
    }

    pub fn change_rules(&mut self, label: &str, rules: Rules) -> bool {
        let before = self.layout.rules().clone();
        rules != before && self.make(label, Change::Rules(Box::new(Swap { before, after: rules })))
    }

    pub fn change_locks(&mut self, label: &str, locks: Locks) -> bool {
        let before = self.layout.locks.clone();
        locks != before && self.make(label, Change::Locks(Swap { before, after: locks }))
    }

    pub fn change_trades(&mut self, label: &str, trades: ChosenTrades) -> bool {
        let before = self.layout.building.chosen_trades().clone();
        trades != before && self.make(label, Change::Trades(Swap { before, after: trades }))
    }

    /// With none, those of the files come back.
    pub fn change_levels(&mut self, label: &str, mut levels: Vec<Level>) -> bool {
        levels.sort_by(|a, b| a.elevation.total_cmp(&b.elevation));
        let before = self.layout.building.floors.chosen().to_vec();
        levels != before && self.make(label, Change::Levels(Swap { before, after: levels }))
    }

    /// An empty reason brings them back.
    pub fn set_aside(&mut self, subjects: impl IntoIterator<Item = AsideSubject>, reason: &str) -> bool {
        let before = self.layout.asides().clone();
        let mut after = before.clone();
        for subject in subjects {
            after.set(subject, reason);
        }
        let label = if reason.trim().is_empty() { "Bring back" } else { "Set aside" };
        after != before && self.make(label, Change::Asides(Swap { before, after }))
    }

    /// Joins or parts two elements, or their families. `None` leaves them to their ports and shapes again.
    pub fn tie(&mut self, both: [ElementId; 2], scope: TieScope, tie: Option<Tie>) -> Result<bool> {
        let building = &self.layout.building;
        if let Some(refusal) = building.why_not_tied(both) {
            return Err(Error::Request(refusal));
        }
        let before = building.chosen_joints().clone();
        let mut after = before.clone();
        after.pairs.remove(&pair(both[0], both[1]));
        match scope {
            TieScope::Elements => after.pairs.extend(tie.map(|tie| (pair(both[0], both[1]), tie))),
            TieScope::Families => after.set_families(both.map(|id| building.family(id)), tie),
        }
        let label = match tie {
            Some(Tie::Joined) => "Join",
            Some(Tie::Parted) => "Part",
            None => "Reset joint",
        };
        Ok(after != before && self.make(label, Change::Joints(Swap { before, after })))
    }

    /// Moves and turns a model further, from where it stands. If it then meets no other, that is taken as meant.
    /// No move at all confirms its place.
    /// `None` gives it back the place that the files give it.
    pub fn place(&mut self, file: u32, further: Option<Placement>) -> bool {
        let building = &self.layout.building;
        let before = building.files[file as usize].placing.by_hand;
        let after = further.map(|further| {
            let placement = before.unwrap_or_default().then(further);
            let confirmed = !further.moves() && building.misplaced().iter().any(|(index, _)| *index == file);
            Placement { apart: building.would_stand_apart(file, &further), confirmed, ..placement }
        });
        let label = format!("Place {}", building.files[file as usize].name());
        before != after && self.make(&label, Change::Placement(file, Swap { before, after }))
    }

    /// Returns the label of the step, if there was one.
    pub fn undo(&mut self) -> Option<String> {
        let label = self.history.next_undo()?.to_owned();
        let step = self.history.done.pop().map(|step| self.reverse(step));
        self.history.undone.extend(step);
        Some(label)
    }

    /// Returns the label of the step, if there was one.
    pub fn redo(&mut self) -> Option<String> {
        let label = self.history.next_redo()?.to_owned();
        let step = self.history.undone.pop().map(|step| self.reverse(step));
        self.history.done.extend(step);
        Some(label)
    }

    fn reverse(&mut self, UndoStep { label, change }: UndoStep) -> UndoStep {
        let change = change.reversed();
        self.carry_out(&change);
        UndoStep { label, change }
    }

    fn make(&mut self, label: &str, change: Change) -> bool {
        self.carry_out(&change);
        self.record(label, change);
        true
    }

    fn record(&mut self, label: &str, change: Change) {
        self.history.done.push(UndoStep { label: label.into(), change });
        self.history.undone.clear();
    }

    fn carry_out(&mut self, change: &Change) {
        // Ending the preview in the same go leaves alone whatever it already had in the right place.
        let back = self.preview.shown.take().map(|shown| shown.reversed());
        let exchanges = if let Change::Proposals(exchanges) = change { &exchanges[..] } else { &[] };
        if back.is_some() || !exchanges.is_empty() {
            self.layout.carry_out(back.iter().chain(exchanges));
            self.layout.release(std::mem::take(&mut self.preview.parts));
        }
        match change {
            Change::Proposals(exchanges) => {
                for exchange in exchanges {
                    self.proposals.carry_out(exchange);
                }
            }
            Change::Review(review) => {
                for (index, record) in &review.records {
                    self.ledger.records[*index].return_to(&record.after);
                }
                for Swap { after, .. } in &review.issues {
                    if let Some(issue) = self.ledger.issues.get_mut(after.number) {
                        let old = std::mem::replace(issue, after.clone());
                        issue.note_undoing(&old);
                    }
                }
                self.ledger.topics.clone_from(&review.topics.after);
                self.ledger.meeting.clone_from(&review.meeting.after);
                for (subject, view) in &review.views {
                    if self.ledger.view_of(*subject) != view.after.as_ref() {
                        self.ledger.remember(*subject, view.after.clone());
                    }
                }
            }
            Change::Rules(rules) => self.layout.set_rules(rules.after.clone()),
            Change::Locks(locks) => self.layout.locks.clone_from(&locks.after),
            Change::Trades(trades) => self.layout.choose_trades(trades.after.clone()),
            Change::Levels(levels) => {
                self.layout.choose_levels(levels.after.clone());
                // The lists name each clash's storey.
                self.ledger.set_changed();
            }
            Change::Asides(asides) => self.layout.set_asides(asides.after.clone()),
            Change::Joints(joints) => {
                let building = self.layout.building.with_joints(joints.after.clone());
                self.layout.rebuild(building, &self.proposals.in_force());
            }
            Change::Placement(file, placement) => {
                placing::place(&mut self.layout, &mut self.proposals, &mut self.ledger, *file, placement.after);
            }
        }
    }
}
