//! From the building to the pixels of a picture.

use crate::geometry::Vec3;
use crate::review::framing::FIELD_OF_VIEW;
use crate::review::viewpoint::Viewpoint;

const NEAREST: f64 = 0.02;
/// An orthographic picture takes in this much before and behind its eye.
const ORTHOGRAPHIC_REACH: f64 = 500.0;

pub struct Lens {
    eye: Vec3,
    /// Right, up and forward.
    axes: [Vec3; 3],
    size: [f64; 2],
    /// Pixels in a metre: in perspective, at a distance of one.
    scale: f64,
    is_orthographic: bool,
}

impl Lens {
    /// All of the view fits, whatever the shape of the window that it was seen in.
    pub fn new(view: &Viewpoint, size: [usize; 2]) -> Self {
        let size = size.map(|pixels| pixels as f64);
        let forward = Vec3::from_array(view.direction).normalize_or(Vec3::Y);
        let right = forward.cross(view.up.into()).normalize_or(forward.any_orthonormal_vector());
        let spread = 2.0 * (view.field_of_view.unwrap_or(FIELD_OF_VIEW).to_radians() / 2.0).tan();
        let pixels_high = view.aspect.map_or(size[1], |aspect| size[1].min(size[0] / aspect));
        Self {
            eye: view.eye.into(),
            axes: [right, right.cross(forward), forward],
            size,
            scale: pixels_high / view.height.unwrap_or(spread).max(NEAREST),
            is_orthographic: view.height.is_some(),
        }
    }

    /// Right of the eye, above it, and ahead.
    pub fn view(&self, point: Vec3) -> Vec3 {
        Vec3::from_array(self.axes.map(|axis| axis.dot(point - self.eye)))
    }

    /// The least depth that can be drawn.
    pub fn near(&self) -> f64 {
        if self.is_orthographic { -ORTHOGRAPHIC_REACH } else { NEAREST }
    }

    fn scale_at(&self, depth: f64) -> f64 {
        if self.is_orthographic { self.scale } else { self.scale / depth }
    }

    /// Pixel coordinates, and a nearness that is linear across the picture.
    pub fn project(&self, view: Vec3) -> Vec3 {
        let scale = self.scale_at(view.z);
        let nearness = if self.is_orthographic { ORTHOGRAPHIC_REACH - view.z } else { 1.0 / view.z };
        Vec3::new(self.size[0] / 2.0 + view.x * scale, self.size[1] / 2.0 - view.y * scale, nearness)
    }

    /// A face must be this many times as near as another to cover it.
    pub fn margin(&self) -> f32 {
        if self.is_orthographic { 1.000_002 } else { 1.000_05 }
    }

    /// A change in nearness of this share between two pixels is an edge.
    pub fn jump(&self) -> f32 {
        if self.is_orthographic { 0.001 } else { 0.04 }
    }

    pub fn line_of_sight(&self, view: Vec3) -> Vec3 {
        if self.is_orthographic { Vec3::Z } else { view }
    }

    /// Whether any of a ball can be in the picture.
    pub fn sees(&self, centre: Vec3, radius: f64) -> bool {
        let view = self.view(centre);
        let far_side = view.z + radius;
        let is_within = |offset: f64, pixels: f64| (offset.abs() - radius) * self.scale_at(far_side) <= pixels / 2.0;
        far_side > self.near() && is_within(view.x, self.size[0]) && is_within(view.y, self.size[1])
    }
}
