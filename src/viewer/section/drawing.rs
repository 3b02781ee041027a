//! What a plane through a run cuts, and what lies just beyond it.

use super::figure::Figure;
use super::gaps::{Gap, between, gaps};
use super::lanes::{Lane, Layer, layers};
use crate::geometry::cut::Plane;
use crate::geometry::{Mat3, Obb, Vec2, Vec3, across, sat};
use crate::model::{ElementId, Role};
use crate::scene::Layout;

/// A drawing reaches this far from its middle.
const HALF_WIDTH: f64 = 6.0;
pub(super) const HALF_HEIGHT: f64 = 3.0;
/// What is within this of the plane, or of the run's sides in a section along it, is outlined.
const DEPTH: f64 = 0.15;
/// The plane keeps this far from an end of its element, where it would cut nothing.
const FROM_END: f64 = 0.02;
/// In a bent thing it passes this share of the way from the surface to the middle of the box.
const INTO_BENT: f64 = 0.02;
/// In a section along a run, its heights and gaps are taken within this of the middle.
const MEASURED_ALONG: f64 = 0.4;
/// An axis with more than this along Z is a riser's.
const STEEP: f64 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Facing {
    Across,
    Along,
}

pub struct Drawing {
    pub facing: Facing,
    /// Across the Z axis of its frame, with X to the right and Y up.
    pub plane: Plane,
    /// The element that it is of, as its file has it.
    pub origin: ElementId,
    /// The direction of the run.
    along: Vec3,
    /// The largest first.
    pub figures: Vec<Figure>,
    /// The lowest and highest corner of the run where it is measured, with its insulation.
    pub body: Option<[Vec2; 2]>,
    pub gaps: Vec<Gap>,
    /// Those of the corridor, in a section across a level run.
    pub layers: Vec<Layer>,
}

impl Drawing {
    /// Through the point of `element` that is nearest to `place`. What is to the `right` in the view is so here too.
    pub(super) fn new(layout: &Layout, element: ElementId, facing: Facing, place: Vec3, right: Vec3) -> Self {
        let obb = layout.solid(element).obb;
        let own = layout.building.element(element);
        let spine = if own.role == Role::Straight { layout.edit(element).spine(own) } else { None };
        let longest_level = || obb.reach_in_plan().normalize_or(Vec2::X).extend(0.0);
        let axis = spine.map_or_else(longest_level, |spine| spine.axis());
        let reach = (obb.radius(axis) - FROM_END).max(0.0);
        let on_axis = obb.center + axis * (place - obb.center).dot(axis).clamp(-reach, reach);
        // The middle of a bent thing's box may not be in it.
        let center = if spine.is_some() {
            on_axis
        } else {
            layout.solid(element).closest_surface_point(place).lerp(on_axis, INTO_BENT)
        };
        let [x, y] = match facing {
            Facing::Across => across(axis),
            Facing::Along if axis.z.abs() > STEEP => [across(axis)[0], Vec3::Z],
            Facing::Along => [axis.with_z(0.0).normalize(), Vec3::Z],
        };
        let x = if x.dot(right) < 0.0 { -x } else { x };
        let depth = DEPTH + if facing == Facing::Along { obb.radius(x.cross(y)) } else { 0.0 };
        let frame =
            Obb { center, axes: Mat3::from_cols(x, y, x.cross(y)), half: Vec3::new(HALF_WIDTH, HALF_HEIGHT, depth) };
        let plane = Plane { frame, axis: 2, level: 0.0 };
        let origin = layout.building.origin(element);
        let mut drawing = Self {
            facing,
            plane,
            origin,
            along: axis,
            figures: Vec::new(),
            body: None,
            gaps: Vec::new(),
            layers: Vec::new(),
        };
        drawing.redraw(layout);
        drawing
    }

    /// The directions of its right and its up.
    pub fn axes(&self) -> [Vec3; 2] {
        [0, 1].map(|index| self.plane.frame.axis(index))
    }

    /// Those of its axes in which the run can be dragged. It does not slide along itself.
    pub fn free_ways(&self) -> Vec<Vec3> {
        self.axes().into_iter().filter(|way| way.dot(self.along).abs() < STEEP).collect()
    }

    /// Whether up in it is up in the building, so that it has levels.
    pub fn is_upright(&self) -> bool {
        self.axes()[1].z > STEEP
    }

    pub fn lanes(&self) -> impl Iterator<Item = &Lane> {
        self.layers.iter().flat_map(|layer| &layer.lanes)
    }

    pub(super) fn redraw(&mut self, layout: &Layout) {
        let frame = self.plane.frame;
        let is_near = |id: &ElementId| sat::pushes_exceed(&layout.solid(*id).obb, &frame, sat::AxisSet::Space, 0.0);
        let mut near: Vec<ElementId> = layout.near(&frame.aabb()).into_iter().filter(is_near).collect();
        near.sort_by(|&a, &b| {
            layout.solid(b).obb.half.element_product().total_cmp(&layout.solid(a).obb.half.element_product())
        });
        self.figures = near.into_iter().map(|id| Figure::of(layout, id, &self.plane, self.origin)).collect();
        let is_across = self.along.dot(frame.axis(0)).abs() <= STEEP;
        let measured = if is_across { HALF_WIDTH } else { MEASURED_ALONG };
        let own = self.figures.iter().filter(|figure| figure.is_own);
        let points: Vec<Vec2> =
            own.flat_map(|figure| between(figure.cut.sides(), 0, [-measured, measured])).flatten().collect();
        self.body = points
            .iter()
            .copied()
            .reduce(Vec2::min)
            .zip(points.iter().copied().reduce(Vec2::max))
            .map(<[Vec2; 2]>::from);
        self.gaps = self.body.map(|body| gaps(layout, &self.figures, body, is_across)).unwrap_or_default();
        let is_corridor = self.facing == Facing::Across && self.is_upright();
        self.layers = if is_corridor { layers(layout, &self.figures, self.along) } else { Vec::new() };
    }
}
