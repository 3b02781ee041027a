//! The one adapter to ifc-lite, whose interface changes often: its class hierarchy, and its mesher, which makes
//! the shapes that follow the alignment of a road or a railway.

use crate::geometry::{Soup, Vec3};
use crate::model::Class;
use crate::model::length::LONGEST;
use ifc_lite_core::IfcType;
use ifc_lite_processing as lite;
use rustc_hash::FxHashMap;

/// The class with this name in any letter case. One that IFC lacks keeps its name and has no supertypes.
pub fn class_named(name: &str) -> Class {
    let found = ifc_lite_core::ifc_type_from_keyword(name);
    if found.known_as_str().is_none() {
        return Class { name: name.into(), lineage: vec![name.into()], ..Class::default() };
    }
    let mut lineage: Vec<String> =
        std::iter::successors(Some(found), IfcType::parent).map(|class| class.name().into()).collect();
    // IFC4X3 renamed this supertype, and people know it by both names.
    if lineage.iter().any(|name| name == "IfcBuiltElement") {
        lineage.push("IfcBuildingElement".into());
    }
    Class { name: lineage[0].clone(), lineage, ..Class::default() }
}

pub fn decode_escapes(text: &str) -> String {
    ifc_lite_core::decode_ifc_string(text).into_owned()
}

/// The colour of an element that its file gives none.
pub fn usual_colour(class: &str) -> [u8; 4] {
    lite::default_color_for_type(ifc_lite_core::ifc_type_from_keyword(class)).0.map(|part| (part * 255.0).round() as u8)
}

#[derive(Default)]
struct Sink {
    /// By entity number.
    soups: FxHashMap<u32, Soup>,
    validator: lite::ProductGeometryAudit,
}

impl lite::ProcessingSink for Sink {
    fn product_geometry_audit(&self) -> Option<lite::ProductGeometryAudit> {
        Some(self.validator.clone())
    }

    fn on_batch(&mut self, meshes: &[lite::MeshData], _: usize, _: usize) {
        // Classes 1 and 2 are the shapes of types, which stand nowhere.
        for mesh in meshes.iter().filter(|mesh| !matches!(mesh.geometry_class, 1 | 2)) {
            let vertex = |parts: &[f32; 3]| Vec3::from_array(mesh.origin) + Vec3::from_array(parts.map(f64::from));
            let vertices = mesh.positions.as_chunks().0.iter().map(vertex).collect();
            let part = Soup { vertices, triangles: mesh.indices.as_chunks().0.to_vec() };
            self.soups.entry(mesh.express_id).or_default().append(&part);
        }
    }
}

/// The library asks for 256 MiB of stack a thread. `PLENUM_MESH_STACK` gives another size, in KiB.
fn mesher_threads() -> Result<rayon::ThreadPool, rayon::ThreadPoolBuildError> {
    let chosen = std::env::var("PLENUM_MESH_STACK").ok().and_then(|size| size.parse::<usize>().ok());
    let size = chosen.map_or(lite::GEOMETRY_STACK_BYTES, |size| size.saturating_mul(1024));
    lite::geometry_pool_builder().stack_size(size).build()
}

/// By entity number, the triangles of each product in the file's coordinates, or why they cannot be trusted.
pub fn mesh(text: &[u8]) -> Result<FxHashMap<u32, Result<Soup, String>>, String> {
    // Without an origin for each element, `f32` vertices lose millimetres far from the site's origin.
    ifc_lite_geometry::local_frame_set_enabled_override(Some(true));
    let features = lite::Features::default().properties(false).presentation_layers(false);
    let request = lite::ProcessingRequest::default().features(features).retain_meshes(false);
    let mut sink = Sink::default();
    let threads = mesher_threads().map_err(|cause| format!("the mesher could not be started ({cause})"))?;
    let run = std::panic::AssertUnwindSafe(|| threads.install(|| lite::process(text, &request, &mut sink)));
    let result = std::panic::catch_unwind(run).map_err(|_| "the IFC library failed on it")?;

    let finish = |id: u32, mut soup: Soup| {
        sink.validator.require_complete(id)?;
        // The library gives each file a frame of its own.
        soup.vertices.iter_mut().for_each(|vertex| *vertex = result.frame.to_world(vertex.to_array()).into());
        let is_sound = soup.vertices.iter().all(|vertex| vertex.length() < LONGEST)
            && soup.triangles.iter().flatten().all(|&index| (index as usize) < soup.vertices.len());
        if is_sound { Ok(soup) } else { Err("its coordinates are not finite, or are too large".into()) }
    };
    Ok(sink.soups.into_iter().map(|(id, soup)| (id, finish(id, soup))).collect())
}
