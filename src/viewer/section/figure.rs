//! One element in a section: its cut face, and what is seen of it near the plane.

use crate::geometry::cut::{Cut, Plane, trapezoids};
use crate::geometry::lines::{clip_polygon, clip_segment, outline, sides};
use crate::geometry::sharp_edges;
use crate::geometry::triangle::area_vector;
use crate::geometry::{SKIN, Solid, Vec2, Vec3};
use crate::model::ElementId;
use crate::scene::Layout;

/// Outlining a finer shape in every frame of a drag would be felt.
const MOST_OUTLINED: usize = 3000;
/// A face that shows less than this, in square metres, adds nothing.
const LEAST_FACE: f64 = 1e-5;

pub struct Figure {
    pub element: ElementId,
    /// It is the run that the drawing is of, or the insulation of that.
    pub is_own: bool,
    pub cut: Cut,
    /// Convex polygons that make up the cut face.
    pub fill: Vec<Vec<Vec2>>,
    /// The outline of what lies near the plane, and convex polygons that make up its faces.
    pub near_edges: Vec<[Vec2; 2]>,
    pub near_faces: Vec<Vec<Vec2>>,
}

impl Figure {
    /// `origin` is the element that the drawing is of. The depth of the plane's frame is what counts as near.
    pub(super) fn of(layout: &Layout, element: ElementId, plane: &Plane, origin: ElementId) -> Self {
        let building = &layout.building;
        let solid = layout.solid(element);
        let is_own = building.origin(building.host_or_self(element)) == origin;
        let mut figure = Self {
            element,
            is_own,
            cut: plane.cut(solid),
            fill: Vec::new(),
            near_edges: Vec::new(),
            near_faces: Vec::new(),
        };
        if !solid.is_zone() {
            trapezoids(&figure.cut.closed, |corners| figure.fill.push(corners.into()));
        }
        let own = building.element(element);
        if own.construct.is_flat_host() || solid.shape.triangles.len() > MOST_OUTLINED {
            return figure;
        }
        let corners: Vec<Vec3> = solid.vertices().map(|corner| plane.frame.local_point(corner)).collect();
        if own.trade.is_fabric() {
            // A plane can pass through the flanges of a beam and miss its web.
            figure.add_faces(solid, &corners, plane.frame.half.z);
        } else if figure.cut.sides().next().is_none() {
            // A round duct has no edges along it, so it gets the outline of the whole.
            let flattened: Vec<Vec3> = corners.iter().map(|corner| corner.with_z(0.0)).collect();
            figure.near_edges.extend(sides(&outline(&flattened, Vec3::Z, SKIN)).map(|ends| ends.map(Vec3::truncate)));
        }
        figure
    }

    /// `corners` are the solid's, in the plane's frame.
    fn add_faces(&mut self, solid: &Solid, corners: &[Vec3], depth: f64) {
        let before = |point: Vec3| point.z - depth;
        let behind = |point: Vec3| -point.z - depth;
        let edges = sharp_edges(&solid.shape).into_iter().map(|edge| edge.map(|index| corners[index as usize]));
        let near = edges.filter_map(|ends| clip_segment(clip_segment(ends, before)?, behind));
        self.near_edges.extend(near.map(|ends| ends.map(Vec3::truncate)));
        let faces = solid.shape.triangles.iter().map(|face| face.map(|index| corners[index as usize]));
        for face in faces.filter(|face| area_vector(face).z > LEAST_FACE) {
            self.near_faces
                .push(clip_polygon(&clip_polygon(&face, before), behind).into_iter().map(Vec3::truncate).collect());
        }
    }
}
