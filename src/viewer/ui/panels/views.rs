//! The views that have names, and the pens.

use crate::review::Ledger;
use crate::review::meeting::Holder;
use crate::viewer::command::Command;
use crate::viewer::ui::controls::Controls;
use crate::viewer::views::{ActiveViewpoint, ViewAction};
use crate::viewer::widgets;
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, Ui};
use egui_phosphor::regular as icons;

const EMPTY: &str = "A view keeps the camera, the section, what is hidden, and its marks and measurements. \
                     Each issue remembers its own without being asked.";

pub fn show(InMut(ui): InMut<Ui>, controls: Controls, ledger: Res<Ledger>, active_viewpoint: Res<ActiveViewpoint>) {
    controls.button(ui, Command::SaveView);
    ui.horizontal_wrapped(|ui| controls.pens(ui));
    ui.separator();
    if ledger.meeting.views.is_empty() {
        widgets::hint(ui, EMPTY);
    }
    for name in ledger.meeting.views.iter().map(|named| &named.name) {
        let is_shown = active_viewpoint.holder == Holder::View(name.clone());
        let title = |ui: &mut Ui| {
            if ui.add(egui::Button::selectable(is_shown, name).wrap()).on_hover_text("Go to this view").clicked() {
                controls.send(ViewAction::Show(name.clone()));
            }
        };
        let buttons = |ui: &mut Ui| {
            if widgets::icon_button(ui, icons::TRASH, &format!("Delete {name}")).clicked() {
                controls.send(ViewAction::Delete(name.clone()));
            }
            if widgets::icon_button(ui, icons::CAMERA, &format!("Replace {name} with what is shown now")).clicked() {
                controls.send(ViewAction::Save(name.clone()));
            }
        };
        egui::Sides::new().shrink_left().wrap().show(ui, title, buttons);
    }
}
