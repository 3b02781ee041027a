//! Opening and saving what a command works on, and finding an element in it.

use super::output;
use crate::error::{Error, Result};
use crate::formats::files;
use crate::formats::ifc::Loader;
use crate::model::ElementId;
use crate::workspace::{Draft, Workspace};
use std::path::Path;

/// Loads a draft and finds its clashes, with a progress bar, and prints its warnings.
pub(super) fn open(draft: Draft, loader: &Loader) -> Result<Workspace> {
    output::with_progress(&loader.progress, || Workspace::open(draft, loader)).inspect(warn)
}

/// The same, without looking for clashes.
pub(super) fn load(draft: Draft, loader: &Loader) -> Result<Workspace> {
    output::with_progress(&loader.progress, || Workspace::load(draft, loader)).inspect(warn)
}

pub(super) fn warn(workspace: &Workspace) {
    workspace.work().warnings().iter().for_each(|warning| output::note(&format!("warning: {warning}")));
}

/// Saves, and says if that took a merge.
pub(super) fn save(workspace: &mut Workspace, path: &Path) -> Result<()> {
    let saved = workspace.save_once(path)?;
    if saved.was_merged {
        output::note(&format!(
            "{} was saved by someone else meanwhile, and now holds their changes too.",
            path.display()
        ));
    }
    if saved.was_merged && !workspace.work().proposals.is_empty() {
        // Only a check of the two together shows whether their fixes collide.
        open(Draft::of_files(&[path.into()])?, &Loader::standard())?;
    }
    for sentence in saved.renumbered.sentences() {
        output::note(&sentence);
    }
    Ok(())
}

/// A saved project, for the commands that need one.
pub(super) fn project(path: &Path) -> Result<Draft> {
    if !files::is_project(path) {
        let cause =
            "this command needs a project (.plenum or .json); make one with `plenum check FILE… --save PROJECT`";
        return Err(Error::file(path, cause));
    }
    Draft::of_files(&[path.into()])
}

/// The one element that `name` means.
pub(super) fn element(workspace: &Workspace, name: &str) -> Result<ElementId> {
    let building = workspace.building();
    let layout = workspace.layout();
    let found = building.find(name).into_iter().map(|id| layout.successor(id).unwrap_or(id));
    let (present, removed): (Vec<_>, Vec<_>) = found.partition(|&id| layout.is_present(id));
    match present[..] {
        [id] => Ok(id),
        [] if !removed.is_empty() => Err(Error::Request(format!("the project proposes removing `{name}`"))),
        [] => Err(Error::Request(format!("no element has the id or name `{name}`"))),
        ref several => {
            let choices: Vec<String> = several
                .iter()
                .take(4)
                .map(|&id| format!("{}#{}", building.file(id).path.display(), building.facts(id).id))
                .collect();
            Err(Error::Request(format!(
                "{} elements answer to `{name}`; pick one as FILE#ID, such as {}",
                several.len(),
                choices.join(" or ")
            )))
        }
    }
}
