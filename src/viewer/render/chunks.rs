//! Sorting elements into chunks of like size and place, each drawn with one call.

use super::batch::{Batch, Builder, EdgeCache};
use super::frame::Frame;
use crate::geometry::{Aabb, Vec3};
use crate::model::{Building, Edit, ElementId};
use crate::viewer::camera::Lens;
use rayon::prelude::*;

/// Small enough to spend a software renderer's budget finely; large enough that draw calls stay few.
const CHUNK_TRIANGLES: usize = 6000;
/// Edges of elements that are smaller than this on the screen would only blacken them.
const EDGES_ABOVE_POINTS: f64 = 9.0;
/// See-through or ghosted fabric is drawn where its elements, and its faces, are at least this large on the screen.
const FAINT_ABOVE_POINTS: f64 = 24.0;
const FAINT_FACE_POINTS: f64 = 5.0;
/// No more than this many triangles are built in a frame. That takes about as long on any machine.
const MOST_BUILT: usize = 400_000;
/// Elements are graded by the surface to a triangle, in this many powers of ten below a square metre.
const GRADES: f64 = 4.0;

/// The loaded elements. Added ones are in no chunk, so adding one changes nothing here.
#[derive(Default)]
pub struct Chunks {
    all: Vec<Chunk>,
    /// By loaded element, its chunk.
    homes: Vec<u32>,
    /// The chunks still to be drawn, the one worth most at the end.
    waiting: Vec<usize>,
}

impl Chunks {
    pub fn of(building: &Building) -> Self {
        let all = partition(building);
        let mut homes = vec![0; building.loaded().len()];
        for (index, chunk) in (0..).zip(&all) {
            for id in &chunk.elements {
                homes[id.index()] = index;
            }
        }
        Self { all, homes, waiting: Vec::new() }
    }

    pub fn get(&self, index: usize) -> &Chunk {
        &self.all[index]
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn waiting(&self) -> usize {
        self.waiting.len()
    }

    /// An element that is drawn loose always has its edges.
    pub fn shows_edges_of(&self, frame: &Frame, id: ElementId) -> bool {
        let home = if frame.layout.edit(id) == Edit::NONE { self.homes.get(id.index()) } else { None };
        home.is_none_or(|&home| self.all[home as usize].shows_edges(&frame.lens))
    }

    /// Sets every chunk that shows in the frame waiting.
    pub fn queue(&mut self, frame: &Frame) {
        let is_faint = frame.is_see_through || frame.is_ghosted;
        let is_lost = |chunk: &Chunk| is_faint && chunk.is_fabric && chunk.is_fog(&frame.lens);
        let shown = self.all.iter().enumerate().filter(|(_, chunk)| frame.shows(&chunk.bounds) && !is_lost(chunk));
        let mut ranked: Vec<(f64, usize)> = shown.map(|(index, chunk)| (chunk.worth(&frame.lens), index)).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.waiting = ranked.into_iter().map(|(_, index)| index).collect();
    }

    /// Takes waiting chunks with about this many triangles, and builds those that are new.
    pub fn take(
        &mut self,
        most_triangles: usize,
        building: &Building,
        origin: Vec3,
        device: &wgpu::Device,
    ) -> Vec<usize> {
        let mut taken = Vec::new();
        let mut triangles = 0;
        let mut to_build = 0;
        while triangles < most_triangles && to_build < MOST_BUILT {
            let Some(index) = self.waiting.pop() else { break };
            let chunk = &self.all[index];
            triangles += chunk.triangles;
            to_build += if chunk.batch.is_none() { chunk.triangles } else { 0 };
            taken.push(index);
        }
        if to_build > 0 {
            let chunks = self.all.par_iter_mut().enumerate();
            let new = chunks.filter(|(index, chunk)| chunk.batch.is_none() && taken.contains(index));
            new.for_each(|(_, chunk)| chunk.build(building, origin, device));
        }
        taken
    }
}

pub struct Chunk {
    elements: Vec<ElementId>,
    bounds: Aabb,
    pub triangles: usize,
    /// A chunk is all fabric, or has none.
    pub is_fabric: bool,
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
    fn worth(&self, lens: &Lens) -> f64 {
        self.coarseness / self.nearest_scale(lens).powi(2)
    }

    pub fn shows_edges(&self, lens: &Lens) -> bool {
        self.element_size > EDGES_ABOVE_POINTS * self.nearest_scale(lens)
    }

    /// Whether its edges lie so close together on the screen that, seen through, they would only hide what is behind them.
    fn is_fog(&self, lens: &Lens) -> bool {
        let scale = self.nearest_scale(lens);
        self.element_size < FAINT_ABOVE_POINTS * scale || self.coarseness.sqrt() < FAINT_FACE_POINTS * scale
    }

    fn build(&mut self, building: &Building, origin: Vec3, device: &wgpu::Device) {
        let mut builder = Builder::new(origin);
        let mut cache = EdgeCache::default();
        for &id in &self.elements {
            builder.solid(&building.element(id).solid, id.0, &mut cache);
        }
        self.batch = builder.upload(device);
    }
}

fn partition(building: &Building) -> Vec<Chunk> {
    // A wall has metres of surface to a triangle and a bolt has millimetres, so they are kept apart.
    let grade = |id: ElementId| {
        ((surface(building, id) / triangles(building, id) as f64).log10() + GRADES).clamp(0.0, GRADES) as u8
    };
    let kind = |id: ElementId| (grade(id), building.element(id).trade.is_fabric());
    let mut ids = Vec::from_iter(building.ids().filter(|&id| !building.is_added(id)).map(|id| (kind(id), id)));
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
            is_fabric: building.element(ids[0]).trade.is_fabric(),
            coarseness: ids.iter().map(|&id| surface(building, id)).sum::<f64>() / total as f64,
            element_size: ids.iter().map(|&id| surface(building, id).sqrt()).sum::<f64>() / ids.len() as f64,
            elements: ids.to_vec(),
            batch: None,
        });
        return;
    }
    let axis = Aabb::of(ids.iter().map(|&id| obb(id).center)).size().max_position();
    let middle = ids.len() / 2;
    ids.select_nth_unstable_by(middle, |&a, &b| obb(a).center[axis].total_cmp(&obb(b).center[axis]));
    let (left, right) = ids.split_at_mut(middle);
    split(building, left, chunks);
    split(building, right, chunks);
}
