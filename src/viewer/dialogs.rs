//! Questions that the window waits on.

use super::commands::{self, Menu};
use super::documents::{Next, Purpose};
use super::job::Job;
use super::shell::Viewer;
use super::{recovery, widgets};
use crate::workspace::Draft;
use bevy_egui::egui;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// The file dialog gives the same answer for "cancelled" and "not installed", but nobody cancels this fast.
const TOO_QUICK: Duration = Duration::from_millis(600);

pub enum Dialog {
    /// The system's file dialog is open. Its job gives `None` if there is no such dialog.
    System(Purpose, Job<Option<Vec<PathBuf>>>),
    /// A typed path, and whether it stands in for a missing file dialog.
    Path(Purpose, String, bool),
    Unsaved(Next),
    Recover(PathBuf),
    Lost(Box<Draft>, PathBuf, String),
    Help,
}

enum Wanted {
    Files(&'static [&'static str]),
    NewFile(&'static str),
    Folder,
}

fn describe(purpose: &Purpose) -> (&'static str, Wanted) {
    const MODELS: &[&str] = &["ifc", "ifczip", "IFC", "IFCZIP", "ifcZIP"];
    match purpose {
        Purpose::Open => {
            ("Open models or a project", Wanted::Files(&["ifc", "ifczip", "plenum", "json", "IFC", "IFCZIP", "ifcZIP"]))
        }
        Purpose::Add => ("Add models", Wanted::Files(MODELS)),
        Purpose::Replace(_) => ("Choose the new export", Wanted::Files(MODELS)),
        Purpose::Locate(..) => ("Find the model", Wanted::Files(MODELS)),
        Purpose::ImportBcf => ("Import BCF", Wanted::Files(&["bcf", "bcfzip"])),
        Purpose::Save(_) => ("Save the project", Wanted::NewFile("project.plenum")),
        Purpose::Lesson => ("Save the lesson's scene", Wanted::NewFile("lesson.plenum")),
        Purpose::Bcf(_) => ("Export BCF", Wanted::NewFile("clashes.bcf")),
        Purpose::Html => ("Export an HTML report", Wanted::NewFile("clashes.html")),
        Purpose::Csv => ("Export the clashes", Wanted::NewFile("clashes.csv")),
        Purpose::Changes => ("Export the change list", Wanted::NewFile("changes.csv")),
        Purpose::Picture => ("Save the view", Wanted::NewFile("view.png")),
        Purpose::Ifc => ("Choose a folder for the edited copies", Wanted::Folder),
    }
}

impl Viewer {
    pub fn ask_for_file(&mut self, purpose: Purpose) {
        type Answer = std::pin::Pin<Box<dyn Future<Output = Vec<rfd::FileHandle>> + Send>>;
        let (title, wanted) = describe(&purpose);
        // macOS needs the dialog to be made on the main thread; only the waiting is done elsewhere.
        let dialog = rfd::AsyncFileDialog::new().set_title(title);
        let one = |answer: std::pin::Pin<Box<dyn Future<Output = Option<rfd::FileHandle>> + Send>>| -> Answer {
            Box::pin(async { answer.await.into_iter().collect() })
        };
        let answer: Answer = match wanted {
            Wanted::Files(endings) => {
                let answer =
                    dialog.add_filter("Files that Plenum reads", endings).add_filter("All files", &["*"]).pick_files();
                Box::pin(async { answer.await.unwrap_or_default() })
            }
            Wanted::NewFile(name) => one(Box::pin(dialog.set_file_name(name).save_file())),
            Wanted::Folder => one(Box::pin(dialog.pick_folder())),
        };
        let wait = |_: &_| {
            let started = Instant::now();
            let paths: Vec<PathBuf> = bevy::tasks::block_on(answer).iter().map(|file| file.path().into()).collect();
            (!paths.is_empty() || started.elapsed() > TOO_QUICK).then_some(paths)
        };
        self.dialog = Some(Dialog::System(purpose, Job::start(wait)));
    }

    /// Takes the answer, adding the usual ending to a new file's name that has none.
    fn answer(&mut self, purpose: Purpose, mut paths: Vec<PathBuf>) {
        if let ((_, Wanted::NewFile(usual)), [path]) = (describe(&purpose), &mut paths[..])
            && path.extension().is_none()
        {
            path.set_extension(usual.rsplit('.').next().unwrap_or_default());
        }
        self.use_paths(purpose, paths);
    }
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
        ui.set_width(width);
        ui.heading(title);
        ui.add_space(4.0);
        body(ui);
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
        let bar = |ui: &mut egui::Ui| _ = (ui.label(doing), ui.add(egui::ProgressBar::new(share).show_percentage()));
        if ask(context, "Working", 360.0, &["Cancel"], bar).is_some() {
            viewer.task = None;
        }
        return;
    }
    let Some(dialog) = viewer.dialog.take() else { return };
    let text = |text: String| move |ui: &mut egui::Ui| _ = ui.label(text);
    match dialog {
        Dialog::System(purpose, mut job) => {
            let pressed = ask(
                context,
                describe(&purpose).0,
                380.0,
                &["Type a path", "Cancel"],
                text("Waiting for the file dialog.".into()),
            );
            match (job.poll(), pressed) {
                (Some(Some(paths)), _) => viewer.answer(purpose, paths),
                (_, Some(1)) => {}
                (None, None) if !job.is_finished() => viewer.dialog = Some(Dialog::System(purpose, job)),
                (_, pressed) => viewer.dialog = Some(Dialog::Path(purpose, String::new(), pressed.is_none())),
            }
        }
        Dialog::Path(purpose, typed, is_fallback) => typed_path(context, viewer, purpose, typed, is_fallback),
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
            Some(1) => recovery::discard(&path),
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
            viewer.dialog =
                ask(context, "Controls", (context.content_rect().width() - 80.0).min(1020.0), &["Close"], help)
                    .is_none()
                    .then_some(Dialog::Help)
        }
    }
}

fn typed_path(context: &egui::Context, viewer: &mut Viewer, purpose: Purpose, mut typed: String, is_fallback: bool) {
    let (title, wanted) = describe(&purpose);
    let pressed = ask(context, title, 520.0, &["OK", "Cancel"], |ui| {
        if is_fallback {
            widgets::hint(
                ui,
                "No file dialog service was found. Install xdg-desktop-portal or zenity to get one, or type the path here.",
            );
        }
        let example = match wanted {
            Wanted::Files(_) => "Path; separate several with ;",
            Wanted::NewFile(name) => name,
            Wanted::Folder => "Folder",
        };
        ui.add(egui::TextEdit::singleline(&mut typed).hint_text(example).desired_width(f32::INFINITY)).request_focus();
    });
    let expand = |part: &str| match (part.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => PathBuf::from(part),
    };
    match pressed.or(context.input(|input| input.key_pressed(egui::Key::Enter)).then_some(0)) {
        Some(0) => viewer.answer(
            purpose,
            typed
                .split(';')
                .map(|part| part.trim().trim_matches('"'))
                .filter(|part| !part.is_empty())
                .map(expand)
                .collect(),
        ),
        Some(_) => {}
        None => viewer.dialog = Some(Dialog::Path(purpose, typed, is_fallback)),
    }
}

fn help(ui: &mut egui::Ui) {
    const GESTURES: [(&str, &str); 9] = [
        ("Orbit", "right drag, or Alt + drag"),
        ("Pan", "middle drag, or Shift + drag"),
        ("Zoom", "wheel, or pinch"),
        ("Select; add", "click; Ctrl + click"),
        ("Move", "drag it or its handles"),
        ("Move exactly", "G, X or Y or Z, number"),
        ("Nudge", "arrows, PgUp, PgDn"),
        ("Nudge ten steps", "with Shift"),
        ("Larger, smaller type", "Ctrl + plus, minus"),
    ];
    let row = |ui: &mut egui::Ui, name: &str, keys: &str| {
        egui::Sides::new().height(16.0).shrink_left().truncate().show(ui, |ui| ui.label(name), |ui| ui.weak(keys));
    };
    egui::ScrollArea::vertical().max_height(ui.ctx().content_rect().height() - 150.0).min_scrolled_height(560.0).show(
        ui,
        |ui| {
            (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) = (egui::vec2(28.0, 3.0), 16.0);
            ui.columns(3, |columns| {
                widgets::section(&mut columns[0], "Mouse and keys");
                GESTURES.iter().for_each(|(name, keys)| row(&mut columns[0], name, keys));
                for (menu, column) in Menu::ALL.into_iter().zip([0, 1, 2, 1, 0, 0]) {
                    let ui = &mut columns[column];
                    widgets::section(ui, menu.name());
                    for (command, shortcut) in commands::ALL
                        .iter()
                        .filter(|command| command.menu == menu)
                        .filter_map(|command| Some((command, command.keys.first()?)))
                    {
                        row(ui, command.label.trim_end_matches('…'), &ui.ctx().format_shortcut(shortcut));
                    }
                }
            });
        },
    );
}
