//! Provisions for voids: requests for openings, which are no material and so no elements.

use super::File;
use crate::geometry::{Solid, Soup, Vec3};

/// In the building.
#[derive(Clone, Debug)]
pub struct Provision {
    pub file: u32,
    pub id: String,
    pub name: String,
    pub solid: Solid,
}

impl Provision {
    pub(super) fn all_in(index: u32, file: &File) -> impl Iterator<Item = Self> {
        let pose = file.world_from_file();
        file.model.provisions.iter().filter_map(move |raw| {
            let vertices = raw.vertices.iter().copied().map(Vec3::from_array).collect();
            let solid = Solid::from_soup(&Soup { vertices, triangles: raw.triangles.clone() })?.placed(&pose);
            Some(Self { file: index, id: raw.id.clone(), name: raw.name.clone(), solid })
        })
    }
}
