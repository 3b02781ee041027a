//! What can be asked of the selection.

use super::arriving::Arrived;
use super::focus::Focus;
use super::showing::ShowAction;
use super::state::Selection;
use crate::geometry::{Aabb, Obb, Vec3};
use crate::model::{ElementId, pair};
use crate::review::Ledger;
use crate::review::key_plan::storey_at;
use crate::review::meeting::SavedView;
use crate::scene::Urgent;
use crate::viewer::camera::{CameraAction, View};
use crate::viewer::dialog::DialogAction;
use crate::viewer::document::ProjectOpened;
use crate::viewer::settings::Settings;
use bevy::ecs::prelude::*;

#[derive(Event, Clone, Debug)]
pub enum SelectionAction {
    Select(Vec<ElementId>),
    /// The elements join the selection, or leave it if they are all in it.
    Toggle(Vec<ElementId>),
    SelectRun,
    /// Elements that are no longer present leave the selection. A straight's piece nearest to this point takes its place.
    ReplaceAbsent(Vec3),
    /// Leaves the clash in view; or else deselects; or else leaves the plan.
    Escape,
    /// Brings records into view: the first is framed from a side where it can be seen.
    ShowClashes(Vec<usize>),
    /// Brings the topic with this number into view.
    ShowTopic(u32),
    /// The records and topics join those that are chosen, or leave them if they are all chosen.
    ToggleIssues {
        records: Vec<usize>,
        topics: Vec<u32>,
    },
    /// Chooses records and topics, and leaves the view as it is.
    ChooseIssues {
        records: Vec<usize>,
        topics: Vec<u32>,
    },
    /// Takes up a view's camera, section and what it hides. What is chosen stays so, since the view may be its own.
    ShowView(Box<SavedView>),
    /// Deselects, and looks into a section box. A plan stays a plan.
    ShowPlace {
        bounds: Aabb,
        direction: Vec3,
    },
    /// Shows the whole building again.
    LeavePlace,
    /// Draws this row of the shadows panel in the view, or stops drawing it.
    ToggleAxis(usize),
    FrameSelection,
    FrameAll,
    /// Selects an element and frames it. For one that is removed, it frames the place.
    GoTo(ElementId),
    /// Ghosts the rest if something hides the selection.
    Uncover,
}

impl SelectionAction {
    fn leaves_issue(&self) -> bool {
        matches!(self, Self::Escape | Self::ShowClashes(_) | Self::ShowTopic(_) | Self::ShowPlace { .. })
    }
}

fn toggle<T: PartialEq>(chosen: &mut Vec<T>, these: Vec<T>) {
    let were_chosen = these.iter().all(|one| chosen.contains(one));
    chosen.retain(|one| !these.contains(one));
    if !were_chosen {
        chosen.extend(these);
    }
}

pub(super) fn act(
    action: On<SelectionAction>,
    mut commands: Commands,
    mut focus: Focus,
    view: Res<View>,
    settings: Res<Settings>,
) {
    // An issue's own plan ends when that issue is left, and its projection with it.
    if let Some(plan) = focus.cutaway.plan.filter(|plan| plan.is_passing && action.leaves_issue()) {
        commands.trigger(CameraAction::Orthographic(plan.before.orthographic));
    }
    match action.event().clone() {
        SelectionAction::Select(ids) => focus.select(ids),
        SelectionAction::Toggle(ids) => focus.toggle(&ids),
        SelectionAction::SelectRun => focus.select_run(),
        SelectionAction::ReplaceAbsent(point) => focus.replace_absent(point),
        SelectionAction::Escape
            if focus.selection.elements.is_empty() && !focus.selection.has_issues() && focus.cutaway.plan.is_some() =>
        {
            commands.trigger(ShowAction::ShowPlan(None));
        }
        SelectionAction::Escape => focus.escape(),
        SelectionAction::ShowClashes(records) => {
            focus.show_clashes(records, view.camera, &settings, &mut commands);
        }
        SelectionAction::ShowTopic(number) => {
            focus.escape();
            *focus.selection = Selection { topics: vec![number], ..Selection::default() };
            commands.trigger(DialogAction::ShowWelcome(false));
            commands.trigger(Arrived);
        }
        SelectionAction::ToggleIssues { records, topics } => {
            toggle(&mut focus.selection.clashes, records);
            toggle(&mut focus.selection.topics, topics);
        }
        SelectionAction::ChooseIssues { records, topics } => {
            focus.selection.clashes = records;
            focus.selection.topics = topics;
            focus.selection.interrupted = None;
        }
        SelectionAction::ShowView(saved) => match focus.take_up(&saved, view.camera) {
            Some(camera) => commands.trigger(CameraAction::Place(camera)),
            None => commands.trigger(SelectionAction::FrameSelection),
        },
        SelectionAction::ShowPlace { bounds, direction } => {
            focus.leave_view();
            *focus.selection = Selection::default();
            if focus.cutaway.plan.is_some() {
                focus.show_plan(storey_at(&focus.layout.building, bounds.center()), view.camera);
            } else {
                focus.cutaway.reset(true, Some(Obb::aligned(bounds)));
                commands.trigger(CameraAction::LookAlong(direction));
            }
            commands.trigger(CameraAction::Frame(bounds));
            commands.trigger(DialogAction::ShowWelcome(false));
        }
        SelectionAction::LeavePlace if focus.cutaway.plan.is_some() => {}
        SelectionAction::LeavePlace => focus.cutaway.reset(false, None),
        SelectionAction::ToggleAxis(row) => {
            focus.selection.axis = if focus.selection.axis == Some(row) { None } else { Some(row) }
        }
        SelectionAction::FrameSelection => {
            commands.trigger(CameraAction::Frame(focus.frame_for(&focus.selection.elements)));
            commands.trigger(SelectionAction::Uncover);
        }
        SelectionAction::FrameAll => {
            commands.trigger(CameraAction::Survey(
                focus.cutaway.section.map_or_else(|| focus.visible_bounds(), |section| section.aabb()),
            ));
        }
        SelectionAction::GoTo(id) => {
            focus.select(vec![id]);
            commands.trigger(CameraAction::Frame(focus.frame_for(&[id])));
            commands.trigger(SelectionAction::Uncover);
        }
        SelectionAction::Uncover => focus.uncover(view.camera.eye()),
    }
    if !focus.selection.elements.is_empty() {
        commands.trigger(DialogAction::ShowWelcome(false));
    }
}

/// Keeps the chosen clashes and the section box across a reload, and nothing across any other opening.
pub(super) fn carry_over(opened: On<ProjectOpened>, mut commands: Commands, mut focus: Focus) {
    if opened.has_same_ids {
        return;
    }
    let old = std::mem::take(&mut *focus.selection);
    focus.hidden.0.clear();
    focus.set_aside.0 = None;
    focus.cutaway.ghosts = false;
    if !opened.continues {
        focus.cutaway.reset(false, None);
    } else {
        let numbers = old.clashes.iter().map(|&index| opened.renaming.of_clash(opened.old_numbers[index]));
        let records = numbers.filter_map(|number| focus.ledger.index_of_number(number)).collect();
        focus.choose(records);
        focus.selection.topics = old.topics.iter().map(|&number| opened.renaming.of_issue(number)).collect();
        commands.trigger(Arrived);
    }
}

pub(super) fn hasten_clash_in_view(selection: Res<Selection>, ledger: Res<Ledger>, mut urgent: ResMut<Urgent>) {
    let both = selection.clash_in_view(&ledger).and_then(|record| record.both());
    urgent.set_if_neq(Urgent(both.map(|[a, b]| pair(a, b))));
}
