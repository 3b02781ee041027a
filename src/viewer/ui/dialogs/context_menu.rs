//! The menu that a right click opens in the view, or in the list.

use crate::viewer::command::Command;
use crate::viewer::dialog::DialogAction;
use crate::viewer::ui::controls::Controls;
use bevy_egui::egui::{self, Pos2, Ui};

const WIDTH: f32 = 210.0;

pub const IN_LIST: &[&[Command]] = &[
    &[Command::MarkNew, Command::MarkActive, Command::MarkReviewed, Command::MarkApproved],
    &[Command::SetAside, Command::BringBack],
    &[Command::OnAgenda, Command::MoreFixes],
    &[Command::ChooseAll],
];
pub const IN_VIEW: &[&[Command]] = &[
    &[Command::MoreFixes, Command::SectionAcross, Command::SectionAlong, Command::MeasureGap],
    &[Command::FrameSelection, Command::SelectRun, Command::Hide, Command::Isolate],
    &[Command::Lock, Command::ResetPosition, Command::SetAside, Command::Delete],
    &[Command::Plan, Command::Solid, Command::SectionBox, Command::AlignSection, Command::ShowAll, Command::FrameAll],
];

/// It has only the commands that can act.
pub fn show(ui: &Ui, controls: &Controls, place: Pos2, groups: &[&[Command]]) {
    let area = egui::Area::new("context menu".into()).order(egui::Order::Foreground).fixed_pos(place).fade_in(false);
    let shown = area.show(ui.ctx(), |ui| {
        egui::containers::menu::menu_style(ui.style_mut());
        egui::Frame::menu(ui.style()).show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.vertical_centered_justified(|ui| entries(ui, controls, groups));
        })
    });
    let is_dismissed = |input: &egui::InputState| {
        let is_outside = |at: Pos2| !shown.response.rect.contains(at);
        input.key_pressed(egui::Key::Escape)
            || (input.pointer.primary_pressed() && input.pointer.interact_pos().is_some_and(is_outside))
    };
    if ui.input(is_dismissed) {
        controls.send(DialogAction::Close);
    }
}

fn entries(ui: &mut Ui, controls: &Controls, groups: &[&[Command]]) {
    let groups = groups
        .iter()
        .map(|group| Vec::from_iter(group.iter().copied().filter(|&command| controls.now.is_enabled(command))));
    for (place, group) in groups.filter(|group| !group.is_empty()).enumerate() {
        if place > 0 {
            ui.separator();
        }
        for command in group {
            if controls.menu_entry(ui, command) {
                controls.send(DialogAction::Close);
                controls.send(command);
            }
        }
    }
}
