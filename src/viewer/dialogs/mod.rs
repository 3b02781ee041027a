//! Questions that the window waits on.

mod coverage;
mod files;
mod help;

use super::autosave;
use super::documents::{Next, Purpose};
use super::job::Job;
use super::shell::Viewer;
use crate::workspace::Draft;
use bevy_egui::egui;
use std::path::PathBuf;

pub enum Dialog {
    /// The system's file dialog is open. Its job gives `None` if there is no such dialog.
    System(Purpose, Job<Option<Vec<PathBuf>>>),
    Path(files::PathRequest),
    /// The file to be written exists, and no system dialog has asked about that.
    Replace(Purpose, PathBuf),
    Unsaved(Next),
    Recover(PathBuf),
    Lost(Box<Draft>, PathBuf, String),
    Help,
    Coverage,
}

/// Shows a modal with a row of buttons, and returns the one pressed. Esc presses the last.
fn ask(
    context: &egui::Context,
    title: &str,
    width: f32,
    buttons: &[&str],
    body: impl FnOnce(&mut egui::Ui),
) -> Option<usize> {
    let frame = egui::Frame::popup(&context.global_style()).inner_margin(16);
    let modal = egui::Modal::new(egui::Id::new(title)).frame(frame).show(context, |ui| {
        let room = context.content_rect().size() - egui::vec2(80.0, 140.0);
        ui.set_width(width.min(room.x));
        ui.heading(title);
        ui.add_space(4.0);
        egui::ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, body);
        ui.add_space(8.0);
        ui.horizontal(|ui| {
            buttons
                .iter()
                .map(|label| ui.button(*label).clicked())
                .collect::<Vec<_>>()
                .iter()
                .position(|&clicked| clicked)
        })
        .inner
    });
    modal.inner.or(context.input(|input| input.key_pressed(egui::Key::Escape)).then_some(buttons.len() - 1))
}

pub fn show(context: &egui::Context, viewer: &mut Viewer) {
    if let Some(task) = &viewer.task {
        let (doing, share) = task.progress.get();
        let bar = |ui: &mut egui::Ui| {
            ui.label(format!("{doing}: {:.0}%", share * 100.0));
            ui.add(egui::ProgressBar::new(share).desired_height(8.0));
        };
        if ask(context, "Working", 360.0, &["Cancel"], bar).is_some() {
            viewer.task = None;
        }
        return;
    }
    let Some(dialog) = viewer.dialog.take() else { return };
    let text = |text: String| move |ui: &mut egui::Ui| _ = ui.label(text);
    match dialog {
        Dialog::System(purpose, job) => files::wait_for_system(context, viewer, purpose, job),
        Dialog::Path(request) => files::typed_path(context, viewer, request),
        Dialog::Replace(purpose, path) => {
            let message = format!("{} is there already.", path.display());
            match ask(context, "Replace this file?", 420.0, &["Replace it", "Cancel"], text(message)) {
                Some(0) => viewer.use_paths(purpose, vec![path]),
                Some(_) => {}
                None => viewer.dialog = Some(Dialog::Replace(purpose, path)),
            }
        }
        Dialog::Unsaved(next) => match ask(
            context,
            "Save your work?",
            380.0,
            &["Save", "Discard", "Cancel"],
            text("It has moves or decisions that are not saved.".into()),
        ) {
            Some(0) => viewer.save(Some(next)),
            Some(1) => viewer.go(next),
            Some(_) => {}
            None => viewer.dialog = Some(Dialog::Unsaved(next)),
        },
        Dialog::Recover(path) => match ask(
            context,
            "Recover unsaved work?",
            400.0,
            &["Recover", "Delete it", "Not now"],
            text("Plenum stopped last time with work that was not saved.".into()),
        ) {
            Some(0) => viewer.go(Next::Recover(path)),
            Some(1) => autosave::discard(&path),
            Some(_) => {}
            None => viewer.dialog = Some(Dialog::Recover(path)),
        },
        Dialog::Lost(draft, path, key) => {
            let message =
                format!("{} is not there any more. The project and its decisions are unchanged.", path.display());
            match ask(context, "Where did this model go?", 460.0, &["Find it…", "Cancel"], text(message)) {
                Some(0) => viewer.ask_for_file(Purpose::Locate(draft, key)),
                Some(_) => {}
                None => viewer.dialog = Some(Dialog::Lost(draft, path, key)),
            }
        }
        Dialog::Help => {
            let is_closed = ask(context, "Controls", 1020.0, &["Close"], help::show).is_some();
            viewer.dialog = (!is_closed).then_some(Dialog::Help);
        }
        Dialog::Coverage => coverage::show(context, viewer),
    }
}
