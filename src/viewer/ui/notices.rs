//! Messages above the view.

use super::controls::Controls;
use crate::viewer::action::Action;
use crate::viewer::document::{DocumentAction, Watcher};
use crate::viewer::drag::Drag;
use crate::viewer::notice::{Notice, Noticeboard};
use crate::viewer::render::PictureWanted;
use crate::viewer::theme;
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, Color32, Ui};

/// Notices lie over the top of the view, so that one arriving does not shift the picture.
pub fn show(
    InMut(ui): InMut<Ui>,
    controls: Controls,
    board: Res<Noticeboard>,
    watcher: Res<Watcher>,
    drag: Option<Res<Drag>>,
    picture: Option<Res<PictureWanted>>,
) {
    let changed = watcher.changed();
    if drag.is_some() || picture.is_some() || (changed.is_empty() && board.0 == Notice::None) {
        return;
    }
    let view = ui.available_rect_before_wrap();
    // A click on mere news goes through to the view, like the click that clears it.
    let has_buttons = !changed.is_empty() || matches!(board.0, Notice::Error(_));
    let area = egui::Area::new("notices".into()).fixed_pos(view.min).interactable(has_buttons).fade_in(false);
    area.show(ui.ctx(), |ui| {
        ui.set_width(view.width());
        ui.spacing_mut().item_spacing.y = 0.0;
        match &board.0 {
            Notice::None => {}
            Notice::News(text) => strip(ui, &controls, theme::SELECTED, text, &[]),
            Notice::Error(text) => {
                strip(ui, &controls, theme::HARD, &format!("⚠ {text}"), &[("Dismiss", Notice::None.into())])
            }
        }
        if !changed.is_empty() {
            let names: Vec<_> =
                changed.iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy()).collect();
            let buttons =
                [("Reload", DocumentAction::Reload(None).into()), ("Later", DocumentAction::KeepModels.into())];
            strip(ui, &controls, theme::CLEARANCE, &format!("{} changed on disk.", names.join(", ")), &buttons);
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
