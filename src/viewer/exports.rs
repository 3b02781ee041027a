//! Exports that take a while. Each works on a copy of the scene, on another thread.

use super::documents::Outcome;
use super::job::Job;
use super::shell::Viewer;
use crate::error::Result;
use crate::formats::{Report, files, ifc};
use crate::review::groups::Grouping;
use crate::words::counted;
use std::path::PathBuf;

impl Viewer {
    pub(super) fn export_models(&mut self, folder: PathBuf) {
        let scene = self.session.workspace.scene.frozen();
        self.task = Some(Job::start(move |progress| {
            progress.set("Writing edited copies", 0.0);
            let written = ifc::edit::export(&scene, &folder)?;
            Ok(Outcome::Done(format!("Wrote {} into {}", counted(written.len(), "model"), folder.display())))
        }));
    }

    /// Writes a report on the clashes that the list shows.
    pub(super) fn export(
        &mut self,
        path: PathBuf,
        grouping: Grouping,
        write: impl FnOnce(&Report) -> Result<Vec<u8>> + Send + 'static,
    ) {
        let workspace = &self.session.workspace;
        let Report { groups, warnings, revision, .. } =
            workspace.report(self.session.list.filter.apply(&workspace.ledger, workspace.scene.building()), grouping);
        let (scene, ledger, author) =
            (workspace.scene.frozen(), workspace.ledger.clone(), self.settings.author.clone());
        self.task = Some(Job::start(move |progress| {
            let count = groups.iter().map(|group| group.records.len()).sum();
            let report = Report {
                scene: &scene,
                ledger: &ledger,
                groups,
                warnings,
                revision,
                most_pictures: usize::MAX,
                author,
                progress: progress.clone(),
            };
            files::write_output(&path, &write(&report)?)?;
            Ok(Outcome::Done(format!("Wrote {} to {}", counted(count, "clash"), path.display())))
        }));
    }
}
