//! The one adapter to ifc-lite, whose interface changes often: its mesher, and its class hierarchy.

use super::Part;
use super::step::Step;
use crate::geometry::{Mat3, Quat, Vec3};
use crate::model::Class;
use crate::model::length::LONGEST;
use crate::words::counted;
use ifc_lite_core::IfcType;
use ifc_lite_processing as lite;
use rustc_hash::{FxHashMap, FxHashSet};

/// The class with this name in any letter case. One that IFC lacks keeps its name and has no supertypes.
pub fn class_named(name: &str) -> Class {
    let found = ifc_lite_core::ifc_type_from_keyword(name);
    if found.known_as_str().is_none() {
        return Class { name: name.into(), lineage: vec![name.into()] };
    }
    let mut lineage: Vec<String> =
        std::iter::successors(Some(found), IfcType::parent).map(|class| class.name().into()).collect();
    // IFC4X3 renamed this supertype, and people know it by both names.
    if lineage.iter().any(|name| name == "IfcBuiltElement") {
        lineage.push("IfcBuildingElement".into());
    }
    Class { name: lineage[0].clone(), lineage }
}

pub fn decode_escapes(text: &str) -> String {
    ifc_lite_core::decode_ifc_string(text).into_owned()
}

pub struct MeshedElement {
    pub mesh: u32,
    pub origin: [f64; 3],
    pub colour: [u8; 4],
}

#[derive(Default)]
pub struct Meshed {
    pub meshes: Vec<Vec<Part>>,
    /// By entity number.
    pub elements: FxHashMap<u32, MeshedElement>,
    /// Elements of which some or all geometry was lost, with the cause.
    pub faults: FxHashMap<u32, String>,
    pub turn: Quat,
    pub warnings: Vec<String>,
}

struct Sink<'a> {
    meshed: Meshed,
    by_hash: FxHashMap<u128, u32>,
    broken: FxHashSet<u32>,
    audit: lite::ProductGeometryAudit,
    progress: &'a (dyn Fn(f32) + Sync),
}

impl lite::ProcessingSink for Sink<'_> {
    fn product_geometry_audit(&self) -> Option<lite::ProductGeometryAudit> {
        Some(self.audit.clone())
    }

    fn on_batch(&mut self, meshes: &[lite::MeshData], processed: usize, total: usize) {
        // Classes 1 and 2 are the shapes of types, which stand nowhere.
        let mut placed: Vec<&lite::MeshData> =
            meshes.iter().filter(|mesh| !matches!(mesh.geometry_class, 1 | 2) && !mesh.indices.is_empty()).collect();
        placed.sort_by_key(|mesh| mesh.express_id);
        placed.chunk_by(|a, b| a.express_id == b.express_id).for_each(|parts| self.add(parts));
        (self.progress)(processed as f32 / total.max(1) as f32);
    }

    fn on_color_update(&mut self, updates: &[(u32, [f32; 4])]) {
        for (id, colour) in updates {
            self.meshed.elements.entry(*id).and_modify(|element| element.colour = bytes(*colour));
        }
    }
}

fn bytes(colour: [f32; 4]) -> [u8; 4] {
    colour.map(|part| (part * 255.0).round() as u8)
}

impl Sink<'_> {
    fn add(&mut self, meshes: &[&lite::MeshData]) {
        let (id, origin) = (meshes[0].express_id, meshes[0].origin);
        let is_sound = |mesh: &&lite::MeshData| {
            let coordinates = mesh.positions.iter().map(|&part| f64::from(part)).chain(mesh.origin);
            coordinates.into_iter().all(|part| part.abs() < LONGEST)
                && mesh.indices.iter().all(|&i| (i as usize) < mesh.positions.len() / 3)
        };
        if !meshes.iter().all(is_sound) {
            self.broken.insert(id);
            return;
        }
        let offset = |mesh: &lite::MeshData| [0, 1, 2].map(|k| ((mesh.origin[k] - origin[k]) * 1e9).round() / 1e9);
        let mut hasher = xxhash_rust::xxh3::Xxh3::new();
        for mesh in meshes {
            hasher.update(bytemuck::cast_slice(&offset(mesh)));
            hasher.update(bytemuck::cast_slice(&mesh.positions));
            hasher.update(bytemuck::cast_slice(&mesh.indices));
        }
        let all = &mut self.meshed.meshes;
        let mesh = *self.by_hash.entry(hasher.digest128()).or_insert_with(|| {
            all.push(
                meshes
                    .iter()
                    .map(|mesh| Part {
                        offset: offset(mesh),
                        positions: mesh.positions.clone(),
                        indices: mesh.indices.clone(),
                    })
                    .collect(),
            );
            all.len() as u32 - 1
        });
        let largest = meshes.iter().max_by_key(|mesh| mesh.indices.len()).map_or(meshes[0].color, |mesh| mesh.color);
        self.meshed.elements.insert(id, MeshedElement { mesh, origin, colour: bytes(largest) });
    }
}

/// The library asks for 256 MiB of stack a thread. `PLENUM_MESH_STACK` gives another size, in KiB.
fn mesher_threads() -> Result<rayon::ThreadPool, rayon::ThreadPoolBuildError> {
    let chosen = std::env::var("PLENUM_MESH_STACK").ok().and_then(|size| size.parse::<usize>().ok());
    let size = chosen.map_or(lite::GEOMETRY_STACK_BYTES, |size| size.saturating_mul(1024));
    lite::geometry_pool_builder().stack_size(size).build()
}

pub fn mesh(step: &Step, progress: &(dyn Fn(f32) + Sync)) -> Result<Meshed, String> {
    // Without an origin for each element, `f32` vertices lose millimetres far from the site's origin.
    ifc_lite_geometry::local_frame_set_enabled_override(Some(true));
    let features = lite::Features::default().properties(false).presentation_layers(false);
    let request = lite::ProcessingRequest::default()
        .batching(lite::Batching::new(256, 1024))
        .features(features)
        .retain_meshes(false);
    let mut sink = Sink {
        meshed: Meshed::default(),
        by_hash: Default::default(),
        broken: Default::default(),
        audit: Default::default(),
        progress,
    };
    let threads = mesher_threads().map_err(|cause| format!("the mesher could not be started ({cause})"))?;
    let run = std::panic::AssertUnwindSafe(|| threads.install(|| lite::process(&step.text, &request, &mut sink)));
    let result = std::panic::catch_unwind(run).map_err(|_| "the IFC library failed on it")?;
    if let Some(id) = result.metadata.length_unit_refused {
        return Err(format!("its length unit (#{id}) is zero, negative or not a number"));
    }

    // The library gives each file a frame of its own, perhaps without the site's turn.
    let Sink { mut meshed, audit, broken, .. } = sink;
    let turned = |axis: Vec3| Vec3::from_array(result.frame.rotate_out_of_frame(axis.to_array()));
    meshed.turn = Quat::from_mat3(&Mat3::from_cols(turned(Vec3::X), turned(Vec3::Y), turned(Vec3::Z))).normalize();
    let mut doubtful = 0;
    for (&id, element) in &mut meshed.elements {
        element.origin = result.frame.to_world(element.origin);
        let Err(receipt) = audit.require_complete(id) else { continue };
        let reasons = receipt.split_once(": ").map_or(receipt.as_str(), |(_, reasons)| reasons);
        if reasons.contains("dropped representation") || reasons.contains("refused") {
            meshed.faults.insert(id, reasons.into());
        }
        doubtful += usize::from(reasons.contains("CSG"));
    }
    meshed.faults.extend(broken.into_iter().map(|id| (id, "its coordinates are not finite, or are too large".into())));
    if doubtful > 0 {
        meshed.warnings.push(format!("the mesher was unsure of an opening or cut in {}", counted(doubtful, "element")));
    }
    Ok(meshed)
}
