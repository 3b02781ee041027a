//! Typing a path, in place of the system's file dialog.

use super::modal::{Modal, answer, closing};
use crate::viewer::dialog::{Dialog, DialogAction, PathRequest, Wanted};
use crate::viewer::ui::controls::Controls;
use crate::viewer::widgets;
use bevy_egui::egui::{self, Ui};

const NO_SERVICE: &str =
    "No file dialog service was found. Install xdg-desktop-portal or zenity to get one, or type the path here.";

pub fn show(ui: &Ui, controls: &Controls, request: &PathRequest) {
    let example = match request.purpose.wanted() {
        Wanted::Files(_) => "A path, such as models/*.ifc; separate several with ;",
        Wanted::File(_) => "A path",
        Wanted::NewFile(name) => name,
        Wanted::Folder => "Folder",
    };
    let answers = vec![answer("OK", DialogAction::Enter(request.clone())), closing("Cancel")];
    Modal { title: request.purpose.title(), width: 520.0, answers }.show(ui, controls, |ui| {
        if request.is_fallback {
            widgets::hint(ui, NO_SERVICE);
        }
        let mut request = request.clone();
        let field =
            ui.add(egui::TextEdit::singleline(&mut request.typed).hint_text(example).desired_width(f32::INFINITY));
        field.request_focus();
        if let Some(fault) = &request.fault {
            widgets::warning(ui, fault);
        }
        if ui.input(|input| input.key_pressed(egui::Key::Enter)) {
            controls.send(DialogAction::Enter(request));
        } else if field.changed() {
            controls.send(DialogAction::Open(Dialog::Path(request)));
        }
    });
}
