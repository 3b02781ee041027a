//! The text of an edited copy of a model.
//!
//! A moved element gets a new place, with its openings and ports, and if stretched a new shape. A removed element
//! is cut out, and new parts are written. Nothing that other elements share is changed, and what nothing uses any more is taken away.

use super::new_parts::PartWriter;
use super::patches::Patches;
use super::quantities::{self, Dimensions, Resize};
use super::relocation::{self, PLACEMENT, Relocation};
use super::removal;
use super::reshape::{Reshaper, Stretch};
use crate::formats::ifc::placement::Placements;
use crate::formats::ifc::relations::Relations;
use crate::formats::ifc::step::StepFile;
use crate::formats::ifc::units::Units;
use crate::geometry::Pose;
use crate::model::network::{Graph, Tie};
use crate::model::{Building, Edit, ElementId, Pair};
use crate::scene::Layout;
use rustc_hash::FxHashMap;

/// What the proposals do to one model.
#[derive(Default)]
pub(in crate::formats::ifc) struct FileEdits {
    pub edits: Vec<(ElementId, Edit)>,
    pub parted: Vec<Pair>,
    pub parts: Vec<ElementId>,
}

impl FileEdits {
    pub fn of(layout: &Layout, file: u32) -> Self {
        let is_own = |id: &ElementId| layout.building.element(*id).file == file;
        let mut edits: Vec<(ElementId, Edit)> = layout.edits().filter(|(id, _)| is_own(id)).collect();
        edits.sort_by_key(|(id, _)| *id);
        let added = edits.extract_if(.., |(id, _)| layout.building.is_added(*id));
        let parts = added.filter(|(_, edit)| !edit.removed).map(|(id, _)| id).collect();
        // A joint that a move has torn would hold again when the copy is opened, and hide a clash of its two.
        let joints = edits.iter().flat_map(|&(id, _)| layout.joints_of(id)).map(|(_, joint)| joint.pair());
        let torn = joints.filter(|&[a, b]| layout.neighbours(a).all(|other| other != b));
        let chosen = layout.building.chosen_joints().pairs.iter();
        let by_hand = chosen.filter(|(_, tie)| **tie == Tie::Parted).map(|(pair, _)| *pair);
        let parted = by_hand.chain(torn).filter(|pair| pair.iter().all(is_own)).collect();
        Self { edits, parted, parts }
    }
}

struct Editor<'a> {
    building: &'a Building,
    placements: Placements<'a>,
    reshaper: Reshaper<'a>,
    patches: Patches<'a>,
    relocations: Vec<Relocation>,
    /// Each with its entity and its GlobalId.
    stretched: Vec<(u32, &'a str, Resize)>,
}

impl Editor<'_> {
    /// Moves and stretches an element. Its openings and ports are `parts`.
    fn move_element(&mut self, id: ElementId, edit: &Edit, parts: &[u32]) -> Result<(), String> {
        let step = self.placements.step;
        let placement = |product: u32| step.get(product).at(PLACEMENT).reference();
        let element = self.building.element(id);
        let entity = self.building.facts(id).entity;
        let world_from_file = self.building.file(id).world_from_file();
        let motion = world_from_file.inv_mul(&(edit.motion(element) * world_from_file));
        let old = relocation::pose_of(&mut self.placements, placement(entity))?;
        self.relocations.push(Relocation { product: entity, to: motion * old, owner: None });
        if edit.deforms() {
            self.reshaper.stretch(
                &mut self.patches,
                entity,
                &Stretch { element, edit, frame: world_from_file * old },
            )?;
        }
        if let (Some(old), Some(new), true) = (element.spine, edit.spine(element), edit.deforms()) {
            let from = Dimensions::of(element);
            let to = from.lengthened(new.length() - old.length());
            let resize = Resize { from, to, unit: self.placements.units.metres() };
            self.stretched.push((entity, &self.building.facts(id).id, resize));
        }
        for &part in parts.iter().filter(|&&part| placement(part).is_some()) {
            let pose = relocation::pose_of(&mut self.placements, placement(part))?;
            let origin =
                world_from_file.inverse_transform_point(edit.stretched(element, world_from_file * pose.translation));
            let to = motion * Pose::from_parts(origin, pose.rotation);
            self.relocations.push(Relocation { product: part, to, owner: Some(entity) });
        }
        Ok(())
    }
}

/// The text of a model with its edits made.
pub(in crate::formats::ifc) fn edited(source: &[u8], layout: &Layout, changes: &FileEdits) -> Result<Vec<u8>, String> {
    let building = &layout.building;
    if changes.edits.is_empty() && changes.parted.is_empty() {
        return Ok(source.to_vec());
    }
    let step = StepFile::parse(source.to_vec())?;
    let relations = Relations::read(&step);
    let placements = Placements::new(&step, Units::read(&step)?);
    let patches = Patches::new(&step, source, placements.units.metres())?;
    let reshaper = Reshaper::new(placements.clone());
    let mut editor = Editor { building, placements, reshaper, patches, relocations: Vec::new(), stretched: Vec::new() };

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
    let Editor { mut placements, mut patches, relocations, reshaper, stretched, .. } = editor;
    let mut relationships = quantities::restate_stretched(&mut patches, &stretched)?;
    let mut writer = PartWriter {
        layout,
        relations: &relations,
        reshaper: &reshaper,
        placements: &mut placements,
        patches: &mut patches,
        written: Default::default(),
    };
    writer.write(&changes.parts)?;
    if !relations.connections.is_empty() {
        writer.connect()?;
    }
    relocation::relocate(&mut patches, &mut placements, &relocations)?;
    let parted: Vec<[u32; 2]> = changes.parted.iter().map(|pair| pair.map(|id| building.facts(id).entity)).collect();
    relationships.extend(port_connections(&step, &relations, &parted));
    removal::remove(&mut patches, &removed, &relationships)?;
    patches.applied_to(source)
}

/// The relationships that connect the ports of any of these pairs of products.
fn port_connections(step: &StepFile, relations: &Relations, pairs: &[[u32; 2]]) -> Vec<u32> {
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
