//! Putting a draft's models and typed-in elements together as one building.

use super::draft::Draft;
use super::{aligning, landmarks};
use crate::error::{InFile, Result};
use crate::formats::ifc::Loaded;
use crate::formats::project::{OperationEntry, Project, TypedElement, typed_model};
use crate::geometry::{Form, Obb, Solid};
use crate::model::{Addition, Building, ElementId, File, Placing};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A typed-in element, as it was before any proposal.
pub(super) struct Typed {
    pub id: ElementId,
    pub definition: TypedElement,
    /// The box that a proposal makes of it.
    pub reshaped: Option<Obb>,
}

/// Puts the models in the project's frame, and the typed-in elements after them.
pub(super) fn federate(draft: &mut Draft, loaded: Vec<Loaded>) -> Result<(Building, Vec<Typed>)> {
    let mut files = model_files(draft, loaded);
    let mut proposed = Proposed::in_project(&draft.project);
    // Each is a definition and its reshaped box, in the order of their ids.
    let mut in_files = Vec::new();
    let mut added = Vec::new();
    let mut additions = Vec::new();
    let mut rest = &draft.project.elements[..];
    for (path, count) in draft.typed_sources.iter().filter(|(_, count)| *count > 0) {
        let mut own = Vec::new();
        for standing in rest.split_off(..*count).unwrap_or_default() {
            let (definition, reshaped) = proposed.before_reshaping(standing);
            if proposed.takes_add(&standing.id) {
                additions.push(addition(files.len() as u32, &definition).in_file(path)?);
                added.push((definition, reshaped));
            } else {
                own.push(definition.clone());
                in_files.push((definition, reshaped));
            }
        }
        let (model, solids) = typed_model(&own).in_file(path)?;
        files.push((File::typed(path.clone(), model), solids));
    }

    let mut building = Building::new(files);
    for addition in additions {
        building.add(addition);
    }
    let ids = building.ids().filter(|&id| building.file(id).is_typed());
    let typed = ids.zip(in_files.into_iter().chain(added));
    let typed = typed.map(|(id, (definition, reshaped))| Typed { id, definition, reshaped }).collect();
    Ok((building, typed))
}

fn model_files(draft: &mut Draft, loaded: Vec<Loaded>) -> Vec<(File, Vec<Solid>)> {
    let mut files = Vec::new();
    for (entry, loaded) in draft.project.models.iter().zip(loaded) {
        let fingerprint = Some(loaded.fingerprint);
        let (model, solids) = loaded.into_solids();
        let placing = Placing { by_hand: entry.placement, ..Placing::default() };
        let file =
            File { key: entry.key.clone(), path: entry.path.clone(), model: Arc::new(model), placing, fingerprint };
        files.push((file, solids));
    }
    draft.notes.extend(aligning::align(&mut draft.project, &mut files));
    for (entry, (file, solids)) in draft.project.models.iter().zip(&mut files) {
        if file.fingerprint.is_some_and(|now| entry.is_outdated_by(now)) {
            draft.notes.extend(landmarks::review_placement(&draft.project, entry, file, solids));
        }
    }
    files
}

fn addition(file: u32, definition: &TypedElement) -> std::result::Result<Addition, String> {
    let (mut model, mut solids) = typed_model(std::slice::from_ref(definition))?;
    Ok(Addition::new(file, model.facts.remove(0), model.classes.remove(0), solids.remove(0)))
}

/// What a project's proposals say about its typed-in elements, by id.
#[derive(Default)]
struct Proposed<'a> {
    /// Projects that are opened together can each add an element with the same id.
    add_counts: FxHashMap<&'a str, usize>,
    reshaped_from: FxHashMap<&'a str, &'a TypedElement>,
}

impl<'a> Proposed<'a> {
    fn in_project(project: &'a Project) -> Self {
        let mut proposed = Self::default();
        for operation in project.proposals.iter().flat_map(|proposal| &proposal.operations) {
            match operation {
                OperationEntry::Add { id } => *proposed.add_counts.entry(id).or_default() += 1,
                OperationEntry::Reshape { from } => _ = proposed.reshaped_from.insert(&from.id, from),
                _ => {}
            }
        }
        proposed
    }

    /// Whether a proposal adds an element with this id that no earlier element has answered for.
    fn takes_add(&mut self, id: &str) -> bool {
        let left = self.add_counts.get_mut(id).filter(|count| **count > 0);
        left.map(|count| *count -= 1).is_some()
    }

    /// The element as it was, and its box now if a proposal has resized it. Only a box can be resized.
    fn before_reshaping(&mut self, standing: &TypedElement) -> (TypedElement, Option<Obb>) {
        let resized = self.reshaped_from.remove(standing.id.as_str()).and_then(|from| {
            let [before, now] = [from.solid().ok()?, standing.solid().ok()?];
            let are_like_boxes = before.shape.form == now.shape.form && now.shape.form != Form::Mesh;
            are_like_boxes.then(|| (standing.in_shape_of(from), Some(now.obb)))
        });
        resized.unwrap_or_else(|| (standing.clone(), None))
    }
}
