//! The dialog that is open, or the progress of the task that the window waits for.

mod bulk;
mod context_menu;
mod coverage;
mod decisions;
mod help;
mod modal;
mod naming;
mod owners;
mod palette;
mod path;

use super::controls::Controls;
use crate::progress::Progress;
use crate::viewer::dialog::{Dialog, DialogAction, Next, PathRequest, Purpose};
use crate::viewer::document::{DocumentAction, Task};
use crate::viewer::review::Overview;

use crate::workspace::OpenProject;
use bevy::ecs::prelude::*;
use bevy_egui::egui::{self, Ui};
use modal::{Modal, answer, closing};

pub fn show(
    InMut(ui): InMut<Ui>,
    controls: Controls,
    dialog: Option<Res<Dialog>>,
    task: Res<Task>,
    project: OpenProject,
    overview: Res<Overview>,
) {
    if let Some(progress) = task.progress() {
        return working(ui, &controls, progress);
    }
    let Some(dialog) = dialog else { return };
    let ask = |title: &str, text: &str, answers: Vec<modal::Answer>| {
        Modal { title, width: 420.0, answers }.show(ui, &controls, |ui| _ = ui.label(text));
    };
    match &*dialog {
        Dialog::System(purpose) => {
            let typed = DialogAction::Open(Dialog::Path(PathRequest::new(purpose.clone(), false)));
            ask(purpose.title(), "Waiting for the file dialog.", vec![answer("Type a path", typed), closing("Cancel")]);
        }
        Dialog::Path(request) => path::show(ui, &controls, request),
        Dialog::Replace(purpose, path) => {
            let replace = answer("Replace it", DialogAction::Use(purpose.clone(), vec![path.clone()]));
            ask(
                "Replace this file?",
                &format!("{} is there already.", path.display()),
                vec![replace, closing("Cancel")],
            );
        }
        Dialog::Unsaved(next) => {
            let save = answer("Save", DocumentAction::Save(Some(next.clone())));
            let discard = answer("Discard", DocumentAction::GoTo(next.clone()));
            ask(
                "Save your work?",
                "It has proposals or decisions that are not saved.",
                vec![save, discard, closing("Cancel")],
            );
        }
        Dialog::Recover { path, what } => {
            let recover = answer("Recover", DocumentAction::GoTo(Next::Recover(path.clone())));
            let delete = answer("Delete it", DocumentAction::DiscardAutosave(path.clone()));
            let text = &format!("Plenum stopped last time with unsaved work on {what}.");
            ask("Recover unsaved work?", text, vec![recover, delete, closing("Not now")]);
        }
        Dialog::Lost { path, key } => {
            let remove = answer("Remove it from the project", DocumentAction::OpenWithout(key.clone()));
            let find = answer("Find it…", DialogAction::Open(Dialog::System(Purpose::Locate(key.clone()))));
            let text =
                format!("{} is not there any more. The project and its decisions are unchanged.", path.display());
            ask("Where did this model go?", &text, vec![find, remove, closing("Cancel")]);
        }
        Dialog::Conflict { what, retry } => decisions::conflict(ui, &controls, what, retry),
        Dialog::Doubts(doubts) => decisions::doubts(ui, &controls, doubts),
        Dialog::Imported { summary, warnings, lines } => decisions::imported(ui, &controls, summary, warnings, lines),
        Dialog::Decide(decision) => bulk::show(ui, &controls, decision),
        Dialog::Name(what, typed) => naming::name(ui, &controls, &project.ledger, *what, typed),
        Dialog::Raise(issue) => naming::raise(ui, &controls, issue),
        Dialog::Owners => owners::show(ui, &controls, &project.ledger, &overview),
        Dialog::Menu(place) => context_menu::show(ui, &controls, *place, context_menu::IN_VIEW),
        Dialog::ListMenu(place) => context_menu::show(ui, &controls, *place, context_menu::IN_LIST),
        Dialog::Palette => palette::show(ui, &controls),
        Dialog::Help => {
            Modal { title: "Controls", width: 1020.0, answers: vec![closing("Close")] }.show(ui, &controls, help::show)
        }
        Dialog::Coverage => coverage::show(ui, &controls, project.work(), &overview),
    }
}

fn working(ui: &Ui, controls: &Controls, progress: &Progress) {
    let (doing, share) = progress.get();
    let cancel = modal::Answer { label: "Cancel", actions: vec![DocumentAction::CancelTask.into()] };
    Modal { title: "Working", width: 360.0, answers: vec![cancel] }.show(ui, controls, |ui| {
        ui.label(format!("{doing}: {:.0}%", share * 100.0));
        ui.add(egui::ProgressBar::new(share).desired_height(8.0));
    });
}
