//! Edited copies of models.
//!
//! An edited element gets a new placement, and if stretched a new shape, added at the end of the
//! data. Only its own entity is rewritten to point at them, with those of its openings and ports.
//! Nothing that other elements might share is touched, and every other byte is copied.

use super::placement::Placements;
use super::relations::Relations;
use super::reshape::Reshaper;
use super::step::Step;
use super::value::Value;
use super::writer::{Ref, Writer};
use crate::error::{Error, InFile, Result};
use crate::formats::files;
use crate::geometry::{Pose, Vec3};
use crate::model::{Building, Edit, ElementId};
use crate::scene::Scene;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Starts the comment before the added entities, and marks a file as one that may be replaced.
const MARK: &str = "/* Edited in Plenum */";

/// Whether a model's bytes are those of an edited copy.
pub fn is_edited_copy(bytes: &[u8]) -> bool {
    memchr::memmem::find(bytes, MARK.as_bytes()).is_some()
}

/// Writes a copy of every model into `folder`, and returns their paths.
pub fn export(scene: &Scene, folder: &Path) -> Result<Vec<PathBuf>> {
    let building = scene.building();
    let mut copies: Vec<(PathBuf, Vec<u8>)> = Vec::new();
    for (index, file) in (0..).zip(&building.files).filter(|(_, file)| !file.is_typed()) {
        let named = folder.join(file.name()).with_extension("ifc");
        let target = if copies.iter().any(|(taken, _)| *taken == named) {
            folder.join(format!("{}.ifc", file.key))
        } else {
            named
        };
        let bytes = files::read(&file.path)?;
        if Some(super::fingerprint(&bytes)) != file.fingerprint {
            return Err(Error::file(&file.path, "it has changed since it was opened; reload it first"));
        }
        let mut edits: Vec<(ElementId, Edit)> = scene.edits().iter().map(|(&id, &edit)| (id, edit)).collect();
        edits.retain(|(id, _)| building.element(*id).file == index);
        edits.sort_by_key(|(id, _)| *id);
        let source = super::unwrap(&file.path, bytes).in_file(&file.path)?;
        let copy = edited(&source, building, &edits).in_file(&file.path)?;
        let is_source = building.files.iter().any(|other| files::same_file(&other.path, &target));
        let replaceable = |old: Vec<u8>| old == source || is_edited_copy(&old);
        if is_source || (target.exists() && !replaceable(files::read(&target)?)) {
            return Err(Error::file(&target, "Plenum never writes over a model file; choose another folder"));
        }
        copies.push((target, copy));
    }
    if copies.is_empty() {
        return Err(Error::Request(
            "there is no IFC model to export; typed-in elements are saved in the project".into(),
        ));
    }
    std::fs::create_dir_all(folder).in_file(folder)?;
    copies.into_iter().map(|(path, bytes)| files::write(&path, &bytes).map(|()| path)).collect()
}

struct Editor<'a> {
    placements: Placements<'a>,
    writer: Writer,
    /// By entity, its attributes as they are to be written.
    rewritten: BTreeMap<u32, Vec<String>>,
}

impl Editor<'_> {
    fn set(&mut self, entity: u32, attribute: usize, value: Ref) -> std::result::Result<(), String> {
        let texts = self.rewritten.entry(entity).or_insert_with(|| self.placements.step.attribute_texts(entity));
        *texts.get_mut(attribute).ok_or_else(|| format!("entity #{entity} is not a product"))? = value.to_string();
        Ok(())
    }

    fn pose(&mut self, placement: &Value) -> std::result::Result<Pose, String> {
        self.placements
            .world(placement)?
            .ok_or_else(|| "it is placed on a grid or an alignment, which cannot be edited".into())
    }

    /// Gives a product a new placement under the same parent as before. Returns its old pose.
    fn place(&mut self, entity: u32, motion: impl Fn(Pose) -> Pose) -> std::result::Result<Pose, String> {
        let product = self.placements.step.get(entity);
        let parent = self.placements.step.follow(product.at(5)).at(0).clone();
        let (old, parent_pose) = (self.pose(product.at(5))?, self.pose(&parent)?);
        let placement = self.writer.placement(parent.reference().map(Ref), &parent_pose.inv_mul(&motion(old)));
        self.set(entity, 5, placement).map(|()| old)
    }
}

/// The text of a model with `edits`, all of its own elements, applied.
pub(super) fn edited(
    source: &[u8],
    building: &Building,
    edits: &[(ElementId, Edit)],
) -> std::result::Result<Vec<u8>, String> {
    if edits.is_empty() {
        return Ok(source.to_vec());
    }
    let step = Step::parse(source)?;
    if step.highest_id() > u32::MAX / 2 {
        return Err("its entity numbers are too high to add more".into());
    }
    let line_end = if memchr::memmem::find(source, b"\r\n").is_some() { "\r\n" } else { "\n" };
    let (placements, relations) = (Placements::new(&step), Relations::read(&step));
    let writer = Writer::new(step.highest_id(), placements.unit, line_end);
    let mut editor = Editor { placements, writer, rewritten: BTreeMap::new() };
    let mut attached = FxHashMap::<u32, Vec<u32>>::default();
    relations
        .voids
        .iter()
        .chain(&relations.port_owner)
        .for_each(|(&part, &owner)| attached.entry(owner).or_default().push(part));
    let reshaper = Reshaper::new(&step);

    for (id, edit) in edits {
        let (element, entity, world_from_file) =
            (building.element(*id), building.facts(*id).entity, building.file(*id).world_from_file);
        let motion = world_from_file.inv_mul(&(edit.motion(element) * world_from_file));
        let stretch = |point: Vec3| {
            world_from_file.inverse_transform_point(edit.stretched(element, world_from_file.transform_point(point)))
        };
        let mut apply = || {
            let old = editor.place(entity, |pose| motion * pose)?;
            if edit.stretch != Vec3::ZERO {
                let shape = reshaper.stretched(
                    &mut editor.writer,
                    &editor.placements,
                    entity,
                    (element, edit),
                    &(world_from_file * old),
                )?;
                editor.set(entity, 6, shape)?;
            }
            let mut parts = attached.remove(&entity).unwrap_or_default();
            parts.retain(|&part| step.get(part).at(5).reference().is_some());
            parts.sort_unstable();
            parts.into_iter().try_for_each(|part| {
                editor.place(part, |pose| motion * Pose::from_parts(stretch(pose.translation), pose.rotation)).map(drop)
            })
        };
        apply().map_err(|cause| format!("{}: {cause}", building.label(*id)))?;
    }

    let mut patches: Vec<(std::ops::Range<usize>, String)> =
        vec![(step.data_end..step.data_end, format!("{MARK}{line_end}{}", editor.writer.text))];
    for (&entity, texts) in &editor.rewritten {
        let span = step
            .original_span(entity)
            .filter(|span| span.end <= step.data_end)
            .ok_or("an entity lies outside the data section")?;
        patches.push((span, format!("#{entity}={}({});", step.type_of(entity), escaped(&texts.join(",")))));
    }
    patches.sort_by_key(|(span, _)| span.start);
    let (mut output, mut copied) = (Vec::with_capacity(source.len()), 0);
    for (span, text) in patches {
        output.extend_from_slice(&source[copied..span.start]);
        output.extend_from_slice(text.as_bytes());
        copied = span.end;
    }
    output.extend_from_slice(&source[copied..]);
    Ok(output)
}

/// Writes letters beyond ASCII as STEP escapes, which read the same whatever the file's encoding.
fn escaped(text: &str) -> String {
    let escape = |letter: char| match u32::from(letter) {
        ..0x80 => letter.to_string(),
        code @ ..0x1_0000 => format!("\\X2\\{code:04X}\\X0\\"),
        code => format!("\\X4\\{code:08X}\\X0\\"),
    };
    text.chars().map(escape).collect()
}
