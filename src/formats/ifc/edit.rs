//! The text of an edited copy of a model.
//!
//! A moved element gets a new placement, and if stretched a new shape, added at the end of the
//! data. Only its own entity is rewritten to point at them, with those of its openings and ports.
//! A removed element is cut out. Nothing that other elements might share is touched, and every other
//! byte is copied.

use super::placement::Placements;
use super::relations::Relations;
use super::removal;
use super::reshape::Reshaper;
use super::step::Step;
use super::value::Value;
use super::writer::{Ref, Writer};
use crate::geometry::{Pose, Vec3};
use crate::model::{Building, Edit, ElementId, Pair};
use crate::scene::Layout;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// Starts the comment before the added entities, and marks a file as one that may be replaced.
const MARK: &str = "/* Edited in Plenum */";
/// The attributes of a product that hold its placement and its shape.
const PLACEMENT: usize = 5;
const SHAPE: usize = 6;

/// Whether a model's bytes are those of an edited copy.
pub fn is_edited_copy(bytes: &[u8]) -> bool {
    memchr::memmem::find(bytes, MARK.as_bytes()).is_some()
}

/// What the proposals do to one model.
#[derive(Default)]
pub(super) struct FileEdits {
    pub edits: Vec<(ElementId, Edit)>,
    pub parted: Vec<Pair>,
}

impl FileEdits {
    pub fn of(layout: &Layout, file: u32) -> Self {
        let is_own = |id: &ElementId| layout.building.element(*id).file == file;
        let mut edits: Vec<(ElementId, Edit)> = layout.edits().filter(|(id, _)| is_own(id)).collect();
        edits.sort_by_key(|(id, _)| *id);
        // A joint that a move has torn would hold again when the copy is opened, and hide a clash of its two.
        let joints = edits.iter().flat_map(|&(id, _)| layout.joints_of(id)).map(|(_, joint)| joint.pair());
        let torn = joints.filter(|&[a, b]| !layout.joins(a, b));
        let parted = layout.parted().chain(torn).filter(|pair| pair.iter().all(is_own)).collect();
        Self { edits, parted }
    }
}

struct Editor<'a> {
    building: &'a Building,
    placements: Placements<'a>,
    reshaper: Reshaper<'a>,
    writer: Writer,
    /// By entity, its attributes as they are to be written.
    rewritten: BTreeMap<u32, Vec<String>>,
}

impl Editor<'_> {
    fn set(&mut self, entity: u32, attribute: usize, value: Ref) -> Result<(), String> {
        let texts = self.rewritten.entry(entity).or_insert_with(|| self.placements.step.attribute_texts(entity));
        *texts.get_mut(attribute).ok_or_else(|| format!("entity #{entity} is not a product"))? = value.to_string();
        Ok(())
    }

    fn pose(&mut self, placement: &Value) -> Result<Pose, String> {
        let pose = self.placements.world(placement)?;
        pose.ok_or_else(|| "it is placed on a grid or an alignment, which cannot be edited".into())
    }

    /// Gives a product a new placement under the same parent as before. Returns its old pose.
    fn place(&mut self, entity: u32, motion: impl Fn(Pose) -> Pose) -> Result<Pose, String> {
        let product = self.placements.step.get(entity);
        let parent = self.placements.step.follow(product.at(PLACEMENT)).at(0).clone();
        let old = self.pose(product.at(PLACEMENT))?;
        let parent_pose = self.pose(&parent)?;
        let placement = self.writer.placement(parent.reference().map(Ref), &parent_pose.inv_mul(&motion(old)));
        self.set(entity, PLACEMENT, placement).map(|()| old)
    }

    /// Moves and stretches an element. Its openings and ports are `parts`.
    fn move_element(&mut self, id: ElementId, edit: &Edit, parts: &[u32]) -> Result<(), String> {
        let element = self.building.element(id);
        let entity = self.building.facts(id).entity;
        let world_from_file = self.building.file(id).world_from_file;
        let motion = world_from_file.inv_mul(&(edit.motion(element) * world_from_file));
        let old = self.place(entity, |pose| motion * pose)?;
        if edit.stretch != Vec3::ZERO {
            let pose = world_from_file * old;
            let shape = self.reshaper.stretched(&mut self.writer, &self.placements, entity, (element, edit), &pose)?;
            self.set(entity, SHAPE, shape)?;
        }
        let stretch = |point: Vec3| {
            world_from_file.inverse_transform_point(edit.stretched(element, world_from_file.transform_point(point)))
        };
        for &part in parts {
            if self.placements.step.get(part).at(PLACEMENT).reference().is_some() {
                self.place(part, |pose| motion * Pose::from_parts(stretch(pose.translation), pose.rotation))?;
            }
        }
        Ok(())
    }
}

/// The text of a model with its edits made.
pub(super) fn edited(source: &[u8], building: &Building, changes: &FileEdits) -> Result<Vec<u8>, String> {
    if changes.edits.is_empty() && changes.parted.is_empty() {
        return Ok(source.to_vec());
    }
    let step = Step::parse(source)?;
    if step.highest_id() > u32::MAX / 2 {
        return Err("its entity numbers are too high to add more".into());
    }
    let line_end = if memchr::memmem::find(source, b"\r\n").is_some() { "\r\n" } else { "\n" };
    let relations = Relations::read(&step);
    let placements = Placements::new(&step);
    let writer = Writer::new(step.highest_id(), placements.unit, line_end);
    let reshaper = Reshaper::new(&step);
    let mut editor = Editor { building, placements, reshaper, writer, rewritten: BTreeMap::new() };

    let mut attached = FxHashMap::<u32, Vec<u32>>::default();
    for (&part, &owner) in relations.voids.iter().chain(&relations.port_owner) {
        attached.entry(owner).or_default().push(part);
    }
    let mut removed = Vec::new();
    for (id, edit) in &changes.edits {
        let entity = building.facts(*id).entity;
        let mut parts = attached.remove(&entity).unwrap_or_default();
        parts.sort_unstable();
        if edit.removed {
            removed.push(entity);
            removed.extend(parts);
        } else {
            editor.move_element(*id, edit, &parts).map_err(|cause| format!("{}: {cause}", building.label(*id)))?;
        }
    }
    let parted: Vec<[u32; 2]> = changes.parted.iter().map(|pair| pair.map(|id| building.facts(id).entity)).collect();
    let connections = port_connections(&step, &relations, &parted);
    let gone = removal::remove(&step, &removed, &connections, &mut editor.rewritten);

    let added = format!("{MARK}{line_end}{}", editor.writer.text);
    patched(source, &step, &editor.rewritten, &gone, added)
}

/// The relationships that connect the ports of any of these pairs of products.
fn port_connections(step: &Step, relations: &Relations, pairs: &[[u32; 2]]) -> Vec<u32> {
    /// The attributes that hold the two ports.
    const PORTS: [usize; 2] = [4, 5];
    let is_wanted = |id: &u32| {
        let connection = step.get(*id);
        let owners = PORTS.map(|port| relations.port_owner.get(&connection.at(port).reference()?).copied());
        pairs.iter().any(|&[a, b]| owners == [Some(a), Some(b)] || owners == [Some(b), Some(a)])
    };
    let connections = step.all().filter(|(_, name)| !pairs.is_empty() && *name == "IFCRELCONNECTSPORTS");
    connections.map(|(id, _)| id).filter(is_wanted).collect()
}

/// The source with some entities rewritten, some cut out, and `added` at the end of the data.
fn patched(
    source: &[u8],
    step: &Step,
    rewritten: &BTreeMap<u32, Vec<String>>,
    gone: &BTreeSet<u32>,
    added: String,
) -> Result<Vec<u8>, String> {
    let span_of = |entity: u32| {
        let span = step.original_span(entity).filter(|span| span.end <= step.data_end);
        span.ok_or_else(|| format!("entity #{entity} is not in the data section"))
    };
    let mut patches: Vec<(Range<usize>, String)> = vec![(step.data_end..step.data_end, added)];
    for (&entity, texts) in rewritten {
        patches.push((span_of(entity)?, format!("#{entity}={}({});", step.type_of(entity), escaped(&texts.join(",")))));
    }
    for &entity in gone {
        let span = span_of(entity)?;
        let line_end = source[span.end..].iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
        patches.push((span.start..span.end + line_end, String::new()));
    }
    patches.sort_by_key(|(span, _)| span.start);

    let mut output = Vec::with_capacity(source.len());
    let mut copied = 0;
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
