//! Messages above the view.

use super::controls::Controls;
use super::view::STOREYS_COLUMN;
use crate::model::Placement;
use crate::viewer::action::Action;
use crate::viewer::command::Command;
use crate::viewer::document::{DocumentAction, Watcher};
use crate::viewer::drag::Drag;
use crate::viewer::edit::{EditAction, Unfinished};
use crate::viewer::notice::{Notice, Noticeboard};
use crate::viewer::placing::{PlaceAction, Placer};
use crate::viewer::render::PictureWanted;
use crate::viewer::theme;
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, Color32, Ui};

/// Notices lie over the top of the view, so that one arriving does not shift the picture. They stop short of the
/// storeys' buttons.
pub fn show(
    InMut(ui): InMut<Ui>,
    controls: Controls,
    board: Res<Noticeboard>,
    watcher: Res<Watcher>,
    drag: Option<Res<Drag>>,
    picture: Option<Res<PictureWanted>>,
    (placer, unfinished): (Option<Res<Placer>>, Option<Res<Unfinished>>),
) {
    let changed = watcher.changed();
    let building = &controls.layout.building;
    let adrift = building.adrift().first().map(|&file| (file, "meets no other model".to_owned()));
    let misplaced = || building.misplaced().first().map(|(file, rating)| (*file, rating.words()));
    let adrift =
        if placer.is_none() && controls.now.is_enabled(Command::PlaceModel) { adrift.or_else(misplaced) } else { None };
    let has_lasting = !changed.is_empty() || adrift.is_some() || unfinished.is_some();
    if drag.is_some() || picture.is_some() || (!has_lasting && board.0 == Notice::None) {
        return;
    }
    let view = ui.available_rect_before_wrap();
    // A click on mere news goes through to the view, like the click that clears it.
    let has_buttons = has_lasting || matches!(board.0, Notice::Error(_));
    let area = egui::Area::new("notices".into()).fixed_pos(view.min).interactable(has_buttons).fade_in(false);
    area.show(ui.ctx(), |ui| {
        ui.set_width(view.width() - STOREYS_COLUMN);
        ui.spacing_mut().item_spacing.y = 0.0;
        // News goes with the next press, so it lies below: buttons must not move from under the pointer.
        if !changed.is_empty() {
            let names: Vec<_> =
                changed.iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy()).collect();
            let buttons =
                [("Reload", DocumentAction::Reload(None).into()), ("Later", DocumentAction::KeepModels.into())];
            strip(ui, &controls, theme::CLEARANCE, &format!("{} changed on disk.", names.join(", ")), &buttons);
        }
        if let Some((file, words)) = &adrift {
            let file = *file;
            let name = building.files[file as usize].name();
            let confirm = PlaceAction::Place(file, Placement::default());
            let buttons = [("Place it", PlaceAction::Open(Some(file)).into()), ("It belongs there", confirm.into())];
            strip(ui, &controls, theme::CLEARANCE, &format!("{name} {words}."), &buttons);
        }
        if let Some(Unfinished(plan)) = unfinished.as_deref() {
            let go_on = EditAction::Follow("Go on with an offset", Box::new(plan.clone()));
            let buttons = [("Go on with an offset", go_on.into()), ("Leave it", EditAction::LeaveUnfinished.into())];
            strip(
                ui,
                &controls,
                theme::SELECTED,
                &format!("The run can go further {}.", controls.units().show_move(plan.by)),
                &buttons,
            );
        }
        match &board.0 {
            Notice::None => {}
            Notice::News(text) => strip(ui, &controls, theme::SELECTED, text, &[]),
            Notice::Error(text) => {
                strip(ui, &controls, theme::HARD, &format!("⚠ {text}"), &[("Dismiss", Notice::None.into())])
            }
        }
    });
}

fn strip(ui: &mut Ui, controls: &Controls, colour: Color32, text: &str, buttons: &[(&str, Action)]) {
    let fill = theme::palette(ui).panel.lerp_to_gamma(colour, 0.22);
    let from_the_right = |ui: &mut Ui| {
        for (label, action) in buttons.iter().rev() {
            if ui.button(*label).clicked() {
                controls.send(action.clone());
            }
        }
    };
    egui::Frame::new().fill(fill).inner_margin(egui::Margin::symmetric(10, 5)).show(ui, |ui| {
        egui::Sides::new().shrink_left().wrap().show(ui, |ui| ui.label(text), from_the_right);
    });
}
