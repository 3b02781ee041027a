//! Geometry as caches hold it, for `#[serde(with)]`. Arrays are one block of this machine's bytes, since copying
//! those is many times as fast as coding each number. No file that a user keeps has them.

use super::{Mat3, Obb, Vec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::sync::Arc;

fn block<'de, D: Deserializer<'de>, T: bytemuck::Pod>(from: D) -> Result<impl Iterator<Item = T>, D::Error> {
    Ok(<&[u8]>::deserialize(from)?.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned))
}

pub mod vertices {
    use super::*;

    pub fn serialize<S: Serializer>(vertices: &[Vec3], to: S) -> Result<S::Ok, S::Error> {
        let arrays: Vec<[f64; 3]> = vertices.iter().map(Vec3::to_array).collect();
        to.serialize_bytes(bytemuck::cast_slice(&arrays))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Arc<[Vec3]>, D::Error> {
        Ok(block(from)?.map(Vec3::from_array).collect())
    }
}

pub mod triangles {
    use super::*;

    pub fn serialize<S: Serializer>(triangles: &[[u32; 3]], to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(bytemuck::cast_slice(triangles))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Arc<[[u32; 3]]>, D::Error> {
        Ok(block(from)?.collect())
    }
}

pub mod vector {
    use super::*;

    pub fn serialize<S: Serializer>(vector: &Vec3, to: S) -> Result<S::Ok, S::Error> {
        vector.to_array().serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec3, D::Error> {
        <[f64; 3]>::deserialize(from).map(Vec3::from_array)
    }
}

pub mod obb {
    use super::*;

    pub fn serialize<S: Serializer>(obb: &Obb, to: S) -> Result<S::Ok, S::Error> {
        obb.to_columns().serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Obb, D::Error> {
        let [center, x, y, z, half] = <[[f64; 3]; 5]>::deserialize(from)?.map(Vec3::from_array);
        Ok(Obb { center, axes: Mat3::from_cols(x, y, z), half })
    }
}
