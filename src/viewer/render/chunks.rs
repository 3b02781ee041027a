//! Sorting elements into chunks of like size and place, each drawn with one call.

use super::batch::{Batch, Builder, EdgeCache};
use crate::geometry::{Aabb, Vec3};
use crate::model::{Building, ElementId};
use crate::viewer::camera::Lens;

/// Small enough to spend a software renderer's budget finely; large enough that draw calls stay few.
const CHUNK_TRIANGLES: usize = 6000;
/// Edges of elements that are smaller than this on the screen would only blacken them.
const EDGES_ABOVE_POINTS: f64 = 9.0;

pub struct Chunk {
    elements: Vec<ElementId>,
    pub bounds: Aabb,
    pub triangles: usize,
    /// The surface that one triangle accounts for, on average.
    coarseness: f64,
    /// The mean size of its elements.
    element_size: f64,
    /// Made the first time that the chunk is drawn.
    pub batch: Option<Batch>,
}

impl Chunk {
    fn nearest_scale(&self, lens: &Lens) -> f64 {
        let distance = lens.eye.clamp(self.bounds.min, self.bounds.max).distance(lens.eye).max(1.0);
        lens.scale_at(lens.eye + lens.axes[2] * distance)
    }

    /// How much of the screen a triangle of this chunk is worth: near and large things come first.
    pub fn worth(&self, lens: &Lens) -> f64 {
        self.coarseness / self.nearest_scale(lens).powi(2)
    }

    pub fn shows_edges(&self, lens: &Lens) -> bool {
        self.element_size > EDGES_ABOVE_POINTS * self.nearest_scale(lens)
    }

    pub fn build(&mut self, building: &Building, origin: Vec3, device: &wgpu::Device) {
        let (mut builder, mut cache) = (Builder::new(origin), EdgeCache::default());
        self.elements.iter().for_each(|&id| builder.solid(&building.element(id).solid, id, &mut cache));
        self.batch = builder.upload(device);
    }
}

pub fn partition(building: &Building) -> Vec<Chunk> {
    // A wall has metres of surface to a triangle and a bolt has millimetres, so they are kept apart.
    let grade =
        |id: ElementId| ((surface(building, id) / triangles(building, id) as f64).log10() + 4.0).clamp(0.0, 4.0) as u8;
    let mut ids: Vec<(u8, ElementId)> = building.ids().map(|id| (grade(id), id)).collect();
    ids.sort_unstable();
    let mut chunks = Vec::new();
    for graded in ids.chunk_by(|a, b| a.0 == b.0) {
        split(building, &mut graded.iter().map(|&(_, id)| id).collect::<Vec<_>>(), &mut chunks);
    }
    chunks
}

fn triangles(building: &Building, id: ElementId) -> usize {
    building.element(id).solid.shape.triangles.len()
}

fn surface(building: &Building, id: ElementId) -> f64 {
    let half = building.element(id).solid.obb.half;
    4.0 * (half.x * half.y + half.y * half.z + half.z * half.x)
}

fn split(building: &Building, ids: &mut [ElementId], chunks: &mut Vec<Chunk>) {
    let obb = |id: ElementId| &building.element(id).solid.obb;
    let total: usize = ids.iter().map(|&id| triangles(building, id)).sum();
    if total <= CHUNK_TRIANGLES || ids.len() == 1 {
        chunks.push(Chunk {
            bounds: Aabb::of_boxes(ids.iter().map(|&id| obb(id).aabb())),
            triangles: total,
            coarseness: ids.iter().map(|&id| surface(building, id)).sum::<f64>() / total as f64,
            element_size: ids.iter().map(|&id| surface(building, id).sqrt()).sum::<f64>() / ids.len() as f64,
            elements: ids.to_vec(),
            batch: None,
        });
        return;
    }
    let (axis, middle) = (Aabb::of(ids.iter().map(|&id| obb(id).center)).size().max_position(), ids.len() / 2);
    ids.select_nth_unstable_by(middle, |&a, &b| obb(a).center[axis].total_cmp(&obb(b).center[axis]));
    let (left, right) = ids.split_at_mut(middle);
    split(building, left, chunks);
    split(building, right, chunks);
}
