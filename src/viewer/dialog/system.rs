//! The system's own file dialog. Only an app with a window adds this plugin.

use super::answers::DialogAction;
use super::question::{Dialog, PathRequest, Purpose, Wanted};
use crate::scene::Stage;
use crate::viewer::job::Job;
use bevy::app::{App, Update};
use bevy::ecs::prelude::*;
use bevy::ecs::system::NonSendMarker;
use std::path::PathBuf;
use std::pin::Pin;
use std::time::{Duration, Instant};

/// The file dialog gives the same answer for "cancelled" and "not installed", but nobody cancels this fast.
const TOO_QUICK: Duration = Duration::from_millis(600);

/// Gives `None` if the system has no such dialog.
type Waiting = Job<Option<Vec<PathBuf>>>;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, run_file_dialog.in_set(Stage::Input));
}

/// macOS needs the dialog to be made on the main thread, and the marker keeps this system there.
fn run_file_dialog(
    _main_thread: NonSendMarker,
    mut commands: Commands,
    dialog: Option<Res<Dialog>>,
    mut waiting: Local<Option<Waiting>>,
) {
    let Some(Dialog::System(purpose)) = dialog.as_deref() else {
        *waiting = None;
        return;
    };
    let job = waiting.get_or_insert_with(|| open(purpose));
    let action = match job.poll() {
        Some(Some(paths)) => DialogAction::Answer(purpose.clone(), paths),
        None if !job.is_finished() => return,
        _ => DialogAction::Open(Dialog::Path(PathRequest::new(purpose.clone(), true))),
    };
    *waiting = None;
    commands.trigger(action);
}

fn filtered(dialog: rfd::AsyncFileDialog, endings: &[&str]) -> rfd::AsyncFileDialog {
    dialog.add_filter("Files that Plenum reads", endings).add_filter("All files", &["*"])
}

/// Opens the dialog here, and waits for it on another thread.
fn open(purpose: &Purpose) -> Waiting {
    let dialog = rfd::AsyncFileDialog::new().set_title(purpose.title());
    let answer: Pin<Box<dyn Future<Output = Vec<rfd::FileHandle>> + Send>> = match purpose.wanted() {
        Wanted::Files(endings) => {
            let answer = filtered(dialog, endings).pick_files();
            Box::pin(async { answer.await.unwrap_or_default() })
        }
        Wanted::File(endings) => {
            let answer = filtered(dialog, endings).pick_file();
            Box::pin(async { answer.await.into_iter().collect() })
        }
        Wanted::NewFile(name) => {
            let answer = dialog.set_file_name(name).save_file();
            Box::pin(async { answer.await.into_iter().collect() })
        }
        Wanted::Folder => {
            let answer = dialog.pick_folder();
            Box::pin(async { answer.await.into_iter().collect() })
        }
    };
    Job::start(|_| {
        let started = Instant::now();
        let paths: Vec<PathBuf> = bevy::tasks::block_on(answer).iter().map(|file| file.path().into()).collect();
        (!paths.is_empty() || started.elapsed() > TOO_QUICK).then_some(paths)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_dialog_is_kept_on_the_main_thread() {
        let mut system = IntoSystem::into_system(run_file_dialog);
        system.initialize(&mut World::new());
        assert!(!system.is_send());
    }
}
