//! Asking for a file: by the system's dialog, or else by a typed path.

use super::{Dialog, ask};
use crate::error::{Error, InFile, Result};
use crate::formats::files;
use crate::viewer::documents::Purpose;
use crate::viewer::job::Job;
use crate::viewer::shell::Viewer;
use crate::viewer::widgets;
use bevy_egui::egui;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// The file dialog gives the same answer for "cancelled" and "not installed", but nobody cancels this fast.
const TOO_QUICK: Duration = Duration::from_millis(600);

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
}

pub struct PathRequest {
    purpose: Purpose,
    typed: String,
    /// It stands in for a file dialog that is missing.
    is_fallback: bool,
    /// What was wrong with the path that was last entered.
    fault: Option<String>,
}

/// Takes the answer. A new file's name gets the usual ending if it has none.
fn answer(viewer: &mut Viewer, purpose: Purpose, mut paths: Vec<PathBuf>, was_typed: bool) {
    if let ((_, Wanted::NewFile(usual)), [path]) = (describe(&purpose), &mut paths[..]) {
        let is_completed =
            path.extension().is_none() && path.set_extension(usual.rsplit('.').next().unwrap_or_default());
        // The system's dialog has asked about replacing the file, but only under the name that it saw.
        if (was_typed || is_completed) && path.is_file() {
            viewer.dialog = Some(Dialog::Replace(purpose, path.clone()));
            return;
        }
    }
    viewer.use_paths(purpose, paths);
}

pub fn wait_for_system(
    context: &egui::Context,
    viewer: &mut Viewer,
    purpose: Purpose,
    mut job: Job<Option<Vec<PathBuf>>>,
) {
    let body = |ui: &mut egui::Ui| _ = ui.label("Waiting for the file dialog.");
    let pressed = ask(context, describe(&purpose).0, 380.0, &["Type a path", "Cancel"], body);
    match (job.poll(), pressed) {
        (Some(Some(paths)), _) => answer(viewer, purpose, paths, false),
        (_, Some(1)) => {}
        (None, None) if !job.is_finished() => viewer.dialog = Some(Dialog::System(purpose, job)),
        (_, pressed) => {
            let request = PathRequest { purpose, typed: String::new(), is_fallback: pressed.is_none(), fault: None };
            viewer.dialog = Some(Dialog::Path(request));
        }
    }
}

pub fn typed_path(context: &egui::Context, viewer: &mut Viewer, mut request: PathRequest) {
    const NO_SERVICE: &str =
        "No file dialog service was found. Install xdg-desktop-portal or zenity to get one, or type the path here.";
    let (title, wanted) = describe(&request.purpose);
    let pressed = ask(context, title, 520.0, &["OK", "Cancel"], |ui| {
        if request.is_fallback {
            widgets::hint(ui, NO_SERVICE);
        }
        let example = match wanted {
            Wanted::Files(_) => "A path, such as models/*.ifc; separate several with ;",
            Wanted::NewFile(name) => name,
            Wanted::Folder => "Folder",
        };
        let field = egui::TextEdit::singleline(&mut request.typed).hint_text(example).desired_width(f32::INFINITY);
        ui.add(field).request_focus();
        if let Some(fault) = &request.fault {
            widgets::warning(ui, fault);
        }
    });
    match pressed.or(context.input(|input| input.key_pressed(egui::Key::Enter)).then_some(0)) {
        Some(0) => match paths_in(&request.typed, &wanted) {
            Ok(paths) => answer(viewer, request.purpose, paths, true),
            Err(fault) => viewer.dialog = Some(Dialog::Path(PathRequest { fault: Some(fault.to_string()), ..request })),
        },
        Some(_) => {}
        None => viewer.dialog = Some(Dialog::Path(request)),
    }
}

/// The paths that were typed. Files to be read must exist, so that a slip can be mended on the spot.
fn paths_in(typed: &str, wanted: &Wanted) -> Result<Vec<PathBuf>> {
    let from_home = |part: &str| match (part.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => PathBuf::from(part),
    };
    let parts = typed.split(';').map(|part| part.trim().trim_matches('"')).filter(|part| !part.is_empty());
    let paths: Vec<PathBuf> = parts.map(from_home).collect();
    let existing = |path: PathBuf| std::fs::metadata(&path).in_file(&path).map(|_| path);
    match wanted {
        Wanted::NewFile(usual) if paths.is_empty() => Ok(vec![usual.into()]),
        _ if paths.is_empty() => Err(Error::Request("Type a path first.".into())),
        Wanted::Files(_) => files::expanded(&paths)?.into_iter().map(existing).collect(),
        Wanted::NewFile(_) | Wanted::Folder => Ok(paths),
    }
}
