//! Where on an element a measurement is taken from. It is kept by corners of the mesh, which go wherever the element does.

use super::span::Mark;
use crate::geometry::lines::closest_on_segments;
use crate::geometry::sharp_edges;
use crate::geometry::{Solid, Vec3, triangle};
use crate::model::ElementId;
use crate::scene::Layout;
use crate::viewer::camera::Lens;
use bevy_egui::egui::Pos2;

/// The pointer snaps to a corner within this many points, or else to an edge within these.
const CORNER_SNAP: f32 = 10.0;
const EDGE_SNAP: f32 = 7.0;
/// What is more than this many points' worth from the surface under the pointer is on the far side.
const DEEPEST_SNAP: f64 = 40.0;

#[derive(Clone, Copy, Debug)]
enum Feature {
    Corner(u32),
    /// With the share of the way along it.
    Edge([u32; 2], f64),
    /// With the weight of each corner.
    Face([u32; 3], Vec3),
    /// A point in the frame of its box.
    Spot(Vec3),
    Whole,
}

#[derive(Clone, Copy, Debug)]
pub struct Anchor {
    element: ElementId,
    feature: Feature,
    /// Where it was taken.
    place: Vec3,
}

fn corner(solid: &Solid, index: u32) -> Option<Vec3> {
    solid.shape.vertices.get(index as usize).map(|&vertex| solid.obb.world_point(vertex))
}

impl Anchor {
    pub fn whole(element: ElementId, place: Vec3) -> Self {
        Self { element, feature: Feature::Whole, place }
    }

    pub fn spot(layout: &Layout, element: ElementId, place: Vec3) -> Self {
        Self { element, feature: Feature::Spot(layout.solid(element).obb.local_point(place)), place }
    }

    pub fn is_whole(&self) -> bool {
        matches!(self.feature, Feature::Whole)
    }

    /// Its element, or the piece that stands for it.
    pub fn element(&self, layout: &Layout) -> Option<ElementId> {
        layout.stand_in(self.element, self.place)
    }

    /// The corner or edge that the pointer at `position` is near, or else the face at `hit`.
    pub fn snapped(layout: &Layout, element: ElementId, hit: Vec3, lens: &Lens, position: Pos2) -> Self {
        let solid = layout.solid(element);
        let corners: Vec<Vec3> = solid.vertices().collect();
        let edges = sharp_edges(&solid.shape);
        let nearest = |candidates: Vec<(Feature, Vec3)>, snap: f32| {
            let seen =
                candidates.into_iter().filter(|(_, point)| point.distance(hit) < DEEPEST_SNAP * lens.scale_at(hit));
            let measured = seen.map(|(feature, point)| (lens.project(point).distance(position), feature));
            measured.filter(|(gap, _)| *gap <= snap).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, feature)| feature)
        };
        let sight_line = [-1.0, 1.0].map(|side| hit + lens.ray(position).1 * side * DEEPEST_SNAP * lens.scale_at(hit));
        let on_edge = |&edge: &[u32; 2]| {
            let ends = edge.map(|index| corners[index as usize]);
            let [point, _] = closest_on_segments(ends, sight_line);
            (Feature::Edge(edge, point.distance(ends[0]) / ends[0].distance(ends[1])), point)
        };
        let at_corner = |&index: &u32| (Feature::Corner(index), corners[index as usize]);
        let feature = nearest(edges.iter().flatten().map(at_corner).collect(), CORNER_SNAP)
            .or_else(|| nearest(edges.iter().map(on_edge).collect(), EDGE_SNAP))
            .or_else(|| face_at(solid, &corners, hit));
        Self { element, feature: feature.unwrap_or(Feature::Whole), place: hit }
    }

    /// As its element stands now. A straight that has been cut into parts is measured from the nearest of those.
    pub fn mark(&self, layout: &Layout) -> Option<Mark> {
        let id = self.element(layout)?;
        let solid = layout.solid(id);
        Some(match if id == self.element { self.feature } else { Feature::Whole } {
            Feature::Corner(index) => Mark::Point(corner(solid, index)?),
            Feature::Edge([from, to], share) => {
                let ends = [corner(solid, from)?, corner(solid, to)?];
                Mark::Edge { ends, at: ends[0].lerp(ends[1], share) }
            }
            Feature::Face([a, b, c], weights) => {
                let face = [corner(solid, a)?, corner(solid, b)?, corner(solid, c)?];
                let at = face[0] + (face[1] - face[0]) * weights.y + (face[2] - face[0]) * weights.z;
                Mark::Face { at, normal: triangle::normal(&face)? }
            }
            Feature::Spot(local) => Mark::Point(solid.obb.world_point(local)),
            Feature::Whole => Mark::Solid(solid.clone()),
        })
    }
}

fn face_at(solid: &Solid, corners: &[Vec3], hit: Vec3) -> Option<Feature> {
    let face_of = |indices: &[u32; 3]| indices.map(|index| corners[index as usize]);
    let faces = solid.shape.triangles.iter().filter(|indices| triangle::normal(&face_of(indices)).is_some());
    let measured = faces.map(|indices| (triangle::closest_point(&face_of(indices), hit), indices));
    let (point, indices) = measured.min_by(|a, b| a.0.distance(hit).total_cmp(&b.0.distance(hit)))?;
    let [a, b, c] = face_of(indices);
    let areas = Vec3::from_array(
        [[point, b, c], [a, point, c], [a, b, point]].map(|part| triangle::area_vector(&part).length()),
    );
    Some(Feature::Face(*indices, areas / areas.element_sum()))
}
