//! Reading IFC models, and writing edited copies of them.

mod cache;
mod edit;
mod export;
mod facts;
mod lite;
mod loader;
mod placement;
mod properties;
mod relations;
mod removal;
mod reshape;
mod screen;
mod step;
mod value;
pub(super) mod writer;

pub use edit::is_edited_copy;
pub use export::export;
pub use lite::class_named;
pub use loader::{Loader, serve};

use super::files;
use crate::geometry::{Pose, Quat, Solid, Soup, Vec3};
use crate::model::{Model, Skipped};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::path::Path;

/// One mesh of an element, about a point near it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub offset: [f64; 3],
    pub positions: Vec<f32>,
    pub indices: Vec<u32>,
}

/// A model as raw triangles: what the cache holds, and what the reading process sends.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Loaded {
    pub model: Model,
    /// Copies of a shape share one entry.
    pub meshes: Vec<Vec<Part>>,
    /// For each of the model's facts, its mesh and where that mesh's origin is.
    pub placements: Vec<(u32, [f64; 3])>,
    /// The turn of all meshes, as a quaternion.
    pub turn: [f64; 4],
    pub fingerprint: u64,
}

impl Loaded {
    /// Fits boxes to the meshes. Elements that turn out to have no surface are listed as skipped.
    pub fn into_solids(self) -> (Model, Vec<Solid>) {
        let prepare = |parts: Vec<Part>| {
            let mut soup = Soup::default();
            for part in parts {
                let (base, offset) = (soup.vertices.len() as u32, Vec3::from_array(part.offset));
                soup.vertices.extend(
                    part.positions.as_chunks::<3>().0.iter().map(|p| offset + Vec3::from_array(p.map(f64::from))),
                );
                soup.triangles
                    .extend(part.indices.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|i| base + i)));
            }
            Solid::from_soup(&soup)
        };
        let shapes: Vec<Option<Solid>> = self.meshes.into_par_iter().map(prepare).collect();
        let (mut model, mut solids, turn) = (self.model, Vec::new(), Quat::from_array(self.turn));
        for (facts, (mesh, origin)) in std::mem::take(&mut model.facts).into_iter().zip(self.placements) {
            match &shapes[mesh as usize] {
                Some(solid) => {
                    solids.push(solid.placed(&Pose::from_parts(Vec3::from_array(origin), turn)));
                    model.facts.push(facts);
                }
                None => model.skipped.push(Skipped {
                    id: facts.id,
                    name: facts.name,
                    reason: "its shape has no surface".into(),
                }),
            }
        }
        (model, solids)
    }
}

pub fn fingerprint(bytes: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytes)
}

/// The STEP text in a file's bytes: unzipped, and not UTF-16.
fn unwrap(path: &Path, mut bytes: Vec<u8>) -> Result<Vec<u8>, String> {
    if bytes.starts_with(b"PK") && files::foreign(path, &bytes).is_none() {
        let mut archive = zip::ZipArchive::new(std::io::Cursor::new(bytes))
            .map_err(|cause| format!("the archive is damaged or cut short ({cause})"))?;
        let names: Vec<String> = (0..archive.len())
            .map(|i| archive.name_for_index(i).and_then(Result::ok).map(|name| name.to_lowercase()).unwrap_or_default())
            .collect();
        let models: Vec<usize> =
            (0..names.len()).filter(|&i| names[i].ends_with(".ifc") && !names[i].starts_with("__macosx")).collect();
        bytes = match models[..] {
            [index] => files::unzip(&mut archive, index, files::MAX_BYTES)?,
            [] => return Err("the archive holds no .ifc file; export the model as IFC".into()),
            _ => return Err(format!("the archive holds {} .ifc files; unpack it and open those", models.len())),
        };
    }
    if let std::borrow::Cow::Owned(converted) = files::from_utf16(&bytes) {
        bytes = converted;
    }
    files::foreign(path, &bytes).map_or(Ok(bytes), Err)
}

/// Reads and meshes a model in this process. `progress` gets the share done.
pub fn read(path: &Path, bytes: Vec<u8>, progress: &(dyn Fn(f32) + Sync)) -> Result<Loaded, String> {
    let fingerprint = fingerprint(&bytes);
    let mut step = step::Step::parse(&unwrap(path, bytes)?)?;
    let withheld = screen::withhold(&mut step);
    let mut reader = facts::Reader::new(&step)?;
    let meshed = lite::mesh(&step, progress)?;
    let mut loaded = Loaded { meshes: meshed.meshes, turn: meshed.turn.to_array(), fingerprint, ..Loaded::default() };
    for entity in reader.products() {
        if !withheld.is_empty()
            && let Some(cause) = reader.representations(entity).iter().find_map(|id| withheld.get(id))
        {
            reader.skip(entity, cause);
            continue;
        }
        let found = meshed.elements.get(&entity);
        let triangles: usize =
            found.map_or(0, |found| loaded.meshes[found.mesh as usize].iter().map(|part| part.indices.len() / 3).sum());
        match (reader.fault(entity), found) {
            (Some(fault), _) if found.is_some() || reader.has_body(entity) => reader.skip(entity, &fault),
            (_, None) if reader.has_body(entity) => {
                reader.skip(entity, meshed.faults.get(&entity).map_or("it could not be meshed", String::as_str))
            }
            (_, None) => {}
            _ if triangles as u64 > screen::MAX_TRIANGLES => reader.skip(entity, &screen::too_many_triangles()),
            (_, Some(found)) => {
                if let Some(fault) = meshed.faults.get(&entity) {
                    reader.skip(entity, &format!("only part of it is checked: {fault}"));
                }
                reader.add(entity, found.colour);
                loaded.placements.push((found.mesh, found.origin));
            }
        }
    }
    loaded.model = reader.finish();
    loaded.model.warnings.extend(meshed.warnings);
    if loaded.model.facts.is_empty() && loaded.model.skipped.is_empty() {
        return Err("it has no elements with 3D shapes; export it again with geometry".into());
    }
    Ok(loaded)
}

#[cfg(test)]
mod tests;
