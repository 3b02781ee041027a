//! What can be asked of the selection.

use super::focus::Focus;
use super::state::Selection;
use crate::geometry::{Aabb, Obb, Quat, Vec3};
use crate::model::{ElementId, pair};
use crate::review::Ledger;
use crate::review::key_plan::{storey_at, storey_of};
use crate::review::meeting::SavedView;
use crate::scene::Urgent;
use crate::viewer::camera::{Camera, CameraAction, View};
use crate::viewer::dialog::DialogAction;
use crate::viewer::document::ProjectOpened;
use crate::viewer::settings::Settings;
use bevy::ecs::prelude::*;

/// A plan shows this far to each side of a clash.
const ROUND_CLASH_IN_PLAN: f64 = 3.0;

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
    Hide,
    Isolate,
    ShowAll,
    SetVisible(Vec<ElementId>, bool),
    ToggleGhosts,
    ToggleSection,
    MoveSectionSide {
        axis: usize,
        is_upper: bool,
        to: Vec3,
    },
    /// Gives the section box this heading in radians, or with `None` that of the selection.
    TurnSection(Option<f64>),
    ToggleSolid,
    /// Of the distinct floor with this index; `None` goes back to the view before.
    ShowPlan(Option<usize>),
    FrameSelection,
    FrameAll,
    /// Selects an element and frames it. For one that is removed, it frames the place.
    GoTo(ElementId),
    /// Ghosts the rest if something hides the selection.
    Uncover,
}

/// Clashes or a topic have been brought into view.
#[derive(Event)]
pub struct Arrived;

fn round_clash(point: Vec3) -> Aabb {
    Aabb::around(point, Vec3::splat(ROUND_CLASH_IN_PLAN))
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
    match action.event().clone() {
        SelectionAction::Select(ids) => focus.select(ids),
        SelectionAction::Toggle(ids) => focus.toggle(&ids),
        SelectionAction::SelectRun => focus.select_run(),
        SelectionAction::ReplaceAbsent(point) => focus.replace_absent(point),
        SelectionAction::Escape
            if focus.selection.elements.is_empty() && !focus.selection.has_issues() && focus.cutaway.plan.is_some() =>
        {
            commands.trigger(SelectionAction::ShowPlan(None));
        }
        SelectionAction::Escape => focus.escape(),
        SelectionAction::ShowClashes(records) => {
            let Some(framing) = focus.choose(records) else { return };
            if focus.cutaway.plan.is_some() {
                let storey = storey_of(&focus.layout, &focus.ledger.records[focus.selection.clashes[0]]);
                focus.show_plan(storey, view.camera);
                commands.trigger(CameraAction::Frame(round_clash(framing.target)));
            } else {
                let turn = Quat::from_rotation_z(focus.heading().unwrap_or_default());
                let section = Obb::new(framing.target, framing.section().size() / 2.0, turn);
                focus.cutaway.section = settings.section_on_step.then_some(section);
                commands.trigger(CameraAction::ShowClash(framing));
            }
            commands.trigger(Arrived);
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
            focus.selection.axis = Some(row).filter(|_| focus.selection.axis != Some(row))
        }
        SelectionAction::Hide => focus.hide_selection(),
        SelectionAction::Isolate => focus.isolate_selection(),
        SelectionAction::ShowAll => {
            focus.change_hidden_for_good(|hidden| hidden.clear());
            focus.cutaway.ghosts = false;
        }
        SelectionAction::SetVisible(ids, false) => focus.change_hidden_for_good(|hidden| hidden.extend(&ids)),
        SelectionAction::SetVisible(ids, true) => focus.change_hidden_for_good(|hidden| {
            for id in &ids {
                hidden.remove(id);
            }
        }),
        SelectionAction::ToggleGhosts => focus.cutaway.ghosts = !focus.cutaway.ghosts,
        SelectionAction::ToggleSection => focus.toggle_section(),
        SelectionAction::MoveSectionSide { axis, is_upper, to } => focus.cutaway.move_side(axis, is_upper, to),
        SelectionAction::TurnSection(heading) => {
            let heading = heading.or(focus.heading()).unwrap_or_default();
            focus.cutaway.turn_to(heading);
        }
        SelectionAction::ToggleSolid => {
            focus.cutaway.is_solid = !focus.cutaway.is_solid;
            focus.cutaway.ghosts = false;
        }
        SelectionAction::ShowPlan(Some(storey)) => {
            let was_in_plan = focus.cutaway.plan.is_some();
            let Some(shown) = focus.show_plan(storey, view.camera) else { return };
            commands.trigger(DialogAction::ShowWelcome(false));
            // From one storey to the next, the view keeps its place.
            if !was_in_plan {
                let mut camera = Camera { orthographic: true, ..view.camera };
                camera.look_along(Vec3::NEG_Z);
                commands.trigger(CameraAction::Place(camera));
                let clash = focus
                    .selection
                    .clash_in_view(&focus.ledger)
                    .filter(|record| storey_of(&focus.layout, record) == storey);
                commands.trigger(CameraAction::Frame(clash.map_or(shown, |record| round_clash(record.point.into()))));
            }
        }
        SelectionAction::ShowPlan(None) => {
            if let Some(plan) = focus.cutaway.plan {
                focus.cutaway.reset(false, None);
                commands.trigger(CameraAction::Place(plan.before));
                if !focus.selection.clashes.is_empty() {
                    commands.trigger(SelectionAction::ShowClashes(focus.selection.clashes.clone()));
                }
            }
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
        // Everything is painted afresh when what is hidden changes.
        return focus.hidden.set_changed();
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
