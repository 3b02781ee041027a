//! The slabs, frames and walls of some models as a grid in plan, with the heights that are filled in each cell.

use crate::geometry::{Aabb, Solid, Vec2, Vec3, triangle};
use crate::model::{Building, Construct, ElementId};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// A cell is this wide, or wider where there would be more cells than this.
const FINEST_CELL: f64 = 0.1;
const MOST_CELLS: f64 = 600_000.0;
/// Most services run within this of the slab above them.
const VOID: f32 = 1.8;
/// Fixtures stand within this of the slab under them.
const LOW: f32 = 1.1;
/// What is further than this under a slab is not in the building.
const TALLEST_STOREY: f32 = 10.0;

/// What a point is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    Slab,
    Column,
    Beam,
    Wall,
    /// Close over a slab.
    Low,
    /// Close under a slab.
    Void,
    Indoors,
    Outdoors,
}

impl Place {
    /// `None` for an element that is no part of the grid.
    pub fn of(construct: Construct) -> Option<Self> {
        match construct {
            Construct::Slab | Construct::Roof => Some(Self::Slab),
            Construct::Column => Some(Self::Column),
            Construct::Beam => Some(Self::Beam),
            Construct::Wall => Some(Self::Wall),
            // An architect's model may leave the slabs to the engineer, and then only its ceilings show its outline.
            Construct::Ceiling => Some(Self::Indoors),
            _ => None,
        }
    }
}

/// Heights are above the grid's lowest point.
#[derive(Clone, Copy)]
struct Span {
    low: f32,
    high: f32,
    place: Place,
}

pub(super) struct Fabric {
    pub bounds: Aabb,
    pub cell: f64,
    size: [usize; 2],
    /// By cell, where its spans begin. Those of a cell are in order of height.
    starts: Vec<u32>,
    spans: Vec<Span>,
}

impl Fabric {
    pub fn of(building: &Building, ids: &[ElementId]) -> Self {
        let bounds = Aabb::of_boxes(ids.iter().map(|&id| building.element(id).solid.obb.aabb()));
        let cell = (bounds.size().truncate().element_product() / MOST_CELLS).sqrt().max(FINEST_CELL);
        let size = [bounds.size().x, bounds.size().y].map(|length| (length / cell) as usize + 1);
        let mut fabric = Self { bounds, cell, size, starts: vec![0; size[0] * size[1] + 1], spans: Vec::new() };
        let spans_of = |&id: &ElementId| {
            let element = building.element(id);
            Place::of(element.construct).map(|place| fabric.spans_of(&element.solid, place)).unwrap_or_default()
        };
        let mut all: Vec<(u32, Span)> = ids.par_iter().flat_map_iter(spans_of).collect();
        all.par_sort_unstable_by(|a, b| {
            a.0.cmp(&b.0).then(a.1.low.total_cmp(&b.1.low)).then(a.1.place.cmp(&b.1.place))
        });
        for &(index, _) in &all {
            fabric.starts[index as usize + 1] += 1;
        }
        for index in 1..fabric.starts.len() {
            fabric.starts[index] += fabric.starts[index - 1];
        }
        fabric.spans = all.into_iter().map(|(_, span)| span).collect();
        fabric
    }

    /// For each cell whose middle a solid covers, from its lowest point there to its highest.
    fn spans_of(&self, solid: &Solid, place: Place) -> Vec<(u32, Span)> {
        let mut found = FxHashMap::<u32, Span>::default();
        for corners in solid.triangles() {
            let corners = corners.map(|corner| corner - self.bounds.min);
            let own = Aabb::of(corners);
            let cells = |axis: usize| {
                let [first, last] = [own.min[axis], own.max[axis]].map(|at| at / self.cell - 0.5);
                first.ceil() as usize..((last + 1.0) as usize).min(self.size[axis])
            };
            for row in cells(1) {
                for column in cells(0) {
                    let middle = (Vec2::new(column as f64, row as f64) + 0.5) * self.cell;
                    let Some(height) = triangle::line_hit(&corners, middle.extend(0.0), Vec3::Z) else { continue };
                    let height = height as f32;
                    let index = (row * self.size[0] + column) as u32;
                    let span = found.entry(index).or_insert(Span { low: height, high: height, place });
                    (span.low, span.high) = (span.low.min(height), span.high.max(height));
                }
            }
        }
        found.into_iter().collect()
    }

    fn spans_at(&self, point: Vec2) -> &[Span] {
        let at = (point - self.bounds.min.truncate()) / self.cell;
        let [column, row] = [at.x as usize, at.y as usize];
        if at.min_element() < 0.0 || column >= self.size[0] || row >= self.size[1] {
            return &[];
        }
        let index = row * self.size[0] + column;
        &self.spans[self.starts[index] as usize..self.starts[index + 1] as usize]
    }

    /// Whether anything is built there, at any height.
    pub fn covers(&self, point: Vec2) -> bool {
        !self.spans_at(point).is_empty()
    }

    pub fn place_of(&self, point: Vec3) -> Place {
        let height = (point.z - self.bounds.min.z) as f32;
        let mut place = Place::Outdoors;
        for span in self.spans_at(point.truncate()) {
            if span.low <= height && height <= span.high {
                place = place.min(span.place);
            } else if span.place == Place::Slab && (0.0..LOW).contains(&(height - span.high)) {
                place = place.min(Place::Low);
            } else if span.place == Place::Slab && span.low > height {
                let above = span.low - height;
                let own = if above <= VOID { Place::Void } else { Place::Indoors };
                return if above <= TALLEST_STOREY { place.min(own) } else { place };
            }
        }
        place
    }
}
