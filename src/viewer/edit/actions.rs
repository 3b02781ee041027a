//! Edits that take effect at once.

use super::active_segment::ActiveSegment;
use super::boxes;
use super::making::Making;
use super::tools::ToolOptions;
use super::unfinished::Unfinished;
use super::wording::{describe_limit, name};
use crate::geometry::{Quat, Solid, Vec3};
use crate::model::floors::Level;
use crate::model::network::{Tie, TieScope};
use crate::model::rules::Rules;
use crate::model::{ChosenTrades, Class, ElementId, Operation, Proposal};
use crate::resolve::{Cause, Limit, Plan, removal, slide, with_their_runs};
use crate::viewer::camera::View;
use crate::viewer::selection::{Selection, SelectionAction};
use crate::words::counted;
use bevy::ecs::prelude::*;
use bevy::ecs::system::SystemParam;
use std::collections::BTreeSet;

/// The nudge when snapping is off.
const UNSNAPPED_NUDGE: f64 = 0.01;

/// A direction as the user sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nudge {
    Up,
    Down,
    Left,
    Right,
    Away,
    Nearer,
}

#[derive(Event, Clone, Debug)]
pub enum EditAction {
    Undo,
    Redo,
    MoveBy(Vec3),
    /// Moves by this many snap steps.
    Nudge(Nudge, f64),
    Turn {
        axis: Vec3,
        degrees: f64,
    },
    Resize {
        axis: usize,
        size: f64,
    },

    /// Makes a fix that was planned on the layout as it is. It has the name of its undo step.
    Follow(&'static str, Box<Plan>),
    /// Turns down the offer to go on with an offset.
    LeaveUnfinished,
    ResetSelection,
    ResetAll,
    /// Takes back the proposal with this number.
    Withdraw(u32),
    AddBox,
    CopyBoxes,
    /// Makes the selected typed-in elements access zones, or material.
    SetZone(bool),
    SetTrades(ChosenTrades),
    /// With none, those of the files come back.
    SetLevels {
        label: &'static str,
        levels: Vec<Level>,
    },
    /// Joins or parts two elements, or leaves them to their ports and shapes again.
    Tie([ElementId; 2], TieScope, Option<Tie>),
    Delete,
    ToggleLock,
    ToggleFileLock(u32),
    SetRules {
        label: &'static str,
        rules: Rules,
    },
}

#[derive(SystemParam)]
pub(super) struct Editing<'w, 's> {
    making: Making<'w, 's>,
    selection: Res<'w, Selection>,
    tools: Res<'w, ToolOptions>,

    view: Res<'w, View>,
    active_segment: Option<Res<'w, ActiveSegment>>,
}

pub(super) fn act(action: On<EditAction>, mut editing: Editing) {
    match action.event().clone() {
        EditAction::Undo => {
            if let Some(label) = editing.making.editor.undo() {
                editing.making.say(format!("Undone: {label}"));
            }
        }
        EditAction::Redo => {
            if let Some(label) = editing.making.editor.redo() {
                editing.making.say(format!("Redone: {label}"));
            }
        }
        EditAction::MoveBy(by) => editing.move_by(by),
        EditAction::Nudge(way, steps) => editing.nudge(way, steps),
        EditAction::Turn { axis, degrees } => {
            let layout = editing.making.editor.layout();
            let turn = Quat::from_axis_angle(axis, degrees.to_radians());
            let plan = Plan::turn(layout, &editing.selection.elements, turn, editing.selection.bounds(layout).center());
            editing.making.follow("Rotate", &plan);
        }
        EditAction::Resize { axis, size } => {
            if let Some(id) = editing.selection.resizable(editing.making.editor.layout()) {
                let edit = boxes::resized(editing.making.editor.layout(), id, axis, size, 0.0);
                editing.making.editor.propose("Resize", &Operation::for_edits([(id, edit)]));
            }
        }

        EditAction::Follow(name, plan) => editing.making.follow(name, &plan),
        EditAction::LeaveUnfinished => editing.making.commands.remove_resource::<Unfinished>(),
        EditAction::ResetSelection => editing.reset_selection(),
        EditAction::ResetAll => editing.reset(editing.making.editor.layout().edits().map(|(id, _)| id).collect()),
        EditAction::Withdraw(number) => editing.withdraw(&[number]),
        EditAction::AddBox => {
            editing.add("Add a box", vec![boxes::new_box(editing.making.editor.layout(), editing.view.camera.target)])
        }
        EditAction::CopyBoxes => {
            let originals: Vec<ElementId> = editing.selection.typed(editing.making.editor.layout()).collect();
            editing.add("Copy", boxes::copies(editing.making.editor.layout(), &originals));
        }
        EditAction::SetZone(is_zone) => editing.set_zone(is_zone),
        EditAction::SetTrades(trades) => _ = editing.making.editor.change_trades("Set the trade", trades),
        EditAction::SetLevels { label, levels } => _ = editing.making.editor.change_levels(label, levels),
        EditAction::Tie(both, scope, tie) => {
            if let Err(refusal) = editing.making.editor.tie(both, scope, tie) {
                editing.making.say(format!("Nothing changed: {refusal}."));
            }
        }
        EditAction::Delete => editing.delete(),
        EditAction::ToggleLock => editing.toggle_lock(),
        EditAction::ToggleFileLock(file) => editing.toggle_file_lock(file),
        EditAction::SetRules { label, rules } => _ = editing.making.editor.change_rules(label, rules),
    }
    if editing.selection.elements.iter().any(|&id| !editing.making.editor.layout().is_present(id)) {
        let of_clash =
            editing.selection.clash_in_view(editing.making.editor.ledger()).map(|record| record.seen.point.into());
        let point = editing.active_segment.map(|active_segment| active_segment.stretch.middle()).or(of_clash);
        editing.making.commands.trigger(SelectionAction::ReplaceAbsent(point.unwrap_or(editing.view.camera.target)));
    }
}

impl Editing<'_, '_> {
    fn move_by(&mut self, by: Vec3) {
        let layout = self.making.editor.layout();
        let selection = &self.selection.elements;
        let plan = if self.tools.slides {
            slide::slide(layout, selection, self.tools.mode(), [Vec3::ZERO, by], |normal| normal.project_onto(by)).0
        } else {
            Plan::furthest(layout, selection, by, self.tools.mode())
        };
        self.making.follow("Move", &plan);
        let layout = self.making.editor.layout();
        if let Some(offer) =
            Unfinished::of(layout, &self.selection.elements, plan.limit, by - plan.by, self.tools.may_move(layout))
        {
            self.making.commands.insert_resource(offer);
        }
    }

    /// Sideways nudges go along whichever axis is nearest to their direction on the screen.
    fn nudge(&mut self, way: Nudge, steps: f64) {
        let axes = self.tools.axes(&self.selection, self.making.editor.layout());
        let nearest = |way: Vec3| {
            let both_ways = axes.iter().flat_map(|&axis| [axis, -axis]);
            both_ways.max_by(|a, b| a.dot(way).total_cmp(&b.dot(way))).unwrap_or(way)
        };
        let right = self.view.camera.right();
        let direction = match way {
            Nudge::Up => Vec3::Z,
            Nudge::Down => Vec3::NEG_Z,
            Nudge::Left => -nearest(right),
            Nudge::Right => nearest(right),
            Nudge::Away => nearest(Vec3::Z.cross(right)),
            Nudge::Nearer => -nearest(Vec3::Z.cross(right)),
        };
        let step = if self.making.settings.snap > 0.0 { self.making.settings.snap } else { UNSNAPPED_NUDGE };
        self.move_by(direction * step * steps);
    }

    /// Says so and returns true if any of the elements is locked.
    fn is_refused(&mut self, ids: &[ElementId]) -> bool {
        let layout = self.making.editor.layout();
        let Some(&element) = ids.iter().find(|&&id| layout.is_locked(id)) else { return false };
        self.making.say(format!("{}.", describe_limit(layout, Limit { element, cause: Cause::Locked })));
        true
    }

    /// Gives elements back their own places and sizes.
    fn reset(&mut self, mut ids: Vec<ElementId>) {
        let layout = self.making.editor.layout();
        let proposals = self.making.editor.proposals();
        // New parts go only with the whole of their fix, which brings their straights back.
        let cut = ids.iter().filter(|&&id| layout.building.is_part(id)).filter_map(|&id| proposals.number_of(id));
        let cut: BTreeSet<u32> = cut.collect();
        let of_cut = proposals.iter().filter(|proposal| cut.contains(&proposal.number));
        ids.extend(of_cut.flat_map(Proposal::changed));
        // Elbows of the model that a fix has done without come back too.
        let dropped = ids.iter().filter(|&&id| !layout.is_present(id) && !layout.building.is_added(id));
        let mut operations = Vec::from_iter(dropped.map(|&id| Operation::Add(id)));
        ids.retain(|&id| {
            layout.is_present(id) && (layout.building.is_part(id) || layout.edit(id) != Default::default())
        });
        let resetting = |&id: &ElementId| match layout.building.origin(id) {
            origin if origin == id => Operation::resetting(&layout.building, id).to_vec(),
            origin => [[Operation::Remove(id), Operation::Add(origin)], Operation::resetting(&layout.building, origin)]
                .concat(),
        };
        operations.extend(ids.iter().flat_map(resetting));
        if !self.is_refused(&ids) {
            self.making.editor.propose("Reset", &operations);
        }
    }

    /// A fix that rests on another goes back to how that one had its run.
    fn reset_selection(&mut self) {
        let proposals = self.making.editor.proposals();
        let owners =
            Vec::from_iter(self.selection.elements.iter().filter_map(|&id| proposals.get(proposals.number_of(id)?)));
        if owners.iter().any(|owner| !owner.rests_on.is_empty() || proposals.with_dependents(&[owner.number]).len() > 1)
        {
            return self.withdraw(&Vec::from_iter(owners.iter().map(|owner| owner.number)));
        }

        self.reset(with_their_runs(self.making.editor.layout(), &self.selection.elements));
    }

    fn withdraw(&mut self, numbers: &[u32]) {
        let proposals = self.making.editor.proposals();
        let exchange = proposals.withdrawing(&self.making.editor.layout().building, numbers);
        let ids =
            Vec::from_iter(exchange.withdrawn.iter().chain(&exchange.made).flat_map(|proposal| proposal.changed()));
        let dependents = proposals.with_dependents(numbers).into_iter().filter(|number| !numbers.contains(number));
        let remark = match Vec::from_iter(dependents.map(|number| number.to_string()))[..] {
            [] => None,
            [ref only] => Some(format!("Fix {only} rested on it, and is withdrawn too.")),
            ref several => Some(format!("Fixes {} rested on it, and are withdrawn too.", several.join(", "))),
        };
        if !self.is_refused(&ids) {
            self.making.reported(ids.into_iter(), remark, |editor| {
                editor.withdraw(&format!("Withdraw fix {}", numbers[0]), numbers);
                Vec::new()
            });
        }
    }

    fn add(&mut self, label: &str, elements: Vec<(String, Class, Solid)>) {
        let added = self.making.editor.add_typed(label, elements);
        self.making.commands.trigger(SelectionAction::Select(added));
        self.making.commands.trigger(SelectionAction::Uncover);
    }

    /// An element's substance is fixed, so each is replaced by a new one in its place.
    fn set_zone(&mut self, is_zone: bool) {
        let layout = self.making.editor.layout();
        let old: Vec<ElementId> =
            self.selection.typed(layout).filter(|&id| layout.solid(id).is_zone() != is_zone).collect();
        let replacements = old.iter().map(|&id| boxes::refilled(layout, id, is_zone)).collect();
        if self.is_refused(&old) {
            return;
        }
        let new = self.making.editor.reserve_typed(replacements);
        let exchange = |_: &mut _, (&old, &new)| Some(vec![Operation::Remove(old), Operation::Add(new)]);
        self.making.editor.propose_each("Access zone", old.iter().zip(&new), exchange);
        self.making.commands.trigger(SelectionAction::Select(new));
    }

    fn delete(&mut self) {
        let layout = self.making.editor.layout();
        let operations = match removal(layout, &self.selection.elements) {
            Ok(operations) => operations,
            Err(limit) => return self.making.say(format!("Nothing was deleted: {}.", describe_limit(layout, limit))),
        };
        let ids = operations.iter().flat_map(Operation::elements);
        let of_models: Vec<ElementId> = ids.filter(|&id| !layout.building.file(id).is_typed()).collect();
        let what = if let [id] = of_models[..] { name(layout, id) } else { counted(of_models.len(), "element") };
        if !of_models.is_empty() {
            self.making.say(format!("Proposed removing {what}. The Changes tab lists it for the model's author."));
        }
        self.making.editor.propose("Delete", &operations);
    }

    fn toggle_lock(&mut self) {
        let mut locks = self.making.editor.layout().locks.clone();
        if !self.selection.is_locked(self.making.editor.layout()) {
            locks.elements.extend(&self.selection.elements);
            self.making.editor.change_locks("Lock", locks);
            return;
        }
        for id in &self.selection.elements {
            locks.elements.remove(id);
        }
        self.making.editor.change_locks("Unlock", locks);
        if self.selection.is_locked(self.making.editor.layout()) {
            self.making.say("Its whole file is locked. Unlock the file in the Model tab.".into());
        }
    }

    fn toggle_file_lock(&mut self, file: u32) {
        let mut locks = self.making.editor.layout().locks.clone();
        if locks.files.remove(&file) {
            self.making.editor.change_locks("Unlock a file", locks);
        } else {
            locks.files.insert(file);
            self.making.editor.change_locks("Lock a file", locks);
        }
    }
}
