//! Starting a batch, and deciding on its proposals.

use super::advice::AdviceOptions;
use super::batch_resolve::{Answer, BatchResolve};
use super::fix_preview::{FixPreview, FixPreviewAction};
use crate::resolve::AllowedKind;
use crate::resolve::Mode;
use crate::resolve::batch::{Goal, Order, Why};
use crate::viewer::camera::{Camera, CameraAction};
use crate::viewer::document::ProjectOpened;
use crate::viewer::meeting_mode::MeetingMode;
use crate::viewer::notice::Notice;
use crate::viewer::review::ClashList;
use crate::viewer::selection::{Selection, SelectionAction, SelectionContext};
use crate::words::counted;
use crate::workspace::{Editor, Preview};
use bevy::ecs::prelude::*;
use std::collections::BTreeSet;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Everything,
    /// What the search and the filters leave in the clash list.
    Listed,
    /// The conflicts of the selected elements, and the chosen clashes.
    Selection,
}

#[derive(Resource, Clone, Debug, PartialEq)]
pub struct ResolveOptions {
    pub scope: Scope,
    pub allowed_kinds: Vec<AllowedKind>,
    pub with_equipment: bool,
    pub time: Option<Duration>,
}

impl Default for ResolveOptions {
    fn default() -> Self {
        Self { scope: Scope::Listed, allowed_kinds: AllowedKind::ALL.into(), with_equipment: false, time: None }
    }
}

/// A proposal is named by its number.
#[derive(Event, Clone, Debug)]
pub enum ResolveAction {
    Choose(ResolveOptions),
    Start,
    /// Stops the search, and keeps what it has found.
    Stop,
    Close,
    /// With all that it rests on.
    Accept(usize),
    /// Accepts all that were shown. Another search may have found more since.
    AcceptUpTo(usize),
    Reject(usize),
    SeekAnother(usize),
}

pub(super) fn start(
    action: On<ResolveAction>,
    mut commands: Commands,
    context: SelectionContext,
    list: Res<ClashList>,
    advice: Res<AdviceOptions>,
    mut options: ResMut<ResolveOptions>,
) {
    match action.event() {
        ResolveAction::Choose(chosen) => options.clone_from(chosen),
        ResolveAction::Start => {
            let mode = if options.with_equipment { Mode::WithEquipment } else { Mode::Connected };
            let goals = goals(&context, &list, options.scope);
            let order = Order::new(&context.layout, goals, mode, advice.reach, options.allowed_kinds.clone());
            if order.goals.is_empty() {
                let among = match options.scope {
                    Scope::Everything => "",
                    Scope::Listed => " in the list",
                    Scope::Selection => " in the selection",
                };
                let news = format!("There is no open conflict of a duct, pipe or tray{among}.");
                return commands.trigger(Notice::News(news));
            }
            // The first proposal is about to be shown in its place.
            commands.trigger(SelectionAction::Select(Vec::new()));
            commands.insert_resource(BatchResolve::start(&context.layout, order, options.time));
        }
        _ => {}
    }
}

fn goals(context: &SelectionContext, list: &ClashList, scope: Scope) -> Vec<Goal> {
    let building = &context.layout.building;
    let listed: BTreeSet<usize> = list.records().collect();
    let all = context.ledger.listed().filter_map(|(index, record)| Some((index, record.goal(building)?)));
    let is_wanted = |(index, goal): &(usize, Goal)| match scope {
        Scope::Everything => true,
        Scope::Listed => listed.contains(index),
        Scope::Selection => {
            context.selection.clashes.contains(index) || goal.is_of(building, &context.selection.elements)
        }
    };
    all.filter(is_wanted).map(|(_, goal)| goal).collect()
}

pub(super) fn decide(
    action: On<ResolveAction>,
    mut commands: Commands,
    mut editor: Editor,
    batch_resolve: Option<ResMut<BatchResolve>>,
    selection: Res<Selection>,
) {
    let Some(mut batch_resolve) = batch_resolve else { return };
    match *action.event() {
        ResolveAction::Choose(_) | ResolveAction::Start => {}
        ResolveAction::Stop => batch_resolve.stop(),
        ResolveAction::Close => {
            commands.remove_resource::<BatchResolve>();
            step_back(&mut commands, &selection);
        }
        ResolveAction::Accept(number) => {
            let numbers = batch_resolve.pending_fixes.with_foundations(number);
            accept(&mut commands, &mut editor, &mut batch_resolve, &numbers);
            go_on(&mut commands, &batch_resolve, number);
        }
        ResolveAction::AcceptUpTo(last) => {
            accept(&mut commands, &mut editor, &mut batch_resolve, &Vec::from_iter(1..=last));
            step_back(&mut commands, &selection);
        }
        ResolveAction::Reject(_) | ResolveAction::SeekAnother(_) if batch_resolve.is_searching() => {}
        ResolveAction::Reject(number) => {
            batch_resolve.reject(editor.layout(), number);
            go_on(&mut commands, &batch_resolve, number);
        }
        ResolveAction::SeekAnother(number) => batch_resolve.seek_another(editor.layout(), number),
    }
}

/// A proposal is seen from outside its section box, and with the box gone that can be inside a duct or a wall.
fn step_back(commands: &mut Commands, selection: &Selection) {
    if selection.elements.is_empty() {
        // A proposal is seen from the side, from where a whole building is a line.
        commands.trigger(CameraAction::LookAlong(Camera::default().forward()));
        commands.trigger(SelectionAction::FrameAll);
    }
}

/// Shows the proposal that comes after one that has been decided.
fn go_on(commands: &mut Commands, batch_resolve: &BatchResolve, decided: usize) {
    let waiting = batch_resolve.pending_fixes.waiting();
    if let Some(next) = waiting.iter().find(|entry| entry.number > decided).or(waiting.first()) {
        commands.trigger(FixPreviewAction::Show(next.number));
    }
}

/// Makes proposals as one undo step, each checked again on top of those before it.
fn accept(commands: &mut Commands, editor: &mut Editor, batch_resolve: &mut BatchResolve, numbers: &[usize]) {
    let entries = batch_resolve.pending_fixes.take(numbers);
    let made = editor.propose_steps("Resolve", &Vec::from_iter(entries.iter().map(|entry| &entry.step)));
    let stale = entries.iter().zip(&made).filter(|(_, was_made)| !**was_made);
    let stale: Vec<String> = stale.map(|(entry, _)| entry.number.to_string()).collect();
    if !stale.is_empty() {
        let news =
            format!("Left out {} that failed the last check: {}.", counted(stale.len(), "proposal"), stale.join(", "));
        commands.trigger(Notice::News(news));
    }
    for (entry, was_made) in entries.into_iter().zip(made) {
        if was_made {
            batch_resolve.pending_fixes.accept(entry);
        } else {
            batch_resolve.pending_fixes.give_up(&entry.step, &Why::Stale);
        }
    }
}

pub(super) fn forget(_: On<ProjectOpened>, mut commands: Commands) {
    commands.remove_resource::<BatchResolve>();
    commands.remove_resource::<FixPreview>();
}

pub(super) fn collect(
    mut commands: Commands,
    mut batch_resolve: If<ResMut<BatchResolve>>,
    context: SelectionContext,
    preview: Res<Preview>,
    meeting: Res<MeetingMode>,
) {
    // The ledger does not follow a preview, and has just caught up with all else when it changes.
    if context.ledger.is_changed() && !preview.is_showing() {
        let record =
            |goal: &Goal| context.ledger.index_of_number(goal.number).map(|index| &context.ledger.records[index]);
        batch_resolve
            .pending_fixes
            .follow(|goal| record(goal).is_some_and(|record| record.goal(&context.layout.building).is_some()));
    }
    // There is always one, so that its buttons never appear under the pointer.
    if batch_resolve.current.and_then(|number| batch_resolve.pending_fixes.entry(number)).is_none() {
        batch_resolve.current = batch_resolve.pending_fixes.waiting().first().map(|entry| entry.number);
    }
    let had_none = batch_resolve.current.is_none();
    let number = match batch_resolve.collect() {
        Some(Answer::Another(number)) => number,
        Some(Answer::NoOther(number)) => {
            commands.trigger(Notice::News(format!("There is no other fix, so proposal {number} stays.")));
            number
        }
        None => match batch_resolve.pending_fixes.waiting().first() {
            Some(first) if had_none => first.number,
            _ => return,
        },
    };
    batch_resolve.current = Some(number);
    // The user may have turned to something else meanwhile.
    if context.selection.elements.is_empty() && !meeting.0 {
        commands.trigger(FixPreviewAction::Show(number));
    }
}
