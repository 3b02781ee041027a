//! What can be asked of the way the building is shown: hiding, ghosting, the section box and plans.

use super::arriving::round_clash;
use super::focus::Focus;
use crate::geometry::Vec3;
use crate::model::ElementId;
use crate::review::key_plan::storey_of;
use crate::viewer::camera::{Camera, CameraAction, View};
use crate::viewer::dialog::DialogAction;
use crate::viewer::settings::Settings;
use bevy::ecs::prelude::*;

#[derive(Event, Clone, Debug)]
pub enum ShowAction {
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
}

pub(super) fn act(
    action: On<ShowAction>,
    mut commands: Commands,
    mut focus: Focus,
    view: Res<View>,
    settings: Res<Settings>,
) {
    match action.event().clone() {
        ShowAction::Hide => focus.hide_selection(),
        ShowAction::Isolate => focus.isolate_selection(),
        ShowAction::ShowAll => {
            focus.change_hidden_for_good(|hidden| hidden.clear());
            focus.cutaway.ghosts = false;
        }
        ShowAction::SetVisible(ids, false) => focus.change_hidden_for_good(|hidden| hidden.extend(&ids)),
        ShowAction::SetVisible(ids, true) => focus.change_hidden_for_good(|hidden| {
            for id in &ids {
                hidden.remove(id);
            }
        }),
        ShowAction::ToggleGhosts => focus.cutaway.ghosts = !focus.cutaway.ghosts,
        ShowAction::ToggleSection => focus.toggle_section(),
        ShowAction::MoveSectionSide { axis, is_upper, to } => focus.cutaway.move_side(axis, is_upper, to),
        ShowAction::TurnSection(heading) => {
            let heading = heading.or(focus.heading()).unwrap_or_default();
            focus.cutaway.turn_to(heading);
        }
        ShowAction::ToggleSolid => {
            focus.cutaway.is_solid = !focus.cutaway.is_solid;
            focus.cutaway.ghosts = false;
        }
        ShowAction::ShowPlan(Some(storey)) => {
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
                commands
                    .trigger(CameraAction::Frame(clash.map_or(shown, |record| round_clash(record.seen.point.into()))));
            }
        }
        ShowAction::ShowPlan(None) => {
            if let Some(plan) = focus.cutaway.plan {
                focus.cutaway.reset(false, None);
                commands.trigger(CameraAction::Place(plan.before));
                if !focus.selection.clashes.is_empty() {
                    focus.show_clashes(focus.selection.clashes.clone(), view.camera, &settings, &mut commands);
                }
            }
        }
    }
}
