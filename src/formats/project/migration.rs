//! Bringing a project of an earlier version up to the present one, as it is read.

use super::Project;
use super::proposals::CoarseMove;
use rustc_hash::FxHashSet;

/// A file that names no version was typed by hand, and loses nothing by being taken for version 2.
pub(super) fn migrate(project: &mut Project, version: Option<u32>) {
    if version == Some(1) {
        from_version_1(project);
    }
    if version.is_none_or(|version| version <= 2) {
        from_version_2(project);
    }
}

/// Version 1 made coarser meshes and knew fewer kinds of alignment, so the boxes that it saved can differ from today's.
/// A move that it was holding remembers an older box than the element's clashes do, and stays held.
fn from_version_1(project: &mut Project) {
    for element in project.moves.iter().map(|entry| &entry.element) {
        let Some(model) = project.models.iter().find(|model| model.key == element.model) else { continue };
        let sides = project.clashes.iter().flat_map(|record| [&record.a, &record.b]);
        let sightings = Vec::from_iter(sides.filter(|side| side.model == element.model && side.id == element.id));
        let was_in_force = sightings.iter().any(|side| side.fills_place_of(element));
        if was_in_force || sightings.is_empty() {
            let fingerprint = model.fingerprint.clone();
            project.coarse_moves.push(CoarseMove { id: element.id.clone(), fingerprint, was_in_force });
        }
    }
}

/// Version 2 had no table of issues, and copied an issue's heading onto each of its conflicts. Two of its clashes could
/// also have one key, where a model repeats a GlobalId.
fn from_version_2(project: &mut Project) {
    let mut keys = FxHashSet::default();
    for record in &mut project.clashes {
        let key = record.stable_key();
        if !keys.insert(key.clone()) {
            record.first_ids = format!("{key} {}", record.number);
        }
    }
    project.issues.enter_new(&project.clashes);
    project.issues.take_headings(&mut project.clashes);
}
