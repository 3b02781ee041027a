//! Merged triangles and edges, ready for one draw call each.

use crate::geometry::sharp_edges;
use crate::geometry::{Solid, Vec3};
use bevy_egui::egui::Color32;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use wgpu::util::DeviceExt;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Vertex {
    position: [f32; 3],
    /// An element's number in a chunk; a packed colour elsewhere.
    tag: u32,
}

/// A colour as the shader takes it.
pub fn lit(colour: Color32) -> u32 {
    u32::from_le_bytes([colour.r(), colour.g(), colour.b(), 255])
}

pub fn unlit(colour: Color32) -> u32 {
    u32::from_le_bytes([colour.r(), colour.g(), colour.b(), 128])
}

/// The sharp edges of shapes, by the triangle list that copies and stretched versions share. Each
/// entry holds its list, so that the address is not reused.
#[derive(Default)]
pub struct EdgeCache(FxHashMap<usize, Edges>);

type Edges = (Arc<[[u32; 3]]>, Vec<[u32; 2]>);

impl EdgeCache {
    const MOST_SHAPES: usize = 4096;

    fn edges(&mut self, solid: &Solid) -> &[[u32; 2]] {
        if self.0.len() > Self::MOST_SHAPES {
            self.0.clear();
        }
        let triangles = &solid.shape.triangles;
        &self.0.entry(triangles.as_ptr() as usize).or_insert_with(|| (triangles.clone(), sharp_edges(&solid.shape))).1
    }
}

pub struct Builder {
    origin: Vec3,
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
    edges: Vec<[u32; 2]>,
}

impl Builder {
    pub fn new(origin: Vec3) -> Self {
        Self { origin, vertices: Vec::new(), triangles: Vec::new(), edges: Vec::new() }
    }

    fn add_vertices(&mut self, points: impl IntoIterator<Item = Vec3>, tag: u32) -> u32 {
        let base = self.vertices.len() as u32;
        let origin = self.origin;
        self.vertices
            .extend(points.into_iter().map(|point| Vertex { position: (point - origin).as_vec3().to_array(), tag }));
        base
    }

    /// An access zone gets only its edges here, since it must hide nothing.
    pub fn solid(&mut self, solid: &Solid, tag: u32, cache: &mut EdgeCache) {
        let before = self.triangles.len();
        self.faces_and_edges(solid, tag, cache);
        if solid.is_zone() {
            self.triangles.truncate(before);
        }
    }

    pub fn faces_and_edges(&mut self, solid: &Solid, tag: u32, cache: &mut EdgeCache) {
        let base = self.add_vertices(solid.vertices(), tag);
        self.triangles.extend(solid.shape.triangles.iter().map(|triangle| triangle.map(|i| base + i)));
        self.edges.extend(cache.edges(solid).iter().map(|edge| edge.map(|i| base + i)));
    }

    pub fn line(&mut self, ends: [Vec3; 2], tag: u32) {
        let base = self.add_vertices(ends, tag);
        self.edges.push([base, base + 1]);
    }

    pub fn quad(&mut self, corners: [Vec3; 4], tag: u32) {
        let base = self.add_vertices(corners, tag);
        self.triangles.extend([[base, base + 1, base + 2], [base, base + 2, base + 3]]);
    }

    /// `None` if there is nothing to draw.
    pub fn upload(&self, device: &wgpu::Device) -> Option<Batch> {
        let buffer = |contents: &[u8], usage| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
        };
        let indices = [self.triangles.as_flattened(), self.edges.as_flattened()].concat();
        (!indices.is_empty()).then(|| Batch {
            vertices: buffer(bytemuck::cast_slice(&self.vertices), wgpu::BufferUsages::VERTEX),
            indices: buffer(bytemuck::cast_slice(&indices), wgpu::BufferUsages::INDEX),
            edges_from: self.triangles.len() as u32 * 3,
            count: indices.len() as u32,
        })
    }
}

pub struct Batch {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    edges_from: u32,
    count: u32,
}

impl Batch {
    /// Draws the faces or the edges. Returns the number of draw calls.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, edges: bool) -> usize {
        let range = if edges { self.edges_from..self.count } else { 0..self.edges_from };
        if range.is_empty() {
            return 0;
        }
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(range, 0, 0..1);
        1
    }
}
